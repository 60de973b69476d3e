//! Runs a turn's program, trying its choices in order, and collects what it was asked to find.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::eval::{Eval, Vars};
use super::event::{Cause, Event};
use super::frame::{Frame, Scores, Trail};
use crate::decision::{Fuel, Halt, Part, mix};
use crate::diagnostic::Span;
use crate::engine::numbering::throw_word;
use crate::engine::program::{Chooser, Op, Pc, Program};
use crate::engine::{Engine, Width};
use crate::limits;
use crate::rules::core::{Effect, Player, Throw};
use crate::ruleset::trace::{Match, Rank};

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Every turn that can be finished, unless there are more than this.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the specification lists turns"))]
    List(usize),
    /// Every way to go on without a choice of squares: to the end of the turn, or to such a choice.
    Decide,
    /// The reasons against the turns that are illegal.
    Explain,
    /// The turns that the guide lets through, with their logs; and the choices that they come to.
    Narrate,
    /// The greatest values under `maximise`.
    Best,
    /// Any one legal turn.
    Find,
    /// Any one turn, safe or not.
    Finish,
    /// Any one turn, safe or not, after which this player has fewer royal pieces than that.
    Regicide(Player, u32),
}

impl Goal {
    /// Whether frames keep the parts of their text.
    pub fn describes(self) -> bool {
        matches!(self, Goal::Decide | Goal::Explain | Goal::Narrate)
    }
}

#[derive(Default)]
pub struct Refusals {
    pub refused: Vec<(Vec<Part>, String)>,
    /// Those that `maximise` refuses, which is a less telling reason.
    pub outscored: Vec<(Vec<Part>, String)>,
    /// The squares that a step does not offer, which another step may have a better reason against.
    pub unoffered: Vec<(Vec<Part>, String)>,
    /// Of the steps that failed, the one after most choices: their number, its place, and why.
    pub dead_end: Option<(usize, Span, String)>,
}

pub struct Tracer<'a, B: Width> {
    pub compare: &'a dyn Fn(&[Part]) -> Match,
    /// The legal turns that are all of the move.
    pub finished: RefCell<Vec<Frame<B>>>,
    /// The refusals that rank highest.
    pub refused: RefCell<(Rank, Vec<Trail<B>>)>,
}

impl<'a, B: Width> Tracer<'a, B> {
    pub fn new(compare: &'a dyn Fn(&[Part]) -> Match) -> Self {
        Tracer { compare, finished: RefCell::default(), refused: RefCell::default() }
    }
}

pub struct Machine<'r, B: Width> {
    pub engine: &'r Engine<B>,
    pub program: &'r Program,
    pub fuel: &'r Fuel,
    pub goal: Goal,
    /// The values that a legal turn has under `maximise`, if they are known; or the greatest so far.
    pub best: Scores,
    /// Whether to explain or narrate the turns that start with these parts.
    pub guide: &'r dyn Fn(&[Part]) -> bool,
    pub tracer: Option<&'r Tracer<'r, B>>,
    pub found: Vec<Box<Frame<B>>>,
    pub refusals: Refusals,
    pending: Vec<Box<Frame<B>>>,
    distinct: FxHashSet<u64>,
}

impl<'r, B: Width> Machine<'r, B> {
    pub fn new(engine: &'r Engine<B>, fuel: &'r Fuel, goal: Goal) -> Self {
        Machine {
            engine,
            program: &engine.program,
            fuel,
            goal,
            best: Scores::new(),
            guide: &|_| true,
            tracer: None,
            found: Vec::new(),
            refusals: Refusals::default(),
            pending: Vec::new(),
            distinct: FxHashSet::default(),
        }
    }

    pub fn run(&mut self, mut frame: Box<Frame<B>>) -> Result<(), Halt> {
        let turn_span = self.engine.rules.players[frame.state.mover()].turn_span;
        let one_is_enough = matches!(self.goal, Goal::Find | Goal::Finish | Goal::Regicide(..));
        frame.waits = false;
        loop {
            let siblings = self.pending.len();
            if frame.waits {
                self.found.push(frame);
            } else if self.advance(&mut frame) {
                self.finish(frame);
            }
            // Choices were pushed in order, and must come off in order.
            self.pending[siblings..].reverse();
            self.fuel.check(turn_span)?;
            if matches!(self.goal, Goal::List(most) if self.found.len() > most) {
                return Err(Halt::TooMany);
            }
            match self.pending.pop().filter(|_| !one_is_enough || self.found.is_empty()) {
                Some(next) => frame = next,
                None => return Ok(()),
            }
        }
    }

    /// Whether the goal is met from `frame`. If the work runs out, the fuel says so.
    pub fn finds(mut self, frame: Box<Frame<B>>) -> bool {
        self.run(frame).is_ok() && !self.found.is_empty()
    }

    pub fn eval<'e>(&'e self, frame: &'e Frame<B>) -> Eval<'e, B> {
        Eval::new(self.engine, &frame.state, &frame.vars, self.fuel)
    }

    /// A copy of `frame` that goes on at `next`, if there is the work to spare. Work is counted by
    /// size, to bound memory.
    pub fn fork(&self, frame: &Frame<B>, next: Pc) -> Option<Box<Frame<B>>> {
        let size = size_of::<Frame<B>>()
            + size_of_val(&frame.state.layers[..])
            + size_of_val(frame.state.buried())
            + size_of_val(&frame.parts[..]);
        self.fuel.spend(size / limits::BYTES_PER_STEP).then(|| {
            let mut fork = Box::new(frame.clone());
            (fork.next, fork.tried, fork.waits) = (next, 0, false);
            fork
        })
    }

    /// Runs a frame until it must choose or fails. Returns whether it came to its end instead.
    pub fn advance(&mut self, frame: &mut Frame<B>) -> bool {
        while self.fuel.spend(1) {
            let program = self.program;
            frame.next = match &program[frame.next] {
                Op::End | Op::Done => return true,
                Op::Throw(throw, _) => return self.come_to(frame, throw),
                Op::If(cases, otherwise) => {
                    let taken = cases.iter().find(|(test, _)| self.eval(frame).test(test));
                    if let (Goal::Narrate, Some((test, _))) = (self.goal, taken) {
                        self.log_case(frame, test);
                    }
                    taken.map_or(*otherwise, |&(_, case)| case)
                }
                Op::Require(test, complaint, span, next) => {
                    let holds = self.fuel.working_out(*span, || self.eval(frame).test(test));
                    if !holds && !self.follows_in_vain(frame, *span, complaint) {
                        return false;
                    }
                    *next
                }
                Op::Do(effect, next) => {
                    let apply =
                        if self.goal == Goal::Narrate { Self::apply_and_log } else { Self::apply };
                    if !apply(self, effect, frame) {
                        return false;
                    }
                    *next
                }
                Op::Repeat { body, exit } => {
                    self.keep_shown(frame);
                    let again = self.fork(frame, *body).filter(|frame| frame.doomed.is_none());
                    self.pending.extend(again);
                    *exit
                }
                Op::Either(alternatives) => return self.branch(frame, alternatives, false),
                Op::FirstOf(alternatives) => return self.branch(frame, alternatives, true),
                Op::Choose(chooser, _) => return self.choose(frame, chooser),
                Op::Imply(choose, next) => {
                    let eval = self.eval(frame);
                    let parts = eval.units(eval.cells(&choose.from), !B::EMPTY, &choose.unit);
                    let parts: Vec<B> = parts.map(|(_, part)| part).collect();
                    let name =
                        |vars: &mut Vars<B>, place: usize| vars.sets[choose.var] = parts[place];
                    return self.imply(frame, parts.len(), &name, choose.span, *next);
                }
                Op::ImplyNumber(var, bounds, span, next) => {
                    let (low, high) =
                        (self.eval(frame).number(&bounds[0]), self.eval(frame).number(&bounds[1]));
                    let count = (i64::from(high) - i64::from(low) + 1).max(0) as usize;
                    let name =
                        |vars: &mut Vars<B>, place: usize| vars.numbers[*var] = low + place as i32;
                    return self
                        .fuel
                        .working_out(*span, || self.imply(frame, count, &name, *span, *next));
                }
            };
        }
        false
    }

    /// Runs a frame to its end or to a throw. Returns whether it got there with nothing to decide or say.
    pub fn goes_straight(&mut self, frame: &mut Frame<B>) -> bool {
        self.advance(frame) && self.pending.is_empty() && frame.parts.is_empty()
    }

    /// Returns whether the throw can be made.
    fn come_to(&mut self, frame: &mut Frame<B>, throw: &Throw) -> bool {
        let dice = &self.engine.rules.dice[throw.dice];
        if self.eval(frame).results(throw).next().is_none() {
            self.refuse(frame, throw.span, || format!("nothing can come up from {}", dice.name));
            return false;
        }
        // Where the rules have branched, to throw is the player's choice.
        if frame.shown.is_some() && frame.parts.is_empty() {
            self.note(frame, [6000, 0, 0], || Part::Word(throw_word(dice).into()));
        }
        true
    }

    /// A turn that fails a test before its first choice is followed on, so that the reason can be
    /// given for each move that it rules out.
    fn follows_in_vain(&mut self, frame: &mut Frame<B>, span: Span, complaint: &Arc<str>) -> bool {
        if self.goal != Goal::Explain || !frame.parts.is_empty() {
            self.refuse(frame, span, || complaint.to_string());
            return false;
        }
        self.dead_end(frame, span, || complaint.to_string());
        self.record(frame, || Event::Refusal(Cause::Failure(span, complaint.to_string())));
        frame.doomed.get_or_insert_with(|| Arc::clone(complaint));
        true
    }

    fn keep_shown(&self, frame: &mut Frame<B>) {
        if (self.goal == Goal::Decide || self.tracer.is_some()) && frame.shown.is_none() {
            frame.shown = Some(Arc::new(frame.state.clone()));
        }
    }

    /// Leaves each alternative pending; or, if they are `in_order`, the first that can be finished.
    fn branch(&mut self, frame: &mut Frame<B>, alternatives: &[Pc], in_order: bool) -> bool {
        self.keep_shown(frame);
        // Whether some turn can be finished does not depend on which.
        let any_will_do =
            self.goal == Goal::Finish || self.goal == Goal::Find && self.best.is_empty();
        let probe = if let Goal::Regicide(..) = self.goal { Goal::Finish } else { Goal::Find };
        let (mut is_settled, siblings) = (false, self.pending.len());
        for (place, &next) in alternatives.iter().enumerate() {
            // Most alternatives are moves of a kind that the player does not have.
            if matches!(&self.program[next], Op::Choose(Chooser::Travel(travel), _) if !self.engine.of_kind(&frame.state, travel.kind).meets(frame.state.owned_by(travel.owner)))
            {
                continue;
            }
            let Some(mut alternative) = self.fork(frame, next) else { break };
            if is_settled {
                self.record(&mut alternative, || Event::Refusal(Cause::Preempted));
                alternative.doomed.get_or_insert_with(|| {
                    "that is allowed only when no other kind of move is possible".into()
                });
            } else if in_order && !any_will_do && place + 1 < alternatives.len() {
                is_settled = Machine::new(self.engine, self.fuel, probe).finds(alternative.clone());
                if !is_settled && self.goal != Goal::Explain {
                    continue;
                }
            }
            self.pending.push(alternative);
            if is_settled && self.goal != Goal::Explain {
                break;
            }
        }
        if self.pending.len() == siblings {
            self.report_choice(frame, 0);
        }
        false
    }

    /// Leaves `count` frames pending, in each of which `name` has set a variable.
    fn imply(
        &mut self,
        frame: &mut Frame<B>,
        count: usize,
        name: &dyn Fn(&mut Vars<B>, usize),
        span: Span,
        next: Pc,
    ) -> bool {
        self.keep_shown(frame);
        for place in 0..count {
            let Some(mut named) = self.fork(frame, next) else { break };
            name(&mut named.vars, place);
            self.pending.push(named);
        }
        if count == 0 {
            let reason = || "there is nothing to choose from".into();
            self.report(frame, |_| Cause::Failure(span, reason()));
            self.dead_end(frame, span, reason);
        }
        false
    }

    /// Leaves each way to make a choice pending; or only the next few, if one may be enough.
    fn choose(&mut self, frame: &mut Frame<B>, chooser: &Chooser) -> bool {
        if self.goal == Goal::Decide {
            frame.waits = true;
            self.pending.push(Box::new(frame.clone()));
            return false;
        }
        let is_lazy = matches!(self.goal, Goal::Find | Goal::Finish);
        let wanted = frame.tried..if is_lazy { 4 * frame.tried + 1 } else { usize::MAX };
        let (mut pending, mut count) = (std::mem::take(&mut self.pending), 0);
        let siblings = pending.len();
        self.each_choice(frame, chooser, &mut |choice| {
            if wanted.contains(&count) {
                let mut made = self.make(frame, &choice).filter(|made| (self.guide)(&made.parts));
                if let (Goal::Narrate, Some(made)) = (self.goal, &mut made) {
                    self.log_choice(frame, made);
                }
                pending.extend(made);
            }
            count += 1;
            count <= wanted.end && !self.fuel.is_spent()
        });
        if count > wanted.end {
            frame.tried = wanted.end;
            pending.push(Box::new(frame.clone()));
        }
        if pending.len() == siblings {
            self.report_choice(frame, count);
        }
        self.pending = pending;
        if self.goal == Goal::Narrate && count > 0 {
            self.found.push(Box::new(Frame { waits: true, ..frame.clone() }));
        }
        if self.goal == Goal::Explain {
            self.note_unoffered(frame, chooser);
            if count == 0
                && let Some(span) = self.program.span(frame.next)
            {
                let (engine, fuel) = (self.engine, self.fuel);
                self.dead_end(frame, span, || {
                    Eval::new(engine, &frame.state, &frame.vars, fuel).why_no_choice(chooser)
                });
            }
        }
        false
    }

    /// Notes a promotion or a word. `identity` is whatever of it shows in the move's text.
    pub fn note(&self, frame: &mut Frame<B>, identity: [usize; 3], part: impl FnOnce() -> Part) {
        Self::sign(frame, identity);
        if self.goal.describes() {
            let part = part();
            self.report_word(frame, &part);
            frame.parts.push(part);
            frame.word_prompt = frame.word_prompt.take().or(frame.prompt.take());
        }
    }

    pub fn sign(frame: &mut Frame<B>, identity: [usize; 3]) {
        let fields = identity.into_iter().fold(0, |all, field| all << 20 ^ field as u64);
        frame.signature = mix(frame.signature, fields);
    }

    /// Notes a step that leaves no way to go on.
    pub fn dead_end(&mut self, frame: &Frame<B>, span: Span, reason: impl FnOnce() -> String) {
        let (choices, known) = (frame.parts.len(), &mut self.refusals.dead_end);
        if self.goal == Goal::Explain
            && frame.doomed.is_none()
            && known.as_ref().is_none_or(|(most, ..)| choices > *most)
        {
            *known = Some((choices, span, reason()));
        }
    }

    /// Notes that a rule forbids the choices made so far.
    pub fn refuse(&mut self, frame: &Frame<B>, span: Span, reason: impl Fn() -> String) {
        if self.goal == Goal::Explain {
            self.report(frame, |_| Cause::Failure(span, reason()));
            self.dead_end(frame, span, &reason);
            self.refusals.refused.push((
                frame.parts.clone(),
                frame.doomed.as_deref().map_or_else(reason, str::to_owned),
            ));
        }
    }

    fn finish(&mut self, mut frame: Box<Frame<B>>) {
        let is_found = match self.goal {
            Goal::Finish => true,
            Goal::Regicide(player, royals) => {
                self.engine.royals(&frame.state, player).count() < royals
            }
            Goal::List(_)
            | Goal::Decide
            | Goal::Explain
            | Goal::Narrate
            | Goal::Best
            | Goal::Find => (frame.is_finished() || self.stop(&mut frame)) && self.counts(&frame),
        };
        self.found.extend(is_found.then_some(frame));
    }

    /// Ends the turn, or stops it at the throw that it has come to. Returns whether that is safe.
    pub fn stop(&mut self, frame: &mut Frame<B>) -> bool {
        let (engine, mover) = (self.engine, frame.state.mover());
        if frame.state.buried().len() > limits::BURIED {
            self.fuel
                .stop(Halt::Overflow(engine.rules.players[mover].turn_span, limits::BURIED as i32));
        }
        self.record(frame, || Event::Stop);
        // A player who is in check may still throw first, and answer it afterwards.
        let mut must_be_safe = true;
        if let Op::Throw(throw, _) = &self.program[frame.next] {
            let numbers = frame.vars.numbers;
            frame.mutator(engine).keep(&numbers, throw, false);
            must_be_safe = frame.vars.progress.moved != 0;
        } else {
            frame.mutator(engine).end_turn();
        }
        frame.next = Program::DONE;
        let is_safe = frame.doomed.is_none() && !(must_be_safe && self.eval(frame).in_check(mover));
        if !is_safe && self.goal == Goal::Explain {
            self.record(frame, || Event::Refusal(Cause::Check(mover)));
            let royal = engine.pieces(&frame.state, engine.royals(&frame.state, mover)).next();
            let kind = royal.map(|royal| &engine.rules.kinds[royal.kind]);
            let (name, span) = kind.map(|kind| (kind.name.as_str(), kind.span)).unwrap_or_default();
            self.refuse(frame, span, || format!("that would leave the {name} in check"));
        }
        is_safe
    }

    /// Whether a finished turn is one to collect.
    fn counts(&mut self, frame: &Frame<B>) -> bool {
        if self.goal == Goal::Best {
            self.best = std::mem::take(&mut self.best).max(frame.values());
            return false;
        }
        if let Some(place) = frame.shortfall(&self.best) {
            let (score, pc) = frame.scores[place];
            self.report(frame, |_| Cause::Outscored(place, [score, self.best[place]]));
            if let (Goal::Explain, Op::Do(Effect::Maximise(_, complaint), _)) =
                (self.goal, &self.program[pc])
            {
                self.refusals.outscored.push((frame.parts.clone(), complaint.to_string()));
            }
            return false;
        }
        match self.goal {
            Goal::List(_) => self.distinct.insert(frame.key(self.engine)),
            Goal::Explain => {
                self.report_legal(frame);
                self.found.is_empty()
            }
            Goal::Decide
            | Goal::Narrate
            | Goal::Best
            | Goal::Find
            | Goal::Finish
            | Goal::Regicide(..) => true,
        }
    }
}
