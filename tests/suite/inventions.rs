//! Rule files that mix mechanics at random, as no shipped game does.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};

const BOARDS: &[&str] = &[
    "6x6",
    "6x6",
    "6x6",
    "8x8",
    "5x7",
    "9x9",
    "12x11",
    "17x17",
    "7x7 dark",
    "6x6 wraps",
    "5x6 wraps both ways",
    "7x6 without c3 d4",
    "6x6 hex",
    "hexagon 4",
    "5x5; lines W; lines F on dark",
];

const MOVES: &[&str] = &[
    "moves W",
    "moves K",
    "moves Q",
    "moves R",
    "moves B2",
    "moves N",
    "moves nN",
    "moves nD",
    "moves fmW fcF",
    "moves fmW fceF ifmnD",
    "moves fW ifmW3",
    "moves mR cpR",
    "moves gQ",
    "moves jD",
    "moves N0",
    "moves oR",
    "moves mQ cW",
    "moves afsW",
    "moves [F?R]",
    "moves mW cafmW",
    "moves cabW",
    "moves anywhere",
    "moves sW from far 3 ranks",
    "moves R to board except near rank",
    "moves K when count(own) < 4",
    "moves fcR to enemy Alpha",
    "moves W then add 1 to score",
    "moves F then if any captured { go again }",
    "moves D then optionally move self by W",
    "moves mW; chains cafmW",
    "moves fmF; chains cafmF",
    "moves mB; chains cafmB",
    "chains cafmW clearing",
    "moves mW; may chain pafmW",
    "may chain cafmW clearing",
];

const TRAITS: &[&str] = &[
    "royal",
    "royal",
    "size 2x2",
    "size 1x2",
    "shape a1 b1 a2; turns; flips",
    "capturable when all self in attacked by enemy",
    "capturable when no self in near rank",
    "never capturable",
    "royal; capturable when no self in file c",
    "becomes Gamma on far rank",
    "may become Beta or Gamma on or from far 2 ranks",
    "becomes Beta when any captured",
    "castles 2 squares with Beta",
    "drops on board except far rank",
    "returns as Gamma",
];

const TURNS: &[&str] = &[
    "either move or pass",
    "move; capture flanked(enemy, self, own, along W)",
    "move; flip flanked(enemy, self, own)",
    "either move or place Gamma on near 2 ranks",
    "place Gamma on flanking(enemy, own) otherwise move",
    "move; optionally place neutral Gamma on beside(self)",
    "move; fill origin with Gamma",
    "move Alpha otherwise move",
    "if count(own) > 3 { move } else { place Beta }",
    "move; if any captured { remove one of own }",
    "move; require no self in beside(enemy Alpha)",
    "if during early { place Gamma; begin late } else { move }",
    "move; maximise lowest rank(self)",
    "place Gamma on rank 1 + above(pieces)",
    "choose it in own; move it",
    "choose it in own Beta + own Gamma; move it; if any captured { remove origin + self }",
    "either move or move Gamma or { move Beta; say again; go again }",
    "either place Gamma or place Gamma on near rank or { pass; add 1 to score } or pass",
    "choose spot in empty in beside(own); place Gamma on spot; require no self in far rank",
    "either move or place Beta; if any self in lines(own, 3) { capture one of enemy }",
    "move; either { say left } or { say right; add 1 to score } or {}",
    "move; optionally { require any captured; move self by W }",
    "choose patch in groups(own); remove patch in far rank; move",
    "place Gamma; capture enemy except flood(enemy in beside(empty), enemy)",
    "move; repeat up to 1 times { add 1 to score }; place Gamma on c2",
    "move Gamma; repeat up to 1 times { add 1 to score }",
    "choose spot in board except near rank; move to spot; require no spot in beside(enemy Alpha)",
    "either move or move",
    "either move or place Gamma on near rank; require no own Alpha in attacked by enemy",
    "move; let near = beside(self); if any captured { remove near }; require any (own Beta + c3) except attacked by enemy",
    "move Alpha otherwise { move Beta; say second } otherwise pass",
];

const EXTRAS: &[&str] = &[
    "must capture",
    "must capture most",
    "stuck players pass",
    "captured pieces go to captor",
    "captured pieces go to owner",
    "clock quiet = turns since capture or Gamma move",
    "after each turn { add count(captured) to score }",
    "each player wins when any own Alpha in far rank",
    "next player loses when no own Alpha",
    "last player wins when line(own, 4)",
    "draw when stuck",
    "most score wins when count(pieces) < 5",
    "last player loses when repeated 2 times",
    "last player wins when connects(own, near rank, far rank)",
    "adjudicate draw when count(pieces) < 4",
    "Red wins when count(pieces of Red) >= 12",
    "draw when line(own in near 3 ranks, 3) or any lines(enemy, 3) except lines(enemy, 4) in far rank",
    "last player wins when for any patch in groups(own): count(patch) > 2 and any patch in far rank",
    "draw when for any patch in groups(own, along fW): count(patch) > 1 and any patch in rank 3",
    "each player wins when groups(own, along K) = 1 and count(own) > 2",
];

const SHAPED_BOARDS: &[&str] = &[
    "5x5",
    "5x5",
    "6x5",
    "5x5 wraps",
    "5x5 hex",
    "5x5 with edges",
    "5x4x2",
    "7x5 triangles",
    "5x5 hex on a side",
];

/// Each leaves a piece as `self`.
const CHOICES: &[&str] = &[
    "move",
    "move by W onto own",
    "choose d in directions W; choose n in 1 to 2; move along d exactly n",
    "pick it in own; repeat 1 to 2 times { move it }",
    "roll pips; { move along way exactly pips capturing pieces } otherwise place Beta",
    "move; optionally { roll pips; if pips > 1 { capture beside(self) } }",
    "choose n in 1 to 2; move top n of own by W onto pieces",
    "either move or place Beta on near rank onto own Alpha",
    "if tiles > 0 { draw sort from tiles; place sort on near 2 ranks } else { move }",
    "choose sort in kinds; move sort",
    "lift own Alpha to file a",
];

const SEQUELS: &[&str] = &[
    "add 1 to seeds(self); subtract 1 from seeds(beside(self))",
    "if seeds(self) > 0 { add seeds(self) to score; set seeds(self) to 0; go again }",
    "for each foe in enemy in beside(self) { if strength(foe) < strength(self) { capture foe } }",
    "optionally { choose d in directions W; push flood(self, pieces, along d) along d }",
    "optionally put top 1 of self under a1",
    "capture bottom 1 of each pile in pieces where height(pile) > 2",
    "repeat remainder(score, 3) times { add 1 to seeds(a1) }; set seeds(a1) to min(seeds(a1), 9)",
    "let n = sum it in own: distance(it, far rank); maximise min(n, 5)",
    // A position's text can say what these bar only if the board stays as it is after them.
    "require position is new",
    "require position is changed",
    "require situation is new",
];

const FURTHER: &[&str] = &[
    "capture only when strength(captor) >= strength(victim)",
    "captured pieces go to own c1",
    "stuck players pass",
    "must capture",
    "clock quiet = turns since capture or Beta move",
    "most score + if(own is Red, 0.5, 0) wins when count(pieces) < 4 or score > 5",
    "last player wins when for any patch in groups(own): count(patch) >= 5",
    "draw when repeated 2 times",
];

/// Games with values, loops, dice, stacks and numbers on squares.
fn stateful_rules() -> impl Strategy<Value = String> {
    let moves = || {
        select(vec![
            "W",
            "mW cD",
            "R through own",
            "W onto own",
            "pafmW jumping enemy; moves mW",
            "W capturing pieces",
            "R through own to beside(beside(self))",
            "R through enemy when count(own) > 2",
        ])
    };
    let parts = (
        select(SHAPED_BOARDS),
        [moves(), moves()],
        select(CHOICES),
        subsequence(SEQUELS, 0..3),
        subsequence(FURTHER, 0..3),
    );
    parts.prop_map(|(board, [alpha, beta], choice, sequels, further)| {
        let way = if board == "5x4x2" { "Aa1 Ab1 Ac2 Bc2 Bd4 Ba4 Aa1" } else { "a1-e1 c2 c3 e4-a4 c3 a1" };
        format!(
            "board {board}; players Red, Blue; counter score for each player\n\
             counter seeds for each square = 1 on rank 3; track way = {way}\n\
             2 dice pips = 0, 1; bag tiles = 2 of Alpha, Beta\n\
             piece Alpha {{ moves {alpha}; strength = 2 }}\npiece Beta {{ moves {beta}; strength = 1 }}\n\
             setup each {{ Alpha on own b1; Beta on own d1 }}\nturn {{ {}; {} }}\n{}",
            choice, sequels.join("; "), further.join("\n")
        )
    })
}

/// Games of plain moves alone, of which none needs to be tried.
fn simple_rules() -> impl Strategy<Value = String> {
    let piece = || {
        (
            select(&MOVES[..9]),
            select(vec![
                "",
                "",
                "size 2x2",
                "capturable when all self in attacked by enemy",
                "size 2x1; capturable when all self in attacked by enemy",
            ]),
        )
    };
    (select(&BOARDS[..8]), [piece(), piece()], subsequence(&EXTRAS[7..], 0..3)).prop_map(|(board, [alpha, beta], ends)| {
        format!(
            "board {board}; players Red, Blue; counter score for each player\npiece Alpha {{ {}; {} }}\npiece Beta {{ {} }}\n\
             setup each {{ Alpha anywhere; Beta on near rank }}\n{}",
            alpha.0, alpha.1, beta.0, ends.join("\n")
        )
    })
}

#[derive(Debug, Default)]
pub struct Tally {
    pub games: usize,
    pub positions: usize,
    /// Mixes that are no game, such as one that drops pieces and has no hands.
    pub skipped: usize,
}

/// Draws rules and a seed until `wanted` games have run. `check` returns how many positions it
/// checked, or `None` if it could not play.
pub fn try_games(wanted: usize, check: impl Fn(&str, u64) -> Option<usize>) -> Tally {
    let config = Config {
        cases: wanted as u32,
        max_global_rejects: 2 * wanted as u32,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let tally = RefCell::new(Tally::default());
    let ran = TestRunner::new(config).run(&(mixed_rules(), any::<u64>()), |(rules, seed)| {
        let positions = check(&rules, seed);
        let mut tally = tally.borrow_mut();
        tally.skipped += usize::from(positions.is_none());
        tally.positions += positions.ok_or_else(|| TestCaseError::reject("no game"))?;
        tally.games += 1;
        Ok(())
    });
    ran.unwrap_or_else(|failure| panic!("{failure}"));
    tally.into_inner()
}

fn mixed_rules() -> impl Strategy<Value = String> {
    prop_oneof![1 => simple_rules(), 4 => elaborate_rules(), 1 => stateful_rules()]
}

fn elaborate_rules() -> impl Strategy<Value = String> {
    let piece = || {
        (subsequence(MOVES, 1..=2), prop_oneof![Just(Vec::new()), subsequence(TRAITS, 1..=2)])
            .prop_map(|(moves, traits)| [moves, traits].concat().join("; "))
    };
    let players = select(vec![
        "Red, Blue",
        "Red, Blue",
        "Red, Blue",
        "Red, Blue",
        "Red, Blue, Green facing right",
        "Red",
    ]);
    let turn = prop::option::weighted(0.35, select(TURNS));
    (select(BOARDS), players, [piece(), piece(), piece()], turn, subsequence(EXTRAS, 0..4)).prop_map(|(board, players, [alpha, beta, gamma], turn, extras)| {
        let setup = if alpha.contains("castles") { "Alpha on own c1; Beta on own a1; 3 Gamma anywhere" } else { "Alpha anywhere; 2 Beta anywhere; 2 Gamma anywhere" };
        format!(
            "board {board}\nplayers {players}\ncounter score for each player\nphases early, late\n\
             piece Alpha {{ {alpha} }}\npiece Beta {{ {beta} }}\npiece Gamma {{ {gamma} }}\nsetup each {{ {setup} }}\n{}\n{}",
            turn.map(|steps| format!("turn {{ {steps} }}")).unwrap_or_default(),
            extras.join("\n")
        )
    })
}
