//! The steps that take stacks apart, and where captured pieces are stacked.

use super::scope::{Context, Scope};
use super::value::KindMask;
use super::{Lowered, Lowerer, pick};
use crate::bits::Bits;
use crate::diagnostic::{Problem, Span};
use crate::rules::Captives;
use crate::rules::core::{Cells, Effect, Fate, Layers, Number, Restack, Rule};
use crate::syntax::ast::{self, Expr, Portion, StatementKind, Taking};

impl Lowerer<'_> {
    /// Notes that what is written at `span` makes stacks.
    pub fn allow_stacks(&mut self, span: Span) -> Lowered<()> {
        if self.may_be_big(KindMask::ALL) {
            return Err(Problem::unsupported(
                "a game with stacks cannot have a piece of several squares",
            )
            .at(span));
        }
        self.rules.has_stacks = true;
        Ok(())
    }

    /// The pieces that something may be put on top of.
    pub fn onto(&mut self, onto: Option<&Expr>, scope: &Scope) -> Lowered<Option<Cells>> {
        let Some(onto) = onto else { return Ok(None) };
        self.allow_stacks(onto.span)?;
        let value = self.showing(|this| this.as_squares(|this| this.value(onto, scope)))?;
        let are_pieces = value.mask().is_some();
        let cells = value.into_cells(onto.span)?;
        Ok(Some(if are_pieces { cells } else { cells.and(Cells::Layer(Layers::OCCUPIED)) }))
    }

    /// How many pieces a move carries.
    pub fn carried_portion(
        &mut self,
        portion: Option<&Portion>,
        scope: &Scope,
    ) -> Lowered<Option<Number>> {
        let Some(portion) = portion else { return Ok(None) };
        if portion.from_bottom {
            return Err(Problem::unsupported("a move takes pieces from the top of a stack")
                .at(portion.span)
                .hint("write `put bottom 1 of … onto …`"));
        }
        self.showing(|this| this.number(&portion.count, scope)).map(Some)
    }

    pub fn restack(
        &mut self,
        portion: Option<&Portion>,
        from: &Expr,
        fate: Fate,
        span: Span,
        scope: &Scope,
    ) -> Lowered<Rule> {
        self.allow_stacks(span)?;
        let count = portion.map(|portion| self.number(&portion.count, scope)).transpose()?;
        let (from, from_bottom) = (
            self.displaced(from, scope)?.into_cells(from.span)?,
            portion.is_some_and(|it| it.from_bottom),
        );
        self.mentions.capturing_step = true;
        Ok(Rule::effect(Effect::Restack(Box::new(Restack {
            from,
            count,
            from_bottom,
            fate,
            span,
        }))))
    }

    pub fn take_part(
        &mut self,
        how: Taking,
        portion: &Portion,
        from: &Expr,
        span: Span,
        scope: &Scope,
    ) -> Lowered<Rule> {
        let fate = match how {
            Taking::Capture => Fate::Captured(scope.side("a step", span)?),
            Taking::Remove => Fate::Removed,
            Taking::Flip => {
                return Err(Problem::unsupported("`flip` turns only the top piece of a stack")
                    .at(portion.span)
                    .hint("leave this out"));
            }
        };
        self.restack(Some(portion), from, fate, span, scope)
    }

    pub fn captives(&mut self) -> Lowered<()> {
        let Some((captives, _)) = self.each(pick!(StatementKind::Captives(it) => it)).next() else {
            return Ok(());
        };
        self.rules.captives = match captives {
            ast::Captives::Captor => Captives::ToCaptor,
            ast::Captives::Owner => Captives::ToOwner,
            ast::Captives::Square(place) => {
                let owners = self.all_players();
                let square = |owner| {
                    let squares = self.fixed_cells(
                        place,
                        &Scope::new(Context::Fixed, Some(owner)),
                        "this square",
                    )?;
                    let problem = || {
                        Problem::unsupported(
                            "captured pieces go to `captor`, to `owner`, or to one square",
                        )
                        .at(place.span)
                    };
                    if squares.count() == 1 && squares.within(self.rules.board.squares()) {
                        Ok(squares.first())
                    } else {
                        Err(problem())
                    }
                };
                let squares = owners.map(square).collect::<Lowered<_>>()?;
                self.allow_stacks(place.span)?;
                if let Some(kind) = self.rules.kinds.iter().find(|kind| kind.is_on_edges) {
                    let problem = format!("{} lies on edges, so it could not go there", kind.name);
                    return Err(Problem::unsupported(problem).at(place.span));
                }
                Captives::ToSquare(squares)
            }
        };
        Ok(())
    }
}
