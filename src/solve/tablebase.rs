//! The exact value of every position that can be reached from one.

use super::confirm::{Claim, confirm};
use super::hash_table::HashTable;
use super::key::Keys;
use super::referee::Referee;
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
            .map_or(Value::DRAW, |winner| Value::win(winner, 0))
    }

    pub fn win(winner: Player, plies: u32) -> Value {
        Value(plies << 2 | (1 + winner as u32))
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

pub struct Tablebase {
    keys: Keys,
    referee: Referee,
    table: HashTable,
    /// If there are any, the table holds places in this list, from 1, instead of values.
    values: Vec<Value>,
}

impl Tablebase {
    /// The listing from `root`, and the root's value if that is proved under the full rules.
    ///
    /// Adjudications multiply the positions by the values of their clocks. So those that only draw
    /// are left out at first, and brought in if they stand in the way of a win.
    pub fn new<B: Width>(
        engine: &Engine<B>,
        root: &Position,
        memory: usize,
        progress: Progress,
    ) -> Result<(Self, Option<Value>), Halt> {
        let adjudications = || engine.rules.ends.iter().filter(|end| end.adjudication);
        let mut adjudicates = adjudications().any(|end| !end.only_draws());
        loop {
            let tablebase =
                Self::list(engine, root, Referee::new(root, adjudicates), memory, progress)?;
            let value = tablebase.proved_value(engine, root, memory, progress)?;
            if value.is_some() || adjudicates || adjudications().next().is_none() {
                return Ok((tablebase, value));
            }
            adjudicates = true;
        }
    }

    fn list<B: Width>(
        engine: &Engine<B>,
        root: &Position,
        referee: Referee,
        memory: usize,
        progress: Progress,
    ) -> Result<Self, Halt> {
        let root = &engine.unpack(root.packed());
        let (mut keys, mut has_cycles) = (Keys::fitting(engine, root, &referee), false);
        loop {
            let listed = match has_cycles {
                false => acyclic::solve(engine, &keys, &referee, root, memory, progress)
                    .map(|table| (table, Vec::new())),
                true => cyclic::solve(engine, &keys, &referee, root, memory, progress),
            };
            match listed {
                Ok((table, values)) => return Ok(Tablebase { keys, referee, table, values }),
                Err(Halt::Cycle) => has_cycles = true,
                Err(Halt::KeyTooLong) => keys = keys.lengthened(),
                Err(halt) => return Err(halt),
            }
        }
    }

    pub fn positions(&self) -> u64 {
        self.table.len
    }

    /// The value of `position`, if the listing covers it, but for repetition still to come and any
    /// adjudications that were left out.
    pub fn apparent_value<B: Width>(
        &self,
        engine: &Engine<B>,
        position: &Position,
    ) -> Option<Value> {
        self.value(engine, &engine.unpack(position.packed()))
            .filter(|_| self.referee.precedes(position))
    }

    /// That value, if it holds under the full rules. `memory` includes the listing's own.
    pub fn proved_value<B: Width>(
        &self,
        engine: &Engine<B>,
        position: &Position,
        memory: usize,
        progress: Progress,
    ) -> Result<Option<Value>, Halt> {
        let rules = &engine.rules;
        let Some(value) = self.apparent_value(engine, position) else { return Ok(None) };
        let holds = if value.winner().is_none() {
            // More ways to draw leave a draw a draw.
            let can_repeat = !self.values.is_empty() || self.referee.minds_clocks(rules);
            !(can_repeat && rules.repetition_decides())
        } else if rules.minds_history() {
            let turns_left = &mut |state: &State<B>, most: u32| {
                let won = self.value(engine, state).filter(|next| next.winner() == value.winner());
                Ok(won.map(Value::plies).filter(|&plies| plies <= most))
            };
            let room = memory.saturating_sub(self.table.bytes() + size_of_val(&self.values[..]));
            confirm(engine, position, Claim { value, turns_left }, room, progress)?
        } else {
            true
        };
        Ok(holds.then_some(value))
    }

    /// The best of `moves` that `confirm` has played, once the first move is past.
    pub fn next_move<B: Width>(
        &self,
        engine: &Engine<B>,
        position: &Position,
        moves: Vec<Move>,
    ) -> Option<Move> {
        self.best_moves(engine, position, moves).into_iter().min_by(|a, b| a.after.cmp(&b.after))
    }

    fn value<B: Width>(&self, engine: &Engine<B>, state: &State<B>) -> Option<Value> {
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
