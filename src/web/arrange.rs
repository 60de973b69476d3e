//! Changes a position by hand.

use serde::Deserialize;

use super::refusal::Refusal;
use super::replies::Arranged;
use super::session::{Session, square};
use super::settings::{is_settable, with_unmoved};
use super::{Reply, Service};
use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, Role};
use crate::render::svg::Figure;
use crate::{Game, limits};

#[derive(Deserialize)]
pub struct Request {
    table: Session,
    edit: Edit,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Edit {
    Text { text: String },
    Put { figure: String, square: String },
    Shift { from: String, to: String },
    Erase { square: String },
    Hold { figure: String, count: i32 },
    Moved { square: String, is_unmoved: bool },
    Count { place: usize, value: i32 },
    Number { place: usize, square: String, value: i32 },
    Mover { player: usize },
    Clear,
}

/// Answers with the text of the new position.
pub fn arrange(service: &Service, request: Request) -> Reply<Arranged> {
    let position = request.table.position(service)?;
    let game = position.game();
    let text = match request.edit {
        Edit::Text { text } => text,
        edit => {
            let mut arrangement = position.arrangement();
            apply(game, &mut arrangement, edit)?;
            game.arranged(&arrangement).to_string()
        }
    };
    Ok(Arranged { position: game.position(&text)?.to_string() })
}

fn apply(game: &Game, position: &mut Arrangement, edit: Edit) -> Result<(), Refusal> {
    let equipment = game.equipment();
    let cell = |name: &str| square(equipment, name);
    let figure = |name: &str| {
        Figure::named(equipment, name).ok_or_else(|| Refusal::invalid("there is no such piece"))
    };
    let standing = |position: &Arrangement, name: &str| {
        position
            .piece_at(equipment, cell(name)?)
            .copied()
            .ok_or_else(|| Refusal::invalid("no piece is there"))
    };
    let no_counter = || Refusal::invalid("there is no such counter");
    (position.en_passant, position.ep_victim, position.retired) = (CellSet::EMPTY, None, 0);
    position.earlier.clear();
    match edit {
        Edit::Put { figure: name, square } => {
            let (figure, square) = (figure(&name)?, cell(&square)?);
            let is_there = position
                .piece_at(equipment, square)
                .is_some_and(|piece| Figure::of(piece) == figure);
            position.clear(equipment, CellSet::single(square));
            if !is_there {
                let piece = fitted(equipment, figure, square)?;
                position.clear(equipment, piece.body(equipment));
                position.pieces.push(piece);
            }
            stop_placing(equipment, position);
        }
        Edit::Shift { from, to } => {
            let old = standing(position, &from)?;
            let new = fitted(equipment, Figure::of(&old), cell(&to)?)?;
            position.clear(equipment, new.body(equipment) & !old.body(equipment));
            position.carry(equipment, old.anchor, new);
        }
        Edit::Erase { square } => position.clear(equipment, CellSet::single(cell(&square)?)),
        Edit::Moved { square, is_unmoved: true } => {
            let unmoved = with_unmoved(game, position, &standing(position, &square)?);
            *position =
                unmoved.ok_or_else(|| Refusal::invalid("that piece has no first move to keep"))?;
        }
        Edit::Moved { square, is_unmoved: false } => {
            let piece = standing(position, &square)?;
            position.pieces.iter_mut().for_each(|it| it.unmoved &= *it != piece);
        }
        Edit::Count { place, value } => {
            let counter = equipment
                .counters
                .get(place)
                .filter(|it| is_settable(it))
                .ok_or_else(no_counter)?;
            position.counters[place] = match &counter.role {
                Role::Phase(names) => within(&counter.name, value, names.len() as i32 - 1)?,
                Role::Clock => within(&counter.name, value, i32::MAX)?,
                _ => value,
            };
        }
        Edit::Number { place, square, value } => {
            let counter = equipment.cell_counters.get(place).ok_or_else(no_counter)?;
            let holder = if counter.is_on_pieces {
                standing(position, &square)?.anchor
            } else {
                cell(&square)?
            };
            position.cell_counts[place][holder] = within(&counter.name, value, counter.most)?;
        }
        Edit::Hold { figure: name, count } => {
            let Figure { kind, owner, .. } = figure(&name)?;
            let slot = equipment
                .hand(owner, kind)
                .ok_or_else(|| Refusal::invalid("that piece cannot be held"))?;
            position.counters[slot] = count.clamp(0, limits::HAND);
        }
        Edit::Mover { player } if player < equipment.players.len() => {
            if player != position.to_move {
                position.pick_up_dice(equipment);
            }
            position.give_move(equipment, player)
        }
        Edit::Mover { .. } => return Err(Refusal::invalid("there is no such player")),
        Edit::Clear => {
            position.clear(equipment, equipment.board.cells);
            position.cell_counts.iter_mut().for_each(|counts| counts.fill(0));
            stop_placing(equipment, position);
        }
        Edit::Text { .. } => {}
    }
    position.pieces.sort_unstable();
    Ok(())
}

fn within(name: &str, value: i32, most: i32) -> Result<i32, Refusal> {
    let refusal = || Refusal::invalid(format!("{name} is from 0 to {most}"));
    (0..=most).contains(&value).then_some(value).ok_or_else(refusal)
}

/// The piece with its anchor on `square`, or, if it does not fit so, another of its squares.
fn fitted(
    equipment: &Equipment,
    Figure { kind, owner, form }: Figure,
    square: Cell,
) -> Result<Piece, Refusal> {
    let (board, about) = (&equipment.board, &equipment.kinds[kind]);
    let anchors = about.forms[form]
        .iter()
        .filter_map(|&(file, rank)| board.offset(square, (-file, -rank), board.wraps()));
    let fitting = anchors
        .map(|anchor| Piece { anchor, kind, owner, form, unmoved: false })
        .find(|piece| piece.body(equipment).any());
    let piece =
        fitting.ok_or_else(|| Refusal::invalid(format!("{} does not fit there", about.name)))?;
    Ok(Piece { unmoved: piece.is_at_home(equipment), ..piece })
}

/// Pieces that are put down by hand take the place of those that wait to be placed before play.
fn stop_placing(equipment: &Equipment, position: &mut Arrangement) {
    equipment
        .players
        .iter()
        .filter_map(|seat| seat.waiting)
        .for_each(|slot| position.counters[slot] = 0);
}
