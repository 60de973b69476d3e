//! All that a search asks about a game, beyond its rules.

use std::ops::Range;

use super::{Action, GameState, Halt};

/// Values are in hundredths of a piece like the chess pawn. The defaults are those of an evaluator
/// that knows nothing.
pub trait Evaluator: Send + Sync {
    /// It says enough of a position to guide alpha-beta. If not, random games say more.
    fn is_informed(&self) -> bool {
        false
    }

    /// It may deny that an action parries a threat, and be wrong.
    fn guesses(&self) -> bool {
        false
    }

    /// What one of any number of players has.
    fn standing(&self, _state: &dyn GameState, _player: usize) -> i32 {
        0
    }

    /// For the player to move, who is one of two. A lead far outside `window` may be rough.
    fn appraise(&self, _state: &mut dyn GameState, _window: Range<i32>) -> Result<Appraisal, Halt> {
        Ok(Appraisal::default())
    }

    /// Whether the player to move is in check. The node need not have been judged.
    fn is_checked(&self, _state: &dyn GameState) -> bool {
        false
    }

    /// Replaces `list` with the node's actions, or with only those that are tactical.
    fn candidates(
        &self,
        state: &mut dyn GameState,
        only_tactical: bool,
        list: &mut Vec<Candidate>,
    ) -> Result<(), Halt> {
        let mut actions = Vec::new();
        if !only_tactical {
            state.actions(&mut actions)?;
        }
        list.clear();
        list.extend(actions.into_iter().map(Candidate::quiet));
        Ok(())
    }
}

pub struct Ignorant;

impl Evaluator for Ignorant {}

#[derive(Clone, Copy, Default)]
pub struct Appraisal {
    pub lead: i32,
    /// The game is lost at once unless something is done.
    pub is_threatened: bool,
    /// Every action is tactical, so the player cannot stand on `lead`.
    pub must_capture: bool,
    pub has_one_move: bool,
    /// Having to move is surely no burden, as it can be in zugzwang.
    pub is_roomy: bool,
    /// A quiet action changes the lead by little more than its gain.
    pub is_calm: bool,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub action: Action,
    /// What it wins at once.
    pub gain: i32,
    /// The higher, the sooner it is tried.
    pub rank: i32,
    /// It captures, promotes, or makes a grave threat.
    pub is_tactical: bool,
    /// It gives up more than it takes, if the piece is taken back.
    pub is_losing_capture: bool,
    /// If there is a threat, it could be an answer.
    pub may_parry: bool,
}

impl Candidate {
    pub fn quiet(action: Action) -> Self {
        Candidate {
            action,
            gain: 0,
            rank: 0,
            is_tactical: false,
            is_losing_capture: false,
            may_parry: true,
        }
    }
}
