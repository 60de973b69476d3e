//! The steps that move several pieces at once.

use super::directions::rays;
use super::scope::Scope;
use super::value::KindMask;
use super::{Lowered, Lowerer};
use crate::bits::{Bits, Cell, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::equipment::board::sixth_turn;
use crate::rules::core::{Cells, Effect, Rule};
use crate::rules::direction::Dir;
use crate::syntax::ast::{Along, Expr};

impl Lowerer<'_> {
    pub fn push(
        &mut self,
        pieces: &Expr,
        along: &Along,
        span: Span,
        scope: &Scope,
    ) -> Lowered<Rule> {
        let ways = self.ways(along, span, scope)?;
        let [ray] = rays(&ways, span)?[..] else {
            return Err(Problem::unsupported("pieces are pushed in one direction")
                .at(span)
                .hint("let the player pick one, with `choose d in directions W`"));
        };
        let mut pieces = self.displaced(pieces, scope)?.into_cells(pieces.span)?;
        if let Some(stations) = &ways[0].stations {
            pieces = pieces.and(Cells::constant(CellSet::of(stations.iter().copied())));
        }
        self.mentions.capturing_step = true;
        self.shift(pieces, ray.dir, span, scope)
    }

    fn shift(&mut self, pieces: Cells, dir: Dir, span: Span, scope: &Scope) -> Lowered<Rule> {
        Ok(Rule::effect(Effect::Shift(pieces, dir, scope.side("a step", span)?, span)))
    }

    /// By a quarter turn, or on hexes by a sixth.
    pub fn rotate(
        &mut self,
        region: &Expr,
        clockwise: Option<bool>,
        span: Span,
        scope: &Scope,
    ) -> Lowered<Rule> {
        let Some(clockwise) = clockwise else {
            let way = |(clockwise, word): (bool, &str)| {
                Ok(Rule::sequence([
                    Rule::effect(Effect::Say(word.into())),
                    self.rotate(region, Some(clockwise), span, scope)?,
                ]))
            };
            return [(true, "clockwise"), (false, "anticlockwise")]
                .into_iter()
                .map(way)
                .collect::<Lowered<Vec<_>>>()
                .map(Rule::either);
        };
        if self.may_be_big(KindMask::ALL) {
            return Err(Problem::unsupported(
                "a game with a piece of several squares cannot rotate",
            )
            .at(span));
        }
        let squares = self.fixed_cells(region, scope, "what is rotated").map_err(|fault| {
            fault.hint("choose among fixed zones, as in `choose part in tiles 3x3`")
        })?;
        let (board, count) = (&self.rules.equipment.board, squares.count() as i32);
        // Scaled by the count, so that the centre is whole.
        let centre = squares
            .cells()
            .map(|cell| board.place(cell).0)
            .fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let turn = |cell: Cell| {
            let ((file, rank), layer) = board.place(cell);
            let left = |(x, y)| if board.hex { sixth_turn((x, y)) } else { (-y, x) };
            let lefts = if clockwise { board.neighbours().len() - 1 } else { 1 };
            let (x, y) = (0..lefts)
                .fold((file * count - centre.0, rank * count - centre.1), |step, _| left(step));
            let (x, y) = (x + centre.0, y + centre.1);
            board
                .square_at((x / count, y / count), layer)
                .filter(|&to| x % count == 0 && y % count == 0 && squares.has(to))
        };
        if !squares.cells().all(|cell| turn(cell).is_some()) {
            return Err(Problem::unsupported(
                "these squares do not look the same once they are turned",
            )
            .at(region.span)
            .hint("to move pieces round any ring, `push` them along a track"));
        }
        let dir = self
            .rules
            .directions
            .map(board, |cell| squares.has(cell).then(|| turn(cell)).flatten());
        self.shift(Cells::constant(squares), dir, span, scope)
    }
}
