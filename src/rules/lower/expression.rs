//! Checks the types of expressions, and lowers them.

use super::scope::{Context, Scope};
use super::value::{Member, Value, arithmetic, union};
use super::{Lowered, Lowerer, too_deep, unquotable};
use crate::bits::CellSet;
use crate::diagnostic::{Problem, Span};
use crate::limits;
use crate::primitives::{Comparison, Novelty};
use crate::rules::core::{Arithmetic, Cells, Layers, Number, Test};
use crate::syntax::ast::{Expr, ExprKind, Name, Operator, Step, Who};

impl Lowerer<'_> {
    pub fn cells(&mut self, expr: &Expr, scope: &Scope) -> Lowered<Cells> {
        self.value(expr, scope)?.into_cells(expr.span)
    }

    /// Where something goes, which is anywhere if no squares are given.
    pub fn cells_or_all(&mut self, expr: Option<&Expr>, scope: &Scope) -> Lowered<Cells> {
        expr.map_or(Ok(self.everywhere()), |expr| self.as_squares(|this| this.cells(expr, scope)))
    }

    pub fn number(&mut self, expr: &Expr, scope: &Scope) -> Lowered<Number> {
        self.value(expr, scope)?.into_number(expr.span)
    }

    pub fn test(&mut self, expr: &Expr, scope: &Scope) -> Lowered<Test> {
        self.value(expr, scope)?.into_test(expr.span)
    }

    pub fn test_or_true(&mut self, expr: Option<&Expr>, scope: &Scope) -> Lowered<Test> {
        expr.map_or(Ok(Test::Const(true)), |expr| self.test(expr, scope))
    }

    pub fn fixed_cells(
        &mut self,
        expr: &Expr,
        scope: &Scope,
        what: &'static str,
    ) -> Lowered<CellSet> {
        self.cells(expr, scope)?
            .as_constant()
            .ok_or_else(|| Problem::NotConstant(what).at(expr.span))
    }

    pub fn fixed_number(
        &mut self,
        expr: &Expr,
        scope: &Scope,
        what: &'static str,
        low: i32,
        high: i32,
    ) -> Lowered<i32> {
        match self.number(expr, scope)? {
            Number::Const(found) if (low..=high).contains(&found) => Ok(found),
            Number::Const(found) => {
                Err(Problem::OutOfRange { what, low, high, found }.at(expr.span))
            }
            _ => Err(Problem::NotConstant(what).at(expr.span)),
        }
    }

    pub fn everywhere(&self) -> Cells {
        Cells::constant(self.rules.board.cells)
    }

    pub fn empty(&self) -> Cells {
        Cells::constant(self.rules.board.squares()).minus(Cells::Layer(Layers::OCCUPIED))
    }

    pub fn value(&mut self, expr: &Expr, scope: &Scope) -> Lowered<Value> {
        let value = self.nested(expr.span, |this| {
            this.watching(expr, scope, |this| this.unmeasured(expr, scope))
        })?;
        // These can be far larger than their text.
        if matches!(
            *expr.kind,
            ExprKind::Name(_) | ExprKind::Call { .. } | ExprKind::Chain(..) | ExprKind::Over(_)
        ) {
            let (size, depth) = value.measure();
            self.spend(size, expr.span)?;
            if depth > limits::OPERATOR_DEPTH {
                return Err(too_deep(expr.span));
            }
        }
        Ok(value)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn unmeasured(&mut self, expr: &Expr, scope: &Scope) -> Lowered<Value> {
        let span = expr.span;
        Ok(match &*expr.kind {
            ExprKind::Number(number) => Value::Number(Number::Const(*number)),
            ExprKind::Band { axis, first, last: None } if self.varies(first, scope) => {
                Value::Squares(Cells::nth(self.number(first, scope)?, self.bands(*axis).into()))
            }
            ExprKind::Square(_)
            | ExprKind::Rectangle(..)
            | ExprKind::Band { .. }
            | ExprKind::Edge { .. } => {
                Value::Squares(Cells::constant(self.written_squares(expr, scope)?))
            }
            ExprKind::Name(name) => self.name(name, scope)?,
            ExprKind::Halves(halves) => Value::Halves(Number::Const(*halves)),
            ExprKind::Player(_) => {
                let problem = Problem::WrongType {
                    found: "a player",
                    expected: "pieces, squares or a number are",
                };
                return Err(problem
                    .at(span)
                    .hint("their pieces are `pieces of next player` or `pieces of last player`"));
            }
            ExprKind::List(items) => union(self.values(items, scope)?)?,
            ExprKind::Chain(first, rest) => {
                match player_in_check(first, rest, |name| self.is_declared(name, scope)) {
                    Some(who) => Value::Test(self.in_check(Some(&who), span, scope)?),
                    None => self.chain(first, rest, scope)?,
                }
            }
            ExprKind::Or(items) => {
                let values = self.values(items, scope)?;
                if values.iter().all(|(value, _)| value.is_set()) {
                    union(values)?
                } else {
                    Value::Test(Test::one_of(tests(values)?))
                }
            }
            ExprKind::And(items) => Value::Test(Test::all(tests(self.values(items, scope)?)?)),
            ExprKind::Of(inner, who) => {
                let owners = self.who(who, scope)?;
                self.relative(inner, &owners, scope)?
            }
            ExprKind::Sided(side, inner) => {
                self.relative(inner, &self.side_owners(*side, span, scope)?, scope)?
            }
            ExprKind::AttackedBy(who) => {
                let sides = self.who(who, scope)?;
                Value::Squares(Cells::union(
                    sides.into_iter().map(|(when, player)| Cells::Attacked(player).when(when)),
                ))
            }
            ExprKind::Extreme { highest, axis, of } => Value::Number(Number::Extreme {
                highest: *highest,
                axis: *axis,
                of: self.cells(of, scope)?,
            }),
            ExprKind::Call { name, arguments, along } => {
                self.call(name, arguments, along.as_ref(), scope)?
            }
            ExprKind::Compare(left, comparison, right) => {
                Value::Test(self.compare(left, *comparison, right, scope)?)
            }
            ExprKind::Is(who, other) => {
                let (ones, others) = (self.who(who, scope)?, self.who(other, scope)?);
                let same = ones.iter().flat_map(|one| {
                    let others = others.iter().filter(|other| other.1 == one.1);
                    others.map(|other| Test::all([one.0.clone(), other.0.clone()]))
                });
                Value::Test(Test::one_of(same))
            }
            ExprKind::Directions { along, axes } => {
                let ways = self.ways(along, span, scope)?;
                Value::Directions(if *axes { self.axes(ways) } else { ways })
            }
            ExprKind::Tiles(width, height) => self.tiles(width, height, scope)?,
            ExprKind::Over(over) => self.over(over, scope)?,
            ExprKind::Not(inner) => Value::Test(!self.test(inner, scope)?),
            ExprKind::Any(inner) => Value::Test(self.any(inner, scope)?),
            ExprKind::No(inner) => Value::Test(!self.any(inner, scope)?),
            ExprKind::All(inner) => Value::Test(self.all(inner, scope)?),
            ExprKind::Repeated(times, proviso) => {
                Value::Test(self.repeated(times, proviso.as_ref(), span, scope)?)
            }
            ExprKind::Novel(novelty) => {
                scope.require(
                    &[Context::Turn],
                    self.rules.sources.text(span),
                    "in the steps of a turn",
                    span,
                )?;
                // Only the last board need be remembered, unless some rule asks for more.
                if self.mentions.novelty.is_none() || *novelty != Novelty::Changed {
                    self.mentions.novelty = Some(*novelty);
                }
                Value::Test(Test::Novel(*novelty))
            }
            ExprKind::Stuck(who) => Value::Test(self.for_player(who, scope, Test::Stuck)?),
            ExprKind::ToMove(who) => Value::Test(self.for_player(who, scope, Test::ToMove)?),
            ExprKind::InCheck(who) => Value::Test(self.in_check(who.as_ref(), span, scope)?),
            ExprKind::During(phase) => {
                let (slot, index) = self.phase(phase)?;
                Value::Test(Number::Counter(slot).equals(index))
            }
            ExprKind::Can(step) => Value::Test(self.can(step, span, scope)?),
        })
    }

    /// Whether a rank or file is given by a number that changes in play.
    fn varies(&self, index: &Expr, scope: &Scope) -> bool {
        let is_varying = |name: &Name| match scope.local(name) {
            Some(local) => matches!(local.value, Value::Number(_)) && !local.value.is_constant(),
            None => false,
        };
        !scope.turned && matches!(&*index.kind, ExprKind::Name(name) if is_varying(name))
    }

    fn any(&mut self, of: &Expr, scope: &Scope) -> Lowered<Test> {
        Ok(match self.value(of, scope)? {
            Value::Directions(ways) => Test::Const(!ways.is_empty()),
            Value::Family(members) if members.iter().any(|member| !member.value.is_set()) => {
                Test::one_of(members.into_iter().map(|member| member.when))
            }
            set => Test::any(without_whole(set.into_cells(of.span)?)),
        })
    }

    /// Numbers; or, for whether they are the same, directions, kinds or sets.
    fn compare(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
        scope: &Scope,
    ) -> Lowered<Test> {
        let (first, second) = (self.value(left, scope)?, self.value(right, scope)?);

        let same = match (&first, &second) {
            _ if !matches!(comparison, Comparison::Equal | Comparison::Unequal) => None,
            (Value::Directions(ways), Value::Directions(others)) => Some(Test::Const(
                ways.len() == others.len()
                    && ways.iter().all(|way| others.iter().any(|it| it.is(way))),
            )),
            _ if first.as_bare_kind().is_some() && second.as_bare_kind().is_some() => {
                Some(Test::Const(first == second))
            }
            _ if first.is_set() && second.is_set() => {
                let (one, other) =
                    (first.clone().into_cells(left.span)?, second.clone().into_cells(right.span)?);
                Some(Test::all([
                    Test::within(one.clone(), other.clone()),
                    Test::within(other, one),
                ]))
            }
            _ => None,
        };
        Ok(match same {
            Some(same) if comparison == Comparison::Equal => same,
            Some(same) => !same,
            None => {
                let ([first, second], _) =
                    Value::numbers([(first, left.span), (second, right.span)])?;
                first.compare(comparison, second)
            }
        })
    }

    fn can(&mut self, step: &Step, span: Span, scope: &Scope) -> Lowered<Test> {
        let side = scope.side("can", span)?;
        if self.is_quoting {
            return Err(unquotable("can", span));
        }
        let (before, paths) = (self.departures.steps.len(), self.shown.paths);
        let outer = std::mem::replace(&mut self.is_probing, true);
        let mut inner = Scope { context: Context::Turn, ..scope.clone() };
        let (rule, used) = self.using(|this| this.step(step, &mut inner));
        self.is_probing = outer;
        let rule = rule?;
        self.departures.steps.truncate(before);
        self.shown.paths = paths;
        self.shown.note_use(used);
        self.rules.probes.push((side, rule));
        Ok(Test::Can(self.rules.probes.len() - 1))
    }

    /// The items of a list. `own Rook, Queen` is refused, as it reads as if both were the player's own.
    pub fn values(&mut self, items: &[Expr], scope: &Scope) -> Lowered<Vec<(Value, Span)>> {
        let sided = items
            .iter()
            .position(|item| matches!(*item.kind, ExprKind::Sided(..)))
            .unwrap_or(items.len());
        let owned =
            items.iter().rposition(|item| matches!(*item.kind, ExprKind::Of(..))).unwrap_or(0);
        for item in items[sided..].iter().chain(&items[..owned]) {
            let bare = match &*item.kind {
                ExprKind::Name(name) => self.is_kind(name),
                kind => matches!(
                    kind,
                    ExprKind::Square(_)
                        | ExprKind::Rectangle(..)
                        | ExprKind::Band { .. }
                        | ExprKind::List(_)
                ),
            };
            if bare {
                return Err(Problem::Ambiguous(
                    "with the owner that is named beside it, or without".into(),
                )
                .at(item.span)
                .hint(
                    "write `own (Rook, Queen)` for both, or `own Rook + Queen` for the first alone",
                ));
            }
        }
        items.iter().map(|item| Ok((self.value(item, scope)?, item.span))).collect()
    }

    /// `all X in Y`, where Y is all that follows the last `in`.
    fn all(&mut self, inner: &Expr, scope: &Scope) -> Lowered<Test> {
        if let ExprKind::Chain(first, rest) = &*inner.kind
            && let Some(split) = rest.iter().rposition(|(operator, _)| *operator == Operator::In)
        {
            let members = self.chain(first, &rest[..split], scope)?.into_cells(first.span)?;
            let outer = self
                .chain(&rest[split].1, &rest[split + 1..], scope)?
                .into_cells(rest[split].1.span)?;
            return Ok(Test::within(members, outer));
        }
        Err(Problem::unsupported("`all` needs `in` and a place")
            .at(inner.span)
            .hint("write it like `all own in far rank`"))
    }

    fn in_check(&mut self, who: Option<&Who>, span: Span, scope: &Scope) -> Lowered<Test> {
        if !self.rules.has_royals() {
            let problem = Problem::OutOfPlace {
                word: "in check".into(),
                place: "in a game with a royal piece",
            };
            return Err(problem.at(span).hint("add `royal` to the piece that must be kept safe"));
        }
        match who {
            Some(who) => self.for_player(who, scope, Test::InCheck),
            None if scope.context == Context::End => {
                self.for_player(&Who::Next(span), scope, Test::InCheck)
            }
            None => Ok(Test::InCheck(scope.side("in check", span)?)),
        }
    }

    pub fn chain(
        &mut self,
        first: &Expr,
        rest: &[(Operator, Expr)],
        scope: &Scope,
    ) -> Lowered<Value> {
        let (mut left, mut span) = (self.value(first, scope)?, first.span);
        for (operator, operand) in rest {
            let right = self.value(operand, scope)?;
            left = match (operator, arithmetic(*operator)) {
                (Operator::Plus, _) if left.is_set() || matches!(left, Value::Directions(_)) => {
                    union(vec![(left, span), (right, operand.span)])?
                }
                (Operator::Minus, _) if left.is_set() => {
                    return Err(left.mismatch("a number is", span).hint(if right.is_set() {
                        "to leave some out, write `except`"
                    } else {
                        "put a sum in brackets, as in `rank (size - 1)`"
                    }));
                }
                (_, Some(operation)) => {
                    let ([left, right], in_halves) = match (operation, left, right) {
                        (Arithmetic::Multiply, Value::Halves(left), right) => {
                            ([left, right.into_number(operand.span)?], true)
                        }
                        (Arithmetic::Multiply, left, Value::Halves(right)) => {
                            ([left.into_number(span)?, right], true)
                        }
                        (Arithmetic::Divide, left, right) => {
                            ([left.into_number(span)?, right.into_number(operand.span)?], false)
                        }
                        (_, left, right) => Value::numbers([(left, span), (right, operand.span)])?,
                    };
                    match (operation, &right) {
                        (Arithmetic::Divide, Number::Const(0)) => {
                            return Err(Problem::DivisionByZero.at(operand.span));
                        }
                        (Arithmetic::Divide, Number::Const(_)) => {}
                        (Arithmetic::Divide, _) => {
                            return Err(Problem::NotConstant("a divisor").at(operand.span));
                        }
                        _ => {}
                    }
                    if let (Number::Const(left), Number::Const(right)) = (&left, &right)
                        && operation.overflows(*left, *right)
                    {
                        let problem = Problem::Limit {
                            what: "the size of this number",
                            limit: i32::MAX as usize,
                        };
                        return Err(problem
                            .at(span.to(operand.span))
                            .hint("use smaller numbers, or divide first"));
                    }
                    Value::number(left.apply(operation, right), in_halves)
                }
                (_, None) => {
                    self.filter((left, span), *operator == Operator::In, (right, operand.span))?
                }
            };
            span = span.to(operand.span);
        }
        Ok(left)
    }

    /// `X in Y` or `X except Y`. A piece is in Y if any of its squares is.
    fn filter(
        &self,
        (left, left_span): (Value, Span),
        inside: bool,
        (right, right_span): (Value, Span),
    ) -> Lowered<Value> {
        match (&left, &right) {
            (Value::Directions(ways), Value::Directions(others)) => {
                let kept = ways.iter().filter(|way| others.iter().any(|it| it.is(way)) == inside);
                return Ok(Value::Directions(kept.cloned().collect()));
            }
            (Value::Family(members), _) => {
                if members.len() * right.measure().0 > limits::RULE_SIZE {
                    return Err(too_deep(left_span));
                }
                let part = |member: &Member| match (member.value.as_kind(), right.mask()) {
                    (Some(kind), Some(mask)) if mask.complete && mask.owners.is_none() => {
                        (mask.has_kind(kind) == inside).then(|| Ok(member.clone()))
                    }
                    _ => {
                        let whole = (member.value.clone(), left_span);
                        let part = self.filter(whole, inside, (right.clone(), right_span));
                        Some(part.map(|value| Member { value, ..member.clone() }))
                    }
                };
                return members.iter().filter_map(part).collect::<Lowered<_>>().map(Value::Family);
            }
            _ => {}
        }
        let (mask, other) = (left.mask(), right.mask());
        let (cells, place) = (left.into_cells(left_span)?, right.into_cells(right_span)?);
        let partial = other.is_none() && mask.is_some_and(|mask| self.may_be_big(mask));
        let cells = match (inside, partial) {
            (true, true) => Cells::Whole(Box::new(cells.and(place))),
            (true, false) => cells.and(place),
            (false, true) => cells.minus(Cells::Whole(Box::new(place))),
            (false, false) => cells.minus(place),
        };
        Ok(Value::set(
            cells,
            mask.map(|mask| {
                other.filter(|_| inside).map_or(mask.some(), |other| mask.intersection(other))
            }),
        ))
    }
}

/// `White in check` reads like a set in a zone, and is told apart only by `check` being no zone.
pub fn player_in_check(
    first: &Expr,
    rest: &[(Operator, Expr)],
    is_declared: impl Fn(&Name) -> bool,
) -> Option<Who> {
    let [(Operator::In, place)] = rest else { return None };
    match (&*first.kind, &*place.kind) {
        (_, ExprKind::Name(name)) if name.key != "check" || is_declared(name) => None,
        (ExprKind::Player(who), ExprKind::Name(_)) => Some(who.clone()),
        (ExprKind::Name(player), ExprKind::Name(_)) => Some(Who::Named(player.clone())),
        _ => None,
    }
}

/// Whether a set is empty does not depend on rounding it out to whole pieces.
fn without_whole(cells: Cells) -> Cells {
    match cells {
        Cells::Whole(inner) => *inner,
        other => other,
    }
}

fn tests(values: Vec<(Value, Span)>) -> Lowered<Vec<Test>> {
    values.into_iter().map(|(value, span)| value.into_test(span)).collect()
}
