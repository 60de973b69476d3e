//! What there is to say of one piece on the board.

use super::threats::reach;
use super::turn::Turn;
use crate::Error;
use crate::author::piece_items;
use crate::bits::{Bits, CellSet};
use crate::english::{self, sentence};
use crate::equipment::arrangement::Piece;
use crate::ruleset::Item;

pub struct Portrait {
    /// How it moves, and its other rules, in sentences.
    pub rules: Vec<Item>,
    /// Where it could go, if it were its owner's turn.
    pub reach: CellSet,
}

pub fn portrait(turn: &Turn, piece: Piece) -> Result<Portrait, Error> {
    Ok(Portrait {
        rules: piece_items(turn.position.game(), piece.kind),
        reach: reach(turn, piece)?,
    })
}

/// What the marks on the `attacked` squares of each big piece mean, in sentences.
pub fn peril(turn: &Turn, attacked: CellSet) -> Vec<String> {
    let (equipment, ruleset) = (turn.equipment(), turn.position.game().ruleset());
    let note = |piece: &Piece| {
        let (body, name) = (piece.body(equipment), &equipment.kinds[piece.kind].name);
        let [marked, all] = [body & attacked, body].map(|it| english::number(it.count() as i32));
        let square = equipment.board.name(piece.anchor);
        let verb = if (body & attacked).is_single() { "is" } else { "are" };
        let seen =
            format!("{marked} of the {all} squares of the {name} on {square} {verb} attacked (⊗)");
        let remark = match ruleset.protection(turn.position.packed(), *piece) {
            None => ", which is enough to capture it".into(),
            Some(protection) => match protection.attacks_needed {
                Some(more) => format!(
                    "; {} more must be before it can be captured",
                    english::number(more as i32)
                ),
                None => format!(", but {}", protection.rule),
            },
        };
        sentence(&(seen + &remark))
    };
    turn.board
        .pieces
        .iter()
        .filter(|piece| piece.body(equipment).meets(attacked))
        .map(note)
        .collect()
}
