//! Pieces that win by reaching a goal, and can be captured on the way.
//!
//! The weights were fitted to the results of self-play on a race of pawns.

use crate::engine::{Engine, State, Width};
use crate::rules::core::Player;
use crate::rules::piece::KindId;

/// How many moves from the goal the race is followed.
pub const STAGES: usize = 5;
/// By stage: for a runner there, and further if it has as many backers as attackers.
const RUNNER: [i32; STAGES] = [0, 15, 36, 26, 30];
const SAFE: [i32; STAGES] = [100, 45, 12, 6, 0];
/// By stage: for each square there that the enemy attacks once, and further for twice.
const GUARDED: [i32; STAGES] = [60, 12, 0, 0, 0];
const GUARDED_TWICE: [i32; STAGES] = [68, 20, 4, 0, 0];
/// An enemy on the goal is worth its guard of the squares before it, less this for lying idle.
const IDLE: i32 = 77;

pub struct Race<B> {
    pub kind: KindId,
    pub owner: Player,
    pub goal: B,
    /// The anchors that are 1, 2… moves from the goal.
    pub stages: [B; STAGES],
}

impl<B: Width> Race<B> {
    /// The runners' prospects. `covers` has, by player, the squares attacked once and twice.
    #[inline(always)]
    pub fn prospects(&self, engine: &Engine<B>, state: &State<B>, covers: &[[B; 2]; 2]) -> i32 {
        let ([backed, backed_twice], [guarded, guarded_twice]) =
            (covers[self.owner], covers[self.owner ^ 1]);
        let runners =
            engine.anchors(state, engine.of_kind(state, self.kind) & state.owned_by(self.owner));
        let outnumbered = guarded & !backed | guarded_twice & !backed_twice;
        let mut prospects = IDLE * (self.goal & state.owned_by(self.owner ^ 1)).count() as i32;
        for (stage, &squares) in self.stages.iter().enumerate() {
            let count = |these: B| (these & squares).count() as i32;
            prospects += RUNNER[stage] * count(runners)
                + SAFE[stage] * count(runners & !outnumbered)
                - GUARDED[stage] * count(guarded)
                - GUARDED_TWICE[stage] * count(guarded_twice);
        }
        prospects
    }
}
