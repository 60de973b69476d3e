//! What is written on a piece; and, for those who cannot read that, a letter or a picture instead.

use maud::{Markup, PreEscaped, html};

use super::figure::glyph_size;
use super::palette::{INK, PAPER};
use super::{FONT, Figure, Painter, plain};
use crate::Game;
use crate::bits::{Bits, Cell};
use crate::equipment::KindId;
use crate::equipment::looks::Colour;
use crate::game::art::{Art, built_in};
use crate::ruleset::Marker;

/// For a promoted piece, on a light one and on a dark one.
const PROMOTED: [Colour; 2] = [Colour([0xb8, 0x14, 0x0a]), Colour([0xff, 0xc4, 0x4d])];
/// How far from its middle a piece has the marks of its moves, where a cell is 100 wide.
const RIM: f64 = 25.0;

/// The picture of a kind: a built-in one that has its name, or else the ways in which it moves.
pub enum StandIn {
    Named(&'static str),
    /// The steps to its landings, with `y` up the board.
    Moves(Vec<(f64, f64)>),
}

/// Letters of a script other than Latin.
fn is_foreign(glyph: &str) -> bool {
    glyph.chars().any(|letter| letter.is_alphabetic() && letter > '\u{24f}')
}

pub fn stand_ins(game: &Game) -> Vec<StandIn> {
    let equipment = game.equipment();
    let stand_in = |kind: KindId| {
        let own = &equipment.kinds[kind];
        let named = [&equipment.kinds[own.returns_as].name, &own.name]
            .into_iter()
            .find_map(|it| built_in(it));
        if let Some(Art::BuiltIn { shapes, .. }) = named {
            return StandIn::Named(shapes);
        }
        let diagrams = game.ruleset().diagrams(kind);
        let steps = diagrams.iter().flat_map(|diagram| {
            let (from, is_landing) =
                (equipment.board.centre(diagram.anchor), |it| it <= Marker::Capture);
            let step = move |cell: Cell| {
                (equipment.board.centre(cell).0 - from.0, equipment.board.centre(cell).1 - from.1)
            };
            diagram
                .marks
                .iter()
                .filter(move |it| is_landing(it.0))
                .flat_map(move |it| it.1.cells().map(step))
        });
        StandIn::Moves(steps.collect())
    };
    let kinds = 0..equipment.kinds.len();
    let is_needed =
        kinds.clone().any(|kind| equipment.looks.glyphs[kind].iter().any(|it| is_foreign(it)));
    if is_needed { kinds.map(stand_in).collect() } else { Vec::new() }
}

impl Painter<'_> {
    /// All those on pieces that have stand-ins.
    pub fn characters(&self) -> String {
        let glyphs = self.equipment.looks.glyphs.iter().take(self.stand_ins.len()).flatten();
        glyphs.filter(|glyph| is_foreign(glyph)).map(|glyph| plain(glyph)).collect()
    }

    /// `turn` is the degrees by which the piece is turned to face its owner's way.
    pub(super) fn lettering(&self, figure: Figure, glyph: &str, turn: f64) -> Markup {
        let (kind, ground) = (&self.equipment.kinds[figure.kind], self.colour(figure.owner));
        let is_promoted = kind.returns_as != figure.kind || kind.symbol.starts_with('+');
        let ink = is_promoted.then(|| PROMOTED[usize::from(ground.contrast() == PAPER)]);
        let written = |text: &str, size: usize| {
            html! {
                text dy=".36em" text-anchor="middle" font-family=(FONT) font-weight="600" font-size=(size)
                    fill="currentColor" stroke="none" { (plain(text)) }
            }
        };
        let upright = format!("rotate({})", -turn);
        let stand_in = self.stand_ins.get(figure.kind).filter(|_| is_foreign(glyph));
        let face = html! {
            @match stand_in {
                None => (written(glyph, glyph_size(glyph))),
                Some(stand_in) => {
                    g.as-characters { (written(glyph, glyph_size(glyph))) }
                    g.as-letters transform=(upright) { (written(&kind.symbol, glyph_size(&kind.symbol).min(40))) }
                    g.as-pictures {
                        @match stand_in {
                            StandIn::Named(shapes) => {
                                g transform={ (upright) " scale(.58) translate(-50 -50)" } fill=(ink.unwrap_or(PAPER)) color=(INK) stroke-width="4" { (PreEscaped(shapes)) }
                            }
                            StandIn::Moves(steps) => {
                                g transform=(format!("rotate({})", self.heading(figure.owner) - turn)) { (compass(steps)) }
                                g transform=(upright) { (written(&kind.symbol, glyph_size(&kind.symbol).min(48) / 2)) }
                            }
                        }
                    }
                }
            }
        };
        html! {
            @if let Some(ink) = ink {
                g.promoted color=(ink) { (face) path d="M-20 34H20" stroke="currentColor" stroke-width="5" {} }
            } @else {
                (face)
            }
        }
    }
}

/// A dot for each way in which a piece steps or leaps, and a stroke for each in which it goes on.
fn compass(steps: &[(f64, f64)]) -> Markup {
    let mut bearings: Vec<i32> =
        steps.iter().map(|(x, y)| x.atan2(*y).to_degrees().round() as i32).collect();
    bearings.sort_unstable();
    html! {
        @for alike in bearings.chunk_by(i32::eq) {
            @let inner = if alike.len() > 1 { RIM - 9.0 } else { RIM - 0.1 };
            @let outer = if alike.len() > 1 { RIM + 5.0 } else { RIM };
            path d=(format!("M0 {}V{}", -inner, -outer)) transform=(format!("rotate({})", alike[0])) stroke="currentColor" stroke-width=(if alike.len() > 1 { 5 } else { 8 }) {}
        }
    }
}
