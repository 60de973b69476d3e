//! Moves that are judged for check without being played: by provisos, and where a kind is a stray.

use super::{compare, engine_of};
use crate::Game;
use crate::engine::compiler::View;
use crate::engine::runner::Workspace;
use crate::engine::vm::Entry;
use crate::engine::{Runner, Width, with_engine};

/// Each is known to allow most quiet moves, without playing them.
const KEPT: &[&str] = &[
    "require no own King in attacked by enemy",
    "require any own King except attacked by enemy",
    "require count((own King + c3 + d4) in attacked by enemy) < 3",
    "require not all (c3 + b4) in attacked by enemy",
    "require no own Pawn in attacked by enemy or no own King in attacked by enemy",
    "let blast = beside(self, along K) except Pawn; if any captured { remove self + blast }
     require any own King and (no enemy King or no own King in attacked by enemy)",
    "let danger = attacked by enemy; let king = own King; require no king in danger",
    "let is_checked = any own King in attacked by enemy; require not is_checked",
    "if no captured { add 1 to score; require no own King in attacked by enemy }",
];

/// Each reads something more that a quiet move changes.
const NEAR_MISSES: &[&str] = &[
    "require no enemy King in attacked by own",
    "require no self in attacked by enemy",
    "require no own in attacked by enemy or any self in file a",
    "let mine = beside(self); require no own King in attacked by enemy in mine",
    "add 1 to score; require score < 4 or no own King in attacked by enemy",
    "remove own Pawn in beside(self); require no own King in attacked by enemy",
    "require count(attacked by enemy) < 20",
];

fn game(board: &str, turn: &str) -> Game {
    let rules = format!(
        "board {board}; players Red, Blue; counter score; stuck players pass
        piece King {{ moves K }}; piece Rook {{ moves R }}; piece Cannon {{ moves mR cpR }}
        piece Horse {{ moves afsW }}; piece Pawn {{ moves fmW fceF ifmnD }}
        setup each {{ King on own c1; Rook on own a1; Cannon on own e1; Horse on own d1; Pawn on own b2 e2 }}
        turn {{ {turn} }}"
    );
    Game::parse(&rules).unwrap_or_else(|error| panic!("{rules}: {error}"))
}

#[test]
fn provisos_change_no_move() {
    let steps = ["move", "either place Horse on near 2 ranks or move", "either move or move enemy"];
    for test in KEPT.iter().chain(NEAR_MISSES) {
        for (step, seed) in steps.into_iter().zip(0..) {
            for board in ["6x6", "5x6 wraps", "9x8"] {
                println!("{board}: {step}; {test}");
                let game = game(board, &format!("{step}; {test}"));
                assert!(with_engine!(engine_of(&game), it => compare(it, seed, 60)).is_some());
            }
        }
    }
}

/// Their captures are beyond the tables of threats.
const STRAYS: &[&str] = &[
    "gQ",
    "Q when count(own) > 3",
    "Q through own",
    "cafmK mQ",
    "icR mK",
    "jD mW",
    "mW; chains cafmW",
    "R to beside(enemy)",
];

#[test]
fn strays_change_no_move() {
    for (moves, seed) in STRAYS.iter().zip(0..) {
        for board in ["6x6", "5x6 wraps", "5x5 with inner edges"] {
            for check in ["; royal }", &format!("}}; turn {{ move; {} }}", KEPT[0])] {
                let rules = format!(
                    "board {board}; players Red, Blue; piece Rook {{ moves R }}; piece Odd {{ moves {moves} }}
                    setup each {{ King on own c1; Rook on own a1 b2; Odd on own e1 d2 }}
                    piece King {{ moves K {check}"
                );
                println!("{rules}");
                let game = Game::parse(&rules).unwrap();
                for seed in [seed, seed + 100, seed + 200] {
                    assert!(with_engine!(engine_of(&game), it => compare(it, seed, 60)).is_some());
                }
            }
        }
    }
}

/// Each has a quiet move that is illegal, for a reason that is easy to miss. With a depth, and its perft.
const TRAPS: &[(&str, u32, u64)] = &[
    // A neutral piece makes room for a big one.
    (
        "board 6x6; players Red, Blue; piece Stone { moves mW }; piece Giant { size 2x2; moves W }
         setup Red { King on e3 }; setup Blue { Giant on c3-d4 }; setup neutral { Stone on e4 }
         turn { move neutral Stone; require is_safe }",
        1, 0,
    ),
    // A fence cuts a line without standing on it.
    (
        "board 3x3 with inner edges; players Red, Blue; piece Fence { lies on edges }
         setup Red { King on a1 }; setup Blue { Rook on a3 }
         turn { place Fence on edges(a2); require not is_safe }",
        1, 1,
    ),
    // Each of two enemies pins a rook.
    (
        "board 5x5; players Red, Blue, Green
         setup Red { King on a1; Rook on a2 b1 }; setup Blue { Rook on a3 }; setup Green { Rook on c1 }
         turn { move Rook; require is_safe }",
        1, 2,
    ),
    // The pinning piece takes only kings.
    (
        "board 5x5; players Red, Blue; piece Hunter { moves cR to enemy King }
         setup Red { King on a1; Man on a2 }; setup Blue { Hunter on a5 }
         turn { move Man; require is_safe }",
        1, 1,
    ),
    // The attacker is uncovered.
    (
        "board 5x5; players Red, Blue; setup Blue { Rook on a5 }; setup Red { King on a1; Man onto a5 }
         turn { move top 1 of own Man; require is_safe }",
        1, 1,
    ),
    // A piece steps onto the square where an attack en passant would land.
    (
        "board 5x6; players Red, Blue, Green facing left; piece Pawn { moves ifmnD }; piece Taker { moves ceK }
         setup Red { Pawn on a2 }; setup Blue { Man on b3; Taker on b4 }; setup Green { Taker on b2 }
         turn { move; require any own Pawn or any Pawn of Red in attacked by Green }",
        2, 1,
    ),
];

#[test]
fn provisos_let_no_illegal_move_through() {
    let common = "piece King { moves K }; piece Rook { moves R }; piece Man { moves mW }
        define is_safe = no own King in attacked by enemy";
    for (rules, depth, count) in TRAPS {
        let game = Game::parse(&format!("{rules}\n{common}")).unwrap();
        let found = game.start().perft(*depth).unwrap();
        assert_eq!(found, *count, "{rules}");
        assert!(with_engine!(engine_of(&game), it => compare(it, 0, 2)).is_some());
    }
}

/// How many of the first position's moves are counted without being played.
fn unplayed(turn: &str) -> u32 {
    fn count<B: Width>(runner: &Runner<B>) -> u32 {
        let (workspace, mut unplayed) = (Workspace::default(), 0);
        let machine = runner.machine(View::Turns, &workspace);
        machine.with_position(&runner.state(&runner.rules.start), |node| {
            machine.open(node, Entry::Unjudged);
            for batch in &node.offers.batches {
                unplayed += machine.assured(&node.frames[0], batch, &mut None).count();
            }
        });
        unplayed
    }
    with_engine!(engine_of(&game("8x8", turn)), it => count(it))
}

#[test]
fn a_quiet_move_off_the_lines_of_attack_is_not_tried() {
    // The rook can go to the seven other squares of its file, and to b1.
    assert_eq!(unplayed(&format!("move Rook; {}", KEPT[0])), 8);
    assert_eq!(unplayed(&format!("move King; {}", KEPT[0])), 0);
    for test in KEPT {
        assert!(unplayed(&format!("move; {test}")) > 6, "{test}");
    }
}
