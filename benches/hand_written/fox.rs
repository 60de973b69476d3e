//! Fox and Hounds on one 64-bit board.

use crate::{Dice, nth_bit};

const KENNEL: u64 = 0xAA << 56;
const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;

fn pick(squares: u64, index: u32) -> u64 {
    1 << nth_bit(squares, index)
}

pub fn playout(dice: &mut Dice) -> (u32, bool) {
    let (mut fox, mut hounds) = (pick(0x55, dice.below(4)), KENNEL);
    for plies in (1..).step_by(2) {
        let sideways = (fox & !FILE_A) >> 1 | (fox & !FILE_H) << 1;
        let escapes = (sideways << 8 | sideways >> 8) & !hounds;
        if escapes == 0 {
            return (plies, false);
        }
        fox = pick(escapes, dice.below(escapes.count_ones()));
        let free = !(fox | hounds);
        let (west, east) = ((hounds & !FILE_A) >> 9 & free, (hounds & !FILE_H) >> 7 & free);
        if fox & KENNEL != 0 || west | east == 0 {
            return (plies + 1, true);
        }
        let index = dice.below(west.count_ones() + east.count_ones());
        hounds ^= match index.checked_sub(west.count_ones()) {
            None => pick(west, index) * (1 + (1 << 9)),
            Some(index) => pick(east, index) * (1 + (1 << 7)),
        };
    }
    unreachable!("the hounds run out of moves")
}
