//! Games whose whole turns are too many to list.

use gambol::{Agent, Game, Score, Search};

use crate::support::*;

const SIX: &str = "board 13x13; players Black, White; piece Stone; option row = 6
turn { place Stone; place Stone }
last player wins when line(own, row)
draw when no empty";

const STEPS: &str = "board 8x8; players Gold, Silver; piece Rabbit { moves mK }; counter steps
setup Gold { Rabbit on a1 c1 e1 g1 }; setup Silver mirrors Gold
turn { move; repeat { require steps < 4; move; add 1 to steps }; set steps to 0 }
each player wins when any own in far rank";

/// The Hopper has thousands of chains, and hundreds between the same two squares.
const LATTICE: &str = "board 11x11; players White, Black; must capture
piece Hopper { moves mW; chains cafmW clearing }; piece Man { moves mfW }
setup White { Hopper on a1 }
setup Black { Man on b3 d3 f3 h3 b5 d5 f5 h5 b7 d7 f7 h7 b9 d9 f9 h9 a2 c2 a4 c4 e4 g4 i4
              Man on a6 c6 e6 g6 i6 a8 c8 e8 g8 i8 }
White wins when count(Man) < 3";

fn says(arguments: &[&str], input: &str) -> String {
    let files = folder(&[("six.game", SIX), ("steps.game", STEPS)]);
    let ran = run_in(files.path(), arguments, input);
    (ran.out + &ran.err).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_command_goes_by_decisions_and_says_so() {
    for game in ["six.game", "steps.game"] {
        for (command, expected) in [
            (
                &["check", game][..],
                "ok (checked by decisions, as the start has too many whole turns to list)",
            ),
            (&["show", game], "too many whole turns to list, so here is the first decision"),
            (
                &["test", game, "--accept"],
                "ok (snapshot recorded, 0 scenarios) note: random games went decision by decision",
            ),
            (
                &["diff", game, game, "--effort", "1"],
                "so random games were compared decision by decision",
            ),
        ] {
            assert!(says(command, "").contains(expected), "{command:?}: {}", says(command, ""));
        }
    }
    // Two stones can be drawn uniformly without listing the pairs.
    let by_decisions = |game| {
        says(&["bench", game, "--playouts", "3"], "").contains("Each decision was drawn in turn")
    };
    assert_eq!(["six.game", "steps.game"].map(by_decisions), [false, true]);
}

#[test]
fn diff_finds_a_difference_in_a_later_decision_or_in_a_result() {
    let files = folder(&[
        ("six.game", SIX),
        ("apart.game", &SIX.replace("Stone }", "Stone on board except beside(self) }")),
    ]);
    let ran = run_in(files.path(), &["diff", "six.game", "apart.game", "--json"], "").json();
    assert_eq!(ran["moves"], serde_json::json!([]));
    assert!(
        ran["b"]["difference"]
            .as_str()
            .unwrap()
            .contains("are not legal, as a turn or the start of one"),
        "{ran}"
    );
    assert!(
        says(&["diff", "six.game", "six.game", "--set-b", "row=3", "--effort", "1"], "")
            .contains("wins: there is a row of three")
    );
}

#[test]
fn the_terminal_takes_a_turn_one_decision_at_a_time() {
    let typed = "a1a2,\nmoves a2\na2a4\na2b3,\nend\nend\n";
    let out = says(&["play", "steps.game", "--nodes", "200"], typed);
    for expected in [
        "so `moves` lists one decision at a time",
        "Go on, `end` the turn, or `undo`",
        "a2a1 a2a3 a2b1 a2b2 a2b3",
        "a1a2 a2a4 cannot be played",
        "Gold played a1a2,a2b3.",
        "Silver played",
        "No turn has been begun.",
    ] {
        assert!(out.contains(expected), "{expected}: {out}");
    }
}

#[test]
fn a_move_is_read_and_refused_without_listing_the_rest() {
    let start = parse(&SIX.replace(
        "place Stone }",
        "place Stone; place Stone; require no self in a1 else \"not the corner\" }",
    ))
    .start();
    assert!(start.moves().unwrap_err().to_string().contains("too many whole turns"));
    assert_eq!(start.parse_move("g7 h8 i9").unwrap().text(), "S@g7,S@h8,S@i9");
    assert_eq!(refusal(&start, "g7 h8 a1"), "not the corner");
    assert!(refusal(&start, "g7 g7").starts_with("it starts well, but g7 is then occupied"));
    assert!(refusal(&start, "g7").ends_with("or others"));
}

#[test]
fn a_snapshot_that_lists_whole_turns_goes_on_passing() {
    let rules = "board 11x11; players A, B; piece Stone; turn { place Stone; place Stone }; last player wins when any own";
    let stored = gambol::testing::snapshot(&parse(rules)).unwrap();
    assert!(stored.starts_with("Gambol snapshot, format 1\n") && stored.contains("1: 14520"));
    let files = folder(&[("pair.game", rules), ("pair.snap", &stored), ("fresh.game", rules)]);
    let tested = run_in(files.path(), &["test", "--accept", "--json"], "").json();
    let summary = |index: usize| {
        (tested[index]["snapshot"].as_str().unwrap(), tested[index]["by_decisions"] == true)
    };
    assert_eq!([summary(0), summary(1)], [("recorded", true), ("unchanged", false)]);
}

#[test]
fn a_win_that_takes_several_decisions_is_found_and_counted_in_turns() {
    let four = after(&parse(SIX).start(), "a1,b1 m13,k12 c1,d1 m11,j9");
    let advice = Search::new().nodes(50_000).run(&four).unwrap().unwrap();
    assert_eq!(advice.score(), Score::Win(1));
    assert_eq!(
        four.play(advice.best()).unwrap().outcome().unwrap().unwrap().winner(),
        Some("Black")
    );
}

#[test]
fn a_little_search_beats_random_play() {
    let files = folder(&[("six.game", SIX), ("steps.game", STEPS)]);
    for game in ["six.game", "steps.game", "amazons"] {
        let terms = ["match", game, "--a", "nodes=500", "--b", "random", "--games", "4", "--json"];
        assert_eq!(run_in(files.path(), &terms, "").json()["wins"], 4, "{game}");
    }
}

#[test]
fn room_counts_where_a_player_who_cannot_move_loses() {
    // The two sides are walled apart, and White, who has fewer moves now, has twice the room.
    let position = at(
        "amazons",
        "10/9X/XXXXXXXX2/QX5X2/1X5X2/1X2q2X2/1X5X2/1XXXXXXX2/10/10 w neutral:j9,a8,b8,c8,d8,e8,f8,g8,h8,b7,h7,b6,h6,b5,h5,b4,h4,b3,c3,d3,e3,f3,g3,h3",
    );
    let score = Search::new().depth(1).run(&position).unwrap().unwrap().score();
    assert!(matches!(score, Score::Advantage(500..)), "{score}");
}

#[test]
fn a_lost_line_is_not_called_a_lost_position() {
    let game = parse("extends \"chess\"; turn { move; choose p in own King }");
    let position = game.position("4r1k1/5ppp/8/q7/8/8/5PPP/R5K1 w").unwrap();
    for nodes in [100, 200, 400, 800] {
        let score = Search::new().nodes(nodes).seed(1).run(&position).unwrap().unwrap().score();
        assert!(!matches!(score, Score::Loss(2)), "{nodes}");
    }
}

#[test]
fn a_turn_that_can_go_on_for_ever_is_tested_and_played_without_detours() {
    let rules = "board 4x4; players White, Black; piece Man { moves W }; setup White { Man on a1 c1 }
        setup Black { Man on b4 d4 }; turn { move; repeat { move self by mW } }; draw when repeated 3 times";
    let files = folder(&[("walk.game", rules)]);
    assert_eq!(run_in(files.path(), &["test", "--accept", "--json"], "").json()[0]["ok"], true);
    for search in [Search::new().nodes(100), Search::new().depth(1)] {
        let advice = search.run(&parse(rules).start()).unwrap().unwrap();
        assert!(advice.best().actions().len() < 16, "{advice:?}");
    }
    let hinted =
        run_in(files.path(), &["play", "walk.game", "--nodes", "100"], "c1d1,\nhint\n").out;
    assert!(hinted.contains("Try c1d1"), "{hinted}");
}

#[test]
fn two_routes_that_come_to_the_same_are_one_turn_however_they_are_counted() {
    let rules =
        "extends \"english-draughts\"; turn { move; remove enemy in ranks 3-5; choose p in own }";
    let files = folder(&[("merge.game", rules)]);
    for threads in ["1", "2"] {
        let position = "7m/8/8/2m1m3/8/2m1m3/3M4/8 w";
        let counted = run_in(
            files.path(),
            &["perft", "merge.game", "2", "--position", position, "--threads", threads],
            "",
        );
        assert_eq!(counted.out.trim(), "1");
    }
}

#[test]
fn several_lines_start_differently_and_the_best_is_first() {
    let starts = [
        (at("chess", "6k1/5ppp/8/8/8/8/8/R3K3 w"), Some(Score::Win(1))),
        (after(&Game::load("tic-tac-toe").unwrap().start(), "a1"), Some(Score::Draw)),
        (Game::load("hex").unwrap().start(), None),
        (parse(STEPS).start(), None),
    ];
    for (position, score) in starts {
        let advice = Search::new().nodes(20_000).lines(3).run(&position).unwrap().unwrap();
        let [second, third] = advice.alternatives() else { panic!("{advice:?}") };
        let firsts = [&advice, second, third].map(|line| line.best().actions()[0]);
        assert!(
            firsts[0] != firsts[1] && firsts[1] != firsts[2] && firsts[0] != firsts[2],
            "{advice:?}"
        );
        assert!(
            score.is_none_or(|score| advice.score() == score && second.score() != score),
            "{advice:?}"
        );
    }
}

#[test]
fn an_agent_keeps_its_tables() {
    let (start, search, mut agent) =
        (Game::load("chess").unwrap().start(), Search::new().depth(6), Agent::new());
    let [first, again] = [(); 2].map(|()| agent.advise(&search, &start).unwrap().unwrap().nodes());
    assert!(again < first / 2, "{again} after {first}");
    let other = Game::load("breakthrough").unwrap().start();
    assert_eq!(
        agent.advise(&search, &other).unwrap().unwrap().nodes(),
        search.run(&other).unwrap().unwrap().nodes()
    );
}

#[test]
fn a_random_game_keeps_no_list_of_very_many_first_turns() {
    let rules =
        "board 26x26; players White, Black; piece Amazon { moves mQ }; piece Arrow { symbol X }
setup White { Amazon on c3 h5 m7 r4 w8 e10 k2 y11 }; setup Black mirrors White
turn { move Amazon; place neutral Arrow on empty }
last player wins when count(Arrow) = 2";
    let start = parse(rules).start();
    let used = allocation_counter::measure(|| assert_eq!(start.random_wins(3, 1).unwrap(), [0, 3]));
    assert!(used.bytes_max < 50 << 20, "{}", used.bytes_max);
}

#[test]
fn very_many_chains_are_searched_and_typed_jump_by_jump() {
    let start = parse(LATTICE).start();
    let advice = Search::new().nodes(20_000).run(&start).unwrap().unwrap();
    assert_eq!(advice.method(), "alpha-beta");
    let jumps = |chain: &gambol::Move| chain.text().matches(char::is_alphabetic).count();
    assert_eq!(Some(jumps(advice.best())), start.moves().unwrap().iter().map(jumps).max());

    let files = folder(&[("lattice.game", LATTICE)]);
    let ran = run_in(files.path(), &["play", "lattice.game"], "a1a3\n");
    assert!(ran.out.contains("Go on") && !ran.err.contains("could be"), "{}", ran.err);
}

#[test]
fn a_puzzle_of_several_steps_a_turn_is_searched_step_by_step() {
    let game = parse(
        "board 6x6; players Solver; piece Peg { moves mW }; zone goal = e5-f6
turn { repeat 5 times { move } }; setup Solver { Peg on a1 b1 a3 c2 }
Solver wins when all own in goal",
    );
    let near = game.position("4P1/4P1/5P/6/5P/6 w").unwrap();
    assert_eq!(Search::new().nodes(5000).run(&near).unwrap().unwrap().score(), Score::Win(1));
    // The pegs are thirty steps from home, and no turn need be wasted.
    let (mut position, mut turns) = (game.start(), 0);
    while let Some(advice) = Search::new().nodes(1000).run(&position).unwrap() {
        assert!(advice.method() == "puzzle search" && advice.nodes() < 1100, "{advice:?}");
        (position, turns) = (position.play(advice.best()).unwrap(), turns + 1);
        assert!(turns <= 6, "{position}");
    }
}

#[test]
fn check_fails_where_the_first_decision_cannot_be_listed() {
    let rules = "board 13x13; players Black, White; piece Stone; draw when no empty
turn { repeat 4 times { place Stone }; require groups(own) = 1 }";
    let ran = run_in(folder(&[("joined.game", rules)]).path(), &["check", "joined.game"], "");
    assert!(ran.code == 1 && ran.err.contains("rules out nearly every way"), "{}", ran.err);
}

#[test]
fn diff_says_where_a_turn_ends_in_one_game_alone() {
    let longer = SIX.replace("Stone }", "Stone; place Stone }");
    let files = folder(&[("six.game", SIX), ("longer.game", &longer)]);
    let ran = run_in(files.path(), &["diff", "six.game", "longer.game", "--json"], "").json();
    let fact = |side: &str| ran[side]["difference"].as_str().unwrap();
    assert!(fact("a").ends_with("` is a whole turn, and nothing can follow it"), "{ran}");
    assert!(fact("b").starts_with("the turn must go on after `S@"), "{ran}");
}

#[test]
fn the_terminal_says_what_is_wrong_in_the_middle_of_a_turn() {
    let placing = says(&["play", "six.game"], "c3\nmoves d4\nend\nhnit\n");
    for expected in ["S@d4", "The turn cannot end yet.", "did you mean `hint`"] {
        assert!(placing.contains(expected), "{expected}: {placing}");
    }
    assert!(refusal(&parse(STEPS).start(), "a1a2,a2a4").contains("can go on only like"));
}

#[test]
fn best_takes_a_depth_and_gives_several_lines() {
    let ran = run(&["best", "chess", "--depth", "3", "--lines", "3", "--json"]).json();
    assert_eq!((&ran["depth"], ran["alternatives"].as_array().unwrap().len()), (&3.into(), 2));
    assert_ne!(ran["alternatives"][0]["move"], ran["move"]);
    assert_eq!(
        run(&["best", "chess", "--depth", "1", "--lines", "2"]).out.matches("Score").count(),
        2
    );
    assert!(run(&["best", "chess", "--level", "random"]).out.contains("drawn at random"));
}
