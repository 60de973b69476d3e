//! One decision of a turn, whose actions are worked out only as far as they are asked about.
//!
//! An action is one choice of squares, with the promotions and words that follow it. Most are just a
//! step. For the rest, all the steps that share the squares are followed together.

use smallvec::SmallVec;

use super::batch::{Batch, Step, flag};
use super::branches::{Branches, Source};
use super::describe::Itineraries;
use super::frame::{Frame, RouteKey, Scores};
use super::machine::Machine;
use super::node::Node;
use crate::decision::{Action, Description, Halt, Part, Rng, mix};
use crate::engine::compiler::Code;
use crate::engine::{State, Width};
use crate::rules::core::CAPTURED;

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

/// What can be seen of an action without playing it.
pub enum Preview<'a, B: Width> {
    Step(Step<B>),
    /// The position soon after it.
    Position(&'a State<B>),
}

/// Is shown a position, and each of its actions.
pub type Previewer<'a, B> = &'a mut dyn FnMut(&State<B>, Action, Preview<B>);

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

    /// Visits the legal actions, of which those with squares need be only the ones that `wanted`
    /// leaves in each batch.
    #[inline(always)]
    pub fn each(
        &mut self,
        machine: &Machine<B>,
        mut wanted: impl FnMut(&Frame<B>, &Batch<B>) -> B,
        mut visit: impl FnMut(&State<B>, Action, Preview<B>),
    ) -> Result<(), Halt> {
        self.prepare(machine)?;
        // The end of a turn comes first, so that a walk through one that could go on for ever finds some.
        if self.node.offers.batches.iter().any(|batch| machine.is_wordy(&self.node, batch)) {
            self.each_word(machine, &mut visit)?;
        }
        let mut later = SmallVec::<[u32; 8]>::new();
        for batch in &self.node.offers.batches {
            let frame = &self.node.frames[batch.frame as usize];
            if machine.is_wordy(&self.node, batch) {
                continue;
            }
            let (mut targets, wanted) = (batch.targets, wanted(frame, batch));
            let flow = &machine.template(batch.tag.template()).flow;
            let is_seen = !(flow.removes && (flow.may_fail || flow.forks));
            let mut place = batch.skipped;
            while targets.meets(wanted) {
                if wanted.has(targets.first()) {
                    let step = batch.step(targets.first());
                    match self.action(machine, step, place).filter(|_| is_seen) {
                        Some(action) if step.is(flag::SURE) || self.proves(machine, step)? => {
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
                self.by_base.extend(bases.zip(batch.skipped..));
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
