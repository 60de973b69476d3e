//! What becomes of each piece in one beat.

use rustc_hash::FxHashMap;

use super::Beat;
use crate::bits::{Bits, Cell, CellSet};
use crate::decision::Part;
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, KindId, Player};

/// Pieces are as they were before it, unless they are new.
#[derive(Default)]
pub struct Change {
    /// The piece that the player moves, and its new anchor.
    pub travel: Option<(Piece, Cell)>,
    /// The same for those that the rules move.
    pub shifted: Vec<(Piece, Cell)>,
    pub captured: Vec<Piece>,
    pub removed: Vec<Piece>,
    /// They have changed sides.
    pub turned: Vec<Piece>,
    pub promoted: Vec<(Piece, KindId)>,
    pub added: Vec<Piece>,
    is_called_castling: bool,
}

impl Change {
    pub fn new(equipment: &Equipment, before: &Arrangement, beat: &Beat) -> Self {
        let by_anchor = |board: &Arrangement| -> FxHashMap<Cell, Piece> {
            board.pieces.iter().map(|&piece| (piece.anchor, piece)).collect()
        };
        let (old, new) = (by_anchor(before), by_anchor(&beat.board));
        let journey = |&(from, to): &(Cell, Cell)| Some((*old.get(&from)?, to));
        let mut change = Change {
            shifted: beat.journeys.iter().filter(|it| it.0 != it.1).filter_map(journey).collect(),
            is_called_castling: beat.chosen.as_ref().is_some_and(Part::is_called_castling),
            ..Change::default()
        };
        let mut accounted = beat.victims;
        // A piece that the rules put under another side's is its prisoner.
        let is_buried = |(piece, to): &mut (Piece, Cell)| {
            equipment.has_stacks && new.get(to).is_some_and(|top| top.owner != piece.owner)
        };
        for (piece, to) in change.shifted.extract_if(.., is_buried) {
            change.captured.push(piece);
            accounted |= CellSet::of([piece.anchor, to]);
        }
        match &beat.chosen {
            Some(Part::Travel { from, to, .. }) => change.travel = Some((*from, to.anchor)),
            Some(Part::Place(piece)) => accounted |= CellSet::single(piece.anchor),
            _ => {}
        }
        let mut left = CellSet::EMPTY;
        for (piece, to) in change.journeys().collect::<Vec<_>>() {
            (left, accounted) =
                (left | CellSet::single(piece.anchor), accounted | CellSet::of([piece.anchor, to]));
            let landed = new.get(&to).filter(|it| it.kind != piece.kind && !equipment.has_stacks);
            change.promoted.extend(landed.map(|it| (Piece { anchor: to, ..piece }, it.kind)));
        }
        for &piece in &before.pieces {
            let at = piece.anchor;
            match new.get(&at) {
                _ if beat.victims.has(at) && !left.has(at) => change.captured.push(piece),
                _ if accounted.has(at) => {}
                None => change.removed.push(piece),
                Some(_) if before.beneath(at).len() > beat.board.beneath(at).len() => {
                    change.removed.push(piece);
                }
                Some(_) if before.beneath(at).len() < beat.board.beneath(at).len() => {}
                Some(now) if now.owner != piece.owner => change.turned.push(piece),
                Some(now) if now.kind != piece.kind => change.promoted.push((piece, now.kind)),
                Some(_) => {}
            }
        }
        // What is captured may be stacked elsewhere on the board.
        if change.captured.is_empty() || !equipment.has_stacks {
            let is_new = |it: &&Piece| !accounted.has(it.anchor) && !old.contains_key(&it.anchor);
            change.added.extend(beat.board.pieces.iter().filter(is_new));
        }
        change
    }

    pub fn journeys(&self) -> impl Iterator<Item = (Piece, Cell)> {
        self.travel.iter().chain(&self.shifted).copied()
    }

    /// The pieces that others than `player` lose.
    pub fn losses(&self, equipment: &Equipment, player: Player) -> Vec<Piece> {
        // Between two boards, a row that is pushed or a quarter that is turned looks like flips.
        let others =
            self.removed.iter().chain(self.turned.iter().filter(|_| self.shifted.is_empty()));
        let others = others.filter(|it| it.owner != player && self.captured.is_empty());
        self.captured
            .iter()
            .chain(others)
            .filter(|it| !equipment.kinds[it.kind].is_marker)
            .copied()
            .collect()
    }

    /// The one other piece of its own side that a move takes along, and its new anchor.
    pub fn companion(&self) -> Option<(Piece, Cell)> {
        let ((piece, _), &[companion]) = (self.travel?, &self.shifted[..]) else { return None };
        (companion.0.owner == piece.owner).then_some(companion)
    }

    /// Whether the rules call it so; or else two unlike pieces of one side go past each other, and
    /// do not just change places.
    pub fn is_castling(&self, equipment: &Equipment) -> bool {
        if self.is_called_castling {
            return true;
        }
        let Some((travel, companion)) = self.travel.zip(self.companion()) else { return false };
        let [one, other] = [travel, companion].map(|(piece, to)| {
            let [from, to] = [piece.anchor, to].map(|cell| equipment.board.centre(cell));
            (to.0 - from.0, to.1 - from.1)
        });
        travel.0.kind != companion.0.kind
            && one.0 * other.0 + one.1 * other.1 < 0.0
            && (travel.1, companion.1) != (companion.0.anchor, travel.0.anchor)
    }

    /// This and a later change of the same turn, as one.
    pub fn then(mut self, later: Change) -> Change {
        self.travel = self.travel.or(later.travel);
        self.is_called_castling |= later.is_called_castling;
        let earlier = self.shifted.len();
        let mut moved_on = vec![false; earlier];
        for (piece, to) in later.shifted {
            match (0..earlier).find(|&it| self.shifted[it].1 == piece.anchor && !moved_on[it]) {
                Some(same) => (self.shifted[same].1, moved_on[same]) = (to, true),
                None => self.shifted.push((piece, to)),
            }
        }
        self.captured.extend(later.captured);
        self.removed.extend(later.removed);
        self.turned.extend(later.turned);
        self.promoted.extend(later.promoted);
        self.added.extend(later.added);
        self
    }

    /// All that some beats do after the first. Of several pieces that the player moves, it has the first.
    pub fn over(equipment: &Equipment, beats: &[Beat]) -> Change {
        let each = beats.windows(2).map(|pair| Change::new(equipment, &pair[0].board, &pair[1]));
        each.fold(Change::default(), Change::then)
    }
}
