//! What a list of moves points out about each.

use super::story;
use crate::bits::Bits;
use crate::equipment::arrangement::Piece;
use crate::ruleset::{Beat, Change};
use crate::{Error, Position};

#[derive(Clone, Copy, Default)]
pub struct Signs {
    pub captures: usize,
    pub castles: bool,
    pub checks: bool,
    /// The check has ended the game.
    pub mates: bool,
}

impl Signs {
    /// Of the move that has led to `after`.
    pub fn of(after: &Position) -> Result<Self, Error> {
        let Some((before, last)) = after.undo().zip(after.last_move()) else {
            return Ok(Signs::default());
        };
        let equipment = after.game().equipment();
        let change = before.asking(|state| {
            let mut beats = vec![Beat { board: state.view(), ..Beat::default() }];
            for &action in last.actions() {
                beats.push(story::play(equipment, state, &beats[beats.len() - 1], action)?.0);
            }
            Ok(Change::over(equipment, &beats))
        })?;
        // Pieces that are turned over, or exchanged for others, are not captured.
        let lost = change.losses(equipment, before.mover());
        let is_gone = |piece: &Piece| {
            change.captured.contains(piece) || change.added.is_empty() && change.turned.is_empty()
        };
        let checks = !last.is_throw() && after.marks().checked.any();
        Ok(Signs {
            captures: lost.into_iter().filter(is_gone).count(),
            castles: change.is_castling(equipment),
            checks,
            mates: checks && after.ending()?.is_some_and(|it| it.winner == Some(before.mover())),
        })
    }
}
