//! Finds the rules and the first position that a game's tags name.

use std::path::{Path, PathBuf};

use super::collection::{Collection, Entry, Tag};
use super::tags::{self, FEN, GAME_TYPE, OPTION, RULE_FILE, VARIANT};
use super::variants::{self, GAME_TYPES, Variant, are_alike, builtin_named};
use crate::game::{Origin, files};
use crate::text::excerpt;
use crate::{Error, Game, Loader, Position};

const NAME_THE_RULES: &str = "put its rule file beside this one, or name it: `gambol play GAME --resume FILE`. `gambol import` writes the rules of Fairy-Stockfish's variants";

/// Where rules are looked for.
pub struct Whereabouts<'a> {
    pub loader: Loader,
    /// The file's own.
    pub folder: &'a Path,
    /// These stand in for any that the file names.
    pub rules: Option<&'a Path>,
}

impl Collection {
    pub(super) fn start(&self, entry: &Entry, place: &Whereabouts) -> Result<Position, Error> {
        let mut loader = place.loader.clone();
        for tag in entry.tags.iter().filter(|tag| tags::numbered(&tag.name, OPTION).is_some()) {
            let (name, value) = tag.value.split_once('=').unwrap_or((&tag.value, ""));
            loader = loader.set(name, value);
        }
        let game = self.game(entry, &Whereabouts { loader: loader.clone(), ..*place })?;
        let variant = entry.known(VARIANT).and_then(|tag| Variant::named(&tag.value));
        let Some(fen) = entry.known(FEN) else {
            let is_own =
                entry.known(RULE_FILE).is_some() || game.path().is_some() && place.rules.is_none();
            let variant = variant.filter(|_| !is_own);
            let start = variant.map_or(Ok(game.start()), |variant| variant.start(&game))?;
            let thrown = start.after_throws(0)?;
            if entry.moves > 0 && variants::told(&thrown).len() < thrown.lineage().count() {
                let message = format!("chance sets out the pieces of {}", game.title());
                let hint = "the game needs a tag `[FEN \"…\"]` that says how they stood";
                return Err(self.document.fault(entry.span.clone(), message, hint));
            }
            return Ok(start);
        };
        let mut start = game.position(&fen.value);
        let is_clean = |start: &Result<Position, Error>| {
            start.as_ref().is_ok_and(|start| start.warnings().is_empty())
        };
        // Some programs tell Chess960 only by its rights to castle.
        if !is_clean(&start) && place.rules.is_none() && *game.origin() == Origin::BuiltIn("chess")
        {
            let shuffled =
                loader.load_builtin("chess960").and_then(|game| game.position(&fen.value));
            start = if is_clean(&shuffled) { shuffled } else { start };
        }
        start.map_err(|error| self.document.relocate(fen.span.clone(), error))
    }

    fn game(&self, entry: &Entry, place: &Whereabouts) -> Result<Game, Error> {
        let Whereabouts { loader, folder, rules } = place;
        if let Some(rules) = rules {
            return loader.load(rules);
        }
        let (file, variant) = (entry.known(RULE_FILE), entry.known(VARIANT));
        if let Some(file) = file.filter(|file| loader.files().is_file(&folder.join(&file.value))) {
            return loader.load_from(folder, Path::new(&file.value));
        }
        let Some(Tag { value, span, .. }) = file.or(variant) else {
            let Some(tag) = entry.known(GAME_TYPE) else { return loader.load_builtin("chess") };
            let number = tag.value.split(',').next().unwrap_or_default().trim();
            let (_, name) = GAME_TYPES.iter().find(|it| it.0 == number).ok_or_else(|| {
                let message =
                    format!("there are no rules here for game type `{}`", excerpt(number));
                let hint = "name them: `gambol play GAME --resume FILE`";
                self.document.fault(tag.span.clone(), message, hint)
            })?;
            return loader.load_builtin(name);
        };
        let name = variant.map_or(value, |variant| &variant.value);
        match (
            builtin_named(name).filter(|_| file.is_none()),
            namesake(loader.files(), folder, name),
        ) {
            (Some(builtin), None) => loader.load_builtin(builtin),
            // An author's own file comes before another program's name for a built-in game.
            (Some(builtin), Some(_)) if are_alike(builtin, name) => loader.load_builtin(builtin),
            (_, Some(path)) => loader.load(path),
            (None, None) => {
                let message = format!("there are no rules here for `{}`", excerpt(value));
                Err(self.document.fault(span.clone(), message, NAME_THE_RULES))
            }
        }
    }
}

impl Entry {
    /// A game that does not is taken to be chess.
    pub fn names_rules(&self) -> bool {
        let is_chess = |tag: &Tag| builtin_named(&tag.value) == Some("chess");
        self.known(RULE_FILE).or(self.known(GAME_TYPE)).is_some()
            || !self.known(VARIANT).is_none_or(is_chess)
    }
}

/// The rule file in `folder` that has this name.
fn namesake(disk: &dyn files::FileSystem, folder: &Path, name: &str) -> Option<PathBuf> {
    let paths = disk.entries(folder).into_iter().map(|entry| folder.join(entry));
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_it = |path: &PathBuf| {
        files::has_rule_ending(path) && disk.is_file(path) && are_alike(&stem(path), name)
    };
    paths.filter(is_it).min_by_key(|path| (stem(path) != name, path.clone()))
}
