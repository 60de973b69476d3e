//! What a position is waiting for, and what it takes to say so.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    Player(usize),
    Chance,
    Over(Ending),
}

impl Node {
    pub fn ending(self) -> Option<Ending> {
        if let Node::Over(ending) = self { Some(ending) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ending {
    pub winner: Option<usize>,
    /// The player whom the rule named as losing, if it named one.
    pub loser: Option<usize>,
    /// The end rule that decided. With none, it was the lack of a move.
    pub rule: Option<usize>,
}

/// What is known of the play that led to a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judging {
    /// How many times the position has occurred, counting this one.
    pub occurrences: u32,
    pub adjudicate: bool,
}

impl Judging {
    /// The position alone decides, as in published perft tables.
    pub const TIMELESS: Judging = Judging { occurrences: 1, adjudicate: false };

    #[inline]
    pub fn seen(occurrences: u32) -> Self {
        Judging { occurrences, adjudicate: true }
    }
}
