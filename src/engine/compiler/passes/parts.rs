//! Narrows a loop over the parts of a set to those that can matter.

use super::masks::split_fixed;
use crate::bits::{Bits, CellSet};
use crate::rules::core::{Cells, Number, Test, Var};
use crate::rules::walk::Part;

/// Fixed squares that `var` must meet for `test` to hold, if there are any such.
pub fn support(test: &Test, var: Var, board: CellSet) -> Option<CellSet> {
    let mut squares = CellSet::EMPTY;
    (Missing { var, board, squares: &mut squares }.test(test) == Some(false)).then_some(squares)
}

/// Works values out for a `var` that misses every fixed set that it is compared with, and notes those.
struct Missing<'a> {
    var: Var,
    board: CellSet,
    squares: &'a mut CellSet,
}

impl Missing<'_> {
    fn is_empty(&mut self, cells: &Cells) -> bool {
        let within = self.bound(cells).filter(|&fixed| fixed != self.board);
        within.map(|fixed| *self.squares |= fixed).is_some()
    }

    /// Fixed squares that a set lies within, if it also lies within `var`.
    fn bound(&self, cells: &Cells) -> Option<CellSet> {
        let fixed = |cells| split_fixed(cells, self.board).0;
        match cells {
            Cells::Var(var) if *var == self.var => Some(self.board),
            Cells::And(pair) => (self.bound(&pair[0]).map(|left| left & fixed(&pair[1])))
                .or_else(|| Some(self.bound(&pair[1])? & fixed(&pair[0]))),
            Cells::Minus(pair) => {
                Some(self.bound(&pair[0])? & !pair[1].as_constant().unwrap_or_default())
            }
            _ => None,
        }
    }

    fn number(&mut self, number: &Number) -> Option<i32> {
        match number {
            Number::Const(value) => Some(*value),
            Number::Squares(cells) | Number::Pieces(cells) => self.is_empty(cells).then_some(0),
            Number::Arithmetic(operation, pair) => {
                Some(operation.of(self.number(&pair[0])?, self.number(&pair[1])?))
            }
            Number::When(pair) if self.test(&pair.0) == Some(false) => Some(0),
            Number::When(pair) => self.number(&pair.1).filter(|&value| value == 0),
            _ => None,
        }
    }

    fn test(&mut self, test: &Test) -> Option<bool> {
        match test {
            _ if !super::mentions(Part::Test(test), self.var) => None,
            Test::Any(cells) => self.is_empty(cells).then_some(false),
            Test::Compare(comparison, pair) => {
                Some(comparison.holds(self.number(&pair[0])?, self.number(&pair[1])?))
            }
            Test::And(tests) => {
                tests.iter().any(|test| self.test(test) == Some(false)).then_some(false)
            }
            Test::Or(tests) => {
                tests.iter().all(|test| self.test(test) == Some(false)).then_some(false)
            }
            _ => None,
        }
    }
}
