//! `gambol piece`

use clap::Args;
use serde_json::json;

use super::output::{Done, Output};
use super::rules::moves_json;
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::equipment::board::{Board, Facing};
use crate::rules::direction::Directions;
use crate::rules::plotter::Plotter;
use crate::syntax::betza;
use crate::{Error, Game, author, render, text};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  gambol piece fmWfcF\n  gambol piece nD --size 2x2\n  gambol piece \"[F?R]\""
)]
pub struct Arguments {
    /// The move
    #[arg(required = true)]
    betza: Vec<String>,

    /// The size of the piece
    #[arg(long, value_name = "WxH", default_value = "1x1", value_parser = size)]
    size: (u8, u8),

    /// Draw it on hexes
    #[arg(long)]
    hex: bool,
}

fn size(written: &str) -> Result<(u8, u8), &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=8).contains(side));
    written
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or("write it like 2x2, with sides from 1 to 8")
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let written = text::tidy(&arguments.betza.join(" ")).trim().replace('\n', " ");
    check(&written, arguments.hex)?.iter().for_each(|warning| out.remark(&warning.render(true)));
    let ((width, height), grid) = (arguments.size, if arguments.hex { "hex" } else { "" });
    let game = Game::parse(&format!(
        "board 25x25 {grid}; players You; piece Piece {{ size {width}x{height}; moves {written} }}"
    ))?;
    let lines: String = author::move_words(game.rules(), 0)
        .iter()
        .map(|(betza, words)| text::wrapped(&format!("{betza}: "), words) + "\n")
        .collect();
    let diagram = |colour| render::text::moves::diagrams(game.rules(), 0, colour);
    let json = json!({ "betza": written, "moves": moves_json(game.rules(), 0), "diagram": diagram(false) });
    out.result(&json, &format!("{lines}\n{}", diagram(out.colour)))
}

/// Reads the move alone, so that a fault is shown in the user's own text. Returns the warnings.
fn check(written: &str, hex: bool) -> Result<Vec<Diagnostic>, Error> {
    let (sources, mut warnings, mut board) =
        (Sources::single("move", written), Vec::new(), Board::full(3, 3));
    board.hex = hex;
    let mut plotter = Plotter {
        board: &board,
        directions: &mut Directions::default(),
        facing: Some(Facing::UP),
        player: "",
        piece: None,
        takes_en_passant: false,
    };
    let read = betza::parse(written, Span::new(0, 0..written.len()), &mut warnings)
        .and_then(|betza| plotter.pattern(&betza));
    read.map_err(|fault| Error::Rules(vec![Diagnostic::new(&sources, fault)]))?;
    Ok(warnings.into_iter().map(|fault| Diagnostic::new(&sources, fault)).collect())
}
