//! Many random games from one position.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Error, Position};
use crate::engine::history::History;
use crate::engine::playout::Playouts;
use crate::engine::random::Rng;
use crate::engine::{Engine, Moves, Overrun, State, Width, mix, with_engine};

/// A random game that is still going after this many turns is given up.
pub const LONGEST: u32 = 5000;
/// Each block of this many games has its own seed, so threads do not change what is played.
const BLOCK: u64 = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub playouts: u64,
    pub plies: u64,
    /// By player.
    pub wins: [u64; crate::limits::PLAYERS],
    pub unfinished: u64,
}

impl Tally {
    fn add(mut self, other: Tally) -> Tally {
        self.wins.iter_mut().zip(other.wins).for_each(|(wins, more)| *wins += more);
        Tally {
            playouts: self.playouts + other.playouts,
            plies: self.plies + other.plies,
            unfinished: self.unfinished + other.unfinished,
            ..self
        }
    }
}

impl Position {
    /// Plays this many games of uniformly random moves, and returns how many each player won.
    ///
    /// ```
    /// let wins = gambol::Game::load("fox-and-hounds")?.start().random_wins(1000, 1)?;
    /// assert!(wins[0] > 850, "the fox wins nine random games in ten");
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn random_wins(&self, games: u64, seed: u64) -> Result<Vec<u64>, Error> {
        Ok(self.playouts(games, None, seed, 1)?.wins[..self.game().players().len()].to_vec())
    }

    /// Plays random games until there have been `most` of them, or `time` has passed.
    pub(crate) fn playouts(
        &self,
        most: u64,
        time: Option<Duration>,
        seed: u64,
        threads: usize,
    ) -> Result<Tally, Error> {
        let deadline = time.map(|time| Instant::now() + time);
        let share = |thread: usize| {
            let blocks = (thread as u64..most.div_ceil(BLOCK))
                .step_by(threads)
                .map(|block| (mix(seed, block), BLOCK.min(most - block * BLOCK)));
            let history = History::new(self.lineage().skip(1).map(Position::key));
            with_engine!(self.game().engine(), engine => play(engine, &engine.unpack(self.packed()), history, blocks, deadline))
        };
        let shared = || {
            (0..threads)
                .into_par_iter()
                .with_max_len(1)
                .map(share)
                .try_reduce(Tally::default, |a, b| Ok(a.add(b)))
        };
        let tally = if threads == 1 { share(0) } else { super::on_threads(threads, shared)? };
        tally.map_err(|overrun| self.game().overrun(overrun))
    }
}

/// `blocks` gives a seed and a number of games for each.
fn play<B: Width>(
    engine: &Engine<B>,
    start: &State<B>,
    mut history: History,
    blocks: impl Iterator<Item = (u64, u64)>,
    deadline: Option<Instant>,
) -> Result<Tally, Overrun> {
    let (mut first, mut tally) = (Moves::default(), Tally::default());
    let over = engine.expand(start, history.enter(engine, start), &mut first)?;
    let openings: Vec<_> =
        (0..first.len()).map(|index| engine.play(start, &first, index)).collect();
    let (mut playouts, mut next_look) = (Playouts::new(Rng::new(0), history), 0);
    for (seed, games) in blocks {
        playouts.rng = Rng::new(seed);
        for _ in 0..games {
            let (ending, turns) = match playouts.rng.choose(&openings) {
                Some(opening) => playouts
                    .run(engine, &mut opening.clone(), LONGEST - 1)
                    .map(|(ending, turns)| (ending, turns + 1))?,
                None => (over, 0),
            };
            (tally.playouts, tally.plies) = (tally.playouts + 1, tally.plies + u64::from(turns));
            tally.unfinished += u64::from(ending.is_none());
            ending
                .and_then(|ending| ending.winner)
                .into_iter()
                .for_each(|winner| tally.wins[winner] += 1);
            // Reading the clock costs as much as a few moves.
            if tally.plies + tally.playouts >= next_look {
                next_look = tally.plies + tally.playouts + 1000;
                if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    return Ok(tally);
                }
            }
        }
    }
    Ok(tally)
}
