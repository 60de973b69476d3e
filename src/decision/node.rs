//! What a position is waiting for, and what it takes to say so.

use crate::limits;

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
    /// How many moves ago it last occurred, and the times before that; `u16::MAX` if that is not known.
    pub ago: [u16; limits::RECALLED],
    pub adjudicate: bool,
}

impl Judging {
    /// The position alone decides, as in published perft tables.
    pub const TIMELESS: Judging =
        Judging { occurrences: 1, ago: [u16::MAX; limits::RECALLED], adjudicate: false };

    #[inline]
    pub fn seen(occurrences: u32) -> Self {
        Judging { occurrences, adjudicate: true, ..Judging::TIMELESS }
    }

    /// For the first of `keys`, which go back through the game.
    #[cold]
    pub fn looking_back(mut keys: impl Iterator<Item = u64>) -> Self {
        let (now, mut judging) = (keys.next(), Judging::seen(1));
        for (ago, _) in (1usize..).zip(keys).filter(|&(_, key)| Some(key) == now) {
            if let Some(recalled) = judging.ago.get_mut(judging.occurrences as usize - 1) {
                *recalled = ago.try_into().unwrap_or(u16::MAX);
            }
            judging.occurrences += 1;
        }
        judging
    }

    /// Whether it has occurred so many `times`; and if a number of `moves` is given, within those.
    #[inline(always)]
    pub fn has_repeated(&self, times: u32, moves: Option<i32>) -> bool {
        self.occurrences >= times
            && moves.is_none_or(|moves| i32::from(self.ago[times as usize - 2]) <= moves)
    }
}
