//! The numbered squares of draughts, and its way to write a move.

use crate::bits::{Bits, Cell, CellSet};
use crate::decision::Part;
use crate::equipment::board::{Board, Facing, is_dark};
use crate::equipment::geometry::Geometry;
use crate::equipment::piece::Kind;
use crate::equipment::{Equipment, Player};
use crate::text;

/// The squares of one colour, in the order of their numbers: as White reads a page.
pub struct Numbering(Vec<Cell>);

/// Which of two players is White. It is the first, unless their names say otherwise.
pub fn white(equipment: &Equipment) -> Player {
    let is = |player: Player, name: &str| text::fold(equipment.owner_name(player)) == name;
    let is_second = is(1, "white") || is(0, "black");
    Player::from(equipment.players.len() > 1 && is_second)
}

/// The colour of some squares of a plain grid, if they have only one.
fn sole_colour(board: &Board, cells: CellSet) -> Option<bool> {
    let mut colours = cells.cells().map(|cell| is_dark(board.coord(cell)));
    let first = colours.next().filter(|_| board.geometry == Geometry::Grid && !board.hex)?;
    colours.all(|colour| colour == first).then_some(first)
}

/// Whether it has squares of one colour only, so that even named ones are written as in draughts.
pub fn is_chequered(board: &Board) -> bool {
    sole_colour(board, board.cells).is_some()
}

impl Numbering {
    /// A board may have both colours, if all pieces are set up on one.
    pub fn of(equipment: &Equipment) -> Option<Self> {
        let board = &equipment.board;
        let homes = equipment.kinds.iter().flat_map(|kind| &kind.home);
        let set_up = homes.fold(CellSet::EMPTY, |all, &home| all | home);
        let colour = sole_colour(board, board.cells).or_else(|| sole_colour(board, set_up))?;
        if board.own_names.iter().any(|name| is_number(name)) {
            return None;
        }
        let mut cells: Vec<Cell> =
            board.cells.cells().filter(|&cell| is_dark(board.coord(cell)) == colour).collect();
        cells.sort_by_key(|&cell| (-board.coord(cell).1, board.coord(cell).0));
        // Not every language says which way a player faces.
        let white = white(equipment);
        let has_top = |kind: &Kind| {
            cells.first().is_some_and(|&top| kind.home.get(white).is_some_and(|home| home.has(top)))
        };
        let facing = equipment.players[white].facing;
        if facing.map_or(equipment.kinds.iter().any(has_top), |facing| facing == Facing::DOWN) {
            cells.reverse();
        }
        Some(Numbering(cells))
    }

    pub fn number(&self, cell: Cell) -> Option<usize> {
        self.0.iter().position(|&other| other == cell).map(|place| place + 1)
    }

    /// The squares from one to another, unless that is backwards.
    pub fn range(&self, [first, last]: [Cell; 2]) -> Option<Vec<Cell>> {
        let range = self.0.get(self.number(first)? - 1..self.number(last)?)?;
        (!range.is_empty()).then(|| range.to_vec())
    }

    /// The square of a number, or why there is none.
    pub fn cell(&self, number: &str) -> Result<Cell, String> {
        let place = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        place.and_then(|place| self.0.get(place).copied()).ok_or_else(|| {
            let (number, last) = (text::excerpt(number), self.0.len());
            format!("there is no square {number}: they are numbered from 1 to {last}")
        })
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|digit| digit.is_ascii_digit())
}

/// The squares in text such as `32-28`, `28x19x10!` or `c3:e5`.
pub fn squares(text: &str) -> Vec<&str> {
    let text = text.trim_end_matches(['!', '?', '*', '+', '#']);
    text.split(['-', '–', 'x', 'X', '×', ':']).map(str::trim).collect()
}

/// The texts of one piece's move, which may be in several parts: by its ends, and by its whole route.
pub fn texts(parts: &[Part], name: impl Fn(Cell) -> Option<String>) -> Vec<String> {
    let mut route: Vec<Cell> = Vec::new();
    for part in parts {
        match part {
            Part::Travel { from, to, via, .. }
                if route.pop().is_none_or(|at| at == from.anchor) =>
            {
                route.extend([&[from.anchor], &via[..], &[to.anchor]].concat());
            }
            _ => return Vec::new(),
        }
    }
    let [first, .., last] = route[..] else { return Vec::new() };
    let sign = if parts.iter().any(|part| part.victims().any()) { "x" } else { "-" };
    let text = |route: &[Cell]| {
        Some(route.iter().map(|&cell| name(cell)).collect::<Option<Vec<_>>>()?.join(sign))
    };
    [text(&[first, last]), text(&route)].into_iter().flatten().collect()
}
