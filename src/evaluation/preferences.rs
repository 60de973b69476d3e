//! What the author has said is good, with `prefer`.

use crate::engine::{Engine, RuleState, Width};
use crate::rules::core::Player;

/// Far below the value of a win.
const MOST: i64 = 10_000;

pub fn preferred<B: Width>(engine: &Engine<B>, state: &RuleState<B>, player: Player) -> i32 {
    let mut sum = 0;
    if !engine.rules.preferences.is_empty() {
        state.preferences(player, |place, amount| {
            sum += i64::from(amount) * i64::from(engine.rules.preferences[place].worth)
        });
    }
    sum.clamp(-MOST, MOST) as i32
}
