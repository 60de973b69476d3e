//! Offers the moves that a mover's tables hold.

use super::attack_table::Ground;
use super::generator::Generator;
use super::offers::Offers;
use crate::bits::Cell;
use crate::engine::{State, Width};

impl<B: Width> Generator<B> {
    #[inline(always)]
    pub(super) fn ground(&self, state: &State<B>) -> Ground<B> {
        let (occupied, [own, neutral, unmoved]) = (state.occupied(), self.layers);
        Ground {
            occupied,
            free: self.ends & !occupied,
            prey: occupied & !state.layers[own] & !state.layers[neutral],
            unmoved: state.layers[unmoved],
        }
    }

    /// The ground as the piece on `body` sees it.
    #[inline(always)]
    pub(super) fn without(&self, ground: &Ground<B>, body: B) -> Ground<B> {
        Ground {
            occupied: ground.occupied & !body,
            free: ground.free | body & self.ends,
            prey: ground.prey & !body,
            ..*ground
        }
    }

    #[inline(always)]
    pub(super) fn landings(&self, from: Cell, ground: &Ground<B>) -> B {
        let mut landings = B::EMPTY;
        for table in &self.tables {
            landings |= table.landings(from, ground);
        }
        landings
    }

    // These two are apart from the general case, so that all their values fit in registers.
    #[inline(never)]
    pub(super) fn offer_all_shifts(&self, state: &State<B>, pieces: B, offers: &mut Offers<B>) {
        offers.classify(self.class, self.family);
        self.offer_shifts(pieces & self.starts, &self.ground(state), offers);
    }

    #[inline(never)]
    pub(super) fn offer_all_tables(&self, state: &State<B>, pieces: B, offers: &mut Offers<B>) {
        offers.classify(self.class, self.family);
        self.offer_tables(pieces & self.starts, &self.ground(state), offers);
    }

    /// For pieces of one square.
    #[inline(always)]
    pub(super) fn offer_tabled(&self, pieces: B, ground: &Ground<B>, offers: &mut Offers<B>) {
        if !self.has_tabled {
            return;
        }
        if self.has_twins {
            offers.suspects |= self.class;
        }
        if self.shifts.is_empty() {
            self.offer_tables(pieces, ground, offers)
        } else {
            self.offer_shifts(pieces, ground, offers)
        }
    }

    #[inline(always)]
    fn offer_shifts(&self, pieces: B, ground: &Ground<B>, offers: &mut Offers<B>) {
        offers.fill(
            self.usual,
            #[inline(always)]
            |offers| {
                for shift in &self.shifts {
                    offers.push(shift.tag, shift.landings(pieces, ground));
                }
            },
        )
    }

    #[inline(always)]
    fn offer_tables(&self, pieces: B, ground: &Ground<B>, offers: &mut Offers<B>) {
        offers.fill(
            self.usual,
            #[inline(always)]
            |offers| {
                if let [table] = &self.tables[..]
                    && let Some(leaps) = table.as_leaps()
                {
                    for from in pieces.cells() {
                        let [moves, captures] = leaps[from];
                        let landings = moves & ground.free | captures & ground.prey;
                        offers.push(self.usual.starting(from), landings);
                    }
                } else {
                    for from in pieces.cells() {
                        offers.push(self.usual.starting(from), self.landings(from, ground));
                    }
                }
            },
        )
    }
}
