//! A position as plain data: what is read, written and drawn.

use super::{KindId, Player};
use crate::bits::{Cell, CellSet};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrangement {
    pub pieces: Vec<Piece>,
    /// The pieces beneath those, by square and then from the bottom up.
    pub buried: Vec<Buried>,
    pub counters: Vec<i32>,
    /// By cell counter, and then by cell.
    pub cell_counts: Vec<Vec<i32>>,
    /// Hashes of the boards that may not occur again.
    pub earlier: Vec<u64>,
    pub to_move: Player,
    pub last_mover: Player,
    /// A bit for each player who has lost while others play on.
    pub retired: u8,
    /// The squares on which `ep_victim` may be taken en passant.
    pub en_passant: CellSet,
    pub ep_victim: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// The leftmost square of its lowest rank.
    pub anchor: Cell,
    pub kind: KindId,
    pub owner: Player,
    /// Which of its kind's shapes it has.
    pub form: usize,
    pub unmoved: bool,
}

/// A piece that has another on top of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buried {
    cell: u16,
    kind: u8,
    owner: u8,
}

impl Buried {
    #[inline]
    pub fn new(cell: Cell, kind: KindId, owner: Player) -> Self {
        Buried { cell: cell as u16, kind: kind as u8, owner: owner as u8 }
    }

    #[inline]
    pub fn cell(self) -> Cell {
        self.cell.into()
    }

    #[inline]
    pub fn kind(self) -> KindId {
        self.kind.into()
    }

    #[inline]
    pub fn owner(self) -> Player {
        self.owner.into()
    }

    /// As it would be on top.
    #[inline]
    pub fn piece(self) -> Piece {
        Piece {
            anchor: self.cell(),
            kind: self.kind(),
            owner: self.owner(),
            form: 0,
            unmoved: false,
        }
    }

    /// The places in a list, which is in the order of squares, of those on one square.
    #[inline]
    pub fn on(all: &[Buried], cell: Cell) -> std::ops::Range<usize> {
        let start = all.partition_point(|it| it.cell() < cell);
        start..start + all[start..].iter().take_while(|it| it.cell() == cell).count()
    }
}

impl Arrangement {
    /// The pieces under the one on a square, from the bottom up.
    pub fn beneath(&self, cell: Cell) -> &[Buried] {
        &self.buried[Buried::on(&self.buried, cell)]
    }
}
