//! The workshop's tests and scenarios, as the page asks for them.

use std::fs;

use gambol::Game;
use serde_json::{Value, json};

use crate::server::Server;
use crate::support::*;

const RACE: &str = "option goal = 4
board 3x4
players White, Black
piece Pawn { moves fmW fcF }
setup White { Pawn on rank 1 }
setup Black mirrors White
home: each player wins when any own in own rank goal
";

fn source(text: &str) -> Value {
    json!({ "game": "race.game", "text": text })
}

fn texts(moves: &Value) -> Vec<&str> {
    moves.as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect()
}

/// Accepts what a test of `source` shows.
fn accept(server: &Server, source: &Value) -> (u16, Value) {
    let shown = &server.ask("test", json!({ "source": source }))["snapshot"];
    let (version, digest) = (&shown["file"]["version"], &shown["digest"]);
    server.post("accept", json!({ "source": source, "version": version, "digest": digest }))
}

fn add(server: &Server, source: &Value, moves: &[&str]) -> (u16, Value) {
    let table = json!({ "source": source, "moves": moves });
    server.post("add-scenario", json!({ "table": table, "name": "it \"holds\"" }))
}

#[test]
fn a_change_is_shown_where_it_first_matters() {
    let files = folder(&[("race.game", RACE)]);
    let server = Server::start(files.path(), &[]);
    assert_eq!(accept(&server, &source(RACE)).0, 200);
    gambol::testing::assert_passes(files.path());

    // The old rules are then known only from the snapshot.
    fs::write(files.path().join("race.game"), "bord").unwrap();
    let change = |text: &str| {
        server.ask("test", json!({ "source": source(text) }))["snapshot"]["changes"][0].clone()
    };
    let straight = change(&RACE.replace("fmW fcF", "fW"));
    assert_eq!(straight["play"]["moves"], json!(["a1a2", "a4a3"]));
    assert_eq!((texts(&straight["gained"]), texts(&straight["lost"])), (vec!["a2a3"], vec![]));
    let diagonal = change(&RACE.replace("fmW fcF", "fF"));
    assert_eq!(texts(&diagonal["lost"]), ["a1a2", "b1b2", "c1c2"]);
    assert_eq!(diagonal["lost"][0]["routes"][0].as_array().unwrap().len(), 2);
    let fewer = change(&RACE.replace("on rank 1", "on a1 b1"));
    assert_eq!(fewer["altered"].as_array().unwrap().len(), 2);
    let shorter = change(&RACE.replace("goal = 4", "goal = 3"));
    assert_eq!(shorter["facts"][0], "the game goes on");
    assert!(shorter["facts"][1].as_str().unwrap().starts_with("White wins"));
    assert_eq!(change(&RACE.replace("3x4", "4x4"))["play"]["moves"], json!([]));
    assert_eq!(change(&format!("{RACE}# nothing")), Value::Null);
}

#[test]
fn only_the_snapshot_that_was_shown_is_accepted_and_only_for_saved_rules() {
    let files = folder(&[("race.game", RACE)]);
    let (server, path) = (Server::start(files.path(), &[]), files.path().join("race.snap"));
    assert_eq!(accept(&server, &source(&RACE.replace("fcF", ""))).0, 409);
    assert!(!path.exists());

    let digest = &server.ask("test", json!({ "source": source(RACE) }))["snapshot"]["digest"];
    fs::write(&path, "theirs").unwrap();
    let (status, _) = server.post("accept", json!({ "source": source(RACE), "digest": digest }));
    assert_eq!((status, fs::read_to_string(&path).unwrap().as_str()), (409, "theirs"));

    let with_option = json!({ "game": "race.game", "options": { "goal": "3" } });
    assert_eq!(accept(&server, &with_option).0, 200);
    gambol::testing::assert_passes(files.path());
    assert_eq!(accept(&server, &json!({ "game": "tic-tac-toe" })).0, 422);
}

#[test]
fn a_scenario_is_added_once_and_the_rest_of_its_file_is_kept() {
    let mine = "# Mine\r\n[[Scenario]]   # first\r\ncount   =  3";
    let files = folder(&[("race.game", RACE), ("race.test.toml", mine)]);
    let (server, path) = (Server::start(files.path(), &[]), files.path().join("race.test.toml"));
    let short = json!({ "game": "race.game", "options": { "goal": "3" } });
    for _ in 0..2 {
        assert_eq!(add(&server, &short, &["a1a2", "b4b3"]).0, 200);
    }
    let added = "\n\n[[scenario]]\nname = 'it \"holds\"'\noptions = { goal = 3 }\nmoves = \"a1a2 b4b3\"\n\
        reaches = \"p1p/1p1/P2/1PP w\"\nonly = \"a2a3 a2b3 b1b2 c1c2\"\n";
    assert_eq!(fs::read_to_string(&path).unwrap(), mine.to_owned() + &added.replace('\n', "\r\n"));

    for broken in ["[[scenario]]\nname = \"cut", "scenario = [{ count = 3 }]"] {
        fs::write(&path, broken).unwrap();
        let (status, reply) = add(&server, &short, &[]);
        assert!(status == 422 && reply["error"].as_str().unwrap().contains("line"), "{reply}");
        assert_eq!(fs::read_to_string(&path).unwrap(), broken);
    }
}

#[test]
fn a_scenario_of_any_shipped_game_passes() {
    let files = folder(&[]);
    let server = Server::start(files.path(), &[]);
    for name in Game::builtin_names() {
        let file = format!("my-{name}.game");
        fs::write(files.path().join(&file), format!("extends \"{name}\"")).unwrap();
        let mut position = Game::load(name).unwrap().start();
        for _ in 0..2 {
            let next = position.moves().ok().and_then(|mut moves| moves.pop());
            position = next.map_or(position.clone(), |next| position.play(&next).unwrap());
        }
        let moves: Vec<&str> = position.history().into_iter().map(|it| it.text()).collect();
        // The server runs a scenario before it writes it.
        let (status, reply) = add(&server, &json!({ "game": file }), &moves);
        assert_eq!(status, 200, "{name}: {reply}");
    }
}

#[test]
fn a_failing_scenario_is_drawn_and_mended_in_place() {
    let scenarios = "# “Mine”\n[[scenario]]\nname = “start”\nonly = [\"a1a2\", \"b1b2\", \"c1c2\"] # all\n\
        count = 3 # so\nperft = [3, 9]\n\n[[scenario]]\nlegal = \"a1a2\"\n";
    let files = folder(&[("race.game", RACE), ("race.test.toml", scenarios)]);
    let (server, path) = (Server::start(files.path(), &[]), files.path().join("race.test.toml"));
    let source = source(&RACE.replace("fmW fcF", "fF"));
    let tested = &server.ask("test", json!({ "source": source }))["scenarios"];
    let (first, second) = (&tested["failures"][0], &tested["failures"][1]);
    assert_eq!(texts(&first["exhibit"]["gained"]), ["a1b2", "b1a2", "b1c2", "c1b2"]);
    assert_eq!(texts(&second["exhibit"]["lost"]), ["a1a2"]);
    assert_eq!([&first["is_mendable"], &second["is_mendable"]], [true, false]);

    let mend = json!({ "source": source, "version": tested["file"]["version"], "place": 0 });
    server.ask("mend-scenario", mend.clone());
    let mended = scenarios
        .replace("[\"a1a2\", \"b1b2\", \"c1c2\"]", "\"a1b2 b1a2 b1c2 c1b2\"")
        .replace("= 3 #", "= 4 #")
        .replace("[3, 9]", "[4, 16]");
    assert_eq!(fs::read_to_string(&path).unwrap(), mended);
    assert_eq!(server.post("mend-scenario", mend).0, 409);
}

#[test]
fn a_reason_goes_when_the_game_no_longer_ends() {
    let scenario = "[[scenario]]\nresult = \"White\"\nreason = \"home\" # why\n";
    let files = folder(&[("race.game", RACE), ("race.test.toml", scenario)]);
    let (server, source) = (Server::start(files.path(), &[]), source(RACE));
    let file = &server.ask("test", json!({ "source": source }))["scenarios"]["file"];
    server
        .ask("mend-scenario", json!({ "source": source, "version": file["version"], "place": 0 }));
    let mended = fs::read_to_string(files.path().join("race.test.toml")).unwrap();
    assert_eq!(mended, "[[scenario]]\nresult = \"none\"\n # why\n");
}

#[test]
fn each_variant_of_a_zillions_file_has_its_own_tests() {
    let rules = fs::read_to_string("examples/zillions/draughts.zrf").unwrap();
    let files = folder(&[("mine.zrf", &rules)]);
    let server = Server::start(files.path(), &[]);
    let losing = json!({ "game": "mine.zrf", "options": { "variant": "Losing Draughts" } });
    assert_eq!(accept(&server, &losing).0, 200);
    assert_eq!(add(&server, &losing, &[]).1["file"], "mine.zrf.losing-draughts.test.toml");
    gambol::testing::assert_passes(files.path());
}

#[cfg(unix)]
#[test]
fn a_link_leads_no_test_to_another_file() {
    let (files, outside) = (folder(&[("race.game", RACE), ("notes.txt", "mine")]), folder(&[]));
    let server = Server::start(files.path(), &[]);
    fs::write(outside.path().join("other.test.toml"), "").unwrap();
    for name in ["race.snap", "race.test.toml"] {
        for target in [outside.path().join("other.test.toml"), files.path().join("notes.txt")] {
            let (link, before) = (files.path().join(name), fs::read(&target).unwrap());
            std::os::unix::fs::symlink(&target, &link).unwrap();
            assert_eq!(server.post("test", json!({ "source": source(RACE) })).0, 422);
            if name.ends_with("toml") {
                assert_eq!(add(&server, &source(RACE), &[]).0, 422);
            }
            assert_eq!(fs::read(&target).unwrap(), before);
            fs::remove_file(link).unwrap();
        }
    }
}
