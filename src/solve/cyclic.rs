//! Solves any game by listing every position and move, and working back from the ends.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::hash_table::HashTable;
use super::key::Keys;
use super::means::{Means, Stop, heed};
use super::referee::Referee;
use super::value::Value;
use crate::decision::{GameState, Limit, turns};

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

pub fn solve(
    state: &mut dyn GameState,
    keys: Keys,
    referee: &Referee,
    means: &mut Means,
) -> Result<(HashTable, Vec<Value>), Stop> {
    let (mut table, mut graph, mut key) =
        (HashTable::new(keys.words, 1024), Graph::default(), vec![0; keys.words]);
    let (mut queue, memory) = (VecDeque::from([state.pack()]), means.memory);
    let queued_bytes = 64 + 8 * queue[0].len();
    keys.write(state, &mut key)?;
    table.set(&key, 1, memory, &means.limit)?;
    while let Some(packed) = queue.pop_front() {
        // The edges are needed twice over, forward and back, and a list may double as it grows.
        let elsewhere =
            12 * graph.edges.len() + 48 * table.len as usize + queued_bytes * queue.len();
        if elsewhere + table.bytes() > memory || table.len >= u64::from(u32::MAX / 2) {
            return Err(Stop::Memory);
        }
        if graph.ends.len() % 256 == 0 {
            means.report("Listing positions", table.len)?;
        }
        state.load(&packed);
        let (ending, mut linked) = (referee.judge(state)?, Ok(()));
        let mut link = |next: &dyn GameState| {
            keys.write(next, &mut key)?;
            let mut number = table.get(&key);
            if number == 0 {
                number = table.len as u32 + 1;
                table.set(&key, number, (memory - elsewhere).min(memory / 2), &means.limit)?;
                queue.push_back(next.pack());
            }
            graph.edges.push(number - 1);
            Ok::<_, Stop>(())
        };
        turns::each(state, &mut |next, _| {
            linked = link(next);
            Ok(if linked.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        linked?;
        graph.ends.push(graph.edges.len());
        graph.movers.push(state.mover() as u8);
        graph.values.push(ending.map_or(Value::ENDLESS, Value::of));
    }
    Ok((table, graph.solve(&means.limit)?))
}

impl Graph {
    fn successors(&self, position: usize) -> &[u32] {
        &self.edges
            [position.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[position]]
    }

    /// The predecessors of all positions, and where each position's start.
    fn reversed(&self, limit: &Limit) -> Result<(Vec<u32>, Vec<usize>), Stop> {
        let mut starts = vec![0; self.ends.len() + 1];
        for (count, &to) in self.edges.iter().enumerate() {
            heed(limit, count)?;
            starts[to as usize] += 1;
        }
        (1..starts.len()).for_each(|position| starts[position] += starts[position - 1]);
        let mut edges = vec![0; self.edges.len()];
        for from in 0..self.ends.len() {
            heed(limit, from)?;
            for &to in self.successors(from) {
                starts[to as usize] -= 1;
                edges[starts[to as usize]] = from as u32;
            }
        }
        Ok((edges, starts))
    }

    fn solve(mut self, limit: &Limit) -> Result<Vec<Value>, Stop> {
        let ((edges, starts), mut count) = (self.reversed(limit)?, 0);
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
                heed(limit, count)?;
                count += 1;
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
        Ok(self.values)
    }
}
