//! Diagrams of how a piece moves, as text.

use super::board::{Mark, Picture};
use crate::bits::{Bits, CellSet};
use crate::equipment::piece::Kind;
use crate::equipment::{Equipment, KindId};
use crate::ruleset::{Diagram, Marker, Ruleset};

/// All of a kind's diagrams.
pub fn diagrams(ruleset: &dyn Ruleset, kind: KindId, colour: bool) -> String {
    let equipment = ruleset.equipment();
    let text = |diagram: &Diagram| text(diagram, equipment, &equipment.kinds[kind], colour);
    ruleset.diagrams(kind).iter().map(text).collect::<Vec<_>>().join("\n")
}

fn text(diagram: &Diagram, equipment: &Equipment, kind: &Kind, colour: bool) -> String {
    let (mut picture, mut legend) = (Picture::new(&equipment.board), String::new());
    picture.marks.push(Mark { squares: diagram.body, label: kind.symbol.clone(), player: Some(0) });
    for &(marker, squares) in &diagram.marks {
        let sign = sign(marker);
        legend += &format!("{sign} {}\n", marker.meaning());
        picture.marks.extend(squares.cells().map(|cell| Mark {
            squares: CellSet::single(cell),
            label: sign.into(),
            player: None,
        }));
    }
    (picture.shown, picture.coordinates, picture.roomy, picture.widest_label) =
        (diagram.shown, false, kind.is_big(), kind.symbol.chars().count());
    let caption =
        if diagram.caption.is_empty() { String::new() } else { format!("{}\n", diagram.caption) };
    caption + &picture.render(colour) + &legend + if diagram.goes_on() { "and so on\n" } else { "" }
}

fn sign(marker: Marker) -> &'static str {
    match marker {
        Marker::Either => "*",
        Marker::Move => "o",
        Marker::Capture => "x",
        Marker::Victim => "%",
        Marker::Hurdle => "+",
        Marker::Blocks => "#",
    }
}
