//! Opens a saved game of any format.

use std::path::Path;

use super::prompt::Prompt;
use crate::cli::output::{Failure, Output};
use crate::game::document::Document;
use crate::game::files;
use crate::pgn::{self, Collection, Notes, Reading, Whereabouts};
use crate::{Diagnostic, Error, Loader, Position, Record, limits};

pub struct Resumed {
    pub record: Record,
    /// Only PGN has them.
    pub notes: Option<Notes>,
    pub notices: Vec<Diagnostic>,
    /// The record and the notes have all that the file does.
    pub is_whole: bool,
}

/// `rules` stands in for those that the file names, and `number` picks one of its games.
pub fn open(
    path: &Path,
    rules: Option<&Path>,
    number: Option<usize>,
    out: &mut Output,
) -> Result<Resumed, Failure> {
    let (text, folder) =
        (files::DISK.read_up_to(path, limits::SAVE_BYTES)?, files::folder_of(path));
    if !pgn::is_pgn(path, &text) {
        if number.is_some_and(|number| number != 1) {
            return Err(files::failure(path, "this is not PGN, and so has only one game").into());
        }
        let document = Document::new(&path.to_string_lossy(), &text);
        let (record, notices) = Record::recover_from(&document, Loader::new(), folder, rules)?;
        let first = record.position.lineage().last().map_or(&[][..], Position::warnings);
        let is_whole = notices.len() <= first.len();
        return Ok(Resumed { record, notes: None, notices, is_whole });
    }
    let collection = Collection::read(path, &text)?;
    let is_alone = collection.entries.len() == 1;
    let number = number.or(is_alone.then_some(1)).map_or_else(|| choose(&collection, out), Ok)?;
    let Reading { record, notes, notices } =
        collection.open(number, &Whereabouts { loader: Loader::new(), folder, rules })?;
    Ok(Resumed { record, notes: Some(notes), is_whole: is_alone && notices.is_empty(), notices })
}

/// Lists the games, and asks for one if there is a person to ask.
fn choose(collection: &Collection, out: &mut Output) -> Result<usize, Error> {
    let count = collection.entries.len();
    let width = count.to_string().len();
    let lines = collection.entries.iter().zip(1..);
    let lines = lines.map(|(entry, number)| format!("{number:width$}  {}", entry.summary()));
    out.remark(&lines.collect::<Vec<_>>().join("\n"));
    let mut prompt = Prompt::new();
    while prompt.is_interactive() {
        let line = prompt.line(&format!("Which game, from 1 to {count}? "), Vec::new());
        let Some(line) = line.filter(|line| line.trim() != "quit") else { break };
        if let Some(number) = line.trim().parse().ok().filter(|it| (1..=count).contains(it)) {
            return Ok(number);
        }
    }
    Err(Error::Request(format!("this file has {count} games; choose one with `--number`")))
}
