//! Where a path leads from each square, and which squares decide whether it can be taken.

use crate::bits::Cell;
use crate::engine::{Engine, Width};
use crate::equipment::KindId;
use crate::rules::core::MoveRule;
use crate::rules::pattern::{Hop, Leg, Path};

/// One landing of a path.
#[derive(Clone, Copy)]
pub struct Route<B> {
    pub anchor: Cell,
    pub body: B,
    /// Exactly `screens` of these squares must be occupied.
    pub between: B,
    pub screens: u32,
}

/// A path, with the fixed squares that it may start from and end on.
pub struct Limited<'r, B> {
    pub path: &'r Path,
    pub from: B,
    pub to: B,
}

impl<B: Width> Limited<'_, B> {
    pub fn last(&self) -> &Leg {
        &self.path.legs[self.path.legs.len() - 1]
    }

    pub fn routes(&self, engine: &Engine<B>, kind: KindId, mut found: impl FnMut(Cell, Route<B>)) {
        for from in (engine.board & self.from).cells() {
            engine.routes(kind, self.path, from, &mut |route| {
                if route.body.within(self.to) {
                    found(from, route);
                }
            });
        }
    }
}

impl<B: Width> Engine<B> {
    /// Whether all that decides a path is how many pieces stand on some fixed squares.
    pub fn has_routes(&self, kind: KindId, path: &Path) -> bool {
        let Some((last, earlier)) = path.legs.split_last() else { return false };
        let clear = |leg: &Leg| leg.hop == Hop::None && !leg.jumps;
        // A big screen is one piece on several squares, which counting squares would get wrong.
        let screened = earlier.is_empty()
            && last.hop == Hop::Beyond
            && last.between.is_empty()
            && self.big_kinds.is_empty();
        let steps_only = path.legs.iter().filter(|leg| leg.range > 1).count() <= 1;
        self.rules.kinds[kind].forms.len() == 1
            && !self.rules.board.has_edges()
            && (clear(last) || screened)
            && steps_only
            && earlier
                .iter()
                .all(|leg| clear(leg) && leg.onto.empty && !leg.onto.enemy && !leg.onto.piece)
    }

    /// A quick way to rule out that a piece comes to cover `target` along a path.
    pub fn may_reach(&self, kind: KindId, path: &Path, anchor: Cell, target: Cell) -> bool {
        let [leg] = &path.legs[..] else { return true };
        let landings =
            std::iter::successors(Some(anchor), |&at| self.rules.directions[leg.step].of(at));
        landings
            .skip(1)
            .take(leg.range.into())
            .take_while(|&at| at != anchor)
            .any(|at| self.body(kind, 0, at).has(target))
    }

    /// Reports each landing of a path that [`has_routes`](Self::has_routes).
    pub fn routes(
        &self,
        kind: KindId,
        path: &Path,
        anchor: Cell,
        found: &mut impl FnMut(Route<B>),
    ) {
        let start =
            Route { anchor, body: self.body(kind, 0, anchor), between: B::EMPTY, screens: 0 };
        if start.body.any() {
            self.extend_route(kind, &path.legs, start, &mut |route| {
                if route.anchor != anchor {
                    found(Route { between: route.between & !start.body, ..route });
                }
            });
        }
    }

    /// By square, at least every anchor from which these ways could capture en passant on it. Empty
    /// if none ever does.
    pub fn takers<'r>(&self, movements: impl Iterator<Item = (KindId, &'r MoveRule)>) -> Vec<B> {
        let (span, mut takers) = (self.rules.board.span(), Vec::new());
        for (kind, movement) in movements.filter(|_| self.rules.layers.en_passant.is_some()) {
            for path in movement.pattern.paths().iter().filter(|path| path.takes_en_passant()) {
                if movement.chain.is_some()
                    || movement.manner.is_some()
                    || !self.has_routes(kind, path)
                {
                    return vec![self.board; span];
                }
                takers.resize(span, B::EMPTY);
                Limited { path, from: self.board, to: self.board }.routes(
                    self,
                    kind,
                    |from, route| {
                        route.body.cells().for_each(|square| takers[square] |= B::single(from))
                    },
                );
            }
        }
        takers
    }

    fn extend_route(
        &self,
        kind: KindId,
        legs: &[Leg],
        from: Route<B>,
        found: &mut dyn FnMut(Route<B>),
    ) {
        let Some((leg, later)) = legs.split_first() else { return found(from) };
        let (directions, mut at) = (&self.rules.directions, from);
        for step in 0..leg.range {
            let Some(anchor) =
                directions[leg.step].of(at.anchor).filter(|&anchor| anchor != from.anchor)
            else {
                break;
            };
            let body = self.body(kind, 0, anchor);
            if body.is_empty() {
                break;
            }
            if !leg.between.is_empty() {
                at.between |= leg.passed_over(directions, at.body, body);
            }
            (at.anchor, at.body, at.screens) = (anchor, body, u32::from(leg.hop == Hop::Beyond));
            let may_land = at.screens == 0 || step > 0;
            if may_land && later.is_empty() {
                found(at);
            }
            at.between |= body;
            if may_land && !later.is_empty() {
                self.extend_route(kind, later, at, found);
            }
        }
    }
}
