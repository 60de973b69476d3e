//! The PGN file that a match adds its games to.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::game::files;
use crate::pgn::{self, Notes};
use crate::{Error, Notation, Position, Record, limits};

pub struct GameLog {
    path: PathBuf,
    file: File,
}

impl GameLog {
    /// A file that is there already must be PGN, and keeps its games.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let bytes = match path.exists() {
            true => files::DISK.read_ordinary(path, limits::SAVE_BYTES)?,
            false => Vec::new(),
        };
        let text = std::str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'));
        let has_other_name = files::has_rule_ending(path);
        if has_other_name || !text.is_some_and(|text| text.is_empty() || pgn::is_pgn(path, text)) {
            let cause = "games can be added only to PGN in UTF-8, so this has been left alone";
            return Err(files::failure(path, cause));
        }
        let file = File::options().append(true).create(true).open(path);
        let mut log =
            GameLog { path: path.into(), file: file.map_err(|it| files::io_failure(path, &it))? };
        if !bytes.is_empty() && !bytes.ends_with(b"\n\n") {
            log.append("\n\n")?;
        }
        Ok(log)
    }

    /// `names` are by player.
    pub fn add(&mut self, last: &Position, round: u64, names: [&str; 2]) -> Result<(), Error> {
        let mut notes = Notes::dated().leading_to(last);
        notes.set_tag("Event", format!("{} match", last.game().title()));
        notes.set_tag("Round", round);
        notes.set_tag("White", names[0]);
        notes.set_tag("Black", names[1]);
        if last.ending()?.is_none() {
            notes.set_tag("Termination", "unterminated");
        }
        self.append(&pgn::write(
            &Record::new(last.clone()),
            &notes,
            Notation::Algebraic,
            files::folder_of(&self.path),
        )?)
    }

    fn append(&mut self, text: &str) -> Result<(), Error> {
        self.file.write_all(text.as_bytes()).map_err(|error| files::io_failure(&self.path, &error))
    }
}
