//! What lies under and over the pieces, such as the last move, check, and attacked squares.

use maud::{Markup, html};

use super::Painter;
use crate::Position;
use crate::bits::{Bits, CellSet};
use crate::equipment::arrangement::Arrangement;

pub const DANGER: &str = "#d6281e";

impl Painter<'_> {
    pub fn under_pieces(&self, position: &Position) -> Markup {
        let moved = position.last_move().map(|last| last.squares(self.equipment));
        self.marks_under(moved.unwrap_or_default(), position.marks().checked)
    }

    pub fn marks_under(&self, (left, reached): (CellSet, CellSet), checked: CellSet) -> Markup {
        html! {
            g.last-move fill="#f5d327" {
                path d=(self.spots(left & !reached)) fill-opacity=".38" {}
                path d=(self.spots(reached)) fill-opacity=".6" {}
            }
            path.check d=(self.spots(checked)) fill=(DANGER) fill-opacity=".6" {}
        }
    }

    pub fn beneath_pieces(&self, shown: &Arrangement) -> Markup {
        html! { (self.seeds(shown)) (self.stacks(shown)) }
    }

    pub fn over_pieces(&self, shown: &Arrangement, attacked: CellSet) -> Markup {
        html! { (self.attacks(attacked)) (self.heights(shown)) (self.numbers(shown)) (self.tray(shown)) }
    }

    /// A tint on each of these squares, and a badge in its corner, where it cannot be taken for a place to move to.
    pub fn attacks(&self, squares: CellSet) -> Markup {
        html! {
            @for cell in squares.cells() {
                @let (x, y) = self.layout.centre(cell);
                path d=(self.layout.spot(cell)) fill=(DANGER) fill-opacity=".22" {}
                g.attacked data-square=(self.equipment.board.name(cell)) transform=(format!("translate({} {})", x + 27.0, y - 27.0)) {
                    circle r="12" fill=(DANGER) stroke="#fff" stroke-width="2.5" {}
                    path d="M-4-4L4 4M4-4L-4 4" stroke="#fff" stroke-width="3.5" stroke-linecap="round" {}
                }
            }
        }
    }
}
