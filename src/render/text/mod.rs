//! Boards as text, for a terminal or a snapshot.

mod board;
mod canvas;
pub mod moves;
mod tally;

pub use tally::{Labels, Tally, tallies};

use board::{Mark, Picture};

use crate::bits::{Bits, CellSet};
use crate::equipment::Equipment;
use crate::equipment::arrangement::{Arrangement, Piece};

/// The board, with the squares that the last move `left` and `reached` marked, and whatever the
/// players hold or have scored.
pub fn position(
    equipment: &Equipment,
    position: &Arrangement,
    tallies: &[Tally],
    (left, reached): (CellSet, CellSet),
    colour: bool,
) -> String {
    let mut picture = Picture::new(&equipment.board);
    picture.roomy = equipment.kinds.iter().any(|kind| kind.is_big());
    picture.widest_label = equipment
        .kinds
        .iter()
        .enumerate()
        .map(|(kind, _)| label(equipment, kind, 0))
        .map(|label| unicode_width::UnicodeWidthStr::width(&*label))
        .max()
        .unwrap_or(1);
    picture.highlights = (left, reached);
    picture.marks = position.pieces.iter().map(|piece| mark(equipment, piece)).collect();
    picture.render(colour) + &tally::lines(equipment, tallies)
}

fn mark(equipment: &Equipment, piece: &Piece) -> Mark {
    let player = Some(piece.owner).filter(|&owner| owner != equipment.neutral());
    Mark {
        squares: piece.body(equipment),
        label: label(equipment, piece.kind, piece.owner),
        player,
    }
}

/// Letter case tells two players apart. Where it cannot, the player's number follows.
fn label(equipment: &Equipment, kind: usize, owner: usize) -> String {
    let upper = &equipment.kinds[kind].symbol;
    let numbered = equipment.players.len() > 2
        || equipment.players.len() == 2 && *upper == upper.to_lowercase();
    match owner {
        _ if owner == equipment.neutral()
            && !numbered
            && equipment.kinds[kind].home[..owner].iter().any(|home| home.any()) =>
        {
            format!("{upper}0")
        }
        _ if owner == equipment.neutral() => upper.clone(),
        _ if numbered => format!("{upper}{}", owner + 1),
        _ => equipment.symbol(kind, owner),
    }
}
