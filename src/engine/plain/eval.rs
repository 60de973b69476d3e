//! Works out sets, numbers and tests.

use crate::bits::Cell;
use crate::decision::{Fuel, Judging};
use crate::engine::mutator::Progress;
use crate::engine::{Engine, State, Width};
use crate::limits::{self, NAMED_NUMBERS};
use crate::rules::core::{
    Ahead, CAPTOR, Cells, Each, Number, Player, SELF, Test, Throw, Unit, VARS,
};

/// What a turn knows while it is being made.
#[derive(Clone, Copy, Default)]
pub struct Vars<B> {
    pub sets: [B; VARS],
    pub numbers: [i32; NAMED_NUMBERS],
    pub progress: Progress<B>,
}

impl<B: Width> Vars<B> {
    /// For a condition on a capture.
    pub fn capture(captor: B, victim: B) -> Self {
        let mut vars = Vars::default().with_self(victim);
        vars.sets[CAPTOR] = captor;
        vars
    }

    pub fn with_self(mut self, body: B) -> Self {
        self.sets[SELF] = body;
        self
    }
}

#[derive(Clone, Copy)]
pub struct Eval<'a, B: Width> {
    pub engine: &'a Engine<B>,
    pub state: &'a State<B>,
    pub vars: &'a Vars<B>,
    pub fuel: &'a Fuel,
    /// Whether the player to move is stuck, if that is already known.
    pub stuck: Option<bool>,
    pub judging: Judging,
}

impl<'a, B: Width> Eval<'a, B> {
    pub fn new(
        engine: &'a Engine<B>,
        state: &'a State<B>,
        vars: &'a Vars<B>,
        fuel: &'a Fuel,
    ) -> Self {
        Eval { engine, state, vars, fuel, stuck: None, judging: Judging::TIMELESS }
    }

    pub fn cells(&self, cells: &Cells) -> B {
        self.among(cells, self.engine.board)
    }

    /// The part of a set that is within `care`. Attacks cost much less when few squares matter.
    pub fn among(&self, cells: &Cells, care: B) -> B {
        if care.is_empty() || !self.fuel.spend(1) {
            return B::EMPTY;
        }
        let (directions, occupied) = (&self.engine.rules.directions, self.state.occupied());
        let sweep = |rays: usize| self.fuel.spend(rays * 4 * B::WORDS);
        care & match cells {
            Cells::Const(set) => B::narrow(set),
            Cells::Layer(layer) => self.state.layers[*layer],
            Cells::Var(var) => self.vars.sets[*var],
            Cells::Union(parts) => {
                parts.iter().fold(B::EMPTY, |all, part| all | self.among(part, care & !all))
            }
            Cells::And(pair) => self.among(&pair[1], self.among(&pair[0], care)),
            Cells::Minus(pair) => {
                let left = self.among(&pair[0], care);
                left & !self.among(&pair[1], left)
            }
            Cells::Whole(inner) => {
                self.engine.whole(self.state, self.among(inner, self.state.occupied()))
            }
            Cells::Reach(sets, rays) if sweep(rays.len()) => {
                directions.reach(self.cells(&sets[0]), rays, self.cells(&sets[1]), occupied)
            }
            Cells::Flood(sets, rays) if sweep(rays.len()) => {
                directions.flood(self.cells(&sets[0]), rays, self.cells(&sets[1]), occupied)
            }
            Cells::Flanked(sets, rays) if sweep(rays.len()) => directions.flanked(
                self.cells(&sets[0]),
                self.cells(&sets[1]),
                self.cells(&sets[2]),
                rays,
            ),
            Cells::Flanking(sets, rays) if sweep(rays.len()) => {
                directions.flanking(self.cells(&sets[0]), self.cells(&sets[1]), rays)
            }
            Cells::Rows(of, length, axes) if sweep(axes.len()) => {
                directions.rows(self.cells(of), *length, axes)
            }
            Cells::Gaps(of, length, axes) if sweep(axes.len()) => {
                directions.gaps(self.cells(of), *length, axes)
            }
            Cells::Crowded(of, least, rays) if sweep(rays.len()) => {
                directions.crowded(self.cells(of), *least, rays)
            }
            Cells::Spread(of, groups) => {
                let of = self.cells(of);
                groups
                    .iter()
                    .map(B::narrow)
                    .filter(|group| group.meets(of))
                    .fold(B::EMPTY, |all, group| all | group)
            }
            Cells::Ahead(ahead) => self.ahead(ahead),
            Cells::Counted(counter) => self.engine.counted(self.state, *counter),
            Cells::Nth(place, groups) => self.nth(place, groups).map_or(B::EMPTY, B::narrow),
            Cells::First(of, unit) => {
                let of = self.cells(of);
                of.cells().next().map_or(B::EMPTY, |cell| self.unit_at(cell, of, unit))
            }
            Cells::Where(each) => {
                let mut kept = B::EMPTY;
                self.each(each, care, &mut |part, eval| {
                    kept |= if eval.test(&each.body) { part } else { B::EMPTY }
                });
                kept
            }
            Cells::Attacked(player) => self.attacked(*player, care),
            Cells::When(pair) if self.test(&pair.0) => self.among(&pair.1, care),
            // The test fails, or the work is spent.
            Cells::When(_)
            | Cells::Reach(..)
            | Cells::Flood(..)
            | Cells::Flanked(..)
            | Cells::Flanking(..)
            | Cells::Rows(..)
            | Cells::Gaps(..)
            | Cells::Crowded(..) => B::EMPTY,
        }
    }

    pub fn number(&self, number: &Number) -> i32 {
        self.fuel.spend(1);
        match number {
            Number::Const(value) => *value,
            Number::Counter(slot) => self.state.counters[*slot],
            Number::Squares(cells) => self.cells(cells).count() as i32,
            Number::Pieces(cells) => {
                self.engine.anchors(self.state, self.cells(cells)).count() as i32
            }
            Number::Groups(cells, rays) => {
                let without_a_group = |&rest: &B| {
                    Some(
                        rest & !self.engine.rules.directions.flood(
                            B::of(rest.cells().next()),
                            rays,
                            rest,
                            self.state.occupied(),
                        ),
                    )
                };
                let remainders = std::iter::successors(Some(self.cells(cells)), without_a_group);
                remainders
                    .take_while(|rest| rest.any() && self.fuel.spend(rays.len() * B::WORDS))
                    .count() as i32
            }
            Number::Captures => self.vars.progress.captures,
            Number::Var(var) => self.vars.numbers[*var],
            Number::CellCount(counter, cells) => {
                let holders = self.engine.holders(self.state, *counter, self.cells(cells));
                self.engine.total(self.state, *counter, holders)
            }
            Number::Attribute(cells, values) => {
                self.engine.attribute(self.state, self.cells(cells), values)
            }
            Number::Stacked(cells, kinds, owners) => {
                self.fuel.spend(self.state.buried().len() / 4);
                self.engine.stacked(self.state, self.cells(cells), *kinds, *owners)
            }
            Number::Nth(place, values) => self.nth(place, values).copied().unwrap_or(0),
            Number::Sum(each) => {
                let mut sum = 0i32;
                self.each(each, self.engine.board, &mut |_, eval| {
                    sum = sum.saturating_add(eval.number(&each.body))
                });
                sum
            }
            Number::Index(of, groups) => {
                let of = self.cells(of);
                self.fuel.spend(groups.len());
                groups
                    .iter()
                    .position(|group| B::narrow(group).meets(of))
                    .map_or(0, |it| it as i32 + 1)
            }
            Number::Distance(sets, rays) => {
                let (from, to, through) =
                    (self.cells(&sets[0]), self.cells(&sets[1]), self.cells(&sets[2]));
                self.fuel.spend(rays.len() * 8 * B::WORDS);
                let steps = self.engine.rules.directions.distance(
                    from,
                    to,
                    rays,
                    through,
                    self.state.occupied(),
                );
                steps.unwrap_or(limits::FAR)
            }
            Number::Arithmetic(operation, pair) => {
                operation.of(self.number(&pair[0]), self.number(&pair[1]))
            }
            Number::Extreme { highest, axis, of } => {
                self.engine.extreme(self.cells(of), *axis, *highest)
            }
            Number::When(pair) if self.test(&pair.0) => self.number(&pair.1),
            Number::When(_) => 0,
        }
    }

    pub fn test(&self, test: &Test) -> bool {
        self.fuel.spend(1);
        match test {
            Test::Const(value) => *value,
            Test::Any(cells) => self.cells(cells).any(),
            Test::Within(pair) => self.outside(pair).is_empty(),
            Test::Compare(comparison, pair) => {
                comparison.holds(self.number(&pair[0]), self.number(&pair[1]))
            }
            Test::Not(inner) => !self.test(inner),
            Test::And(tests) => tests.iter().all(|test| self.test(test)),
            Test::Or(tests) => tests.iter().any(|test| self.test(test)),
            Test::ToMove(player) => self.state.mover() == *player,
            Test::LastMover(player) => Player::from(self.state.last_mover) == *player,
            Test::Stuck(player) => self.is_stuck(*player),
            Test::InCheck(player) => self.in_check(*player),
            Test::SafeOn(squares) => self.is_safe_on(self.cells(squares)),
            Test::Can(probe) => {
                let turned = self.engine.as_turn_of(self.state, self.engine.rules.probes[*probe].0);
                self.fuel.look_ahead(|| self.engine.can(*probe, &turned, self.vars, self.fuel))
            }
            Test::Hypothetical => self.fuel.is_looking_ahead(),
            Test::Novel(novelty) => {
                self.fuel.spend(self.state.earlier().len() / 16);
                self.engine.is_novel(self.state, *novelty)
            }
            Test::Repeated(times, streak) => {
                self.judging.has_repeated(*times, streak.map(|slot| self.state.counters[slot]))
            }
        }
    }

    /// The results that can come up, by their places among those of the dice, with their weights.
    pub(super) fn results(&self, throw: &Throw) -> impl Iterator<Item = (usize, u32)> {
        let is_allowed = move |result: usize| {
            throw.until == Test::Const(true) || {
                let mut state = self.state.clone();
                self.engine.throw(&mut state, throw.dice, result);
                Eval { state: &state, ..*self }.test(&throw.until)
            }
        };
        let results = 0..self.engine.rules.dice[throw.dice].throws.len();
        let weights = results.map(|it| (it, self.engine.weight(self.state, throw.dice, it)));
        weights.filter(move |&(result, weight)| weight > 0 && is_allowed(result))
    }

    fn nth<'t, T>(&self, place: &Number, items: &'t [T]) -> Option<&'t T> {
        items.get(usize::try_from(self.number(place)).ok()?.checked_sub(1)?)
    }

    /// The part of `set` that has `cell`.
    fn unit_at(&self, cell: Cell, set: B, unit: &Unit) -> B {
        let single = B::single(cell);
        match unit {
            Unit::Square => single,
            Unit::Piece => single | self.engine.whole(self.state, single),
            Unit::Group(rays) => {
                self.fuel.spend(rays.len() * 4 * B::WORDS);
                self.engine.rules.directions.flood(single, rays, set, self.state.occupied())
            }
            Unit::All(_) => set,
        }
    }

    /// The parts of `set` that meet `care`, each with the square that moves call it by.
    pub fn units<'s>(
        &'s self,
        set: B,
        care: B,
        unit: &'s Unit,
    ) -> impl Iterator<Item = (Cell, B)> + 's {
        let set = if *unit == Unit::Piece { self.engine.whole(self.state, set) } else { set };
        let mut rest = set & care;
        std::iter::from_fn(move || {
            let first = rest.cells().next().filter(|_| self.fuel.spend(1))?;
            let part = self.unit_at(first, set, unit);
            rest &= !part;
            Some(match unit {
                Unit::Piece => (self.engine.anchors(self.state, part).first(), part),
                Unit::All(named) => (*named, part),
                Unit::Square | Unit::Group(_) => (first, part),
            })
        })
    }

    fn each<T>(&self, each: &Each<T>, care: B, visit: &mut dyn FnMut(B, &Eval<B>)) {
        let mut vars = *self.vars;
        for (_, part) in self.units(self.cells(&each.of), care, &each.unit) {
            vars.sets[each.var] = part;
            visit(part, &Eval { vars: &vars, ..*self });
        }
    }

    fn ahead(&self, Ahead { from, through, steps, courses }: &Ahead) -> B {
        let (sets, steps) = ([from, through].map(|it| self.cells(it)), steps.as_ref());
        self.engine.ahead(self.state, sets, steps.map(|it| self.number(it)), courses, self.fuel)
    }

    /// The cells of the first set that are not in the second.
    pub fn outside(&self, [inner, outer]: &[Cells; 2]) -> B {
        let inner = self.cells(inner);
        inner & !self.among(outer, inner)
    }

    pub fn is_stuck(&self, player: Player) -> bool {
        match self.stuck {
            Some(stuck) if player == self.state.mover() => stuck,
            _ if self.state.is_retired(player) => true,
            _ => !self.fuel.look_ahead(|| {
                self.engine.can_move(&self.engine.as_turn_of(self.state, player), self.fuel)
            }),
        }
    }
}
