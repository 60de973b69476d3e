//! The operations that work out numbers.

use super::assembler::{Assembler, intern};
use crate::engine::compiler::{Branch, HOLD, Num, NumberOp, Op, Value};
use crate::rules::core::{Arithmetic, Number, Var};
use crate::rules::walk::Part;

impl Assembler<'_> {
    pub fn number(&mut self, number: &Number) -> Num {
        self.number_in(number, None, u16::MAX)
    }

    /// A number that may be given as `most`, if it is more than that.
    pub fn number_up_to(&mut self, number: &Number, most: u16) -> Num {
        self.number_in(number, None, most)
    }

    /// Leaves a number in `to`, which it may read.
    pub fn number_to(&mut self, to: Num, number: &Number) {
        let mark = self.mark();
        let from = self.number_in(number, Some(to), u16::MAX);
        if from != to {
            self.emit(Op::CopyNumber { to, from });
        }
        self.release(mark);
    }

    pub fn number_variable(&mut self, var: Var) -> Num {
        let named = &mut self.code.registers.named_numbers;
        *named = (*named).max(var + 1);
        var as Num
    }

    /// A routine of its own.
    pub fn value(&mut self, number: &Number) -> Value {
        let start = self.here();
        let result = self.step(|this| this.number(number));
        self.jump(HOLD);
        Value { start, result }
    }

    fn number_in(&mut self, number: &Number, to: Option<Num>, most: u16) -> Num {
        let mark = self.mark();
        let finish = |this: &mut Self, op: &dyn Fn(Num) -> Op| {
            this.release(mark);
            let to = to.unwrap_or_else(|| this.numbers.take());
            this.emit(op(to));
            to
        };
        if let Some(source) = self.memo_source(Part::Number(number)) {
            let (from, to) = (self.set(source), to.unwrap_or_else(|| self.numbers.take()));
            let (next, memo) = (self.label(), self.memo(None));
            self.emit(Op::RecallNumber { to, from, memo, next });
            self.remember(memo, next, source, |this| this.number(number));
            return to;
        }
        let op = match number {
            Number::Const(value) => return self.fixed_number(*value),
            Number::Var(var) => return self.number_variable(*var),
            Number::Counter(slot) => {
                return finish(self, &|to| Op::Counter { to, slot: *slot as u32 });
            }
            Number::Pieces(cells) if self.rules.layers.anchors.is_some() => {
                NumberOp::Pieces(self.set(cells))
            }
            Number::Squares(cells) | Number::Pieces(cells) => {
                let of = self.set(cells);
                return finish(self, &|to| Op::Count { to, of });
            }
            Number::Arithmetic(operation, pair) => {
                let (left, right) = (self.number(&pair[0]), self.number(&pair[1]));
                return finish(self, &|to| Op::Arithmetic {
                    to,
                    operation: *operation,
                    left,
                    right,
                });
            }
            Number::When(pair) => {
                let (result, done) = (self.zeroed(), self.label());
                self.test(&pair.0, Branch { when: false, to: done });
                self.perhaps(|this| this.number_to(result, &pair.1));
                self.bind(done);
                return result;
            }
            Number::Sum(each) => {
                let sum = self.zeroed();
                self.each_part(each, Part::Number(&each.body), None, &mut |this, _, _| {
                    let (operation, right) = (Arithmetic::Add, this.number(&each.body));
                    this.emit(Op::Arithmetic { to: sum, operation, left: sum, right })
                });
                return sum;
            }
            Number::Captures if !self.scope.knows_captures => return self.fixed_number(0),
            Number::Captures => NumberOp::Captures,
            Number::Groups(cells, rays) => {
                NumberOp::Groups { of: self.set(cells), most, rays: self.rays(rays) }
            }
            Number::Extreme { highest, axis, of } => {
                NumberOp::Extreme { of: self.set(of), highest: *highest, axis: *axis }
            }
            Number::CellCount(counter, cells) => {
                NumberOp::CellCount { of: self.set(cells), counter: *counter as u8 }
            }
            Number::Attribute(cells, values) => NumberOp::Attribute {
                of: self.set(cells),
                values: intern(&mut self.code.values, values.clone()),
            },
            Number::Stacked(cells, kinds, owners) => NumberOp::Stacked {
                of: self.set(cells),
                owners: *owners,
                kinds: [*kinds as u32, (*kinds >> 32) as u32],
            },
            Number::Nth(place, values) => NumberOp::Nth {
                place: self.number(place),
                values: intern(&mut self.code.values, values.clone()),
            },
            Number::Index(cells, groups) => NumberOp::Index {
                of: self.set(cells),
                groups: intern(&mut self.code.groups, groups.clone()),
            },
            Number::Distance(sets, rays) => NumberOp::Distance {
                from: self.set(&sets[0]),
                goal: self.set(&sets[1]),
                through: self.set(&sets[2]),
                rays: self.rays(rays),
            },
        };
        finish(self, &|to| Op::Number(to, op))
    }

    fn zeroed(&mut self) -> Num {
        let to = self.numbers.take();
        self.number_to(to, &Number::Const(0));
        to
    }
}
