//! Random choices that a seed fixes for good, on any platform.

use rand::{Rng as _, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Rng(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A number below `count`. It is scaled here, since `rand` may change how it does so.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        self.below_wide(count as u64) as usize
    }

    /// The same for a count that may not fit a `usize`.
    #[inline(always)]
    pub fn below_wide(&mut self, count: u64) -> u64 {
        (crate::cpu::wide_product(self.0.next_u64(), count) >> 64) as u64
    }

    /// The place of one of `weights`, each as likely as it is great.
    pub fn weighted(&mut self, weights: impl Iterator<Item = u32> + Clone) -> usize {
        let drawn = self.below(weights.clone().map(|weight| weight as usize).sum());
        let sums = weights.scan(0, |sum, weight| {
            *sum += weight as usize;
            Some(*sum)
        });
        sums.take_while(|&sum| sum <= drawn).count()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|place| items.swap(place, self.below(place + 1)));
    }

    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}
