//! Plays games against themselves, on many threads, with the same result on any number.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::row::Row;
use crate::engine::mix;
use crate::game::on_threads;
use crate::search::Agent;
use crate::{Error, Position, Search};

/// Runs `job` for 0, 1, 2… up to `count`, in about that order, until `going_on` is told a number
/// of finished jobs and says no.
pub fn in_parallel(
    count: u64,
    threads: usize,
    going_on: &(dyn Fn(u64) -> bool + Sync),
    job: impl Fn(u64) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (next, done) = (AtomicU64::new(0), AtomicU64::new(0));
    let work = |_| {
        while going_on(done.load(Ordering::Relaxed)) {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                break;
            }
            job(index).inspect_err(|_| next.store(count, Ordering::Relaxed))?;
            done.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    };
    on_threads(threads, || (0..threads).into_par_iter().with_max_len(1).try_for_each(work))?
}

/// Adds `games` games to each row. The rows take turns, so that all have some if it is stopped.
pub fn fill(
    rows: Vec<(Row, Position)>,
    games: u64,
    seed: u64,
    threads: usize,
    going_on: &(dyn Fn(u64) -> bool + Sync),
) -> Result<Vec<Row>, Error> {
    let conditions: Vec<_> = rows
        .iter()
        .map(|(row, start)| (start.clone(), row.nodes, row.opening, row.max_turns))
        .collect();
    let rows = Mutex::new(
        rows.into_iter().map(|(row, _)| Row { seeds: vec![seed], ..row }).collect::<Vec<_>>(),
    );
    let count = conditions.len() as u64;
    in_parallel(games.saturating_mul(count), threads, going_on, |index| {
        let (start, nodes, opening, max_turns) = &conditions[(index % count) as usize];
        let search = Search::new().seed(mix(seed, index / count));
        let (mut agent, mut position, mut turns, mut choices) =
            (Agent::new(start.game()), start.clone(), 0, 0);
        while turns < *max_turns {
            let search = if *nodes == 0 || turns < *opening {
                search.clone().level(0)
            } else {
                search.clone().nodes(*nodes)
            };
            let Some(advice) = agent.advise(&search, &position)? else { break };
            (position, turns, choices) =
                (position.play(advice.best())?, turns + 1, choices + advice.choices as u64);
        }
        rows.lock().unwrap_or_else(|poisoned| poisoned.into_inner())[(index % count) as usize]
            .count(&position, turns, choices)
    })?;
    Ok(rows.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner()))
}
