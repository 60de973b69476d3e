use gambol::{Game, Notation, Position};
use rand::seq::IndexedRandom;

use crate::support::*;

const NOTATIONS: [Notation; 4] =
    [Notation::Algebraic, Notation::Uci, Notation::Uci960, Notation::Numbered];

const HOUSE: &str = r#"
extends "chess"
captured pieces go to captor
piece Pawn { moves fmW fceF; moves fmnD from own rank 2; becomes NewQueen or NewRook on far rank; drops on ranks 2-7 }
piece NewQueen { symbol +Q; returns as Pawn; moves Q }
piece NewRook  { symbol +R; returns as Pawn; moves R }
drop material
drop fifty-moves
"#;

#[track_caller]
fn meaning(position: &Position, text: &str) -> String {
    position.parse_move(text).unwrap_or_else(|error| panic!("{error}")).to_string()
}

/// Each of `moves` is our text, `=`, and then the other.
#[track_caller]
fn assert_written(position: &Position, notation: Notation, moves: &str) {
    for (own, other) in moves.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        let chosen = position.parse_move(own).unwrap();
        assert_eq!(chosen.text(), own);
        assert_eq!(position.write_move(&chosen, notation).unwrap(), other);
        assert_eq!(position.parse_move_as(other, notation).unwrap(), chosen);
    }
}

#[test]
fn algebraic_notation_says_no_more_than_it_must() {
    assert_written(
        &at("chess", "r3k3/1P6/8/3pP3/7Q/8/1N3N2/R3K2R w KQq d6"),
        Notation::Algebraic,
        "e5e6=e6 e5d6=exd6 b7a8q=bxa8=Q+ b7b8n=b8=N b2d3=Nbd3 b2c4=Nc4 e1g1=O-O e1c1=O-O-O a1a8=Rxa8+",
    );
    assert_written(
        &at("chess", "8/1k6/8/8/4Q2Q/8/8/K6Q b").play_text("Kb8").unwrap(),
        Notation::Algebraic,
        "h4e1=Qh4e1 h1e1=Q1e1 e4e1=Qee1",
    );
    let blunder = after(&Game::load("chess").unwrap().start(), "f3 e5 g4??");
    assert_written(&blunder, Notation::Algebraic, "d8h4=Qh4#");
}

#[test]
fn algebraic_notation_is_read_as_people_write_it() {
    let position = at("chess", "r3k3/1P6/8/3pP3/8/2p5/1P1B4/R3K1NR w Qq d6");
    for (own, texts) in [
        ("g1f3", "Nf3 nf3 ♘f3 Ngf3 N1f3 Ng1-f3!? g1f3! Nf3+"),
        ("e5d6", "exd6 ed6 e:d6 exd6e.p. Pxd6"),
        ("e1c1", "O-O-O 0-0-0 o-o-o! e1a1"),
        ("b7a8q", "bxa8=Q+ bxa8Q bxa8(Q) ba8/q b7xa8=Q#"),
        ("b2c3", "bxc3 bc3"),
        ("d2c3", "Bxc3 Bc3"),
    ] {
        texts.split(' ').for_each(|text| assert_eq!(meaning(&position, text), own, "{text}"));
    }
}

#[test]
fn an_illegal_algebraic_move_is_refused_with_the_cause() {
    let position = at("chess", "4r1k1/1P6/8/8/8/8/4B3/1N2KN1R w K");
    for (text, cause) in [
        ("Nd2", "it could be b1d2 or f1d2"),
        ("b8", "it could be b7b8b, b7b8n, b7b8q or b7b8r"),
        ("Nd5", "no Knight can go to d5"),
        ("O-O", "White cannot castle towards the higher files"),
    ] {
        assert_eq!(refusal(&position, text), cause);
    }
    assert_eq!(refusal(&position, "Bd3"), refusal(&position, "e2d3"));
    assert_eq!(refusal(&position, "b8=K"), refusal(&position, "b7b8k"));
}

#[test]
fn a_promoted_pawn_that_returns_as_one_has_its_pieces_letter() {
    let position = parse(HOUSE).position("8/P7/7k/8/8/8/8/Q~3K3[Pn] w").unwrap();
    assert_written(&position, Notation::Uci, "a7a8+q=a7a8q P@e4=P@e4");
    assert_written(&position, Notation::Algebraic, "a7a8+r=a8=R P@g5=@g5+ a1b1=Qb1");
    assert_eq!(meaning(&position, "a7a8q"), "a7a8+q");
}

#[test]
fn text_that_named_a_drop_still_does_until_algebraic_is_in_use() {
    let position = parse(HOUSE).position("4k3/8/8/8/8/8/4P3/4K3[P] w").unwrap();
    assert_eq!(meaning(&position, "e4"), "P@e4");
    assert_eq!(position.parse_move_as("e4", Notation::Algebraic).unwrap().text(), "e2e4");
    assert_eq!(meaning(&after(&position, "e1d1 e8d8"), "e4"), "P@e4");
    assert_eq!(meaning(&after(&position, "Kd1 e8d8"), "e4"), "e2e4");
}

#[test]
fn shogi_promotes_with_a_plus() {
    let position = at("shogi", "k8/6P2/9/7R1/9/9/9/9/4K4[] w");
    assert_written(&position, Notation::Uci, "g8g9+=g8g9+ h6h8+=h6h8+ h6h8=h6h8");
    assert_written(&position, Notation::Algebraic, "h6h8=Rh8 h6h8+=Rh8=+R h6h9=Rh9=+ g8g9+=g9=+P");
    assert_eq!(meaning(&position, "Rh9+"), "h6h9+");
}

#[test]
fn engines_name_a_promotion_that_leaves_no_choice() {
    let rules = "board 3x3; players White, Black
        piece Pawn { moves W; becomes Tokin on board }
        piece Tokin { symbol +P; moves W; becomes Pawn on board }
        piece Silver { moves W; becomes Met on board }; piece Met { moves F }
        setup White { Pawn Tokin Silver on rank 1 }; setup Black { Met on a3 c3 }";
    let start = parse(rules).start();
    assert_written(&start, Notation::Uci, "a1a2=a1a2+ b1b2=b1b2- c1c2=c1c2m");
    assert_written(&start, Notation::Algebraic, "a1a2=a2=+P b1b2=+Pb2=P c1c2=Sc2=M");
}

#[test]
fn engines_name_walls_gates_passes_and_either_square_of_castling() {
    let amazons = Game::load("amazons").unwrap().start();
    assert_written(&amazons, Notation::Uci, "d1d7,X@g7=d1d7,d7g7");
    assert_written(&amazons, Notation::Algebraic, "d1d7,X@g7=Qdd7,g7");
    let chess = at("chess", "4k3/8/8/8/8/8/8/R3K2R w KQ");
    assert_written(&chess, Notation::Uci, "e1g1=e1g1");
    assert_written(&chess, Notation::Uci960, "e1g1=e1h1 e1c1=e1a1");
    let rules = "board 3x3; players White, Black; piece King { moves W }; piece Hawk { moves F }
        setup White { King on b1; Hawk in hand }; setup Black { King on b3 }
        turn { either { move King; optionally { drop Hawk on origin } } or { pass } }";
    let gating = parse(rules).start();
    assert_written(&gating, Notation::Uci, "b1a1=b1a1 b1a1,H@b1=b1a1h pass=b1b1");
    assert_written(&gating, Notation::Algebraic, "b1a1,H@b1=Ka1/H pass=pass");
    assert_eq!(meaning(&gating, "0000"), "pass");
}

#[test]
fn castling_is_known_when_a_piece_stays_or_the_two_change_places() {
    for (rank, own, sign, uci) in [
        ("6KR w K", "g1h1", "O-O", "g1h1"),
        ("5KR1 w K", "f1g1", "O-O", "f1g1"),
        ("4KR2 w K", "e1f1", "O-O", "e1g1"),
        ("5K1R w K", "f1h1", "O-O", "f1h1"),
        ("RK6 w Q", "b1a1", "O-O-O", "b1a1"),
    ] {
        let position = at("chess960", &format!("4k3/8/8/8/8/8/8/{rank}"));
        assert_written(&position, Notation::Algebraic, &format!("{own}={sign}"));
        assert_written(&position, Notation::Uci, &format!("{own}={uci}"));
        assert_written(&position, Notation::Uci960, &format!("{own}={own}"));
    }
}

#[test]
fn a_long_run_of_equal_throws_is_given_by_its_ends() {
    assert!(run(&["show", "chess960"]).out.ends_with("Chances:  0 to 959 (0.104% each)\n"));
}

#[test]
fn draughts_squares_are_numbered_from_blacks_side() {
    let international = Game::load("international-draughts").unwrap();
    assert_written(&international.start(), Notation::Numbered, "d4e5=32-28");
    assert_written(&international.start(), Notation::Algebraic, "d4e5=d4-e5");
    assert_written(
        &Game::load("english-draughts").unwrap().start(),
        Notation::Numbered,
        "c3d4=11-15",
    );
    let zillions = Game::load("examples/zillions/draughts.zrf").unwrap();
    assert_written(&zillions.start(), Notation::Numbered, "c3d4=11-15");
    let chain = international.position("W:W28:B23,14").unwrap();
    assert_written(&chain, Notation::Numbered, "e5g7i9=28x10");
    assert_eq!(meaning(&chain, "28x19x10!"), "e5g7i9");
    assert_eq!(refusal(&chain, "28-51"), "there is no square 51: they are numbered from 1 to 50");
}

#[test]
fn a_whole_board_is_numbered_on_the_colour_that_is_set_up() {
    let game = parse(
        "board 6x6; players White, Black; piece Man { moves fmF }
         setup White { Man on a1 c3 }; setup Black { Man on f6 }
         turn { either { move Man } or { move Man; move self } }",
    );
    assert_written(&game.start(), Notation::Numbered, "c3d4=11-8 c3d4,d4e5=11-8-6");
    assert_eq!(game.start().write_as(Notation::Numbered), "W:W11,16:B3");
}

#[test]
fn pdn_positions_are_read() {
    for (name, text) in [
        ("international-draughts", "W:W31-50:B1-20"),
        ("english-draughts", "[FEN \"B:B1-12:W21-32.\"]"),
    ] {
        let game = Game::load(name).unwrap();
        assert_eq!(game.position(text).unwrap(), game.start());
    }
    let position = at("international-draughts", "B:Wa1,K5:BKc1,06:H7:F9");
    assert_eq!(position.to_string(), "9K/m9/10/10/10/10/10/10/10/M1k7 b - - 7 9");
    assert_eq!(position.write_as(Notation::Numbered), "B:WK5,46:B6,K47:H7:F9");
    assert_eq!(position.write_as(Notation::Algebraic), "B:WKj10,a1:Ba9,Kc1:H7:F9");
    for (text, message, column) in [
        ("W:W31,51:B1", "there is no square 51: they are numbered from 1 to 50", 7),
        ("W:W1-5:B5", "this square is given twice", 9),
        ("W:W9-5:B1", "a range goes from a lower number to a higher", 4),
        ("W:Wb1:B1", "`b1` is not a square of the board", 4),
        ("W:W1:X2", "PDN has no such field", 6),
    ] {
        let error = position.game().position(text).unwrap_err();
        let fault = &error.diagnostics()[0];
        assert_eq!((fault.message().as_str(), fault.column()), (message, column));
    }
}

#[test]
fn what_is_written_reads_back_in_every_game() {
    for name in Game::builtin_names() {
        let (game, mut rng) = (Game::load(name).unwrap(), rng(17));
        let mut position = game.start();
        for _ in 0..12 {
            let moves = position.moves().unwrap();
            let Some(chosen) = moves.choose(&mut rng) else { break };
            for notation in NOTATIONS {
                let text = position.write_move(chosen, notation).unwrap();
                assert_eq!(&position.parse_move_as(&text, notation).unwrap(), chosen, "{name}");
                let read = game.position(&position.write_as(notation)).unwrap();
                assert_eq!(texts(&read), texts(&position), "{name} {notation} {position}");
            }
            position = position.play(chosen).unwrap();
        }
    }
}

#[test]
fn commands_list_moves_in_a_chosen_notation() {
    let at = ["chess", "--position", "k7/8/1K6/8/8/8/8/7R w", "--notation", "algebraic"];
    let out = |command: &[&str]| run(&[&command[..1], &at, &command[1..]].concat());
    assert!(out(&["show"]).out.contains("Rh8#"));
    assert!(out(&["best", "--depth", "2"]).out.starts_with("Rh8#\n"));
    assert!(out(&["perft", "1", "--divide"]).out.contains("Ra1+: 1"));
    let json = out(&["show", "--json"]).json();
    assert_eq!([&json["moves"][0], &json["written"]["moves"][0]], ["b6a5", "Ka5"]);
}

#[test]
fn a_piece_may_be_called_by_the_initial_of_its_name() {
    let played = |game: &str, moves: &str| {
        after(&Game::load(game).unwrap().start(), moves).history().last().unwrap().to_string()
    };
    assert_eq!(played("xiangqi", "Hc3 Ece8"), "c10e8");
    assert_eq!(played("shogi", "c3c4 g7g6 Bxh8=H"), "b2h8+");
    assert_eq!(played("shogi", "c3c4 g7g6 Bxh8=H a7a6 Hxi9"), "h8i9");
    assert_eq!(refusal(&Game::load("chess").unwrap().start(), "Sf3"), "no piece has the letter S");
}

#[test]
fn a_drop_that_could_have_been_a_move_is_warned_of() {
    let shown = |moves| {
        run(&["show", "crazyhouse", "--position", "4k3/8/8/8/8/8/3P4/4K3[P] w", "--moves", moves])
            .err
    };
    assert!(shown("d4").contains("`d4` is read as P@d4. For d2d4,"), "{}", shown("d4"));
    assert_eq!([shown("P@d4"), shown("a4"), shown("1. d2d4 1...Ke7")], ["", "", ""]);
}
