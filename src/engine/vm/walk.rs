//! Follows choices to the end of the turn.

use rustc_hash::FxHashSet;

use super::batch::{Batch, Step, Tag, flag};
use super::frame::{Frame, RouteKey, Scores, Trace};
use super::machine::Machine;
use super::node::Node;
use super::quiet::LastProviso;
use crate::decision::{Halt, mix};
use crate::engine::Width;
use crate::engine::compiler::Code;
use crate::limits;

/// Is given a batch of choices that are each one legal turn, with their frame. Returns whether it
/// wants more.
pub type Visitor<'a, B> = &'a mut dyn FnMut(&Frame<B>, &Batch<B>) -> bool;

impl<B: Width> Machine<'_, B> {
    /// Work is counted by size, to bound memory.
    #[inline(always)]
    pub(super) fn work_of_copying(&self, frame: &Frame<B>) -> usize {
        let lists = size_of_val(frame.state.buried())
            + size_of_val(&frame.notes[..])
            + size_of_val(&frame.scores[..]);
        self.exe.frame_work + lists / limits::BYTES_PER_STEP
    }

    /// Adds to `child` the frame after a choice, and returns its place.
    #[inline(always)]
    fn choose(&self, child: &mut Node<B>, frame: &Frame<B>, step: Step<B>) -> usize {
        self.mark_turn(frame);
        let place = child.kept;
        child.reserve(place);
        let made = &mut child.frames[place];
        made.copy_from(frame, &self.code().registers);
        made.trace = Trace { root: place as u32, ..Trace::default() };
        self.make(made, step);
        place
    }

    /// Fills `child` with all that follows one choice.
    #[inline(never)]
    pub(super) fn develop(&self, child: &mut Node<B>, frame: &Frame<B>, step: Step<B>) {
        child.clear();
        self.fuel.spend(self.work_of_copying(frame));
        self.choose(child, frame, step);
        self.run(child, 0, self.template(step.template).next);
        self.close(child);
    }

    /// The same for some choices of `node` that have one text, each with its route.
    pub(super) fn develop_all(
        &self,
        child: &mut Node<B>,
        node: &Node<B>,
        steps: &[(Step<B>, RouteKey)],
    ) {
        let mut seen = FxHashSet::default();
        child.clear();
        for (&(step, route), choice) in steps.iter().zip(0..) {
            let (frame, next) =
                (&node.frames[step.frame as usize], self.template(step.template).next);
            if !self.fuel.spend(self.work_of_copying(frame)) {
                break;
            }
            let place = self.choose(child, frame, step);
            child.frames[place].trace = Trace { route, choice, ..child.frames[place].trace };
            let key = || child.frames[place].key(self.engine, &self.code().registers);
            if steps.len() == 1 || seen.insert(mix(key(), next.into())) {
                self.run(child, place, next);
            }
        }
        self.close(child);
    }

    /// Lends a node for one more decision of a turn, unless that is too many.
    #[inline(always)]
    pub(super) fn deeper<T>(&self, work: impl FnOnce(&mut Node<B>) -> T) -> Option<T> {
        let (depth, left) = (self.pool.depth.get(), self.pool.follows_left.get());
        if depth >= limits::DECISIONS_PER_TURN || left == 0 {
            self.fuel.stop(if left == 0 { Halt::TooMany } else { Halt::TooLong });
        }
        if self.fuel.is_spent() {
            return None;
        }
        self.pool.depth.set(depth + 1);
        let result = self.with_node(work);
        self.pool.depth.set(depth);
        Some(result)
    }

    /// Lends the node that follows a choice, if there is the work to spare.
    #[inline(always)]
    pub(super) fn following<T>(
        &self,
        frame: &Frame<B>,
        step: Step<B>,
        work: impl FnOnce(&mut Node<B>) -> T,
    ) -> Option<T> {
        self.deeper(|child| {
            self.develop(child, frame, step);
            work(child)
        })
    }

    /// Whether some choice from the batch `first` on can finish the turn, with the `best` values.
    #[inline(always)]
    pub(super) fn any_from(&self, node: &Node<B>, first: usize, best: &[i32]) -> bool {
        let batches = &node.offers.batches[first..];
        let is_sure = |batch: &Batch<B>| batch.tag.is(flag::SURE) && batch.targets.any();
        best.is_empty() && batches.iter().any(is_sure) || self.any_of(node, batches, best)
    }

    #[inline(never)]
    pub(super) fn any_of(&self, node: &Node<B>, batches: &[Batch<B>], best: &[i32]) -> bool {
        let frame = |batch: &Batch<B>| &node.frames[batch.frame as usize];
        let open = || batches.iter().filter(|it| it.targets.any() && !frame(it).falls_short(best));
        open().any(|batch| batch.tag.is(flag::SURE))
            || open().any(|batch| {
                let mut steps = batch.steps().take_while(|_| !self.fuel.is_spent());
                steps.any(|step| self.can_finish(frame(batch), step, best))
            })
    }

    pub(super) fn can_finish(&self, frame: &Frame<B>, step: Step<B>, best: &[i32]) -> bool {
        let machine = Machine { seeks_any: best.is_empty(), ..*self };
        let is_safe = self.is_reckless || self.engine.royal_layers.is_empty();
        is_safe && best.is_empty() && !self.template(step.template).flow.may_fail
            || machine
                .following(frame, step, |child| machine.any_from(child, 0, best))
                .unwrap_or(false)
    }

    /// Visits each turn that can be finished once, whatever its values. Returns whether it got through.
    pub(super) fn walk(&self, node: &Node<B>, visit: Visitor<B>) -> bool {
        if node.offers.overlap {
            return self.walk_together(node, visit);
        }
        let last = &mut None;
        node.offers.batches.iter().all(|batch| self.walk_batch(node, batch, last, visit))
    }

    #[inline(always)]
    fn walk_batch(
        &self,
        node: &Node<B>,
        batch: &Batch<B>,
        last: &mut Option<LastProviso<B>>,
        visit: Visitor<B>,
    ) -> bool {
        let frame = &node.frames[batch.frame as usize];
        if batch.tag.is(flag::SURE) {
            return batch.targets.is_empty() || visit(frame, batch);
        }
        if !self.template(batch.tag.template()).flow.forks {
            let targets = self.assured(frame, batch, last);
            let sure = Batch { targets, tag: batch.tag.with(flag::SURE), ..*batch };
            let rest = Batch { targets: batch.targets & !targets, ..*batch };
            return (targets.is_empty() || visit(frame, &sure))
                && (rest.targets.is_empty()
                    || self.deeper(|spare| self.try_each(frame, &rest, spare.root(), visit))
                        == Some(true));
        }
        batch.steps().all(|step| {
            self.count_follow();
            self.following(frame, step, |child| self.walk(child, visit)).unwrap_or(false)
        })
    }

    /// The same for choices that have no other after them, which need only a frame to be tried in.
    #[inline(never)]
    fn try_each(
        &self,
        frame: &Frame<B>,
        batch: &Batch<B>,
        trial: &mut Frame<B>,
        visit: Visitor<B>,
    ) -> bool {
        let tag = Tag::new(Code::ENDED, self.template(Code::ENDED));
        let ended = Batch { targets: B::single(0), victims: B::EMPTY, tag, ..*batch };
        for step in batch.steps() {
            self.count_follow();
            self.mark_turn(frame);
            if !self.fuel.spend(self.work_of_copying(frame)) {
                return false;
            }
            trial.copy_from(frame, &self.code().registers);
            if self.attempt(trial, step) && !visit(trial, &ended) {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn count_follow(&self) {
        self.pool.follows_left.set(self.pool.follows_left.get().saturating_sub(1));
    }

    #[inline(never)]
    fn walk_together(&self, node: &Node<B>, visit: Visitor<B>) -> bool {
        let mut keyed = Vec::with_capacity(node.offers.total() as usize);
        for (place, batch) in node.offers.batches.iter().enumerate() {
            keyed.extend(batch.targets.cells().map(|to| (self.prefix(node, batch, to), to, place)));
        }
        keyed.sort_unstable();
        let (mut steps, last) = (Vec::new(), &mut None);
        keyed.chunk_by(|first, second| (first.0, first.1) == (second.0, second.1)).all(|alike| {
            if let [(_, to, place)] = *alike {
                let alone = Batch { targets: B::single(to), ..node.offers.batches[place] };
                return self.walk_batch(node, &alone, last, visit);
            }
            steps.clear();
            steps.extend(
                alike.iter().map(|&(_, to, place)| {
                    (node.offers.batches[place].step(to), RouteKey::default())
                }),
            );
            self.count_follow();
            let walk = |child: &mut Node<B>| {
                self.develop_all(child, node, &steps);
                self.walk(child, visit)
            };
            self.deeper(walk).unwrap_or(false)
        })
    }

    /// The values under `maximise` that a legal turn has.
    pub(super) fn best(&self, node: &Node<B>) -> Scores {
        let mut best = Scores::new();
        if self.code().maximises {
            self.walk(node, &mut |frame, _| {
                if frame.scores > best {
                    best.clone_from(&frame.scores);
                }
                true
            });
        }
        best
    }

    /// Whether each choice is exactly one legal turn.
    #[inline(always)]
    pub(super) fn is_regular(&self, node: &Node<B>) -> bool {
        node.offers.are_turns() && !self.has_rival_scores(node)
    }

    /// Whether its frames may differ in their values under `maximise`.
    #[inline(always)]
    pub(super) fn has_rival_scores(&self, node: &Node<B>) -> bool {
        node.kept > 1 && self.code().maximises
    }

    /// Visits each legal turn once.
    pub(super) fn each_turn(&self, node: &Node<B>, visit: Visitor<B>) -> bool {
        let best = self.best(node);
        self.walk(node, &mut |frame, batch| frame.falls_short(&best) || visit(frame, batch))
    }

    /// Makes `next` the frame after a sure choice of `frame`, with the turn finished.
    #[inline(always)]
    pub(super) fn play_into(&self, next: &mut Frame<B>, frame: &Frame<B>, step: Step<B>) {
        if frame.is_begun {
            next.copy_from(frame, &self.code().registers);
        } else {
            next.state.copy_from(&frame.state);
            if next.is_begun {
                next.restart(&self.code().registers);
            }
        }
        self.play(next, step);
    }
}
