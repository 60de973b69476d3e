//! What a kind of piece may do, and what may be done to it.

use std::sync::Arc;

use super::core::{KindId, MoveRule, Player, Test};
use crate::bits::CellSet;

#[derive(Debug, Default)]
pub struct Powers {
    pub royal: bool,
    /// By player: every way that its own clauses give it.
    pub move_rules: Vec<Vec<MoveRule>>,
    /// By owner, if it cannot always be captured.
    pub capturable: Vec<Test>,
    /// When it can be captured, in words, unless that is never.
    pub capturable_when: Option<Arc<str>>,
    /// Whether a step can place one, or change another piece into one.
    pub is_made_in_play: bool,
    /// Whether it matters, apart from castling, that it has not moved.
    pub minds_first_move: bool,
    /// For a player, fixed squares on which it can become another kind.
    pub promotions: Vec<(Player, CellSet, KindId)>,
    /// Where it may stand while it can be taken en passant, whatever kind it was when it moved.
    pub exposed_on: CellSet,
    /// The kinds that it castles with.
    pub partners: Vec<KindId>,
}
