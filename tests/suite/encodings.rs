//! Files as people really save them, and files past the limits.

use std::fs;

use gambol::{Game, Record};

use crate::support::*;

const RULES: &str = "game \"Café\"\noption n = 4\nboard 10x10\nplayers Élan, Noir\npiece Éléphant { size 2x2; moves nD }\npiece Pion {\n  moves fmW fcF\n}\nsetup Élan { Éléphant on g7-h8 }\nsetup Noir { Pion on ranks 1-2 }\nÉlan wins when count(Pion) <= n\n";

fn encodings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}").encode_utf16().flat_map(bytes).collect()
    };
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("byte-order mark", format!("\u{FEFF}{text}").into()),
        ("UTF-16LE", utf16("\u{FEFF}", u16::to_le_bytes)),
        ("UTF-16BE", utf16("\u{FEFF}", u16::to_be_bytes)),
        ("UTF-16 without a mark", utf16("", u16::to_le_bytes)),
        ("Windows-1252", yore::code_pages::CP1252.encode_lossy(text, b'?').into()),
        ("no last newline", text.trim_end().into()),
        ("tabs", text.replace(" = ", "\t=\t").replace("  ", "\t").into()),
        ("no-break spaces", text.replace(' ', "\u{A0}").into()),
        ("separate accents", text.replace('É', "E\u{301}").into()),
        (
            "curly quotes",
            text.split('"')
                .enumerate()
                .map(|(index, part)| if index % 2 == 1 { format!("“{part}”") } else { part.into() })
                .collect::<String>()
                .into(),
        ),
    ]
}

#[test]
fn a_rule_file_is_the_same_game_however_it_is_saved() {
    let (files, expected) = (folder(&[]), gambol::testing::snapshot(&parse(RULES)).unwrap());
    let typed = [
        ("brace on its own line", RULES.replace(" {", "\n{").into()),
        (
            "pasted signs",
            RULES.replace("10x10", "10 × 10").replace('-', "–").replace("<=", "≤").into(),
        ),
        (
            "letter case",
            RULES
                .replace("setup Élan", "SETUP élan")
                .replace("g7-h8", "G7-H8")
                .replace("wins when count(Pion) <= n", "Win When COUNT(pion) <= N")
                .into(),
        ),
        (
            "order and comments",
            format!("# première\nboard 10x10 # ten\n{}", RULES.replace("board 10x10\n", "")).into(),
        ),
    ];
    for (name, bytes) in encodings(RULES).into_iter().chain(typed) {
        fs::write(files.path().join("x.game"), bytes).unwrap();
        let game = Game::load(files.path().join("x.game"))
            .unwrap_or_else(|error| panic!("{name}\n{error}"));
        assert_eq!(
            (game.title(), gambol::testing::snapshot(&game).unwrap()),
            ("Café", expected.clone()),
            "{name}"
        );
    }
}

#[test]
fn scenarios_snapshots_and_saves_load_alike() {
    let files = folder(&[("x.game", RULES)]);
    assert_eq!(run_in(files.path(), &["test", "--accept"], "").code, 0);
    let position = after(&Game::load(files.path().join("x.game")).unwrap().start(), "g7g5");
    Record::new(position.clone()).save(files.path().join("save.toml")).unwrap();
    let scenario =
        "[[Scenario]]\nMoves = \"G7–G5\"\nto_move = \"noir\"\n[[Scenario]]\nTo_Move = \"ÉLAN\"\n";
    let save = fs::read_to_string(files.path().join("save.toml")).unwrap();
    let snapshot = fs::read_to_string(files.path().join("x.snap")).unwrap();
    fs::write(files.path().join("x.snap"), format!("\u{FEFF}{}", snapshot.replace('\n', "\r\n")))
        .unwrap();
    for ((name, scenario), (_, save)) in encodings(scenario).into_iter().zip(encodings(&save)) {
        fs::write(files.path().join("x.test.toml"), scenario).unwrap();
        fs::write(files.path().join("save.toml"), save).unwrap();
        let ran = run_in(files.path(), &["test"], "");
        assert!(ran.code == 0 && ran.out.contains("2 scenarios"), "{name}\n{}", ran.out);
        assert_eq!(
            Record::load(files.path().join("save.toml")).unwrap().position.to_string(),
            position.to_string(),
            "{name}"
        );
    }
}

#[test]
fn names_may_be_in_any_script() {
    let game = parse(
        "board 3x3; players Белые, 黒; piece Лиса { moves W }; piece 狐 { moves F }; setup белые { ЛИСА on a1 }; setup 黒 { 狐 on c3; Лиса on a3 }",
    );
    assert_eq!(game.start().to_string(), "л1狐/3/Л2 w b:c3");
    crate::every_game::check_random_play(&game.start(), 1, 20);
}

#[test]
fn what_is_not_text_says_so() {
    let files = folder(&[]);
    for (bytes, cause) in [
        (&b"PK\x03\x04\0\0\x01\x02abcdefghijklmnopqrstuvwxyz"[..], "binary data"),
        (b"{\\rtf1 board 8x8}", "Rich Text"),
        (b"# caf\xC3\xA9 caf\xE9", "mixes UTF-8"),
        (b"\xFF\xFEb\0o", "cut short"),
    ] {
        fs::write(files.path().join("x.game"), bytes).unwrap();
        let error = Game::load(files.path().join("x.game")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sound = RULES
        .replace("Café", "\x1b[2J\u{9b}x\u{202E}")
        .replace("board", "rule \"\x07\x1b]0;x\"\nboard");
    let scenario = "[[scenario]]\nname = \"\\u001b[31m\"\nlegal = \"\\u001b[2J\"";
    let files = folder(&[
        ("a.game", &sound),
        ("a.test.toml", scenario),
        ("a.snap", "\x1b[2J"),
        ("b\x1b.game", "bord \x1b[2J # \x07\nzone \x1b = a1\npiece X { moves \x1bW; symbol \x1b }"),
    ]);
    for arguments in [
        &["rules", "a.game"][..],
        &["show", "a.game"],
        &["play", "a.game"],
        &["check", "b\x1b.game"],
        &["test"],
        &["piece", "\x1b"],
        &["show", "a.game", "--position", "\x1b w"],
    ] {
        let ran = run_in(files.path(), arguments, "\x1b[2J\n");
        let printed = ran.out + &ran.err;
        assert!(
            printed.contains("\\u{1b}")
                && !printed
                    .contains(|letter: char| letter.is_control() && letter != '\n'
                        || letter == '\u{202E}'),
            "{arguments:?}: {printed:?}"
        );
    }
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let base = "board 8x8; players A, B; piece Man { moves K }; setup A { Man on a1 }\n";
    let numbered = |count: usize, line: &dyn Fn(usize) -> String| {
        (0..count).map(line).collect::<Vec<_>>().join("\n")
    };
    for (rules, limit) in [
        (format!("{base}{}", "#".repeat(1 << 20)), "limit of 1048576"),
        (format!("{base}zone z = {}a1{}", "(".repeat(65), ")".repeat(65)), "limit of 64"),
        (format!("{base}turn {}", "{".repeat(100_000)), "limit of 64"),
        (format!("{base}draw when {} yes", "not ".repeat(100_000)), "limit of 4"),
        (format!("{base}draw when {}1 = 1", "count(Man) + ".repeat(50_000)), "limit of 256"),
        ("board 27x8; players A".into(), "from 1 to 26"),
        ("board 8x8; players A, B, C, D, E, F, G, H, I".into(), "limit of 8"),
        (format!("{base}{}", numbered(64, &|index| format!("piece Kind{index}"))), "limit of 64"),
        (
            format!(
                "{base}{}\ndefine d_99 = a1; draw when any d_0",
                numbered(99, &|index| format!("define d_{index} = d_{}", index + 1))
            ),
            "limit of 64",
        ),
        (
            format!(
                "{base}{}\ndefine d_60 = Man; draw when any d_0",
                numbered(60, &|index| format!("define d_{index} = d_{0} except d_{0}", index + 1))
            ),
            "limit of 1000000",
        ),
        (format!("{base}piece Wild {{ moves aaaaQ }}"), "limit of 5000"),
        (format!("{base}turn {{ repeat {{ move }} }}"), "too many whole turns"),
        (format!("{base}turn {{ while yes {{ }} }}"), "too much work"),
        (format!("{base}turn {{ move; require not own is stuck }}"), "too much work"),
    ] {
        let error =
            Game::parse(&rules).and_then(|game| game.start().moves()).expect_err(limit).to_string();
        assert!(error.contains(limit), "{limit}: {error}");
    }
    let links: Vec<_> = (0..20)
        .map(|index| (format!("{index}.game"), format!("extends \"{}.game\"", index + 1)))
        .collect();
    let files = folder(
        &links.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>(),
    );
    assert!(
        Game::load(files.path().join("0.game")).unwrap_err().to_string().contains("limit of 16")
    );
}

#[test]
fn the_deepest_nesting_allowed_fits_a_threads_stack() {
    let rules = format!(
        "board 8x8; players A; piece Man {{ moves K }}; setup A {{ Man on a1 }}\nturn {}move {}Man{}{}",
        "{ optionally ".repeat(32),
        "(".repeat(32),
        ")".repeat(32),
        "}".repeat(32)
    );
    assert_eq!(texts(&parse(&rules).start()), ["a1a2", "a1b1", "a1b2", "pass"]);
}
