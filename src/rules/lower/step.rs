//! The steps of a turn.

use super::names::Meaning;
use super::scope::Scope;
use super::shown::Paths;
use super::value::{KindMask, Value, arithmetic};
use super::{Lowered, Lowerer};
use crate::diagnostic::{Problem, Span};
use crate::equipment::Role;
use crate::rules::core::{
    Arithmetic, Cells, Choose, Effect, Fate, Layers, Number, Player, Rounds, Rule, Test, Unit,
};
use crate::syntax::ast::{
    Body, Expr, ExprKind, Name, Operator, OwnedKind, Side, Step, StepKind, Taking, Who,
};
use crate::syntax::step_words;
use crate::{limits, text};

impl Lowerer<'_> {
    /// Lowers a step. `scope` gains the names and the `self` that later steps can use.
    pub fn step(&mut self, step: &Step, scope: &mut Scope) -> Lowered<Rule> {
        self.spend(scope.locals.len(), step.span)?;
        let mut rule = self.nested(step.span, |this| {
            this.marked_step(step, scope, |this, scope| this.structure(step, scope))
        })?;
        rule.locate(step.span);
        Ok(rule)
    }

    /// Lowers parts of a turn of which only some will run. Their names end with them, but their
    /// `self` lasts.
    pub fn apart<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        scope: &mut Scope,
        mut lower: impl FnMut(&mut Self, T, &mut Scope) -> Lowered<Rule>,
    ) -> Lowered<Vec<Rule>> {
        let (outer, mut rules) = (scope.clone(), Vec::new());
        let (before, mut departures) = (self.departures.steps.len(), Vec::new());
        let (entering, mut leaving) = (self.shown.paths, None::<Paths>);
        for part in parts {
            let mut inner = outer.clone();
            self.shown.paths = entering;
            rules.push(lower(self, part, &mut inner)?);
            leaving = Some(leaving.unwrap_or_default().or(self.shown.paths));
            departures.extend(self.departures.steps.drain(before..));
            scope.actor = [scope.actor, inner.actor].into_iter().flatten().reduce(KindMask::union);
        }
        self.departures.steps.extend(departures);
        self.shown.paths = leaving.unwrap_or(entering);
        Ok(rules)
    }

    /// The same, for steps that may not run at all.
    pub fn perhaps(
        &mut self,
        scope: &mut Scope,
        lower: impl FnOnce(&mut Self, &mut Scope) -> Lowered<Rule>,
    ) -> Lowered<Rule> {
        let skipping = self.shown.paths;
        let rules = self.apart([lower], scope, |this, lower, inner| lower(this, inner))?;
        self.shown.paths = self.shown.paths.or(skipping);
        Ok(Rule::sequence(rules))
    }

    fn branches<'s>(
        &mut self,
        steps: impl IntoIterator<Item = &'s Step>,
        scope: &mut Scope,
    ) -> Lowered<Vec<Rule>> {
        self.apart(steps, scope, Self::step)
    }

    fn branch(&mut self, step: &Step, scope: &mut Scope) -> Lowered<Rule> {
        self.perhaps(scope, |this, inner| this.step(step, inner))
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn structure(&mut self, step: &Step, scope: &mut Scope) -> Lowered<Rule> {
        Ok(match &step.kind {
            StepKind::Sequence(steps) => {
                let mut inner = scope.clone();
                let rule = self.block(steps, &mut inner)?;
                scope.actor = inner.actor;
                rule
            }
            StepKind::Either(steps) => Rule::either(self.branches(steps, scope)?),
            StepKind::Otherwise(steps) => Rule::FirstOf(self.branches(steps, scope)?),
            StepKind::If(cases, otherwise) => {
                let tests = cases
                    .iter()
                    .map(|(test, _)| self.test(test, scope))
                    .collect::<Lowered<Vec<_>>>()?;
                let bodies = cases.iter().map(|(_, body)| Some(body)).chain([otherwise.as_deref()]);
                let outer = scope.clone();
                let bodies = self.apart(bodies, scope, |this, body, inner| {
                    body.map_or(Ok(Rule::NOTHING), |body| this.step(body, inner))
                })?;
                for (((written, _), test), body) in cases.iter().zip(&tests).zip(&bodies) {
                    self.note_ground(written, test, body, &outer);
                }
                let bodies =
                    bodies.into_iter().take(cases.len() + usize::from(otherwise.is_some()));
                Rule::branches(tests.into_iter().chain([Test::Const(true)]).zip(bodies))
            }
            StepKind::Optionally(body) => Rule::either([Rule::NOTHING, self.branch(body, scope)?]),
            StepKind::Repeat(None, body) => Rule::Repeat(Box::new(self.branch(body, scope)?)),
            StepKind::Repeat(Some(times), body) => self.repeat(times, body, scope)?,
            StepKind::RepeatBetween(fewest, most, body) => {
                self.repeat_between((fewest.as_ref(), most.as_ref()), body, scope)?
            }
            StepKind::While(condition, body) => {
                let (test, round) = (self.test(condition, scope)?, self.branch(body, scope)?);
                Rule::While(test, Box::new(self.mark_round(round)), Rounds::Open, Span::default())
            }
            StepKind::ForEach(name, family, body) => self.for_each(name, family, body, scope)?,
            StepKind::Invoke(name, arguments) => self.invoke(name, arguments, scope)?,
            StepKind::Move(written) => self.move_step(written, step.span, scope)?,
            StepKind::Place(kind, site) => self.place_step(kind, site, step.span, scope)?,
            StepKind::Drop(kind, site) => self.drop_step(kind.as_ref(), site, step.span, scope)?,
            StepKind::TakePart(how, portion, from) => {
                self.take_part(*how, portion, from, step.span, scope)?
            }
            StepKind::Restack { portion, from, to, under } => {
                let fate = Fate::Put { on: self.cells_or_all(Some(to), scope)?, under: *under };
                self.restack(portion.as_ref(), from, fate, step.span, scope)?
            }
            StepKind::Push(pieces, along) => self.push(pieces, along, step.span, scope)?,
            StepKind::Rotate(region, way) => self.rotate(region, *way, step.span, scope)?,
            StepKind::Roll(name, until) => self.roll(name, until.as_ref(), step.span, scope)?,
            StepKind::Take { how, one, pieces } => self.take(*how, *one, pieces, scope)?,
            StepKind::Become(kinds) => self.become_step(kinds, step.span, scope)?,
            StepKind::Choose(..)
            | StepKind::Pick(..)
            | StepKind::Follow(..)
            | StepKind::Draw { .. } => self.block(std::slice::from_ref(step), scope)?,
            StepKind::Let(name, value) => self.let_step(name, value, scope)?,
            StepKind::Require(condition, complaint) => {
                let test = self.test(condition, scope)?;
                let complaint = complaint.clone().unwrap_or_else(|| {
                    format!("that is allowed only if {}", self.condition(condition, scope))
                });
                Rule::require(test, complaint, step.span)
            }
            StepKind::Change(pieces, kind) => Rule::effect(self.change(pieces, kind, scope)?),
            StepKind::Fill(squares, owned) => Rule::effect(self.fill(squares, owned, scope)?),
            StepKind::Put(piece, on) => Rule::effect(self.put(piece, on, step.span, scope)?),
            StepKind::Maximise(amount) => {
                let number = self.number(amount, scope)?;
                let narrator = self.narrator();
                let amount = narrator.amount(amount, &narrator.voice_within(scope)).text;
                Rule::effect(Effect::Maximise(
                    number,
                    format!("another move makes {amount} greater").into(),
                ))
            }
            StepKind::Count { counter, operator, amount } => {
                if let ExprKind::Call { name, arguments, .. } = &*counter.kind
                    && matches!(self.names.get(name.key.as_str()), Some(it) if matches!(it.meaning, Meaning::Dice))
                {
                    return self.restock((name, arguments), *operator, amount, scope);
                }
                Rule::effect(self.count_step(counter, *operator, amount, scope)?)
            }
            StepKind::Say(word) if word.key.chars().all(char::is_alphabetic) => {
                Rule::effect(Effect::Say(word.key.as_str().into()))
            }
            StepKind::Say(word) => {
                return Err(Problem::unsupported("a move's name is letters alone").at(word.span));
            }
            StepKind::Ask(prompt) => Rule::effect(Effect::Ask(prompt.as_str().into())),
            StepKind::Pass => Rule::effect(Effect::Say("pass".into())),
            StepKind::Begin(phase) => {
                let (slot, index) = self.phase(phase)?;
                Rule::effect(Effect::Count(slot, Number::Const(index as i32)))
            }
            StepKind::GoAgain => Rule::effect(Effect::NextPlayer(scope.side("a step", step.span)?)),
            StepKind::HandOver(who) => {
                Rule::effect(Effect::NextPlayer(self.one_player(who, scope)?))
            }
        })
    }

    /// A test within a turn, as its player is told it.
    pub fn condition(&self, test: &Expr, scope: &Scope) -> String {
        let narrator = self.narrator();
        narrator.clause(test, &narrator.voice_within(scope)).text().into()
    }

    /// Keeps the words of a test that leads to a choice, to tell a player why it is asked.
    fn note_ground(&mut self, written: &Expr, test: &Test, body: &Rule, scope: &Scope) {
        let is_choice =
            |it: &Rule| matches!(it, Rule::Travel(_) | Rule::Place(_) | Rule::Choose(_));
        if body.has_step(&is_choice) && !matches!(test, Test::Const(_)) {
            let words = self.condition(written, scope).into();
            self.rules.description.grounds.push((scope.side, test.clone(), words));
        }
    }

    fn become_step(&mut self, kinds: &[Name], span: Span, scope: &mut Scope) -> Lowered<Rule> {
        let actor = scope.actor.ok_or_else(|| {
            let place = "after a step that moves or places a piece";
            Problem::OutOfPlace { word: "become".into(), place }.at(span)
        })?;
        let rule = self.showing(|this| this.become_one_of(kinds, true, actor, None, scope))?;
        scope.actor = Some(self.with_its_shape(actor));
        Ok(rule)
    }

    fn change(&mut self, pieces: &Expr, kind: &Name, scope: &mut Scope) -> Lowered<Effect> {
        let value = self.value(pieces, scope)?;
        let kind = self.kind_of_same_shape(kind, value.mask().unwrap_or(KindMask::ALL), scope)?;
        self.rules.powers[kind].exposed_on = self.rules.board.cells;
        scope.actor = scope.actor.map(|actor| self.with_its_shape(actor));
        Ok(Effect::Change(value.into_cells(pieces.span)?, kind))
    }

    fn put(&mut self, piece: &Expr, on: &Expr, span: Span, scope: &Scope) -> Lowered<Effect> {
        let value = self.displaced(piece, scope)?;
        let mask = value.mask().unwrap_or(KindMask::ALL);
        let (piece, on) = (value.into_cells(piece.span)?, self.cells_or_all(Some(on), scope)?);
        self.departures.add(&piece, mask, span);
        Ok(Effect::Relocate(piece, on, span))
    }

    fn fill(&mut self, squares: &Expr, owned: &OwnedKind, scope: &Scope) -> Lowered<Effect> {
        let (kind, owner) = self.owned_kind(owned, scope)?;
        if self.rules.kinds[kind].is_big() {
            return Err(Problem::unsupported("`fill` needs a one-square piece")
                .at(owned.kind.span)
                .hint("use `place` for a bigger one"));
        }
        Ok(Effect::Fill(self.cells_or_all(Some(squares), scope)?, kind, owner))
    }

    /// Every kind that pieces of these kinds might have been changed into.
    pub fn with_its_shape(&self, mask: KindMask) -> KindMask {
        let kinds = &self.rules.kinds;
        let alike = |id: &usize| {
            (0..kinds.len())
                .any(|other| mask.has_kind(other) && kinds[other].forms == kinds[*id].forms)
        };
        KindMask { kinds: (0..kinds.len()).filter(alike).map(|id| 1 << id).sum(), ..mask }
    }

    fn one_player(&mut self, who: &Who, scope: &Scope) -> Lowered<Player> {
        match self.who(who, scope)?[..] {
            [(_, player)] => Ok(player),
            _ => Err(Problem::unsupported("this must be exactly one player")
                .at(who.span())
                .hint("name the player")),
        }
    }

    pub fn owned_kind(&mut self, owned: &OwnedKind, scope: &Scope) -> Lowered<(usize, Player)> {
        let kind = self.kind_in_play(&owned.kind, scope)?;
        self.mentions.adding_step = true;
        self.rules.powers[kind].is_made_in_play = true;
        self.mentions.neutral |= owned.side == Some(Side::Neutral);
        match self.side_owners(owned.side.unwrap_or(Side::Own), owned.kind.span, scope)?[..] {
            [(_, owner)] => Ok((kind, owner)),
            _ => {
                Err(Problem::unsupported("`enemy` must be exactly one player here")
                    .at(owned.kind.span))
            }
        }
    }

    fn take(&mut self, how: Taking, one: bool, pieces: &Expr, scope: &mut Scope) -> Lowered<Rule> {
        let side = scope.side("a step", pieces.span)?;
        let value = self.value(pieces, scope)?;
        let mask = value.mask().unwrap_or(KindMask::ALL);
        let names_owner = value.mask().is_some_and(|mask| mask.owners.is_some());
        let mut cells = value.into_cells(pieces.span)?;
        if how == Taking::Capture && !names_owner {
            cells = cells.and(Cells::union(
                self.all_players()
                    .filter(|&player| player != side)
                    .map(|enemy| Cells::Layer(Layers::owner(enemy))),
            ));
        }
        let mut steps = Vec::new();
        if one {
            let var = scope.clone().fresh_var(pieces.span)?;
            let (unit, span, narrator) = (Unit::Piece, pieces.span, self.narrator());
            steps.push(Rule::Choose(Box::new(Choose {
                var,
                from: cells,
                unit,
                is_implied: false,
                words: narrator.taking(how, true, pieces, &narrator.voice_within(scope)).into(),
                span,
            })));
            cells = Cells::Var(var);
        }
        self.mentions.capturing_step = true;
        self.has_flips |= how == Taking::Flip;
        steps.push(Rule::effect(match how {
            Taking::Capture => Effect::Capture(cells.clone(), side),
            Taking::Remove => Effect::Remove(cells.clone()),
            Taking::Flip => Effect::Convert(cells.clone(), side),
        }));
        if one && how == Taking::Capture {
            let left = cells.and(Cells::Layer(Layers::OCCUPIED));
            steps.push(Rule::require(!Test::any(left), self.why_spared(mask), pieces.span));
        }
        Ok(Rule::sequence(steps))
    }

    /// Why a piece of one of these kinds, which a player has chosen, is not captured.
    fn why_spared(&self, mask: KindMask) -> String {
        let kinds = (0..self.rules.kinds.len()).filter(|&kind| mask.has_kind(kind));
        let guarded = kinds.filter(|&kind| !self.rules.powers[kind].capturable.is_empty());
        let rules: Vec<_> = guarded.map(|kind| self.rules.protection(kind)).collect();
        match (&rules[..], &self.rules.capture_rule) {
            ([only], None) => format!("that piece cannot be captured: {only}"),
            ([], Some((_, words))) => format!("a piece can be captured only when {words}"),
            _ => "that piece cannot be captured".into(),
        }
    }

    fn count_step(
        &mut self,
        counter: &Expr,
        operator: Option<Operator>,
        amount: &Expr,
        scope: &Scope,
    ) -> Lowered<Effect> {
        let target = self.as_squares(|this| this.value(counter, scope))?;
        if let Some(effect) = self.reassign(&target, operator, amount, scope)? {
            return Ok(effect);
        }
        if let Some(effect) = self.recount(&target, operator, amount, scope)? {
            return Ok(effect);
        }
        let Value::Number(Number::Counter(slot)) = target else {
            return Err(Problem::unsupported(
                "only a counter, a name from `let`, or one kind in one hand can be changed",
            )
            .at(counter.span)
            .hint("declare one with `counter NAME`, or write `hand(own Pawn)`"));
        };
        let mut value = self.number(amount, scope)?;
        if let Some(operation) = operator.and_then(arithmetic) {
            value = Number::Counter(slot).apply(operation, value);
        }
        if let Role::Hand(kind) = self.rules.counters[slot].role {
            self.used.insert(self.pieces[kind].name.key.clone());
            value = value
                .apply(Arithmetic::Greatest, Number::Const(0))
                .apply(Arithmetic::Least, Number::Const(limits::HAND));
        }
        Ok(Effect::Count(slot, value))
    }

    fn invoke(&mut self, name: &Name, arguments: &[Expr], scope: &mut Scope) -> Lowered<Rule> {
        let meaning = self.names.get(name.key.as_str()).map(|declared| declared.meaning.clone());
        let (definition, body) = match meaning {
            Some(Meaning::Definition(definition)) => match &definition.body {
                Body::Steps(body) => (definition, body),
                Body::Value(_) => {
                    return Err(not_a_step("a value", name.span)
                        .hint(format!("to insist on a test, write `require {}`", name.text)));
                }
            },
            Some(other) => {
                return Err(not_a_step(other.describe(), name.span)
                    .hint("to move either of two kinds, write `move Rook, Bishop`"));
            }
            None if step_words().any(|word| word == name.key) => {
                return Err(Problem::Unfinished
                    .at(name.span)
                    .maybe_hint(crate::syntax::step_example(&name.key)));
            }
            None => {
                let known =
                    self.names.keys().copied().chain(step_words().map(|word| -> &str { word }));
                let hint = self.suggest(&name.text, known).unwrap_or_else(|| {
                    format!("a step starts with {}", text::listed(step_words(), "or")).into()
                });
                return Err(Problem::unknown("step", &name.text).at(name.span).hint(hint));
            }
        };
        let mut inner = self.bind(definition, name, arguments, scope)?;
        let rule = self.expand(&name.text, name.span, |this| this.step(body, &mut inner))?;
        scope.actor = inner.actor;
        Ok(rule)
    }
}

fn not_a_step(found: &'static str, span: Span) -> crate::diagnostic::Fault {
    Problem::WrongType { found, expected: "a step is" }.at(span)
}
