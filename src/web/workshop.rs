//! Lists, begins, watches, checks and saves rule files.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::cache::{Source, stamp};
use super::folder::digest;
use super::language::Buffer;
use super::refusal::Refusal;
use super::replies::{
    Card, Checked, Created, Failure, Family, Files, Gallery, Problem, Reading, Rules, Saved,
    Severity, Stored, Watched,
};
use super::{Reply, Service};
use crate::author::starter;
use crate::game::family::{by_family, search_text};
use crate::game::{builtin, files, on_threads};
use crate::render::svg::{Painter, sheet, thumbnail};
use crate::ruleset::VARIANT;
use crate::{Diagnostic, Error, Game, guide, text};

fn card(service: &Service, name: &str, loaded: Result<Game, Error>) -> Card {
    match loaded {
        Ok(game) => Card {
            game: name.into(),
            title: game.title().into(),
            about: game.about().map(String::from),
            variants: game.profile().variants.len(),
            words: search_text(name, &game),
            picture: Some(thumbnail(&game.start())),
        },
        Err(error) => Card {
            game: name.into(),
            title: name.into(),
            about: Some(service.folder.refusal(error).message),
            variants: 0,
            words: text::fold(name),
            picture: None,
        },
    }
}

/// The built-in games.
pub fn gallery(service: &Service, _: IgnoredAny) -> Reply<Gallery> {
    let load = |name: &str| Source::stored(name).load(&service.folder);
    let built_in = Game::builtin_names().into_iter().map(|name| Ok((name, load(name)?)));
    let built_in: Vec<_> = built_in.collect::<Result<_, Error>>()?;
    let family = |(heading, games): (String, Vec<(&str, Game)>)| Family {
        heading,
        games: games.into_iter().map(|(name, _)| name.into()).collect(),
    };
    Ok(Gallery {
        featured: builtin::FEATURED.map(String::from).into(),
        families: by_family(&built_in).into_iter().map(family).collect(),
        built_in: built_in.into_iter().map(|(name, game)| card(service, name, Ok(game))).collect(),
    })
}

/// The games in the folder.
pub fn files(service: &Service, _: IgnoredAny) -> Reply<Files> {
    let (folder, names) = (&service.folder, service.folder.games());
    let games = on_threads(service.host.threads(), names.len(), |place| {
        card(service, &names[place], Source::stored(&names[place]).load(folder))
    })?;
    Ok(Files { folder: folder.root.to_string_lossy().into(), games })
}

/// The stored text, and a signature that changes with any file that the rules in the editor need.
pub fn watch(service: &Service, source: Source) -> Reply<Watched> {
    let stored = match service.folder.read(&source.game) {
        Ok(stored) => Reading::Read(Stored { text: stored.text, version: stored.version }),
        Err(error) => Reading::Failed(Failure { error: service.folder.refusal(error).message }),
    };
    let signature = source
        .load(&service.folder)
        .map_or_else(|error| digest(&error.to_string()), |game| stamp(&game));
    Ok(Watched { folder: service.folder.root.to_string_lossy().into(), stored, signature })
}

pub fn check(service: &Service, source: Source) -> Reply<Checked> {
    let opened = service.cache.open(&service.folder, &Source { stamp: None, ..source.clone() });
    let signature = opened
        .as_ref()
        .map_or_else(|error| digest(&error.to_string()), |opened| opened.stamp.clone());
    let marked = |diagnostics: &[Diagnostic]| {
        let marks = Buffer::new(service, &source)?.marks(diagnostics);
        let marked = |(diagnostic, (range, fixes))| Problem {
            range,
            fixes: Some(fixes),
            ..problem(service, diagnostic)
        };
        Ok::<_, Error>(diagnostics.iter().zip(marks).map(marked).collect())
    };
    let (problems, rules) = match opened.and_then(|opened| Ok((opened.game.checked()?, opened))) {
        Ok((warnings, opened)) => {
            let (game, profile) = (&opened.game, opened.game.profile());
            let rules = Rules {
                stamp: opened.stamp.clone(),
                title: profile.title.clone(),
                aims: guide::aims(game),
                variant: profile.options.iter().find(|it| it.0 == VARIANT).map(|it| it.1.clone()),
                variants: profile.variants.clone(),
                sheet: sheet::article(game, &Painter::for_page(game, false, "sheet")).into_string(),
            };
            (marked(&warnings)?, Some(rules))
        }
        Err(error) if error.diagnostics().is_empty() => (problems(service, &error), None),
        Err(error) => (marked(error.diagnostics())?, None),
    };
    Ok(Checked { signature, problems, rules })
}

pub fn problems(service: &Service, error: &Error) -> Vec<Problem> {
    if error.diagnostics().is_empty() {
        let message = service.folder.shortened(&error.to_string());
        return vec![Problem { severity: Severity::Error, message, ..Problem::default() }];
    }
    error.diagnostics().iter().map(|fault| problem(service, fault)).collect()
}

pub fn problem(service: &Service, diagnostic: &Diagnostic) -> Problem {
    Problem {
        severity: if diagnostic.is_warning() { Severity::Warning } else { Severity::Error },
        message: service.folder.shortened(&diagnostic.message()),
        hint: Some(diagnostic.hint().map(|hint| service.folder.shortened(hint))),
        file: Some(service.folder.shortened(diagnostic.file())),
        line: Some(diagnostic.line()),
        ..Problem::default()
    }
}

#[derive(Deserialize)]
pub struct Save {
    game: String,
    text: String,
    /// The version that the text was edited from; none for a new file.
    version: Option<String>,
}

pub fn save(service: &Service, request: Save) -> Reply<Saved> {
    let version = service.folder.write(&request.game, &request.text, request.version.as_deref())?;
    Ok(Saved { version })
}

#[derive(Deserialize)]
pub struct Create {
    name: String,
    /// The game to start from, if not the starter.
    base: Option<String>,
}

/// A name that was typed for a new file, without any ending.
pub fn file_stem(name: &str) -> Reply<&str> {
    let name = name.trim();
    let stem = if files::has_rule_ending(name.as_ref()) {
        name.rsplit_once('.').unwrap_or_default().0
    } else {
        name
    };
    if stem.is_empty()
        || stem.starts_with('.')
        || stem.contains(|it: char| it.is_control() || "/\\:*?\"<>|".contains(it))
    {
        return Err(Refusal::invalid(
            "a name is that of a file, such as `river-race`: it has none of / \\ : * ? \" < > |, and starts with no dot",
        ));
    }
    Ok(stem)
}

/// Nothing can extend a Zillions file, so its new game is a copy, which lies beside it and its art.
pub fn create(service: &Service, Create { name, base }: Create) -> Reply<Created> {
    let (folder, stem) = (&service.folder, file_stem(&name)?);
    let (game, text) = match base {
        Some(base) if files::is_zillions(&base) => {
            let place = &base[..base.rfind('/').map_or(0, |slash| slash + 1)];
            (format!("{place}{stem}.{}", files::ZILLIONS), folder.read(&base)?.text)
        }
        base => {
            let (game, loaded) = (
                format!("{stem}.game"),
                base.as_deref().map(|it| Source::stored(it).load(folder)).transpose()?,
            );
            let text =
                starter(&folder.root.join(&game), &game, loaded.as_ref().zip(base.as_deref()));
            (game, text)
        }
    };
    folder.write(&game, &text, None)?;
    Ok(Created { game })
}
