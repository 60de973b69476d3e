//! Calls of the built-in functions.

use super::expression::union;
use super::names::Meaning;
use super::scope::Scope;
use super::value::{KindMask, Value};
use super::{Lowered, Lowerer};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::primitives::{Axis, Coord};
use crate::rules::core::{Arithmetic, CAPTURED, Cells, Number, Test};
use crate::rules::direction::Ray;
use crate::rules::function::{Function, SIGNATURES};
use crate::syntax::ast::{Along, Expr, Name};
use crate::syntax::betza::{self, UNLIMITED};

impl Lowerer<'_> {
    pub fn call(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        along: Option<&Along>,
        scope: &Scope,
    ) -> Lowered<Value> {
        let no_directions =
            || Problem::unsupported(format!("`{}` takes no directions", name.text)).at(name.span);
        if let Some(&Meaning::Definition(definition)) =
            self.names.get(name.key.as_str()).map(|declared| &declared.meaning)
        {
            return if along.is_some() {
                Err(no_directions())
            } else {
                self.defined_value(definition, name, arguments, scope)
            };
        }
        let Some(signature) = Function::named(&name.key) else {
            let known = SIGNATURES
                .iter()
                .map(|signature| -> &str { signature.name() })
                .chain(self.names.keys().copied());
            return Err(Problem::unknown("function", &name.text)
                .at(name.span)
                .maybe_hint(self.suggest(&name.text, known)));
        };
        let (least, most) = signature.arguments;
        if !(least..=most).contains(&arguments.len()) {
            let expected = if least == most {
                crate::text::counted(least, "value")
            } else {
                format!("{least} or {most} values")
            };
            let problem =
                Problem::Arguments { name: name.text.clone(), expected, found: arguments.len() };
            return Err(problem
                .at(name.span)
                .hint(format!("write it like `{}`", signature.example)));
        }
        let rays = match (signature.along, along) {
            (None, Some(_)) => return Err(no_directions()),
            (None, None) => Vec::new(),
            (Some(default), along) => self.rays(along, default, name.span, scope)?,
        };
        self.built_in(signature.function, arguments, rays, scope)
    }

    /// The union of some sets, and what is known of it if it is pieces.
    fn joined(&mut self, arguments: &[Expr], scope: &Scope) -> Lowered<(Cells, Option<KindMask>)> {
        let value = union(self.values(arguments, scope)?)?;
        let mask = value.mask();
        Ok((value.into_cells(arguments[0].span)?, mask))
    }

    fn built_in(
        &mut self,
        function: Function,
        arguments: &[Expr],
        mut rays: Vec<Ray>,
        scope: &Scope,
    ) -> Lowered<Value> {
        let (right, top) = (self.rules.board.width - 1, self.rules.board.height - 1);
        let span = arguments[0].span;
        let all = |this: &mut Self| this.joined(arguments, scope);
        let nth = |this: &mut Self, index: usize| this.joined(&arguments[index..=index], scope);
        let mapped = |this: &mut Self, map: &dyn Fn(Coord) -> Coord| {
            all(this).map(|(cells, _)| Value::Squares(this.mapped(cells, map)))
        };
        Ok(match function {
            Function::Min | Function::Max => {
                let operation = if function == Function::Min {
                    Arithmetic::Least
                } else {
                    Arithmetic::Greatest
                };
                let left = self.number(&arguments[0], scope)?;
                Value::Number(left.apply(operation, self.number(&arguments[1], scope)?))
            }
            Function::Count => {
                let (cells, mask) = all(self)?;
                Value::Number(self.count(cells, mask))
            }
            Function::Hand => {
                let (_, mask) = all(self)?;
                Value::Number(self.held(mask, span)?)
            }
            Function::Groups => Value::Number(Number::Groups(all(self)?.0, rays)),
            Function::Squares => Value::Squares(self.as_squares(all)?.0),
            Function::Area => {
                let corners = all(self)?.0.as_constant();
                let unfixed = || Problem::NotConstant("the corners of an area").at(span);
                Value::Squares(Cells::constant(self.area(corners.ok_or_else(unfixed)?)))
            }
            Function::Row | Function::Column => {
                let axis = if function == Function::Row { Axis::Rank } else { Axis::File };
                let (cells, _) = all(self)?;
                Value::Squares(self.spread(cells, axis))
            }
            Function::Mirrored => mapped(self, &|(file, rank)| (file, top - rank))?,
            Function::Rotated => mapped(self, &|(file, rank)| (right - file, top - rank))?,
            Function::Transposed => mapped(self, &|(file, rank)| (rank, file))?,
            Function::Above => mapped(self, &|(file, rank)| (file, rank + 1))?,
            Function::Below => mapped(self, &|(file, rank)| (file, rank - 1))?,
            Function::Beside => {
                rays.iter_mut().for_each(|ray| ray.range = 1);
                let (cells, _) = all(self)?;
                Value::Squares(self.reach(cells, self.everywhere(), rays))
            }
            Function::Reach => {
                let (from, _) = nth(self, 0)?;
                let through = if arguments.len() > 1 { nth(self, 1)?.0 } else { self.empty() };
                Value::Squares(self.reach(from, through, rays))
            }
            Function::Flood => {
                let ((from, _), (within, mask)) = (nth(self, 0)?, nth(self, 1)?);
                self.part_of(self.flood(from, within, rays), mask)
            }
            Function::Connects => {
                let [chain, first, second] = [nth(self, 0)?.0, nth(self, 1)?.0, nth(self, 2)?.0];
                Value::Test(Test::any(
                    self.flood(chain.clone().and(first), chain, rays).and(second),
                ))
            }
            Function::Flanked => {
                let (victims, mask) = nth(self, 0)?;
                let sets = Box::new([victims, nth(self, 1)?.0, nth(self, 2)?.0]);
                self.part_of(Cells::Flanked(sets, rays), mask)
            }
            Function::Flanking => {
                Value::Squares(Cells::Flanking(Box::new([nth(self, 0)?.0, nth(self, 1)?.0]), rays))
            }
            Function::Line | Function::Lines => {
                let (of, mask) = nth(self, 0)?;
                let rows = self.rows(of, &arguments[1], &rays, scope)?;
                if function == Function::Line {
                    Value::Test(Test::any(rows))
                } else {
                    self.part_of(rows, mask)
                }
            }
        })
    }

    fn rows(&mut self, of: Cells, length: &Expr, rays: &[Ray], scope: &Scope) -> Lowered<Cells> {
        let longest = crate::limits::BOARD_SIDE;
        let length = self.fixed_number(length, scope, "the length of a line", 1, longest)?;
        let one_way = |(index, ray): &(usize, &Ray)| {
            !rays[..*index].iter().any(|earlier| earlier.dir == ray.back)
        };
        let axes = rays.iter().enumerate().filter(one_way).map(|(_, ray)| *ray).collect();
        Ok(Cells::Rows(Box::new(of), length as u16, axes))
    }

    /// Some of the squares of a set: pieces again, if it was pieces.
    fn part_of(&self, cells: Cells, mask: Option<KindMask>) -> Value {
        let big = mask.is_some_and(|mask| self.may_be_big(mask));
        Value::set(
            if big { Cells::Whole(Box::new(cells)) } else { cells },
            mask.map(KindMask::some),
        )
    }

    fn count(&self, cells: Cells, mask: Option<KindMask>) -> Number {
        match cells {
            Cells::Const(set) => Number::Const(set.count() as i32),
            Cells::Var(CAPTURED) => Number::Captures,
            _ if mask.is_some_and(|mask| self.may_be_big(mask)) => Number::Pieces(cells),
            _ => Number::Squares(cells),
        }
    }

    fn reach(&self, from: Cells, through: Cells, rays: Vec<Ray>) -> Cells {
        let through =
            if rays.iter().all(|ray| ray.range == 1) { self.everywhere() } else { through };
        match from.as_constant().zip(through.as_constant()) {
            Some((from, through)) => {
                Cells::constant(self.rules.directions.reach(from, &rays, through))
            }
            None => Cells::Reach(Box::new([from, through]), rays),
        }
    }

    fn flood(&self, from: Cells, within: Cells, rays: Vec<Ray>) -> Cells {
        match from.as_constant().zip(within.as_constant()) {
            Some((from, within)) => {
                Cells::constant(self.rules.directions.flood(from, &rays, within))
            }
            None => Cells::Flood(Box::new([from, within]), rays),
        }
    }

    fn mapped(&mut self, cells: Cells, map: impl Fn(Coord) -> Coord) -> Cells {
        let board = &self.rules.equipment.board;
        let dir = self.rules.directions.map(board, |cell| board.at(map(board.coord(cell))));
        let ray = self.rules.directions.ray(board, dir, 1);
        self.reach(cells, self.everywhere(), vec![ray])
    }

    fn spread(&self, cells: Cells, axis: Axis) -> Cells {
        let board = &self.rules.equipment.board;
        let groups = (0..axis.of((board.width, board.height)))
            .map(|index| board.select(|coord| axis.of(coord) == index));
        match cells.as_constant() {
            Some(set) => Cells::union(groups.filter(|group| group.meets(set)).map(Cells::constant)),
            None => Cells::Spread(Box::new(cells), groups.collect()),
        }
    }

    /// The cells within a band stretched around `corners`.
    fn area(&self, corners: CellSet) -> CellSet {
        let board = &self.rules.equipment.board;
        let mut corners: Vec<Coord> = corners.cells().map(|cell| board.coord(cell)).collect();
        let turn =
            |a: Coord, b: Coord, c: Coord| (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0);
        let mut edges = Vec::new();
        for _side in 0..2 {
            let mut hull: Vec<Coord> = Vec::new();
            for &corner in &corners {
                while matches!(hull[..], [.., a, b] if turn(a, b, corner) <= 0) {
                    hull.pop();
                }
                hull.push(corner);
            }
            edges.extend(hull.windows(2).map(|pair| (pair[0], pair[1])));
            corners.reverse();
        }
        let spans = |axis: Axis, coord: Coord| {
            corners.iter().any(|&corner| axis.of(corner) <= axis.of(coord))
                && corners.iter().any(|&corner| axis.of(corner) >= axis.of(coord))
        };
        board.select(|coord| {
            spans(Axis::File, coord)
                && spans(Axis::Rank, coord)
                && edges.iter().all(|&(a, b)| turn(a, b, coord) >= 0)
        })
    }

    fn rays(
        &mut self,
        along: Option<&Along>,
        default: &str,
        span: Span,
        scope: &Scope,
    ) -> Lowered<Vec<Ray>> {
        let steps: Vec<_> = match along {
            Some(Along::Compass(headings)) => {
                let board = &self.rules.equipment.board;
                headings
                    .iter()
                    .map(|&heading| {
                        (self.rules.directions.vector(board, heading, board.wraps()), UNLIMITED)
                    })
                    .collect()
            }
            Some(Along::Betza(betza)) => self.bare_steps(betza, scope.side)?,
            None => {
                // A hex's diagonals do not touch it, so its straight lines are those of R.
                let default =
                    if default == "Q" && self.rules.equipment.board.hex { "R" } else { default };
                self.bare_steps(&betza::parse(default, span, &mut Vec::new())?, scope.side)?
            }
        };
        self.spend(8 * steps.len(), span)?;
        Ok(steps
            .into_iter()
            .map(|(dir, range)| self.rules.directions.ray(&self.rules.equipment.board, dir, range))
            .collect())
    }
}
