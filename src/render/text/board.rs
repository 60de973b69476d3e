//! Draws the cells of a board, and what stands on them.

use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, Point};
use super::plan::is_lined;
use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::board::{Board, is_dark};
use crate::equipment::geometry::{Geometry, Site};
use crate::primitives::Coord;

// Colours from the 256-colour palette.
const LIGHT_SQUARE: u8 = 223;
const DARK_SQUARE: u8 = 180;
const LAST_MOVE: u8 = 150;
pub(super) const MARKINGS: u8 = 95;
const NEUTRAL: u8 = 240;
const PLAYERS: [u8; 8] = [124, 19, 22, 90, 130, 30, 16, 58];
/// The ground of each player's big pieces.
const BODIES: [u8; 8] = [217, 153, 157, 183, 222, 159, 252, 187];

/// A piece, or any other label on some squares.
pub struct Mark {
    pub squares: CellSet,
    pub label: String,
    pub player: Option<usize>,
}

impl Mark {
    pub(super) fn ink(&self) -> u8 {
        self.player.map_or(NEUTRAL, |player| PLAYERS[player])
    }
}

/// How the empty squares of a zone look.
pub struct Patch {
    pub squares: CellSet,
    pub paper: Option<u8>,
    pub sign: Option<String>,
}

pub struct Picture<'a> {
    pub(super) board: &'a Board,
    pub marks: Vec<Mark>,
    /// The squares that the last move left, and those that it reached.
    pub highlights: (CellSet, CellSet),
    /// A highlighted edge has a sign too, for where there is no colour.
    spells_highlights: bool,
    /// Leaves room between squares for the outlines of big pieces.
    pub roomy: bool,
    pub widest_label: usize,
    /// Labels spread both ways from the middle of a cell, and not only to the right.
    pub centres_labels: bool,
    pub patches: Vec<Patch>,
    /// Sets of squares to draw a line round.
    pub regions: Vec<CellSet>,
    /// Only these cells are drawn.
    pub shown: CellSet,
    pub coordinates: bool,
}

impl<'a> Picture<'a> {
    pub fn new(board: &'a Board) -> Self {
        Picture {
            board,
            marks: Vec::new(),
            highlights: Default::default(),
            spells_highlights: false,
            roomy: false,
            widest_label: 1,
            centres_labels: board.geometry != Geometry::Grid,
            patches: Vec::new(),
            regions: Vec::new(),
            shown: board.in_view(),
            coordinates: true,
        }
    }

    /// Highlights some cells, and takes apart the big pieces that they cover only in part.
    pub fn select(&mut self, cells: CellSet) {
        let cells = self.board.covered(cells);
        (self.highlights, self.spells_highlights) = ((CellSet::EMPTY, cells), true);
        let is_cut = |mark: &mut Mark| {
            mark.squares.meets(cells)
                && !mark.squares.within(cells)
                && mark.squares.within(self.board.squares())
        };
        for Mark { squares, label, player } in self.marks.extract_if(.., is_cut).collect::<Vec<_>>()
        {
            let part = |cell| Mark { squares: CellSet::single(cell), label: label.clone(), player };
            self.marks.extend(squares.cells().map(part));
        }
    }

    pub(super) fn mark_at(&self, coord: Coord) -> Option<usize> {
        let cell = self.board.at(coord)?;
        self.marks.iter().position(|mark| mark.squares.has(cell))
    }

    pub fn render(&self, colour: bool) -> String {
        let mut canvas = Canvas::default();
        let coords: Vec<Coord> = self.shown.cells().map(|cell| self.board.coord(cell)).collect();
        let is_grid = match self.board.geometry {
            Geometry::Layers { .. } => !self.board.has_lines(),
            ref geometry => *geometry == Geometry::Grid,
        };
        if is_grid {
            self.ground(&mut canvas, &coords);
        }
        self.ruling(&mut canvas, &coords);
        self.names(&mut canvas);
        self.shown.cells().for_each(|cell| self.cell(&mut canvas, cell, colour));
        if !is_grid {
            canvas
                .back(LIGHT_SQUARE, !self.board.hex && self.board.geometry != Geometry::Triangles);
        }
        self.rulers(&mut canvas);
        canvas.render(colour)
    }

    fn ground(&self, canvas: &mut Canvas, coords: &[Coord]) {
        let width = self.width();
        if self.board.hex || self.board.has_lines() {
            // One sheet of colour, as far as the board reaches on each row.
            for rank in coords.chunk_by(|a, b| a.1 == b.1) {
                let (first, last) = if self.board.hex {
                    (rank[0], rank[rank.len() - 1])
                } else {
                    ((0, rank[0].1), (self.board.width - 1, rank[0].1))
                };
                let ((left, row), (right, _)) = (self.origin(first), self.origin(last));
                (row - 1..=row + 1).for_each(|row| {
                    canvas.shade((left - 1, row), right - left + width + 2, LIGHT_SQUARE)
                });
            }
            return;
        }
        let chequered = self.board.layers() == 1 && self.board.cells == self.board.select(is_dark);
        let squares: Vec<Coord> = if chequered && self.shown == self.board.cells {
            self.board.grid().collect()
        } else {
            coords.to_vec()
        };
        for &coord in squares.iter().filter(|_| self.roomy || !self.regions.is_empty()) {
            let (column, row) = self.origin(coord);
            (row - 1..=row + 1)
                .for_each(|row| canvas.shade((column - 1, row), width + 2, LIGHT_SQUARE));
        }
        for &coord in &squares {
            let place = self.board.at(coord).map_or(coord, |cell| self.board.place(cell).0);
            let is_shaded = is_dark(place) && self.regions.is_empty();
            canvas.shade(
                self.origin(coord),
                width,
                if is_shaded { DARK_SQUARE } else { LIGHT_SQUARE },
            );
        }
    }

    fn cell(&self, canvas: &mut Canvas, cell: Cell, colour: bool) {
        let coord = self.board.coord(cell);
        let (origin, centre, width) = (self.origin(coord), self.centre(coord), self.width());
        let (left, reached) = (self.highlights.0.has(cell), self.highlights.1.has(cell));
        let mark = self.mark_at(coord).map(|index| &self.marks[index]);
        if self.board.site(cell) != Site::Square {
            return self.edge(canvas, cell, mark, left || reached);
        }
        let patches = || self.patches.iter().filter(|patch| patch.squares.has(cell));
        if let Some(paper) = patches().filter_map(|patch| patch.paper).next_back() {
            canvas.shade(origin, width, paper);
        }
        let vacant = match patches().filter_map(|patch| patch.sign.as_deref()).next_back() {
            Some(sign) => sign,
            None if is_lined(self.board) && self.coordinates => "○",
            None => "·",
        };
        let (label, ink) = mark.map_or((vacant, MARKINGS), |mark| (&mark.label, mark.ink()));
        if let Some(big) = mark.filter(|mark| mark.squares.count() > 1 && self.shows_bodies()) {
            return self.big_piece(canvas, big, cell, ink, reached);
        }
        let start = match self.centres_labels {
            true => centre.0 - (label.width() as i32 - 1) / 2,
            false => centre.0.min(origin.0 + width - label.width() as i32).max(origin.0),
        };
        canvas.write((start, centre.1), label, Some(ink));
        if left || reached {
            canvas.shade(origin, width, LAST_MOVE);
            let (open, close) = if reached { ("[", "]") } else { ("(", ")") };
            if !colour || self.spaced() {
                canvas.write((start - 1, centre.1), open, Some(MARKINGS));
                canvas.write((start + label.width() as i32, centre.1), close, Some(MARKINGS));
            }
        }
    }

    /// An edge or a vertex: a heavy stroke if a piece lies on it.
    fn edge(&self, canvas: &mut Canvas, cell: Cell, mark: Option<&Mark>, is_moved: bool) {
        let origin = self.origin(self.board.coord(cell));
        let site = |cell| self.board.site(cell);
        let is_upright = |cell| matches!(site(cell), Site::Edge((0, _)));
        let width = if site(cell) == Site::Edge((1, 0)) { self.width() } else { 1 };
        let stroke = match mark {
            _ if is_moved && self.spells_highlights => "*",
            Some(mark) if mark.squares.cells().any(is_upright) => "┃",
            Some(_) => "━",
            None if site(cell) == Site::Vertex => "+",
            None => " ",
        };
        canvas.write(
            origin,
            &stroke.repeat(width as usize),
            Some(mark.map_or(MARKINGS, Mark::ink)),
        );
        if is_moved {
            canvas.shade(origin, width, LAST_MOVE);
        }
    }

    /// Whether a big piece is drawn as one shape. If not, each of its squares has its label.
    pub fn shows_bodies(&self) -> bool {
        matches!(self.board.geometry, Geometry::Grid | Geometry::Layers { .. })
    }

    /// Fills one square of a big piece up to its neighbours, and names the piece once.
    fn big_piece(&self, canvas: &mut Canvas, mark: &Mark, cell: Cell, ink: u8, reached: bool) {
        let paper = mark.player.map_or(BODIES[6], |player| BODIES[player]);
        let coord = self.board.coord(cell);
        let (column, row) = self.origin(coord);
        let rows = if self.board.hex { row..=row } else { row - 1..=row + 1 };
        rows.for_each(|row| canvas.shade((column - 1, row), self.width() + 2, paper));
        if mark.squares.cells().last() != Some(cell) {
            return;
        }
        let centres: Vec<Point> =
            mark.squares.cells().map(|cell| self.centre(self.board.coord(cell))).collect();
        let count = centres.len() as i32;
        let middle = (
            centres.iter().map(|at| at.0).sum::<i32>() / count,
            centres.iter().map(|at| at.1).sum::<i32>() / count,
        );
        let distance = |at: &&Point| (at.0 - middle.0).abs() + 2 * (at.1 - middle.1).abs();
        let nearest = centres.iter().min_by_key(distance).copied().unwrap_or(middle);
        let inside = canvas.letter(middle) == ' ' && distance(&&nearest) <= 4;
        let at = if inside { middle } else { nearest };
        let label = if reached { format!("[{}]", mark.label) } else { mark.label.clone() };
        canvas.write((at.0 - i32::from(reached), at.1), &label, Some(ink));
    }
}
