//! Links, as the page makes and opens them. tests/browser tries the page itself.

use std::fs;
use std::path::Path;

use rand::RngExt;
use serde_json::{Value, json};

use crate::server::{Server, table};
use crate::support::*;

fn share(server: &Server, table: &Value) -> (u16, Value) {
    server.post("share", json!({ "table": table, "levels": [null, 2], "flipped": false }))
}

/// What the reader of a link is told that it holds, and is then shown.
fn opened(server: &Server, link: &Value) -> (Value, Value) {
    let shared = json!({ "link": link });
    let opening = server.ask("open-link", json!({ "shared": shared }));
    let mut table = opening["play"].clone();
    table["source"] = json!({ "game": opening["game"], "options": table["options"] });
    (opening, server.ask("view", json!({ "table": table, "shared": shared })))
}

#[test]
fn the_links_of_every_release_open_whole() {
    let (files, mut count) = (folder(&[]), 0);
    let server = Server::start(files.path(), &[]);
    for list in released("links.jsonl") {
        for line in fs::read_to_string(list).unwrap().lines() {
            let kept: Value = serde_json::from_str(line).unwrap();
            let (opening, view) = opened(&server, &kept["link"]);
            assert_eq!((&opening, &view["position"]), (&kept["opening"], &kept["position"]));
            // The page keeps a link's play under this.
            let source = json!({ "game": opening["game"], "shared": { "link": kept["link"] } });
            assert_eq!(server.ask("watch", source)["folder"], kept["folder"]);
            count += 1;
        }
    }
    assert!(count >= 3);
}

#[test]
fn a_link_gives_its_reader_the_same_board_for_any_rule_file() {
    let empty = folder(&[]);
    let reader = Server::start(empty.path(), &[]);
    for folder in released("rules") {
        let sender = Server::start(&folder, &[]);
        for card in sender.ask("files", json!({}))["games"].as_array().unwrap() {
            let table = table(card["game"].as_str().unwrap(), &[]);
            let (status, link) = share(&sender, &table);
            assert_eq!((status, &link["notices"]), (200, &json!([])), "{table}: {link}");
            let sent = sender.ask("view", json!({ "table": table }));
            let (_, shown) = opened(&reader, &link["text"]);
            for part in ["/position", "/steps", "/scenery/markup"] {
                assert_eq!(shown.pointer(part).unwrap(), sent.pointer(part).unwrap(), "{table}");
            }
        }
    }
}

#[test]
fn nothing_is_written_for_a_link_but_a_copy_that_is_asked_for() {
    let files = folder(&[("mine.game", "extends \"hex\"")]);
    let server = Server::start(files.path(), &[]);
    let shared = json!({ "link": share(&server, &table("mine.game", &[])).1["text"] });
    let source = json!({ "game": "mine.game" });
    let version = &server.ask("watch", source.clone())["stored"]["version"];
    for (route, mut request, cause) in [
        ("save", json!({ "game": "mine.game", "text": "theirs", "version": version }), "shared"),
        ("create", json!({ "name": "new" }), "shared"),
        ("accept", json!({ "source": source, "digest": "" }), "no tests of yours"),
        ("adopt", json!({ "name": "mine", "text": "theirs" }), "is there already"),
        ("adopt", json!({ "name": "../out", "text": "theirs" }), "a name is"),
    ] {
        request["shared"] = shared.clone();
        let (_, reply) = server.post(route, request);
        assert!(reply["error"].as_str().is_some_and(|it| it.contains(cause)), "{route}: {reply}");
    }
    assert_eq!(fs::read_dir(files.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(files.path().join("mine.game")).unwrap(), "extends \"hex\"");
}

#[test]
fn rules_that_the_reader_could_not_load_are_not_shared() {
    let files =
        folder(&[(".parts/base.game", "extends \"hex\""), ("base.game", "extends \"hex\"")]);
    let server = Server::start(files.path(), &[]);
    let whole = files.path().canonicalize().unwrap().join("base.game");
    for (base, cause) in
        [(Path::new(".parts/base.game"), "cannot be shared"), (&whole, "by themselves")]
    {
        let source = json!({ "game": "a.game", "text": format!("extends {base:?}") });
        let (status, reply) = share(&server, &json!({ "source": source }));
        assert!(status == 422 && reply["error"].as_str().unwrap().contains(cause), "{reply}");
    }
}

#[test]
fn a_link_is_refused_if_its_text_or_diagrams_would_freeze_the_page() {
    let files = folder(&[]);
    let server = Server::start(files.path(), &[]);
    let check = |game: &str, text: Option<String>| {
        let link = share(&server, &json!({ "source": { "game": game, "text": text } })).1;
        server.post("check", json!({ "game": game, "shared": { "link": link["text"] } }))
    };
    let about = |times| format!("about \"{}\"\nextends \"hex\"", "لا\\\"漢".repeat(times));
    for text in [about(11_000), format!("extends \"hex\"\n{}", "rule \"a\"\n".repeat(51_000))] {
        let (status, reply) = check("a.game", Some(text));
        assert!(status == 422 && reply["error"].as_str().unwrap().contains("freeze"), "{status}");
    }
    assert_eq!(check("a.game", Some(about(2000))).0, 200);
}

#[test]
fn a_file_that_is_named_as_art_and_is_none_stays_at_home() {
    let rules = "extends \"hex\"\nart Stone \"notes.txt\", \"private.game\"";
    let files = folder(&[("a.game", rules), ("notes.txt", "secret"), ("private.game", "secret")]);
    let server = Server::start(files.path(), &[]);
    assert_eq!(share(&server, &table("a.game", &[])).1["files"], json!(["a.game"]));
    let gathered = server.ask("gather", json!({ "game": "a.game" }));
    assert_eq!(gathered["files"].as_object().unwrap().keys().collect::<Vec<_>>(), ["a.game"]);
}

#[test]
fn pages_with_other_options_keep_their_play_apart() {
    let files = folder(&[]);
    let server = Server::start(files.path(), &[]);
    let [one, other] = ["3", "5"].map(|survivors| {
        let source = json!({ "game": "elephant-hunt", "options": { "survivors": survivors } });
        let text = &share(&server, &json!({ "source": source })).1["text"];
        server.ask("watch", json!({ "game": "elephant-hunt", "shared": { "page": text } }))
    });
    assert_ne!(one["folder"], other["folder"]);
}

#[test]
fn small_art_that_long_rules_crowd_out_is_named_once() {
    let mut dice = rng(1);
    let mut noise = |length| -> String {
        (0..length).map(|_| char::from(dice.random_range(b'a'..=b'z'))).collect()
    };
    let rules = format!("extends \"hex\"\nart Stone \"a.svg\"\n# {}", noise(225_000));
    let art = format!("<svg xmlns=\"http://www.w3.org/2000/svg\"><!--{}--></svg>", noise(40_000));
    let files = folder(&[("a.game", &rules), ("a.svg", &art)]);
    let (_, link) = share(&Server::start(files.path(), &[]), &table("a.game", &[]));
    assert_eq!(link["notices"], json!(["There is no room for a.svg."]));
}
