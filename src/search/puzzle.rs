//! Search for one player: the shortest way to a win, or failing that, towards the most promising place.
//!
//! It goes decision by decision, so that many orders of the same steps are followed only once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::budget::{Budget, unless_stopped};
use super::finding::{Finding, Findings, Score};
use crate::decision::{Action, Evaluator, GameState, Halt, History, Judging, Packed, turns};

const BYTES: usize = 128 << 20;
/// What a turn is worth against the evaluator's hundredths, once the search is led by those.
const TURN: i32 = 3;

/// A node, with the way that first led to it.
struct Visit {
    /// None in the middle of a turn.
    packed: Option<Packed>,
    /// The place in `visits` at which its turn began, and the actions since.
    before: usize,
    turn: SmallVec<[Action; 1]>,
    /// From the root, with any that is unfinished.
    turns: i32,
    standing: i32,
}

/// The least comes first. Its last field is a place in `visits`.
type Priority = Reverse<(i32, i32, usize)>;

struct Explorer<'a> {
    evaluator: &'a dyn Evaluator,
    budget: &'a Budget,
    /// How the root is judged, and the positions up to it.
    judging: Judging,
    history: History,
    /// The root is first.
    visits: Vec<Visit>,
    most_visits: usize,
    seen: FxHashSet<u64>,
    open: BinaryHeap<Priority>,
    /// The place in `visits` to head for, and whether the game is won there.
    best: Option<(usize, bool)>,
    is_greedy: bool,
    nodes: u64,
    actions: Vec<Action>,
}

/// `root` is between turns, and `history` ends with it.
pub fn search(
    (root, judging): (&dyn GameState, Judging),
    history: &History,
    evaluator: &dyn Evaluator,
    budget: &Budget,
) -> Result<Findings, Halt> {
    let (state, packed) = (&mut *root.fork(), root.pack());
    state.set_limit(budget.limit(0));
    let (seen, open, actions) = Default::default();
    let mut explorer = Explorer {
        evaluator,
        budget,
        judging,
        history: history.clone(),
        most_visits: BYTES / (160 + 8 * packed.len()),
        visits: vec![Visit {
            packed: Some(packed),
            before: 0,
            turn: SmallVec::new(),
            turns: 0,
            standing: 0,
        }],
        seen,
        open,
        best: None,
        is_greedy: false,
        nodes: 0,
        actions,
    };
    unless_stopped(state.node(judging).and_then(|_| explorer.explore(state)))?;
    let Explorer { visits, best, nodes, .. } = explorer;
    let finding = |(last, is_won): (usize, bool)| {
        let places = std::iter::successors(Some(last), |&place| Some(visits[place].before));
        let mut turns: Vec<_> =
            places.take_while(|&place| place > 0).map(|place| &visits[place].turn[..]).collect();
        turns.reverse();
        let depth = turns.len() as u32;
        let score =
            if is_won { Score::Win(depth) } else { Score::Advantage(visits[last].standing.max(0)) };
        Finding { line: turns.concat(), score, depth }
    };
    Ok(Findings { lines: best.map(finding).into_iter().collect(), nodes, method: "puzzle search" })
}

impl Explorer<'_> {
    fn explore(&mut self, state: &mut dyn GameState) -> Result<(), Halt> {
        self.add_successors(state, 0)?;
        while let Some(Reverse((.., place))) = self.open.pop() {
            self.nodes += 1;
            let Visit { turns, standing, .. } = self.visits[place];
            let is_mid_turn = self.visits[place].packed.is_none();
            if is_mid_turn {
                self.enter(state, self.visits[place].before)?;
                turns::play(state, &self.visits[place].turn)?;
            } else {
                let judging = self.enter(state, place)?;
                let ending = state.node(judging)?.ending();
                if ending.is_some_and(|ending| ending.winner.is_some()) {
                    self.best = Some((place, true));
                    break;
                }
                let is_better =
                    self.best.is_none_or(|(best, _)| standing > self.visits[best].standing);
                if ending.is_none() && judging == Judging::seen(1) && is_better {
                    self.best = Some((place, false));
                }
            }
            // Each action of the root is looked at, whatever the limit of nodes.
            let is_past_root = turns > 1 || self.visits[place].turn.len() > 1;
            let is_full = self.visits.len() > self.most_visits;
            let is_spent = is_full || self.nodes > self.budget.nodes;
            if is_past_root && is_spent && (self.best.is_some() || turns > 1) {
                break;
            }
            // Breadth first finds the shortest win. If that is out of reach, any win will do.
            if !self.is_greedy && (is_past_root || is_mid_turn) && self.is_late(state) {
                self.is_greedy = true;
                let waiting = std::mem::take(&mut self.open).into_iter();
                self.open = waiting.map(|Reverse((.., place))| self.priority(place)).collect();
            }
            let goes_on = match is_mid_turn {
                true => self.visits[place].turn.len() < turns::LONG_TURN,
                false => (turns as u32) < self.budget.depth,
            };
            if goes_on && !is_full {
                self.add_successors(state, place)?;
            }
        }
        Ok(())
    }

    fn is_late(&self, state: &dyn GameState) -> bool {
        self.visits.len() > self.most_visits / 2
            || self.budget.has_used(0.5, self.nodes)
            || self.budget.has_worked(0.5, state.work())
    }

    /// Goes to a visit that is between turns, and judges it.
    fn enter(&mut self, state: &mut dyn GameState, place: usize) -> Result<Judging, Halt> {
        state.load(self.visits[place].packed.as_ref().ok_or(Halt::Illegal)?);
        // No line meets a position twice, so only the play before the root can repeat.
        let (before, occurrences) = (self.history.len(), self.history.push(state.key()));
        self.history.truncate(before);
        let judging = if place == 0 { self.judging } else { Judging::seen(occurrences) };
        state.node(judging).map(|_| judging)
    }

    /// `state` is at the visit at `place`.
    fn add_successors(&mut self, state: &mut dyn GameState, place: usize) -> Result<(), Halt> {
        let (before, begun, turns) = match &self.visits[place] {
            Visit { packed: None, before, turn, turns, .. } => (*before, turn.clone(), *turns),
            Visit { turns, .. } => (place, SmallVec::new(), turns + 1),
        };
        state.actions(&mut self.actions)?;
        if before == 0 && self.budget.shortlist.restricts() {
            let shortlist = &self.budget.shortlist;
            self.actions.retain(|&action| shortlist.admits(&[&begun[..], &[action]].concat()));
        }
        for &action in &self.actions {
            state.apply(action)?;
            if self.seen.insert(state.key()) {
                self.visits.push(Visit {
                    packed: (!state.is_mid_turn()).then(|| state.pack()),
                    before,
                    turn: begun.iter().copied().chain([action]).collect(),
                    turns,
                    standing: self.evaluator.standing(state, 0),
                });
                self.open.push(self.priority(self.visits.len() - 1));
            }
            state.undo();
        }
        Ok(())
    }

    /// Breadth first keeps the front even, decision by decision: if it did not, the greedy search would
    /// set out from the longest line and not the best. That in turn prefers to finish a turn.
    fn priority(&self, place: usize) -> Priority {
        let Visit { turns, standing, ref turn, .. } = self.visits[place];
        let made = turn.len() as i32;
        Reverse(match self.is_greedy {
            true => (TURN * turns - standing, -made, place),
            false => (turns, made, place),
        })
    }
}
