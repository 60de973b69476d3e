//! What can be asked of whole turns by running them.

use super::chance::Chance;
use super::eval::Vars;
use super::frame::{Frame, Scores};
use super::machine::{Goal, Machine, Refusals};
use crate::decision::{Halt, Judging, Part};
use crate::diagnostic::Span;
use crate::engine::mutator::Progress;
use crate::engine::program::{Pc, Program};
use crate::engine::{Engine, Fuel, State, Status, Width};
use crate::rules::core::{Effect, Player, Rule};

impl<B: Width> Engine<B> {
    /// Whether the player to move has a legal turn.
    pub fn can_move(&self, state: &State<B>, fuel: &Fuel) -> bool {
        Machine::new(self, fuel, Goal::Find).finds(Frame::start(self, state))
    }

    /// Whether the player to move can carry out one of the rules' probes.
    pub(super) fn can(&self, probe: usize, state: &State<B>, vars: &Vars<B>, fuel: &Fuel) -> bool {
        let Progress { captures, following, .. } = vars.progress;
        let vars =
            Vars { progress: Progress { captures, following, ..Progress::default() }, ..*vars };
        let frame = Box::new(Frame::new(state, vars, self.probes[probe]));
        Machine::new(self, fuel, Goal::Find).finds(frame)
    }

    pub(super) fn can_take_royal(&self, state: &State<B>, of: Player, fuel: &Fuel) -> bool {
        let goal = Goal::Regicide(of, self.royals(state, of).count());
        Machine::new(self, fuel, goal).finds(Frame::start(self, state))
    }

    /// The position after each legal turn, unless there are more than `most`. This is what a turn
    /// means; its decisions must add up to it.
    pub fn whole_turns(
        &self,
        state: &State<B>,
        most: usize,
        fuel: &Fuel,
    ) -> Result<Vec<State<B>>, Halt> {
        if let Some(chance) = Chance::awaited(self, state, fuel) {
            return chance.actions(self).map(|action| chance.after(self, action, fuel)).collect();
        }
        let mut machine = Machine::new(self, fuel, Goal::List(most));
        machine.run(Frame::start(self, state))?;
        let scored = machine.found.iter().filter(|_| self.maximises);
        let best = scored.map(|turn| turn.values()).max().unwrap_or_default();
        let legal = machine.found.into_iter().filter(move |turn| turn.shortfall(&best).is_none());
        Ok(legal.map(|turn| turn.state).collect())
    }

    /// The values under `maximise` that a legal turn has.
    pub(super) fn best_values(&self, state: &State<B>, fuel: &Fuel) -> Result<Scores, Halt> {
        let mut machine = Machine::new(self, fuel, Goal::Best);
        if self.maximises {
            machine.run(Frame::start(self, state))?;
        }
        Ok(machine.best)
    }

    /// The step at which the player to move gets furthest and fails, and why, if there is no move.
    pub fn dead_end(&self, state: &State<B>) -> Option<(Span, String)> {
        let is_stuck = !self.can_move(state, &Fuel::new());
        let (_, span, reason) = is_stuck.then(|| self.explain(state, &|_| true))?.dead_end?;
        Some((span, reason))
    }

    /// The moves that a rule forbids, each with the reason, as far as `guide` lets them be followed.
    pub fn refusals(
        &self,
        state: &State<B>,
        judging: Judging,
        guide: &dyn Fn(&[Part]) -> bool,
    ) -> Vec<(Vec<Part>, String)> {
        if self.status(state, judging, &Fuel::new()) != Ok(Status::Playing) {
            return Vec::new();
        }
        let Refusals { mut refused, outscored, .. } = self.explain(state, guide);
        refused.extend(outscored);
        refused
    }

    fn explain(&self, state: &State<B>, guide: &dyn Fn(&[Part]) -> bool) -> Refusals {
        let fuel = Fuel::new();
        let mut machine = Machine::new(self, &fuel, Goal::Explain);
        (machine.best, machine.guide) = (self.best_values(state, &fuel).unwrap_or_default(), guide);
        // If the work runs out, the reasons that were found before that still hold.
        let _ = machine.run(Frame::start(self, state));
        machine.refusals
    }
}

/// Steps that leave no choice, which another generator hands to this evaluator.
#[derive(Clone, Debug)]
pub struct FollowUp {
    program: Program,
    start: Pc,
    /// It may add a promotion or a word to the move's text.
    pub has_notes: bool,
}

impl FollowUp {
    pub fn new(rule: &Rule) -> Self {
        let mut program = Program::new();
        let start = program.add(rule);
        let has_notes =
            program.effects().any(|effect| matches!(effect, Effect::Say(_) | Effect::Announce(_)));
        FollowUp { program, start, has_notes }
    }

    /// Carries the steps out, and leaves the turn unfinished. Returns `None` if they are illegal, and
    /// otherwise the player that they give the move to, if any.
    pub fn run<B: Width>(
        &self,
        engine: &Engine<B>,
        state: &mut State<B>,
        vars: &mut Vars<B>,
        fuel: &Fuel,
    ) -> Option<Option<Player>> {
        let mut frame = Frame::new(state, *vars, self.start);
        let legal = self.machine(engine, fuel, Goal::Find).advance(&mut frame);
        (*state, *vars) = (frame.state, frame.vars);
        legal.then_some(vars.progress.next_player.map(Player::from))
    }

    /// What the steps would add to the move's text.
    pub fn notes<B: Width>(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        vars: Vars<B>,
        fuel: &Fuel,
    ) -> Vec<Part> {
        let mut frame = Frame::new(state, vars, self.start);
        self.machine(engine, fuel, Goal::Decide).advance(&mut frame);
        frame.parts
    }

    fn machine<'r, B: Width>(
        &'r self,
        engine: &'r Engine<B>,
        fuel: &'r Fuel,
        goal: Goal,
    ) -> Machine<'r, B> {
        let mut machine = Machine::new(engine, fuel, goal);
        machine.program = &self.program;
        machine
    }
}
