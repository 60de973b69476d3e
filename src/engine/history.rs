//! The earlier boards that a turn may not bring back.

use crate::engine::{Engine, State, Width};
use crate::limits;
use crate::primitives::Novelty;
use crate::rules::core::Player;

/// The bits of a remembered board that say whose turn left it.
const PLAYER_BITS: u64 = limits::PLAYERS as u64 - 1;

impl<B: Width> Engine<B> {
    /// What is kept of a board that `player` has left.
    pub fn memory(&self, state: &State<B>, player: Player) -> u64 {
        // What a turn holds over a throw is not on the board.
        let mut settled = None;
        if self.stage(state) > 0 {
            self.forget_throws(settled.insert(state.clone()));
        }
        self.board_key(settled.as_ref().unwrap_or(state)) & !PLAYER_BITS | player as u64
    }

    pub fn remember(&self, state: &mut State<B>, player: Player) {
        let Some(novelty) = self.rules.remembers else { return };
        let board = self.memory(state, player);
        if let Some(lists) = &mut state.lists {
            if novelty == Novelty::Changed {
                lists.earlier.clear();
            }
            lists.earlier.push(board);
        }
    }

    pub fn is_novel(&self, state: &State<B>, novelty: Novelty) -> bool {
        let (now, earlier) = (self.memory(state, state.mover()), state.earlier());
        let ignored = if novelty == Novelty::Situation { 0 } else { PLAYER_BITS };
        let barred = if novelty == Novelty::Changed {
            &earlier[earlier.len().saturating_sub(1)..]
        } else {
            earlier
        };
        // Without a branch, and on half of each hash, several are compared at once.
        let is_like = |board: &u64| ((board ^ now) >> 32) as u32 == 0;
        !(barred.iter().fold(false, |any, board| any | is_like(board))
            && barred.iter().any(|board| (board ^ now) & !ignored == 0))
    }
}
