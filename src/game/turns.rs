//! The whole turns of a position, as moves.

use std::sync::Arc;

use super::{Error, Move, Position};
use crate::decision::turns::{self, Follow, Guide, Turn};
use crate::decision::{Action, GameState, Halt, Judging, Limit};
use crate::limits;

/// For all the decisions of one position's turns.
const LISTING_WORK: u64 = 4 * limits::WORK_PER_MOVE as u64;

/// Why a command goes by decisions, to follow "a position has".
pub const TOO_MANY: &str = "too many whole turns to list";

impl Position {
    /// The legal moves, in the order of their texts. A finished game has none. Where
    /// [chance is to move](Self::is_chance) they are its throws, which no player should choose among.
    ///
    /// This fails if a rule needs more work than one decision is allowed, or if there are more than
    /// a million moves. A [`State`](crate::State) can play such a position.
    pub fn moves(&self) -> Result<Vec<Move>, Error> {
        self.moves_up_to(limits::MOST_TURNS)?.ok_or_else(|| self.game().failure(Halt::TooMany))
    }

    /// The legal moves, if they are few enough to show.
    pub(crate) fn few_moves(&self) -> Result<Option<Vec<Move>>, Error> {
        self.moves_up_to(limits::FEW_TURNS)
    }

    pub(crate) fn moves_up_to(&self, most: usize) -> Result<Option<Vec<Move>>, Error> {
        self.asking(|state| self.listed(state, most))
    }

    /// The moves that there would be with no rule on repetition and no adjudication.
    pub(crate) fn timeless_moves(&self) -> Result<Vec<Move>, Error> {
        self.asking(|state| {
            state.node(Judging::TIMELESS)?;
            self.listed(state, limits::MOST_TURNS)?.ok_or(Halt::TooMany)
        })
    }

    fn listed(&self, state: &mut dyn GameState, most: usize) -> Result<Option<Vec<Move>>, Halt> {
        state.set_limit(Limit { work: Some(LISTING_WORK), ..Limit::default() });
        let listed = match turns::list(state, &Follow::All, most.min(limits::FEW_TURNS)) {
            // Names take much memory, so they wait until it is known that all will be wanted.
            Err(Halt::TooMany) if most > limits::FEW_TURNS => {
                turns::count(state, most).and_then(|_| {
                    state.set_limit(Limit::default());
                    turns::list(state, &Follow::All, most)
                })
            }
            listed => listed,
        };
        match listed {
            Err(Halt::TooMany | Halt::TooLong | Halt::Stopped) => Ok(None),
            listed => Ok(Some(self.owning_all(listed?))),
        }
    }

    pub(crate) fn moves_by(&self, guide: &dyn Guide) -> Result<Vec<Move>, Error> {
        self.asking(|state| turns::list(state, guide, limits::MOST_TURNS))
            .map(|turns| self.owning_all(turns))
    }

    /// The move that has exactly this text, but for letter case.
    pub(crate) fn move_spelt(&self, text: &str, judging: Judging) -> Result<Option<Move>, Error> {
        let state = &mut *self.game_state();
        let turn = state.node(judging).and_then(|_| turns::spelt(state, text));
        Ok(turn.map_err(|halt| self.game().failure(halt))?.map(|turn| self.owning(turn)))
    }

    pub(crate) fn move_of(&self, actions: &[Action]) -> Result<Move, Error> {
        self.asking(|state| turns::named(state, actions)).map(|turn| self.owning(turn))
    }

    /// The texts of the actions after `begun`, in order. One that only ends the turn has none.
    pub(crate) fn decision(&self, begun: &[Action]) -> Result<Vec<String>, Error> {
        let described = self
            .asking(|state| turns::play(state, begun).and_then(|()| turns::spell_actions(state)))?;
        Ok(described.into_iter().map(|(text, _)| text).collect())
    }

    /// One of its own turns, as a move.
    pub(crate) fn owning(&self, Turn { text, actions, parts, prompts, after }: Turn) -> Move {
        Move {
            text,
            actions,
            parts,
            prompts,
            before: Arc::clone(self.packed()),
            after,
            game: self.game_address(),
            is_throw: self.is_chance(),
            was_algebraic: false,
        }
    }

    fn owning_all(&self, turns: Vec<Turn>) -> Vec<Move> {
        turns.into_iter().map(|turn| self.owning(turn)).collect()
    }
}
