//! The computer's play. Nothing here knows a game: the method and the evaluation come from the rules.

mod agent;
mod alpha_beta;
mod budget;
mod evaluation;
mod monte_carlo;
mod ordering;
mod puzzle;
mod transposition;

pub(crate) use agent::Agent;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::{Error, Move, Position};

/// The positions that each level may look at, and how many moves in a hundred it plays at random.
const LEVELS: [(u64, usize); 6] =
    [(0, 100), (60, 30), (300, 10), (2_000, 0), (20_000, 0), (200_000, 0)];

/// Looks for the best move within a limit of time or of work.
///
/// ```
/// let game = gambol::Game::load("fox-and-hounds")?;
/// let position = game.position("1h1h1h2/6F1/7h/8/8/8/8/8 w")?;
/// let advice = gambol::Search::new().nodes(1000).run(&position)?.expect("the game is not over");
/// assert_eq!(advice.best().text(), "g7h8");
/// assert_eq!(advice.score(), gambol::Score::Win(1));
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Search {
    time: Option<Duration>,
    nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
    slips: usize,
    threads: Option<usize>,
    seed: u64,
    /// Setting it ends the search early.
    pub(crate) stop: Option<Arc<AtomicBool>>,
}

/// What a search found.
#[derive(Clone, Debug)]
pub struct Advice {
    line: Vec<Move>,
    score: Score,
    depth: u32,
    nodes: u64,
    method: &'static str,
    /// The number of legal moves.
    pub(crate) choices: usize,
}

/// How a position stands for the player to move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Score {
    /// A win within this many turns.
    Win(u32),
    /// A loss within this many turns.
    Loss(u32),
    /// A draw with best play.
    Draw,
    /// An estimate, in hundredths of a piece like the chess pawn.
    Advantage(i32),
    /// An estimate of the share of the points, from 0 to 1. It is 1 only for a proved win.
    Share(f64),
}

impl Search {
    /// The number of the strongest [`level`](Self::level).
    pub const TOP_LEVEL: usize = LEVELS.len();

    /// A search of one second, on every core.
    pub fn new() -> Self {
        Search::default()
    }

    /// Plays at a level from 0, which is at random, and 1, for a beginner, to the top one, which is the default.
    #[must_use]
    pub fn level(self, level: usize) -> Self {
        let (nodes, slips) =
            LEVELS.get(level).map_or((None, 0), |&(nodes, slips)| (Some(nodes), slips));
        Search { nodes, slips, ..self }
    }

    /// The same search, without the random moves of a low level.
    pub(crate) fn unerring(self) -> Self {
        if self.slips > 0 { self.level(Self::TOP_LEVEL) } else { self }
    }

    /// Stops after this long.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Search { time: Some(time), ..self }
    }

    /// Stops after this many positions. With no limit of time, it uses one thread, and a seed always
    /// gives the same result.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Search { nodes: Some(nodes), ..self }
    }

    /// Uses this many threads in a search that is limited by time.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Search { threads: Some(threads.max(1)), ..self }
    }

    /// Seeds its random choices.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Search { seed, ..self }
    }

    /// The best move found, or `None` if the game is over.
    pub fn run(&self, position: &Position) -> Result<Option<Advice>, Error> {
        Agent::new(position.game()).advise(self, position)
    }
}

impl Advice {
    /// The move to play.
    pub fn best(&self) -> &Move {
        &self.line[0]
    }

    /// That move, and the play expected after it.
    pub fn line(&self) -> &[Move] {
        &self.line
    }

    /// How the position stands.
    pub fn score(&self) -> Score {
        self.score
    }

    /// How many turns ahead the search looked.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// How many positions it looked at.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The name of the method that it chose.
    pub fn method(&self) -> &str {
        self.method
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Score::Win(turns) => write!(out, "wins in {turns}"),
            Score::Loss(turns) => write!(out, "loses in {turns}"),
            Score::Draw => write!(out, "a draw"),
            Score::Advantage(hundredths) => write!(out, "{:+.2}", f64::from(*hundredths) / 100.0),
            // An estimate is not rounded to a certainty.
            Score::Share(share) if *share > 0.0 && *share < 1.0 => {
                write!(out, "{:.0}%", (100.0 * share).clamp(1.0, 99.0))
            }
            Score::Share(share) => write!(out, "{:.0}%", 100.0 * share),
        }
    }
}

/// What a method gives back: the positions of a line, of which there is at least one.
struct Finding<S> {
    line: Vec<S>,
    score: Score,
    depth: u32,
    nodes: u64,
}
