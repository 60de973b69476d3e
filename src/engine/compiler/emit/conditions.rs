//! The operations that make tests, each of which jumps or goes on.

use super::assembler::{Assembler, Label};
use super::sets::is_partition;
use crate::bits::Bits;
use crate::engine::compiler::passes::source_of;
use crate::engine::compiler::{Branch, HOLD, Index, Op, Probe, Question, STOP, Set, SetOp};
use crate::primitives::Comparison;
use crate::rules::core::{Cells, Each, Number, SELF, Test, Unit, VARS};
use crate::rules::walk::Part;

impl std::ops::Not for Branch {
    type Output = Branch;

    fn not(self) -> Branch {
        Branch { when: !self.when, ..self }
    }
}

impl Assembler<'_> {
    /// A routine of its own.
    pub fn condition(&mut self, test: &Test) -> Label {
        if let Test::Const(holds) = test {
            return if *holds { HOLD } else { STOP };
        }
        let start = self.here();
        self.step(|this| this.test(test, Branch { when: false, to: STOP }));
        self.jump(HOLD);
        start
    }

    pub fn test(&mut self, test: &Test, branch: Branch) {
        let mark = self.mark();
        let ask = |this: &mut Self, question| this.emit(Op::If(question, branch));
        match test {
            Test::Const(holds) if *holds == branch.when => self.jump(branch.to),
            Test::Const(_) => {}
            Test::Not(inner) => self.test(inner, !branch),
            Test::And(tests) => self.any_is(false, tests, Self::test, branch),
            Test::Or(tests) => self.any_is(true, tests, Self::test, branch),
            Test::Any(cells) => self.any(cells, branch),
            Test::Within(pair) => self.within(pair, branch),
            Test::Compare(comparison, pair) => self.compare(*comparison, pair, branch),
            Test::Repeated(times, streak) if self.scope.is_judging => self.emit(Op::IfRepeated {
                times: *times as u16,
                streak: streak.map(|it| it as u16),
                branch,
            }),
            Test::Repeated(times, _) => self.test(&Test::Const(*times <= 1), branch),
            Test::ToMove(player) => ask(self, Question::ToMove(*player as u8)),
            Test::LastMover(player) => ask(self, Question::LastMover(*player as u8)),
            Test::Stuck(player) => ask(self, Question::Stuck(*player as u8)),
            Test::InCheck(player) => ask(self, Question::InCheck(*player as u8)),
            Test::Hypothetical => ask(self, Question::Hypothetical),
            Test::Novel(novelty) => ask(self, Question::Novel(*novelty)),
            Test::SafeOn(cells) => {
                let (squares, piece) = (self.set(cells), self.variable(SELF));
                ask(self, Question::SafeOn { squares, piece })
            }
            Test::Can(index) => {
                let places = (0..VARS).zip(self.scope.sets);
                let renamed = places.filter(|&(var, set)| var != usize::from(set)).collect();
                let knows_captures = self.scope.knows_captures;
                self.code.probes.push(Probe { index: *index, renamed, knows_captures });
                ask(self, Question::Can { probe: self.code.probes.len() as Index - 1 })
            }
        }
        self.release(mark);
    }

    /// For some tests of which any one settles the matter by coming out as `decisive`.
    fn any_is<T>(
        &mut self,
        decisive: bool,
        all: &[T],
        test: fn(&mut Self, &T, Branch),
        branch: Branch,
    ) {
        let past = self.label();
        let early =
            Branch { when: decisive, to: if branch.when == decisive { branch.to } else { past } };
        let of = |place: usize| if place + 1 == all.len() { branch } else { early };
        match all.split_first() {
            None => self.test(&Test::Const(!decisive), branch),
            Some((first, rest)) => {
                test(self, first, of(0));
                self.perhaps(|this| {
                    rest.iter().zip(1..).for_each(|(it, place)| test(this, it, of(place)))
                });
            }
        }
        self.bind(past);
    }

    fn any(&mut self, cells: &Cells, branch: Branch) {
        let mark = self.mark();
        let (squares, meets) = (self.rules.board.cells.count(), |[left, right]: [Set; 2]| {
            Op::IfMeets { left, right, branch }
        });
        let is_flood = |cells: &Cells| matches!(cells, Cells::Flood(..));
        match cells {
            _ if self.known.iter().any(|(known, _)| known == cells) => {
                let set = self.set(cells);
                self.emit(meets([set; 2]))
            }
            _ if self.count_between(cells, (1, squares), branch) => {}
            Cells::Union(parts) => self.any_is(true, parts, Self::any, branch),
            Cells::When(pair) => {
                self.test(&Test::And(vec![pair.0.clone(), Test::Any(pair.1.clone())]), branch)
            }
            Cells::Minus(pair) => self.within(pair, !branch),
            Cells::Rows(of, length, rays) => {
                let (of, row) = (self.set(of), self.row(*length, rays));
                self.emit(Op::IfRow { of, row, branch })
            }
            Cells::And(pair) if pair.iter().any(is_flood) => {
                let place = usize::from(!is_flood(&pair[0]));
                let goal = self.set(&pair[1 - place]);
                let flooded = self.flood_towards(&pair[place], goal);
                self.emit(meets([goal, flooded]))
            }
            Cells::And(pair) => {
                let sets = self.operands(pair, None, true);
                self.emit(meets(sets))
            }
            Cells::Where(each) if self.as_masked(each).is_none() => {
                let past = self.label();
                let found = if branch.when { branch.to } else { past };
                let changed = self.changed_groups(each);
                self.each_passing(each, changed.map(|it| it[0]), &mut |this, _| this.jump(found));
                if let Some([_, from, to]) = changed {
                    self.emit(Op::Copy { to, from });
                }
                self.test(&Test::Const(false), branch);
                self.bind(past);
            }
            _ => {
                let set = self.set(cells);
                self.emit(meets([set; 2]))
            }
        }
        self.release(mark);
    }

    /// If no group of a set has passed a test, and the set has only grown since, just the groups
    /// that have grown can. Returns their new squares, the set, and the register to keep it in.
    fn changed_groups(&mut self, each: &Each<Test>) -> Option<[Set; 3]> {
        let Unit::Group(rays) = &each.unit else { return None };
        let is_fixed = is_partition(&each.unit) && rays.iter().all(|ray| !ray.minds_walls);
        let source = source_of(self.rules, Part::Test(&each.body));
        let is_pure = source.is_some_and(|(source, _)| *source == Cells::Var(each.var));
        let known = (is_pure && is_fixed).then(|| self.lasting(1))??;
        let (of, to, grown) = (self.set(&each.of), self.sets.take(), self.label());
        self.emit(Op::IfWithin {
            left: known,
            right: of,
            branch: Branch { when: true, to: grown },
        });
        self.emit(Op::Copy { to: known, from: self.nothing });
        self.bind(grown);
        self.emit(Op::Minus { to, left: of, right: known });
        Some([to, of, known])
    }

    fn flood_towards(&mut self, cells: &Cells, goal: Set) -> Set {
        match cells {
            Cells::Flood(sets, rays) => self.flood(sets, rays, goal),
            other => self.set(other),
        }
    }

    fn within(&mut self, pair: &[Cells; 2], branch: Branch) {
        let (board, [inner, outer]) = (self.rules.board.cells, pair);
        if inner.as_constant() == Some(board)
            && self.count_between(outer, (board.count(), board.count()), branch)
        {
            return;
        }
        let (left, past) = (self.set(inner), self.label());
        if let Cells::Rows(..) = outer {
            self.skip_if_empty(left, if branch.when { branch.to } else { past });
        }
        let known = self.known.len();
        let right = match outer {
            Cells::Attacked(player) => {
                let (to, player) = (self.sets.take(), *player as u8);
                self.emit(Op::Set(to, SetOp::Attacked { player, care: left, all_or_none: true }));
                to
            }
            Cells::Flood(..) if self.is_one_square(inner) => self.flood_towards(outer, left),
            _ => self.set_among(outer, left),
        };
        self.emit(Op::IfWithin { left, right, branch });
        self.known.truncate(known);
        self.bind(past);
    }

    fn is_one_square(&self, cells: &Cells) -> bool {
        self.rules.are_all_small() && *cells == Cells::Var(SELF)
    }

    fn compare(&mut self, comparison: Comparison, [left, right]: &[Number; 2], branch: Branch) {
        let (left, right, most) = match (left, right) {
            (Number::Const(_), Number::Const(_)) => (left, right, u16::MAX),
            (Number::Const(_), _) => {
                return self.compare(comparison.reversed(), &[right.clone(), left.clone()], branch);
            }
            (_, Number::Const(bound)) if self.compare_count(left, comparison, *bound, branch) => {
                return;
            }
            (_, Number::Const(bound)) => (left, right, (*bound).clamp(0, 60_000) as u16 + 1),
            _ => (left, right, u16::MAX),
        };
        let (left, right) = (self.number_up_to(left, most), self.number(right));
        self.emit(Op::IfCompares { comparison, left, right, branch })
    }

    /// Returns whether it could do so in one operation.
    fn compare_count(
        &mut self,
        count: &Number,
        comparison: Comparison,
        bound: i32,
        branch: Branch,
    ) -> bool {
        let cells = match count {
            Number::Squares(cells) => cells,
            Number::Pieces(cells) if self.rules.layers.anchors.is_none() => cells,
            _ => return false,
        };
        let (comparison, branch) = match comparison {
            Comparison::Unequal => (Comparison::Equal, !branch),
            other => (other, branch),
        };
        let squares = self.rules.board.cells.count();
        let mut holding = (0..=squares).filter(|&count| comparison.holds(count as i32, bound));
        let range = holding.next().map(|least| (least, holding.next_back().unwrap_or(least)));
        range.is_some_and(|range| self.count_between(cells, range, branch))
    }

    /// Returns whether it could do so in one operation.
    fn count_between(&mut self, cells: &Cells, (least, most): (u32, u32), branch: Branch) -> bool {
        let Some((layers, mask)) = self.as_layers(cells) else { return false };
        let (least, spread) = (least as u16, (most - least) as u16);
        self.emit(Op::IfLayers { layers, mask, least, spread, branch });
        true
    }
}
