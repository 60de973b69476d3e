//! Holds the fast generator to the plain evaluator, position by position.

#[path = "../../../tests/suite/inventions.rs"]
mod inventions;

use super::Lean;
use crate::Game;
use crate::engine::random::Rng;
use crate::engine::{Engine, Judging, Moves, Width, with_engine};

/// How many positions of a random game agreed; `None` if one took too much work to compare.
fn compare<B: Width>(engine: &Engine<B>, seed: u64, turns: usize) -> Option<usize> {
    let (mut rng, mut moves) = (Rng::new(seed), Moves::default());
    let mut state = engine.state(&engine.rules.start);
    for turn in 0..turns {
        let judging =
            Judging { occurrences: if turn % 16 == 15 { 2 } else { 1 }, adjudicate: true };
        let place = || {
            crate::notation::position_writer::write(&engine.rules, &engine.arrangement(&state), 1)
        };
        let survey = engine.survey(&state, judging, false).ok()?;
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
            if let Some(step) = choose(side, engine, &state, judging, &mut moves, &mut rng) {
                let mut next = state.clone();
                side.play(engine, &mut next, step);
                assert!(plain.contains(&engine.pack(&next)), "{}", place());
            }
        }
        match rng.choose(&plain) {
            Some(next) => state = engine.unpack(next),
            None if judging.occurrences > 1 => {}
            None => return Some(turn + 1),
        }
    }
    Some(turns)
}

#[test]
fn shipped_games() {
    for name in Game::builtin_names() {
        for seed in 0..8 {
            let compared = with_engine!(Game::load(name).unwrap().engine(), engine => compare(engine, seed, 200));
            assert!(compared > Some(2), "{name}");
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

#[test]
fn invented_games() {
    let wanted = std::env::var("PROPTEST_CASES").map_or(2000, |cases| cases.parse().unwrap());
    let tally = inventions::try_games(wanted, |rules, seed| {
        let game = Game::parse(rules).ok()?;
        with_engine!(game.engine(), engine => compare(engine, seed, 60))
    });
    assert_eq!(tally.games, wanted, "{tally:?}");
    assert!(tally.skipped < wanted && tally.positions > 30 * wanted, "{tally:?}");
}
