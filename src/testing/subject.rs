//! One game to test, and the names of the files that test it.

use std::path::{Path, PathBuf};

use crate::game::files::{self, is_zillions};
use crate::zillions::{Collection, Listed};
use crate::{Error, Game, Loader, text};

pub const SCENARIOS: &str = ".test.toml";
pub const SNAPSHOT: &str = ".snap";
pub const RULES: &str = ".game";

/// `NAME.game` is tested by `NAME.snap`. `NAME.zrf` is tested by `NAME.zrf.snap`, so that it can lie
/// beside its port; and any variant but its default, by `NAME.zrf.VARIANT.snap`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    pub rules: PathBuf,
    /// As those names have it.
    pub variant: Option<String>,
}

impl Subject {
    /// That of a rule file or of a scenario file, even if its rules are not there.
    pub fn of(path: &Path) -> Option<Self> {
        let own =
            files::has_rule_ending(path).then(|| Subject { rules: path.into(), variant: None });
        own.or_else(|| Self::tested_by(path, SCENARIOS))
    }

    pub fn tested_by(path: &Path, ending: &str) -> Option<Self> {
        let stem = with_ending(path, ending, "")?;
        let variant = stem.extension().map(|slug| slug.to_string_lossy().into_owned());
        let game = with_ending(path, ending, RULES)?;
        Some(match stem.with_extension("") {
            _ if game.is_file() => Subject { rules: game, variant: None },
            _ if is_zillions(&stem) => Subject { rules: stem, variant: None },
            rules if is_zillions(&rules) => Subject { rules, variant },
            _ => Subject { rules: game, variant: None },
        })
    }

    /// The variant of a Zillions file that has this title or number.
    pub fn variant(rules: &Path, wanted: &str) -> Result<Self, Error> {
        if !is_zillions(rules) {
            return Err(files::failure(rules, "only a .zrf file has variants"));
        }
        Self::among(rules, &Loader::new().collection(rules)?, Some(wanted))
    }

    /// The same, of a file that has been read.
    pub fn among(
        rules: &Path,
        collection: &Collection,
        wanted: Option<&str>,
    ) -> Result<Self, Error> {
        let (list, place) = (collection.list(), collection.find(wanted).map_err(Error::Request)?);
        Ok(Subject {
            rules: rules.into(),
            variant: (!list[place].is_default).then(|| slugs(list).swap_remove(place)),
        })
    }

    pub fn is_zillions(&self) -> bool {
        is_zillions(&self.rules)
    }

    /// The file beside the rules that has this ending.
    pub fn beside(&self, ending: &str) -> PathBuf {
        let variant = self.variant.as_ref().map(|slug| format!(".{slug}")).unwrap_or_default();
        let replaced = if self.is_zillions() { "" } else { RULES };
        with_ending(&self.rules, replaced, &(variant + ending)).unwrap_or_default()
    }

    /// Its rules, snapshot and scenarios, whether or not they are there.
    pub fn files(&self) -> [PathBuf; 3] {
        [self.rules.clone(), self.beside(SNAPSHOT), self.beside(SCENARIOS)]
    }

    pub fn load(&self) -> Result<Game, Error> {
        if !self.rules.is_file() {
            return Err(self.absence());
        }
        let Some(slug) = &self.variant else { return Game::load(&self.rules) };
        let slugs = slugs(Loader::new().collection(&self.rules)?.list());
        let place = slugs.iter().position(|known| known == slug).ok_or_else(|| {
            let hint = text::did_you_mean(slug, slugs.iter().map(String::as_str));
            let hint = hint
                .unwrap_or("if its title has changed, rename its snapshot and scenarios".into());
            files::failure(&self.rules, format!("there is no variant `{slug}` to test; {hint}"))
        })?;
        Loader::new().variant(place + 1).load(&self.rules)
    }

    fn absence(&self) -> Error {
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let original =
            Some(self.rules.with_extension(files::ZILLIONS)).filter(|path| path.is_file());
        let hint = original
            .map(|path| format!("; the scenarios of {0} belong in {0}{SCENARIOS}", name(&path)));
        let place =
            Some(self.beside(SCENARIOS)).filter(|path| path.exists()).unwrap_or(self.rules.clone());
        files::failure(
            &place,
            format!(
                "there is no rule file {} to test{}",
                name(&self.rules),
                hint.unwrap_or_default()
            ),
        )
    }
}

/// Each title as part of a file's name. One that is like an earlier gains its number.
fn slugs(list: &[Listed]) -> Vec<String> {
    let mut slugs: Vec<String> = Vec::new();
    for listed in list {
        let slug = text::slug(&listed.title, 80);
        let is_clear = !slug.is_empty() && !slugs.contains(&slug) && slug != files::ZILLIONS;
        slugs.push(if is_clear { slug } else { format!("{slug}_{}", slugs.len() + 1) });
    }
    slugs
}

/// `path` with the ending `old`, in any letter case, changed to `new`.
pub fn with_ending(path: &Path, old: &str, new: &str) -> Option<PathBuf> {
    let name = path.file_name()?.to_string_lossy();
    let (stem, ending) = name.split_at_checked(name.len().checked_sub(old.len())?)?;
    ending.eq_ignore_ascii_case(old).then(|| path.with_file_name(format!("{stem}{new}")))
}
