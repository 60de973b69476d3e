//! `gambol show`

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::arguments::Start;
use super::export;
use super::output::{Done, Output};
use crate::text::wrapped;
use crate::{Error, Move, Position, render};

#[derive(Args)]
#[command(after_help = "Example:\n  gambol show elephant-hunt --moves \"a3b5 g7g9\"")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    /// Write the board to this file as a picture instead; `-` is standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Draw the picture from the other side
    #[arg(long, requires = "svg")]
    flip: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let position = arguments.start.position()?;
    if let Some(path) = &arguments.svg {
        return export::write(
            path,
            &render::svg::diagram(&position, arguments.flip),
            position.game(),
            out,
        );
    }
    if out.json {
        return out.text(&json(&position)?.to_string());
    }
    let status = match position.outcome()? {
        Some(outcome) => format!("Result:   {}", outcome.summary()),
        None => format!(
            "To move:  {}\n{}",
            position.to_move(),
            wrapped("Moves:    ", &spaced(&position.moves()?))
        ),
    };
    let text = format!(
        "{}\n\n{}\nPosition: {position}\n{status}",
        position.game().title(),
        position.drawn(out.colour)
    );
    out.text(&text)
}

pub fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::text).collect::<Vec<_>>().join(" ")
}

pub fn json(position: &Position) -> Result<Value, Error> {
    Ok(json!({
        "position": position.to_string(),
        "to_move": position.to_move(),
        "moves": position.moves()?.iter().map(Move::text).collect::<Vec<_>>(),
        "result": position.outcome()?.map(|outcome| json!({ "winner": outcome.winner(), "draw": outcome.is_draw(), "reason": outcome.reason(), "summary": outcome.summary() })),
    }))
}
