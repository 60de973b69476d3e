//! Decides whether a game is over, and what a player who has no move must do.

use crate::decision::{Ending, Fuel, Halt, Judging};
use crate::engine::{Engine, State, Width};
use crate::equipment::Role;
use crate::rules::core::{Player, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Playing,
    Over(Ending),
    /// Chance has pieces to set out before play.
    MustShuffle,
    MustPass,
    /// This player has lost, and the only move is the one that takes them out of the game.
    MustRetire(Player),
}

impl Status {
    pub fn ending(self) -> Option<Ending> {
        if let Status::Over(ending) = self { Some(ending) } else { None }
    }
}

/// Works out the end rules in one position. A case is known by its rule's place, and its own.
pub trait Umpire {
    fn holds(&mut self, rule: usize, case: usize) -> bool;
    fn score(&mut self, rule: usize, case: usize, player: Player) -> i32;
    fn is_stuck(&mut self, player: Player) -> bool;
}

impl<B: Width> Engine<B> {
    /// `stuck` is whether the player to move has no legal move.
    pub fn judge(
        &self,
        state: &State<B>,
        stuck: bool,
        judging: Judging,
        fuel: &Fuel,
        umpire: &mut dyn Umpire,
    ) -> Result<Status, Halt> {
        if self.lots(state).is_some() {
            return Ok(Status::MustShuffle);
        }
        let is_settled = self.is_settled(state, stuck);
        for (index, end) in self
            .rules
            .ends
            .iter()
            .enumerate()
            .filter(|(_, end)| is_settled && (judging.adjudicate || !end.adjudication))
        {
            let case = (0..end.cases.len())
                .find(|&it| end.cases[it].1.is_open(state.retired) && umpire.holds(index, it));
            let status = case.map(|case| self.verdict(state, (index, case), umpire));
            fuel.check(end.span)?;
            if let Some(status) = status {
                return Ok(status);
            }
        }
        if !stuck {
            return Ok(Status::Playing);
        }
        if self.placement(state).is_some() || !self.rules.stuck_players_pass {
            return Ok(self.loss(state, state.mover(), None));
        }
        let deadlock = self.active(state).all(|player| umpire.is_stuck(player));
        fuel.check(self.rules.players[state.mover()].turn_span)?;
        Ok(if deadlock {
            Status::Over(Ending { winner: None, loser: None, rule: None })
        } else {
            Status::MustPass
        })
    }

    /// Whether the end rules are tried. A turn that has stopped for a throw is not over, unless it
    /// cannot go on.
    #[inline(always)]
    pub fn is_settled(&self, state: &State<B>, stuck: bool) -> bool {
        self.placement(state).is_none() && (stuck || self.stage(state) == 0)
    }

    fn verdict(
        &self,
        state: &State<B>,
        (rule, case): (usize, usize),
        umpire: &mut dyn Umpire,
    ) -> Status {
        let winner = match &self.rules.ends[rule].cases[case].1 {
            Verdict::Loses(loser) => return self.loss(state, *loser, Some(rule)),
            Verdict::Wins(winner) => Some(*winner),
            Verdict::Draw => None,
            Verdict::Best { most, .. } => {
                let mut signed = |player: Player| {
                    i64::from(umpire.score(rule, case, player)) * if *most { 1 } else { -1 }
                };
                let scores: Vec<_> =
                    self.active(state).map(|player| (signed(player), player)).collect();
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

    pub fn active(&self, state: &State<B>) -> impl Iterator<Item = Player> + use<B> {
        let retired = state.retired;
        (0..self.rules.players.len()).filter(move |player| retired >> player & 1 == 0)
    }

    /// The positions that can come next where `status` leaves no player a choice.
    pub fn unchosen(&self, state: &State<B>, status: Status) -> impl Iterator<Item = State<B>> {
        let shuffled = (0..self.shuffles(state)).map(|result| self.shuffled(state, result));
        shuffled.chain(self.forced(state, status))
    }

    /// The position after the one move that `status` leaves, if it leaves only one.
    pub fn forced(&self, state: &State<B>, status: Status) -> Option<State<B>> {
        let mut next = state.clone();
        match status {
            Status::Playing | Status::Over(_) | Status::MustShuffle => return None,
            Status::MustPass => {
                self.tick_clocks(&mut next, false, 0);
                for (counter, value) in self.rules.counters.iter().zip(next.counters.iter_mut()) {
                    if counter.role == Role::Streak {
                        let is_broken = counter.owner == Some(state.mover());
                        *value = if is_broken { 0 } else { value.saturating_add(1) };
                    }
                }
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
