//! Boards as SVG and rule sheets as HTML, for the browser board and for publishing.
//!
//! All of it is written with `maud`, which escapes whatever comes from a rule file. An author's art
//! is only ever an `<image>`, in which a browser runs no script and loads nothing.

mod diagram;
mod dice;
mod figure;
mod ground;
mod labels;
mod layout;
mod lettering;
mod marks;
mod numbers;
mod palette;
mod scene;
pub mod sheet;
mod stacks;
mod tracks;
mod zones;

pub use diagram::{diagram, thumbnail};
pub use figure::Figure;
pub use layout::Layout;

use maud::{Markup, html};

use crate::Game;
use crate::bits::{Bits, CellSet};
use crate::equipment::Equipment;
use crate::equipment::arrangement::Arrangement;
use crate::game::art::Art;
use crate::game::bitmaps::Bitmaps;
use crate::game::files::FileSystem;

/// Draws one game from one side.
pub struct Painter<'a> {
    equipment: &'a Equipment,
    pub layout: Layout<'a>,
    /// By kind: one picture for all players, one for each, or none. Then those of zones.
    art: Vec<Vec<Art>>,
    pub bitmaps: Bitmaps,
    /// Where those lie.
    files: &'a dyn FileSystem,
    /// Bitmaps have so many times fewer pixels each way.
    shrink: u32,
    /// The cells that are drawn.
    pub shown: CellSet,
    /// If only some figures are wanted.
    cast: Option<Vec<Figure>>,
    /// Starts every id, so that two painters can share a page.
    prefix: &'static str,
    /// By kind, if pieces with characters are also to have letters and pictures.
    stand_ins: Vec<lettering::StandIn>,
}

impl<'a> Painter<'a> {
    pub fn new(game: &'a Game, flipped: bool, prefix: &'static str) -> Self {
        let equipment = game.equipment();
        let (layout, art, bitmaps) =
            (Layout::new(equipment, flipped), game.art().0, game.bitmaps());
        let painter = Painter {
            equipment,
            layout,
            art,
            bitmaps,
            files: game.file_system(),
            shrink: 1,
            shown: CellSet::EMPTY,
            cast: None,
            prefix,
            stand_ins: Vec::new(),
        };
        Painter { shown: painter.seen(), ..painter }
    }

    /// One whose pieces a style sheet can switch from characters to letters or pictures.
    pub fn for_page(game: &'a Game, flipped: bool, prefix: &'static str) -> Self {
        Painter { stand_ins: lettering::stand_ins(game), ..Painter::new(game, flipped, prefix) }
    }

    /// What the other drawings refer to: each picture and figure.
    pub fn definitions(&self) -> Markup {
        html! {
            defs {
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

    fn pieces(&self, position: &Arrangement) -> Markup {
        html! {
            g clip-path=[self.clip()] {
                @for piece in position.pieces.iter().filter(|piece| self.shown.has(piece.anchor)) {
                    @let ((x, y), turn) = (self.stand(position, piece), self.layout.turn(piece.anchor));
                    use href=(self.link(&Figure::of(piece).name())) x=(x) y=(y) transform=[(turn != 0).then(|| format!("rotate({turn} {x} {y})"))] {}
                }
            }
        }
    }

    fn spots(&self, cells: CellSet) -> String {
        (cells & self.shown).cells().map(|cell| self.layout.spot(cell)).collect()
    }

    /// The outlines of these cells, as one path.
    fn cells(&self, cells: CellSet) -> String {
        cells.cells().map(|cell| self.layout.cell(cell)).collect()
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
