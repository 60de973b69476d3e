//! The computer's play. Nothing here knows a game.

mod alpha_beta;

use std::time::{Duration, Instant};

use crate::engine::with_engine;
use crate::{Error, Move, Position};
use alpha_beta::AlphaBeta;

/// Looks for the best move within a limit of time or of work.
///
/// ```
/// let game = gambol::Game::load("fox-and-hounds")?;
/// let position = game.position("1h1h1h2/6F1/7h/8/8/8/8/8 w")?;
/// let advice = gambol::Search::new().nodes(1000).run(&position)?.expect("the game is not over");
/// assert_eq!(advice.best().text(), "g7h8");
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Search {
    time: Option<Duration>,
    nodes: Option<u64>,
}

/// What a search found.
#[derive(Clone, Debug)]
pub struct Advice {
    best: Move,
    depth: u32,
    nodes: u64,
}

impl Search {
    /// A search of one second.
    pub fn new() -> Self {
        Search::default()
    }

    /// Stops after this long.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Search { time: Some(time), ..self }
    }

    /// Stops after this many positions. With no limit of time, the result is the same on every run.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Search { nodes: Some(nodes), ..self }
    }

    /// The best move found, or `None` if the game is over.
    pub fn run(&self, position: &Position) -> Result<Option<Advice>, Error> {
        let mut moves = position.moves()?;
        if moves.is_empty() {
            return Ok(None);
        }
        let time = self.time.or(self.nodes.is_none().then_some(Duration::from_secs(1)));
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        let history = position.lineage().map(Position::key).collect();
        let found = with_engine!(position.game().engine(), engine => {
            let successors: Vec<_> = moves.iter().map(|candidate| engine.unpack(&candidate.after)).collect();
            AlphaBeta::new(engine, position.mover(), history, deadline, self.nodes).choose(&successors)
        });
        let (index, depth, nodes) = found.map_err(|overrun| position.game().overrun(overrun))?;
        Ok(Some(Advice { best: moves.swap_remove(index), depth, nodes }))
    }
}

impl Advice {
    /// The move to play.
    pub fn best(&self) -> &Move {
        &self.best
    }

    /// How many turns ahead the search looked.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// How many positions it looked at.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}
