//! Builds the board, and its lines if it has any.

use super::scope::Scope;
use super::{Lowered, Lowerer, pick};
use crate::bits::{Bits, Cell, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::equipment::board::{Board, Track, is_dark};
use crate::primitives::{self, Coord};
use crate::rules::direction::Directions;
use crate::syntax::ast::{Dimensions, Expr, ExprKind, Name, StatementKind};
use crate::{limits, text};

/// Straight lines of one slope share a pair of tracks; each line that bends takes a pair.
const TRACKS: usize = 128;

impl Lowerer<'_> {
    pub fn board(&mut self) -> Lowered<()> {
        let Some((written, span)) = self.each(pick!(StatementKind::Board(board) => board)).next()
        else {
            return Err(Problem::Missing("board")
                .at(Span::default())
                .hint("add a line such as `board 8x8`"));
        };
        let side = written
            .hexagon
            .as_ref()
            .map(|side| {
                self.fixed_number(
                    side,
                    &Scope::fixed(),
                    "a hexagon's side",
                    1,
                    limits::BOARD_SIDE / 2,
                )
            })
            .transpose()?;
        let (width, height) = match (&written.dimensions, side) {
            (Some(dimensions), _) => self.dimensions(dimensions, "a side of the board")?,
            (None, side) => side.map_or((1, 1), |side| (2 * side - 1, 2 * side - 1)),
        };
        let mut board = Board::full(width, height);
        (board.hex, board.wraps_files, board.wraps_ranks) =
            (written.hex, written.wraps_files, written.wraps_ranks);
        self.change_board(board);
        let mut kept = self.rules.board.select(|(file, rank)| {
            (!written.dark || is_dark((file, rank)))
                && side.is_none_or(|side| (side - 1..=3 * (side - 1)).contains(&(file + rank)))
        });
        for squares in &written.only {
            kept &= self.fixed_cells(squares, &Scope::fixed(), "the board")?;
        }
        for squares in &written.without {
            kept &= !self.fixed_cells(squares, &Scope::fixed(), "the board")?;
        }
        self.keep_cells(kept, span)?;
        self.lines(span)
    }

    /// Cell numbers change with the board, so all that was worked out in the old ones goes.
    fn change_board(&mut self, board: Board) {
        self.rules.board = board;
        self.rules.directions = Directions::default();
        self.known.clear();
    }

    fn keep_cells(&mut self, kept: CellSet, span: Span) -> Lowered<()> {
        if kept.is_empty() {
            return Err(Problem::NoSquares("this board").at(span));
        }
        let coords: Vec<Coord> = kept.cells().map(|cell| self.rules.board.coord(cell)).collect();
        self.change_board(self.rules.board.clone().keeping(&coords));
        Ok(())
    }

    pub fn dimensions(&mut self, dimensions: &Dimensions, what: &'static str) -> Lowered<Coord> {
        let [width, height] = match &dimensions.height {
            Some(height) => [dimensions.width.clone(), height.clone()],
            None => self.split_dimensions(&dimensions.width).ok_or_else(|| {
                Problem::unsupported("this needs both a width and a height")
                    .at(dimensions.width.span)
                    .hint("write it like `8x8`, or with options `files x ranks`")
            })?,
        };
        let mut side =
            |side: &Expr| self.fixed_number(side, &Scope::fixed(), what, 1, limits::BOARD_SIDE);
        Ok((side(&width)?, side(&height)?))
    }

    /// Reads `filesxranks` or `sizex8`, which the grammar sees as one word.
    fn split_dimensions(&self, word: &Expr) -> Option<[Expr; 2]> {
        let ExprKind::Name(word) = &*word.kind else { return None };
        let side = |range: std::ops::Range<usize>| {
            let (written, span) = (&word.text[range.clone()], word.span.part(range));
            let name = Name { text: written.into(), key: text::fold(written), span };
            let kind = written.parse().ok().map(ExprKind::Number).or_else(|| {
                self.is_declared(&name, &Scope::fixed()).then_some(ExprKind::Name(name))
            })?;
            Some(Expr { kind: Box::new(kind), span })
        };
        word.text
            .match_indices(['x', 'X'])
            .take(8)
            .find_map(|(at, _)| Some([side(0..at)?, side(at + 1..word.text.len())?]))
    }

    /// On a board with lines, the points are the squares that some line passes through.
    fn lines(&mut self, board_span: Span) -> Lowered<()> {
        let mut lines: Vec<(Vec<Coord>, Span)> = Vec::new();
        for ((steps, on), span) in self.each(pick!(StatementKind::Lines(steps, on) => (steps, on)))
        {
            let on = on.as_ref().map_or(Ok(self.rules.board.cells), |on| {
                self.fixed_cells(on, &Scope::fixed(), "a line")
            })?;
            for (dir, _) in self.bare_steps(steps, None)? {
                let (board, step) = (&self.rules.board, &self.rules.directions[dir]);
                lines.extend(on.cells().filter_map(|from| {
                    Some((vec![board.coord(from), board.coord(step.of(from)?)], span))
                }));
                self.spend(on.count() as usize, span)?;
            }
        }
        for (written, span) in self.each(pick!(StatementKind::Line(lines) => lines)) {
            for points in written {
                lines.push((self.line(points)?, span));
            }
        }
        if lines.is_empty() {
            return Ok(());
        }
        if self.rules.board.wraps() != (false, false) {
            return Err(Problem::unsupported("a board of lines cannot wrap")
                .at(board_span)
                .hint("end a line where it began to make it a loop"));
        }
        let points = lines
            .iter()
            .flat_map(|(points, _)| points)
            .filter_map(|&point| self.rules.board.at(point));
        self.keep_cells(CellSet::of(points), board_span)?;
        let mut slopes = Vec::new();
        for (points, span) in lines {
            lay_line(&mut self.rules.board, &mut slopes, points);
            if self.rules.board.tracks.len() > TRACKS {
                return Err(Problem::Limit {
                    what: "the number of slopes and bent lines",
                    limit: TRACKS / 2,
                }
                .at(span));
            }
        }
        Ok(())
    }

    fn line(&self, points: &[(Coord, Span)]) -> Lowered<Vec<Coord>> {
        if points.len() < 2 {
            return Err(Problem::unsupported("a line needs two points or more")
                .at(points[0].1)
                .hint("put spaces between a line's points, and commas between lines"));
        }
        for (index, &(point, span)) in points.iter().enumerate() {
            self.rules.board.at(point).ok_or_else(|| self.off_board(span))?;
            let closes_loop = index + 1 == points.len() && index > 2;
            if points[usize::from(closes_loop)..index].iter().any(|&(earlier, _)| earlier == point)
            {
                let problem = Problem::unsupported(format!(
                    "this line passes through {} twice",
                    primitives::square_name(point)
                ));
                return Err(problem.at(span).hint("only a loop's last point may repeat its first"));
            }
        }
        Ok(points.iter().map(|&(point, _)| point).collect())
    }
}

/// Adds a line to the tracks of its slope, or to a new pair if it bends or they are taken.
fn lay_line(board: &mut Board, slopes: &mut Vec<Option<Coord>>, mut points: Vec<Coord>) {
    if points[0] > points[1] {
        points.reverse();
    }
    let step = |pair: &[Coord]| (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
    let parallel = |a: Coord, b: Coord| a.0 * b.1 == a.1 * b.0 && a.0 * b.0 + a.1 * b.1 > 0;
    let slope = Some(step(&points))
        .filter(|&first| points.windows(2).all(|pair| parallel(first, step(pair))));
    let cells: Vec<Cell> = points.iter().filter_map(|&point| board.at(point)).collect();
    let free =
        |track: &Track, from: Cell, to: Cell| track[from].is_none_or(|next| Cell::from(next) == to);
    let shared = (0..slopes.len()).find(|&pair| {
        let (forward, back) = (&board.tracks[2 * pair], &board.tracks[2 * pair + 1]);
        slopes[pair].zip(slope).is_some_and(|(known, slope)| parallel(known, slope))
            && cells
                .windows(2)
                .all(|link| free(forward, link[0], link[1]) && free(back, link[1], link[0]))
    });
    let pair = shared.unwrap_or_else(|| {
        slopes.push(slope);
        board.tracks.extend(vec![vec![None; board.span()]; 2]);
        slopes.len() - 1
    });
    for link in cells.windows(2) {
        board.tracks[2 * pair][link[0]] = Some(link[1] as u16);
        board.tracks[2 * pair + 1][link[1]] = Some(link[0] as u16);
    }
}
