//! Counts move sequences.

use rayon::prelude::*;

use super::{Error, Position};
use crate::engine::{Engine, Judging, Moves, Overrun, State, Width, with_engine};

/// Deeper than any count that could finish, unless the game has almost no choices.
const DEEPEST: u32 = 200;
/// Work is shared out once there are this many positions for each thread.
const SHARES: usize = 64;

impl Position {
    /// The number of ways to play exactly `depth` whole turns from here.
    ///
    /// It stops where a game ends, but ignores repetition and adjudications, as published tables do.
    pub fn perft(&self, depth: u32) -> Result<u64, Error> {
        self.perft_on(depth, 1)
    }

    pub(crate) fn perft_on(&self, depth: u32, threads: usize) -> Result<u64, Error> {
        if depth > DEEPEST {
            return Err(Error::Request(format!("perft goes at most {DEEPEST} turns deep")));
        }
        if threads == 1 {
            return Ok(self.perft_up_to(depth, u64::MAX)?.unwrap_or(u64::MAX));
        }
        let counted = super::on_threads(
            threads,
            || with_engine!(self.game().engine(), engine => share(engine, engine.unpack(self.packed()), depth, threads)),
        )?;
        counted.map_err(|overrun| self.game().overrun(overrun))
    }

    /// The count, unless it is above `most`.
    pub(crate) fn perft_up_to(&self, depth: u32, most: u64) -> Result<Option<u64>, Error> {
        with_engine!(self.game().engine(), engine => count(engine, &engine.unpack(self.packed()), &mut buffers(depth), most))
            .map(|nodes| (nodes <= most).then_some(nodes))
            .map_err(|overrun| self.game().overrun(overrun))
    }

    /// Each move's text, with the count of `depth` turns that begin with it.
    pub(crate) fn perft_divided(
        &self,
        depth: u32,
        threads: usize,
    ) -> Result<Vec<(String, u64)>, Error> {
        let moves = self.timeless_moves()?;
        moves
            .into_iter()
            .filter(|_| depth > 0)
            .map(|first| Ok((first.text.clone(), self.play(&first)?.perft_on(depth - 1, threads)?)))
            .collect()
    }
}

fn buffers<B: Width>(depth: u32) -> Vec<Moves<B>> {
    (0..depth).map(|_| Moves::default()).collect()
}

fn share<B: Width>(
    engine: &Engine<B>,
    start: State<B>,
    mut depth: u32,
    threads: usize,
) -> Result<u64, Overrun> {
    let (mut states, mut moves) = (vec![start], Moves::default());
    while depth > 1 && states.len() < SHARES * threads {
        for state in std::mem::take(&mut states) {
            engine.expand(&state, Judging::TIMELESS, &mut moves)?;
            states.extend((0..moves.len()).map(|index| engine.play(&state, &moves, index)));
        }
        depth -= 1;
    }
    states
        .par_iter()
        .with_max_len(1)
        .map(|state| count(engine, state, &mut buffers(depth), u64::MAX))
        .sum()
}

/// One buffer is given for each turn still to play. It stops early once the count is above `most`.
fn count<B: Width>(
    engine: &Engine<B>,
    state: &State<B>,
    buffers: &mut [Moves<B>],
    most: u64,
) -> Result<u64, Overrun> {
    let Some((moves, deeper)) = buffers.split_first_mut() else { return Ok(1) };
    engine.expand(state, Judging::TIMELESS, moves)?;
    if deeper.is_empty() {
        return Ok(moves.len() as u64);
    }
    let mut nodes = 0;
    for step in moves.steps() {
        nodes += count(engine, &engine.after(state, step), deeper, most - nodes)?;
        if nodes > most {
            return Ok(nodes);
        }
    }
    for next in moves.successors() {
        nodes += count(engine, next, deeper, most - nodes)?;
        if nodes > most {
            break;
        }
    }
    Ok(nodes)
}
