//! A diagram of how a piece moves.

use crate::bits::{Bits, Cell, CellSet};

/// What a square is to a move. Where it is several things, the first is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marker {
    Either,
    Move,
    Capture,
    Victim,
    Hurdle,
    Blocks,
}

impl Marker {
    pub const ALL: [Marker; 6] = [
        Marker::Either,
        Marker::Move,
        Marker::Capture,
        Marker::Victim,
        Marker::Hurdle,
        Marker::Blocks,
    ];

    pub fn meaning(self) -> &'static str {
        match self {
            Marker::Either => "moves or captures",
            Marker::Move => "only moves",
            Marker::Capture => "only captures",
            Marker::Victim => "captured on the way",
            Marker::Hurdle => "a piece to jump",
            Marker::Blocks => "a piece here blocks it",
        }
    }
}

/// One sort of move of the first player's piece.
pub struct Diagram {
    pub caption: &'static str,
    pub anchor: Cell,
    pub body: CellSet,
    /// No square has two markers.
    pub marks: Vec<(Marker, CellSet)>,
    pub shown: CellSet,
}

impl Diagram {
    /// Whether some of the moves reach past what is shown.
    pub fn goes_on(&self) -> bool {
        self.marks.iter().any(|(_, squares)| !squares.within(self.shown))
    }
}
