//! Games in which new pieces fall, as in Connect Four, where a whole column means one move.

use rustc_hash::FxHashMap;

use super::turn::Turn;
use crate::bits::{Bits, Cell, CellSet};
use crate::decision::Part;
use crate::equipment::Equipment;
use crate::equipment::arrangement::Arrangement;
use crate::primitives::Coord;
use crate::{Move, Position};

/// The free squares of a board, and those of them that a new piece can go to.
struct Rack<'a> {
    equipment: &'a Equipment,
    free: CellSet,
    targets: CellSet,
}

impl<'a> Rack<'a> {
    fn new<'p>(
        equipment: &'a Equipment,
        board: &Arrangement,
        parts: impl Iterator<Item = &'p Part>,
    ) -> Self {
        let targets = CellSet::of(parts.filter_map(placed));
        Rack { equipment, free: equipment.board.cells & !board.occupied(equipment), targets }
    }

    fn at_start_of(position: &'a Position) -> Option<(Self, Vec<Move>)> {
        let moves = position.few_moves().ok()??;
        let firsts = moves.iter().filter_map(|it| it.parts.first());
        Some((Rack::new(position.game().equipment(), &position.arrangement(), firsts), moves))
    }

    fn next(&self, cell: Cell, step: Coord) -> Option<Cell> {
        self.equipment.board.offset(cell, step, (false, false)).filter(|&it| self.free.has(it))
    }

    /// No piece floats, and neither would a new one.
    fn rests(&self, down: Coord) -> bool {
        let held = self.equipment.board.cells & !self.free | self.targets;
        held.cells().all(|cell| self.next(cell, down).is_none())
    }
}

fn placed(part: &Part) -> Option<Cell> {
    if let Part::Place(piece) = part { Some(piece.anchor) } else { None }
}

/// Each square that a new piece can go to, with the free ones that it falls through.
pub fn columns(turn: &Turn) -> FxHashMap<Cell, CellSet> {
    let rack = Rack::new(turn.equipment(), &turn.board, turn.next_parts());
    let falls = |&down: &Coord| {
        rack.targets.any() && rack.rests(down) && piles_up(turn.position, down) == Some(true)
    };
    let Some(down) = [(0, -1), (0, 1), (-1, 0), (1, 0)].into_iter().find(falls) else {
        return FxHashMap::default();
    };
    let above = |cell: Cell| rack.next(cell, (-down.0, -down.1));
    let column = |target| CellSet::of(std::iter::successors(above(target), |&it| above(it)));
    rack.targets.cells().map(|target| (target, column(target))).collect()
}

/// One position can look so by chance. So a game's first piece must also open the square above it.
fn piles_up(position: &Position, down: Coord) -> Option<bool> {
    let start = position.game().start();
    let (before, moves) = Rack::at_start_of(&start)?;
    let above = |first: &Move| before.next(placed(first.parts.first()?)?, (-down.0, -down.1));
    let (first, opened) = moves.iter().find_map(|first| Some((first, above(first)?)))?;
    let next = start.followed_by(first);
    let (after, _) = Rack::at_start_of(&next)?;
    Some(before.rests(down) && after.rests(down) && after.targets.has(opened))
}
