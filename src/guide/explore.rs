//! Looks a few decisions ahead, the nearest first, within a fixed amount of work.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::decision::{Action, GameState, Halt, Judging, Limit, Node, Part};

/// The steps of the rules that one look may take: some tens of milliseconds.
const WORK: u64 = 10_000_000;

/// Steers a look. A `Mark` is what it knows of a node.
pub trait Explorer {
    type Mark;

    fn wants(&self, _mark: &Self::Mark, _part: &Part) -> bool {
        true
    }

    /// Plays an action of a node, and gives a mark to the next if that is to be looked at.
    fn visit(
        &mut self,
        state: &mut dyn GameState,
        node: (Node, &Self::Mark),
        action: Action,
    ) -> Result<Option<Self::Mark>, Halt>;
}

/// Visits at most `most` actions. Returns the depth at which some were left out, if any were.
pub fn explore<E: Explorer>(
    state: &mut dyn GameState,
    explorer: &mut E,
    root: E::Mark,
    most: usize,
) -> Option<usize> {
    state.set_limit(Limit { work: Some(state.work() + WORK), ..Limit::default() });
    let (start, mut visits, mut actions) = (state.depth(), 0, Vec::new());
    let (mut open, mut seen) = (VecDeque::from([(Vec::new(), root)]), FxHashSet::default());
    let cut = loop {
        let Some((path, mark)) = open.pop_front() else { break None };
        let mut expand = || {
            state.rewind(start);
            let mut node = state.node(Judging::TIMELESS)?;
            for &action in &path {
                state.apply(action)?;
                node = state.node(Judging::TIMELESS)?;
            }
            state.actions_where(&|part| explorer.wants(&mark, part), &mut actions)?;
            visits += actions.len();
            if visits > most {
                return Err(Halt::TooMany);
            }
            for &action in &actions {
                state.rewind(start + path.len());
                if let Some(next) = explorer.visit(state, (node, &mark), action)?
                    && seen.insert((state.key(), path.first().copied()))
                {
                    open.push_back(([&path[..], &[action]].concat(), next));
                }
            }
            Ok(())
        };
        // A rule that fails is reported when play comes to it.
        if expand().is_err() {
            break Some(path.len());
        }
    };
    state.rewind(start);
    state.set_limit(Limit::default());
    cut
}
