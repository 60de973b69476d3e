//! The result of perfect play. Nothing here is an estimate: what is not proved is said not to be.

mod acyclic;
mod confirm;
mod cyclic;
mod hash_table;
mod key;
mod proof;
mod referee;
mod size;
mod tablebase;

pub(crate) use proof::winning_move;
pub(crate) use size::most_positions;
pub(crate) use tablebase::{Tablebase, Value};

use std::time::{Duration, Instant};

use crate::engine::{Engine, Overrun, Width, with_engine};
use crate::rules::Rules;
use crate::text::counted;
use crate::{Error, Move, Position};

const DEFAULT_MEMORY: usize = 4 << 30;
/// How long a proof is sought, if no limit is given, in a game too big to list.
const DEFAULT_PROOF: Duration = Duration::from_secs(60);
/// Listing goes this far before a sample is taken to see whether the rest could fit.
const BEFORE_SAMPLING: u64 = 2_000_000;

/// Solves a position of a game for one or two players.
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
}

/// What a [`Solver`] has proved.
#[derive(Clone, Debug, Default)]
pub struct Solution {
    pub(crate) verdict: Verdict,
    winner: Option<String>,
    plies: Option<u32>,
    positions: Option<u64>,
    best_moves: Vec<Move>,
    line: Vec<Move>,
    notes: Vec<String>,
    /// The caller ended it before the result was known.
    pub(crate) stopped: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Verdict {
    Win(usize),
    /// The only player of a puzzle loses.
    Loss,
    Draw,
    #[default]
    Unknown,
}

/// Why a stage stopped short.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Halt {
    Memory,
    /// Told to by the caller.
    Stopped,
    Cycle,
    KeyTooLong,
    Overrun(Overrun),
}

impl From<Overrun> for Halt {
    fn from(overrun: Overrun) -> Self {
        Halt::Overrun(overrun)
    }
}

/// Is told now and then what is being done and how many positions it has taken; returns whether to go on.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(&str, u64) -> bool;

impl Default for Solver {
    fn default() -> Self {
        Solver { memory: DEFAULT_MEMORY, time: None }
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

    /// Solves `position`, or proves what it can.
    pub fn run(&self, position: &Position) -> Result<Solution, Error> {
        self.run_with(position, &mut |_, _| true)
    }

    pub(crate) fn run_with(
        &self,
        position: &Position,
        progress: Progress,
    ) -> Result<Solution, Error> {
        let (game, rules) = (position.game(), position.game().rules());
        if rules.players.len() > 2 {
            return Err(Error::Request("only a game for one or two players can be solved: with more, the best move depends on whom the others favour".into()));
        }
        let mut solution = match position.ending()? {
            Some(ending) => Solution::of(Value::of(ending), Some(1), rules.players.len()),
            None => with_engine!(game.engine(), engine => self.solve(engine, position, progress))?,
        };
        solution.winner = if let Verdict::Win(player) = solution.verdict {
            Some(rules.owner_name(player).into())
        } else {
            None
        };
        if solution.plies.is_some_and(|plies| plies > 1) && rules.repetition_decides() {
            solution.notes.push(
                "The result is certain, but the rule on repetition may bring it about sooner."
                    .into(),
            );
        }
        Ok(solution)
    }

    fn solve<B: Width>(
        &self,
        engine: &Engine<B>,
        position: &Position,
        progress: Progress,
    ) -> Result<Solution, Error> {
        let (root, started) = (engine.unpack(position.packed()), Instant::now());
        let (mut sample, mut listed, mut cancelled) = (None, 0, false);
        let tablebase = Tablebase::new(engine, position, self.memory, &mut |stage, positions| {
            listed = listed.max(positions);
            if positions > BEFORE_SAMPLING && sample.is_none() {
                sample = Some(size::fewest_positions(engine, &root));
            }
            cancelled = !progress(stage, positions);
            let hopeless =
                sample.is_some_and(|fewest| fewest * size::LEAST_BYTES > self.memory as f64);
            // Half of any time is kept back for a proof.
            !cancelled && !hopeless && self.time.is_none_or(|time| started.elapsed() < time / 2)
        });
        match tablebase {
            Ok((tablebase, Some(value))) => {
                return listed_solution(&tablebase, value, engine, position);
            }
            Ok((tablebase, None)) => {
                let notes = tablebase
                    .apparent_value(engine, position)
                    .map(|value| unconfirmed(&engine.rules, value));
                return Ok(Solution { notes: notes.into_iter().collect(), ..Solution::default() });
            }
            Err(Halt::Overrun(overrun)) => return Err(position.game().overrun(overrun)),
            Err(_) if cancelled => {
                let notes = vec![format!("It had listed {listed} positions.")];
                return Ok(Solution { notes, stopped: true, ..Solution::default() });
            }
            Err(_) => {}
        }
        let deadline = self.time.map_or(Instant::now() + DEFAULT_PROOF, |time| started + time);
        let mut going_on = |stage: &str, positions| {
            cancelled = !progress(stage, positions);
            !cancelled && Instant::now() < deadline
        };
        let mut solution = proof::prove(engine, position, self.memory, &mut going_on)?;
        solution.stopped = cancelled && !solution.is_solved();
        solution.notes.insert(0, format!("The game is too big to list in the memory and time allowed: it has more than {listed} positions."));
        Ok(solution)
    }
}

/// What is known of a result that repetition could overturn.
fn unconfirmed(rules: &Rules, value: Value) -> String {
    let result = match value.winner().filter(|&winner| winner < rules.players.len()) {
        Some(winner) => format!(
            "a win for {} in {}",
            rules.owner_name(winner),
            counted(value.plies() as usize, "turn")
        ),
        None if value.winner().is_some() => "a loss".into(),
        None => "a draw".into(),
    };
    format!(
        "Without the rule on repetition it would be {result}. With it, the result depends on the order in which positions come up, and was not worked out."
    )
}

fn listed_solution<B: Width>(
    tablebase: &Tablebase,
    value: Value,
    engine: &Engine<B>,
    start: &Position,
) -> Result<Solution, Error> {
    let mut solution = Solution::of(value, Some(tablebase.positions()), engine.rules.players.len());
    solution.best_moves = tablebase.best_moves(engine, start, start.moves()?);
    let (mut position, mut next) = (start.clone(), solution.best_moves.first().cloned());
    // A drawn line may never end, so it is followed until it repeats.
    while let Some(best) = next {
        position = position.play(&best)?;
        solution.line.push(best);
        next = tablebase.next_move(engine, &position, position.moves()?);
        if solution.verdict == Verdict::Draw
            && (solution.line.len() >= 100
                || position.lineage().skip(1).any(|earlier| *earlier == position))
        {
            break;
        }
    }
    if value == Value::ENDLESS && !engine.rules.minds_repetition {
        solution.notes.push(
            "With best play the game need never end, and endless play counts as a draw.".into(),
        );
    }
    Ok(solution)
}

impl Solution {
    fn of(value: Value, positions: Option<u64>, players: usize) -> Self {
        let verdict = match value.winner() {
            Some(winner) if winner < players => Verdict::Win(winner),
            Some(_) => Verdict::Loss,
            None => Verdict::Draw,
        };
        Solution {
            verdict,
            plies: value.winner().map(|_| value.plies()),
            positions,
            ..Solution::default()
        }
    }

    /// The result and its length, as a sentence.
    pub(crate) fn headline(&self) -> String {
        let length = self
            .plies
            .map(|plies| format!(" in {}", counted(plies as usize, "turn")))
            .unwrap_or_default();
        match self.verdict {
            Verdict::Win(_) => format!("A win for {}{length}.", self.winner().unwrap_or_default()),
            Verdict::Loss => format!("A loss{length}."),
            Verdict::Draw => "A draw.".into(),
            Verdict::Unknown if self.stopped => "Stopped before the result was known.".into(),
            Verdict::Unknown => "Not solved.".into(),
        }
    }

    /// Whether the result is proved. If not, [`notes`](Self::notes) says what is.
    pub fn is_solved(&self) -> bool {
        self.verdict != Verdict::Unknown
    }

    /// The name of the player who can force a win.
    pub fn winner(&self) -> Option<&str> {
        self.winner.as_deref()
    }

    /// The turns left when the winner hurries and the loser delays, if that is known.
    pub fn plies(&self) -> Option<u32> {
        self.plies
    }

    /// How many positions can be reached, finished ones too, if they were all listed.
    pub fn positions(&self) -> Option<u64> {
        self.positions
    }

    /// The moves that keep the result and its length. Without a list of positions, those that were proved to.
    pub fn best_moves(&self) -> &[Move] {
        &self.best_moves
    }

    /// A line of best play.
    pub fn line(&self) -> &[Move] {
        &self.line
    }

    /// What else a reader should know.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
