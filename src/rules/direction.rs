//! Directions, which are partial maps from cell to cell, and the set operations built on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::board::{Board, Track};
use crate::primitives::Coord;

/// An index into [`Directions`].
pub type Dir = usize;

#[derive(Debug)]
pub struct Direction {
    pub next: Track,
    /// The same map as masks and shifts, one for each distance that cells move.
    pub shifts: Vec<(CellSet, i32)>,
    /// In the same form, from each edge that a step crosses to the square that the step starts from.
    gates: Vec<(CellSet, i32)>,
}

fn shifts(pairs: impl Iterator<Item = (Cell, Cell)>) -> Vec<(CellSet, i32)> {
    let mut shifts: BTreeMap<i32, CellSet> = BTreeMap::new();
    for (from, to) in pairs {
        *shifts.entry(to as i32 - from as i32).or_default() |= CellSet::single(from);
    }
    shifts.into_iter().map(|(by, mask)| (mask, by)).collect()
}

#[inline(always)]
fn shifted<B: Bits>(cells: B, shifts: &[(CellSet, i32)]) -> B {
    shifts.iter().fold(B::EMPTY, |moved, (mask, by)| moved | (cells & B::narrow(mask)).shifted(*by))
}

impl Direction {
    #[inline]
    pub fn of(&self, cell: Cell) -> Option<Cell> {
        self.next[cell].map(Cell::from)
    }

    #[inline]
    pub fn step<B: Bits>(&self, cells: B) -> B {
        shifted(cells, &self.shifts)
    }

    /// Whether a step of `body` is stopped by one of the `occupied` cells that are edges.
    #[inline]
    pub fn stops<B: Bits>(&self, body: B, occupied: &B) -> bool {
        self.gates.iter().any(|(edges, by)| {
            let is_wall =
                |edge: Cell| edge < 64 * B::WORDS && edges.has(edge) && occupied.has(edge);
            body.cells().any(|cell| is_wall((cell as i32 - by) as Cell))
        })
    }

    /// The squares from which a step is stopped by those of the `occupied` cells that are edges.
    #[inline]
    pub fn walled<B: Bits>(&self, occupied: B) -> B {
        shifted(occupied, &self.gates)
    }
}

/// Up to `range` steps in a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub dir: Dir,
    pub back: Dir,
    pub range: u16,
    /// A piece on an edge stops it.
    pub minds_walls: bool,
}

impl Ray {
    pub fn reversed(&self) -> Ray {
        Ray { dir: self.back, back: self.dir, ..*self }
    }
}

/// A way to go from square to square.
#[derive(Clone, Debug, PartialEq)]
pub enum Course {
    Ray(Ray),
    /// A track that crosses itself, so that the next square depends on the one before.
    Crossing {
        stations: Arc<[Cell]>,
        is_loop: bool,
    },
}

#[derive(Debug, Default)]
pub struct Directions {
    list: Vec<Direction>,
    by_map: FxHashMap<Track, Dir>,
    by_vector: FxHashMap<(Coord, (bool, bool)), Dir>,
}

impl std::ops::Index<Dir> for Directions {
    type Output = Direction;

    #[inline]
    fn index(&self, dir: Dir) -> &Direction {
        &self.list[dir]
    }
}

impl Directions {
    pub fn map(&mut self, board: &Board, next: impl Fn(Cell) -> Option<Cell>) -> Dir {
        let next = |cell| board.cells.has(cell).then(|| next(cell)).flatten().map(|to| to as u16);
        let next: Track = (0..board.span()).map(next).collect();
        *self.by_map.entry(next).or_insert_with_key(|next| {
            let steps = || {
                next.iter().enumerate().filter_map(|(from, to)| Some((from, Cell::from((*to)?))))
            };
            let gate = |(from, to): (Cell, Cell)| {
                let (start, end) = (board.coord(from), board.coord(to));
                let is_adjacent =
                    board.has_edges() && (start.0 - end.0).abs() + (start.1 - end.1).abs() == 2;
                let edge = board
                    .at(((start.0 + end.0) / 2, (start.1 + end.1) / 2))
                    .filter(|_| is_adjacent)?;
                Some((edge, from))
            };
            let (shifts, gates) = (shifts(steps()), shifts(steps().filter_map(gate)));
            self.list.push(Direction { next: next.clone(), shifts, gates });
            self.list.len() - 1
        })
    }

    pub fn vector(&mut self, board: &Board, vector: Coord, wraps: (bool, bool)) -> Dir {
        if let Some(&known) = self.by_vector.get(&(vector, wraps)) {
            return known;
        }
        let squares = board.squares();
        let dir =
            self.map(board, |cell| board.offset(cell, vector, wraps).filter(|_| squares.has(cell)));
        self.by_vector.insert((vector, wraps), dir);
        dir
    }

    pub fn ray(&mut self, board: &Board, dir: Dir, range: u16) -> Ray {
        let mut previous = vec![None; board.span()];
        for from in board.cells.cells() {
            if let Some(to) = self[dir].of(from) {
                previous[to] = Some(from);
            }
        }
        let back = self.map(board, |cell| previous[cell]);
        Ray { dir, back, range: range.min(board.span() as u16), minds_walls: board.has_edges() }
    }

    #[inline(always)]
    pub fn step<B: Bits>(&self, ray: &Ray, cells: B, occupied: B) -> B {
        let direction = &self[ray.dir];
        direction.step(if ray.minds_walls { cells & !direction.walled(occupied) } else { cells })
    }

    /// The cells reached from `from` by passing only over `through`, with the cells that stop a ray.
    pub fn reach<B: Bits>(&self, from: B, rays: &[Ray], through: B, occupied: B) -> B {
        let mut all = B::EMPTY;
        for ray in rays {
            let (mut front, mut reached) = (from, B::EMPTY);
            for _ in 0..ray.range {
                front = self.step(ray, front, occupied) & !reached;
                reached |= front;
                front &= through;
                if front.is_empty() {
                    break;
                }
            }
            all |= reached;
        }
        all
    }

    /// Goes on from `start` along `course`, in each way that it passes through there, for as long
    /// as `visit` likes the cells that it comes to. `visit` is also told the number of steps.
    pub fn walk<B: Bits>(
        &self,
        course: &Course,
        start: Cell,
        occupied: B,
        visit: &mut dyn FnMut(Cell, i32) -> bool,
    ) {
        let mut follow = |cells: &mut dyn Iterator<Item = Cell>| {
            cells.zip(1..).all(|(cell, steps)| visit(cell, steps));
        };
        match course {
            Course::Ray(ray) => {
                let walled =
                    if ray.minds_walls { self[ray.dir].walled(occupied) } else { B::EMPTY };
                let next = |&cell: &Cell| self[ray.dir].of(cell).filter(|_| !walled.has(cell));
                follow(&mut std::iter::successors(next(&start), next))
            }
            Course::Crossing { stations, is_loop } => {
                for place in (0..stations.len()).filter(|&place| stations[place] == start) {
                    let laps = if *is_loop { usize::MAX } else { stations.len() };
                    follow(&mut stations.iter().copied().cycle().take(laps).skip(place + 1));
                }
            }
        }
    }

    /// The fewest steps within `through` that lead from `from` to `to`, if any do.
    pub fn distance<B: Bits>(
        &self,
        from: B,
        to: B,
        rays: &[Ray],
        through: B,
        occupied: B,
    ) -> Option<i32> {
        let (mut front, mut seen, mut steps) = (from, from, 0);
        while !front.meets(to) {
            let next =
                rays.iter().fold(B::EMPTY, |next, ray| next | self.step(ray, front, occupied));
            front = Some(next & (through | to) & !seen).filter(|front| front.any())?;
            (seen, steps) = (seen | front, steps + 1);
        }
        Some(steps)
    }

    /// The cells of `through` that are joined to `from` by steps within `through`.
    pub fn flood<B: Bits>(&self, from: B, rays: &[Ray], through: B, occupied: B) -> B {
        let (mut front, mut flooded) = (from, from & through);
        while front.any() {
            front = rays.iter().fold(B::EMPTY, |next, ray| next | self.step(ray, front, occupied))
                & through
                & !flooded;
            flooded |= front;
        }
        flooded
    }

    /// The unbroken rows of `victims` that have `near` at one end and `far` at the other.
    pub fn flanked<B: Bits>(&self, victims: B, near: B, far: B, rays: &[Ray]) -> B {
        let mut flanked = B::EMPTY;
        for ray in rays {
            let (forward, back) = (&self[ray.dir], &self[ray.back]);
            let mut front = forward.step(near) & victims;
            for length in 1..=ray.range {
                if front.is_empty() {
                    break;
                }
                front = forward.step(front);
                let mut row = front & far;
                if row.any() {
                    for _ in 0..length {
                        row = back.step(row);
                        flanked |= row;
                    }
                }
                front &= victims & !near;
            }
        }
        flanked
    }

    /// The cells from which an unbroken row of `victims` leads to `far`.
    pub fn flanking<B: Bits>(&self, victims: B, far: B, rays: &[Ray]) -> B {
        let mut flanking = B::EMPTY;
        for ray in rays {
            let back = &self[ray.back];
            let mut front = back.step(far) & victims;
            for _ in 0..ray.range {
                front = back.step(front);
                flanking |= front;
                front &= victims & !far;
                if front.is_empty() {
                    break;
                }
            }
        }
        flanking
    }

    /// The cells of `of` that stand in a straight row of at least `length`.
    pub fn rows<B: Bits>(&self, of: B, length: u16, axes: &[Ray]) -> B {
        let mut rows = B::EMPTY;
        for axis in axes {
            let mut row = (1..length).fold(of, |ends, _| self[axis.dir].step(ends) & of);
            if row.any() {
                for _ in 0..length {
                    rows |= row;
                    row = self[axis.back].step(row);
                }
            }
        }
        rows
    }

    /// The cells that would stand in such a row, if they were in `of`. The axes are straight.
    pub fn gaps<B: Bits>(&self, of: B, length: u16, axes: &[Ray]) -> B {
        let mut gaps = B::EMPTY;
        for axis in axes {
            // By length: the cells that have a row of it just behind them.
            let (mut behind, mut cells) = (SmallVec::<[B; 8]>::new(), !B::EMPTY);
            for _ in 0..length {
                behind.push(cells);
                cells = self[axis.dir].step(cells & of);
            }
            let mut ahead = !B::EMPTY;
            for &behind in behind.iter().rev() {
                gaps |= behind & ahead;
                ahead = self[axis.back].step(ahead & of);
            }
        }
        gaps
    }

    /// The cells that a step from `of` comes to along at least `least` of the rays, which is not zero.
    pub fn crowded<B: Bits>(&self, of: B, least: u16, rays: &[Ray]) -> B {
        // By count, from one: the cells that have reached it.
        let mut reached = SmallVec::<[B; 4]>::from_elem(B::EMPTY, least.into());
        for ray in rays {
            let mut rising = self[ray.dir].step(of);
            for cells in &mut reached {
                (*cells, rising) = (*cells | rising, *cells & rising);
            }
        }
        reached.last().copied().unwrap_or_default()
    }

    /// Whether no wall stops a ray, each of its steps can be undone, and so many never come round.
    pub fn is_straight(&self, ray: &Ray, steps: u16) -> bool {
        let (forward, back) = (&self[ray.dir], &self[ray.back]);
        let is_straight_from = |start: Cell| {
            let ahead = std::iter::successors(forward.of(start), |&cell| forward.of(cell));
            forward.of(start).is_none_or(|to| back.of(to) == Some(start))
                && ahead.take(steps.into()).all(|cell| cell != start)
        };
        !ray.minds_walls && (0..forward.next.len()).all(is_straight_from)
    }

    /// Whether no two of the rays take the same step.
    pub fn are_distinct(&self, rays: &[Ray]) -> bool {
        let agree = |first: &Ray, second: &Ray| {
            let mut steps = self[first.dir].next.iter().zip(self[second.dir].next.iter());
            steps.any(|(ours, theirs)| ours.is_some() && ours == theirs)
        };
        (0..rays.len()).all(|last| !rays[..last].iter().any(|ray| agree(ray, &rays[last])))
    }
}
