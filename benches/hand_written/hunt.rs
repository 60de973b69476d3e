//! Elephant Hunt, tuned: constant shifts for the Pygmies, tables for the rest, and no move lists.

use std::array::from_fn;

use crate::{Dice, nth_bit};

const LEAPS: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const COMPASS: [(i32, i32); 8] =
    [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
/// The squares of a 2x2 block whose lowest is square 0.
const BLOCK: u128 = 0b11 | 0b11 << 10;
/// Stands for the Shaman's square once he is trampled.
const GONE: usize = 100;

#[derive(Clone, Copy)]
pub struct Position {
    pygmies: u128,
    shaman: usize,
    elephant: usize,
}

pub const START: Position = Position {
    pygmies: 1 << 20 | 1 << 40 | 1 << 60 | 1 << 70 | 0b1101_0100,
    shaman: 0,
    elephant: 66,
};

pub struct Hunt {
    /// The squares from which each leap stays on the board.
    leapers: [u128; 8],
    /// By square: the Shaman's neighbours, and all that he reaches on an empty board.
    shaman: [(u128, u128); 101],
    /// By square: where the Elephant can go, and how many such places there are.
    charges: [([u8; 4], u32); 100],
    keys: Vec<u64>,
    seen: Box<[u8; 4096]>,
}

fn offset(square: usize, (right, up): (i32, i32)) -> Option<usize> {
    let (file, rank) = (square as i32 % 10 + right, square as i32 / 10 + up);
    (square < 100 && (0..10).contains(&file) && (0..10).contains(&rank))
        .then(|| (10 * rank + file) as usize)
}

fn set(squares: impl Iterator<Item = usize>) -> u128 {
    squares.map(|square| 1 << square).sum()
}

fn squares(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        square
    })
}

impl Position {
    fn hunters(self) -> u128 {
        self.pygmies | 1 << self.shaman & ((1 << GONE) - 1)
    }

    fn after_hunter(self, way: usize, to: usize) -> Position {
        let Some(&(right, up)) = LEAPS.get(way) else { return Position { shaman: to, ..self } };
        Position { pygmies: self.pygmies ^ 1 << to ^ 1 << (to as i32 - right - 10 * up), ..self }
    }

    fn after_charge(self, to: u8) -> Position {
        let body = BLOCK << to;
        Position {
            pygmies: self.pygmies & !body,
            shaman: if body >> self.shaman & 1 == 1 { GONE } else { self.shaman },
            elephant: to.into(),
        }
    }
}

impl Hunt {
    pub fn new() -> Self {
        let around = |square, steps: i32| {
            set(COMPASS
                .iter()
                .filter_map(|&(right, up)| offset(square, (right * steps, up * steps))))
        };
        let charges = |square| {
            let landings = [(2, 0), (-2, 0), (0, 2), (0, -2)]
                .into_iter()
                .filter_map(|step| offset(square, step));
            let landings: Vec<usize> =
                landings.filter(|&to| offset(to, (1, 1)).is_some()).collect();
            (from_fn(|index| landings.get(index).map_or(0, |&to| to as u8)), landings.len() as u32)
        };
        Hunt {
            leapers: LEAPS
                .map(|leap| set((0..100).filter(|&square| offset(square, leap).is_some()))),
            shaman: from_fn(|square| (around(square, 1), around(square, 1) | around(square, 2))),
            charges: from_fn(charges),
            keys: Vec::new(),
            seen: Box::new([0; 4096]),
        }
    }

    /// The landings of each leap, and last the Shaman's.
    #[inline(always)]
    fn hunters_moves(&self, position: Position) -> [u128; 9] {
        let (hunters, body) = (position.hunters(), BLOCK << position.elephant);
        let (near, mut slides) = self.shaman[position.shaman];
        for blocker in squares(near & (hunters | body)) {
            slides &=
                !(1u128.rotate_left((2 * blocker).wrapping_sub(position.shaman) as u32) & !near);
        }
        let leap = |way: usize| {
            (position.pygmies & self.leapers[way])
                .rotate_left((LEAPS[way].0 + 10 * LEAPS[way].1) as u32)
        };
        let attacks: [u128; 9] = from_fn(|way| if way < 8 { leap(way) } else { slides });
        let surrounded = attacks.iter().fold(0, |all, some| all | some) & body == body;
        let open = !hunters & if surrounded { !0 } else { !body };
        attacks.map(|landings| landings & open)
    }

    pub fn perft(&self, position: Position, hunters_to_move: bool, depth: u32) -> u64 {
        if !hunters_to_move {
            let (landings, count) = self.charges[position.elephant];
            let deeper = landings[..count as usize]
                .iter()
                .map(|&to| self.perft(position.after_charge(to), true, depth - 1));
            return if depth == 1 { count.into() } else { deeper.sum() };
        }
        if position.hunters().count_ones() <= 4 {
            return 0;
        }
        let moves = self.hunters_moves(position);
        if depth == 1 {
            return moves.iter().map(|landings| u64::from(landings.count_ones())).sum();
        }
        let going_on = moves.iter().enumerate().flat_map(|(way, landings)| {
            squares(landings & !(BLOCK << position.elephant)).map(move |to| (way, to))
        });
        going_on.map(|(way, to)| self.perft(position.after_hunter(way, to), false, depth - 1)).sum()
    }

    /// Whether this is the position's third occurrence.
    #[inline(always)]
    fn repeats(&mut self, position: Position, side: u64) -> bool {
        let fold = |value: u64, factor: u64| {
            let product = u128::from(value) * u128::from(factor);
            (product >> 64) as u64 ^ product as u64
        };
        let rest = (position.pygmies >> 64) as u64
            | (position.shaman as u64) << 40
            | (position.elephant as u64) << 48
            | side << 56;
        let key = fold(position.pygmies as u64, 0x9E37_79B9_7F4A_7C15)
            .wrapping_add(fold(rest, 0xBF58_476D_1CE4_E5B9));
        let count = &mut self.seen[key as usize % 4096];
        *count = count.wrapping_add(1);
        self.keys.push(key);
        *count > 2 && self.keys.iter().filter(|&&earlier| earlier == key).count() > 2
    }

    pub fn playout(&mut self, dice: &mut Dice) -> (u32, bool) {
        self.keys.drain(..).for_each(|key| self.seen[key as usize % 4096] = 0);
        let mut position = START;
        for plies in (0..).step_by(2) {
            if position.hunters().count_ones() <= 4 || self.repeats(position, 0) {
                return (plies, position.hunters().count_ones() > 4);
            }
            let (moves, mut total) = (self.hunters_moves(position), 0);
            let totals = moves.map(|landings| {
                total += landings.count_ones();
                total
            });
            let index = dice.below(total);
            let way = totals.iter().filter(|&&so_far| so_far <= index).count();
            let (low, high, skipped) = (
                moves[way] as u64,
                (moves[way] >> 64) as u64,
                index + moves[way].count_ones() - totals[way],
            );
            let (word, skipped, base) = std::hint::select_unpredictable(
                skipped < low.count_ones(),
                (low, skipped, 0),
                (high, skipped.wrapping_sub(low.count_ones()), 64),
            );
            let to = base + nth_bit(word, skipped) as usize;
            position = position.after_hunter(way, to);
            let captured = (BLOCK << position.elephant) >> to & 1 == 1;
            if captured || self.repeats(position, 1) {
                return (plies + 1, captured);
            }
            let (landings, count) = self.charges[position.elephant];
            position = position.after_charge(landings[dice.below(count) as usize]);
        }
        unreachable!("some position comes a third time")
    }
}
