//! Works out, before a move, where it may land for a test on what is around it to hold afterwards.
//!
//! A move that captures nothing changes only its two ends, and a straight ray from its landing never
//! comes back there. So such a test can be asked of every square at once, the other way round.

use super::changes::{Changes, kind_of, owner_of};
use super::masks::conjuncts;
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
        let board = self.rules.board.cells;
        let bounds = match test {
            Test::Any(cells) => self.any(cells)?,
            Test::Within(pair) => {
                Bounds::fixed(board).minus(self.any(&pair[0].clone().minus(pair[1].clone()))?)
            }
            _ => return None,
        };
        let says_nothing = is_empty(&bounds.sure) && bounds.possible.as_constant() == Some(board);
        (!says_nothing).then_some(bounds)
    }

    fn any(&self, cells: &Cells) -> Option<Bounds> {
        let (seen, goal) = seen_from_self(cells, self.rules.board.cells)?;
        match seen {
            Cells::Reach(sets, rays) => {
                let back = |ray: &Ray| Ray { dir: ray.back, back: ray.dir, ..*ray };
                self.are_straight(rays).then_some(())?;
                self.has_self(&Cells::Reach(
                    Box::new([goal, sets[1].clone()]),
                    rays.iter().map(back).collect(),
                ))
            }
            Cells::Flanked(sets, rays) => {
                let [victims, _, far] = &**sets;
                // The two differ on a piece that is both a victim and an end.
                let is_apart = self.owners(victims) & self.owners(far) == 0;
                (is_apart && goal.as_constant() == Some(self.rules.board.cells)).then_some(())?;
                self.has_self(&Cells::Flanking(
                    Box::new([victims.clone(), far.clone()]),
                    rays.clone(),
                ))
            }
            _ => self.has_self(&goal),
        }
    }

    /// The landings that are then in a set.
    fn has_self(&self, cells: &Cells) -> Option<Bounds> {
        let board = self.rules.board.cells;
        Some(match cells {
            _ if self.changes.spare(self.rules, Part::Cells(cells)) => Bounds::exact(cells.clone()),
            Cells::Var(SELF) => Bounds::fixed(board),
            Cells::Layer(layer) if self.has_mover(*layer)? => Bounds::fixed(board),
            Cells::Layer(_) => Bounds::fixed(CellSet::EMPTY),
            Cells::Reach(sets, rays) if self.are_straight(rays) => {
                let reach = |from: Cells, through| match is_empty(&from) {
                    true => from,
                    false => Cells::Reach(Box::new([from, through]), rays.clone()),
                };
                let is_short = rays.iter().all(|ray| ray.range == 1);
                let through =
                    if is_short { Bounds::fixed(board) } else { self.elsewhere(&sets[1])? };
                self.elsewhere(&sets[0])?.join(through, &reach)
            }
            Cells::Flanking(sets, rays) if self.are_straight(rays) => {
                let (victims, far) = (self.elsewhere(&sets[0])?, self.elsewhere(&sets[1])?);
                let is_apart = self.owners(&sets[0]) & self.owners(&sets[1]) == 0;
                let flanking =
                    |victims: Cells, far: Cells| match is_empty(&victims) || is_empty(&far) {
                        true => Cells::constant(CellSet::EMPTY),
                        false => Cells::Flanking(Box::new([victims, far]), rays.clone()),
                    };
                is_apart.then(|| victims.join(far, &flanking))?
            }
            Cells::Rows(of, length @ 2.., rays) if self.are_straight(rays) => {
                let gaps = |has_self: Cells, others: Cells| match is_empty(&others) {
                    true => others,
                    false => has_self.and(Cells::Gaps(Box::new(others), *length, rays.clone())),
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

    /// A bit for each owner whose pieces a set may have, and all the bits if it may have a free square.
    fn owners(&self, cells: &Cells) -> u16 {
        let of = |part: &Cells| match part {
            Cells::Layer(layer) => {
                owner_of(self.rules, *layer).map_or(u16::MAX, |owner| 1 << owner)
            }
            Cells::Union(parts) => parts.iter().fold(0, |all, part| all | self.owners(part)),
            _ => u16::MAX,
        };
        conjuncts(cells).into_iter().fold(u16::MAX, |all, part| all & of(part))
    }

    fn are_straight(&self, rays: &[Ray]) -> bool {
        rays.iter().all(|ray| self.rules.directions.is_straight(ray))
    }
}

fn is_empty(cells: &Cells) -> bool {
    cells.as_constant().is_some_and(|set| set.is_empty())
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

/// A set as `self`, or what rays from it find, and the set that it is cut down to.
pub fn seen_from_self(cells: &Cells, board: CellSet) -> Option<(&Cells, Cells)> {
    let within = |part, goal: &Cells| {
        let (seen, rest) = seen_from_self(part, board)?;
        let is_whole = rest.as_constant() == Some(board);
        Some((seen, if is_whole { goal.clone() } else { rest.and(goal.clone()) }))
    };
    let is_seen = match cells {
        Cells::And(pair) => {
            return within(&pair[0], &pair[1]).or_else(|| within(&pair[1], &pair[0]));
        }
        Cells::Minus(pair) => {
            return seen_from_self(&pair[0], board)
                .map(|(seen, rest)| (seen, rest.minus(pair[1].clone())));
        }
        Cells::Reach(sets, _) => sets[0] == Cells::Var(SELF),
        Cells::Flanked(sets, _) => sets[1] == Cells::Var(SELF),
        other => *other == Cells::Var(SELF),
    };
    is_seen.then(|| (cells, Cells::constant(board)))
}
