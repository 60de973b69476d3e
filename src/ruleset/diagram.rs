//! A diagram of how a piece moves.

use crate::bits::{Bits, Cell, CellSet};

/// What a square is to a move. Where it is several things, the first is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Either,
    Move,
    Capture,
    Victim,
    Hurdle,
    Blocks,
}

impl Role {
    pub const ALL: [Role; 6] =
        [Role::Either, Role::Move, Role::Capture, Role::Victim, Role::Hurdle, Role::Blocks];

    pub fn meaning(self) -> &'static str {
        match self {
            Role::Either => "moves or captures",
            Role::Move => "only moves",
            Role::Capture => "only captures",
            Role::Victim => "captured on the way",
            Role::Hurdle => "a piece to jump",
            Role::Blocks => "a piece here blocks it",
        }
    }
}

/// One sort of move of the first player's piece.
pub struct Diagram {
    pub caption: &'static str,
    pub anchor: Cell,
    pub body: CellSet,
    /// No square has two roles.
    pub marks: Vec<(Role, CellSet)>,
    pub shown: CellSet,
}

impl Diagram {
    /// Whether some of the moves reach past what is shown.
    pub fn goes_on(&self) -> bool {
        self.marks.iter().any(|(_, squares)| !squares.within(self.shown))
    }
}
