//! The throws by which chance sets pieces out before play. Their results are all equally likely.

use super::state::{State, Width};
use super::tables::Engine;
use crate::rules::shuffle::{Lot, deal, ways};

impl<B: Width> Engine<B> {
    /// What the next such throw sets out, if one is still to be made.
    pub fn lots(&self, state: &State<B>) -> Option<&[Lot]> {
        self.rules.shuffle.as_ref()?.awaited(&state.counters)
    }

    /// How many results it has.
    pub fn shuffles(&self, state: &State<B>) -> usize {
        self.lots(state).map_or(0, |lots| ways(lots) as usize)
    }

    /// The position after one of them.
    pub fn shuffled(&self, state: &State<B>, result: usize) -> State<B> {
        let mut next = state.clone();
        let Some((shuffle, lots)) = self.rules.shuffle.as_ref().zip(self.lots(state)) else {
            return next;
        };
        for piece in deal(&self.rules.board, lots, result as u64, state.occupied().widen()) {
            self.add(&mut next, &piece);
        }
        next.counters[shuffle.pending] -= 1;
        self.restore_first_moves(&mut next);
        self.remember(&mut next, self.rules.start.last_mover);
        next
    }
}
