//! A move as the things that happen in it, one after another.

use super::hops;
use crate::decision::{Action, GameState, Halt, Jump, Part, turns};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, Player};
use crate::ruleset::Beat;
use crate::{Error, Move, Position};

/// How far back through throws a player is told what has happened.
const MOST_RECALLED: usize = 4;

/// The first beat is `position` itself, and the last is the one that `told` leads to.
pub fn story(position: &Position, told: &Move) -> Result<Vec<Beat>, Error> {
    let (ruleset, equipment) = (position.game().ruleset(), position.game().equipment());
    let mut beats = vec![Beat { board: position.arrangement(), ..Beat::default() }];
    let later = match ruleset.story(position.packed(), &told.parts, &told.after) {
        Some(later) => later,
        None => position.asking(|state| {
            let mut later = beats.clone();
            for &action in told.actions() {
                later.push(play(equipment, state, &later[later.len() - 1], action)?.0);
            }
            Ok(later.split_off(1))
        })?,
    };
    let mut later = later.into_iter().peekable();
    while let Some(mut beat) = later.next() {
        // The rules may castle by way of other squares, which are no part of the story.
        if let Some(castling) = beat.chosen.clone().filter(Part::is_called_castling) {
            while let Some(step) =
                later.next_if(|it| it.chosen.is_none() && !it.journeys.is_empty())
            {
                beat.board = step.board;
            }
            let whole = beats[beats.len() - 1].leading_to(equipment, beat.board, &[castling]);
            beat = Beat { parts: beat.parts, ..whole };
        }
        let hops = beat.chosen.as_ref().and_then(hops::of).unwrap_or_default();
        let (last, earlier) = hops.split_last().unzip();
        for hop in earlier.unwrap_or_default() {
            let hopped = hop_beat(equipment, &beats[beats.len() - 1].board, hop);
            beats.push(Beat { parts: beat.parts, ..hopped });
        }
        beats.push(match (last, &beat.chosen) {
            (Some(hop), _) => Beat {
                parts: beat.parts,
                board: beat.board,
                ..hop_beat(equipment, &beats[beats.len() - 1].board, hop)
            },
            (None, Some(part)) => Beat { victims: beat.victims | part.victims(), ..beat },
            (None, None) => beat,
        });
    }
    // The end of a turn changes counters, and a long story is cut short.
    let (last, end) = (&beats[beats.len() - 1], ruleset.state(&told.after).view());
    let last = last.leading_to(equipment, end, &[]);
    beats.push(Beat { parts: told.parts.len(), ..last });
    Ok(beats)
}

/// The last move that a player has chosen, and the throws since, each after its position.
pub fn latest(position: &Position) -> Vec<(Position, &Move)> {
    let mut latest = Vec::new();
    for after in position.lineage().take(MOST_RECALLED) {
        let Some((before, last)) = after.undo().zip(after.last_move()) else { break };
        latest.insert(0, (before, last));
        if !last.is_throw() {
            break;
        }
    }
    latest
}

/// The player whom a move of one word takes out of the game. It may be another's to make.
pub fn leaver(position: &Position, told: &Move) -> Option<Player> {
    let [Part::Word(_)] = told.parts[..] else { return None };
    let left = position.followed_by(told).arrangement().retired & !position.arrangement().retired;
    (left != 0).then(|| left.trailing_zeros() as Player)
}

/// Plays an action, and returns it as one beat after `before`, with its parts.
pub fn play(
    equipment: &Equipment,
    state: &mut dyn GameState,
    before: &Beat,
    action: Action,
) -> Result<(Beat, Vec<Part>), Halt> {
    let described = state.describe(action)?;
    turns::play(state, &[action])?;
    let beat = before.capturing(equipment, state.view(), &described.parts, described.captured);
    Ok((beat, described.parts))
}

pub fn hop_beat(equipment: &Equipment, before: &Arrangement, hop: &Jump) -> Beat {
    let mut board = before.clone();
    let chosen = show_hop(equipment, &mut board, hop);
    Beat { board, chosen, victims: hop.victims, ..Beat::default() }
}

/// Makes a hop on `board`, and returns it as a part.
pub fn show_hop(equipment: &Equipment, board: &mut Arrangement, hop: &Jump) -> Option<Part> {
    let from = *board.piece_at(equipment, hop.from)?;
    let (to, victims) = (Piece { anchor: hop.to, ..from }, hop.victims);
    let part = Part::Travel { from, to, via: Vec::new(), victims, term: None, jumps: None };
    show(equipment, board, &part);
    Some(part)
}

/// Puts on `board` what a part says, without the steps that follow it.
pub fn show(equipment: &Equipment, board: &mut Arrangement, part: &Part) {
    match *part {
        Part::Travel { from, to, victims, .. } => {
            board.clear(equipment, victims | to.body(equipment) & !from.body(equipment));
            board.carry(equipment, from.anchor, to);
        }
        Part::Place(piece) => board.pieces.push(piece),
        Part::Become(kind) => board.pieces.iter_mut().rev().take(1).for_each(|it| it.kind = kind),
        Part::Pick(..) | Part::Word(_) => {}
    }
}

/// Whether two positions have the same on their boards.
pub fn looks_alike(one: &Arrangement, other: &Arrangement) -> bool {
    let seen = |board: &Arrangement| {
        let mut pieces: Vec<_> =
            board.pieces.iter().map(|&it| Piece { unmoved: false, ..it }).collect();
        pieces.sort_unstable();
        pieces
    };
    (&one.buried, &one.cell_counts) == (&other.buried, &other.cell_counts)
        && seen(one) == seen(other)
}
