//! What a player did in a turn, which is what its text is made from.

use std::sync::Arc;

use crate::bits::{Cell, CellSet};
use crate::equipment::KindId;
use crate::equipment::arrangement::Piece;

/// What one action does.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Its share of the move's text, which is empty if it only ends the turn.
    pub text: String,
    /// At most one part with squares, and then any promotions and words.
    pub parts: Vec<Part>,
    /// The squares of all that it captures, on its way or by the steps that follow it.
    pub captured: CellSet,
    /// The author's question that its squares answer, and the one that its words do.
    pub prompt: Option<Arc<str>>,
    pub word_prompt: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub enum Part {
    Travel {
        from: Piece,
        to: Piece,
        /// The landings on the way.
        via: Vec<Cell>,
        victims: CellSet,
        /// The term of a move that allowed it.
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

/// One term of a move, for people.
#[derive(Debug, PartialEq)]
pub struct Wording {
    pub written: String,
    pub words: String,
}

impl Wording {
    pub fn is_castling(&self) -> bool {
        self.written == "castling"
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Jump {
    pub from: Cell,
    pub to: Cell,
    pub victims: CellSet,
}

impl Part {
    /// Whether it is the same choice, by whatever route.
    pub fn is(&self, other: &Part) -> bool {
        let spot = |piece: &Piece| (piece.anchor, piece.form);
        match (self, other) {
            (
                Part::Travel { from, to, victims, .. },
                Part::Travel { from: start, to: end, victims: taken, .. },
            ) => (spot(from), spot(to), victims) == (spot(start), spot(end), taken),
            (Part::Place(piece), Part::Place(other)) => piece == other,
            (Part::Pick(cell, _), Part::Pick(other, _)) => cell == other,
            (Part::Become(kind), Part::Become(other)) => kind == other,
            (Part::Word(word), Part::Word(other)) => word == other,
            _ => false,
        }
    }

    /// Whether one of two turns is the start of the other.
    pub fn agree(some: &[Part], others: &[Part]) -> bool {
        some.iter().zip(others).all(|(part, other)| part.is(other))
    }

    /// Whether the rules call it castling, in which either piece may stay where it is.
    pub fn is_called_castling(&self) -> bool {
        matches!(self, Part::Travel { term: Some(term), .. } if term.is_castling())
    }

    /// All the squares of the pieces that it captures on its way.
    pub fn victims(&self) -> CellSet {
        if let Part::Travel { victims, .. } = self { *victims } else { CellSet::default() }
    }
}
