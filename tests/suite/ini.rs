//! `gambol import`, on variants.ini files.

use std::fs;
use std::path::Path;

use gambol::{Game, Notation};
use tempfile::TempDir;

use crate::support::{Run, after, folder, moves_from, result, run_in, texts};

const CLUB: &str = include_str!("../data/import/club.ini");

fn import_bytes(ini: &[u8], names: &[&str]) -> (TempDir, Run) {
    let folder = folder(&[]);
    fs::write(folder.path().join("variants.ini"), ini).unwrap();
    let run = run_in(folder.path(), &[&["import", "variants.ini"], names].concat(), "");
    (folder, run)
}

fn import(ini: &str, names: &[&str]) -> (TempDir, Run) {
    import_bytes(ini.as_bytes(), names)
}

/// Each rule file's name and text.
fn files(folder: &Path) -> Vec<(String, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<(String, String)> = paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "game"))
        .map(|path| {
            (path.file_stem().unwrap().to_string_lossy().into(), fs::read_to_string(path).unwrap())
        })
        .collect();
    files.sort();
    files
}

fn names(folder: &TempDir) -> Vec<String> {
    files(folder.path()).into_iter().map(|(name, _)| name).collect()
}

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(format!("{name}.game"))).unwrap()
}

fn load(folder: &TempDir, name: &str) -> Game {
    Game::load(folder.path().join(format!("{name}.game"))).unwrap_or_else(|error| panic!("{error}"))
}

/// The game of a section that imports with nothing to say.
fn section(parent: &str, settings: &str) -> Game {
    let (folder, run) = import(&format!("[test:{parent}]\n{}", settings.replace("; ", "\n")), &[]);
    assert_eq!((run.code, run.err.as_str()), (0, ""));
    load(&folder, "test")
}

/// The line and the message of each diagnostic.
fn remarks(ini: &str) -> (TempDir, i32, Vec<String>) {
    let (folder, run) = import(ini, &["--json"]);
    let report: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let told = |it: &serde_json::Value| {
        let hint = it["hint"].as_str().map(|hint| format!(" ({hint})")).unwrap_or_default();
        format!("{}: {}{hint}", it["line"], it["message"].as_str().unwrap())
    };
    (folder, run.code, report["diagnostics"].as_array().unwrap().iter().map(told).collect())
}

#[test]
fn a_section_is_written_as_its_difference_from_its_parent() {
    let (folder, run) = import(CLUB, &["camel-hill"]);
    assert_eq!(run.out, "Wrote kingofthehill.game, a base of camel-hill\nWrote camel-hill.game\n");
    assert_eq!(
        text(&folder, "camel-hill"),
        r#"game "camel-hill"
about "A variant of kingofthehill."
extends "kingofthehill.game"

piece Camel { moves C }
piece Pawn { moves fmW fceF ifmnD; becomes Camel or Queen on far rank }

setup White {
  Rook Camel Bishop Queen King Bishop Camel Rook on rank 1
  Pawn on rank 2
}

drop pawns; drop promotion; drop Knight
"#
    );
    let game = load(&folder, "camel-hill");
    assert_eq!(moves_from(&game.start(), "b1"), "b1a4 b1c4");
    let end = after(&game.start(), "e2e3 a7a6 e1e2 a6a5 e2d3 h7h6 d3d4");
    assert!(result(&end).starts_with("White won"), "{}", result(&end));
}

#[test]
fn a_whole_file_is_imported_and_plays() {
    let (folder, run) = import(CLUB, &[]);
    assert_eq!(run.code, 0);
    assert_eq!(
        names(&folder),
        ["camel-hill", "camel-house", "kingofthehill", "minixiangqi", "palace-chase", "trio"]
    );
    for name in names(&folder) {
        assert!(load(&folder, &name).warnings().is_empty(), "{name}");
    }
    let trio = load(&folder, "trio").start();
    assert_eq!(result(&after(&trio, "S@a1 S@a4 S@b2 S@b4 S@c3")), "none");
    assert!(result(&after(&trio, "S@a1 S@a4 S@b2 S@b4 S@c3 S@c4")).starts_with("Black won"));
    assert_eq!(moves_from(&after(&trio, "S@a1 S@a4 S@b2 S@b4 S@c3 S@d1"), "a1"), "a1a2 a1b1");
    let house = load(&folder, "camel-house").position("r3k3/1P6/8/8/8/8/8/2q4K[] w").unwrap();
    assert_eq!(moves_from(&house, "h1"), "h1g2 h1h2");
    let promoted = after(&house, "h1h2 c1c8 b7a8+c c8a8");
    assert!(promoted.to_string().contains("[Rp]"), "{promoted}");
}

/// Variants of `chess` rely on the shipped game having just these statements.
#[test]
fn the_built_in_chess_is_the_shipped_game() {
    let folder = folder(&[]);
    run_in(folder.path(), &["import", "chess"], "");
    assert!(!text(&folder, "chess").contains("extends"));
    assert_eq!(load(&folder, "chess").fingerprint(), Game::load("chess").unwrap().fingerprint());
}

#[test]
fn every_built_in_variant_is_written_and_follows_a_game_of_pyffish() {
    let folder = folder(&[]);
    let listed = run_in(folder.path(), &["import", "--list", "--json"], "").json();
    let mut all: Vec<&str> =
        listed.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    let counts: Vec<(&str, &str)> = (include_str!("../data/import/counts.txt").lines())
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_once(' ').unwrap())
        .collect();
    assert_eq!(all, counts.iter().map(|(name, _)| *name).collect::<Vec<_>>());
    all.insert(0, "import");
    assert_eq!(run_in(folder.path(), &all, "").code, 0);
    for (name, row) in counts {
        let (count, moves) = row.split_once(' ').unwrap();
        let notation = if ["caparandom", "fischerandom"].contains(&name) {
            Notation::Uci960
        } else {
            Notation::Uci
        };
        let (mut position, mut total) = (load(&folder, name).start(), 0);
        for text in moves.split(' ') {
            total += position.moves().unwrap().len();
            let legal = position
                .parse_move_as(text, notation)
                .unwrap_or_else(|error| panic!("{name}: {error}"));
            position = position.play(&legal).unwrap();
        }
        // This game of S-house meets the difference that its file owns up to.
        let differs = text(&folder, name).contains("`seirawanGating` is not carried over");
        assert_eq!(total.to_string() != count, differs, "{name}: {total}, and pyffish has {count}");
    }
}

#[test]
fn no_file_is_replaced() {
    let mine = "# Mine.\n";
    let folder =
        folder(&[("variants.ini", CLUB), ("trio.game", mine), ("kingofthehill.game", mine)]);
    let run = run_in(folder.path(), &["import", "variants.ini", "trio", "camel-hill"], "");
    assert_eq!(run.code, 1);
    assert!(run.err.contains("trio.game") && run.err.contains("left alone"), "{}", run.err);
    assert_eq!([text(&folder, "trio"), text(&folder, "kingofthehill")], [mine, mine]);
    // A stranger with its parent's name is no base for it.
    assert!(text(&folder, "camel-hill").contains("extends \"chess\""));
    let (fresh, _) = import(CLUB, &["camel-hill"]);
    assert_eq!(load(&folder, "camel-hill").fingerprint(), load(&fresh, "camel-hill").fingerprint());

    let again = run_in(fresh.path(), &["import", "variants.ini", "camel-hill"], "");
    assert_eq!(
        (again.code, again.out.lines().last()),
        (0, Some("camel-hill.game is there already"))
    );
}

#[test]
fn a_file_as_people_save_it_gives_the_same_games() {
    let clean = files(import(CLUB, &[]).0.path());
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{CLUB}").encode_utf16().flat_map(unit).collect()
    };
    let shouted = |line: &str| match line.split_once('=') {
        Some((key, value)) if key.contains("Fen") || key.contains("custom") => {
            format!("{}={value}\n", key.to_uppercase())
        }
        _ => format!("{}\n", line.to_uppercase()),
    };
    let each_line =
        |change: &dyn Fn(&str) -> String| CLUB.lines().map(change).collect::<String>().into_bytes();
    let forms: [Vec<u8>; 10] = [
        CLUB.replace('\n', "\r\n").into(),
        CLUB.replace('\n', "\r").into(),
        format!("\u{FEFF}{}", CLUB[CLUB.find('[').unwrap()..].trim_end()).into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"# Caf\xE9\n", CLUB.as_bytes()].concat(),
        CLUB.replace(" = ", "=").into(),
        each_line(&|line| {
            format!(" \t{}\u{A0} \n\n", line.replace(" = ", "\t=\u{A0} ").replace(':', " : "))
        }),
        each_line(&|line| format!("{line}  # why\n")),
        each_line(&shouted),
    ];
    for (number, bytes) in forms.iter().enumerate() {
        let (folder, run) = import_bytes(bytes, &[]);
        assert_eq!(files(folder.path()), clean, "form {number}: {}", run.err);
    }
    for (bytes, cause) in [
        (&b"{\\rtf1 [a:chess]}"[..], "Rich Text"),
        (b"", "has no variant"),
        (b"[a]\0\x01\x02\x03\x04\x05\x06", "binary"),
    ] {
        let (_, run) = import_bytes(bytes, &[]);
        assert!(run.code == 1 && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn whatever_is_left_out_is_named_at_its_line_and_in_the_file() {
    let ini = "stray = 1\n[odd:chess]\nmustCaptur = true\nchecking = no\nflagRegion = d4 z9\n\
        promotionPieceTypes = qx\nnMoveRule = 10\nnMoveRule = 20\njust words\ncustomPiece1 = n:NyDD\n\
        twoBoards = true\npromotionRegion = *7\n[far:xiangqi]\n";
    let (folder, code, told) = remarks(ini);
    assert_eq!(code, 0);
    assert_eq!(
        told,
        [
            "1: this line is in no section, so it is left out (a variant starts with a heading, such as `[mine:chess]`)",
            "3: `mustCaptur` is left out: there is no such setting (did you mean `mustCapture`?)",
            "4: `checking` is left out: `no` is not `true` or `false`",
            "5: `flagRegion` is left out: `z9` is not a square, a rank such as `*8`, or a file such as `a*`",
            "6: `promotionPieceTypes` is left out: no piece has the letter `x`",
            "7: `nMoveRule` is set again below, and the last line counts",
            "9: `just words` is left out: it is not `key = value`",
            "10: `customPiece1` is not carried over whole: `y` means nothing to Fairy-Stockfish, and is left out",
            "10: `customPiece1` is not carried over whole: `DD` gives no move in Fairy-Stockfish, nor here",
            "11: `twoBoards` is not carried over whole: there is one board, and no piece comes from another",
            "12: `promotionRegion` is left out: there is no such setting (give it for each side, as `promotionRegionWhite` is for White)",
            "13: `chasingRule` is not carried over whole: a perpetual chase is an ordinary repetition (it comes from this built-in variant)",
        ]
    );
    let written = text(&folder, "odd");
    assert!(
        written.contains("# `mustCaptur` is left out") && written.contains("quiet >= 40"),
        "{written}"
    );
    assert!(text(&folder, "far").contains("# `chasingRule`"));

    let run = run_in(folder.path(), &["import", "placement"], "");
    assert!(run.out.contains("`castlingDroppedPiece` is not carried over"), "{}", run.out);
    let (_, run) = import("[spare:chess]\nfers = f\npocketSize = 2", &[]);
    assert_eq!(run.out, "Wrote spare.game; play does not need fers or pocketSize\n");
}

#[test]
fn a_section_that_cannot_be_imported_says_why_and_the_rest_are_written() {
    let ini = "[a:chesss]\n[b:a]\n[c:d]\n[d:chess]\n[D:shogi]\n[../e:chess]\n[f:chess\n\
        [g:chess]\nmaxFile = 6\n[h:chess]\nstartFen = 8/8/8/8/8/8/8/KX6\n[i]\nstartFen = 8/8/8/8/8/8/8/8\n";
    let (folder, code, told) = remarks(ini);
    assert_eq!((code, names(&folder)), (1, vec!["d".to_owned()]));
    assert_eq!(
        told,
        [
            "1: there is no variant called `chesss` (did you mean `chess`?)",
            "2: `b` builds on `a`, which cannot be imported",
            "3: there is no variant called `d` (a parent must come before its children in the file)",
            "5: there is already a variant `d` (give it another name)",
            "6: `../e` cannot be the name of a file (name the variant with up to 100 letters, digits and dashes)",
            "7: this heading does not end with `]` (write `[name]` or `[name:parent]` on a line of its own)",
            "8: the start of `g` cannot be set up: its rank 1 has 8 squares, and the board has 6 files (give it a `startFen` of its own)",
            "11: the start of `h` cannot be set up: no piece has the letter `X`",
            "13: the start of `i` cannot be set up: it has no pieces",
        ]
    );
    assert_eq!(import(ini, &["d"]).1.code, 0);
    assert!(run_in(folder.path(), &["import", "chess960"], "").err.contains("`fischerandom`"));
    let run = run_in(folder.path(), &["import", "crazyhose"], "");
    assert!(run.code == 1 && run.err.contains("did you mean `crazyhouse`?"), "{}", run.err);
}

#[test]
fn what_is_too_big_is_refused() {
    let sections: String = (0..1001).map(|number| format!("[v{number}:chess]\n")).collect();
    let hand = format!("[full:crazyhouse]\nstartFen = k7/8/8/8/8/8/8/K7[{}] w", "P".repeat(251));
    for (ini, cause) in [(sections, "the number of sections"), (hand, "more than 250 pieces")] {
        let (folder, run) = import(&ini, &[]);
        assert!(
            run.code == 1 && run.err.contains(cause) && names(&folder).is_empty(),
            "{}",
            run.err
        );
    }
}

#[test]
fn betza_is_read_as_fairy_stockfish_reads_it() {
    let reach = |betza: &str| {
        let start = "8/8/8/3p4/8/8/8/3X4 w";
        let settings = format!("immobile = p; customPiece1 = x:{betza}; startFen = {start}");
        texts(&section("", &settings).start()).join(" ").replace("d1", "")
    };
    // A range on a grasshopper makes it a cannon, and a hop is never of one square only.
    assert_eq!(reach("gW6"), "d6 d7");
    assert_eq!([reach("gW"), reach("pR1"), reach("pW")], ["d6", "d6", "d6 d7 d8"]);
    assert_eq!([reach("fK"), reach("fsF"), reach("frlW")], ["c2 d2 e2", "c2 e2", "c1 d2 e1"]);
    assert_eq!([reach("L"), reach("hrN"), reach("nZ")], ["a2 c4 e4 g2", "b2 e3", "a3 b4 f4 g3"]);
    // The later of two ranges counts.
    assert_eq!(reach("fRfW2"), "d2 d3");
}

#[test]
fn a_child_can_take_back_what_its_parent_added() {
    let game = section("giveaway", "mustCapture = false");
    assert_eq!(texts(&after(&game.start(), "e2e4 d7d5")).len(), 31);
    let game = section("crazyhouse", "capturesToHand = false; pieceDrops = false");
    assert_eq!(moves_from(&after(&game.start(), "e2e4 d7d5 e4d5 d8d5"), "P@"), "");
}

#[test]
fn only_the_side_with_the_right_castles() {
    let game = section("chess", "startFen = r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1");
    let white = game.start();
    assert_eq!(moves_from(&white, "e1"), "e1d1 e1d2 e1e2 e1f1 e1f2 e1h1");
    assert_eq!(moves_from(&after(&white, "a1b1"), "e8"), "e8a8 e8d7 e8d8 e8e7 e8f7 e8f8");
}

#[test]
fn a_pawn_is_taken_en_passant_though_the_duck_has_moved() {
    let start = section("duck", "").start();
    let passed = after(&start, "e2e4,X@a3 a7a6,X@a4 e4e5,X@a3 d7d5,X@a4");
    assert_eq!(moves_from(&passed, "e5d6,X@d5"), "e5d6,X@d5");
}

#[test]
fn a_new_wall_does_not_free_a_pinned_piece() {
    let game = section("chess", "wallingRule = past; startFen = k3r3/8/8/8/8/8/4N3/4K3 w");
    assert_eq!(texts(&game.start()).join(" "), "e1d1 e1d2 e1f1 e1f2");
}

#[test]
fn the_last_of_several_kings_is_royal() {
    let kings = "commoner = k; extinctionPseudoRoyal = true; extinctionPieceTypes = k; extinctionValue = loss";
    let game = section("chess", &format!("{kings}; startFen = rr2k3/8/8/8/8/8/7P/K6K w"));
    assert_eq!(moves_from(&game.start(), "h2"), "h2h3 h2h4");
    assert_eq!(moves_from(&after(&game.start(), "h2h3 a8a1"), "h"), "h1g2 h1h2");
}
