//! The rules that chess and draughts variants need, in games that are not shipped.

use std::collections::HashSet;

use gambol::{Game, Position};

use crate::every_game::check_random_play;
use crate::support::*;

fn error(rules: &str) -> String {
    Game::parse(rules).expect_err("the rules should be refused").to_string()
}

fn board(position: &Position) -> String {
    position.to_string().split(' ').next().unwrap().into()
}

fn winner(position: &Position) -> Option<String> {
    position.outcome().unwrap().map(|_| result(position).split(" (").next().unwrap().into())
}

const ROW: &str =
    "board 5x3\nplayers White, Black\npiece King { moves K }\npiece Rook { moves R }\n";

#[test]
fn chess960_has_the_published_numbers() {
    let start = Game::load("chess960").unwrap().start();
    let back_rank = |position: &Position| board(position).rsplit('/').next().unwrap().to_owned();
    for (number, rank) in [(0, "BBQNNRKR"), (1, "BQNBNRKR"), (518, "RNBQKBNR"), (959, "RKRNNQBB")] {
        let thrown = after(&start, &number.to_string());
        assert_eq!(back_rank(&thrown), rank);
        let numbered = parse(&format!("extends \"chess960\"\noption start = {number}")).start();
        assert_eq!(numbered.to_string(), thrown.to_string());
    }
    assert_eq!(after(&start, "518").to_string(), Game::load("chess").unwrap().start().to_string());
    let all: HashSet<_> =
        start.moves().unwrap().iter().map(|it| board(&start.play(it).unwrap())).collect();
    assert_eq!(all.len(), 960);
}

#[test]
fn each_player_can_have_a_shuffle_of_their_own() {
    let start = parse(&format!("{ROW}setup each {{ King Rook somewhere on own rank 1 }}")).start();
    assert_eq!(start.perft(2).unwrap(), 100);
    assert_eq!(after(&start, "0 9").to_string(), "3kr/5/KR3 w");
    check_random_play(&start, 0, 20);
}

#[test]
fn a_copy_gets_the_same_shuffle() {
    let rules = format!(
        "{ROW}setup Black rotates White\nsetup White {{ Rook on a1; King somewhere on rank 1 }}"
    );
    assert!(error(&rules.replace("rank 1", "ranks 1-2")).contains("for Black is not all free"));
    let start = parse(&rules).start();
    assert_eq!(texts(&start), ["0", "1", "2", "3"]);
    assert_eq!(board(&after(&start, "0")), "3kr/5/RK3");
}

#[test]
fn a_large_shuffle_takes_several_throws() {
    let rules =
        "board 8x8\nplayers Solo\npiece Stone { moves mW }\nsetup Solo { 5 Stone somewhere }";
    let start = parse(rules).start();
    assert_eq!(texts(&start).len(), 64);
    assert_eq!(board(&after(&start, "0 0 0 0 0")), "8/8/8/8/8/8/8/SSSSS3");
    check_random_play(&start, 0, 12);
    let last = parse(&format!("{rules}\nshuffle number 7624511")).start();
    assert_eq!(board(&last), "3SSSSS/8/8/8/8/8/8/8");
}

#[test]
fn a_shuffle_that_cannot_be_numbered_is_refused() {
    for (rest, cause) in [
        ("setup White { King somewhere; Rook somewhere on rank 1 }", "cut across"),
        ("setup White { 6 Rook somewhere on rank 1 }", "do not fit on 5 free squares"),
        ("setup White { Rook somewhere on rank 1 }\nshuffle number 5", "-1 to 4"),
        ("setup White { Rook on a1 }\nshuffle number 0", "no piece is shuffled"),
        ("setup White { Rook somewhere; King anywhere }", "players also place"),
    ] {
        let message = error(&format!("{ROW}{rest}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_new_words_are_still_free_as_names() {
    let game = parse(&format!(
        "{ROW}piece Somewhere {{ moves W }}\ncounter round\ndefine reply = round + 1\n\
         setup White {{ Rook Somewhere on a1 b1 }}\nsetup Black {{ Somewhere on e3 }}\n\
         shuffle: draw when reply > 1"
    ));
    assert_eq!(board(&game.start()), "4s/5/RS3");
}

#[test]
fn castling_keeps_the_numbers_on_its_pieces_and_captures_nothing() {
    let game = parse(
        "board 6x3\nplayers White, Black\ncounter life for each piece = 1\ncaptured pieces go to captor\n\
         piece King { moves K; castles to file e with Rook to file d when own is White }\n\
         piece Rook { moves R; life = 3 }\n\
         setup White { King on a1; Rook on b1 }\nsetup Black mirrors White\n\
         White wins when life(own Rook in d1) = 3 and life(own King in e1) = 1 and hand(own) = 0",
    );
    let castled = after(&game.start(), "a1b1");
    assert_eq!(winner(&castled).as_deref(), Some("White won"));
    assert!(!texts(&after(&game.start(), "b1c1")).contains(&"a3b3".into()));
    check_random_play(&game.start(), 1, 30);
}

#[test]
fn castling_needs_two_squares_in_a_rank() {
    for squares in ["file g with Rook to file g", "g1 with Rook to f2", "f1 g1 with Rook to e1"] {
        let message = error(&format!("extends \"chess\"\npiece King {{ castles to {squares} }}"));
        assert!(message.contains("two different squares in a rank"), "{message}");
    }
}

#[test]
fn the_author_chooses_whether_a_threatened_blast_is_check() {
    let rules = "extends \"chess\"\nturn { move\n\
        if any captured { remove (pieces except Pawn) in beside(self, along K); remove self }\n\
        require any own King }\n";
    assert_eq!(parse(rules).start().perft(3).unwrap(), 8899);
    assert_eq!(parse(&format!("{rules}only attacks give check")).start().perft(3).unwrap(), 8902);
}

#[test]
fn a_variant_drops_a_statement_that_has_no_name() {
    let free = parse("extends \"giveaway\"\ndrop must-capture").start();
    assert_eq!(texts(&after(&free, "e2e4 d7d5")).len(), 31);
    assert!(error("extends \"chess\"\ndrop must-capture").contains("must-capture"));
}

const JUMPERS: &str = "board 7x7\nplayers White, Black\nmust capture\n\
    piece Man { moves mW; chains cafmW becoming Tower on far rank then add 1 to raids }\n\
    piece Tower { moves mR; chains cafmR as far as it can }\ncounter raids\nsetup each { Man on own a1 }";

#[test]
fn a_chain_changes_its_piece_only_on_the_routes_that_reach_the_zone() {
    let start = parse(JUMPERS).position("4m2/1m5/1Mm4/7/7/7/6m w").unwrap();
    assert_eq!(texts(&start), ["b5b7f7", "b5b7g7", "b5d5"]);
    assert_eq!(after(&start, "b5b7g7").to_string(), "6T/7/2m4/7/7/7/6m b raids=1");
    assert_eq!(after(&start, "b5d5").to_string(), "4m2/1m5/3M3/7/7/7/6m b raids=1");
    check_random_play(&start, 0, 40);
}

#[test]
fn pressing_on_leaves_the_choice_of_victim_free() {
    let start = parse(JUMPERS).position("7/7/7/7/m6/3m3/Tm5 w").unwrap();
    let north = ["a1a4", "a1a5", "a1a6", "a1a7"];
    assert_eq!(
        texts(&start),
        [&north[..], &["a1d1d3", "a1d1d4", "a1d1d5", "a1d1d6", "a1d1d7"]].concat()
    );
}

#[test]
fn a_piece_that_changes_in_a_chain_needs_one_to_go_on_by() {
    let message = error(&JUMPERS.replace("; chains cafmR as far as it can", ""));
    assert!(message.contains("Tower needs exactly one chain"), "{message}");
    assert!(error(&JUMPERS.replace("chains cafmR", "moves cafmR")).contains("after `chains`"));
}

fn race(players: &str, end: &str) -> Position {
    parse(&format!(
        "board 3x3\nplayers {players}\ncounter steps for each player\npiece Stone\n\
         turn {{ either {{ say run; add 1 to steps }} or pass or {{ say trip; set steps of Ann to 0 }} }}\n{end}"
    ))
    .start()
}

#[test]
fn an_end_can_wait_for_a_reply() {
    let start = race("Ann, Bob", "each player wins after a reply when steps >= 1");
    for (moves, expected) in [
        ("run", None),
        ("run pass", Some("Ann won")),
        ("run trip", None),
        ("run run", Some("Drawn")),
        ("pass run", None),
        ("pass run pass", Some("Bob won")),
    ] {
        assert_eq!(winner(&after(&start, moves)).as_deref(), expected, "{moves}");
    }
    assert_eq!(
        after(&start, "run run").outcome().unwrap().unwrap().summary(),
        "The game is drawn: more than one player would win"
    );
}

#[test]
fn an_end_can_wait_for_the_round() {
    let start = race("Ann, Bob, Cy", "each player wins after the round when steps >= 1");
    for (moves, expected) in [
        ("run pass", None),
        ("run pass pass", Some("Ann won")),
        ("pass pass run", Some("Cy won")),
        ("pass run run", Some("Drawn")),
    ] {
        assert_eq!(winner(&after(&start, moves)).as_deref(), expected, "{moves}");
    }
    let scored = race(
        "Ann, Bob",
        "turn order Ann, Bob, Bob\nmost steps wins after the round when steps of Ann > 0",
    );
    assert_eq!(winner(&after(&scored, "run run")), None);
    assert_eq!(
        after(&scored, "run run run").outcome().unwrap().unwrap().summary(),
        "Bob wins 2 to 1"
    );
}

#[test]
fn an_end_does_not_wait_for_a_player_who_is_stuck() {
    let game = parse(&format!(
        "{ROW}setup White {{ King on a2 }}\nsetup Black {{ King on b3 }}\n\
         each player wins after a reply when any own in far rank\ndraw when stuck"
    ));
    assert_eq!(winner(&after(&game.start(), "a2a3")), None);
    assert_eq!(winner(&after(&game.start(), "a2b3")).as_deref(), Some("White won"));
}

const CHASE: &str = "board 5x5\nplayers White, Black\npiece Rook { moves R }\n\
    setup White { Rook on a1 }\nsetup Black { Rook on b5 }\n\
    each player loses when repeated 2 times while any self in file a\n";

#[test]
fn repetition_looks_only_at_the_turns_since_the_position_occurred() {
    let start = parse(CHASE).start();
    assert_eq!(winner(&after(&start, "a1a2 b5c5 a2a1 c5b5")).as_deref(), Some("Black won"));
    let strayed = after(&start, "a1d1 b5c5 d1a1 c5b5");
    assert_eq!(winner(&strayed), None);
    assert_eq!(winner(&after(&strayed, "a1a2 b5c5 a2a1")).as_deref(), Some("Black won"));
    assert_eq!(strayed.to_string(), start.to_string());
}

#[test]
fn the_computer_sees_a_win_by_perpetual_check() {
    let checks = "g8g9 i9i8 g9g8 i8i9 ".repeat(2) + "g8g9 i9i8 g9g8";
    let position = "8k/6R2/9/9/9/9/9/9/K8[] w";
    let best =
        |game| run(&["best", game, "--position", position, "--moves", &checks, "--depth", "2"]).out;
    assert!(best("shogi-tournament").contains("wins in 1"), "{}", best("shogi-tournament"));
    assert!(!best("shogi").contains("wins in 1"), "{}", best("shogi"));
}

#[test]
fn a_counter_can_be_left_out_of_repetition() {
    let rules = |how: &str| {
        format!(
            "{ROW}setup each {{ King on own a1 }}\ncounter turns_taken {how}\n\
             after each turn {{ add 1 to turns_taken }}\nWhite wins when turns_taken = 9\ndraw when repeated 2 times"
        )
    };
    let play = |how: &str| after(&parse(&rules(how)).start(), "a1a2 e3e2 a2a1 e2e3");
    assert_eq!(winner(&play("")), None);
    assert_eq!(winner(&play("= 1 ignored by repeated")).as_deref(), Some("Drawn"));
    assert_eq!(winner(&play("ignored by repeated")).as_deref(), Some("Drawn"));
}

#[test]
fn looking_back_is_refused_where_it_would_be_wrong() {
    assert!(error(&CHASE.replace("2 times", "6 times")).contains("2 to 5"));
    let thrown = format!("{CHASE}die pips = 1 to 2\nturn {{ roll pips; move }}");
    assert!(error(&thrown).contains("a game with throws"));
}

#[test]
fn a_test_that_is_asked_of_the_enemy_is_worded_for_them() {
    let sheet = run(&["rules", "xiangqi-tournament"]).out;
    let sheet = sheet.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(sheet.contains("after each of the enemy's turns, you are in check"), "{sheet}");
}

#[test]
fn perpetual_check_is_found_where_check_means_trying_turns() {
    let game = parse(
        "extends \"chess\"\nafter each turn { capture enemy Knight in beside(self) }\n\
         perpetual before repetition: each player loses when repeated 2 times while enemy in check",
    );
    assert_eq!(game.start().perft(2).unwrap(), 400);
    let start = game.position("7k/R7/8/8/8/8/8/K7 w - - 0 1").unwrap();
    assert_eq!(winner(&after(&start, "a7a8 h8h7 a8a7 h7h8")).as_deref(), Some("Black won"));
}

#[test]
fn promotion_does_not_make_neutral_pieces_of_its_kinds() {
    let game =
        parse("extends \"chess\"\npiece Wall { symbol X }\nturn { move or place neutral Wall }");
    assert_eq!(game.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_later_built_in_game_does_not_hide_an_authors_file() {
    let own = format!("{ROW}setup each {{ King on own a1 }}");
    let files = folder(&[
        ("horde.game", &own),
        ("child.game", "extends \"horde\""),
        ("chess.game", &own),
        ("atomic.game", "extends \"atomic\"\nsetup White { King on e1 }"),
    ]);
    let moves = |game| run_in(files.path(), &["perft", game, "1"], "").out;
    assert_eq!(["horde", "child", "chess", "atomic"].map(moves), ["3\n", "3\n", "20\n", "5\n"]);
}

#[test]
fn an_engines_reading_does_not_make_an_illegal_move_legal_in_a_scenario() {
    let scenario = |illegal: &str| {
        let text = format!(
            "[[scenario]]\nname = \"x\"\nposition = \"4k3/8/8/8/8/8/8/4K2R w K\"\nillegal = \"{illegal}\""
        );
        let files = folder(&[("own.game", "extends \"chess\""), ("own.test.toml", &text)]);
        run_in(files.path(), &["test", "--accept"], "").code
    };
    assert_eq!(["e1h1", "e1g1", "Rh8"].map(scenario), [0, 1, 1]);
}

#[test]
fn the_field_of_checks_is_read_in_a_shuffled_game_and_not_in_a_comment() {
    let game = parse(
        "extends \"chess960\"\ncounter checks for each player = 3\n\
         after each turn { if enemy in check { subtract 1 from checks } }\neach player wins when checks = 0",
    );
    let read = game.position("4k3/8/8/8/8/8/8/R3K3 w - - 1+2 0 1").unwrap();
    assert!(read.to_string().ends_with("checks=1,2"), "{read}");
    at("chess", "4k3/8/8/8/8/8/8/R3K3 w - - c0 \"a 3+2 game\";");
}

#[test]
fn other_games_are_not_taken_for_chess_or_draughts() {
    let game = parse(
        "board 5x5\nplayers White, Black\npiece Spawn { moves K }\n\
        setup each { Spawn on own a1 }\nturn { move or place Spawn }",
    );
    let step = game.start().parse_move("a1a2").unwrap();
    assert_eq!(game.start().write_move(&step, gambol::Notation::Algebraic).unwrap(), "Sa2");
    assert!(game.start().parse_move("5").is_err());
}

#[test]
fn a_screen_needs_a_move_that_jumps() {
    assert!(
        error(&format!("{ROW}piece Tower {{ moves R jumping own }}")).contains("jumps nothing")
    );
}
