//! Decides whether a game is over, and what a player who has no move must do.

use super::plain::{Eval, Vars};
use crate::decision::{Ending, Halt, Judging};
use crate::engine::{Engine, Fuel, State, Width};
use crate::rules::core::{Number, Player, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Playing,
    Over(Ending),
    MustPass,
    /// This player has lost, and the only move is the one that takes them out of the game.
    MustRetire(Player),
}

impl Status {
    pub fn ending(self) -> Option<Ending> {
        if let Status::Over(ending) = self { Some(ending) } else { None }
    }
}

impl<B: Width> Engine<B> {
    /// How a position stands. One legal turn is all that this needs to find.
    pub fn status(&self, state: &State<B>, judging: Judging, fuel: &Fuel) -> Result<Status, Halt> {
        let stuck = !self.can_move(state, fuel);
        fuel.check(self.rules.players[state.mover()].turn_span)?;
        self.judge(state, stuck, judging, fuel)
    }

    /// `stuck` is whether the player to move has no legal move.
    pub fn judge(
        &self,
        state: &State<B>,
        stuck: bool,
        judging: Judging,
        fuel: &Fuel,
    ) -> Result<Status, Halt> {
        let vars = Vars::default();
        let eval = Eval {
            stuck: Some(stuck),
            occurrences: judging.occurrences,
            ..Eval::new(self, state, &vars, fuel)
        };
        let placing = self.placement(state).is_some();
        // A turn that has stopped for a throw is not over, unless it cannot go on.
        let is_settled = !placing && (stuck || self.stage(state) == 0);
        for (index, end) in self
            .rules
            .ends
            .iter()
            .enumerate()
            .filter(|(_, end)| is_settled && (judging.adjudicate || !end.adjudication))
        {
            let open = |verdict: &Verdict| !matches!(*verdict, Verdict::Wins(player) | Verdict::Loses(player) if state.is_retired(player));
            let case = end.cases.iter().find(|(test, verdict)| open(verdict) && eval.test(test));
            let status = case.map(|(_, verdict)| self.verdict(&eval, verdict, index));
            fuel.check(end.span)?;
            if let Some(status) = status {
                return Ok(status);
            }
        }
        if !stuck {
            return Ok(Status::Playing);
        }
        if placing || !self.rules.stuck_players_pass {
            return Ok(self.loss(state, state.mover(), None));
        }
        let deadlock = self.active(state).all(|player| eval.is_stuck(player));
        fuel.check(self.rules.players[state.mover()].turn_span)?;
        Ok(if deadlock {
            Status::Over(Ending { winner: None, loser: None, rule: None })
        } else {
            Status::MustPass
        })
    }

    fn verdict(&self, eval: &Eval<B>, verdict: &Verdict, rule: usize) -> Status {
        let winner = match verdict {
            Verdict::Loses(loser) => return self.loss(eval.state, *loser, Some(rule)),
            Verdict::Wins(winner) => Some(*winner),
            Verdict::Draw => None,
            Verdict::Best { most, scores, .. } => {
                let signed = |player: Player| {
                    i64::from(eval.number(&scores[player])) * if *most { 1 } else { -1 }
                };
                let scores: Vec<_> =
                    self.active(eval.state).map(|player| (signed(player), player)).collect();
                let best = scores
                    .iter()
                    .max()
                    .filter(|best| scores.iter().filter(|score| score.0 == best.0).count() == 1);
                best.map(|&(_, player)| player)
            }
        };
        Status::Over(Ending { winner, loser: None, rule: Some(rule) })
    }

    fn loss(&self, state: &State<B>, loser: Player, rule: Option<usize>) -> Status {
        let mut rest = self.active(state).filter(|&player| player != loser);
        match (rest.next(), rest.next()) {
            (winner, None) => Status::Over(Ending { winner, loser: Some(loser), rule }),
            _ => Status::MustRetire(loser),
        }
    }

    pub fn scores(&self, state: &State<B>, scores: &[Number]) -> Vec<i32> {
        let (fuel, vars) = (Fuel::new(), Vars::default());
        let eval = Eval::new(self, state, &vars, &fuel);
        scores.iter().map(|score| eval.number(score)).collect()
    }

    pub fn active(&self, state: &State<B>) -> impl Iterator<Item = Player> + use<B> {
        let retired = state.retired;
        (0..self.rules.players.len()).filter(move |player| retired >> player & 1 == 0)
    }

    /// The position after the one move that `status` leaves, if it leaves only one.
    pub fn forced(&self, state: &State<B>, status: Status) -> Option<State<B>> {
        let mut next = state.clone();
        match status {
            Status::Playing | Status::Over(_) => return None,
            Status::MustPass => {
                self.tick_clocks(&mut next, false, 0);
                self.hand_over(&mut next, None);
                self.remember(&mut next, state.mover());
            }
            Status::MustRetire(loser) => {
                next.retired |= 1 << loser;
                if let Some(waiting) = self.rules.players[loser].waiting {
                    next.counters[waiting] = 0;
                }
                if loser != state.mover() {
                    return Some(next);
                }
                if self.placement(state).is_some() {
                    self.hand_over_placing(&mut next);
                }
                if next.is_retired(next.mover()) {
                    self.hand_over(&mut next, None);
                }
            }
        }
        self.settle_en_passant(&mut next, B::EMPTY, B::EMPTY);
        Some(next)
    }
}
