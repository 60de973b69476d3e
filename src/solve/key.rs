//! A position written exactly, in as few bits as it takes.

use super::Halt;
use super::referee::Referee;
use crate::bits::Bits;
use crate::cpu;
use crate::engine::{Engine, State, Width};
use crate::rules::Role;
use crate::rules::core::{Layer, Layers, Slot};

/// The last word of a key keeps its top half free, for what a table stores with it.
pub const PAYLOAD_BITS: u32 = 32;

#[derive(Clone)]
pub struct Keys {
    pub words: usize,
    /// Layers that lie within the occupied squares, and so take a bit for each of those.
    inner: Vec<Layer>,
    counters: Vec<Slot>,
}

struct Writer<'a> {
    words: &'a mut [u64],
    length: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn put(&mut self, value: u64, bits: u32) {
        let (index, offset) = (self.length / 64, self.length % 64);
        for (word, part) in
            self.words.iter_mut().skip(index).zip([value << offset, value >> 1 >> (63 - offset)])
        {
            *word |= part;
        }
        self.length += bits as usize;
    }

    /// The bits of `set` that are within `frame`, closed up.
    #[inline(always)]
    fn put_set<B: Bits>(&mut self, set: B, frame: B) {
        for index in 0..B::WORDS {
            self.put(
                cpu::gather_bits(set.word(index), frame.word(index)),
                frame.word(index).count_ones(),
            );
        }
    }
}

impl Keys {
    /// The shortest keys that hold `state`.
    pub fn fitting<B: Width>(engine: &Engine<B>, state: &State<B>, referee: &Referee) -> Self {
        let (rules, layers) = (&engine.rules, &engine.rules.layers);
        let last_owner =
            if rules.has_neutral_pieces { rules.neutral() } else { rules.neutral() - 1 };
        let implied = |layer: &Layer| {
            (Layers::owner(last_owner)..=layers.first_kind).contains(layer)
                || Some(*layer) == layers.en_passant
        };
        let mut keys = Keys {
            words: 1,
            inner: (1..layers.count).filter(|layer| !implied(layer)).collect(),
            counters: (0..rules.counters.len())
                .filter(|&slot| {
                    referee.minds_clocks(rules) || rules.counters[slot].role != Role::Clock
                })
                .collect(),
        };
        while keys.write(engine, state, &mut vec![0; keys.words]).is_err() {
            keys.words += 1;
        }
        keys
    }

    /// For positions with more pieces than the first had.
    pub fn lengthened(self) -> Self {
        Keys { words: self.words + 1 + self.words / 2, ..self }
    }

    #[inline(always)]
    pub fn write<B: Width>(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        key: &mut [u64],
    ) -> Result<(), Halt> {
        key.fill(0);
        let mut writer = Writer { words: key, length: 0 };
        writer.put(u64::from(state.to_move | state.last_mover << 1), 2);
        writer.put_set(state.occupied(), engine.board);
        for &layer in &self.inner {
            writer.put_set(state.layers[layer], state.occupied());
        }
        if let Some(layer) = engine.rules.layers.en_passant {
            writer.put(u64::from(state.layers[layer].any()), 1);
            writer.put_set(
                state.layers[layer],
                if state.layers[layer].any() { engine.board } else { B::EMPTY },
            );
        }
        for &slot in &self.counters {
            // A run of zeros gives the number of bits that follow, so a small counter is short.
            let value =
                u64::from((state.counters[slot] << 1 ^ state.counters[slot] >> 31) as u32) + 1;
            writer.put(1 << value.ilog2(), value.ilog2() + 1);
            writer.put(value ^ 1 << value.ilog2(), value.ilog2());
        }
        if writer.length + PAYLOAD_BITS as usize <= 64 * self.words {
            Ok(())
        } else {
            Err(Halt::KeyTooLong)
        }
    }
}
