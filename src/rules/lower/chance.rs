//! Dice and bags, and the steps that throw and draw.

use super::families::Range;
use super::scope::{Choices, Context, Scope};
use super::value::{Value, arithmetic};
use super::{Lowered, Lowerer, pick};
use crate::diagnostic::{Problem, Span};
use crate::equipment::dice::{self, Dice, Face};
use crate::equipment::{CellCounter, Role};
use crate::rules::Kept;
use crate::rules::core::{Arithmetic, Effect, Number, Rule, Test, Throw};
use crate::syntax::ast::{self, Expr, Name, Operator, StatementKind, Step};
use crate::{limits, text};

impl Lowerer<'_> {
    pub fn dice(&mut self) {
        for (written, span) in self.each(pick!(StatementKind::Dice(it) => it)) {
            let declared = self.declare_dice(written, span);
            self.report(declared);
        }
    }

    fn declare_dice(&mut self, written: &ast::Dice, span: Span) -> Lowered<()> {
        let count = written.count.as_ref().map_or(Ok(1), |count| {
            self.fixed_number(count, &Scope::fixed(), "the number of dice", 1, limits::DICE)
        })?;
        let faces = self.faces(&written.faces, span)?;
        if count > 1 && faces[0].kind.is_some() {
            return Err(Problem::unsupported("only dice that show numbers can be thrown together")
                .at(span)
                .hint("declare one die, and draw from it several times"));
        }
        let throws = dice::throws(&faces, count as usize, limits::THROWS).ok_or_else(|| {
            let problem = Problem::Limit {
                what: "the number of results of this throw, or the fineness of their odds,",
                limit: limits::THROWS,
            };
            problem.at(span).hint("throw fewer dice at a time, or use smaller weights")
        })?;
        let (name, first) = (&written.name.text, self.rules.counters.len());
        for _ in 0..count {
            self.add_counter(name, None, Role::Die, 0);
        }
        let slots = first..self.rules.counters.len();
        for face in faces.iter().filter(|_| written.is_bag) {
            self.add_counter(name, None, Role::Stock, face.weight as i32);
        }
        let stock = written.is_bag.then_some(slots.end);
        self.rules.dice.push(Dice {
            name: name.clone(),
            faces,
            slots,
            stock,
            throws,
            span: written.name.span,
        });
        Ok(())
    }

    fn faces(&mut self, written: &[ast::Faces], span: Span) -> Lowered<Vec<Face>> {
        let (scope, mut faces) = (&Scope::fixed(), Vec::<Face>::new());
        for ast::Faces { weight, values } in written {
            let weight = weight.as_ref().map_or(Ok(1), |weight| {
                self.fixed_number(weight, scope, "the number of such faces", 1, limits::HAND)
            })? as u32;
            let members = match values.last {
                None => vec![self.value(&values.first, scope)?],
                Some(_) => match self.listed_range(values, scope)? {
                    Range::Members(members) => {
                        members.into_iter().map(|member| member.value).collect()
                    }
                    _ => return Err(Problem::NotConstant("a face").at(values.first.span)),
                },
            };
            for member in members {
                let (value, kind, text) = match (&member, member.as_kind()) {
                    (&Value::Number(Number::Const(value)), _) => (value, None, value.to_string()),
                    (_, Some(kind)) => {
                        self.used.insert(self.pieces[kind].name.key.clone());
                        (kind as i32, Some(kind), self.pieces[kind].name.key.clone())
                    }
                    _ => {
                        return Err(
                            member.mismatch("a number or a kind of piece is", values.first.span)
                        );
                    }
                };
                match faces.iter_mut().find(|face| face.text == text) {
                    Some(face) if face.weight + weight > limits::HAND as u32 => {
                        let (what, limit) = ("the number of such faces", limits::HAND as usize);
                        return Err(Problem::Limit { what, limit }.at(values.first.span));
                    }
                    Some(face) => face.weight += weight,
                    None => faces.push(Face { value, kind, text, weight }),
                }
            }
            if faces.len() > limits::THROWS {
                return Err(
                    Problem::Limit { what: "the number of faces", limit: limits::THROWS }.at(span)
                );
            }
        }
        faces.sort_by_key(|face| face.value);
        match faces.first() {
            None => Err(Problem::unsupported("this has no faces")
                .at(span)
                .hint("put the lower end of a range first")),
            Some(first) if faces.iter().any(|face| face.kind.is_some() != first.kind.is_some()) => {
                Err(Problem::unsupported("these faces mix numbers and pieces")
                    .at(span)
                    .hint("give each piece a number, as in `worth = 3`"))
            }
            Some(_) => Ok(faces),
        }
    }

    /// The place of the dice or the bag of this name.
    pub fn dice_named(&mut self, name: &Name) -> Lowered<usize> {
        self.used.insert(name.key.clone());
        self.rules.dice.iter().position(|dice| text::fold(&dice.name) == name.key).ok_or_else(
            || {
                let hint =
                    self.suggest(&name.text, self.rules.dice.iter().map(|dice| dice.name.as_str()));
                let hint = hint.unwrap_or_else(|| {
                    format!("declare it, as in `die {} = 1 to 6`", text::excerpt(&name.text)).into()
                });
                Problem::unknown("die or bag", &name.text).at(name.span).hint(hint)
            },
        )
    }

    /// What each die shows, the highest first.
    pub fn pips(&mut self, name: &Name, scope: &Scope) -> Lowered<Vec<Number>> {
        let dice = self.dice_named(name)?;
        let dice = &self.rules.dice[dice];
        if dice.stock.is_some() || dice.faces[0].kind.is_some() {
            return Err(Problem::unsupported(format!(
                "`{}` is not thrown for a number",
                name.text
            ))
            .at(name.span)
            .hint(format!("write `draw NAME from {}`", name.text)));
        }
        scope
            .require(
                &[Context::Turn, Context::Piece],
                &name.text,
                "in the turn that throws it",
                name.span,
            )
            .map_err(|fault| fault.hint("to keep a throw, set a counter to it"))?;
        Ok(dice.slots.clone().map(|slot| shown(dice, slot)).collect())
    }

    /// The total of some dice, or how much a bag has left.
    pub fn dice_value(&mut self, name: &Name, scope: &Scope) -> Lowered<Number> {
        let dice = self.dice_named(name)?;
        match &self.rules.dice[dice] {
            Dice { stock: Some(first), faces, .. } => {
                Ok(Number::sum((*first..first + faces.len()).map(Number::Counter)))
            }
            _ => self.pips(name, scope).map(Number::sum),
        }
    }

    /// The counters of a bag that `face` may stand for, each with the test of whether it does.
    fn stock(&mut self, name: &Name, face: &[Expr], scope: &Scope) -> Lowered<Vec<(Test, usize)>> {
        let dice = self.dice_named(name)?;
        let (Some(first), [face]) = (self.rules.dice[dice].stock, face) else {
            return Err(Problem::unsupported(
                "only a bag takes a value, and that is one of its faces",
            )
            .at(name.span)
            .hint("one of several dice is `highest(…)`, `lowest(…)` or `nth(…, 2)`"));
        };
        let (value, faces) = (self.value(face, scope)?, &self.rules.dice[dice].faces);
        let is_it = |known: &Face| match (&value, known.kind) {
            (Value::Number(number), None) => Test::compared(number.clone(), known.value),
            (_, kind) => Test::Const(kind.is_some_and(|kind| {
                value.mask().is_some_and(|it| it.complete && it.has_kind(kind))
            })),
        };
        let slots: Vec<_> = faces
            .iter()
            .map(is_it)
            .zip(first..)
            .filter(|(test, _)| *test != Test::Const(false))
            .collect();
        if slots.is_empty() {
            return Err(
                Problem::unsupported(format!("`{}` never holds this", name.text)).at(face.span)
            );
        }
        Ok(slots)
    }

    /// `tiles(Red)`: how many of those a bag has left.
    pub fn stocked(&mut self, name: &Name, face: &[Expr], scope: &Scope) -> Lowered<Number> {
        let slots = self.stock(name, face, scope)?;
        Ok(Number::sum(slots.into_iter().map(|(test, slot)| Number::Counter(slot).when(test))))
    }

    pub fn restock(
        &mut self,
        (name, face): (&Name, &[Expr]),
        operator: Option<Operator>,
        amount: &Expr,
        scope: &Scope,
    ) -> Lowered<Rule> {
        let (slots, amount) = (self.stock(name, face, scope)?, self.number(amount, scope)?);
        let change = |(test, slot)| {
            let value = operator
                .and_then(arithmetic)
                .map_or(amount.clone(), |it| Number::Counter(slot).apply(it, amount.clone()));
            let value = value
                .apply(Arithmetic::Greatest, Number::Const(0))
                .apply(Arithmetic::Least, Number::Const(limits::HAND));
            Rule::branches([(test, Rule::effect(Effect::Count(slot, value)))])
        };
        Ok(Rule::sequence(slots.into_iter().map(change)))
    }

    pub fn roll(
        &mut self,
        name: &Name,
        until: Option<&Expr>,
        span: Span,
        scope: &Scope,
    ) -> Lowered<Rule> {
        self.pips(name, scope)?;
        // A trace comes here before the dice show anything.
        let until = self.gathering(|this| this.test_or_true(until, scope)).0?;
        self.throw(name, until, span, scope)
    }

    fn throw(&mut self, name: &Name, until: Test, span: Span, scope: &Scope) -> Lowered<Rule> {
        if self.is_probing {
            return Err(Problem::unsupported("`can` cannot know how a throw will fall")
                .at(span)
                .hint("throw first, and then ask"));
        }
        let (dice, named) = (self.dice_named(name)?, (scope.next_var, scope.next_number));
        let throws = self.rules.throws.last_mut().expect("steps are lowered within a turn");
        throws.push(dice);
        let (id, following) = (throws.len() - 1, self.departures.following(scope.next_var));
        let most = self.mentions.kept.unwrap_or_default();
        self.mentions.kept = Some((most.0.max(named.0), most.1.max(named.1)));
        self.shown.close(Choices::MAX);
        let throw = Rule::Throw(Box::new(Throw { id, dice, until, named, following, span }));
        Ok(Rule::sequence([self.compulsory_capture(), throw]))
    }

    /// A piece that is drawn is a kind, so the `rest` of the block is written out for each.
    pub fn draw(
        &mut self,
        name: &Name,
        from: &Name,
        (span, rest): (Span, &[Step]),
        scope: &mut Scope,
    ) -> Lowered<Rule> {
        self.check_local(name)?;
        let (throw, dice) =
            (self.throw(from, Test::Const(true), span, scope)?, self.dice_named(from)?);
        let dice = &self.rules.dice[dice];
        let kinds: Vec<_> = dice.faces.iter().filter_map(|face| face.kind).collect();
        let (slot, total) =
            (dice.slots.start, Number::sum(dice.slots.clone().map(|slot| shown(dice, slot))));
        if kinds.is_empty() {
            let named = Rule::effect(Effect::BindNumber(self.name_number(name, scope)?, total));
            return Ok(Rule::sequence([throw, named, self.block(rest, scope)?]));
        }
        let ways = self.apart(kinds, scope, |this, kind, inner| {
            *inner = inner.with(name, this.kind_value(kind));
            this.block(rest, inner)
        })?;
        Ok(Rule::sequence([
            throw,
            Rule::branches((1..).map(|up| Number::Counter(slot).equals(up)).zip(ways)),
        ]))
    }

    /// Makes room for what a turn holds over a throw. Its names are none that an author can write.
    pub fn keep_turns(&mut self) {
        let Some((sets, numbers)) = self.mentions.kept else { return };
        let minds_moves = self.rules.clocks.iter().any(|clock| clock.since_move_of != 0);
        let moved_words = if minds_moves { self.rules.kinds.len().div_ceil(32) } else { 0 };
        let mut counter =
            |name: &str| self.add_counter(&format!("turn.{name}"), None, Role::Kept, 0);
        let [stage, next_player, captures] = ["stage", "next", "captures"].map(&mut counter);
        for var in 1..=numbers {
            counter(&format!("number{var}"));
        }
        for word in 1..=moved_words {
            counter(&format!("moved{word}"));
        }
        let numbers = captures + 1..captures + 1 + numbers;
        let (moved, first) =
            (numbers.end..self.rules.counters.len(), self.rules.cell_counters.len());
        let passing = self.rules.layers.en_passant.map_or(&[][..], |_| &["passed", "passing"]);
        let names = ["self", "origin", "captured", "captor"]
            .map(String::from)
            .into_iter()
            .chain((1..).map(|var| format!("set{var}")));
        for name in names.take(sets).chain(passing.iter().map(|&name| name.into())) {
            let name = format!("turn.{name}");
            self.add_cell_counter(CellCounter {
                name,
                is_on_pieces: false,
                most: 1,
                is_hidden: true,
                span: Span::default(),
            });
        }
        let (sets, en_passant) =
            (first..first + sets, first + sets..self.rules.cell_counters.len());
        self.rules.kept =
            Some(Kept { stage, next_player, captures, numbers, moved, sets, en_passant });
    }
}

fn shown(dice: &Dice, slot: usize) -> Number {
    Number::Nth(Box::new(Number::Counter(slot)), dice.faces.iter().map(|face| face.value).collect())
}
