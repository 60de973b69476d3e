//! Turns a test on one square into the set of the squares that pass it.

use super::changes::owner_of;
use crate::bits::{Bits, CellSet};
use crate::primitives::Comparison;
use crate::rules::Rules;
use crate::rules::core::{Cells, FIRST_NAMED, Layers, Number, Rule, Test, Var};
use crate::rules::direction::Ray;
use crate::rules::walk::Part;

/// Whether a value reads a variable. A probe may read any, and an attack any that has no name.
pub fn mentions(part: Part, var: Var) -> bool {
    part.mentions(&|part| match part {
        Part::Cells(Cells::Var(other)) => *other == var,
        Part::Test(Test::Can(_)) => true,
        Part::Test(Test::SafeOn(_)) => var < FIRST_NAMED,
        _ => false,
    })
}

/// Whether one step needs a variable. A throw keeps them all in the position.
pub fn reads(step: &Rule, var: Var) -> bool {
    matches!(step, Rule::Throw(_)) || step.parts().into_iter().any(|part| mentions(part, var))
}

/// A set as some fixed squares, and whatever else it must be within.
pub fn split_fixed(cells: &Cells, board: CellSet) -> (CellSet, Option<Cells>) {
    let (mut fixed, mut rest) = (board, Vec::new());
    for part in cells.conjuncts() {
        match part.as_constant() {
            Some(set) => fixed &= set,
            None => rest.push(part.clone()),
        }
    }
    (fixed, rest.into_iter().reduce(Cells::and).filter(|_| fixed.any()))
}

/// The squares, if `test` asks whether `var` touches some fixed ones.
pub fn touching(test: &Test, var: Var) -> Option<CellSet> {
    let Test::Any(Cells::And(pair)) = test else { return None };
    pair[1].as_constant().filter(|_| pair[0] == Cells::Var(var))
}

/// The squares for which `test` holds if `var` is that one square. The result is made only of parts
/// that `may_use` allows. Rays from `var` become rays back from what they are to find.
pub fn as_mask(
    rules: &Rules,
    test: &Test,
    var: Var,
    may_use: &dyn Fn(Part) -> bool,
) -> Option<Cells> {
    Masker { rules, var, may_use }.test(test)
}

struct Masker<'a> {
    rules: &'a Rules,
    var: Var,
    may_use: &'a dyn Fn(Part) -> bool,
}

impl Masker<'_> {
    fn all(&self) -> Cells {
        Cells::constant(self.rules.board.cells)
    }

    fn is_usable(&self, cells: &Cells) -> bool {
        (self.may_use)(Part::Cells(cells))
    }

    fn test(&self, test: &Test) -> Option<Cells> {
        let (all, of) = (self.all(), |test| self.test(test));
        match test {
            _ if (self.may_use)(Part::Test(test)) => Some(all.when(test.clone())),
            Test::Not(inner) => Some(all.minus(of(inner)?)),
            Test::And(tests) => tests.iter().map(of).try_fold(all, |all, one| Some(all.and(one?))),
            Test::Or(tests) => tests.iter().map(of).collect::<Option<Vec<_>>>().map(Cells::union),
            Test::Any(cells) => self.at_least(1, cells),
            Test::Within(pair) => {
                Some(all.minus(self.at_least(1, &pair[0].clone().minus(pair[1].clone()))?))
            }
            Test::Compare(comparison, pair) => match &**pair {
                [count, Number::Const(bound)] => self.compare(count, *comparison, *bound),
                [Number::Const(bound), count] => self.compare(count, comparison.reversed(), *bound),
                _ => None,
            },
            _ => None,
        }
    }

    fn compare(&self, count: &Number, comparison: Comparison, bound: i32) -> Option<Cells> {
        let cells = match count {
            Number::Squares(cells) => cells,
            Number::Pieces(cells) if self.rules.layers.anchors.is_none() => cells,
            _ => return None,
        };
        let (reaches, passes) =
            (|| self.at_least(bound, cells), || self.at_least(bound.saturating_add(1), cells));
        Some(match comparison {
            Comparison::AtLeast => reaches()?,
            Comparison::More => passes()?,
            Comparison::Equal => reaches()?.minus(passes()?),
            other => self.all().minus(self.compare(count, other.opposite(), bound)?),
        })
    }

    /// The squares for which a set has at least so many.
    fn at_least(&self, least: i32, cells: &Cells) -> Option<Cells> {
        let fixed = |holds: bool| Some(self.all().when(Test::Const(holds)));
        if let Some(set) = cells.as_constant() {
            return fixed(set.count() as i32 >= least);
        }
        let ((found, goal), directions) = (self.split(cells)?, &self.rules.directions);
        let back = |rays: &[Ray]| rays.iter().map(Ray::reversed).collect::<Vec<_>>();
        match found {
            _ if least <= 0 => fixed(true),
            Cells::Reach(sets, rays) if rays.iter().all(|ray| directions.is_straight(ray, 0)) => {
                let is_short = rays.iter().all(|ray| ray.range == 1);
                let through = if is_short { self.all() } else { sets[1].clone() };
                if least == 1 {
                    let is_usable = self.is_usable(&through);
                    return is_usable.then(|| Cells::Reach(Box::new([goal, through]), back(rays)));
                }
                let least = least.min(rays.len() as i32 + 1) as u16;
                (is_short && directions.are_distinct(rays))
                    .then(|| Cells::Crowded(Box::new(goal), least, back(rays)))
            }
            Cells::Flanked(sets, rays) if least == 1 && goal == self.all() => {
                let (victims, far, rays) = match &**sets {
                    [victims, near, far] if *near == Cells::Var(self.var) => {
                        (victims, far, rays.clone())
                    }
                    [victims, near, _] => (victims, near, back(rays)),
                };
                // The two differ on a piece that is both a victim and an end.
                let is_alike = are_apart(self.rules, victims, far)
                    && rays.iter().all(|ray| directions.is_straight(ray, ray.range + 1));
                (is_alike && self.is_usable(victims) && self.is_usable(far))
                    .then(|| Cells::Flanking(Box::new([victims.clone(), far.clone()]), rays))
            }
            Cells::Var(_) if least == 1 => Some(goal),
            Cells::Var(_) => fixed(false),
            _ => None,
        }
    }

    /// A set as `var`, or what rays from it find, and the set that this is cut down to.
    fn split<'c>(&self, cells: &'c Cells) -> Option<(&'c Cells, Cells)> {
        let cut = |part: &'c Cells, by: &Cells, cut: fn(Cells, Cells) -> Cells| {
            let (found, goal) = self.is_usable(by).then(|| self.split(part))??;
            Some((found, cut(goal, by.clone())))
        };
        let var = Cells::Var(self.var);
        let is_found = match cells {
            Cells::And(pair) => {
                return cut(&pair[0], &pair[1], Cells::and)
                    .or_else(|| cut(&pair[1], &pair[0], Cells::and));
            }
            Cells::Minus(pair) => return cut(&pair[0], &pair[1], Cells::minus),
            Cells::Whole(inner) if self.rules.layers.anchors.is_none() => {
                return cut(inner, &Cells::Layer(Layers::OCCUPIED), Cells::and);
            }
            Cells::Reach(sets, _) => sets[0] == var,
            Cells::Flanked(sets, _) => sets[1..].contains(&var),
            other => *other == var,
        };
        is_found.then(|| (cells, self.all()))
    }
}

/// Whether two sets are sure to hold only pieces, of different owners.
pub fn are_apart(rules: &Rules, first: &Cells, second: &Cells) -> bool {
    fn owners(rules: &Rules, cells: &Cells) -> u16 {
        match cells {
            Cells::Layer(layer) => owner_of(rules, *layer).map_or(u16::MAX, |owner| 1 << owner),
            Cells::Union(parts) => parts.iter().fold(0, |all, part| all | owners(rules, part)),
            Cells::And(pair) => owners(rules, &pair[0]) & owners(rules, &pair[1]),
            _ => u16::MAX,
        }
    }
    owners(rules, first) & owners(rules, second) == 0
}
