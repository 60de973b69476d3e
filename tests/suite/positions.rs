use gambol::Game;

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
