//! The transposition table, which threads share without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::decision::Action;

const FEWEST_SLOTS: usize = 256;

pub const NO_ACTION: u32 = u32::MAX;

/// Tells an action from the others of its node.
#[inline(always)]
pub fn tag(action: Action) -> u32 {
    action.number ^ action.variant.reverse_bits()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    AtMost,
    AtLeast,
    Exact,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub value: i32,
    pub depth: i32,
    pub bound: Bound,
    /// The [`tag`] of the best action.
    pub best: u32,
}

/// A slot is an entry, and its key combined with it, so that a half-written one matches no key.
#[derive(Default)]
pub struct TranspositionTable {
    slots: Vec<[AtomicU64; 2]>,
    age: u64,
}

impl TranspositionTable {
    /// Makes room for a search of about this many positions, in at most `bytes`.
    pub fn prepare(&mut self, nodes: f64, bytes: usize) {
        let most = 1 << (bytes / size_of::<[AtomicU64; 2]>()).max(FEWEST_SLOTS).ilog2();
        let wanted = (nodes as usize).clamp(FEWEST_SLOTS, most).next_power_of_two();
        if !(wanted..=most).contains(&self.slots.len()) {
            // The old slots go first, so that the two are never held together.
            self.slots = Vec::new();
            self.slots = (0..wanted).map(|_| Default::default()).collect();
        }
        self.age = (self.age + 1) % 64;
    }

    #[inline]
    fn slot(&self, key: u64) -> &[AtomicU64; 2] {
        &self.slots[(key >> 20) as usize & (self.slots.len() - 1)]
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let [check, data] = self.slot(key);
        let (check, data) = (check.load(Relaxed), data.load(Relaxed));
        (check ^ data == key).then(|| Entry {
            value: data as i16 as i32,
            depth: (data >> 16) as u8 as i32,
            bound: [Bound::AtMost, Bound::AtLeast, Bound::Exact, Bound::Exact]
                [(data >> 24) as usize & 3],
            best: (data >> 32) as u32,
        })
    }

    /// A deeper entry of this search is kept in place of a shallow one.
    #[inline]
    pub fn put(&self, key: u64, entry: Entry) {
        let [check, data] = self.slot(key);
        let old = data.load(Relaxed);
        if (old >> 26) % 64 == self.age && (old >> 16) as u8 as i32 > entry.depth + 3 {
            return;
        }
        let new = u64::from(entry.value as u16)
            | (entry.depth.clamp(0, 255) as u64) << 16
            | (entry.bound as u64) << 24
            | self.age << 26
            | (entry.best as u64) << 32;
        check.store(key ^ new, Relaxed);
        data.store(new, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_grows_and_shrinks_to_the_memory_that_it_is_given() {
        let mut table = TranspositionTable::default();
        for (given, taken) in [(1 << 20, 1 << 20), (5 << 20, 4 << 20), (2 << 20, 2 << 20)] {
            table.prepare(f64::MAX, given);
            assert_eq!(size_of_val(&table.slots[..]), taken);
        }
    }
}
