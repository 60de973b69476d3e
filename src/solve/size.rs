//! A lower bound on the number of a game's positions, to decide whether listing them is worth trying.

use rustc_hash::FxHashMap;

use crate::decision::{GameState, Halt, Judging, Node, Rng};

/// No table holds a position in less.
pub const LEAST_BYTES: f64 = 16.0;
const GAMES: usize = 60_000;
const TURNS: usize = 40;
const WORK: u64 = 200_000_000;

/// Very probably too low a figure, from how seldom random games meet in the same position.
pub fn fewest_positions(root: &dyn GameState) -> f64 {
    let (mut rng, mut spare, state) = (Rng::new(0), Vec::new(), &mut *root.fork());
    let mut visits: Vec<FxHashMap<u64, u32>> = vec![FxHashMap::default(); TURNS];
    let mut play = |state: &mut dyn GameState| {
        let mut turn = 0;
        while turn < TURNS && state.depth() < 10 * TURNS {
            if !state.is_mid_turn() {
                *visits[turn].entry(state.key()).or_default() += 1;
                turn += 1;
            }
            if let Node::Over(_) = state.node(Judging::TIMELESS)? {
                break;
            }
            let action = state.random_action(&mut rng, &mut spare)?;
            state.apply(action)?;
        }
        Ok::<_, Halt>(())
    };
    for _ in 0..GAMES {
        if state.work() > WORK || state.trying(&mut play).is_err() {
            break;
        }
    }
    let estimate = |visited: &FxHashMap<u64, u32>| {
        let pairs = |count: f64| count * (count - 1.0) / 2.0;
        let meetings: f64 = visited.values().map(|&count| pairs(count.into())).sum();
        pairs(visited.values().sum::<u32>().into()) / (2.0 * meetings + 4.0)
    };
    // A position that can come at two different turns must not be counted at both.
    let recurs = visits.windows(3).any(|turns| {
        turns[0].keys().any(|key| turns[1].contains_key(key) || turns[2].contains_key(key))
    });
    visits.iter().map(estimate).fold(0.0, |all, one| if recurs { one.max(all) } else { all + one })
}
