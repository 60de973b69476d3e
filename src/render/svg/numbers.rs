//! The numbers on squares and on pieces: as seeds, as digits, or on badges.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::layout::{Point, capsule, plus, whole};
use super::palette::{INK, PAPER};
use super::{FONT, Painter, plain};
use crate::bits::{Bits, Cell};
use crate::equipment::CellCounter;
use crate::equipment::arrangement::Arrangement;
use crate::equipment::geometry::Site;
use crate::equipment::looks::{Colour, Ground, Style};
use crate::render::text::Labels;
use crate::render::text::contents::Contents;

const SEED: Colour = Colour([0xe6, 0xd8, 0xa4]);
/// More than these would be a blur. The number beside them is exact.
const MOST_SEEDS: i32 = 48;
/// In radians: each seed lies this much further round than the last, as in a sunflower.
const GOLDEN_ANGLE: f64 = 2.399_963;

impl Painter<'_> {
    fn is_seeds(&self, counter: &CellCounter) -> bool {
        let usual = if self.layout.ground == Ground::Pits { Style::Seeds } else { Style::Number };
        let style = self.equipment.looks.dress(&counter.name).style.unwrap_or(usual);
        style == Style::Seeds && !counter.is_on_pieces
    }

    pub(super) fn seeds(&self, position: &Arrangement) -> Markup {
        let contents = Contents::new(self.equipment, position, Labels::Clearest);
        let heap = |cell| {
            let counters = contents.numbers(cell).filter(|(counter, _)| self.is_seeds(counter));
            let seeds = counters.flat_map(|(counter, number)| {
                let colour = self.equipment.looks.dress(&counter.name).colour.unwrap_or(SEED);
                (0..number.min(MOST_SEEDS)).map(move |_| colour)
            });
            self.heap(cell, &seeds.collect::<Vec<_>>())
        };
        html! { @for cell in self.equipment.board.squares().cells() { (heap(cell)) } }
    }

    fn heap(&self, cell: Cell, seeds: &[Colour]) -> Markup {
        let (across, down) = self.layout.reach(cell);
        let stretch = if self.layout.ground == Ground::Pits { down / across } else { 1.0 };
        let (count, (x, y)) = (seeds.len() as f64, self.layout.centre(cell));
        let pitch = (33.0 * (stretch / count).sqrt()).min(11.0);
        let radius = (0.82 * pitch).max(5.0);
        // A heap grows round until it meets the sides of its pit, and then lengthways.
        let squeeze = (33.0 / (pitch * count.sqrt())).min(1.0);
        html! {
            @if !seeds.is_empty() {
                g.seeds data-square=(self.equipment.board.name(cell)) transform=(format!("translate({x} {y})")) stroke=(INK) stroke-width="1.3" {
                    @for (index, colour) in (0..).zip(seeds) {
                        @let (angle, far) = (GOLDEN_ANGLE * f64::from(index) + cell as f64, pitch * (f64::from(index) + 0.4).sqrt());
                        @let (x, y) = whole((far * angle.cos() * squeeze, far * angle.sin() / squeeze));
                        circle cx=(x) cy=(y) r=(format!("{radius:.1}")) fill=(colour.mixed(INK, 0.08 * f64::from(index % 3))) {}
                    }
                }
            }
        }
    }

    /// A square's numbers go along its foot, and a piece's along its head. An empty square with
    /// only one has it in the middle.
    pub(super) fn numbers(&self, position: &Arrangement) -> Markup {
        let (equipment, board) = (self.equipment, &self.equipment.board);
        let contents = Contents::new(equipment, position, Labels::Clearest);
        let covered = position.occupied(equipment);
        let row = |cell: Cell, is_on_pieces: bool| {
            let numbers: Vec<_> =
                contents.numbers(cell).filter(|it| it.0.is_on_pieces == is_on_pieces).collect();
            let pitch = (96.0 / numbers.len() as f64).min(32.0);
            let drawn = (0..).zip(&numbers).map(|(place, &(counter, number))| {
                let is_seeds = self.is_seeds(counter) && board.site(cell) == Site::Square;
                let is_alone = numbers.len() == 1 && !covered.has(cell) && !is_seeds;
                let piece = position.pieces.iter().find(|it| is_on_pieces && it.anchor == cell);
                let centre = piece.map_or(self.layout.centre(cell), |it| self.stand(position, it));
                let x = 31.0 - pitch * f64::from(numbers.len() as u8 - 1 - place);
                let (shift, size) = match board.site(cell) {
                    Site::Square if is_on_pieces => ((x, -31.0), pitch / 2.0),
                    Site::Square if is_alone => ((0.0, 0.0), 27.0),
                    Site::Square => ((x, self.foot(cell)), pitch / 2.0 - 1.0),
                    _ => ((x - 31.0, 0.0), 12.0),
                };
                let chosen = equipment.looks.dress(&counter.name).colour;
                let colour = chosen.unwrap_or(if is_on_pieces { INK } else { PAPER });
                html! {
                    @if number != 0 {
                        g.number data-square=(board.name(cell)) {
                            title { (plain(&counter.name)) }
                            (badge(plus(centre, shift), size, colour, &number.to_string()))
                        }
                    }
                }
            });
            html! { @for number in drawn { (number) } }
        };
        html! { @for cell in board.cells.cells() { (row(cell, false)) (row(cell, true)) } }
    }

    /// How far below the centre of a square its badges lie.
    fn foot(&self, cell: Cell) -> f64 {
        if self.layout.ground == Ground::Pits { self.layout.reach(cell).1 - 11.0 } else { 31.0 }
    }
}

/// Some digits on a disc, which widens to hold them.
pub(super) fn badge(at: Point, radius: f64, colour: Colour, digits: &str) -> Markup {
    let ((x, y), radius) = (whole(at), radius.round());
    let across = (radius * (0.36 * digits.width() as f64 + 0.3)).round().max(radius);
    html! {
        path d=(capsule((x, y), (across, radius))) fill=(colour) stroke=(colour.contrast()) stroke-width="1.5" {}
        text x=(x) y=(y) dy=".36em" text-anchor="middle" font-family=(FONT) font-size=((1.2 * radius).round()) font-weight="700" fill=(colour.contrast()) { (digits) }
    }
}
