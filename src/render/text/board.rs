//! Draws squares, hexes or lines, and what stands on them.

use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, Point};
use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::board::{Board, is_dark};
use crate::primitives::{Coord, file_name};

// Colours from the 256-colour palette.
const LIGHT_SQUARE: u8 = 223;
const DARK_SQUARE: u8 = 180;
const LAST_MOVE: u8 = 150;
const MARKINGS: u8 = 95;
const EDGE_LABELS: u8 = 245;
const NEUTRAL: u8 = 240;
const PLAYERS: [u8; 8] = [124, 19, 22, 90, 130, 30, 16, 58];
/// The ground of each player's big pieces.
const BODIES: [u8; 8] = [217, 153, 157, 183, 222, 159, 252, 187];

/// By the sides that lines leave from: 1 up, 2 right, 4 down, 8 left.
const JUNCTIONS: [char; 16] =
    [' ', '│', '─', '└', '│', '│', '┌', '├', '─', '┘', '─', '┴', '┐', '┤', '┬', '┼'];

/// A piece, or any other label on some squares.
pub struct Mark {
    pub squares: CellSet,
    pub label: String,
    pub player: Option<usize>,
}

pub struct Picture<'a> {
    board: &'a Board,
    pub marks: Vec<Mark>,
    /// The squares that the last move left, and those that it reached.
    pub highlights: (CellSet, CellSet),
    /// Leaves room between squares for the outlines of big pieces.
    pub roomy: bool,
    pub widest_label: usize,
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
            roomy: false,
            widest_label: 1,
            shown: board.cells,
            coordinates: true,
        }
    }

    fn spaced(&self) -> bool {
        self.roomy || self.board.hex || self.board.has_lines() || self.is_named()
    }

    /// Each cell has its name below it.
    fn is_named(&self) -> bool {
        self.coordinates && self.board.has_own_names()
    }

    /// The columns that a cell has to itself.
    fn width(&self) -> i32 {
        if self.spaced() {
            let names = self.board.own_names.iter().filter(|_| self.is_named());
            let widest_name = names.map(|name| name.width() as i32).max().unwrap_or(0);
            (3 + 2 * i32::from(self.widest_label > 2)).max(widest_name | 1)
        } else {
            self.widest_label as i32 + 2
        }
    }

    /// The leftmost place of a cell.
    fn origin(&self, (file, rank): Coord) -> Point {
        let (pitch, rows) = if self.spaced() {
            (self.width() + 1, 2 + i32::from(self.is_named()))
        } else {
            (self.width(), 1)
        };
        (file * pitch + if self.board.hex { rank * pitch / 2 } else { 0 }, -rank * rows)
    }

    fn centre(&self, coord: Coord) -> Point {
        let (column, row) = self.origin(coord);
        (column + (self.width() - 1) / 2, row)
    }

    fn mark_at(&self, coord: Coord) -> Option<usize> {
        let cell = self.board.at(coord)?;
        self.marks.iter().position(|mark| mark.squares.has(cell))
    }

    pub fn render(&self, colour: bool) -> String {
        let mut canvas = Canvas::default();
        let coords: Vec<Coord> = self.shown.cells().map(|cell| self.board.coord(cell)).collect();
        self.ground(&mut canvas, &coords);
        if self.board.has_lines() {
            self.board
                .links()
                .into_iter()
                .filter(|&(a, b)| self.shown.has(a) && self.shown.has(b))
                .for_each(|link| self.link(&mut canvas, link));
        } else if self.board.hex {
            coords.iter().for_each(|&coord| self.hexagon(&mut canvas, coord));
        } else if self.roomy {
            self.outlines(&mut canvas);
        }
        self.shown.cells().for_each(|cell| self.cell(&mut canvas, cell, colour));
        if self.is_named() {
            for (&coord, cell) in coords.iter().zip(self.shown.cells()) {
                let ((column, row), name) = (self.centre(coord), self.board.name(cell));
                canvas.write((column - name.width() as i32 / 2, row + 1), &name, Some(MARKINGS));
            }
        } else if self.coordinates {
            self.edge_labels(&mut canvas, &coords);
        }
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
        let chequered = self.board.cells == self.board.select(is_dark);
        let squares: Vec<Coord> = if chequered && self.shown == self.board.cells {
            self.board.grid().collect()
        } else {
            coords.to_vec()
        };
        for &coord in squares.iter().filter(|_| self.roomy) {
            let (column, row) = self.origin(coord);
            (row - 1..=row + 1)
                .for_each(|row| canvas.shade((column - 1, row), width + 2, LIGHT_SQUARE));
        }
        for &coord in &squares {
            canvas.shade(
                self.origin(coord),
                width,
                if is_dark(coord) { DARK_SQUARE } else { LIGHT_SQUARE },
            );
        }
    }

    fn cell(&self, canvas: &mut Canvas, cell: Cell, colour: bool) {
        let coord = self.board.coord(cell);
        let (origin, centre, width) = (self.origin(coord), self.centre(coord), self.width());
        let (left, reached) = (self.highlights.0.has(cell), self.highlights.1.has(cell));
        let mark = self.mark_at(coord).map(|index| &self.marks[index]);
        let label = mark
            .map_or(if self.board.has_lines() && self.coordinates { "○" } else { "·" }, |mark| {
                &mark.label
            });
        let ink =
            mark.map_or(MARKINGS, |mark| mark.player.map_or(NEUTRAL, |player| PLAYERS[player]));
        if let Some(big) = mark.filter(|mark| mark.squares.count() > 1) {
            return self.big_piece(canvas, big, cell, ink, reached);
        }
        let start = centre.0.min(origin.0 + width - label.width() as i32).max(origin.0);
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

    /// Draws the borders of big pieces along the lines between squares.
    fn outlines(&self, canvas: &mut Canvas) {
        let big = |coord: Coord| {
            self.mark_at(coord).filter(|&index| self.marks[index].squares.count() > 1)
        };
        let ink =
            |indices: &[Option<usize>]| {
                indices.iter().flatten().next().map(|&index| {
                    self.marks[index].player.map_or(NEUTRAL, |player| PLAYERS[player])
                })
            };
        for (file, rank) in (0..=self.board.height)
            .flat_map(|rank| (0..=self.board.width).map(move |file| (file, rank)))
        {
            // The four squares around the lower left corner of this one.
            let around @ [north_west, north_east, south_west, south_east] =
                [(file - 1, rank), (file, rank), (file - 1, rank - 1), (file, rank - 1)].map(big);
            let borders = [
                north_west != north_east,
                north_east != south_east,
                south_west != south_east,
                north_west != south_west,
            ];
            let (column, row) = self.origin((file, rank));
            let junction = JUNCTIONS
                [borders.iter().rev().fold(0, |sides, &border| sides << 1 | usize::from(border))];
            if junction != ' ' {
                canvas.write((column - 1, row + 1), &junction.to_string(), ink(&around));
            }
            if borders[0] {
                canvas.write((column - 1, row), "│", ink(&[north_west, north_east]));
            }
            if borders[1] {
                canvas.write(
                    (column, row + 1),
                    &"─".repeat(self.width() as usize),
                    ink(&[north_east, south_east]),
                );
            }
        }
    }

    /// The six sides of a hex, but for those inside a big piece.
    fn hexagon(&self, canvas: &mut Canvas, (file, rank): Coord) {
        let sides = [
            ((1, 0), "│"),
            ((-1, 0), "│"),
            ((0, 1), "╲"),
            ((0, -1), "╲"),
            ((-1, 1), "╱"),
            ((1, -1), "╱"),
        ];
        let (here, mark) = (self.centre((file, rank)), self.mark_at((file, rank)));
        for ((right, up), side) in sides {
            let neighbour = (file + right, rank + up);
            if mark.is_none() || mark != self.mark_at(neighbour) {
                let there = self.centre(neighbour);
                canvas.write(
                    ((here.0 + there.0).div_euclid(2), (here.1 + there.1).div_euclid(2)),
                    side,
                    Some(MARKINGS),
                );
            }
        }
    }

    fn link(&self, canvas: &mut Canvas, (from, to): (Cell, Cell)) {
        let (start, end) = (self.centre(self.board.coord(from)), self.centre(self.board.coord(to)));
        let (across, down) = (end.0 - start.0, end.1 - start.1);
        let steps = if down == 0 { across.abs() } else { down.abs() };
        for step in 1..steps {
            let at = (
                start.0 + (2 * across * step + across.signum() * steps) / (2 * steps),
                start.1 + down * step / steps,
            );
            let stroke = match (across.signum() * down.signum(), canvas.letter(at)) {
                (0, '│') if down == 0 => "┼",
                (0, '─') if across == 0 => "┼",
                (0, _) => {
                    if down == 0 {
                        "─"
                    } else {
                        "│"
                    }
                }
                (1, '╱' | '╳') | (-1, '╲' | '╳') => "╳",
                (1, _) => "╲",
                _ => "╱",
            };
            canvas.write(at, stroke, Some(MARKINGS));
        }
    }

    fn edge_labels(&self, canvas: &mut Canvas, coords: &[Coord]) {
        let hex = self.board.hex;
        // On hexes the letters come down the left side, so the numbers go on the right.
        for rank in 0..self.board.height {
            let label = (rank + 1).to_string();
            let (edge, offset) = match hex {
                true => (coords.iter().rfind(|coord| coord.1 == rank).copied(), self.width() + 2),
                false => (Some((0, rank)), -i32::from(self.spaced()) - 1 - label.len() as i32),
            };
            if let Some((column, row)) = edge.map(|edge| self.origin(edge)) {
                canvas.write((column + offset, row), &label, Some(EDGE_LABELS));
            }
        }
        // A file of hexes slants, so its letter stands where its next hex down would.
        for file in 0..self.board.width {
            let lowest = if hex {
                coords.iter().find(|coord| coord.0 == file).copied()
            } else {
                Some((file, 0))
            };
            if let Some((_, rank)) = lowest {
                canvas.write(
                    self.centre((file, rank - 1)),
                    &file_name(file).to_string(),
                    Some(EDGE_LABELS),
                );
            }
        }
    }
}
