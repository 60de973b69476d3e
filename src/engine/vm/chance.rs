//! Throws.

use super::frame::Frame;
use super::machine::{Exit, Machine};
use super::node::Node;
use crate::engine::Width;
use crate::engine::compiler::{Fork, Op, Toss};

impl<'a, B: Width> Machine<'a, B> {
    /// The throw that a turn comes to before any decision, with the frame that has come to it.
    #[inline(always)]
    pub fn awaited<'n>(&self, node: &'n Node<B>) -> Option<(&'n Frame<B>, &'a Toss)> {
        node.throw.map(|(toss, frame)| (&node.frames[frame], &self.code().throws[toss as usize]))
    }

    /// The results that can come up, by their places among those of the dice, with their weights.
    pub fn results(
        &self,
        frame: &Frame<B>,
        toss: &Toss,
    ) -> impl Iterator<Item = (usize, u32)> + Clone {
        let (engine, dice) = (self.engine, toss.throw.dice);
        let is_allowed = move |result: usize, until| {
            self.with_copy(frame, |node| {
                engine.throw(&mut node.root().state, dice, result);
                self.holds(node.root(), until)
            })
        };
        let results = 0..engine.rules.dice[dice].throws.len();
        results.map(move |it| (it, engine.weight(&frame.state, dice, it))).filter(
            move |&(result, weight)| {
                weight > 0 && toss.until.is_none_or(|it| is_allowed(result, it))
            },
        )
    }

    pub(super) fn can_throw(&self, frame: &Frame<B>, toss: &Toss) -> bool {
        self.results(frame, toss).next().is_some()
    }

    /// Stops a turn before a throw, or after it.
    pub(super) fn keep(&self, frame: &mut Frame<B>, toss: &Toss, is_made: bool) {
        let numbers = std::mem::take(&mut frame.numbers);
        frame.mutator(self.engine).keep(&numbers, &toss.throw, is_made);
        (frame.numbers, frame.is_begun) = (numbers, true);
    }

    /// A player who is in check may still throw first, and answer it afterwards.
    pub(super) fn may_stop(&self, frame: &Frame<B>) -> bool {
        frame.progress.moved == 0 || self.is_reckless || !self.in_check(frame, frame.state.mover())
    }

    /// Makes `next` the frame after a result, and after the steps that follow it if they leave nothing
    /// to decide.
    pub fn throw(&self, (frame, toss): (&Frame<B>, &Toss), result: usize, next: &mut Frame<B>) {
        let show = |next: &mut Frame<B>| {
            next.copy_from(frame, &self.code().registers);
            next.trace = Default::default();
            self.engine.throw(&mut next.state, toss.throw.dice, result);
        };
        show(next);
        if toss.may_go_straight {
            if self.goes_straight(next, toss) && next.trace.signature == 0 {
                return;
            }
            show(next);
        }
        self.keep(next, toss, true);
    }

    fn goes_straight(&self, frame: &mut Frame<B>, toss: &Toss) -> bool {
        let exit = self.exec(frame, toss.after, None);
        let Exit::At(fork) = exit else { return exit == Exit::Ended };
        let Op::Fork(Fork::Throw { throw }) = self.code().ops[fork as usize] else { return false };
        let toss = &self.code().throws[throw as usize];
        self.can_throw(frame, toss) && {
            self.bound_stacks(frame);
            self.keep(frame, toss, false);
            self.may_stop(frame)
        }
    }
}
