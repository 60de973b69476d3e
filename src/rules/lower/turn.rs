//! Each player's turn, and the steps that move and place pieces.

use std::sync::Arc;

use super::annotate::mark;
use super::movement::{FollowUp, Group};
use super::scope::{Context, Scope};
use super::value::{KindMask, Value};
use super::{Lowered, Lowerer, pick};
use crate::bits::Bits;
use crate::diagnostic::{Problem, Span};
use crate::equipment::{KindId, geometry};
use crate::rules::annotations::Purpose;
use crate::rules::core::{Arithmetic, Cells, Effect, Number, Place, Player, Rule, SELF, Travel};
use crate::syntax::ast::{
    Clause, Expr, Manner, Motion, Move, OwnedKind, Site, StatementKind as Kind,
};

impl Lowerer<'_> {
    pub fn turns(&mut self) {
        for (name, _) in self.each(pick!(Kind::Turn(Some(name), _) => name)) {
            self.report(self.player(name));
        }
        for player in self.all_players() {
            self.rules.throws.push(Vec::new());
            let turn = self.turn(player);
            let turn = self.report(turn).unwrap_or(Rule::NOTHING);
            self.rules.turns.push(turn);
        }
    }

    fn turn(&mut self, player: Player) -> Lowered<Rule> {
        let mut scope = Scope::new(Context::Turn, Some(player));
        let turns: Vec<_> = self
            .each(pick!(Kind::Turn(name, step) => (name, step)))
            .map(|(turn, _)| turn)
            .collect();
        let own = turns.iter().find(|(name, _)| {
            name.as_ref().is_some_and(|name| self.find_player(name) == Some(player))
        });
        let span = self.rules.players[player].span;
        let after =
            self.each(pick!(Kind::AfterTurn(step) => step.span)).next().map(|(span, _)| span);
        let first_piece =
            self.rules.powers.iter().position(|kind| !kind.move_rules[player].is_empty());
        self.rules.players[player].turn_span =
            after.or(first_piece.map(|kind| self.rules.kinds[kind].span)).unwrap_or(span);
        let body = match own.or(turns.iter().find(|(name, _)| name.is_none())) {
            Some((_, step)) => {
                self.rules.players[player].turn_span = step.span;
                self.step(step, &mut scope)?
            }
            None if self.rules.has_hands() => Rule::either([
                self.move_step(&Move::default(), span, &mut scope)?,
                self.drop_step(None, &Site::default(), span, &mut scope)?,
            ]),
            None => self.move_step(&Move::default(), span, &mut scope)?,
        };
        let mut steps = vec![self.await_shuffle(span), body];
        scope.actor = Some(KindMask::ALL.some());
        for (after, _) in self.each(pick!(Kind::AfterTurn(step) => step)) {
            steps.push(self.step(after, &mut scope)?);
        }
        steps.push(self.compulsory_capture());
        Ok(Rule::sequence(steps))
    }

    /// What `must capture` adds wherever a turn ends or stops for a throw.
    pub fn compulsory_capture(&mut self) -> Rule {
        let maximise = |most| {
            Rule::effect(match most {
                true => Effect::Maximise(
                    Number::Captures,
                    "you must capture as many pieces as you can".into(),
                ),
                false => Effect::Maximise(
                    Number::Captures.apply(Arithmetic::Least, Number::Const(1)),
                    "you must capture when you can".into(),
                ),
            })
        };
        let statements = self.each(pick!(Kind::MustCapture { most } => *most));
        Rule::sequence(
            statements.flat_map(|(most, span)| [self.mark(span, Purpose::Aside), maximise(most)]),
        )
    }

    pub fn move_step(&mut self, written: &Move, span: Span, scope: &mut Scope) -> Lowered<Rule> {
        let (pieces, to) = (written.pieces.as_ref(), written.to.as_ref());
        let mover = scope.side("move", span)?;
        let (among, mask) = match pieces {
            None => (self.everywhere(), KindMask::ALL),
            Some(pieces) => {
                let (value, used) = self.using(|this| this.value(pieces, scope));
                let value = value?;
                let mask = value.mask().unwrap_or(KindMask::ALL.some());
                if matches!(value, Value::Pieces(Cells::Var(_), _)) || value.as_kind().is_some() {
                    self.shown.show(used);
                }
                (
                    if mask.complete {
                        self.everywhere()
                    } else {
                        value.into_cells(pieces.span)?
                    },
                    mask,
                )
            }
        };
        let mask = KindMask { owners: mask.owners.or(Some(1 << mover)), ..mask.some() };
        let mut rules = Vec::new();
        for owner in (0..=self.rules.neutral()).filter(|&owner| mask.has_owner(owner)) {
            let side = if owner == self.rules.neutral() { mover } else { owner };
            for kind in (0..self.pieces.len()).filter(|&kind| mask.has_kind(kind)) {
                let actor = KindMask { owners: Some(1 << owner), ..KindMask::of_kind(kind).some() };
                let before = Scope { actor: Some(actor), ..scope.clone() };
                let limit = match (&written.by, to) {
                    // `lift … onto …` goes nowhere else.
                    (Some(Motion::Lifted), None) => {
                        self.onto(written.manner.onto.as_ref(), &before)?
                    }
                    (_, None) => None,
                    (_, to) => Some(self.showing(|this| this.cells_or_all(to, &before))?),
                };
                let portion = self.carried_portion(written.portion.as_ref(), &before)?;
                let inner =
                    Scope { side: Some(side), actor: Some(actor), ..scope.inside(Vec::new()) };
                for Group { mut move_rules, follow_up } in
                    self.groups_for(kind, side, written, span, &before)?
                {
                    self.spend(4 * move_rules.len(), span)?;
                    self.mentions.capturing_step |= owner != mover
                        && move_rules.iter().any(|move_rule| move_rule.pattern.captures());
                    if let Some(limit) = &limit {
                        move_rules.iter_mut().for_each(|move_rule| {
                            move_rule.to = move_rule.to.clone().and(limit.clone())
                        });
                    }
                    let travel = Rule::Travel(Box::new(Travel {
                        kind,
                        owner,
                        side,
                        among: among.clone(),
                        portion: portion.clone(),
                        move_rules,
                        span: self.step_span(span, mover, kind),
                    }));
                    let change = match follow_up {
                        FollowUp::Crowned(kind, _) => {
                            Rule::effect(Effect::Change(Cells::Var(SELF), kind))
                        }
                        FollowUp::Written(_) | FollowUp::Lowered(_) => {
                            self.promotion(kind, &inner)?
                        }
                    };
                    rules.push(Rule::sequence([
                        travel,
                        change,
                        self.follow_up(follow_up, kind, inner.clone())?,
                    ]));
                }
            }
        }
        if let Some(pieces) = pieces.filter(|_| rules.is_empty() && self.faults.is_empty()) {
            return Err(Problem::unsupported("these pieces have no moves")
                .at(pieces.span)
                .hint("give them `moves`, or say how here, as in `move Stone by W`"));
        }
        self.departures.add(&among, mask, span);
        scope.actor = Some(self.with_its_shape(mask));
        Ok(Rule::either(rules))
    }

    /// The usual turn is written nowhere, so the piece that it plays stands for its step.
    fn step_span(&self, span: Span, mover: Player, kind: KindId) -> Span {
        if span == self.rules.players[mover].span { self.rules.kinds[kind].span } else { span }
    }

    fn follow_up(&mut self, follow_up: FollowUp, kind: KindId, mut scope: Scope) -> Lowered<Rule> {
        match follow_up {
            FollowUp::Lowered(rule) => Ok(rule),
            FollowUp::Crowned(_, None) => Ok(Rule::NOTHING),
            FollowUp::Written(step) | FollowUp::Crowned(_, Some(step)) => {
                let name = format!("{}'s move", self.rules.kinds[kind].name);
                self.expand(&name, step.span, |this| this.step(step, &mut scope)).map_err(|fault| {
                    match fault.problem() {
                        Problem::Circular(_) => {
                            fault.hint("say how it moves on, as in `then move self by W`")
                        }
                        _ => fault,
                    }
                })
            }
        }
    }

    pub fn place_step(
        &mut self,
        owned: &OwnedKind,
        site: &Site,
        span: Span,
        scope: &mut Scope,
    ) -> Lowered<Rule> {
        let (kind, owner) = self.showing(|this| this.owned_kind(owned, scope))?;
        let (on, onto) = self.room(site, scope)?;
        let limits = self.limits([(site.on.as_ref(), &*scope)]);
        scope.actor = Some(KindMask { owners: Some(1 << owner), ..KindMask::of_kind(kind).some() });
        Ok(Rule::Place(Box::new(Place { kind, owner, on, onto, hand: None, limits, span })))
    }

    /// Where a new piece may go, in words, if any of these sets is written.
    fn limits<const N: usize>(&self, sets: [(Option<&Expr>, &Scope); N]) -> Option<Arc<str>> {
        let narrator = self.narrator();
        let worded = |(on, scope): (Option<&Expr>, &Scope)| {
            Some(narrator.free(Some(on?), &narrator.voice_within(scope)))
        };
        let words: Vec<String> = sets.into_iter().filter_map(worded).collect();
        (!words.is_empty()).then(|| words.join(" that is also ").into())
    }

    /// The squares that a new piece may go to, and the pieces there that it may go on top of.
    fn room(&mut self, Site { on, onto }: &Site, scope: &Scope) -> Lowered<(Cells, Option<Cells>)> {
        let free = self.showing(|this| this.cells_or_all(on.as_ref(), scope))?;
        // A piece on several edges covers the vertices between them.
        let vertices = self.rules.board.sites(|site| site == geometry::Site::Vertex);
        let free =
            if vertices.any() { Cells::union([free, Cells::constant(vertices)]) } else { free };
        Ok(match self.onto(onto.as_ref(), scope)? {
            Some(onto) if on.is_none() => (onto.clone(), Some(onto)),
            Some(onto) => (Cells::union([free.and(self.empty()), onto.clone()]), Some(onto)),
            None => (free, None),
        })
    }

    /// With no kind named, any in the hand. Each kind's own `drops` applies as well.
    pub fn drop_step(
        &mut self,
        owned: Option<&OwnedKind>,
        site: &Site,
        span: Span,
        scope: &mut Scope,
    ) -> Lowered<Rule> {
        self.require_hands(span)?;
        self.mentions.adding_step = true;
        let mover = scope.side("drop", span)?;
        let held: Vec<_> = match owned {
            Some(owned) => vec![self.showing(|this| this.owned_kind(owned, scope))?],
            None => (0..self.pieces.len())
                .filter(|&kind| self.rules.hand(mover, kind).is_some())
                .map(|kind| (kind, mover))
                .collect(),
        };
        let ((on, onto), mut rules) = (self.room(site, scope)?, Vec::new());
        for &(kind, owner) in &held {
            let hand = Some(self.hand_slot(mover, kind, span)?);
            let span = self.step_span(span, mover, kind);
            let place = |on: Cells, limits| {
                let onto = onto.clone();
                Rule::Place(Box::new(Place { kind, owner, on, onto, hand, limits, span }))
            };
            let before = Scope { actor: None, ..scope.inside(Vec::new()) };
            let count = rules.len();
            for (clause, written) in &self.pieces[kind].clauses {
                let Clause::Drops(drops) = clause else { continue };
                let (limits, line) = self.site((*written, Some(mover)), Purpose::Step, |this| {
                    (
                        this.test_or_true(drops.when.as_ref(), &before),
                        this.cells_or_all(drops.on.as_ref(), &before),
                    )
                });
                let (test, squares) = (limits.0?, limits.1?);
                let complaint = drops.when.as_ref().map(|when| {
                    format!("it can be dropped only when {}", self.condition(when, &before))
                });
                let guard = Rule::require(
                    test,
                    complaint.unwrap_or_default(),
                    drops.when.as_ref().map_or(span, |when| when.span),
                );
                let after = Scope { actor: Some(KindMask::of_kind(kind).some()), ..before.clone() };
                let follow_up = self.follow_up(
                    drops.then.as_ref().map_or(FollowUp::Lowered(Rule::NOTHING), FollowUp::Written),
                    kind,
                    after,
                )?;
                let limits =
                    self.limits([(site.on.as_ref(), &*scope), (drops.on.as_ref(), &before)]);
                let drop = place(on.clone().and(squares), limits);
                rules.push(Rule::sequence([mark(line), guard, drop, follow_up]));
            }
            if rules.len() == count {
                // With no `turn` and no `drops`, the piece's own line is all there is to show.
                let is_implied = span == self.rules.kinds[kind].span;
                let line = if is_implied { self.mark(span, Purpose::Step) } else { Rule::NOTHING };
                let drop = place(on.clone(), self.limits([(site.on.as_ref(), &*scope)]));
                rules.push(Rule::sequence([line, drop]));
            }
        }
        let dropped = held.iter().map(|&(kind, owner)| KindMask {
            owners: Some(1 << owner),
            ..KindMask::of_kind(kind).some()
        });
        scope.actor = dropped.reduce(KindMask::union);
        Ok(Rule::either(rules))
    }
}

impl<'a> Lowerer<'a> {
    /// A kind's own moves, or the one that `by` gives in their place.
    fn groups_for(
        &mut self,
        kind: KindId,
        side: Player,
        written: &Move,
        span: Span,
        scope: &Scope,
    ) -> Lowered<Vec<Group<'a>>> {
        let Some(motion) = &written.by else {
            let Manner { through, capturing, jumping, onto } = &written.manner;
            return match [through, capturing, jumping, onto].into_iter().flatten().next() {
                None => Ok(self.move_groups(kind, side)),
                Some(part) => Err(Problem::unsupported("this needs a move of its own")
                    .at(part.span)
                    .hint("write `by` or `along` before it, or put it in the piece's `moves`")),
            };
        };
        let move_rules = self.motion(motion, &written.manner, (kind, side, false), span, scope)?;
        self.mentions.capturing_step |= move_rules.iter().any(|it| it.pattern.captures());
        Ok(vec![Group { move_rules, follow_up: FollowUp::Lowered(Rule::NOTHING) }])
    }
}
