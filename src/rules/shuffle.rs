//! Pieces that start somewhere among some squares, and the numbers of the ways to set them out.

use super::core::{KindId, Player, Slot};
use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::arrangement::Piece;
use crate::equipment::board::Board;

/// A set-up that is left to chance.
#[derive(Debug)]
pub struct Shuffle {
    /// What each throw sets out.
    pub throws: Vec<Vec<Lot>>,
    /// The counter of the throws that are still to be made.
    pub pending: Slot,
}

/// Pieces that take some of the free squares of a set, in their order from a1 along the ranks.
#[derive(Clone, Debug)]
pub struct Lot {
    pub kinds: Vec<KindId>,
    pub owner: Player,
    pub squares: CellSet,
    /// How many of the squares are free by the time that it is set out.
    pub free: u32,
    /// The players who get the same, and whether it is rotated for them or mirrored.
    pub copies: Vec<(Player, bool)>,
}

impl Lot {
    pub fn ways(&self) -> u64 {
        binomial(self.free, self.kinds.len() as u32)
    }
}

impl Shuffle {
    pub fn lots(&self) -> impl Iterator<Item = &Lot> {
        self.throws.iter().flatten()
    }

    /// What the next throw sets out, in a position with these counters.
    pub fn awaited(&self, counters: &[i32]) -> Option<&[Lot]> {
        let made = self.throws.len().checked_sub(counters[self.pending].try_into().ok()?)?;
        self.throws.get(made).map(Vec::as_slice)
    }
}

/// It stops at the largest number.
pub fn ways(lots: &[Lot]) -> u64 {
    lots.iter().fold(1, |ways, lot| ways.saturating_mul(lot.ways()))
}

/// The pieces of one of those ways, counted from 0. The first lot changes fastest, and each goes
/// through its squares as a dictionary would.
pub fn deal(board: &Board, lots: &[Lot], mut number: u64, mut occupied: CellSet) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for lot in lots {
        let (mut place, mut kinds) = (number % lot.ways(), &lot.kinds[..]);
        number /= lot.ways();
        for (cell, later) in (lot.squares & !occupied).cells().zip((0..lot.free).rev()) {
            let Some((&kind, rest)) = kinds.split_first() else { break };
            let ways_with_it = binomial(later, rest.len() as u32);
            if place >= ways_with_it {
                place -= ways_with_it;
                continue;
            }
            kinds = rest;
            let copy = |&(owner, rotated)| Some((owner, carried(board, cell, rotated)?));
            let copies = lot.copies.iter().filter_map(copy);
            for (owner, anchor) in [(lot.owner, cell)].into_iter().chain(copies) {
                // A position's text may have put something there.
                if !occupied.has(anchor) {
                    occupied |= CellSet::single(anchor);
                    pieces.push(Piece { anchor, kind, owner, form: 0, unmoved: true });
                }
            }
        }
    }
    pieces
}

/// Where a copy of a set-up has what the original has on `cell`.
pub fn carried(board: &Board, cell: Cell, rotated: bool) -> Option<Cell> {
    if rotated { board.rotated(cell) } else { board.mirrored(cell) }
}

/// It stops at the largest number.
fn binomial(all: u32, chosen: u32) -> u64 {
    let Some(left) = all.checked_sub(chosen) else { return 0 };
    let next = |ways: u64, index: u32| {
        (u128::from(ways) * u128::from(all - index) / u128::from(index + 1)).try_into().ok()
    };
    (0..chosen.min(left)).try_fold(1, next).unwrap_or(u64::MAX)
}
