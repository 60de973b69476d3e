//! Texts for the page to copy or download, and saved games that it uploads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::cache::Source;
use super::refusal::Refusal;
use super::replies::{Exported, Resumed};
use super::session::{MOST_MOVES, Session, play};
use super::{Reply, Server};
use crate::game::document::Document;
use crate::game::{Origin, files};
use crate::render::svg::{diagram, sheet};
use crate::testing::scenario_text;
use crate::{Diagnostic, Record, Search};

#[derive(Deserialize)]
pub struct Export {
    table: Session,
    #[serde(flatten)]
    form: Form,
}

#[derive(Deserialize)]
#[serde(tag = "form", rename_all = "lowercase")]
enum Form {
    Diagram {
        flipped: bool,
    },
    Sheet,
    Scenario,
    Record {
        computer: Vec<String>,
        #[serde(default)]
        levels: BTreeMap<String, usize>,
    },
}

pub fn export(server: &Server, Export { table, form }: Export) -> Reply<Exported> {
    let replay = table.replay(server)?;
    let position = replay.position();
    let text = match form {
        Form::Diagram { flipped } => diagram(position, flipped),
        Form::Sheet => sheet::page(position.game()),
        Form::Scenario => scenario_text(position)?,
        Form::Record { computer, mut levels } => {
            levels.retain(|_, level| *level < Search::TOP_LEVEL);
            let position = replay.end().clone();
            saved(server, table.source, &Record { position, computer: Some(computer), levels })?
        }
    };
    Ok(Exported { text })
}

/// A save names its rules, and so is of no use unless they are stored as they were played.
fn saved(server: &Server, source: Source, record: &Record) -> Result<String, Refusal> {
    let stored = Source { text: None, ..source }.load(&server.folder);
    if !stored.is_ok_and(|stored| stored.fingerprint() == record.position.game().fingerprint()) {
        return Err(Refusal::invalid(
            "save the rules first: a saved game needs them to be in a file",
        ));
    }
    Ok(record.text(&server.folder.root)?)
}

#[derive(Deserialize)]
pub struct Resume {
    name: String,
    /// The file's bytes, in Base64, since it may be in any encoding.
    contents: String,
    /// The game that is open, whose rules are tried if the save's own cannot be found.
    game: Option<String>,
}

/// The one key of a save that names its rules.
#[derive(Deserialize)]
struct Named {
    game: PathBuf,
}

pub fn resume(server: &Server, request: Resume) -> Reply<Resumed> {
    let bytes = BASE64_STANDARD.decode(&request.contents).map_err(Refusal::invalid)?;
    let document = Document::new(&request.name, &files::decoded(Path::new(&request.name), &bytes)?);
    let folder = &server.folder;
    let read = |rules: Option<&Path>| {
        Record::recover_from(&document, folder.loader(), &folder.root, rules)
    };
    let under_open_game = || {
        let Origin::File(path) = folder.origin(request.game.as_ref()?).ok()? else { return None };
        let is_namesake = document.parse::<Named>().ok()?.game.file_name() == path.file_name();
        read(Some(&path)).ok().filter(|(_, notices)| is_namesake || notices.is_empty())
    };
    let (record, notices) = read(None).or_else(|error| under_open_game().ok_or(error))?;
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
        folder.shortened(&format!("{}: {}{remedy}.", request.name, notice.message()))
    };
    Ok(Resumed {
        game: folder.name_of(game.origin())?,
        players: game.players().into_iter().map(String::from).collect(),
        play: play(&record.position),
        computer: record.computer.clone(),
        levels: game.players().into_iter().map(level).collect(),
        notices: notices.iter().map(worded).collect(),
    })
}
