//! Builds the core's forms, folding constants and flattening nests on the way.

use std::sync::Arc;

use super::core::{Arithmetic, Cells, Effect, Number, Rule, Test};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::Span;
use crate::primitives::Comparison;

impl Cells {
    pub fn constant(set: CellSet) -> Self {
        Cells::Const(Box::new(set))
    }

    pub fn as_constant(&self) -> Option<CellSet> {
        if let Cells::Const(set) = self { Some(**set) } else { None }
    }

    /// The sets of which this is the intersection.
    pub fn conjuncts(&self) -> Vec<&Cells> {
        match self {
            Cells::And(pair) => pair.iter().flat_map(Cells::conjuncts).collect(),
            other => vec![other],
        }
    }

    pub fn is_nothing(&self) -> bool {
        self.as_constant() == Some(CellSet::EMPTY)
    }

    pub fn union(parts: impl IntoIterator<Item = Cells>) -> Self {
        let (mut fixed, mut rest) = (CellSet::EMPTY, Vec::new());
        for part in parts {
            match part {
                Cells::Const(set) => fixed |= *set,
                Cells::Union(inner) => rest.extend(inner),
                other => rest.push(other),
            }
        }
        if fixed.any() || rest.is_empty() {
            rest.push(Cells::constant(fixed));
        }
        if rest.len() == 1 { rest.remove(0) } else { Cells::Union(rest) }
    }

    pub fn and(self, other: Cells) -> Self {
        match (self.as_constant(), other.as_constant()) {
            (Some(left), Some(right)) => Cells::constant(left & right),
            (Some(CellSet::EMPTY), _) | (_, Some(CellSet::EMPTY)) => {
                Cells::constant(CellSet::EMPTY)
            }
            _ if self == other => self,
            _ => Cells::And(Box::new([self, other])),
        }
    }

    pub fn minus(self, other: Cells) -> Self {
        match (self.as_constant(), other.as_constant()) {
            (Some(left), Some(right)) => Cells::constant(left & !right),
            (Some(CellSet::EMPTY), _) | (_, Some(CellSet::EMPTY)) => self,
            _ => Cells::Minus(Box::new([self, other])),
        }
    }

    pub fn nth(place: Number, members: Arc<[CellSet]>) -> Self {
        match place {
            Number::Const(place) => {
                let member =
                    usize::try_from(place).ok().and_then(|it| members.get(it.checked_sub(1)?));
                Cells::constant(member.copied().unwrap_or_default())
            }
            place => Cells::Nth(Box::new(place), members),
        }
    }

    pub fn when(self, test: Test) -> Self {
        match test {
            Test::Const(true) => self,
            Test::Const(false) => Cells::constant(CellSet::EMPTY),
            test => Cells::When(Box::new((test, self))),
        }
    }
}

impl Number {
    pub fn apply(self, operation: Arithmetic, other: Number) -> Self {
        match (self, other) {
            (Number::Const(left), Number::Const(right)) => Number::Const(operation.of(left, right)),
            (Number::Const(0), right) if operation == Arithmetic::Add => right,
            (left, right) => Number::Arithmetic(operation, Box::new([left, right])),
        }
    }

    pub fn sum(parts: impl IntoIterator<Item = Number>) -> Self {
        let mut parts: Vec<Number> = parts.into_iter().collect();
        // A long sum is halved, so that it is not deep.
        if parts.len() > 16 {
            let later = Number::sum(parts.split_off(parts.len() / 2));
            return Number::sum(parts).apply(Arithmetic::Add, later);
        }
        parts.into_iter().fold(Number::Const(0), |sum, part| sum.apply(Arithmetic::Add, part))
    }

    pub fn when(self, test: Test) -> Self {
        match test {
            Test::Const(true) => self,
            Test::Const(false) => Number::Const(0),
            test => Number::When(Box::new((test, self))),
        }
    }

    pub fn compare(self, comparison: Comparison, other: Number) -> Test {
        match (self, other) {
            (Number::Const(left), Number::Const(right)) => {
                Test::Const(comparison.holds(left, right))
            }
            (left, right) => Test::Compare(comparison, Box::new([left, right])),
        }
    }

    pub fn of_test(test: Test) -> Self {
        Number::Const(1).when(test)
    }

    pub fn equals(self, value: usize) -> Test {
        Test::compared(self, value as i32)
    }
}

impl Test {
    pub fn compared(number: Number, value: i32) -> Self {
        number.compare(Comparison::Equal, Number::Const(value))
    }
    pub fn any(cells: Cells) -> Self {
        cells.as_constant().map_or(Test::Any(cells), |set| Test::Const(set.any()))
    }

    pub fn within(inner: Cells, outer: Cells) -> Self {
        match (inner.as_constant(), outer.as_constant()) {
            (Some(inner), Some(outer)) => Test::Const(inner.within(outer)),
            _ => Test::Within(Box::new([inner, outer])),
        }
    }

    pub fn all(tests: impl IntoIterator<Item = Test>) -> Self {
        Self::joined(tests, true, Test::And)
    }

    pub fn one_of(tests: impl IntoIterator<Item = Test>) -> Self {
        Self::joined(tests, false, Test::Or)
    }

    fn joined(
        tests: impl IntoIterator<Item = Test>,
        idle: bool,
        join: fn(Vec<Test>) -> Test,
    ) -> Self {
        let mut tests: Vec<Test> =
            tests.into_iter().filter(|test| *test != Test::Const(idle)).collect();
        match tests.len() {
            _ if tests.contains(&Test::Const(!idle)) => Test::Const(!idle),
            0 => Test::Const(idle),
            1 => tests.remove(0),
            _ => join(tests),
        }
    }
}

impl std::ops::Not for Test {
    type Output = Test;

    fn not(self) -> Test {
        match self {
            Test::Const(value) => Test::Const(!value),
            Test::Not(inner) => *inner,
            other => Test::Not(Box::new(other)),
        }
    }
}

impl Rule {
    pub const NOTHING: Rule = Rule::Sequence(Vec::new());

    pub fn sequence(rules: impl IntoIterator<Item = Rule>) -> Self {
        let flat = |rule| if let Rule::Sequence(inner) = rule { inner } else { vec![rule] };
        let mut rules: Vec<Rule> = rules.into_iter().flat_map(flat).collect();
        if rules.len() == 1 { rules.remove(0) } else { Rule::Sequence(rules) }
    }

    pub fn either(rules: impl IntoIterator<Item = Rule>) -> Self {
        let flat = |rule| if let Rule::Either(inner) = rule { inner } else { vec![rule] };
        let mut rules: Vec<Rule> = rules.into_iter().flat_map(flat).collect();
        if rules.len() == 1 { rules.remove(0) } else { Rule::Either(rules) }
    }

    /// It has no span until it is [located](Self::locate).
    pub fn effect(effect: Effect) -> Self {
        Rule::Do(effect, Span::default())
    }

    pub fn branches(branches: impl IntoIterator<Item = (Test, Rule)>) -> Self {
        let mut branches: Vec<_> =
            branches.into_iter().filter(|(test, _)| *test != Test::Const(false)).collect();
        match branches.first() {
            None => Rule::NOTHING,
            Some((Test::Const(true), _)) => branches.remove(0).1,
            Some(_) => Rule::If(branches, Span::default()),
        }
    }

    pub fn require(test: Test, complaint: impl Into<Arc<str>>, span: Span) -> Self {
        if test == Test::Const(true) {
            Rule::NOTHING
        } else {
            Rule::Require(test, complaint.into(), span)
        }
    }
}
