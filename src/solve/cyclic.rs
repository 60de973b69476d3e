//! Solves any game by listing every position and move, and working back from the ends.

use std::collections::VecDeque;

use super::hash_table::HashTable;
use super::key::Keys;
use super::referee::Referee;
use super::tablebase::Value;
use super::{Halt, Progress};
use crate::engine::{Engine, Moves, State, Width};

/// Positions are numbered in the order that they are found.
#[derive(Default)]
struct Graph {
    /// The successors of all positions, one after another, and where each position's end.
    edges: Vec<u32>,
    ends: Vec<usize>,
    movers: Vec<u8>,
    /// So far only of finished positions.
    values: Vec<Value>,
}

pub fn solve<B: Width>(
    engine: &Engine<B>,
    keys: &Keys,
    referee: &Referee,
    root: &State<B>,
    memory: usize,
    progress: Progress,
) -> Result<(HashTable, Vec<Value>), Halt> {
    let (mut table, mut graph, mut key) =
        (HashTable::new(keys.words, 1024), Graph::default(), vec![0; keys.words]);
    let (mut queue, mut moves) = (VecDeque::from([engine.pack(root)]), Moves::default());
    let queued_bytes = 64 + 8 * queue[0].len();
    keys.write(engine, root, &mut key)?;
    table.set(&key, 1, memory)?;
    while let Some(packed) = queue.pop_front() {
        // The edges are needed twice over, forward and back, and a list may double as it grows.
        let elsewhere =
            12 * graph.edges.len() + 48 * table.len as usize + queued_bytes * queue.len();
        if elsewhere + table.bytes() > memory || table.len >= u64::from(u32::MAX / 2) {
            return Err(Halt::Memory);
        }
        if graph.ends.len() % 1024 == 0 && !progress("Listing positions", table.len) {
            return Err(Halt::Stopped);
        }
        let state = engine.unpack(&packed);
        let ending = engine.expand(&state, referee.judging(engine, &state), &mut moves)?;
        for index in 0..moves.len() {
            let next = engine.play(&state, &moves, index);
            keys.write(engine, &next, &mut key)?;
            let mut number = table.get(&key);
            if number == 0 {
                number = table.len as u32 + 1;
                table.set(&key, number, (memory - elsewhere).min(memory / 2))?;
                queue.push_back(engine.pack(&next));
            }
            graph.edges.push(number - 1);
        }
        graph.ends.push(graph.edges.len());
        graph.movers.push(state.to_move);
        graph.values.push(ending.map_or(Value::ENDLESS, Value::of));
    }
    Ok((table, graph.solve()))
}

impl Graph {
    fn successors(&self, position: usize) -> &[u32] {
        &self.edges
            [position.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[position]]
    }

    /// The predecessors of all positions, and where each position's start.
    fn reversed(&self) -> (Vec<u32>, Vec<usize>) {
        let mut starts = vec![0; self.ends.len() + 1];
        self.edges.iter().for_each(|&to| starts[to as usize] += 1);
        (1..starts.len()).for_each(|position| starts[position] += starts[position - 1]);
        let mut edges = vec![0; self.edges.len()];
        for from in 0..self.ends.len() {
            for &to in self.successors(from) {
                starts[to as usize] -= 1;
                edges[starts[to as usize]] = from as u32;
            }
        }
        (edges, starts)
    }

    fn solve(mut self) -> Vec<Value> {
        let (edges, starts) = self.reversed();
        let predecessors = |position: usize| {
            edges[starts[position]..starts[position + 1]].iter().map(|&from| from as usize)
        };
        let mut open: Vec<u32> =
            (0..self.ends.len()).map(|position| self.successors(position).len() as u32).collect();
        // Nearer ends come first, so a win is as short as it can be, and a loss as long. Draws come
        // after every win is known, and settle the positions from which one can be reached.
        for draws in [false, true] {
            let settled =
                |value: Value| if draws { value == Value::DRAW } else { value.winner().is_some() };
            let mut queue: VecDeque<u32> = (0..self.ends.len() as u32)
                .filter(|&position| settled(self.values[position as usize]))
                .collect();
            while let Some(position) = queue.pop_front() {
                let value = self.values[position as usize];
                for from in predecessors(position as usize) {
                    open[from] -= 1;
                    let chosen = draws || value.winner() == Some(self.movers[from].into());
                    if self.values[from] == Value::ENDLESS && (chosen || open[from] == 0) {
                        self.values[from] = value.earlier();
                        queue.push_back(from as u32);
                    }
                }
            }
        }
        self.values
    }
}
