//! A position as plain data: what is read, written and drawn.

use super::{KindId, Player};
use crate::bits::{Cell, CellSet};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrangement {
    pub pieces: Vec<Piece>,
    pub counters: Vec<i32>,
    pub to_move: Player,
    pub last_mover: Player,
    /// A bit for each player who has lost while others play on.
    pub retired: u8,
    /// The squares on which `ep_victim` may be taken en passant.
    pub en_passant: CellSet,
    pub ep_victim: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    /// The leftmost square of its lowest rank.
    pub anchor: Cell,
    pub kind: KindId,
    pub owner: Player,
    /// Which of its kind's shapes it has.
    pub form: usize,
    pub unmoved: bool,
}
