//! Positions and moves, on bitboards as narrow as the board allows. No I/O, clock or thread.

mod judge;
mod moves;
mod pieces;
pub mod plain;
pub mod random;
mod settle;
mod state;

pub use judge::{Ending, Judging};
pub use moves::Moves;
pub use state::{Packed, State, Width};

use std::sync::Arc;

use crate::bits::{CellSet, Wide};
use crate::diagnostic::Span;
use crate::rules::core::{Layer, Slot};
use crate::rules::piece::KindId;
use crate::rules::{Role, Rules};

/// A rule, at this span, took more work than one move is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overrun(pub Span);

/// The rules, with tables for one width of bitboard.
#[derive(Debug)]
pub struct Engine<B: Width> {
    pub rules: Arc<Rules>,
    pub board: B,
    /// By kind, then by form and anchor. Empty for one-square kinds, and where a piece does not fit.
    bodies: Vec<Vec<B>>,
    big_kinds: Vec<KindId>,
    royal_layers: Vec<Layer>,
    /// The counters that tell one position from another, which clocks do not.
    keyed_counters: Vec<Slot>,
}

impl<B: Width> Engine<B> {
    pub fn new(rules: Arc<Rules>) -> Option<Self> {
        if !State::<B>::holds(&rules) {
            return None;
        }
        let kinds = || 0..rules.kinds.len();
        Some(Engine {
            board: B::narrow(&rules.board.cells),
            bodies: rules.kinds.iter().map(|kind| pieces::bodies(&rules.board, kind)).collect(),
            big_kinds: kinds().filter(|&kind| rules.kinds[kind].is_big()).collect(),
            royal_layers: kinds()
                .filter(|&kind| rules.kinds[kind].royal)
                .map(|kind| rules.layers.kind(kind))
                .collect(),
            keyed_counters: (0..rules.counters.len())
                .filter(|&slot| rules.counters[slot].role != Role::Clock)
                .collect(),
            rules,
        })
    }
}

/// The engine in whichever width a game needs.
#[derive(Debug)]
pub enum AnyEngine {
    Bits64(Box<Engine<u64>>),
    Bits128(Box<Engine<u128>>),
    Bits256(Box<Engine<Wide<4>>>),
    Widest(Box<Engine<CellSet>>),
}

impl AnyEngine {
    pub fn new(rules: &Arc<Rules>) -> Self {
        fn fitting<B: Width>(rules: &Arc<Rules>) -> Option<Box<Engine<B>>> {
            Engine::new(Arc::clone(rules)).map(Box::new)
        }
        fitting(rules)
            .map(AnyEngine::Bits64)
            .or_else(|| fitting(rules).map(AnyEngine::Bits128))
            .or_else(|| fitting(rules).map(AnyEngine::Bits256))
            .or_else(|| fitting(rules).map(AnyEngine::Widest))
            .expect("the widest engine holds every game that is within the limits")
    }
}

/// Runs `$body` with `$engine` as the engine of the game's own width.
macro_rules! with_engine {
    ($any:expr, $engine:ident => $body:expr) => {
        match $any {
            $crate::engine::AnyEngine::Bits64($engine) => $body,
            $crate::engine::AnyEngine::Bits128($engine) => $body,
            $crate::engine::AnyEngine::Bits256($engine) => $body,
            $crate::engine::AnyEngine::Widest($engine) => $body,
        }
    };
}
pub(crate) use with_engine;
