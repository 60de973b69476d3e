//! What one action of a decision does, and where it leads.

use super::{Decision, Found};
use crate::decision::{Action, Description, Halt, Part};
use crate::engine::Width;
use crate::engine::compiler::Code;
use crate::engine::vm::batch::Batch;
use crate::engine::vm::branches::Branches;
use crate::engine::vm::machine::Machine;
use crate::engine::vm::node::Node;
use crate::rules::core::CAPTURED;

impl<B: Width> Decision<B> {
    /// The node that has the frames of an action, and its branches.
    fn holder(&self, found: Found<B>) -> Option<(&Node<B>, &Branches<B>, usize)> {
        match found {
            Found::Sure(_) => None,
            Found::Word(index) => Some((&self.node, self.words.as_ref()?, index)),
            Found::Followed(index) => Some((self.child.as_ref()?, &self.branches, index)),
        }
    }

    /// All but its text.
    pub fn describe(&mut self, machine: &Machine<B>, action: Action) -> Result<Description, Halt> {
        self.prepare(machine)?;
        let hint =
            (action.place < self.node.offers.total()).then(|| self.node.offers.nth(action.place));
        let found = self.search(machine, action, hint)?;
        let step = self.holder(found).and_then(|(_, branches, index)| branches.list[index].step);
        let part = step.and_then(|it| {
            machine.part_of(&self.node.frames[it.frame as usize], it, &mut self.itineraries)
        });
        let (node, branches, index) = self.holder(found).ok_or(Halt::Illegal)?;
        let first = branches.frame(node, index);
        let before = step.map_or(first, |step| &self.node.frames[step.frame as usize]);
        let frames = branches.batches(index).iter().map(|batch| &node.frames[batch.frame as usize]);
        let certain = frames.fold(!B::EMPTY, |all, frame| all & frame.sets[CAPTURED]);
        let is_over = step.is_none() && branches.batches(index)[0].tag.template() == Code::ENDED;
        let captured = match is_over {
            true if first.notes.is_empty() => B::EMPTY,
            true => certain,
            false => certain & !before.sets[CAPTURED],
        };
        machine.check(self.state())?;
        Ok(Description {
            text: String::new(),
            captured: captured.widen() | part.as_ref().map(Part::victims).unwrap_or_default(),
            parts: part.into_iter().chain(machine.said(&first.notes)).collect(),
            prompt: before.trace.prompt.filter(|_| step.is_some()).map(|it| machine.word(it)),
            word_prompt: first.trace.word_prompt.map(|it| machine.word(it)),
        })
    }

    /// Makes `next` what an action leads to: the next turn, or this one's next decision.
    #[inline(always)]
    pub fn after(
        &mut self,
        machine: &Machine<B>,
        action: Action,
        next: &mut Self,
    ) -> Result<(), Halt> {
        match self.find(machine, action)? {
            Found::Sure(step) => {
                machine.play_into(next.reset(), &self.node.frames[step.frame as usize], step);
                Ok(())
            }
            found => self.go_on(machine, found, next),
        }
    }

    #[inline(never)]
    fn go_on(
        &mut self,
        machine: &Machine<B>,
        found: Found<B>,
        next: &mut Self,
    ) -> Result<(), Halt> {
        let (node, branches, index) = self.holder(found).ok_or(Halt::Illegal)?;
        let (batches, is_over) =
            (branches.batches(index), |it: &&Batch<B>| it.tag.template() == Code::ENDED);
        let mut ended = batches.iter().filter(is_over);
        if let (Some(only), None) = (ended.next(), ended.next()) {
            let mut waiting = batches.iter().filter(|batch| !is_over(batch));
            if !waiting.any(|batch| machine.any_of(node, &[*batch], self.best())) {
                next.reset();
                machine.load(&mut next.node, &node.frames[only.frame as usize].state);
                return Ok(());
            }
        }
        next.reset();
        let trace = |batch: &Batch<B>| node.frames[batch.frame as usize].trace;
        let shown =
            batches.iter().find(|batch| !is_over(batch) || trace(batch).is_branched).map(trace);
        let before = branches.list[index].step.map_or(self.shown, |step| step.frame as usize);
        let is_all = matches!(found, Found::Followed(_))
            && batches.len() == node.offers.batches.iter().filter(|it| it.targets.any()).count();
        if !is_all {
            next.node.adopt(node, batches, &machine.code().registers);
        } else if let Some(child) = &mut self.child {
            std::mem::swap(child, &mut next.node);
            self.followed = None;
        }
        next.node.forget_text();
        next.shown = match shown {
            Some(trace) => trace.root as usize,
            None => {
                let place = next.node.kept;
                next.node.reserve(place);
                next.node.frames[place].state.copy_from(&self.node.frames[before].state);
                place
            }
        };
        (next.is_mid_turn, next.best) = (true, Some(self.best().into()));
        Ok(())
    }
}
