//! The steps that repeat others.

use super::families::Range;
use super::scope::Scope;
use super::value::Member;
use super::{Lowered, Lowerer};
use crate::diagnostic::Span;
use crate::limits;
use crate::primitives::Comparison;
use crate::rules::core::{Arithmetic, Cells, Effect, Number, Rounds, Rule, Test, Unit, Var};
use crate::syntax::ast::{Expr, Family, Name, Step};

fn bind(var: Var, number: Number) -> Rule {
    Rule::effect(Effect::BindNumber(var, number))
}

fn advance(var: Var, by: i32) -> Rule {
    bind(var, Number::Var(var).apply(Arithmetic::Add, Number::Const(by)))
}

fn is(var: Var, comparison: Comparison, bound: Number) -> Test {
    Number::Var(var).compare(comparison, bound)
}

impl Lowerer<'_> {
    pub fn repeat(&mut self, times: &Expr, body: &Step, scope: &mut Scope) -> Lowered<Rule> {
        match self.number(times, scope)? {
            Number::Const(times) if (1..=limits::NESTING as i32).contains(&times) => (0..times)
                .map(|_| self.step(body, scope))
                .collect::<Lowered<Vec<_>>>()
                .map(Rule::sequence),
            count => self.perhaps(scope, |this, inner| {
                let left = inner.fresh_number(times.span)?;
                let round = Rule::sequence([advance(left, -1), this.step(body, inner)?]);
                let goes_on = is(left, Comparison::More, Number::Const(0));
                Ok(Rule::sequence([
                    bind(left, count),
                    Rule::While(goes_on, Box::new(round), Rounds::Counted, Span::default()),
                ]))
            }),
        }
    }

    pub fn repeat_between(
        &mut self,
        (fewest, most): (Option<&Expr>, Option<&Expr>),
        body: &Step,
        scope: &mut Scope,
    ) -> Lowered<Rule> {
        let low = fewest.map_or(Ok(Number::Const(0)), |fewest| self.number(fewest, scope))?;
        let (skipping, may_skip) = (self.shown.paths, !matches!(low, Number::Const(1..)));
        let rules = self.apart([low], scope, |this, low, inner| {
            let (span, owed) = (body.span, inner.fresh_number(body.span)?);
            let pay = bind(
                owed,
                Number::Var(owed)
                    .apply(Arithmetic::Subtract, Number::Const(1))
                    .apply(Arithmetic::Greatest, Number::Const(0)),
            );
            let (mut start, mut round) = (vec![bind(owed, low)], vec![pay]);
            if let Some(most) = most {
                let (high, left) = (this.number(most, inner)?, inner.fresh_number(most.span)?);
                let may_go_on = is(left, Comparison::More, Number::Const(0));
                start.push(bind(left, high));
                round.extend([
                    Rule::require(may_go_on, "that has been done as many times as it may be", span),
                    advance(left, -1),
                ]);
            }
            round.push(this.step(body, inner)?);
            let is_done = is(owed, Comparison::AtMost, Number::Const(0));
            start.extend([
                Rule::Repeat(Box::new(Rule::sequence(round))),
                Rule::require(is_done, "that must be done more times", span),
            ]);
            Ok(Rule::sequence(start))
        })?;
        if may_skip {
            self.shown.paths = self.shown.paths.or(skipping);
        }
        Ok(Rule::sequence(rules))
    }

    /// A set or a range is settled before the first round, and a family's member as its own begins.
    pub fn for_each(
        &mut self,
        name: &Name,
        family: &Family,
        body: &Step,
        scope: &mut Scope,
    ) -> Lowered<Rule> {
        self.check_local(name)?;
        match self.listed_range(family, scope)? {
            Range::Members(members) => {
                let round = |Member { value, when, .. }| {
                    self.perhaps(scope, |this, inner| {
                        let named = this.name_member(name, value, 0, inner)?;
                        Ok(Rule::branches([(
                            when,
                            Rule::sequence([named, this.step(body, inner)?]),
                        )]))
                    })
                };
                members.into_iter().map(round).collect::<Lowered<Vec<_>>>().map(Rule::sequence)
            }
            Range::Numbers([low, high]) => self.perhaps(scope, |this, inner| {
                let (last, var) = (inner.fresh_number(name.span)?, this.name_number(name, inner)?);
                let round = Rule::sequence([this.step(body, inner)?, advance(var, 1)]);
                let goes_on = is(var, Comparison::AtMost, Number::Var(last));
                Ok(Rule::sequence([
                    bind(var, low),
                    bind(last, high),
                    Rule::While(goes_on, Box::new(round), Rounds::Counted, Span::default()),
                ]))
            }),
            Range::Parts(all, unit, mask) => self.perhaps(scope, |this, inner| {
                let (rest, var) = (inner.fresh_var(name.span)?, this.name_set(name, mask, inner)?);
                let (first, follows) =
                    (Cells::First(Box::new(Cells::Var(rest)), unit.clone()), unit == Unit::Piece);
                let mut rounds = |this: &mut Self| {
                    let round = Rule::sequence([
                        Rule::effect(Effect::Bind(var, first.clone())),
                        Rule::effect(Effect::Bind(rest, Cells::Var(rest).minus(Cells::Var(var)))),
                        this.step(body, inner)?,
                    ]);
                    Ok(Rule::While(
                        Test::any(Cells::Var(rest)),
                        Box::new(round),
                        Rounds::Counted,
                        Span::default(),
                    ))
                };
                // An earlier round may move a later round's piece, or take it.
                this.departures.name(rest);
                let rounds = if follows { this.following(rest, rounds)? } else { rounds(this)? };
                Ok(Rule::sequence([Rule::effect(Effect::Bind(rest, all)), rounds]))
            }),
        }
    }
}
