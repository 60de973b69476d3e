//! All that the page needs to show a position and offer its moves.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::session::{MOST_MOVES, Session};
use super::steps::Turn;
use super::{Reply, Server};
use crate::Position;
use crate::bits::Bits;
use crate::draw::Tally;
use crate::engine::plain::Part;
use crate::english::sentence;
use crate::picture::{Figure, Painter};
use crate::rules::Rules;
use crate::rules::arrangement::Piece;

#[derive(Deserialize)]
pub struct Request {
    table: Session,
    /// The steps that have been taken of the present turn.
    #[serde(default)]
    begun: Vec<String>,
    #[serde(default)]
    flipped: bool,
    /// The key of the scenery that the page has already.
    scenery: Option<String>,
}

pub fn view(server: &Server, request: Request) -> Reply {
    let replay = request.table.replay(server)?;
    let (position, game) = (replay.position(), &replay.opened.game);
    let (rules, painter) = (game.rules(), Painter::new(game, request.flipped, "board"));
    let (turn, key) = (
        Turn::new(position, &request.begun)?,
        format!("{}-{}", replay.opened.stamp, request.flipped),
    );
    let piece = |piece: &Piece| {
        json!({
            "figure": Figure::of(piece).name(),
            "at": rules.board.name(piece.anchor),
            "squares": rules.board.names(piece.body(rules)),
        })
    };
    let history = replay.line.windows(2).map(|pair| json!({ "mover": pair[0].mover(), "text": pair[1].last_move().map(crate::Move::text) }));
    Ok(json!({
        "scenery": (request.scenery.as_ref() != Some(&key)).then(|| scenery(&painter, rules, &key)),
        "position": position.to_string(),
        "cursor": replay.cursor,
        "history": history.collect::<Vec<_>>(),
        "most_moves": MOST_MOVES,
        "fault": replay.fault,
        "warnings": position.warnings().iter().map(|warning| sentence(&warning.message())).collect::<Vec<_>>(),
        "mover": position.mover(),
        "check": position.checked_squares().any(),
        "result": position.outcome()?.map(|outcome| outcome.summary().to_owned()),
        "under": painter.under_pieces(position).into_string(),
        "over": if turn.taken == 0 { painter.over_pieces(position).into_string() } else { String::new() },
        "pieces": turn.pieces().iter().map(piece).collect::<Vec<_>>(),
        "routes": routes(position),
        "tallies": position.tallies(crate::draw::Labels::Clearest).iter().map(tally).collect::<Vec<_>>(),
        "taken": turn.taken,
        "steps": turn.steps(&painter),
    }))
}

/// What stays the same from move to move.
fn scenery(painter: &Painter, rules: &Rules, key: &str) -> Value {
    let squares = rules
        .board
        .cells
        .cells()
        .map(|cell| (rules.board.name(cell), json!(painter.layout.centre(cell))));
    let figure = |figure: Figure| {
        let about = json!({
            "name": rules.kinds[figure.kind].name,
            "owner": rules.owner_name(figure.owner),
            "bounds": painter.figure_bounds(figure),
            "holdable": figure.form == 0 && rules.hand(figure.owner, figure.kind).is_some(),
        });
        (figure.name(), about)
    };
    let zone = |zone: &crate::rules::Zone| json!({ "name": rules.zone_name(zone), "squares": rules.board.names(zone.squares) });
    let player = |(player, seat): (usize, &crate::rules::Seat)| json!({ "name": seat.name, "colour": painter.colour(player).to_string() });
    json!({
        "key": key,
        "bounds": painter.bounds(),
        "markup": painter.definitions().into_string() + &painter.ground().into_string(),
        "clip": painter.clip(),
        "echoes": painter.layout.echoes(),
        "squares": squares.collect::<Map<_, _>>(),
        "figures": painter.figures().map(figure).collect::<Map<_, _>>(),
        "zones": rules.zones.iter().map(zone).collect::<Vec<_>>(),
        "players": rules.players.iter().enumerate().map(player).collect::<Vec<_>>(),
    })
}

fn tally(tally: &Tally) -> Value {
    let held = |&(kind, count): &(usize, i32)| json!({ "figure": Figure::new(kind, tally.owner.unwrap_or_default()).name(), "count": count });
    json!({ "owner": tally.owner, "held": tally.held.iter().map(held).collect::<Vec<_>>(), "notes": tally.notes })
}

/// The squares that each piece went through in the last move.
fn routes(position: &Position) -> Vec<Vec<String>> {
    let board = &position.game().rules().board;
    let route = |part: &Part| {
        let Part::Travel { from, to, via, .. } = part else { return None };
        Some(
            [&[from.anchor], &via[..], &[to.anchor]]
                .concat()
                .into_iter()
                .map(|cell| board.name(cell))
                .collect(),
        )
    };
    position.last_move().into_iter().flat_map(|last| &last.parts).filter_map(route).collect()
}
