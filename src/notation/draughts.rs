//! The numbered squares of draughts, and its way to write a move.

use crate::bits::{Bits, Cell};
use crate::decision::Part;
use crate::equipment::board::{Facing, is_dark};
use crate::equipment::geometry::Geometry;
use crate::equipment::{Equipment, Player};
use crate::text;

/// The squares of a board of one colour, in the order of their numbers: as White reads a page.
pub struct Numbering(Vec<Cell>);

/// Which of two players is White. It is the first, unless their names say otherwise.
pub fn white(equipment: &Equipment) -> Player {
    let is = |player: Player, name: &str| text::fold(equipment.owner_name(player)) == name;
    let is_second = is(1, "white") || is(0, "black");
    Player::from(equipment.players.len() > 1 && is_second)
}

impl Numbering {
    pub fn of(equipment: &Equipment) -> Option<Self> {
        let board = &equipment.board;
        let mut cells: Vec<Cell> = board.cells.cells().collect();
        let is_chequered = board.geometry == Geometry::Grid
            && !board.hex
            && !board.has_own_names()
            && cells.is_sorted_by(|&a, &b| is_dark(board.coord(a)) == is_dark(board.coord(b)));
        if !is_chequered {
            return None;
        }
        cells.sort_by_key(|&cell| (-board.coord(cell).1, board.coord(cell).0));
        if equipment.players[white(equipment)].facing == Some(Facing::DOWN) {
            cells.reverse();
        }
        Some(Numbering(cells))
    }

    pub fn number(&self, cell: Cell) -> usize {
        self.0.iter().position(|&other| other == cell).map_or(0, |place| place + 1)
    }

    /// The squares from one to another, unless that is backwards.
    pub fn range(&self, [first, last]: [Cell; 2]) -> Option<Vec<Cell>> {
        let range = self.0.get(self.number(first) - 1..self.number(last))?;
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

/// The texts of one piece's move: by its ends, and then by its whole route.
pub fn texts(parts: &[Part], name: impl Fn(Cell) -> String) -> Vec<String> {
    let [Part::Travel { from, to, via, victims, .. }] = parts else { return Vec::new() };
    let text = |via: &[Cell]| {
        let route = [&[from.anchor], via, &[to.anchor]].concat();
        route.into_iter().map(&name).collect::<Vec<_>>().join(if victims.any() { "x" } else { "-" })
    };
    vec![text(&[]), text(via)]
}
