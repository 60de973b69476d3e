//! The built-in functions.

use super::expression::union;
use super::names::Meaning;
use super::scope::Scope;
use super::value::{Breed, Value};
use super::{Lowered, Lowerer};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::rules::core::{Arithmetic, CAPTURED, Cells, Number, Test};
use crate::rules::direction::Ray;
use crate::syntax::ast::{Along, Axis, Coord, Expr, Name};
use crate::syntax::betza::{self, UNLIMITED};

pub struct Function {
    pub name: &'static str,
    arguments: (usize, usize),
    /// The directions that it takes if `along` is left out; `None` if it takes none.
    along: Option<&'static str>,
    example: &'static str,
}

const fn function(
    name: &'static str,
    arguments: (usize, usize),
    along: Option<&'static str>,
    example: &'static str,
) -> Function {
    Function { name, arguments, along, example }
}

const MANY: usize = usize::MAX;

pub const FUNCTIONS: [Function; 22] = [
    function("count", (1, MANY), None, "count(own Pawn)"),
    function("hand", (1, 1), None, "hand(own)"),
    function("min", (2, 2), None, "min(score, 10)"),
    function("max", (2, 2), None, "max(score, 0)"),
    function("squares", (1, MANY), None, "squares(own)"),
    function("area", (1, MANY), None, "area(a1 d1 a4)"),
    function("row", (1, MANY), None, "row(own King)"),
    function("column", (1, MANY), None, "column(own Pawn)"),
    function("mirrored", (1, MANY), None, "mirrored(camp)"),
    function("rotated", (1, MANY), None, "rotated(camp)"),
    function("transposed", (1, MANY), None, "transposed(camp)"),
    function("above", (1, MANY), None, "above(pieces)"),
    function("below", (1, MANY), None, "below(pieces)"),
    function("beside", (1, MANY), Some("W"), "beside(self, along K)"),
    function("groups", (1, MANY), Some("W"), "groups(own, along K)"),
    function("reach", (1, 2), Some("Q"), "reach(self, along R)"),
    function("flood", (2, 2), Some("W"), "flood(self, own)"),
    function("connects", (3, 3), Some("W"), "connects(own, near rank, far rank)"),
    function("flanked", (3, 3), Some("Q"), "flanked(enemy, self, own, along W)"),
    function("flanking", (2, 2), Some("Q"), "flanking(enemy, own)"),
    function("line", (2, 2), Some("Q"), "line(own, 4)"),
    function("lines", (2, 2), Some("Q"), "lines(own, 3)"),
];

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
        let Some(function) = FUNCTIONS.iter().find(|function| function.name == name.key) else {
            let known =
                FUNCTIONS.iter().map(|function| function.name).chain(self.names.keys().copied());
            return Err(Problem::unknown("function", &name.text)
                .at(name.span)
                .maybe_hint(self.suggest(&name.text, known)));
        };
        let (least, most) = function.arguments;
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
                .hint(format!("write it like `{}`", function.example)));
        }
        match (function.along, along) {
            (None, Some(_)) => Err(no_directions()),
            (None, None) => self.plain_function(function.name, arguments, scope),
            (Some(default), along) => {
                let rays = self.rays(along, default, name.span, scope)?;
                self.directed_function(function.name, arguments, rays, scope)
            }
        }
    }

    fn joined(&mut self, arguments: &[Expr], scope: &Scope) -> Lowered<(Value, Span)> {
        Ok((union(self.values(arguments, scope)?)?, arguments[0].span))
    }

    fn plain_function(&mut self, name: &str, arguments: &[Expr], scope: &Scope) -> Lowered<Value> {
        if let ("min" | "max", [left, right]) = (name, arguments) {
            let operation = if name == "min" { Arithmetic::Least } else { Arithmetic::Greatest };
            return Ok(Value::Number(
                self.number(left, scope)?.apply(operation, self.number(right, scope)?),
            ));
        }
        let (value, span) = self.joined(arguments, scope)?;
        let (breed, cells) = (value.breed(), value.into_cells(span)?);
        let (right, top) = (self.rules.board.width - 1, self.rules.board.height - 1);
        Ok(Value::Squares(match name {
            "count" => return Ok(Value::Number(self.count(cells, breed))),
            "hand" => return self.held(breed, span).map(Value::Number),
            "area" => Cells::constant(
                self.area(
                    cells
                        .as_constant()
                        .ok_or_else(|| Problem::NotConstant("the corners of an area").at(span))?,
                ),
            ),
            "row" => self.spread(cells, Axis::Rank),
            "column" => self.spread(cells, Axis::File),
            "mirrored" => self.mapped(cells, |(file, rank)| (file, top - rank)),
            "rotated" => self.mapped(cells, |(file, rank)| (right - file, top - rank)),
            "transposed" => self.mapped(cells, |(file, rank)| (rank, file)),
            "above" => self.mapped(cells, |(file, rank)| (file, rank + 1)),
            "below" => self.mapped(cells, |(file, rank)| (file, rank - 1)),
            _ => cells,
        }))
    }

    fn directed_function(
        &mut self,
        name: &str,
        arguments: &[Expr],
        mut rays: Vec<Ray>,
        scope: &Scope,
    ) -> Lowered<Value> {
        if let "beside" | "groups" = name {
            let (value, span) = self.joined(arguments, scope)?;
            let cells = value.into_cells(span)?;
            if name == "groups" {
                return Ok(Value::Number(Number::Groups(cells, rays)));
            }
            rays.iter_mut().for_each(|ray| ray.range = 1);
            return Ok(Value::Squares(self.reach(cells, self.everywhere(), rays)));
        }
        let first = self.value(&arguments[0], scope)?;
        let (breed, first) = (first.breed().map(Breed::some), first.into_cells(arguments[0].span)?);
        if let "line" | "lines" = name {
            let length = self.fixed_number(
                &arguments[1],
                scope,
                "the length of a line",
                1,
                crate::limits::BOARD_SIDE,
            )?;
            let one_way = |(index, ray): &(usize, &Ray)| {
                !rays[..*index].iter().any(|earlier| earlier.dir == ray.back)
            };
            let axes = rays.iter().enumerate().filter(one_way).map(|(_, ray)| *ray).collect();
            let rows = Cells::Rows(Box::new(first), length as u16, axes);
            return Ok(if name == "line" {
                Value::Test(Test::any(rows))
            } else {
                self.part_of(rows, breed)
            });
        }
        let Some(second) = arguments.get(1) else {
            return Ok(Value::Squares(self.reach(first, self.empty(), rays)));
        };
        let within = self.value(second, scope)?;
        let (second_breed, second) =
            (within.breed().map(Breed::some), within.into_cells(second.span)?);
        let third = self.cells_or_all(arguments.get(2), scope)?;
        Ok(match name {
            "reach" => Value::Squares(self.reach(first, second, rays)),
            "flood" => self.part_of(self.flood(first, second, rays), second_breed),
            "connects" => Value::Test(Test::any(
                self.flood(first.clone().and(second), first, rays).and(third),
            )),
            "flanked" => {
                self.part_of(Cells::Flanked(Box::new([first, second, third]), rays), breed)
            }
            _ => Value::Squares(Cells::Flanking(Box::new([first, second]), rays)),
        })
    }

    /// Some of the squares of a set: pieces again, if it was pieces.
    fn part_of(&self, cells: Cells, breed: Option<Breed>) -> Value {
        let big = breed.is_some_and(|breed| self.may_be_big(breed));
        Value::set(if big { Cells::Whole(Box::new(cells)) } else { cells }, breed)
    }

    fn count(&self, cells: Cells, breed: Option<Breed>) -> Number {
        match cells {
            Cells::Const(set) => Number::Const(set.count() as i32),
            Cells::Var(CAPTURED) => Number::Captures,
            _ if breed.is_some_and(|breed| self.may_be_big(breed)) => Number::Pieces(cells),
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
        let board = &self.rules.board;
        let dir = self.rules.directions.map(board, |cell| board.at(map(board.coord(cell))));
        let ray = self.rules.directions.ray(board, dir, 1);
        self.reach(cells, self.everywhere(), vec![ray])
    }

    fn spread(&self, cells: Cells, axis: Axis) -> Cells {
        let board = &self.rules.board;
        let groups = (0..axis.of((board.width, board.height)))
            .map(|index| board.select(|coord| axis.of(coord) == index));
        match cells.as_constant() {
            Some(set) => Cells::union(groups.filter(|group| group.meets(set)).map(Cells::constant)),
            None => Cells::Spread(Box::new(cells), groups.collect()),
        }
    }

    /// The cells within a band stretched around `corners`.
    fn area(&self, corners: CellSet) -> CellSet {
        let board = &self.rules.board;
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
                let board = &self.rules.board;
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
                let default = if default == "Q" && self.rules.board.hex { "R" } else { default };
                self.bare_steps(&betza::parse(default, span, &mut Vec::new())?, scope.side)?
            }
        };
        self.spend(8 * steps.len(), span)?;
        Ok(steps
            .into_iter()
            .map(|(dir, range)| self.rules.directions.ray(&self.rules.board, dir, range))
            .collect())
    }
}
