//! One decision's frames and offers, and the spare ones that save allocating them.

use std::cell::{Cell, RefCell};

use super::batch::Batch;
use super::frame::{Frame, Recalled, Trace};
use super::offers::Offers;
use crate::engine::Width;
use crate::engine::compiler::{Address, Index, Num, Registers, Set};

/// All the ways in which a turn may have come to one decision.
#[derive(Clone)]
pub struct Node<B: Width> {
    /// It starts from the first. Those from `kept` on are spare.
    pub frames: Vec<Frame<B>>,
    pub kept: usize,
    pub offers: Offers<B>,
    pub pending: Vec<Pending<B>>,
    /// It is the first of its turn.
    pub is_opening: bool,
    /// The throw that comes before any decision, with the frame that has come to it.
    pub throw: Option<(Index, usize)>,
}

/// A branch that is still to be run, from a frame and an address.
#[derive(Clone, Copy)]
pub struct Pending<B> {
    pub frame: usize,
    pub next: Address,
    pub branch: Later<B>,
}

#[derive(Clone, Copy)]
pub enum Later<B> {
    Always,
    /// Unless a batch from this one on can finish the turn.
    Unless(usize),
    Parts {
        var: Set,
        rest: B,
        of: B,
        unit: Index,
    },
    Numbers {
        var: Num,
        low: i32,
        high: i32,
    },
}

impl<B: Width> Node<B> {
    pub fn new(frame: Frame<B>) -> Self {
        let mut offers = Offers::default();
        offers.clear();
        Node {
            frames: vec![frame],
            kept: 0,
            offers,
            pending: Vec::new(),
            is_opening: false,
            throw: None,
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.offers.clear();
        (self.kept, self.is_opening, self.throw) = (0, false, None);
    }

    #[inline(always)]
    pub fn root(&mut self) -> &mut Frame<B> {
        &mut self.frames[0]
    }

    /// Becomes the decision that has some of the batches of `other`.
    pub fn adopt(&mut self, other: &Self, batches: &[Batch<B>], registers: &Registers) {
        self.clear();
        for (place, frame) in other.frames[..other.kept].iter().enumerate() {
            self.reserve(place);
            self.frames[place].copy_from(frame, registers);
            self.frames[place].trace = frame.trace;
        }
        self.offers.batches.extend_from_slice(batches);
        self.offers.revise(0);
        self.offers.count();
        (self.kept, self.offers.overlap) = (other.kept, other.offers.overlap);
    }

    /// Forgets what was said with the last choice.
    pub fn forget_text(&mut self) {
        for frame in &mut self.frames[..self.kept] {
            frame.trace =
                Trace { signature: 0, route: Default::default(), word_prompt: None, ..frame.trace };
            frame.notes.clear();
        }
    }

    /// Makes sure that there is a frame at `place`, which is at most one past the last.
    #[inline(always)]
    pub fn reserve(&mut self, place: usize) {
        if place == self.frames.len() {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.frames.push(self.frames[0].clone());
    }
}

/// A value that a memo has given, after that memo and the set that it follows from.
type Recent<B> = ((Index, B), Recalled<B>);

/// What one thread keeps for one program.
pub struct Pool<B: Width> {
    #[expect(clippy::vec_box, reason = "a node is lent and given back without being moved")]
    pub(super) spare: RefCell<Vec<Box<Node<B>>>>,
    /// How many decisions of one turn are being followed, each within the last.
    pub(super) depth: Cell<usize>,
    /// How many more choices may be followed, where there is a bound on that.
    pub(super) follows_left: Cell<usize>,
    pub(super) recent: RefCell<Vec<Recent<B>>>,
}

impl<B: Width> Default for Pool<B> {
    fn default() -> Self {
        Pool {
            spare: RefCell::default(),
            recent: RefCell::default(),
            depth: Cell::new(0),
            follows_left: Cell::new(usize::MAX),
        }
    }
}
