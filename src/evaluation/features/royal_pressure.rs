//! Attackers and guards near a royal piece.

use super::feature::{Feature, Scene};
use crate::decision::Halt;
use crate::engine::{Runner, Width};
use crate::evaluation::material::EARLIEST;
use crate::rules::core::Player;

pub struct RoyalPressure<B> {
    /// By square: those within two steps of it on the page.
    surroundings: Vec<B>,
}

impl<B: Width> RoyalPressure<B> {
    pub fn new(engine: &Runner<B>) -> Option<Self> {
        let board = &engine.rules.board;
        let near = |cell| {
            let (file, rank) = board.coord(cell);
            B::narrow(
                &board.select(|other| (other.0 - file).abs() <= 2 && (other.1 - rank).abs() <= 2),
            )
        };
        engine
            .rules
            .has_royals()
            .then(|| RoyalPressure { surroundings: (0..board.span()).map(near).collect() })
    }

    #[inline(always)]
    fn of(&self, scene: &Scene<B>, player: Player) -> i32 {
        let state = scene.state.position();
        let Some(royal) = scene.engine.royals(state, player ^ 1).cells().next() else { return 0 };
        let near = |owner| (self.surroundings[royal] & state.owned_by(owner)).count() as i32;
        12 * near(player) - 5 * near(player ^ 1).min(7) * scene.early / EARLIEST
    }
}

impl<B: Width> Feature<B> for RoyalPressure<B> {
    fn lead(&self, scene: &mut Scene<B>) -> Result<i32, Halt> {
        let mover = scene.state.position().mover();
        Ok(self.of(scene, mover) - self.of(scene, mover ^ 1))
    }
}
