//! Positions and moves, on bitboards as narrow as the board allows. No I/O, clock or thread.

mod fast;
pub mod history;
mod judge;
mod moves;
mod pieces;
pub mod plain;
pub mod playout;
mod queries;
pub mod random;
mod sentence;
mod settle;
mod state;

pub use fast::Step;
pub use judge::{Ending, Judging};
pub use moves::Moves;
pub use state::{Packed, State, Width, mix};

use std::sync::{Arc, OnceLock};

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
    /// For each word of the layers that tell positions apart: its layer, and two numbers to hash it with.
    keyed_words: Vec<(Layer, [u64; 2])>,
    /// The layers of the kinds that castle, or are castled with.
    castler_layers: Vec<Layer>,
    /// Two players take turns, unless a step says otherwise.
    alternates: bool,
    /// Built when it is first needed, which listing one position's moves never makes it.
    fast: OnceLock<fast::Fast<B>>,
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
            keyed_words: state::keyed_words::<B>(&rules),
            castler_layers: kinds()
                .filter(|&kind| rules.castles(kind))
                .map(|kind| rules.layers.kind(kind))
                .collect(),
            alternates: rules.players.len() == 2 && rules.turn_order().is_none(),
            fast: OnceLock::new(),
            rules,
        })
    }

    #[inline(always)]
    fn fast(&self) -> &fast::Fast<B> {
        self.fast.get_or_init(|| fast::Fast::new(self))
    }
}

/// The engine in whichever width a game needs.
#[derive(Debug)]
pub enum AnyEngine {
    Bits64(Arc<Engine<u64>>),
    Bits128(Arc<Engine<u128>>),
    Bits256(Arc<Engine<Wide<4>>>),
    Widest(Arc<Engine<CellSet>>),
}

impl AnyEngine {
    pub fn new(rules: &Arc<Rules>) -> Self {
        fn fitting<B: Width>(rules: &Arc<Rules>) -> Option<Arc<Engine<B>>> {
            Engine::new(Arc::clone(rules)).map(Arc::new)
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
