//! Positions and rules on which Gambol is easily wrong.

use crate::support::*;

fn chess_with(lines: &str, position: &str) -> gambol::Position {
    parse(&format!("extends \"chess\"\n{lines}")).position(position).unwrap()
}

#[test]
fn a_square_crossed_in_castling_is_judged_with_the_king_on_it() {
    let facing =
        "piece King { moves K; moves cR to enemy King; royal; castles 2 squares with Rook }";
    let position = chess_with(facing, "3k4/8/8/8/8/8/8/R3K3 w Q - 0 1");
    assert_eq!(moves_from(&position, "e1"), "e1e2 e1f1 e1f2");
    let harmless = "piece Dragon { moves Q N to board except enemy King }";
    let position = chess_with(harmless, "k4d2/8/8/8/8/8/8/4K2R w K - 0 1");
    assert_eq!(moves_from(&position, "e1"), "e1d1 e1d2 e1e2 e1f1 e1f2 e1g1");
    // The king is this cannon's screen only for as long as he stays.
    let position = chess_with("piece Cannon { moves cpR5 }", "k7/8/8/8/8/8/8/c3K2R w K - 0 1");
    assert!(moves_from(&position, "e1").ends_with("e1f1 e1f2 e1g1"));
    let guarded = "piece King { moves K; royal; castles 2 squares with Rook; capturable when no self in dark }";
    let position = chess_with(guarded, "k3r3/8/8/8/8/8/8/4K2R w K - 0 1");
    assert!(moves_from(&position, "e1").ends_with("e1g1"));
}

#[test]
fn both_sides_can_castle_where_check_is_found_by_trying_turns() {
    let blast = "turn { move; if any captured { remove pieces in beside(self, along K) } }";
    let open = chess_with(blast, "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1");
    assert!(["e1c1", "e1g1"].iter().all(|castling| open.parse_move(castling).is_ok()));
    // On d1 the king would be blown up with the pawn, though nothing attacks that square.
    let mined = chess_with(blast, "k1r5/8/8/8/8/8/2P5/R3K2R w KQ - 0 1");
    assert_eq!(moves_from(&mined, "e1"), "e1e2 e1f1 e1f2 e1g1");
    let mined = chess_with(blast, "k3r3/8/8/8/8/8/4P3/4K2R w K - 0 1");
    assert!(mined.parse_move("e1g1").is_err());
}

#[test]
fn only_a_legal_capture_en_passant_tells_two_positions_apart() {
    let round_trips = "g1f3 e8e7 f3g1 e7e8 g1f3 e8e7 f3g1 e7e8";
    let pinned = after(&at("chess", "4k3/3p4/8/K3P2r/8/8/8/6N1 b - - 0 1"), "d7d5");
    assert_eq!(pinned.to_string(), "4k3/8/8/K2pP2r/8/8/8/6N1 w - d6 0 2");
    assert_eq!(
        result(&after(&pinned, round_trips)),
        "Drawn (repetition: draw when repeated 3 times)"
    );
    let free = after(&at("chess", "4k3/3p4/7r/K3P3/8/8/8/6N1 b - - 0 1"), "d7d5");
    assert_eq!(result(&after(&free, round_trips)), "none");
}

fn warnings(position: &gambol::Position) -> Vec<String> {
    position.warnings().iter().map(gambol::Diagnostic::message).collect()
}

#[test]
fn pieces_that_are_not_where_they_start_do_not_castle() {
    for (text, stray) in [("1K5R", "King on b1"), ("4K1R1", "Rook on g1")] {
        let position = at("chess", &format!("4k3/8/8/8/8/8/8/{text} w K - 0 1"));
        assert_eq!(position.to_string(), format!("4k3/8/8/8/8/8/8/{text} w - - 0 1"));
        assert_eq!(
            warnings(&position),
            [format!("there is no castling, as the {stray} is not where it starts")]
        );
    }
    let ran = run(&["show", "chess", "--position", "4k3/8/8/8/8/8/8/1K5R w K - 0 1"]);
    assert!(!ran.out.contains("b1d1") && ran.err.starts_with("warning: there is no castling"));
    let meant = at("chess", "4k3/8/8/8/8/8/8/1K5R w K - 0 1 unmoved:b1,h1");
    assert!(meant.parse_move("b1d1").is_ok() && meant.warnings().is_empty());
    assert_eq!(meant.game().position(&meant.to_string()).unwrap(), meant);
}

#[test]
fn a_position_that_play_cannot_reach_gets_a_warning() {
    let exposed = "4k3/8/8/8/8/8/8/4RK2 w - - 0 1";
    assert_eq!(
        warnings(&at("chess", exposed)),
        ["play cannot reach this position: Black is in check, and has just moved"]
    );
    assert!(at("chess", &exposed.replace('w', "b")).warnings().is_empty());
    assert!(
        chess_with("after each turn { if enemy in check { go again } }", exposed)
            .warnings()
            .is_empty()
    );
    let scenario = format!("[[scenario]]\nposition = '{exposed}'\nto_move = 'White'");
    let files = folder(&[("c.game", "extends \"chess\""), ("c.test.toml", &scenario)]);
    let ran = run_in(files.path(), &["test", "--accept"], "");
    assert!(
        ran.code == 0 && ran.err.contains("play cannot reach") && ran.err.contains("c.test.toml:2")
    );
}

#[test]
fn whatever_position_is_printed_can_be_read() {
    let pawns = "board 2x4; players White, Black; piece Queen { moves Q }
                 setup White { Pawn on a1 }; setup Black { Pawn on b3 }";
    for (rules, played, reply) in [
        ("piece Pawn { moves fmW fceF ifmnD; becomes Queen on far 2 ranks }", "a1a3", "b3a2"),
        ("piece Pawn { moves fceF ifmnD then change self to Queen }", "a1a3", "b3a2"),
        ("piece Pawn { moves fceF }; turn { either move or move by ifmnD }", "a1a3", "b3a2"),
        (
            "piece Pawn { moves fW }; clock t = turns; turn { move; subtract 5 from t }",
            "a1a2",
            "b3b2",
        ),
    ] {
        let position = after(&parse(&format!("{pawns}\n{rules}")).start(), played);
        let read = position.game().position(&position.to_string());
        assert_eq!(read.unwrap_or_else(|error| panic!("{error}")), position);
        assert!(position.parse_move(reply).is_ok(), "{rules}");
    }
    let chess = gambol::Game::load("chess").unwrap();
    assert!(chess.position("4k3/8/8/8/3pN3/8/8/4K3 b - e3 0 1").is_err());
}

#[test]
fn the_order_of_two_clocks_does_not_change_a_saved_position() {
    let clocks = ["clock elapsed = turns", "clock quiet = turns since capture"];
    let rules = |first: usize| {
        format!(
            "board 4x4; players White, Black; piece Man {{ moves W }}; {}; {}
             draw when quiet >= 10; Black wins when elapsed >= 20",
            clocks[first],
            clocks[1 - first]
        )
    };
    let files = folder(&[("clocks.game", &rules(0))]);
    let start =
        ["play", "clocks.game", "--human", "all", "--position", "3m/4/4/M3 w - - 19 1 quiet=2"];
    run_in(files.path(), &start, "save game.toml\n");
    std::fs::write(files.path().join("clocks.game"), rules(1)).unwrap();
    let resumed = gambol::Record::load(files.path().join("game.toml")).unwrap().position;
    assert_eq!(resumed.to_string(), "3m/4/4/M3 w - - 2 1 elapsed=19");
}

#[test]
fn a_first_turn_that_cannot_be_made_is_traced_to_its_step() {
    for (rules, place, why) in [
        (
            "piece Peg { moves cafmW }\nsetup A { Peg on a1 b1 }",
            (2, 7),
            "capturing a piece that is no enemy",
        ),
        (
            "piece Man; setup A { Man on a1 }\nturn { put (own Man) on c1-d1 }",
            (3, 8),
            "given 2 squares",
        ),
        (
            "piece Man; setup A { Man on a1 b1 }\nturn { put (own Man) on c1 }",
            (3, 8),
            "there are several",
        ),
        ("piece Man { moves mW }; setup A { Man on a1-d1 }", (2, 7), "other pieces block"),
        ("piece Man { moves fW }; setup A { Man on a1 }", (2, 7), "would leave the board"),
        ("piece Man { moves cW }; setup A { Man on a1 }", (2, 7), "nothing to capture"),
        ("piece Man { moves W to d1 }; setup A { Man on a1 }", (2, 7), "a condition"),
        (
            "piece Man { moves W }; setup A { Man on a1 }\nturn { move; choose it in enemy }",
            (3, 14),
            "nothing to choose",
        ),
        (
            "piece Man { moves W }; setup A { Man on a1 }\nturn { move; place Man on b1 }\ndraw when stuck",
            (3, 14),
            "has room",
        ),
        ("piece Man\nturn { require any own else \"no men\"; place Man }", (3, 8), "no men"),
    ] {
        let warnings = parse(&format!("board 4x1; players A, B\n{rules}")).warnings();
        let over = warnings
            .iter()
            .find(|found| found.message().contains("over before it starts"))
            .unwrap();
        assert!(
            (over.line(), over.column()) == place && over.hint().unwrap().contains(why),
            "{over}"
        );
    }
}

#[test]
fn a_position_whose_moves_are_each_hard_to_prove_is_played_on() {
    let rules = "board 5x5 without e3 b3 wraps vertically
players White, Black, Red facing right, Green facing right
piece King { moves ceW; royal; capturable when all self in attacked by enemy; becomes Alf on or from far 2 ranks }
piece Alf { moves pR to board except beside(enemy) then if any captured { capture pieces in beside(self) }
  may become King on far rank
  drops on near rank then require not enemy in check }
setup White { King on b2; Alf on b4; Alf on e1; 2 Alf in hand }
setup Black { King on a3; Alf on d2; Alf on a1; 1 Alf in hand }
setup Red { King on b5; Alf on e2; Alf on c1; 2 Alf in hand }
setup Green { King on d5; Alf on a2; 1 Alf in hand }
captured pieces go to captor";
    let start = "1K1K1/1A3/k4/AK1aA/a1A1A b - - 0 1 p3:b5,c1,e2 p4:a2,d5 out:w hands:AA,A,AA,A";
    let files = folder(&[("deep.game", rules)]);
    let arguments = ["play", "deep.game", "--human", "all", "--position", start];
    let ran = run_in(files.path(), &arguments, "a3a2\n");
    assert!(ran.code == 0 && ran.out.contains("Red to move."), "{}{}", ran.out, ran.err);
}

#[test]
fn a_rule_that_overruns_in_play_is_named_and_the_game_is_kept() {
    let rules = "board 3x3; players A, B; piece Man { moves W }
setup A { Man on a3 }; setup B { Man on c3 }
turn { while any Man in a2 { }; move }";
    let files = folder(&[("deep.game", rules)]);
    let play = |input| run_in(files.path(), &["play", "deep.game", "--human", "all"], input);
    let ran = play("a3a2\nsave stalled.toml\nundo\nsave earlier.toml\n");
    assert!(ran.err.contains("too much work") && ran.err.contains("deep.game:3:8"), "{}", ran.err);
    let turns =
        |save| gambol::Record::load(files.path().join(save)).unwrap().position.history().len();
    assert_eq!((ran.code, turns("stalled.toml"), turns("earlier.toml")), (0, 1, 0));
    assert_eq!(play("a3a2\n").code, 1);
}

#[test]
fn a_name_stays_with_its_square_and_a_use_after_a_move_gets_a_warning() {
    let game = |steps: &str| {
        parse(&format!(
            "board 3x1; players A, B; piece Man; piece Dog; setup A {{ Dog on a1; Man on b1 }}
             turn {{ choose p in own Man; {steps} }}"
        ))
    };
    let warns = |steps| {
        game(steps).warnings().iter().any(|found| found.message().contains("`p` names a square"))
    };
    let swapped = "move p by rW; move Dog by rW; remove p";
    assert_eq!(after(&game(swapped).start(), "b1,b1c1,a1b1").to_string(), "2M b");
    for steps in
        [swapped, "put p on c1; require any p in c1", "optionally { move Man by rW }; flip p"]
    {
        assert!(warns(steps), "{steps}");
    }
    for steps in [
        "move p by rW; move Dog by rW to p",
        "move p by rW; remove squares(p)",
        "either move p by rW or remove p",
        "move Dog by rD; remove p",
        "require can { move p by rW }; remove p",
    ] {
        assert!(!warns(steps), "{steps}");
    }
}

#[test]
fn numbers_do_not_stop_at_their_limit_in_silence() {
    let squaring =
        parse("board 1x1; players A, B; counter n = 1000; turn { pass; set n to n * n }");
    assert_eq!(
        squaring.warnings()[0].message(),
        "the counter `n` reaches 2147483647, where numbers stop"
    );
    assert!(
        after(&squaring.start(), "pass pass").diagram().ends_with("n 2147483647 (the limit)\n")
    );
    for sum in ["1 * 100000 * 100000 / 100000", "0 - 2147483647 - 2", "2147483647 + 1"] {
        let error =
            gambol::Game::parse(&format!("board 1x1; players A; counter n = {sum}")).unwrap_err();
        assert_eq!(
            error.diagnostics()[0].message(),
            "the size of this number is past the limit of 2147483647"
        );
    }
}

#[test]
fn a_counter_called_score_is_told_from_what_decides() {
    let game = |decider: &str| {
        parse(&format!(
            "board 3x1; players A, B; piece Peg; counter score for each player
             turn {{ place Peg; add 5 to score }}; most {decider} wins when no empty"
        ))
    };
    let tally =
        |decider| after(&game(decider).start(), "a1").diagram().lines().nth(2).unwrap().to_owned();
    assert_eq!(
        [tally("count(own)"), tally("score")],
        ["A: score 5, deciding score 1", "A: score 5"]
    );
    assert!(
        gambol::testing::snapshot(&game("count(own)"))
            .unwrap()
            .contains("\nA: score 0\nB: score 0\n")
    );
}

#[test]
fn otherwise_may_follow_any_number_of_repeats() {
    let rules = "board 3x1; players A, B; piece Man { moves rW }; setup A { Man on a1 }
        turn { repeat { move }; { say one } otherwise { say two } }";
    assert_eq!(texts(&parse(rules).start()), ["a1b1,b1c1,one", "a1b1,one", "one"]);
}

#[test]
fn a_condition_on_a_capture_keeps_its_piece_after_asking_about_check() {
    let game = parse(
        "board 5x5; players A, B; piece Rook { moves R }
        piece King { royal; moves W; capturable when no self in file c }
        piece Pawn { moves mW; capturable when in check and any self in file a }
        setup A { Rook on a1 e1 }; setup B { Pawn on a3; King on e5 }",
    );
    assert!(texts(&game.start()).contains(&"a1a3".to_owned()));
}

#[test]
fn a_turn_whose_last_loop_never_ends_is_not_counted() {
    let game = parse(
        "board 3x3; players A, B; piece Man { moves W }; setup A { Man on a1 }
        turn { move; while any Man in a2 { } }",
    );
    assert!(game.start().perft(1).unwrap_err().to_string().contains("too much work"));
}

#[test]
fn turns_that_read_alike_keep_their_numbers() {
    let start = parse(
        "board 3x3; players A, B; piece Rook { moves W }; counter c; setup A { Rook on a1 }
        turn { move; repeat up to 1 times { add 1 to c }; move }",
    )
    .start();
    let counts =
        ["a1a2,a2a3", "a1a2,a2a3~2"].map(|turn| after(&start, turn).to_string().contains("c=1"));
    assert_eq!(counts, [true, false]);
}
