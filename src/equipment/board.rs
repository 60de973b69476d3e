//! The board: which cells it has, where they lie, and how they are numbered.

use super::geometry::Geometry;
use crate::bits::{Bits, Cell, CellSet, WIDTHS};
use crate::primitives::{Coord, square, square_name};
use crate::text;

/// Every board lies in a grid of files and ranks, which names its cells unless they have names. On
/// a hex board each rank sits half a cell to the right of the one below.
#[derive(Clone, Debug, Default)]
pub struct Board {
    pub width: i32,
    pub height: i32,
    pub hex: bool,
    pub geometry: Geometry,
    pub wraps_files: bool,
    pub wraps_ranks: bool,
    pub cells: CellSet,
    /// If there are any, pieces move only along these.
    pub tracks: Vec<Track>,
    /// By cell, or none at all.
    pub own_names: Vec<String>,
    /// The labels of files and of ranks, where own names are made of those.
    pub rulers: Option<[Vec<String>; 2]>,
    /// The cells that a plan of the grid has no place for, each with any that it lies over. They have
    /// ranks of their own, above the rest.
    pub aside: Vec<(Cell, CellSet)>,
    coords: Vec<Coord>,
    numbers: Vec<Option<u16>>,
}

/// One way along some of a board's lines. Tracks come in pairs: `index ^ 1` is the way back.
pub type Track = Vec<Option<u16>>;

/// The way that a player faces, as a step on the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facing(pub Coord);

impl Facing {
    pub const UP: Facing = Facing((0, 1));
    pub const DOWN: Facing = Facing((0, -1));
}

impl Board {
    pub fn full(width: i32, height: i32) -> Self {
        let board = Board { width, height, ..Board::default() };
        let coords: Vec<Coord> = board.grid().collect();
        board.keeping(&coords)
    }

    /// Every place in the grid, whether or not the board has a cell there.
    pub fn grid(&self) -> impl Iterator<Item = Coord> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |rank| (0..width).map(move |file| (file, rank)))
    }

    /// The board cut down to `kept`, which is in order. Of the numberings that fit the narrowest
    /// bitboard, the one under which a direction takes fewest shifts is chosen.
    pub fn keeping(mut self, kept: &[Coord]) -> Self {
        let plain = kept.iter().map(|&(file, rank)| rank * self.width + file).collect();
        let halved =
            kept.iter().map(|&(file, rank)| (rank * (self.width | 1) + file) / 2).collect();
        let dense = (0..kept.len() as i32).collect();
        let width = |numbers: &Vec<i32>| {
            WIDTHS.iter().position(|&bits| numbers.iter().all(|&n| n < bits as i32))
        };
        let numberings: [Vec<i32>; 3] = [plain, halved, dense];
        let numbers = numberings
            .into_iter()
            .filter(|numbers| numbers.is_sorted_by(|a, b| a < b))
            .min_by_key(width);
        let numbers = numbers.unwrap_or_default();
        self.coords = vec![(0, 0); numbers.last().map_or(0, |&last| last as usize + 1)];
        self.numbers = vec![None; (self.width * self.height) as usize];
        self.cells = CellSet::of(numbers.iter().map(|&number| number as Cell));
        for (&(file, rank), &number) in kept.iter().zip(&numbers) {
            self.coords[number as usize] = (file, rank);
            self.numbers[(rank * self.width + file) as usize] = Some(number as u16);
        }
        if self.geometry != Geometry::Grid && self.geometry != Geometry::Triangles {
            let name = |cell| {
                self.cells.has(cell).then(|| self.own_name(cell)).flatten().unwrap_or_default()
            };
            self.own_names = (0..self.span()).map(name).collect();
        }
        self
    }

    /// One more than the highest cell.
    #[inline]
    pub fn span(&self) -> usize {
        self.coords.len()
    }

    /// All but the cells that are aside.
    pub fn in_view(&self) -> CellSet {
        self.cells & !CellSet::of(self.aside.iter().map(|aside| aside.0))
    }

    /// The cells that lie over others.
    pub fn overlying(&self) -> CellSet {
        CellSet::of(self.aside.iter().filter(|aside| aside.1.any()).map(|aside| aside.0))
    }

    /// These cells, but for any that is aside, those that it lies over.
    pub fn covered(&self, cells: CellSet) -> CellSet {
        let aside = self.aside.iter().filter(|(cell, _)| cells.has(*cell));
        aside.fold(cells, |covered, &(cell, beneath)| covered & !CellSet::single(cell) | beneath)
    }

    pub fn has_lines(&self) -> bool {
        !self.tracks.is_empty()
            || matches!(self.geometry, Geometry::Points(_) | Geometry::Triangles)
    }

    pub fn coord(&self, cell: Cell) -> Coord {
        self.coords[cell]
    }

    pub fn contains(&self, (file, rank): Coord) -> bool {
        (0..self.width).contains(&file) && (0..self.height).contains(&rank)
    }

    pub fn at(&self, (file, rank): Coord) -> Option<Cell> {
        let inside = self.contains((file, rank));
        inside.then(|| self.numbers[(rank * self.width + file) as usize]).flatten().map(Cell::from)
    }

    pub fn name(&self, cell: Cell) -> String {
        self.own_names.get(cell).cloned().unwrap_or_else(|| square_name(self.coord(cell)))
    }

    /// The name of a place in the grid, whether or not the board has a cell there.
    pub fn name_at(&self, coord: Coord) -> String {
        self.at(coord).map_or_else(|| square_name(coord), |cell| self.name(cell))
    }

    pub fn has_own_names(&self) -> bool {
        !self.own_names.is_empty()
    }

    /// The cell of this name, in any letter case.
    pub fn named(&self, name: &str) -> Option<Cell> {
        if !self.has_own_names() {
            return self.at(square(name)?);
        }
        let key = text::fold(name);
        self.cells.cells().find(|&cell| text::fold(&self.own_names[cell]) == key)
    }

    /// Whether names would run together if a move's text had nothing between them.
    pub fn needs_dashes(&self) -> bool {
        self.has_own_names()
            && !matches!(
                self.geometry,
                Geometry::Columns(_) | Geometry::Layers { .. } | Geometry::Edges { .. }
            )
    }

    /// The names of `cells`, by file and then by rank.
    pub fn names(&self, cells: CellSet) -> Vec<String> {
        let mut coords: Vec<Coord> = cells.cells().map(|cell| self.coord(cell)).collect();
        coords.sort_unstable();
        coords.into_iter().map(|coord| self.name_at(coord)).collect()
    }

    pub fn wraps(&self) -> (bool, bool) {
        (self.wraps_files, self.wraps_ranks)
    }

    pub fn offset(
        &self,
        cell: Cell,
        (right, up): Coord,
        (files, ranks): (bool, bool),
    ) -> Option<Cell> {
        let (file, rank) = self.coord(cell);
        match self.geometry {
            Geometry::Layers { .. } => return self.spatial_offset(cell, (right, up), 0),
            Geometry::Edges { .. } => return self.at((file + 2 * right, rank + 2 * up)),
            _ => {}
        }
        let wrapped =
            |value: i32, size: i32, wraps: bool| if wraps { value.rem_euclid(size) } else { value };
        self.at((wrapped(file + right, self.width, files), wrapped(rank + up, self.height, ranks)))
    }

    /// Where `cell` goes if all that it belongs to is moved from one place to another. Unlike a
    /// step, their difference counts the edges and the layers that lie between.
    pub fn carried(&self, cell: Cell, from: Coord, to: Coord) -> Option<Cell> {
        let ((file, rank), (right, up)) = (self.coord(cell), (to.0 - from.0, to.1 - from.1));
        match self.geometry {
            Geometry::Layers { .. } | Geometry::Edges { .. } => self.at((file + right, rank + up)),
            _ => self.offset(cell, (right, up), self.wraps()),
        }
    }

    /// Where a place or a step of the grid lies on the page, in cell widths, with y upward.
    pub fn on_page(&self, (file, rank): Coord) -> (f64, f64) {
        let (x, y) = (f64::from(file), f64::from(rank));
        match self.geometry {
            Geometry::Columns(_) => (x * 0.75f64.sqrt(), y + x / 2.0),
            _ if self.hex => (x + y / 2.0, y * 0.75f64.sqrt()),
            _ => (x, y),
        }
    }

    /// The signs of how far `step` goes to the right and forward, for a player facing this way.
    pub fn bearing(&self, step: Coord, Facing((across, up)): Facing) -> Coord {
        let slant = if self.hex && across != 0 && up != 0 { 3f64.sqrt() } else { 1.0 };
        let (ahead, (x, y)) = ((f64::from(across) * slant, f64::from(up)), self.on_page(step));
        let sign = |length: f64| i32::from(length > 1e-6) - i32::from(length < -1e-6);
        (sign(x * ahead.1 - y * ahead.0), sign(x * ahead.0 + y * ahead.1))
    }

    /// The place that is to a player facing this way what `coord` is to one facing up.
    pub fn turned(&self, (file, rank): Coord, facing: Facing) -> Coord {
        let (right, top) = (self.size().0 - 1, self.size().1 - 1);
        let sixths = match (facing.0, self.hex) {
            ((0, 1), _) => return (file, rank),
            ((0, -1), _) => return (right - file, top - rank),
            ((1, 0), _) => return (rank, top - file),
            ((-1, 0), _) | (_, false) => return (right - rank, file),
            ((-1, 1), true) => 1,
            ((-1, -1), true) => 2,
            ((1, -1), true) => 4,
            (_, true) => 5,
        };
        let from_centre = (2 * file - right, 2 * rank - top);
        let (x, y) = (0..sixths).fold(from_centre, |step, _| sixth_turn(step));
        ((x + right).div_euclid(2), (y + top).div_euclid(2))
    }

    /// The steps to a cell's neighbours, in order round it.
    pub fn neighbours(&self) -> &'static [Coord] {
        match self.hex {
            true => &[(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)],
            false => &[(1, 0), (0, 1), (-1, 0), (0, -1)],
        }
    }

    /// The cells that lack a neighbour; on lines, those on the outline.
    pub fn rim(&self) -> CellSet {
        let corners = self.hull(self.cells);
        let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
        let is_outer = |&cell: &Cell| match self.geometry {
            Geometry::Triangles => {
                self.links().iter().filter(|link| link.0 == cell || link.1 == cell).count() < 3
            }
            _ if self.has_lines() => {
                sides().any(|(&from, &to)| bend(from, to, self.coord(cell)) == 0)
            }
            _ => self
                .neighbours()
                .iter()
                .any(|&step| self.offset(cell, step, self.wraps()).is_none()),
        };
        CellSet::of(self.squares().cells().filter(is_outer))
    }

    /// The corners of a band stretched round `cells`, anticlockwise from the lowest.
    pub fn hull(&self, cells: CellSet) -> Vec<Coord> {
        let mut points: Vec<Coord> =
            (cells & self.squares()).cells().map(|cell| self.place(cell).0).collect();
        points.sort_unstable_by_key(|&(file, rank)| (rank, file));
        points.dedup();
        let mut corners = Vec::new();
        for _side in 0..2 {
            let mut chain: Vec<Coord> = Vec::new();
            for &point in &points {
                while matches!(chain[..], [.., a, b] if bend(a, b, point) <= 0) {
                    chain.pop();
                }
                chain.push(point);
            }
            chain.pop();
            corners.extend(chain);
            points.reverse();
        }
        if corners.is_empty() { points } else { corners }
    }

    /// Each pair of cells that a line joins, once.
    pub fn links(&self) -> Vec<(Cell, Cell)> {
        let ends = |track: &Track| {
            track
                .iter()
                .enumerate()
                .filter_map(|(from, to)| Some((from, Cell::from((*to)?))))
                .collect::<Vec<_>>()
        };
        let mut links: Vec<_> =
            self.tracks.iter().flat_map(ends).filter(|(from, to)| from < to).collect();
        links.sort_unstable();
        links.dedup();
        links
    }
}

/// A hex step turned 60 degrees to the left.
pub fn sixth_turn((x, y): Coord) -> Coord {
    (-y, x + y)
}

/// Above zero if the way from `a` through `b` to `c` bends left, and zero if it is straight.
pub fn bend(a: Coord, b: Coord, c: Coord) -> i32 {
    (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)
}

pub fn is_dark((file, rank): Coord) -> bool {
    (file + rank) % 2 == 0
}
