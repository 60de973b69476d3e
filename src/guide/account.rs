//! What a move does, in words.

use super::gains::gains;
use super::pieces::described;
use crate::bits::{Bits, Cell, CellSet};
use crate::decision::Part;
use crate::english::{self, indefinite, plural};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, Player, Role};
use crate::ruleset::{Beat, Change};
use crate::text::listed;

/// Any more choices, or squares, are only counted.
const MOST_NAMED: usize = 4;
const MOVE: [&str; 2] = ["moved", "move"];

#[derive(Clone, Copy, PartialEq)]
pub enum Tense {
    Past,
    Imperative,
}

struct Teller<'a> {
    equipment: &'a Equipment,
    player: Player,
    tense: Tense,
    /// The cells that a player can see.
    shown: CellSet,
}

/// What `player` does in some beats after the first, as phrases such as "captured two Men".
pub fn account(
    equipment: &Equipment,
    (player, shown): (Player, CellSet),
    beats: &[Beat],
    tense: Tense,
) -> Vec<String> {
    let (teller, change) =
        (Teller { equipment, player, tense, shown }, Change::over(equipment, beats));
    let (before, after) = (&beats[0].board, &beats[beats.len() - 1].board);
    let mut phrases = teller.choices(beats, &change);
    phrases.extend(teller.of(["captured", "capture"], change.captured.iter().copied()));
    phrases.extend(teller.of(["removed", "remove"], change.removed.iter().copied()));
    if !change.is_castling(equipment) {
        phrases.extend(match change.shifted[..] {
            [(piece, to)] => teller.journey(["shifted", "shift"], piece, to),
            _ => teller.of(["shifted", "shift"], change.shifted.iter().map(|it| it.0)),
        });
    }
    phrases.extend(teller.of(["turned over", "turn over"], change.turned.iter().copied()));
    phrases.extend(teller.promotions(&change));
    phrases.extend(teller.of(["added", "add"], change.added.iter().copied()));
    phrases.extend(teller.numbers(before, after));
    phrases
}

impl Teller<'_> {
    fn verb(&self, forms: [&'static str; 2]) -> &'static str {
        forms[self.tense as usize]
    }

    fn is_seen(&self, piece: &Piece) -> bool {
        self.shown.has(piece.anchor) && !self.equipment.kinds[piece.kind].is_marker
    }

    fn name(&self, piece: &Piece) -> &str {
        &self.equipment.kinds[piece.kind].name
    }

    /// What the player chose. The hops and steps of one piece are one journey.
    fn choices(&self, beats: &[Beat], change: &Change) -> Vec<String> {
        let parts: Vec<&Part> = beats.iter().filter_map(|beat| beat.chosen.as_ref()).collect();
        let goes_on = |one: &&Part, next: &&Part| match (one, next) {
            (Part::Travel { to, .. }, Part::Travel { from, .. }) => to.anchor == from.anchor,
            pair => matches!(pair, (Part::Pick(..), Part::Pick(..))),
        };
        // A square that is picked goes without saying where a later phrase is about it.
        let (before, after) = (&beats[0].board, &beats[beats.len() - 1].board);
        let lost = change.captured.iter().chain(&change.removed).map(|it| it.anchor);
        let all = gains(self.equipment, before, after).into_iter().flat_map(|it| it.1);
        let emptied = CellSet::of(all.filter(|it| it.1 < 0).map(|it| it.0));
        let told = CellSet::of(lost) | if emptied.is_single() { emptied } else { CellSet::EMPTY };
        let picked = |part: &&Part| match **part {
            Part::Pick(cell, _) if !told.has(cell) => Some(self.equipment.board.name(cell)),
            _ => None,
        };
        let phrase = |run: &[&Part]| match (run[0], run[run.len() - 1]) {
            (Part::Travel { from, .. }, Part::Travel { to, .. }) => {
                let castles = change.is_castling(self.equipment);
                let verb = if castles { ["castled with", "castle with"] } else { MOVE };
                self.journey(verb, *from, to.anchor)
            }
            (Part::Place(piece), _) if self.is_seen(piece) => {
                let what = described(self.equipment, self.player, &[*piece]);
                let square = self.equipment.board.name(piece.anchor);
                Some(format!("{} {what} on {square}", self.verb(["placed", "place"])))
            }
            (Part::Pick(..), _) => {
                let mut squares: Vec<String> = run.iter().filter_map(picked).collect();
                squares.dedup();
                let verb = self.verb(["chose", "choose"]);
                (!squares.is_empty()).then(|| format!("{verb} {}", listed(squares, "and")))
            }
            _ => None,
        };
        let mut phrases: Vec<String> = parts.chunk_by(goes_on).filter_map(phrase).collect();
        if phrases.len() > MOST_NAMED {
            let more = english::number((phrases.len() + 1 - MOST_NAMED) as i32);
            phrases.truncate(MOST_NAMED - 1);
            phrases.push(format!("{} {more} more choices", self.verb(["made", "make"])));
        }
        phrases
    }

    fn journey(&self, verb: [&'static str; 2], piece: Piece, to: Cell) -> Option<String> {
        let is_move = verb == MOVE;
        let (board, verb, name) = (&self.equipment.board, self.verb(verb), self.name(&piece));
        let from =
            self.shown.has(piece.anchor).then(|| format!(" from {}", board.name(piece.anchor)));
        let way = match self.shown.has(to) {
            true if to == piece.anchor && !is_move => format!(" on {}", board.name(to)),
            true if to == piece.anchor => format!(" round to {} again", board.name(to)),
            true => format!("{} to {}", from.unwrap_or_default(), board.name(to)),
            false => from? + " off the board",
        };
        // "The Fox moved", and not "The Fox moved the Fox".
        let is_subject = self.tense == Tense::Past
            && is_move
            && piece.owner == self.player
            && name.eq_ignore_ascii_case(self.equipment.owner_name(self.player));
        Some(if is_subject { format!("{verb}{way}") } else { format!("{verb} the {name}{way}") })
    }

    /// "captured the Man on d4", "captured three Men" or "captured three pieces".
    fn of(&self, verb: [&'static str; 2], pieces: impl Iterator<Item = Piece>) -> Option<String> {
        let pieces: Vec<Piece> = pieces.filter(|piece| self.is_seen(piece)).collect();
        let (first, count) = (pieces.first()?, english::number(pieces.len() as i32));
        let object = match pieces.len() {
            1 => self.equipment.piece_on(first),
            _ if pieces.iter().all(|it| it.kind == first.kind) => {
                format!("{count} {}", plural(self.name(first)))
            }
            _ => format!("{count} pieces"),
        };
        Some(format!("{} {object}", self.verb(verb)))
    }

    fn promotions(&self, change: &Change) -> Option<String> {
        match change.promoted[..] {
            [(piece, kind)] if self.is_seen(&piece) => {
                let new = indefinite(&self.equipment.kinds[kind].name);
                Some(format!("{} the {} {new}", self.verb(["made", "make"]), self.name(&piece)))
            }
            _ => self.of(["changed", "change"], change.promoted.iter().map(|it| it.0)),
        }
    }

    /// What squares and the player's own counters have lost and gained in all.
    fn numbers(&self, before: &Arrangement, after: &Arrangement) -> Vec<String> {
        let (equipment, mut phrases) = (self.equipment, Vec::new());
        let ways = [(-1, ["took", "take"], "from"), (1, ["added", "add"], "to")];
        for (name, gains) in gains(equipment, before, after) {
            for (sign, verb, preposition) in ways {
                let alike = gains.iter().filter(|it| it.1.signum() == sign);
                let cells = CellSet::of(alike.clone().map(|it| it.0));
                let squares = match cells.count() as usize {
                    0 => continue,
                    count if count > MOST_NAMED => {
                        format!("{} squares", english::number(count as i32))
                    }
                    _ => listed(equipment.board.names(cells), "and"),
                };
                let total: i64 = alike.map(|it| it.1.abs()).sum();
                let verb = self.verb(verb);
                phrases.push(match english::looks_plural(name) {
                    true if total == 1 => {
                        format!("{verb} one of the {name} {preposition} {squares}")
                    }
                    true => format!("{verb} {total} {name} {preposition} {squares}"),
                    false => format!("{verb} {total} {preposition} the {name} on {squares}"),
                });
            }
        }
        for (slot, counter) in equipment.counters.iter().enumerate() {
            let is_told = counter.role == Role::Plain && counter.owner == Some(self.player);
            let gain = i64::from(after.counters[slot]) - i64::from(before.counters[slot]);
            if is_told && gain != 0 && !counter.is_hidden && !equipment.looks.hides(&counter.name) {
                let (_, verb, preposition) = ways[usize::from(gain > 0)];
                phrases.push(format!(
                    "{} {} {preposition} {}",
                    self.verb(verb),
                    gain.abs(),
                    counter.name
                ));
            }
        }
        phrases
    }
}
