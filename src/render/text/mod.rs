//! Boards as text, for a terminal or a snapshot.

mod board;
mod canvas;
pub mod moves;
mod tally;

pub use tally::{Labels, Tally, tallies};

use board::{Mark, Picture};

use crate::bits::{Bits, CellSet};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::rules::Rules;

/// The board, with the squares that the last move `left` and `reached` marked, and whatever the
/// players hold or have scored.
pub fn position(
    rules: &Rules,
    position: &Arrangement,
    tallies: &[Tally],
    (left, reached): (CellSet, CellSet),
    colour: bool,
) -> String {
    let mut picture = Picture::new(&rules.board);
    picture.roomy = rules.kinds.iter().any(|kind| kind.is_big());
    picture.widest_label = rules
        .kinds
        .iter()
        .enumerate()
        .map(|(kind, _)| label(rules, kind, 0))
        .map(|label| unicode_width::UnicodeWidthStr::width(&*label))
        .max()
        .unwrap_or(1);
    picture.highlights = (left, reached);
    picture.marks = position.pieces.iter().map(|piece| mark(rules, piece)).collect();
    picture.render(colour) + &tally::lines(rules, tallies)
}

fn mark(rules: &Rules, piece: &Piece) -> Mark {
    let player = Some(piece.owner).filter(|&owner| owner != rules.neutral());
    Mark { squares: piece.body(rules), label: label(rules, piece.kind, piece.owner), player }
}

/// Letter case tells two players apart. Where it cannot, the player's number follows.
fn label(rules: &Rules, kind: usize, owner: usize) -> String {
    let upper = &rules.kinds[kind].symbol;
    let numbered =
        rules.players.len() > 2 || rules.players.len() == 2 && *upper == upper.to_lowercase();
    match owner {
        _ if owner == rules.neutral()
            && !numbered
            && rules.kinds[kind].home[..owner].iter().any(|home| home.any()) =>
        {
            format!("{upper}0")
        }
        _ if owner == rules.neutral() => upper.clone(),
        _ if numbered => format!("{upper}{}", owner + 1),
        _ => rules.symbol(kind, owner),
    }
}
