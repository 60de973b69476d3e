//! `gambol show`

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::arguments::{Start, Written};
use super::export;
use super::output::{Done, Output};
use crate::game::{TOO_MANY, odds};
use crate::limits;
use crate::text::wrapped;
use crate::{Action, Error, Move, Notation, Position, render};

#[derive(Args)]
#[command(after_help = "Example:\n  gambol show elephant-hunt --moves \"a3b5 g7g9\"")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    #[command(flatten)]
    written: Written,

    /// Write the board to this file as a picture instead; `-` is standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Draw the picture from the other side
    #[arg(long, requires = "svg")]
    flip: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let notation = arguments.written.notation;
    let position = arguments.start.position_as(notation)?;
    if let Some(path) = &arguments.svg {
        return export::write(
            path,
            &render::svg::diagram(&position, arguments.flip),
            position.game(),
            out,
        );
    }
    if out.json {
        return out.text(&json_in(&position, notation)?.to_string());
    }
    let status = match position.outcome()? {
        Some(outcome) => format!("Result:   {}", outcome.summary()),
        None if position.is_chance() => format!(
            "To throw: {}. Chance decides what comes next\n{}",
            position.to_move(),
            wrapped("Chances:  ", &odds(&position.chances()?))
        ),
        None => {
            let moves = match position.few_moves()? {
                Some(moves) => {
                    wrapped("Moves:    ", &position.write_moves(&moves, notation)?.join(" "))
                }
                None => format!(
                    "Moves:    {}, so here is the first decision\n{}",
                    TOO_MANY,
                    wrapped("          ", &decision(&position, &[])?.join(" "))
                ),
            };
            format!("To move:  {}\n{moves}", position.to_move())
        }
    };
    let text = format!(
        "{}\n\n{}\nPosition: {}\n{status}",
        position.game().title(),
        position.drawn(out.colour),
        position.write_as(notation)
    );
    out.text(&text)
}

/// The actions after `begun`, as they are typed.
pub fn decision(position: &Position, begun: &[Action]) -> Result<Vec<String>, Error> {
    let idle = if begun.is_empty() { "pass" } else { "end" };
    let mut texts = position.decision(begun)?;
    texts.iter_mut().filter(|text| text.is_empty()).for_each(|text| *text = idle.into());
    texts.dedup();
    Ok(texts)
}

pub fn json(position: &Position) -> Result<Value, Error> {
    let moves = position.moves_up_to(limits::MOST_TURNS)?;
    let mut json = json!({
        "position": position.to_string(),
        "to_move": position.to_move(),
        "moves": moves.as_ref().map(|moves| moves.iter().map(Move::text).collect::<Vec<_>>()),
        "result": position.outcome()?.map(|outcome| json!({ "winner": outcome.winner(), "draw": outcome.is_draw(), "reason": outcome.reason(), "summary": outcome.summary() })),
    });
    if moves.is_none_or(|moves| moves.len() > limits::FEW_TURNS) {
        json["decision"] = json!(decision(position, &[])?);
    }
    add_chances(&mut json, position)?;
    Ok(json)
}

/// Before a throw, adds each outcome with its probability.
pub fn add_chances(json: &mut Value, position: &Position) -> Result<(), Error> {
    if position.is_chance() {
        let told = |(throw, probability): (Move, f64)| json!({ "move": throw.text(), "probability": probability });
        json["chances"] = position.chances()?.into_iter().map(told).collect();
    }
    Ok(())
}

/// The same, and as `written` the position and its moves in any notation but Gambol's own.
pub fn json_in(position: &Position, notation: Notation) -> Result<Value, Error> {
    let mut json = json(position)?;
    if notation != Notation::Gambol {
        let moves = position.few_moves()?.map(|moves| position.write_moves(&moves, notation));
        json["written"] =
            json!({ "position": position.write_as(notation), "moves": moves.transpose()? });
    }
    Ok(json)
}
