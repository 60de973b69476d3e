//! The moves of a position without their text, for searching and counting.

use super::batch::{Batch, Step};
use crate::bits::Cell;
use crate::engine::{State, Width};

/// A buffer that is filled again for each position. It holds batches from the fast generator, or
/// else whole positions from the plain evaluator.
pub struct Moves<B: Width> {
    batches: Vec<Batch<B>>,
    successors: Vec<State<B>>,
    total: u32,
}

impl<B: Width> Default for Moves<B> {
    fn default() -> Self {
        Moves { batches: Vec::new(), successors: Vec::new(), total: 0 }
    }
}

/// Fills a buffer with the count kept in a register.
pub struct Filling<'a, B: Width> {
    moves: &'a mut Moves<B>,
    total: u32,
}

impl<B: Width> Filling<'_, B> {
    #[inline(always)]
    pub fn push(&mut self, batch: Batch<B>) {
        self.total += batch.targets.count();
        self.moves.batches.push(Batch { total: self.total, ..batch });
    }

    /// Returns whether there is any move.
    #[inline(always)]
    pub fn finish(self) -> bool {
        self.moves.total = self.total;
        self.total > 0
    }
}

impl<B: Width> Moves<B> {
    #[inline(always)]
    pub(super) fn fill(&mut self) -> Filling<'_, B> {
        self.clear();
        Filling { moves: self, total: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.total as usize
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.batches.clear();
        self.total = 0;
        if !self.successors.is_empty() {
            self.successors.clear();
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, batch: Batch<B>) {
        let mut filling = Filling { total: self.total, moves: self };
        filling.push(batch);
        filling.finish();
    }

    pub(super) fn mark(&self) -> usize {
        self.batches.len()
    }

    pub(super) fn rewind(&mut self, mark: usize) {
        self.batches.truncate(mark);
        self.total = self.batches.last().map_or(0, |batch| batch.total);
    }

    /// Whether a batch since `mark` has this capture.
    pub(super) fn has_since(&self, mark: usize, to: Cell, victims: B) -> bool {
        self.batches[mark..].iter().any(|batch| {
            batch.victims == victims
                && batch.targets.cells().any(|target| Cell::from(batch.step(target).to) == to)
        })
    }

    /// Among captures by one-square pieces, keeps those that take the most.
    pub(super) fn keep_longest_captures(&mut self) {
        let taken =
            |batch: &Batch<B>| if batch.targets.any() { batch.victims.count().max(1) } else { 0 };
        let most = self.batches.iter().map(taken).max();
        self.total = 0;
        self.batches.retain_mut(|batch| {
            let kept = Some(taken(batch)) == most;
            self.total += if kept { batch.targets.count() } else { 0 };
            batch.total = self.total;
            kept
        });
    }

    /// The batch that has the move at `index`, if it is one of the fast generator's.
    #[inline(always)]
    pub fn batch(&self, index: usize) -> Option<&Batch<B>> {
        // Counting has no branch to mispredict, which a search of so few batches would.
        let earlier = self.batches.iter().map(|batch| usize::from(batch.total as usize <= index));
        self.batches.get(earlier.sum::<usize>())
    }

    #[inline(always)]
    pub fn step(&self, index: usize) -> Option<Step<B>> {
        let batch = self.batch(index)?;
        Some(batch.step(batch.targets.nth(index as u32 + batch.targets.count() - batch.total)))
    }

    /// Whether some capture more than what they land on.
    #[inline(always)]
    pub fn has_victims(&self) -> bool {
        self.batches.iter().any(|batch| batch.victims.any())
    }

    /// All the fast generator's moves, in order.
    #[inline(always)]
    pub fn steps(&self) -> impl Iterator<Item = Step<B>> {
        self.batches.iter().flat_map(|batch| batch.targets.cells().map(|target| batch.step(target)))
    }

    /// Visits those that end on `wanted` or capture on the way, each with its index. Of the moves that
    /// share a first part, it visits one.
    #[inline(always)]
    pub fn each_first_onto(&self, wanted: B, mut visit: impl FnMut(usize, Step<B>)) {
        let mut first = 0;
        for batch in &self.batches {
            let wanted = if batch.victims.any() { !B::EMPTY } else { wanted };
            // One call of `visit`, so that it is compiled once.
            let (mut targets, mut index) = (batch.targets, first);
            let mut onto = wanted;
            if batch.is_second_part() && targets.any() {
                let step = batch.step(targets.first());
                targets = B::single(step.second.into());
                onto = if wanted.has(step.to.into()) { targets } else { B::EMPTY };
            }
            while targets.meets(onto) {
                if onto.has(targets.first()) {
                    visit(index, batch.step(targets.first()));
                }
                (targets, index) = (targets.without_first(), index + 1);
            }
            first = batch.total as usize;
        }
    }

    /// Holds whole positions instead of batches.
    pub fn set_successors(&mut self, successors: impl IntoIterator<Item = State<B>>) {
        self.clear();
        self.successors.extend(successors);
        self.total = self.successors.len() as u32;
    }

    /// The positions after the plain evaluator's moves.
    pub fn successors(&self) -> &[State<B>] {
        &self.successors
    }
}
