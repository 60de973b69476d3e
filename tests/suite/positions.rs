use gambol::{Game, Notation};

use crate::support::*;

#[test]
fn faulty_text_is_refused_at_its_place() {
    let game = Game::load("elephant-hunt").unwrap();
    let rest = "10/10/10/10/10/10/10/10";
    for (text, message, column) in [
        ("".into(), "a position needs its ranks, and then the player to move", 1),
        ("10/10 w".into(), "this has 2 ranks, but the board has 10", 1),
        (format!("10/9/{rest} w"), "rank 9 has 9 squares, but the board has 10 files", 4),
        (format!("10/9X/{rest} w"), "no piece has the symbol `X`", 5),
        (format!("ee8/e9/{rest} w"), "the squares a9 a10 b10 do not make whole Elephant pieces", 1),
        (format!("10/10/{rest} x"), "`x` is not a player", 31),
        (format!("10/10/{rest}[P] w"), "Pygmies cannot have these pieces left to place", 31),
        (format!("10/10/{rest} w K"), "no pieces stand ready to castle like this", 33),
        (format!("10/10/{rest} w luck=3"), "this game's positions have no field `luck`", 33),
        (format!("99999999999/10/{rest} w"), "this should be a whole number from 1 to 26", 1),
    ] {
        let error = game.position(&text).unwrap_err();
        let diagnostic = &error.diagnostics()[0];
        assert_eq!(
            (diagnostic.message().as_str(), diagnostic.column()),
            (message, column),
            "{text}"
        );
    }
    let light = Game::load("fox-and-hounds").unwrap().position("8/8/8/8/8/8/8/1F6 w").unwrap_err();
    assert_eq!(light.diagnostics()[0].message(), "b1 is not on the board");
}

#[test]
fn later_fen_fields_are_optional() {
    let plain = at("fox-and-hounds", "1h1h1h1h/8/8/8/8/8/8/4F3 w");
    for fields in [" - -", " - - 0 1", " 0 7", "  "] {
        assert_eq!(plain.game().position(&format!("{plain}{fields}")).unwrap(), plain);
    }
}

#[test]
fn touching_big_pieces_are_told_apart() {
    let game = parse(
        "board 4x3; players Solo; piece Block { size 2x2; moves W }; setup Solo { Block on a1-d2 }",
    );
    assert_eq!(texts(&game.position("4/BBBB/BBBB w").unwrap()), ["a1a2", "c1c2"]);
}

#[test]
fn players_place_their_pieces_in_turn() {
    let game = parse(
        "board 4x4; players Red, Blue; piece King { moves K }; piece Block { size 2x2 }
         setup Blue { King anywhere on rank 4 }
         setup Red { Block anywhere on ranks 1-2; King anywhere on rank 1 }
         Blue wins when no King",
    );
    assert_eq!(game.start().to_string(), "4/4/4/4[BKk] w");
    assert_eq!(texts(&game.start()), ["B@a1", "B@b1", "B@c1"]);
    assert_eq!(texts(&after(&game.start(), "B@b1 K@a4")), ["K@a1", "K@d1"]);
    assert_eq!(after(&game.start(), "B@b1 a4 a1").to_string(), "k3/4/1BB1/KBB1 w");
}

#[test]
fn a_rule_that_an_option_turns_off_keeps_its_field() {
    let rules = "board 3x3\nplayers White, Black\npiece Stone { symbol S }\noption rows = no\n\
                 turn { place Stone; go again }\n";
    let text = |rules: &str| after(&parse(rules).start(), "a1").to_string();
    assert_eq!(text(rules), "3/3/S2 w");
    let with_rule = format!("{rules}last player wins when rows and line(own, 3)");
    assert_eq!(text(&with_rule), "3/3/S2 w last:w");
}

#[track_caller]
fn assert_read(game: &Game, texts: &[(&str, &str)]) {
    for (foreign, own) in texts {
        let position = game.position(foreign).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!((position.to_string().as_str(), position.warnings().len()), (*own, 0));
    }
}

#[track_caller]
fn assert_read_and_written(game: &Game, foreign: &str, own: &str) {
    assert_read(game, &[(foreign, own)]);
    assert_eq!(game.position(own).unwrap().write_as(Notation::Uci), foreign);
}

fn fault(game: &Game, text: &str) -> String {
    game.position(text).unwrap_err().diagnostics()[0].message()
}

#[test]
fn sfen_gives_sente_the_letter_b() {
    let (shogi, board) = (Game::load("shogi").unwrap(), "4k4/9/9/9/9/9/9/9/4K4");
    for (sfen, own) in [("b 2P 1", "[PP] w"), ("w - 8", "[] b"), ("b R10p", "[Rpppppppppp] w")] {
        assert_read(&shogi, &[(&format!("{board} {sfen}"), &format!("{board}{own}"))]);
    }
    let late = at("shogi", &format!("{board} w - 8"));
    assert_eq!(late.write_as(Notation::Uci), format!("{board}[] b - - 0 4"));
    let doubtful = at("shogi", &format!("{board} b -"));
    assert_eq!(doubtful.to_move(), "Gote");
    assert_eq!(
        doubtful.warnings()[0].message(),
        "this gives the move to Gote, but in SFEN to Sente"
    );
}

#[test]
fn castling_rights_may_be_files() {
    let chess = Game::load("chess").unwrap();
    let position = chess.position("r3k2r/8/8/8/8/8/8/R3K2R w Ha - 0 1").unwrap();
    assert_eq!(position.to_string(), "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1");
    assert_eq!(position.write_as(Notation::Uci960), "r3k2r/8/8/8/8/8/8/R3K2R w Ha - 0 1");
    assert_eq!(
        fault(&chess, "4k3/8/8/8/8/8/8/2B1K3 w C"),
        "no pieces stand ready to castle like this"
    );
    let inner = parse("extends \"chess\"\nsetup White { King on e1; Rook on b1 }");
    let board = "4k3/8/8/8/8/8/8/RR2K3";
    assert_read_and_written(
        &inner,
        &format!("{board} w B - 0 1"),
        &format!("{board} w - - 0 1 unmoved:b1,e1"),
    );
}

#[test]
fn chess960_names_an_inner_rook_by_its_file() {
    let (game, board) = (Game::load("chess960").unwrap(), "rk2r2r/1p2p3/8/8/8/8/8/RR2K2R w");
    let own = format!("{board} KBeq - 0 1");
    assert_read_and_written(&game, &own, &own);
    assert_read(&game, &[(&format!("{board} HBea - 0 1"), &own)]);
    assert_eq!(at("chess960", &own).write_as(Notation::Uci960), format!("{board} HBea - 0 1"));
}

#[test]
fn files_also_name_the_pieces_that_have_a_first_move_to_make() {
    let game =
        parse("board 3x3; players W, B; piece Met { moves F imD }; setup W { Met on a1 c1 }");
    assert_read_and_written(&game, "3/3/M1M w C - 0 1", "3/3/M1M w moved:a1");
}

#[test]
fn epd_and_links_are_read() {
    let own = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";
    assert_read(
        &Game::load("chess").unwrap(),
        &[
            ("4k3/8/8/8/8/8/8/4K2R w K - bm O-O; id \"set:1 a=b 1+1\";", own),
            ("4k3/8/8/8/8/8/8/4K2R w K - 0 1 ;D1 15 ;D2 66", own),
            ("4k3/8/8/8/8/8/8/4K2R w K - hmvc 7; fmvn 30;", "4k3/8/8/8/8/8/8/4K2R w K - 7 30"),
            ("4k3/8/8/8/8/8/8/4K2R_w_K_-_0_1", own),
        ],
    );
}

#[test]
fn words_after_a_fen_are_not_taken_for_epd() {
    let text = "4k3/8/8/8/8/8/8/4K2R w K - 0 1 moves e1g1";
    assert_eq!(fault(&Game::load("chess").unwrap(), text), "a position ends with its move number");
}

#[test]
fn checks_are_read_however_the_rules_count_them() {
    let board = "4k3/8/8/8/8/8/8/4K2R w - -";
    for (start, end, own) in [
        (3, "last player wins when checks = 0", "1,3"),
        (0, "last player wins when checks >= 3", "2,0"),
        (0, "next player loses when checks >= 3", "0,2"),
    ] {
        let game =
            parse(&format!("extends \"chess\"\ncounter checks for each player = {start}\n{end}"));
        let own = format!("{board} 0 9 checks={own}");
        assert_read_and_written(&game, &format!("{board} 1+3 0 9"), &own);
        assert_read(&game, &[(&format!("{board} 0 9 +2+0"), &own)]);
    }
    assert_eq!(
        fault(&Game::load("chess").unwrap(), &format!("{board} 1+3 0 9")),
        "this counts checks, but no number of checks wins this game"
    );
}

#[test]
fn hands_and_promoted_pawns_are_read_as_crazyhouse_writes_them() {
    let house = parse(
        "extends \"chess\"\ncaptured pieces go to captor
         piece NewQueen { symbol +Q; returns as Pawn; moves Q }",
    );
    let own = "4k3/8/8/8/8/8/8/+Q3K3[NPQn] w - - 0 1";
    assert_read_and_written(&house, "4k3/8/8/8/8/8/8/Q~3K3[QNPn] w - - 0 1", own);
    assert_read(&house, &[("4k3/8/8/8/8/8/8/Q~3K3/QNPn w - - 0 1", own)]);
    assert_eq!(fault(&house, "4k3/8/8/8/8/8/8/R~3K3[] w"), "no piece has the symbol `+R`");
    let plain = [("4k3/8/8/8/8/8/8/Q~3K3 w", "4k3/8/8/8/8/8/8/Q3K3 w - - 0 1")];
    assert_read(&Game::load("chess").unwrap(), &plain);
}

#[test]
fn a_player_or_a_piece_may_be_given_by_its_initial() {
    let text = "rheakaehr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR r - - 0 1";
    let position = at("xiangqi", text);
    assert_eq!(position, position.game().start());
}

#[test]
fn the_en_passant_field_may_list_the_piece_too() {
    let berolina = parse("extends \"chess\"\npiece Pawn { moves fmF fceW ifmnA }");
    let own = "4k3/8/8/2pP4/8/8/8/4K3 w - d6 0 2 passer:c5";
    assert_read_and_written(&berolina, "4k3/8/8/2pP4/8/8/8/4K3 w - c5d6 0 2", own);
    assert_eq!(moves_from(&berolina.position(own).unwrap(), "d5"), "d5c6 d5d6 d5e6");
}

#[test]
fn a_star_is_a_wall() {
    let ranks = "q9/10/10/10/10/10/10/10/10";
    let amazons = Game::load("amazons").unwrap();
    assert_read_and_written(
        &amazons,
        &format!("{ranks}/Q*8 b - - 0 1"),
        &format!("{ranks}/QX8 b neutral:b1"),
    );
    assert_eq!(
        fault(&Game::load("chess").unwrap(), "4k3/8/8/8/8/8/8/*3K3 w"),
        "this is a wall, but the board has a square here"
    );
}

#[test]
fn a_run_of_checks_is_no_part_of_a_position() {
    let checked = after(&at("shogi-tournament", "8k/6R2/9/9/9/9/9/9/K8[] w"), "g8g9");
    assert_eq!(checked.game().position(&checked.to_string()).unwrap(), checked);
}

#[test]
fn other_programs_are_not_told_what_is_as_at_the_start() {
    let fen = Game::load("makruk").unwrap().start().write_as(Notation::Uci);
    assert_eq!(fen, "rnsmksnr/8/pppppppp/8/8/PPPPPPPP/8/RNSKMSNR w - - 0 1");
}

#[test]
fn makruks_count_is_left_out_with_a_warning() {
    let position = at("chess", "4k3/8/8/8/8/8/8/R3K3 w - 32 9 40");
    assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/R3K3 w - - 0 40");
    assert!(position.warnings()[0].message().starts_with("the count towards a draw is left out"));
}
