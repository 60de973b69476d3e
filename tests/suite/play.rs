use std::fs;

use crate::support::*;

const TINY: &str = "option goal = 3\nboard 3x4\nplayers A, B\npiece Man { moves W }\nsetup A { Man on a1 }\nsetup B { Man on c4 }\nA wins when any own in rank goal\n";

fn last_position(ran: &Run) -> String {
    let last: serde_json::Value =
        serde_json::from_str(ran.out.lines().last().expect(&ran.err)).unwrap();
    last["position"].as_str().unwrap().into()
}

#[test]
fn a_game_from_a_pipe() {
    let files = folder(&[("tiny.game", TINY)]);
    let ran = run_in(
        files.path(),
        &["play", "tiny.game", "--human", "all", "--seed", "1"],
        "moves\na1a3\nudno\nA1-A2\nc4c3\nundo\nc4b4\nhint\na2 a3\na3a4\n",
    );
    assert_eq!(ran.code, 0);
    insta::assert_snapshot!(format!("{}\n--- standard error\n{}", ran.out, ran.err));
}

#[test]
fn the_computer_plays_both_hunts_to_their_ends() {
    for game in ["fox-and-hounds", "elephant-hunt"] {
        let ran = run(&["play", game, "--computer", "all", "--nodes", "200", "--seed", "1"]);
        assert!(ran.out.lines().last().unwrap().starts_with("Game over."), "{}", ran.out);
    }
}

#[test]
fn undo_takes_back_the_computers_reply_too() {
    let ran = run_in(
        folder(&[]).path(),
        &["play", "elephant-hunt", "--nodes", "50", "--json"],
        "a3b5\nundo\nundo\n",
    );
    assert_eq!(last_position(&ran), "10/10/P5ee2/P5ee2/10/P9/10/P9/10/S1P1P1PP2 w");
    assert!(ran.err.contains("no move of yours"));
}

#[test]
fn a_saved_game_resumes_with_its_options_from_another_folder() {
    let files = folder(&[("tiny.game", TINY), ("saves/keep", "")]);
    run_in(
        files.path(),
        &["play", "tiny.game", "--human", "all", "--set", "goal=4"],
        "a1a2\nc4c3\nsave saves/a b.toml\n",
    );
    insta::assert_snapshot!(fs::read_to_string(files.path().join("saves/a b.toml")).unwrap(), @r#"
    format = 1
    game = "../tiny.game"
    fingerprint = "f481a24cfc6f0f91"
    computer = []
    moves = [
        "a1a2",
        "c4c3",
    ]

    [options]
    goal = 4
    "#);
    let resumed = run_in(
        &files.path().join("saves"),
        &["play", "--resume", "a b.toml", "--json"],
        "a2a3\nc3c2\nundo\n",
    );
    assert_eq!(last_position(&resumed), "3/M1m/3/3 b");
}

#[test]
fn a_changed_rule_file_or_a_damaged_save_is_refused_and_left_alone() {
    let files = folder(&[("tiny.game", TINY)]);
    let path = files.path().join("tiny.toml");
    run_in(files.path(), &["play", "tiny.game", "--human", "all"], "a1a2\nsave\n");
    let saved = fs::read_to_string(&path).unwrap();
    let resume = |rules: &str, save: &str| {
        fs::write(files.path().join("tiny.game"), rules).unwrap();
        fs::write(&path, save).unwrap();
        let ran = run_in(files.path(), &["play", "--resume", "tiny.toml"], "");
        assert_eq!(fs::read_to_string(&path).unwrap(), save);
        (ran.code, ran.err.lines().next().unwrap_or_default().to_owned())
    };
    assert_eq!(
        resume(&format!("# tidied\n{}", TINY.replace(' ', "  ").replace("wins", "WIN")), &saved),
        (0, String::new())
    );
    assert_eq!(
        resume(&TINY.replace("moves W", "moves K"), &saved),
        (1, "error: the rules of tiny have changed since this game was saved".into())
    );
    for (damaged, message) in [
        (saved.replace("a1a2", "a1c1"), "a1c1 cannot be played"),
        (saved.replace("format = 1", "format = 2"), "this is format 2"),
        (saved.replace("moves", "mvoes"), "unknown key `mvoes`"),
        (saved[..saved.find("moves").unwrap()].into(), "missing key `moves`"),
        (String::new(), "missing key `format`"),
    ] {
        let (code, said) = resume(TINY, &damaged);
        assert!(code == 1 && said.contains(message), "{said}");
    }
}

#[test]
fn saving_never_destroys_another_file() {
    let files = folder(&[("tiny.game", TINY)]);
    let ran = run_in(
        files.path(),
        &["play", "tiny.game", "--human", "all"],
        "save tiny.game\nsave nowhere/x.toml\nsave\n",
    );
    assert_eq!(fs::read_to_string(files.path().join("tiny.game")).unwrap(), TINY);
    assert!(
        ran.err.contains("left alone") && ran.err.contains("no such file or folder"),
        "{}",
        ran.err
    );
    run_in(files.path(), &["play", "tiny.game", "--human", "all"], "save\n");
    assert!(files.path().join("tiny.toml").exists() && files.path().join("tiny-2.toml").exists());
}
