//! Perfect play, where a game is small enough to list within most of a search's budget.

use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::finding::{Finding, Findings, LONGEST_LINE, Score};
use crate::decision::{Action, GameState, Halt, History, Judging, Limit, Rng, turns};
use crate::solve::odds::{self, Odds, PRECISION};
use crate::solve::tablebase::{self, Rated, Tablebase};
use crate::solve::{Means, Root, Stop, Value, winning_turn};

const PROOF_BYTES: usize = 64 << 20;
const TABLEBASE_BYTES: usize = 256 << 20;
/// Listing is tried if there can be at most this many times as many positions as the budget allows.
const OPTIMISM: f64 = 2.0;
const MOST_LISTED: f64 = 2e7;
/// After a listing is given up, one that may be as large is tried again only once in so many turns.
const RETRY_TURNS: usize = 8;

#[derive(Default)]
pub struct Oracle {
    /// Every position that play can still reach, with its exact value.
    tablebase: Option<Tablebase>,
    /// The same, where throws are still to come.
    odds: Option<Odds>,
    /// The size of the last listing that was given up.
    too_many: Option<f64>,
}

/// Runs a stage of solving within a share of `budget`.
fn within<T>(budget: &Budget, share: f64, memory: usize, work: impl FnOnce(&mut Means) -> T) -> T {
    let portion = budget.portion(share, (0, 0));
    let progress = &mut |_: &str, positions| positions <= portion.nodes;
    work(&mut Means { memory, limit: portion.limit(0), progress })
}

impl Oracle {
    pub fn consult(&mut self, root: Root, judging: Judging, budget: &Budget) -> Option<Findings> {
        let info = root.state.info();
        // Only the best moves are held to the rules on repetition and clocks.
        let wants_best = budget.lines == 1 && !budget.shortlist.restricts();
        if info.players > 2 || !wants_best && info.minds_history() {
            return None;
        }
        if let Some(findings) = self.by_odds(root, judging, budget) {
            return Some(findings);
        }
        let mut value = None;
        if let Some((tablebase, apparent)) =
            self.tablebase.as_ref().and_then(|it| Some((it, it.apparent_value(root)?)))
        {
            value =
                within(budget, 0.75, TABLEBASE_BYTES, |means| tablebase.proved_value(root, means))
                    .ok()?;
            // If play since then has spoilt a win, a new listing may find another.
            value.or(Some(apparent).filter(|apparent| apparent.winner().is_some()))?;
        }
        if value.is_none() {
            let most = root.state.most_positions();
            let may_have_shrunk = self.too_many.is_none_or(|too_many| most < too_many)
                || info.adds_pieces
                || (root.earlier.len() + 1) % RETRY_TURNS < 2;
            if most > (OPTIMISM * budget.size()).min(MOST_LISTED) || !may_have_shrunk {
                return None;
            }
            // A proof is quicker than a list, but finds no shortest way, and so is kept in reserve.
            let tries_proof = budget.time.is_some() && wants_best && !info.minds_repetition;
            let reserve = tries_proof
                .then(|| within(budget, 0.35, PROOF_BYTES, |means| winning_turn(root, means)))
                .flatten();
            self.tablebase = None;
            let share = if reserve.is_some() {
                0.9
            } else if tries_proof {
                0.62
            } else {
                0.75
            };
            self.odds = None;
            match within(budget, share, TABLEBASE_BYTES, |means| Tablebase::new(root, means)) {
                Ok((tablebase, proved)) => (self.tablebase, value) = (Some(tablebase), proved),
                Err(Stop::Chance) => {
                    let odds =
                        within(budget, 0.75, TABLEBASE_BYTES, |means| Odds::new(root, 0.5, means));
                    // Where play need not end, a move that keeps the value may get nowhere.
                    self.odds = odds.ok().filter(|odds| !odds.may_never_end);
                    if let Some(findings) = self.by_odds(root, judging, budget) {
                        self.too_many = None;
                        return Some(findings);
                    }
                }
                Err(_) => {}
            }
            self.too_many = (self.tablebase.is_none() && reserve.is_none()).then_some(most);
            if let Some(line) = reserve.filter(|_| self.tablebase.is_none()) {
                let lines = vec![Finding { line, score: Score::Share(1.0), depth: 0 }];
                return Some(Findings { lines, nodes: 0, method: "proof" });
            }
        }
        let (tablebase, value) = self.tablebase.as_ref().zip(value)?;
        // The result is certain, but a player who can turn repetition to account may be quicker.
        let is_quickest = value.plies() <= 1 || !info.repetition_decides;
        Some(Findings {
            lines: lines(tablebase, root, judging, budget).ok()?,
            nodes: tablebase.positions(),
            method: if is_quickest { "perfect play" } else { "proof" },
        })
    }

    /// The moves that give the greatest share of the points, with a draw as half.
    fn by_odds(&self, root: Root, judging: Judging, budget: &Budget) -> Option<Findings> {
        let odds = self.odds.as_ref().filter(|odds| odds.bounds(root.state).is_some())?;
        let (state, mover) = (&mut *root.state.fork(), root.state.mover());
        state.set_limit(Limit::default());
        let mut rated = state.node(judging).and_then(|_| odds.rated(state)).ok()?;
        rated.retain(|(line, _)| budget.shortlist.admits(line));
        let best = odds::count_best(&rated);
        Rng::new(budget.seed).shuffle(&mut rated[..best]);
        let mut lines = Vec::new();
        for (line, value) in rated {
            let node = state.trying(|state| {
                turns::play(state, &line).and_then(|()| state.node(Judging::seen(1)))
            });
            let share = if mover == 0 { value } else { 1.0 - value };
            let score = match node.ok()?.ending() {
                Some(ending) if ending.winner == Some(mover) => Score::Win(1),
                // However likely, a result that is still to be thrown for is not claimed.
                _ => Score::Share(share.clamp(PRECISION, 1.0 - PRECISION)),
            };
            lines.push(Finding { line, score, depth: 0 });
        }
        lines.sort_by_key(|finding| finding.score != Score::Win(1));
        let mut firsts = FxHashSet::default();
        lines.retain(|finding| firsts.len() < budget.lines && firsts.insert(finding.line[0]));
        let findings = Findings { lines, nodes: odds.positions(), method: "perfect play" };
        (!findings.lines.is_empty()).then_some(findings)
    }
}

fn lines(
    tablebase: &Tablebase,
    root: Root,
    judging: Judging,
    budget: &Budget,
) -> Result<Vec<Finding>, Halt> {
    let (state, mut rng) = (&mut *root.state.fork(), Rng::new(budget.seed));
    state.set_limit(Limit::default());
    state.node(judging)?;
    let (mover, mut rated) = (state.mover(), tablebase.rated(state)?);
    rated.retain(|turn| budget.shortlist.admits(&turn.actions));
    if rated.is_empty() {
        return Err(Halt::Illegal);
    }
    let chosen = rng.below(tablebase::best(&rated, mover).len());
    rated[..=chosen].rotate_right(1);
    let mut findings: Vec<Finding> = Vec::new();
    for first in &rated {
        if findings.len() == budget.lines
            || findings.iter().any(|known| known.line[0] == first.actions[0])
        {
            continue;
        }
        let history = History::new(root.earlier.iter().copied().chain([state.key()]));
        let line = state.trying(|state| follow(tablebase, state, first, history, &mut rng))?;
        let value = first.value.earlier();
        findings.push(Finding { line, score: score(value, mover), depth: value.plies() });
    }
    Ok(findings)
}

fn follow(
    tablebase: &Tablebase,
    state: &mut dyn GameState,
    first: &Rated,
    mut history: History,
    rng: &mut Rng,
) -> Result<Vec<Action>, Halt> {
    let mut line = first.actions.clone();
    turns::play(state, &line)?;
    for _ in 1..LONGEST_LINE {
        state.enter(&mut history)?;
        let rated = tablebase.rated(state)?;
        let best = tablebase::best(&rated, state.mover());
        // A win is known to hold along the first of the best turns.
        let Some(next) =
            (if first.value.winner().is_some() { best.first() } else { rng.choose(best) })
        else {
            break;
        };
        turns::play(state, &next.actions)?;
        line.extend(&next.actions);
    }
    Ok(line)
}

fn score(value: Value, mover: usize) -> Score {
    match value.winner() {
        Some(winner) if winner == mover => Score::Win(value.plies()),
        Some(_) => Score::Loss(value.plies()),
        None => Score::Draw,
    }
}
