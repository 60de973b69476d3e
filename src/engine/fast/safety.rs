//! Which moves keep a royal piece safe, found without playing them where that is possible.

use smallvec::SmallVec;

use super::Fast;
use super::threats::Threat;
use crate::bits::Cell;
use crate::engine::{Engine, State, Width};
use crate::equipment::KindId;

pub struct Safety<B> {
    /// Every move must be played to be judged.
    pub by_trial: bool,
    /// The royal piece, if there is just one and it has one square.
    pub royal: B,
    royal_kind: Option<KindId>,
    /// Pieces whose own landings need [`landings_for`](Self::landings_for).
    pub suspects: B,
    /// Where any other piece may land.
    pub landings: B,
    /// The threats that one move could make or break, each with the attacker's friends.
    live: SmallVec<[(Threat<B>, B); 4]>,
}

impl<B: Width> Safety<B> {
    #[inline(always)]
    pub fn unconcerned() -> Self {
        Safety {
            by_trial: false,
            royal: B::EMPTY,
            royal_kind: None,
            suspects: B::EMPTY,
            landings: !B::EMPTY,
            live: SmallVec::new(),
        }
    }

    #[inline(always)]
    pub fn assess(&mut self, engine: &Engine<B>, fast: &Fast<B>, state: &State<B>) {
        let royals = engine.royals(state, state.mover());
        if royals.is_empty() {
            return;
        }
        if royals.without_first().any() || !fast.checks_are_attacks {
            self.by_trial = true;
            return;
        }
        let first_kind = engine.rules.layers.first_kind;
        self.royal = royals;
        self.royal_kind = engine
            .royal_layers
            .iter()
            .find(|&&layer| state.layers[layer].meets(royals))
            .map(|layer| layer - first_kind);
        let (occupied, any_big) = (state.occupied(), !engine.big_kinds.is_empty());
        for threats in fast.enemy_threats(state) {
            threats.each(
                engine,
                state,
                royals.first(),
                self.royal_kind,
                #[inline(always)]
                |threat| {
                    if any_big || (threat.between & occupied).count().abs_diff(threat.screens) <= 1
                    {
                        self.live.push((*threat, threats.forces(engine, state).1));
                    }
                },
            );
        }
        if any_big && !self.live.is_empty() {
            self.suspects = !B::EMPTY;
        } else {
            self.suspects = self.live.iter().fold(royals, |all, (threat, _)| all | threat.between);
            self.landings = self.landings_from(B::EMPTY, occupied);
        }
    }

    /// Where a one-square piece may go from `origin`, among one-square pieces.
    #[inline(always)]
    fn landings_from(&self, origin: B, occupied: B) -> B {
        self.live.iter().fold(!B::EMPTY, |allowed, (threat, _)| {
            let (left, gaps) =
                ((threat.between & occupied & !origin).count(), threat.between & !occupied);
            let elsewhere = if left == threat.screens { B::EMPTY } else { !gaps };
            allowed
                & (B::single(threat.source)
                    | elsewhere
                    | if left + 1 == threat.screens { B::EMPTY } else { gaps })
        })
    }

    /// Those of a suspect's `landings` that are safe. It captures only what it lands on, and
    /// if it is the royal piece, nothing big.
    #[inline(always)]
    pub fn landings_for(
        &self,
        engine: &Engine<B>,
        fast: &Fast<B>,
        state: &State<B>,
        kind: KindId,
        origin: B,
        landings: B,
    ) -> B {
        let occupied = state.occupied() & !origin;
        if origin == self.royal {
            let mut safe = landings;
            for to in landings.cells() {
                for threats in fast.enemy_threats(state) {
                    if threats.attacks(engine, state, to, self.royal_kind, occupied) {
                        safe &= !B::single(to);
                    }
                }
            }
            return safe;
        }
        if engine.big_kinds.is_empty() {
            return landings & self.landings_from(origin, state.occupied());
        }
        B::of(landings.cells().filter(|&to| self.survives(engine, state, occupied, kind, to)))
    }

    fn survives(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        occupied: B,
        kind: KindId,
        to: Cell,
    ) -> bool {
        let body = engine.body(kind, 0, to);
        let victims = engine.whole(state, body & occupied);
        self.live.iter().all(|(threat, friends)| {
            victims.has(threat.source)
                || !threat.holds(occupied & !victims | body, *friends & !victims)
        })
    }
}
