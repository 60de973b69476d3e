//! A legal move.

use std::fmt;

use crate::bits::{Bits, CellSet};
use crate::decision::turns::Prompts;
use crate::decision::{Action, Packed, Part};
use crate::equipment::Equipment;

/// A whole turn that is legal in one position, or a throw of chance. It displays as its text, such
/// as `a3b5`, `F@e1` or `6-3`.
#[derive(Clone)]
pub struct Move {
    pub(crate) text: String,
    pub(super) actions: Vec<Action>,
    pub(crate) parts: Vec<Part>,
    pub(super) prompts: Prompts,
    /// The position that it belongs to, and the one that it leads to.
    pub(crate) before: Packed,
    pub(crate) after: Packed,
    /// Tells the game from another whose positions happen to be packed alike.
    pub(crate) game: usize,
    pub(super) is_throw: bool,
    /// It was read from algebraic notation, which later moves are then expected in.
    pub(super) was_algebraic: bool,
}

impl Move {
    /// The text, which no other move of its position has.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether chance makes it, and no player.
    pub fn is_throw(&self) -> bool {
        self.is_throw
    }

    /// The action at each of its decisions, for a [`State`](crate::State).
    ///
    /// ```
    /// let start = gambol::Game::load("amazons")?.start();
    /// assert_eq!(start.parse_move("d1d7,X@g7")?.actions().len(), 2);
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The actions that all of `moves` start with.
    pub(crate) fn shared_actions(moves: &[Move]) -> &[Action] {
        let first = moves.first().map_or(&[][..], Move::actions);
        let shared =
            |other: &Move| first.iter().zip(&other.actions).take_while(|(a, b)| a == b).count();
        &first[..moves.iter().map(shared).min().unwrap_or(0)]
    }

    pub(crate) fn captures(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Travel { victims, .. } if victims.any()))
    }

    /// The squares that pieces left, and those that they came to.
    pub(crate) fn squares(&self, equipment: &Equipment) -> (CellSet, CellSet) {
        squares(equipment, &self.parts)
    }
}

pub fn squares(equipment: &Equipment, parts: &[Part]) -> (CellSet, CellSet) {
    parts.iter().fold((CellSet::EMPTY, CellSet::EMPTY), |(left, reached), part| match part {
        Part::Travel { from, to, .. } => {
            (left | from.body(equipment), reached | to.body(equipment))
        }
        Part::Place(piece) => (left, reached | piece.body(equipment)),
        Part::Pick(_, squares) => (left | *squares, reached),
        Part::Become(_) | Part::Word(_) => (left, reached),
    })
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
