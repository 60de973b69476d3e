//! Solves depth first, which needs no more than the table but fails if play can come round again.

use super::hash_table::HashTable;
use super::key::Keys;
use super::referee::Referee;
use super::tablebase::Value;
use super::{Halt, Progress};
use crate::cpu;
use crate::engine::{Engine, Moves, State, Width};

/// The payload of a position that is still being solved.
const OPEN: u32 = u32::MAX;
/// Longer play than this is left to the solver that keeps no stack.
const DEEPEST: usize = 2000;

struct Frame<B: Width> {
    state: State<B>,
    key: Vec<u64>,
    moves: Moves<B>,
    next: usize,
    best: Option<Value>,
}

pub fn solve<B: Width>(
    engine: &Engine<B>,
    keys: &Keys,
    referee: &Referee,
    root: &State<B>,
    memory: usize,
    progress: Progress,
) -> Result<HashTable, Halt> {
    cpu::tuned(
        #[inline(always)]
        || {
            let (mut table, mut stack, mut depth) =
                (HashTable::new(keys.words, 1024), Vec::<Frame<B>>::new(), 0);
            let (mut key, mut state) = (vec![0; keys.words], root.clone());
            loop {
                keys.write(engine, &state, &mut key)?;
                let mut value = match table.get(&key) {
                    OPEN => return Err(Halt::Cycle),
                    0 if depth == DEEPEST => return Err(Halt::Cycle),
                    0 if table.len % 4096 == 0 && !progress("Listing positions", table.len) => {
                        return Err(Halt::Stopped);
                    }
                    0 => {
                        if depth == stack.len() {
                            stack.push(Frame {
                                state: state.clone(),
                                key: key.clone(),
                                moves: Moves::default(),
                                next: 0,
                                best: None,
                            });
                        }
                        let frame = &mut stack[depth];
                        let value = engine
                            .expand(&state, referee.judging(engine, &state), &mut frame.moves)?
                            .map(Value::of);
                        table.set(&key, value.map_or(OPEN, |value| value.0), memory)?;
                        if value.is_none() {
                            std::mem::swap(&mut frame.key, &mut key);
                            (frame.state, frame.next, frame.best) = (state, 0, None);
                            depth += 1;
                        }
                        value
                    }
                    known => Some(Value(known)),
                };
                // Hands the value up for as long as it is a position's last move.
                loop {
                    let Some(frame) = stack[..depth].last_mut() else { return Ok(table) };
                    let mover = frame.state.mover();
                    frame.best = [frame.best, value.map(Value::earlier)]
                        .into_iter()
                        .flatten()
                        .max_by_key(|value| value.worth(mover));
                    if frame.next < frame.moves.len() {
                        state = engine.play(&frame.state, &frame.moves, frame.next);
                        frame.next += 1;
                        break;
                    }
                    value = frame.best;
                    table.set(&frame.key, value.unwrap_or(Value::DRAW).0, memory)?;
                    depth -= 1;
                }
            }
        },
    )
}
