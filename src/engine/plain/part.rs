//! What a player did in a turn, which is what its text is made from.

use std::sync::Arc;

use crate::bits::{Cell, CellSet};
use crate::rules::arrangement::Piece;
use crate::rules::pattern::Wording;
use crate::rules::piece::KindId;

#[derive(Clone, Debug)]
pub enum Part {
    Travel {
        from: Piece,
        to: Piece,
        /// The landings on the way.
        via: Vec<Cell>,
        victims: CellSet,
        /// The term of Betza that allowed it, if one did.
        term: Option<Arc<Wording>>,
        /// For a chain, every jump that the piece could make, to recognise another route by.
        jumps: Option<Arc<[Jump]>>,
    },
    Place(Piece),
    /// A square, or a piece by its anchor, with all of its squares.
    Pick(Cell, CellSet),
    Become(KindId),
    Word(Arc<str>),
}

#[derive(Clone, Debug)]
pub struct Jump {
    pub from: Cell,
    pub to: Cell,
    pub victims: CellSet,
}
