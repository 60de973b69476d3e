//! Solves depth first, which needs no more than the table but fails if play can come round again.

use super::hash_table::HashTable;
use super::key::Keys;
use super::means::{Means, Stop};
use super::referee::Referee;
use super::value::Value;
use crate::decision::{Action, GameState};

/// The payload of a position that is still being solved.
const OPEN: u32 = u32::MAX;
/// Longer play than this is left to the solver that keeps no stack.
const DEEPEST: usize = 2000;

#[derive(Default)]
struct Frame {
    /// Only positions between turns have one, and go into the table.
    key: Vec<u64>,
    mover: usize,
    /// Those still to try.
    actions: Vec<Action>,
    best: Option<Value>,
}

pub fn solve(
    state: &mut dyn GameState,
    keys: Keys,
    referee: &Referee,
    means: &mut Means,
) -> Result<HashTable, Stop> {
    let (mut table, mut stack, mut depth) =
        (HashTable::new(keys.words, 1024), Vec::<Frame>::new(), 0);
    let mut key = vec![0; keys.words];
    loop {
        let is_tabled = !state.is_mid_turn();
        let known =
            if is_tabled { keys.write(state, &mut key).map(|()| table.get(&key))? } else { 0 };
        let mut value = match known {
            OPEN => return Err(Stop::Cycle),
            0 if depth == DEEPEST => return Err(Stop::Cycle),
            0 => {
                if table.len % 256 == 0 {
                    means.report("Listing positions", table.len)?;
                }
                let value = referee.judge(state)?.map(Value::of);
                if is_tabled {
                    table.set(
                        &key,
                        value.map_or(OPEN, |value| value.0),
                        means.memory,
                        &means.limit,
                    )?;
                }
                if value.is_none() {
                    stack.resize_with(stack.len().max(depth + 1), Frame::default);
                    let frame = &mut stack[depth];
                    state.actions(&mut frame.actions)?;
                    frame.key.clone_from(&key);
                    (frame.mover, frame.best, depth) = (state.mover(), None, depth + 1);
                }
                value
            }
            known => Some(Value(known)),
        };
        // Hands the value up for as long as it is that of a node's last action.
        loop {
            let Some(frame) = stack[..depth].last_mut() else { return Ok(table) };
            if let Some(value) = value {
                let value = if state.is_mid_turn() { value } else { value.earlier() };
                if frame.best.is_none_or(|best| value.worth(frame.mover) > best.worth(frame.mover))
                {
                    frame.best = Some(value);
                }
                state.undo();
            }
            if let Some(action) = frame.actions.pop() {
                state.apply(action)?;
                break;
            }
            let best = frame.best.unwrap_or(Value::DRAW);
            if !state.is_mid_turn() {
                table.set(&frame.key, best.0, means.memory, &means.limit)?;
            }
            (value, depth) = (Some(best), depth - 1);
        }
    }
}
