//! `gambol eval`

use clap::Args;
use serde_json::{Value as Json, json};

use super::arguments::Start;
use super::output::{Done, Output};
use crate::bits::Bits;
use crate::diagnostic::Problem;
use crate::equipment::board::Board;
use crate::game::{Answer, Viewpoint};
use crate::ruleset::trace::{Seen, Value, without_repeats};
use crate::text::{self, counted, wrapped};
use crate::{Diagnostic, Error, Position};

#[derive(Args)]
#[command(after_help = "Examples:
  gambol eval chess 'attacked by enemy' --moves 'e2e4 e7e5'
  gambol eval elephant-hunt 'all self in attacked by enemy' --self g7 --values")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    /// Squares, pieces, a number or a test, as a rule would have it
    #[arg(allow_hyphen_values = true)]
    expression: String,

    /// Whose pieces `own` means [default: the owner of --self, or else the player to move]
    #[arg(long = "as", value_name = "PLAYER")]
    side: Option<String>,

    /// The square of the piece that `self` means
    #[arg(long = "self", value_name = "SQUARE")]
    piece: Option<String>,

    /// Also show the value of each expression within it
    #[arg(long)]
    values: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let position = arguments.start.position()?;
    let answer = position.evaluate(&arguments.expression, arguments.viewpoint(&position)?);
    let Answer { seen, side } = answer.inspect_err(|error| {
        let lacks_self = |it: &Diagnostic| matches!(it.problem(), Problem::OutOfPlace { word, .. } if word == "self");
        if error.diagnostics().iter().any(lacks_self) {
            out.remark("note: `--self SQUARE` says which piece `self` is");
        }
    })?;
    if let Some(side) = side.filter(|_| arguments.piece.is_none()) {
        let player = text::printable(position.game().players()[side]);
        out.remark(&format!(
            "note: this is for {player}, who is to move; `--as` names another player"
        ));
    }
    let board = &position.game().equipment().board;
    let (picture, words) =
        (|| position.drawn_with(seen.squares, out.colour), seen.words(board, usize::MAX));
    let listed = |count: usize, noun| match count {
        0 => format!("{}\n{}", picture(), counted(0, noun)),
        _ => format!("{}\n{}", picture(), wrapped(&format!("{}: ", counted(count, noun)), &words)),
    };
    let mut lines = vec![match &seen.value {
        Value::Squares => listed(seen.squares.count() as usize, "square"),
        Value::Pieces(count) => listed(*count, "piece"),
        Value::Family(members) => listed(members.len(), "member"),
        Value::Named(_) if seen.squares.any() => format!("{}\n{words}", picture()),
        Value::Named(_) | Value::Number(_) | Value::Test(_) => words.clone(),
    }];
    if arguments.values {
        lines.extend(without_repeats(&seen.parts).iter().flat_map(|part| tree(board, part, 1)));
    }
    out.result(&seen_json(board, &seen), &lines.join("\n"))
}

impl Arguments {
    fn viewpoint(&self, position: &Position) -> Result<Viewpoint, Error> {
        let equipment = position.game().equipment();
        let square = |name: &String| {
            let absence =
                || Error::Request(format!("`{}` is no square of this board", text::excerpt(name)));
            equipment.board.named(&text::fold(name)).ok_or_else(absence)
        };
        Ok(Viewpoint {
            side: self.side.as_ref().map(|name| position.game().player(name)).transpose()?,
            piece: self.piece.as_ref().map(square).transpose()?,
        })
    }
}

/// A line for it, and further in for each expression within it.
pub fn tree(board: &Board, seen: &Seen, depth: usize) -> Vec<String> {
    let parts = seen.parts.iter().flat_map(|part| tree(board, part, depth + 1));
    ["  ".repeat(depth) + &seen.equation(board)].into_iter().chain(parts).collect()
}

pub fn seen_json(board: &Board, seen: &Seen) -> Json {
    let squares = board.names(seen.squares);
    let (sort, value) = match &seen.value {
        Value::Squares => ("squares", json!(squares)),
        Value::Pieces(_) => ("pieces", json!(squares)),
        Value::Number(number) if number.fract() == 0.0 => ("number", json!(*number as i32)),
        Value::Number(number) => ("number", json!(number)),
        Value::Test(holds) => ("test", json!(holds)),
        Value::Named(words) => ("name", json!(words)),
        Value::Family(members) => ("family", json!(members)),
    };
    let parts: Vec<_> = seen.parts.iter().map(|part| seen_json(board, part)).collect();
    json!({ "expression": seen.text, "type": sort, "value": value, "squares": squares, "parts": parts })
}
