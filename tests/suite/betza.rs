use gambol::{Game, Position};

use crate::support::*;

fn alone(board: &str, moves: &str, on: &str, own: &str, enemy: &str) -> Position {
    let walls = |squares: &str| {
        if squares.is_empty() { String::new() } else { format!("Wall on {squares}") }
    };
    let rules = format!(
        "board {board}; players A, B; piece Man {{ moves {moves} }}; piece Wall
         setup A {{ Man on {on}; {} }}; setup B {{ {} }}",
        walls(own),
        walls(enemy)
    );
    parse(&rules).start()
}

/// The squares that a piece on e5 of a 10x10 board reaches.
fn reach(moves: &str, own: &str, enemy: &str) -> String {
    moves_from(&alone("10x10", moves, "e5", own, enemy), "").replace("e5", "")
}

#[track_caller]
fn refused(moves: &str) -> (String, usize, String) {
    let error = Game::parse(&format!("piece Man {{ moves {moves} }}\nboard 8x8; players A, B"))
        .unwrap_err();
    let first = &error.diagnostics()[0];
    (
        first.message(),
        first.column() - "piece Man { moves ".len(),
        first.hint().unwrap_or_default().into(),
    )
}

#[test]
fn directions() {
    for (moves, squares) in [
        ("fsW", "d5 e6 f5"),
        ("vW", "e4 e6"),
        ("flW", "d5 e6"),
        ("fF", "d6 f6"),
        ("lF", "d4 d6"),
        ("flF", "d6"),
        ("lfF", "d6"),
        ("brF", "f4"),
        ("vF", "d4 d6 f4 f6"),
        ("sF", "d4 d6 f4 f6"),
        ("fbF", "d4 d6 f4 f6"),
        ("fN", "d7 f7"),
        ("ffN", "d7 f7"),
        ("lN", "c4 c6"),
        ("fsN", "c6 g6"),
        ("lvN", "d3 d7"),
        ("vN", "d3 d7 f3 f7"),
        ("fbN", "d3 d7 f3 f7"),
        ("sN", "c4 c6 g4 g6"),
        ("lrN", "c4 c6 g4 g6"),
        ("fhN", "c6 d7 f7 g6"),
        ("lhN", "c4 c6 d3 d7"),
        ("lfN", "d7"),
        ("rbN", "f3"),
        ("flN", "c6"),
        ("brN", "g4"),
        ("hrN", "c6 d3 f7 g4"),
        ("hlN", "c4 d7 f3 g6"),
        ("fbsN", "c4 d7 f7 g4"),
        ("ffsN", "c4 c6 d7 f7 g4 g6"),
    ] {
        assert_eq!(reach(moves, "", ""), squares, "{moves}");
    }
}

#[test]
fn spellings_of_one_move() {
    for group in [
        "F2W2|Q2|K2|W2 F2",
        "R|WW|W0|W10|RR",
        "Q|KK|W0F0|RB",
        "NN|N0",
        "W|W W|W1|R1",
        "L|C|(1,3)",
        "J|Z",
        "smW|msW",
        "nN|afsW",
    ] {
        let reaches: Vec<String> = group.split('|').map(|moves| reach(moves, "e6", "g7")).collect();
        assert!(
            !reaches[0].is_empty() && reaches.iter().all(|squares| *squares == reaches[0]),
            "{group}: {reaches:?}"
        );
    }
}

#[test]
fn lame_leaps() {
    assert_eq!(reach("nD", "e6", "d5"), "e3 g5");
    assert_eq!(reach("fnH", "e7", ""), "");
    assert_eq!(reach("fnG", "f6", ""), "b8");
    assert_eq!(reach("fhnN", "e6", ""), "c6 g6");
    assert_eq!(reach("fnDD", "e8", ""), "e7");
    assert_eq!(reach("jD", "e6", "d5"), "c5 e7");
}

#[test]
fn cases_that_other_programs_got_wrong() {
    assert_eq!(
        moves_from(&alone("10x10", "C0", "a1", "", ""), "").replace("a1", ""),
        "b4 c7 d10 d2 g3 j4"
    );
    assert_eq!(moves_from(&alone("10x10", "(4,1)", "a1", "", ""), ""), "a1b5 a1e2");
    assert_eq!(reach("afsFafsW", "e6 f6", ""), "c4 c6 d3 d7 f3 g4 g6");
    assert_eq!(reach("fcafmF", "", "f6"), "g7");
    assert_eq!(
        after(&alone("10x10", "fcafmF", "e5", "", "f6"), "e5g7").to_string(),
        "10/10/10/6M3/10/10/10/10/10/10 b"
    );
    assert_eq!(reach("fmWfF", "", "e6 f6"), "d6 f6");
    assert_eq!(texts(&alone("14x14", "R", "a1", "", "")).len(), 26);
    assert_eq!(refused("zB").1, 1);
    assert_eq!(refused("WX").1, 2);
}

#[test]
fn hoppers() {
    assert_eq!(reach("fpR", "e6", "e9"), "e7 e8 e9");
    assert_eq!(reach("fpR3", "e7", ""), "e8");
    assert_eq!(reach("fcpR", "e6 e8", "e9"), "");
    assert_eq!(reach("gR", "e7", "c5 b5"), "b5 e8");
    assert_eq!(reach("fjR", "e6", "e8"), "e7 e8");
    assert_eq!(reach("fpafW", "e6", ""), "e7");
}

#[test]
fn legs_and_bent_riders() {
    assert_eq!(reach("fmaW", "", ""), "d6 e7 f6");
    assert_eq!(reach("fafrW", "", ""), "f7");
    assert_eq!(reach("fasW", "", ""), "d6 f6");
    assert_eq!(reach("FyafsF", "f6", "d8"), reach("[F?R]", "f6", "d8"));
    assert_eq!(reach("fr[F?R]", "h6", "f8"), "f6 f7 f8 g6");
    assert_eq!(reach("fr[F-R]", "h6", "f8"), "f7 f8 g6");
    assert_eq!(reach("fc[W?B]", "", "g8"), "g8");
    assert_eq!(moves_from(&alone("10x10", "cabW", "e5", "", "e6 d5"), ""), "e5e5xd5 e5e5xe6");
}

#[test]
fn first_moves_and_wrapping() {
    let start =
        parse("board 4x6; players A; piece Man { moves sW ifD }; setup A { Man on a1 }").start();
    assert_eq!(moves_from(&start, ""), "a1a3 a1b1");
    let returned = after(&start, "a1b1 b1a1");
    assert_eq!(
        (moves_from(&returned, "").as_str(), returned.to_string().as_str()),
        ("a1b1", "4/4/4/4/4/M3 w moved:a1")
    );
    assert_eq!(moves_from(&alone("4x4", "oW", "a1", "", ""), ""), "a1a2 a1b1 a1d1");
    assert_eq!(moves_from(&alone("4x4", "soR", "a1", "b1", ""), ""), "a1c1 a1d1");
}

#[test]
fn disputed_spellings_are_refused_with_each_reading() {
    for (moves, hint) in [
        ("fK", "write `fW`, or `fWfF` to take in the diagonals"),
        ("fQ2", "write `fR2`, or `fR2fB2` to take in the diagonals"),
        ("fsF", "write `fF` for those two diagonals, or `F` for all four"),
        ("sfN", "write `fsN` for those two leaps, or `sNfN` for both sets"),
        ("vsN", "write `N` for all eight leaps, or `vN` or `sN` for four"),
        (
            "nR",
            "write `R`, which any piece in its way stops, or a lame leap that repeats, such as `nDD`",
        ),
        ("W02", "write `W2` for a limited range, or `W0` for any distance"),
    ] {
        let (message, _, given) = refused(moves);
        assert_eq!(
            (message, given.as_str()),
            (format!("programs disagree on what `{moves}` means"), hint)
        );
    }
}

#[test]
fn every_other_fault_points_at_its_letter() {
    for (moves, column) in [
        ("WW2", 3),
        ("nC", 1),
        ("nW", 1),
        ("fqW", 2),
        ("Wf", 2),
        ("hW", 1),
        ("pW", 1),
        ("yW", 1),
        ("(0,0)", 1),
        ("W+F", 2),
        ("[F?]", 4),
        ("afsN", 2),
        ("w", 1),
    ] {
        assert_eq!(refused(moves).1, column, "{moves}: {:?}", refused(moves));
    }
}

#[test]
fn the_letters_that_xboard_swaps_draw_a_warning() {
    let warnings = alone("8x8", "L", "a1", "b2", "").game().warnings();
    assert_eq!(
        warnings[0].message(),
        "`L` is read as the camel, as Betza had it; XBoard swaps L and J"
    );
}
