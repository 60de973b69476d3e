//! Counts work, so that no rule can hang, and so that a limit is heard in the middle of one.

use std::cell::Cell;

use super::{Halt, Limit};
use crate::diagnostic::Span;
use crate::limits;

/// The steps between two looks at the limit: some microseconds, and at worst a millisecond or two.
const SLICE: i64 = 2000;

/// Once it is spent every loop stops, and the result is void.
pub struct Fuel {
    /// Of this slice. It is above zero unless the fuel is spent.
    left: Cell<i64>,
    /// All the work that will have been done when `left` is zero.
    granted: Cell<i64>,
    /// All the work that may have been done by the end of the present question.
    ceiling: Cell<i64>,
    spent: Cell<Option<Cause>>,
    depth: Cell<u32>,
    /// With the depth at which it was blamed.
    culprit: Cell<Option<(Span, u32)>>,
    limit: Option<Box<Limit>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// Whichever rule took the work is to blame.
    Ceiling,
    Halt(Halt),
}

impl Default for Fuel {
    fn default() -> Self {
        Fuel::new()
    }
}

impl Fuel {
    #[inline(always)]
    pub fn new() -> Self {
        Fuel {
            left: Cell::new(SLICE),
            granted: Cell::new(SLICE),
            ceiling: Cell::new(limits::WORK_PER_MOVE),
            spent: Cell::new(None),
            depth: Cell::new(0),
            culprit: Cell::new(None),
            limit: None,
        }
    }

    pub fn set_limit(&mut self, limit: Limit) {
        self.limit = Some(Box::new(limit));
        self.renew();
        self.refill();
    }

    pub fn limit(&self) -> Limit {
        self.limit.as_deref().cloned().unwrap_or_default()
    }

    pub fn used(&self) -> u64 {
        (self.granted.get() - self.left.get()) as u64
    }

    /// Starts on another question, which may take the most work that one is allowed.
    #[inline(always)]
    pub fn renew(&self) {
        self.ceiling.set(self.granted.get() - self.left.get() + limits::WORK_PER_MOVE);
        if self.is_spent() {
            self.spent.set(None);
            self.culprit.set(None);
            self.refill();
        }
    }

    /// The same, but only if there is still work to spare, which it returns.
    #[inline(always)]
    pub fn carry_on(&self) -> bool {
        !self.is_spent() && {
            self.renew();
            true
        }
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.left.get() <= 0
    }

    /// Whether there is still work to spare.
    #[inline(always)]
    pub fn spend(&self, work: usize) -> bool {
        self.left.set(self.left.get() - work as i64);
        self.left.get() > 0 || self.refill()
    }

    #[cold]
    #[inline(never)]
    fn refill(&self) -> bool {
        let used = self.used();
        if self.spent.get().is_none() {
            let is_reached = self.limit.as_ref().is_some_and(|limit| limit.is_reached(used));
            let is_over = used as i64 >= self.ceiling.get();
            self.spent.set(
                is_reached
                    .then_some(Cause::Halt(Halt::Stopped))
                    .or(is_over.then_some(Cause::Ceiling)),
            );
        }
        let slice = if self.spent.get().is_some() { 0 } else { SLICE };
        self.left.set(slice);
        self.granted.set(used as i64 + slice);
        slice > 0
    }

    /// Fails if the work is spent, and blames the first span that it was given after that.
    #[inline(always)]
    pub fn check(&self, suspect: Span) -> Result<(), Halt> {
        if self.is_spent() { Err(self.halt(suspect)) } else { Ok(()) }
    }

    #[cold]
    fn halt(&self, suspect: Span) -> Halt {
        if let Some(Cause::Halt(halt)) = self.spent.get() {
            return halt;
        }
        let culprit = self.culprit.get().unwrap_or((suspect, self.depth.get()));
        self.culprit.set(Some(culprit));
        Halt::Overrun(culprit.0)
    }

    /// Works out the rule at `span`. If that takes much of the work and spends it, this rule is
    /// blamed, and not whichever it was trying out at the time.
    #[inline]
    pub fn working_out<T>(&self, span: Span, work: impl FnOnce() -> T) -> T {
        let (before, result) = (self.ceiling.get() - self.used() as i64, work());
        if self.is_spent()
            && before > limits::WORK_PER_MOVE / 100
            && self.culprit.get().is_none_or(|(_, depth)| depth > self.depth.get())
        {
            self.culprit.set(Some((span, self.depth.get())));
        }
        result
    }

    /// Stops all work, unless it has been stopped already.
    #[cold]
    pub fn stop(&self, halt: Halt) {
        self.spent.set(self.spent.get().or(Some(Cause::Halt(halt))));
        self.refill();
    }

    /// Asks a question whose answer may ask another.
    pub fn look_ahead(&self, question: impl FnOnce() -> bool) -> bool {
        if self.depth.get() >= limits::LOOKAHEAD {
            self.spent.set(self.spent.get().or(Some(Cause::Ceiling)));
            self.refill();
        }
        self.depth.set(self.depth.get() + 1);
        let answer = self.spend(1) && question();
        self.depth.set(self.depth.get() - 1);
        answer
    }

    pub fn is_looking_ahead(&self) -> bool {
        self.depth.get() > 0
    }
}
