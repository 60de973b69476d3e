//! The processor's bit instructions, which a portable build may use only once it has found them.
//!
//! Each is behind a test of a flag, which costs next to nothing and needs no second copy of the engine.

#![allow(unsafe_code, reason = "instructions that were detected at run time")]

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::is_x86_feature_detected as has;
    use std::arch::x86_64::__cpuid;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    /// It has `popcnt` and `lzcnt`.
    pub static COUNTS: AtomicBool = AtomicBool::new(false);
    /// It has `pdep` and `pext`, and they are fast.
    pub static DEPOSITS: AtomicBool = AtomicBool::new(false);

    pub fn detect() {
        #[allow(unused_unsafe, reason = "it is unsafe in older versions of Rust")]
        // SAFETY: every such processor answers these two leaves.
        let (maker, signature) = unsafe { (__cpuid(0).ebx, __cpuid(1).eax) };
        COUNTS.store(has!("popcnt") && has!("lzcnt"), Relaxed);
        DEPOSITS.store(has!("bmi2") && deposits_quickly(maker.to_le_bytes(), signature), Relaxed);
    }

    /// AMD's processors before Zen 3, which is family 25, take a cycle or more for each bit. So do
    /// Hygon's, which are built on them.
    pub fn deposits_quickly(maker: [u8; 4], signature: u32) -> bool {
        let family = (signature >> 8 & 15) + (signature >> 20 & 255);
        !matches!(&maker, b"Auth" | b"Hygo") || family >= 25
    }

    /// Returns the instruction's result, if its flag is set.
    macro_rules! if_found {
        ($flag:ident, $instruction:literal, $($operand:expr),+) => {
            if x86::$flag.load(std::sync::atomic::Ordering::Relaxed) {
                let result: u64;
                // SAFETY: the flag is set only where the instruction exists. It touches no memory.
                unsafe {
                    std::arch::asm!($instruction, lateout(reg) result, $(in(reg) $operand,)+ options(pure, nomem, nostack))
                };
                return result as _;
            }
        };
    }
    pub(super) use if_found;
}

/// Until this has been called, only portable code runs.
pub fn detect() {
    #[cfg(target_arch = "x86_64")]
    {
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(x86::detect);
    }
}

#[inline(always)]
pub fn count_ones(word: u64) -> u32 {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "popcnt")))]
    x86::if_found!(COUNTS, "popcnt {}, {}", word);
    portable::count_ones(word)
}

#[inline(always)]
pub fn leading_zeros(word: u64) -> u32 {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "lzcnt")))]
    x86::if_found!(COUNTS, "lzcnt {}, {}", word);
    portable::leading_zeros(word)
}

/// The place of the set bit that has `skipped` others below it.
#[inline(always)]
pub fn nth_bit(word: u64, skipped: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    x86::if_found!(DEPOSITS, "pdep {0}, {1}, {2}\ntzcnt {0}, {0}", 1u64 << skipped, word);
    portable::nth_bit(word, skipped)
}

/// The bits of `word` that are under `mask`, closed up.
#[inline(always)]
pub fn gather_bits(word: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    x86::if_found!(DEPOSITS, "pext {}, {}, {}", word, mask);
    portable::gather_bits(word, mask)
}

/// A narrower machine, as WebAssembly is, calls a function for each product or shift of 128 bits.
const HAS_WIDE_WORDS: bool = usize::BITS >= 64;

#[inline(always)]
pub fn wide_product(one: u64, other: u64) -> u128 {
    if HAS_WIDE_WORDS {
        u128::from(one) * u128::from(other)
    } else {
        portable::wide_product(one, other)
    }
}

/// `by` is below 128.
#[inline(always)]
pub fn shift_left(words: u128, by: u32) -> u128 {
    if HAS_WIDE_WORDS { words << by } else { portable::shift_left(words, by) }
}

#[inline(always)]
pub fn rotate_left(words: u128, by: u32) -> u128 {
    if HAS_WIDE_WORDS { words.rotate_left(by) } else { portable::rotate_left(words, by) }
}

mod portable {
    const BYTES: u64 = 0x0101_0101_0101_0101;

    #[cfg_attr(all(target_arch = "x86_64", not(target_feature = "popcnt")), cold, inline(never))]
    pub fn count_ones(word: u64) -> u32 {
        word.count_ones()
    }

    #[cfg_attr(all(target_arch = "x86_64", not(target_feature = "lzcnt")), cold, inline(never))]
    pub fn leading_zeros(word: u64) -> u32 {
        word.leading_zeros()
    }

    #[inline(always)]
    fn joined(high: u64, low: u64) -> u128 {
        u128::from(high) << 64 | u128::from(low)
    }

    #[inline(always)]
    pub fn wide_product(one: u64, other: u64) -> u128 {
        const LOW: u64 = u32::MAX as u64;
        let first = (one >> 32) * (other & LOW) + (((one & LOW) * (other & LOW)) >> 32);
        let second = (one & LOW) * (other >> 32) + (first & LOW);
        joined(
            (one >> 32) * (other >> 32) + (first >> 32) + (second >> 32),
            one.wrapping_mul(other),
        )
    }

    /// `word` moved up by `by` modulo 64, with the top of `below` coming in.
    #[inline(always)]
    fn funnel(word: u64, below: u64, by: u32) -> u64 {
        word.wrapping_shl(by) | (below >> 1).wrapping_shr(!by)
    }

    #[inline(always)]
    pub fn shift_left(words: u128, by: u32) -> u128 {
        let (high, low) = ((words >> 64) as u64, words as u64);
        let (high, low) = if by & 64 == 0 { (high, low) } else { (low, 0) };
        joined(funnel(high, low, by), low.wrapping_shl(by))
    }

    #[inline(always)]
    pub fn rotate_left(words: u128, by: u32) -> u128 {
        let (high, low) = ((words >> 64) as u64, words as u64);
        let (high, low) = if by & 64 == 0 { (high, low) } else { (low, high) };
        joined(funnel(high, low, by), funnel(low, high, by))
    }

    /// How many of the rising counts in the bytes of `sums` are at most `bound`, all at once.
    fn at_most(sums: u64, bound: u64) -> u64 {
        (((((bound | 128) * BYTES) - sums) >> 7) & BYTES).wrapping_mul(BYTES) >> 56
    }

    /// Finds the byte, and then the bit, with no branch.
    #[cfg_attr(target_arch = "x86_64", inline(never))]
    pub fn nth_bit(word: u64, skipped: u32) -> u32 {
        let pairs = word - (word >> 1 & (0x55 * BYTES));
        let nibbles = (pairs & (0x33 * BYTES)) + (pairs >> 2 & (0x33 * BYTES));
        let sums = ((nibbles + (nibbles >> 4)) & (0x0F * BYTES)).wrapping_mul(BYTES);
        let start = (8 * at_most(sums, skipped.into())) & 63;
        let left = u64::from(skipped) - (sums << 8 >> start & 255);
        let spread = ((word >> start & 255) * BYTES) & 0x8040_2010_0804_0201;
        let bits = (spread + 0x7F * BYTES) >> 7 & BYTES;
        (start + at_most(bits.wrapping_mul(BYTES), left)) as u32
    }

    /// Takes a run of the mask's bits at a time.
    #[cfg_attr(target_arch = "x86_64", inline(never))]
    pub fn gather_bits(word: u64, mut mask: u64) -> u64 {
        let (mut gathered, mut length) = (0, 0);
        while mask != 0 {
            let start = mask.trailing_zeros();
            let beyond = mask.wrapping_add(1 << start);
            gathered |= (word & mask & !beyond) >> start << length;
            (length, mask) = (length + beyond.trailing_zeros() - start, mask & beyond);
        }
        gathered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_processor_and_the_portable_code_find_the_same_bits() {
        detect();
        let scattered = (1..2000u64).map(|seed| seed.pow(4).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let words: Vec<u64> = [0, 1, 1 << 63, u64::MAX].into_iter().chain(scattered).collect();
        for pair in words.windows(2) {
            for (mask, word) in [(pair[0], pair[1]), (pair[0] & pair[1], pair[1] >> 3)] {
                let places: Vec<u32> = (0..64).filter(|place| mask >> place & 1 == 1).collect();
                assert_eq!(count_ones(mask) as usize, places.len());
                assert_eq!(leading_zeros(mask), places.last().map_or(64, |last| 63 - last));
                let mut gathered = 0;
                for (&place, rank) in places.iter().zip(0..) {
                    assert_eq!([nth_bit(mask, rank), portable::nth_bit(mask, rank)], [place; 2]);
                    gathered |= (word >> place & 1) << rank;
                }
                assert_eq!(
                    [gather_bits(word, mask), portable::gather_bits(word, mask)],
                    [gathered; 2]
                );
            }
        }
    }

    #[test]
    fn wide_arithmetic_by_halves_is_the_same() {
        let words = [0, 1, u64::MAX, 1 << 63, u32::MAX.into(), 0x9E37_79B9_7F4A_7C15];
        for (one, other) in words.iter().flat_map(|&one| words.map(|other| (one, other))) {
            assert_eq!(portable::wide_product(one, other), u128::from(one) * u128::from(other));
            let both = u128::from(one) << 64 | u128::from(other);
            for by in 0..128 {
                assert_eq!(portable::shift_left(both, by), both << by);
                assert_eq!(portable::rotate_left(both, by), both.rotate_left(by));
                assert_eq!(portable::rotate_left(both, by.wrapping_neg()), both.rotate_right(by));
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[test]
    fn pdep_is_left_alone_on_amd_before_zen_3() {
        let (zen_2, dhyana, zen_3, haswell) = (0x0083_0F10, 0x0090_0F01, 0x00A0_0F11, 0x0003_06C3);
        assert!(!x86::deposits_quickly(*b"Auth", zen_2));
        assert!(!x86::deposits_quickly(*b"Hygo", dhyana));
        assert!(x86::deposits_quickly(*b"Auth", zen_3));
        assert!(x86::deposits_quickly(*b"Genu", haswell));
    }
}
