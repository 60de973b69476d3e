//! The limits of one search, or of a part of it.

use std::time::Duration;

use super::settings::Search;
use super::shortlist::Shortlist;
use crate::decision::{Action, Cancel, Clock, GameState, Halt, History, Judging, Limit, turns};
use crate::game::cores;

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// The work that a position may take on average, some tens of microseconds, under a limit of nodes.
const WORK_PER_NODE: u64 = 5_000;
/// Even the smallest search has the work of this many, so that it sees a win in one.
const SPARE_NODES: u64 = 500;
const NODES_PER_TURN: u64 = 20_000;

#[derive(Clone)]
pub struct Budget {
    clock: Clock,
    started: Duration,
    pub time: Option<Duration>,
    pub nodes: u64,
    work: u64,
    /// In turns.
    pub depth: u32,
    pub threads: usize,
    pub seed: u64,
    pub lines: usize,
    pub shortlist: Shortlist,
    pub is_full_width: bool,
    pub table_bytes: usize,
    cancels: Vec<Cancel>,
}

/// Where a search starts, which may be in the middle of a turn.
pub struct Place<'a> {
    /// The position at the start of that turn, and how it is judged.
    pub start: (&'a dyn GameState, Judging),
    pub begun: &'a [Action],
    /// The positions up to that start, with it.
    pub history: &'a History,
}

impl Budget {
    pub fn new(search: &Search, seed: u64) -> Self {
        let is_unlimited = search.nodes.is_none() && search.depth.is_none();
        let (time, nodes) = (
            search.time.or(is_unlimited.then_some(DEFAULT_TIME)),
            search.nodes.unwrap_or(u64::MAX),
        );
        let by_time_alone = time.is_some() && search.nodes.is_none();
        Budget {
            clock: search.clock.clone(),
            started: search.clock.now(),
            time,
            nodes,
            work: nodes.saturating_add(SPARE_NODES).saturating_mul(WORK_PER_NODE),
            depth: search.depth.unwrap_or(u32::MAX),
            threads: if by_time_alone { search.threads.unwrap_or_else(cores) } else { 1 },
            seed,
            lines: search.alternatives.saturating_add(1),
            shortlist: search.shortlist.clone(),
            is_full_width: search.is_full_width,
            table_bytes: search.table_bytes.unwrap_or(Search::TABLE_BYTES),
            cancels: vec![search.cancel.clone()],
        }
    }

    /// This share of what is left, now that so many nodes and so much work have been used.
    pub fn portion(&self, share: f64, (nodes, work): (u64, u64)) -> Budget {
        let now = self.clock.now();
        let part = |all: u64, used: u64| match all {
            u64::MAX => all,
            _ => (all.saturating_sub(used) as f64 * share) as u64,
        };
        Budget {
            started: now,
            time: self
                .time
                .map(|time| time.saturating_sub(now - self.started).mul_f64(share.min(1.0))),
            nodes: part(self.nodes, nodes),
            work: part(self.work, work),
            ..self.clone()
        }
    }

    /// For a method that has no depth, a limit of depth is one of nodes.
    pub fn with_depth_as_nodes(self) -> Budget {
        let nodes = self.nodes.min(NODES_PER_TURN * u64::from(self.depth));
        if self.depth == u32::MAX {
            self
        } else {
            Budget { nodes, work: self.work.min(nodes * WORK_PER_NODE), ..self }
        }
    }

    /// For a state that has done `work` so far.
    pub fn limit(&self, work: u64) -> Limit {
        Limit {
            cancels: self.cancels.clone(),
            deadline: self.time.map(|time| (self.clock.clone(), self.started.saturating_add(time))),
            work: Some(work.saturating_add(self.work)),
        }
    }

    /// Whether this share of the time or of the nodes has been used.
    pub fn has_used(&self, share: f64, nodes: u64) -> bool {
        nodes as f64 > share * self.nodes as f64
            || self.time.is_some_and(|time| {
                (self.clock.now() - self.started).as_secs_f64() >= time.as_secs_f64() * share
            })
    }

    /// The same of its work, by a state that started with none.
    pub fn has_worked(&self, share: f64, work: u64) -> bool {
        work as f64 > share * self.work as f64
    }

    /// About how many positions the limits allow.
    pub fn size(&self) -> f64 {
        self.time
            .map_or(f64::MAX, |time| 4e6 * time.as_secs_f64())
            .min(self.nodes as f64)
            .min(if self.depth < u32::MAX { 1e5 } else { f64::MAX })
    }

    /// Runs `work` on each thread, numbered from 0, until that first one returns. It has `state`,
    /// which is at `place`, and the others have their own.
    pub fn on_every_thread<R: Send>(
        &self,
        (state, place): (&mut dyn GameState, &Place),
        work: &(dyn Fn(usize, &mut dyn GameState) -> Result<R, Halt> + Sync),
    ) -> Result<Vec<R>, Halt> {
        let (done, (start, judging), begun) = (Cancel::new(), place.start, place.begun);
        std::thread::scope(|scope| {
            let spawn = |thread| {
                let (mut own, mut limit) = (start.fork(), self.limit(0));
                limit.cancels.push(done.clone());
                own.set_limit(limit);
                let help = move || {
                    own.node(judging)?;
                    turns::play(&mut *own, begun)?;
                    work(thread, &mut *own)
                };
                std::thread::Builder::new()
                    .stack_size(crate::limits::STACK_BYTES)
                    .spawn_scoped(scope, help)
                    .ok()
            };
            let helpers: Vec<_> = (1..self.threads).filter_map(spawn).collect();
            state.set_limit(self.limit(state.work()));
            let first = state.trying(|state| work(0, state));
            done.cancel();
            let helped = helpers.into_iter().filter_map(|helper| helper.join().ok()?.ok());
            Ok([first?].into_iter().chain(helped).collect())
        })
    }
}

/// Reaching a limit is how a search ends, and no error.
pub fn unless_stopped<T>(result: Result<T, Halt>) -> Result<Option<T>, Halt> {
    match result {
        Err(Halt::Stopped) => Ok(None),
        other => other.map(Some),
    }
}
