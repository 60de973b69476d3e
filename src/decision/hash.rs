//! Hashing that is the same on every platform.

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// The two halves of a wide product, laid over one another.
#[inline(always)]
pub fn folded_product(value: u64, factor: u64) -> u64 {
    let product = crate::cpu::wide_product(value, factor);
    (product >> 64) as u64 ^ product as u64
}

/// Folds `word` into `hash`.
#[inline(always)]
pub fn mix(hash: u64, word: u64) -> u64 {
    folded_product(hash ^ folded_product(word ^ 0x243F_6A88_85A3_08D3, GOLDEN), GOLDEN)
}
