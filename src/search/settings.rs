//! How long and how hard to search.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use super::advice::Advice;
use super::shortlist::Shortlist;
use crate::decision::{Cancel, Clock};
use crate::game::Move;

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
    pub(super) time: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) depth: Option<u32>,
    pub(super) slips: usize,
    pub(super) threads: Option<usize>,
    pub(super) seed: u64,
    pub(super) alternatives: usize,
    pub(super) shortlist: Shortlist,
    pub(super) is_full_width: bool,
    pub(super) table_bytes: Option<usize>,
    pub(super) cancel: Cancel,
    pub(super) progress: Option<Progress>,
    pub(super) clock: Clock,
}

type Listener = dyn Fn(&Advice) + Send + Sync;

/// A search keeps nothing that a panic in the listener could leave half made.
#[derive(Clone)]
pub(super) struct Progress(pub Arc<AssertUnwindSafe<Box<Listener>>>);

impl fmt::Debug for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Progress")
    }
}

impl Search {
    /// The number of the strongest [`level`](Self::level).
    pub const TOP_LEVEL: usize = LEVELS.len();

    /// The most that the transposition table takes, unless it is told otherwise. It takes some
    /// milliseconds to clear.
    pub(crate) const TABLE_BYTES: usize = 32 << 20;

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

    /// Stops after this many positions, or sooner where each takes much work. With no limit of time, it uses one thread, and a seed always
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

    /// Looks no more than this many turns ahead, but for captures and threats. With no other limit,
    /// it uses one thread and takes as long as that does. A turn counts as at most four decisions, and
    /// Monte Carlo search, which has no depth, looks at 20,000 positions for each turn instead.
    ///
    /// ```
    /// let start = gambol::Game::load("chess")?.start();
    /// assert_eq!(gambol::Search::new().depth(3).run(&start)?.unwrap().depth(), 3);
    /// # Ok::<(), gambol::Error>(())
    /// ```
    #[must_use]
    pub fn depth(self, turns: u32) -> Self {
        Search { depth: Some(turns.max(1)), ..self }
    }

    /// Finds up to this many moves that start differently, the rest as [`Advice::alternatives`]. A
    /// game for one player gets one.
    ///
    /// ```
    /// let start = gambol::Game::load("chess")?.start();
    /// let advice = gambol::Search::new().depth(2).lines(3).run(&start)?.unwrap();
    /// assert_eq!(advice.alternatives().len(), 2);
    /// # Ok::<(), gambol::Error>(())
    /// ```
    #[must_use]
    pub fn lines(self, lines: usize) -> Self {
        Search { alternatives: lines.saturating_sub(1), ..self }
    }

    /// Chooses among these moves of the position, unless there are none.
    pub(crate) fn among(self, moves: &[Move]) -> Self {
        let turns = moves.iter().map(|listed| listed.actions().to_vec());
        Search { shortlist: Shortlist::new(turns.collect()), ..self }
    }

    /// Alpha-beta passes over no move, and so finds every win within its depth.
    pub(crate) fn full_width(self) -> Self {
        Search { is_full_width: true, ..self }
    }

    pub(crate) fn table_bytes(self, bytes: usize) -> Self {
        Search { table_bytes: Some(bytes), ..self }
    }

    /// Gives the best move that it has, soon after `cancel` is cancelled. [`Cancel`] has an example.
    #[must_use]
    pub fn cancel(self, cancel: &Cancel) -> Self {
        Search { cancel: cancel.clone(), ..self }
    }

    /// Tells `listener` the best line so far, now and then, once it has looked at some ten thousand positions.
    ///
    /// ```
    /// let (sender, depths) = std::sync::mpsc::channel();
    /// let search = gambol::Search::new().nodes(100_000);
    /// let search = search.progress(move |advice| sender.send(advice.depth()).unwrap());
    /// search.run(&gambol::Game::load("chess")?.start())?;
    /// assert!(depths.try_iter().count() > 0);
    /// # Ok::<(), gambol::Error>(())
    /// ```
    #[must_use]
    pub fn progress(self, listener: impl Fn(&Advice) + Send + Sync + 'static) -> Self {
        Search { progress: Some(Progress(Arc::new(AssertUnwindSafe(Box::new(listener))))), ..self }
    }
}
