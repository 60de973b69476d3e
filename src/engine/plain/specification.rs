//! What the rules mean by a position's status and its turns.

use super::chance::Chance;
use super::eval::{Eval, Vars};
use super::frame::Frame;
use super::machine::{Goal, Machine};
use crate::decision::{Fuel, Halt, Judging};
use crate::engine::judge::Umpire;
use crate::engine::{Engine, State, Status, Width};
use crate::rules::core::{Player, Verdict};

impl<B: Width> Engine<B> {
    pub fn status(&self, state: &State<B>, judging: Judging, fuel: &Fuel) -> Result<Status, Halt> {
        let (stuck, vars) = (!self.can_move(state, fuel), Vars::default());
        fuel.check(self.rules.players[state.mover()].turn_span)?;
        let mut eval = Eval { stuck: Some(stuck), judging, ..Eval::new(self, state, &vars, fuel) };
        self.judge(state, stuck, judging, fuel, &mut eval)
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
        let best = machine.found.iter().map(|turn| turn.values()).max().unwrap_or_default();
        let legal = machine.found.into_iter().filter(move |turn| turn.shortfall(&best).is_none());
        Ok(legal.map(|turn| turn.state).collect())
    }
}

impl<B: Width> Umpire for Eval<'_, B> {
    fn holds(&mut self, rule: usize, case: usize) -> bool {
        self.test(&self.engine.rules.ends[rule].cases[case].0)
    }

    fn score(&mut self, rule: usize, case: usize, player: Player) -> i32 {
        let Verdict::Best { scores, .. } = &self.engine.rules.ends[rule].cases[case].1 else {
            unreachable!("only a verdict by scores asks for them")
        };
        self.number(&scores[player])
    }

    fn is_stuck(&mut self, player: Player) -> bool {
        Eval::is_stuck(self, player)
    }
}
