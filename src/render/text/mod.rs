//! Boards as text, for a terminal or a snapshot.

mod board;
mod canvas;
pub mod contents;
mod layout;
pub mod moves;
pub mod plan;
mod ruling;
mod tally;

pub use tally::{Labels, Tally, tallies};

use unicode_width::UnicodeWidthStr;

use board::{Mark, Patch, Picture};
use contents::Contents;

use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::Equipment;
use crate::equipment::arrangement::Arrangement;
use crate::equipment::board::Board;
use crate::equipment::geometry::Geometry;
use crate::equipment::looks::{Colour, Looks};

/// The board, with the squares that the last move `left` and `reached` marked, and whatever the
/// players hold or have scored.
pub fn position(
    equipment: &Equipment,
    position: &Arrangement,
    (tallies, labels): (&[Tally], Labels),
    (left, reached): (CellSet, CellSet),
    colour: bool,
) -> String {
    let board = &equipment.board;
    drawn(equipment, position, (tallies, labels), colour, |picture| {
        picture.highlights = (board.covered(left), board.covered(reached))
    })
}

/// The same with just these cells marked, even if that is on an edge, or on a part of a big piece.
pub fn selection(
    equipment: &Equipment,
    position: &Arrangement,
    tallies: &[Tally],
    cells: CellSet,
    colour: bool,
) -> String {
    drawn(equipment, position, (tallies, Labels::Clearest), colour, |picture| picture.select(cells))
}

fn drawn(
    equipment: &Equipment,
    position: &Arrangement,
    (tallies, labels): (&[Tally], Labels),
    colour: bool,
    mark: impl FnOnce(&mut Picture),
) -> String {
    let contents = Contents::new(equipment, position, labels);
    let mut picture = Picture::new(&equipment.board);
    let board = &equipment.board;
    picture.roomy = equipment.kinds.iter().any(|kind| kind.is_big()) || board.overlying().any();
    picture.marks = contents.marks();
    mark(&mut picture);
    picture.widest_label = contents.usual_width();
    if contents.has_long_labels() {
        let widths = picture.marks.iter().map(|mark| mark.label.width());
        picture.widest_label = widths.fold(picture.widest_label, usize::max);
        picture.centres_labels = true;
    }
    if let Some(looks) = labels.looks(equipment) {
        dress(&mut picture, equipment, looks);
    }
    picture.render(colour)
        + &contents.notes(picture.shows_bodies())
        + &tally::lines(equipment, tallies)
}

/// The empty board, with a label on some cells. Of two for one cell, the first is shown.
pub fn labelled(board: &Board, labels: &[(Cell, String)]) -> String {
    let (mut picture, mut taken) = (Picture::new(board), CellSet::EMPTY);
    for (cell, label) in labels {
        let squares = CellSet::single(*cell);
        if !squares.within(taken) {
            picture.widest_label = picture.widest_label.max(label.width());
            picture.marks.push(Mark { squares, label: label.clone(), player: None });
        }
        taken |= squares;
    }
    picture.render(false)
}

fn dress(picture: &mut Picture, equipment: &Equipment, looks: &Looks) {
    for (zone, dress) in looks.painted(&equipment.zones) {
        let sign = dress.glyph.as_deref().map(|glyph| crate::text::printable(glyph).to_string());
        picture.widest_label = picture.widest_label.max(sign.as_deref().map_or(0, str::width));
        picture.patches.push(Patch { squares: zone.squares, paper: dress.colour.map(paper), sign });
    }
    let board = &equipment.board;
    if matches!(board.geometry, Geometry::Grid | Geometry::Layers { .. }) && !board.hex {
        picture.regions = looks.outlined(&equipment.zones).map(|zone| zone.squares).collect();
    }
}

/// The colour of the palette's cube that is most like this one, and pale enough to write on.
fn paper(Colour(channels): Colour) -> u8 {
    16 + channels.iter().fold(0, |index, channel| 6 * index + 2 + channel / 64)
}
