//! Positions of draughts, as the `FEN` tag of PDN gives them: `W:W31-50,K5:B1-20`.

use std::collections::BTreeMap;

use super::draughts::{Numbering, is_number, white};
use crate::bits::Cell;
use crate::diagnostic::{Fault, Problem, Span};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, KindId, Player, Role};
use crate::text;

/// Without the tag and the full stop that may be round it.
fn bare(text: &str) -> &str {
    let text = text.trim();
    let tagged = text.strip_prefix("[FEN").and_then(|rest| rest.strip_suffix(']'));
    tagged.unwrap_or(text).trim().trim_matches('"').trim_end_matches('.')
}

pub fn is_position(text: &str) -> bool {
    let mut fields = bare(text).split(':').map(str::trim);
    matches!(fields.next(), Some("W" | "B" | "w" | "b"))
        && fields.next().is_some_and(|pieces| pieces.starts_with(['W', 'B']))
        && !text.contains('/')
}

/// The man, and the king if there is one, in a game that PDN can describe.
fn kinds(equipment: &Equipment) -> Option<(KindId, Option<KindId>)> {
    let is_plain = equipment.players.len() == 2
        && !equipment.has_stacks
        && !equipment.counters.iter().any(|it| matches!(it.role, Role::Hand(_) | Role::Waiting(_)))
        && equipment.cell_counters.is_empty()
        && equipment.kinds.iter().all(|kind| !kind.is_big() && !kind.is_on_edges);
    match &equipment.kinds[..] {
        _ if !is_plain => None,
        [_] => Some((0, None)),
        [first, _] if first.symbol == "K" => Some((1, Some(0))),
        [_, _] => Some((0, Some(1))),
        _ => None,
    }
}

struct Reader<'a> {
    equipment: &'a Equipment,
    numbering: Option<Numbering>,
    source: &'a str,
}

/// The position and its move number. All that PDN does not say is as in `start`.
pub fn read(
    equipment: &Equipment,
    start: Arrangement,
    source: &str,
) -> Result<(Arrangement, u32), Fault> {
    let reader = Reader { equipment, numbering: Numbering::of(equipment), source };
    let (man, king) = kinds(equipment).ok_or_else(|| {
        reader.fault("PDN is only for games of two players, with men and kings", source)
    })?;
    let player = |colour: &str| white(equipment) ^ Player::from(colour.starts_with(['B', 'b']));
    let mut fields = bare(source).split(':').map(str::trim);
    let (mut position, mut pieces, mut move_number) = (start, BTreeMap::new(), 1);
    position.give_move(equipment, player(fields.next().unwrap_or_default()));
    for field in fields {
        match field.split_at_checked(1).unwrap_or_default() {
            (colour @ ("W" | "B"), list) => {
                for entry in list.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
                    let crowned = entry.strip_prefix('K');
                    let kind = crowned.map_or(Some(man), |_| king);
                    let kind = kind.ok_or_else(|| reader.fault("this game has no kings", entry))?;
                    for anchor in reader.cells(crowned.unwrap_or(entry))? {
                        let piece =
                            Piece { anchor, kind, owner: player(colour), form: 0, unmoved: false };
                        let piece = Piece { unmoved: piece.is_at_home(equipment), ..piece };
                        if pieces.insert(anchor, piece).is_some() {
                            return Err(reader.fault("this square is given twice", entry));
                        }
                    }
                }
            }
            ("H", turns) => {
                let turns = reader.number(turns)?;
                let clock = equipment.counters.iter().position(|it| it.role == Role::Clock);
                clock.into_iter().for_each(|slot| position.counters[slot] = turns);
            }
            ("F", number) => move_number = reader.number(number)? as u32,
            _ => {
                return Err(reader
                    .fault("PDN has no such field", field)
                    .hint("write a position like `W:W31-50,K5:B1-20`"));
            }
        }
    }
    position.pieces = pieces.into_values().collect();
    Ok((position, move_number))
}

impl Reader<'_> {
    fn fault(&self, message: impl Into<String>, part: &str) -> Fault {
        Problem::Data(message.into()).at(Span::of_slice(self.source, part))
    }

    fn number(&self, written: &str) -> Result<i32, Fault> {
        let number = written.parse().ok().filter(|number| (0..=1_000_000_000).contains(number));
        number.ok_or_else(|| self.fault("this should be a count of moves", written))
    }

    fn cell(&self, name: &str) -> Result<Cell, Fault> {
        let cell =
            match &self.numbering {
                Some(numbering) if is_number(name) => numbering.cell(name),
                None if is_number(name) => {
                    Err("squares have numbers only where play is on one colour; write their names"
                        .into())
                }
                _ => self.equipment.board.named(name).ok_or_else(|| {
                    format!("`{}` is not a square of the board", text::excerpt(name))
                }),
            };
        cell.map_err(|message| self.fault(message, name))
    }

    /// A square, or a range of numbers.
    fn cells(&self, entry: &str) -> Result<Vec<Cell>, Fault> {
        let Some((first, last)) = entry.split_once('-') else { return Ok(vec![self.cell(entry)?]) };
        let ends = [self.cell(first.trim())?, self.cell(last.trim())?];
        let range = self.numbering.as_ref().and_then(|numbering| numbering.range(ends));
        range.ok_or_else(|| self.fault("a range goes from a lower number to a higher", entry))
    }
}

/// Its text with numbered or named squares, if PDN can say all of it. A clock that is running is
/// added as Lidraughts does.
pub fn write(
    equipment: &Equipment,
    position: &Arrangement,
    move_number: u32,
    by_number: bool,
) -> Option<String> {
    let (numbering, (man, _)) = Numbering::of(equipment).zip(kinds(equipment))?;
    let clock = match (&equipment.counters[..], &position.counters[..]) {
        _ if equipment.has_neutral_pieces() => return None,
        ([], _) => 0,
        ([only], &[turns]) if only.role == Role::Clock => turns,
        _ => return None,
    };
    if position.pieces.iter().any(|piece| numbering.number(piece.anchor).is_none()) {
        return None;
    }
    let colour = |player: Player| if player == white(equipment) { 'W' } else { 'B' };
    let entry = |piece: &Piece| {
        let crown = if piece.kind == man { "" } else { "K" };
        match numbering.number(piece.anchor).filter(|_| by_number) {
            Some(number) => format!("{crown}{number}"),
            None => format!("{crown}{}", equipment.board.name(piece.anchor)),
        }
    };
    let list = |player: Player| {
        let mut own: Vec<&Piece> = position.pieces.iter().filter(|it| it.owner == player).collect();
        own.sort_by_key(|piece| numbering.number(piece.anchor));
        format!(":{}{}", colour(player), own.into_iter().map(entry).collect::<Vec<_>>().join(","))
    };
    let counts = if clock > 0 { format!(":H{clock}:F{move_number}") } else { String::new() };
    let lists = list(white(equipment)) + &list(white(equipment) ^ 1);
    Some(format!("{}{lists}{counts}", colour(position.to_move)))
}
