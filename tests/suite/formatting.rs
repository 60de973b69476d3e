//! `gambol fmt`

use std::fs;
use std::path::{Path, PathBuf};

use gambol::Game;
use proptest::prelude::*;
use proptest::sample::select;

use crate::any_input::{edits, mangle};
use crate::support::*;

fn piped(folder: &Path, text: &str) -> Run {
    run_in(folder, &["fmt", "-"], text)
}

#[track_caller]
fn formatted(text: &str) -> String {
    let ran = piped(Path::new("games"), text);
    assert_eq!(ran.code, 0, "{text}\n{}", ran.err);
    ran.out
}

#[test]
fn the_shipped_games_and_the_starter_are_formatted() {
    let ran = run(&["fmt", "--check", "games", "src/author/starter.game"]);
    assert_eq!((ran.code, ran.out.as_str()), (0, ""), "{}", ran.err);
}

#[test]
fn spaces_indents_and_columns() {
    let untidy = r#"

   # A river game
game   "River";;
rule "Cross  the river."
"Then stay there."


option wide=5;
board wide x 6
players Red,Blue
zone river=ranks 3 - 4  # water
zone far_bank of Red = a6 - e6 # dry
zone far_bank of Blue=a1-e1
counter steps= - ( wide+1 )
piece Otter{moves  fW   sW;}
piece Heron
{ moves N # leaps
	  capturable when
 no self in river

        # and nothing else

}
piece Reed {

}
setup Red{Otter on a1,b1;Heron on c1;Reed on e1}
setup Blue mirrors Red
define wet (it)=count ( it in river )
turn { either move
or {
choose spot in (
river
) ; remove spot } # clear
if wet(own)>1 and
wet(enemy)>1 { add 1 to steps
}
else {pass}
}
across:each player wins when any own in far_bank
because "it is across"
dry-land : draw when lowest rank (Heron) = 3"#;
    let tidy = r#"# A river game
game "River"
rule "Cross  the river."
     "Then stay there."

option wide = 5
board wide x 6
players Red, Blue
zone river            = ranks 3-4  # water
zone far_bank of Red  = a6-e6      # dry
zone far_bank of Blue = a1-e1
counter steps = -(wide + 1)
piece Otter { moves fW sW }
piece Heron {
  moves N  # leaps
  capturable when
    no self in river

  # and nothing else
}
piece Reed {}
setup Red  { Otter on a1, b1; Heron on c1; Reed on e1 }
setup Blue mirrors Red
define wet(it) = count(it in river)
turn {
  either move
  or {
    choose spot in (
      river
    ); remove spot
  }  # clear
  if wet(own) > 1 and
    wet(enemy) > 1 {
    add 1 to steps
  } else { pass }
}
across:   each player wins when any own in far_bank
          because "it is across"
dry-land: draw when lowest rank(Heron) = 3
"#;
    assert_eq!(formatted(untidy), tidy);
    assert_eq!(formatted(tidy), tidy);
}

const UNTIDY: &str = "extends \"chess\" # é\npiece Rook{moves K}\n";
const TIDY: &str = "extends \"chess\"  # é\npiece Rook { moves K }\n";

#[test]
fn check_shows_the_change_and_only_fmt_makes_it() {
    let files = folder(&[("sub/mine.game", UNTIDY), ("fine.game", TIDY), (".hidden/x.game", "?")]);
    let text = || fs::read_to_string(files.path().join("sub/mine.game")).unwrap();
    let checked = run_in(files.path(), &["fmt", "--check", "."], "");
    assert_eq!((checked.code, text()), (1, UNTIDY.into()));
    assert!(checked.out.starts_with("sub/mine.game is not formatted\n@@"), "{}", checked.out);
    assert!(checked.out.contains("\n-piece Rook{moves K}\n"), "{}", checked.out);
    assert_eq!(run_in(files.path(), &["fmt", "--check"], UNTIDY).code, 1);
    assert_eq!(run_in(files.path(), &["fmt", "."], "").out, "sub/mine.game: formatted\n");
    assert_eq!(text(), TIDY);
    assert_eq!(run_in(files.path(), &["fmt", "--check", "."], "").code, 0);
}

#[test]
fn line_ends_and_marks_are_kept() {
    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    assert_eq!(formatted(&windows(UNTIDY)), windows(TIDY));
    let files = folder(&[]);
    let path = files.path().join("wide.game");
    let wide =
        |text: &str| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (before, after) in [(wide(TIDY), wide(TIDY)), (wide(UNTIDY), windows(TIDY).into())] {
        fs::write(&path, before).unwrap();
        assert_eq!(run_in(files.path(), &["fmt", "wide.game"], "").code, 0);
        assert_eq!(fs::read(&path).unwrap(), after);
    }
}

#[test]
fn a_file_with_errors_is_left_alone_and_the_rest_are_not() {
    let broken = [
        ("a.game", "board  8x8\npiece King { moves K"),
        ("b.game", "extends  \"chess\"\ndraw when no Kign"),
        ("library.game", "piece  Rook { moves W }\npiece Rook { moves F }"),
    ];
    let files = folder(&[
        broken[0],
        broken[1],
        broken[2],
        ("c.game", UNTIDY),
        ("d.game", "define  wet = river"),
    ]);
    let ran = run_in(files.path(), &["fmt", "."], "");
    assert_eq!((ran.code, ran.out.as_str()), (1, "c.game: formatted\nd.game: formatted\n"));
    assert!(ran.err.contains("a.game:2:12") && ran.err.contains("b.game:2:14"), "{}", ran.err);
    for (name, text) in broken {
        assert_eq!(fs::read_to_string(files.path().join(name)).unwrap(), text);
    }
}

#[test]
fn standard_input_finds_its_base_and_is_never_taken_for_granted() {
    let files = folder(&[("sub/base.game", TIDY)]);
    let named = ["fmt", "--stdin-path", "sub/new.game"];
    assert_eq!(run_in(files.path(), &named, "extends   \"base\"").out, "extends \"base\"\n");
    let ran = run_in(files.path(), &["fmt", "--check"], "");
    assert!(ran.code == 1 && ran.err.contains("nothing to format"), "{}", ran.err);
}

#[test]
fn a_layout_that_would_be_read_differently_is_refused() {
    let rules = "extends \"chess\"\ndefine then { pass }\nturn {\n  move;\n  then\n  pass\n}\n";
    let ran = piped(Path::new("."), rules);
    assert!(ran.code == 1 && ran.err.contains("would change how it is read"), "{}", ran.err);
}

fn rule_files() -> Vec<PathBuf> {
    let releases =
        fs::read_dir("tests/released").unwrap().map(|it| it.unwrap().path().join("rules"));
    let folders = ["games", "benches/rules/rewrites"].map(PathBuf::from).into_iter();
    let folders = folders.chain(releases.filter(|it| it.is_dir()));
    let entries = folders.flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths
        .retain(|path| path.extension().is_some_and(|it| it == "game") && Game::load(path).is_ok());
    paths.sort();
    paths
}

/// The same rules, with their spaces, lines and comments chosen by `noise`; and the comments added.
fn dishevelled(text: &str, noise: &[u8]) -> (String, Vec<String>) {
    let (mut noise, mut comments) = (noise.iter().cycle().map(|&it| usize::from(it)), Vec::new());
    let mut out = String::new();
    for line in text.lines() {
        let is_plain = !line.contains(['"', '#']) && !line.contains("symbol");
        for letter in line.chars().chain(['\n']) {
            let mut comment = || {
                comments.push(format!("# für 象 {}; {{ \"", comments.len()));
                format!(" {}\n", comments[comments.len() - 1])
            };
            out += &match (letter, noise.next().unwrap() % 12) {
                ('\n', 0) if is_plain => comment(),
                ('\n', 1) => format!("\n{}", comment()),
                ('\n', 2) => "\n \n\n\t ".into(),
                _ if !is_plain => letter.into(),
                (' ', 0) => " \t\u{A0} ".into(),
                ('{' | ';', 0) => format!("{letter}{}", comment()),
                ('{' | ';', 1) => format!("{letter}\n"),
                ('{' | ';', 2) => format!("{letter} ; "),
                ('}', 0) => "\n}".into(),
                ('}', 1) => ";}".into(),
                ('}', 2) => format!("{}}}", comment()),
                _ => letter.into(),
            };
        }
    }
    (out, comments)
}

fn without_layout(text: &str) -> String {
    text.replace(|letter: char| letter.is_whitespace() || letter == ';', "")
}

proptest! {
    #![proptest_config(proptest_config(60))]

    #[test]
    fn any_layout_keeps_its_comments_and_its_play(path in select(rule_files()), noise in prop::collection::vec(any::<u8>(), 50..200)) {
        let (text, comments) = dishevelled(&fs::read_to_string(&path).unwrap(), &noise);
        let (name, folder) = (path.to_str().unwrap(), path.parent().unwrap());
        let once = piped(folder, &text);
        prop_assert_eq!(once.code, 0, "{}", once.err);
        prop_assert_eq!(&piped(folder, &once.out).out, &once.out);
        prop_assert_eq!(without_layout(&once.out), without_layout(&text));
        prop_assert!(comments.iter().all(|comment| once.out.lines().any(|line| line.ends_with(comment))));
        let [before, after] = [&text, &once.out].map(|text| gambol::Loader::new().parse(name, text).unwrap());
        prop_assert_eq!(before.fingerprint(), after.fingerprint());
        prop_assert_eq!(before.rule_sheet(), after.rule_sheet());
        prop_assert_eq!(before.start().to_string(), after.start().to_string());
        // Listing a million turns, twice, would be most of the suite's time.
        if before.start().perft(1).is_ok_and(|turns| turns < 25) {
            let [before, after] = [before, after].map(|game| gambol::testing::snapshot(&game).unwrap());
            prop_assert_eq!(before, after);
        }
    }
}

proptest! {
    #![proptest_config(proptest_config(200))]

    #[test]
    fn mangled_rules_are_formatted_only_if_they_load(name in select(Game::builtin_names()), edits in edits()) {
        let text = mangle(&fs::read_to_string(format!("games/{name}.game")).unwrap(), &edits);
        let ran = piped(Path::new("."), &text);
        match Game::parse(&text) {
            Ok(game) => {
                prop_assert_eq!(ran.code, 0, "{}", ran.err);
                prop_assert_eq!(parse(&ran.out).fingerprint().to_owned(), game.fingerprint());
                prop_assert_eq!(formatted(&ran.out), ran.out);
            }
            Err(_) => prop_assert_eq!((ran.code, ran.out.as_str()), (1, "")),
        }
    }
}
