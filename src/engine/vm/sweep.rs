//! The set operations along a list of rays, prepared for one width of bitboard. They give what
//! [`Directions`] gives, and leave to it the boards that wrap, bend or have walls.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::bits::{Bits, Cell};
use crate::rules::direction::{Directions, Ray};

#[derive(Debug)]
pub struct Sweep<B> {
    rays: Vec<Ray>,
    span: usize,
    has_walls: bool,
    /// One step along any of the rays, as masks and shifts.
    steps: Vec<(B, i32)>,
    /// Empty unless every ray is a single shift.
    lines: Vec<Line<B>>,
    /// By cell, and then by line: all that it passes from there.
    beams: OnceLock<Vec<B>>,
    neighbours: OnceLock<Vec<SmallVec<[u16; 8]>>>,
    /// By length, from two.
    rows: [OnceLock<Option<Vec<B>>>; 4],
}

#[derive(Debug)]
struct Line<B> {
    by: i32,
    range: u16,
    /// The cells from which there is a step, and those to which there is.
    from: B,
    to: B,
    /// By length: where a row of it can start.
    starts: Vec<B>,
}

/// On a wide board, a flood from so few cells goes quicker cell by cell.
const FEW_SEEDS: u32 = 8;
/// So few rows are quicker to try one by one than to find along lines that bend.
const FEW_ROWS: usize = 200;

impl<B: Bits> Line<B> {
    fn new(directions: &Directions, ray: &Ray) -> Option<Self> {
        let [(from, by)] = &directions[ray.dir].shifts[..] else { return None };
        let (from, by) = (B::narrow(from), Some(*by).filter(|&by| by != 0)?);
        let longer = |&starts: &B| Some(from & (starts & from.shifted(by)).shifted(-by));
        let rows = std::iter::successors(Some(!B::EMPTY), longer).take_while(|it| it.any());
        let starts = [B::EMPTY].into_iter().chain(rows).collect();
        Some(Line { by, range: ray.range, from, to: from.shifted(by), starts })
    }

    #[inline(always)]
    fn forward(&self, cells: B) -> B {
        (cells & self.from).shifted(self.by)
    }

    #[inline(always)]
    fn back(&self, cells: B) -> B {
        (cells & self.to).shifted(-self.by)
    }

    /// The first cells of the rows of `length` in `of`. Each round doubles the length.
    #[inline(always)]
    fn row_starts(&self, of: B, length: i32) -> B {
        let Some(&starts) = self.starts.get(length as usize) else { return B::EMPTY };
        let (mut rows, mut known) = (of, 1);
        while known * 2 < length {
            rows &= rows.shifted(-self.by * known);
            known *= 2;
        }
        rows & rows.shifted(-self.by * (length - known)) & starts
    }

    /// A beam as far as the first of `stops`, with it.
    #[inline(always)]
    fn cut(&self, beam: B, stops: B) -> B {
        let stops = beam & stops;
        beam & if self.by > 0 { stops.through_lowest() } else { stops.down_to_highest() }
    }
}

#[inline(always)]
fn step<B: Bits>(steps: &[(B, i32)], from: B) -> B {
    let mut all = B::EMPTY;
    for &(mask, by) in steps {
        all |= (from & mask).shifted(by);
    }
    all
}

fn spread<B: Bits>(steps: &[(B, i32)], [from, through, goal]: [B; 3]) -> B {
    let (mut front, mut open) = (from, through & !from);
    while front.any() && !(front & through).meets(goal) {
        front = step(steps, front) & open;
        open &= !front;
    }
    through & !open
}

impl<B: Bits> Sweep<B> {
    pub fn new(directions: &Directions, rays: &[Ray], span: usize) -> Self {
        let mut steps: BTreeMap<i32, B> = BTreeMap::new();
        for (mask, by) in rays.iter().flat_map(|ray| &directions[ray.dir].shifts) {
            *steps.entry(*by).or_insert(B::EMPTY) |= B::narrow(mask);
        }
        let lines: Option<Vec<_>> = rays.iter().map(|ray| Line::new(directions, ray)).collect();
        Sweep {
            rays: rays.to_vec(),
            span,
            has_walls: rays.iter().any(|ray| ray.minds_walls),
            steps: steps.into_iter().map(|(by, mask)| (mask, by)).collect(),
            lines: lines.unwrap_or_default(),
            beams: OnceLock::new(),
            neighbours: OnceLock::new(),
            rows: Default::default(),
        }
    }

    pub fn rays(&self) -> &[Ray] {
        &self.rays
    }

    #[inline(always)]
    fn beams(&self, cell: Cell) -> impl Iterator<Item = (&Line<B>, &B)> {
        let beams = self.beams.get_or_init(|| self.all_beams());
        self.lines.iter().zip(&beams[cell * self.lines.len()..])
    }

    #[cold]
    fn all_beams(&self) -> Vec<B> {
        let beam = |cell, line: &Line<B>| {
            let next = |&cell: &Cell| line.from.has(cell).then(|| (cell as i32 + line.by) as Cell);
            B::of(std::iter::successors(next(&cell), next).take(line.range.into()))
        };
        let beams = |cell| self.lines.iter().map(move |line| beam(cell, line));
        (0..self.span).flat_map(beams).collect()
    }

    /// One step along each ray, whatever its range.
    #[inline(always)]
    pub fn step(&self, directions: &Directions, from: B, occupied: B) -> B {
        if self.has_walls {
            return self.step_between_walls(directions, from, occupied);
        }
        step(&self.steps, from)
    }

    #[inline(never)]
    fn step_between_walls(&self, directions: &Directions, from: B, occupied: B) -> B {
        self.rays.iter().fold(B::EMPTY, |all, ray| all | directions.step(ray, from, occupied))
    }

    pub fn reach(&self, directions: &Directions, from: B, through: B, occupied: B) -> B {
        if self.lines.is_empty() || self.has_walls {
            return directions.reach(from, &self.rays, through, occupied);
        }
        let mut all = B::EMPTY;
        if from.is_single() {
            for (line, &beam) in self.beams(from.first()) {
                all |= line.cut(beam, !through);
            }
            return all;
        }
        for line in &self.lines {
            let mut front = from;
            for _ in 0..line.range {
                front = line.forward(front);
                all |= front;
                front &= through;
                if front.is_empty() {
                    break;
                }
            }
        }
        all
    }

    /// It may stop as soon as it meets `goal`.
    pub fn flood(&self, directions: &Directions, [from, through, goal]: [B; 3], occupied: B) -> B {
        if self.has_walls {
            return self.flood_between_walls(directions, [from, through, goal], occupied);
        }
        if B::WORDS > 2 && from.count() <= FEW_SEEDS {
            return self.flood_by_cell(directions, from, through, goal);
        }
        spread(&self.steps, [from, through, goal])
    }

    fn flood_between_walls(
        &self,
        directions: &Directions,
        [from, through, goal]: [B; 3],
        occupied: B,
    ) -> B {
        let mut steps = SmallVec::<[(B, i32); 6]>::new();
        for ray in &self.rays {
            let direction = &directions[ray.dir];
            let walled = if ray.minds_walls { direction.walled(occupied) } else { B::EMPTY };
            steps
                .extend(direction.shifts.iter().map(|(mask, by)| (B::narrow(mask) & !walled, *by)));
        }
        spread(&steps, [from, through, goal])
    }

    fn flood_by_cell(&self, directions: &Directions, from: B, through: B, goal: B) -> B {
        let neighbours = self.neighbours.get_or_init(|| {
            let of =
                |cell: Cell| self.rays.iter().filter_map(move |it| directions[it.dir].next[cell]);
            (0..self.span).map(|cell| of(cell).collect()).collect()
        });
        let mut open = through & !from;
        let mut pending: SmallVec<[u16; 64]> = from.cells().map(|cell| cell as u16).collect();
        while let Some(cell) = pending.pop() {
            for &next in &neighbours[usize::from(cell)] {
                if open.has(next.into()) {
                    open.take_out(next.into());
                    if goal.has(next.into()) {
                        return through & !open;
                    }
                    pending.push(next);
                }
            }
        }
        through & !open
    }

    pub fn flanked(&self, directions: &Directions, victims: B, near: B, far: B) -> B {
        // A beam is cut at its range, and so has no room for the far end of the longest row.
        let is_whole = |line: &Line<B>| usize::from(line.range) + 2 >= line.starts.len();
        if self.lines.is_empty() || victims.meets(near | far) {
            return directions.flanked(victims, near, far, &self.rays);
        }
        let mut flanked = B::EMPTY;
        if near.is_single() && self.lines.iter().all(is_whole) {
            for (line, &beam) in self.beams(near.first()) {
                let row = line.cut(beam, !victims);
                flanked |= if row.meets(far) { row } else { B::EMPTY };
            }
            return flanked & victims;
        }
        for line in &self.lines {
            let mut front = line.forward(near) & victims;
            for length in 1..=line.range {
                if front.is_empty() {
                    break;
                }
                front = line.forward(front);
                let mut row = front & far;
                for _ in 0..if row.any() { length } else { 0 } {
                    row = line.back(row);
                    flanked |= row;
                }
                front &= victims;
            }
        }
        flanked
    }

    pub fn flanking(&self, directions: &Directions, victims: B, far: B) -> B {
        if self.lines.is_empty() {
            return directions.flanking(victims, far, &self.rays);
        }
        let mut flanking = B::EMPTY;
        for line in &self.lines {
            let mut front = line.back(far) & victims;
            for _ in 0..line.range {
                front = line.back(front);
                flanking |= front;
                front &= victims & !far;
                if front.is_empty() {
                    break;
                }
            }
        }
        flanking
    }

    pub fn rows(&self, directions: &Directions, of: B, length: u16) -> B {
        let mut rows = B::EMPTY;
        if self.lines.is_empty() {
            let Some(all) = self.all_rows(directions, length) else {
                return directions.rows(of, length, &self.rays);
            };
            for &row in all {
                rows |= if row.within(of) { row } else { B::EMPTY };
            }
        }
        for line in &self.lines {
            let mut row = line.row_starts(of, length.into());
            for _ in 0..if row.any() { length } else { 0 } {
                rows |= row;
                row = line.forward(row);
            }
        }
        rows
    }

    pub fn gaps(&self, directions: &Directions, of: B, length: u16) -> B {
        let Some(all) = self.lines.is_empty().then(|| self.all_rows(directions, length)).flatten()
        else {
            return directions.gaps(of, length, &self.rays);
        };
        let mut gaps = B::EMPTY;
        for &row in all {
            let lacking = row & !of;
            let wanted = if lacking.any() { lacking } else { row };
            gaps |= if lacking.without_first().is_empty() { wanted } else { B::EMPTY };
        }
        gaps
    }

    /// Every row of a length that the board has room for, if they are few and each step can be undone.
    #[inline(always)]
    fn all_rows(&self, directions: &Directions, length: u16) -> Option<&[B]> {
        let list = || {
            let mut rows = Vec::new();
            for (ray, start) in
                self.rays.iter().flat_map(|ray| (0..self.span).map(move |it| (ray, it)))
            {
                let next = |&cell: &Cell| directions[ray.dir].of(cell);
                if next(&start).is_some_and(|next| directions[ray.back].of(next) != Some(start)) {
                    return None;
                }
                let row: Vec<_> =
                    std::iter::successors(Some(start), next).take(length.into()).collect();
                rows.extend(
                    (row.len() == usize::from(length))
                        .then(|| B::of(row))
                        .filter(|it| !rows.contains(it)),
                );
            }
            Some(rows).filter(|rows| rows.len() <= FEW_ROWS)
        };
        self.rows.get(usize::from(length).checked_sub(2)?)?.get_or_init(list).as_deref()
    }

    #[inline(always)]
    pub fn has_row(&self, directions: &Directions, of: B, length: u16) -> bool {
        if self.lines.is_empty() {
            return self.rows(directions, of, length).any();
        }
        let mut starts = B::EMPTY;
        for line in &self.lines {
            starts |= line.row_starts(of, length.into());
        }
        starts.any()
    }
}
