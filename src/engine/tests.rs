//! Holds the fast generator and the decisions of both to the plain evaluator's whole turns, position
//! by position.

#[path = "../../tests/suite/inventions.rs"]
mod inventions;

use std::any::Any;
use std::sync::Arc;

use super::fast::{Lean, Moves};
use super::judge::Status;
use super::{AnyEngine, Fuel, Generator, RuleState, Runner, State, Width, with_engine};
use crate::decision::turns::{self, Follow};
use crate::decision::{Action, GameState, Judging, Packed, Rng};
use crate::rule_file::RuleFile;
use crate::{Game, limits};

fn engine_of(game: &Game) -> &AnyEngine {
    (game.ruleset() as &dyn Any).downcast_ref::<RuleFile>().unwrap().engine()
}

fn sorted(positions: impl IntoIterator<Item = Packed>) -> Vec<Packed> {
    let mut positions: Vec<_> = positions.into_iter().collect();
    positions.sort_unstable();
    positions
}

/// The position after each legal turn; `None` if that takes too much work to find.
fn specified<B: Width>(
    runner: &Runner<B>,
    state: &State<B>,
    status: Status,
) -> Option<Vec<Packed>> {
    let successors: Vec<_> = match status {
        Status::Playing => runner.whole_turns(state, limits::FEW_TURNS, &Fuel::new()).ok()?,
        _ => runner.forced(state, status).into_iter().collect(),
    };
    Some(sorted(successors.iter().map(|next| runner.pack(next))))
}

/// How many positions of a random game agreed; `None` if one took too much work to compare.
fn compare<B: Width>(runner: &Arc<Runner<B>>, seed: u64, turns: usize) -> Option<usize> {
    let (mut rng, mut moves, fuel) = (Rng::new(seed), Moves::default(), &Fuel::with_shortcuts());
    let mut state = runner.state(&runner.rules.start);
    for turn in 0..turns {
        let judging = Judging::seen(if turn % 16 == 15 { 2 } else { 1 });
        let place = || format!("{:?}", runner.arrangement(&state));
        let status = runner.status(&state, judging, &Fuel::new()).ok()?;
        let ending = status.ending();
        let plain = specified(runner, &state, status)?;

        assert_eq!(runner.expand(&state, judging, &mut moves, fuel), Ok(ending), "{}", place());
        let fast = sorted(
            (0..moves.len()).map(|index| runner.pack(&runner.play(&state, &moves, index, fuel))),
        );
        assert!(
            fast == plain,
            "{} moves against the plain {} at {}",
            fast.len(),
            plain.len(),
            place()
        );

        let mut states = [Generator::Plain, Generator::Fastest]
            .map(|generator| RuleState::new(runner, state.clone(), generator));
        for decided in &mut states {
            assert_eq!(decided.node(judging).map(|node| node.ending()), Ok(ending), "{}", place());
        }
        if turn % 4 == 0 {
            let named = turns::list(&mut states[0], &Follow::All, usize::MAX).ok()?;
            assert!(
                sorted(named.into_iter().map(|turn| turn.after)) == plain,
                "decisions at {}",
                place()
            );
        }
        if ending.is_none() {
            let after = decide_alike(&mut states, &mut rng, &place)?;
            assert!(plain.contains(&after), "{}", place());
        }

        if let Some(lean) = runner.fast().lean(runner, &state) {
            let side = &lean[state.mover()];
            assert!(
                side.evident_ending(&state).is_none_or(|evident| Some(evident) == ending),
                "{}",
                place()
            );
            let choose = if side.only_places {
                Lean::random_step::<true>
            } else {
                Lean::random_step::<false>
            };
            if let Some(step) = choose(side, runner, &state, judging, &mut moves, &mut rng, fuel) {
                let mut next = state.clone();
                side.play(runner, &mut next, step);
                assert!(plain.contains(&runner.pack(&next)), "{}", place());
            }
        }
        match rng.choose(&plain) {
            Some(next) => state = runner.unpack(next),
            None if judging.occurrences > 1 => {}
            None => return Some(turn + 1),
        }
    }
    Some(turns)
}

/// Plays one random turn in both states, which must offer the same actions. Returns where it leads.
fn decide_alike<B: Width>(
    [plain, fast]: &mut [RuleState<B>; 2],
    rng: &mut Rng,
    place: &dyn Fn() -> String,
) -> Option<Packed> {
    let offered = |state: &mut RuleState<B>| {
        let mut actions = Vec::new();
        state.actions(&mut actions).ok()?;
        actions.sort_by_key(|action| (action.number, action.variant));
        Some(actions)
    };
    loop {
        let (actions, quick): (Vec<Action>, _) = (offered(plain)?, offered(fast)?);
        assert_eq!(actions, quick, "{}", place());
        assert!(actions.windows(2).all(|pair| pair[0] != pair[1]), "{}", place());
        assert!(
            actions.iter().all(|action| action.number() < plain.info().action_count),
            "{}",
            place()
        );
        // Each is given the other's, whose hint is of no use to it.
        let chosen = rng.below(actions.len());
        let texts = [plain.describe(quick[chosen]), fast.describe(actions[chosen])]
            .map(|it| it.unwrap().text);
        assert_eq!(texts[0], texts[1], "{}", place());
        turns::play(plain, &[quick[chosen]]).ok()?;
        turns::play(fast, &[actions[chosen]]).ok()?;
        assert_eq!(
            (plain.is_mid_turn(), plain.view()),
            (fast.is_mid_turn(), fast.view()),
            "{} at {}",
            texts[0],
            place()
        );
        if !plain.is_mid_turn() {
            return Some(plain.pack());
        }
    }
}

#[test]
fn shipped_games() {
    for name in Game::builtin_names() {
        for seed in 0..8 {
            let compared = with_engine!(engine_of(&Game::load(name).unwrap()), engine => compare(engine, seed, 200));
            assert!(compared > Some(2), "{name}");
        }
    }
}

/// Losing a fast path changes no result, so nothing else would notice.
#[test]
fn the_games_that_are_left_to_the_plain_evaluator() {
    let planned = |name: &&str| with_engine!(engine_of(&Game::load(name).unwrap()), engine => engine.fast().plans.iter().all(Option::is_some));
    let plain: Vec<_> = Game::builtin_names().into_iter().filter(|name| !planned(name)).collect();
    assert_eq!(
        plain.join(" "),
        "abalone backgammon dots-and-boxes fanorona go jungle kalah l-game lasca lines-of-action \
         nine-mens-morris oware pentago quoridor royal-game-of-ur surakarta tak"
    );
}

#[test]
fn invented_games() {
    let wanted = std::env::var("PROPTEST_CASES").map_or(2000, |cases| cases.parse().unwrap());
    let tally = inventions::try_games(wanted, |rules, seed| {
        let game = Game::parse(rules).ok()?;
        with_engine!(engine_of(&game), engine => compare(engine, seed, 60))
    });
    assert_eq!(tally.games, wanted, "{tally:?}");
    assert!(tally.skipped < wanted && tally.positions > 30 * wanted, "{tally:?}");
}
