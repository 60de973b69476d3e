//! Divides squares among pieces of one kind.

use super::board::Board;
use super::piece::Kind;
use crate::bits::{Bits, Cell, CellSet};

/// Shapes that turn can be laid in very many ways; the search for one stops after this many.
const ATTEMPTS: u32 = 20_000;

/// The anchors and forms of pieces that cover `squares` exactly. The same squares always give the
/// same answer.
pub fn tile(board: &Board, kind: &Kind, squares: CellSet) -> Option<Vec<(Cell, usize)>> {
    if !kind.is_big() {
        return Some(squares.cells().map(|cell| (cell, 0)).collect());
    }
    let mut laid = Vec::new();
    let divides = (squares.count() as usize).is_multiple_of(kind.forms[0].len());
    (divides && cover(board, kind, squares, &mut laid, &mut { ATTEMPTS })).then_some(laid)
}

fn cover(
    board: &Board,
    kind: &Kind,
    rest: CellSet,
    laid: &mut Vec<(Cell, usize)>,
    attempts: &mut u32,
) -> bool {
    let Some(lowest) = rest.cells().next() else { return true };
    // Only across a seam can the lowest square be other than an anchor.
    let candidates = if board.wraps() == (false, false) { 1 } else { usize::MAX };
    for (form, steps) in kind.forms.iter().enumerate() {
        for &(x, y) in steps.iter().take(candidates) {
            let Some(anchor) = board.offset(lowest, (-x, -y), board.wraps()) else { continue };
            *attempts = attempts.saturating_sub(1);
            if *attempts == 0 {
                return false;
            }
            if let Some(body) = kind.body(board, form, anchor).filter(|body| body.within(rest)) {
                laid.push((anchor, form));
                if cover(board, kind, rest & !body, laid, attempts) {
                    return true;
                }
                laid.pop();
            }
        }
    }
    false
}
