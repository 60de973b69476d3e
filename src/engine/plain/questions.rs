//! What can be asked of whole turns by running them.

use super::eval::Vars;
use super::frame::{Frame, Scores};
use super::machine::{Goal, Machine, Refusals};
use crate::decision::{Fuel, Halt, Part};
use crate::diagnostic::Span;
use crate::engine::mutator::Progress;
use crate::engine::{Engine, State, Width};
use crate::rules::core::Player;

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

    /// The values under `maximise` that a legal turn has.
    pub(super) fn best_values(&self, state: &State<B>, fuel: &Fuel) -> Result<Scores, Halt> {
        let mut machine = Machine::new(self, fuel, Goal::Best);
        if self.maximises {
            machine.run(Frame::start(self, state))?;
        }
        Ok(machine.best)
    }

    /// The step at which the player to move gets furthest and fails, and why.
    pub fn dead_end(&self, state: &State<B>) -> Option<(Span, String)> {
        let (_, span, reason) = self.explain(state, &|_| true).dead_end?;
        Some((span, reason))
    }

    /// The moves that a rule forbids, each with the reason, as far as `guide` lets them be followed.
    pub fn refusals(
        &self,
        state: &State<B>,
        guide: &dyn Fn(&[Part]) -> bool,
    ) -> Vec<(Vec<Part>, String)> {
        let Refusals { refused, outscored, unoffered, .. } = self.explain(state, guide);
        [refused, outscored, unoffered].into_iter().flatten().collect()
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
