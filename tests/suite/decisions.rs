//! `State`: games played in place, one decision at a time.

use std::collections::HashMap;

use gambol::{Action, Game, Gesture, Node, Position, State};
use rand::seq::IndexedRandom;

use crate::support::*;

fn offered(state: &mut State) -> Vec<(String, Action)> {
    let mut actions = Vec::new();
    state.actions(&mut actions).unwrap();
    let describe = |action| (state.describe(action).unwrap().text().to_owned(), action);
    let mut offered: Vec<_> = actions.into_iter().map(describe).collect();
    offered.sort_by_key(|(text, action)| (text.clone(), action.variant()));
    offered
}

/// The state after the actions with these texts.
fn decided(position: &Position, texts: &str) -> State {
    let mut state = position.state().unwrap();
    for text in texts.split_whitespace() {
        let (_, action) =
            offered(&mut state).into_iter().find(|(known, _)| known == text).expect(text);
        state.apply(action).unwrap();
    }
    state
}

fn next(position: &Position, texts: &str) -> String {
    let offered = offered(&mut decided(position, texts));
    offered.into_iter().map(|(text, _)| text).collect::<Vec<_>>().join(" ")
}

fn rank(steps: &str, board: &str) -> Position {
    let rules = format!(
        "board 6x1; players White, Black; piece Man {{ moves W }}; turn of White {{ {steps} }}; turn of Black {{ pass }}"
    );
    parse(&rules).position(&format!("{board} w")).unwrap()
}

#[test]
fn an_action_is_offered_only_if_its_turn_can_be_finished() {
    assert_eq!(next(&rank("move; move self; require any self in e1", "2M3"), ""), "c1d1");
    let greedy = rank("move; move self; maximise count(captured)", "1mM1mm");
    assert_eq!([next(&greedy, ""), next(&greedy, "c1d1")], ["c1b1 c1d1", "d1e1"]);
    let fallback = |board| rank("{ move; move self; require any captured } otherwise pass", board);
    assert_eq!([next(&fallback("2M1m1"), ""), next(&fallback("2M2m"), "")], ["c1d1", "pass"]);
    // Only the second move has to end the check, so the first must leave some way to.
    let checked = parse("extends \"chess\"; turn { move Pawn; move Pawn }")
        .position("4k3/8/8/8/r6K/8/1P5P/8 w")
        .unwrap();
    assert_eq!(
        [next(&checked, ""), next(&checked, "b2b3"), next(&checked, "h2h3")],
        ["b2b3 b2b4 h2h3", "b3a4 b3b4", "b2b4"]
    );
}

#[test]
fn a_turn_that_may_go_on_has_an_action_that_ends_it() {
    let start = rank("move; optionally move self by rW", "4M1");
    assert_eq!(next(&start, "e1d1"), "d1e1 end");
    let (ended, cornered) = (decided(&start, "e1d1 end"), decided(&start, "e1f1"));
    assert_eq!((ended.node(), cornered.node()), (Node::Player(1), Node::Player(1)));
    assert_eq!(ended.position().unwrap().history()[0].text(), "e1d1");
    assert!(decided(&start, "e1d1").position().unwrap().history().is_empty());
}

#[test]
fn the_view_shows_each_decision_and_its_effects() {
    let start =
        rank("move; capture enemy in beside(self); optionally { remove own; place Man }", "M1m2m");
    let mut state = start.state().unwrap();
    let action = offered(&mut state)[0].1;
    let told = state.describe(action).unwrap();
    assert_eq!(
        (told.gesture(), told.from(), told.to(), told.victims()),
        (Gesture::Move, &[0][..], &[1][..], &[2][..])
    );
    state.apply(action).unwrap();
    let pieces: Vec<_> =
        state.view().pieces().iter().map(|piece| (piece.squares()[0], piece.owner())).collect();
    assert_eq!(pieces, [(1, Some(0)), (5, Some(1))]);
}

#[test]
fn chains_with_the_same_ends_share_a_number_and_differ_in_variant() {
    let position = at("english-draughts", "8/8/8/2m1m3/8/2m1m3/3M4/8 w");
    let mut state = position.state().unwrap();
    let [(_, left), (_, right)] = offered(&mut state)[..] else {
        panic!("{}", next(&position, ""))
    };
    assert_eq!((left.number(), [left.variant(), right.variant()]), (right.number(), [0, 1]));
    assert_ne!(state.describe(left).unwrap().victims(), state.describe(right).unwrap().victims());
}

#[test]
fn an_illegal_action_changes_nothing() {
    let start = Game::load("chess").unwrap().start();
    let (mut state, opening) =
        (decided(&start, "e2e4"), start.parse_move("d2d4").unwrap().actions()[0]);
    let key = state.key();
    assert!(state.apply(opening).is_err() && state.describe(opening).is_err());
    assert_eq!(
        (state.key(), state.action(opening.number()).unwrap(), state.action(usize::MAX).unwrap()),
        (key, None, None)
    );
}

#[test]
fn a_state_knows_the_play_before_it() {
    let position = after(&Game::load("chess").unwrap().start(), "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6");
    let mut state = decided(&position, "f3g1 f6g8");
    assert_eq!(state.node(), Node::Over(None));
    state.undo();
    assert_eq!(state.node(), Node::Player(1));
}

#[test]
fn in_every_game_numbers_are_stable_and_decisions_add_up_to_moves() {
    for name in Game::builtin_names() {
        let (game, mut rng) = (Game::load(name).unwrap(), rng(1));
        let (mut state, mut numbers, mut keys) =
            (game.start().state().unwrap(), HashMap::new(), Vec::new());
        while keys.len() < 60 && matches!(state.node(), Node::Player(_)) {
            let offered = offered(&mut state);
            for (_, action) in offered.iter().take(20) {
                let told = state.describe(*action).unwrap();
                let placed = told
                    .piece()
                    .filter(|_| told.gesture() == Gesture::Place)
                    .map(|piece| piece.kind());
                let word = told.to().is_empty().then(|| told.text().to_owned());
                let meaning = (
                    told.from().first().copied(),
                    told.to().first().copied(),
                    placed,
                    told.promotion(),
                    word,
                );
                assert!(action.number() < game.action_count(), "{name}");
                assert_eq!(
                    *numbers.entry(action.number()).or_insert(meaning.clone()),
                    meaning,
                    "{name}"
                );
            }
            keys.push(state.key());
            assert!(keys.len() > 6 || state.clone().key() == state.key(), "{name}");
            state.apply(offered.choose(&mut rng).unwrap().1).unwrap();
        }
        let position = state.position().unwrap();
        let replayed = position
            .history()
            .iter()
            .try_fold(game.start(), |at, played| at.play_text(played.text()));
        assert_eq!(replayed.unwrap(), position, "{name}");
        assert!(state.is_mid_turn() || position.state().unwrap().view() == state.view(), "{name}");
        assert_eq!(state.clone().key(), state.key(), "{name}");
        while state.undo().is_some() {
            assert_eq!(Some(state.key()), keys.pop(), "{name}");
        }
        assert!(keys.is_empty(), "{name}");
    }
}

/// Users train on these.
#[test]
fn the_numbers_of_actions_are_fixed() {
    let number = |game: &str, text: &str| {
        let game = Game::load(game).unwrap();
        (game.start().parse_move(text).unwrap().actions()[0].number(), game.action_count())
    };
    // The end of a turn, `out` and `pass` come first.
    assert_eq!(number("tic-tac-toe", "X@b1"), (3 + 1, 3 + 2 * 9));
    assert_eq!(number("chess", "b1c3"), ((3 + 64 + 18) * 5, (3 + 64 * 64) * 5));
}

#[test]
fn play_allocates_nothing_once_a_state_has_its_buffers() {
    let variant = "board 7x7; players A, B; piece Hopper { moves NW }; setup A { Hopper on rank 1 }; setup B mirrors A
        each player wins when any own in far rank";
    for game in
        [parse(variant), Game::load("reversi").unwrap(), Game::load("elephant-hunt").unwrap()]
    {
        let (mut state, mut actions) = (game.start().state().unwrap(), Vec::new());
        let mut play = || {
            for turn in 0..40 {
                state.actions(&mut actions).unwrap();
                let Some(&action) = actions.get(turn * 7 % actions.len().max(1)) else { break };
                state.apply(action).unwrap();
            }
            std::iter::from_fn(|| state.undo()).count()
        };
        assert!(play() > 5);
        assert_eq!(
            allocation_counter::measure(|| assert!(play() > 5)).count_total,
            0,
            "{}",
            game.title()
        );
    }
}
