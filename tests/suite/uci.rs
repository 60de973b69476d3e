//! `gambol uci`, and the programs that `match` speaks to.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout};

use gambol::Game;

use crate::support::{Run, command, folder, run_in};

fn answers(input: &str) -> String {
    run_in(folder(&[]).path(), &["uci"], input).out
}

fn best(out: &str) -> &str {
    out.rsplit_once("bestmove ").expect(out).1.trim()
}

/// The first moves of the last lines that were reported, the best first.
fn first_moves(out: &str) -> Vec<&str> {
    let last = &out[out.rfind(" multipv 1 ").expect(out)..];
    last.lines().filter_map(|line| line.split_once(" pv ")?.1.split(' ').next()).collect()
}

/// An engine whose input stays open, so that only a command can end its search.
struct Engine(Child, Lines<BufReader<ChildStdout>>);

impl Engine {
    fn new() -> Self {
        let mut child = command().arg("uci").spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Engine(child, lines)
    }

    /// All that it says, up to a line that starts with `last`.
    fn ask(&mut self, input: &str, last: &str) -> String {
        writeln!(self.0.stdin.as_mut().unwrap(), "{input}").unwrap();
        let mut said = String::new();
        for line in self.1.by_ref().map(Result::unwrap) {
            said += &format!("{line}\n");
            if line.starts_with(last) {
                return said;
            }
        }
        panic!("it never said {last}:\n{said}")
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn isready_stop_and_quit_are_heard_whatever_came_before() {
    let others = "debug on\nponderhit\nsetoption name Hash value 2\nregister later\nucinewgame\nposition startpos\nuci\nwhat";
    for limit in ["infinite", "movetime 100000000", "depth 70"] {
        let mut engine = Engine::new();
        let said = engine.ask(&format!("go {limit}\n{others}\nisready"), "readyok");
        assert!(!said.contains("bestmove"), "{said}");
        engine.ask("stop", "bestmove");
        engine.ask(&format!("go {limit}\n{others}\ngo {limit}\nquit"), "bestmove");
        engine.1.by_ref().for_each(drop);
        assert!(engine.0.wait().unwrap().success());
    }
}

#[test]
fn commands_that_come_during_a_search_are_obeyed_after_it_in_order() {
    let out = answers("go nodes 3000\rsetoption name MultiPV value 2\r\n\tjoho  go nodes 3000\n");
    let (first, second) = out.split_once("bestmove").unwrap();
    assert_eq!((first_moves(first).len(), first_moves(second).len()), (1, 2), "{out}");
}

#[test]
fn pondering_ends_only_when_it_is_told_to() {
    let mut engine = Engine::new();
    // Not even a mate ends it.
    let said = engine.ask("position fen 6k1/5ppp/8/8/8/8/8/R3K3 w\ngo ponder\nisready", "readyok");
    assert!(!said.contains("bestmove"), "{said}");
    assert_eq!(best(&engine.ask("ponderhit", "bestmove")), "a1a8");

    engine.ask("position startpos moves e2e4\ngo ponder movetime 1", "info depth");
    engine.ask("ponderhit", "bestmove");
    engine.ask("go ponder wtime 1 btime 1", "info depth");
    engine.ask("stop", "bestmove");
    assert_eq!(engine.ask("isready", "readyok"), "readyok\n");

    let said = engine.ask("setoption name Ponder value true\ngo depth 4", "bestmove");
    let (own, reply) = best(&said).split_once(" ponder ").expect(&said);
    assert!(said.contains(&format!(" pv {own} {reply}")), "{said}");
}

#[test]
fn every_method_keeps_to_the_searchmoves() {
    for (variant, options, limit) in [
        ("chess", "", "depth 3"),
        ("chess", "setoption name Skill Level value 0", ""),
        ("chess", "", "movetime 0"),
        ("amazons", "", "nodes 500"),
        ("hex", "", "nodes 500"),
        ("pentago", "", "nodes 500"),
        ("tic-tac-toe", "", "nodes 100000"),
        ("klotski", "", "nodes 500"),
    ] {
        let start = Game::load(variant).unwrap().start();
        let moves = start.moves().unwrap();
        let listed: Vec<&str> = moves.iter().rev().take(2).map(|it| it.text()).collect();
        let out = answers(&format!(
            "setoption name UCI_Variant value {variant}\nsetoption name MultiPV value 3\n{options}\ngo searchmoves {} {limit}\n",
            listed.join(" ")
        ));
        let mut given = first_moves(&out).into_iter().chain([best(&out)]);
        let is_listed = |text| listed.contains(&start.parse_move(text).unwrap().text());
        assert!(given.all(is_listed), "{listed:?}\n{out}");
    }
}

#[test]
fn a_listed_move_gets_its_own_score_and_an_illegal_one_is_named() {
    let position = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w\n";
    let out = answers(&format!("{position}go depth 6 searchmoves a1a2 a1b2\n"));
    assert!(out.contains("a1b2 cannot be played") && out.contains("depth 6 multipv 1 score cp"));
    assert_eq!(best(&out), "a1a2");
    assert_eq!(best(&answers(&format!("{position}go searchmoves a1b2\n"))), "(none)");
}

#[test]
fn go_mate_finds_a_quiet_key_and_ends_if_there_is_none() {
    // Morphy's problem, in which Black is in zugzwang.
    let out = answers("position fen kbK5/pp6/1P6/8/8/8/8/R7 w\ngo mate 2\n");
    assert!(out.contains("score mate 2") && best(&out) == "a1a6", "{out}");
    let out = answers("go mate 2\n");
    assert!(out.contains("info depth 3 ") && !out.contains("score mate"), "{out}");
}

#[test]
fn a_finished_position_has_its_result_as_a_score() {
    for (position, score) in
        [("R5k1/5ppp/8/8/8/8/8/4K3 b", "mate 0"), ("7k/5Q2/8/8/8/8/8/K7 b", "cp 0")]
    {
        let out = answers(&format!("position fen {position}\ngo depth 3\n"));
        assert!(out.ends_with(&format!("info depth 0 score {score}\nbestmove (none)\n")), "{out}");
    }
}

#[test]
fn options_are_offered_and_their_values_checked() {
    let out = answers(
        "uci\nsetoption name hash value 1\nsetoption name MultiPV value 0\nsetoption name Ponder value maybe\n",
    );
    for expected in ["name Hash type spin", "var 3check", "from 1 to 500", "true or false"] {
        assert!(out.contains(expected), "{expected}\n{out}");
    }
    assert_eq!(out.matches("error").count(), 2, "{out}");
}

#[test]
fn under_chess960_the_king_castles_onto_its_rook() {
    let listed = |is_on: bool, fen: &str| {
        answers(&format!(
            "setoption name UCI_Chess960 value {is_on}\nposition fen {fen}\ngo perft 1\n"
        ))
    };
    let usual = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";
    assert!(listed(false, usual).contains("e1g1: 1") && listed(true, usual).contains("e1h1: 1"));
    assert!(listed(true, "4k3/8/8/8/8/8/8/RK6 w A - 0 1").contains("b1a1: 1"));
    let shown = run_in(folder(&[]).path(), &["uci", "chess960"], "position startpos\nd\n").out;
    assert!(shown.contains("/RNBQKBNR w KQkq"), "{shown}");
}

#[test]
fn crazyhouse_is_spoken_as_fairy_stockfish_speaks_it() {
    let start =
        "setoption name UCI_Variant value crazyhouse\nposition fen 8/P6k/8/8/8/8/8/K7[] w - - 0 1";
    assert!(answers(&format!("{start}\ngo perft 1\n")).contains("a7a8q: 1"));
    assert!(answers(&format!("{start} moves a7a8q\nd\n")).contains("Fen: Q~7/7k/8/8/8/8/8/K7[] b"));
}

/// Plays one move against a program that offers `mine` only once it has a `VariantPath`. Returns
/// what that program was told too.
#[cfg(unix)]
fn match_with(game: &str, contestant: &str) -> (Run, String) {
    use std::os::unix::fs::PermissionsExt;
    let engine = "#!/bin/sh
        while read -r word rest; do echo \"$word $rest\" >> heard; case $word$rest in
          uci) echo \"option name UCI_Variant type combo default chess var chess var 3check $more\"
            echo 'option name VariantPath type string default <empty>'
            echo 'option name UCI_Chess960 type check default false'
            echo 'option name Threads type spin default 1 min 1 max 8'; echo uciok;;
          setoption*VariantPath*) more='var mine';;
          isready) echo readyok;;
          go*) echo 'bestmove a7a6';;
        esac; done";
    let files = folder(&[("my engines/an engine, v2", engine), ("mine.game", "extends \"chess\"")]);
    let path = files.path().join("my engines/an engine, v2");
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
    let terms = "--a level=random --games 1 --opening 0 --max-turns 2 --b".split(' ');
    let arguments: Vec<&str> =
        ["match", game].into_iter().chain(terms).chain([contestant]).collect();
    let ran = run_in(files.path(), &arguments, "");
    (ran, std::fs::read_to_string(files.path().join("heard")).unwrap_or_default())
}

#[cfg(unix)]
#[test]
fn a_match_sets_options_before_the_variant_and_refuses_misspelt_ones() {
    for program in ["my engines/an engine, v2 --quiet", "sh 'my engines/an engine, v2'"] {
        let (ran, heard) =
            match_with("mine.game", &format!("uci={program},option.variantpath=a b.ini"));
        assert_eq!(ran.code, 0, "{}", ran.err);
        let (path, variant) = (heard.find("VariantPath value a b.ini"), heard.find("value mine"));
        assert!(path.is_some() && path < variant, "{heard}");
    }
    for (option, said) in [
        ("Thraeds=2", "has no option `Thraeds`; did you mean `Threads`?"),
        ("Threads=9", "takes a number from 1 to 8 for `Threads`"),
        ("Threads=2", "does not offer the variant `mine`"),
    ] {
        let (ran, _) =
            match_with("mine.game", &format!("uci=my engines/an engine, v2,option.{option}"));
        assert!(ran.code == 1 && ran.err.contains(said), "{}", ran.err);
    }
}

#[cfg(unix)]
#[test]
fn a_match_names_a_variant_and_its_start_as_other_programs_do() {
    let (_, heard) = match_with("three-check", "uci=my engines/an engine, v2");
    assert!(heard.contains("UCI_Variant value 3check") && heard.contains("startpos"), "{heard}");
    let (_, heard) = match_with("chess960", "uci=my engines/an engine, v2");
    assert!(heard.contains("UCI_Chess960 value true") && heard.contains("position fen"), "{heard}");
    let moves = heard.lines().find_map(|line| line.split_once(" moves ")).unwrap().1;
    assert_eq!(moves.split(' ').count(), 1, "the throw is not sent: {heard}");
}
