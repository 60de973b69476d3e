//! Changes a position by hand.

use serde::Deserialize;

use super::refusal::Refusal;
use super::replies::Arranged;
use super::session::Session;
use super::{Reply, Server};
use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::Equipment;
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::render::svg::{Figure, Painter};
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
    Mover { player: usize },
    Clear,
}

/// Answers with the text of the new position.
pub fn arrange(server: &Server, request: Request) -> Reply<Arranged> {
    let position = request.table.position(server)?;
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
    let cell = |name: &str| {
        let found = equipment.board.cells.cells().find(|&cell| equipment.board.name(cell) == name);
        found.ok_or_else(|| Refusal::invalid("there is no such square"))
    };
    let figure = |name: &str| {
        let found = Painter::new(game, false, "").figures().find(|figure| figure.name() == name);
        found.ok_or_else(|| Refusal::invalid("there is no such piece"))
    };
    (position.en_passant, position.ep_victim, position.retired) = (CellSet::EMPTY, None, 0);
    match edit {
        Edit::Put { figure: name, square } => {
            let (figure, square) = (figure(&name)?, cell(&square)?);
            let is_there = position
                .piece_at(equipment, square)
                .is_some_and(|piece| Figure::of(piece) == figure);
            clear(equipment, position, CellSet::single(square));
            if !is_there {
                put(equipment, position, figure, square)?;
            }
            stop_placing(equipment, position);
        }
        Edit::Shift { from, to } => {
            let from = cell(&from)?;
            let piece = position.piece_at(equipment, from).map(Figure::of);
            clear(equipment, position, CellSet::single(from));
            put(
                equipment,
                position,
                piece.ok_or_else(|| Refusal::invalid("no piece is there"))?,
                cell(&to)?,
            )?;
        }
        Edit::Erase { square } => clear(equipment, position, CellSet::single(cell(&square)?)),
        Edit::Hold { figure: name, count } => {
            let Figure { kind, owner, .. } = figure(&name)?;
            let slot = equipment
                .hand(owner, kind)
                .ok_or_else(|| Refusal::invalid("that piece cannot be held"))?;
            position.counters[slot] = count.clamp(0, limits::HAND);
        }
        Edit::Mover { player } if player < equipment.players.len() => {
            position.give_move(equipment, player)
        }
        Edit::Mover { .. } => return Err(Refusal::invalid("there is no such player")),
        Edit::Clear => {
            position.pieces.clear();
            stop_placing(equipment, position);
        }
        Edit::Text { .. } => {}
    }
    Ok(())
}

fn clear(equipment: &Equipment, position: &mut Arrangement, squares: CellSet) {
    position.pieces.retain(|piece| !piece.body(equipment).meets(squares));
}

/// Puts a piece's anchor on `square`, or, if it does not fit so, another of its squares.
fn put(
    equipment: &Equipment,
    position: &mut Arrangement,
    Figure { kind, owner, form }: Figure,
    square: Cell,
) -> Result<(), Refusal> {
    let (board, about) = (&equipment.board, &equipment.kinds[kind]);
    let anchors = about.forms[form]
        .iter()
        .filter_map(|&(file, rank)| board.offset(square, (-file, -rank), board.wraps()));
    let fitting = anchors
        .map(|anchor| Piece { anchor, kind, owner, form, unmoved: false })
        .find(|piece| piece.body(equipment).any());
    let piece =
        fitting.ok_or_else(|| Refusal::invalid(format!("{} does not fit there", about.name)))?;
    clear(equipment, position, piece.body(equipment));
    position.pieces.push(Piece { unmoved: piece.is_at_home(equipment), ..piece });
    position.pieces.sort_unstable();
    Ok(())
}

/// Pieces that are put down by hand take the place of those that wait to be placed before play.
fn stop_placing(equipment: &Equipment, position: &mut Arrangement) {
    equipment
        .players
        .iter()
        .filter_map(|seat| seat.waiting)
        .for_each(|slot| position.counters[slot] = 0);
}
