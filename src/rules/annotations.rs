//! Debug information: where each step is written, and what each expression in it was lowered to.
//! Only rules that are lowered again, to be explained, have any.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::core::{Cells, KindId, Number, Player, SiteId, Test};
use crate::bits::CellSet;
use crate::diagnostic::Span;

#[derive(Debug, Default)]
pub struct Annotations {
    pub sites: Vec<Site>,
    /// Where a name means a parameter, or what a step has named.
    pub local_uses: FxHashSet<Span>,
}

/// A step, a line of a piece or an end rule, as it was lowered for one side and one use.
#[derive(Debug)]
pub struct Site {
    pub span: Span,
    pub side: Option<Player>,
    pub purpose: Purpose,
    pub watches: Vec<Watch>,
}

#[derive(Debug)]
pub enum Purpose {
    Step,
    /// A step that is worth telling only if it refuses a move.
    Aside,
    /// A step that is there to change the position.
    Effect,
    /// A step that changes the name which it first watches.
    Assignment,
    /// `self` is the piece that moves, except in the pieces to choose it from.
    Move {
        pieces: Option<Span>,
    },
    /// Tests, of which the first that holds is the last to be tried.
    Branch,
    /// Whether a `becomes` applies.
    Promotion(Test),
    /// The names that a site has just given.
    Names(SiteId),
    /// A line of a piece that says how it moves.
    Moves,
    /// A condition on capturing one kind, or any.
    Capture(Option<KindId>),
    /// The `royal` of a kind.
    Royal(KindId),
    /// By its place among the end rules; and whether `side` is now one that it asks about.
    End(usize, Test),
}

/// An expression, with those within it.
#[derive(Clone, Debug)]
pub struct Watch {
    pub span: Span,
    /// In place of its text.
    pub label: Option<String>,
    pub value: Watched,
    pub parts: Vec<Watch>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Watched {
    Number {
        value: Number,
        in_halves: bool,
    },
    Test(Test),
    Squares(Cells),
    Pieces(Cells),
    Kind(KindId),
    /// Each with its name, the most steps that it goes, and its squares if it is a track.
    Directions(Vec<(Arc<str>, u16, CellSet)>),
    /// Each member, and whether it belongs.
    Family(Vec<(Test, Watched)>),
}

/// An expression that is no part of the rules.
pub struct Query<'a> {
    pub text: &'a str,
    /// Where the rules have that text, if it was taken from them.
    pub origin: Option<Span>,
    pub side: Player,
    /// The kind and the owner of `self`.
    pub actor: Option<(KindId, Player)>,
}
