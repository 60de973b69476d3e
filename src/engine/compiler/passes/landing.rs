//! Works out, before a move, where it may land for a test on what is around it to hold afterwards.
//!
//! A move that captures nothing changes only its two ends, and a straight ray from its landing never
//! comes back there. So the test's mask can be bounded by sets of the position before the move.

use super::changes::{Changes, kind_of, owner_of};
use super::masks::{are_apart, as_mask};
use crate::bits::{Bits, CellSet};
use crate::rules::Rules;
use crate::rules::core::{Cells, KindId, Layer, Layers, Player, SELF, Test};
use crate::rules::direction::Ray;
use crate::rules::walk::Part;

/// The squares of which something is sure to hold, and those of which it may.
#[derive(Clone)]
pub struct Bounds {
    pub sure: Cells,
    pub possible: Cells,
}

/// A piece comes to a free square, in a game whose pieces all have one square and nothing beneath them.
pub struct Arrival<'r> {
    pub rules: &'r Rules,
    pub changes: Changes,
    pub owner: Player,
    pub kind: KindId,
    /// It has left another square.
    pub travels: bool,
}

impl Bounds {
    fn exact(cells: Cells) -> Self {
        Bounds { sure: cells.clone(), possible: cells }
    }

    fn fixed(squares: CellSet) -> Self {
        Bounds::exact(Cells::constant(squares))
    }

    pub fn is_exact(&self) -> bool {
        self.sure == self.possible
    }

    /// For a function that gives no less when it is given more.
    fn join(self, other: Bounds, join: &dyn Fn(Cells, Cells) -> Cells) -> Self {
        Bounds { sure: join(self.sure, other.sure), possible: join(self.possible, other.possible) }
    }

    fn minus(self, other: Bounds) -> Self {
        Bounds { sure: self.sure.minus(other.possible), possible: self.possible.minus(other.sure) }
    }
}

impl Arrival<'_> {
    /// The landings after which `test` holds.
    pub fn landings(&self, test: &Test) -> Option<Bounds> {
        let mask = as_mask(self.rules, test, SELF, &|part| matches!(part, Part::Cells(_)))?;
        let is_open = |it: &Bounds| it.possible.as_constant() == Some(self.rules.board.cells);
        self.has_self(&mask).filter(|bounds| !(bounds.sure.is_nothing() && is_open(bounds)))
    }

    /// The landings that are then in a set.
    fn has_self(&self, cells: &Cells) -> Option<Bounds> {
        let board = self.rules.board.cells;
        Some(match cells {
            _ if self.changes.spare(self.rules, Part::Cells(cells)) => Bounds::exact(cells.clone()),
            Cells::Var(SELF) => Bounds::fixed(board),
            Cells::Layer(layer) if self.has_mover(*layer)? => Bounds::fixed(board),
            Cells::Layer(_) => Bounds::fixed(CellSet::EMPTY),
            Cells::Reach(sets, rays) if self.are_straight(rays, 0) => {
                let reach = |from: Cells, through| {
                    unless_nothing(from, |from| {
                        Cells::Reach(Box::new([from, through]), rays.clone())
                    })
                };
                let is_short = rays.iter().all(|ray| ray.range == 1);
                let through =
                    if is_short { Bounds::fixed(board) } else { self.elsewhere(&sets[1])? };
                self.elsewhere(&sets[0])?.join(through, &reach)
            }
            Cells::Crowded(of, least, rays) if self.are_straight(rays, 0) => {
                let crowded = |of| {
                    unless_nothing(of, |of| Cells::Crowded(Box::new(of), *least, rays.clone()))
                };
                let Bounds { sure, possible } = self.elsewhere(of)?;
                Bounds { sure: crowded(sure), possible: crowded(possible) }
            }
            Cells::Flanking(sets, rays)
                if self.are_straight(rays, 1) && are_apart(self.rules, &sets[0], &sets[1]) =>
            {
                let flanking = |victims, far: Cells| match far.is_nothing() {
                    true => far,
                    false => unless_nothing(victims, |it| {
                        Cells::Flanking(Box::new([it, far]), rays.clone())
                    }),
                };
                self.elsewhere(&sets[0])?.join(self.elsewhere(&sets[1])?, &flanking)
            }
            Cells::Rows(of, length @ 2.., rays) if self.are_straight(rays, *length) => {
                let gaps = |has_self: Cells, others| {
                    let gaps = |others| Cells::Gaps(Box::new(others), *length, rays.clone());
                    has_self.and(unless_nothing(others, gaps))
                };
                self.has_self(of)?.join(self.elsewhere(of)?, &gaps)
            }
            _ => by_square(cells, &|part| self.has_self(part))?,
        })
    }

    /// What a set then has, of the squares other than the landing.
    fn elsewhere(&self, cells: &Cells) -> Option<Bounds> {
        Some(match cells {
            _ if self.changes.spare(self.rules, Part::Cells(cells)) => Bounds::exact(cells.clone()),
            Cells::Var(SELF) => Bounds::fixed(CellSet::EMPTY),
            Cells::Layer(layer) if self.has_mover(*layer)? && self.travels => {
                Bounds { sure: Cells::constant(CellSet::EMPTY), possible: cells.clone() }
            }
            Cells::Layer(_) => Bounds::exact(cells.clone()),
            _ => by_square(cells, &|part| self.elsewhere(part))?,
        })
    }

    /// Whether a layer holds the piece that moves. `None` unless it is one of pieces, owners or kinds.
    fn has_mover(&self, layer: Layer) -> Option<bool> {
        let by_owner = owner_of(self.rules, layer).map(|owner| owner == self.owner);
        let by_kind = kind_of(self.rules, layer).map(|kind| kind == self.kind);
        by_owner.or(by_kind).or((layer == Layers::OCCUPIED).then_some(true))
    }

    /// As far as their ranges, and `further` steps.
    fn are_straight(&self, rays: &[Ray], further: u16) -> bool {
        rays.iter().all(|ray| self.rules.directions.is_straight(ray, ray.range + further))
    }
}

fn unless_nothing(cells: Cells, then: impl FnOnce(Cells) -> Cells) -> Cells {
    if cells.is_nothing() { cells } else { then(cells) }
}

/// For a set that is made of others square by square.
fn by_square(cells: &Cells, of: &dyn Fn(&Cells) -> Option<Bounds>) -> Option<Bounds> {
    Some(match cells {
        Cells::And(pair) => of(&pair[0])?.join(of(&pair[1])?, &Cells::and),
        Cells::Minus(pair) => of(&pair[0])?.minus(of(&pair[1])?),
        Cells::Whole(inner) => of(inner)?.join(of(&Cells::Layer(Layers::OCCUPIED))?, &Cells::and),
        Cells::Union(parts) => {
            let either = |first, second| Cells::union([first, second]);
            let none = Bounds::fixed(CellSet::EMPTY);
            parts.iter().try_fold(none, |all, part| Some(all.join(of(part)?, &either)))?
        }
        _ => return None,
    })
}
