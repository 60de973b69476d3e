//! A term of Betza in plain words.

use super::Plotter;
use super::legs::{Manner, passed_over};
use super::offsets::Offset;
use crate::equipment::board::Facing;
use crate::equipment::piece::Form;
use crate::primitives::Coord;
use crate::rules::pattern::Hop;
use crate::syntax::betza::{Leg, Term, UNLIMITED};
use crate::text::listed;

impl Plotter<'_> {
    /// `routes` has an offset for each leg.
    pub(super) fn words(&self, term: &Term, manners: &[Manner], routes: &[Vec<Offset>]) -> String {
        let mut words = Vec::new();
        for (index, (leg, manner)) in term.legs.iter().zip(manners).enumerate() {
            let offsets: Vec<&Offset> = routes.iter().map(|route| &route[index]).collect();
            let mut phrase = self.distance(leg, manner.range, &offsets);
            phrase += &match (index, leg.directions()) {
                (0, None) => String::new(),
                (0, Some((letters, _))) => format!(", {}", self.headings(&letters, &offsets)),
                (_, None) => if term.bent { ", outward" } else { ", any way but back" }.into(),
                (_, Some((letters, _))) => format!(", {}", turn(&letters)),
            };
            let last = index + 1 == term.legs.len();
            words.push(
                conditions(leg, manner, last, self.leaves_no_gap(&offsets))
                    .fold(phrase, |phrase, condition| phrase + ", " + condition),
            );
        }
        let has = |letter| term.legs.iter().any(|leg| leg.has(letter));
        let notes = [
            ('i', "; only as its first move"),
            ('e', "; it may capture en passant"),
            ('o', "; it wraps around the sides"),
        ];
        words.join("; then ")
            + &notes
                .into_iter()
                .filter(|&(letter, _)| has(letter))
                .map(|(_, note)| note)
                .collect::<String>()
    }

    /// Whether the piece is so big that its start and its landing cover all that each leap passes over.
    fn leaves_no_gap(&self, offsets: &[&Offset]) -> bool {
        let Some(piece) = self.piece.filter(|piece| piece.is_big()) else { return false };
        let covers = |form: &Form, (x, y): Coord| {
            let is_under = |(file, rank): Coord| {
                form.contains(&(file, rank)) || form.contains(&(file - x, rank - y))
            };
            let over = passed_over((x, y), self.board.hex).unwrap_or_default();
            over.iter().all(|step| {
                form.iter().all(|square| is_under((square.0 + step.0, square.1 + step.1)))
            })
        };
        offsets.iter().all(|offset| matches!(offset, Offset::Vector(leap) if piece.forms.iter().all(|form| covers(form, *leap))))
    }

    fn distance(&self, leg: &Leg, range: u16, offsets: &[&Offset]) -> String {
        let unit = if self.board.has_lines() {
            "point"
        } else if self.board.hex {
            "hex"
        } else {
            "square"
        };
        let units = if self.board.hex && !self.board.has_lines() {
            "hexes".into()
        } else {
            format!("{unit}s")
        };
        // A turn of 45 degrees changes the leap, so it is read from the steps and not from the atom.
        let size = |offset: &&Offset| {
            if let Offset::Vector((x, y)) = offset {
                Some((x.abs().max(y.abs()), x.abs().min(y.abs())))
            } else {
                None
            }
        };
        let mut leaps: Vec<Coord> = if self.board.hex || self.board.has_lines() {
            leg.atom.leaps.clone()
        } else {
            offsets.iter().filter_map(size).collect()
        };
        leaps.sort_unstable();
        leaps.dedup();
        let (long, short) = leaps.first().copied().unwrap_or((1, 0));
        let line = match short {
            _ if self.board.has_lines() => "along a line",
            _ if leaps.len() > 1 => "straight or diagonally",
            0 => "straight",
            _ => "diagonally",
        };
        let repeated = match range {
            1 => String::new(),
            UNLIMITED => ", any number of times in a line".into(),
            _ => format!(", up to {range} times in a line"),
        };
        match (long, range) {
            _ if short != 0 && short != long => {
                format!("leaps {long} {units} one way and {short} across{repeated}")
            }
            (1, 1) => format!("steps one {unit} {line}"),
            (1, UNLIMITED) => format!("slides any distance {line}"),
            (1, _) => format!("slides up to {range} {units} {line}"),
            _ => format!("leaps {long} {units} {line}{repeated}"),
        }
    }

    fn headings(&self, letters: &str, offsets: &[&Offset]) -> String {
        let facing = self.facing.unwrap_or(Facing::UP);
        let vectors = offsets.iter().filter_map(|offset| {
            if let Offset::Vector(step) = offset { Some(*step) } else { None }
        });
        let mut bearings: Vec<Coord> =
            vectors.clone().map(|step| self.board.bearing(step, facing)).collect();
        bearings.sort_unstable_by_key(|&(right, forward)| (-forward, right));
        bearings.dedup();
        let oblique =
            !self.board.hex && vectors.clone().any(|(x, y)| x != 0 && y != 0 && x.abs() != y.abs());
        if oblique {
            return oblique_headings(vectors.collect(), facing);
        } else if bearings.is_empty() {
            return lettered_headings(letters);
        }
        let name = |&(right, forward): &Coord| {
            let (ahead, aside) = (
                ["back", "", "forward"][(forward + 1) as usize],
                ["left", "", "right"][(right + 1) as usize],
            );
            match (forward, right != 0 && bearings.contains(&(-right, forward))) {
                (0, true) => "sideways".into(),
                (_, true) => ahead.into(),
                _ => [ahead, aside]
                    .into_iter()
                    .filter(|word| !word.is_empty())
                    .collect::<Vec<_>>()
                    .join(" and "),
            }
        };
        let mut names: Vec<String> = bearings.iter().map(name).collect();
        names.dedup();
        listed(names, "or")
    }
}

/// Each leap by how far it goes forward and aside, with mirror images told once.
fn oblique_headings(leaps: Vec<Coord>, Facing((across, up)): Facing) -> String {
    let mut seen: Vec<Coord> =
        leaps.iter().map(|&(x, y)| (x * up - y * across, x * across + y * up)).collect();
    seen.sort_unstable_by_key(|&(right, forward)| (-forward, right));
    let name = |&(right, forward): &Coord| {
        let aside = match right {
            _ if seen.contains(&(-right, forward)) => "to either side",
            0.. => "right",
            _ => "left",
        };
        format!(
            "{} {} and {} {aside}",
            forward.abs(),
            if forward < 0 { "back" } else { "forward" },
            right.abs()
        )
    };
    let mut names: Vec<String> = seen.iter().map(name).collect();
    names.dedup();
    format!("going {}", names.join(", or "))
}

/// Betza's letters of direction, one by one.
pub fn heading(letter: char) -> Option<&'static str> {
    match letter {
        'f' => Some("forward"),
        'b' => Some("back"),
        'l' => Some("left"),
        'r' => Some("right"),
        'v' => Some("forward or back"),
        's' => Some("sideways"),
        _ => None,
    }
}

fn lettered_headings(letters: &str) -> String {
    let mut names: Vec<_> = letters.chars().filter_map(heading).collect();
    names.dedup();
    listed(names, "or")
}

fn turn(letters: &str) -> String {
    match letters {
        "f" => "the same way",
        "b" => "back the way it came",
        "fs" => "bearing to either side",
        "s" => "at a right angle",
        "bs" => "turning sharply back",
        "l" => "turning left",
        "r" => "turning right",
        _ => return format!("turning {}", lettered_headings(letters)),
    }
    .into()
}

fn conditions(
    leg: &Leg,
    manner: &Manner,
    last: bool,
    leaves_no_gap: bool,
) -> impl Iterator<Item = &'static str> {
    let passing = match manner.hop {
        Hop::Beyond => Some("after passing exactly one piece"),
        Hop::Behind => Some("landing directly behind the first piece"),
        Hop::None if leg.has('n') => (!leaves_no_gap).then_some("unless a piece is between"),
        Hop::None if leg.has('j') && leg.atom.leaps[0].0 == 1 => Some("skipping the first square"),
        Hop::None => leg.has('j').then_some("only over a piece"),
    };
    let ending = match (manner.onto.empty, manner.onto.enemy, manner.onto.piece) {
        (true, true, false) => "to move or capture",
        (true, false, false) if last => "without capturing",
        (true, false, false) => "if nothing is there",
        (false, true, false) if last => "only to capture",
        (false, true, false) => "capturing an enemy",
        (false, false, _) => "onto a piece, which stays",
        (true, false, true) => "whatever is there",
        (_, true, true) => "passing or capturing a piece there",
    };
    let is_free = leg.has('n') && leaves_no_gap && manner.range == 1;
    passing.into_iter().chain([ending]).chain(is_free.then_some("and nothing can block it"))
}
