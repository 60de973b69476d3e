//! Searches through chance; and limits, by a clock that the test moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::budget::Budget;
use super::finding::Findings;
use super::planner::Planner;
use super::{Score, Search};
use crate::decision::{
    Appraisal, Cancel, Clock, Evaluator, GameState, Halt, History, Ignorant, Judging, Limit,
    Playout, Rng, turns,
};
use crate::ruleset::tests::{Race, WORDS};
use crate::solve::tablebase::Tablebase;
use crate::solve::{Means, Root, Value};
use crate::{Game, Position, Solver};

struct ByDistance;

impl Evaluator for ByDistance {
    fn is_informed(&self) -> bool {
        true
    }

    fn appraise(
        &self,
        state: &mut dyn GameState,
        _: std::ops::Range<i32>,
    ) -> Result<Appraisal, Halt> {
        let place = |player: usize| state.view().pieces[player].anchor as i32 % 5;
        Ok(Appraisal {
            lead: 100 * (place(state.mover()) - place(state.mover() ^ 1)),
            ..Appraisal::default()
        })
    }
}

fn plan(
    mut race: Box<dyn GameState>,
    evaluator: impl Evaluator + 'static,
) -> (&'static str, Score, &'static str) {
    let budget = Budget::new(&Search::new().nodes(20_000), 1);
    let planned = Planner::new(Box::new(evaluator)).plan(
        (&mut *race, Judging::seen(1)),
        (&[], &[]),
        &budget,
        &|_| {},
    );
    let Findings { lines, method, .. } = planned.unwrap();
    (WORDS[lines[0].line[0].number()], lines[0].score, method)
}

#[test]
fn random_games_throw_by_weight() {
    // Half of the first turns are throws, and a hit wins.
    let wins_at_once = |hits| {
        let (race, mut playout) =
            (&mut *Race::at([1, 3], Some(hits)), Playout::new(Rng::new(1), History::new([]), 2));
        let mut winner = || turns::play_out(race, &mut playout).unwrap().and_then(|end| end.winner);
        (0..8000).filter(|_| winner() == Some(0)).count()
    };
    assert!((900..1100).contains(&wins_at_once(1)) && (2850..3150).contains(&wins_at_once(3)));
}

#[test]
fn monte_carlo_search_weighs_a_throw() {
    for hits in [1, 3] {
        // The other player is one from home, so only a hit wins.
        let (word, score, method) = plan(Race::at([1, 3], Some(hits)), Ignorant);
        assert_eq!((word, method), ("throw", "Monte Carlo tree search"));
        assert!(
            matches!(score, Score::Share(share) if (share - f64::from(hits) / 4.0).abs() < 0.03),
            "{score}"
        );
    }
    assert_eq!(plan(Race::at([3, 3], Some(3)), Ignorant).1, Score::Win(1));
}

#[test]
fn alpha_beta_takes_the_mean_over_a_throw_and_claims_nothing_by_luck() {
    let (word, score, method) = plan(Race::at([1, 3], Some(3)), ByDistance);
    assert_eq!((word, method), ("throw", "alpha-beta"));
    assert!(matches!(score, Score::Advantage(1..)), "{score}");
    assert!(matches!(
        plan(Race::at([1, 3], Some(1)), ByDistance),
        ("throw", Score::Advantage(..0), _)
    ));
    assert_eq!(plan(Race::at([3, 3], Some(3)), ByDistance), ("walk", Score::Win(1), "alpha-beta"));
}

#[test]
fn a_tablebase_takes_no_throw_for_a_choice() {
    let solve = |hits| {
        let means =
            &mut Means { memory: 1 << 20, limit: Limit::default(), progress: &mut |_, _| true };
        Tablebase::new(Root { state: &*Race::at([0, 1], hits), earlier: &[] }, means)
            .map(|(_, value)| value)
            .ok()
    };
    assert_eq!(solve(None), Some(Some(Value::win(1, 6))));
    assert_eq!(solve(Some(2)), None);
}

/// Each turn takes millions of steps to list, or has millions of ways to be made.
fn slow_positions() -> [Position; 4] {
    let stones = "board 19x19; players A, B; piece Stone; draw when no empty";
    [
        r#"extends "chess"; turn { move; move; move; move }"#.to_owned(),
        format!("{stones}; turn {{ place Stone; place Stone; place Stone }}"),
        format!("{stones}; turn {{ place Stone; require not can {{ place Stone; require no own }} }}"),
        "board 19x19; players A; piece Stone; turn { place Stone; place Stone; place Stone }; A wins when no empty".to_owned(),
    ]
    .map(|rules| Game::parse(&rules).unwrap().start())
}

/// A clock that goes on by a millisecond each time that it is read, and the count of those.
fn ticking(
    tick: impl Fn(u64) + Send + Sync + std::panic::RefUnwindSafe + 'static,
) -> (Clock, Arc<AtomicU64>) {
    let ticks = Arc::new(AtomicU64::new(0));
    let counted = Arc::clone(&ticks);
    let clock = Clock::new(move || {
        let now = counted.fetch_add(1, Ordering::Relaxed);
        tick(now);
        Duration::from_millis(now)
    });
    (clock, ticks)
}

#[test]
fn the_clock_is_read_in_the_middle_of_listing_moves() {
    let state = &mut *slow_positions()[2].game_state();
    let (clock, _) = ticking(|_| {});
    state.node(Judging::TIMELESS).unwrap();
    let before = state.work();
    state.set_limit(Limit::default().within(&clock, Some(Duration::from_millis(5))));
    assert_eq!(state.actions(&mut Vec::new()), Err(Halt::Stopped));
    assert!(state.work() - before < 15_000, "{}", state.work() - before);
}

#[test]
fn time_and_cancelling_end_a_search_or_a_solver_at_once() {
    for position in slow_positions() {
        for (time, cancel_at) in [(200, u64::MAX), (1 << 40, 200)] {
            let (cancel, time) = (Cancel::new(), Duration::from_millis(time));
            let timed = |cancel: &Cancel| {
                let cancel = cancel.clone();
                ticking(move |now| {
                    if now >= cancel_at {
                        cancel.cancel()
                    }
                })
            };
            let (clock, ticks) = timed(&cancel);
            let search = Search { clock, ..Search::new().time(time).threads(1).cancel(&cancel) };
            position.play(search.run(&position).unwrap().unwrap().best()).unwrap();
            assert!((100..240).contains(&ticks.load(Ordering::Relaxed)), "{ticks:?} in {position}");

            let cancel = Cancel::new();
            let ((clock, ticks), mut solver) =
                (timed(&cancel), Solver::new().memory(1 << 24).time(time).cancel(&cancel));
            solver.clock = clock;
            assert!(!solver.run(&position).unwrap().is_solved());
            assert!((100..240).contains(&ticks.load(Ordering::Relaxed)), "{ticks:?} in {position}");
        }
    }
}

#[test]
fn nodes_bound_the_work_too() {
    let position = &slow_positions()[2];
    let (state, budget) = (&mut *position.game_state(), Budget::new(&Search::new().nodes(100), 1));
    state.node(position.judging()).unwrap();
    let mut planner = Planner::new(position.game().ruleset().evaluator());
    planner.plan((state, position.judging()), (&[], &[]), &budget, &|_| {}).unwrap();
    // To list the moves once takes thirty million steps.
    assert!(state.work() < 4_000_000, "{}", state.work());
}

#[test]
fn a_long_forced_turn_takes_work_in_proportion() {
    let work = |length: u32| {
        let rules = format!(
            "board 2x1; players A, B; piece Man {{ moves W }}; counter n; setup A {{ Man on a1 }}
            turn {{ while n < {length} {{ move; add 1 to n }} }}"
        );
        let state = &mut *Game::parse(&rules).unwrap().start().game_state();
        state.node(Judging::TIMELESS).unwrap();
        assert_eq!(
            turns::finish_at_random(state, &mut Rng::new(1)).unwrap().len(),
            length as usize
        );
        state.work()
    };
    assert!(work(1600) < 5 * work(400));
}

#[test]
fn with_no_time_at_all_the_move_is_a_random_one() {
    for game in ["chess", "hex", "amazons", "klotski"] {
        let start = Game::load(game).unwrap().start();
        let cancel = Cancel::new();
        cancel.cancel();
        let best = |seed| {
            Search::new()
                .seed(seed)
                .cancel(&cancel)
                .run(&start)
                .unwrap()
                .unwrap()
                .best()
                .to_string()
        };
        let moves: std::collections::HashSet<String> = (0..20).map(best).collect();
        assert!(moves.len() > 3, "{game}: {moves:?}");
    }
}

#[test]
fn only_a_search_that_is_limited_by_time_alone_uses_several_threads() {
    let threads_used = |search: Search| {
        let (start, history) = (Race::at([0, 0], None), History::new([]));
        let place = super::budget::Place {
            start: (&*start, Judging::TIMELESS),
            begun: &[],
            history: &history,
        };
        let ids = Budget::new(&search, 1)
            .on_every_thread((&mut *start.fork(), &place), &|_, _| Ok(std::thread::current().id()));
        ids.unwrap().into_iter().collect::<std::collections::HashSet<_>>().len()
    };
    let timed = || Search::new().threads(4).time(Duration::from_secs(1));
    assert_eq!([timed(), timed().nodes(9)].map(threads_used), [4, 1]);
}
