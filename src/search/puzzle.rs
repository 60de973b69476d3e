//! Search for one player: the shortest way to a win, or failing that, towards the most promising place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::budget::{Budget, unless_stopped};
use super::finding::{Finding, Findings, Score};
use crate::decision::{Action, Evaluator, GameState, Halt, History, Judging, Packed, turns};

const BYTES: usize = 128 << 20;
/// What a turn is worth against the evaluator's hundredths, once the search is led by those.
const TURN: i32 = 3;

/// A position, with the turn that first led to it.
struct Visit {
    packed: Packed,
    before: usize,
    turn: SmallVec<[Action; 1]>,
    /// From the root.
    turns: i32,
    standing: i32,
}

struct Explorer<'a> {
    evaluator: &'a dyn Evaluator,
    /// The root is first.
    visits: Vec<Visit>,
    seen: FxHashSet<u64>,
    open: BinaryHeap<Reverse<(i32, usize)>>,
    /// The place in `visits` to head for, and whether the game is won there.
    best: Option<(usize, bool)>,
    is_greedy: bool,
    nodes: u64,
}

/// `root` is between turns, and `history` ends with it.
pub fn search(
    (root, judging): (&dyn GameState, Judging),
    history: &History,
    evaluator: &dyn Evaluator,
    budget: &Budget,
) -> Result<Findings, Halt> {
    let state = &mut *root.fork();
    state.set_limit(budget.limit(0));
    let first =
        Visit { packed: state.pack(), before: 0, turn: SmallVec::new(), turns: 0, standing: 0 };
    let (seen, open) = Default::default();
    let mut explorer = Explorer {
        evaluator,
        visits: vec![first],
        seen,
        open,
        best: None,
        is_greedy: false,
        nodes: 0,
    };
    unless_stopped(
        state.node(judging).and_then(|_| explorer.explore(state, history.clone(), budget)),
    )?;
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
    fn explore(
        &mut self,
        state: &mut dyn GameState,
        mut history: History,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let most = BYTES / (128 + 8 * self.visits[0].packed.len());
        // A win in one turn is seen without waiting for all the other turns.
        turns::each(state, &mut |next, turn| {
            let before = history.len();
            let winner = next.enter(&mut history)?.ending().and_then(|ending| ending.winner);
            history.truncate(before);
            self.nodes += 1;
            if winner.is_some() {
                self.visits.push(Visit {
                    packed: next.pack(),
                    before: 0,
                    turn: turn.into(),
                    turns: 1,
                    standing: 0,
                });
                self.best = Some((1, true));
            }
            Ok(if winner.is_some() || self.nodes > most as u64 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        if self.best.is_some() {
            return Ok(());
        }
        self.add_successors(state, 0, most)?;
        while let Some(Reverse((_, place))) = self.open.pop() {
            let Visit { turns, standing, .. } = self.visits[place];
            state.load(&self.visits[place].packed);
            self.nodes += 1;
            // No line meets a position twice, so only the play before the root can repeat.
            let (before, occurrences) = (history.len(), history.push(state.key()));
            history.truncate(before);
            let ending = state.node(Judging::seen(occurrences))?.ending();
            if ending.is_some_and(|ending| ending.winner.is_some()) {
                self.best = Some((place, true));
                break;
            }
            let is_better = self.best.is_none_or(|(best, _)| standing > self.visits[best].standing);
            if ending.is_none() && occurrences == 1 && is_better {
                self.best = Some((place, false));
            }
            if turns > 1 && (self.visits.len() > most || self.nodes > budget.nodes) {
                break;
            }
            // Breadth first finds the shortest win. If that is out of reach, any win will do.
            let is_late = || {
                self.visits.len() > most / 2
                    || self.nodes.is_multiple_of(64) && budget.has_used(0.5, self.nodes)
            };
            if !self.is_greedy && turns > 1 && is_late() {
                self.is_greedy = true;
                let waiting = std::mem::take(&mut self.open).into_iter();
                self.open = waiting.map(|Reverse((_, place))| self.priority(place)).collect();
            }
            if (turns as u32) < budget.depth {
                self.add_successors(state, place, most)?;
            }
        }
        Ok(())
    }

    fn add_successors(
        &mut self,
        state: &mut dyn GameState,
        before: usize,
        most: usize,
    ) -> Result<(), Halt> {
        turns::each(state, &mut |next, turn| {
            if self.seen.insert(next.key()) {
                let (turns, standing) =
                    (self.visits[before].turns + 1, self.evaluator.standing(next, 0));
                self.visits.push(Visit {
                    packed: next.pack(),
                    before,
                    turn: turn.into(),
                    turns,
                    standing,
                });
                self.open.push(self.priority(self.visits.len() - 1));
            }
            Ok(if self.visits.len() > most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })
    }

    fn priority(&self, place: usize) -> Reverse<(i32, usize)> {
        let Visit { turns, standing, .. } = self.visits[place];
        Reverse((if self.is_greedy { TURN * turns - standing } else { turns }, place))
    }
}
