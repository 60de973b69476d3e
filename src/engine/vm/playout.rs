//! Games played to their end by uniformly random whole turns, under the full rules.

use super::batch::{Step, flag};
use super::machine::{Entry, Machine};
use super::node::Node;
use crate::decision::{Ending, Halt, Judging, Playout, Rng};
use crate::engine::{State, Status, Width};
use crate::limits;

/// The work counted for a turn, beside its loops.
const TURN_WORK: usize = 8;

/// What has come of one position.
enum Played {
    Over(Ending),
    Turn,
    /// A pass, or a player's leaving the game.
    Forced,
    Throw,
    /// The game is left unfinished.
    Nothing,
}

impl<B: Width> Machine<'_, B> {
    /// Plays on from `start`, and returns how the game ended. `key` is a position's for repetition.
    pub fn play_out(
        &self,
        start: &State<B>,
        playout: &mut Playout,
        key: &dyn Fn(&State<B>) -> u64,
    ) -> Result<Option<Ending>, Halt> {
        let (mut machine, mut turns) = (Machine { judging: Judging::seen(1), ..*self }, 0);
        let (mut rng, mut entry, mut throws) = (playout.rng.clone(), Entry::Judged, 0);
        let ending = self.with_position(start, |node| {
            loop {
                let mover = node.frames[0].state.mover();
                if self.engine.rules.minds_repetition {
                    machine.judging =
                        Judging::seen(playout.history.push(key(&node.frames[0].state)));
                }
                self.fuel.renew();
                let (is_quiet, goes_on) =
                    (machine.open_as::<true>(node, entry), turns < playout.longest);
                entry = if is_quiet { Entry::After(mover) } else { Entry::Judged };
                let is_simple = node.offers.are_single()
                    && node.throw.is_none()
                    && !node.offers.may_end
                    && (node.kept <= 1 || !machine.code().maximises);
                if is_simple
                    && node.offers.total() > 0
                    && goes_on
                    && machine.try_one(node, &mut rng)
                {
                    (turns, throws) = (turns + 1, 0);
                } else {
                    match machine.play_slowly(node, &mut rng, goes_on)? {
                        Played::Over(ending) => return Ok(Some(ending)),
                        Played::Turn => (turns, throws) = (turns + 1, 0),
                        Played::Forced => (turns, throws, entry) = (turns + 1, 0, Entry::Judged),
                        Played::Throw if throws < limits::DECISIONS_PER_TURN => throws += 1,
                        Played::Throw | Played::Nothing => return Ok(None),
                    }
                }
                if !self.fuel.spend(TURN_WORK) {
                    self.fuel.check(self.engine.rules.players[mover].turn_span)?;
                }
            }
        });
        playout.rng = rng;
        playout.turns += u64::from(turns);
        ending
    }

    /// Draws a choice, and plays it if it is a legal turn.
    #[inline(always)]
    fn try_one(&self, node: &mut Node<B>, rng: &mut Rng) -> bool {
        let step = node.offers.nth(rng.below(node.offers.total() as usize) as u32);
        if !step.is(flag::SURE) {
            return self.try_unsure(node, step);
        }
        if step.frame != 0 {
            self.return_to_root(node, step.frame as usize);
        }
        self.play(node.root(), step);
        true
    }

    #[inline(never)]
    fn return_to_root(&self, node: &mut Node<B>, place: usize) {
        let (root, later) = node.frames.split_at_mut(1);
        root[0].copy_from(&later[place - 1], &self.code().registers);
    }

    #[inline(never)]
    fn try_unsure(&self, node: &mut Node<B>, step: Step<B>) -> bool {
        self.with_node(|next| {
            next.root().copy_from(&node.frames[step.frame as usize], &self.code().registers);
            let is_legal = self.attempt(next.root(), step);
            if is_legal {
                // The first frame stays, with what its registers have found.
                std::mem::swap(&mut node.root().state, &mut next.root().state);
            }
            is_legal
        })
    }

    #[inline(never)]
    fn play_slowly(
        &self,
        node: &mut Node<B>,
        rng: &mut Rng,
        goes_on: bool,
    ) -> Result<Played, Halt> {
        // To draw a turn is to show that there is one.
        let is_judged = node.offers.may_end || !goes_on || node.throw.is_some();
        let mut status = if is_judged { self.status(node)? } else { Status::Playing };
        if status == Status::Playing {
            let played = self.with_node(|next| {
                let played = if let Some(awaited) = self.awaited(node) {
                    let mut results = self.results(awaited.0, awaited.1);
                    let drawn = rng.weighted(results.clone().map(|(_, weight)| weight));
                    self.throw(awaited, results.nth(drawn)?.0, next.root());
                    Played::Throw
                } else if goes_on {
                    self.draw(node, rng, next.root()).then_some(Played::Turn)?
                } else {
                    return Some(Played::Nothing);
                };
                Some(played)
                    .inspect(|_| std::mem::swap(&mut node.root().state, &mut next.root().state))
            });
            self.check(&node.frames[0].state)?;
            match played {
                Some(played) => return Ok(played),
                None => status = self.judge(&node.frames[0].state, true)?,
            }
        }
        Ok(match (status.ending(), self.engine.forced(&node.frames[0].state, status)) {
            (Some(ending), _) => Played::Over(ending),
            (None, Some(forced)) if goes_on => {
                self.load(node, &forced);
                Played::Forced
            }
            (None, _) => Played::Nothing,
        })
    }
}
