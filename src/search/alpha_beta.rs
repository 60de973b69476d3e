//! Iterative-deepening alpha-beta for two players, one decision at a time. Depth is counted in
//! decisions, and the distance to a result in turns.

use std::cmp::Reverse;

use super::budget::{Budget, unless_stopped};
use super::finding::{Finding, Findings, Report, Score, WORTH_REPORTING};
use super::ordering::{Context, Ordering, pick};
use super::transposition::{Bound, Entry, NO_ACTION, TranspositionTable, tag};
use crate::decision::{
    Action, Appraisal, Candidate, Evaluator, GameState, Halt, History, Node, Rng, turns,
};

const WIN: i32 = 30_000;
const PLIES: usize = 96;
const DECIDED: i32 = WIN - 2 * PLIES as i32;
/// What one quiet action is taken to be able to change.
const MARGIN: i32 = 110;
const DEEPEST_QUIESCENCE: i32 = -12;

#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl Window {
    /// It only asks whether a value is above `alpha`.
    fn null(alpha: i32) -> Self {
        Window { alpha, beta: alpha + 1 }
    }

    fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }
}

/// How far a node is from the root.
#[derive(Clone, Copy, Default)]
struct Distance {
    plies: usize,
    turns: i32,
    /// The tag of the action that leads to it, or `NO_ACTION` after a null move.
    previous: u32,
}

impl Distance {
    fn by(self, action: Action) -> Self {
        Distance { previous: tag(action), ..self }
    }

    fn context(self, mover: usize) -> Context {
        Context { mover, previous: self.previous, ply: self.plies }
    }
}

/// An action at the root, with its value if that is exact, and the play expected after it.
#[derive(Clone)]
struct RootAction {
    line: Vec<Action>,
    /// So many actions of the line are the choice itself: one, or those of a listed turn.
    length: usize,
    value: Option<i32>,
}

pub struct AlphaBeta<'a> {
    state: &'a mut dyn GameState,
    evaluator: &'a dyn Evaluator,
    table: &'a TranspositionTable,
    budget: &'a Budget,
    history: History,
    ordering: Ordering,
    /// By ply: a buffer of candidates, and the best line found from there.
    lists: Vec<Vec<Candidate>>,
    lines: Vec<Vec<Action>>,
    /// No node is searched at this ply or beyond, but only appraised.
    horizon: usize,
    nodes: u64,
    /// A win found on one way to a position is taken to hold on any other, which repetition or a
    /// clock could deny.
    results_transpose: bool,
    /// A repetition can only lead to a draw, and so is one already. With chance, play need not
    /// go the same way again.
    repetition_draws: bool,
    /// Actions that the evaluator takes not to parry a threat may be passed over.
    trusts_guesses: bool,
    /// Unlikely actions may be pruned, or searched less deeply.
    is_selective: bool,
}

impl<'a> AlphaBeta<'a> {
    pub fn new(
        state: &'a mut dyn GameState,
        evaluator: &'a dyn Evaluator,
        table: &'a TranspositionTable,
        history: History,
        budget: &'a Budget,
    ) -> Self {
        AlphaBeta {
            results_transpose: true,
            repetition_draws: !state.info().repetition_decides && !state.info().has_chance,
            trusts_guesses: evaluator.guesses() && !budget.is_full_width,
            is_selective: !budget.is_full_width,
            state,
            evaluator,
            table,
            budget,
            history,
            ordering: Ordering::new(PLIES + 1),
            lists: vec![Vec::new(); PLIES + 1],
            lines: vec![Vec::new(); PLIES + 1],
            horizon: 1,
            nodes: 0,
        }
    }

    /// Searches deeper and deeper. A turn is taken to have `turn_length` decisions. Every other
    /// thread starts one deeper, so that they help one another.
    pub fn deepen(
        mut self,
        thread: usize,
        turn_length: u32,
        report: Report,
    ) -> Result<Findings, Halt> {
        let Some(mut order) = unless_stopped(self.root_actions(thread))? else {
            return Ok(Findings::default());
        };
        let deepest = self.budget.depth.saturating_mul(turn_length).min(PLIES as u32 - 20) as i32;
        let (mut found, mut reached) = (Vec::new(), 0);
        for depth in (0..=deepest).filter(|&depth| depth == 0 || depth > thread as i32 % 2) {
            // The first pass only appraises each action, whatever the limit of nodes.
            self.horizon = if depth == 0 { 1 } else { PLIES };
            let is_whole = self.iterate(&mut order, depth)?;
            let mut valued: Vec<_> =
                order.iter().filter(|action| action.value.is_some()).cloned().collect();
            valued.truncate(self.budget.lines);
            let best = valued.first().and_then(|action| action.value);
            // That the first actions lose says nothing of those that were not reached.
            if is_whole || best > Some(-DECIDED) && valued.len() >= found.len() {
                found = valued;
            }
            if !is_whole {
                break;
            }
            reached = (depth.max(1) as u32).div_ceil(turn_length);
            let is_settled = |action: &RootAction| {
                action.value.is_some_and(|value| WIN - value.abs() <= reached as i32)
            };
            // A move that was listed alone is there to be weighed.
            let is_forced = order.len() == 1 && !self.budget.shortlist.restricts();
            let is_obvious = found.iter().all(is_settled) || is_forced && depth >= 4;
            if is_obvious {
                break;
            }
            if thread == 0 && self.nodes > WORTH_REPORTING {
                report(&self.findings(&found, reached));
            }
        }
        Ok(self.findings(&found, reached))
    }

    fn root_actions(&mut self, thread: usize) -> Result<Vec<RootAction>, Halt> {
        let choice = |line: Vec<Action>| RootAction { length: line.len(), line, value: None };
        if self.budget.shortlist.restricts() {
            return Ok(self.budget.shortlist.turns().iter().cloned().map(choice).collect());
        }
        let (mut list, mut rng) =
            (Vec::new(), Rng::new(self.budget.seed.wrapping_add(thread as u64)));
        self.evaluator.candidates(self.state, false, &mut list)?;
        // Of actions that are equally good, the seed picks one.
        rng.shuffle(&mut list);
        list.sort_by_key(|candidate| Reverse(candidate.gain));
        Ok(list.iter().map(|candidate| choice(vec![candidate.action])).collect())
    }

    /// One depth. Returns whether it was finished.
    fn iterate(&mut self, order: &mut [RootAction], depth: i32) -> Result<bool, Halt> {
        let (start, before) = (self.state.depth(), self.history.len());
        let searched = self.root(order, depth);
        self.state.rewind(start);
        self.history.truncate(before);
        let is_whole = unless_stopped(searched)?.is_some();
        let is_decided =
            |action: &RootAction| action.value.is_some_and(|value| value.abs() > DECIDED);
        let has_guessed =
            self.trusts_guesses || self.results_transpose && self.state.info().minds_history();
        if !has_guessed || !order.iter().take(self.budget.lines).any(is_decided) {
            return Ok(is_whole);
        }
        // No result is claimed until it has been found again without guesses.
        (self.trusts_guesses, self.results_transpose) = (false, false);
        let guessed = order[0].clone();
        let is_whole = self.iterate(order, depth)?;
        if order[0].value.is_none() {
            order[0].value =
                guessed.value.filter(|&value| value > 0).map(|value| value.min(DECIDED / 2));
        }
        Ok(is_whole)
    }

    /// Keeps the best actions at the front, even if the search is cut short.
    fn root(&mut self, order: &mut [RootAction], depth: i32) -> Result<(), Halt> {
        order.iter_mut().for_each(|action| action.value = None);
        let (mover, lines) =
            (self.state.mover(), if depth == 0 { order.len() } else { self.budget.lines });
        let start = self.state.depth();
        for place in 0..order.len() {
            let length = order[place].length;
            let (action, depth) = (order[place].line[length - 1], depth + 1 - length as i32);
            turns::play(self.state, &order[place].line[..length - 1])?;
            let alpha = order.get(lines - 1).and_then(|last| last.value).unwrap_or(-WIN);
            self.state.apply(action)?;
            let mut value = alpha + 1;
            if alpha > -WIN {
                let reduction = i32::from(self.is_selective && place > lines + 2 && depth > 3);
                value = self.child(
                    mover,
                    depth - 1 - reduction,
                    Window::null(alpha),
                    Distance::default().by(action),
                )?;
            }
            if value > alpha {
                value = self.child(
                    mover,
                    depth - 1,
                    Window { alpha, beta: WIN },
                    Distance::default().by(action),
                )?;
            }
            self.state.rewind(start);
            if value > alpha {
                order[place] = RootAction {
                    line: [&order[place].line[..length], &self.lines[1][..]].concat(),
                    length,
                    value: Some(value),
                };
                let rank = order[..place].partition_point(|better| better.value >= Some(value));
                order[rank..=place].rotate_right(1);
            }
        }
        Ok(())
    }

    fn findings(&self, found: &[RootAction], depth: u32) -> Findings {
        let finding = |action: &RootAction| {
            let score = match action.value? {
                value if value > DECIDED => Score::Win((WIN - value) as u32),
                value if value < -DECIDED => Score::Loss((WIN + value) as u32),
                value => Score::Advantage(value),
            };
            Some(Finding { line: action.line.clone(), score, depth })
        };
        Findings {
            lines: found.iter().filter_map(finding).collect(),
            nodes: self.nodes,
            method: "alpha-beta",
        }
    }

    /// The value of the node that has just been come to, for `mover`, whose node was at `from`.
    #[inline(always)]
    fn child(
        &mut self,
        mover: usize,
        depth: i32,
        window: Window,
        from: Distance,
    ) -> Result<i32, Halt> {
        let (before, key, is_mid_turn) =
            (self.history.len(), self.state.key(), self.state.is_mid_turn());
        let occurrences = if is_mid_turn { 1 } else { self.history.push(key) };
        let at =
            Distance { plies: from.plies + 1, turns: from.turns + i32::from(!is_mid_turn), ..from };
        let value = match self.state.mover() == mover {
            true => self.search((key, occurrences), depth, window, at)?,
            false => -self.search(
                (key, occurrences),
                depth,
                Window { alpha: -window.beta, beta: -window.alpha },
                at,
            )?,
        };
        self.history.truncate(before);
        Ok(value)
    }

    fn search(
        &mut self,
        (key, occurrences): (u64, u32),
        mut depth: i32,
        mut window: Window,
        at: Distance,
    ) -> Result<i32, Halt> {
        let (mover, key) = (self.state.mover(), self.state.timed_key(key));
        self.lines[at.plies].clear();
        let entry = self.table.get(key);
        let usable = entry.filter(|_| occurrences == 1 && !window.is_principal());
        if let Some(value) =
            usable.and_then(|entry| self.transposition_cutoff(entry, depth, window, at))
        {
            return Ok(value);
        }
        self.nodes += 1;
        if self.nodes > self.budget.nodes && self.horizon > 1 {
            return Err(Halt::Stopped);
        }
        let node = self.state.node(self.history.judging(occurrences))?;
        match node.ending().map(|ending| ending.winner) {
            Some(Some(winner)) => {
                return Ok(if winner == mover { WIN - at.turns } else { at.turns - WIN });
            }
            Some(None) => return Ok(0),
            None if occurrences > 1 && self.repetition_draws => return Ok(0),
            None => {}
        }
        let reach = MARGIN * depth.clamp(0, 4);
        let mut appraisal =
            self.evaluator.appraise(self.state, window.alpha - reach..window.beta + reach)?;
        appraisal.lead = appraisal.lead.clamp(-DECIDED / 2, DECIDED / 2);
        if at.plies >= self.horizon || depth < DEEPEST_QUIESCENCE {
            return Ok(appraisal.lead);
        }
        if node == Node::Chance {
            let known = entry.filter(|entry| entry.depth >= depth && occurrences == 1);
            return match known {
                _ if depth <= 0 => Ok(appraisal.lead),
                Some(entry) => Ok(entry.value),
                None => self.expectation(key, depth, at),
            };
        }
        // An earlier search of this node knows better than an appraisal.
        if let Some(entry) =
            entry.filter(|entry| entry.value.abs() < DECIDED / 2 && occurrences == 1)
        {
            let is_higher = entry.value > appraisal.lead;
            if entry.bound != if is_higher { Bound::AtMost } else { Bound::AtLeast } {
                appraisal.lead = entry.value;
            }
        }
        let is_forcing =
            appraisal.is_threatened && depth > 0 || appraisal.has_one_move && depth >= 0;
        depth += i32::from(is_forcing && at.plies < PLIES / 3);
        let quiesces =
            depth <= 0 && !(appraisal.is_threatened && depth > -4) && !appraisal.must_capture;
        if quiesces && appraisal.lead >= window.beta
            || self.is_selective && reverse_futility_prunes(&appraisal, depth, window)
        {
            return Ok(appraisal.lead);
        }
        if self.is_selective && self.null_move_prunes(&appraisal, depth, window, at)? {
            return Ok(window.beta);
        }
        if quiesces {
            window.alpha = window.alpha.max(appraisal.lead);
        }
        // With no remembered action to try first, a shallower search finds one cheaply.
        depth -= i32::from(self.is_selective && entry.is_none() && depth >= 5);

        let mut list = std::mem::take(&mut self.lists[at.plies]);
        let remembered = entry.map_or(NO_ACTION, |entry| entry.best);
        self.evaluator.candidates(self.state, quiesces, &mut list)?;
        self.ordering.rank(&mut list, remembered, at.context(mover));
        let (best, chosen) = self.try_each(&mut list, &appraisal, (depth, quiesces), window, at)?;
        self.lists[at.plies] = list;
        let bound = match best {
            _ if best >= window.beta => Bound::AtLeast,
            _ if best > window.alpha => Bound::Exact,
            _ => Bound::AtMost,
        };
        let value = if best.abs() > DECIDED { best + best.signum() * at.turns } else { best };
        self.table.put(key, Entry { value, depth, bound, best: chosen.map_or(remembered, tag) });
        Ok(best)
    }

    /// The best value, and the action that has it if that is above alpha.
    #[inline(always)]
    fn try_each(
        &mut self,
        list: &mut [Candidate],
        appraisal: &Appraisal,
        (depth, quiesces): (i32, bool),
        mut window: Window,
        at: Distance,
    ) -> Result<(i32, Option<Action>), Halt> {
        let (mover, is_principal) = (self.state.mover(), window.is_principal());
        let (mut best, mut chosen) = (if quiesces { appraisal.lead } else { -WIN }, None);
        // Once one quiet action has lost to a threat at once, so, most likely, will any that ignores it.
        let mut must_parry = false;
        for place in 0..list.len() {
            let candidate = pick(list, place);
            let hope = appraisal.lead + candidate.gain;
            if must_parry && !candidate.is_tactical && !candidate.may_parry
                || quiesces && delta_prunes(&candidate, hope, window)
            {
                continue;
            }
            self.state.apply(candidate.action)?;
            let is_quiet = !quiesces
                && self.is_selective
                && place > 0
                && !appraisal.is_threatened
                && (!candidate.is_tactical || candidate.is_losing_capture)
                && !self.evaluator.is_checked(self.state);
            let may_prune = is_quiet && appraisal.is_calm && !is_principal && best > -DECIDED;
            if may_prune && futility_prunes((place, list.len()), hope, depth, window) {
                self.state.undo();
                continue;
            }
            let (mut value, next) = (window.alpha + 1, at.by(candidate.action));
            if place > 0 && !quiesces {
                let reduction = if is_quiet {
                    late_move_reduction(
                        depth,
                        place,
                        is_principal,
                        self.ordering.history_score(&candidate, at.context(mover)),
                    )
                } else {
                    0
                };
                value =
                    self.child(mover, depth - 1 - reduction, Window::null(window.alpha), next)?;
                if value > window.alpha && reduction > 0 {
                    value = self.child(mover, depth - 1, Window::null(window.alpha), next)?;
                }
            }
            if place == 0 || quiesces || is_principal && value > window.alpha {
                value = self.child(mover, depth - 1, window, next)?;
            }
            self.state.undo();
            best = best.max(value);
            must_parry |= self.trusts_guesses
                && appraisal.is_threatened
                && !candidate.is_tactical
                && value == at.turns + 2 - WIN;
            if value > window.alpha {
                (window.alpha, chosen) = (value, Some(candidate.action));
                if is_principal {
                    self.lines[at.plies] =
                        [&[candidate.action], &self.lines[at.plies + 1][..]].concat();
                }
            }
            if value >= window.beta {
                self.ordering.reward(&list[..=place], depth.max(1), at.context(mover));
                break;
            }
        }
        Ok((best, chosen))
    }

    #[inline(always)]
    fn transposition_cutoff(
        &self,
        entry: Entry,
        depth: i32,
        window: Window,
        at: Distance,
    ) -> Option<i32> {
        let is_decided = entry.value.abs() > DECIDED;
        let value =
            if is_decided { entry.value - entry.value.signum() * at.turns } else { entry.value };
        let is_outside = entry.bound != Bound::AtMost && value >= window.beta
            || entry.bound != Bound::AtLeast && value <= window.alpha;
        (entry.depth >= depth && (self.results_transpose || !is_decided) && is_outside)
            .then_some(value)
    }

    /// Null-move pruning: if even passing holds, a real move would.
    #[inline(always)]
    fn null_move_prunes(
        &mut self,
        appraisal: &Appraisal,
        depth: i32,
        window: Window,
        at: Distance,
    ) -> Result<bool, Halt> {
        let mover = self.state.mover();
        let is_worth_trying =
            depth >= 3 && appraisal.lead >= window.beta && at.previous != NO_ACTION;
        if !(is_worth_trying && can_stand(appraisal, window) && self.state.pass()) {
            return Ok(false);
        }
        let at = Distance { previous: NO_ACTION, ..at };
        let value = self.child(mover, depth - 4 - depth / 5, Window::null(window.beta - 1), at)?;
        self.state.undo();
        Ok(value >= window.beta)
    }

    /// Expectimax: the mean over chance, which is never a certain result.
    fn expectation(&mut self, key: u64, depth: i32, at: Distance) -> Result<i32, Halt> {
        let (mover, mut throws, mut sum, mut weights) = (self.state.mover(), Vec::new(), 0, 0);
        self.state.actions(&mut throws)?;
        for throw in throws {
            let weight = i64::from(self.state.weight(throw));
            self.state.apply(throw)?;
            let value =
                self.child(mover, depth - 1, Window { alpha: -WIN, beta: WIN }, at.by(throw))?;
            self.state.undo();
            (sum, weights) = (
                sum + weight * i64::from(value.clamp(-DECIDED / 2, DECIDED / 2)),
                weights + weight,
            );
        }
        let value = (sum / weights.max(1)) as i32;
        self.table.put(key, Entry { value, depth, bound: Bound::Exact, best: NO_ACTION });
        Ok(value)
    }
}

/// Whether the player could be taken to keep their lead without moving.
#[inline(always)]
fn can_stand(appraisal: &Appraisal, window: Window) -> bool {
    appraisal.is_roomy
        && !appraisal.is_threatened
        && !window.is_principal()
        && window.beta.abs() < DECIDED
}

/// Reverse futility pruning: so far ahead, so near the horizon, that the opponent will not allow it.
#[inline(always)]
fn reverse_futility_prunes(appraisal: &Appraisal, depth: i32, window: Window) -> bool {
    (1..=4).contains(&depth)
        && appraisal.lead - MARGIN * depth >= window.beta
        && can_stand(appraisal, window)
}

/// Futility and late-move pruning: near the horizon, a quiet action that is far behind, or far down a long list.
#[inline(always)]
fn futility_prunes((place, count): (usize, usize), hope: i32, depth: i32, window: Window) -> bool {
    let is_late = place as i32 > 5 + 2 * depth * depth + count as i32 / 16;
    depth <= 4 && count > 10 && (is_late || hope + MARGIN * depth < window.alpha)
}

/// Delta pruning: in quiescence, a capture that loses, or that cannot gain enough.
#[inline(always)]
fn delta_prunes(candidate: &Candidate, hope: i32, window: Window) -> bool {
    candidate.is_losing_capture || hope + 2 * MARGIN < window.alpha
}

/// Late-move reductions: the later a quiet action is tried, and the less often it has been best, the
/// less deeply at first.
#[inline(always)]
fn late_move_reduction(depth: i32, place: usize, is_principal: bool, history_score: i32) -> i32 {
    if depth < 3 {
        return 0;
    }
    let reduction = ((depth as f32).ln() * (place as f32).ln() / 2.2 + 0.6) as i32;
    (reduction - i32::from(is_principal) - (history_score / 3000).clamp(-1, 1)).clamp(0, depth - 2)
}
