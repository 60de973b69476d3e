//! The positions that play has passed through, for rules on repetition.

use super::{Engine, Judging, Moves, State, Width};
use crate::rules::core::Layer;

/// A stack of keys. A table of counts tells at a glance that most keys are not among them.
#[derive(Clone)]
pub struct History {
    keys: Vec<u64>,
    counts: Box<[u32; SLOTS]>,
}

const SLOTS: usize = 4096;

impl History {
    pub fn new(keys: impl IntoIterator<Item = u64>) -> Self {
        let mut history = History { keys: Vec::new(), counts: Box::new([0; SLOTS]) };
        for key in keys {
            history.push(key);
        }
        history
    }

    /// Adds a position, if the rules mind repetition, and says how it is to be judged.
    #[inline(always)]
    pub fn enter<B: Width>(&mut self, engine: &Engine<B>, state: &State<B>) -> Judging {
        Judging::seen(if engine.rules.minds_repetition {
            self.push(engine.repetition_key(state))
        } else {
            1
        })
    }

    /// Returns how many times the position has now occurred.
    #[inline(always)]
    pub fn push(&mut self, key: u64) -> u32 {
        let count = &mut self.counts[key as usize % SLOTS];
        *count += 1;
        self.keys.push(key);
        if *count == 1 {
            1
        } else {
            self.keys.iter().map(|&earlier| u32::from(earlier == key)).sum()
        }
    }

    pub fn before_last(&self) -> Option<u64> {
        self.keys.iter().rev().nth(1).copied()
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        for key in self.keys.drain(length..) {
            self.counts[key as usize % SLOTS] -= 1;
        }
    }
}

impl<B: Width> Engine<B> {
    /// The same for any two positions that are one for `repeated`.
    #[inline(always)]
    pub fn repetition_key(&self, state: &State<B>) -> u64 {
        match self.rules.layers.en_passant {
            Some(layer) if state.layers[layer].any() => self.key_with_en_passant(state, layer),
            _ => self.key(state),
        }
    }

    /// A capture en passant that cannot be made, as by a pinned piece, is no difference.
    #[cold]
    fn key_with_en_passant(&self, state: &State<B>, layer: Layer) -> u64 {
        let mut without = state.clone();
        (without.layers[layer], without.layers[layer + 1]) = (B::EMPTY, B::EMPTY);
        let mut moves = Moves::default();
        let mut successors = |state: &State<B>| {
            self.expand(state, Judging::TIMELESS, &mut moves).ok()?;
            let keys = (0..moves.len()).map(|index| self.key(&self.play(state, &moves, index)));
            Some(keys.fold(0, u64::wrapping_add))
        };
        let is_idle = successors(state).is_some_and(|all| Some(all) == successors(&without));
        self.key(if is_idle { &without } else { state })
    }
}
