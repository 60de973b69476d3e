//! Iterative-deepening alpha-beta, in which everyone else plays against the searching player.

use std::time::Instant;

use rustc_hash::FxHashMap;

use crate::engine::{Ending, Engine, Judging, Moves, Overrun, State, Width};
use crate::rules::core::Player;

const WIN: i32 = 1_000_000;
const DEEPEST: u32 = 100;
const PIECE: i32 = 100;
const REMEMBERED: usize = 1 << 20;

enum Halt {
    Limit,
    Overrun(Overrun),
}

pub struct AlphaBeta<'a, B: Width> {
    engine: &'a Engine<B>,
    player: Player,
    /// The keys of the positions played or being searched.
    path: Vec<u64>,
    deadline: Option<Instant>,
    most_nodes: u64,
    nodes: u64,
    /// The move that was best in each position at the last depth, to be tried first.
    best: FxHashMap<u64, usize>,
}

impl<'a, B: Width> AlphaBeta<'a, B> {
    pub fn new(
        engine: &'a Engine<B>,
        player: Player,
        path: Vec<u64>,
        deadline: Option<Instant>,
        most_nodes: Option<u64>,
    ) -> Self {
        AlphaBeta {
            engine,
            player,
            path,
            deadline,
            most_nodes: most_nodes.unwrap_or(u64::MAX),
            nodes: 0,
            best: FxHashMap::default(),
        }
    }

    /// The best of `successors`, the depth reached, and the positions searched.
    pub fn choose(mut self, successors: &[State<B>]) -> Result<(usize, u32, u64), Overrun> {
        let mut order: Vec<usize> = (0..successors.len()).collect();
        for depth in 0..DEEPEST {
            let mut alpha = -WIN - 1;
            for place in 0..order.len() {
                match self.value(&successors[order[place]], depth, 1, alpha, WIN) {
                    Ok(value) if value > alpha => {
                        alpha = value;
                        order[..=place].rotate_right(1);
                    }
                    Ok(_) => {}
                    Err(Halt::Limit) => return Ok((order[0], depth, self.nodes)),
                    Err(Halt::Overrun(overrun)) => return Err(overrun),
                }
            }
            if alpha.abs() > WIN / 2 || order.len() == 1 {
                return Ok((order[0], depth + 1, self.nodes));
            }
        }
        Ok((order[0], DEEPEST, self.nodes))
    }

    fn value(
        &mut self,
        state: &State<B>,
        depth: u32,
        ply: i32,
        mut alpha: i32,
        mut beta: i32,
    ) -> Result<i32, Halt> {
        self.nodes += 1;
        if self.nodes > self.most_nodes
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(Halt::Limit);
        }
        let (key, mut moves) = (self.engine.key(state), Moves::default());
        let judging =
            Judging::seen(1 + self.path.iter().filter(|&&earlier| earlier == key).count() as u32);
        if let Some(Ending { winner, loser, .. }) =
            self.engine.expand(state, judging, &mut moves).map_err(Halt::Overrun)?
        {
            return Ok(if winner == Some(self.player) {
                WIN - ply
            } else if winner.or(loser).is_some() {
                ply - WIN
            } else {
                0
            });
        }
        let ours = state.mover() == self.player;
        if depth == 0 {
            let pieces = |cells| PIECE * self.engine.anchors(state, cells).count() as i32;
            let mobility = moves.len() as i32 * if ours { 1 } else { -1 };
            return Ok(pieces(state.owned_by(self.player))
                - pieces(self.engine.enemies(state, self.player))
                + mobility);
        }
        let first = self.best.get(&key).copied().filter(|&index| index < moves.len()).unwrap_or(0);
        self.path.push(key);
        for index in (first..moves.len()).chain(0..first) {
            let value = self.value(
                &self.engine.play(state, &moves, index),
                depth - 1,
                ply + 1,
                alpha,
                beta,
            )?;
            if if ours { value > alpha } else { value < beta } {
                *(if ours { &mut alpha } else { &mut beta }) = value;
                if self.best.len() < REMEMBERED {
                    self.best.insert(key, index);
                }
            }
            if alpha >= beta {
                break;
            }
        }
        self.path.pop();
        Ok(if ours { alpha } else { beta })
    }
}
