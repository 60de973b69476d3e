//! Holds the compiled program to the plain evaluator, position by position and decision by decision.

#[path = "../../tests/suite/inventions.rs"]
mod inventions;
mod masks;
mod quiet;

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use super::compiler::View;
use super::judge::Status;
use super::plain::{Chance, Decision, Sequel};
use super::runner::Workspace;
use super::vm::{Entry, Machine};
use super::{AnyEngine, RuleState, Runner, State, Width, with_engine};
use crate::decision::turns::{self, Follow};
use crate::decision::{
    Action, Description, Fuel, GameState, Halt, History, Judging, Node, Packed, Part, Playout, Rng,
};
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
        _ => runner.unchosen(state, status).collect(),
    };
    Some(sorted(successors.iter().map(|next| runner.pack(next))))
}

/// Whatever the plain evaluator has had the work to answer, the compiled program must answer too.
#[track_caller]
fn answer<T>(result: Result<T, Halt>) -> T {
    match result {
        Ok(answer) => answer,
        Err(halt) => panic!("only the compiled program halts, with {halt:?}"),
    }
}

/// The same, as a compiled program has them, with the status. `entry` is what the last turn has left.
fn compiled<B: Width>(
    machine: &Machine<B>,
    state: &State<B>,
    entry: &mut Entry,
) -> (Status, Vec<Packed>) {
    machine.fuel.renew();
    machine.with_position(state, |node| {
        let (is_unended, mut successors) = (machine.open(node, *entry), Vec::new());
        let status = answer(machine.status(node));
        machine.successors(node, status, &mut |next| {
            successors.push(machine.engine.pack(&next.root().state));
            true
        });
        *entry = if is_unended && status == Status::Playing {
            Entry::After(state.mover())
        } else {
            Entry::Judged
        };
        answer(machine.check(state));
        (status, sorted(successors))
    })
}

/// How many positions of a random game agreed; `None` if one took the plain evaluator too much work.
fn compare<B: Width>(runner: &Arc<Runner<B>>, seed: u64, turns: usize) -> Option<usize> {
    let (mut rng, workspace) = (Rng::new(seed), Workspace::default());
    let (mut state, mut entry) = (runner.state(&runner.rules.start), Entry::Judged);
    for turn in 0..turns {
        let judging = Judging::seen(if turn % 16 == 15 { 2 } else { 1 });
        let place = || format!("{:?}", runner.arrangement(&state));
        let status = runner.status(&state, judging, &Fuel::new()).ok()?;
        let plain = specified(runner, &state, status)?;

        let machine = Machine { judging, ..runner.machine(View::Turns, &workspace) };
        let (found, successors) = compiled(&machine, &state, &mut entry);
        assert_eq!(found, status, "{}", place());
        assert!(
            successors == plain,
            "{} turns against the plain {} at {}",
            successors.len(),
            plain.len(),
            place()
        );
        if status == Status::Playing {
            let drawn = machine.with_position(&state, |node| {
                machine.open(node, Entry::Unjudged);
                let mut next = node.frames[0].clone();
                (node.throw.is_none() && machine.draw(node, &mut rng, &mut next))
                    .then_some(next.state)
            });
            let is_throw = Chance::awaited(runner, &state, &Fuel::new()).is_some();
            let is_legal = drawn.map_or(is_throw, |next| plain.contains(&runner.pack(&next)));
            assert!(
                is_legal || machine.check(&state) == Err(Halt::TooMany),
                "a random turn at {}",
                place()
            );
        }

        let decided = &mut RuleState::new(runner, &state);
        let node = answer(decided.node(judging));
        assert_eq!(node.ending(), status.ending(), "{}", place());
        if turn % 4 == 0 {
            let named = answer(turns::list(decided, &Follow::All, usize::MAX));
            assert!(
                sorted(named.into_iter().map(|turn| turn.after)) == plain,
                "decisions at {}",
                place()
            );
        }
        if status == Status::Playing {
            let chance = Chance::awaited(runner, &state, &Fuel::new());
            assert_eq!(node == Node::Chance, chance.is_some(), "{}", place());
            match chance {
                Some(chance) => throw_alike(runner, &chance, decided, &mut rng)?,
                None => decide_alike(runner, decided, &mut rng, &place)?,
            }
            assert!(plain.contains(&decided.pack()), "{}", place());
        }
        match rng.choose(&plain) {
            Some(next) => state = runner.unpack(next),
            None if judging.occurrences > 1 => {}
            None => return Some(turn + 1),
        }
    }
    Some(turns)
}

fn in_order(mut actions: Vec<Action>) -> Vec<Action> {
    actions.sort_by_key(|action| (action.number, action.variant));
    actions
}

fn throw_alike<B: Width>(
    runner: &Runner<B>,
    chance: &Chance<B>,
    compiled: &mut RuleState<B>,
    rng: &mut Rng,
) -> Option<()> {
    let mut actions = Vec::new();
    answer(compiled.actions(&mut actions));
    assert_eq!(actions, chance.actions(runner).collect::<Vec<_>>());
    let action = *rng.choose(&actions)?;
    assert_eq!(compiled.weight(action), chance.result(runner, action).unwrap().1);
    assert_eq!(*compiled.describe(action).unwrap().text, *chance.text(runner, action).unwrap());
    answer(compiled.apply(action));
    assert_eq!(*compiled.position(), chance.after(runner, action, &Fuel::new()).ok()?);
    Some(())
}

/// All that a player is told of an action.
fn told(Description { parts, captured, prompt, word_prompt, .. }: &Description) -> String {
    let parts: Vec<&Part> = parts.iter().collect();
    format!("{parts:?} {captured:?} {prompt:?} {word_prompt:?}")
}

/// Plays one random turn, each of whose decisions must be the plain evaluator's.
fn decide_alike<B: Width>(
    runner: &Runner<B>,
    compiled: &mut RuleState<B>,
    rng: &mut Rng,
    place: &dyn Fn() -> String,
) -> Option<()> {
    let (fuel, mut listed, mut so_far) = (&Fuel::new(), Vec::new(), String::new());
    let mut plain = Decision::first(runner, compiled.position(), fuel).ok()?;
    loop {
        let actions = in_order(plain.actions(runner, fuel).ok()?);
        answer(compiled.actions(&mut listed));
        listed = in_order(listed);
        assert_eq!(listed, actions, "after `{so_far}` at {}", place());
        assert!(actions.windows(2).all(|pair| pair[0] != pair[1]), "{}", place());
        assert!(actions.iter().all(|it| it.number() < runner.info.action_count), "{}", place());
        assert!(
            actions.contains(&answer(compiled.random_action(rng, &mut Vec::new()))),
            "{}",
            place()
        );
        // The plain evaluator's actions have no hint of their places.
        let action = [&actions, &listed][rng.below(2)][rng.below(actions.len())];
        let described = answer(compiled.describe(action));
        so_far += &format!("{} ", described.text);
        let expected = plain.describe(runner, fuel, action).ok()?;
        assert_eq!(told(&described), told(&expected), "`{so_far}` at {}", place());
        answer(turns::play(compiled, &[action]));
        let (shown, next) = match plain.after(runner, fuel, action).ok()? {
            Sequel::NextTurn(state) => (state, None),
            Sequel::NextDecision(shown, next) => (shown, Some(next)),
        };
        assert_eq!(compiled.is_mid_turn(), next.is_some(), "`{so_far}` at {}", place());
        // Between two endings that read alike, the move may be shown as made or not.
        if next.as_ref().is_none_or(Decision::has_choices) {
            assert_eq!(compiled.view(), runner.arrangement(&shown), "`{so_far}` at {}", place());
        }
        let Some(next) = next else { return Some(()) };
        plain = next;
    }
}

#[test]
fn shipped_games() {
    for name in Game::builtin_names() {
        for seed in 0..8 {
            println!("{name}");
            let compared = with_engine!(engine_of(&Game::load(name).unwrap()), engine => compare(engine, seed, 200));
            assert!(compared > Some(2), "{name}");
        }
    }
}

#[test]
fn the_rule_files_of_tests_and_benchmarks() {
    let mut skipped = Vec::new();
    let releases = std::fs::read_dir("tests/released").unwrap();
    let released = releases.map(|it| it.unwrap().path().join("rules")).filter(|it| it.is_dir());
    for folder in released.chain(["benches/rules/rewrites".into()]) {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.extension().is_some_and(|it| it == "game") {
                println!("{}", path.display());
                let game = Game::load(path.to_str().unwrap()).unwrap();
                let compared = with_engine!(engine_of(&game), it => compare(it, 0, 40));
                skipped.extend(compared.is_none().then(|| path.file_stem().unwrap().to_owned()));
            }
        }
    }
    assert_eq!(skipped, [""; 0]);
}

#[test]
fn the_manner_of_a_move_that_is_not_open_is_not_worked_out() {
    for when in ["any beside(self) in enemy", "count(own) > 1"] {
        let rules = format!(
            "board 26x26; players Red, Blue; setup each {{ Man on own a1 }}
            define heavy = each one in board where 0 < sum two in board: sum three in board: distance(two, one + three)
            piece Man {{ moves mW; moves mR through heavy when {when} }}"
        );
        assert_eq!(Game::parse(&rules).unwrap().start().moves().unwrap().len(), 2, "{when}");
    }
}

/// Pearson's statistic, in standard deviations above its mean, for draws that should be uniform.
fn unevenness<T: Ord>(possible: &[T], mut draw: impl FnMut() -> T) -> f64 {
    let mut counts = std::collections::BTreeMap::new();
    possible.iter().for_each(|it| counts.entry(it).or_insert([0.0; 2])[0] += DRAWS_EACH as f64);
    for _ in 0..DRAWS_EACH * possible.len() {
        counts.get_mut(&draw()).expect("only what is legal is drawn")[1] += 1.0;
    }
    let statistic: f64 = counts.values().map(|[due, drawn]| (drawn - due).powi(2) / due).sum();
    let freedom = counts.len() as f64 - 1.0;
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

const DRAWS_EACH: usize = 300;

/// Each has first choices with different numbers of turns after them, or none.
const UNEVEN_TURNS: &[&str] = &[
    "move; require no self in file b",
    "move; place Man on reach(self, along R)",
    "either move or { place Man on rank 3; optionally remove one of enemy }",
    "either move or move Man in file a or { pass; add 1 to score } or pass",
    "move; optionally { move self; optionally move self }",
    "choose n in 1 to 3; say n; move; require count(self in rank 3) < n",
    "move; either {} or { say twice; add 1 to score; move }; maximise min(score, 1)",
    "either move or { move; place Man on rank 4 } or { move Man in file a; optionally add 1 to score }",
    "move; if any self in file a { maximise highest rank(self) }",
];

fn uneven_game(turn: &str) -> Game {
    let rules = format!(
        "board 4x4; players Red, Blue; counter score; piece Man {{ moves R2 }}\n\
         setup Red {{ Man on a1 c2 }}; setup Blue {{ Man on b4 d4 }}; turn {{ {turn} }}\n\
         draw when repeated 9 times"
    );
    Game::parse(&rules).unwrap_or_else(|error| panic!("{turn}: {error}"))
}

fn unevenness_of_turns<B: Width>(runner: &Runner<B>) -> f64 {
    let (start, workspace) = (runner.state(&runner.rules.start), Workspace::default());
    let (machine, mut playout) =
        (runner.machine(View::Turns, &workspace), Playout::new(Rng::new(1), History::new([]), 1));
    let (turns, last) = (specified(runner, &start, Status::Playing).unwrap(), RefCell::new(None));
    // A playout shows each position to this, if the rules mind repetition.
    let key = |state: &State<B>| last.replace(Some(runner.pack(state))).map_or(0, |_| 1);
    unevenness(&turns, || {
        playout.history.truncate(0);
        machine.play_out(&start, &mut playout, &key).unwrap();
        last.take().unwrap()
    })
}

#[test]
fn playouts_are_uniform_over_whole_turns() {
    for turn in UNEVEN_TURNS {
        let unevenness = with_engine!(engine_of(&uneven_game(turn)), it => unevenness_of_turns(it));
        assert!(unevenness < 4.0, "{turn}: {unevenness}");
    }
}

#[test]
fn playouts_are_uniform_where_some_captures_are_barred() {
    let rules = "board 4x4; players Red, Blue; draw when repeated 9 times
        piece Man { moves K; capturable when any self in file b }
        setup Red { Man on b2 }; setup Blue { Man on a1-c1 a2 c2 a3 b3 }";
    let unevenness =
        with_engine!(engine_of(&Game::parse(rules).unwrap()), it => unevenness_of_turns(it));
    assert!(unevenness < 4.0, "{unevenness}");
}

#[test]
fn a_playout_lists_the_placings_of_a_game_that_has_no_conditions() {
    let mut state = Game::load("havannah").unwrap().start().game_state();
    let playout = Playout::new(Rng::new(1), History::new([]), 600);
    let mut playout = Playout { placings: Some(Vec::new()), ..playout };
    let ending = turns::play_out(&mut *state, &mut playout).unwrap();
    for (player, number) in playout.placings.unwrap() {
        assert!(state.node(Judging::TIMELESS).unwrap() == Node::Player(player));
        state.apply(Action::new(number)).unwrap();
    }
    assert!(ending.is_some() && state.node(Judging::TIMELESS).unwrap().ending() == ending);
}

#[test]
fn random_actions_are_uniform_over_a_decision() {
    for turn in UNEVEN_TURNS {
        let (mut state, mut rng, mut actions) =
            (uneven_game(turn).start().game_state(), Rng::new(1), Vec::new());
        state.node(Judging::TIMELESS).unwrap();
        state.actions(&mut actions).unwrap();
        let name = |action: Action| (action.number, action.variant);
        let possible: Vec<_> = actions.iter().copied().map(name).collect();
        let unevenness =
            unevenness(&possible, || name(state.random_action(&mut rng, &mut actions).unwrap()));
        assert!(unevenness < 4.0, "{turn}: {unevenness}");
    }
}

#[test]
fn a_draw_by_decisions_is_seen_to_be_uneven_over_turns() {
    let (mut state, mut rng) = (uneven_game(UNEVEN_TURNS[2]).start().game_state(), Rng::new(1));
    state.node(Judging::TIMELESS).unwrap();
    let turns: Vec<_> = turns::list(&mut *state, &Follow::All, usize::MAX)
        .unwrap()
        .into_iter()
        .map(|it| it.after)
        .collect();
    let unevenness = unevenness(&turns, || {
        let turn = turns::finish_at_random(&mut *state, &mut rng).unwrap();
        state.trying(|state| turns::play(state, &turn).map(|()| state.pack())).unwrap()
    });
    assert!(unevenness > 20.0, "{unevenness}");
}

#[test]
fn invented_games() {
    let wanted = std::env::var("PROPTEST_CASES").map_or(2000, |cases| cases.parse().unwrap());
    let too_hard = std::cell::Cell::new(0);
    let tally = inventions::try_games(wanted, |rules, seed| {
        let game = Game::parse(rules).ok()?;
        let compared = with_engine!(engine_of(&game), engine => compare(engine, seed, 60));
        too_hard.set(too_hard.get() + usize::from(compared.is_none()));
        compared
    });
    assert!(too_hard.get() < wanted / 20, "{too_hard:?}");
    assert_eq!(tally.games, wanted, "{tally:?}");
    assert!(tally.skipped < wanted && tally.positions > 30 * wanted, "{tally:?}");
}
