//! Numbers on squares and on pieces.

use super::scope::Scope;
use super::value::{Value, arithmetic};
use super::{Lowered, Lowerer, pick};
use crate::bits::Bits;
use crate::diagnostic::{Problem, Span};
use crate::equipment::CellCounter;
use crate::limits;
use crate::rules::core::{Effect, Layers};
use crate::syntax::ast::{self, Expr, ExprKind, Name, Operator, StatementKind};

impl Lowerer<'_> {
    pub fn cell_counters(&mut self) {
        for (written, span) in self.each(pick!(StatementKind::CellCounter(it) => it)) {
            let counter = self.add_cell_counter(CellCounter {
                name: written.name.text.clone(),
                is_on_pieces: written.is_on_pieces,
                most: limits::CELL_COUNT,
                is_hidden: false,
                span: written.name.span,
            });
            let declared = self.first_counts(counter, written, span);
            self.report(declared);
        }
    }

    pub fn add_cell_counter(&mut self, counter: CellCounter) -> usize {
        self.rules.cell_counters.push(counter);
        self.rules.first_counts.push(vec![0; self.pieces.len()]);
        self.rules.start.cell_counts.push(vec![0; self.rules.board.span()]);
        self.rules.cell_counters.len() - 1
    }

    fn first_counts(
        &mut self,
        counter: usize,
        written: &ast::CellCounter,
        span: Span,
    ) -> Lowered<()> {
        if counter == limits::CELL_COUNTERS {
            let what = "the number of counters on squares and pieces";
            return Err(Problem::Limit { what, limit: limits::CELL_COUNTERS }.at(span));
        }
        let scope = &Scope::fixed();
        if let Some(most) = &written.most {
            self.rules.cell_counters[counter].most = self.fixed_number(
                most,
                scope,
                "a counter's greatest value",
                1,
                limits::LARGEST_CELL_COUNT,
            )?;
        }
        let most = self.rules.cell_counters[counter].most;
        let first = |this: &mut Self, value: &Expr| {
            this.fixed_number(value, scope, "a counter's first value", 0, most)
        };
        if written.is_on_pieces {
            for kind in 0..self.pieces.len() {
                if let Some(value) =
                    self.attribute_of(kind, &written.name).or(written.initial.as_ref())
                {
                    self.rules.first_counts[counter][kind] = first(self, value)?;
                }
            }
            return Ok(());
        }
        let Some(initial) = &written.initial else { return Ok(()) };
        let shares = if let ExprKind::And(shares) = &*initial.kind {
            &shares[..]
        } else {
            std::slice::from_ref(initial)
        };
        for share in shares {
            let (value, squares) = match &*share.kind {
                ExprKind::Chain(value, rest) if rest[0].0 == Operator::In => {
                    let place =
                        self.chain(&rest[0].1, &rest[1..], scope)?.into_cells(share.span)?;
                    (
                        value,
                        place
                            .as_constant()
                            .ok_or_else(|| Problem::NotConstant("a set-up").at(share.span))?,
                    )
                }
                _ => (share, self.rules.board.cells),
            };
            let value = first(self, value)?;
            squares.cells().for_each(|cell| self.rules.start.cell_counts[counter][cell] = value);
        }
        Ok(())
    }

    /// Comes after all other layers, so that those on squares are last.
    pub fn lay_out_digits(&mut self) -> Lowered<()> {
        let rules = &mut self.rules;
        let counters = &rules.equipment.cell_counters;
        let lay = |layers: &mut Layers, on_pieces: bool| {
            layers.digits.resize(counters.len(), 0..0);
            for (index, counter) in
                counters.iter().enumerate().filter(|(_, it)| it.is_on_pieces == on_pieces)
            {
                layers.digits[index] = layers.add(counter.most.ilog2() as usize + 1)..layers.count;
            }
            layers.count
        };
        let (of_pieces, total) = (lay(&mut rules.layers, true), lay(&mut rules.layers, false));
        (rules.layers.count, rules.layers.total) = (of_pieces, total);
        for (index, counter) in counters.iter().enumerate().filter(|(_, it)| it.is_on_pieces) {
            if rules.equipment.has_stacks {
                return Err(Problem::unsupported("a piece in a stack cannot carry a counter")
                    .at(counter.span)
                    .hint("use a kind for each value"));
            }
            for piece in &rules.start.pieces {
                rules.start.cell_counts[index][piece.anchor] =
                    rules.first_counts[index][piece.kind];
            }
        }
        Ok(())
    }

    pub fn cell_counter(&self, name: &Name) -> Lowered<usize> {
        let mut counters = self.rules.cell_counters.iter();
        counters.position(|it| crate::text::fold(&it.name) == name.key).ok_or_else(|| {
            Problem::OutOfPlace { word: name.text.clone(), place: "during play" }.at(name.span)
        })
    }

    /// `set`, `add` or `subtract`, if `target` is a number on some squares or pieces.
    pub fn recount(
        &mut self,
        target: &Value,
        operator: Option<Operator>,
        amount: &Expr,
        scope: &Scope,
    ) -> Lowered<Option<Effect>> {
        let Value::Number(crate::rules::core::Number::CellCount(counter, cells)) = target else {
            return Ok(None);
        };
        let amount = self.number(amount, scope)?;
        Ok(Some(Effect::CellCount(*counter, cells.clone(), operator.and_then(arithmetic), amount)))
    }
}
