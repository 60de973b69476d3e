//! What the server tells a player about a game. tests/browser checks how the page shows it.

use std::fs;

use gambol::Game;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::server::Server;
use crate::support::*;

fn unshipped() -> std::path::PathBuf {
    released("rules/draughts.zrf")[0].with_file_name("")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Takes one step, as the page does.
fn take(table: &mut Value, step: &Value) {
    if step["completes"].is_null() {
        table["begun"].as_array_mut().unwrap().push(step["key"].clone());
    } else {
        table["moves"].as_array_mut().unwrap().push(step["completes"].clone());
        table["begun"] = json!([]);
    }
}

#[test]
fn every_step_of_any_game_is_shown_told_and_foreseen() {
    let own = fs::read_dir(unshipped()).unwrap().map(|it| it.unwrap().file_name().into_string());
    let own: Vec<String> =
        own.flatten().filter(|name| name.ends_with(".game") || name.ends_with(".zrf")).collect();
    let (server, mut dice) = (Server::start(&unshipped(), &[]), rng(3));
    let mut foreseen = 0;
    for game in Game::builtin_names().into_iter().chain(own.iter().map(String::as_str)) {
        let mut table = json!({ "source": { "game": game }, "moves": [], "begun": [] });
        let ask = |route, table: &Value| server.ask(route, json!({ "table": table }));
        let mut view = ask("view", &table);
        for _ in 0..30 {
            if view["is_chance"] == true {
                let throw = server.ask("think", json!({ "table": table, "level": 0 }));
                take(&mut table, &json!({ "completes": throw["move"] }));
                view = ask("view", &table);
                continue;
            }
            let steps: Vec<_> =
                list(&view["steps"]).iter().filter(|it| it["then"] == json!([])).collect();
            let Some(&step) = steps.choose(&mut dice) else { break };
            take(&mut table, step);
            let next = ask("view", &table);
            if next["picture"]["look"] != view["picture"]["look"] {
                let last = list(&next["story"]).last().unwrap();
                assert_eq!(last["picture"]["look"], next["picture"]["look"], "{table}");
                assert!(!list(&next["happened"]).is_empty(), "{table}");
            }
            // What a preview says would be taken is no longer there as it was.
            for victim in list(&step["victims"]) {
                let on_it = |view: &Value| {
                    let mut pieces = list(&view["picture"]["pieces"]).iter();
                    let piece = pieces.find(|it| list(&it["squares"]).contains(victim)).cloned();
                    (piece, view["contents"][victim.as_str().unwrap()].clone())
                };
                if !step["completes"].is_null() && step["is_hop"] == false {
                    assert_ne!(on_it(&view), on_it(&next), "{victim} in {table}");
                    foreseen += 1;
                }
            }
            view = next;
        }
        if let Some(piece) = list(&view["picture"]["pieces"]).choose(&mut dice) {
            let portrait = server.ask("portrait", json!({ "table": table, "square": piece["at"] }));
            assert!(!list(&portrait["rules"]).is_empty(), "{piece} in {table}");
        }
    }
    assert!(foreseen > 50, "only {foreseen} captures were tried");
}

#[test]
fn the_squares_that_decide_are_found_from_the_rule() {
    let stones = "board 4x4; players A, B; piece Stone; zone goal = d4\nturn { place Stone }\n";
    for (rule, moves, squares) in [
        ("last player wins when line(own, 3)", "a1 a4 d1 b4 b2 d3 c3", "a1 b2 c3"),
        ("last player wins when any own in goal", "a1 a4 d4", "d4"),
        ("last player wins when connects(own, file a, file c)", "a1 a4 d3 b4 b1 d4 c1", "a1 b1 c1"),
        ("last player loses when line(own, 2)", "a1 d4 b1", "a1 b1"),
        ("most count(own) wins when count(pieces) = 3", "a1 d4 b1", ""),
    ] {
        let files = folder(&[("it.game", &format!("{stones}{rule}"))]);
        let moves: Vec<String> = moves.split(' ').map(|square| format!("S@{square}")).collect();
        let table = crate::server::table("it.game", &moves);
        let view = Server::start(files.path(), &[]).ask("view", json!({ "table": table }));
        assert!(view["result"].is_string(), "{rule}");
        let found: Vec<_> = list(&view["decisive"]).iter().flat_map(Value::as_str).collect();
        assert_eq!(found.join(" "), squares, "{rule}");
    }
}

#[test]
fn a_piece_that_a_rule_holds_still_is_refused_in_the_rules_words() {
    let compelled = at("english-draughts", "7m/8/8/8/3m4/2M5/8/M7 w");
    assert!(refusal(&compelled, "a1").ends_with("has no move now: you must capture when you can"));
    assert!(refusal(&Game::load("chess").unwrap().start(), "a1").ends_with("has no move now"));
}

#[test]
fn a_move_is_not_refused_for_being_no_choice_of_a_square() {
    let game = parse(
        "board 3x3; players A, B; piece Man { moves W }; setup A { Man on a1 b1 }; setup B { Man on c3 }
         turn { either { move } or { choose it in enemy; remove it } }",
    );
    assert!(refusal(&game.start(), "a1a3").contains("the Man does not move like that"));
    assert!(refusal(&game.start(), "b2").ends_with("you cannot choose an enemy piece there"));
}

#[test]
fn the_ground_for_a_choice_is_told_from_the_side_that_makes_it() {
    let rules = "board 4x4; players A, B; piece Stone; piece Flag; setup A { Stone on rank 4 }
        turn { place Stone; if count(own) > count(enemy) { place Flag } else if count(enemy) > count(own) { place Stone } }";
    let files = folder(&[("it.game", rules)]);
    let table =
        json!({ "source": { "game": "it.game" }, "moves": ["S@a1,F@b1"], "begun": ["S@c1 for B"] });
    let view = Server::start(files.path(), &[]).ask("view", json!({ "table": table }));
    assert_eq!(
        view["reason"],
        "That is because the number of enemy pieces is more than the number of your pieces."
    );
}

#[test]
fn a_column_means_a_move_only_where_pieces_pile_up() {
    let stones = "board 3x3; players A, B; piece Stone\n";
    let files = folder(&[
        ("hanging.game", &format!("{stones}turn {{ place Stone on rank 3 + below(pieces) }}")),
        ("shore.game", &format!("{stones}turn {{ place Stone on rank 1 }}")),
    ]);
    let server = Server::start(files.path(), &[]);
    let also = |game: &str, start: Option<&str>| {
        let table = json!({ "source": { "game": game }, "start": start });
        server.ask("view", json!({ "table": table }))["steps"][0]["also"].clone()
    };
    assert_eq!(also("hanging.game", None), json!(["a1", "a2"]));
    assert_eq!(also("shore.game", None), json!([]));
    let cornered = "2dddddd/ddddDDDd/1ddDdDdd/1DddDdDd/DdddddDd/DdDdddDd/DDDddddd/DDDDDDDd w";
    let table = json!({ "source": { "game": "reversi" }, "start": cornered });
    let view = server.ask("view", json!({ "table": table }));
    assert!(!list(&view["steps"]).is_empty());
    assert!(list(&view["steps"]).iter().all(|step| step["also"] == json!([])));
}

#[test]
fn a_zillions_game_gives_its_reasons_and_its_deciding_squares() {
    let draughts = Game::load(unshipped().join("draughts.zrf")).unwrap();
    let compelled = after(&draughts.start(), "c3d4 f6e5");
    assert!(refusal(&compelled, "a3b4").contains("a move of higher priority"));

    let rules = r#"(game (title "Pairs") (players A B) (turn-order A B)
        (board (grid (start-rectangle 0 0 9 9) (dimensions ("a/b/c" (9 0)) ("3/2/1" (0 9))) (directions (e 1 0))))
        (board-setup (A (Man off 5)) (B (Man off 5)))
        (piece (name Man) (drops ((verify empty?) add)))
        (win-condition (A B) (relative-config Man e Man)))"#;
    let files = folder(&[("pairs.zrf", rules)]);
    let table = crate::server::table(
        "pairs.zrf",
        &["M@a1", "M@a3", "M@c2", "M@c3", "M@b1"].map(String::from),
    );
    let view = Server::start(files.path(), &[]).ask("view", json!({ "table": table }));
    let mut found: Vec<_> = list(&view["decisive"]).iter().flat_map(Value::as_str).collect();
    found.sort_unstable();
    assert_eq!(found, ["a1", "b1"]);
}

#[test]
fn what_happened_and_what_is_asked_are_told_truly() {
    let falling = "board 3x3; players Red, Blue; piece Disc; define loose = Disc in above(empty)
        turn { place Disc; while any loose { push loose along down } }";
    let wounding =
        "board 3x3; players Red, Blue; counter health for each piece = 3; piece Man { moves mW }
        setup each { Man on own b1 }; turn { move; subtract 1 from health(enemy in beside(self)) }";
    let lifting = "board 3x3; players Red, Blue; piece Disc { moves W onto pieces }
        setup each { 2 Disc on own b1 }; turn { choose n in 1 to 2; move top n of own Disc }";
    let three = "board 3x3; players Red facing up, Green facing down, Blue facing right; piece King { moves K }
        setup Red { King on a1 }; setup Green { King on a2 }; setup Blue { King on c3 }
        each player loses when no own King";
    let castling = |king| {
        format!(
            "board 8x2; players Red, Blue; piece Rook {{ moves R }}
            piece King {{ moves K; castles to file g with Rook to file f }}
            setup Red {{ King on {king}; Rook on h1 }}; setup Blue {{ Rook on a2 }}"
        )
    };
    let (far, near) = (castling("b1"), castling("g1"));
    for (rules, moves, begun, happened, task) in [
        (&*far, vec!["b1h1"], vec![], "Red castled with the King from b1 to g1.", "move"),
        (&near, vec!["g1h1"], vec![], "Red castled with the King on g1.", "move"),
        (
            falling,
            vec!["D@c3"],
            vec![],
            "Red placed a Disc on c3 and shifted the Disc from c3 to c1.",
            "place a Disc",
        ),
        (
            wounding,
            vec!["b1b2"],
            vec![],
            "Red moved the Man from b1 to b2 and took 1 from the health on b3.",
            "move",
        ),
        (
            lifting,
            vec![],
            vec!["b1b2"],
            "Red moved the Disc from b1 to b2.",
            "choose how many pieces move",
        ),
        (three, vec!["a1b1", "a2b1", "out"], vec![], "Red left the game.", "move"),
        (
            three,
            vec!["a1a2"],
            vec![],
            "Red moved the King from a1 to a2 and captured the King on a2.",
            "go on",
        ),
    ] {
        let files = folder(&[("it.game", rules)]);
        let table = json!({ "source": { "game": "it.game" }, "moves": moves, "begun": begun });
        let view = Server::start(files.path(), &[]).ask("view", json!({ "table": table }));
        assert_eq!((&view["happened"], &view["task"]), (&json!([happened]), &json!(task)));
    }
}

#[test]
fn an_even_game_of_luck_is_not_called_won() {
    let rules =
        "board 1x1; players Ann, Bob; die pips = 1 to 6; counter bank for each player; counter pot
        turn { either { say hold; add pot to bank; set pot to 0 }
               or { roll pips; if pips = 1 { set pot to 0 } else { add pips to pot; go again } } }
        each player wins when bank >= 20";
    let files = folder(&[("pig.game", rules)]);
    let server = Server::start(files.path(), &[]);
    for (mover, moves) in [vec![], vec!["hold".into()]].iter().enumerate() {
        let table = crate::server::table("pig.game", moves);
        let chance = server.ask("assess", json!({ "table": table }))["chances"][mover].as_f64();
        assert!((0.45..0.75).contains(&chance.unwrap()), "{chance:?}");
    }
}
