//! `gambol eval` and `gambol why`

use serde_json::{Value, json};

use crate::support::*;

const FORD: &str = r#"board 5x5
players White, Black
zone ford = b3-d3
counter tolls for each player

piece Courier {
  moves fmW fcF
  moves fmnD from own rank 1 when tolls = 0
}
piece Barge { size 2x1; moves W; capturable when all self in attacked by enemy }
piece Duke { moves K; royal }

setup White { Courier on a1 b2 e2; Duke on c1; Barge on d1-e1 }
setup Black mirrors White

turn {
  move
  require count(own in ford) <= 1 else "the ford takes one piece of a side"
  if any own in ford { add 1 to tolls }
}
paid: each player wins when tolls >= 3
draw when repeated 3 times
"#;

fn ask(rules: &str, line: &str) -> Run {
    let (files, words) = (folder(&[("a.game", rules)]), shlex::split(line).unwrap());
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    words.insert(1, "a.game");
    run_in(files.path(), &words, "")
}

/// The line and the reason of each step that refuses.
fn refusals(rules: &str, line: &str) -> Vec<String> {
    let story = ask(rules, &format!("why --json {line}")).json();
    assert_eq!(story["move"], Value::Null, "{line}");
    let ways = story["ways"].as_array().unwrap().iter().chain([&story["steps"]]);
    let steps = ways.flat_map(|way| way.as_array().unwrap());
    steps
        .filter_map(|step| Some(format!("{}: {}", step["line"], step["refusal"].as_str()?)))
        .collect()
}

#[test]
fn each_sort_of_expression_has_its_value() {
    for (line, sort, value) in [
        ("'ford except file c'", "squares", json!(["b3", "d3"])),
        ("'own Barge'", "pieces", json!(["d1", "e1"])),
        ("'own Duke' --moves b2b3", "pieces", json!(["c5"])),
        ("'own Duke' --moves b2b3 --as white", "pieces", json!(["c1"])),
        ("'tolls of White * 10 + tolls' --moves b2b3", "number", json!(10)),
        ("'-count(Courier)'", "number", json!(-6)),
        ("'any own in ford' --position 'd4/5/2C2/5/D4 w'", "test", json!(true)),
        ("'last player is White' --moves b2b3", "test", json!(true)),
        ("'repeated 2 times' --moves 'c1b1 c5b5 b1c1 b5c5'", "test", json!(true)),
        ("'repeated 2 times' --moves 'c1b1 c5b5 b1c1'", "test", json!(false)),
        ("'reach(self, along fW)' --self b4", "squares", json!(["b3"])),
    ] {
        let found = ask(FORD, &format!("eval --json {line}")).json();
        assert_eq!((&found["type"], &found["value"]), (&json!(sort), &value), "{line}");
    }
}

#[test]
fn a_set_is_drawn_and_a_number_shows_its_parts() {
    insta::assert_snapshot!(
        ask(FORD, "eval 'ford in attacked by enemy' --moves b2b3").out
            + &ask(FORD, "eval 'count(own in ford) + tolls' --moves 'b2b3 a5a4' --values").out
    );
}

#[test]
fn a_bad_question_says_what_is_wrong() {
    for (line, wanted) in [
        ("eval 'count(Curier)'", "expression:1:7"),
        ("eval 'count(Courier'", "expression:1:"),
        ("eval self", "--self SQUARE"),
        ("eval self --self c3", "there is no piece on c3"),
        ("eval self --self z9", "`z9` is no square"),
        ("eval own --as Red", "the players are White and Black"),
        ("eval ''", "expression:1:1"),
        ("why --moves b2b4", "b2b4"),
    ] {
        let ran = ask(FORD, line);
        assert!(ran.code == 1 && ran.err.contains(wanted), "{line}\n{}", ran.err);
    }
}

#[test]
fn stories() {
    let lines = [
        "b2b3",
        "a1a3 --moves 'b2b3 a5a4'",
        "c2c3 --moves 'c1c2 a5a4 b2b3 a4a3'",
        "--moves 'b2b3 a5a4 a1a2 a4a3 e2e3'",
    ];
    let story = |line| format!("$ why {line}\n{}\n", ask(FORD, &format!("why {line}")).out);
    insta::assert_snapshot!(lines.map(story).concat());
}

#[test]
fn each_sort_of_refusal_names_its_line() {
    for (line, wanted) in [
        ("c3c4", "17: there is no piece on c3"),
        ("b4b3", "17: it does not move the Courier of Black on b4"),
        ("c1c3", "11: this takes the Duke on c1 only to b1 c2 d2"),
        ("c3d4 --position 'd2bb/5/2C2/5/D4 w'", "7: this takes the Courier on c3 only to c4"),
        ("c4d5 --position 'd2bb/2C2/5/5/D4 w'", "10: the Barge"),
        (
            "a1b1 --position 'd4/5/5/2c2/D4 w'",
            "11: the Duke on b1 would be in check from the Courier on c2",
        ),
        ("b2b3,b3b4", "null: the rules have no more steps"),
    ] {
        let found = refusals(FORD, line);
        assert!(found.iter().any(|it| it.starts_with(wanted)), "{line}: {found:?}");
    }
    let base = "board 4x4; players A, B; piece Man { moves W }\nsetup A { Man on a1 }; setup B { Man on a2 d4 }\n";
    for (turn, line, wanted) in [
        ("turn { move to enemy\notherwise move }", "a1b1", "an earlier alternative can be made"),
        (
            "turn { move\nmaximise 0 - count(enemy) }",
            "a1b1",
            "4: this turn makes it -2, but another legal turn makes it -1",
        ),
        ("turn { place Man on rank 1 }", "c3", "3: it offers the Man on b1 c1 d1, not c3"),
        ("turn { choose it in enemy\nremove it }", "a1", "3: it offers a2 d4, not a1"),
    ] {
        let found = refusals(&format!("{base}{turn}"), line);
        assert!(found.iter().any(|it| it.contains(wanted)), "{turn}: {found:?}");
    }
}

#[test]
fn a_step_in_a_base_names_that_file() {
    let variant = "extends \"ford.game\"\nafter each turn { require no own Duke in rank 2 }";
    let files = folder(&[("ford.game", FORD), ("variant.game", variant)]);
    let story = run_in(files.path(), &["why", "variant.game", "c1c2", "--json"], "").json();
    let place = |step: &Value| format!("{}:{}", step["file"].as_str().unwrap(), step["line"]);
    let places: Vec<_> = story["steps"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(
        places,
        ["ford.game:17", "ford.game:11", "ford.game:18", "ford.game:19", "variant.game:2"]
    );
}

#[test]
fn a_zillions_file_has_verdicts_and_no_expressions() {
    let game = "examples/zillions/chess.zrf";
    let story = run(&["why", game, "e2e4", "--json"]).json();
    assert!(
        story["steps"][0]["notes"].to_string().contains("e4: empty → Pawn of White"),
        "{story}"
    );
    assert!(run(&["eval", game, "own"]).err.contains("only a .game file"));
}

const MEN: &str = "board 8x5; players White, Black\nsetup each { Man on near rank }\n";

#[test]
fn the_way_that_is_nearest_to_the_move_comes_first() {
    let picked = format!("{MEN}piece Man {{ moves fW }}\nturn {{ pick man in own; move man }}");
    assert_eq!(
        refusals(&picked, "h1h3"),
        ["4: it cannot take the Man on h1 to h3", "3: this takes the Man on h1 only to h2"]
    );
    let turn = "turn { choose d in directions Q; choose n in 1 to 2; move along d exactly n }";
    let found = refusals(&format!("{MEN}piece Man\n{turn}"), "c1c4");
    assert_eq!(found[0], "4: this takes the Man on c1 only to c3");
}

#[test]
fn a_story_names_what_is_in_the_way() {
    let walled = "board 3x3 with inner edges; players A, B; piece Man { moves W }
        piece Fence { lies on edges }; setup A { Man on b1; Fence on b1n }; setup B { Man on b3 }";
    let stuck = "piece Man { moves fW }; stuck players pass\nturn { move; require no self in rank 2 else \"too far\" }";
    let sparing = "piece Man { moves fW }; piece Pelican { never capturable }
        turn { move; place enemy Pelican on a3; if any Pelican { capture Pelican } }";
    for (rules, line, wanted) in [
        (walled.into(), "b1b2", "b1b2 cannot be played: the Fence on b1n is in the way"),
        (format!("{MEN}{stuck}"), "a1a2", "a1a2 cannot be played: too far."),
        (format!("{MEN}{sparing}"), "a1a2,a3", "the Pelican on a3 is spared by `never capturable`"),
        (format!("{MEN}{sparing}"), "a1a2,a3", "a.game:4: if any Pelican { … }\n"),
        (FORD.into(), "e2e3 --moves 'b2b3 a5a4 a1a2 a4a3'", "a.game:21: paid: each player wins"),
        (
            "extends \"chess\"".into(),
            "e1g1 --position '4kr2/8/8/8/8/8/8/4K2R w K -'",
            "; it would be attacked on f1",
        ),
    ] {
        let story = ask(&rules, &format!("why {line}"));
        assert!(story.out.contains(wanted), "{line}\n{}{}", story.out, story.err);
    }
}

#[test]
fn a_value_says_whom_it_is_for_if_that_matters() {
    assert!(ask(FORD, "eval 'any own in ford' --moves b2b3").err.contains("for Black"));
    assert_eq!(ask(FORD, "eval 'any Courier in ford' --moves b2b3").err, "");
}
