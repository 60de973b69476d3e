//! What can be set by hand beside the pieces: first moves, such as rights to castle, and counters.

use super::replies::{Counter, FirstMove, Settings};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{self, Role};
use crate::{Game, Position};

/// A piece castles only with a kind of which its side has no more than this.
const MOST_PARTNERS: usize = 4;

pub fn settings(position: &Position) -> Settings {
    let (game, board) = (position.game(), position.arrangement());
    let equipment = game.equipment();
    let matters = |piece: &&Piece| piece.unmoved || with_unmoved(game, &board, piece).is_some();
    let mut pieces: Vec<&Piece> = board.pieces.iter().filter(matters).collect();
    pieces.sort_by_key(|piece| (count(&board, piece), piece.owner, piece.kind));
    let first_move = |piece: &Piece| {
        let (square, name) =
            (equipment.board.name(piece.anchor), &equipment.kinds[piece.kind].name);
        FirstMove { label: format!("{name} on {square}"), square, is_unmoved: piece.unmoved }
    };
    let counter = |(place, counter): (usize, &equipment::Counter)| {
        let names = match &counter.role {
            Role::Phase(names) => names.clone(),
            _ => Vec::new(),
        };
        let owner = counter.owner.map(|owner| format!(" of {}", equipment.owner_name(owner)));
        let label = format!("{}{}", counter.name, owner.unwrap_or_default());
        is_settable(counter).then(|| Counter { place, label, value: board.counters[place], names })
    };
    let number = |(place, counter): (usize, &equipment::CellCounter)| {
        (!counter.is_hidden).then(|| Counter {
            place,
            label: counter.name.clone(),
            value: 1,
            names: Vec::new(),
        })
    };
    Settings {
        first_moves: pieces.into_iter().map(first_move).collect(),
        counters: equipment.counters.iter().enumerate().filter_map(counter).collect(),
        numbers: equipment.cell_counters.iter().enumerate().filter_map(number).collect(),
    }
}

pub fn is_settable(counter: &equipment::Counter) -> bool {
    !counter.is_hidden && matches!(counter.role, Role::Plain | Role::Clock | Role::Phase(_))
}

fn count(board: &Arrangement, piece: &Piece) -> usize {
    board.pieces.iter().filter(|it| (it.kind, it.owner) == (piece.kind, piece.owner)).count()
}

/// The position in which a piece on its home square has not moved, if the rules would remember that.
/// A right to castle is remembered only of both pieces, so each likely partner is tried with it.
pub fn with_unmoved(game: &Game, board: &Arrangement, piece: &Piece) -> Option<Arrangement> {
    let (equipment, ruleset) = (game.equipment(), game.ruleset());
    let is_partner = |other: &&Piece| {
        other.owner == piece.owner
            && other.kind != piece.kind
            && other.is_at_home(equipment)
            && count(board, other) <= MOST_PARTNERS
    };
    let with = |partner: &Piece| {
        let mut tried = board.clone();
        tried.pieces.iter_mut().for_each(|it| it.unmoved |= it == piece || it == partner);
        let kept = ruleset.state(&ruleset.arrange(&tried)).view();
        kept.pieces.contains(&Piece { unmoved: true, ..*piece }).then_some(kept)
    };
    let partners = board.pieces.iter().filter(is_partner);
    piece
        .is_at_home(equipment)
        .then(|| [piece].into_iter().chain(partners).find_map(with))
        .flatten()
}
