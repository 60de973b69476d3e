//! Which moves keep a royal piece safe, found without playing them where that is possible.

use smallvec::SmallVec;

use super::batch::{Batch, flag};
use super::frame::Frame;
use super::machine::Machine;
use super::offers::Offers;
use super::threats::{Threat, Threats};
use crate::bits::Cell;
use crate::engine::compiler::ActionKind;
use crate::engine::{Engine, State, Width};
use crate::equipment::KindId;

impl<B: Width> Machine<'_, B> {
    /// Takes from the batches from `first` on the moves that are sure to leave a royal piece in check.
    /// Those that only playing them can judge are no longer sure.
    pub(super) fn secure(&self, frame: &Frame<B>, offers: &mut Offers<B>, first: usize) {
        let (engine, state) = (self.engine, &frame.state);
        let royals = engine.royals(state, state.mover());
        self.mark_royals();
        let is_judged = royals.is_single() && frame.progress.en_passant.0.is_empty();
        let threats =
            self.attacks.dangers(engine, state, state.mover(), royals).filter(|_| is_judged);
        let safety = threats.map(|threats| Safety::new(engine, threats, state, royals));
        for batch in offers.revise(first) {
            let template = self.template(batch.tag.template());
            if template.ignores_check || template.heeds_pins && royals.is_empty() {
                continue;
            }
            let is_usual = template.heeds_pins && !batch.tag.is(flag::EXACT | flag::PASSING);
            let targets = match (&safety, template.does) {
                (Some(safety), ActionKind::Travel) if is_usual => safety.of(template.kind, batch),
                (Some(safety), _) if is_usual && safety.suspects != !B::EMPTY => {
                    Some(batch.targets & safety.landings)
                }
                _ => None,
            };
            // An attack on a piece that cannot always be captured may be no check.
            match targets.filter(|&safe| self.attacks.checks_are_attacks || safe == batch.targets) {
                Some(targets) => batch.targets = targets,
                None => batch.tag = batch.tag.without(flag::SURE),
            }
        }
    }
}

struct Safety<'a, B: Width> {
    engine: &'a Engine<B>,
    state: &'a State<B>,
    /// By player.
    threats: &'a [Threats<B>],
    /// The one royal piece, which has one square.
    royal: B,
    royal_kind: Option<KindId>,
    /// Pieces whose own landings need [`landings_for`](Self::landings_for).
    suspects: B,
    /// Where any other piece may land.
    landings: B,
    /// The threats that one move could make or break, each with the attacker's friends.
    live: SmallVec<[(Threat<B>, B); 4]>,
}

impl<'a, B: Width> Safety<'a, B> {
    #[inline(always)]
    fn new(
        engine: &'a Engine<B>,
        threats: &'a [Threats<B>],
        state: &'a State<B>,
        royal: B,
    ) -> Self {
        let layer = engine.royal_layers.iter().find(|&&layer| state.layers[layer].meets(royal));
        let royal_kind = layer.map(|layer| layer - engine.rules.layers.first_kind);
        let (suspects, landings, live) = (!B::EMPTY, !B::EMPTY, SmallVec::new());
        let mut safety =
            Safety { engine, state, threats, royal, royal_kind, suspects, landings, live };
        let (occupied, any_big) = (state.occupied(), !engine.big_kinds.is_empty());
        for threats in safety.enemy_threats() {
            threats.each(
                engine,
                state,
                royal.first(),
                royal_kind,
                #[inline(always)]
                |threat| {
                    if any_big || threat.is_live(occupied) {
                        safety.live.push((*threat, threats.forces(engine, state).1));
                    }
                },
            );
        }
        if !any_big || safety.live.is_empty() {
            safety.suspects =
                safety.live.iter().fold(royal, |all, (threat, _)| all | threat.between);
            safety.landings = safety.landings_from(B::EMPTY, occupied);
        }
        safety
    }

    #[inline(always)]
    fn enemy_threats(&self) -> impl Iterator<Item = &'a Threats<B>> + use<'a, B> {
        let (threats, friends) = (self.threats, self.state.retired | 1 << self.state.to_move);
        (0..threats.len()).filter(move |player| friends >> player & 1 == 0).map(|it| &threats[it])
    }

    /// The safe ones among a batch's targets, if that can be told.
    #[inline(always)]
    fn of(&self, kind: KindId, batch: &Batch<B>) -> Option<B> {
        let Some(by) = batch.tag.shift() else {
            return self.landings_for(kind, batch.tag.origin(0), batch.targets);
        };
        let suspects =
            if self.suspects == !B::EMPTY { self.suspects } else { self.suspects.shifted(by) };
        let mut safe = batch.targets & !suspects & self.landings;
        for to in (batch.targets & suspects).cells() {
            safe |= self.landings_for(kind, batch.tag.origin(to), B::single(to))?;
        }
        Some(safe)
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

    /// Those of a piece's `landings` that are safe. It captures only what it lands on.
    #[inline(always)]
    fn landings_for(&self, kind: KindId, from: Cell, landings: B) -> Option<B> {
        if !self.suspects.has(from) {
            return Some(landings & self.landings);
        }
        let (engine, state) = (self.engine, self.state);
        let (origin, any_big) = (engine.body(kind, 0, from), !engine.big_kinds.is_empty());
        let occupied = state.occupied() & !origin;
        if origin == self.royal {
            let mut safe = landings;
            for threats in self.enemy_threats() {
                for to in safe.cells() {
                    if threats.attacks(engine, state, to, self.royal_kind, occupied) {
                        safe.take_out(to);
                    }
                }
                if threats.strays.bearing_on(engine, state, safe).any() {
                    return None;
                }
            }
            // What a big victim leaves behind it is not in the tables of threats.
            return (!any_big).then_some(safe);
        }
        Some(match any_big {
            false => landings & self.landings_from(origin, state.occupied()),
            true => B::of(landings.cells().filter(|&to| self.survives(occupied, kind, to))),
        })
    }

    fn survives(&self, occupied: B, kind: KindId, to: Cell) -> bool {
        let (engine, state) = (self.engine, self.state);
        let body = engine.body(kind, 0, to);
        let victims = engine.whole(state, body & occupied);
        self.live.iter().all(|(threat, friends)| {
            victims.has(threat.source)
                || !threat.holds(occupied & !victims | body, *friends & !victims)
        })
    }
}
