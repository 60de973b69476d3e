//! Holds the compiled program to the plain evaluator, position by position and decision by decision.

#[path = "../../tests/suite/inventions.rs"]
mod inventions;

use std::any::Any;
use std::sync::Arc;

use super::compiler::View;
use super::judge::Status;
use super::plain::{Chance, Decision, Sequel};
use super::runner::Workspace;
use super::vm::{Entry, Machine};
use super::{AnyEngine, Fuel, RuleState, Runner, State, Width, with_engine};
use crate::decision::turns::{self, Follow};
use crate::decision::{Action, Description, GameState, Judging, Node, Packed, Part, Rng};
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

/// The same, as a compiled program has them, with the status. `entry` is what the last turn has left.
fn compiled<B: Width>(
    machine: &Machine<B>,
    state: &State<B>,
    entry: &mut Entry,
) -> Option<(Status, Vec<Packed>)> {
    machine.fuel.renew();
    machine.with_position(state, |node| {
        let (is_quiet, mut successors) = (machine.open(node, *entry), Vec::new());
        let status = machine.status(node).ok()?;
        machine.successors(node, status, &mut |next| {
            successors.push(machine.engine.pack(&next.root().state));
            true
        });
        *entry = if is_quiet && status == Status::Playing {
            Entry::After(state.mover())
        } else {
            Entry::Judged
        };
        machine.check(state).ok().map(|()| (status, sorted(successors)))
    })
}

/// How many positions of a random game agreed; `None` if one took too much work to compare.
fn compare<B: Width>(runner: &Arc<Runner<B>>, seed: u64, turns: usize) -> Option<usize> {
    let (mut rng, workspace) = (Rng::new(seed), Workspace::default());
    let (mut state, mut entry) = (runner.state(&runner.rules.start), Entry::Judged);
    for turn in 0..turns {
        let judging = Judging::seen(if turn % 16 == 15 { 2 } else { 1 });
        let place = || format!("{:?}", runner.arrangement(&state));
        let status = runner.status(&state, judging, &Fuel::new()).ok()?;
        let plain = specified(runner, &state, status)?;

        let machine = Machine { judging, ..runner.machine(View::Turns, &workspace) };
        let (found, successors) = compiled(&machine, &state, &mut entry)?;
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
            assert!(is_legal || machine.fuel.is_spent(), "a random turn at {}", place());
        }

        let decided = &mut RuleState::new(runner, &state);
        let node = decided.node(judging).ok()?;
        assert_eq!(node.ending(), status.ending(), "{}", place());
        if turn % 4 == 0 {
            let named = turns::list(decided, &Follow::All, usize::MAX).ok()?;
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
    compiled.actions(&mut actions).ok()?;
    assert_eq!(actions, chance.actions(runner).collect::<Vec<_>>());
    let action = *rng.choose(&actions)?;
    assert_eq!(compiled.weight(action), chance.result(runner, action).unwrap().1);
    assert_eq!(*compiled.describe(action).unwrap().text, *chance.text(runner, action).unwrap());
    compiled.apply(action).ok()?;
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
        compiled.actions(&mut listed).ok()?;
        listed = in_order(listed);
        assert_eq!(listed, actions, "after `{so_far}` at {}", place());
        assert!(actions.windows(2).all(|pair| pair[0] != pair[1]), "{}", place());
        assert!(actions.iter().all(|it| it.number() < runner.info.action_count), "{}", place());
        assert!(
            actions.contains(&compiled.random_action(rng, &mut Vec::new()).ok()?),
            "{}",
            place()
        );
        // The plain evaluator's actions have no hint of their places.
        let action = [&actions, &listed][rng.below(2)][rng.below(actions.len())];
        let described = compiled.describe(action).ok()?;
        so_far += &format!("{} ", described.text);
        let expected = plain.describe(runner, fuel, action).ok()?;
        assert_eq!(told(&described), told(&expected), "`{so_far}` at {}", place());
        turns::play(compiled, &[action]).ok()?;
        let (shown, next) = match plain.after(runner, fuel, action).ok()? {
            Sequel::NextTurn(state) => (state, None),
            Sequel::NextDecision(shown, next) => (shown, Some(next)),
        };
        let expected = (next.is_some(), runner.arrangement(&shown));
        assert_eq!(
            (compiled.is_mid_turn(), compiled.view()),
            expected,
            "`{so_far}` at {}",
            place()
        );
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

/// `GAMBOL_RULES` may name another folder to look through.
#[test]
fn the_rule_files_of_the_tests() {
    let mut folders = vec![std::env::var("GAMBOL_RULES").unwrap_or("tests".into()).into()];
    let (mut games, mut failures) = (0, Vec::new());
    while let Some(folder) = folders.pop() {
        for path in
            std::fs::read_dir::<std::path::PathBuf>(folder).unwrap().map(|it| it.unwrap().path())
        {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == "game")
                && let Ok(game) = Game::load(path.to_str().unwrap())
            {
                let check = || {
                    (0..2).all(|seed| {
                        with_engine!(engine_of(&game), it => compare(it, seed, 80)).is_some()
                    })
                };
                println!("{}", path.display());
                match std::panic::catch_unwind(check) {
                    Ok(is_compared) => games += usize::from(is_compared),
                    Err(_) => failures.push(path),
                }
            }
        }
    }
    assert!(games > 10 && failures.is_empty(), "{games} games agree, but not {failures:?}");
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
