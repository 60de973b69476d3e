//! Many random games from one position.

use std::time::Duration;

use super::{Error, Position};
use crate::decision::{Clock, GameState, Gauge, Halt, History, Limit, Playout, Rng, mix, turns};

/// A random game that is still going after this many turns is given up.
pub const LONGEST: u32 = 5000;
/// Each block of this many games has its own seed, so threads do not change what is played.
const BLOCK: u64 = 256;

/// Random games, until there have been `most` of them or `time` has passed.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub most: u64,
    pub time: Option<Duration>,
    pub seed: u64,
    pub threads: usize,
    /// Each decision is uniformly random, and not each whole turn.
    pub by_decisions: bool,
    pub gauge: Option<&'a Gauge>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub playouts: u64,
    pub plies: u64,
    /// By player.
    pub wins: [u64; crate::limits::PLAYERS],
    pub unfinished: u64,
    /// The turns of games that time cut short, which count for nothing else.
    pub spare_plies: u64,
    /// Each decision was drawn in turn: as asked, or since a position had too many whole turns.
    pub by_decisions: bool,
}

impl Tally {
    fn add(mut self, other: Tally) -> Tally {
        self.wins.iter_mut().zip(other.wins).for_each(|(wins, more)| *wins += more);
        Tally {
            playouts: self.playouts + other.playouts,
            plies: self.plies + other.plies,
            unfinished: self.unfinished + other.unfinished,
            spare_plies: self.spare_plies + other.spare_plies,
            ..self
        }
    }
}

impl Position {
    /// Plays this many games of uniformly random moves, and returns how many each player won.
    /// If a position has too many moves to list, it is each decision that is uniformly random.
    /// Throws come by their probabilities.
    ///
    /// ```
    /// let wins = gambol::Game::load("fox-and-hounds")?.start().random_wins(1000, 1)?;
    /// assert!(wins[0] > 850, "the fox wins nine random games in ten");
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn random_wins(&self, games: u64, seed: u64) -> Result<Vec<u64>, Error> {
        let trial =
            Trial { most: games, time: None, seed, threads: 1, by_decisions: false, gauge: None };
        Ok(self.playouts(&trial)?.wins[..self.game().players().len()].to_vec())
    }

    pub(crate) fn playouts(&self, trial: &Trial) -> Result<Tally, Error> {
        let &Trial { most, time, seed, threads, by_decisions, gauge } = trial;
        let limit = Limit::default().within(&Clock::default(), time);
        let share = |thread: usize, by_turns: bool| {
            let blocks = (thread as u64..most.div_ceil(BLOCK))
                .step_by(threads)
                .map(|block| (mix(seed, block), BLOCK.min(most - block * BLOCK)));
            let playout = Playout::new(Rng::new(0), History::new(self.earlier_keys()), LONGEST);
            let profiled = |gauge| self.game().ruleset().profiled_state(self.packed(), gauge);
            let state = &mut *gauge.map_or_else(|| self.game_state(), profiled);
            state.set_limit(limit.clone());
            play(state, Playout { by_turns, ..playout }, blocks, &limit)
        };
        let all = |by_turns: bool| {
            let shares = super::on_threads(threads, threads, |thread| share(thread, by_turns))?;
            let sum = shares.into_iter().try_fold(Tally::default(), |sum, it| Ok(sum.add(it?)));
            Ok::<_, Error>(sum)
        };
        let tally = match if by_decisions { Err(Halt::TooMany) } else { all(true)? } {
            Err(Halt::TooMany) => all(false)?.map(|tally| Tally { by_decisions: true, ..tally }),
            tally => tally,
        };
        tally.map_err(|halt| self.game().failure(halt))
    }
}

/// `blocks` gives a seed and a number of games for each.
fn play(
    state: &mut dyn GameState,
    mut playout: Playout,
    blocks: impl Iterator<Item = (u64, u64)>,
    limit: &Limit,
) -> Result<Tally, Halt> {
    let mut tally = Tally::default();
    for (seed, games) in blocks {
        playout.rng = Rng::new(seed);
        for _ in 0..games {
            let ending = match turns::play_out(state, &mut playout) {
                Err(Halt::Stopped) => {
                    return Ok(Tally { spare_plies: playout.turns - tally.plies, ..tally });
                }
                ending => ending?,
            };
            // A game that is over at once does no work, and so never looks at the clock.
            if playout.turns == tally.plies && tally.playouts > 0 && limit.is_reached(0) {
                return Ok(tally);
            }
            (tally.playouts, tally.plies) = (tally.playouts + 1, playout.turns);
            tally.unfinished += u64::from(ending.is_none());
            ending
                .and_then(|ending| ending.winner)
                .into_iter()
                .for_each(|winner| tally.wins[winner] += 1);
        }
    }
    Ok(tally)
}
