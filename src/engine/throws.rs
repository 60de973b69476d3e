//! Throws. A turn stops before each and after it, and the position then holds what the turn knew,
//! so that a throw is recorded like any move.

use super::mutator::Mutator;
use super::state::{State, Width};
use super::tables::Engine;
use crate::equipment::Role;
use crate::rules::core::Throw;

impl<B: Width> Engine<B> {
    /// Shows a result on the dice.
    pub fn throw(&self, state: &mut State<B>, dice: usize, result: usize) {
        let dice = &self.rules.dice[dice];
        state.counters[dice.slots.clone()].copy_from_slice(&dice.throws[result].shown);
        if let Some(stock) = dice.stock {
            state.counters[stock + result] -= 1;
        }
    }

    /// How likely a result is, against the others.
    #[inline]
    pub fn weight(&self, state: &State<B>, dice: usize, result: usize) -> u32 {
        let dice = &self.rules.dice[dice];
        dice.left(&state.counters).map_or(dice.throws[result].weight, |left| left[result] as u32)
    }

    /// Zero unless a turn has stopped for a throw.
    #[inline(always)]
    pub fn stage(&self, state: &State<B>) -> usize {
        self.rules.kept.as_ref().map_or(0, |kept| state.counters[kept.stage] as usize)
    }

    /// The throw at which a turn has stopped, by its place in the turn, and whether it has been made.
    #[inline(always)]
    pub fn stopped_at(&self, state: &State<B>) -> Option<(usize, bool)> {
        self.stage(state).checked_sub(1).map(|stage| (stage / 2, stage % 2 == 1))
    }

    /// Picks up the dice, at the end of a turn.
    #[inline(always)]
    pub fn forget_throws(&self, state: &mut State<B>) {
        let Some(kept) = &self.rules.kept else { return };
        for (counter, value) in self.rules.counters.iter().zip(state.counters.iter_mut()) {
            if matches!(counter.role, Role::Die | Role::Kept) {
                *value = 0;
            }
        }
        for counter in kept.sets.start..kept.en_passant.end {
            self.set_counts(state, counter, self.board, 0);
        }
    }
}

impl<B: Width> Mutator<'_, B> {
    /// Stops a turn before a throw, or after it. `numbers` are its variables.
    pub fn keep(&mut self, numbers: &[i32], throw: &Throw, is_made: bool) {
        let Mutator { engine, state, sets, progress } = self;
        let Some(kept) = &engine.rules.kept else { return };
        state.counters[kept.stage] = (1 + 2 * throw.id + usize::from(is_made)) as i32;
        state.counters[kept.next_player] = progress.next_player.map_or(0, |it| i32::from(it) + 1);
        state.counters[kept.captures] = progress.captures;
        for (var, slot) in kept.numbers.clone().enumerate() {
            state.counters[slot] = if var < throw.named.1 { numbers[var] } else { 0 };
        }
        for (var, counter) in kept.sets.clone().enumerate() {
            let layer = engine.rules.layers.digits[counter].start;
            state.layers[layer] = if var < throw.named.0 { sets[var] } else { B::EMPTY };
        }
        let minded = engine.rules.clocks.iter().fold(0, |all, clock| all | clock.since_move_of);
        for (word, slot) in kept.moved.clone().enumerate() {
            state.counters[slot] = ((progress.moved & minded) >> (32 * word)) as i32;
        }
        let (passed, passing) = progress.en_passant;
        for (counter, set) in kept.en_passant.clone().zip([passed, passing]) {
            let layer = engine.rules.layers.digits[counter].start;
            state.layers[layer] = if passed.any() { set } else { B::EMPTY };
        }
    }

    /// Takes up a turn as it was when it stopped at `throw`.
    pub fn resume(&mut self, numbers: &mut [i32], throw: &Throw) {
        let Mutator { engine, state, sets, progress } = self;
        let Some(kept) = &engine.rules.kept else { return };
        (progress.following, progress.captures) = (throw.following, state.counters[kept.captures]);
        numbers[..kept.numbers.len()].copy_from_slice(&state.counters[kept.numbers.clone()]);
        for (set, counter) in sets.iter_mut().zip(kept.sets.clone()) {
            *set = engine.counted(state, counter);
        }
        progress.next_player = (state.counters[kept.next_player] as usize)
            .checked_sub(1)
            .filter(|&it| it < engine.rules.players.len())
            .map(|it| it as u8);
        for (word, slot) in kept.moved.clone().enumerate() {
            progress.moved |= u64::from(state.counters[slot] as u32) << (32 * word);
        }
        if !kept.en_passant.is_empty() {
            let first = kept.en_passant.start;
            progress.en_passant = (engine.counted(state, first), engine.counted(state, first + 1));
        }
    }
}
