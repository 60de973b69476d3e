//! Where a path leads from each square, and which squares decide whether it can be taken.

use crate::bits::Cell;
use crate::engine::{Engine, Width};
use crate::equipment::KindId;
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

impl<B: Width> Engine<B> {
    /// Whether all that decides a path is how many pieces stand on some fixed squares.
    pub(super) fn has_routes(&self, kind: KindId, path: &Path) -> bool {
        let Some((last, earlier)) = path.legs.split_last() else { return false };
        let clear = |leg: &Leg| leg.hop == Hop::None && !leg.jumps;
        // A big screen is one piece on several squares, which counting squares would get wrong.
        let screened = earlier.is_empty()
            && last.hop == Hop::Beyond
            && last.between.is_empty()
            && self.big_kinds.is_empty();
        let steps_only = path.legs.iter().filter(|leg| leg.range > 1).count() <= 1;
        self.rules.kinds[kind].forms.len() == 1
            && (clear(last) || screened)
            && steps_only
            && earlier
                .iter()
                .all(|leg| clear(leg) && leg.onto.empty && !leg.onto.enemy && !leg.onto.piece)
    }

    /// A quick way to rule out that a piece comes to cover `target` along a path.
    pub(super) fn may_reach(&self, kind: KindId, path: &Path, anchor: Cell, target: Cell) -> bool {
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
    pub(super) fn routes(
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
            let over = leg.passed_over(directions, at.body, body);
            let route = Route {
                anchor,
                body,
                between: at.between | over,
                screens: u32::from(leg.hop == Hop::Beyond),
            };
            at = Route { between: route.between | body, ..route };
            if route.screens == 0 || step > 0 {
                self.extend_route(kind, later, if later.is_empty() { route } else { at }, found);
            }
        }
    }
}
