//! Games in PGN, through `play` and `match`. The page's part is in tests/browser/pgn.test.js.

use std::fs;
use std::path::Path;

use gambol::Game;

use crate::support::{Run, after, folder, proptest_config, run_in};

const ANNOTATED: &str = r#"[Event "Café \"Zug\" Open"]
[Site "?"]
[Date "2004.05.06"]
[Round "2"]
[White "Ann"]
[Black "Bob"]
[Result "1-0"]
[ECO "C60"]

{ A short game. } 1. e4 e5 2. Nf3 $1 { Naïve. [%clk 0:05:00] } 2... Nc6 (
{ Or: } 2... d6 $6 3. d4 ( 3. Bc4 $14 ) 3... exd4 ) ( 2... Nf6 ) 3. Bb5 a6
4. Bxc6 dxc6 5. O-O 1-0

"#;
const MAIN_LINE: &str = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 e1g1";
const TINY: &str = "option goal = 3\nboard 3x4\nplayers A, B\npiece Man { moves W }\nsetup A { Man on a1 }\nsetup B { Man on c4 }\nA wins when any own in rank goal\n";

fn play(folder: &Path, arguments: &str, input: &str) -> Run {
    let arguments: Vec<&str> = ["play", "--json"].into_iter().chain(arguments.split(' ')).collect();
    run_in(folder, &arguments, input)
}

fn last_position(ran: &Run) -> String {
    let last: serde_json::Value =
        serde_json::from_str(ran.out.lines().last().expect(&ran.err)).unwrap();
    last["position"].as_str().unwrap().into()
}

fn reached(game: &str, moves: &str) -> String {
    after(&Game::load(game).unwrap().start(), moves).to_string()
}

/// Opens a file, types `input` and saves. Returns what was saved too.
fn through(contents: impl AsRef<[u8]>, input: &str) -> (Run, String) {
    let files = folder(&[]);
    fs::write(files.path().join("in.pgn"), contents).unwrap();
    let ran = play(files.path(), "--resume in.pgn", &format!("{input}\nsave out.pgn\n"));
    (ran, fs::read_to_string(files.path().join("out.pgn")).unwrap_or_default())
}

/// With single spaces.
fn movetext(pgn: &str) -> String {
    pgn.split_once("\n\n").expect(pgn).1.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn tags_comments_glyphs_and_variations_are_all_written_back() {
    let (ran, saved) = through(ANNOTATED, "");
    assert_eq!(last_position(&ran), reached("chess", MAIN_LINE));
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    assert_eq!(saved, ANNOTATED);
}

#[test]
fn a_file_as_people_save_it_is_read_as_a_clean_one() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let is_move = |word: &str| word.trim_end().ends_with(|last: char| last.is_ascii_digit());
    let words = ANNOTATED.split_inclusive([' ', '\n']);
    let capitals: String =
        words.map(|it| if is_move(it) { it.to_uppercase() } else { it.into() }).collect();
    let changed = |pairs: &[(&str, &str)]| {
        pairs
            .iter()
            .fold(ANNOTATED.to_owned(), |text, (old, new)| text.replace(old, new))
            .into_bytes()
    };
    for (place, bytes) in [
        changed(&[("\n", "\r\n")]),
        changed(&[("\n", "\r")]),
        format!("\u{FEFF}\n\n{ANNOTATED}\u{1A}").into_bytes(),
        utf16(&format!("\u{FEFF}{ANNOTATED}")),
        utf16(ANNOTATED),
        ANNOTATED.chars().map(|letter| letter as u8).collect(),
        changed(&[
            ("]\n\n", "]"),
            ("]\n", "] "),
            ("( ", "("),
            (" )", ")"),
            ("1. ", "1."),
            ("2... ", "2..."),
            (" $", "$"),
        ]),
        changed(&[
            ("[White ", "[ white\t"),
            ("[Result", "[RESULT"),
            (" e", "\u{A0}e"),
            ("\n", "  \n\n"),
        ]),
        changed(&[
            ("\"Ann\"", "“Ann”"),
            ("\\\"", "\""),
            ("O-O 1-0", "0–0 1 – 0"),
            ("2...", "2. …"),
        ]),
        changed(&[(" $1 ", "! "), (" $6", "?!"), ("$14", "+="), ("Nf3", "♘f3"), ("Bxc6", "B×c6")]),
        changed(&[("Nf", "nf"), ("Nc", "nc"), ("O-O", "o-o"), (". B", ". b")]),
        capitals.into_bytes(),
        changed(&[("e4", "e2-e4"), ("Nf3", "Ng1f3"), ("Bxc6", "Bc6"), ("3. Bb5", "3 f1b5")]),
        changed(&[("{ A short game. }", "; A short game.\n"), ("{ Or: }", "{\nOr:\n}")]),
    ]
    .into_iter()
    .enumerate()
    {
        let (ran, saved) = through(bytes, "");
        assert!(
            saved == ANNOTATED && !ran.err.contains("warning"),
            "{place}\n{}\n{saved}",
            ran.err
        );
    }
}

#[test]
fn whatever_is_left_out_or_doubtful_is_named_at_its_line() {
    for (old, new, line, said) in [
        ("3. Bb5", "3. Bb6", 11, "Bb6 cannot be played"),
        ("3. d4", "3. d5", 11, "the rest of this variation is left out"),
        ("Or: }", "Or:", 11, "this comment is never closed"),
        ("2... Nf6 )", "2... Nf6", 11, "this variation is never closed"),
        ("3. Bb5", ") 3. Bb5", 11, "this closes no variation"),
        ("1. e4", "( 1. d4 ) 1. e4", 10, "has no move to take the place of"),
        ("4. Bxc6", "5. Bxc6", 12, "this is move 4"),
        ("5. O-O 1-0", "", 7, "cut short"),
        ("O-O 1-0", "O-O 0-1", 12, "another result, 1-0"),
        ("\"1-0\"", "\"0-0\"", 7, "`0-0` is not a result"),
        ("a6", "a6 [#]", 11, "`[#]` is no part of PGN"),
        ("\"C60\"]", "C60]", 8, "this tag cannot be read"),
        ("[ECO", "[White", 8, "has the tag `White` already"),
    ] {
        let (ran, saved) = through(ANNOTATED.replace(old, new), "");
        let is_named = ran.err.contains(said) && ran.err.contains(&format!("in.pgn:{line}:"));
        assert!(is_named && !saved.is_empty(), "{new}\n{}", ran.err);
    }
    let (ran, saved) = through(ANNOTATED.replace("3. Bb5", "3. Bb6"), "");
    assert_eq!(last_position(&ran), reached("chess", "e2e4 e7e5 g1f3 b8c6"));
    assert!(saved.contains("[Result \"*\"]"), "{saved}");
    assert!(through("1. f3 e5 2. g4 Qh4# 1-0", "").0.err.contains("the game has ended 0-1"));
}

#[test]
fn a_file_that_cannot_be_opened_says_why() {
    for (contents, said) in [
        (&b"{ Only this. }"[..], "there is no game in this file"),
        (b"PK\x03\x04\0\0\0\x01\x02\0\0\x08", "not plain text"),
        (b"[White \"\xC3\xA9\"] [Black \"\xE9\"]", "mixes UTF-8 with another encoding"),
        (b"\n[Variant \"Duck\"]\n1. e4 *", "no rules here for `Duck`"),
        (b"\n[FEN \"8/8/8 w\"]\n1. e4 *", "in.pgn:2:"),
    ] {
        let (ran, _) = through(contents, "");
        assert!(ran.code == 1 && ran.err.contains(said), "{said}\n{}", ran.err);
    }
    assert!(through("[A \"\"]".repeat(1001), "").0.err.contains("number of a game's tags"));
    assert!(play(folder(&[("a.pgn", ANNOTATED)]).path(), "a.pgn", "").err.contains("--resume"));
}

proptest::proptest! {
    #![proptest_config(proptest_config(40))]

    #[test]
    fn a_damaged_file_is_refused_or_is_saved_as_one_that_opens_cleanly(
        cuts in proptest::collection::vec((0..ANNOTATED.len(), 0..6usize, "[\\[\\](){};$!?\"\\\\%*#.\n0-1e]{0,3}"), 1..4),
    ) {
        let mut letters: Vec<char> = ANNOTATED.chars().collect();
        for (place, length, other) in cuts {
            letters.splice(place.min(letters.len())..(place + length).min(letters.len()), other.chars());
        }
        let (ran, saved) = through(String::from_iter(letters), "");
        assert!(ran.code <= 1, "{}", ran.err);
        if ran.code == 0 {
            let (ran, again) = through(&saved, "");
            assert!(again == saved && !ran.err.contains("warning"), "{saved}\n{again}\n{}", ran.err);
        }
    }
}

#[test]
fn one_of_several_games_is_chosen_and_their_file_is_left_alone() {
    let all = format!(
        "{ANNOTATED}[Event \"Open\"]\n1. c4 {{ never closed\n{ANNOTATED}\u{FEFF}1. d4 d5 *"
    );
    let files = folder(&[("all.txt", &all)]);
    let ran = play(files.path(), "--resume all.txt", "");
    for said in [
        "1  Ann – Bob · 1-0 · Café \"Zug\" Open · round 2 · 2004.05.06 · 9 turns",
        "4  2 turns",
        "--number",
    ] {
        assert!(ran.code == 1 && ran.err.contains(said), "{said}\n{}", ran.err);
    }
    assert!(play(files.path(), "--resume all.txt --number 5", "").err.contains("has 4 games"));
    let ran = play(files.path(), "--resume all.txt --number 4", "c4\nsave all.txt\nsave\n");
    assert_eq!(last_position(&ran), reached("chess", "d2d4 d7d5 c2c4"));
    assert_eq!(fs::read_to_string(files.path().join("all.txt")).unwrap(), all);
    let saved = fs::read_to_string(files.path().join("chess.pgn")).unwrap();
    assert_eq!(movetext(&saved), "1. d4 d5 2. c4 *");
}

#[test]
fn no_other_pgn_is_saved_over_and_a_save_that_drops_notes_says_so() {
    let files = folder(&[("a.pgn", ANNOTATED), ("b.pgn", "1. d4 *")]);
    let ran = play(files.path(), "--resume a.pgn", "f6\nsave\nsave b.pgn\nsave c.toml\n");
    assert!(
        ran.err.contains("may hold other games") && ran.err.contains("variations are left out")
    );
    let read = |name: &str| fs::read_to_string(files.path().join(name)).unwrap();
    assert!(read("a.pgn").contains("5. O-O f6 *") && read("b.pgn") == "1. d4 *");
}

#[test]
fn moves_that_are_taken_back_become_a_variation() {
    let game = "[Result \"0-1\"]\n1. e4 e5 2. Nf3 {Usual.} Nc6 0-1";
    let (_, saved) = through(game, "undo\nundo\nf4");
    assert_eq!(movetext(&saved), "1. e4 e5 2. f4 ( 2. Nf3 { Usual. } 2... Nc6 ) *");
    let (_, saved) = through(game, "undo\nundo");
    assert_eq!(movetext(&saved), "1. e4 e5 ( 1... e5 2. Nf3 { Usual. } 2... Nc6 ) *");
}

#[test]
fn a_game_goes_on_past_a_draw_that_nobody_claimed() {
    let game = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 *";
    let (ran, saved) = through(game, "save a.toml");
    assert_eq!(movetext(&saved), game);
    assert!(
        ran.err.contains("only PGN can hold it") && !ran.err.contains("warning"),
        "{}",
        ran.err
    );
}

#[test]
fn variants_are_known_by_the_names_of_other_programs() {
    for (tags, moves, written) in [
        (
            "[Variant \"From Position\"][FEN \"4k3/P7/8/8/8/8/8/4K3 b - - 0 9\"]",
            "9... Kd7 10. a8=Q *",
            "4k3/P7/8/8/8/8/8/4K3 b - - 0 9",
        ),
        ("[Variant \"fischerandom\"]", "1. e4 *", "/RNBQKBNR w KQkq - 0 1"),
        ("[FEN \"4k3/8/8/8/8/8/8/RK6 w A - 0 1\"]", "1. O-O-O *", "[Variant \"Chess960\"]"),
        ("[Variant \"3check\"]", "1. e4 f5 2. Qh5+ *", "[Variant \"3check\"]"),
        (
            "[Variant \"crazyhouse\"]",
            "1. e4 d5 2. exd5 Qxd5 3. Nc3 Qd8 4. @e5 *",
            "[Variant \"crazyhouse\"]",
        ),
        ("[Variant \"Antichess\"]", "1. e3 b5 2. Bxb5 *", "RNBQKBNR w - - 0 1"),
        ("[Variant \"Atomic chess\"]", "1. Nf3 a6 2. Ne5 a5 3. Nxd7# 1-0", "[Result \"1-0\"]"),
        ("[Variant \"shogi\"]", "1. c4 g6 2. Bxh8=+B *", "[Variant \"shogi\"]"),
        ("[Variant \"Fox and Hounds\"]", "*", "[Variant \"Fox and Hounds\"]"),
    ] {
        let (ran, saved) = through(format!("{tags}\n{moves}"), "");
        assert!(saved.contains(written) && !ran.err.contains("warning"), "{}\n{saved}", ran.err);
        assert_eq!(movetext(&saved), moves);
    }
}

#[test]
fn draughts_results_and_old_spellings_are_read() {
    for result in ["2-0", "0-2", "1-1"] {
        let (ran, saved) = through(format!("[Result \"{result}\"] 1. e4 {result}"), "");
        assert!(
            saved.contains(&format!("\"{result}\"")) && !ran.err.contains("warning"),
            "{saved}"
        );
        assert_eq!(movetext(&saved), format!("1. e4 {result}"));
    }
    let (_, saved) = through("[FEN \"8/P6k/8/8/8/8/7p/K7 w\"] 1. a8(Q) ♟h1=♜+ 2. ♕a8–h1+ *", "");
    assert_eq!(movetext(&saved), "1. a8=Q h1=R+ 2. Qxh1+ *");
}

#[test]
fn prose_and_a_tag_within_a_comment_start_no_game() {
    let (ran, saved) = through(
        "Our games\n[Event \"a\"]\n1. e4 {see\n[Event \"x\"]} e5 *\nThe end (of 2004).",
        "",
    );
    assert_eq!(movetext(&saved), "1. e4 { see [Event \"x\"] } 1... e5 *");
    assert_eq!(ran.err.matches("warning").count(), 2, "{}", ran.err);
    assert!(ran.err.contains("no part of a game") && ran.err.contains("in.pgn:5:"), "{}", ran.err);
}

#[test]
fn pdn_is_read_and_written_with_numbered_squares() {
    let moves = "1. 32-28 19-23 2. 28x19 14x23 1-1";
    let files = folder(&[
        ("a.pdn", &format!("[GameType \"20\"]\n{moves}")),
        ("b.pdn", "[GameType \"30\"] *"),
    ]);
    play(files.path(), "--resume a.pdn", "save c.pdn\n");
    let ran = play(files.path(), "--resume c.pdn --notation numbered", "save d.pgn\n");
    assert!(ran.out.contains("\"written\":{\"position\":\"W:W31,33,"), "{}{}", ran.out, ran.err);
    let saved = fs::read_to_string(files.path().join("d.pgn")).unwrap();
    assert!(saved.contains("[GameType \"20\"]") && movetext(&saved) == moves, "{saved}");
    assert!(play(files.path(), "--resume b.pdn", "").err.contains("game type `30`"));
}

#[test]
fn an_authors_file_comes_before_another_programs_name_for_a_built_in_game() {
    let files = folder(&[("anti.game", TINY), ("a.pgn", "[Variant \"Anti\"] 1. Ma2 *")]);
    assert!(last_position(&play(files.path(), "--resume a.pgn", "")).contains("/M2/3 b"));
    let out = run_in(files.path(), &["uci"], "setoption name UCI_Variant value anti\nd\n").out;
    assert!(out.contains("Fen: 2m/3/3/M2 w"), "{out}");
}

#[test]
fn an_authors_own_game_keeps_its_rules_options_and_computer() {
    let files =
        folder(&[("rules/tiny.game", TINY), ("rules/theirs.pgn", "[Variant \"Tiny\"] 1. Ma2 *")]);
    let ran = play(files.path(), "rules/tiny.game --set goal=4 --level easy", "a1a2\nsave a.pgn\n");
    let resumed = play(files.path(), "--resume a.pgn", "save a.toml\n");
    assert_eq!(last_position(&resumed), last_position(&ran));
    let saved = fs::read_to_string(files.path().join("a.toml")).unwrap();
    for kept in ["rules/tiny.game", "goal = 4", "B = 2"] {
        assert!(saved.contains(kept), "{kept}\n{saved}");
    }
    assert!(
        last_position(&play(files.path(), "--resume rules/theirs.pgn", "")).contains("/M2/3 b")
    );
    fs::write(files.path().join("rules/tiny.game"), TINY.replace("moves W", "moves K")).unwrap();
    assert!(play(files.path(), "--resume a.pgn", "").err.contains("have changed since"));
}

#[test]
fn every_built_in_game_reads_back_from_its_pgn() {
    let files = folder(&[]);
    let zillions = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/zillions/chess.zrf");
    for (place, name) in Game::builtin_names().into_iter().chain([zillions]).enumerate() {
        let mut position = Game::load(name).unwrap().start();
        for seed in 0..24 {
            let Some(advice) = gambol::Search::new().level(0).seed(seed).run(&position).unwrap()
            else {
                break;
            };
            position = position.play(advice.best()).unwrap();
        }
        gambol::Record::new(position.clone()).save(files.path().join("a.toml")).unwrap();
        play(
            files.path(),
            "--resume a.toml --human all --real-dice",
            &format!("save {place}.pgn\n"),
        );
        let ran = play(files.path(), &format!("--resume {place}.pgn --real-dice"), "");
        assert_eq!(last_position(&ran), position.to_string(), "{name}\n{}", ran.err);
        assert!(!ran.err.contains("warning"), "{name}\n{}", ran.err);
    }
}

#[test]
fn a_match_adds_its_games_to_a_file_and_to_no_other_kind() {
    let files = folder(&[("games.pgn", "1. d4 *"), ("notes.txt", "Buy milk")]);
    let contest = |file: &str| {
        let terms =
            "match chess960 --a random --b nodes=1 --games 2 --max-turns 6 --threads 1 --pgn";
        run_in(files.path(), &terms.split(' ').chain([file]).collect::<Vec<_>>(), "")
    };
    assert!(contest("notes.txt").err.contains("left alone"));
    assert_eq!(contest("games.pgn").code, 0);
    let list = play(files.path(), "--resume games.pgn", "").err;
    assert!(
        list.contains("2  random – nodes=1 · Chess960") && list.contains("3  nodes=1 – random"),
        "{list}"
    );
    let ran = play(files.path(), "--resume games.pgn --number 3", "");
    assert!(last_position(&ran).ends_with(" 4") && !ran.err.contains("warning"), "{}", ran.err);
}

#[test]
fn play_lists_moves_and_the_record_in_algebraic_notation() {
    let files = folder(&[("a.pgn", &ANNOTATED.replace("Naïve", "\x1b[2J"))]);
    let arguments = ["play", "--resume", "a.pgn", "--notation", "algebraic"];
    let out = run_in(files.path(), &arguments, "moves Q\ng8f6\nrecord\n").out;
    for expected in
        ["Ann – Bob", "Qd3 ", "Black played Nf6.", "2. Nf3 ! { \\u{1b}[2J", "5. O-O Nf6"]
    {
        assert!(out.contains(expected), "{expected}\n{out}");
    }
}
