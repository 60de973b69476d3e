//! Turns a test on one square into the set of the squares that pass it.

use crate::bits::{Bits, CellSet};
use crate::rules::core::{Cells, FIRST_NAMED, Test, Var};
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

/// The sets of which this is the intersection.
pub fn conjuncts(cells: &Cells) -> Vec<&Cells> {
    match cells {
        Cells::And(pair) => pair.iter().flat_map(conjuncts).collect(),
        other => vec![other],
    }
}

/// A set as some fixed squares, and whatever else it must be within.
pub fn split_fixed(cells: &Cells, board: CellSet) -> (CellSet, Option<Cells>) {
    let (mut fixed, mut rest) = (board, Vec::new());
    for part in conjuncts(cells) {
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
/// that `may_use` allows, and that must be none that read `var`.
pub fn as_mask(
    test: &Test,
    var: Var,
    board: CellSet,
    may_use: &dyn Fn(Part) -> bool,
) -> Option<Cells> {
    let (all, of) = (Cells::constant(board), |test| as_mask(test, var, board, may_use));
    match test {
        _ if may_use(Part::Test(test)) => Some(all.when(test.clone())),
        Test::Not(inner) => Some(all.minus(of(inner)?)),
        Test::And(tests) => tests.iter().map(of).try_fold(all, |all, one| Some(all.and(one?))),
        Test::Or(tests) => tests.iter().map(of).collect::<Option<Vec<_>>>().map(Cells::union),
        Test::Any(cells) => cut_from(cells, var, board, may_use),
        Test::Within(pair) if may_use(Part::Cells(&pair[1])) => {
            let inner = cut_from(&pair[0], var, board, may_use)?;
            Some(Cells::union([all.minus(inner), pair[1].clone()]))
        }
        _ => None,
    }
}

/// The set that `var` must be cut down to, to give `cells`.
fn cut_from(
    cells: &Cells,
    var: Var,
    board: CellSet,
    may_use: &dyn Fn(Part) -> bool,
) -> Option<Cells> {
    let (cut, usable) =
        (|cells| cut_from(cells, var, board, may_use), |cells| may_use(Part::Cells(cells)));
    match cells {
        Cells::Var(other) if *other == var => Some(Cells::constant(board)),
        Cells::And(pair) if usable(&pair[1]) => Some(cut(&pair[0])?.and(pair[1].clone())),
        Cells::And(pair) if usable(&pair[0]) => Some(cut(&pair[1])?.and(pair[0].clone())),
        Cells::Minus(pair) if usable(&pair[1]) => Some(cut(&pair[0])?.minus(pair[1].clone())),
        _ => None,
    }
}
