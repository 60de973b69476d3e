//! Holds the fast generator to the plain evaluator, position by position.

#[path = "../../../tests/suite/inventions.rs"]
mod inventions;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Lean;
use crate::Game;
use crate::engine::random::Dice;
use crate::engine::{Engine, Judging, Moves, Width, with_engine};

fn compare<B: Width>(engine: &Engine<B>, seed: u64, turns: usize) {
    let (mut dice, mut moves) = (Dice::new(seed), Moves::default());
    let mut state = engine.state(&engine.rules.start);
    for turn in 0..turns {
        let judging =
            Judging { occurrences: if turn % 16 == 15 { 2 } else { 1 }, adjudicate: true };
        let place = || {
            crate::notation::position_writer::write(&engine.rules, &engine.arrangement(&state), 1)
        };
        let Ok(survey) = engine.survey(&state, judging, false) else { return };
        assert_eq!(engine.expand(&state, judging, &mut moves), Ok(survey.ending), "{}", place());
        let mut fast: Vec<_> = (0..moves.len())
            .map(|index| engine.pack(&engine.play(&state, &moves, index)))
            .collect();
        let mut plain: Vec<_> = survey.legal.into_iter().map(|(_, next)| next).collect();
        fast.sort_unstable();
        plain.sort_unstable();
        assert!(
            fast == plain,
            "{} moves against the plain {} at {}",
            fast.len(),
            plain.len(),
            place()
        );
        if let Some(lean) = engine.fast().lean(engine, &state) {
            let side = &lean[state.mover()];
            assert!(
                side.evident_ending(&state).is_none_or(|ending| Some(ending) == survey.ending),
                "{}",
                place()
            );
            let choose = if side.only_places {
                Lean::random_step::<true>
            } else {
                Lean::random_step::<false>
            };
            if let Some(step) = choose(side, engine, &state, judging, &mut moves, &mut dice) {
                let mut next = state.clone();
                side.play(engine, &mut next, step);
                assert!(plain.contains(&engine.pack(&next)), "{}", place());
            }
        }
        match dice.choose(&plain) {
            Some(next) => state = engine.unpack(next),
            None if judging.occurrences > 1 => {}
            None => return,
        }
    }
}

#[test]
fn shipped_games() {
    for name in Game::builtin_names() {
        for seed in 0..8 {
            with_engine!(Game::load(name).unwrap().engine(), engine => compare(engine, seed, 200));
        }
    }
}

/// Losing a fast path changes no result, so nothing else would notice.
#[test]
fn only_turns_with_later_choices_are_left_to_the_plain_evaluator() {
    let planned = |name: &&str| with_engine!(Game::load(name).unwrap().engine(), engine => engine.fast().plans.iter().all(Option::is_some));
    let plain: Vec<_> = Game::builtin_names().into_iter().filter(|name| !planned(name)).collect();
    assert_eq!(plain, ["l-game", "nine-mens-morris"]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 200, ..Config::with_cases(std::env::var("PROPTEST_CASES").map_or(2000, |cases| cases.parse().unwrap())) })]

    #[test]
    fn invented_games(rules in inventions::mixed_rules(), seed: u64) {
        if let Ok(game) = Game::parse(&rules) {
            with_engine!(game.engine(), engine => compare(engine, seed, 60));
        }
    }
}
