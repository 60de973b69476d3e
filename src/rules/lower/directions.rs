//! Directions and tracks, as values.

use std::sync::Arc;

use super::names::Meaning;
use super::scope::Scope;
use super::value::{NamedCourse, Value, union};
use super::{Lowered, Lowerer, pick};
use crate::bits::{Bits, Cell, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::equipment::Route;
use crate::equipment::board::{Facing, sixth_turn};
use crate::equipment::geometry::Site;
use crate::limits;
use crate::primitives::Coord;
use crate::rules::core::{Ahead, Cells, Number, Player};
use crate::rules::direction::{Course, Dir, Ray};
use crate::rules::function::Function;
use crate::syntax::ast::{Along, Body, Expr, ExprKind, Name, StatementKind, Who};
use crate::syntax::betza::UNLIMITED;

/// For what goes from square to square without knowing where it came from.
pub fn rays(ways: &[NamedCourse], span: Span) -> Lowered<Vec<Ray>> {
    let ray = |way: &NamedCourse| match way.course {
        Course::Ray(ray) => Ok(ray),
        Course::Crossing { .. } => {
            Err(Problem::unsupported(format!("the track `{}` crosses itself", way.name))
                .at(span)
                .hint("such a track serves `move`, `ahead`, `beside` and `reach`"))
        }
    };
    ways.iter().map(ray).collect()
}

pub fn ahead(from: Cells, through: Cells, steps: Option<Number>, ways: &[NamedCourse]) -> Cells {
    let courses = ways.iter().map(|way| way.course.clone()).collect();
    Cells::Ahead(Box::new(Ahead { from, through, steps, courses }))
}

impl Lowerer<'_> {
    pub fn ways(&mut self, along: &Along, span: Span, scope: &Scope) -> Lowered<Vec<NamedCourse>> {
        let steps: Vec<_> = match along {
            Along::Compass(headings) => {
                headings.iter().map(|&heading| (self.heading(heading), UNLIMITED)).collect()
            }
            Along::Betza(betza) => self.bare_steps(betza, scope.side)?,
            Along::Value(value) => return self.way_value(value, scope),
        };
        self.spend(8 * steps.len(), span)?;
        let ways: Vec<_> =
            steps.into_iter().map(|(dir, range)| self.direction(dir, range)).collect();
        if let Along::Betza(betza) = along {
            let label = (betza.span == span).then(|| "its `along`, by default,".into());
            self.watch_aside(betza.span, label, || Value::Directions(ways.clone()));
        }
        Ok(ways)
    }

    pub fn way_value(&mut self, expr: &Expr, scope: &Scope) -> Lowered<Vec<NamedCourse>> {
        match self.value(expr, scope)? {
            Value::Directions(ways) => Ok(ways),
            other => Err(other.mismatch("directions are", expr.span).hint(
                "write Betza such as `K`, a track, or a name from `choose d in directions K`",
            )),
        }
    }

    /// Whether an expression is directions, as far as that can be told without working it out.
    pub fn is_direction(&self, expr: &Expr, scope: &Scope) -> bool {
        // The definitions that have been entered, each with what it was given.
        let (mut expr, mut entered) = (expr, Vec::<(&[Name], &[Expr])>::new());
        for _ in 0..limits::NESTING {
            let (name, arguments) = match &*expr.kind {
                ExprKind::Directions { .. } => return true,
                ExprKind::Name(name) => (name, &[][..]),
                ExprKind::Call { name, arguments, .. } => (name, &arguments[..]),
                ExprKind::Chain(inner, _) | ExprKind::Sided(_, inner) | ExprKind::Of(inner, _) => {
                    expr = inner;
                    continue;
                }
                _ => return false,
            };
            if let Some((parameters, given)) = entered.last() {
                if let Some((_, argument)) =
                    parameters.iter().zip(*given).find(|(it, _)| it.key == name.key)
                {
                    expr = argument;
                    entered.pop();
                    continue;
                }
            } else if let Some(local) = scope.local(name) {
                return matches!(local.value, Value::Directions(_));
            }
            match self.names.get(name.key.as_str()).map(|declared| &declared.meaning) {
                Some(Meaning::Definition(definition)) => match &definition.body {
                    Body::Value(body) => {
                        entered.push((&definition.parameters, arguments));
                        expr = body;
                    }
                    Body::Steps(_) => return false,
                },
                Some(meaning) => return matches!(meaning, Meaning::Track(_)),
                None => {
                    return Function::named(&name.key).is_some_and(|it| {
                        [Function::Opposite, Function::Across, Function::Turned]
                            .contains(&it.function)
                    });
                }
            }
        }
        false
    }

    pub fn steps_ahead(&mut self, steps: &Expr, scope: &Scope) -> Lowered<Number> {
        match self.number(steps, scope)? {
            Number::Const(..0) => Err(Problem::unsupported("a count of steps is never negative")
                .at(steps.span)
                .hint("to go back, write `along opposite(…)`")),
            count => Ok(count),
        }
    }

    /// From edge to edge: straight on, and if `turns`, to all others that share an end.
    pub fn edge_joins(&mut self, turns: bool) -> Vec<NamedCourse> {
        let (board, directions) = (&self.rules.equipment.board, &mut self.rules.directions);
        // A piece on several edges covers the vertices between them.
        let steps = [(2, 0), (0, 2), (1, 1), (1, -1), (1, 0), (0, 1)];
        let both_ways =
            steps[..if turns { 6 } else { 2 }].iter().flat_map(|&(x, y)| [(x, y), (-x, -y)]);
        let join = |(right, up): Coord| {
            let dir = directions.map(board, |cell| {
                let (x, y) = board.coord(cell);
                let to = board.at((x + right, y + up))?;
                let is_joined = match (board.site(cell), board.site(to)) {
                    (Site::Edge(run), Site::Edge(other)) => {
                        run != other || run == (right.abs() / 2, up.abs() / 2)
                    }
                    (Site::Edge(_), Site::Vertex) | (Site::Vertex, Site::Edge(_)) => true,
                    _ => false,
                };
                is_joined.then_some(to)
            });
            let ray = Ray { minds_walls: false, ..directions.ray(board, dir, 1) };
            NamedCourse { course: Course::Ray(ray), name: "".into(), stations: None }
        };
        both_ways.map(join).collect()
    }

    fn heading(&mut self, step: Coord) -> Dir {
        let board = &self.rules.equipment.board;
        match step {
            (0, higher) if board.layers() > 1 => {
                self.rules.directions.map(board, |cell| board.spatial_offset(cell, (0, 0), higher))
            }
            _ => self.rules.directions.vector(board, step, board.wraps()),
        }
    }

    fn direction(&mut self, dir: Dir, range: u16) -> NamedCourse {
        let ray = self.rules.directions.ray(&self.rules.equipment.board, dir, range);
        let (board, (step, higher)) = (&self.rules.board, self.step_of(dir).unwrap_or_default());
        let (right, up) =
            if board.hex || board.has_lines() { board.bearing(step, Facing::UP) } else { step };
        let words = |count: i32, [less, more]: [&str; 2]| {
            (if count < 0 { less } else { more }).repeat(count.unsigned_abs() as usize)
        };
        let ranks = if board.layers() > 1 { ["south", "north"] } else { ["down", "up"] };
        let name =
            words(higher, ["down", "up"]) + &words(up, ranks) + &words(right, ["left", "right"]);
        NamedCourse { course: Course::Ray(ray), name: name.into(), stations: None }
    }

    /// The shortest step that a direction makes, which is one that crosses no seam; and the layers that it climbs.
    fn step_of(&self, dir: Dir) -> Option<(Coord, i32)> {
        let board = &self.rules.board;
        let steps = board.cells.cells().filter_map(|from| {
            let ((to, upper), (from, lower)) =
                (board.place(self.rules.directions[dir].of(from)?), board.place(from));
            Some(((to.0 - from.0, to.1 - from.1), upper - lower))
        });
        steps.min_by_key(|((right, up), _)| right.abs() + up.abs())
    }

    /// `opposite`, `across` or `turned`.
    pub fn redirected(
        &mut self,
        function: Function,
        arguments: &[Expr],
        scope: &Scope,
    ) -> Lowered<Value> {
        let span = arguments[0].span;
        let turns = match arguments.get(1) {
            Some(turns) => {
                vec![self.fixed_number(turns, scope, "the number of turns", -6, 6)?]
            }
            None => vec![-1, 1],
        };
        let mut turned = Vec::new();
        for way in self.way_value(&arguments[0], scope)? {
            if function == Function::Opposite {
                turned.push(self.opposite(&way));
                continue;
            }
            for &turns in &turns {
                turned.push(self.turned(&way, turns, span)?);
            }
        }
        union(vec![(Value::Directions(turned), span)])
    }

    pub fn opposite(&mut self, way: &NamedCourse) -> NamedCourse {
        let backwards = |stations: &[Cell]| stations.iter().rev().copied().collect::<Arc<[_]>>();
        let course = match &way.course {
            Course::Ray(ray) if way.stations.is_none() => {
                return self.direction(ray.back, ray.range);
            }
            Course::Ray(ray) => Course::Ray(Ray { dir: ray.back, back: ray.dir, ..*ray }),
            Course::Crossing { stations, is_loop } => {
                Course::Crossing { stations: backwards(stations), is_loop: *is_loop }
            }
        };
        let name = way.name.strip_prefix("back").map_or(format!("back{}", way.name), str::to_owned);
        NamedCourse { course, name: name.into(), stations: way.stations.as_deref().map(backwards) }
    }

    /// The first of each two that are opposite.
    pub fn axes(&mut self, ways: Vec<NamedCourse>) -> Vec<NamedCourse> {
        let mut axes: Vec<NamedCourse> = Vec::new();
        for way in ways {
            let opposite = self.opposite(&way);
            axes.extend((!axes.iter().any(|known| known.is(&opposite))).then_some(way));
        }
        axes
    }

    /// Clockwise, by quarter turns or on hexes by sixths.
    pub fn turned(&mut self, way: &NamedCourse, turns: i32, span: Span) -> Lowered<NamedCourse> {
        let (is_hex, has_lines) = (self.rules.board.hex, self.rules.board.has_lines());
        let (Course::Ray(ray), None, false) = (&way.course, &way.stations, has_lines) else {
            return Err(Problem::unsupported("a track or a line cannot be turned")
                .at(span)
                .hint("`opposite` gives the way back"));
        };
        let left = |(x, y): Coord| if is_hex { sixth_turn((x, y)) } else { (-y, x) };
        let lefts = (-turns).rem_euclid(if is_hex { 6 } else { 4 });
        let (step, higher) = self.step_of(ray.dir).unwrap_or_default();
        let (step, board) =
            ((0..lefts).fold(step, |step, _| left(step)), &self.rules.equipment.board);
        let dir = match higher {
            0 => self.rules.directions.vector(board, step, board.wraps()),
            _ => self.rules.directions.map(board, |cell| board.spatial_offset(cell, step, higher)),
        };
        Ok(self.direction(dir, ray.range))
    }

    pub fn track(
        &mut self,
        name: &Name,
        parts: &[(Option<&Who>, &[Expr])],
        side: Option<Player>,
    ) -> Lowered<NamedCourse> {
        let mut stations = Vec::new();
        for written in self.part_for(name, "track", parts, side)? {
            stations.extend(self.stations(written)?);
            if stations.len() > limits::TRACK {
                let what = "the length of this track";
                return Err(Problem::Limit { what, limit: limits::TRACK }.at(written.span));
            }
        }
        stations.dedup();
        let is_loop = stations.len() > 1 && stations.first() == stations.last();
        stations.truncate(stations.len() - usize::from(is_loop));
        let stations: Arc<[Cell]> = stations.into();
        let course = if CellSet::of(stations.iter().copied()).count() as usize == stations.len() {
            let (board, directions) = (&self.rules.equipment.board, &mut self.rules.directions);
            let dir = directions.map(board, |cell| {
                let place = stations.iter().position(|&station| station == cell)?;
                stations.get(place + 1).or(stations.first().filter(|_| is_loop)).copied()
            });
            Course::Ray(directions.ray(board, dir, UNLIMITED))
        } else {
            Course::Crossing { stations: Arc::clone(&stations), is_loop }
        };
        let owner = side.filter(|_| parts.iter().any(|(owner, _)| owner.is_some()));
        let route = Route { name: name.text.clone(), owner, stations: stations.to_vec(), is_loop };
        if !self.rules.routes.iter().any(|it| (&it.stations, it.owner) == (&route.stations, owner))
        {
            self.rules.routes.push(route);
        }
        Ok(NamedCourse { course, name: name.key.as_str().into(), stations: Some(stations) })
    }

    /// One square, or a straight run of them.
    fn stations(&mut self, written: &Expr) -> Lowered<Vec<Cell>> {
        let ExprKind::Rectangle(first, last) = *written.kind else {
            let squares = self.fixed_cells(written, &Scope::fixed(), "a track")?;
            return match squares.count() {
                1 => Ok(squares.cells().collect()),
                _ => Err(Problem::unsupported("this is not one square")
                    .at(written.span)
                    .hint("list a track's squares in order, or straight runs such as `f1-a1`")),
            };
        };
        let (right, up) = (last.0 - first.0, last.1 - first.1);
        if right != 0 && up != 0 && right.abs() != up.abs() {
            return Err(Problem::unsupported("this is not a straight run of squares")
                .at(written.span)
                .hint("write each straight part of the track, as in `a1-f1 f2-a2`"));
        }
        let at = |steps: i32| {
            let coord = (first.0 + steps * right.signum(), first.1 + steps * up.signum());
            let mut squares = self.rules.board.called(coord, Facing::UP);
            squares
                .next()
                .filter(|_| squares.next().is_none())
                .ok_or_else(|| self.off_board(written.span))
        };
        (0..=right.abs().max(up.abs())).map(at).collect()
    }

    /// Checks every track, used or not, and keeps it to be drawn.
    pub fn tracks(&mut self) {
        let used = self.used.clone();
        for ((name, owner), _) in
            self.each(pick!(StatementKind::Track { name, owner, .. } => (name, owner)))
        {
            let side = if let Some(Who::Named(owner)) = owner { self.player(owner) } else { Ok(0) };
            let way = side
                .and_then(|side| self.name(name, &Scope { side: Some(side), ..Scope::fixed() }));
            self.report(way);
        }
        self.used = used;
    }
}
