//! `gambol lsp`, spoken to as an editor does. tests/editors tries a real one.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

const BASE: &str = "board 5x5
players White, Black
zone ford = b3-d3
piece Courier { moves fmW fcF }
setup White { Courier on rank 2 }
setup Black mirrors White
each player wins when count(own in ford) >= 2
";

struct Editor {
    child: Child,
    messages: Receiver<Value>,
    files: tempfile::TempDir,
    greeting: Value,
}

impl Editor {
    fn start(files: &[(&str, &str)], capabilities: Value) -> Self {
        let files = folder(files);
        let mut command = command();
        command.args(["lsp", "--stdio"]).env("XDG_CACHE_HOME", files.path().join(".cache"));
        let mut child = command.spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).and_then(|_| output.read_line(&mut header)).unwrap()
                > 0
            {
                let mut body = vec![0; header.trim()["Content-Length: ".len()..].parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let mut editor = Editor { child, messages, files, greeting: Value::Null };
        let params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        editor.greeting = editor.request("initialize", params)["result"].take();
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self.files.path().canonicalize().unwrap().join(name);
        format!("file://{}", path.display()).replace(' ', "%20")
    }

    fn write(&mut self, body: &str) {
        let input = self.child.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.write(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    fn next(&self, is_it: impl Fn(&Value) -> bool) -> Value {
        let next =
            || Some(self.messages.recv_timeout(Duration::from_secs(120)).expect("a message"));
        std::iter::from_fn(next).find(is_it).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.write(
            &json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string(),
        );
        self.next(|it| it["id"] == 1)
    }

    fn open(&mut self, name: &str, text: &str) {
        let file =
            json!({ "uri": self.uri(name), "languageId": "gambol", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": file }));
    }

    fn change(&mut self, name: &str, change: Value) {
        let file = json!({ "uri": self.uri(name), "version": 2 });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": file, "contentChanges": [change] }),
        );
    }

    /// The whole response, with the fields of `more` added to the request.
    fn ask(
        &mut self,
        method: &str,
        name: &str,
        (line, character): (u32, u32),
        more: Value,
    ) -> Value {
        let mut params = json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": line, "character": character } });
        params.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        self.request(&format!("textDocument/{method}"), params)
    }

    fn result(&mut self, method: &str, name: &str, at: (u32, u32)) -> Value {
        self.ask(method, name, at, Value::Null)["result"].take()
    }

    /// The next that are published for a file.
    fn diagnostics(&self, name: &str) -> Vec<Value> {
        let mut message = self.next(|it| it["params"]["uri"] == self.uri(name));
        serde_json::from_value(message["params"]["diagnostics"].take()).unwrap()
    }

    fn places(&self, locations: &Value) -> Vec<String> {
        let place = |it: &Value| {
            format!("{} {}", it["uri"].as_str().unwrap().replace(&self.uri(""), ""), range(it))
        };
        locations.as_array().unwrap().iter().map(place).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn range(item: &Value) -> String {
    let Value::Object(range) = &item["range"] else { panic!("{item}") };
    format!(
        "{}:{}-{}",
        range["start"]["line"], range["start"]["character"], range["end"]["character"]
    )
}

fn field<'a>(items: &'a Value, name: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|it| it[name].as_str().unwrap()).collect()
}

/// Of a text that is all ASCII.
fn edited(text: &str, edits: &Value) -> String {
    let offset = |at: &Value| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    edits.as_array().unwrap().iter().rev().fold(text.to_owned(), |mut text, edit| {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        text.replace_range(range, edit["newText"].as_str().unwrap());
        text
    })
}

#[test]
fn columns_are_counted_as_the_client_asks() {
    let text = format!("{BASE}about \"🐘é\"; draw when no Curier\n").replace('\n', "\r\n");
    for (offered, agreed, start) in [
        (json!(null), "utf-16", 26),
        (json!(["utf-8", "utf-16"]), "utf-8", 29),
        (json!(["ebcdic", "utf-32"]), "utf-32", 25),
    ] {
        let mut editor = Editor::start(&[], json!({ "general": { "positionEncodings": offered } }));
        assert_eq!(editor.greeting["capabilities"]["positionEncoding"], agreed);
        editor.open("my game.game", &text);
        assert_eq!(
            range(&editor.diagnostics("my game.game")[0]),
            format!("7:{start}-{}", start + 6)
        );
        let place = json!({ "line": 7, "character": start + 1 });
        editor.change(
            "my game.game",
            json!({ "range": { "start": place, "end": place }, "text": "o" }),
        );
        assert_eq!(editor.diagnostics("my game.game"), [] as [Value; 0]);
        let hover = editor.result("hover", "my game.game", (7, start));
        assert_eq!(range(&hover), format!("7:{start}-{}", start + 7));
    }
}

#[test]
fn a_variant_follows_its_base_unsaved_and_on_disk() {
    let mut editor = Editor::start(&[("base.game", BASE)], json!({}));
    let messages =
        |editor: &Editor| field(&editor.diagnostics("variant.game").into(), "message").join("\n");
    editor.open("variant.game", "extends \"base.game\"\ndraw when no Courier in ford\n");
    assert_eq!(messages(&editor), "");
    editor.open("base.game", &BASE.replace("ford", "bridge"));
    assert!(messages(&editor).contains("called `ford`"));
    editor.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("base.game") } }),
    );
    assert_eq!(messages(&editor), "");

    fs::write(editor.files.path().join("draft"), BASE.replace("rank 2", "rank 9")).unwrap();
    fs::rename(editor.files.path().join("draft"), editor.files.path().join("base.game")).unwrap();
    let fault = &editor.diagnostics("variant.game")[0];
    assert!(fault["message"].as_str().unwrap().starts_with("in base.game, line 5: "), "{fault}");
    assert!(range(fault).starts_with("0:"));
    let place = json!([fault["relatedInformation"][0]["location"]]);
    assert!(editor.places(&place)[0].starts_with("base.game 4:"), "{fault}");
}

#[test]
fn what_only_play_can_find_is_reported_too() {
    let mut editor = Editor::start(&[], json!({}));
    let text = BASE.replace(">= 2", ">= 0");
    editor.open("a.game", &text);
    let found = editor.next(|it| it["params"]["diagnostics"][0].is_object());
    fs::write(editor.files.path().join("a.game"), text).unwrap();
    let checked = run_in(editor.files.path(), &["check", "a.game", "--json"], "").json();
    let wanted = checked[0]["diagnostics"][0]["message"].as_str().unwrap();
    assert!(wanted.contains("over"), "{wanted}");
    assert!(field(&found["params"]["diagnostics"], "message")[0].starts_with(wanted), "{found}");
}

#[test]
fn a_fix_is_offered_on_its_own_line_only() {
    let (mut editor, text) = (Editor::start(&[], json!({})), BASE.replace("in ford", "in frod"));
    editor.open("a.game", &text);
    let mut actions = |line: u32| {
        let at = json!({ "line": line, "character": 0 });
        let more = json!({ "range": { "start": at, "end": at }, "context": { "diagnostics": [] } });
        editor.ask("codeAction", "a.game", (0, 0), more)["result"].take()
    };
    let (none, one) = (actions(0), actions(6));
    assert_eq!(none, json!([]));
    assert_eq!(edited(&text, &one[0]["edit"]["changes"][editor.uri("a.game")]), BASE);
}

#[test]
fn a_half_typed_line_has_completion_hover_outline_and_colours() {
    let formats = json!({ "contentFormat": ["markdown"] });
    let mut editor = Editor::start(&[], json!({ "textDocument": { "hover": formats } }));
    editor.open(
        "a.game",
        &format!("# *One* <b>\noption goal = 1\n{BASE}piece Scout {{ moves N to fo"),
    );
    let completions = editor.result("completion", "a.game", (9, 27));
    assert!(field(&completions, "label").contains(&"ford"));
    assert_eq!(range(&completions[0]["textEdit"]), "9:25-27");

    let mut hover =
        |at| editor.result("hover", "a.game", at)["contents"]["value"].as_str().unwrap().to_owned();
    assert_eq!(hover((1, 8)), "```gambol\noption goal = 1\n```\n\n\\*One\\* \\<b\\>");
    assert_eq!(hover((9, 20)).matches('*').count(), 8 + 1, "{}", hover((9, 20)));
    assert!(hover((4, 6)).contains("3  ·  *  *  *  ·"), "{}", hover((4, 6)));

    let outline = editor.result("documentSymbol", "a.game", (0, 0));
    let wanted = ["goal", "board 5x5", "White", "Black", "ford", "Courier", "setup White"];
    assert_eq!(field(&outline, "name")[..7], wanted);
    assert_eq!(field(&outline, "name").last(), Some(&"Scout"));

    let tokens = editor.result("semanticTokens/full", "a.game", (0, 0));
    let types = &editor.greeting["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    let shown = |it: &[Value]| {
        format!(
            "{} {} {} {}",
            it[0],
            it[1],
            it[2],
            types[it[3].as_u64().unwrap() as usize].as_str().unwrap()
        )
    };
    let first: Vec<_> = tokens["data"].as_array().unwrap().chunks(5).take(4).map(shown).collect();
    assert_eq!(first, ["0 0 11 comment", "1 0 6 keyword", "0 7 4 property", "0 5 1 operator"]);
}

#[test]
fn names_are_followed_and_renamed_across_extends_and_use() {
    let (library, variant) = (
        "define wading(it) = it in ford\n",
        "extends \"../base.game\"\nuse \"../lib/water.game\"\ndraw when no wading(Courier) in ford\n",
    );
    let files = [
        ("base.game", BASE),
        ("lib/water.game", library),
        ("mine/variant.game", variant),
        ("other.game", BASE),
    ];
    let mut editor = Editor::start(&files, json!({}));
    editor.open("mine/variant.game", variant);
    for (at, wanted) in [
        ((2, 15), "lib/water.game 0:7-13"),
        ((2, 22), "base.game 3:6-13"),
        ((0, 12), "base.game 0:0-0"),
    ] {
        let found = editor.result("definition", "mine/variant.game", at);
        assert_eq!(editor.places(&found), [wanted]);
    }

    editor.open("base.game", BASE);
    let found = editor.ask(
        "references",
        "base.game",
        (2, 6),
        json!({ "context": { "includeDeclaration": false } }),
    );
    let wanted = ["base.game 6:35-39", "mine/variant.game 2:32-36", "lib/water.game 0:26-30"];
    assert_eq!(editor.places(&found["result"]), wanted);

    let changes = &editor.ask("rename", "base.game", (2, 6), json!({ "newName": "river" }))["result"]
        ["changes"];
    assert_eq!(changes.as_object().unwrap().len(), 3);
    for (name, text) in &files[..3] {
        assert_eq!(edited(text, &changes[editor.uri(name)]), text.replace("ford", "river"));
    }
}

#[test]
fn a_built_in_base_can_be_read_but_not_renamed() {
    let mut editor = Editor::start(&[], json!({}));
    editor.open("a.game", "extends \"chess\"\ndraw when no Rook\n");
    let found = &editor.result("definition", "a.game", (1, 14))[0];
    let copy = fs::read_to_string(&found["uri"].as_str().unwrap()["file://".len()..]).unwrap();
    let line = copy.lines().nth(found["range"]["start"]["line"].as_u64().unwrap() as usize);
    assert!(line.unwrap().starts_with("piece Rook"), "{found}");
    assert_eq!(
        editor.ask("prepareRename", "a.game", (1, 14), Value::Null)["error"]["message"],
        "`Rook` is a name in the built-in chess.game, which cannot be changed"
    );
}

#[test]
fn formatting_changes_only_the_untidy_lines_of_a_sound_file() {
    let (mut editor, untidy) = (Editor::start(&[], json!({})), BASE.replace("{ moves", "{moves"));
    editor.open("a.game", &untidy);
    let edits = editor.result("formatting", "a.game", (0, 0));
    assert_eq!((field(&edits, "newText").len(), edited(&untidy, &edits)), (1, BASE.into()));
    editor.change("a.game", json!({ "text": untidy + "bord" }));
    assert_eq!(editor.result("formatting", "a.game", (0, 0)), Value::Null);
}

#[test]
fn bad_messages_are_answered_and_it_ends_when_asked() {
    let mut editor = Editor::start(&[], json!({}));
    editor.write("{ not json");
    assert_eq!(editor.next(|_| true)["error"]["code"], -32700);
    assert_eq!(editor.request("textDocument/dance", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!([]))["error"]["code"], -32602);
    assert_eq!(editor.result("hover", "unopened.game", (0, 0)), Value::Null);
    editor.open("a.game", BASE);
    assert_eq!(editor.result("hover", "a.game", (u32::MAX, u32::MAX)), Value::Null);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    editor.tell("exit", Value::Null);
    assert_eq!(editor.child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_library_is_read_with_the_games_that_use_it() {
    let game = format!("use \"shared.game\"\n{BASE}draw when wet");
    let library = "define wet = any Courier in frod";
    let mut editor = Editor::start(&[("a.game", &game), ("shared.game", library)], json!({}));
    editor.open("shared.game", library);
    let found = editor.diagnostics("shared.game");
    assert_eq!(found.iter().map(range).collect::<Vec<_>>(), ["0:28-32"]);
    assert!(found[0]["message"].as_str().unwrap().starts_with("in a.game: there is no piece"));
    let declared = editor.result("definition", "shared.game", (0, 19));
    assert_eq!(editor.places(&declared), ["a.game 4:6-13"]);
    assert!(editor.result("hover", "shared.game", (0, 19)).to_string().contains("fmW fcF"));

    editor.open("a.game", &game);
    editor.change("a.game", json!({ "text": game.replace("ford", "frod") }));
    while !editor.diagnostics("shared.game").is_empty() {}
}

#[test]
fn what_a_variant_uses_is_not_offered_for_removal() {
    let base = format!("zone hill = c3\nzone idle = c4\n{BASE}");
    let variant = "extends \"base.game\"\ndraw when any own in hill";
    let mut editor = Editor::start(&[("base.game", &base), ("variant.game", variant)], json!({}));
    editor.open("base.game", &base);
    let lines =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1, "character": 0 } });
    let more = json!({ "range": lines, "context": { "diagnostics": [] } });
    let actions = editor.ask("codeAction", "base.game", (0, 0), more)["result"].take();
    let titles: Vec<_> = actions.as_array().unwrap().iter().map(|it| &it["title"]).collect();
    assert_eq!(titles, ["Remove `idle`"]);
}
