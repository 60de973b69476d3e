//! A position as a hash, as words, and as the fewest bits that hold it.

use super::state::{State, Width};
use super::tables::Engine;
use crate::bits::Bits;
use crate::cpu;
use crate::decision::{Packed, folded_product, mix};
use crate::equipment::Role;
use crate::rules::core::{Layer, Layers};

impl<B: Width> Engine<B> {
    pub fn pack(&self, state: &State<B>) -> Packed {
        let turn =
            u64::from_le_bytes([state.to_move, state.last_mover, state.retired, 0, 0, 0, 0, 0]);
        let layers = state.layers[..self.rules.layers.count]
            .iter()
            .flat_map(|layer| (0..B::WORDS).map(|index| layer.word(index)));
        let counters = state.counters[..self.rules.counters.len()]
            .iter()
            .map(|&value| u64::from(value as u32));
        [turn].into_iter().chain(layers).chain(counters).collect()
    }

    pub fn unpack(&self, packed: &[u64]) -> State<B> {
        let [to_move, last_mover, retired, ..] = packed[0].to_le_bytes();
        let mut state = State { to_move, last_mover, retired, ..State::<B>::blank(&self.rules) };
        let (layers, counters) = packed[1..].split_at(self.rules.layers.count * B::WORDS);
        state
            .layers
            .iter_mut()
            .zip(layers.chunks(B::WORDS))
            .for_each(|(layer, words)| *layer = B::from_words(words));
        state.counters.iter_mut().zip(counters).for_each(|(counter, &word)| *counter = word as i32);
        state
    }

    /// A hash of a position, but for its clocks and who has just moved.
    #[inline(always)]
    pub fn key(&self, state: &State<B>) -> u64 {
        // The products do not wait on one another, so this costs less than keeping a key up to date.
        let mut key = u64::from(state.to_move) | u64::from(state.retired) << 8;
        for words in self.keyed_words.chunks_exact(B::WORDS) {
            let layer = state.layers[words[0].0];
            for (index, &(_, [offset, factor])) in words.iter().enumerate() {
                key = key.wrapping_add(folded_product(layer.word(index) ^ offset, factor));
            }
        }
        let key = self
            .keyed_counters
            .iter()
            .fold(key, |key, &slot| mix(key, u64::from(state.counters[slot] as u32)));
        folded_product(key, 0x9E37_79B9_7F4A_7C15)
    }

    /// A position's key, with its clocks if they can decide the game, as they do not for `repeated`.
    #[inline(always)]
    pub fn timed_key(&self, state: &State<B>, key: u64) -> u64 {
        let clocks = self.rules.clocks.iter().filter(|_| self.rules.clocks_matter);
        clocks.fold(key, |key, clock| mix(key, state.counters[clock.slot] as u64))
    }

    /// Writes a position of one or two players into `key`, and returns the bits that it takes.
    pub fn write_exactly(&self, state: &State<B>, with_clocks: bool, key: &mut [u64]) -> usize {
        cpu::tuned(
            #[inline(always)]
            || {
                let (rules, layers) = (&self.rules, &self.rules.layers);
                let mut writer = Writer { words: key, length: 0 };
                writer.put(u64::from(state.to_move | state.last_mover << 1), 2);
                writer.put_set(state.occupied(), self.board);
                // The last owner's squares follow from the others', and so do the first kind's.
                let last_owner = rules.neutral() - usize::from(!rules.has_neutral_pieces);
                let is_inner = |layer: &Layer| Some(*layer) != layers.en_passant;
                let inner =
                    (1..Layers::owner(last_owner)).chain(layers.first_kind + 1..layers.count);
                for layer in inner.filter(is_inner) {
                    writer.put_set(state.layers[layer], state.occupied());
                }
                if let Some(squares) = layers.en_passant.map(|layer| state.layers[layer]) {
                    writer.put(u64::from(squares.any()), 1);
                    writer.put_set(squares, if squares.any() { self.board } else { B::EMPTY });
                }
                for (counter, &value) in rules.counters.iter().zip(state.counters.iter()) {
                    if with_clocks || !matches!(counter.role, Role::Clock) {
                        writer.put_number(value);
                    }
                }
                writer.length
            },
        )
    }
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

    /// A run of zeros gives the number of bits that follow, so a small number is short.
    #[inline(always)]
    fn put_number(&mut self, number: i32) {
        let value = u64::from((number << 1 ^ number >> 31) as u32) + 1;
        self.put(1 << value.ilog2(), value.ilog2() + 1);
        self.put(value ^ 1 << value.ilog2(), value.ilog2());
    }
}
