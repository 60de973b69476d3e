//! What stays the same from move to move.

use indexmap::IndexMap;

use super::replies::{self, Scenery, Tile};
use crate::bits::Bits;
use crate::english::capitalised;
use crate::equipment::geometry::Site;
use crate::equipment::{Equipment, Seat, Zone};
use crate::guide;
use crate::render::svg::{Figure, Painter};

pub fn scenery(painter: &Painter, equipment: &Equipment, key: String) -> Scenery {
    let square = |cell| (equipment.board.name(cell), painter.layout.centre(cell));
    let figure = |figure: Figure| {
        let about = replies::Figure {
            name: equipment.kinds[figure.kind].name.clone(),
            owner: equipment.owner_name(figure.owner).into(),
            title: capitalised(&guide::title(equipment, figure.kind, figure.owner)),
            bounds: painter.figure_bounds(figure),
            holdable: figure.form == 0 && equipment.hand(figure.owner, figure.kind).is_some(),
        };
        (figure.name(), about)
    };
    let zone = |zone: &Zone| replies::Zone {
        name: equipment.zone_name(zone),
        squares: equipment.board.names(zone.squares),
    };
    let player = |(player, seat): (usize, &Seat)| replies::Player {
        name: seat.name.clone(),
        colour: painter.colour(player).to_string(),
    };
    Scenery {
        key,
        bounds: painter.bounds(),
        markup: maud::html! { (painter.definitions()) (painter.ground()) }.into_string(),
        clip: painter.clip(),
        echoes: painter.layout.echoes(),
        squares: painter.shown.cells().map(square).collect(),
        tiles: tiles(painter, equipment),
        figures: painter.figures().map(figure).collect(),
        zones: equipment.zones.iter().map(zone).collect(),
        players: equipment.players.iter().enumerate().map(player).collect(),
        characters: painter.characters(),
    }
}

fn tiles(Painter { layout, shown, .. }: &Painter, equipment: &Equipment) -> IndexMap<String, Tile> {
    let board = &equipment.board;
    let tile = |cell| {
        let (is_thin, spot) = (board.site(cell) != Site::Square, layout.spot(cell));
        // An edge alone would be too thin for a finger.
        let outline = if is_thin { spot.clone() } else { layout.cell(cell) };
        (board.name(cell), Tile { outline, spot, turn: layout.turn(cell), is_thin })
    };
    let vertices = board.sites(|site| site == Site::Vertex);
    let edges = board.cells & !board.squares() & !vertices;
    // A position that lies over others comes before them.
    let squares = [!board.in_view(), board.in_view()]
        .into_iter()
        .flat_map(|part| (board.squares() & *shown & part).cells());
    squares.chain(vertices.cells()).chain(edges.cells()).map(tile).collect()
}
