//! Keeps the [`Annotations`] as lowering goes, if any are wanted. Else all of this does nothing.

use super::names::Meaning;
use super::scope::{Context, Scope};
use super::value::{KindMask, Value};
use super::{Lowered, Lowerer};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::limits;
use crate::primitives::Novelty;
use crate::rules::annotations::{Annotations, Purpose, Query, Site, Watch, Watched};
use crate::rules::core::{Effect, Player, Rule, SiteId, Test};
use crate::rules::direction::Course;
use crate::syntax::ast::{Expr, ExprKind, Step, StepKind};
use crate::syntax::betza::UNLIMITED;

#[derive(Default)]
pub struct Annotator {
    pub annotations: Annotations,
    /// The site being lowered.
    open: Option<SiteId>,
    /// Those of the expression being lowered, or else of the site.
    watches: Vec<Watch>,
    /// Each expression is kept whole at every level, so their parts are counted.
    size: usize,
}

pub fn mark(site: Option<SiteId>) -> Rule {
    site.map_or(Rule::NOTHING, |site| Rule::effect(Effect::Mark(site)))
}

impl Lowerer<'_> {
    /// Runs `lower`, and keeps the expressions that it lowers within `span`.
    pub fn site<T>(
        &mut self,
        (span, side): (Span, Option<Player>),
        purpose: Purpose,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> (T, Option<SiteId>) {
        let Some(annotator) = &mut self.annotator else { return (lower(self), None) };
        let id = annotator.annotations.sites.len();
        annotator.annotations.sites.push(Site { span, side, purpose, watches: Vec::new() });
        let outer = annotator.open.replace(id);
        let (lowered, mut watches) = self.gathering(lower);
        // A step is lowered once for each kind that it may move.
        let mut spans = rustc_hash::FxHashSet::default();
        watches.retain(|watch| span.contains(watch.span) && spans.insert(watch.span));
        watches.sort_by_key(|watch| watch.span);
        if let Some(annotator) = &mut self.annotator {
            (annotator.open, annotator.annotations.sites[id].watches) = (outer, watches);
        }
        (lowered, Some(id))
    }

    /// Runs `lower`, and takes the expressions that it lowers from whatever is around them.
    pub fn gathering<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, Vec<Watch>) {
        let swap = |this: &mut Self, new| {
            this.annotator.as_mut().map(|it| std::mem::replace(&mut it.watches, new))
        };
        let outer = swap(self, Vec::new()).unwrap_or_default();
        (lower(self), swap(self, outer).unwrap_or_default())
    }

    /// A mark of a site that has no expressions.
    pub fn mark(&mut self, span: Span, purpose: Purpose) -> Rule {
        mark(self.site((span, None), purpose, |_| ()).1)
    }

    /// The steps that `lower` gives, after a mark of their site.
    pub fn marked(
        &mut self,
        place: (Span, Option<Player>),
        purpose: Purpose,
        lower: impl FnOnce(&mut Self) -> Lowered<Rule>,
    ) -> Lowered<Rule> {
        Ok(match self.site(place, purpose, lower) {
            (rule, None) => rule?,
            (rule, site) => Rule::sequence([mark(site), rule?]),
        })
    }

    /// The same for a written step, and then a mark of any name that it gives.
    pub fn marked_step(
        &mut self,
        step: &Step,
        scope: &mut Scope,
        lower: impl FnOnce(&mut Self, &mut Scope) -> Lowered<Rule>,
    ) -> Lowered<Rule> {
        let Some(purpose) = self.annotator.as_ref().and_then(|_| purpose(step, scope)) else {
            return lower(self, scope);
        };
        self.marked((step.span, scope.side), purpose, |this| {
            Ok(Rule::sequence([lower(this, scope)?, this.mark_names(scope)]))
        })
    }

    /// A loop's round, after which its test is met again.
    pub fn mark_round(&self, round: Rule) -> Rule {
        match &self.annotator {
            Some(annotator) => Rule::sequence([round, mark(annotator.open)]),
            None => round,
        }
    }

    /// Marks the names that have been given since the last such mark.
    pub fn mark_names(&mut self, scope: &mut Scope) -> Rule {
        let Some(Annotator { annotations, open: Some(giver), .. }) = &mut self.annotator else {
            return Rule::NOTHING;
        };
        let (span, marked) = (annotations.sites[*giver].span, scope.marked_locals);
        scope.marked_locals = scope.locals.len();
        let watches: Vec<_> = (scope.locals.iter().skip(marked))
            .map(|local| {
                let value = watched_member(&local.value);
                Watch { span, label: Some(local.key.clone()), value, parts: Vec::new() }
            })
            .collect();
        if watches.is_empty() {
            return Rule::NOTHING;
        }
        let purpose = Purpose::Names(*giver);
        annotations.sites.push(Site { span, side: scope.side, purpose, watches });
        mark(Some(annotations.sites.len() - 1))
    }

    /// Marks a `becomes`, where none of the `earlier` applies.
    pub fn mark_promotion<'t>(
        &mut self,
        site: Option<SiteId>,
        applies: &Test,
        earlier: impl Iterator<Item = &'t Test>,
    ) -> Rule {
        let Some((id, annotator)) = site.zip(self.annotator.as_mut()) else { return Rule::NOTHING };
        annotator.annotations.sites[id].purpose = Purpose::Promotion(applies.clone());
        Rule::branches([(!Test::one_of(earlier.cloned()), mark(site))])
    }

    /// Keeps the value that `lower` gives to an expression.
    pub fn watching(
        &mut self,
        expr: &Expr,
        scope: &Scope,
        lower: impl FnOnce(&mut Self) -> Lowered<Value>,
    ) -> Lowered<Value> {
        if self.annotator.as_ref().is_none_or(|annotator| annotator.open.is_none()) {
            return lower(self);
        }
        let (value, mut parts) = self.gathering(lower);
        let value = value?;
        parts.sort_by_key(|part| (!expr.span.contains(part.span), part.span.start));
        match &*expr.kind {
            ExprKind::Name(name) if scope.local(name).is_some() => {
                self.annotator
                    .iter_mut()
                    .for_each(|it| _ = it.annotations.local_uses.insert(name.span));
            }
            // Anything else is fixed, and is written out only the first time.
            ExprKind::Name(name) => {
                let meaning = self.names.get(name.key.as_str()).map(|it| &it.meaning);
                parts.retain(|_| matches!(meaning, Some(Meaning::Definition(_))));
            }
            // The inside is lowered for several players, and only one of them may be meant.
            ExprKind::Of(..) | ExprKind::Sided(..) => {
                let whole = watched(&value);
                let meant = parts.into_iter().find(|part| part.value == whole);
                parts = meant.map(|part| part.parts).unwrap_or_default();
            }
            // These have values only while they are being worked out.
            ExprKind::Over(over) => parts.retain(|part| !over.body.span.contains(part.span)),
            ExprKind::Repeated(..) => parts.clear(),
            // These pieces are not those on the board.
            ExprKind::Call { name, .. } if name.key == "hand" && !self.is_declared(name, scope) => {
                parts.clear()
            }
            _ => {}
        }
        self.watch(Watch { span: expr.span, label: None, value: watched(&value), parts }, &value);
        Ok(value)
    }

    /// Keeps a value that is no expression of its own.
    pub fn watch_aside(
        &mut self,
        span: Span,
        label: Option<String>,
        value: impl FnOnce() -> Value,
    ) {
        if self.annotator.as_ref().is_some_and(|annotator| annotator.open.is_some()) {
            let value = value();
            self.watch(Watch { span, label, value: watched(&value), parts: Vec::new() }, &value);
        }
    }

    fn watch(&mut self, watch: Watch, value: &Value) {
        if let Some(annotator) = self.annotator.as_mut().filter(|it| it.size < limits::RULE_SIZE) {
            annotator.size += value.measure().0;
            annotator.watches.push(watch);
        }
    }

    /// Lowers a query, once the game is whole.
    pub fn query(&mut self, expr: &Expr, query: &Query) -> Lowered<Watch> {
        let annotator = self.annotator.get_or_insert_default();
        let is_selected = |name: &&Span| query.origin.is_some_and(|origin| origin.contains(**name));
        if let Some(&name) = annotator.annotations.local_uses.iter().filter(is_selected).min() {
            let word = self.rules.sources.text(name).into();
            return Err(Problem::OutOfPlace { word, place: "while its rule is at work" }.at(name));
        }
        (annotator.size, self.size, self.is_quoting) = (0, 0, false);
        let actor = |(kind, owner): (_, Player)| KindMask {
            owners: Some(1 << owner),
            ..KindMask::of_kind(kind).some()
        };
        let scope =
            Scope { actor: query.actor.map(actor), ..Scope::new(Context::Query, Some(query.side)) };
        let tracked = self.tracked();
        let (value, site) =
            self.site((expr.span, scope.side), Purpose::Step, |this| this.value(expr, &scope));
        let value = watched(&value?);
        if self.tracked() != tracked {
            return Err(Problem::unsupported(
                "this needs more than a position of this game keeps",
            )
            .at(expr.span)
            .hint(
                "`unmoved`, `repeated … while` and the like can be asked only if a rule has those words; castling and `i` keep less",
            ));
        }
        let watch = site
            .zip(self.annotator.as_mut())
            .and_then(|(id, it)| it.annotations.sites[id].watches.pop());
        Ok(watch.unwrap_or(Watch { span: expr.span, label: None, value, parts: Vec::new() }))
    }

    /// Differs if a position would have to hold more.
    fn tracked(&self) -> ([usize; 3], bool, Option<Novelty>) {
        let rules = &self.rules;
        let first_movers = rules.powers.iter().filter(|kind| kind.minds_first_move).count();
        (
            [rules.layers.count, rules.counters.len(), first_movers],
            rules.has_stacks,
            self.mentions.novelty,
        )
    }
}

/// None for a step that only joins others, or that its block marks.
fn purpose(step: &Step, scope: &Scope) -> Option<Purpose> {
    Some(match &step.kind {
        StepKind::Sequence(_)
        | StepKind::Either(_)
        | StepKind::Optionally(_)
        | StepKind::Repeat(None, _) => return None,
        StepKind::Choose(..)
        | StepKind::Pick(..)
        | StepKind::Follow(..)
        | StepKind::Draw { .. } => return None,
        StepKind::Otherwise(_) | StepKind::Ask(_) => Purpose::Aside,
        StepKind::If(..) => Purpose::Branch,
        StepKind::Move(written) => {
            Purpose::Move { pieces: written.pieces.as_ref().map(|it| it.span) }
        }
        StepKind::Count { counter, .. } => match &*counter.kind {
            ExprKind::Name(name) if scope.local(name).is_some() => Purpose::Assignment,
            _ => Purpose::Effect,
        },
        StepKind::TakePart(..)
        | StepKind::Restack { .. }
        | StepKind::Push(..)
        | StepKind::Take { .. }
        | StepKind::Change(..)
        | StepKind::Fill(..)
        | StepKind::Put(..) => Purpose::Effect,
        StepKind::Repeat(Some(_), _)
        | StepKind::While(..)
        | StepKind::RepeatBetween(..)
        | StepKind::ForEach(..)
        | StepKind::Place(..)
        | StepKind::Drop(..)
        | StepKind::Rotate(..)
        | StepKind::Roll(..)
        | StepKind::Become(_)
        | StepKind::Let(..)
        | StepKind::Require(..)
        | StepKind::Maximise(_)
        | StepKind::Say(_)
        | StepKind::Begin(_)
        | StepKind::GoAgain
        | StepKind::HandOver(_)
        | StepKind::Pass
        | StepKind::Invoke(..) => Purpose::Step,
    })
}

/// What a name or a member of a family stands for may be a kind, and not its pieces.
fn watched_member(value: &Value) -> Watched {
    value.as_bare_kind().map_or_else(|| watched(value), Watched::Kind)
}

fn watched(value: &Value) -> Watched {
    match value {
        Value::Number(number) => Watched::Number { value: number.clone(), in_halves: false },
        Value::Halves(number) => Watched::Number { value: number.clone(), in_halves: true },
        Value::Test(test) => Watched::Test(test.clone()),
        Value::Squares(cells) => Watched::Squares(cells.clone()),
        Value::Pieces(cells, _) => Watched::Pieces(cells.clone()),
        Value::Directions(ways) => Watched::Directions(
            ways.iter()
                .map(|way| {
                    let range = match way.course {
                        Course::Ray(ray) => ray.range,
                        Course::Crossing { .. } => UNLIMITED,
                    };
                    let stations = way.stations.as_deref().unwrap_or_default();
                    (way.name.clone(), range, CellSet::of(stations.iter().copied()))
                })
                .collect(),
        ),
        Value::Family(members) => Watched::Family(
            members.iter().map(|it| (it.when.clone(), watched_member(&it.value))).collect(),
        ),
    }
}
