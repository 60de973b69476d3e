//! What ends work early. It is looked at in the middle of listing moves, and not only between them.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

/// Ends a [`Search`](crate::Search) or a [`Solver`](crate::Solver) from another thread. Its clones
/// are one switch.
///
/// ```
/// let cancel = gambol::Cancel::new();
/// let search = gambol::Search::new().time(std::time::Duration::from_secs(3600)).cancel(&cancel);
/// let position = gambol::Game::load("chess")?.start();
/// let thinking = std::thread::spawn(move || search.run(&position));
/// cancel.cancel();
/// assert!(thinking.join().unwrap()?.is_some(), "it still gives a move");
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Cancel::default()
    }

    /// Ends all the work that it was given to, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Tells the time since some moment of its own.
#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Duration + Send + Sync + RefUnwindSafe>);

impl Clock {
    pub fn new(now: impl Fn() -> Duration + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Clock(Arc::new(now))
    }

    pub fn now(&self) -> Duration {
        self.0()
    }
}

impl Default for Clock {
    fn default() -> Self {
        let started = Instant::now();
        Clock::new(move || started.elapsed())
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Clock")
    }
}

/// The default is no limit.
#[derive(Clone, Default)]
pub struct Limit {
    pub cancels: Vec<Cancel>,
    pub deadline: Option<(Clock, Duration)>,
    /// The most that [`GameState::work`](super::GameState::work) may come to.
    pub work: Option<u64>,
}

impl Limit {
    pub fn cancelled_by(cancel: &Cancel) -> Self {
        Limit { cancels: vec![cancel.clone()], ..Limit::default() }
    }

    /// The same, and no longer than `time` from now.
    pub fn within(self, clock: &Clock, time: Option<Duration>) -> Self {
        let deadline = time.map(|time| (clock.clone(), clock.now().saturating_add(time)));
        Limit { deadline, ..self }
    }

    pub fn is_reached(&self, work: u64) -> bool {
        self.work.is_some_and(|most| work > most)
            || self.cancels.iter().any(Cancel::is_cancelled)
            || self.deadline.as_ref().is_some_and(|(clock, deadline)| clock.now() >= *deadline)
    }
}
