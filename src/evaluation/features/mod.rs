//! The terms of an evaluation beside material. Each says for itself which rules it suits.

mod feature;
mod mobility;
mod passed;
mod race;
mod rows;
mod royal_pressure;
mod territory;
mod trapped;

pub use feature::{Feature, Scene};

use super::aims::Aims;
use super::material::Material;
use crate::engine::{Runner, Width};

/// The features that suit a game for two players.
pub fn of<B: Width>(
    engine: &Runner<B>,
    aims: &Aims<B>,
    material: &Material<B>,
) -> Vec<Box<dyn Feature<B>>> {
    fn boxed<B: Width>(feature: Option<impl Feature<B> + 'static>) -> Option<Box<dyn Feature<B>>> {
        feature.map(|feature| Box::new(feature) as _)
    }
    if engine.rules.players.len() != 2 {
        return Vec::new();
    }
    let race = race::Race::new(engine, material);
    let has_race = race.is_some();
    // Each of these says what mobility does, and more.
    let space = boxed(territory::Territory::new(engine, aims, material))
        .or_else(|| boxed(rows::Rows::new(engine, aims, material)))
        .or_else(|| boxed(mobility::Mobility::new(engine, material, has_race)));
    let pressure = boxed(royal_pressure::RoyalPressure::new(engine));
    let trapped = boxed(trapped::TrappedMobility::new(engine, aims, material));
    let passed = boxed(passed::PassedPieces::new(engine, material));
    [pressure, passed, trapped, boxed(race), space].into_iter().flatten().collect()
}
