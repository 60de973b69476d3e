//! Sets of cells as bitboards, in a few widths.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl};
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::cpu;

/// The number of a square, hex or point: its bit in a set.
pub type Cell = usize;

/// A set wide enough for any board.
pub type CellSet = Wide<11>;

/// The sizes of set, in bits, that a board's cells are numbered to fit.
pub const WIDTHS: [usize; 4] = [64, 128, 256, 704];

pub trait Bits:
    Copy
    + Eq
    + Hash
    + Debug
    + Default
    + Send
    + Sync
    + UnwindSafe
    + RefUnwindSafe
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    const EMPTY: Self;
    const WORDS: usize;

    fn word(self, index: usize) -> u64;
    /// Reads the first `WORDS` words.
    fn from_words(words: &[u64]) -> Self;
    fn single(cell: Cell) -> Self;
    fn count(self) -> u32;
    /// The lowest cell of a set that is not empty.
    fn first(self) -> Cell;
    fn without_first(self) -> Self;
    /// Every cell up to the lowest of the set, with it; all of them if the set is empty.
    fn through_lowest(self) -> Self;
    /// Every cell down to the highest of the set, with it; all of them if the set is empty.
    fn down_to_highest(self) -> Self;
    /// Adds `by` to every cell. Cells that leave one end may come in at the other, so the caller
    /// masks them out, before or after.
    fn shifted(self, by: i32) -> Self;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn has(self, cell: Cell) -> bool {
        self.meets(Self::single(cell))
    }

    #[inline(always)]
    fn is_single(self) -> bool {
        self.any() && self.without_first().is_empty()
    }

    #[inline(always)]
    fn take_out(&mut self, cell: Cell) {
        *self &= !Self::single(cell);
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        (self & other).any()
    }

    #[inline(always)]
    fn within(self, other: Self) -> bool {
        (self & !other).is_empty()
    }

    /// The cell that has `skipped` others below it.
    #[inline(always)]
    fn nth(self, mut skipped: u32) -> Cell {
        let (mut word, mut base) = (self.word(0), 0);
        for index in 1..Self::WORDS {
            let count = cpu::count_ones(word);
            let beyond = skipped >= count && base == 64 * (index - 1);
            (word, base, skipped) = std::hint::select_unpredictable(
                beyond,
                (self.word(index), 64 * index, skipped.wrapping_sub(count)),
                (word, base, skipped),
            );
        }
        base + cpu::nth_bit(word, skipped) as Cell
    }

    #[inline(always)]
    fn cells(self) -> Members<Self> {
        Members(self)
    }

    #[inline(always)]
    fn narrow(set: &CellSet) -> Self {
        Self::from_words(&set.0)
    }

    fn widen(self) -> CellSet {
        Wide::by_word(|index| if index < Self::WORDS { self.word(index) } else { 0 })
    }

    #[inline]
    fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut set = Self::EMPTY;
        for cell in cells {
            set |= Self::single(cell);
        }
        set
    }
}

/// The cells of a set, lowest first.
#[derive(Clone)]
pub struct Members<B>(B);

impl<B: Bits> Iterator for Members<B> {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        self.0.any().then(|| {
            let cell = self.0.first();
            self.0 = self.0.without_first();
            cell
        })
    }
}

macro_rules! native_bits {
    ($type:ty, $words:expr, $shift_left:path, $rotate_left:path) => {
        impl Bits for $type {
            const EMPTY: Self = 0;
            const WORDS: usize = $words;

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                (if index == 0 { self } else { self >> (64 * ($words - 1)) }) as u64
            }

            #[inline(always)]
            fn from_words(words: &[u64]) -> Self {
                (0..$words).fold(0, |set, index| set | Self::from(words[index]) << (64 * index))
            }

            #[inline(always)]
            fn single(cell: Cell) -> Self {
                $shift_left(Self::from(true), cell as u32)
            }

            #[inline(always)]
            fn count(self) -> u32 {
                (0..$words).fold(0, |count, index| count + cpu::count_ones(self.word(index)))
            }

            #[inline(always)]
            fn first(self) -> Cell {
                self.trailing_zeros() as Cell
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn through_lowest(self) -> Self {
                self ^ self.wrapping_sub(1)
            }

            #[inline(always)]
            fn down_to_highest(self) -> Self {
                let is_high = $words > 1 && self.word($words - 1) != 0;
                let (word, top) =
                    if is_high { (self.word($words - 1), 127) } else { (self.word(0) | 1, 63) };
                $shift_left(Self::MAX, top - cpu::leading_zeros(word))
            }

            // A rotation serves both signs without a branch.
            #[inline(always)]
            fn shifted(self, by: i32) -> Self {
                $rotate_left(self, by as u32)
            }
        }
    };
}

native_bits!(u64, 1, Shl::shl, u64::rotate_left);
native_bits!(u128, 2, cpu::shift_left, cpu::rotate_left);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Wide<const N: usize>(pub [u64; N]);

impl<const N: usize> Wide<N> {
    /// `array::from_fn` takes long to compile, and is not always inlined.
    #[inline(always)]
    fn by_word(word: impl Fn(usize) -> u64) -> Self {
        let (mut words, mut index) = ([0; N], 0);
        while index < N {
            words[index] = word(index);
            index += 1;
        }
        Wide(words)
    }
}

impl<const N: usize> Default for Wide<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> Bits for Wide<N> {
    const EMPTY: Self = Wide([0; N]);
    const WORDS: usize = N;

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.0[index]
    }

    #[inline(always)]
    fn from_words(words: &[u64]) -> Self {
        Wide::by_word(|index| words[index])
    }

    #[inline(always)]
    fn single(cell: Cell) -> Self {
        Wide::by_word(|index| u64::from(index == cell / 64) << (cell % 64))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        !self.any()
    }

    #[inline(always)]
    fn has(self, cell: Cell) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 != 0
    }

    #[inline(always)]
    fn take_out(&mut self, cell: Cell) {
        self.0[cell / 64] &= !(1 << (cell % 64));
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().fold(0, |count, word| count + word.count())
    }

    #[inline(always)]
    fn first(self) -> Cell {
        let index = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        64 * index + self.0[index].first()
    }

    #[inline(always)]
    fn without_first(mut self) -> Self {
        if let Some(word) = self.0.iter_mut().find(|word| **word != 0) {
            *word = word.without_first();
        }
        self
    }

    #[inline(always)]
    fn through_lowest(mut self) -> Self {
        let mut found = false;
        for word in &mut self.0 {
            (*word, found) = (if found { 0 } else { word.through_lowest() }, found || *word != 0);
        }
        self
    }

    #[inline(always)]
    fn down_to_highest(mut self) -> Self {
        let mut found = false;
        for word in self.0.iter_mut().rev() {
            (*word, found) = (if found { 0 } else { word.down_to_highest() }, found || *word != 0);
        }
        self
    }

    #[inline(always)]
    fn shifted(self, by: i32) -> Self {
        // Words at fixed places stay in registers.
        if (1..64).contains(&by) {
            let below = |index: usize| if index == 0 { 0 } else { self.0[index - 1] >> (64 - by) };
            return Wide::by_word(|index| self.0[index] << by | below(index));
        }
        if (-63..0).contains(&by) {
            let above =
                |index: usize| if index + 1 == N { 0 } else { self.0[index + 1] << (64 + by) };
            return Wide::by_word(|index| self.0[index] >> -by | above(index));
        }
        self.shifted_far(by)
    }
}

impl<const N: usize> Wide<N> {
    #[inline(never)]
    fn shifted_far(self, by: i32) -> Self {
        let (words, bits) = (by.div_euclid(64) as isize, by.rem_euclid(64));
        let word = |index: isize| self.0.get(index as usize).copied().unwrap_or(0);
        Wide::by_word(|index| {
            let source = index as isize - words;
            word(source) << bits | word(source - 1) >> 1 >> (63 - bits)
        })
    }
}

macro_rules! wide_operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident) => {
        impl<const N: usize> $trait for Wide<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Wide::by_word(|index| self.0[index].$method(other.0[index]))
            }
        }

        impl<const N: usize> $assign_trait for Wide<N> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

wide_operator!(BitAnd bitand, BitAndAssign bitand_assign);
wide_operator!(BitOr bitor, BitOrAssign bitor_assign);
wide_operator!(BitXor bitxor, BitXorAssign bitxor_assign);

impl<const N: usize> Not for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Wide::by_word(|index| !self.0[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_shift_carries_across_words() {
        for from in [0, 1, 63, 64, 130, 675] {
            for to in [0, 2, 63, 64, 127, 128, 675] {
                let moved = CellSet::single(from).shifted(to as i32 - from as i32);
                assert_eq!(moved.cells().collect::<Vec<_>>(), [to]);
            }
        }
    }
}
