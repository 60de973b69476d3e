//! Monte Carlo tree search for any number of players and for chance, which proves wins as it finds them.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::budget::{Budget, Place, unless_stopped};
use super::finding::{Finding, Findings, Report, Score, WORTH_REPORTING};
use super::shortlist::Shortlist;
use crate::decision::{self, Action, Ending, Evaluator, GameState, Halt, Playout, Rng, turns};
use crate::limits::PLAYERS;

/// For all threads. A full tree stops growing, and its leaves go on being sampled.
const MOST_NODES: usize = (144 << 20) / size_of::<Node>();
const EXPLORATION: f32 = 0.65;
/// After about this many visits, an action's own results count as much as those of making it later.
const RAVE_VISITS: f32 = 500.0;
/// The share of exploring that is left while the latter count for all.
const LEAST_EXPLORATION: f32 = 0.1;
/// A leaf is sampled this many times before it gets children.
const RIPE: u32 = 2;
const LONGEST_PLAYOUT: u32 = 600;
/// If most of the first so many random games do not end, the evaluator stands in for the rest.
const TRIAL_GAMES: u32 = 3;
/// A lead that makes a player's share of the points some three times another's.
const CLEAR_LEAD: f32 = 60.0;

/// Each player's share of the points.
type Shares = [f32; PLAYERS];
/// The winner, or `None` for a draw, and the turns left.
type Proof = (Option<u8>, u16);

#[derive(Clone, Copy, Default)]
struct Node {
    /// The action that leads to it.
    action: Action,
    /// Its children lie together.
    first_child: u32,
    children: u32,
    visits: u32,
    /// The points of the player whose action that is.
    points: f32,
    /// The same two, over the games in which that player made the action here or later (RAVE).
    rave_visits: u32,
    rave_points: f32,
    /// As it stands before that action.
    proof: Option<Proof>,
    /// The player who decides here, unless chance does or it has not been come to.
    decider: Option<u8>,
    ends_turn: bool,
}

impl Node {
    fn upper_bound(&self, spread: f32) -> f32 {
        let (visits, later) = (self.visits.max(1) as f32, self.rave_visits as f32);
        let own = self.points / visits;
        if self.rave_visits == 0 || self.proof.is_some() {
            return own + spread / visits.sqrt();
        }
        let trust = later / (later + self.visits as f32 * (1.0 + later / RAVE_VISITS));
        // One imagined win keeps an action that few games have had in the running.
        let worth = trust * (self.rave_points + 1.0) / (later + 1.0) + (1.0 - trust) * own;
        worth + (1.0 - trust).max(LEAST_EXPLORATION) * spread / visits.sqrt()
    }
}

struct Tree {
    /// The root is first.
    nodes: Vec<Node>,
    players: usize,
    positions: u64,
}

struct Grower<'a> {
    tree: Tree,
    state: &'a mut dyn GameState,
    evaluator: &'a dyn Evaluator,
    shortlist: &'a Shortlist,
    playout: Playout,
    /// The nodes of this descent, each with the player whose action leads to it.
    path: Vec<(usize, usize)>,
    /// By action's number: who was the first to make it, from some point of this descent's game on.
    makers: Vec<Option<u8>>,
    /// The most nodes that the tree may have.
    room: usize,
    games: u32,
    unfinished: u32,
}

pub fn search(
    state: &mut dyn GameState,
    place: &Place,
    evaluator: &dyn Evaluator,
    budget: &Budget,
    report: Report,
) -> Result<Findings, Halt> {
    let history = place.history;
    let grow = |thread: usize, state: &mut dyn GameState| {
        let root = Node { decider: Some(state.mover() as u8), ..Node::default() };
        let tree = Tree { nodes: vec![root], players: state.info().players, positions: 0 };
        let rng = Rng::new(budget.seed.wrapping_add(thread as u64));
        let playout = Playout::new(rng, history.clone(), LONGEST_PLAYOUT);
        let playout = Playout { placings: Some(Vec::new()), ..playout };
        let mut grower = Grower {
            tree,
            state,
            evaluator,
            shortlist: &budget.shortlist,
            playout,
            path: Vec::new(),
            makers: Vec::new(),
            room: MOST_NODES / budget.threads,
            games: 0,
            unfinished: 0,
        };
        unless_stopped(grower.grow(budget, if thread == 0 { report } else { &|_| {} }))
            .map(|_| grower.tree)
    };
    let trees = budget.on_every_thread((state, place), &grow)?;
    let tree = trees.into_iter().reduce(Tree::joined).expect("the first thread always runs");
    Ok(tree.findings(budget.lines))
}

/// A player who is alone loses to a second who does not exist, and is measured against that one.
fn winner(ending: Ending, players: usize) -> Option<usize> {
    ending.winner.or(ending.loser.filter(|_| players == 1).map(|_| 1))
}

impl Grower<'_> {
    fn grow(&mut self, budget: &Budget, report: Report) -> Result<(), Halt> {
        let (start, before) = (self.state.depth(), self.playout.history.len());
        self.expand(0)?;
        // Of actions that nothing tells apart, the first is played.
        self.playout.rng.shuffle(&mut self.tree.nodes[1..]);
        // Wins and losses in one action are found before the limit of nodes is looked at.
        for child in self.tree.children(0) {
            self.step_to(child)?;
            self.state.rewind(start);
            self.playout.history.truncate(before);
        }
        self.tree.prove(0);
        let mut next_report = WORTH_REPORTING;
        let is_forced = self.tree.nodes[0].children <= 1 && !self.shortlist.restricts();
        while self.tree.nodes[0].proof.is_none()
            && self.tree.positions <= budget.nodes
            && (!is_forced || self.tree.nodes[0].visits < 100)
        {
            let shares = self.descend()?;
            self.state.rewind(start);
            self.playout.history.truncate(before);
            self.back_up(shares);
            if self.tree.positions >= next_report {
                next_report *= 2;
                report(&self.tree.findings(budget.lines));
            }
        }
        Ok(())
    }

    fn expand(&mut self, place: usize) -> Result<(), Halt> {
        let (nodes, actions) = (&mut self.tree.nodes, &mut self.playout.spare);
        self.state.actions(actions)?;
        if self.shortlist.restricts() {
            let made: Vec<Action> = self.path.iter().skip(1).map(|it| nodes[it.0].action).collect();
            actions.retain(|&action| self.shortlist.admits(&[&made[..], &[action]].concat()));
        }
        (nodes[place].first_child, nodes[place].children) =
            (nodes.len() as u32, actions.len() as u32);
        nodes.extend(actions.iter().map(|&action| Node { action, ..Node::default() }));
        Ok(())
    }

    /// Plays the action of a child of the present node, and notes what it comes to.
    fn step_to(&mut self, child: usize) -> Result<(), Halt> {
        let node = &mut self.tree.nodes[child];
        self.state.apply(node.action)?;
        node.ends_turn = !self.state.is_mid_turn();
        match self.state.enter(&mut self.playout.history)? {
            decision::Node::Player(player) => node.decider = Some(player as u8),
            decision::Node::Chance => {}
            decision::Node::Over(ending) => {
                let winner = winner(ending, self.tree.players);
                node.proof = Some((winner.map(|winner| winner as u8), node.ends_turn.into()))
            }
        }
        Ok(())
    }

    fn descend(&mut self) -> Result<Shares, Halt> {
        let mut place = 0;
        self.path.clear();
        self.path.push((0, self.state.mover()));
        loop {
            place = self.choose(place);
            self.path.push((place, self.state.mover()));
            self.tree.positions += 1;
            let before = self.playout.history.len();
            self.step_to(place)?;
            let node = self.tree.nodes[place];
            if let Some((winner, _)) = node.proof {
                return Ok(self.tree.shares(winner.map(usize::from)));
            }
            if node.children == 0 && (node.visits < RIPE || self.tree.nodes.len() > self.room) {
                self.playout.history.truncate(before);
                return self.sample();
            }
            if node.children == 0 {
                self.expand(place)?;
            }
        }
    }

    fn back_up(&mut self, shares: Shares) {
        let mut proving = true;
        for &(place, mover) in self.path.iter().rev() {
            self.tree.nodes[place].visits += 1;
            self.tree.nodes[place].points += shares[mover];
            proving = proving && self.tree.prove(place);
        }
        self.back_up_placings(shares);
    }

    /// Where pieces are placed, a square that serves a player later is likely to serve them now. So a
    /// game counts for each action, at each of its nodes, that the decider went on to make first.
    fn back_up_placings(&mut self, shares: Shares) {
        let Some(placings) = self.playout.placings.as_mut().filter(|it| !it.is_empty()) else {
            return;
        };
        self.makers.resize(self.state.info().action_count, None);
        for &(player, number) in placings.iter().rev() {
            self.makers[number as usize] = Some(player as u8);
        }
        for pair in self.path.windows(2).rev() {
            let (parent, (child, mover)) = (pair[0].0, pair[1]);
            let (decider, made) = (self.tree.nodes[parent].decider, self.tree.nodes[child].action);
            self.makers[made.number()] = decider;
            placings.push((mover, made.number));
            let children = self.tree.children(parent);
            for node in self.tree.nodes[children].iter_mut().filter(|_| decider.is_some()) {
                if self.makers[node.action.number()] == decider {
                    node.rave_visits += 1;
                    node.rave_points += shares[mover];
                }
            }
        }
        placings.drain(..).for_each(|(_, number)| self.makers[number as usize] = None);
    }

    /// The child that chance takes, or that has the highest upper bound on its worth.
    fn choose(&mut self, place: usize) -> usize {
        let (nodes, children, rng) =
            (&self.tree.nodes, self.tree.children(place), &mut self.playout.rng);
        let Some(decider) = nodes[place].decider else {
            return children.start
                + rng
                    .weighted(nodes[children].iter().map(|child| self.state.weight(child.action)));
        };
        let spread = EXPLORATION * ((nodes[place].visits + 1) as f32).ln().sqrt();
        let start = children.start + rng.below(children.len());
        let mut best = (f32::MIN, start);
        for child in (start..children.end).chain(children.start..start) {
            let node = &nodes[child];
            let bound = match node.proof {
                Some((Some(winner), _)) if winner != decider => -1.0,
                _ if node.visits == 0 && node.rave_visits == 0 => return child,
                _ => node.upper_bound(spread),
            };
            if bound > best.0 {
                best = (bound, child);
            }
        }
        best.1
    }

    fn sample(&mut self) -> Result<Shares, Halt> {
        if self.unfinished <= TRIAL_GAMES / 2 {
            let before = self.playout.turns;
            let ending = turns::play_out(self.state, &mut self.playout)?;
            // A random move costs far less than a position of any other search.
            self.tree.positions += (self.playout.turns - before) / 8;
            self.unfinished += u32::from(ending.is_none() && self.games < TRIAL_GAMES);
            self.games = self.games.saturating_add(1);
            return Ok(self.tree.shares(ending.and_then(|it| winner(it, self.tree.players))));
        }
        let standing = |player: usize| match player < self.tree.players {
            true if !self.state.is_out(player) => {
                self.evaluator.standing(self.state, player) as f32
            }
            false if player == 1 => 0.0,
            _ => f32::MIN,
        };
        let standings: Shares = std::array::from_fn(standing);
        let best = standings.into_iter().fold(f32::MIN, f32::max);
        let shares = standings.map(|standing| ((standing - best) / CLEAR_LEAD).exp());
        let total: f32 = shares.iter().sum();
        Ok(shares.map(|share| share / total))
    }
}

impl Tree {
    fn children(&self, place: usize) -> Range<usize> {
        let node = &self.nodes[place];
        node.first_child as usize..(node.first_child + node.children) as usize
    }

    fn shares(&self, winner: Option<usize>) -> Shares {
        let even = 1.0 / self.players.max(2) as f32;
        std::array::from_fn(|player| winner.map_or(even, |winner| f32::from(winner == player)))
    }

    /// Proves a node from its children, if it can. Returns whether it is proved.
    fn prove(&mut self, place: usize) -> bool {
        let Node { proof, decider, ends_turn, .. } = self.nodes[place];
        let proofs = self.nodes[self.children(place)].iter().map(|child| child.proof);
        let wins =
            proofs.clone().flatten().filter(|&(winner, _)| winner.is_some() && winner == decider);
        let forced = || {
            let all: Vec<_> = proofs.clone().collect::<Option<_>>()?;
            // With a choice of whom to lose to, nothing is certain.
            let alike = all.iter().all(|other| other.0 == all[0].0);
            let draw = all.iter().find(|(winner, _)| winner.is_none() && decider.is_some());
            draw.or(all.iter().max().filter(|_| alike)).copied()
        };
        let earlier = |(winner, turns): Proof| (winner, turns.saturating_add(ends_turn.into()));
        self.nodes[place].proof = proof.or_else(|| wins.min().or_else(forced).map(earlier));
        self.nodes[place].proof.is_some()
    }

    /// Adds what another thread has learnt of the root's actions.
    fn joined(mut self, mut other: Tree) -> Tree {
        // A proved line can be followed only in the tree that has the proof.
        if self.nodes[0].proof.is_none() && other.nodes[0].proof.is_some() {
            std::mem::swap(&mut self, &mut other);
        }
        let theirs: FxHashMap<Action, &Node> =
            other.nodes[other.children(0)].iter().map(|node| (node.action, node)).collect();
        let children = self.children(0);
        for node in &mut self.nodes[children] {
            let Some(other) = theirs.get(&node.action) else { continue };
            (node.visits, node.points, node.proof) = (
                node.visits + other.visits,
                node.points + other.points,
                node.proof.or(other.proof),
            );
        }
        Tree { positions: self.positions + other.positions, ..self }
    }

    /// The children, if anything is known of any: the quickest wins, then the most tried that are not
    /// lost, then the slowest losses.
    fn ranked(&self, place: usize) -> Vec<usize> {
        let rank = |node: Node| match node.proof {
            Some((Some(winner), turns)) if Some(winner) == self.nodes[place].decider => {
                (2, -i64::from(turns), 0)
            }
            Some((Some(_), turns)) => (0, turns.into(), 0),
            _ => (1, node.visits.into(), (1000.0 * node.points) as i64),
        };
        let mut children: Vec<usize> = self.children(place).collect();
        children.sort_by_key(|&child| Reverse(rank(self.nodes[child])));
        let is_known =
            |child: &usize| self.nodes[*child].visits > 0 || self.nodes[*child].proof.is_some();
        if children.iter().any(is_known) { children } else { Vec::new() }
    }

    fn findings(&self, lines: usize) -> Findings {
        let finding = |first: usize| {
            let next = |&place: &usize| {
                self.nodes[place].decider.and(self.ranked(place).first().copied()).filter(
                    |&child| self.nodes[child].visits > 0 || self.nodes[child].proof.is_some(),
                )
            };
            let line: Vec<Node> =
                std::iter::successors(Some(first), next).map(|place| self.nodes[place]).collect();
            let score = match line[0].proof {
                Some((Some(winner), turns)) if Some(winner) == self.nodes[0].decider => {
                    Score::Win(turns.into())
                }
                Some((Some(_), turns)) => Score::Loss(turns.into()),
                Some((None, _)) if self.nodes[0].proof.is_some() => Score::Draw,
                // Laplace's rule: a few playouts say little, and no number of them is a proof.
                _ => Score::Share(
                    (f64::from(line[0].points) + 1.0)
                        / (f64::from(line[0].visits) + self.players.max(2) as f64),
                ),
            };
            let depth = line.iter().filter(|node| node.ends_turn).count().max(1) as u32;
            Finding { line: line.iter().map(|node| node.action).collect(), score, depth }
        };
        let lines = self.ranked(0).into_iter().take(lines).map(finding).collect();
        Findings { lines, nodes: self.positions, method: "Monte Carlo tree search" }
    }
}
