//! How a turn unfolds, and what it asks on the way.

use std::sync::Arc;

use crate::bits::{Cell, CellSet};
use crate::decision::Part;
use crate::equipment::arrangement::Arrangement;

/// One thing that happens in a turn, and the board after it.
#[derive(Clone, Default)]
pub struct Beat {
    pub board: Arrangement,
    /// How many of the turn's parts have been chosen by then.
    pub parts: usize,
    /// The choice that it carries out, unless it is the rules' own doing.
    pub chosen: Option<Part>,
    /// The anchors that pieces leave and come to.
    pub journeys: Vec<(Cell, Cell)>,
    pub victims: CellSet,
}

/// What the rules can tell of a decision, beside its actions.
#[derive(Default)]
pub struct Question {
    /// What a player does by pointing at a square, such as "capture an enemy piece".
    pub picks: Vec<Arc<str>>,
    /// The condition that has led to it.
    pub ground: Option<Arc<str>>,
}

/// What keeps a piece from being captured now.
pub struct Protection {
    /// When it can be, in words.
    pub rule: String,
    /// How many more of its squares must be attacked, if that is all that is lacking.
    pub attacks_needed: Option<u32>,
}
