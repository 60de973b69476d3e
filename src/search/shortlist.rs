//! The turns that a search may start with.

use std::sync::Arc;

use crate::decision::{Action, Rng};

/// The actions of some whole turns. With none, any turn may be played.
#[derive(Clone, Debug, Default)]
pub struct Shortlist(Arc<[Vec<Action>]>);

impl Shortlist {
    pub fn new(mut turns: Vec<Vec<Action>>) -> Self {
        turns.sort_by_key(|turn| turn.iter().map(|it| (it.number, it.variant)).collect::<Vec<_>>());
        turns.dedup();
        Shortlist(turns.into())
    }

    pub fn restricts(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn turns(&self) -> &[Vec<Action>] {
        &self.0
    }

    /// Whether a line from the root is the start of one of the turns, or goes on from one.
    pub fn admits(&self, line: &[Action]) -> bool {
        !self.restricts() || self.turn_of(line).is_some()
    }

    /// Carries an admitted line on to the end of its first turn, if it stops short of that.
    pub fn complete(&self, line: &mut Vec<Action>) {
        let rest = self.turn_of(line).and_then(|turn| turn.get(line.len()..));
        line.extend(rest.unwrap_or_default());
    }

    pub fn any(&self, rng: &mut Rng) -> Option<Vec<Action>> {
        self.restricts().then(|| self.0[rng.below(self.0.len())].clone())
    }

    fn turn_of(&self, line: &[Action]) -> Option<&Vec<Action>> {
        self.0.iter().find(|turn| turn.iter().zip(line).all(|(own, other)| own == other))
    }
}
