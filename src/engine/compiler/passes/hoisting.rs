//! Moves a `require` up to the choice before it, where it may become a mask.

use std::cell::OnceCell;

use super::changes::Changes;
use super::masks::reads;
use crate::rules::Rules;
use crate::rules::core::{Cells, Effect, FIRST_NAMED, Number, Rule, Test, VARS, Var};
use crate::rules::direction::Ray;
use crate::rules::walk::Part;

/// The most parts that a test may come to have. Whatever it takes in is worked out twice.
const SIZE: usize = 60;

pub fn hoist_tests(rules: &Rules, turn: &Rule) -> Rule {
    let turn = turn.mapped(&|rule| match rule {
        Rule::If(cases, span) => match &cases[..] {
            [(test, Rule::Require(then, why, _))] => {
                Rule::Require(Test::one_of([!test.clone(), then.clone()]), why.clone(), span)
            }
            _ => Rule::If(cases, span),
        },
        Rule::Sequence(mut steps) => {
            for place in 0..steps.len() {
                if let Some((earlier, require)) = hoisted(rules, &steps[..=place]) {
                    steps[place] = require;
                    steps[earlier..=place].rotate_right(1);
                }
            }
            Rule::Sequence(steps)
        }
        other => other,
    });
    // A name that has been written out may be needed no more.
    let known = [const { OnceCell::new() }; VARS];
    let is_read = |var: Var| *known[var].get_or_init(|| turn.has_step(&|step| reads(step, var)));
    turn.mapped(&|rule| match rule {
        Rule::Do(Effect::Bind(var @ FIRST_NAMED.., _), _) if !is_read(var) => Rule::NOTHING,
        other => other,
    })
}

/// The last of some steps as it is at an earlier place, if it is a `require` that can go there.
fn hoisted(rules: &Rules, steps: &[Rule]) -> Option<(usize, Rule)> {
    let (Rule::Require(test, why, span), earlier) = steps.split_last()? else { return None };
    let (mut test, mut first) = (test.clone(), None);
    for (place, step) in earlier.iter().enumerate().rev().take(SIZE) {
        match step {
            Rule::Require(..) => {}
            Rule::Do(effect, _) => {
                (test, first) = (before(rules, (step, effect), &test)?, Some(place))
            }
            _ => {
                let chooses =
                    |it: &Rule| matches!(it, Rule::Place(_) | Rule::Travel(_) | Rule::Choose(_));
                let first = first.filter(|_| step.has_step(&chooses))?;
                return Some((first, Rule::Require(test, why.clone(), *span)));
            }
        }
    }
    None
}

/// What holds before a step exactly if `test` holds after it.
fn before(rules: &Rules, (step, effect): (&Rule, &Effect), test: &Test) -> Option<Test> {
    let is_spared = match effect {
        Effect::Bind(..) | Effect::BindNumber(..) | Effect::Follow(..) | Effect::Say(_) => true,
        // These leave every name as it is.
        Effect::Convert(..) | Effect::Change(..) | Effect::Fill(..) | Effect::Count(..) => {
            Changes::of_turn(rules, step).spare(rules, Part::Test(test))
        }
        _ => false,
    };
    let test = is_spared.then(|| Substitution(Some(effect)).test(test))??;
    Some(test).filter(|test| Part::Test(test).measure().0 <= SIZE)
}

/// Writes out what a step names, in values that are of the cheap sorts that masks and provisos know.
#[derive(Clone, Copy)]
struct Substitution<'a>(Option<&'a Effect>);

impl Substitution<'_> {
    fn test(self, test: &Test) -> Option<Test> {
        let all = |tests: &[Test]| tests.iter().map(|it| self.test(it)).collect::<Option<Vec<_>>>();
        Some(match test {
            Test::Const(_) => test.clone(),
            Test::Not(inner) => !self.test(inner)?,
            Test::And(tests) => Test::all(all(tests)?),
            Test::Or(tests) => Test::one_of(all(tests)?),
            Test::Any(cells) => Test::any(self.cells(cells)?),
            Test::Within(pair) => Test::Within(self.sets(pair)?),
            Test::Compare(comparison, pair) => {
                match (self.number(&pair[0])?, self.number(&pair[1])?) {
                    // A test that has been named is kept as a number.
                    (Number::When(named), bound @ Number::Const(_))
                        if named.1 == Number::Const(1) =>
                    {
                        let holds =
                            |value| Number::Const(value).compare(*comparison, bound.clone());
                        Test::one_of([
                            Test::all([named.0.clone(), holds(1)]),
                            Test::all([!named.0, holds(0)]),
                        ])
                    }
                    (left, right) => left.compare(*comparison, right),
                }
            }
            _ => return None,
        })
    }

    fn number(self, number: &Number) -> Option<Number> {
        Some(match (number, self.0) {
            (Number::Var(var), Some(Effect::BindNumber(named, value))) if var == named => {
                Substitution(None).number(value)?
            }
            (Number::Const(_) | Number::Var(_) | Number::Counter(_), _) => number.clone(),
            (Number::Squares(cells), _) => Number::Squares(self.cells(cells)?),
            (Number::Pieces(cells), _) => Number::Pieces(self.cells(cells)?),
            (Number::When(pair), _) => self.number(&pair.1)?.when(self.test(&pair.0)?),
            _ => return None,
        })
    }

    fn sets<const N: usize>(self, sets: &[Cells; N]) -> Option<Box<[Cells; N]>> {
        sets.iter().map(|it| self.cells(it)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn cells(self, cells: &Cells) -> Option<Cells> {
        let open = |rays: &Vec<Ray>| rays.iter().all(|it| !it.minds_walls).then(|| rays.clone());
        Some(match cells {
            Cells::Var(var) => match self.0 {
                Some(Effect::Bind(named, value)) if var == named => {
                    Substitution(None).cells(value)?
                }
                _ => cells.clone(),
            },
            Cells::Const(_) | Cells::Layer(_) | Cells::Attacked(_) => cells.clone(),
            Cells::Union(parts) => {
                Cells::Union(parts.iter().map(|it| self.cells(it)).collect::<Option<_>>()?)
            }
            Cells::And(pair) => Cells::And(self.sets(pair)?),
            Cells::Minus(pair) => Cells::Minus(self.sets(pair)?),
            Cells::Whole(inner) => Cells::Whole(Box::new(self.cells(inner)?)),
            Cells::Reach(sets, rays) => Cells::Reach(self.sets(sets)?, open(rays)?),
            Cells::Flanked(sets, rays) => Cells::Flanked(self.sets(sets)?, open(rays)?),
            Cells::Rows(of, length, rays) => {
                Cells::Rows(Box::new(self.cells(of)?), *length, open(rays)?)
            }
            _ => return None,
        })
    }
}
