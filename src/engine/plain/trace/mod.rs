//! Runs annotated rules, and tells their author what each line did and saw.

mod builder;
mod ends;
mod refusal;
mod watch;

use std::cell::Cell;
use std::cmp::Ordering;

use super::event::{Cause, Event};
use super::frame::{Frame, Scores, Trail};
use super::machine::{Goal, Machine, Tracer};
use crate::bits::{Bits, CellSet};
use crate::decision::{Fuel, Halt, Part};
use crate::engine::program::Op;
use crate::engine::{Engine, State};
use crate::rules::annotations::Annotations;
use crate::ruleset::trace::{Match, Step, Trace};

type B = CellSet;

/// Of the ways in which a move is refused, only so many are told.
const MOST_WAYS: usize = 6;
/// Past the end of the move, only so many choices are followed.
const MOST_BEYOND: usize = 5000;

pub struct Debugger {
    pub engine: Engine<B>,
    pub annotations: Annotations,
}

impl Debugger {
    /// The steps of the legal turn of these parts that leads to `after`.
    pub fn played(
        &self,
        state: &State<B>,
        parts: &[Part],
        after: &State<B>,
    ) -> Result<Option<Trace>, Halt> {
        let compare = |chosen: &[Part]| match chosen.len().cmp(&parts.len()) {
            Ordering::Less if Part::agree(chosen, parts) => Match::Short(Vec::new()),
            Ordering::Equal if Part::agree(chosen, parts) => Match::Whole,
            _ => Match::No,
        };
        let (tracer, key) = (Tracer::new(&compare), self.engine.key(after));
        // A move that is known to be legal need not be compared with the rest under `maximise`.
        let ran = self.run(state, &tracer, Scores::new());
        let finished = tracer.finished.into_inner();
        match finished.iter().find(|frame| self.engine.key(&frame.state) == key) {
            Some(frame) => Ok(Some(self.whole(frame))),
            None => ran.map(|()| None),
        }
    }

    /// The steps up to the throw that is due, the throw of this text, and any that then follow unasked.
    pub fn thrown(&self, state: &State<B>, text: &str, after: &State<B>) -> Option<Trace> {
        let (engine, fuel, compare) = (&self.engine, Fuel::new(), |_: &[Part]| Match::Whole);
        let tracer = Tracer::new(&compare);
        let mut machine = Machine::new(engine, &fuel, Goal::Explain);
        machine.tracer = Some(&tracer);
        let mut frame = self.start(&machine, state);
        let (true, Op::Throw(throw, next)) =
            (machine.goes_straight(&mut frame), &engine.program[frame.next])
        else {
            return None;
        };
        let result =
            engine.rules.dice[throw.dice].throws.iter().position(|it| *it.text == *text)?;
        engine.throw(&mut frame.state, throw.dice, result);
        frame.next = *next;
        let waits = engine.stopped_at(after) == Some((throw.id, true));
        if !waits && machine.goes_straight(&mut frame) {
            machine.stop(&mut frame);
        }
        let mut trace = self.whole(&frame);
        let rolled = trace.steps.iter_mut().find(|step| step.span == Some(throw.span));
        rolled.into_iter().for_each(|step| step.notes.insert(0, format!("chance gives {text}")));
        Some(trace)
    }

    /// Where the turns that get furthest into a move are stopped. There are none if one is legal.
    pub fn refused(
        &self,
        state: &State<B>,
        compare: &dyn Fn(&[Part]) -> Match,
    ) -> Result<Trace, Halt> {
        let tracer = Tracer::new(compare);
        let ran = self.run(state, &tracer, self.engine.best_values(state, &Fuel::new())?);
        let (rank, trails) = tracer.refused.into_inner();
        if trails.is_empty() || !tracer.finished.borrow().is_empty() {
            return ran.map(|()| Trace::default());
        }
        let mut told: Vec<_> = trails.iter().map(|trail| (trail, self.tell(trail, None))).collect();
        told.sort_by_key(|(trail, (_, refusing))| self.miss(trail, refusing));
        // Each way is the steps that were passed, and then those that refuse.
        let mut ways: Vec<(Vec<Step>, Vec<Step>)> = Vec::new();
        for (passed, refusing) in told.into_iter().map(|(_, way)| way) {
            match ways.iter_mut().find(|way| way.0 == passed) {
                Some((_, known)) => refusing.into_iter().for_each(|step| merge(known, step)),
                None => ways.push((passed, refusing)),
            }
        }
        let mut ways: Vec<Vec<Step>> =
            ways.into_iter().map(|(passed, refusing)| [passed, refusing].concat()).collect();
        let is_shared =
            |&place: &usize| ways.iter().all(|way| way.get(place) == ways[0].get(place));
        let shared = (0..ways[0].len()).take_while(is_shared).count();
        let steps = ways[0][..shared].to_vec();
        ways.iter_mut().for_each(|way| drop(way.drain(..shared)));
        ways.retain(|way| !way.is_empty());
        let more_ways = ways.len().saturating_sub(MOST_WAYS);
        ways.truncate(MOST_WAYS);
        Ok(Trace { steps, ways, more_ways, rank })
    }

    /// How far from the move's last square the nearest is that a step offers instead. None for a step
    /// that fails, which says more.
    fn miss(&self, trail: &Trail<B>, refusing: &[Step]) -> Option<u32> {
        let Event::Refusal(Cause::Unoffered(_, wanted)) = &trail.first()?.event else {
            return None;
        };
        let board = &self.engine.rules.board;
        let gaps =
            refusing.last().into_iter().flat_map(|step| step.squares.cells()).filter_map(|cell| {
                let (offered, goal) = (board.coord(cell), board.coord(*wanted.last()?));
                Some(offered.0.abs_diff(goal.0) + offered.1.abs_diff(goal.1))
            });
        Some(gaps.min().unwrap_or(u32::MAX))
    }

    fn whole(&self, frame: &Frame<B>) -> Trace {
        Trace { steps: self.tell(&frame.trail, Some(&frame.state)).0, ..Trace::default() }
    }

    fn start(&self, machine: &Machine<B>, state: &State<B>) -> Box<Frame<B>> {
        let mut frame = Frame::start(&self.engine, state);
        let awaited = self.engine.stopped_at(state).is_some_and(|(_, is_made)| !is_made);
        let span = self.engine.program.span(frame.next).filter(|_| awaited);
        let span = span.or(self.engine.placement(state).map(|placement| placement.span));
        machine.record(&mut frame, || Event::Start(span));
        frame
    }

    fn run(&self, state: &State<B>, tracer: &Tracer<B>, best: Scores) -> Result<(), Halt> {
        let (fuel, beyond) = (Fuel::new(), Cell::new(0));
        let guide = |parts: &[Part]| match (tracer.compare)(parts) {
            Match::No => false,
            Match::Long => beyond.replace(beyond.get() + 1) < MOST_BEYOND,
            Match::Short(_) | Match::Whole => true,
        };
        let mut machine = Machine::new(&self.engine, &fuel, Goal::Explain);
        (machine.best, machine.guide, machine.tracer) = (best, &guide, Some(tracer));
        let frame = self.start(&machine, state);
        machine.run(frame)
    }
}

/// One step may be several in the core, each with a reason of its own.
fn merge(refusing: &mut Vec<Step>, step: Step) {
    let is_same = |known: &&mut Step| {
        (known.span, &known.seen, &known.notes) == (step.span, &step.seen, &step.notes)
    };
    let Some(known) = refusing.iter_mut().find(is_same) else { return refusing.push(step) };
    known.squares |= step.squares;
    if let (Some(reasons), Some(reason)) = (&mut known.refusal, step.refusal) {
        for part in reason.split("; ") {
            if !reasons.contains(part) {
                *reasons += &format!("; {part}");
            }
        }
    }
}
