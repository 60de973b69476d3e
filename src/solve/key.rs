//! A position written exactly, in as few words as it takes.

use super::means::Stop;
use crate::decision::GameState;

/// The last word of a key keeps its top half free, for what a table stores with it.
pub const PAYLOAD_BITS: u32 = 32;

#[derive(Clone, Copy)]
pub struct Keys {
    pub words: usize,
    with_clocks: bool,
}

impl Keys {
    /// The shortest keys that hold `state`.
    pub fn fitting(state: &dyn GameState, with_clocks: bool) -> Self {
        let bits = state.write_exactly(with_clocks, &mut []) + PAYLOAD_BITS as usize;
        Keys { words: bits.div_ceil(64), with_clocks }
    }

    /// For positions with more pieces than the first had.
    pub fn lengthened(self) -> Self {
        Keys { words: self.words + 1 + self.words / 2, ..self }
    }

    #[inline(always)]
    pub fn write(&self, state: &dyn GameState, key: &mut [u64]) -> Result<(), Stop> {
        key.fill(0);
        let bits = state.write_exactly(self.with_clocks, key) + PAYLOAD_BITS as usize;
        if bits <= 64 * self.words { Ok(()) } else { Err(Stop::KeyTooLong) }
    }
}
