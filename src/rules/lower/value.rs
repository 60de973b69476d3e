//! The types of expression.

use std::sync::Arc;

use super::Lowered;
use crate::bits::{Bits, Cell, CellSet};
use crate::diagnostic::{Fault, Problem, Span};
use crate::equipment::KindId;
use crate::rules::core::{Arithmetic, Cells, Number, Test};
use crate::rules::direction::Course;
use crate::rules::walk::Part;
use crate::syntax::ast::Operator;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Number),
    /// Twice a number that may end in a half.
    Halves(Number),
    Test(Test),
    Squares(Cells),
    /// The squares of whole pieces.
    Pieces(Cells, KindMask),
    /// Directions and tracks.
    Directions(Vec<NamedCourse>),
    /// Zones, kinds, or what `each` has sifted. As a set it is all of them.
    Family(Vec<Member>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub value: Value,
    /// Whether it belongs to its family.
    pub when: Test,
    /// It counts as one, and not by its pieces as the values of an attribute do.
    pub is_item: bool,
}

impl Member {
    pub fn item(value: Value) -> Self {
        Member { value, when: Test::Const(true), is_item: true }
    }

    /// Whether it is the same in every position.
    pub fn is_fixed(&self) -> bool {
        self.when == Test::Const(true) && self.value.is_fixed()
    }

    /// Empty while it does not belong.
    fn into_set(self, span: Span) -> Lowered<Value> {
        if self.when == Test::Const(true) {
            return Ok(self.value);
        }
        let mask = self.value.mask().map(KindMask::some);
        Ok(Value::set(self.value.into_cells(span)?.when(self.when), mask))
    }
}

/// A direction or a track.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedCourse {
    pub course: Course,
    /// As a move's text has it.
    pub name: Arc<str>,
    /// A track's squares, in order.
    pub stations: Option<Arc<[Cell]>>,
}

impl NamedCourse {
    /// Whether the two go the same way, however far.
    pub fn is(&self, other: &NamedCourse) -> bool {
        match (&self.course, &other.course) {
            (Course::Ray(ray), Course::Ray(other)) => ray.dir == other.dir,
            (course, other) => course == other,
        }
    }
}

/// What is known, before play, of the pieces in a set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KindMask {
    /// A bit for each kind that may be there.
    pub kinds: u64,
    /// A bit for each owner, if the expression names any.
    pub owners: Option<u16>,
    /// The set is every piece of those kinds and owners.
    pub complete: bool,
}

impl KindMask {
    pub const ALL: KindMask = KindMask { kinds: u64::MAX, owners: None, complete: true };

    pub fn of_kind(kind: KindId) -> Self {
        KindMask { kinds: 1 << kind, ..KindMask::ALL }
    }

    pub fn of_owners(owners: u16) -> Self {
        KindMask { owners: Some(owners), ..KindMask::ALL }
    }

    pub fn some(self) -> Self {
        KindMask { complete: false, ..self }
    }

    pub fn has_kind(self, kind: KindId) -> bool {
        self.kinds >> kind & 1 == 1
    }

    pub fn has_owner(self, owner: usize) -> bool {
        self.owners.is_none_or(|owners| owners >> owner & 1 == 1)
    }

    pub fn union(self, other: KindMask) -> Self {
        let aligned = self.kinds == other.kinds || self.owners == other.owners;
        KindMask {
            kinds: self.kinds | other.kinds,
            owners: self
                .owners
                .zip(other.owners)
                .map(|(a, b)| a | b)
                .or(self.owners)
                .or(other.owners)
                .map(|named| {
                    if self.owners.is_some() == other.owners.is_some() { named } else { u16::MAX }
                }),
            complete: self.complete && other.complete && aligned,
        }
    }

    pub fn intersection(self, other: KindMask) -> Self {
        KindMask {
            kinds: self.kinds & other.kinds,
            owners: self
                .owners
                .zip(other.owners)
                .map(|(a, b)| a & b)
                .or(self.owners)
                .or(other.owners),
            complete: self.complete && other.complete,
        }
    }
}

impl Value {
    pub fn describe(&self) -> &'static str {
        match self {
            Value::Number(_) | Value::Halves(_) => "a number",
            Value::Test(_) => "a test",
            Value::Squares(_) => "a set of squares",
            Value::Pieces(..) => "a set of pieces",
            Value::Directions(_) => "a direction or a track",
            Value::Family(_) => "a family",
        }
    }

    /// The number of its parts, and how deep they go.
    pub fn measure(&self) -> (usize, usize) {
        match self {
            Value::Number(number) | Value::Halves(number) => Part::Number(number).measure(),
            Value::Test(test) => Part::Test(test).measure(),
            Value::Squares(cells) | Value::Pieces(cells, _) => Part::Cells(cells).measure(),
            Value::Directions(ways) => (ways.len(), 1),
            Value::Family(members) => members
                .iter()
                .flat_map(|member| [member.value.measure(), Part::Test(&member.when).measure()])
                .fold((1, 1), |all, one| (all.0 + one.0, all.1.max(one.1))),
        }
    }

    /// The kind that it is, if it is just the name of one.
    pub fn as_kind(&self) -> Option<KindId> {
        let mask = self.mask().filter(|mask| mask.complete && mask.kinds.is_power_of_two())?;
        Some(mask.kinds.ilog2() as KindId)
    }

    /// The same, if it names no owner.
    pub fn as_bare_kind(&self) -> Option<KindId> {
        self.as_kind().filter(|_| self.mask().is_some_and(|mask| mask.owners.is_none()))
    }

    /// Whether it means the same in every position, as a kind does wherever its pieces stand.
    pub fn is_fixed(&self) -> bool {
        match self {
            Value::Directions(_) => true,
            Value::Pieces(_, mask) => mask.complete,
            Value::Family(members) => members.iter().all(Member::is_fixed),
            Value::Number(_) | Value::Halves(_) | Value::Test(_) | Value::Squares(_) => {
                self.is_constant()
            }
        }
    }

    pub fn family(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Family(items.into_iter().map(Member::item).collect())
    }

    /// A family as one set.
    pub fn merged(self, span: Span) -> Lowered<Value> {
        let Value::Family(members) = self else { return Ok(self) };
        let sets = members.into_iter().map(|member| Ok((member.into_set(span)?, span)));
        union(sets.collect::<Lowered<_>>()?)
    }

    pub fn is_constant(&self) -> bool {
        matches!(
            self,
            Value::Number(Number::Const(_))
                | Value::Halves(Number::Const(_))
                | Value::Test(Test::Const(_))
                | Value::Squares(Cells::Const(_))
        )
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Value::Squares(_) | Value::Pieces(..) | Value::Family(_))
    }

    pub fn mask(&self) -> Option<KindMask> {
        match self {
            Value::Pieces(_, mask) => Some(*mask),
            Value::Family(members) => {
                let mask = |member: &Member| {
                    let mask = member.value.mask()?;
                    Some(if member.when == Test::Const(true) { mask } else { mask.some() })
                };
                members.iter().map(mask).reduce(|all, one| Some(all?.union(one?)))?
            }
            _ => None,
        }
    }

    pub fn set(cells: Cells, mask: Option<KindMask>) -> Value {
        match mask {
            Some(mask) => Value::Pieces(cells, mask),
            None => Value::Squares(cells),
        }
    }

    pub fn mismatch(&self, expected: &'static str, span: Span) -> Fault {
        Problem::WrongType { found: self.describe(), expected }.at(span)
    }

    pub fn into_cells(self, span: Span) -> Lowered<Cells> {
        match self {
            Value::Squares(cells) | Value::Pieces(cells, _) => Ok(cells),
            Value::Number(_) | Value::Halves(_) => Err(self
                .mismatch("pieces or squares are", span)
                .hint("a whole rank is `rank 2`, and several are `ranks 2-4`")),
            Value::Family(_) => self.merged(span)?.into_cells(span),
            Value::Directions(ways) if ways.iter().all(|way| way.stations.is_some()) => {
                let stations = ways.iter().flat_map(|way| way.stations.as_deref()).flatten();
                Ok(Cells::constant(CellSet::of(stations.copied())))
            }
            Value::Test(_) | Value::Directions(_) => {
                Err(self.mismatch("pieces or squares are", span))
            }
        }
    }

    pub fn into_number(self, span: Span) -> Lowered<Number> {
        match self {
            Value::Number(number) => Ok(number),
            Value::Halves(_) => Err(Problem::WrongType {
                found: "a number with a half",
                expected: "a whole one is",
            }
            .at(span)
            .hint("a half can be compared or scored, but a counter is whole")),
            Value::Squares(Cells::Counted(_)) => Err(self
                .mismatch("a number is", span)
                .hint("say on which squares, in brackets after the counter's name")),
            _ => Err(self
                .mismatch("a number is", span)
                .maybe_hint(self.is_set().then_some("`count(…)` gives how many there are"))),
        }
    }

    /// Two numbers in one unit, and whether that is halves.
    pub fn numbers(pair: [(Value, Span); 2]) -> Lowered<([Number; 2], bool)> {
        let in_halves = pair.iter().any(|(value, _)| matches!(value, Value::Halves(_)));
        let [first, second] = pair.map(|(value, span)| value.in_unit(in_halves, span));
        Ok(([first?, second?], in_halves))
    }

    pub fn in_unit(self, halves: bool, span: Span) -> Lowered<Number> {
        match self {
            Value::Halves(number) if halves => Ok(number),
            whole if halves => {
                Ok(whole.into_number(span)?.apply(Arithmetic::Multiply, Number::Const(2)))
            }
            whole => whole.into_number(span),
        }
    }

    pub fn number(number: Number, in_halves: bool) -> Value {
        if in_halves { Value::Halves(number) } else { Value::Number(number) }
    }

    pub fn into_test(self, span: Span) -> Lowered<Test> {
        match self {
            Value::Test(test) => Ok(test),
            Value::Number(_) => Err(self
                .mismatch("a test is", span)
                .hint("compare it with something, as in `… >= 3`")),
            _ => Err(self.mismatch("a test is", span).hint(
                "start with `any`, `no` or `all`; to join two sets, write `any Rook, Queen`",
            )),
        }
    }
}

pub fn arithmetic(operator: Operator) -> Option<Arithmetic> {
    match operator {
        Operator::Plus => Some(Arithmetic::Add),
        Operator::Minus => Some(Arithmetic::Subtract),
        Operator::Times => Some(Arithmetic::Multiply),
        Operator::Divide => Some(Arithmetic::Divide),
        Operator::In | Operator::Except => None,
    }
}

/// Pieces or directions if all of the parts are, and otherwise squares.
pub fn union(values: Vec<(Value, Span)>) -> Lowered<Value> {
    if !values.is_empty() && values.iter().all(|(value, _)| matches!(value, Value::Directions(_))) {
        let mut all: Vec<NamedCourse> = Vec::new();
        for (value, _) in values {
            let Value::Directions(ways) = value else { continue };
            for way in ways {
                all.extend((!all.iter().any(|known| known.is(&way))).then_some(way));
            }
        }
        return Ok(Value::Directions(all));
    }
    let masks: Option<Vec<_>> = values.iter().map(|(value, _)| value.mask()).collect();
    let cells = values
        .into_iter()
        .map(|(value, span)| value.into_cells(span))
        .collect::<Lowered<Vec<_>>>()?;
    Ok(Value::set(
        Cells::union(cells),
        masks.and_then(|masks| masks.into_iter().reduce(|all, mask| all.union(mask))),
    ))
}
