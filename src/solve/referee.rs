//! Judges positions for a solver, whose tables hold positions and not the play that leads to them.

use rustc_hash::FxHashMap;

use super::means::Stop;
use crate::decision::{Ending, GameState, Info, Judging, Node};

/// A position to solve, between turns.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub state: &'a dyn GameState,
    /// The keys of the positions before it.
    pub earlier: &'a [u64],
}

/// It knows the play before the root, and takes every later position to be reached just once.
#[derive(Clone)]
pub struct Referee {
    /// How often each position occurred before the root.
    earlier: FxHashMap<u64, u32>,
    pub adjudicates: bool,
}

impl Referee {
    pub fn new(root: Root, adjudicates: bool) -> Self {
        let mut earlier = FxHashMap::default();
        if root.state.info().minds_repetition {
            root.earlier.iter().for_each(|&key| *earlier.entry(key).or_default() += 1);
        }
        Referee { earlier, adjudicates }
    }

    #[inline(always)]
    pub fn judging(&self, state: &dyn GameState) -> Judging {
        let before = (!self.earlier.is_empty()).then(|| self.earlier.get(&state.key()));
        Judging {
            adjudicate: self.adjudicates,
            ..Judging::seen(before.flatten().map_or(1, |count| count + 1))
        }
    }

    /// How the game has ended, if it has.
    #[inline(always)]
    pub fn judge(&self, state: &mut dyn GameState) -> Result<Option<Ending>, Stop> {
        match state.node(self.judging(state))? {
            Node::Chance => Err(Stop::Chance),
            node => Ok(node.ending()),
        }
    }

    /// Whether clocks tell positions apart.
    pub fn minds_clocks(&self, info: &Info) -> bool {
        info.clocks_matter || self.adjudicates && info.adjudicates && info.has_clocks
    }

    /// Whether all the play that it knows of also came before `later`.
    pub fn precedes(&self, later: Root) -> bool {
        let now = Referee::new(later, self.adjudicates).earlier;
        self.earlier.iter().all(|(key, count)| now.get(key) >= Some(count))
    }
}
