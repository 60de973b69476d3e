//! Check that authors write for themselves, with `require` and `attacked`.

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
    // The rook can go to six free squares of its file, and to b1.
    assert_eq!(unplayed(&format!("move Rook; {}", KEPT[0])), 7);
    assert_eq!(unplayed(&format!("move King; {}", KEPT[0])), 0);
    for test in KEPT {
        assert!(unplayed(&format!("move; {test}")) > 6, "{test}");
    }
}
