//! The positions that play has passed through, for rules on repetition.

use super::Judging;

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

    /// For the position last added, which has had so many `occurrences`.
    #[inline(always)]
    pub fn judging(&self, occurrences: u32) -> Judging {
        match occurrences {
            1 => Judging::seen(1),
            _ => Judging::looking_back(self.keys.iter().rev().copied()),
        }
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
