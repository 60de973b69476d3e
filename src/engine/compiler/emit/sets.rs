//! The operations that work out sets.

use super::assembler::{Assembler, Label, intern};
use crate::bits::Bits;
use crate::engine::compiler::passes::{as_mask, is_layers, mentions, split_fixed, support};
use crate::engine::compiler::{Branch, Index, Op, Row, Set, SetOp};
use crate::rules::core::{Ahead, Cells, Each, Layers, Number, Test, Unit, Var};
use crate::rules::direction::{Course, Ray};
use crate::rules::walk::Part;

/// The most sets that one step keeps to use again.
const SHARED: usize = 12;
/// The most parts that a value may have, to be compared with others.
const SMALL: usize = 200;

impl Assembler<'_> {
    pub fn set(&mut self, cells: &Cells) -> Set {
        self.set_in(cells, None, None)
    }

    /// Leaves a set in `to`, which it may read.
    pub fn set_to(&mut self, to: Set, cells: &Cells) {
        self.fill(to, cells, None)
    }

    fn fill(&mut self, to: Set, cells: &Cells, care: Option<Set>) {
        let mark = self.mark();
        let from = self.set_in(cells, care, Some(to));
        if from != to {
            self.emit(Op::Copy { to, from });
        }
        self.release(mark);
    }

    /// A set that need be right only within `care`.
    pub fn set_among(&mut self, cells: &Cells, care: Set) -> Set {
        self.set_in(cells, Some(care), None)
    }

    /// Only the last of its operations may write to `to`, and none has to.
    fn set_in(&mut self, cells: &Cells, care: Option<Set>, to: Option<Set>) -> Set {
        let care = care.filter(|_| minds_care(cells));
        match cells {
            Cells::Const(set) => return self.fixed_set(**set),
            Cells::Var(var) => return self.variable(*var),
            _ => {}
        }
        if let Some((_, known)) = self.known.iter().find(|(known, _)| known == cells) {
            return *known;
        }
        if care.is_none() && to.is_none() && self.kept.len() < SHARED && is_worth_sharing(cells) {
            let kept = self.sets.borrow();
            self.kept.push(kept);
            self.fill(kept, cells, None);
            self.known.push((cells.clone(), kept));
            return kept;
        }
        let mark = self.mark();
        let finish = |this: &mut Self, op: &dyn Fn(Set) -> Op| {
            this.release(mark);
            let to = to.unwrap_or_else(|| this.sets.take());
            this.emit(op(to));
            to
        };
        if let Some(source) = self.memo_source(Part::Cells(cells)) {
            let (from, memo) = (self.set(source), self.memo_of(cells, source));
            let (to, next) = (to.unwrap_or_else(|| self.sets.take()), self.label());
            self.emit(Op::Recall { to, from, memo, next });
            self.remember(memo, next, source, |this| this.set(cells));
            return to;
        }
        if let Some((layers, mask)) = self.as_layers(cells) {
            return finish(self, &|to| Op::Layers { to, layers, mask });
        }
        let op = match cells {
            Cells::And(pair) => {
                let [left, right] = self.operands(pair, care, true);
                return finish(self, &|to| Op::And { to, left, right });
            }
            Cells::Minus(pair) => {
                let [left, right] = self.operands(pair, care, false);
                return finish(self, &|to| Op::Minus { to, left, right });
            }
            Cells::Union(parts) => {
                let Some((last, earlier)) = parts.split_last() else { return self.nothing };
                let mut left = self.nothing;
                for (place, part) in earlier.iter().enumerate() {
                    let right = self.set_in(part, care, None);
                    left = if place == 0 { right } else { self.gather(mark, left, right) };
                }
                let right = self.set_in(last, care, None);
                return finish(self, &|to| Op::Or { to, left, right });
            }
            Cells::When(pair) => {
                let (result, done) = (self.emptied(), self.label());
                self.test(&pair.0, Branch { when: false, to: done });
                self.perhaps(|this| this.fill(result, &pair.1, care));
                self.bind(done);
                return result;
            }
            Cells::Where(each) => return self.parts_where(each, care),
            Cells::Flood(sets, rays) => return self.flood(sets, rays, self.nothing),
            Cells::Whole(inner) if self.rules.layers.anchors.is_none() => {
                let pieces = Cells::Layer(Layers::OCCUPIED).and((**inner).clone());
                return self.set_in(&pieces, None, to);
            }
            Cells::Reach(sets, rays) if rays.iter().all(|ray| ray.range == 1) => {
                let (from, rays) = (self.set(&sets[0]), self.rays(rays));
                return finish(self, &|to| Op::Step { to, from, rays });
            }
            Cells::Ahead(ahead) => match single_steps(ahead) {
                Some(rays) => {
                    let (from, rays) = (self.set(&ahead.from), self.rays(&rays));
                    return finish(self, &|to| Op::Step { to, from, rays });
                }
                None => SetOp::Ahead {
                    from: self.set(&ahead.from),
                    through: self.set(&ahead.through),
                    steps: ahead.steps.as_ref().map(|steps| self.number(steps)),
                    courses: intern(&mut self.code.courses, ahead.courses.clone()),
                },
            },
            Cells::Whole(inner) => SetOp::Whole(self.set(inner)),
            Cells::Reach(sets, rays) => SetOp::Reach {
                from: self.set(&sets[0]),
                through: self.set(&sets[1]),
                rays: self.rays(rays),
            },
            Cells::Flanked(sets, rays) => SetOp::Flanked {
                victims: self.set(&sets[0]),
                near: self.set(&sets[1]),
                far: self.set(&sets[2]),
                rays: self.rays(rays),
            },
            Cells::Flanking(sets, rays) => SetOp::Flanking {
                victims: self.set(&sets[0]),
                far: self.set(&sets[1]),
                rays: self.rays(rays),
            },
            Cells::Rows(of, length, rays) => {
                SetOp::Rows { of: self.set(of), row: self.row(*length, rays) }
            }
            Cells::Gaps(of, length, rays) => {
                SetOp::Gaps { of: self.set(of), length: *length, rays: self.rays(rays) }
            }
            Cells::Crowded(of, least, rays) => {
                SetOp::Crowded { of: self.set(of), least: *least, rays: self.rays(rays) }
            }
            Cells::Spread(of, groups) => SetOp::Spread {
                of: self.set(of),
                groups: intern(&mut self.code.groups, groups.clone()),
            },
            Cells::Attacked(player) => SetOp::Attacked {
                player: *player as u8,
                care: care.unwrap_or(self.board),
                all_or_none: false,
            },
            Cells::Counted(counter) => SetOp::Counted { counter: *counter as u8 },
            Cells::Nth(place, groups) => SetOp::Nth {
                place: self.number(place),
                groups: intern(&mut self.code.groups, groups.clone()),
            },
            Cells::First(of, unit) => SetOp::First { of: self.set(of), unit: self.unit(unit) },
            Cells::Const(_) | Cells::Var(_) | Cells::Layer(_) => unreachable!("these came first"),
        };
        finish(self, &|to| Op::Set(to, op))
    }

    pub fn variable(&mut self, var: Var) -> Set {
        let (register, named) = (self.scope.sets[var], &mut self.code.registers.named_sets);
        if usize::from(register) == var {
            *named = (*named).max(var + 1);
        }
        register
    }

    fn gather(&mut self, mark: super::assembler::Mark, left: Set, right: Set) -> Set {
        self.release(mark);
        let to = self.sets.take();
        self.emit(Op::Or { to, left, right });
        to
    }

    fn emptied(&mut self) -> Set {
        let to = self.sets.take();
        self.emit(Op::Copy { to, from: self.nothing });
        to
    }

    /// Two sets of which the second matters only within the first, or with `may_swap` either way.
    pub fn operands(&mut self, pair: &[Cells; 2], care: Option<Set>, may_swap: bool) -> [Set; 2] {
        let swaps = may_swap && minds_care(&pair[0]) && !minds_care(&pair[1]);
        let (first, second) = (&pair[usize::from(swaps)], &pair[usize::from(!swaps)]);
        let mut left = self.set_in(first, care, None);
        if let Some(right) = care.filter(|_| minds_care(second)) {
            let to = self.sets.take();
            self.emit(Op::And { to, left, right });
            left = to;
        }
        [left, self.set_among(second, left)]
    }

    /// A set that is one or two layers within a mask.
    pub fn as_layers(&mut self, cells: &Cells) -> Option<([u16; 2], Set)> {
        let (layers, others): (Vec<_>, Vec<_>) =
            cells.conjuncts().into_iter().partition(|it| matches!(it, Cells::Layer(_)));
        let layers = match layers[..] {
            [Cells::Layer(only)] => [*only as u16; 2],
            [Cells::Layer(first), Cells::Layer(second)] => [*first as u16, *second as u16],
            _ => return None,
        };
        let mask = match others[..] {
            [Cells::Var(var)] => self.variable(*var),
            _ => {
                let mut fixed = others.iter().map(|it| it.as_constant());
                self.fixed_set(fixed.try_fold(self.rules.board.cells, |all, it| Some(all & it?))?)
            }
        };
        Some((layers, mask))
    }

    /// It may stop short once it meets `goal`.
    pub fn flood(&mut self, [from, through]: &[Cells; 2], rays: &[Ray], goal: Set) -> Set {
        let (result, done) = (self.sets.take(), self.label());
        let (mark, is_of_pieces) = (self.mark(), is_layers(from) && is_layers(through));
        let flood = |this: &mut Self, from: Set| {
            // Only a flood towards a goal is likely to be one that has grown since the last.
            let may_grow =
                goal != this.nothing && is_of_pieces && rays.iter().all(|it| !it.minds_walls);
            let last = may_grow.then(|| this.lasting(3)).flatten();
            let (through, rays) = (this.set(through), this.rays(rays));
            this.emit(Op::Set(result, SetOp::Flood { from, through, goal, rays, last }));
        };
        if has_loop(Part::Cells(through)) {
            self.set_to(result, from);
            self.skip_if_empty(result, done);
            self.perhaps(|this| flood(this, result));
        } else {
            let from = self.set(from);
            flood(self, from);
        }
        self.bind(done);
        self.release(mark);
        result
    }

    pub fn row(&mut self, length: u16, rays: &[Ray]) -> Index {
        let (rays, rowless) =
            (self.rays(rays), if self.source.is_some() { None } else { self.lasting(1) });
        let rows = &mut self.code.rows;
        let same_as = rows
            .iter()
            .take(100)
            .position(|it| (it.length, it.rays) == (length, rays))
            .unwrap_or(rows.len()) as Index;
        rows.push(Row { length, rays, same_as, rowless });
        self.code.rows.len() as Index - 1
    }

    fn parts_where(&mut self, each: &Each<Test>, care: Option<Set>) -> Set {
        if let Some(masked) = self.as_masked(each) {
            return self.set_in(&masked, care, None);
        }
        let result = self.emptied();
        self.each_passing(each, care, &mut |this, part| {
            this.emit(Op::Or { to: result, left: result, right: part })
        });
        result
    }

    /// The parts that pass a test, with no loop, if the test is one on a single square's place.
    pub fn as_masked(&self, each: &Each<Test>) -> Option<Cells> {
        let of = match each.unit {
            Unit::Square => each.of.clone(),
            Unit::Piece if self.rules.layers.anchors.is_none() => {
                Cells::Whole(Box::new(each.of.clone()))
            }
            Unit::Piece | Unit::Group(_) | Unit::All(_) => return None,
        };
        let may_use = |part: Part| !mentions(part, each.var) && !part.looks_ahead();
        Some(of.and(as_mask(self.rules, &each.body, each.var, &may_use)?))
    }

    /// Emits `then` for each part that meets `care` and passes the test.
    pub fn each_passing(
        &mut self,
        each: &Each<Test>,
        care: Option<Set>,
        then: &mut dyn FnMut(&mut Self, Set),
    ) {
        let mark = self.mark();
        let support = support(&each.body, each.var, self.rules.board.cells)
            .filter(|_| is_partition(&each.unit));
        let care = match (care, support.map(|squares| self.fixed_set(squares))) {
            // A part of several squares may meet the two on different squares.
            (Some(left), Some(right)) if each.unit == Unit::Square => {
                let to = self.sets.take();
                self.emit(Op::And { to, left, right });
                Some(to)
            }
            (care, support) => care.or(support),
        };
        self.each_part(each, Part::Test(&each.body), care, &mut |this, part, next| {
            this.test(&each.body, Branch { when: false, to: next });
            then(this, part);
        });
        self.release(mark);
    }

    /// Emits a loop over the parts that meet `care`. `round` is given the part, and where the next starts.
    pub fn each_part<T>(
        &mut self,
        each: &Each<T>,
        body: Part,
        care: Option<Set>,
        round: &mut dyn FnMut(&mut Self, Set, Label),
    ) {
        let mark = self.mark();
        let of = match each.unit {
            Unit::Piece => self.set(&Cells::Whole(Box::new(each.of.clone()))),
            Unit::Square | Unit::Group(_) | Unit::All(_) => self.set(&each.of),
        };
        let (rest, part, unit) = (self.sets.take(), self.sets.take(), self.unit(&each.unit));
        let (done, again) = (self.label(), self.label());
        self.emit(Op::And { to: rest, left: of, right: care.unwrap_or(of) });
        self.skip_if_empty(rest, done);
        self.perhaps(|this| {
            this.hoist(body, each.var);
            let next = this.here();
            this.emit(Op::NextPart { part, rest, of, unit, done });
            this.naming(each.var, part, |this| round(this, part, again));
            this.bind(again);
            this.spend();
            this.jump(next);
        });
        self.bind(done);
        self.release(mark);
    }

    /// Works out, before a loop, the costly sets in it that do not depend on its variable.
    fn hoist(&mut self, part: Part, var: Var) {
        match part {
            Part::Cells(Cells::Where(_) | Cells::When(_)) | Part::Number(Number::Sum(_)) => {}
            Part::Cells(cells) if is_worth_sharing(cells) && !mentions(part, var) => {
                let mark = self.mark();
                if self.kept.len() < SHARED && !part.looks_ahead() {
                    self.set(cells);
                }
                self.release(mark);
            }
            _ => part.children().into_iter().for_each(|child| self.hoist(child, var)),
        }
    }

    /// A set as fixed squares, and the register of whatever else it must be within.
    pub fn mask(&mut self, cells: &Cells) -> crate::engine::compiler::Mask {
        let (fixed, rest) = split_fixed(cells, self.rules.board.cells);
        let varying = rest.filter(|_| fixed.any()).map_or(self.board, |rest| self.set(&rest));
        crate::engine::compiler::Mask { fixed, varying }
    }
}

/// Whether a set costs less when few of its squares matter.
pub fn minds_care(cells: &Cells) -> bool {
    match cells {
        Cells::Attacked(_) | Cells::Where(_) => true,
        Cells::And(pair) | Cells::Minus(pair) => pair.iter().any(minds_care),
        Cells::Union(parts) => parts.iter().any(minds_care),
        Cells::When(pair) => minds_care(&pair.1),
        _ => false,
    }
}

/// Whether a part is the same from whichever of its squares it is found.
pub fn is_partition(unit: &Unit) -> bool {
    let Unit::Group(rays) = unit else { return true };
    rays.iter().all(|ray| rays.iter().any(|other| other.dir == ray.back))
}

fn has_loop(part: Part) -> bool {
    part.mentions(&|part| matches!(part, Part::Cells(Cells::Where(_) | Cells::Flood(..))))
}

fn is_worth_sharing(cells: &Cells) -> bool {
    let is_costly = matches!(
        cells,
        Cells::Reach(..)
            | Cells::Flood(..)
            | Cells::Flanked(..)
            | Cells::Flanking(..)
            | Cells::Rows(..)
            | Cells::Gaps(..)
            | Cells::Crowded(..)
            | Cells::Spread(..)
            | Cells::When(_)
            | Cells::Where(_)
    );
    is_costly && Part::Cells(cells).measure().0 <= SMALL
}

/// The rays, if a set goes just one step along each.
fn single_steps(ahead: &Ahead) -> Option<Vec<Ray>> {
    let single = |course: &Course| match course {
        Course::Ray(ray)
            if ahead.steps.as_ref().map_or(ray.range == 1, |it| *it == Number::Const(1)) =>
        {
            Some(Ray { range: 1, ..*ray })
        }
        _ => None,
    };
    ahead.courses.iter().map(single).collect()
}
