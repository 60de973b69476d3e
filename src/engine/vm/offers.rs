//! The choices that a decision offers, before any is tried.

use super::batch::{Batch, Step, Tag, flag};
use crate::bits::Bits;
use crate::decision::Rng;
use crate::engine::compiler::Address;

#[derive(Clone, Default)]
pub struct Offers<B> {
    /// Some may be empty, which costs less than a branch on that.
    pub batches: Vec<Batch<B>>,
    /// The frame whose choices are being added.
    frame: u32,
    total: u32,
    /// The flags that every batch has.
    common: u8,
    /// The classes and families of this frame's templates, and the families of earlier frames'.
    classes: u64,
    families: u64,
    earlier: u64,
    /// The classes and families in which one action may have been offered twice.
    pub suspects: u64,
    /// Some choices have the same text, so they must be followed together.
    pub overlap: bool,
    /// A batch has been changed since it was counted.
    is_stale: bool,
    pub may_end: bool,
    /// Some move may capture on more squares than it ends on.
    pub has_big_moves: bool,
    /// Where to go on unless the batches from this one on can finish the turn, if the loop that runs
    /// operations has come to such a fork and could not settle it.
    pub fallback: Option<(Address, usize)>,
}

/// Adds batches, with the count kept in a register.
pub struct Filling<'a, B> {
    batches: &'a mut Vec<Batch<B>>,
    total: u32,
    frame: u32,
}

impl<B: Bits> Filling<'_, B> {
    #[inline(always)]
    pub fn push(&mut self, tag: Tag, targets: B) {
        self.push_with(tag, targets, B::EMPTY);
    }

    #[inline(always)]
    fn push_with(&mut self, tag: Tag, targets: B, victims: B) {
        self.batches.push(Batch {
            targets,
            victims,
            first_place: self.total,
            frame: self.frame,
            tag,
        });
        self.total += targets.count();
    }
}

impl<B: Bits> Offers<B> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.batches.clear();
        (self.frame, self.total, self.common) = (0, 0, u8::MAX);
        (self.classes, self.families, self.earlier, self.suspects) = (0, 0, 0, 0);
        (self.overlap, self.is_stale, self.may_end, self.has_big_moves) = Default::default();
        self.fallback = None;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.batches.len()
    }

    #[inline(always)]
    pub fn total(&self) -> u32 {
        self.total
    }

    /// Each choice is exactly one legal turn.
    #[inline(always)]
    pub fn are_turns(&self) -> bool {
        self.common & flag::SURE != 0 && !self.overlap
    }

    /// For the choices of one frame: the game goes on, and they are its legal turns, but for hazards.
    /// An alternative to all of them is then not needed.
    #[inline(always)]
    pub fn are_settled(&self) -> bool {
        self.common & flag::SURE != 0
            && self.total > 0
            && self.suspects == 0
            && !(self.may_end | self.is_stale)
            && self.fallback.is_none_or(|(_, first)| first == 0)
    }

    /// Each choice is one legal turn or none.
    #[inline(always)]
    pub fn are_single(&self) -> bool {
        self.common & flag::SINGLE != 0 && !self.overlap
    }

    #[inline(always)]
    pub fn enter(&mut self, frame: usize) {
        if self.frame != frame as u32 {
            self.earlier |= self.families;
            (self.frame, self.classes) = (frame as u32, 0);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, tag: Tag, targets: B) {
        self.push_with(tag, targets, B::EMPTY);
    }

    #[inline(always)]
    pub fn push_with(&mut self, tag: Tag, targets: B, victims: B) {
        if targets.any() {
            self.filling(|filling| filling.push_with(tag, targets, victims));
            self.common &= tag.flags();
        }
    }

    #[inline(always)]
    fn filling(&mut self, add: impl FnOnce(&mut Filling<B>)) {
        let mut filling =
            Filling { batches: &mut self.batches, total: self.total, frame: self.frame };
        add(&mut filling);
        self.total = filling.total;
    }

    /// For batches that are often empty, and all have the flags of `tag`. They are dropped if all are.
    #[inline(always)]
    pub fn fill(&mut self, tag: Tag, add: impl FnOnce(&mut Filling<B>)) {
        let (first, total) = (self.len(), self.total);
        self.filling(add);
        if self.total > total {
            self.common &= tag.flags();
        } else {
            // Unlike `truncate`, this is inlined.
            while self.batches.len() > first {
                self.batches.pop();
            }
        }
    }

    /// Says what sort of choices one operation has added.
    #[inline(always)]
    pub fn classify(&mut self, class: u64, family: u64) {
        self.suspects |= self.classes & class | self.earlier & family;
        self.classes |= class;
        self.families |= family;
    }

    /// The batches from `first` on, to be changed.
    #[inline(always)]
    pub fn revise(&mut self, first: usize) -> &mut [Batch<B>] {
        self.is_stale = true;
        &mut self.batches[first..]
    }

    /// Notes where to go if nothing more is offered, unless there is such a place already.
    #[inline(always)]
    pub fn or_else(&mut self, fallback: Address) -> bool {
        self.fallback.is_none() && self.fallback.replace((fallback, self.len())).is_none()
    }

    /// That place, if nothing has been offered since.
    #[inline(always)]
    pub fn fall_back(&mut self) -> Option<Address> {
        let length = self.len();
        self.fallback.take_if(|(_, first)| *first == length).map(|(fallback, _)| fallback)
    }

    pub fn truncate(&mut self, length: usize) {
        self.is_stale |= length < self.len();
        self.batches.truncate(length);
    }

    #[inline(always)]
    pub fn count(&mut self) {
        if self.is_stale {
            self.recount();
        }
    }

    fn recount(&mut self) {
        let (mut total, mut common, mut length) = (0, u8::MAX, 0);
        let batches = &mut self.batches[..];
        for place in 0..batches.len() {
            let batch = batches[place];
            let is_kept = batch.targets.any();
            common &= batch.tag.flags() | u8::from(is_kept).wrapping_sub(1);
            batches[length] = Batch { first_place: total, ..batch };
            total += batch.targets.count();
            length += usize::from(is_kept);
        }
        self.batches.truncate(length);
        (self.total, self.common, self.is_stale) = (total, common, false);
    }

    #[inline(always)]
    pub fn random(&self, rng: &mut Rng) -> Step<B> {
        self.nth(rng.below(self.total as usize) as u32)
    }

    /// The choice that has `skipped` others before it.
    #[inline(always)]
    pub fn nth(&self, skipped: u32) -> Step<B> {
        let batches = &self.batches[..];
        // Counting has no branch that depends on the draw.
        let reached = match batches {
            [_] => 1,
            [_, second] => 1 + usize::from(second.first_place <= skipped),
            _ if batches.len() <= 24 => {
                batches.iter().fold(0, |count, it| count + usize::from(it.first_place <= skipped))
            }
            _ => batches.partition_point(|batch| batch.first_place <= skipped),
        };
        let batch = &batches[reached - 1];
        batch.step(batch.targets.nth(skipped - batch.first_place))
    }
}
