//! What a frame leaves behind while a move is traced.

use super::eval::Vars;
use crate::bits::Cell;
use crate::decision::Part;
use crate::diagnostic::Span;
use crate::engine::program::Pc;
use crate::engine::{State, Width};
use crate::equipment::arrangement::Piece;
use crate::rules::core::{Player, SiteId};

pub struct Checkpoint<B: Width> {
    pub event: Event<B>,
    pub state: State<B>,
    pub vars: Vars<B>,
    /// How many times `maximise` has been passed.
    pub scores: usize,
}

pub enum Event<B> {
    /// The turn starts, or goes on from a throw; the `roll` or `draw` is here.
    Start(Option<Span>),
    Mark(SiteId),
    /// A piece is about to move, by the line that is here.
    Travel(Part, Span, Player),
    /// A `capture` for this side passes over a piece that is protected.
    Spared(Piece, Player),
    /// The rules are done, and the turn is about to be handed over.
    Stop,
    Refusal(Cause<B>),
}

pub enum Cause<B> {
    /// The step that is here fails.
    Failure(Span, String),
    /// The choice at this step has nothing that fits these squares.
    Unoffered(Pc, Vec<Cell>),
    /// A step adds this to the move's text.
    Worded(Part),
    /// A piece may not be captured by the one on these squares, for this side.
    Protected(Piece, B, Player),
    /// It is an alternative to one that can be made.
    Preempted,
    /// The turn of this player has ended with them in check.
    Check(Player),
    /// Under this `maximise` of the turn's, it has one value and another turn a greater.
    Outscored(usize, [i32; 2]),
    /// The turn is over before the move is.
    Ended,
}
