//! The moves of a position without their text, for searching and counting.

use super::judge::Status;
use super::plain::{Machine, Meter};
use super::{Ending, Engine, Judging, Overrun, State, Width};

/// A buffer that is filled again for each position.
pub struct Moves<B: Width> {
    successors: Vec<State<B>>,
}

impl<B: Width> Default for Moves<B> {
    fn default() -> Self {
        Moves { successors: Vec::new() }
    }
}

impl<B: Width> Moves<B> {
    pub fn len(&self) -> usize {
        self.successors.len()
    }
}

impl<B: Width> Engine<B> {
    /// Fills `moves`, or leaves it empty and says how the game has ended.
    pub fn expand(
        &self,
        state: &State<B>,
        judging: Judging,
        moves: &mut Moves<B>,
    ) -> Result<Option<Ending>, Overrun> {
        moves.successors.clear();
        let meter = Meter::new();
        let turns = Machine::turns(self, state, &meter, false)?;
        match self.judge(state, turns.legal.is_empty(), judging)? {
            Status::Over(ending) => return Ok(Some(ending)),
            Status::Playing => {
                moves.successors.extend(turns.legal.into_iter().map(|turn| turn.state))
            }
            status => moves.successors.extend(self.forced(state, status)),
        }
        Ok(None)
    }

    /// The position after the move at `index` of those that `expand` found for `state`.
    pub fn play(&self, _state: &State<B>, moves: &Moves<B>, index: usize) -> State<B> {
        moves.successors[index].clone()
    }
}
