//! Choices in batches, which can be counted and sampled without being listed.

use crate::bits::{Bits, Cell};
use crate::engine::compiler::{Index, Template};

/// What is known of a batch's choices.
pub mod flag {
    /// Each starts a fixed number of cells from where it ends.
    pub const SHIFTED: u8 = 1;
    /// Each is exactly one legal turn.
    pub const SURE: u8 = 2;
    /// It captures its `victims`, and not what it lands on.
    pub const EXACT: u8 = 4;
    /// Its `victims` are the squares on which it may then be taken en passant.
    pub const PASSING: u8 = 8;
    /// Each is one legal turn or none, whatever the others are.
    pub const SINGLE: u8 = 16;
}

/// Choices that differ only in where they end.
#[derive(Clone, Copy, Debug)]
pub struct Batch<B> {
    pub targets: B,
    /// As its flags say. For a pick, the set that it picks from.
    pub victims: B,
    /// How many choices the batches before it have.
    pub first_place: u32,
    pub frame: u32,
    pub tag: Tag,
}

/// A template, where a choice starts, the piece's form and the flags, which are stored and loaded as
/// one word.
#[derive(Clone, Copy, Debug)]
pub struct Tag(u64);

/// One choice of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step<B> {
    pub victims: B,
    pub template: Index,
    pub frame: u32,
    pub from: u16,
    pub to: u16,
    pub form: u8,
    pub flags: u8,
}

impl Tag {
    #[inline(always)]
    pub fn new(index: Index, template: &Template) -> Self {
        let is_single = !template.flow.forks && !template.flow.maximises;
        Tag(index.into())
            .with((u8::from(template.is_sure) * flag::SURE) | (u8::from(is_single) * flag::SINGLE))
    }

    #[inline(always)]
    pub fn with(self, flags: u8) -> Self {
        Tag(self.0 | u64::from(flags) << 56)
    }

    #[inline(always)]
    pub fn without(self, flags: u8) -> Self {
        Tag(self.0 & !(u64::from(flags) << 56))
    }

    #[inline(always)]
    pub fn starting(self, from: Cell) -> Self {
        Tag(self.0 | u64::from(from as u16) << 32)
    }

    #[inline(always)]
    pub fn shifted(self, by: i32) -> Self {
        self.starting(by.wrapping_neg() as Cell).with(flag::SHIFTED)
    }

    #[inline(always)]
    pub fn in_form(self, form: usize) -> Self {
        Tag(self.0 | u64::from(form as u8) << 48)
    }

    /// The same choices, with what follows them under `other`.
    #[inline(always)]
    pub fn under(self, other: Tag) -> Self {
        Tag(self.without(flag::SURE | flag::SINGLE).0 >> 32 << 32 | other.0)
    }

    /// Whether the two differ in nothing but their templates.
    #[inline(always)]
    pub fn is_like(self, other: Tag) -> bool {
        (self.0 ^ other.0) >> 32 == 0
    }

    #[inline(always)]
    pub fn template(self) -> Index {
        self.0 as Index
    }

    #[inline(always)]
    pub fn flags(self) -> u8 {
        (self.0 >> 56) as u8
    }

    #[inline(always)]
    pub fn is(self, flags: u8) -> bool {
        self.flags() & flags != 0
    }

    #[inline(always)]
    pub fn form(self) -> u8 {
        (self.0 >> 48) as u8
    }

    /// Where the choice that ends on `target` starts.
    #[inline(always)]
    pub fn origin(self, target: Cell) -> Cell {
        let follows = u16::from(self.flags() & flag::SHIFTED).wrapping_neg();
        (target as u16 & follows).wrapping_add((self.0 >> 32) as u16).into()
    }

    /// How far each choice goes, if that is the same for all.
    #[inline(always)]
    pub fn shift(self) -> Option<i32> {
        self.is(flag::SHIFTED).then(|| -i32::from((self.0 >> 32) as i16))
    }
}

impl<B: Bits> Batch<B> {
    #[inline(always)]
    pub fn step(&self, target: Cell) -> Step<B> {
        Step {
            victims: self.victims,
            template: self.tag.template(),
            frame: self.frame,
            from: self.tag.origin(target) as u16,
            to: target as u16,
            form: self.tag.form(),
            flags: self.tag.flags(),
        }
    }

    /// The targets of its moves that start on some squares.
    #[inline(always)]
    pub fn starting_in(&self, squares: B) -> B {
        match self.tag.shift() {
            Some(by) => self.targets & squares.shifted(by),
            None if squares.has(self.tag.origin(0)) => self.targets,
            None => B::EMPTY,
        }
    }

    #[inline(always)]
    pub fn steps(self) -> impl Iterator<Item = Step<B>> {
        self.targets.cells().map(move |target| self.step(target))
    }
}

impl<B> Step<B> {
    #[inline(always)]
    pub fn is(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }
}
