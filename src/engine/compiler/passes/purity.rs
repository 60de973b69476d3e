//! Finds the values that follow from one set, and from nothing else in a position.

use crate::rules::Rules;
use crate::rules::core::{Cells, Number, Test};
use crate::rules::direction::Ray;
use crate::rules::walk::Part;

/// The most parts that such a value may have.
const SMALL: usize = 400;

/// Whether a set is only some layers, within fixed squares.
pub fn is_layers(cells: &Cells) -> bool {
    let parts = cells.conjuncts();
    parts.iter().all(|it| matches!(it, Cells::Layer(_) | Cells::Const(_)))
        && parts.iter().any(|it| matches!(it, Cells::Layer(_)))
}

/// The variable or the layers that a value follows from, and how many parts it has.
pub fn source_of<'c>(rules: &Rules, part: Part<'c>) -> Option<(&'c Cells, usize)> {
    // The least that it can be said to follow from changes least often.
    [true, false].into_iter().find_map(|is_masked| {
        let mut search = Search { rules, is_masked, source: None, size: 0 };
        search.is_pure(part).then_some(())?;
        Some((search.source?, search.size))
    })
}

struct Search<'r, 'c> {
    rules: &'r Rules,
    /// The fixed squares that layers are within count as part of the source.
    is_masked: bool,
    source: Option<&'c Cells>,
    size: usize,
}

impl<'c> Search<'_, 'c> {
    fn is_pure(&mut self, part: Part<'c>) -> bool {
        self.size += 1;
        let is_open = |rays: &[Ray]| rays.iter().all(|ray| !ray.minds_walls);
        let is_pure = match part {
            Part::Cells(cells @ (Cells::Var(_) | Cells::Layer(_))) => {
                return *self.source.get_or_insert(cells) == cells;
            }
            Part::Cells(cells @ Cells::And(_)) if self.is_masked && is_layers(cells) => {
                return *self.source.get_or_insert(cells) == cells;
            }
            Part::Cells(Cells::Reach(_, rays) | Cells::Flood(_, rays)) => is_open(rays),
            Part::Cells(Cells::Ahead(ahead)) => {
                let is_short = |steps: &Number| matches!(steps, Number::Const(..64));
                !self.rules.board.has_edges() && ahead.steps.as_ref().is_none_or(is_short)
            }
            Part::Cells(cells) => matches!(
                cells,
                Cells::Const(_)
                    | Cells::Union(_)
                    | Cells::And(_)
                    | Cells::Minus(_)
                    | Cells::Spread(..)
                    | Cells::When(_)
                    | Cells::Nth(..)
                    | Cells::Rows(..)
            ),
            Part::Number(Number::Groups(_, rays)) => is_open(rays),
            Part::Number(Number::Pieces(_)) => self.rules.layers.anchors.is_none(),
            Part::Number(number) => matches!(
                number,
                Number::Const(_)
                    | Number::Squares(_)
                    | Number::Arithmetic(..)
                    | Number::Extreme { .. }
                    | Number::When(_)
                    | Number::Nth(..)
                    | Number::Index(..)
            ),
            Part::Test(test) => matches!(
                test,
                Test::Const(_)
                    | Test::Any(_)
                    | Test::Within(_)
                    | Test::Compare(..)
                    | Test::Not(_)
                    | Test::And(_)
                    | Test::Or(_)
            ),
        };
        is_pure && self.size <= SMALL && part.children().into_iter().all(|it| self.is_pure(it))
    }
}
