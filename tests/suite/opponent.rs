//! The computer's play, and `uci`.

use std::time::Duration;

use gambol::{Game, Position, Score, Search};

use crate::support::*;

fn advise(position: &Position, nodes: u64) -> gambol::Advice {
    Search::new().nodes(nodes).run(position).unwrap().unwrap()
}

#[test]
fn it_finds_a_mate_in_two_and_shows_the_line() {
    let advice = advise(&at("chess", "kbK5/pp6/1P6/8/8/8/8/R7 w"), 300_000);
    assert_eq!(
        (advice.best().text(), advice.score(), advice.line().len()),
        ("a1a6", Score::Win(3), 3)
    );
}

#[test]
fn it_sees_a_capture_by_a_step_that_follows_a_test() {
    let rules = "board 8x8; players Red, Blue; piece King { moves K }; piece Man { moves mR }
        setup Red { King on a1; Man on d4 h2 }; setup Blue { King on a8; Man on d5 g3 }
        each player wins when no enemy King
        turn { move; require no own King in attacked by enemy; capture flanked(enemy, self, own, along W) }";
    let words = ["best", "own.game", "--depth", "1"];
    let advice = run_in(folder(&[("own.game", rules)]).path(), &words, "").out;
    // Else g3d3 takes it.
    assert!(advice.starts_with("d4"), "{advice}");
}

#[test]
fn the_method_follows_from_the_rules() {
    for (game, method) in [
        ("chess", "alpha-beta"),
        ("hex", "Monte Carlo tree search"),
        ("chinese-checkers", "Monte Carlo tree search"),
        ("klotski", "puzzle search"),
        ("tic-tac-toe", "perfect play"),
    ] {
        assert_eq!(advise(&Game::load(game).unwrap().start(), 30_000).method(), method, "{game}");
    }
}

#[test]
fn a_puzzle_is_solved_by_the_shortest_way() {
    assert_eq!(advise(&Game::load("klotski").unwrap().start(), 100_000).score(), Score::Win(116));
}

#[test]
fn monte_carlo_search_learns_a_square_from_games_that_take_it_later() {
    // There are too few nodes to try each of the hundred moves more than once.
    let moves = "f1 a1 f2 a2 f3 a3 f4 a4 f5 k1 f7 k2 f8 k3 f9 k4 f10 k5 f11";
    let advice = advise(&after(&Game::load("hex").unwrap().start(), moves), 5000);
    assert_eq!(advice.best().text(), "S@f6");
}

#[test]
fn monte_carlo_search_proves_a_double_threat() {
    let advice =
        advise(&after(&Game::load("connect-four").unwrap().start(), "c1 c2 d1 d2"), 50_000);
    assert!(
        advice.score() == Score::Win(3) && ["D@b1", "D@e1"].contains(&advice.best().text()),
        "{advice:?}"
    );
}

#[test]
fn several_threads_find_what_one_does() {
    // Finding the mate ends the search. The time only lets it use threads, which `nodes` would not.
    let position = at("chess", "r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1");
    let [one, again, four] = [1, 1, 4].map(|threads| {
        let search = Search::new().time(Duration::from_secs(600)).threads(threads);
        search.run(&position).unwrap().unwrap()
    });
    for advice in [&one, &four] {
        assert_eq!((advice.best().text(), advice.score()), ("f6a6", Score::Win(5)));
    }
    assert_eq!(again.nodes(), one.nodes());
    assert_ne!(four.nodes(), one.nodes(), "the other threads did no work");
}

#[test]
fn a_little_search_beats_random_play_in_every_sort_of_game() {
    for game in [
        "breakthrough",
        "chess",
        "english-draughts",
        "connect-four",
        "reversi",
        "brandubh",
        "domineering",
    ] {
        let result = run(&[
            "match",
            game,
            "--a",
            "nodes=1500",
            "--b",
            "level=random",
            "--games",
            "6",
            "--json",
        ])
        .json();
        assert!(result["wins"].as_u64() >= Some(5), "{game}: {result}");
    }
}

#[test]
fn uci_plays_the_variant_that_it_is_told() {
    let input = "uci\nsetoption name UCI_Variant value breakthrough\nisready\nposition startpos moves a2a3\ngo perft 2\n\
                 position fen 8/P7/8/8/8/7p/8/8 w\ngo nodes 500\nposition startpos moves a2a5\ngo nodes 5\nnonsense\n";
    let out = run_in(folder(&[]).path(), &["uci"], input).out;
    for expected in [
        "var shogi",
        "uciok",
        "readyok",
        "Nodes searched: 506",
        "score mate 1",
        "bestmove a7",
        "a2a5 cannot be played",
        "bestmove (none)",
        "`nonsense` is not a command",
    ] {
        assert!(out.contains(expected), "{expected}\n{out}");
    }
}

#[test]
fn uci_stops_when_told_and_plays_on_past_an_unclaimed_draw() {
    let input = "position startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8\ngo infinite\nstop\nquit\n";
    let out = run_in(folder(&[]).path(), &["uci"], input).out;
    assert!(
        Game::load("chess")
            .unwrap()
            .start()
            .parse_move(out.split_whitespace().last().unwrap())
            .is_ok(),
        "{out}"
    );
}

#[test]
fn uci_reports_as_a_long_search_deepens() {
    let out = run_in(folder(&[]).path(), &["uci"], "position startpos\ngo nodes 600000\n").out;
    assert!(out.matches("info depth").count() > 1, "{out}");
}

#[test]
fn hunters_who_search_corner_an_elephant_that_searches_less() {
    let terms = ["--a", "nodes=10000", "--b", "nodes=300", "--games", "4", "--json"];
    let result = run(&[&["match", "elephant-hunt"][..], &terms].concat()).json();
    assert_eq!(result["sides"]["Pygmies"]["wins"], 2, "{result}");
}

#[test]
fn it_values_a_counter_that_races_to_a_goal() {
    let game = parse(
        "board 1x1; players Ann, Bob; die pips = 1 to 6; counter bank for each player; counter pot
         turn { either { say hold; add pot to bank; set pot to 0 }
                or { roll pips; if pips = 1 { set pot to 0 } else { add pips to pot; go again } } }
         each player wins when bank >= 100",
    );
    let position = after(&game.start(), &"roll 6 ".repeat(10));
    let advice = Search::new().nodes(2000).run(&position).unwrap().unwrap();
    assert_eq!(advice.best().text(), "hold");
}
