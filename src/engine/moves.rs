//! The moves of a position without their text, for searching and counting.

use super::fast::{Batch, Generator, Step};
use super::judge::Status;
use super::plain::{Fuel, Machine};
use super::{Ending, Engine, Judging, Overrun, State, Width};
use crate::bits::Cell;
use crate::cpu;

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
    fn clear(&mut self) {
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

    /// The move at `index`, if it is one of the fast generator's.
    #[inline(always)]
    pub fn step(&self, index: usize) -> Option<Step<B>> {
        // Counting has no branch to mispredict, which a search of so few batches would.
        let place = self
            .batches
            .iter()
            .map(|batch| usize::from(batch.total as usize <= index))
            .sum::<usize>();
        let batch = self.batches.get(place)?;
        Some(batch.step(batch.targets.nth(index as u32 + batch.targets.count() - batch.total)))
    }

    /// All the fast generator's moves, in order.
    #[inline(always)]
    pub fn steps(&self) -> impl Iterator<Item = Step<B>> {
        self.batches.iter().flat_map(|batch| batch.targets.cells().map(|target| batch.step(target)))
    }

    /// Visits those of them that end on `wanted` or capture on the way, each with its index.
    #[inline(always)]
    pub fn each_step_onto(&self, wanted: B, mut visit: impl FnMut(usize, Step<B>)) {
        let mut first = 0;
        for batch in &self.batches {
            if batch.victims.any() || batch.targets.meets(wanted) {
                for (index, target) in (first..).zip(batch.targets.cells()) {
                    if batch.victims.any() || wanted.has(target) {
                        visit(index, batch.step(target));
                    }
                }
            }
            first = batch.total as usize;
        }
    }

    /// The positions after the plain evaluator's moves.
    pub fn successors(&self) -> &[State<B>] {
        &self.successors
    }
}

impl<B: Width> Engine<B> {
    /// Fills `moves`, or leaves it empty and says how the game has ended.
    #[inline]
    pub fn expand(
        &self,
        state: &State<B>,
        judging: Judging,
        moves: &mut Moves<B>,
    ) -> Result<Option<Ending>, Overrun> {
        let fast = self.fast();
        if let Some(lean) = fast.lean(self, state)
            && cpu::tuned(
                #[inline(always)]
                || lean[state.mover() & 1].expand(self, state, judging, moves),
            )
        {
            return Ok(None);
        }
        self.expand_generally(state, judging, moves)
    }

    #[inline(never)]
    pub(super) fn expand_generally(
        &self,
        state: &State<B>,
        judging: Judging,
        moves: &mut Moves<B>,
    ) -> Result<Option<Ending>, Overrun> {
        cpu::tuned(
            #[inline(always)]
            || self.generate(state, judging, moves),
        )
    }

    #[inline(always)]
    fn generate(
        &self,
        state: &State<B>,
        judging: Judging,
        moves: &mut Moves<B>,
    ) -> Result<Option<Ending>, Overrun> {
        moves.clear();
        let (fast, fuel) = (self.fast(), Fuel::with_shortcuts());
        match &fast.plans[state.mover()] {
            Some(plan) if self.placement(state).is_none() => {
                Generator { engine: self, fast, plan, state, fuel: &fuel }.run(moves)
            }
            _ => self.expand_plainly(state, &fuel, moves)?,
        }
        if moves.len() > 0
            && !fast.precheck(state).may_end(self, state, judging, &fuel)
            && !fuel.is_spent()
        {
            return Ok(None);
        }
        self.conclude(state, judging, &fuel, moves)
    }

    #[inline(never)]
    fn expand_plainly(
        &self,
        state: &State<B>,
        fuel: &Fuel,
        moves: &mut Moves<B>,
    ) -> Result<(), Overrun> {
        moves.successors.extend(
            Machine::turns(self, state, fuel, false)?.legal.into_iter().map(|turn| turn.state),
        );
        moves.total = moves.successors.len() as u32;
        Ok(())
    }

    #[inline(never)]
    fn conclude(
        &self,
        state: &State<B>,
        judging: Judging,
        fuel: &Fuel,
        moves: &mut Moves<B>,
    ) -> Result<Option<Ending>, Overrun> {
        fuel.check(self.rules.players[state.mover()].turn_span)?;
        let status = self.judge(state, moves.len() == 0, judging, fuel)?;
        if status != Status::Playing {
            moves.clear();
            moves.successors.extend(self.forced(state, status));
            moves.total = moves.successors.len() as u32;
        }
        Ok(if let Status::Over(ending) = status { Some(ending) } else { None })
    }

    /// The position after the move at `index` of those that `expand` found for `state`.
    pub fn play(&self, state: &State<B>, moves: &Moves<B>, index: usize) -> State<B> {
        moves
            .step(index)
            .map_or_else(|| moves.successors[index].clone(), |step| self.after(state, step))
    }

    /// The position after one of the fast generator's moves for `state`.
    #[inline(always)]
    pub fn after(&self, state: &State<B>, step: Step<B>) -> State<B> {
        let mut next = state.clone();
        self.advance(&mut next, step);
        next
    }

    #[inline(never)]
    pub(super) fn advance(&self, state: &mut State<B>, step: Step<B>) {
        let fast = self.fast();
        if let Some(plan) = &fast.plans[state.mover()] {
            cpu::tuned(
                #[inline(always)]
                || plan.play(self, fast, state, step, &Fuel::with_shortcuts()),
            );
        }
    }
}
