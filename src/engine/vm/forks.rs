//! Runs every branch of a rule as far as its next choice.

use super::batch::{Tag, flag};
use super::frame::{Frame, Trace};
use super::machine::{Exit, Machine};
use super::node::{Later, Node, Pending};
use crate::engine::Width;
use crate::engine::compiler::{Address, Code, Fork, Index, Note, Op, Template, View};

impl<B: Width> Machine<'_, B> {
    /// Adds to `node` all that its frame `at` offers from `next` on.
    #[inline(always)]
    pub(super) fn run(&self, node: &mut Node<B>, at: usize, next: Address) {
        let exit = self.advance(node, at, next);
        self.run_on(node, at, exit);
    }

    /// The same, once the frame has come to `exit`.
    #[inline(always)]
    pub(super) fn run_on(&self, node: &mut Node<B>, at: usize, exit: Exit) {
        if exit != Exit::Stopped || node.offers.fallback.is_some() {
            self.run_branches(node, at, exit);
        }
    }

    #[inline(always)]
    fn advance(&self, node: &mut Node<B>, at: usize, next: Address) -> Exit {
        let first = node.offers.len();
        node.offers.enter(at);
        let exit = self.exec(&mut node.frames[at], next, Some(&mut node.offers));
        self.accept(node, at, first);
        exit
    }

    /// Takes in the batches from `first` on, which the frame `at` has offered.
    #[inline(always)]
    pub(super) fn accept(&self, node: &mut Node<B>, at: usize, first: usize) {
        if node.offers.len() > first {
            node.kept = node.kept.max(at + 1);
            if self.exe.has_hazards {
                self.vet(&mut node.frames[at], &mut node.offers, first);
            }
        }
    }

    #[inline(never)]
    fn run_branches(&self, node: &mut Node<B>, mut at: usize, mut exit: Exit) {
        let mut looked_at = 0;
        loop {
            if let Some((next, first)) = node.offers.fallback.take() {
                let branch = self.otherwise(&node.frames[at], first);
                node.pending.push(Pending { frame: at, next, branch });
            }
            let mut onward = match exit {
                Exit::Stopped | Exit::Held => None,
                Exit::Ended => {
                    self.offer_end(node, at);
                    None
                }
                Exit::At(fork) => self.fork(node, at, fork),
            };
            if self.seeks_any {
                let fresh = &node.offers.batches[looked_at..];
                if fresh.iter().any(|batch| batch.tag.is(flag::SURE) && batch.targets.any()) {
                    return node.pending.clear();
                }
                looked_at = node.offers.len();
            }
            while onward.is_none() && !node.pending.is_empty() && !self.fuel.is_spent() {
                onward = self.resume(node);
            }
            let Some((frame, next)) = onward else { return node.pending.clear() };
            (at, exit) = (frame, self.advance(node, frame, next));
        }
    }

    pub(super) fn offer_end(&self, node: &mut Node<B>, at: usize) {
        node.kept = node.kept.max(at + 1);
        node.offers.enter(at);
        node.offers.push(Tag::new(Code::ENDED, self.template(Code::ENDED)), B::single(0));
        node.offers.classify(Template::ENDINGS, Template::ENDINGS);
    }

    /// Returns the frame and the address at which to go on, if there are any.
    fn fork(&self, node: &mut Node<B>, at: usize, address: Address) -> Option<(usize, Address)> {
        let Op::Fork(fork) = self.code().ops[address as usize] else { return None };
        let (frame, onward) = (&mut node.frames[at], address + 1);
        let (next, branch) = match fork {
            Fork::Copy { is_root } => {
                let copy = self.branch_off(node, at, address)?;
                if is_root {
                    let trace = node.frames[at].trace;
                    let root = if trace.is_branched { trace.root } else { copy as u32 };
                    node.frames[copy].trace = Trace { root, ..trace };
                }
                return Some((copy, onward));
            }
            Fork::Throw { throw } => {
                self.come_to(node, at, throw);
                return None;
            }
            Fork::EndPlacing => {
                self.engine.finish_placing(&mut frame.state);
                self.offer_end(node, at);
                return None;
            }
            Fork::Or(next) => (next, Later::Always),
            Fork::Otherwise(next) => (next, self.otherwise(frame, node.offers.len())),
            Fork::EachPart { var, of, unit } => {
                let of = frame.sets[usize::from(of)];
                (onward, Later::Parts { var, rest: of, of, unit })
            }
            Fork::EachNumber { var, low, high } => {
                let [low, high] = [low, high].map(|it| frame.numbers[usize::from(it)]);
                (onward, Later::Numbers { var, low, high })
            }
        };
        frame.trace.is_branched = true;
        node.pending.push(Pending { frame: at, next, branch });
        matches!(fork, Fork::Or(_) | Fork::Otherwise(_)).then_some((at, onward))
    }

    /// When to run the alternative to the batches from `first` on.
    fn otherwise(&self, frame: &Frame<B>, first: usize) -> Later<B> {
        // A capture that a player would have to make does not stop them from giving check.
        let is_free = self.is_reckless && self.code().turns[frame.state.mover()].compels_capture;
        if self.seeks_any || is_free { Later::Always } else { Later::Unless(first) }
    }

    /// Takes the next branch that is pending.
    fn resume(&self, node: &mut Node<B>) -> Option<(usize, Address)> {
        let Pending { frame: at, next, branch } = node.pending.pop()?;
        let again = |branch| Pending { frame: at, next, branch };
        match branch {
            Later::Always => Some((at, next)),
            Later::Unless(first) if self.any_from(node, first, &[]) => None,
            Later::Unless(first) => {
                node.offers.truncate(first);
                Some((at, next))
            }
            Later::Parts { rest, .. } if rest.is_empty() => None,
            Later::Parts { var, rest, of, unit } => {
                let part = self.part(&node.frames[at].state, rest.first(), of, unit);
                node.pending.push(again(Later::Parts { var, rest: rest & !part, of, unit }));
                let copy = self.branch_off(node, at, next - 1)?;
                node.frames[copy].sets[usize::from(var)] = part;
                Some((copy, next))
            }
            Later::Numbers { low, high, .. } if low > high => None,
            Later::Numbers { var, low, high } => {
                if low < high {
                    node.pending.push(again(Later::Numbers { var, low: low + 1, high }));
                }
                let copy = self.branch_off(node, at, next - 1)?;
                node.frames[copy].numbers[usize::from(var)] = low;
                Some((copy, next))
            }
        }
    }

    /// The place of a new copy of the frame `at`, if there is the work to spare.
    #[inline]
    pub(super) fn branch_off(&self, node: &mut Node<B>, at: usize, fork: Address) -> Option<usize> {
        if !self.fuel.spend(self.work_of_copying(&node.frames[at])) {
            self.blame(fork);
            return None;
        }
        let place = node.kept.max(at + 1);
        node.reserve(place);
        let (earlier, later) = node.frames.split_at_mut(place);
        let (frame, copy) = (&earlier[at], &mut later[0]);
        copy.copy_from(frame, &self.code().registers);
        copy.trace = Trace { is_branched: true, ..frame.trace };
        if !frame.notes.is_empty() {
            copy.notes.clone_from(&frame.notes);
        }
        Some(place)
    }

    /// Stops a turn at a throw, if something can come up.
    fn come_to(&self, node: &mut Node<B>, at: usize, index: Index) {
        let (frame, toss) = (&mut node.frames[at], &self.code().throws[index as usize]);
        if !self.can_throw(frame, toss) {
            return;
        }
        let trace = frame.trace;
        let is_awaited = node.is_opening && !trace.is_branched && trace.signature == 0;
        if !is_awaited {
            // Where the rules have branched, to throw is the player's choice.
            if trace.is_branched && trace.signature == 0 && self.code().view == View::Decisions {
                self.note(frame, Note::Word(toss.word));
            }
            self.bound_stacks(frame);
            self.keep(frame, toss, false);
        }
        if self.may_stop(frame) {
            node.throw = is_awaited.then_some((index, at));
            self.offer_end(node, at);
        }
    }
}
