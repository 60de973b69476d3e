//! Chooses how to solve a position, and puts the result in moves and words.

use std::time::Duration;

use super::means::{Means, Stop};
use super::odds::{self, Odds, PRECISION};
use super::proof::{Proof, Proved, prove};
use super::referee::Root;
use super::size;
use super::solution::{Solution, Verdict};
use super::tablebase::{self, Tablebase};
use super::value::Value;
use crate::decision::{Action, Cancel, Clock, Halt, Limit};
use crate::game::{Error, Game, Move, Position};
use crate::text::counted;

const DEFAULT_MEMORY: usize = 4 << 30;
/// How long a proof is sought, if no limit is given, in a game too big to list.
const DEFAULT_PROOF: Duration = Duration::from_secs(60);
/// Listing goes this far before a sample is taken to see whether the rest could fit.
const BEFORE_SAMPLING: u64 = 2_000_000;

const CHANCE_AND_REPETITION: &str = "a game with both throws and a rule on repetition cannot be solved, since a position's value would depend on all the play before it; without that rule it can be";

/// Solves a position of a game for one or two players. Where throws are still to come, the result is
/// a [`value`](Solution::value).
///
/// ```
/// let start = gambol::Game::load("tic-tac-toe")?.start();
/// let solution = gambol::Solver::new().run(&start)?;
/// assert!(solution.is_solved() && solution.winner().is_none());
/// assert_eq!(solution.positions(), Some(5478));
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solver {
    memory: usize,
    time: Option<Duration>,
    cancel: Cancel,
    pub(crate) clock: Clock,
}

impl Default for Solver {
    fn default() -> Self {
        Solver {
            memory: DEFAULT_MEMORY,
            time: None,
            cancel: Cancel::new(),
            clock: Clock::default(),
        }
    }
}

impl Solver {
    /// A solver that may use 4 GiB.
    pub fn new() -> Self {
        Solver::default()
    }

    /// Keeps its tables within this many bytes.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Solver { memory: bytes, ..self }
    }

    /// Gives up after this long. Otherwise it lists for as long as memory lasts, and then looks
    /// for a proof for a minute.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Solver { time: Some(time), ..self }
    }

    /// Gives up, with what it has proved, soon after `cancel` is cancelled.
    #[must_use]
    pub fn cancel(self, cancel: &Cancel) -> Self {
        Solver { cancel: cancel.clone(), ..self }
    }

    /// Solves `position`, or proves what it can.
    pub fn run(&self, position: &Position) -> Result<Solution, Error> {
        self.run_with(position, &mut |_, _| {})
    }

    /// The same, and tells `progress` now and then what is being done and how many positions it has taken.
    ///
    /// ```
    /// let (start, mut listed) = (gambol::Game::load("tic-tac-toe")?.start(), 0);
    /// gambol::Solver::new().run_with(&start, &mut |_stage, positions| listed = positions)?;
    /// assert!(listed > 5000);
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn run_with(
        &self,
        position: &Position,
        progress: &mut dyn FnMut(&str, u64),
    ) -> Result<Solution, Error> {
        let (players, info) = (position.game().players(), position.game().info());
        if players.len() > 2 {
            return Err(Error::Request("only a game for one or two players can be solved: with more, the best move depends on whom the others favour".into()));
        }
        let mut solution = match position.ending()? {
            Some(ending) => Solution::of(Value::of(ending), Some(1), players.len()),
            None => self.solve(position, progress)?,
        };
        solution.stopped = self.cancel.is_cancelled() && !solution.is_solved();
        if let Verdict::Win(player) = solution.verdict {
            solution.winner = Some(players[player].into());
        }
        if !matches!(solution.verdict, Verdict::Chance | Verdict::Unknown) {
            solution.value = Some(f64::from(solution.verdict == Verdict::Win(0)));
        }
        if solution.plies.is_some_and(|plies| plies > 1) && info.repetition_decides {
            solution.notes.push(
                "The result is certain, but the rule on repetition may bring it about sooner."
                    .into(),
            );
        }
        Ok(solution)
    }

    fn solve(
        &self,
        position: &Position,
        progress: &mut dyn FnMut(&str, u64),
    ) -> Result<Solution, Error> {
        let (game, started, earlier) = (position.game(), self.clock.now(), position.earlier_keys());
        let within = |time| Limit::cancelled_by(&self.cancel).within(&self.clock, time);
        // Half of any time is kept back for a proof.
        let (mut state, limit) = (position.game_state(), within(self.time.map(|time| time / 2)));
        state.set_limit(limit.clone());
        let root = Root { state: &*state, earlier: &earlier };
        let (mut sample, mut listed) = (None, 0);
        let mut going_on = |stage: &str, positions: u64| {
            progress(stage, positions);
            listed = listed.max(positions);
            if positions > BEFORE_SAMPLING && sample.is_none() {
                sample = Some(size::fewest_positions(root.state));
            }
            sample.is_none_or(|fewest| fewest * size::LEAST_BYTES <= self.memory as f64)
        };
        let left = || self.time.map(|time| time.saturating_sub(self.clock.now() - started));
        let means = &mut Means { memory: self.memory, limit, progress: &mut going_on };
        let (stop, has_throws) = match Tablebase::new(root, means) {
            Ok((tablebase, Some(value))) => return listed_solution(&tablebase, value, position),
            Ok((tablebase, None)) => {
                let notes = tablebase.apparent_value(root).map(|value| unconfirmed(game, value));
                return Ok(Solution { notes: notes.into_iter().collect(), ..Solution::default() });
            }
            Err(Stop::Chance) => {
                means.limit = within(left());
                match Odds::new(root, 0.0, means) {
                    Ok(odds) => return solution_by_odds(&odds, position),
                    Err(Stop::Chance) => return Err(Error::Request(CHANCE_AND_REPETITION.into())),
                    Err(stop) => (stop, true),
                }
            }
            Err(stop) => (stop, false),
        };
        if self.cancel.is_cancelled() {
            let notes = vec![format!("It had listed {listed} positions.")];
            return Ok(Solution { notes, ..Solution::default() });
        }
        tolerate(game, stop)?;
        // A proof has no way to weigh a throw.
        if has_throws {
            return Ok(Solution { notes: vec![too_big(listed)], ..Solution::default() });
        }
        let limit = within(left().or(Some(DEFAULT_PROOF)));
        state.set_limit(limit.clone());
        let progress = &mut |stage: &str, positions| {
            progress(stage, positions);
            true
        };
        let root = Root { state: &*state, earlier: &earlier };
        let (proof, stop) = prove(root, &mut Means { memory: self.memory, limit, progress });
        stop.map_or(Ok(()), |stop| tolerate(game, stop))?;
        let mut solution = proved_solution(&proof, position)?;
        solution.notes.insert(0, too_big(listed));
        Ok(solution)
    }
}

fn too_big(listed: u64) -> String {
    let size =
        if listed > 1 { format!(": it has more than {listed} positions") } else { String::new() };
    format!("The game is too big to list in the memory and time allowed{size}.")
}

/// Fails unless `stop` only means that the game is too big.
fn tolerate(game: &Game, stop: Stop) -> Result<(), Error> {
    match stop {
        Stop::Halt(
            halt @ (Halt::Overrun(_) | Halt::Overflow(..) | Halt::TooLong | Halt::Illegal),
        ) => Err(game.failure(halt)),
        Stop::Chance | Stop::Halt(_) | Stop::Memory | Stop::Cycle | Stop::KeyTooLong => Ok(()),
    }
}

/// What is known of a result that repetition could overturn.
fn unconfirmed(game: &Game, value: Value) -> String {
    let result = match value.winner().filter(|&winner| winner < game.players().len()) {
        Some(winner) => format!(
            "a win for {} in {}",
            game.players()[winner],
            counted(value.plies() as usize, "turn")
        ),
        None if value.winner().is_some() => "a loss".into(),
        None => "a draw".into(),
    };
    format!(
        "Without the rule on repetition it would be {result}. With it, the result depends on the order in which positions come up, and was not worked out."
    )
}

/// The moves that these turns of one position are, in the order of their texts.
fn named<'a>(
    position: &Position,
    turns: impl Iterator<Item = &'a Vec<Action>>,
) -> Result<Vec<Move>, Error> {
    let mut moves: Vec<Move> =
        turns.map(|turn| position.move_of(turn)).collect::<Result<_, _>>()?;
    moves.sort_by(|a, b| a.text().cmp(b.text()));
    moves.dedup();
    Ok(moves)
}

fn proved_solution(proof: &Proof, start: &Position) -> Result<Solution, Error> {
    let (game, mut solution) = (start.game(), Solution::default());
    let note = match proof.result {
        Some(Proved::Win(player, plies)) => {
            (solution.verdict, solution.plies) = (Verdict::Win(player), plies);
            plies.is_none().then(|| "The result is proved, but not its length.".into())
        }
        Some(Proved::NoWin) if game.players().len() == 2 => {
            solution.verdict = Verdict::Draw;
            None
        }
        Some(Proved::NoWin) => Some("Proved: the puzzle cannot be won.".into()),
        Some(Proved::Unconfirmed(value)) => Some(unconfirmed(game, value)),
        None if proof.safe_for == 0 => Some("Nothing was proved.".into()),
        None => {
            let unless = if game.info().repetition_decides { ", unless by repetition" } else { "" };
            Some(format!(
                "Proved only this: {} within {}{unless}.",
                if game.players().len() == 1 {
                    "there is no win"
                } else {
                    "no player can force a win"
                },
                counted(proof.safe_for as usize, "turn")
            ))
        }
    };
    solution.notes.extend(note);
    solution.best_moves = named(start, proof.best.iter())?;
    let mut position = start.clone();
    for turn in &proof.line {
        let Ok(played) = position.move_of(turn) else { break };
        position = position.play(&played)?;
        solution.line.push(played);
    }
    Ok(solution)
}

fn listed_solution(
    tablebase: &Tablebase,
    value: Value,
    start: &Position,
) -> Result<Solution, Error> {
    let mut solution =
        Solution::of(value, Some(tablebase.positions()), start.game().players().len());
    let rated = |position: &Position| position.asking(|state| tablebase.rated(state));
    let first = rated(start)?;
    solution.best_moves =
        named(start, tablebase::best(&first, start.mover()).iter().map(|turn| &turn.actions))?;
    let (mut position, mut next) = (start.clone(), solution.best_moves.first().cloned());
    while let Some(best) = next {
        position = position.play(&best)?;
        solution.line.push(best);
        next = rated(&position)?.first().map(|turn| position.move_of(&turn.actions)).transpose()?;
        if solution.verdict == Verdict::Draw && is_long_enough(&solution.line, &position) {
            break;
        }
    }
    if value == Value::ENDLESS && !start.game().info().minds_repetition {
        solution.notes.push(
            "With best play the game need never end, and endless play counts as a draw.".into(),
        );
    }
    Ok(solution)
}

fn solution_by_odds(odds: &Odds, start: &Position) -> Result<Solution, Error> {
    let mut solution = Solution { positions: Some(odds.positions()), ..Solution::default() };
    let (first, rated) = (start.game().players()[0], start.asking(|state| odds.rated(state))?);
    let bounds = start.asking(|state| odds.bounds(state).ok_or(Halt::Illegal))?;
    if bounds.width() > PRECISION || rated.is_empty() {
        solution.notes.push(format!(
            "Play can go round so many times that the odds were not worked out in full. Proved only this: the probability of a win for {first} is between {:.9} and {:.9}.",
            bounds.low, bounds.high
        ));
        return Ok(solution);
    }
    (solution.verdict, solution.value) = (Verdict::Chance, Some(bounds.value()));
    for (turn, value) in &rated {
        solution.move_values.push((start.move_of(turn)?, *value));
    }
    let alike = |a: &(Move, f64), b: &(Move, f64)| (a.1 - b.1).abs() <= PRECISION;
    for equals in solution.move_values.chunk_by_mut(alike) {
        equals.sort_by(|a, b| a.0.text().cmp(b.0.text()));
    }
    if !start.is_chance() {
        let best = rated[..odds::count_best(&rated)].iter().map(|(turn, _)| turn);
        solution.best_moves = named(start, best)?;
    }
    let (mut position, mut next) = (start.clone(), solution.best_moves.first().cloned());
    while let Some(best) = next.take() {
        position = position.play(&best)?;
        solution.line.push(best);
        if !position.is_chance() && !is_long_enough(&solution.line, &position) {
            let rated = position.asking(|state| odds.rated(state))?;
            next = rated.first().map(|(turn, _)| position.move_of(turn)).transpose()?;
        }
    }
    let notes = [
        (odds.may_draw, format!("The game can be drawn, which counts as no win for {first}.")),
        (
            odds.may_never_end,
            format!(
                "The players could make the game go on for ever, which counts as no win for {first}. So a best move keeps the value, but may make no progress."
            ),
        ),
    ];
    solution.notes.extend(notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)));
    Ok(solution)
}

/// A line that may never end is followed until it repeats.
fn is_long_enough(line: &[Move], end: &Position) -> bool {
    line.len() >= 100 || end.lineage().skip(1).any(|earlier| earlier == end)
}
