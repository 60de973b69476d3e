//! Where a game is saved, and in which format.

use std::path::{Path, PathBuf};

use crate::game::files;
use crate::pgn::{self, Notes};
use crate::text;
use crate::{Error, Notation, Record};

/// It replaces no file that holds anything more than an earlier state of some game.
#[derive(Default)]
pub struct Saver {
    /// What `save` alone writes.
    current: Option<PathBuf>,
    /// The file that the game came from, if that holds something that the game does not.
    spared: Option<PathBuf>,
    /// The PGN files that hold this game alone. Any other may hold notes, or more games.
    own_pgn: Vec<PathBuf>,
    /// Those of the PGN that the game came from.
    pub notes: Option<Notes>,
}

impl Saver {
    pub fn resuming(path: &Path, notes: Option<Notes>, is_whole: bool) -> Self {
        let real = path.canonicalize().ok();
        Saver {
            current: is_whole.then(|| path.into()),
            own_pgn: real.iter().filter(|_| is_whole && notes.is_some()).cloned().collect(),
            spared: real.filter(|_| !is_whole),
            notes,
        }
    }

    /// `shown` is the notation on the screen. Returns the file, and whether it lacks notes that the
    /// game has.
    pub fn save(
        &mut self,
        record: &Record,
        named: &str,
        shown: Notation,
    ) -> Result<(PathBuf, bool), Error> {
        let ending = if self.notes.is_some() { "pgn" } else { "toml" };
        let title = record.position.game().title();
        let path = match named.trim_matches(['"', '\'']) {
            "" => self.current.clone().unwrap_or_else(|| unused_name(title, ending)),
            named => PathBuf::from(named),
        };
        let real = path.canonicalize().ok();
        let is_own_pgn = real.as_ref().is_some_and(|real| self.own_pgn.contains(real));
        let is_pgn = is_own_pgn || pgn::has_ending(&path);
        let holds_something = path.metadata().is_ok_and(|file| file.len() > 0);
        let cause = if real.is_some() && real == self.spared {
            Some(
                "this holds the game as it was before, so it has been left alone; `save` alone picks a new name",
            )
        } else if !holds_something || is_own_pgn || Record::is_record(&path) {
            None
        } else if is_pgn {
            Some("this is there already and may hold other games, so it has been left alone")
        } else {
            Some("this is there already and is not a saved game, so it has been left alone")
        };
        if let Some(cause) = cause {
            return Err(files::failure(&path, cause));
        }
        if is_pgn {
            let notes =
                self.notes.clone().unwrap_or_else(Notes::dated).leading_to(&record.position);
            let is_numbered = shown == Notation::Numbered || pgn::is_pdn(&path);
            let notation = if is_numbered { Notation::Numbered } else { Notation::Algebraic };
            let text = pgn::write(record, &notes, notation, files::folder_of(&path))?;
            files::DISK.write_atomically(&path, &text, true)?;
            self.own_pgn.extend(path.canonicalize());
        } else {
            record.save(&path)?;
        }
        self.current = Some(path.clone());
        Ok((path, !is_pgn && self.notes.as_ref().is_some_and(Notes::says_more)))
    }
}

/// A file in the current folder, named for the game, that is not there yet.
fn unused_name(title: &str, ending: &str) -> PathBuf {
    let stem = Some(text::slug(title, 40)).filter(|slug| !slug.is_empty()).unwrap_or("game".into());
    let name = |count: u32| {
        PathBuf::from(if count == 1 {
            format!("{stem}.{ending}")
        } else {
            format!("{stem}-{count}.{ending}")
        })
    };
    (1..).map(name).find(|path| !Path::exists(path)).unwrap_or_default()
}
