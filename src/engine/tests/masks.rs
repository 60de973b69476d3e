//! Tests on what is around a square, in the ways that authors write them.

use super::{compare, engine_of};
use crate::Game;
use crate::engine::compiler::View;
use crate::engine::runner::Workspace;
use crate::engine::vm::Entry;
use crate::engine::{Runner, Width, with_engine};

/// Each is known for every square before a piece is placed.
const AFTER_LANDING: &[&str] = &[
    "require any beside(self) in own",
    "require no pieces in beside(self, along K)",
    "require any self in rank 1 + above(pieces)",
    "require no self in lines(own, 3)",
    "require no self in lines(Man, 2, along W) or any self in lines(pieces, 4)",
    "require all beside(self) in empty + enemy",
    "require (own in beside(self)) = nothing",
    "require count(own in beside(self, along K)) < 2",
    "require 2 = count(empty in beside(self)) or count(enemy in beside(self, along N)) > 1",
    "require any reach(self, along R2) in enemy except file a",
    "require no enemy in reach(self, empty, along fRfB)",
    "require any self in reach(own, along fRfB)",
    "require any flanked(enemy, own, self)",
    "let row = flanked(enemy, self, own); require count(row) > 0; flip row",
    "let row = flanked(enemy, self, own); flip row; require any row",
    "let near = beside(self); let foes = enemy in near; require no foes and any empty in near",
    "let is_near = any own in beside(self); require not is_near",
    "let seen = reach(self, empty, along Q); if any enemy Rook in seen { require no }",
    "if any self in flanking(own, enemy) { add 1 to score } else { require no self in lines(own, 3) }",
];

const WITH_CHOICES: &[&str] = &[
    "choose it in empty; require no own in beside(it); place Man on it",
    "choose it in empty; let near = beside(it); require count(own in near) = 1; place Man on it",
    "choose it in empty; place Man on it; require no own in beside(it)",
    "place Man on each it in empty where count(own in beside(it)) < 2",
];

/// A mask would be wrong for each of these, or a test that was moved up.
const NEAR_MISSES: &[&str] = &[
    "flip enemy in beside(self); require any enemy in beside(self, along K)",
    "let near = own in beside(self); remove near; require no own in beside(self, along K)",
    "let near = beside(self); set near to beside(near); require any own in near except self",
    "add 1 to score; require score < 4 or no own in beside(self)",
    "require count(pieces in reach(self, along R)) = 2",
    "require any flanked(pieces, self, own)",
];

fn game(board: &str, turn: &str) -> Game {
    let rules = format!(
        "board {board}; players Red, Blue; counter score; stuck players pass
        piece Man {{ moves K }}; piece Rook {{ moves mR }}
        setup Red {{ Man on b2 c3; Rook on a1 d2 }}; setup Blue {{ Man on b3 c2; Rook on d4 a4 }}
        turn {{ {turn} }}"
    );
    Game::parse(&rules).unwrap_or_else(|error| panic!("{rules}: {error}"))
}

#[test]
fn masks_change_no_move() {
    let steps = ["place Man", "move", "either place Rook or move", "move enemy"];
    let tests = AFTER_LANDING.iter().chain(NEAR_MISSES);
    let turns = tests.flat_map(|test| steps.map(|step| format!("{step}; {test}")));
    for turn in turns.chain(WITH_CHOICES.iter().map(|it| it.to_string())) {
        for board in ["5x5", "4x4 wraps", "6x5 without c1 e3", "12x12"] {
            println!("{board}: {turn}");
            let game = game(board, &turn);
            assert!(with_engine!(engine_of(&game), it => compare(it, 0, 20)).is_some());
        }
    }
}

/// Whether the first position has moves, and none need be played to know that it is legal.
fn is_masked(board: &str, turn: &str) -> bool {
    fn are_sure<B: Width>(runner: &Runner<B>) -> bool {
        let workspace = Workspace::default();
        let machine = runner.machine(View::Turns, &workspace);
        machine.with_position(&runner.state(&runner.rules.start), |node| {
            machine.open(node, Entry::Unjudged);
            node.offers.total() > 0 && node.offers.are_turns()
        })
    }
    with_engine!(engine_of(&game(board, turn)), it => are_sure(it))
}

#[test]
fn a_test_on_what_is_around_a_square_becomes_a_mask() {
    let placings = AFTER_LANDING.iter().map(|test| format!("place Man; {test}"));
    for turn in placings.chain(WITH_CHOICES.iter().map(|it| it.to_string())) {
        assert!(is_masked("6x6", &turn), "{turn}");
    }
    assert!(is_masked("6x6", "move Rook; require count(enemy in beside(self)) < 1"));
    assert!(is_masked("6x6", "move Rook; require no self in lines(own Rook, 3)"));
    assert!(is_masked("6x6 wraps", "place Man; require no own in beside(self)"));
    // A ray that comes round could meet the piece itself.
    assert!(!is_masked("6x6 wraps", "place Man; require no own in reach(self, along R)"));
}
