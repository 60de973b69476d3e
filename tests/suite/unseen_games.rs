//! Random games in the core language, played by the engine and by the oracle side by side.

use proptest::prelude::*;
use proptest::sample::select;
use rand::seq::IteratorRandom;

use crate::oracle::{Capturable, End, Kind, Piece, Rules, Square, Term, name, symbol};
use crate::support::*;

const PLAYERS: [&str; 2] = ["Dark", "Light"];

/// Each direction word's steps for the atom (long, short), written out.
fn directions((long, short): Square) -> Vec<(&'static str, Vec<Square>)> {
    let (l, s) = (long, short);
    let table: Vec<(&str, Vec<Square>)> = match short {
        0 => vec![
            ("f", vec![(0, l)]),
            ("b", vec![(0, -l)]),
            ("l", vec![(-l, 0)]),
            ("r", vec![(l, 0)]),
            ("v", vec![(0, l), (0, -l)]),
            ("s", vec![(l, 0), (-l, 0)]),
            ("fs", vec![(0, l), (l, 0), (-l, 0)]),
        ],
        _ if short == long => vec![
            ("f", vec![(l, l), (-l, l)]),
            ("b", vec![(l, -l), (-l, -l)]),
            ("l", vec![(-l, l), (-l, -l)]),
            ("r", vec![(l, l), (l, -l)]),
            ("fl", vec![(-l, l)]),
            ("rf", vec![(l, l)]),
            ("bl", vec![(-l, -l)]),
            ("br", vec![(l, -l)]),
        ],
        _ => vec![
            ("f", vec![(s, l), (-s, l)]),
            ("bb", vec![(s, -l), (-s, -l)]),
            ("l", vec![(-l, s), (-l, -s)]),
            ("rr", vec![(l, s), (l, -s)]),
            ("fs", vec![(l, s), (-l, s)]),
            ("bs", vec![(l, -s), (-l, -s)]),
            ("lv", vec![(-s, l), (-s, -l)]),
            ("rv", vec![(s, l), (s, -l)]),
            ("lf", vec![(-s, l)]),
            ("rb", vec![(s, -l)]),
            ("fl", vec![(-l, s)]),
            ("br", vec![(l, -s)]),
            ("fh", vec![(s, l), (-s, l), (l, s), (-l, s)]),
            ("hr", vec![(s, l), (l, -s), (-s, -l), (-l, s)]),
        ],
    };
    let all: Vec<Square> = table.iter().flat_map(|(_, steps)| steps.clone()).collect();
    // Half of all terms have no direction, so that pieces get about.
    std::iter::repeat_n(("", all), table.len()).chain(table).collect()
}

fn term() -> impl Strategy<Value = Term> {
    let atoms = [
        ("W", (1, 0)),
        ("W", (1, 0)),
        ("F", (1, 1)),
        ("F", (1, 1)),
        ("D", (2, 0)),
        ("N", (2, 1)),
        ("A", (2, 2)),
        ("H", (3, 0)),
        ("C", (3, 1)),
        ("Z", (3, 2)),
        ("G", (3, 3)),
        ("(4,1)", (4, 1)),
    ];
    let ranges = [("", 1), ("", 1), ("2", 2), ("3", 3), ("0", 99)];
    (
        select(atoms.to_vec()),
        select(ranges.to_vec()),
        select(vec!["", "", "", "m", "c", "mc"]),
        any::<bool>(),
        any::<prop::sample::Index>(),
    )
        .prop_map(|((atom, leap), (digits, range), mode, lame, direction)| {
            let lame = lame && "DNAHG".contains(atom);
            let (word, vectors) = direction.get(&directions(leap)).clone();
            let text = format!("{word}{mode}{}{atom}{digits}", if lame { "n" } else { "" });
            Term { text, vectors, range, moves: mode != "c", captures: mode != "m", lame }
        })
}

pub fn rules() -> impl Strategy<Value = Rules> {
    let side = || prop_oneof![6 => 4..9, 2 => 9..13, 1 => 13..=26];
    (side(), side(), prop::bool::weighted(0.1)).prop_flat_map(|(width, height, dark)| {
        let size = prop_oneof![Just((1, 1)), (1..4, 1..4)].prop_map(move |size| if dark { (1, 1) } else { size });
        let capturable = prop_oneof![3 => Just(Capturable::Always), 2 => Just(Capturable::WhollyAttacked), 1 => (0..height).prop_map(Capturable::OnRank)];
        let kind = (size, prop::collection::vec(term(), 0..4), capturable).prop_map(|(size, terms, capturable)| Kind { size, terms, capturable });
        let end = prop_oneof![
            (0..2usize, 0..height, prop::bool::weighted(0.8)).prop_map(|(player, rank, wholly)| End::Reaches { player, rank, wholly }),
            (0..2usize, 0..2usize).prop_map(|(player, most)| End::Dwindles { player, most }),
            Just(End::Extinct { kind: 0 }),
            Just(End::DrawWhenStuck),
            Just(End::Repetition),
        ];
        let pieces = prop::collection::vec((0..12usize, 0..2usize, 0..width, 0..height), 10..40);
        (prop::collection::vec(kind, 1..5), pieces, prop::collection::vec(end, 0..4)).prop_map(move |(kinds, pieces, ends)| {
            let mut rules = Rules { size: (width, height), dark, kinds, start: Vec::new(), ends };
            for (kind, owner, file, rank) in pieces {
                let piece = Piece { kind: kind % rules.kinds.len(), owner, at: (file, rank) };
                let body = rules.body(piece);
                if body.iter().all(|square| rules.on_board(square)) && rules.start.iter().all(|&other| rules.body(other).is_disjoint(&body)) {
                    rules.start.push(piece);
                }
            }
            rules
        })
    })
}

pub fn rule_file(rules: &Rules) -> String {
    let mut lines = vec![
        format!("board {}x{}{}", rules.size.0, rules.size.1, if rules.dark { " dark" } else { "" }),
        "players Dark, Light".into(),
    ];
    for (index, kind) in rules.kinds.iter().enumerate() {
        let terms: Vec<&str> = kind.terms.iter().map(|term| term.text.as_str()).collect();
        let moves =
            if terms.is_empty() { String::new() } else { format!("moves {}", terms.join(" ")) };
        let capturable = match kind.capturable {
            Capturable::Always => String::new(),
            Capturable::WhollyAttacked => "capturable when all self in attacked by enemy".into(),
            Capturable::OnRank(rank) => format!("capturable when any self in rank {}", rank + 1),
        };
        lines.push(format!(
            "piece {}man {{ size {}x{}; {moves}; {capturable} }}",
            symbol(index),
            kind.size.0,
            kind.size.1
        ));
    }
    for (owner, player) in PLAYERS.iter().enumerate() {
        let entry = |piece: &Piece| {
            format!(
                "{}man on {}-{}",
                symbol(piece.kind),
                name(piece.at),
                name(*rules.body(*piece).last().unwrap())
            )
        };
        let entries: Vec<String> =
            rules.start.iter().filter(|piece| piece.owner == owner).map(entry).collect();
        lines.push(format!("setup {player} {{ {} }}", entries.join("; ")));
    }
    lines.extend(rules.ends.iter().map(|end| match *end {
        End::Reaches { player, rank, wholly } => format!(
            "{} wins when {} own in rank {}",
            PLAYERS[player],
            if wholly { "all" } else { "any" },
            rank + 1
        ),
        End::Dwindles { player, most } => {
            format!("{0} loses when count(pieces of {0}) <= {most}", PLAYERS[player])
        }
        End::Extinct { kind } => format!("last player wins when no {}man", symbol(kind)),
        End::DrawWhenStuck => "draw when stuck".into(),
        End::Repetition => "last player loses when repeated 2 times".into(),
    }));
    lines.join("\n")
}

proptest! {
    #![proptest_config(proptest_config(400))]

    #[test]
    fn the_engine_agrees_with_the_oracle(rules in rules(), seed: u64) {
        let file = rule_file(&rules);
        let (mut position, mut rng) = (parse(&file).start(), rng(seed));
        let (mut pieces, mut seen) = (rules.start.clone(), Vec::new());
        for turn in 0..30 {
            let (player, text) = (turn % 2, rules.position_text(&pieces, turn % 2));
            prop_assert_eq!(&position.to_string(), &text, "{}", file);
            seen.push(text.clone());
            let expected = rules.result(&pieces, player, seen.iter().filter(|earlier| **earlier == text).count());
            let outcome = position.outcome().unwrap();
            prop_assert_eq!(outcome.as_ref().map(|outcome| outcome.winner()), expected.map(|winner| winner.map(|winner| PLAYERS[winner])), "{}\n{}", file, text);
            if outcome.is_some() {
                break;
            }
            let moves = rules.moves(&pieces, player);
            prop_assert_eq!(texts(&position), moves.keys().cloned().collect::<Vec<_>>(), "{}\n{}", file, text);
            prop_assert_eq!(position.perft(1).unwrap(), moves.len() as u64, "{}\n{}", file, text);
            // Captures are where the rules are hardest, so they are played more often than chance would.
            let captures = moves.iter().filter(|(_, after)| after.len() < pieces.len() && turn % 3 > 0).choose(&mut rng);
            let (chosen, after) = captures.or_else(|| moves.iter().choose(&mut rng)).unwrap();
            (position, pieces) = (position.play_text(chosen).unwrap(), after.clone());
        }
    }
}
