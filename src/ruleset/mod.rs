//! The interface that a language of rules implements. All later stages but that language's own see
//! a game through [`Ruleset`], and its positions through the [`GameState`]s that it makes.

mod change;
mod diagram;
mod difference;
mod profile;
mod story;
mod summary;
#[cfg(test)]
pub mod tests;
pub mod trace;

pub use change::Change;
pub use diagram::{Diagram, Marker};
pub use difference::difference;
pub use profile::{Item, Language, Profile, STILL, Sheet, VARIANT};
pub use story::{Beat, Protection, Question};
pub use summary::{Detail, Finish};

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::bits::{Cell, CellSet};
use crate::decision::{
    Evaluator, GameState, Gauge, Halt, Ignorant, Info, Judging, Packed, Part, Wording,
};
use crate::diagnostic::{Diagnostic, Fault, Sources, Span};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, KindId, Player};
use trace::{Inquiry, Match, Seen, Trace};

/// One game, with its options set. What has a default only adds speed, strength or words.
pub trait Ruleset: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn equipment(&self) -> &Equipment;

    fn info(&self) -> &Info;

    fn profile(&self) -> &Profile;

    /// The texts that its spans point into.
    fn sources(&self) -> &Sources;

    fn start(&self) -> Packed;

    /// The position that has this view.
    fn arrange(&self, arrangement: &Arrangement) -> Packed;

    /// Spans are into `text`, as file 0.
    fn read_position(&self, text: &str) -> Result<ReadPosition, Fault>;

    fn write_position(&self, position: &[u64], move_number: u32) -> String;

    /// The position as chess programs write it, if that differs from its own text.
    fn write_fen(
        &self,
        _position: &[u64],
        _move_number: u32,
        _: CastlingLetters,
    ) -> Option<String> {
        None
    }

    fn state(&self, position: &[u64]) -> Box<dyn GameState>;

    /// The same, but it shows on `gauge` which rule it is working on, if it has rules to show.
    fn profiled_state(&self, position: &[u64], _gauge: &Gauge) -> Box<dyn GameState> {
        self.state(position)
    }

    /// It is given only this game's states.
    fn evaluator(&self) -> Box<dyn Evaluator> {
        Box::new(Ignorant)
    }

    /// The game in a sentence or two.
    fn about(&self) -> Option<String> {
        None
    }

    /// The paragraphs of the author's rule text.
    fn prose(&self) -> Vec<String> {
        Vec::new()
    }

    /// Each term of a kind's moves.
    fn moves(&self, _kind: KindId) -> Vec<Wording> {
        Vec::new()
    }

    fn diagrams(&self, _kind: KindId) -> Vec<Diagram> {
        Vec::new()
    }

    /// The result of a game that an end rule has decided, in a sentence that may build on `headline`.
    fn explain(&self, _finish: Finish, _rule: usize, headline: String, _: Detail) -> String {
        headline
    }

    /// The squares that show why a game has ended, such as the row that won it.
    fn decisive(&self, _finish: Finish) -> CellSet {
        CellSet::default()
    }

    /// All that happens in the turn of these parts that leads to `after`, if more can be told than
    /// the board after each of its actions.
    fn story(&self, _position: &[u64], _parts: &[Part], _after: &[u64]) -> Option<Vec<Beat>> {
        None
    }

    /// Of the decision that follows the parts `begun`.
    fn question(&self, _position: &[u64], _begun: &[Part]) -> Question {
        Question::default()
    }

    /// Why the player to move has no move, if that is so.
    fn why_stuck(&self, _position: &[u64]) -> Option<String> {
        None
    }

    /// None if the piece could be captured by an enemy that reached it.
    fn protection(&self, _position: &[u64], _: Piece) -> Option<Protection> {
        None
    }

    /// The moves that a rule forbids, each with the reason, as far as `guide` lets them be followed.
    fn refusals(
        &self,
        _position: &[u64],
        _: Judging,
        _guide: &dyn Fn(&[Part]) -> bool,
    ) -> Vec<(Vec<Part>, String)> {
        Vec::new()
    }

    /// What stops a piece from taking its anchor to a square, if it has such a move.
    fn obstacle(&self, _position: &[u64], _: Piece, _to: Cell) -> Option<String> {
        None
    }

    /// None if its language has no lines to trace.
    fn debugging(&self) -> Option<&dyn Debugging> {
        None
    }

    /// Likely mistakes that only show when the rules are considered together.
    fn lint(&self) -> Vec<Fault> {
        Vec::new()
    }
}

/// What a ruleset can tell its author of a position, line by line.
pub trait Debugging {
    fn evaluate(&self, position: &[u64], _: Judging, _: &Inquiry) -> Result<Seen, Box<Diagnostic>>;

    /// The players whom `own` can now mean, at this place in the rules.
    fn sides_at(&self, position: &[u64], span: Span) -> Vec<Player>;

    /// The legal turn of these parts that leads to `after`, if steps make it.
    fn trace_played(
        &self,
        position: &[u64],
        parts: &[Part],
        after: &[u64],
    ) -> Result<Option<Trace>, Halt>;

    fn trace_thrown(&self, position: &[u64], text: &str, after: &[u64]) -> Option<Trace>;

    /// Where the turns that get furthest into a move are stopped.
    fn trace_refused(
        &self,
        position: &[u64],
        compare: &dyn Fn(&[Part]) -> Match,
    ) -> Result<Trace, Halt>;

    fn trace_ends(&self, position: &[u64], _: Judging) -> Result<Trace, Halt>;
}

/// How FEN names a right to castle.
#[derive(Clone, Copy, PartialEq)]
pub enum CastlingLetters {
    /// `KQkq`, but the file of a partner that is not the outermost, as in X-FEN.
    Sides,
    /// Always the partner's file, as in Shredder-FEN.
    Files,
}

pub struct ReadPosition {
    pub packed: Packed,
    pub move_number: u32,
    pub warnings: Vec<Fault>,
}
