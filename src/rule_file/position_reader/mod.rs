//! Reads a position's text, and refuses whatever the game could not hold.

mod counts;
mod dialects;
mod fen;
mod pieces;

pub use dialects::split_operations;

use std::collections::BTreeMap;

use super::checks;
use super::fields::owner_code;
use crate::bits::Cell;
use crate::diagnostic::{Fault, Problem, Span};
use crate::equipment::Role;
use crate::equipment::arrangement::Arrangement;
use crate::rules::Rules;
use crate::rules::core::Player;
use crate::text;

type Read<T> = Result<T, Fault>;

const FIELDS: [&str; 13] = [
    "bags", "barred", "edges", "forms", "moved", "unmoved", "passer", "last", "out", "hands",
    "placing", "phase", "order",
];

struct Reader<'a> {
    rules: &'a Rules,
    source: &'a str,
    /// The `name:value` fields.
    named: BTreeMap<String, &'a str>,
    position: Arrangement,
    warnings: Vec<Fault>,
}

/// The position, its move number and any warnings. Spans are into `source`, as file 0.
pub fn read(rules: &Rules, source: &str) -> Read<(Arrangement, u32, Vec<Fault>)> {
    let counters = rules.counters.iter().zip(&rules.start.counters);
    let counters = counters
        .map(|(counter, &start)| {
            if matches!(counter.role, Role::Hand(_) | Role::Waiting(_) | Role::Kept) {
                0
            } else {
                start
            }
        })
        .collect();
    let mut reader = Reader {
        rules,
        source,
        named: BTreeMap::new(),
        position: Arrangement { counters, ..Arrangement::default() },
        warnings: Vec::new(),
    };
    let (fields, operations) = dialects::split_operations(source);
    let words = fields.split_whitespace().filter(|word| checks::field(word).is_none());
    let (extra, plain): (Vec<&str>, Vec<&str>) = words.partition(|word| word.contains([':', '=']));
    let [board, mover, fen @ ..] = &plain[..] else {
        return Err(reader
            .fault("a position needs its ranks, and then the player to move", source)
            .hint("end it with `w` for the first player or `b` for the second"));
    };
    let player = reader.player(mover)?;
    reader.fields(&extra)?;
    let sfen_hands = reader.sfen_hands(board, mover, fen);
    reader.position.to_move = if sfen_hands.is_some() { 1 - player } else { player };
    reader.position.last_mover = rules.player_before(reader.position.to_move);
    let (ranks, held) = reader.split_hands(board)?;
    reader.pieces(ranks)?;
    reader.held(sfen_hands.or(held))?;
    let move_number = match sfen_hands {
        Some(_) => {
            reader.first_moves(None).and_then(|()| reader.sfen_move_number(fen.get(1).copied()))?
        }
        None => reader.fen_fields(fen, dialects::counts(operations))?,
    };
    reader.turn_fields(mover)?;
    reader.cell_counts()?;
    reader.dice()?;
    Ok((reader.position, move_number, reader.warnings))
}

/// The place of the only one of `names` whose first letter is `initial`, in either case.
fn by_initial<'n>(names: impl Iterator<Item = &'n String>, initial: &str) -> Option<usize> {
    let first = |name: &str| text::fold(&name.chars().take(1).collect::<String>());
    let mut found = names.enumerate().filter(|(_, name)| first(name) == text::fold(initial));
    found.next().filter(|_| found.next().is_none()).map(|(place, _)| place)
}

impl<'a> Reader<'a> {
    /// `part` is a slice of the source.
    fn fault(&self, message: impl Into<String>, part: &str) -> Fault {
        Problem::Data(message.into()).at(self.span(part))
    }

    fn span(&self, part: &str) -> Span {
        Span::of_slice(self.source, part)
    }

    fn player(&self, code: &str) -> Read<Player> {
        let codes = || (0..self.rules.players.len()).map(|player| owner_code(self.rules, player));
        // Xiangqi's programs write `r` for Red.
        let by_initial = || by_initial(self.rules.players.iter().map(|seat| &seat.name), code);
        codes().position(|known| known.eq_ignore_ascii_case(code)).or_else(by_initial).ok_or_else(
            || {
                self.fault(format!("`{}` is not a player", text::excerpt(code)), code)
                    .hint(format!("write {}", text::listed(codes(), "or")))
            },
        )
    }

    fn number(&self, written: &str, low: i32, high: i32) -> Read<i32> {
        let number = written.parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| {
            self.fault(format!("this should be a whole number from {low} to {high}"), written)
        })
    }

    fn cell(&self, name: &str) -> Read<Cell> {
        self.rules.board.named(name).ok_or_else(|| {
            self.fault(format!("`{}` is not a square of the board", text::excerpt(name)), name)
        })
    }

    fn anchor(&self, name: &str) -> Read<Cell> {
        let piece = self.position.piece_at(self.rules, self.cell(name)?);
        piece
            .map(|piece| piece.anchor)
            .ok_or_else(|| self.fault(format!("there is no piece on {name}"), name))
    }

    fn list(&self, field: &str) -> Vec<&'a str> {
        self.named.get(field).map(|values| values.split(',').collect()).unwrap_or_default()
    }

    /// One value for each player.
    fn by_player(&self, values: &'a str) -> Read<Vec<&'a str>> {
        let (list, players): (Vec<_>, _) = (values.split(',').collect(), self.rules.players.len());
        if list.len() == players {
            Ok(list)
        } else {
            Err(self.fault(
                format!("this needs {}, one for each player", text::counted(players, "value")),
                values,
            ))
        }
    }

    fn fields(&mut self, words: &[&'a str]) -> Read<()> {
        let rules = self.rules;
        let owners: Vec<String> =
            (0..=rules.neutral()).map(|owner| owner_code(rules, owner)).collect();
        for word in words {
            let (name, values) = word.split_once([':', '=']).unwrap_or_default();
            let (key, is_counter) = (text::fold(name), word[name.len()..].starts_with('='));
            let counters = || {
                rules
                    .counters
                    .iter()
                    .enumerate()
                    .filter(|(_, counter)| matches!(counter.role, Role::Plain | Role::Clock))
            };
            let slots: Vec<usize> = counters()
                .filter(|(_, counter)| is_counter && text::fold(&counter.name) == key)
                .map(|(slot, _)| slot)
                .collect();
            let is_known = match is_counter {
                true => {
                    !slots.is_empty() || counts::names(rules).any(|known| text::fold(known) == key)
                }
                false => FIELDS.contains(&key.as_str()) || owners.contains(&key),
            };
            if !is_known {
                let known = counters()
                    .map(|(_, counter)| counter.name.as_str())
                    .chain(counts::names(rules))
                    .chain(FIELDS);
                return Err(self
                    .fault(
                        format!("this game's positions have no field `{}`", text::excerpt(name)),
                        name,
                    )
                    .maybe_hint(text::did_you_mean(name, known)));
            }
            if self.named.insert(if is_counter { key + "=" } else { key }, values).is_some() {
                return Err(self.fault("this field is given twice", name));
            }
            for (&slot, value) in slots.iter().zip(if slots.len() > 1 {
                self.by_player(values)?
            } else {
                vec![values]
            }) {
                self.position.counters[slot] = self.number(value, i32::MIN, i32::MAX)?;
            }
        }
        Ok(())
    }

    fn turn_fields(&mut self, mover: &str) -> Read<()> {
        let rules = self.rules;
        if let Some(last) = self.named.get("last") {
            self.position.last_mover = self.player(last)?;
        }
        for code in self.list("out") {
            self.position.retired |= 1 << self.player(code)?;
            if self.position.retired.count_ones() as usize + 2 > rules.players.len()
                || self.player(code)? == self.position.to_move
            {
                return Err(self.fault(
                    "this player cannot be out: two must remain, and the one to move is among them",
                    code,
                ));
            }
        }
        for (slot, counter) in rules.counters.iter().enumerate() {
            self.position.counters[slot] = match (&counter.role, self.named.get(&counter.name)) {
                (Role::Phase(names), Some(given)) => names
                    .iter()
                    .position(|name| text::fold(name) == text::fold(given))
                    .ok_or_else(|| {
                        self.fault("the game has no such phase", given)
                            .hint(format!("its phases are {}", text::listed(names, "and")))
                    })? as i32,
                (Role::Order(order), Some(given)) => self.number(given, 1, order.len() as i32)? - 1,
                (Role::Order(order), None) => {
                    crate::equipment::first_place(order, self.position.to_move)
                }
                _ => continue,
            };
        }
        let waits = |player: Player| {
            rules.players[player].waiting.is_some_and(|slot| self.position.counters[slot] > 0)
        };
        match (0..rules.players.len()).find(|&player| waits(player)) {
            Some(placer) if !waits(self.position.to_move) => Err(self.fault(
                format!("{} must place a piece before play starts", rules.owner_name(placer)),
                mover,
            )),
            _ => Ok(()),
        }
    }
}
