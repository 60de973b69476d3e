//! `serve`, spoken to as its page does. tests/browser tries the page itself.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Child;

use gambol::Game;
use serde_json::{Value, json};

use crate::support::*;

const VARIANT: &str = "extends \"elephant-hunt\"\n";

pub struct Server {
    child: Child,
    url: String,
    host: String,
}

impl Server {
    pub fn start(folder: &Path, arguments: &[&str]) -> Self {
        let mut child = command()
            .current_dir(folder)
            .args(["serve", "--port", "0"])
            .args(arguments)
            .spawn()
            .unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Server { child, host: url.split('/').nth(2).unwrap().into(), url: url.trim().into() }
    }

    /// The status and the whole response.
    fn send(&self, request_line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let request = format!(
            "{request_line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        // The server hangs up on a request that is too large.
        let _ = stream.write_all(request.as_bytes());
        let mut response = Vec::new();
        let _ = stream.read_to_end(&mut response);
        let response = String::from_utf8(response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    pub fn post(&self, route: &str, request: Value) -> (u16, Value) {
        let headers = format!("Host: {}\r\nContent-Type: application/json\r\n", self.host);
        let (status, response) =
            self.send(&format!("POST /api/{route}"), &headers, &request.to_string());
        (status, serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
    }

    #[track_caller]
    pub fn ask(&self, route: &str, request: Value) -> Value {
        let (status, reply) = self.post(route, request);
        assert_eq!(status, 200, "{reply}");
        reply
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

pub fn table(game: &str, moves: &[String]) -> Value {
    json!({ "source": { "game": game }, "moves": moves })
}

#[test]
fn only_its_own_page_is_answered() {
    let files = folder(&[]);
    let server = Server::start(files.path(), &[]);
    let (own, port) = (&server.host, server.host.split(':').nth(1).unwrap());
    for (headers, expected) in [
        (format!("Host: {own}"), 200),
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}"), 200),
        (format!("Host: example.invalid:{port}"), 403),
        (format!("Host: localhost.example.invalid:{port}"), 403),
        ("Host: localhost".into(), 403),
        ("Accept: */*".into(), 403),
        (format!("Host: {own}\r\nOrigin: http://example.invalid"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {own}\r\nOrigin: null"), 403),
    ] {
        let (status, response) = server.send("GET /", &format!("{headers}\r\n"), "");
        assert_eq!(status, expected, "{headers}");
        assert!(response.contains("script-src 'self';"));
    }
    let as_form = format!("Host: {own}\r\nContent-Type: text/plain\r\n");
    assert_eq!(server.send("POST /api/save", &as_form, r#"{"game":"a.game","text":""}"#).0, 415);
    assert_eq!(server.send("GET /../mod.rs", &as_form, "").0, 404);
}

#[test]
fn only_rule_files_and_art_in_the_folder_are_read_or_written() {
    let files = folder(&[
        ("outer.game", "secret words"),
        ("outer.svg", "<svg>secret</svg>"),
        ("served/notes.txt", "secret words"),
    ]);
    let (outer, served) = (files.path().join("outer.game"), files.path().join("served"));
    let mut names = vec!["../outer.game", "../new.game", outer.to_str().unwrap(), "notes.txt"];
    #[cfg(unix)]
    for (target, link, name) in [
        ("../outer.game", "link.game", "link.game"),
        ("notes.txt", "notes.game", "notes.game"),
        ("..", "up", "up/outer.game"),
        ("../new.game", "loose.game", "loose.game"),
    ] {
        std::os::unix::fs::symlink(target, served.join(link)).unwrap();
        names.push(name);
    }
    let server = Server::start(&served, &[]);
    for name in names {
        let stored = server.ask("watch", json!({ "game": name }))["stored"].clone();
        assert!(stored["error"].is_string(), "{name}: {stored}");
        let based =
            server.ask("check", json!({ "game": "a.game", "text": format!("extends {name:?}") }));
        assert!(
            based["problems"][0]["message"].as_str().unwrap().starts_with("cannot extend"),
            "{based}"
        );
        assert_eq!(server.post("save", json!({ "game": name, "text": "" })).0, 422, "{name}");
    }
    let dressed = server.ask(
        "check",
        json!({ "game": "a.game", "text": format!("{VARIANT}art Pygmy \"../outer.svg\"") }),
    );
    assert!(dressed["problems"][0]["message"].as_str().unwrap().contains("outside the folder"));
    assert!(!dressed["rules"]["sheet"].as_str().unwrap().contains("<image"));
    assert_eq!(server.ask("files", json!({}))["games"], json!([]));
    assert_eq!(fs::read_to_string(outer).unwrap(), "secret words");
    assert!(!files.path().join("new.game").exists());
}

#[test]
fn saving_needs_the_version_on_disk_and_keeps_line_ends() {
    let files = folder(&[("mine.game", "extends \"chess\"\r\n")]);
    let (server, path) = (Server::start(files.path(), &[]), files.path().join("mine.game"));
    let opened = server.ask("watch", json!({ "game": "mine.game" }))["stored"]["version"].clone();
    let save = |version: &Value, text: &str| {
        server.post("save", json!({ "game": "mine.game", "text": text, "version": version }))
    };
    assert_eq!(save(&Value::Null, "").0, 409);
    let (status, saved) = save(&opened, VARIANT);
    assert_eq!((status, save(&opened, "").0), (200, 409));
    assert_eq!(save(&opened, VARIANT), (200, saved.clone()), "it was asked for twice");
    assert_eq!(fs::read_to_string(&path).unwrap(), VARIANT.replace('\n', "\r\n"));
    fs::write(&path, "theirs").unwrap();
    assert_eq!(save(&saved["version"], "").0, 409);
    assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
}

/// The whole moves that some sequence of single steps leads to, after those of `begun`.
fn reachable(server: &Server, table: &Value, begun: &[Value]) -> BTreeSet<String> {
    let mut table = table.clone();
    table["begun"] = begun.into();
    let view = server.ask("view", json!({ "table": table }));
    assert_eq!(view["taken"], begun.len(), "{table}");
    let steps = view["steps"].as_array().unwrap().iter().filter(|step| step["then"] == json!([]));
    let keys: BTreeSet<_> = steps.clone().map(|step| step["key"].as_str()).collect();
    assert_eq!(keys.len(), steps.clone().count(), "a step is offered twice: {table}");
    let follow = |step: &Value| match step["completes"].as_str() {
        Some(whole) => BTreeSet::from([whole.to_owned()]),
        None => reachable(server, &table, &[begun, std::slice::from_ref(&step["key"])].concat()),
    };
    steps.flat_map(follow).collect()
}

#[test]
fn the_steps_offered_lead_to_the_legal_moves_and_no_others() {
    use rand::RngExt;
    let files = folder(&[]);
    let (server, mut dice) = (Server::start(files.path(), &[]), rng(7));
    for name in Game::builtin_names() {
        let (mut position, mut played) = (Game::load(name).unwrap().start(), Vec::new());
        for turn in 0..60 {
            let legal = texts(&position);
            if turn % 12 == 11 || legal.is_empty() {
                let offered = Vec::from_iter(reachable(&server, &table(name, &played), &[]));
                assert_eq!(offered, legal, "{name} after {played:?}");
            }
            let Some(chosen) = legal.get(dice.random_range(0..legal.len().max(1))) else { break };
            position = after(&position, chosen);
            played.push(chosen.clone());
        }
    }
}

#[test]
fn requests_and_studies_are_bounded_and_block_nothing() {
    let files = folder(&[]);
    let (server, chess) = (Server::start(files.path(), &[]), table("chess", &[]));
    assert_eq!(
        server.post("view", json!({ "table": table("chess", &vec!["e2e4".into(); 10_001]) })).0,
        422
    );
    assert_eq!(
        server.post("check", json!({ "game": "a.game", "text": " ".repeat(3 << 20) })).0,
        413
    );
    assert_eq!(server.post("view", json!({ "table": 7 })).0, 422);
    let study = |id: &str, nodes: u64| {
        server.post(
            "start-job",
            json!({ "id": id, "table": chess, "task": "analyze", "games": 100, "nodes": [nodes] }),
        )
    };
    assert_eq!(study("huge", 1 << 40).0, 422);
    let running = [study("one", 20_000).1, study("two", 20_000).1];
    assert_eq!(study("two", 20_000), (200, running[1].clone()), "it was asked for twice");
    assert_eq!(study("three", 1).0, 429);
    assert!(server.ask("think", json!({ "table": chess, "level": 2 }))["move"].is_string());
    for job in running {
        assert!(server.ask("poll-job", job.clone())["result"].is_null());
        let cancel =
            || server.ask("poll-job", json!({ "id": job["id"], "cancel": true }))["result"].clone();
        let result = std::iter::repeat_with(cancel).find(|result| !result.is_null()).unwrap();
        assert!(result["headline"].as_str().unwrap().starts_with("Stopped early"));
    }
}

#[test]
fn a_busy_port_is_a_clear_error() {
    let files = folder(&[]);
    let server = Server::start(files.path(), &[]);
    let port = server.host.split(':').nth(1).unwrap();
    let second = run(&["serve", "--port", port]);
    assert_eq!(second.code, 1);
    assert!(
        second.err.contains(&format!("cannot listen on port {port}: another program is using it"))
    );
}

#[test]
fn a_file_elsewhere_is_served_from_its_own_folder_though_it_has_errors() {
    let files = folder(&[("here/other.game", VARIANT), ("there/my game.game", "bord")]);
    let server = Server::start(&files.path().join("here"), &["../there/my game.game"]);
    assert!(server.url.ends_with("/#game=my+game.game"), "{}", server.url);
    assert_eq!(server.ask("check", json!({ "game": "my game.game" }))["problems"][0]["line"], 1);
}
