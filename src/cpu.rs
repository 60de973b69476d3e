//! The processor's bit instructions, which a portable build may use only once it has found them.

#![allow(unsafe_code, reason = "calling code compiled for features that were detected at run time")]

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn is_modern() -> bool {
    use std::arch::is_x86_feature_detected as has;
    use std::sync::LazyLock;
    static MODERN: LazyLock<bool> =
        LazyLock::new(|| has!("popcnt") && has!("bmi1") && has!("bmi2") && has!("lzcnt"));
    *MODERN
}

/// Runs `work`, compiled for those instructions if the processor has them. Only what is inlined
/// into `work` gains. AVX2 is left out: the compiler then vectorises loops of two or three turns,
/// which is slower.
#[inline(always)]
pub fn tuned<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "popcnt,bmi1,bmi2,lzcnt")]
        fn modern<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if is_modern() {
            // SAFETY: every feature that `modern` enables has just been detected.
            return unsafe { modern(work) };
        }
    }
    work()
}

/// The place of the set bit that has `skipped` others below it.
#[inline(always)]
pub fn nth_bit(word: u64, skipped: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("bmi2") {
        // SAFETY: the instruction belongs to BMI2, which has just been detected.
        return unsafe { std::arch::x86_64::_pdep_u64(1 << skipped, word) }.trailing_zeros();
    }
    (0..skipped).fold(word, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros()
}

/// The bits of `word` that are under `mask`, closed up.
#[inline(always)]
pub fn gather_bits(word: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("bmi2") {
        // SAFETY: the instruction belongs to BMI2, which has just been detected.
        return unsafe { std::arch::x86_64::_pext_u64(word, mask) };
    }
    let places = (0..64).filter(|place| mask >> place & 1 == 1);
    places.enumerate().fold(0, |gathered, (rank, place)| gathered | (word >> place & 1) << rank)
}
