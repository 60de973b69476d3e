//! A legal move.

use std::fmt;

use crate::bits::{Bits, CellSet};
use crate::engine::Packed;
use crate::engine::plain::Part;
use crate::rules::Rules;

/// A whole turn that is legal in one position. It displays as its text, such as `a3b5` or `F@e1`.
#[derive(Clone)]
pub struct Move {
    pub(crate) text: String,
    pub(crate) parts: Vec<Part>,
    /// The position that it belongs to, and the one that it leads to.
    pub(crate) before: Packed,
    pub(crate) after: Packed,
    /// Tells the game from another whose positions happen to be packed alike.
    pub(crate) game: usize,
}

impl Move {
    /// The text, which no other move of its position has.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn captures(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Travel { victims, .. } if victims.any()))
    }

    /// The squares that pieces left, and those that they came to.
    pub(crate) fn squares(&self, rules: &Rules) -> (CellSet, CellSet) {
        self.parts.iter().fold((CellSet::EMPTY, CellSet::EMPTY), |(left, reached), part| match part
        {
            Part::Travel { from, to, .. } => (left | from.body(rules), reached | to.body(rules)),
            Part::Place(piece) => (left, reached | piece.body(rules)),
            Part::Pick(_, squares) => (left | *squares, reached),
            Part::Become(_) | Part::Word(_) => (left, reached),
        })
    }
}

impl PartialEq for Move {
    fn eq(&self, other: &Move) -> bool {
        (self.game, &self.text, &self.before) == (other.game, &other.text, &other.before)
    }
}

impl Eq for Move {}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.text)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.text)
    }
}
