//! A computer player, which puts what the planner finds into moves.

use std::fmt;

use super::advice::Advice;
use super::budget::{Budget, unless_stopped};
use super::finding::{Finding, Findings, LONGEST_LINE};
use super::planner::{Planner, at_random};
use super::settings::Search;
use crate::decision::{Action, GameState, Halt, Judging, Limit, Rng, mix, turns};
use crate::game::{Error, Game, Move, Position};

/// The work that may go into naming the moves after the first, which is a few milliseconds.
const LINE_WORK: u64 = 300_000;

/// A computer player that keeps its tables from move to move, which [`Search::run`] does not.
///
/// ```
/// let (mut agent, search) = (gambol::Agent::new(), gambol::Search::new().nodes(100_000));
/// let mut position = gambol::Game::load("tic-tac-toe")?.start();
/// while let Some(advice) = agent.advise(&search, &position)? {
///     position = position.play(advice.best())?;
/// }
/// assert!(position.outcome()?.unwrap().is_draw());
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Default)]
pub struct Agent(Option<(Game, Planner)>);

impl Search {
    /// The best move found, or `None` if the game is over.
    ///
    /// If the limits leave no time to look at any move, it gives a random one. Where chance is to
    /// move there is nothing to choose, and it gives the [`throw`](Position::throw) of its seed.
    pub fn run(&self, position: &Position) -> Result<Option<Advice>, Error> {
        Agent::new().advise(self, position)
    }
}

impl Agent {
    /// One that has learnt nothing. Asked about another game than the last, it starts afresh.
    pub fn new() -> Self {
        Agent::default()
    }

    /// Does what [`Search::run`] does.
    pub fn advise(
        &mut self,
        search: &Search,
        position: &Position,
    ) -> Result<Option<Advice>, Error> {
        self.advise_after(search, position, &[])
    }

    /// The best move that starts with the decisions `begun`, for a search that makes no slips.
    pub(crate) fn advise_after(
        &mut self,
        search: &Search,
        position: &Position,
        begun: &[Action],
    ) -> Result<Option<Advice>, Error> {
        if let Some(throw) = position.throw(search.seed)? {
            return Ok(Some(Advice::of_throw(throw)));
        }
        self.think(search, position, begun).map_err(|halt| position.game().failure(halt))
    }

    fn think(
        &mut self,
        search: &Search,
        position: &Position,
        begun: &[Action],
    ) -> Result<Option<Advice>, Halt> {
        let earlier = position.earlier_keys();
        let seed = mix(mix(search.seed, position.key()), earlier.len() as u64 + 1);
        let (budget, mut rng, judging) =
            (Budget::new(search, seed), Rng::new(seed), position.judging());
        let mut state = position.game_state();
        state.set_limit(budget.limit(0));
        let (node, has_time) = match unless_stopped(state.node(judging))? {
            Some(node) => (node, true),
            // There must be a move, however long it takes to find one.
            None => {
                state = position.game_state();
                (state.node(judging)?, false)
            }
        };
        let state = &mut *state;
        if node.ending().is_some() {
            return Ok(None);
        }
        let is_late = !has_time && begun.is_empty();
        let is_unsearched = is_late || rng.below(100) < search.slips;
        let listed = is_unsearched.then(|| search.shortlist.any(&mut rng)).flatten();
        let findings = if let Some(turn) = listed {
            at_random(turn)
        } else if is_late {
            at_random(turns::finish_at_random(state, &mut rng)?)
        } else if is_unsearched {
            let uniform = turns::uniform(state, &mut rng);
            state.set_limit(Limit::default());
            at_random(uniform.or_else(|_| turns::finish_at_random(state, &mut rng))?)
        } else {
            let report = |findings: &Findings| {
                let Some(progress) = &search.progress else { return };
                // A line that stops in the middle of its first turn has no name.
                if let Ok(advice) =
                    advice(&mut *position.game_state(), position, findings, LONGEST_LINE)
                {
                    progress.0(&advice);
                }
            };
            self.planner(position.game()).plan(
                (state, judging),
                (&earlier, begun),
                &budget,
                &report,
            )?
        };
        advice(state, position, &findings, if budget.size() < 1e4 { 1 } else { LONGEST_LINE })
            .map(Some)
    }

    fn planner(&mut self, game: &Game) -> &mut Planner {
        self.0.take_if(|(known, _)| !known.is(game));
        &mut self
            .0
            .get_or_insert_with(|| (game.clone(), Planner::new(game.ruleset().evaluator())))
            .1
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Agent").finish_non_exhaustive()
    }
}

/// `state` is at `position`. Each line has at most `longest` moves.
fn advice(
    state: &mut dyn GameState,
    position: &Position,
    findings: &Findings,
    longest: usize,
) -> Result<Advice, Halt> {
    let mut named = findings.lines.iter().map(|&Finding { ref line, score, depth }| {
        let line = state.trying(|state| moves(state, position, line, longest))?;
        Ok(Advice {
            line,
            score,
            depth,
            nodes: findings.nodes,
            method: findings.method,
            alternatives: Vec::new(),
        })
    });
    let best = named.next().ok_or(Halt::Illegal)??;
    Ok(Advice { alternatives: named.collect::<Result<_, Halt>>()?, ..best })
}

/// The whole turns that `line` starts with: the first, and as many more as are quick to name.
fn moves(
    state: &mut dyn GameState,
    start: &Position,
    mut line: &[Action],
    longest: usize,
) -> Result<Vec<Move>, Halt> {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    state.set_limit(Limit::default());
    while moves.len() < longest && !line.is_empty() {
        match next_move(state, &position, line) {
            Ok(next) => {
                line = &line[next.actions().len().min(line.len())..];
                position = position.followed_by(&next);
                moves.push(next);
            }
            Err(halt) if moves.is_empty() => return Err(halt),
            Err(_) => break,
        }
        if moves.len() == 1 {
            state.set_limit(Limit { work: Some(state.work() + LINE_WORK), ..Limit::default() });
        }
    }
    Ok(moves)
}

/// Names and plays the turn that `line` starts with.
fn next_move(
    state: &mut dyn GameState,
    position: &Position,
    line: &[Action],
) -> Result<Move, Halt> {
    state.node(position.judging())?;
    let length = state.trying(|state| {
        for (place, &action) in line.iter().enumerate() {
            state.apply(action)?;
            if !state.is_mid_turn() {
                return Ok(place + 1);
            }
            state.node(Judging::TIMELESS)?;
        }
        Err(Halt::Illegal)
    })?;
    let turn = turns::named(state, &line[..length])?;
    turns::play(state, &line[..length])?;
    Ok(position.owning(turn))
}
