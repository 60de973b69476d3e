//! How the numbers on squares and pieces change.

use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::arrangement::Arrangement;
use crate::equipment::{CellCounter, Equipment};

/// The name of each number that a player sees on squares or pieces, with how much it has grown on
/// each cell. That of a piece counts only if the piece has stayed where it was.
pub fn gains<'a>(
    equipment: &'a Equipment,
    before: &Arrangement,
    after: &Arrangement,
) -> Vec<(&'a str, Vec<(Cell, i64)>)> {
    let standing = |board: &Arrangement, cell| {
        board.piece_at(equipment, cell).map(|it| (it.anchor, it.kind, it.owner))
    };
    let counters = equipment.cell_counters.iter().enumerate();
    let seen = counters.filter(|(_, it)| !it.is_hidden && !equipment.looks.hides(&it.name));
    let grown = |(place, counter): (usize, &'a CellCounter)| {
        let gain = |cell: Cell| {
            let gain = i64::from(after.cell_counts[place][cell])
                - i64::from(before.cell_counts[place][cell]);
            let counts =
                || !counter.is_on_pieces || standing(before, cell) == standing(after, cell);
            (gain != 0 && counts()).then_some((cell, gain))
        };
        (counter.name.as_str(), equipment.board.cells.cells().filter_map(gain).collect())
    };
    seen.map(grown).collect()
}

/// The squares on which such a number differs.
pub fn counted(equipment: &Equipment, before: &Arrangement, after: &Arrangement) -> CellSet {
    CellSet::of(gains(equipment, before, after).into_iter().flat_map(|it| it.1).map(|it| it.0))
}
