//! Texts for the page to copy or download.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::cache::Source;
use super::refusal::Refusal;
use super::replies::Exported;
use super::session::Session;
use super::{Reply, Service};
use crate::pgn::{self, Notes};
use crate::render::svg::{diagram, sheet};
use crate::testing::scenario_text;
use crate::{Move, Notation, Record, Search};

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
        #[serde(default)]
        ending: Ending,
        /// Those of the PGN that the game came from.
        notes: Option<Notes>,
    },
}

/// That of a saved game's file.
#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ending {
    #[default]
    Toml,
    Zsg,
    Pgn,
}

pub fn export(service: &Service, Export { table, form }: Export) -> Reply<Exported> {
    let replay = table.replay(service)?;
    let position = replay.position();
    let text = match form {
        Form::Diagram { flipped } => diagram(position, flipped),
        Form::Sheet => sheet::page(position.game()),
        Form::Scenario => scenario_text(position, None)?,
        Form::Record { computer, mut levels, ending, notes } => {
            levels.retain(|_, level| *level < Search::TOP_LEVEL);
            let position = replay.end().clone();
            let record = Record { position, computer: Some(computer), levels };
            check_stored(service, table.source, &record)?;
            let folder = &service.folder.root;
            match ending {
                Ending::Toml => record.text(folder),
                Ending::Zsg => record.zillions_text(folder),
                Ending::Pgn => {
                    pgn::write(&record, &with_play(notes, &record)?, Notation::Algebraic, folder)
                }
            }?
        }
    };
    Ok(Exported { text })
}

/// To look at a variation does not make it the main line.
fn with_play(notes: Option<Notes>, record: &Record) -> Result<Notes, Refusal> {
    let notes = notes.unwrap_or_else(Notes::dated);
    if !notes.is_tree() {
        return Err(Refusal::invalid("the game's comments and variations are damaged"));
    }
    let moves: Vec<&str> = record.position.history().into_iter().map(Move::text).collect();
    Ok(if notes.has_line(&moves) { notes } else { notes.leading_to(&record.position) })
}

/// A save names its rules, and so is of no use unless they are stored as they were played.
fn check_stored(service: &Service, source: Source, record: &Record) -> Result<(), Refusal> {
    let stored = Source { text: None, ..source }.load(&service.folder);
    if !stored.is_ok_and(|stored| stored.fingerprint() == record.position.game().fingerprint()) {
        return Err(Refusal::invalid(
            "save the rules first: a saved game needs them to be in a file",
        ));
    }
    Ok(())
}
