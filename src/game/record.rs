//! Saved games.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::document::{Document, Setting};
use super::loader::Origin;
use super::{Error, Loader, Position, files};

const FORMAT: u32 = 1;

/// A game in progress, as a TOML file holds it.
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
}

#[derive(Deserialize)]
struct Versioned {
    format: Spanned<u32>,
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
}

impl Record {
    /// A record of `position` and the moves that led to it.
    pub fn new(position: Position) -> Self {
        Record { position, computer: None }
    }

    /// Writes the file whole or not at all, in place of any that is there.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        files::write_atomically(path, &self.text(files::folder_of(path))?, true)
    }

    /// Reads a saved game and replays it. This fails if its rules have changed since.
    pub fn load(path: impl AsRef<Path>) -> Result<Record, Error> {
        Self::load_with(path.as_ref(), None)
    }

    /// Whether the file is a saved game, and so no loss to save over.
    pub(crate) fn is_record(path: &Path) -> bool {
        path.is_file()
            && Document::read(path).and_then(|document| document.parse::<Stored>()).is_ok()
    }

    /// The file's text, with a rule file named by its path from `folder`.
    pub(crate) fn text(&self, folder: &Path) -> Result<String, Error> {
        let (game, plain) = (self.position.game(), |text: String| Spanned::new(0..0, text));
        let name = match &game.0.origin {
            Origin::BuiltIn(name) => name.to_string(),
            Origin::File(path) => files::relative(path, folder),
            Origin::Text => {
                return Err(Error::Request(
                    "a game can be saved only if its rules are built in or in a file".into(),
                ));
            }
        };
        let stored = Stored {
            format: FORMAT,
            game: plain(name),
            fingerprint: plain(game.fingerprint()),
            computer: self.computer.clone().map(|names| names.into_iter().map(plain).collect()),
            start: self.position.unusual_start().map(plain),
            moves: self.position.history().iter().map(|played| plain(played.to_string())).collect(),
            options: Setting::all_of(game),
        };
        toml::to_string_pretty(&stored).map_err(|error| Error::Request(error.to_string()))
    }

    /// `rules` stands in for the game that the file names, which may have been moved.
    pub(crate) fn load_with(path: &Path, rules: Option<&Path>) -> Result<Record, Error> {
        Self::read(&Document::read(path)?, Loader::new(), files::folder_of(path), rules)
    }

    /// `folder` is the one that the rule file's path starts from.
    pub(crate) fn read(
        document: &Document,
        loader: Loader,
        folder: &Path,
        rules: Option<&Path>,
    ) -> Result<Record, Error> {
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
        let loader = Setting::apply(&stored.options, loader);
        let name = stored.game.get_ref();
        let game = match rules {
            Some(rules) => loader.load(rules),
            None if name.contains(['.', '/']) => loader.load_from(folder, Path::new(name)),
            None => loader.load_builtin(name),
        };
        let game = game.map_err(|error| match error {
            Error::UnknownGame { .. } => document.fault(
                stored.game.span(),
                error.to_string(),
                "if the rules have moved, name them: `gambol play GAME --resume FILE`",
            ),
            other => other,
        })?;
        if !game.fingerprint().eq_ignore_ascii_case(stored.fingerprint.get_ref()) {
            let hint = format!(
                "restore the old rules; or, to try these moves under the new ones, set the fingerprint to \"{}\"",
                game.fingerprint()
            );
            return Err(document.fault(
                stored.fingerprint.span(),
                format!("the rules of {} have changed since this game was saved", game.title()),
                hint,
            ));
        }
        let position = document.replay(&game, stored.start.as_ref(), &stored.moves)?;
        let computer = stored.computer.map(|names| {
            names
                .iter()
                .map(|name| Ok(game.players()[document.player(&game, name)?].to_owned()))
                .collect()
        });
        Ok(Record { position, computer: computer.transpose()? })
    }
}
