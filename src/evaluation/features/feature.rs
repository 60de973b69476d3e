//! One term of an evaluation.

use crate::decision::Halt;
use crate::engine::{RuleState, Runner, State, Width};
use crate::rules::core::Player;

pub struct Scene<'a, B: Width> {
    pub engine: &'a Runner<B>,
    pub state: &'a mut RuleState<B>,
    /// How early in the game it is, up to [`EARLIEST`](crate::evaluation::material::EARLIEST).
    pub early: i32,
    pub is_checked: bool,
    /// A feature sets this if the game is lost at once unless the player to move does something.
    pub is_threatened: bool,
    /// How far the terms so far leave the lead from any value that the search cares about.
    pub slack: i32,
}

pub trait Feature<B: Width>: Send + Sync {
    /// The lead of the player to move.
    fn lead(&self, scene: &mut Scene<B>) -> Result<i32, Halt>;

    /// It measures progress towards an end rule about rows or connections.
    fn sees_patterns(&self) -> bool {
        false
    }

    /// One quiet move can change it by much.
    fn is_volatile(&self) -> bool {
        false
    }

    /// The squares on which a piece of `player` that no enemy attacks is about to win.
    fn thresholds(&self, _player: Player) -> B {
        B::EMPTY
    }

    /// The squares on which a quiet move could stop an enemy that is about to win.
    fn parries(&self, _engine: &Runner<B>, _state: &State<B>) -> B {
        !B::EMPTY
    }
}

/// A lead of `player` as one of the player to move.
#[inline(always)]
pub fn for_mover<B: Width>(state: &State<B>, player: Player, lead: i32) -> i32 {
    if state.mover() == player { lead } else { -lead }
}
