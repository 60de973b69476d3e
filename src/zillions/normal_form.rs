//! What decides play in a variant, without its words, pictures and layout. Snapshots and fingerprints
//! store this, so it is made from what the file says and never from how that is compiled.

use std::fmt::Write;

use super::kit::Kit;
use super::rules::Rules;
use super::rules::board::{Board, NOWHERE};
use super::syntax::{Form, headed};
use crate::bits::Bits;
use crate::text::{self, counted};

/// A longer line is cut short, and ends with a digest of it all.
const LONGEST: usize = 240;

/// `pieces` are by kind.
pub fn normal_form(rules: &Rules, kit: &Kit, sections: &[&Form], pieces: &[&Form]) -> Vec<String> {
    let (board, last) = (&rules.board, |head| headed(sections, head).next_back());
    let mut lines: Vec<String> = ["players", "turn-order", "move-priorities"]
        .into_iter()
        .filter_map(last)
        .map(ToString::to_string)
        .collect();
    lines.extend(
        rules.options.in_force().into_iter().map(|(written, _)| format!("(option {written})")),
    );
    lines.push(format!(
        "board: {}, {}, {}; digest {}",
        counted(board.sites.len(), "position"),
        counted(board.directions.len(), "direction"),
        counted(board.zones.len(), "zone"),
        text::digest(topology(board))
    ));
    for ((piece, read), kind) in pieces.iter().zip(&rules.pieces).zip(&kit.equipment.kinds) {
        let parts = piece
            .rest()
            .iter()
            .filter(|part| matches!(part.head(), "attribute" | "dummy" | "moves" | "drops"));
        let (moves, drops) =
            (counted(read.moves.len(), "move block"), counted(read.drops.len(), "drop block"));
        let digest = text::digest(parts.map(Form::to_string).collect::<String>());
        lines.push(format!(
            "piece {} ({}): {moves}, {drops}; digest {digest}",
            kind.name, kind.symbol
        ));
    }
    lines.extend(headed(sections, "board-setup").map(ToString::to_string));
    lines.extend(rules.goals.iter().map(|goal| goal.written.clone()));
    lines.iter().map(|line| shortened(line)).collect()
}

pub fn shortened(line: &str) -> String {
    match line.char_indices().nth(LONGEST) {
        Some((cut, _)) => {
            format!("{}… digest {}", text::printable(&line[..cut]), text::digest(line))
        }
        None => text::printable(line),
    }
}

fn topology(board: &Board) -> String {
    let mut text = board.sites.iter().collect::<Vec<_>>().join(" ");
    for (direction, links) in board.directions.iter().zip(&board.links) {
        let links = links.iter().enumerate().filter(|(_, to)| **to != NOWHERE);
        text = links.fold(text + "\n" + direction, |mut text, (from, to)| {
            let _ = write!(text, " {from}>{to}");
            text
        });
    }
    let numbers = |numbers: &mut dyn Iterator<Item = usize>| {
        numbers.map(|number| format!(" {number}")).collect::<String>()
    };
    for symmetry in &board.symmetries {
        text += &format!("\nsymmetry{}", numbers(&mut symmetry.iter().map(|&it| it.into())));
    }
    for (zone, by_owner) in board.zones.iter().zip(&board.zone_sites) {
        by_owner
            .iter()
            .for_each(|sites| text += &format!("\n{zone}{}", numbers(&mut sites.cells())));
    }
    text
}
