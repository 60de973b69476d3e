use serde_json::json;

use crate::support::*;

#[test]
fn list_names_the_built_in_games() {
    let list = run(&["list", "--json"]).json();
    let hunt =
        list.as_array().unwrap().iter().find(|game| game["name"] == "elephant-hunt").unwrap();
    assert_eq!(hunt["title"], "Elephant Hunt");
}

#[test]
fn show_gives_the_position_moves_and_result() {
    let shown = run(&["show", "fox-and-hounds", "--moves", "F@e1", "--json"]).json();
    assert_eq!(
        shown,
        json!({ "position": "1h1h1h1h/8/8/8/8/8/8/4F3 w", "to_move": "Fox", "moves": ["e1d2", "e1f2"], "result": null })
    );
    let over = run(&["show", "elephant-hunt", "--set", "survivors=9", "--json"]).json();
    assert_eq!((&over["moves"], &over["result"]["winner"]), (&json!([]), &json!("Elephant")));
}

#[test]
fn perft_divides() {
    let counted =
        run(&["perft", "fox-and-hounds", "3", "--moves", "e1", "--divide", "--json"]).json();
    assert_eq!(
        (&counted["nodes"], &counted["divide"]),
        (&json!(56), &json!({ "e1d2": 28, "e1f2": 28 }))
    );
    assert_eq!(run(&["perft", "elephant-hunt", "0"]).out, "1\n");
}

#[test]
fn best_takes_a_win_and_avoids_a_loss() {
    let best = |position| {
        run(&["best", "fox-and-hounds", "--position", position, "--nodes", "5000", "--json"]).json()
            ["move"]
            .clone()
    };
    assert_eq!(best("3h1h1h/8/8/8/8/2h5/8/F7 b"), "c3b2");
    assert_eq!(best("1h1h1h2/8/7F/8/8/8/8/h7 b"), "f8g7");
}

#[test]
fn exit_status_tells_faulty_input_from_wrong_usage() {
    for (arguments, code, said) in [
        (&["show", "elefant-hunt"][..], 1, "did you mean `elephant-hunt`?"),
        (&["show", "src"], 1, "not a rule file"),
        (&["show", "elephant-hunt", "--moves", "a3b5 a1a2"], 1, "move 2, a1a2, cannot be played"),
        (&["show", "elephant-hunt", "--position", "8/8 w"], 1, "position:1:1"),
        (&["best", "elephant-hunt", "--set", "survivors=9"], 1, "the game is over"),
        (&["play", "elephant-hunt", "--human", "Lion"], 1, "the players are Pygmies and Elephant"),
        (&["perft", "elephant-hunt"], 2, "<DEPTH>"),
        (&["best", "elephant-hunt", "--time", "nan"], 2, "seconds"),
        (&["show", "elephant-hunt", "--set", "survivors"], 2, "size=8"),
    ] {
        let ran = run(arguments);
        assert_eq!((ran.code, ran.out.as_str()), (code, ""), "{arguments:?}");
        assert!(ran.err.contains(said), "{arguments:?}: {}", ran.err);
    }
}

#[test]
fn check_reports_each_file() {
    let files = folder(&[("bad.game", "board 8x8\nplayers A, B\nzone z = z9")]);
    let ran = run_in(files.path(), &["check", "bad.game", "elephant-hunt", "--json"], "");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.code, &report[0]["ok"], &report[1]["ok"]), (1, &json!(false), &json!(true)));
    assert_eq!(
        (&report[0]["diagnostics"][0]["line"], &report[0]["diagnostics"][0]["column"]),
        (&json!(3), &json!(10))
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = command()
        .args(["play", "elephant-hunt", "--human", "none", "--nodes", "1"])
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn colour_is_for_terminals() {
    let coloured = |variable: &str| {
        command()
            .args(["show", "elephant-hunt"])
            .env(variable, "1")
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!(
        (coloured("CLICOLOR_FORCE"), coloured("NO_COLOR"), coloured("UNRELATED")),
        (true, false, false)
    );
}

#[test]
fn completions_know_the_commands_and_the_games() {
    let script = run(&["completions", "bash"]).out;
    assert!(script.contains("perft") && script.contains("elephant-hunt"));
}

#[test]
fn threads_change_no_result() {
    let on = |threads, arguments: &[&str]| {
        run(&[arguments, &["--threads", threads, "--json"]].concat()).json()
    };
    assert_eq!(on("3", &["perft", "chess", "4"])["nodes"], 197_281);
    let [one, three] = ["1", "3"].map(|threads| {
        on(threads, &["bench", "elephant-hunt", "--playouts", "1000", "--seed", "7"])
    });
    assert_eq!(
        (&one["playouts"], &one["plies"], &one["wins"]),
        (&json!(1000), &three["plies"], &three["wins"])
    );
}

#[test]
fn bench_draws_whole_turns_alike_unless_it_is_told_to_draw_decisions() {
    // One of the two moves has three ways to go on, and the other, which loses, has one.
    let rules = "board 5x1; players A, B; piece Man { moves W }; setup A { Man on b1 }
        turn { move; if any self in a1 { place Man on c1-e1 } }
        A wins when any Man in a1; B wins when any Man in c1";
    let files = folder(&[("fork.game", rules)]);
    for (flags, wins, by_decisions) in [(&[][..], 3000, false), (&["--decisions"], 2000, true)] {
        let arguments = [&["bench", "fork.game", "--playouts", "4000", "--json"], flags].concat();
        let played = run_in(files.path(), &arguments, "").json();
        assert!(played["wins"]["A"].as_u64().unwrap().abs_diff(wins) < 130, "{played}");
        assert_eq!(played["by_decisions"], by_decisions);
    }
}

#[test]
fn bench_stops_though_the_game_is_over() {
    for flags in [&[][..], &["--decisions"]] {
        let over =
            ["bench", "tic-tac-toe", "--moves", "a1 b1 a2 b2 a3", "--seconds", "0.01", "--json"];
        let played = run(&[&over, flags].concat()).json();
        assert_eq!(
            (&played["plies"], &played["wins"]["Crosses"]),
            (&0.into(), &played["playouts"])
        );
    }
}

#[test]
fn a_profile_puts_the_costly_line_first() {
    let rules = "board 9x9; players A, B; piece Stone; counter spread
turn {
  place Stone
  set spread to sum one in board: sum other in board: distance(one, other)
}";
    let files = folder(&[("slow.game", rules)]);
    let bench = |flags: &[&str]| {
        run_in(
            files.path(),
            &[&["bench", "slow.game", "--playouts", "3", "--profile"], flags].concat(),
            "",
        )
    };
    let profile = &bench(&["--json"]).json()["profile"];
    assert_eq!((&profile[0]["file"], &profile[0]["line"]), (&json!("slow.game"), &json!(4)));
    let shares = profile.as_array().unwrap().iter().map(|line| line["share"].as_f64().unwrap());
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-9, "{profile}");
    assert!(bench(&[]).out.contains("%  slow.game:4  set spread to sum one in board"));
}

#[test]
fn a_profile_charges_check_to_the_royal_piece() {
    let rules = "board 8x8; players A, B; setup each { King on own e1; Queen on own a1-d1 }
piece King { moves K; royal }
piece Queen { moves Q }
turn { move; capture enemy Queen in beside(self) }";
    let files = folder(&[("royal.game", rules)]);
    let words = ["bench", "royal.game", "--seconds", "0.3", "--profile", "--json"];
    let report = run_in(files.path(), &words, "").json();
    assert!(report["profile"][0]["line"] == 2 && report["samples"].as_u64() > Some(0), "{report}");
}

#[test]
fn the_rewrites_that_are_benchmarked_change_no_move() {
    let mut count = 0;
    for path in std::fs::read_dir("benches/rules/rewrites").unwrap().map(|it| it.unwrap().path()) {
        let game = path.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let mut positions =
            [game, path.to_str().unwrap()].map(|it| gambol::Game::load(it).unwrap().start());
        for turn in 0..if game == "amazons" { 2 } else { 250 } {
            let [plain, rewritten] = positions.each_ref().map(|position| {
                let next =
                    position.moves().unwrap().into_iter().map(|it| position.play(&it).unwrap());
                let mut next: Vec<_> = next
                    .map(|it| (it.to_string().split(' ').next().unwrap().to_owned(), it))
                    .collect();
                next.sort_by(|first, second| first.0.cmp(&second.0));
                (next, position.outcome().unwrap().map(|it| it.winner().map(str::to_owned)))
            });
            let boards = |next: &[(String, gambol::Position)]| {
                next.iter().map(|it| it.0.clone()).collect::<Vec<_>>()
            };
            assert_eq!(
                (boards(&plain.0), plain.1),
                (boards(&rewritten.0), rewritten.1),
                "{}",
                path.display()
            );
            let Some(chosen) = (turn * turn * 31 + 7usize).checked_rem(plain.0.len()) else {
                break;
            };
            positions = [&plain.0, &rewritten.0].map(|next| next[chosen].1.clone());
        }
        count += 1;
    }
    assert!(count >= 13);
}

#[test]
fn random_play_has_the_known_lengths_and_winners() {
    for (game, turns, first_wins) in [("fox-and-hounds", 49.9, 0.90), ("elephant-hunt", 71.0, 0.05)]
    {
        let played = run(&["bench", game, "--playouts", "40000", "--json"]).json();
        let first = played["wins"].as_object().unwrap().values().next().unwrap();
        let [length, share] =
            [&played["plies"], first].map(|total| total.as_f64().unwrap() / 40000.0);
        assert!((length - turns).abs() < 1.0 && (share - first_wins).abs() < 0.01, "{played}");
    }
}
