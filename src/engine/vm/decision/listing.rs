//! Lists the actions of a decision, or draws one.

use smallvec::SmallVec;

use super::Decision;
use crate::decision::{Action, Halt, Rng};
use crate::engine::vm::batch::{Batch, Step, flag};
use crate::engine::vm::frame::Frame;
use crate::engine::vm::machine::Machine;
use crate::engine::{State, Width};

/// What can be seen of an action without playing it.
pub enum Preview<'a, B: Width> {
    Step(Step<B>),
    /// The position soon after it.
    Position(&'a State<B>),
}

/// Is shown a position, and each of its actions.
pub type Previewer<'a, B> = &'a mut dyn FnMut(&State<B>, Action, Preview<B>);

impl<B: Width> Decision<B> {
    /// Visits the legal actions, of which those with squares need be only the ones that `wanted`
    /// leaves in each batch. With `shows_removals`, one that may go on to remove pieces is followed,
    /// unless it is sure: to follow those too costs a search more than it gains.
    #[inline(always)]
    pub fn each(
        &mut self,
        machine: &Machine<B>,
        shows_removals: bool,
        mut wanted: impl FnMut(&Frame<B>, &Batch<B>) -> B,
        mut visit: impl FnMut(&State<B>, Action, Preview<B>),
    ) -> Result<(), Halt> {
        self.prepare(machine)?;
        // The end of a turn comes first, so that a walk through one that could go on for ever finds some.
        if self.node.offers.batches.iter().any(|batch| machine.is_wordy(&self.node, batch)) {
            self.each_word(machine, &mut visit)?;
        }
        let (mut later, mut last) = (SmallVec::<[u32; 8]>::new(), None);
        for batch in &self.node.offers.batches {
            let frame = &self.node.frames[batch.frame as usize];
            if machine.is_wordy(&self.node, batch) {
                continue;
            }
            let (mut targets, wanted) = (batch.targets, wanted(frame, batch));
            let flow = &machine.template(batch.tag.template()).flow;
            let is_seen = !(shows_removals && flow.removes && (flow.may_fail || flow.forks));
            let needs_proof = is_seen && targets.meets(wanted);
            let assured =
                if needs_proof { machine.assured(frame, batch, &mut last) } else { B::EMPTY };
            let mut place = batch.first_place;
            while targets.meets(wanted) {
                if wanted.has(targets.first()) {
                    let step = batch.step(targets.first());
                    match self.action(machine, step, place).filter(|_| is_seen) {
                        Some(action)
                            if step.is(flag::SURE)
                                || assured.has(targets.first())
                                || self.proves(machine, step)? =>
                        {
                            visit(self.state(), action, Preview::Step(step))
                        }
                        Some(_) => {}
                        None => later.push(place),
                    }
                }
                (targets, place) = (targets.without_first(), place + 1);
            }
        }
        if !later.is_empty() {
            self.each_followed(machine, &later, &mut visit)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn proves(&self, machine: &Machine<B>, step: Step<B>) -> Result<bool, Halt> {
        // Each action is a question of its own.
        machine.fuel.renew();
        // A decision has some legal action, so an only one needs no proof.
        let is_legal = self.node.offers.total() == 1
            || machine.can_finish(&self.node.frames[step.frame as usize], step, self.best());
        machine.check(self.state()).map(|()| is_legal)
    }

    #[inline(never)]
    fn each_followed(
        &mut self,
        machine: &Machine<B>,
        places: &[u32],
        visit: Previewer<B>,
    ) -> Result<(), Halt> {
        let mut done = rustc_hash::FxHashSet::default();
        for &place in places {
            let members = self.members(machine, place);
            if members.len() > 1 && !done.insert(members[0]) {
                continue;
            }
            self.follow(machine, &members)?;
            for (index, branch) in self.branches.list.iter().enumerate() {
                let next =
                    &self.branches.frame(self.child.as_ref().unwrap_or(&self.node), index).state;
                visit(self.state(), Action { place, ..branch.action }, Preview::Position(next));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn each_word(&mut self, machine: &Machine<B>, visit: Previewer<B>) -> Result<(), Halt> {
        self.find_words(machine)?;
        if let Some(words) = &self.words {
            for (index, branch) in words.list.iter().enumerate() {
                visit(
                    self.state(),
                    branch.action,
                    Preview::Position(&words.frame(&self.node, index).state),
                );
            }
        }
        Ok(())
    }

    /// An action that is as likely as any other. A step is drawn, and drawn again unless it has as
    /// many actions as any can.
    pub fn random_action(
        &mut self,
        machine: &Machine<B>,
        rng: &mut Rng,
    ) -> Result<Option<Action>, Halt> {
        self.prepare(machine)?;
        let (node, total) = (&*self.node, self.node.offers.total());
        let actions = |batch: &Batch<B>| match machine.template(batch.tag.template()).flow {
            _ if machine.is_wordy(node, batch) => u32::MAX,
            flow if flow.notes => flow.actions,
            _ => 1,
        };
        let most = node.offers.batches.iter().map(actions).max().unwrap_or(u32::MAX);
        let tries = if node.offers.overlap || most > total { 0 } else { 2 * total };
        for _ in 0..tries {
            let place = rng.below(total as usize) as u32;
            let (step, drawn) =
                (self.node.offers.nth(place), if most > 1 { rng.below(most as usize) } else { 0 });
            // What shows that it is legal is then ready for when it is played.
            let action = match self.action(machine, step, place).filter(|_| step.is(flag::SURE)) {
                Some(_) if drawn > 0 => None,
                Some(action) => Some(action),
                None => {
                    self.follow(machine, &[place])?;
                    self.branches.list.get(drawn).map(|branch| Action { place, ..branch.action })
                }
            };
            if action.is_some() {
                return Ok(action);
            }
        }
        Ok(None)
    }
}
