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
    pub tag: Tag,
}

/// Four fields in one word, so that it is stored and loaded in one piece: the action; `follows` and
/// `offset`, by which a move starts at `(target & follows) + offset`; and for a turn of two parts,
/// whose targets are the second's, one more than where the first ends.
#[derive(Clone, Copy, Debug)]
pub struct Tag(u64);

/// One move of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step<B> {
    pub victims: B,
    pub template: u16,
    pub from: u16,
    pub to: u16,
    pub second: u16,
}

impl Tag {
    #[inline(always)]
    fn new([template, follows, offset, via]: [u16; 4]) -> Self {
        Tag(u64::from(template)
            | u64::from(follows) << 16
            | u64::from(offset) << 32
            | u64::from(via) << 48)
    }

    pub fn second_part<B>(first: Step<B>) -> Self {
        Tag::new([first.template, 0, first.from, first.to + 1])
    }
}

impl<B: Bits> Batch<B> {
    #[inline(always)]
    pub fn from(from: Cell, template: u16, targets: B) -> Self {
        Batch { targets, victims: B::EMPTY, total: 0, tag: Tag::new([template, 0, from as u16, 0]) }
    }

    #[inline(always)]
    pub fn shifted(by: i32, template: u16, targets: B) -> Self {
        Batch {
            targets,
            victims: B::EMPTY,
            total: 0,
            tag: Tag::new([template, u16::MAX, by.wrapping_neg() as u16, 0]),
        }
    }

    /// Whether its moves share a first part, and differ in where a piece is then placed.
    #[inline(always)]
    pub fn is_second_part(&self) -> bool {
        self.tag.0 >> 48 != 0
    }

    #[inline(always)]
    pub fn step(&self, target: Cell) -> Step<B> {
        let field = |place: u32| (self.tag.0 >> (16 * place)) as u16;
        let (template, follows, offset, via, target) =
            (field(0), field(1), field(2), field(3), target as u16);
        let to = via.checked_sub(1).unwrap_or(target);
        Step {
            victims: self.victims,
            template,
            from: (target & follows).wrapping_add(offset),
            to,
            second: target,
        }
    }
}
