//! The steps that give a name, which lasts for the rest of their block.

use super::families::{Range, part_mask};
use super::names::WORDS;
use super::scope::{Choices, Scope};
use super::value::{KindMask, Member, Value, arithmetic};
use super::{Lowered, Lowerer};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::rules::annotations::Purpose;
use crate::rules::core::{Cells, Choose, Effect, FIRST_NAMED, Number, Rule, Test, Unit, Var};

use crate::syntax::ast::{Expr, Family, Name, Operator, Step, StepKind};
use crate::syntax::betza;

impl Lowerer<'_> {
    /// The steps of one block.
    pub fn block(&mut self, steps: &[Step], scope: &mut Scope) -> Lowered<Rule> {
        let mut rules = vec![self.mark_names(scope)];
        for (place, step) in steps.iter().enumerate() {
            let (site, rest) = ((step.span, scope.side), (step.span, &steps[place + 1..]));
            let mut naming = |lower: &mut dyn FnMut(&mut Self) -> Lowered<Rule>| {
                self.marked(site, Purpose::Step, |this| lower(this))
            };
            // These give a name to the rest of the block, and so lower that too.
            let last = match &step.kind {
                StepKind::Choose(name, from) | StepKind::Pick(name, from) => naming(&mut |this| {
                    let is_pick = matches!(step.kind, StepKind::Pick(..));
                    this.nested(step.span, |this| this.choose(name, from, is_pick, rest, scope))
                }),
                StepKind::Draw { name, from } => naming(&mut |this| {
                    this.nested(step.span, |this| this.draw(name, from, rest, scope))
                }),
                StepKind::Follow(name, pieces) => {
                    naming(&mut |this| this.follow(name, pieces, rest.1, scope))
                }
                _ => {
                    rules.push(self.step(step, scope)?);
                    continue;
                }
            };
            rules.push(last?);
            break;
        }
        Ok(Rule::sequence(rules))
    }

    pub fn check_local(&mut self, name: &Name) -> Lowered<()> {
        self.check_name(name, &WORDS);
        let Some(other) = self.names.get(name.key.as_str()) else { return Ok(()) };
        // `for each marble in own` is natural in a game of Marbles.
        if self.is_kind(name) && other.name.text != name.text {
            self.shadowed.insert(name.key.clone());
            return Ok(());
        }
        let (first, second) = (other.meaning.describe(), "a name in this turn");
        Err(Problem::NameClash { name: name.text.clone(), first, second }
            .at(name.span)
            .hint("rename one of them"))
    }

    /// Refuses a local name that is spelt like the kind which it hides.
    pub fn check_shadow(&self, name: &Name) -> Lowered<()> {
        match self.names.get(name.key.as_str()) {
            Some(kind) if self.shadowed.contains(&name.key) && kind.name.text == name.text => {
                let readings = format!("the piece {}, or the name `{}`", name.text, name.key);
                Err(Problem::Ambiguous(readings).at(name.span).hint("give that name other letters"))
            }
            _ => Ok(()),
        }
    }

    /// Gives a name to a variable that will hold some squares.
    pub fn name_set(
        &mut self,
        name: &Name,
        mask: Option<KindMask>,
        scope: &mut Scope,
    ) -> Lowered<Var> {
        let var = scope.fresh_var(name.span)?;
        self.departures.name(var);
        scope.name(name, Value::set(Cells::Var(var), mask), 0);
        Ok(var)
    }

    pub fn name_number(&mut self, name: &Name, scope: &mut Scope) -> Lowered<Var> {
        let var = scope.fresh_number(name.span)?;
        scope.name(name, Value::Number(Number::Var(var)), 0);
        Ok(var)
    }

    pub fn let_step(&mut self, name: &Name, value: &Expr, scope: &mut Scope) -> Lowered<Rule> {
        self.check_local(name)?;
        let (lowered, choices) = self.using(|this| this.value(value, scope));
        match lowered? {
            Value::Family(members) if members.iter().all(|member| !member.is_item) => {
                self.keep(name, Value::Family(members).merged(value.span)?, scope)
            }
            fixed @ (Value::Directions(_) | Value::Family(_)) if fixed.is_fixed() => {
                scope.name(name, fixed, choices);
                Ok(Rule::NOTHING)
            }
            other => self.keep(name, other, scope),
        }
    }

    /// Gives a name to a variable, and sets that to a value as it is now.
    fn keep(&mut self, name: &Name, value: Value, scope: &mut Scope) -> Lowered<Rule> {
        let mask = part_mask(value.mask());
        Ok(Rule::effect(match value {
            Value::Number(number) => Effect::BindNumber(self.name_number(name, scope)?, number),
            Value::Halves(halves) => {
                let var = scope.fresh_number(name.span)?;
                scope.name(name, Value::Halves(Number::Var(var)), 0);
                Effect::BindNumber(var, halves)
            }
            Value::Test(test) => {
                let var = scope.fresh_number(name.span)?;
                scope.test_numbers |= 1 << var;
                scope.name(name, Value::Test(Number::Var(var).equals(1)), 0);
                Effect::BindNumber(var, Number::of_test(test))
            }
            Value::Squares(cells) | Value::Pieces(cells, _) => {
                Effect::Bind(self.name_set(name, mask, scope)?, cells)
            }
            Value::Directions(_) | Value::Family(_) => {
                return Err(Problem::NotConstant("a family that `let` names")
                    .at(name.span)
                    .hint("keep its `squares(…)` or its `count(…)`, or name it with `define`"));
            }
        }))
    }

    /// Names one member of a family, as it is now.
    pub fn name_member(
        &mut self,
        name: &Name,
        member: Value,
        choice: Choices,
        scope: &mut Scope,
    ) -> Lowered<Rule> {
        if matches!(member, Value::Directions(_))
            && betza::parse(&name.text, name.span, &mut Vec::new()).is_ok()
        {
            let readings = format!("this direction, or the move `{}`", name.text);
            return Err(Problem::Ambiguous(readings)
                .at(name.span)
                .hint("write the name in lower case"));
        }
        if member.is_fixed() {
            scope.name(name, member, choice);
            return Ok(Rule::NOTHING);
        }
        let kept = self.keep(name, member, scope)?;
        scope.mark_last(choice);
        Ok(kept)
    }

    fn follow(
        &mut self,
        name: &Name,
        pieces: &Expr,
        rest: &[Step],
        scope: &mut Scope,
    ) -> Lowered<Rule> {
        self.check_local(name)?;
        let value = self.value(pieces, scope)?;
        let mask = part_mask(value.mask().or(Some(KindMask::ALL)));
        let cells = Cells::Whole(Box::new(value.into_cells(pieces.span)?));
        let var = self.name_set(name, mask.map(|mask| self.with_its_shape(mask)), scope)?;
        let rest = self.following(var, |this| this.block(rest, scope))?;
        Ok(Rule::sequence([Rule::effect(Effect::Bind(var, cells)), rest]))
    }

    /// Some steps, during which a variable goes with its pieces.
    pub fn following(
        &mut self,
        var: Var,
        lower: impl FnOnce(&mut Self) -> Lowered<Rule>,
    ) -> Lowered<Rule> {
        self.departures.follow(var);
        let [start, stop] = [true, false].map(|follows| Rule::effect(Effect::Follow(var, follows)));
        Ok(Rule::sequence([start, lower(self)?, stop]))
    }

    /// A choice shows in the move's text, unless a later step of its block shows it.
    fn choose(
        &mut self,
        name: &Name,
        from: &Family,
        follows: bool,
        (span, rest): (Span, &[Step]),
        scope: &mut Scope,
    ) -> Lowered<Rule> {
        self.check_local(name)?;
        let (range, used) = self.using(|this| this.range(from, scope));
        let words = self.narrator().choice(name, from, scope).into();
        match range? {
            Range::Parts(from, unit, mask) if follows => {
                let mask =
                    mask.or(part_mask(Some(KindMask::ALL))).map(|it| self.with_its_shape(it));
                let var = self.name_set(name, mask, scope)?;
                let choice = self.shown.open(scope, true);
                scope.mark_last(choice);
                let rest = self.following(var, |this| this.block(rest, scope))?;
                let is_implied = self.shown.is_implied(choice);

                let unit = if unit == Unit::Square { Unit::Piece } else { unit };
                Ok(Rule::sequence([
                    Rule::Choose(Box::new(Choose { var, from, unit, is_implied, words, span })),
                    rest,
                ]))
            }
            _ if follows => Err(Problem::unsupported("only a piece can be picked")
                .at(from.first.span)
                .hint("write `choose` for anything else")),
            Range::Parts(from, unit, mask) => {
                // A square that is pointed at shows what it was worked out from.
                self.shown.show_by_squares(used);
                let var = self.name_set(name, mask, scope)?;
                let choose = Choose { var, from, unit, is_implied: false, words, span };
                Ok(Rule::sequence([Rule::Choose(Box::new(choose)), self.block(rest, scope)?]))
            }
            Range::Numbers(bounds) => {
                let var = self.name_number(name, scope)?;
                let choice = self.shown.open(scope, false);
                scope.mark_last(choice);
                let rest = self.block(rest, scope)?;
                let label =
                    self.label(&Value::Number(Number::Var(var)), choice).unwrap_or(Rule::NOTHING);
                Ok(Rule::sequence([Rule::ChooseNumber(var, Box::new(bounds), span), label, rest]))
            }
            Range::Members(members) => self.choose_member(name, &members, (span, rest), scope),
        }
    }

    fn choose_member(
        &mut self,
        name: &Name,
        members: &[Member],
        (span, rest): (Span, &[Step]),
        scope: &mut Scope,
    ) -> Lowered<Rule> {
        let (outer, mut called) = (scope.clone(), CellSet::EMPTY);
        let alternatives = self.apart(0..members.len(), scope, |this, place, inner| {
            let (Member { value, when, .. }, choice) =
                (&members[place], this.shown.open(inner, false));
            let named = this.name_member(name, value.clone(), choice, inner)?;
            let rest = this.block(rest, inner)?;
            let label = match this.label(value, choice) {
                Some(label) => label,
                None => {
                    zone_choice(members, place, &mut called, outer.clone().fresh_var(span)?, span)?
                }
            };
            let belongs = Rule::require(when.clone(), "that is not one of the choices now", span);
            Ok(Rule::sequence([belongs, label, named, rest]))
        })?;
        Ok(Rule::either(alternatives))
    }

    /// What a move's text needs to say of a chosen value; `None` for a zone, which is pointed at.
    fn label(&self, value: &Value, choice: Choices) -> Option<Rule> {
        let effect = match (value, value.as_kind()) {
            (Value::Number(number), _) => Effect::SayNumber(number.clone()),
            (Value::Directions(ways), _) => Effect::Say(ways[0].name.clone()),
            (_, Some(kind)) => Effect::Say(crate::text::fold(&self.rules.kinds[kind].name).into()),
            (_, None) => return None,
        };
        Some(if self.shown.is_implied(choice) { Rule::NOTHING } else { Rule::effect(effect) })
    }

    /// `set`, `add` or `subtract`, if `target` is a name that `let` or `choose` has given.
    pub fn reassign(
        &mut self,
        target: &Value,
        operator: Option<Operator>,
        amount: &Expr,
        scope: &Scope,
    ) -> Lowered<Option<Effect>> {
        Ok(Some(match target {
            Value::Number(old @ Number::Var(var)) | Value::Halves(old @ Number::Var(var)) => {
                let in_halves = matches!(target, Value::Halves(_));
                let number = self.value(amount, scope)?.in_unit(in_halves, amount.span)?;
                let changed =
                    operator.and_then(arithmetic).map(|it| old.clone().apply(it, number.clone()));
                Effect::BindNumber(*var, changed.unwrap_or(number))
            }
            Value::Test(Test::Compare(_, pair)) if operator.is_none() => match pair[0] {
                Number::Var(var) if scope.test_numbers >> var & 1 == 1 => {
                    Effect::BindNumber(var, Number::of_test(self.test(amount, scope)?))
                }
                _ => return Ok(None),
            },
            Value::Squares(old @ Cells::Var(var @ FIRST_NAMED..))
            | Value::Pieces(old @ Cells::Var(var @ FIRST_NAMED..), _) => {
                let value = self.value(amount, scope)?;
                let fits = |held: KindMask| {
                    part_mask(value.mask()).is_some_and(|new| held.union(new) == held)
                };
                if operator != Some(Operator::Minus) && !target.mask().is_none_or(fits) {
                    return Err(Problem::unsupported(
                        "this name was given to other pieces than these",
                    )
                    .at(amount.span)
                    .hint("to keep any squares in it, start it as `let NAME = squares(…)`"));
                }
                let cells = value.into_cells(amount.span)?;
                Effect::Bind(
                    *var,
                    match operator {
                        None => cells,
                        Some(Operator::Minus) => old.clone().minus(cells),
                        Some(_) => Cells::union([old.clone(), cells]),
                    },
                )
            }
            _ => return Ok(None),
        }))
    }
}

/// The choice of one zone of a family. Moves call it by a square that no other zone has, or else by
/// one that is not yet `named`.
fn zone_choice(
    zones: &[Member],
    place: usize,
    named: &mut CellSet,
    var: Var,
    span: Span,
) -> Lowered<Rule> {
    let from = zones[place].value.clone().into_cells(span)?;
    let others = zones.iter().enumerate().filter(|(other, _)| *other != place);
    let shared =
        others.fold(CellSet::EMPTY, |all, (_, zone)| all | fixed_part(zone).unwrap_or_default());
    let squares = fixed_part(&zones[place]).ok_or_else(|| {
        Problem::NotConstant("a zone to choose")
            .at(span)
            .hint("choose among fixed zones, and then `require` a test")
    })?;
    let free = squares & !*named;
    let Some(square) = (free & !shared).cells().chain(free.cells()).chain(squares.cells()).next()
    else {
        return Ok(Rule::Either(Vec::new()));
    };
    *named |= CellSet::single(square);
    Ok(Rule::Choose(Box::new(Choose {
        var,
        from,
        unit: Unit::All(square),
        is_implied: false,
        words: "choose one of the marked areas".into(),
        span,
    })))
}

/// The fixed squares that a zone lies within.
fn fixed_part(zone: &Member) -> Option<CellSet> {
    let mut cells = if let Value::Squares(cells) = &zone.value { cells } else { return None };
    loop {
        cells = match cells {
            Cells::And(pair) | Cells::Minus(pair) => &pair[0],
            other => return other.as_constant(),
        };
    }
}
