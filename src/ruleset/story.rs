//! How a turn unfolds, and what it asks on the way.

use std::sync::Arc;

use crate::bits::{Bits, Cell, CellSet};
use crate::decision::Part;
use crate::equipment::Equipment;
use crate::equipment::arrangement::{Arrangement, Piece};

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

impl Beat {
    /// The next beat, that of some `parts`, as far as it can be told from the board that they leave.
    pub fn leading_to(&self, equipment: &Equipment, board: Arrangement, parts: &[Part]) -> Beat {
        let victims = parts.iter().fold(CellSet::EMPTY, |all, part| all | part.victims());
        self.capturing(equipment, board, parts, victims)
    }

    /// The same with known `victims`. A piece that is gone is taken to be the nearest of its like
    /// that has come.
    pub fn capturing(
        &self,
        equipment: &Equipment,
        board: Arrangement,
        parts: &[Part],
        victims: CellSet,
    ) -> Beat {
        let mut chosen =
            parts.first().filter(|it| !matches!(it, Part::Word(_) | Part::Become(_))).cloned();
        // One who castles onto the partner only names it so, and ends on another square.
        if chosen.as_ref().is_some_and(Part::is_called_castling)
            && let Some(Part::Travel { from, to, .. }) = &mut chosen
        {
            let is_alike = |it: &&Piece| (it.kind, it.owner) == (from.kind, from.owner);
            let is_new = |it: &&Piece| {
                !self.board.pieces.iter().filter(is_alike).any(|old| old.anchor == it.anchor)
            };
            if self.board.piece_at(equipment, to.anchor).is_some() {
                to.anchor =
                    board.pieces.iter().filter(is_alike).find(is_new).unwrap_or(from).anchor;
            }
        }
        let (left, reached) = match &chosen {
            Some(Part::Travel { from, to, .. }) => (Some(from.anchor), Some(to.anchor)),
            Some(Part::Place(piece)) => (None, Some(piece.anchor)),
            _ => (None, None),
        };
        let anchors = |board: &Arrangement, known| {
            CellSet::of(board.pieces.iter().map(|it| it.anchor).filter(|&it| Some(it) != known))
        };
        let (stood, stands) = (anchors(&self.board, left) & !victims, anchors(&board, reached));
        let mut come: Vec<&Piece> =
            board.pieces.iter().filter(|it| (stands & !stood).has(it.anchor)).collect();
        let mut journeys = Vec::new();
        for gone in self.board.pieces.iter().filter(|it| (stood & !stands).has(it.anchor)) {
            let distance = |&place: &usize| {
                let [from, to] = [gone, come[place]].map(|it| equipment.board.centre(it.anchor));
                (from.0 - to.0).hypot(from.1 - to.1).to_bits()
            };
            let alike = (0..come.len())
                .filter(|&it| (come[it].kind, come[it].owner) == (gone.kind, gone.owner));
            if let Some(nearest) = alike.min_by_key(distance) {
                journeys.push((gone.anchor, come.swap_remove(nearest).anchor));
            }
        }
        Beat { parts: self.parts + parts.len(), chosen, journeys, victims, board }
    }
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
