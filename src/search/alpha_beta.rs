//! Iterative-deepening alpha-beta for two players, who need not alternate.

use super::budget::Budget;
use super::evaluation::Evaluator;
use super::ordering::{Candidate, Ordering, pick};
use super::transposition::{Bound, Entry, TranspositionTable};
use super::{Finding, Score};
use crate::engine::history::History;
use crate::engine::random::Rng;
use crate::engine::{Ending, Engine, Judging, Moves, Overrun, State, Step, Width};

const WIN: i32 = 30_000;
const PLIES: usize = 96;
const DECIDED: i32 = WIN - 2 * PLIES as i32;
/// What one turn of quiet play is taken to be able to change.
const MARGIN: i32 = 110;
/// Before this many positions, naming the moves of a line would take a noticeable share of the time.
const WORTH_REPORTING: u64 = 100_000;

enum Halt {
    Limit,
    Overrun(Overrun),
}

impl From<Overrun> for Halt {
    fn from(overrun: Overrun) -> Self {
        Halt::Overrun(overrun)
    }
}

#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

type Scratch<B> = (Moves<B>, Vec<Candidate<B>>);

pub struct AlphaBeta<'a, B: Width> {
    engine: &'a Engine<B>,
    evaluator: &'a Evaluator<B>,
    table: &'a TranspositionTable,
    budget: &'a Budget,
    history: History,
    ordering: Ordering,
    /// For the evaluator.
    spare: Moves<B>,
    nodes: u64,
    /// Moves listed since the clock was last read.
    work: usize,
    /// The first depth is always finished, so that an immediate win is never missed.
    may_stop: bool,
    /// A win found on one way to a position holds on any other, as repetition or a clock could deny.
    results_transpose: bool,
    /// Moves that do not block a runner may be passed over, though one of them could save the game.
    guesses_races: bool,
}

impl<'a, B: Width> AlphaBeta<'a, B> {
    pub fn new(
        engine: &'a Engine<B>,
        evaluator: &'a Evaluator<B>,
        table: &'a TranspositionTable,
        history: History,
        budget: &'a Budget,
    ) -> Self {
        AlphaBeta {
            engine,
            evaluator,
            table,
            budget,
            history,
            ordering: Ordering::new(PLIES + 1),
            spare: Moves::default(),
            nodes: 0,
            work: 0,
            may_stop: false,
            results_transpose: !engine.rules.minds_history(),
            guesses_races: evaluator.has_races(),
        }
    }

    /// Searches deeper and deeper. Every other thread starts one deeper, so that they help one another.
    pub fn deepen(
        mut self,
        root: &State<B>,
        successors: &[State<B>],
        thread: usize,
        report: &dyn Fn(&Finding<State<B>>),
    ) -> Result<Finding<State<B>>, Overrun> {
        let mut scratch: Vec<Scratch<B>> = (0..PLIES).map(|_| Default::default()).collect();
        let (mut rng, mut order) = (
            Rng::new(self.budget.seed.wrapping_add(thread as u64)),
            successors.iter().collect::<Vec<_>>(),
        );
        // Of moves that are equally good, the seed picks one.
        (1..order.len()).for_each(|place| order.swap(place, rng.below(place + 1)));
        order.sort_by_cached_key(|next| {
            -self.evaluator.material_lead(self.engine, next, root.mover())
        });
        let (mut value, mut reached) = (0, 0);
        for depth in (0..PLIES as i32 - 20)
            .filter(|&depth| depth == 0 || depth > thread as i32 % 2)
            .take_while(|&depth| depth as u32 <= self.budget.depth)
        {
            // At depth 0 there is no room to look past each move.
            let scratch = if depth == 0 { &mut scratch[..1] } else { &mut scratch[..] };
            let before = value;
            let mut searched = self.root(root, &mut order, depth, &mut value, scratch);
            if self.guesses_races && (value > DECIDED || value < -DECIDED && searched.is_ok()) {
                // No result is claimed until it has been found again without guesses.
                (self.guesses_races, self.results_transpose) = (false, false);
                value = value.clamp(-DECIDED / 2, DECIDED / 2);
                searched =
                    searched.and_then(|()| self.root(root, &mut order, depth, &mut value, scratch));
            }
            match searched {
                Ok(()) => reached = depth.max(1),
                // That the first moves lose says nothing of those that were not reached.
                Err(Halt::Limit) if value < -DECIDED => {
                    value = before;
                    break;
                }
                Err(Halt::Limit) => break,
                Err(Halt::Overrun(overrun)) => return Err(overrun),
            }
            self.may_stop = true;
            let settled = value.abs() > DECIDED && WIN - value.abs() <= depth.max(1)
                || order.len() == 1 && depth >= 4;
            if settled || thread == 0 && self.budget.has_used(0.8, self.nodes) {
                break;
            }
            if thread == 0 && self.nodes > WORTH_REPORTING {
                report(&self.finding(order[0], value, reached));
            }
        }
        Ok(self.finding(order[0], value, reached))
    }

    fn finding(&mut self, best: &State<B>, value: i32, depth: i32) -> Finding<State<B>> {
        let score = match value {
            _ if value > DECIDED => Score::Win((WIN - value) as u32),
            _ if value < -DECIDED => Score::Loss((WIN + value) as u32),
            _ => Score::Advantage(value),
        };
        Finding {
            line: self.line(best, depth as usize),
            score,
            depth: depth as u32,
            nodes: self.nodes,
        }
    }

    /// Brings the best move to the front, even if the search is cut short.
    fn root(
        &mut self,
        root: &State<B>,
        order: &mut [&State<B>],
        depth: i32,
        best: &mut i32,
        scratch: &mut [Scratch<B>],
    ) -> Result<(), Halt> {
        let mut alpha = -WIN;
        for place in 0..order.len() {
            let reduction = i32::from(place > 3 && depth > 3);
            let mut value = alpha + 1;
            if place > 0 && depth > 0 {
                value = self.child(
                    root,
                    order[place],
                    depth - 1 - reduction,
                    Window { alpha, beta: alpha + 1 },
                    1,
                    scratch,
                )?;
            }
            if value > alpha {
                value = self.child(
                    root,
                    order[place],
                    depth - 1,
                    Window { alpha, beta: WIN },
                    1,
                    scratch,
                )?;
            }
            if value > alpha {
                (alpha, *best) = (value, value);
                order[..=place].rotate_right(1);
            }
        }
        Ok(())
    }

    fn line(&mut self, first: &State<B>, length: usize) -> Vec<State<B>> {
        let next = |state: &State<B>| {
            let entry =
                self.table.get(self.engine.timed_key(state, self.engine.repetition_key(state)))?;
            self.engine.expand(state, Judging::seen(1), &mut self.spare).ok()?;
            (entry.best < self.spare.len())
                .then(|| self.engine.play(state, &self.spare, entry.best))
        };
        std::iter::successors(Some(first.clone()), next).take(length.max(1)).collect()
    }

    /// The value of `next` to whoever moved in `state`.
    #[inline(always)]
    fn child(
        &mut self,
        state: &State<B>,
        next: &State<B>,
        depth: i32,
        window: Window,
        ply: usize,
        scratch: &mut [Scratch<B>],
    ) -> Result<i32, Halt> {
        let (before, key) = (self.history.len(), self.engine.repetition_key(next));
        let occurrences = self.history.push(key);
        let value = match next.to_move == state.to_move {
            true => self.search(next, (key, occurrences), depth, window, ply, scratch),
            false => self
                .search(
                    next,
                    (key, occurrences),
                    depth,
                    Window { alpha: -window.beta, beta: -window.alpha },
                    ply,
                    scratch,
                )
                .map(|value| -value),
        };
        self.history.truncate(before);
        value
    }

    fn search(
        &mut self,
        state: &State<B>,
        (key, occurrences): (u64, u32),
        mut depth: i32,
        mut window: Window,
        ply: usize,
        scratch: &mut [Scratch<B>],
    ) -> Result<i32, Halt> {
        let (engine, mover) = (self.engine, state.mover());
        let Some(((moves, list), deeper)) = scratch.split_first_mut() else { return Ok(0) };
        let principal = window.beta - window.alpha > 1;
        let key = engine.timed_key(state, key);
        let entry = self.table.get(key);
        if let Some(entry) =
            entry.filter(|entry| entry.depth >= depth && !principal && occurrences == 1)
            && (self.results_transpose || entry.value.abs() <= DECIDED)
        {
            let value = if entry.value.abs() > DECIDED {
                entry.value - entry.value.signum() * ply as i32
            } else {
                entry.value
            };
            if entry.bound != Bound::AtMost && value >= window.beta
                || entry.bound != Bound::AtLeast && value <= window.alpha
            {
                return Ok(value);
            }
        }
        if let Some(ending) = self.expand(state, occurrences, moves)? {
            return Ok(if ending.winner == Some(mover) {
                WIN - ply as i32
            } else if ending.winner.is_some() {
                ply as i32 - WIN
            } else {
                0
            });
        }
        let standing = self
            .evaluator
            .value(engine, state, moves.len(), &mut self.spare)
            .clamp(-DECIDED / 2, DECIDED / 2);
        if deeper.is_empty() || depth < -12 {
            return Ok(standing);
        }
        let checked = engine.is_checked(state);
        let pressed = checked || self.evaluator.is_threatened(state);
        depth +=
            i32::from((pressed && depth > 0 || moves.len() == 1 && depth >= 0) && ply < PLIES / 3);
        let quiescing =
            depth <= 0 && !(pressed && depth > -4) && !engine.must_capture(state, moves);
        let mut best = -WIN;
        if quiescing {
            if standing >= window.beta {
                return Ok(standing);
            }
            (best, window.alpha) = (standing, window.alpha.max(standing));
        } else if !principal
            && !pressed
            && depth > 0
            && window.beta.abs() < DECIDED
            && self.evaluator.is_roomy(state, moves.len())
        {
            if depth <= 4 && standing - MARGIN * depth >= window.beta {
                return Ok(standing);
            }
            // If even passing holds, a real move would.
            if depth >= 3 && standing >= window.beta {
                let passed = engine.as_turn_of(state, mover ^ 1);
                let narrow = Window { alpha: window.beta - 1, beta: window.beta };
                if self.history.before_last() != Some(engine.key(&passed))
                    && self.child(state, &passed, depth - 4 - depth / 5, narrow, ply + 1, deeper)?
                        >= window.beta
                {
                    return Ok(window.beta);
                }
            }
        }
        depth -= i32::from(entry.is_none() && depth >= 5);

        self.ordering.list((engine, self.evaluator), state, moves, quiescing, list);
        self.ordering.rank(list, entry.map(|entry| entry.best), ply);
        let (floor, mut chosen) =
            (window.alpha, entry.map_or(usize::MAX >> 32, |entry| entry.best));
        // Once one quiet move has lost to a runner at once, so, most likely, will any other that does not block it.
        let mut defences = !B::EMPTY;
        for place in 0..list.len() {
            let candidate = pick(list, place);
            let is_idle = |step: Step<B>| !candidate.tactical && !defences.has(step.to.into());
            if candidate.step.is_some_and(is_idle) {
                continue;
            }
            if quiescing
                && (candidate.losing_capture
                    || standing + candidate.gain + 2 * MARGIN < window.alpha)
            {
                continue;
            }
            let next = candidate.step.map_or_else(
                || engine.play(state, moves, candidate.index),
                |step| engine.after(state, step),
            );
            let dull = !quiescing
                && place > 0
                && !pressed
                && (!candidate.tactical || candidate.losing_capture)
                && !engine.is_checked(&next);
            if dull && !principal && depth <= 4 && best > -DECIDED && list.len() > 10 {
                let late = place as i32 > 5 + 2 * depth * depth + list.len() as i32 / 16;
                if late || standing + candidate.gain + MARGIN * depth < window.alpha {
                    continue;
                }
            }
            let mut value = window.alpha + 1;
            if place > 0 && !quiescing {
                let reduction = if dull && depth >= 3 {
                    ((depth as f32).ln() * (place as f32).ln() / 2.2 + 0.6) as i32
                        - i32::from(principal)
                } else {
                    0
                };
                let narrow = Window { alpha: window.alpha, beta: window.alpha + 1 };
                value = self.child(
                    state,
                    &next,
                    depth - 1 - reduction.clamp(0, (depth - 2).max(0)),
                    narrow,
                    ply + 1,
                    deeper,
                )?;
                if value > window.alpha && reduction > 0 {
                    value = self.child(state, &next, depth - 1, narrow, ply + 1, deeper)?;
                }
            }
            if place == 0 || quiescing || principal && value > window.alpha {
                value = self.child(state, &next, depth - 1, window, ply + 1, deeper)?;
            }
            best = best.max(value);
            if self.guesses_races && pressed && !candidate.tactical && value == ply as i32 + 2 - WIN
            {
                defences = self.evaluator.last_defences(engine, state);
            }
            if value > window.alpha {
                (window.alpha, chosen) = (value, candidate.index);
            }
            if value >= window.beta {
                self.ordering.reward(&list[..=place], depth.max(1), ply);
                break;
            }
        }
        let bound = if best >= window.beta {
            Bound::AtLeast
        } else if best > floor {
            Bound::Exact
        } else {
            Bound::AtMost
        };
        let value = if best.abs() > DECIDED { best + best.signum() * ply as i32 } else { best };
        self.table.put(key, Entry { value, depth, bound, best: chosen });
        Ok(best)
    }

    /// Counts the node and lists its moves. A repetition that can only lead to a draw is one already.
    #[inline(always)]
    fn expand(
        &mut self,
        state: &State<B>,
        occurrences: u32,
        moves: &mut Moves<B>,
    ) -> Result<Option<Ending>, Halt> {
        self.nodes += 1;
        if self.may_stop && (self.nodes > self.budget.nodes || self.work > 4000) {
            self.work = 0;
            if self.budget.has_used(1.0, self.nodes) {
                return Err(Halt::Limit);
            }
        }
        let ending = self.engine.expand(state, Judging::seen(occurrences), moves)?;
        self.work += 20 + moves.len() + 10 * moves.successors().len();
        let drawn = occurrences > 1 && self.evaluator.repetition_draws;
        Ok(ending.or(drawn.then_some(Ending { winner: None, loser: None, rule: None })))
    }
}
