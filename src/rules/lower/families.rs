//! Families, and the values that are worked out over all of one.

use std::sync::Arc;

use super::directions::rays;
use super::scope::Scope;
use super::value::{KindMask, Member, Value, union};
use super::{Lowered, Lowerer};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::equipment::board::bend;
use crate::equipment::geometry::Site;
use crate::limits;
use crate::primitives::Axis;
use crate::rules::core::{Cells, Each, Number, Test, Unit};
use crate::rules::function::Function;
use crate::syntax::ast::{Expr, ExprKind, Family, Name, Over, Quantifier};

/// What a name ranges over.
pub enum Range {
    /// Values that are known apart before play, so that a rule is written out for each.
    Members(Vec<Member>),
    /// The parts of a set, with what is known of them if they are pieces.
    Parts(Cells, Unit, Option<KindMask>),
    Numbers([Number; 2]),
}

fn zones(sets: impl IntoIterator<Item = CellSet>) -> Value {
    let sets = sets.into_iter().filter(|set| set.any());
    Value::family(sets.map(|set| Value::Squares(Cells::constant(set))))
}

impl Lowerer<'_> {
    pub fn range(&mut self, Family { first, last }: &Family, scope: &Scope) -> Lowered<Range> {
        if let Some(last) = last {
            return Ok(Range::Numbers([self.number(first, scope)?, self.number(last, scope)?]));
        }
        let value = match &*first.kind {
            ExprKind::List(items) => {
                let items = self.values(items, scope)?;
                if items.iter().all(|(item, _)| matches!(item, Value::Number(_))) {
                    return Ok(Range::Members(
                        items.into_iter().map(|(item, _)| Member::item(item)).collect(),
                    ));
                }
                union(items)?
            }
            ExprKind::Call { name, arguments, along }
                if !self.is_declared(name, scope)
                    && Function::named(&name.key)
                        .is_some_and(|it| it.function == Function::Groups) =>
            {
                let (_, arguments, ways) =
                    self.call_parts(name, arguments, along.as_ref(), scope)?;
                let (cells, mask) = self.joined(arguments, scope)?;
                return Ok(Range::Parts(
                    cells,
                    Unit::Group(rays(&ways, name.span)?),
                    part_mask(mask),
                ));
            }
            _ => self.value(first, scope)?,
        };
        Ok(match value {
            Value::Family(members) => Range::Members(members),
            Value::Directions(ways) => Range::Members(
                ways.into_iter().map(|way| Member::item(Value::Directions(vec![way]))).collect(),
            ),
            set => {
                let mask = part_mask(set.mask());
                let cells = set.into_cells(first.span).map_err(|fault| {
                    fault.hint(
                        "write squares, pieces, `1 to 3`, `directions K`, or `kinds(Rook, Queen)`",
                    )
                })?;
                Range::Parts(cells, if mask.is_some() { Unit::Piece } else { Unit::Square }, mask)
            }
        })
    }

    /// The same, with fixed numbers as members.
    pub fn listed_range(&mut self, family: &Family, scope: &Scope) -> Lowered<Range> {
        Ok(match self.range(family, scope)? {
            Range::Numbers([Number::Const(low), Number::Const(high)]) => {
                if i64::from(high) - i64::from(low) >= limits::FAMILY as i64 {
                    let what = "the length of this range";
                    return Err(
                        Problem::Limit { what, limit: limits::FAMILY }.at(family.first.span)
                    );
                }
                let numbers = (low..=high).map(|it| Value::Number(Number::Const(it)));
                Range::Members(numbers.map(Member::item).collect())
            }
            range => range,
        })
    }

    pub fn over(&mut self, over: &Over, scope: &Scope) -> Lowered<Value> {
        let Over { quantifier, name, family, body } = over;
        self.check_local(name)?;
        let holds = |this: &mut Self, scope: &Scope| {
            this.test(body, scope)
                .map(|test| if *quantifier == Quantifier::All { !test } else { test })
        };
        let verb = if *quantifier == Quantifier::All { "fails" } else { "holds" };
        let label = || Some(format!("each {} for which it {verb}", name.text));
        let found = match self.listed_range(family, scope)? {
            Range::Numbers(_) => {
                return Err(Problem::NotConstant("this range").at(family.first.span));
            }
            Range::Parts(of, unit, mask) => {
                let mut inner = scope.clone();
                let var = inner.fresh_var(name.span)?;
                self.departures.name(var);
                let inner = inner.with(name, Value::set(Cells::Var(var), mask));
                if *quantifier == Quantifier::Sum {
                    let body = self.number(body, &inner)?;
                    return Ok(Value::Number(Number::Sum(Box::new(Each { var, of, unit, body }))));
                }
                let parts =
                    Cells::Where(Box::new(Each { var, of, unit, body: holds(self, &inner)? }));
                if *quantifier == Quantifier::Each {
                    return Ok(Value::set(parts, mask));
                }
                self.watch_aside(name.span, label(), || Value::set(parts.clone(), mask));
                Test::any(parts)
            }
            Range::Members(members) => {
                let inner = |member: &Member| scope.with(name, member.value.clone());
                if *quantifier == Quantifier::Sum {
                    let term =
                        |it: &Member| Ok(self.number(body, &inner(it))?.when(it.when.clone()));
                    let terms = members.iter().map(term).collect::<Lowered<Vec<_>>>()?;
                    return Ok(Value::Number(Number::sum(terms)));
                }
                let sift = |member: Member| {
                    let test = holds(self, &inner(&member))?;
                    Ok(Member { when: Test::all([member.when, test]), is_item: true, ..member })
                };
                let members = members.into_iter().map(sift).collect::<Lowered<Vec<_>>>()?;
                if *quantifier == Quantifier::Each {
                    return Ok(sifted(members));
                }
                self.watch_aside(name.span, label(), || Value::Family(members.clone()));
                Test::one_of(members.into_iter().map(|member| member.when))
            }
        };
        Ok(Value::Test(if *quantifier == Quantifier::Any { found } else { !found }))
    }

    /// Each item of a list is a zone of its own.
    pub fn zone_family(&mut self, written: &Expr, scope: &Scope) -> Lowered<Value> {
        let items = match &*written.kind {
            ExprKind::List(items) => &items[..],
            _ => std::slice::from_ref(written),
        };
        let mut members = Vec::new();
        for item in items {
            match self.value(item, scope)? {
                Value::Family(more) => members.extend(more),
                zone => members.push(Member::item(Value::Squares(zone.into_cells(item.span)?))),
            }
        }
        Ok(Value::Family(members))
    }

    pub fn tiles(&mut self, width: &Expr, height: &Expr, scope: &Scope) -> Lowered<Value> {
        let (what, (files, ranks)) = ("a side of a tile", self.rules.board.size());
        let width = self.fixed_number(width, scope, what, 1, files)?;
        let height = self.fixed_number(height, scope, what, 1, ranks)?;
        let places = (0..=(ranks - 1) / height)
            .flat_map(|up| (0..=(files - 1) / width).map(move |right| (right, up)));
        let board = &self.rules.board;
        Ok(zones(
            places.map(|place| board.select(|(file, rank)| (file / width, rank / height) == place)),
        ))
    }

    /// The ranks or the files, in order.
    pub fn bands(&self, axis: Axis) -> Vec<CellSet> {
        let board = &self.rules.board;
        let band = |index: i32| {
            CellSet::of(
                board.squares().cells().filter(|&cell| axis.of(board.written(cell)) == index),
            )
        };
        (0..axis.of(board.size())).map(band).collect()
    }

    pub fn layers(&self) -> Vec<CellSet> {
        let board = &self.rules.board;
        let layer = |layer: i32| {
            CellSet::of(board.squares().cells().filter(|&cell| board.place(cell).1 == layer))
        };
        (0..board.layers()).map(layer).collect()
    }

    /// All the edges, for what is written at `span` and needs some.
    pub fn edges(&self, span: Span) -> Lowered<CellSet> {
        if !self.rules.board.has_edges() {
            let problem = Problem::unsupported("nothing can lie between the squares of this board");
            return Err(problem
                .at(span)
                .hint("declare it like `board 9x9 with edges`; its outermost squares are `edge`"));
        }
        Ok(self.rules.board.sites(|site| matches!(site, Site::Edge(_))))
    }

    /// The words for the board's own families, and for its edge.
    pub fn family_word(&mut self, name: &Name) -> Option<Value> {
        let board = &self.rules.board;
        let corners = || board.hull(board.cells);
        Some(match name.key.as_str() {
            "rows" => zones(self.bands(Axis::Rank)),
            "layers" => zones(self.layers()),
            "columns" => zones(self.bands(Axis::File)),
            "corners" => {
                zones(corners().into_iter().map(|corner| board.select(|place| place == corner)))
            }
            "sides" => {
                let corners = corners();
                let ends = corners.iter().zip(corners.iter().cycle().skip(1));
                zones(ends.map(|(&from, &to)| board.select(|coord| bend(from, to, coord) == 0)))
            }
            "kinds" => Value::family((0..self.rules.kinds.len()).map(|kind| self.kind_value(kind))),
            _ => return None,
        })
    }

    /// The fixed members of a family, or the squares of a track or of a set, in order.
    pub fn ordered(&mut self, expr: &Expr, scope: &Scope) -> Lowered<Arc<[CellSet]>> {
        let unfixed = || Problem::NotConstant("what is counted along").at(expr.span);
        let fixed = |value: Value| value.into_cells(expr.span)?.as_constant().ok_or_else(unfixed);
        let members: Arc<[CellSet]> = match self.value(expr, scope)? {
            Value::Family(members) if !members.iter().all(Member::is_fixed) => {
                return Err(unfixed());
            }
            Value::Family(members) => {
                members.into_iter().map(|it| fixed(it.value)).collect::<Lowered<_>>()?
            }
            Value::Directions(ways) if ways.len() == 1 && ways[0].stations.is_some() => ways[0]
                .stations
                .iter()
                .flat_map(|it| it.iter())
                .map(|&cell| CellSet::single(cell))
                .collect(),
            set => fixed(set)?.cells().map(CellSet::single).collect(),
        };
        self.spend(members.len(), expr.span)?;
        Ok(members)
    }
}

/// What is known of one part of a set of pieces.
pub fn part_mask(mask: Option<KindMask>) -> Option<KindMask> {
    mask.map(|mask| KindMask { owners: mask.owners.or(Some(u16::MAX)), ..mask.some() })
}

/// Leaves out the members that never belong. Directions that always do can follow `along`.
fn sifted(mut members: Vec<Member>) -> Value {
    let is_direction =
        |it: &Member| matches!((&it.value, &it.when), (Value::Directions(_), Test::Const(_)));
    let are_directions = !members.is_empty() && members.iter().all(is_direction);
    members.retain(|member| member.when != Test::Const(false));
    if !are_directions {
        return Value::Family(members);
    }
    let ways = |it: Member| if let Value::Directions(ways) = it.value { ways } else { Vec::new() };
    Value::Directions(members.into_iter().flat_map(ways).collect())
}

/// How many members belong. An empty set is none, but a kind needs no piece on the board.
pub fn count_members(members: &[Member]) -> Number {
    let counts = |Member { value, when, .. }: &Member| match value {
        Value::Squares(cells) | Value::Pieces(cells, _) if value.as_bare_kind().is_none() => {
            Test::all([when.clone(), Test::any(cells.clone())])
        }
        _ => when.clone(),
    };
    Number::sum(members.iter().map(counts).map(Number::of_test))
}
