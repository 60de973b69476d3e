//! A rule file as a [`GameState`]: a stack of positions, each with the decision that it waits for.

use std::sync::Arc;

use super::compiler::View;
use super::judge::Status;
use super::level::{Level, Source, forced_action};
use super::runner::{Runner, Workspace};
use super::size::most_positions;
use super::state::{State, Width};
use super::vm::{Batch, Entry, Frame, Itineraries, Machine, Preview, Previewer, flag};
use crate::decision::{
    Action, Description, Ending, GameState, Halt, Info, Judging, Limit, Marks, Node, Packed, Part,
    Playout, Rng,
};
use crate::equipment::arrangement::Arrangement;
use crate::notation::move_text;
use crate::rules::core::Player;

/// The work counted for an action, beside its loops.
const NODE_WORK: usize = 100;

pub struct RuleState<B: Width> {
    runner: Arc<Runner<B>>,
    /// Those above `top` are kept for their buffers.
    levels: Vec<Level<B>>,
    top: usize,
    workspace: Workspace<B>,
}

/// The machine that runs a state's decisions, borrowed apart from its levels.
macro_rules! machine {
    ($state:expr) => {
        $state.runner.machine(View::Decisions, &$state.workspace)
    };
}

impl<B: Width> RuleState<B> {
    pub fn new(runner: &Arc<Runner<B>>, state: &State<B>) -> Self {
        let workspace = Workspace::default();
        let machine = runner.machine(View::Decisions, &workspace);
        let mut level = Level::new(&machine);
        level.load(&machine, state);
        RuleState { runner: Arc::clone(runner), levels: vec![level], top: 0, workspace }
    }

    #[inline(always)]
    pub fn position(&self) -> &State<B> {
        self.levels[self.top].decision.state()
    }

    /// Whether the player to move is in check.
    #[inline(always)]
    pub fn is_checked(&self) -> bool {
        !self.runner.royal_layers.is_empty() && machine!(self).is_checked(self.position())
    }

    /// The amount of each of the rules' preferences for `player`.
    pub fn preferences(&self, player: Player, mut visit: impl FnMut(usize, i32)) {
        let machine = machine!(self);
        machine.fuel.renew();
        machine.with_position(self.position(), |node| {
            for (place, amounts) in machine.code().preferences.iter().enumerate() {
                visit(place, machine.value(node.root(), amounts[player]));
            }
        })
    }

    /// About how many turns there are, if each is one action.
    #[inline(always)]
    pub fn turn_count(&self) -> Option<usize> {
        let level = &self.levels[self.top];
        (level.source() == Source::Decision && !machine!(self).code().has_long_turns)
            .then(|| level.decision.node.offers.total() as usize)
    }

    /// Whether the player to move has captures, and cannot decline them.
    #[inline(always)]
    pub fn must_capture(&self) -> bool {
        let (machine, level) = (machine!(self), &self.levels[self.top]);
        let node = &level.decision.node;
        let captures =
            |it: &Batch<B>| machine.capturing(&node.frames[it.frame as usize].state, it).any();
        machine.code().turns[self.mover()].compels_capture
            && level.source() == Source::Decision
            && node.offers.batches.iter().find(|it| it.targets.any()).is_some_and(captures)
    }

    /// About how many actions `player` would have at the start of a turn from here.
    #[inline(always)]
    pub fn breadth_of(&mut self, player: Player) -> Result<usize, Halt> {
        let (machine, level) = (machine!(self), &self.levels[self.top]);
        let state = level.decision.state();
        if player == state.mover() && level.judged.is_some() && !level.decision.is_mid_turn {
            return Ok(level.decision.node.offers.total() as usize);
        }
        machine.fuel.renew();
        let breadth = machine.with_position(state, |node| {
            machine.engine.turn_to(&mut node.root().state, player);
            machine.open(node, Entry::Unjudged);
            node.offers.total() as usize
        });
        machine.check(state).map(|()| breadth)
    }

    /// Shows `visit` the position and each action. With `onto`, it may leave out those that neither
    /// end there nor capture. `shows_removals` is for a search, which must see what later steps take.
    #[inline(always)]
    pub fn preview(
        &mut self,
        onto: Option<B>,
        shows_removals: bool,
        mut visit: impl FnMut(&State<B>, Action, Preview<B>),
    ) -> Result<(), Halt> {
        let (machine, level) = (machine!(self), &mut self.levels[self.top]);
        if level.source() != Source::Decision {
            return self.preview_slowly(&mut visit);
        }
        let wanted = |_: &Frame<B>, batch: &Batch<B>| {
            let flow = &machine.template(batch.tag.template()).flow;
            let may_capture = batch.tag.is(flag::EXACT) || flow.removes && !flow.is_sure();
            onto.filter(|_| !may_capture).unwrap_or(!B::EMPTY)
        };
        machine.fuel.renew();
        level.decision.each(&machine, shows_removals, wanted, visit)
    }

    #[inline(never)]
    fn preview_slowly(&self, visit: Previewer<B>) -> Result<(), Halt> {
        let (level, state) = (&self.levels[self.top], self.position());
        match level.source() {
            Source::Forced(status) => {
                visit(state, forced_action(&machine!(self), status).0, Preview::Position(state))
            }
            Source::Chance => {
                level.results.iter().for_each(|it| visit(state, it.0, Preview::Position(state)))
            }
            Source::Nowhere | Source::Decision => {}
        }
        Ok(())
    }
}

/// The present level, and the one that an action will fill.
#[inline(always)]
fn ascending<'a, B: Width>(
    machine: &Machine<B>,
    levels: &'a mut Vec<Level<B>>,
    top: usize,
) -> (&'a mut Level<B>, &'a mut Level<B>) {
    if top + 1 == levels.len() {
        levels.push(Level::new(machine));
    }
    let (below, above) = levels.split_at_mut(top + 1);
    (&mut below[top], &mut above[0])
}

/// What is too much work for whole turns may be none for their decisions.
fn by_turns(halt: Halt) -> Halt {
    if let Halt::Overrun(_) | Halt::TooLong = halt { Halt::TooMany } else { halt }
}

impl<B: Width> GameState for RuleState<B> {
    fn info(&self) -> &Arc<Info> {
        &self.runner.info
    }

    fn node(&mut self, judging: Judging) -> Result<Node, Halt> {
        self.levels[self.top].judge(&Machine { judging, ..machine!(self) })
    }

    fn mover(&self) -> usize {
        self.position().mover()
    }

    fn is_mid_turn(&self) -> bool {
        self.levels[self.top].decision.is_mid_turn
    }

    fn is_out(&self, player: usize) -> bool {
        self.position().is_retired(player)
    }

    fn actions(&mut self, actions: &mut Vec<Action>) -> Result<(), Halt> {
        actions.clear();
        self.preview(
            None,
            false,
            #[inline(always)]
            |_, action, _| actions.push(action),
        )
    }

    fn actions_where(
        &mut self,
        wanted: &dyn Fn(&Part) -> bool,
        actions: &mut Vec<Action>,
    ) -> Result<(), Halt> {
        let (machine, level) = (machine!(self), &mut self.levels[self.top]);
        if level.source() != Source::Decision {
            return self.actions(actions);
        }
        let mut known = Itineraries::default();
        let wanted = |frame: &Frame<B>, batch: &Batch<B>| {
            let is_wanted = |&to: &usize| {
                machine.part_of(frame, batch.step(to), &mut known).is_none_or(|it| wanted(&it))
            };
            B::of(batch.targets.cells().filter(is_wanted))
        };
        actions.clear();
        machine.fuel.renew();
        level.decision.each(&machine, false, wanted, |_, action, _| actions.push(action))
    }

    fn breadth(&mut self, spare: &mut Vec<Action>) -> Result<usize, Halt> {
        let is_sure = self.levels[self.top].decision.node.offers.are_turns();
        match self.turn_count().filter(|_| is_sure) {
            Some(count) => Ok(count),
            None => self.actions(spare).map(|()| spare.len()),
        }
    }

    fn weight(&self, action: Action) -> u32 {
        self.levels[self.top].weight(action).unwrap_or(1)
    }

    fn random_action(&mut self, rng: &mut Rng, spare: &mut Vec<Action>) -> Result<Action, Halt> {
        let (machine, level) = (machine!(self), &mut self.levels[self.top]);
        machine.fuel.renew();
        let drawn = match level.source() {
            Source::Decision => level.decision.random_action(&machine, rng)?,
            Source::Chance => {
                level.results.get(rng.weighted(level.results.iter().map(|it| it.1))).map(|it| it.0)
            }
            Source::Nowhere | Source::Forced(_) => None,
        };
        drawn.map_or_else(
            || self.actions(spare).and_then(|()| rng.choose(spare).copied().ok_or(Halt::Illegal)),
            Ok,
        )
    }

    fn describe(&mut self, action: Action) -> Result<Description, Halt> {
        let (machine, level) = (machine!(self), &mut self.levels[self.top]);
        let word = |word| Description { parts: vec![Part::Word(word)], ..Description::default() };
        machine.fuel.renew();
        let described = match level.source() {
            Source::Forced(status) if action == forced_action(&machine, status).0 => {
                word(forced_action(&machine, status).1.into())
            }
            Source::Chance => match level.shuffle(&machine, action) {
                Some(result) => word(result.to_string().into()),
                None => {
                    let (dice, result) = level.result(&machine, action)?;
                    word(Arc::clone(&self.runner.rules.dice[dice].throws[result].text))
                }
            },
            Source::Decision => level.decision.describe(&machine, action)?,
            Source::Nowhere | Source::Forced(_) => return Err(Halt::Illegal),
        };
        Ok(Description { text: move_text::text(&self.runner.rules, &described.parts), ..described })
    }

    fn spell(&self, part: &Part) -> String {
        move_text::text(&self.runner.rules, std::slice::from_ref(part))
    }

    fn apply(&mut self, action: Action) -> Result<(), Halt> {
        let machine = machine!(self);
        let (level, next) = ascending(&machine, &mut self.levels, self.top);
        let (source, mover) = (level.source(), level.decision.state().mover());
        machine.fuel.renew();
        next.entry = match level.judged {
            _ if level.decision.is_mid_turn => level.entry,
            Some((judging, Status::Playing)) if level.is_unended => {
                Some((judging.adjudicate, Entry::After(mover)))
            }
            _ => None,
        };
        next.judged = None;
        match source {
            Source::Decision => level.decision.after(&machine, action, &mut next.decision)?,
            Source::Chance => match level.shuffle(&machine, action) {
                Some(result) => {
                    next.load(&machine, &machine.engine.shuffled(level.decision.state(), result))
                }
                None => {
                    let (_, result) = level.result(&machine, action)?;
                    let awaited = machine.awaited(&level.decision.node).ok_or(Halt::Illegal)?;
                    machine.throw(awaited, result, next.decision.reset());
                }
            },
            Source::Forced(status) if action == forced_action(&machine, status).0 => {
                let forced = machine.engine.forced(level.decision.state(), status);
                next.load(&machine, &forced.ok_or(Halt::Illegal)?);
            }
            Source::Nowhere | Source::Forced(_) => return Err(Halt::Illegal),
        }
        machine.fuel.spend(NODE_WORK);
        machine.check(level.decision.state())?;
        self.top += 1;
        Ok(())
    }

    fn pass(&mut self) -> bool {
        let machine = machine!(self);
        let (level, next) = ascending(&machine, &mut self.levels, self.top);
        let state = level.decision.state();
        let may_pass = !level.decision.is_mid_turn
            && self.runner.stage(state) == 0
            && self.runner.info.players == 2;
        if may_pass {
            next.load(&machine, state);
            self.runner.turn_to(&mut next.decision.reset().state, state.mover() ^ 1);
            self.top += 1;
        }
        may_pass
    }

    fn depth(&self) -> usize {
        self.top
    }

    fn rewind(&mut self, depth: usize) {
        self.top = self.top.min(depth);
    }

    fn join_last(&mut self) {
        self.levels.swap(self.top - 1, self.top);
        self.top -= 1;
    }

    fn key(&self) -> u64 {
        let decision = &self.levels[self.top].decision;
        match decision.is_mid_turn {
            true => decision.key(&machine!(self)),
            false => self.runner.repetition_key(decision.state()),
        }
    }

    fn timed_key(&self, key: u64) -> u64 {
        self.runner.timed_key(self.position(), key)
    }

    fn view(&self) -> Arrangement {
        self.runner.arrangement(self.position())
    }

    fn marks(&self) -> Marks {
        Marks {
            checked: self.runner.checked_squares(self.position()).widen(),
            attacked: self.runner.attacked_big_squares(self.position()).widen(),
        }
    }

    fn scores(&self) -> Vec<i32> {
        let case = self.runner.rules.scoring_case();
        case.map_or_else(Vec::new, |case| self.runner.scores(self.position(), case))
    }

    fn pack(&self) -> Packed {
        self.runner.pack(self.position())
    }

    fn load(&mut self, packed: &[u64]) {
        self.top = 0;
        self.levels[0].load(&machine!(self), &self.runner.unpack(packed));
    }

    fn write_exactly(&self, with_clocks: bool, key: &mut [u64]) -> usize {
        self.runner.write_exactly(self.position(), with_clocks, key)
    }

    fn most_positions(&self) -> f64 {
        most_positions(&self.runner, self.position())
    }

    fn fork(&self) -> Box<dyn GameState> {
        let mut fork = RuleState::new(&self.runner, self.position());
        fork.set_limit(self.workspace.fuel.limit());
        Box::new(fork)
    }

    fn set_limit(&mut self, limit: Limit) {
        self.workspace.fuel.set_limit(limit);
    }

    fn work(&self) -> u64 {
        self.workspace.fuel.used()
    }

    fn quick_perft(&mut self, depth: u32, most: u64) -> Option<Result<u64, Halt>> {
        let perft = || {
            self.runner.machine(View::Turns, &self.workspace).perft(self.position(), depth, most)
        };
        (!self.is_mid_turn()).then(|| perft().map_err(by_turns))
    }

    fn quick_playout(&mut self, playout: &mut Playout) -> Option<Result<Option<Ending>, Halt>> {
        let is_alike = playout.by_turns || !machine!(self).code().has_long_turns;
        (is_alike && !self.is_mid_turn())
            .then(|| {
                let machine = self.runner.machine(View::Turns, &self.workspace);
                machine.play_out(self.position(), playout, &|it| self.runner.repetition_key(it))
            })
            .map(|ending| ending.map_err(by_turns))
            .filter(|ending| playout.by_turns || *ending != Err(Halt::TooMany))
    }
}
