//! The exact value of every position that can be reached from one.

use super::key::Keys;
use super::table::Table;
use super::{Halt, Progress, acyclic, cyclic};
use crate::engine::{Ending, Engine, State, Width};
use crate::rules::core::Player;
use crate::{Move, Position};

/// The result in its low two bits, and above them the turns left. Never zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value(pub(super) u32);

impl Value {
    pub const DRAW: Value = Value(3);
    /// A draw because play goes on for ever.
    pub const ENDLESS: Value = Value(7);

    /// A puzzle's player loses to a second who does not exist.
    pub fn of(ending: Ending) -> Value {
        ending
            .winner
            .or(ending.loser.map(|loser| loser ^ 1))
            .map_or(Value::DRAW, |winner| Value(1 + winner as u32))
    }

    pub fn winner(self) -> Option<Player> {
        (self.0 & 3 != 3).then(|| (self.0 & 3) as Player - 1)
    }

    pub fn plies(self) -> u32 {
        self.0 >> 2
    }

    /// The value one turn earlier.
    pub fn earlier(self) -> Value {
        if self.winner().is_some() { Value(self.0 + 4) } else { self }
    }

    /// Higher is better for `player`, who hurries to win and delays a loss.
    pub fn worth(self, player: Player) -> i64 {
        let haste = i64::from(u32::MAX - self.plies());
        self.winner().map_or(0, |winner| if winner == player { haste } else { -haste })
    }
}

pub struct Listing {
    keys: Keys,
    table: Table,
    /// If there are any, the table holds places in this list, from 1, instead of values.
    values: Vec<Value>,
}

impl Listing {
    pub fn new<B: Width>(
        engine: &Engine<B>,
        root: &State<B>,
        memory: usize,
        progress: Progress,
    ) -> Result<Self, Halt> {
        let (mut keys, mut has_cycles) = (Keys::fitting(engine, root), false);
        loop {
            let listed = match has_cycles {
                false => acyclic::solve(engine, &keys, root, memory, progress)
                    .map(|table| (table, Vec::new())),
                true => cyclic::solve(engine, &keys, root, memory, progress),
            };
            match listed {
                Ok((table, values)) => return Ok(Listing { keys, table, values }),
                Err(Halt::Cycle) => has_cycles = true,
                Err(Halt::KeyTooLong) => keys = keys.lengthened(),
                Err(halt) => return Err(halt),
            }
        }
    }

    pub fn positions(&self) -> u64 {
        self.table.len
    }

    pub fn value<B: Width>(&self, engine: &Engine<B>, state: &State<B>) -> Option<Value> {
        let mut key = vec![0; self.keys.words];
        self.keys.write(engine, state, &mut key).ok()?;
        let payload = Some(self.table.get(&key)).filter(|&payload| payload != 0)?;
        Some(self.values.get(payload as usize - 1).copied().unwrap_or(Value(payload)))
    }

    /// Those of a position's `moves` that are best.
    pub fn best_moves<B: Width>(
        &self,
        engine: &Engine<B>,
        position: &Position,
        mut moves: Vec<Move>,
    ) -> Vec<Move> {
        let worth = |candidate: &Move| {
            self.value(engine, &engine.unpack(&candidate.after))
                .map(|value| value.worth(position.mover()))
        };
        let best = moves.iter().map(worth).max();
        moves.retain(|candidate| Some(worth(candidate)) == best);
        moves
    }
}
