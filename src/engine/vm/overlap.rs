//! Finds the choices that are one move, though different branches of a rule offer them.

use smallvec::SmallVec;

use super::batch::{Batch, Tag, flag};
use super::machine::Machine;
use super::node::Node;
use crate::bits::Cell;
use crate::decision::mix;
use crate::engine::Width;
use crate::engine::compiler::{ActionKind, Code, END, Template};

/// How many batches back a repeat is looked for.
const NEARBY: usize = 24;

impl<B: Width> Machine<'_, B> {
    /// Finishes a node once all its branches have been run.
    #[inline(always)]
    pub(super) fn close(&self, node: &mut Node<B>) {
        self.mark_end(&node.frames[0]);
        if node.offers.suspects != 0 {
            self.look_for_overlap(node);
        }
        node.offers.count();
    }

    /// What the text of a batch's choices has in common, with what has been said before them.
    /// The choice that ends on `to` stands for those that start where it does.
    #[inline]
    pub(super) fn prefix(&self, node: &Node<B>, batch: &Batch<B>, to: Cell) -> u64 {
        let (template, trace) =
            (self.template(batch.tag.template()), &node.frames[batch.frame as usize].trace);
        let piece = match template.does {
            ActionKind::Travel => 1 << 20 | batch.tag.origin(to),
            ActionKind::Place => 2 << 20 | template.kind << 8 | template.owner,
            ActionKind::Pick => 3 << 20,
            // Those that are alike have been made one already.
            ActionKind::Idle | ActionKind::Ended => 4 << 20,
        };
        let ending = if piece == 4 << 20 { u64::from(batch.first_place) << 32 } else { 0 };
        mix(
            trace.signature ^ trace.route.victims,
            ending | (piece as u64) << 8 | u64::from(batch.tag.form()),
        )
    }

    #[inline(never)]
    fn look_for_overlap(&self, node: &mut Node<B>) {
        // One turn is as good as two that are alike.
        if self.seeks_any {
            return;
        }
        self.mark_turn(&node.frames[0]);
        let suspects = node.offers.suspects;
        if suspects & Template::ENDINGS != 0 {
            self.merge_endings(node);
        }
        if suspects & !Template::ENDINGS == 0 {
            return;
        }
        // Two moves between the same squares may leave different things behind, or pass different squares.
        if !self.engine.rules.has_stacks && self.engine.rules.layers.en_passant.is_none() {
            self.drop_repeats(node);
        }
        let mut keyed = SmallVec::<[(u64, B); 16]>::new();
        let is_suspect = |batch: &&Batch<B>| {
            self.template(batch.tag.template()).class & suspects & !Template::ENDINGS != 0
        };
        let (mut once, mut twice, mut all_shift) = (B::EMPTY, B::EMPTY, true);
        for batch in node.offers.batches.iter().filter(is_suspect) {
            (once, twice) = (once | batch.targets, twice | once & batch.targets);
            all_shift &= batch.tag.is(flag::SHIFTED);
        }
        for batch in
            node.offers.batches.iter().filter(|it| it.targets.meets(twice) && is_suspect(it))
        {
            let targets = batch.targets & twice;
            // Two shifts start alike on one target only if they do so on all.
            if batch.tag.is(flag::SHIFTED) && !all_shift {
                keyed.extend(
                    targets.cells().map(|to| (self.prefix(node, batch, to), B::single(to))),
                );
            } else {
                keyed.push((self.prefix(node, batch, 0), targets));
            }
        }
        keyed.sort_unstable_by_key(|&(key, _)| key);
        node.offers.overlap = keyed.chunk_by(|first, second| first.0 == second.0).any(|alike| {
            let all = alike.iter().fold(B::EMPTY, |all, it| all | it.1);
            alike.len() > 1 && all.count() < alike.iter().map(|it| it.1.count()).sum()
        });
    }

    /// Drops the choices that an earlier batch of their frame has, with the same steps after them.
    fn drop_repeats(&self, node: &mut Node<B>) {
        let is_same = |first: &Batch<B>, second: &Batch<B>| {
            let (ours, theirs) = (first.tag.template(), second.tag.template());
            first.tag.is_like(second.tag)
                && (first.frame, first.victims) == (second.frame, second.victims)
                && self.template(ours).does_the_same_as(self.template(theirs))
        };
        for place in 1..node.offers.len() {
            let (earlier, batch) = (
                &node.offers.batches[place.saturating_sub(NEARBY)..place],
                &node.offers.batches[place],
            );
            let repeated =
                earlier.iter().find(|it| it.targets.meets(batch.targets) && is_same(it, batch));
            if let Some(&Batch { targets, .. }) = repeated {
                node.offers.revise(place)[0].targets &= !targets;
            }
        }
    }

    /// Carries out the steps that were put off, and keeps one of the endings that are alike.
    fn merge_endings(&self, node: &mut Node<B>) {
        let mut ended = SmallVec::<[usize; 4]>::new();
        for place in 0..node.offers.len() {
            let batch = node.offers.batches[place];
            match self.template(batch.tag.template()).does {
                _ if batch.targets.is_empty() => {}
                ActionKind::Ended => ended.push(place),
                ActionKind::Idle => {
                    let copy = self.branch_off(node, batch.frame as usize, END);
                    let copy = copy.filter(|&it| self.attempt(&mut node.frames[it], batch.step(0)));
                    let tag = Tag::new(Code::ENDED, self.template(Code::ENDED));
                    node.offers.revise(place)[0] = match copy {
                        Some(copy) => Batch { frame: copy as u32, tag, ..batch },
                        None => Batch { targets: B::EMPTY, ..batch },
                    };
                    node.kept = copy.map_or(node.kept, |copy| copy + 1);
                    ended.extend(copy.map(|_| place));
                }
                ActionKind::Travel | ActionKind::Place | ActionKind::Pick => {}
            }
        }
        if ended.len() > 1 {
            let mut seen = rustc_hash::FxHashSet::default();
            for place in ended {
                let frame = &node.frames[node.offers.batches[place].frame as usize];
                if !seen.insert(frame.outcome(self.engine)) {
                    node.offers.revise(place)[0].targets = B::EMPTY;
                }
            }
        }
    }
}
