//! Freedom to move.

use super::feature::{Feature, Scene};
use crate::decision::{GameState, Halt};
use crate::engine::{Runner, Width};
use crate::evaluation::material::Material;

pub struct Mobility {
    /// The worth of the first move. Each further one is worth less.
    weight: f32,
}

impl Mobility {
    /// Where captures are compulsory, the number of moves says nothing.
    pub fn new<B: Width>(
        engine: &Runner<B>,
        material: &Material<B>,
        has_race: bool,
    ) -> Option<Self> {
        let weight = match (material.captures.contains(&true), has_race) {
            (false, _) => 70.0,
            (true, false) => 28.0,
            (true, true) => 56.0,
        };
        (!engine.must_capture_ever()).then_some(Mobility { weight })
    }
}

impl<B: Width> Feature<B> for Mobility {
    fn lead(&self, scene: &mut Scene<B>) -> Result<i32, Halt> {
        // Lazy evaluation: this is the dearest term, and seldom a large one.
        if scene.is_checked || scene.slack as f32 > 4.0 * self.weight {
            return Ok(0);
        }
        let mover = scene.state.mover();
        let freedom = |moves: usize| (self.weight * (moves as f32).sqrt()) as i32;
        match (scene.state.breadth_of(mover), scene.state.breadth_of(mover ^ 1)) {
            (Ok(ours), Ok(theirs)) => Ok(freedom(ours) - freedom(theirs)),
            (Err(Halt::Stopped), _) | (_, Err(Halt::Stopped)) => Err(Halt::Stopped),
            // A turn that is only supposed may be one that the rules were not written for.
            _ => Ok(0),
        }
    }
}
