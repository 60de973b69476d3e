//! Plays games against themselves, on many threads, with the same result on any number.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::row::Row;
use crate::decision::{Halt, Limit, mix, turns};
use crate::game::on_threads;
use crate::{Agent, Cancel, Error, Move, Position, Search, limits};

/// The turns played at random at the start of a game, and those after which it is given up, by default.
pub const OPENING: usize = 2;
pub const MAX_TURNS: usize = 500;

/// Whoever is waiting for some games.
pub struct Watch<'a> {
    /// Ends them at once. A game that it cuts short is not counted.
    pub cancel: &'a Cancel,
    /// Is told now and then how many are finished.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

/// Runs `job` for 0, 1, 2… up to `count`, in about that order. A job asks whether to go on.
pub fn in_parallel(
    count: u64,
    threads: usize,
    watch: &Watch,
    job: impl Fn(u64, &dyn Fn() -> bool) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (next, done) = (AtomicU64::new(0), AtomicU64::new(0));
    let work = |_| {
        let going_on = || {
            (watch.progress)(done.load(Ordering::Relaxed));
            !watch.cancel.is_cancelled()
        };
        while going_on() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                break;
            }
            job(index, &going_on).inspect_err(|_| next.store(count, Ordering::Relaxed))?;
            done.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    };
    on_threads(threads, threads, work)?.into_iter().collect()
}

/// Adds `games` games to each row. The rows take turns, so that all have some if it is stopped,
/// or if a game fails after others have finished, whose error then comes with them.
pub fn fill(
    rows: Vec<(Row, Position)>,
    games: u64,
    seed: u64,
    threads: usize,
    watch: &Watch,
) -> Result<(Vec<Row>, Option<Error>), Error> {
    let conditions: Vec<_> = rows
        .iter()
        .map(|(row, start)| (start.clone(), row.nodes, row.opening, row.max_turns))
        .collect();
    let rows = Mutex::new(
        rows.into_iter().map(|(row, _)| Row { seeds: vec![seed], ..row }).collect::<Vec<_>>(),
    );
    let count = conditions.len() as u64;
    let played = in_parallel(games.saturating_mul(count), threads, watch, |index, going_on| {
        let (start, nodes, opening, max_turns) = &conditions[(index % count) as usize];
        let seed = mix(seed, index / count);
        let search = Search::new().seed(seed).cancel(watch.cancel);
        let (mut agent, mut position) = (Agent::new(), start.after_throws(seed)?);
        let (mut turns, mut choices) = (0, 0);
        let mut counter = Counter { cancel: watch.cancel, estimates: false };
        while turns < *max_turns && !position.is_chance() {
            let search = if *nodes == 0 || turns < *opening {
                search.clone().level(0)
            } else {
                search.clone().nodes(*nodes)
            };
            let Some(advice) = agent.advise(&search, &position)? else { break };
            let count = counter.turns(&position, advice.best());
            if !going_on() {
                return Ok(());
            }
            choices = count.map_err(|halt| position.game().failure(halt))?.saturating_add(choices);
            (position, turns) = (position.play(advice.best())?.after_throws(seed)?, turns + 1);
        }
        rows.lock().unwrap_or_else(|poisoned| poisoned.into_inner())[(index % count) as usize]
            .count(&position, turns, choices)
    });
    let rows = rows.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
    match played {
        Err(error) if rows.iter().all(|row| row.games == 0) => Err(error),
        played => Ok((rows, played.err())),
    }
}

/// Counts the moves of each position of one game.
struct Counter<'a> {
    cancel: &'a Cancel,
    /// Some position has had too many to count.
    estimates: bool,
}

impl Counter<'_> {
    /// The estimate is the product of the actions at each decision of the turn that was `played`.
    fn turns(&mut self, position: &Position, played: &Move) -> Result<u64, Halt> {
        let (state, most) = (&mut *position.game_state(), limits::FEW_TURNS as u64);
        state.set_limit(Limit::cancelled_by(self.cancel));
        if !self.estimates {
            match turns::perft(state, 1, most) {
                Ok(count) if count <= most => return Ok(count),
                Ok(_) | Err(Halt::TooMany | Halt::TooLong) => self.estimates = true,
                Err(halt) => return Err(halt),
            }
        }
        state.node(position.judging())?;
        played.actions().iter().try_fold(1u64, |product, &action| {
            let breadth = state.breadth(&mut Vec::new())? as u64;
            turns::play(state, &[action]).map(|()| (product * breadth).min(u32::MAX.into()))
        })
    }
}
