//! Monte Carlo tree search for any number of players, which proves wins as it finds them.

use super::budget::Budget;
use super::evaluation::Evaluator;
use super::{Finding, Score};
use crate::engine::history::History;
use crate::engine::playout::Playouts;
use crate::engine::random::Rng;
use crate::engine::{Ending, Engine, Moves, Overrun, State, Width};
use crate::limits::PLAYERS;

/// 96 MiB for each thread. A full tree stops growing, and its leaves go on being sampled.
const MOST_NODES: usize = 4_000_000;
const EXPLORATION: f32 = 0.65;
/// A leaf is sampled this many times before it gets children.
const RIPE: u32 = 2;
const LONGEST_PLAYOUT: u32 = 600;
/// A lead that makes a player's share of the points some three times another's.
const CLEAR_LEAD: f32 = 60.0;

/// Each player's share of the points.
type Shares = [f32; PLAYERS];

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its children lie together, in the order of the moves.
    first_child: u32,
    children: u32,
    visits: u32,
    /// The points of the player who moved to get here.
    points: f32,
    /// The winner, or `None` for a draw, and the turns left.
    proof: Option<(Option<u8>, u16)>,
}

struct Tree<'a, B: Width> {
    engine: &'a Engine<B>,
    evaluator: &'a Evaluator<B>,
    /// The root is first, and its children are `successors`.
    nodes: Vec<Node>,
    successors: &'a [State<B>],
    playouts: Playouts<B>,
    moves: Moves<B>,
    /// The nodes of this descent, each with the player to move in it.
    path: Vec<(usize, usize)>,
    /// Random games seldom end, so the evaluator stands in for them.
    evaluates: bool,
    positions: u64,
}

pub fn search<B: Width>(
    engine: &Engine<B>,
    evaluator: &Evaluator<B>,
    root: &State<B>,
    successors: &[State<B>],
    history: &History,
    budget: &Budget,
) -> Result<Finding<State<B>>, Overrun> {
    let grow = |thread: usize| {
        let mut nodes = vec![Node::default(); 1 + successors.len()];
        (nodes[0].first_child, nodes[0].children) = (1, successors.len() as u32);
        let playouts =
            Playouts::new(Rng::new(budget.seed.wrapping_add(thread as u64)), history.clone());
        let mut tree = Tree {
            engine,
            evaluator,
            nodes,
            successors,
            playouts,
            moves: Moves::default(),
            path: Vec::new(),
            evaluates: false,
            positions: 0,
        };
        tree.grow(root, budget).map(|()| tree)
    };
    let mut trees = budget.on_every_thread(grow).into_iter().collect::<Result<Vec<_>, _>>()?;
    let nodes = trees.iter().map(|tree| tree.positions).sum();
    let (tree, others) = trees.split_first_mut().expect("the first thread always runs");
    for (place, other) in
        others.iter().flat_map(|other| other.nodes[..=successors.len()].iter().enumerate())
    {
        let node = &mut tree.nodes[place];
        (node.visits, node.points, node.proof) =
            (node.visits + other.visits, node.points + other.points, node.proof.or(other.proof));
    }
    tree.finding(root, nodes)
}

impl<B: Width> Tree<'_, B> {
    fn grow(&mut self, root: &State<B>, budget: &Budget) -> Result<(), Overrun> {
        let mut unfinished = 0;
        for _ in 0..3 {
            unfinished += u32::from(
                self.playouts.run(self.engine, &mut root.clone(), LONGEST_PLAYOUT)?.0.is_none(),
            );
        }
        self.evaluates = unfinished > 1;
        // Wins and losses in one move are found before any limit is looked at.
        for (place, next) in self.successors.iter().enumerate() {
            let before = self.playouts.history.len();
            let ending = self.engine.expand(
                next,
                self.playouts.history.enter(self.engine, next),
                &mut self.moves,
            )?;
            self.nodes[1 + place].proof = ending.map(proof);
            self.playouts.history.truncate(before);
        }
        self.prove(0, root.mover());
        let most =
            if budget.depth < u32::MAX { 20_000 * u64::from(budget.depth) } else { budget.nodes };
        let mut next_look = 0;
        while self.nodes[0].proof.is_none()
            && self.positions <= most
            && (self.successors.len() > 1 || self.nodes[0].visits < 100)
        {
            if self.positions >= next_look {
                next_look =
                    self.positions + if self.moves.successors().is_empty() { 200 } else { 1 };
                if budget.has_used(1.0, self.positions) {
                    break;
                }
            }
            self.descend(root)?;
        }
        Ok(())
    }

    fn descend(&mut self, root: &State<B>) -> Result<(), Overrun> {
        let (engine, before) = (self.engine, self.playouts.history.len());
        let mut place = self.choose(0, root.mover());
        let mut state = self.successors[place - 1].clone();
        self.path.clear();
        self.path.push((0, root.mover()));
        let shares = loop {
            self.path.push((place, state.mover()));
            self.positions += 1;
            let node = self.nodes[place];
            if let Some((winner, _)) = node.proof {
                break self.shares(winner.map(usize::from));
            }
            if node.children == 0
                && node.visits > 0
                && (node.visits < RIPE || self.nodes.len() > MOST_NODES)
            {
                break self.sample(&mut state)?;
            }
            let unentered = self.playouts.history.len();
            if let Some(ending) = engine.expand(
                &state,
                self.playouts.history.enter(engine, &state),
                &mut self.moves,
            )? {
                self.nodes[place].proof = Some(proof(ending));
                break self.shares(ending.winner);
            }
            if node.visits == 0 {
                self.playouts.history.truncate(unentered);
                break self.sample(&mut state)?;
            }
            if node.children == 0 {
                (self.nodes[place].first_child, self.nodes[place].children) =
                    (self.nodes.len() as u32, self.moves.len() as u32);
                self.nodes.resize(self.nodes.len() + self.moves.len(), Node::default());
            }
            let child = self.choose(place, state.mover());
            (state, place) = (
                engine.play(&state, &self.moves, child - self.nodes[place].first_child as usize),
                child,
            );
        };
        self.playouts.history.truncate(before);
        let mut proving = true;
        for step in (0..self.path.len()).rev() {
            let (place, mover) = self.path[step];
            self.nodes[place].visits += 1;
            self.nodes[place].points += shares[self.path[step.saturating_sub(1)].1];
            proving = proving && self.prove(place, mover);
        }
        Ok(())
    }

    fn children(&self, place: usize) -> std::ops::Range<usize> {
        let node = &self.nodes[place];
        node.first_child as usize..(node.first_child + node.children) as usize
    }

    /// The child with the highest upper bound on its worth.
    fn choose(&mut self, place: usize, mover: usize) -> usize {
        let (children, spread) = (
            self.children(place),
            EXPLORATION * ((self.nodes[place].visits + 1) as f32).ln().sqrt(),
        );
        let start = children.start + self.playouts.rng.below(children.len());
        let mut best = (f32::MIN, start);
        for child in (start..children.end).chain(children.start..start) {
            let node = &self.nodes[child];
            let bound = match node.proof {
                Some((Some(winner), _)) if usize::from(winner) != mover => -1.0,
                _ if node.visits == 0 => return child,
                _ => node.points / node.visits as f32 + spread / (node.visits as f32).sqrt(),
            };
            if bound > best.0 {
                best = (bound, child);
            }
        }
        best.1
    }

    /// Proves a node from its children, if it can. Returns whether it is proved.
    fn prove(&mut self, place: usize, mover: usize) -> bool {
        let proofs = self.nodes[self.children(place)].iter().map(|child| child.proof);
        let win = proofs.clone().flatten().filter(|&(winner, _)| winner == Some(mover as u8)).min();
        let forced = || {
            let all: Vec<_> = proofs.clone().collect::<Option<_>>()?;
            // With a choice of whom to lose to, nothing is certain.
            let alike = all.iter().all(|other| other.0 == all[0].0);
            all.iter()
                .find(|(winner, _)| winner.is_none())
                .or(all.iter().max().filter(|_| alike))
                .copied()
        };
        let proved = self.nodes[place].proof.or_else(|| {
            win.or_else(forced).map(|(winner, turns)| (winner, turns.saturating_add(1)))
        });
        self.nodes[place].proof = proved;
        proved.is_some()
    }

    fn shares(&self, winner: Option<usize>) -> Shares {
        let even = 1.0 / self.engine.rules.players.len() as f32;
        std::array::from_fn(|player| winner.map_or(even, |winner| f32::from(winner == player)))
    }

    fn sample(&mut self, state: &mut State<B>) -> Result<Shares, Overrun> {
        if !self.evaluates {
            let (ending, turns) = self.playouts.run(self.engine, state, LONGEST_PLAYOUT)?;
            // A random move costs far less than a position of any other search.
            self.positions += u64::from(turns / 8);
            return Ok(self.shares(ending.and_then(|ending| ending.winner)));
        }
        let mut shares = [0.0; PLAYERS];
        let standings: smallvec::SmallVec<[_; PLAYERS]> = self
            .engine
            .active(state)
            .map(|player| (player, self.evaluator.standing(self.engine, state, player) as f32))
            .collect();
        let best = standings.iter().fold(f32::MIN, |best, &(_, standing)| best.max(standing));
        standings.iter().for_each(|&(player, standing)| {
            shares[player] = ((standing - best) / CLEAR_LEAD).exp()
        });
        let total: f32 = shares.iter().sum();
        Ok(shares.map(|share| share / total))
    }

    /// The quickest win, or else the move most tried that is not lost, or else the slowest loss.
    fn favourite(&self, place: usize, mover: usize) -> Option<usize> {
        self.children(place).max_by_key(|&child| match self.nodes[child] {
            Node { proof: Some((Some(winner), turns)), .. } if usize::from(winner) == mover => {
                (2, -i64::from(turns), 0)
            }
            Node { proof: Some((Some(_), turns)), .. } => (0, turns.into(), 0),
            node => (1, node.visits.into(), (1000.0 * node.points) as i64),
        })
    }

    fn finding(&mut self, root: &State<B>, nodes: u64) -> Result<Finding<State<B>>, Overrun> {
        let mut place = self.favourite(0, root.mover()).unwrap_or(1);
        let (best, mut line) = (self.nodes[place], vec![self.successors[place - 1].clone()]);
        while let Some(state) = line.last()
            && let Some(child) =
                self.favourite(place, state.mover()).filter(|&child| self.nodes[child].visits > 0)
        {
            self.engine.expand(state, crate::engine::Judging::seen(1), &mut self.moves)?;
            line.push(self.engine.play(
                state,
                &self.moves,
                child - self.nodes[place].first_child as usize,
            ));
            place = child;
        }
        let score = match best.proof {
            Some((Some(winner), turns)) if usize::from(winner) == root.mover() => {
                Score::Win(u32::from(turns) + 1)
            }
            Some((Some(_), turns)) => Score::Loss(u32::from(turns) + 1),
            Some((None, _)) if self.nodes[0].proof.is_some() => Score::Draw,
            // Laplace's rule: a few playouts say little, and no number of them is a proof.
            _ => {
                let players = self.engine.rules.players.len() as f64;
                Score::Share((f64::from(best.points) + 1.0) / (f64::from(best.visits) + players))
            }
        };
        Ok(Finding { depth: line.len() as u32, line, score, nodes })
    }
}

fn proof(ending: Ending) -> (Option<u8>, u16) {
    (ending.winner.map(|winner| winner as u8), 0)
}
