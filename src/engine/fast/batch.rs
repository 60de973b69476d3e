//! Moves in batches, which can be counted and sampled without being listed.

use crate::bits::{Bits, Cell};

/// Moves that differ only in where they end.
#[derive(Clone, Copy, Debug)]
pub struct Batch<B> {
    pub targets: B,
    /// What is captured, if that is not just what the piece lands on.
    pub victims: B,
    /// How many moves this batch and all before it have.
    pub total: u32,
    pub action: u16,
    /// A move starts at `(target & follows) + offset`: on one square, or a fixed way from its target.
    pub follows: u16,
    pub offset: u16,
    /// For a turn of two parts, where the first ends; the targets are then the second's.
    pub via: u16,
}

/// One move of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Step<B> {
    pub victims: B,
    pub action: u16,
    pub from: u16,
    pub to: u16,
    pub second: u16,
}

const DIRECT: u16 = u16::MAX;

impl<B: Bits> Batch<B> {
    #[inline(always)]
    pub fn from(from: Cell, action: u16, targets: B) -> Self {
        Batch {
            targets,
            victims: B::EMPTY,
            total: 0,
            action,
            follows: 0,
            offset: from as u16,
            via: DIRECT,
        }
    }

    #[inline(always)]
    pub fn shifted(by: i32, action: u16, targets: B) -> Self {
        Batch {
            follows: u16::MAX,
            offset: by.wrapping_neg() as u16,
            ..Batch::from(0, action, targets)
        }
    }

    #[inline(always)]
    pub fn step(&self, target: Cell) -> Step<B> {
        let target = target as u16;
        let to = if self.via == DIRECT { target } else { self.via };
        Step {
            victims: self.victims,
            action: self.action,
            from: (target & self.follows).wrapping_add(self.offset),
            to,
            second: target,
        }
    }
}
