//! The earlier boards that a turn may not bring back.

use crate::engine::state::Spill;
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
        let kept = if novelty == Novelty::Changed { &[] } else { state.earlier() };
        let earlier = kept.iter().copied().chain([self.memory(state, player)]).collect();
        state
            .spill
            .lists_mut()
            .into_iter()
            .zip([earlier])
            .for_each(|(lists, all)| lists.earlier = Some(all));
    }

    pub fn is_novel(&self, state: &State<B>, novelty: Novelty) -> bool {
        let (now, earlier) = (self.memory(state, state.mover()), state.earlier());
        let differs = |board: &u64| (board ^ now) & !PLAYER_BITS != 0;
        match novelty {
            Novelty::Changed => earlier.last().is_none_or(differs),
            Novelty::Situation => !earlier.contains(&now),
            Novelty::Position => earlier.iter().all(differs),
        }
    }
}
