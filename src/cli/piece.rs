//! `gambol piece`

use clap::Args;
use serde_json::json;

use super::output::{Done, Output};
use super::rules::moves_json;
use crate::game::Origin;
use crate::rule_file::RuleFile;
use crate::{Error, Game, render, rule_file, text};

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
    let warnings = rule_file::check_betza(&written, arguments.hex).map_err(Error::Rules)?;
    warnings.iter().for_each(|warning| out.remark(&warning.render(true)));
    let size = format!("size {}x{}", arguments.size.0, arguments.size.1);
    let alone = RuleFile::of_one_move(&written, &size, arguments.hex).map_err(Error::Rules)?;
    let game = Game::new(alone, Origin::Text, Default::default(), Vec::new());
    let lines: String = game
        .ruleset()
        .moves(0)
        .iter()
        .map(|term| text::wrapped(&format!("{}: ", term.written), &term.words) + "\n")
        .collect();
    let diagram = |colour| render::text::moves::diagrams(game.ruleset(), 0, colour);
    let json =
        json!({ "betza": written, "moves": moves_json(&game, 0), "diagram": diagram(false) });
    out.result(&json, &format!("{lines}\n{}", diagram(out.colour)))
}
