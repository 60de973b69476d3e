//! One decision of a turn, whose actions are worked out only as far as they are asked about.
//!
//! An action is one choice of squares, with the promotions and words that follow it. Most are just a
//! step. For the rest, all the steps that share the squares are followed together.

mod action;
mod listing;

use smallvec::SmallVec;

use super::batch::{Step, flag};
use super::branches::{Branches, Source};
use super::describe::Itineraries;
use super::frame::{Frame, RouteKey, Scores};
use super::machine::Machine;
use super::node::Node;
use crate::decision::{Action, Halt, mix};
use crate::engine::compiler::Code;
use crate::engine::{State, Width};
pub use listing::{Preview, Previewer};

pub struct Decision<B: Width> {
    pub node: Box<Node<B>>,
    /// The frame whose position is as much of the turn as can be shown.
    shown: usize,
    pub is_mid_turn: bool,
    /// The values under `maximise` that a legal turn has, once they are known.
    best: Option<Scores>,
    /// The places of the steps, after their base numbers, in order. Empty until it is needed.
    by_base: Vec<(u32, u32)>,
    /// The actions that have no squares, once they are known.
    words: Option<Branches<B>>,
    /// The place of the first of the steps that were followed last, into `child`.
    followed: Option<u32>,
    child: Option<Box<Node<B>>>,
    branches: Branches<B>,
    itineraries: Itineraries<B>,
}

/// Where a legal action is.
#[derive(Clone, Copy)]
enum Found<B> {
    Sure(Step<B>),
    Word(usize),
    Followed(usize),
}

impl<B: Width> Decision<B> {
    pub fn new(node: Box<Node<B>>) -> Self {
        let (by_base, branches, itineraries) = Default::default();
        let (best, words, followed, child) = (None, None, None, None);
        Decision {
            node,
            shown: 0,
            is_mid_turn: false,
            best,
            by_base,
            words,
            followed,
            child,
            branches,
            itineraries,
        }
    }

    #[inline(always)]
    pub fn state(&self) -> &State<B> {
        &self.node.frames[self.shown].state
    }

    /// Forgets all about its actions. It is then at the start of a turn, from the frame returned.
    #[inline(always)]
    pub fn reset(&mut self) -> &mut Frame<B> {
        (self.shown, self.is_mid_turn, self.followed) = (0, false, None);
        (self.best, self.words, self.itineraries.piece) = (None, None, None);
        self.by_base.clear();
        self.node.root()
    }

    /// For the middle of a turn.
    pub fn key(&self, machine: &Machine<B>) -> u64 {
        let best = self.best.iter().flatten().fold(0, |key, &score| mix(key, score as u64));
        let batches =
            self.node.offers.batches.chunk_by(|first, second| first.frame == second.frame);
        batches.fold(best, |key, alike| {
            let frame = &self.node.frames[alike[0].frame as usize];
            let key = mix(key, frame.key(machine.engine, &machine.code().registers));
            alike.iter().fold(key, |key, batch| mix(key, batch.tag.template().into()))
        })
    }

    /// Drops the choices that cannot have the best values.
    #[inline(always)]
    fn prepare(&mut self, machine: &Machine<B>) -> Result<(), Halt> {
        if self.best.is_some() || !machine.code().maximises {
            return Ok(());
        }
        let best = machine.best(&self.node);
        machine.check(self.state())?;
        let Node { frames, offers, .. } = &mut *self.node;
        for batch in
            offers.revise(0).iter_mut().filter(|it| frames[it.frame as usize].falls_short(&best))
        {
            batch.targets = B::EMPTY;
        }
        offers.count();
        self.best = Some(best);
        Ok(())
    }

    fn best(&self) -> &[i32] {
        self.best.as_deref().unwrap_or_default()
    }

    /// The action that a step is, if it is one all by itself and has nothing else to say.
    #[inline(always)]
    fn action(&self, machine: &Machine<B>, step: Step<B>, place: u32) -> Option<Action> {
        let (template, frame) =
            (machine.template(step.template), &self.node.frames[step.frame as usize]);
        let is_alone = !self.node.offers.overlap && frame.trace.signature == 0;
        (is_alone && !template.flow.notes && step.template != Code::ENDED).then(|| {
            let number =
                machine.engine.numbering.number(machine.base(frame, step), template.promotion);
            Action { number, variant: 0, place }
        })
    }

    fn find_words(&mut self, machine: &Machine<B>) -> Result<&Branches<B>, Halt> {
        let words = match self.words.take() {
            Some(known) => known,
            None => {
                let mut words = Branches::default();
                machine.fuel.renew();
                machine.sort(&self.node, &Source::Words, self.best(), &mut words);
                machine.check(self.state()).map(|()| words)?
            }
        };
        Ok(self.words.insert(words))
    }

    /// The places of the steps that have one base number.
    fn with_base(&mut self, machine: &Machine<B>, base: u32) -> SmallVec<[u32; 4]> {
        if self.by_base.is_empty() {
            for batch in
                self.node.offers.batches.iter().filter(|it| !machine.is_wordy(&self.node, it))
            {
                let frame = &self.node.frames[batch.frame as usize];
                let bases = batch.steps().map(|step| machine.base(frame, step));
                self.by_base.extend(bases.zip(batch.first_place..));
            }
            self.by_base.sort_unstable();
        }
        let rest = &self.by_base[self.by_base.partition_point(|it| it.0 < base)..];
        rest.iter().take_while(|it| it.0 == base).map(|it| it.1).collect()
    }

    /// The places of the steps that must be followed together with the one at `place`.
    fn members(&mut self, machine: &Machine<B>, place: u32) -> SmallVec<[u32; 4]> {
        if !self.node.offers.overlap {
            return smallvec::smallvec![place];
        }
        let step = self.node.offers.nth(place);
        self.with_base(machine, machine.base(&self.node.frames[step.frame as usize], step))
    }

    fn follow(&mut self, machine: &Machine<B>, places: &[u32]) -> Result<(), Halt> {
        if self.followed == Some(places[0]) {
            return Ok(());
        }
        machine.fuel.renew();
        let (node, best) = (&*self.node, self.best.as_deref().unwrap_or_default());
        let mut steps: SmallVec<[_; 2]> =
            places.iter().map(|&it| (node.offers.nth(it), RouteKey::default())).collect();
        if steps.len() > 1 {
            machine.routes(&node.frames, &mut steps, &mut self.itineraries);
        }
        let child = self.child.get_or_insert_with(|| machine.take_node());
        machine.develop_all(child, node, &steps);
        machine.sort(child, &Source::Choices(node, &steps), best, &mut self.branches);
        self.followed = None;
        machine.check(self.state()).map(|()| self.followed = Some(places[0]))
    }

    #[inline(always)]
    fn find(&mut self, machine: &Machine<B>, action: Action) -> Result<Found<B>, Halt> {
        self.prepare(machine)?;
        let hint =
            (action.place < self.node.offers.total()).then(|| self.node.offers.nth(action.place));
        match hint {
            Some(step) if step.is(flag::SURE) && self.action(machine, step, 0) == Some(action) => {
                Ok(Found::Sure(step))
            }
            _ => self.search(machine, action, hint),
        }
    }

    #[inline(never)]
    fn search(
        &mut self,
        machine: &Machine<B>,
        action: Action,
        hint: Option<Step<B>>,
    ) -> Result<Found<B>, Halt> {
        let base = machine.engine.numbering.base(action.number);
        if !machine.engine.numbering.has_squares(base) {
            return self.find_words(machine)?.find(action).map(Found::Word).ok_or(Halt::Illegal);
        }
        let is_hinted = hint.is_some_and(|step| {
            let frame = &self.node.frames[step.frame as usize];
            frame.trace.signature == 0 && machine.base(frame, step) == base
        });
        if is_hinted && let Some(found) = self.among(machine, action.place, action)? {
            return Ok(found);
        }
        for place in self.with_base(machine, base) {
            if let Some(found) = self.among(machine, place, action)? {
                return Ok(found);
            }
        }
        Err(Halt::Illegal)
    }

    /// Looks for an action among those of the step at `place`.
    fn among(
        &mut self,
        machine: &Machine<B>,
        place: u32,
        action: Action,
    ) -> Result<Option<Found<B>>, Halt> {
        let members = self.members(machine, place);
        self.follow(machine, &members)?;
        Ok(self.branches.find(action).map(Found::Followed))
    }
}
