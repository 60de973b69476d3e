//! The result of perfect play from one position.

use crate::decision::Ending;

/// The result in its low two bits, and above them the turns left. Never zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value(pub(super) u32);

impl Value {
    pub const DRAW: Value = Value(3);
    /// A draw because play goes on for ever.
    pub const ENDLESS: Value = Value(7);

    /// A puzzle's player loses to a second who does not exist.
    pub fn of(ending: Ending) -> Value {
        ending
            .winner
            .or(ending.loser.map(|loser| loser ^ 1))
            .map_or(Value::DRAW, |winner| Value::win(winner, 0))
    }

    pub fn win(winner: usize, plies: u32) -> Value {
        Value(plies << 2 | (1 + winner as u32))
    }

    pub fn winner(self) -> Option<usize> {
        (self.0 & 3 != 3).then(|| (self.0 & 3) as usize - 1)
    }

    pub fn plies(self) -> u32 {
        self.0 >> 2
    }

    /// The value one turn earlier.
    pub fn earlier(self) -> Value {
        if self.winner().is_some() { Value(self.0 + 4) } else { self }
    }

    /// Higher is better for `player`, who hurries to win and delays a loss.
    pub fn worth(self, player: usize) -> i64 {
        let haste = i64::from(u32::MAX - self.plies());
        self.winner().map_or(0, |winner| if winner == player { haste } else { -haste })
    }
}
