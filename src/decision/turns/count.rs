//! Counts whole turns.

use std::ops::ControlFlow;

use super::walk::each;
use crate::decision::{GameState, Halt, Judging};

/// How many turns there are, unless that is more than `most`.
pub fn count(state: &mut dyn GameState, most: usize) -> Result<usize, Halt> {
    let mut count = 0;
    each(state, &mut |_, _| {
        count += 1;
        if count > most { Err(Halt::TooMany) } else { Ok(ControlFlow::Continue(())) }
    })?;
    Ok(count)
}

/// The ways to play `depth` turns, without repetition or adjudications. It stops counting once they
/// are more than `most`.
pub fn perft(state: &mut dyn GameState, depth: u32, most: u64) -> Result<u64, Halt> {
    if depth == 0 {
        return Ok(1);
    }
    match state.quick_perft(depth, most) {
        Some(Err(Halt::TooMany)) | None => {}
        Some(counted) => return counted,
    }
    let mut nodes = 0;
    state.node(Judging::TIMELESS)?;
    each(state, &mut |after, _| {
        nodes += perft(after, depth - 1, most - nodes)?;
        Ok(if nodes > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(nodes)
}
