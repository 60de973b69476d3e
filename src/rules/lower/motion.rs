//! One way of moving, apart from any conditions on it.

use std::sync::Arc;

use super::directions::ahead;
use super::scope::Scope;
use super::{Lowered, Lowerer};
use crate::diagnostic::{Problem, Span};
use crate::equipment::KindId;
use crate::rules::core::{self, Cells, MoveRule, Player, SELF, Test};
use crate::rules::direction::Course;
use crate::rules::pattern::{Hop, Leg, MovePattern};
use crate::syntax::ast::{Expr, Manner, Motion};

impl Lowerer<'_> {
    /// `scope` has the piece as `self`.
    pub fn motion(
        &mut self,
        motion: &Motion,
        manner: &Manner,
        (kind, side, takes_en_passant): (KindId, Player, bool),
        span: Span,
        scope: &Scope,
    ) -> Lowered<Vec<MoveRule>> {
        let mut set =
            |part: &Option<Expr>| part.as_ref().map(|it| self.cells(it, scope)).transpose();
        let (mut through, capturing, jumping) =
            (set(&manner.through)?, set(&manner.capturing)?, set(&manner.jumping)?);
        let onto = self.onto(manner.onto.as_ref(), scope)?;
        // A move that stacks captures only what it says.
        let capturing = capturing.or(onto.as_ref().map(|_| Cells::union([])));
        let idle = match motion {
            Motion::Betza(_) => None,
            Motion::Along(..) => manner.jumping.as_ref(),
            Motion::Lifted => manner.jumping.as_ref().or(manner.through.as_ref()),
            Motion::Anywhere => [&manner.through, &manner.capturing, &manner.jumping, &manner.onto]
                .into_iter()
                .flatten()
                .next(),
        };
        if let Some(idle) = idle {
            return Err(Problem::unsupported("this has no effect on such a move")
                .at(idle.span)
                .hint("`jumping` goes with Betza, and `through` with Betza or `along`"));
        }
        let (pattern, limits) = match motion {
            Motion::Betza(betza) => {
                (self.pattern(betza, kind, side, takes_en_passant)?, vec![self.everywhere()])
            }
            Motion::Anywhere => (Arc::new(MovePattern::Anywhere), vec![self.everywhere()]),
            Motion::Lifted => (Arc::new(MovePattern::Direct), vec![self.everywhere()]),
            Motion::Along(along, exactly) => {
                let ways = self.showing(|this| this.ways(along, span, scope))?;
                let mut steps = exactly
                    .as_ref()
                    .map(|steps| self.showing(|this| this.steps_ahead(steps, scope)))
                    .transpose()?;

                if ways.iter().all(|way| matches!(way.course, Course::Ray(ray) if ray.range == 1)) {
                    steps = steps.or(Some(core::Number::Const(1)));
                }
                if steps.is_none() && self.rules.kinds[kind].is_big() {
                    return Err(Problem::unsupported(
                        "a piece of several squares cannot slide like this",
                    )
                    .at(span)
                    .hint("say how far with `exactly`, or write the move in Betza"));
                }
                let open = match through.take() {
                    None if exactly.is_some() => self.everywhere(),
                    through => {
                        Cells::union([self.empty(), Cells::Var(SELF)].into_iter().chain(through))
                    }
                };
                let landings = |way| ahead(Cells::Var(SELF), open.clone(), steps.clone(), way);
                // Together, the landings of a big piece would leave room for others between them.
                let apart = if self.rules.kinds[kind].is_big() { 1 } else { ways.len().max(1) };
                (Arc::new(MovePattern::Direct), ways.chunks(apart).map(landings).collect())
            }
        };
        let jumps = |leg: &Leg| leg.jumps || leg.hop != Hop::None || leg.onto.piece;
        if let Some(screens) = &manner.jumping
            && !pattern.paths().iter().flat_map(|path| &path.legs).any(jumps)
        {
            return Err(Problem::unsupported("this move jumps nothing")
                .at(screens.span)
                .hint("to pass pieces, write `through`; to hop, write `p` or `g`, as in `pR`"));
        }
        let is_unusual = through.is_some() || capturing.is_some() || jumping.is_some();
        self.mentions.capturing_step |= capturing.is_some();
        let manner =
            is_unusual.then(|| Box::new(core::Manner { through, capturing, jumping, onto }));
        let move_rule = |to| MoveRule {
            pattern: Arc::clone(&pattern),
            chain: None,
            crowning: None,
            when: Test::Const(true),
            to,
            manner: manner.clone(),
            limits: None,
            follow_up: None,
            span,
        };
        Ok(limits.into_iter().map(move_rule).collect())
    }
}
