//! Saved games.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::document::{Document, Setting};
use super::loader::Origin;
use super::{Error, Game, Loader, Position, files, windows_path};
use crate::diagnostic::{Diagnostic, Problem};
use crate::limits;
use crate::zillions::Save;

const FORMAT: u32 = 1;

/// A game in progress, as a TOML file or a Zillions save holds it.
///
/// ```
/// let folder = tempfile::tempdir().unwrap();
/// let path = folder.path().join("hunt.toml");
/// let position = gambol::Game::load("elephant-hunt")?.start().play_text("a3b5")?;
/// gambol::Record::new(position).save(&path)?;
///
/// let resumed = gambol::Record::load(&path)?;
/// assert_eq!(resumed.position.history()[0].text(), "a3b5");
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The position reached, with its history.
    pub position: Position,
    /// The players whom the computer plays, if that is known.
    pub computer: Option<Vec<String>>,
    /// The level of each of those players that does not play at the top one, by name.
    pub(crate) levels: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
struct Versioned {
    format: Spanned<u32>,
}

#[derive(Deserialize)]
struct Named {
    game: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: u32,
    game: Spanned<String>,
    fingerprint: Spanned<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    computer: Option<Vec<Spanned<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Spanned<String>>,
    moves: Vec<Spanned<String>>,
    #[serde(default)]
    options: BTreeMap<String, Setting>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    levels: BTreeMap<String, usize>,
}

impl Record {
    /// A record of `position` and the moves that led to it.
    pub fn new(position: Position) -> Self {
        Record { position, computer: None, levels: BTreeMap::new() }
    }

    /// Writes the file whole or not at all, in place of any that is there. One whose name ends in
    /// `.zsg` is written as Zillions does, which only a game from a Zillions file can be.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let write = if files::has_ending(path, files::ZILLIONS_SAVE) {
            Self::zillions_text
        } else {
            Self::text
        };
        files::DISK.write_atomically(path, &write(self, files::folder_of(path))?, true)
    }

    /// Reads a saved game and replays it. This fails if its rules have changed since.
    pub fn load(path: impl AsRef<Path>) -> Result<Record, Error> {
        let path = path.as_ref();
        let document = Document::read(path, limits::SAVE_BYTES)?;
        Self::read(&document, Loader::new(), files::folder_of(path), None, &mut |misfit, _| {
            Err(misfit)
        })
    }

    /// Reads a saved game under its rules as they are now, as far as its moves are legal. A warning
    /// comes with it for each thing that has changed or is left out.
    ///
    /// ```
    /// let folder = tempfile::tempdir().unwrap();
    /// let (rules, save) = (folder.path().join("mine.game"), folder.path().join("save.toml"));
    /// std::fs::write(&rules, r#"extends "elephant-hunt""#).unwrap();
    /// let position = gambol::Game::load(&rules)?.start().play_text("a3b5")?.play_text("g7g9")?;
    /// gambol::Record::new(position).save(&save)?;
    ///
    /// std::fs::write(&rules, r#"extends "elephant-hunt"; piece Elephant { size 2x2; moves W }"#).unwrap();
    /// let (record, warnings) = gambol::Record::recover(&save)?;
    /// assert_eq!((record.position.history().len(), warnings.len()), (1, 2));
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn recover(path: impl AsRef<Path>) -> Result<(Record, Vec<Diagnostic>), Error> {
        let path = path.as_ref();
        let document = Document::read(path, limits::SAVE_BYTES)?;
        Self::recover_from(&document, Loader::new(), files::folder_of(path), None)
    }

    /// Whether the file is a saved game, and so no loss to save over.
    pub(crate) fn is_record(path: &Path) -> bool {
        let is_save = |document: Document| {
            Save::is_one(document.whole()) || document.parse::<Stored>().is_ok()
        };
        path.is_file() && Document::read(path, limits::SAVE_BYTES).is_ok_and(is_save)
    }

    /// The file's text, with a rule file named by its path from `folder`.
    pub(crate) fn text(&self, folder: &Path) -> Result<String, Error> {
        let (game, plain) = (self.position.game(), |text: String| Spanned::new(0..0, text));
        let name = match &game.0.origin {
            Origin::BuiltIn(name) => name.to_string(),
            Origin::File(path) => game.file_system().relative(path, folder),
            Origin::Text => return Err(Self::unstored_rules()),
        };
        if self.position.lineage().skip(1).any(|earlier| earlier.is_timeless()) {
            let cause =
                "this game went on past a draw that nobody claimed, so only PGN can hold it";
            return Err(Error::Request(cause.into()));
        }
        let stored = Stored {
            format: FORMAT,
            game: plain(name),
            fingerprint: plain(game.fingerprint()),
            computer: self.computer.clone().map(|names| names.into_iter().map(plain).collect()),
            start: self.position.unusual_start().map(plain),
            moves: self.position.history().iter().map(|played| plain(played.to_string())).collect(),
            options: Setting::all_of(game),
            levels: self.levels.clone(),
        };
        let text =
            toml::to_string_pretty(&stored).map_err(|error| Error::Request(error.to_string()))?;
        if text.len() > limits::SAVE_BYTES {
            let what = "the size of this game's save in bytes";
            return Err(Error::Request(
                Problem::Limit { what, limit: limits::SAVE_BYTES }.to_string(),
            ));
        }
        Ok(text)
    }

    pub(crate) fn unstored_rules() -> Error {
        Error::Request("a game can be saved only if its rules are built in or in a file".into())
    }

    /// The name of the rules that a save is of, without their folder.
    pub(crate) fn rules_name(document: &Document) -> Option<String> {
        let path = match Save::read(document.whole()) {
            Ok(save) => save.rules.0.into(),
            Err(_) => document.parse::<Named>().ok()?.game,
        };
        Some(windows_path::file_name(&path).into())
    }

    /// `folder` is the one that the rule file's path starts from. `rules` stands in for the game that
    /// the file names, which may have been moved.
    pub(crate) fn recover_from(
        document: &Document,
        loader: Loader,
        folder: &Path,
        rules: Option<&Path>,
    ) -> Result<(Record, Vec<Diagnostic>), Error> {
        let mut notices = Vec::new();
        let mut leniently = |misfit: Error, remedy: &str| {
            let Some(first) = misfit.diagnostics().first() else { return Err(misfit) };
            notices.push(first.clone().into_notice(remedy));
            Ok(())
        };
        let record = Self::read(document, loader, folder, rules, &mut leniently)?;
        let first = record.position.lineage().last().map(Position::warnings).unwrap_or_default();
        let notices = [first, &notices].concat();
        Ok((record, notices))
    }

    /// `misfit` is told of each thing that the present rules do not allow, with what is done about
    /// it if `misfit` does not fail.
    fn read(
        document: &Document,
        loader: Loader,
        folder: &Path,
        rules: Option<&Path>,
        misfit: Misfit,
    ) -> Result<Record, Error> {
        if Save::is_one(document.whole())
            || files::has_ending(Path::new(document.name()), files::ZILLIONS_SAVE)
        {
            return Self::read_zillions(document, loader, (folder, rules), misfit);
        }
        let format = document.parse::<Versioned>()?.format;
        if *format.get_ref() != FORMAT {
            let message = format!(
                "this is format {}, and this Gambol reads format {FORMAT}",
                format.get_ref()
            );
            return Err(document.fault(
                format.span(),
                message,
                "a later Gambol may have written it",
            ));
        }
        let stored: Stored = document.parse()?;
        let name = stored.game.get_ref();
        let load = |options: &BTreeMap<String, Setting>| {
            let loader = Setting::apply(options, loader.clone());
            match rules {
                Some(rules) => loader.load(rules),
                None if name.contains(['.', '/']) => loader.load_from(folder, Path::new(name)),
                None => loader.load_builtin(name),
            }
        };
        let game = stored.game(document, &load, misfit)?;
        if !stored.is_of(&game) {
            let message =
                format!("the rules of {} have changed since this game was saved", game.title());
            let changed =
                document.fault(stored.fingerprint.span(), message, "restore the old rules");
            misfit(changed, "it is played under the new rules, as far as its moves are legal")?;
        }
        let mut record = Record::new(stored.replay(document, &game, misfit)?);
        let mut player = |name: &Spanned<String>| match document.player(&game, name) {
            Ok(player) => Ok(Some(game.players()[player].to_owned())),
            Err(unknown) => misfit(unknown, "the computer does not play that side").map(|()| None),
        };
        if let Some(names) = &stored.computer {
            let names = names.iter().filter_map(|name| player(name).transpose());
            record.computer = Some(names.collect::<Result<_, Error>>()?);
        }
        for (name, &level) in &stored.levels {
            let known = game.player(name).map(|player| game.players()[player].to_owned());
            record.levels.extend(known.map(|name| (name, level)));
        }
        Ok(record)
    }
}

pub(super) type Misfit<'a> = &'a mut dyn FnMut(Error, &str) -> Result<(), Error>;

impl Stored {
    fn is_of(&self, game: &Game) -> bool {
        game.fingerprint().eq_ignore_ascii_case(self.fingerprint.get_ref())
    }

    /// The game, with as many of the save's options as it still takes.
    fn game(
        &self,
        document: &Document,
        load: &impl Fn(&BTreeMap<String, Setting>) -> Result<Game, Error>,
        misfit: Misfit,
    ) -> Result<Game, Error> {
        match load(&self.options) {
            Err(error @ Error::UnknownGame { .. }) => {
                let hint = "if the rules have moved, name them: `gambol play GAME --resume FILE`";
                return Err(document.fault(self.game.span(), error.to_string(), hint));
            }
            Err(Error::Rules(_) | Error::Request(_)) if !self.options.is_empty() => {}
            loaded => return loaded,
        }
        let mut taken = BTreeMap::new();
        let mut game = load(&taken)?;
        for (name, value) in &self.options {
            taken.insert(name.clone(), value.clone());
            match load(&taken) {
                Ok(with_it) => game = with_it,
                Err(error) => {
                    taken.remove(name);
                    let cause =
                        error.diagnostics().first().map_or(error.to_string(), Diagnostic::message);
                    let message = format!("the saved option `{name}` no longer fits: {cause}");
                    misfit(
                        document.fault(self.game.span(), message, "restore the old rules"),
                        "it is left out",
                    )?;
                }
            }
        }
        Ok(game)
    }

    fn replay(&self, document: &Document, game: &Game, misfit: Misfit) -> Result<Position, Error> {
        let mut position = match document.start(game, self.start.as_ref()) {
            Ok(start) => start,
            Err(error) => {
                let remedy = "the game starts from its usual position, without the saved moves";
                return misfit(error, remedy).map(|()| game.start());
            }
        };
        let play = if self.is_of(game) { Position::play_text } else { Position::play_recorded };
        for (played, text) in self.moves.iter().enumerate() {
            match play(&position, text.get_ref()) {
                Ok(next) => position = next,
                Err(error) => {
                    let remedy = format!(
                        "play goes on after {played} of the {} saved moves",
                        self.moves.len()
                    );
                    misfit(document.relocate(text.span(), error), &remedy)?;
                    break;
                }
            }
        }
        Ok(position)
    }
}
