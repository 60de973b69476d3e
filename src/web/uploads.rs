//! Saved games that the page uploads.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::folder::Folder;
use super::refusal::Refusal;
use super::replies::{Resumed, Uploaded};
use super::session::{MOST_MOVES, play};
use super::{Reply, Service};
use crate::game::document::Document;
use crate::game::{Origin, files};
use crate::pgn::{self, Collection, Notes, Reading, Whereabouts};
use crate::{Diagnostic, Error, Record, Search, text};

#[derive(Deserialize)]
pub struct Resume {
    name: String,
    /// The file's bytes, in Base64, since it may be in any encoding.
    contents: String,
    /// The game that is open, whose rules are tried if the save's own cannot be found.
    game: Option<String>,
    /// Which game of a PGN file, from 1.
    number: Option<usize>,
}

pub fn resume(service: &Service, request: Resume) -> Reply<Uploaded> {
    let bytes = BASE64_STANDARD.decode(&request.contents).map_err(Refusal::invalid)?;
    let (path, folder) = (Path::new(&request.name), &service.folder);
    let text = files::decoded(path, &bytes)?;
    if !pgn::is_pgn(path, &text) {
        let (record, notices) = saved(folder, &request, &text)?;
        return resumed(folder, &record, None, &notices);
    }
    let collection = Collection::read(path, &text)?;
    let Some(number) = request.number.or((collection.entries.len() == 1).then_some(1)) else {
        let games = collection.entries.iter().map(|entry| entry.summary()).collect();
        return Ok(Uploaded::Several { games });
    };
    let Reading { record, notes, notices } = from_pgn(folder, &request, &collection, number)?;
    resumed(folder, &record, Some(notes), &notices)
}

fn saved(
    folder: &Folder,
    request: &Resume,
    text: &str,
) -> Result<(Record, Vec<Diagnostic>), Error> {
    let document = Document::new(&request.name, text);
    let read = |rules: Option<&Path>| {
        Record::recover_from(&document, folder.loader(), &folder.root, rules)
    };
    let named = Record::rules_name(&document);
    // An upload has no folder, so its rules are looked for among the served files.
    let under = |name: &String| {
        let Origin::File(path) = folder.origin(name).ok()? else { return None };
        let is_namesake =
            text::fold(&path.file_name()?.to_string_lossy()) == text::fold(named.as_ref()?);
        let is_open = Some(name) == request.game.as_ref();
        let is_tried = is_open || is_namesake && files::is_zillions(&path);
        is_tried
            .then(|| read(Some(&path)).ok())?
            .filter(|(_, notices)| is_namesake || notices.is_empty())
    };
    let elsewhere = || request.game.iter().chain(&folder.games()).find_map(under);
    read(None).or_else(|error| elsewhere().ok_or(error))
}

/// The rules of the game that is open stand in, if the file's own are missing or only guessed and
/// these allow every move.
fn from_pgn(
    folder: &Folder,
    request: &Resume,
    collection: &Collection,
    number: usize,
) -> Result<Reading, Error> {
    let read = |rules: Option<&Path>| {
        let place = Whereabouts { loader: folder.loader(), folder: &folder.root, rules };
        collection.open(number, &place)
    };
    let (entry, own) = (collection.entry(number)?, read(None));
    if own.as_ref().is_ok_and(|own| own.notices.is_empty() || entry.names_rules()) {
        return own;
    }
    let under = |name: &String| {
        let origin = folder.origin(name).ok()?;
        let mut reading = read(Some(origin.path().unwrap_or(Path::new(name)))).ok()?;
        let title = reading.record.position.game().title();
        let remedy = format!("it is played as {title}, which was open");
        let cause = own.as_ref().map_or_else(Error::diagnostics, |own| &own.notices).first()?;
        let notice = cause.clone().into_notice(remedy);
        std::mem::replace(&mut reading.notices, vec![notice]).is_empty().then_some(reading)
    };
    request.game.as_ref().and_then(under).map_or(own, Ok)
}

fn resumed(
    folder: &Folder,
    record: &Record,
    notes: Option<Notes>,
    notices: &[Diagnostic],
) -> Reply<Uploaded> {
    let (game, moves) = (record.position.game(), record.position.history().len());
    if moves > MOST_MOVES {
        return Err(Refusal::invalid(format!(
            "this game has {moves} moves, and the page holds at most {MOST_MOVES}; open it in a terminal, with `gambol play --resume FILE`"
        )));
    }
    let level = |name: &str| {
        record.levels.get(name).map_or(Search::TOP_LEVEL, |&level| level.min(Search::TOP_LEVEL))
    };
    let worded = |notice: &Diagnostic| {
        let remedy = notice.hint().map(|hint| format!("; {hint}")).unwrap_or_default();
        let (file, line) = (notice.file(), notice.line());
        folder.shortened(&format!("{file}, line {line}: {}{remedy}.", notice.message()))
    };
    Ok(Uploaded::One(Box::new(Resumed {
        game: folder.name_of(game.origin())?,
        players: game.players().into_iter().map(String::from).collect(),
        play: play(&record.position),
        computer: record.computer.clone(),
        levels: game.players().into_iter().map(level).collect(),
        notices: notices.iter().map(worded).collect(),
        heading: notes.as_ref().and_then(Notes::heading),
        notes,
    })))
}
