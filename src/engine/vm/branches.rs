//! Sorts the frames that follow some choices by what the player has done.

use std::ops::Range;

use super::batch::{Batch, Step};
use super::frame::{Frame, RouteKey};
use super::machine::Machine;
use super::node::Node;
use crate::decision::Action;
use crate::engine::Width;
use crate::engine::compiler::{Code, Note};
use crate::engine::numbering::promotion;

/// The legal actions that some frames stand for.
#[derive(Default)]
pub struct Branches<B> {
    pub list: Vec<Branch<B>>,
    batches: Vec<Batch<B>>,
}

pub struct Branch<B> {
    pub action: Action,
    /// The first choice that leads to it, if it has one.
    pub step: Option<Step<B>>,
    /// What can be done after it, among the batches.
    batches: Range<usize>,
}

impl<B: Width> Branches<B> {
    pub fn batches(&self, branch: usize) -> &[Batch<B>] {
        &self.batches[self.list[branch].batches.clone()]
    }

    /// The first frame of a branch.
    pub fn frame<'n>(&self, node: &'n Node<B>, branch: usize) -> &'n Frame<B> {
        &node.frames[self.batches(branch)[0].frame as usize]
    }

    pub fn find(&self, action: Action) -> Option<usize> {
        self.list.iter().position(|branch| branch.action == action)
    }
}

/// Where the frames of a node have come from.
pub enum Source<'a, B: Width> {
    /// They are those of a decision, which end the turn or start it with a word.
    Words,
    /// They follow these choices of a decision, each with its route.
    Choices(&'a Node<B>, &'a [(Step<B>, RouteKey)]),
}

impl<B: Width> Machine<'_, B> {
    /// Whether a batch of a decision is part of an action that chooses no squares.
    #[inline(always)]
    pub(super) fn is_wordy(&self, node: &Node<B>, batch: &Batch<B>) -> bool {
        batch.tag.template() == Code::ENDED
            || node.frames[batch.frame as usize].trace.signature != 0
    }

    pub(super) fn sort(
        &self,
        node: &Node<B>,
        source: &Source<B>,
        best: &[i32],
        found: &mut Branches<B>,
    ) {
        let frame = |batch: &Batch<B>| &node.frames[batch.frame as usize];
        let is_words = matches!(source, Source::Words);
        let mut places = rustc_hash::FxHashMap::default();
        let mut keyed = smallvec::SmallVec::<[_; 8]>::new();
        for (place, batch) in node.offers.batches.iter().enumerate() {
            if batch.targets.any()
                && !frame(batch).falls_short(best)
                && (!is_words || self.is_wordy(node, batch))
            {
                let trace = &frame(batch).trace;
                // Each way to end the turn is an action of its own.
                let ending = (is_words && trace.signature == 0).then_some(place);
                let key = (trace.signature, trace.route, ending);
                let is_alone = node.kept <= 1 && !is_words;
                keyed.push((if is_alone { 0 } else { *places.entry(key).or_insert(place) }, place));
            }
        }
        keyed.sort_unstable();
        found.list.clear();
        found.batches.clear();
        // A decision has some legal action, so an only one needs no proof.
        let is_all = matches!(source, Source::Choices(parent, steps) if steps.len() == parent.offers.total() as usize);
        for alike in keyed.chunk_by(|first, second| first.0 == second.0) {
            let start = found.batches.len();
            found.batches.extend(alike.iter().map(|&(_, place)| node.offers.batches[place]));
            if is_all && alike.len() == keyed.len()
                || self.any_of(node, &found.batches[start..], best)
            {
                let (action, step) = self.name(frame(&found.batches[start]), source);
                found.list.push(Branch { action, step, batches: start..found.batches.len() });
            }
        }
        if found.list.len() > 1 {
            self.number_twins(source, &mut found.list);
        }
    }

    fn name(&self, frame: &Frame<B>, source: &Source<B>) -> (Action, Option<Step<B>>) {
        let numbering = &self.engine.numbering;
        let Source::Choices(parent, steps) = source else {
            let said = self.said(&frame.notes);
            return (
                Action::new(numbering.number(numbering.of_notes(&said), promotion(&said))),
                None,
            );
        };
        let step = steps[frame.trace.choice as usize].0;
        let base = self.base(&parent.frames[step.frame as usize], step);
        let kind =
            |note: &Note| if let Note::Become(kind) = *note { Some(kind.into()) } else { None };
        (Action::new(numbering.number(base, frame.notes.iter().find_map(kind))), Some(step))
    }

    /// Actions that share a number are counted by their victims, and then in the rules' order.
    fn number_twins(&self, source: &Source<B>, branches: &mut [Branch<B>]) {
        let victims = |branch: &Branch<B>| match (source, branch.step) {
            (Source::Choices(parent, _), Some(step)) => {
                self.victims(&parent.frames[step.frame as usize].state, step)
            }
            _ => B::EMPTY,
        };
        let mut twins: Vec<_> = (branches.iter().enumerate())
            .map(|(place, branch)| (branch.action.number, victims(branch).widen().0, place))
            .collect();
        twins.sort_unstable();
        for pair in twins.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            branches[pair[1].2].action.variant = branches[pair[0].2].action.variant + 1;
        }
    }
}
