//! A position as a hash, as words, and as the fewest bits that hold it.

use super::state::{Lists, State, Width};
use super::tables::Engine;
use crate::decision::{BitWriter, Packed, folded_product, mix};
use crate::equipment::Role;
use crate::equipment::arrangement::Buried;
use crate::primitives::Novelty;
use crate::rules::core::{Layer, Layers};

impl<B: Width> Engine<B> {
    pub fn pack(&self, state: &State<B>) -> Packed {
        // Every part is named here and in `write_exactly`, so that a new one cannot be overlooked.
        let State { layers, counters, lists, to_move, last_mover, retired } = state;
        let none = Lists::default();
        let Lists { buried, earlier } = lists.as_deref().unwrap_or(&none);
        let turn = u64::from_le_bytes([*to_move, *last_mover, *retired, 0, 0, 0, 0, 0])
            | (buried.len() as u64) << 32;
        let layers = layers[..self.rules.layers.total]
            .iter()
            .flat_map(|layer| (0..B::WORDS).map(|index| layer.word(index)));
        let counters =
            counters[..self.rules.counters.len()].iter().map(|&value| u64::from(value as u32));
        let lists = buried.iter().map(|&piece| word(piece)).chain(earlier.iter().copied());
        [turn].into_iter().chain(layers).chain(counters).chain(lists).collect()
    }

    pub fn unpack(&self, packed: &[u64]) -> State<B> {
        let [to_move, last_mover, retired, ..] = packed[0].to_le_bytes();
        let mut state = State { to_move, last_mover, retired, ..State::<B>::blank(&self.rules) };
        let (layers, rest) = packed[1..].split_at(self.rules.layers.total * B::WORDS);
        let (counters, rest) = rest.split_at(self.rules.counters.len());
        if let Some(lists) = &mut state.lists {
            let (buried, earlier) = rest.split_at((packed[0] >> 32) as usize);
            let piece = |&word: &u64| {
                Buried::new(
                    (word >> 16) as usize,
                    (word >> 8 & 255) as usize,
                    (word & 255) as usize,
                )
            };
            lists.buried = buried.iter().map(piece).collect();
            lists.earlier = earlier.to_vec();
        }
        state
            .layers
            .iter_mut()
            .zip(layers.chunks(B::WORDS))
            .for_each(|(layer, words)| *layer = B::from_words(words));
        state.counters.iter_mut().zip(counters).for_each(|(counter, &word)| *counter = word as i32);
        state
    }

    /// A hash of a position, but for its clocks and tallies, its past and who has just moved.
    #[inline(always)]
    pub fn key(&self, state: &State<B>) -> u64 {
        let turn = u64::from(state.to_move) | u64::from(state.retired) << 8;
        let key = self
            .keyed_counters
            .iter()
            .fold(self.board_key(state).wrapping_add(turn), |key, &slot| {
                mix(key, u64::from(state.counters[slot] as u32))
            });
        folded_product(key, 0x9E37_79B9_7F4A_7C15)
    }

    /// A hash of all that is on the board.
    #[inline(always)]
    pub fn board_key(&self, state: &State<B>) -> u64 {
        // The products do not wait on one another, so this costs less than keeping a key up to date.
        let mut key = 0u64;
        for &(layer, [offsets, factors]) in &self.keyed_layers {
            let words = state.layers[layer] ^ offsets;
            for index in 0..B::WORDS {
                key = key.wrapping_add(folded_product(words.word(index), factors.word(index)));
            }
        }
        state.buried().iter().fold(key, |key, &piece| mix(key, word(piece)))
    }

    /// The earlier boards that matter. Between turns the last is the present one.
    #[inline(always)]
    fn forbidden<'a>(&self, state: &State<B>, earlier: &'a [u64]) -> &'a [u64] {
        let is_present = self.rules.remembers == Some(Novelty::Changed) && self.stage(state) == 0;
        if is_present { &[] } else { earlier }
    }

    /// A position's key, with its tallies, and its clocks and its past if they matter, as they do not for `repeated`.
    #[inline(always)]
    pub fn timed_key(&self, state: &State<B>, key: u64) -> u64 {
        let clocks = self.rules.clocks.iter().filter(|_| self.rules.clocks_matter);
        let key = self
            .forbidden(state, state.earlier())
            .iter()
            .fold(key, |key, &board| key.wrapping_add(board));
        let slots = clocks.map(|clock| &clock.slot).chain(&self.rules.tallies);
        slots.fold(key, |key, &slot| mix(key, state.counters[slot] as u64))
    }

    /// Writes a position of one or two players into `key`, and returns the bits that it takes.
    pub fn write_exactly(&self, state: &State<B>, with_clocks: bool, key: &mut [u64]) -> usize {
        let (rules, layers) = (&self.rules, &self.rules.layers);
        let mut writer = BitWriter::new(key);
        // With one or two players, nobody is ever out.
        let State { layers: _, counters, lists, to_move, last_mover, retired: _ } = state;
        writer.put(u64::from(to_move | last_mover << 1), 2);
        writer.put_set(state.occupied(), self.board);
        // The last owner's squares follow from the others', and so do the first kind's.
        let last_owner = rules.neutral() - usize::from(!rules.has_neutral_pieces());
        let is_inner = |layer: &Layer| Some(*layer) != layers.en_passant;
        let inner = (1..Layers::owner(last_owner))
            .chain((layers.first_kind + 1).min(layers.kind(rules.kinds.len()))..layers.count);
        for layer in inner.filter(is_inner) {
            writer.put_set(state.layers[layer], state.occupied());
        }
        for layer in layers.en_passant.into_iter().chain(layers.count..layers.total) {
            let squares = state.layers[layer];
            writer.put(u64::from(squares.any()), 1);
            writer.put_set(squares, if squares.any() { self.board } else { B::EMPTY });
        }
        for (counter, &value) in rules.counters.iter().zip(counters.iter()) {
            if counter.role != Role::Streak && (with_clocks || counter.role != Role::Clock) {
                writer.put_number(value);
            }
        }
        if let Some(Lists { buried, earlier }) = lists.as_deref() {
            self.write_lists(&mut writer, state.occupied(), buried, self.forbidden(state, earlier));
        }
        writer.length
    }

    #[inline(never)]
    fn write_lists(&self, writer: &mut BitWriter, occupied: B, buried: &[Buried], earlier: &[u64]) {
        let rules = &self.rules;
        let owners = rules.neutral() + usize::from(rules.has_neutral_pieces());
        let bits = (rules.kinds.len() * owners).next_power_of_two().ilog2();
        for cell in occupied.cells().filter(|_| rules.has_stacks) {
            for piece in &buried[Buried::on(buried, cell)] {
                writer.put(1 | ((piece.kind() * owners + piece.owner()) as u64) << 1, 1 + bits);
            }
            writer.put(0, 1);
        }
        let mut forbidden = earlier.to_vec();
        forbidden.sort_unstable();
        for board in forbidden {
            writer.put(1, 1);
            writer.put(board, 64);
        }
    }
}

fn word(piece: Buried) -> u64 {
    (piece.cell() << 16 | piece.kind() << 8 | piece.owner()) as u64
}
