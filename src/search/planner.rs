//! Chooses a method, and with it makes each decision of a turn in order, sharing out the budget.

use super::alpha_beta::AlphaBeta;
use super::budget::{Budget, Place, unless_stopped};
use super::finding::{AT_RANDOM, Finding, Findings, Report, Score};
use super::perfect::Oracle;
use super::transposition::TranspositionTable;
use super::{monte_carlo, puzzle};
use crate::decision::{Action, Evaluator, GameState, Halt, History, Judging, Limit, Rng, turns};
use crate::solve::Root;

/// Random turns that are tried, to tell how many decisions a turn has.
const SAMPLES: usize = 4;
/// The most of a budget that goes to one decision, in case the turn has another after all.
const LARGEST_SHARE: f64 = 0.97;

/// Beyond this many decisions, a turn does not count for more in a limit of depth.
const LONGEST_TURN: usize = 4;
/// Once the budget is spent, a turn of this many decisions is ended as soon as it can be.
const LONG_ENOUGH: usize = 8;
/// The work that may go into finishing a turn that the limits have cut short: some milliseconds.
const GRACE_WORK: u64 = 1_000_000;

/// It keeps what it learns from move to move.
pub struct Planner {
    evaluator: Box<dyn Evaluator>,
    table: TranspositionTable,
    oracle: Oracle,
}

/// A turn that is being planned.
struct Turn<'a> {
    start: (&'a dyn GameState, Judging),
    history: History,
    budget: &'a Budget,
    rng: Rng,
    nodes: u64,
    /// The state's work before the search.
    work: u64,
    /// How many of its decisions have been made already.
    fixed: usize,
}

/// A move that nothing speaks for.
pub fn at_random(line: Vec<Action>) -> Findings {
    Findings {
        lines: vec![Finding { line, score: Score::Advantage(0), depth: 0 }],
        nodes: 0,
        method: AT_RANDOM,
    }
}

impl Planner {
    pub fn new(evaluator: Box<dyn Evaluator>) -> Self {
        Planner { evaluator, table: TranspositionTable::default(), oracle: Oracle::default() }
    }

    /// `state` is at the start of a player's turn, and has been judged so; `earlier` has the keys of the
    /// positions before it, and `begun` any decisions that are made already. There is at least one
    /// line, and each goes at least to the end of the turn.
    pub fn plan(
        &mut self,
        (state, judging): (&mut dyn GameState, Judging),
        (earlier, begun): (&[u64], &[Action]),
        budget: &Budget,
        report: Report,
    ) -> Result<Findings, Halt> {
        let (start, mut rng) = (&*state.fork(), Rng::new(budget.seed));
        // Some legal turn is needed whatever the limits, so it is found while there is still time.
        state.set_limit(Limit::default());
        let rest = match budget.shortlist.any(&mut rng) {
            Some(listed) => listed,
            None => state.trying(|state| {
                turns::play(state, begun).and_then(|()| turns::finish_at_random(state, &mut rng))
            })?,
        };
        let root = Root { state: start, earlier };
        if let Some(perfect) =
            begun.is_empty().then(|| self.oracle.consult(root, judging, budget)).flatten()
        {
            return Ok(perfect);
        }
        let history = History::new(earlier.iter().copied().chain([state.key()]));
        let turn = &mut Turn {
            start: (start, judging),
            history,
            budget,
            rng,
            nodes: 0,
            work: state.work(),
            fixed: begun.len(),
        };
        let nodes = if self.uses_alpha_beta(state) { budget.size() } else { 0.0 };
        self.table.prepare(nodes, budget.table_bytes);
        let findings = match begun {
            // A puzzle's search would take each throw for a choice.
            [] if state.info().players == 1 && !state.info().has_chance => {
                puzzle::search(turn.start, &turn.history, &*self.evaluator, budget)?
            }
            [] if budget.shortlist.restricts() => {
                let mut findings = self.decide(state, turn, &[], (1.0, budget.lines), report)?;
                findings.lines.iter_mut().for_each(|it| budget.shortlist.complete(&mut it.line));
                findings
            }
            _ => self.decide_each(state, turn, begun, report)?,
        };
        state.set_limit(Limit::default());
        Ok(if findings.lines.is_empty() { at_random([begun, &rest].concat()) } else { findings })
    }

    fn uses_alpha_beta(&self, state: &dyn GameState) -> bool {
        state.info().players == 2 && self.evaluator.is_informed()
    }

    fn decide_each(
        &mut self,
        state: &mut dyn GameState,
        turn: &mut Turn,
        begun: &[Action],
        report: Report,
    ) -> Result<Findings, Halt> {
        let first = match begun {
            [] => self.decide(state, turn, &[], (1.0, turn.budget.lines), report)?,
            _ => at_random(begun.to_vec()),
        };
        let (count, mut lines) = (first.lines.len(), Vec::new());
        for (place, mut finding) in first.lines.iter().cloned().enumerate() {
            let finished = state.trying(|state| {
                self.finish(state, turn, &mut finding, 1.0 / (count - place) as f64)
            });
            lines.extend(unless_stopped(finished)?.map(|()| finding));
        }
        if !lines
            .iter()
            .map(|finding| finding.score)
            .eq(first.lines.iter().map(|finding| finding.score))
        {
            lines.sort_by(|a, b| b.score.worth().total_cmp(&a.score.worth()));
        }
        Ok(Findings { lines, nodes: turn.nodes, ..first })
    }

    /// Searches each later decision of the turn that `finding` starts, with this `share` of what is left.
    fn finish(
        &mut self,
        state: &mut dyn GameState,
        turn: &mut Turn,
        finding: &mut Finding,
        share: f64,
    ) -> Result<(), Halt> {
        // The key after each action so far.
        let (start, mut keys, mut hurries) = (state.depth(), Vec::new(), false);
        loop {
            state.set_limit(Limit::default());
            state.apply(finding.line[keys.len()])?;
            if !state.is_mid_turn() {
                return Ok(());
            }
            state.node(Judging::TIMELESS)?;
            keys.push(state.key());
            // A turn that has come round to where it was is as good without the detour.
            let before = keys
                .iter()
                .position(|&key| key == keys[keys.len() - 1])
                .map_or(0, |place| place + 1);
            if (turn.fixed..keys.len()).contains(&before) {
                finding.line.drain(before..keys.len());
                keys.truncate(before);
                state.rewind(start + before);
                hurries = true;
            }
            let (made, is_spent) = (keys.len(), turn.budget.has_used(0.9, turn.nodes));
            let is_planned = made < finding.line.len();
            hurries |= made >= turns::LONG_TURN || is_spent && made >= turn.fixed + LONG_ENOUGH;
            if is_planned && (made < turn.fixed || finding.score.is_proved() || is_spent || hurries)
            {
                continue;
            }
            let better = match hurries {
                false => self
                    .decide(state, turn, &finding.line[..made], (share, 1), &|_| {})?
                    .lines
                    .pop(),
                true => None,
            };
            match better.filter(|better| better.depth > 0 || !is_planned) {
                Some(better) => {
                    finding.line.splice(made.., better.line);
                    finding.score = finding.score.revised(better.score);
                }
                None if is_planned => {}
                None => {
                    state.set_limit(Limit {
                        work: Some(state.work() + GRACE_WORK),
                        ..Limit::default()
                    });
                    let patience = if hurries { 0 } else { LONG_ENOUGH };
                    finding.line.extend(turns::finish_after(state, &mut turn.rng, patience)?);
                    // What was proved of best play does not hold of this.
                    if let Score::Win(_) | Score::Draw = finding.score {
                        finding.score = Score::Advantage(0);
                    }
                    return Ok(());
                }
            }
        }
    }

    /// Searches the decision after `begun`, at which `state` is.
    fn decide(
        &mut self,
        state: &mut dyn GameState,
        turn: &mut Turn,
        begun: &[Action],
        (share, lines): (f64, usize),
        report: Report,
    ) -> Result<Findings, Halt> {
        let used = |state: &dyn GameState| (turn.nodes, state.work() - turn.work);
        state.set_limit(turn.budget.portion(share, used(state)).limit(state.work()));
        let mut left = 1;
        for _ in 0..SAMPLES {
            let Some(sample) = unless_stopped(turns::finish_at_random(state, &mut turn.rng))?
            else {
                return Ok(Findings::default());
            };
            left = left.max(sample.len().min(LONG_ENOUGH));
        }
        // An earlier decision has more to look through, and what it learns serves the later ones.
        // Listed turns are chosen among whole.
        let own = if turn.budget.shortlist.restricts() { 1.0 } else { 2.0 / (left + 1) as f64 };
        let mut budget = turn.budget.portion(share * own.min(LARGEST_SHARE), used(state));
        budget.lines = lines;
        let (place, evaluator) =
            (Place { start: turn.start, begun, history: &turn.history }, &*self.evaluator);
        let findings = if self.uses_alpha_beta(state) {
            let (table, history, length) =
                (&self.table, &turn.history, (begun.len() + left).min(LONGEST_TURN) as u32);
            let search = |thread: usize, state: &mut dyn GameState| {
                AlphaBeta::new(state, evaluator, table, history.clone(), &budget)
                    .deepen(thread, length, report)
            };
            deepest(budget.on_every_thread((state, &place), &search)?)
        } else {
            monte_carlo::search(state, &place, evaluator, &budget.with_depth_as_nodes(), report)?
        };
        turn.nodes += findings.nodes;
        Ok(findings)
    }
}

/// What the thread that looked furthest found, with the nodes of all.
fn deepest(by_thread: Vec<Findings>) -> Findings {
    let nodes = by_thread.iter().map(|findings| findings.nodes).sum();
    let depth = |findings: &Findings| findings.lines.first().map(|best| best.depth);
    Findings { nodes, ..by_thread.into_iter().rev().max_by_key(depth).unwrap_or_default() }
}
