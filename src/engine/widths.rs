//! The engine in whichever width a game needs.

use std::sync::Arc;

use super::rule_state::RuleState;
use super::runner::Runner;
use super::state::{State, Width};
use crate::bits::{CellSet, Wide};
use crate::decision::{GameState, Gauge};
use crate::rules::Rules;

#[derive(Debug)]
pub enum AnyEngine {
    Bits64(Arc<Runner<u64>>),
    Bits128(Arc<Runner<u128>>),
    Bits384(Arc<Runner<Wide<6>>>),
    Widest(Arc<Runner<CellSet>>),
}

/// Runs `$body` with `$engine` as the engine of the game's own width.
macro_rules! with_engine {
    ($any:expr, $engine:ident => $body:expr) => {
        match $any {
            $crate::engine::AnyEngine::Bits64($engine) => $body,
            $crate::engine::AnyEngine::Bits128($engine) => $body,
            $crate::engine::AnyEngine::Bits384($engine) => $body,
            $crate::engine::AnyEngine::Widest($engine) => $body,
        }
    };
}
pub(crate) use with_engine;

impl AnyEngine {
    pub fn new(rules: &Arc<Rules>, gauge: Option<&Gauge>) -> Self {
        fn fitting<B: Width>(rules: &Arc<Rules>, gauge: Option<&Gauge>) -> Option<Arc<Runner<B>>> {
            State::<B>::holds(rules)
                .then(|| Arc::new(Runner::new(Arc::clone(rules), gauge.cloned())))
        }
        fitting(rules, gauge)
            .map(AnyEngine::Bits64)
            .or_else(|| fitting(rules, gauge).map(AnyEngine::Bits128))
            .or_else(|| fitting(rules, gauge).map(AnyEngine::Bits384))
            .or_else(|| fitting(rules, gauge).map(AnyEngine::Widest))
            .expect("the widest engine holds every game that is within the limits")
    }

    pub fn state(&self, packed: &[u64]) -> Box<dyn GameState> {
        with_engine!(self, runner => Box::new(RuleState::new(runner, &runner.unpack(packed))))
    }
}
