//! A hash table from exact keys to numbers, which keeps within a given memory.

use super::key::{Keys, PAYLOAD_BITS};
use super::means::{Stop, heed};
use crate::decision::{GameState, Limit, mix};

const KEY_PART: u64 = u64::MAX >> PAYLOAD_BITS;

/// Each slot is a key with a payload in its last word. A payload of zero marks a free slot.
pub struct HashTable {
    words: Vec<u64>,
    stride: usize,
    slots: usize,
    pub len: u64,
}

impl HashTable {
    pub fn new(stride: usize, slots: usize) -> Self {
        HashTable { words: vec![0; stride * slots.max(8)], stride, slots: slots.max(8), len: 0 }
    }

    pub fn bytes(&self) -> usize {
        8 * self.words.len()
    }

    #[inline(always)]
    fn home(&self, key: &[u64]) -> usize {
        let hash = key.iter().fold(0, |hash, &word| mix(hash, word));
        (crate::cpu::wide_product(hash, self.slots as u64) >> 64) as usize
    }

    #[inline(always)]
    fn payload(&self, slot: usize) -> u32 {
        (self.words[(slot + 1) * self.stride - 1] >> PAYLOAD_BITS) as u32
    }

    #[inline(always)]
    fn holds(&self, slot: usize, key: &[u64]) -> bool {
        let (stored, last) = (&self.words[slot * self.stride..][..self.stride], self.stride - 1);
        stored[last] & KEY_PART == key[last] && stored[..last].iter().zip(key).all(|(a, b)| a == b)
    }

    /// The slot that has `key`, or the free one where it belongs.
    #[inline(always)]
    fn find(&self, key: &[u64]) -> usize {
        let mut slot = self.home(key);
        while self.payload(slot) != 0 && !self.holds(slot, key) {
            slot = if slot + 1 == self.slots { 0 } else { slot + 1 };
        }
        slot
    }

    /// Zero if the key is not there.
    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> u32 {
        self.payload(self.find(key))
    }

    /// The payload of a position, if it is there.
    pub fn look_up(&self, keys: Keys, state: &dyn GameState) -> Option<u32> {
        let mut key = vec![0; keys.words];
        keys.write(state, &mut key).ok()?;
        Some(self.get(&key)).filter(|&payload| payload != 0)
    }

    #[inline(always)]
    fn store(&mut self, slot: usize, key: &[u64], payload: u32) {
        self.words[slot * self.stride..][..self.stride].copy_from_slice(key);
        self.words[(slot + 1) * self.stride - 1] |= u64::from(payload) << PAYLOAD_BITS;
    }

    /// `memory` is for this table, and must also hold its copy while it grows. After an error the
    /// table is void.
    #[inline(always)]
    pub fn set(
        &mut self,
        key: &[u64],
        payload: u32,
        memory: usize,
        limit: &Limit,
    ) -> Result<(), Stop> {
        if self.len as usize * 4 >= self.slots * 3 {
            self.grow(memory, limit)?;
        }
        let slot = self.find(key);
        self.len += u64::from(self.payload(slot) == 0);
        self.store(slot, key, payload);
        Ok(())
    }

    #[cold]
    fn grow(&mut self, memory: usize, limit: &Limit) -> Result<(), Stop> {
        let room = memory.saturating_sub(self.bytes()) / (8 * self.stride);
        // The last growth takes all that is left, while the old table is still small beside it.
        let slots = if room < 6 * self.slots { room } else { 2 * self.slots };
        if slots < self.slots + self.slots / 4 {
            return if self.len as usize * 10 < self.slots * 9 {
                Ok(())
            } else {
                Err(Stop::Memory)
            };
        }
        let mut grown = HashTable { len: self.len, ..HashTable::new(self.stride, slots) };
        for (count, entry) in self.words.chunks_exact_mut(self.stride).enumerate() {
            heed(limit, count)?;
            let last = entry[self.stride - 1];
            entry[self.stride - 1] &= KEY_PART;
            if last > KEY_PART {
                grown.store(grown.find(entry), entry, (last >> PAYLOAD_BITS) as u32);
            }
        }
        *self = grown;
        Ok(())
    }

    /// As a cache: the payload if the key is in its one slot.
    #[inline(always)]
    pub fn recall(&self, key: &[u64]) -> u32 {
        let slot = self.home(key);
        if self.holds(slot, key) { self.payload(slot) } else { 0 }
    }

    /// As a cache: takes the place of whatever is in the key's one slot.
    #[inline(always)]
    pub fn remember(&mut self, key: &[u64], payload: u32) {
        self.store(self.home(key), key, payload);
    }
}
