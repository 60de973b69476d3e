//! Boards as SVG and rule sheets as HTML, for the browser board and for publishing.
//!
//! All of it is written with `maud`, which escapes whatever comes from a rule file. An author's art
//! is only ever an `<image>`, in which a browser runs no script and loads nothing.

mod diagram;
mod figure;
mod ground;
mod layout;
mod marks;
mod palette;
pub mod sheet;

pub use diagram::diagram;
pub use figure::Figure;
pub use layout::Layout;

use maud::{Markup, html};

use crate::Game;
use crate::bits::{Bits, CellSet};
use crate::equipment::Equipment;
use crate::equipment::arrangement::Piece;
use crate::equipment::looks::Ground;
use crate::game::art::Art;

/// Draws one game from one side.
pub struct Painter<'a> {
    equipment: &'a Equipment,
    pub layout: Layout<'a>,
    /// By kind: one picture for all players, one for each, or none.
    art: Vec<Vec<Art>>,
    /// Starts every id, so that two painters can share a page.
    prefix: &'static str,
}

impl<'a> Painter<'a> {
    pub fn new(game: &'a Game, flipped: bool, prefix: &'static str) -> Self {
        let equipment = game.equipment();
        Painter {
            equipment,
            layout: Layout::new(&equipment.board, flipped),
            art: game.art().0,
            prefix,
        }
    }

    /// What the other drawings refer to: a cell, its spot, and each figure.
    pub fn definitions(&self) -> Markup {
        html! {
            defs {
                path id=(self.id("cell")) d=(self.layout.cell((0.0, 0.0))) {}
                path id=(self.id("spot")) d=(self.spot((0.0, 0.0))) {}
                @if self.clip().is_some() {
                    clipPath id=(self.id("edges")) { path d=(self.cells(self.equipment.board.cells)) {} }
                }
                (self.figure_definitions())
            }
        }
    }

    /// Cuts off the part of a big piece that has wrapped round to the other side.
    pub fn clip(&self) -> Option<String> {
        let has_big_pieces = self.equipment.kinds.iter().any(|kind| kind.is_big());
        (has_big_pieces && self.layout.echoes().len() > 1)
            .then(|| format!("url(#{})", self.id("edges")))
    }

    fn id(&self, name: &str) -> String {
        format!("{}-{name}", self.prefix)
    }

    fn link(&self, name: &str) -> String {
        format!("#{}", self.id(name))
    }

    fn pieces(&self, pieces: &[Piece]) -> Markup {
        html! {
            g clip-path=[self.clip()] {
                @for piece in pieces {
                    @let (x, y) = self.layout.centre(piece.anchor);
                    use href=(self.link(&Figure::of(piece).name())) x=(x) y=(y) {}
                }
            }
        }
    }

    /// What is coloured to mark a cell: all of it, or a circle round a point.
    fn spot(&self, (x, y): layout::Point) -> String {
        match self.style() {
            Ground::Points => format!("M{} {y}a48 48 0 0 0 96 0a48 48 0 0 0-96 0z", x - 48.0),
            _ => self.layout.cell((x, y)),
        }
    }

    fn spots(&self, cells: CellSet) -> String {
        cells.cells().map(|cell| self.spot(self.layout.centre(cell))).collect()
    }

    /// The outlines of these cells, as one path.
    fn cells(&self, cells: CellSet) -> String {
        cells.cells().map(|cell| self.layout.cell(self.layout.centre(cell))).collect()
    }
}

const FONT: &str = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";

/// A rule file's text, without the characters that XML forbids.
fn plain(text: &str) -> String {
    crate::text::printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

fn view_box(bounds: [f64; 4]) -> String {
    bounds.map(|length| length.to_string()).join(" ")
}
