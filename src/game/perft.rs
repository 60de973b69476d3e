//! Counts move sequences.

use super::{Error, Move, Position};
use crate::decision::{Halt, Judging, Packed, turns};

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
        let failure = |halt| self.game().failure(halt);
        let (positions, depth) = self.perft_shares(depth, threads).map_err(failure)?;
        let counts = super::on_threads(threads, positions.len(), |share| {
            let state = &mut *self.game_state();
            state.load(&positions[share]);
            turns::perft(state, depth, u64::MAX)
        });
        counts?.into_iter().sum::<Result<_, _>>().map_err(failure)
    }

    /// Enough positions to keep the threads busy, and the depth that is left below them.
    fn perft_shares(&self, mut depth: u32, threads: usize) -> Result<(Vec<Packed>, u32), Halt> {
        let (mut positions, state) = (vec![self.packed().clone()], &mut *self.game_state());
        while depth > 1 && positions.len() < SHARES * threads {
            for position in std::mem::take(&mut positions) {
                state.load(&position);
                state.node(Judging::TIMELESS)?;
                positions.extend(turns::successors(state)?);
            }
            depth -= 1;
        }
        Ok((positions, depth))
    }

    /// The count, unless it is above `most`.
    pub(crate) fn perft_up_to(&self, depth: u32, most: u64) -> Result<Option<u64>, Error> {
        let counted = turns::perft(&mut *self.game_state(), depth, most);
        counted
            .map(|nodes| (nodes <= most).then_some(nodes))
            .map_err(|halt| self.game().failure(halt))
    }

    /// Each move's text, with the count of `depth` turns that begin with it.
    pub(crate) fn perft_divided(
        &self,
        depth: u32,
        threads: usize,
    ) -> Result<Vec<(Move, u64)>, Error> {
        let moves = self.timeless_moves()?;
        moves
            .into_iter()
            .filter(|_| depth > 0)
            .map(|first| Ok((first.clone(), self.play(&first)?.perft_on(depth - 1, threads)?)))
            .collect()
    }
}
