//! Numbers on squares and on pieces, which are kept a binary digit to a layer.

use super::state::{State, Width};
use super::tables::Engine;
use crate::bits::Cell;

impl<B: Width> Engine<B> {
    #[inline(always)]
    fn digits<'a>(&self, state: &'a State<B>, counter: usize) -> &'a [B] {
        &state.layers[self.rules.layers.digits[counter].clone()]
    }

    /// The cells that hold the numbers of `cells`.
    #[inline]
    pub fn holders(&self, state: &State<B>, counter: usize, cells: B) -> B {
        match self.rules.cell_counters[counter].is_on_pieces {
            true => self.anchors(state, self.whole(state, cells)),
            false => cells,
        }
    }

    #[inline]
    pub fn total(&self, state: &State<B>, counter: usize, holders: B) -> i32 {
        let mut total = 0;
        for &digit in self.digits(state, counter).iter().rev() {
            total = 2 * total + (digit & holders).count() as i32;
        }
        total
    }

    #[inline]
    pub fn cell_count(&self, state: &State<B>, counter: usize, cell: Cell) -> i32 {
        self.total(state, counter, B::single(cell))
    }

    /// Where it is above zero.
    #[inline]
    pub fn counted(&self, state: &State<B>, counter: usize) -> B {
        self.digits(state, counter).iter().fold(B::EMPTY, |all, &digit| all | digit)
    }

    /// `value` is within the counter's range.
    #[inline]
    pub fn set_counts(&self, state: &mut State<B>, counter: usize, holders: B, value: i32) {
        for (place, layer) in self.rules.layers.digits[counter].clone().enumerate() {
            let ones = if value >> place & 1 == 1 { holders } else { B::EMPTY };
            state.layers[layer] = state.layers[layer] & !holders | ones;
        }
    }

    /// Adds one on all of `holders`, if each is sure to have room for it.
    #[inline(always)]
    pub fn increment(digits: &mut [B], holders: B) -> bool {
        // One more than a number without the last digit is at most that digit's worth.
        let has_room = digits.last().is_some_and(|last| !last.meets(holders));
        let mut carry = if has_room { holders } else { B::EMPTY };
        for digit in digits {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
            if carry.is_empty() {
                break;
            }
        }
        has_room
    }

    /// Adds `amount` on all of `holders` at once, unless that might take one past `most`.
    #[inline]
    pub fn add_counts(
        &self,
        state: &mut State<B>,
        counter: usize,
        holders: B,
        (amount, most): (i32, i32),
    ) -> bool {
        let digits = &mut state.layers[self.rules.layers.digits[counter].clone()];
        // None is greater than the number that has each digit which any of them has.
        let mut bound = 0;
        for (place, digit) in digits.iter().enumerate() {
            bound |= i32::from(digit.meets(holders)) << place;
        }
        if !(0..=most - bound).contains(&amount) {
            return false;
        }
        let (mut carry, mut rest) = (B::EMPTY, amount);
        for digit in digits {
            let added = if rest & 1 == 1 { holders } else { B::EMPTY };
            (*digit, carry, rest) =
                (*digit ^ added ^ carry, *digit & added | carry & (*digit ^ added), rest >> 1);
        }
        true
    }

    /// The counters that go with pieces.
    #[inline]
    pub fn piece_counters(&self) -> impl Iterator<Item = usize> {
        let counters = self.rules.cell_counters.iter().enumerate();
        counters.filter(|(_, counter)| counter.is_on_pieces).map(|(index, _)| index)
    }
}
