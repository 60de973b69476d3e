//! Runs a turn's rule, trying every choice, and collects the turns that can be finished.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Eval, Fuel, Part, Vars};
use crate::diagnostic::Span;
use crate::engine::state::mix;
use crate::engine::{Engine, Overrun, State, Width};
use crate::rules::core::{Player, Rule};

/// A turn in the making.
#[derive(Clone)]
pub struct Frame<'r, B: Width> {
    pub state: State<B>,
    pub vars: Vars<B>,
    /// The rest of each sequence that has been entered, innermost last.
    pub todo: SmallVec<[&'r [Rule]; 4]>,
    pub parts: Vec<Part>,
    /// A hash of the choices that show in the move's text.
    pub signature: u64,
    pub scores: SmallVec<[(i32, &'r Arc<str>); 1]>,
    pub next_player: Option<Player>,
    /// A bit for each kind that has been moved or placed.
    pub moved: u64,
    /// Where the piece last moved may be taken en passant, and its squares.
    pub ep_squares: (B, B),
    /// A fallback, which runs only if no more turns than this have been found.
    pub fallback: Option<usize>,
    /// Why the turn is illegal, when it is being followed only to say so.
    pub doomed: Option<Arc<str>>,
}

impl<'r, B: Width> Frame<'r, B> {
    fn new(state: &State<B>, vars: Vars<B>, rule: &'r Rule) -> Self {
        Frame {
            state: state.clone(),
            vars,
            todo: smallvec![std::slice::from_ref(rule)],
            parts: Vec::new(),
            signature: 0,
            scores: SmallVec::new(),
            next_player: None,
            moved: 0,
            ep_squares: (B::EMPTY, B::EMPTY),
            fallback: None,
            doomed: None,
        }
    }
}

pub struct Turns<'r, B: Width> {
    pub legal: Vec<Frame<'r, B>>,
    pub refused: Vec<(Vec<Part>, String)>,
    /// Of the steps that failed, the one after most choices: their number, its place, and why.
    pub dead_end: Option<(usize, Span, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Every legal turn.
    List,
    /// The same, with the parts of each.
    Record,
    /// The same, and the reasons against the others.
    Explain,
    /// Any one legal turn.
    Find,
    /// Any one turn, safe or not, after which this player has fewer royal pieces than that.
    Regicide(Player, u32),
}

pub struct Machine<'r, B: Width> {
    pub engine: &'r Engine<B>,
    pub fuel: &'r Fuel,
    pub goal: Goal,
    pub pending: Vec<Frame<'r, B>>,
    pub found: Turns<'r, B>,
    /// Counts duplicates too, unlike `found`.
    finished: usize,
    distinct: FxHashSet<u64>,
}

impl<'r, B: Width> Machine<'r, B> {
    /// The legal turns, with their parts if `record` is set.
    pub fn turns(
        engine: &'r Engine<B>,
        state: &State<B>,
        fuel: &'r Fuel,
        record: bool,
    ) -> Result<Turns<'r, B>, Overrun> {
        Self::run(engine, state, fuel, if record { Goal::Record } else { Goal::List }, None)
    }

    pub fn explained_turns(
        engine: &'r Engine<B>,
        state: &State<B>,
        fuel: &'r Fuel,
    ) -> Result<Turns<'r, B>, Overrun> {
        Self::run(engine, state, fuel, Goal::Explain, None)
    }

    /// Whether the player to move has a legal turn: by their own rule, or by `probe`.
    pub fn can(
        engine: &'r Engine<B>,
        state: &State<B>,
        fuel: &'r Fuel,
        probe: Option<(&'r Rule, &Vars<B>)>,
    ) -> bool {
        Self::run(engine, state, fuel, Goal::Find, probe).is_ok_and(|turns| !turns.legal.is_empty())
    }

    pub fn can_take_royal(
        engine: &'r Engine<B>,
        state: &State<B>,
        fuel: &'r Fuel,
        of: Player,
    ) -> bool {
        let goal = Goal::Regicide(of, engine.royals(state, of).count());
        Self::run(engine, state, fuel, goal, None).is_ok_and(|turns| !turns.legal.is_empty())
    }

    /// Carries out steps that leave no choice, and leaves the turn unfinished. Returns `None` if they
    /// are illegal, and otherwise the player that they give the move to, if any.
    pub fn follow(
        engine: &'r Engine<B>,
        state: &mut State<B>,
        vars: &mut Vars<B>,
        rule: &'r Rule,
        fuel: &'r Fuel,
    ) -> Option<Option<Player>> {
        let mut frame = Frame::new(state, *vars, rule);
        let legal = Machine::new(engine, fuel, Goal::List).advance(&mut frame);
        (*state, *vars) = (frame.state, frame.vars);
        legal.then_some(frame.next_player)
    }

    fn new(engine: &'r Engine<B>, fuel: &'r Fuel, goal: Goal) -> Self {
        let found = Turns { legal: Vec::new(), refused: Vec::new(), dead_end: None };
        Machine {
            engine,
            fuel,
            goal,
            pending: Vec::new(),
            found,
            finished: 0,
            distinct: FxHashSet::default(),
        }
    }

    fn run(
        engine: &'r Engine<B>,
        state: &State<B>,
        fuel: &'r Fuel,
        goal: Goal,
        probe: Option<(&'r Rule, &Vars<B>)>,
    ) -> Result<Turns<'r, B>, Overrun> {
        let mut machine = Machine::new(engine, fuel, goal);
        let (rule, vars) = probe
            .map_or((&engine.rules.turns[state.mover()], Vars::default()), |(rule, vars)| {
                (rule, *vars)
            });
        let frame = Frame::new(state, vars, rule);
        if probe.is_none() && engine.placement(state).is_some() {
            machine.place_before_play(&frame);
        } else {
            machine.pending.push(frame);
        }
        let turn_span = engine.rules.players[state.mover()].turn_span;
        let one_is_enough = matches!(goal, Goal::Find | Goal::Regicide(..));
        while let Some(mut frame) =
            machine.pending.pop().filter(|_| !one_is_enough || machine.found.legal.is_empty())
        {
            let siblings = machine.pending.len();
            if machine.advance(&mut frame) {
                machine.finish(frame);
            }
            // Choices were pushed in order, and must come off in order.
            machine.pending[siblings..].reverse();
            fuel.check(turn_span)?;
        }
        machine.keep_best(turn_span);
        Ok(machine.found)
    }

    pub fn eval<'e>(&'e self, frame: &'e Frame<B>) -> Eval<'e, B> {
        Eval::new(self.engine, &frame.state, &frame.vars, self.fuel)
    }

    /// A copy of `frame`, if there is the work to spare. Work is counted by size, to bound memory.
    pub fn fork(&self, frame: &Frame<'r, B>) -> Option<Frame<'r, B>> {
        let size = size_of::<Frame<B>>()
            + size_of_val(&frame.state.layers[..])
            + size_of_val(&frame.parts[..])
            + size_of_val(&frame.todo[..]);
        self.fuel.spend(size / 16).then(|| frame.clone())
    }

    /// Runs a frame until it must choose or fails. Returns whether it came to its end instead.
    fn advance(&mut self, frame: &mut Frame<'r, B>) -> bool {
        if frame.fallback.take().is_some_and(|before| self.finished > before) {
            if self.goal != Goal::Explain {
                return false;
            }
            frame.doomed.get_or_insert_with(|| {
                "that is allowed only when no other kind of move is possible".into()
            });
        }
        while let Some(rest) = frame.todo.pop().filter(|_| self.fuel.spend(1)) {
            let Some((rule, later)) = rest.split_first() else { continue };
            frame.todo.extend((!later.is_empty()).then_some(later));
            match rule {
                Rule::Sequence(rules) => frame.todo.push(rules),
                Rule::If(branches) => {
                    let taken = branches.iter().find(|(test, _)| self.eval(frame).test(test));
                    frame.todo.extend(taken.map(|(_, rule)| std::slice::from_ref(rule)));
                }
                Rule::Require(test, complaint, span)
                    if !self.fuel.working_out(*span, || self.eval(frame).test(test)) =>
                {
                    if self.goal != Goal::Explain || !frame.parts.is_empty() {
                        self.refuse(frame, *span, || complaint.to_string());
                        return false;
                    }
                    self.dead_end(frame, *span, || complaint.to_string());
                    frame.doomed.get_or_insert_with(|| Arc::clone(complaint));
                }
                Rule::Do(effect) if !self.apply(effect, frame) => return false,
                Rule::Require(..) | Rule::Do(_) => {}
                Rule::Repeat(body) => {
                    let mut again = self.fork(frame).filter(|frame| frame.doomed.is_none());
                    again.iter_mut().for_each(|again| {
                        again.todo.extend([rule, body].map(std::slice::from_ref))
                    });
                    self.pending.extend(again);
                }
                Rule::Either(rules) => self.branch(frame, rules, None),
                Rule::FirstOf(rules) => self.branch(frame, rules, Some(self.finished)),
                Rule::Travel(travel) => {
                    let fuel = self.fuel;
                    fuel.working_out(travel.span, || self.travel(frame, travel));
                }
                Rule::Place(place) => self.place_step(frame, place),
                Rule::Choose { var, from, whole, span } => {
                    self.choose(frame, *var, from, *whole, *span)
                }
            }
            // Each way to make the choice has been left pending.
            if rule.is_choice() {
                return false;
            }
        }
        true
    }

    fn branch(&mut self, frame: &Frame<'r, B>, rules: &'r [Rule], fallback: Option<usize>) {
        for rule in rules {
            // Most alternatives are moves of a kind that the player does not have.
            let first = if let Rule::Sequence(steps) = rule { steps.first() } else { Some(rule) };
            if matches!(first, Some(Rule::Travel(travel)) if !self.engine.of_kind(&frame.state, travel.kind).meets(frame.state.owned_by(travel.owner)))
            {
                continue;
            }
            let Some(mut alternative) = self.fork(frame) else { return };
            alternative.todo.push(std::slice::from_ref(rule));
            alternative.fallback = fallback;
            self.pending.push(alternative);
        }
    }

    /// Notes a choice. `identity` is whatever of it shows in the move's text.
    pub fn note(&self, frame: &mut Frame<B>, identity: [usize; 3], part: impl FnOnce() -> Part) {
        frame.signature = mix(
            frame.signature,
            identity.into_iter().fold(0, |all, field| all << 20 ^ field as u64),
        );
        if matches!(self.goal, Goal::Record | Goal::Explain) {
            frame.parts.push(part());
        }
    }

    /// Notes a step that leaves no way to go on.
    pub fn dead_end(&mut self, frame: &Frame<B>, span: Span, reason: impl FnOnce() -> String) {
        let choices = frame.parts.len();
        if self.goal == Goal::Explain
            && frame.doomed.is_none()
            && self.found.dead_end.as_ref().is_none_or(|(most, ..)| choices > *most)
        {
            self.found.dead_end = Some((choices, span, reason()));
        }
    }

    /// Notes that a rule forbids the choices made so far.
    pub fn refuse(&mut self, frame: &Frame<B>, span: Span, reason: impl Fn() -> String) {
        if self.goal == Goal::Explain {
            self.dead_end(frame, span, &reason);
            self.found.refused.push((
                frame.parts.clone(),
                frame.doomed.as_deref().map_or_else(reason, str::to_owned),
            ));
        }
    }

    fn finish(&mut self, mut frame: Frame<'r, B>) {
        let (engine, mover) = (self.engine, frame.state.mover());
        if let Goal::Regicide(player, royals) = self.goal {
            self.finished += 1;
            return self
                .found
                .legal
                .extend((engine.royals(&frame.state, player).count() < royals).then_some(frame));
        }
        engine.tick_clocks(&mut frame.state, frame.vars.captures > 0, frame.moved);
        engine.hand_over(&mut frame.state, frame.next_player);
        let (passed, ep_victim) = frame.ep_squares;
        let ep_victim =
            if ep_victim.within(frame.state.owned_by(mover)) { ep_victim } else { B::EMPTY };
        engine.settle_en_passant(&mut frame.state, passed, ep_victim);
        engine.settle_unmoved(&mut frame.state);
        if frame.doomed.is_some() || self.eval(&frame).in_check(mover) {
            let royal = engine.pieces(&frame.state, engine.royals(&frame.state, mover)).next();
            let kind = royal.map(|royal| &engine.rules.kinds[royal.kind]);
            let (name, span) = kind.map(|kind| (kind.name.as_str(), kind.span)).unwrap_or_default();
            return self.refuse(&frame, span, || format!("that would leave the {name} in check"));
        }
        self.finished += 1;
        let identity =
            frame.scores.iter().fold(frame.signature, |hash, &(score, _)| mix(hash, score as u64));
        if self.distinct.insert(mix(identity, engine.key(&frame.state))) {
            self.found.legal.push(frame);
        }
    }

    /// Drops the turns that fall short under `maximise`.
    fn keep_best(&mut self, turn_span: Span) {
        let scores = |frame: &Frame<B>| {
            frame.scores.iter().map(|&(score, _)| score).collect::<SmallVec<[i32; 2]>>()
        };
        let Some(best) =
            self.found.legal.iter().filter(|frame| !frame.scores.is_empty()).map(scores).max()
        else {
            return;
        };
        let short = |frame: &Frame<'r, B>| {
            frame
                .scores
                .iter()
                .zip(&best)
                .find(|((score, _), best)| score != *best)
                .map(|(&(_, complaint), _)| complaint)
        };
        for frame in std::mem::take(&mut self.found.legal) {
            match short(&frame) {
                Some(complaint) => self.refuse(&frame, turn_span, || complaint.to_string()),
                None => self.found.legal.push(frame),
            }
        }
    }
}
