//! Where the cells of a board lie, whatever its geometry: what rules call each, what is next to it,
//! and which is its mirror image.

use super::board::{Board, Facing};
use super::geometry::{Geometry, Site};
use crate::bits::{Bits, Cell, CellSet};
use crate::primitives::{Coord, square_name};

impl Board {
    #[inline]
    pub fn has_edges(&self) -> bool {
        matches!(self.geometry, Geometry::Edges { .. })
    }

    pub fn site(&self, cell: Cell) -> Site {
        let (Geometry::Edges { margin }, (x, y)) = (&self.geometry, self.coord(cell)) else {
            return Site::Square;
        };
        match ((x + margin) % 2, (y + margin) % 2) {
            (0, 0) => Site::Square,
            (0, _) => Site::Edge((1, 0)),
            (_, 0) => Site::Edge((0, 1)),
            _ => Site::Vertex,
        }
    }

    pub fn sites(&self, wanted: impl Fn(Site) -> bool) -> CellSet {
        CellSet::of(self.cells.cells().filter(|&cell| wanted(self.site(cell))))
    }

    /// All cells but edges and vertices.
    pub fn squares(&self) -> CellSet {
        if self.has_edges() { self.sites(|site| site == Site::Square) } else { self.cells }
    }

    pub fn layers(&self) -> i32 {
        if let Geometry::Layers { files } = self.geometry {
            (self.width + 1) / (files + 1)
        } else {
            1
        }
    }

    /// The files and ranks of squares in one layer.
    pub fn size(&self) -> Coord {
        match self.geometry {
            Geometry::Layers { files } => (files, self.height),
            Geometry::Edges { margin } => {
                ((self.width + 1) / 2 - margin, (self.height + 1) / 2 - margin)
            }
            _ => (self.width, self.height),
        }
    }

    /// A cell's place among the squares of its layer, and that layer. An edge has the place of the
    /// square to its left or below it.
    pub fn place(&self, cell: Cell) -> (Coord, i32) {
        let (x, y) = self.coord(cell);
        match self.geometry {
            Geometry::Layers { files } => ((x % (files + 1), y), x / (files + 1)),
            Geometry::Edges { margin } => {
                (((x - margin).div_euclid(2), (y - margin).div_euclid(2)), 0)
            }
            _ => ((x, y), 0),
        }
    }

    /// The square that has this [`place`](Self::place).
    pub fn square_at(&self, (file, rank): Coord, layer: i32) -> Option<Cell> {
        self.at(match self.geometry {
            Geometry::Layers { files } if (0..files).contains(&file) => {
                (file + layer * (files + 1), rank)
            }
            Geometry::Layers { .. } => return None,
            _ if layer != 0 => return None,
            Geometry::Edges { margin } => (2 * file + margin, 2 * rank + margin),
            _ => (file, rank),
        })
    }

    /// The squares whose places are `wanted`, in every layer.
    pub fn select(&self, wanted: impl Fn(Coord) -> bool) -> CellSet {
        CellSet::of(self.squares().cells().filter(|&cell| wanted(self.place(cell).0)))
    }

    fn floor(&self, file: i32) -> i32 {
        let Geometry::Columns(files) = &self.geometry else { return 0 };
        files.get(file as usize).map_or(0, |file| file.0)
    }

    /// Its file and rank as rules write them.
    pub fn written(&self, cell: Cell) -> Coord {
        let (file, rank) = self.place(cell).0;
        (file, rank - self.floor(file))
    }

    /// The squares that a player who faces this way calls by this file and rank: one in each layer.
    pub fn called(&self, (file, rank): Coord, facing: Facing) -> impl Iterator<Item = Cell> {
        let place = self.turned((file, rank + self.floor(file)), facing);
        (0..self.layers()).filter_map(move |layer| self.square_at(place, layer))
    }

    /// Top to bottom, and the highest layer for the lowest.
    pub fn mirrored(&self, cell: Cell) -> Option<Cell> {
        let ((x, y), ((file, rank), layer)) = (self.coord(cell), self.place(cell));
        match &self.geometry {
            Geometry::Columns(files) => self.at((x, files[x as usize].0 + files[x as usize].1 - y)),
            Geometry::Layers { .. } => {
                self.square_at((file, self.height - 1 - rank), self.layers() - 1 - layer)
            }
            _ => self.at((x, self.height - 1 - y)),
        }
    }

    /// Half round, and the highest layer for the lowest.
    pub fn rotated(&self, cell: Cell) -> Option<Cell> {
        let (x, y) = self.coord(cell);
        self.at((self.width - 1 - x, self.height - 1 - y))
    }

    /// The cell that lies so many files, ranks and layers away.
    pub fn spatial_offset(&self, cell: Cell, (right, up): Coord, higher: i32) -> Option<Cell> {
        let ((file, rank), layer) = self.place(cell);
        self.square_at((file + right, rank + up), layer + higher)
    }

    /// Where a cell is drawn, with y upward, and neighbouring squares 1 apart.
    pub fn centre(&self, cell: Cell) -> (f64, f64) {
        let coord = self.coord(cell);
        let (x, y) = self.on_page(coord);
        match &self.geometry {
            Geometry::Points(points) => {
                points.iter().find(|it| it.coord == coord).map_or((x, y), |it| it.centre)
            }
            Geometry::Triangles => {
                (x * 0.75f64.sqrt(), 1.5 * y + if super::board::is_dark(coord) { 0.0 } else { 0.5 })
            }
            Geometry::Edges { margin } => {
                ((x - f64::from(*margin)) / 2.0, (y - f64::from(*margin)) / 2.0)
            }
            _ => (x, y),
        }
    }

    /// What a cell is called, unless that is its place in the grid.
    pub(super) fn own_name(&self, cell: Cell) -> Option<String> {
        let ((file, rank), layer) = self.place(cell);
        Some(match &self.geometry {
            Geometry::Grid | Geometry::Triangles => return None,
            Geometry::Columns(_) => square_name(self.written(cell)),
            Geometry::Layers { .. } => {
                format!("{}{}", char::from(b'A' + layer as u8), square_name((file, rank)))
            }
            Geometry::Points(points) => {
                points.iter().find(|it| it.coord == self.coord(cell))?.name.clone()
            }
            Geometry::Edges { .. } => {
                let sides: &[(Coord, &str)] = match self.site(cell) {
                    Site::Square => &[((0, 0), "")],
                    Site::Edge((0, _)) => &[((0, 0), "e"), ((1, 0), "w")],
                    Site::Edge(_) => &[((0, 0), "n"), ((0, 1), "s")],
                    Site::Vertex => {
                        &[((0, 0), "ne"), ((1, 0), "nw"), ((0, 1), "se"), ((1, 1), "sw")]
                    }
                };
                let mut owners =
                    sides.iter().map(|&((right, up), side)| ((file + right, rank + up), side));
                let (square, side) =
                    owners.find(|&(square, _)| self.square_at(square, 0).is_some())?;
                square_name(square) + side
            }
        })
    }

    /// The same squares with the edges between them, and with those round the outside if `outer`.
    pub fn with_edges(&self, outer: bool) -> Board {
        let margin = i32::from(outer);
        let mut fine = Board::default();
        (fine.width, fine.height) = (2 * (self.width + margin) - 1, 2 * (self.height + margin) - 1);
        fine.geometry = Geometry::Edges { margin };
        let is_kept = |&(x, y): &Coord| {
            // A square touches itself, an edge two squares and a vertex four.
            let around = |at: i32| (at - margin).div_euclid(2)..=(at - margin + 1).div_euclid(2);
            let mut touched = around(x)
                .flat_map(|file| around(y).map(move |rank| self.at((file, rank)).is_some()));
            if outer { touched.any(|is_there| is_there) } else { touched.all(|is_there| is_there) }
        };
        let kept: Vec<Coord> = fine.grid().filter(is_kept).collect();
        fine.keeping(&kept)
    }
}
