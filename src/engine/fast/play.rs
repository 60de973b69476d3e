//! Plays a move that a plan gave.

use super::plan::{ActionKind, Plan, Template};
use super::shape::Compulsion;
use super::{Fast, Step};
use crate::bits::Cell;
use crate::engine::plain::{Fuel, Machine, Vars};
use crate::engine::{Engine, State, Width};
use crate::rules::Captives;
use crate::rules::arrangement::Piece;
use crate::rules::core::{CAPTURED, Layers, ORIGIN, SELF};
use crate::rules::piece::KindId;

impl<B: Width> Engine<B> {
    /// Whether two players simply alternate, with nothing to keep up but the pieces.
    pub(super) fn turns_are_bare(&self) -> bool {
        let rules = &self.rules;
        self.alternates
            && rules.clocks.is_empty()
            && rules.layers.unmoved.is_none()
            && rules.layers.en_passant.is_none()
            && rules.captives == Captives::LeavePlay
    }
}

impl<B: Width> Plan<B> {
    /// Returns false if the move turns out to be illegal, which only one that needs a trial can.
    #[inline(always)]
    pub fn play(
        &self,
        engine: &Engine<B>,
        fast: &Fast<B>,
        state: &mut State<B>,
        step: Step<B>,
        fuel: &Fuel,
    ) -> bool {
        let template = &self.templates[usize::from(step.template)];
        if template.bare {
            template.play_bare(engine, state, step);
            return true;
        }
        let (mut vars, lost_castler) = self.first_part(engine, state, step);
        let (mut moved, mut next_player) =
            (u64::from(template.does != ActionKind::Idle) << template.kind, None);
        let (mut passed, ep_victim, mover) = (B::EMPTY, vars.sets[SELF], state.mover());
        if let Some(ep_landings) =
            template.ep_landings.get(Cell::from(step.from)).filter(|_| vars.captures == 0)
        {
            passed = ep_landings
                .iter()
                .find(|&&(to, _)| to == Cell::from(step.to))
                .map_or(B::EMPTY, |&(_, ep_squares)| ep_squares);
        }
        if let Some((_, second)) = template.second {
            let second = &self.templates[usize::from(second)];
            shift(state, second, B::EMPTY, B::single(step.second.into()));
            moved |= 1 << second.kind;
        }
        if let Some(follow_up) = &template.follow_up {
            let Some(chosen) = Machine::follow(engine, state, &mut vars, follow_up, fuel) else {
                return false;
            };
            next_player = chosen;
            passed = if ep_victim.within(state.owned_by(mover)) { passed } else { B::EMPTY };
        }
        engine.tick_clocks(state, vars.captures > 0, moved);
        if engine.alternates && next_player.is_none() {
            engine.alternate(state)
        } else {
            engine.hand_over(state, next_player)
        }
        if let Some(layer) = engine.rules.layers.en_passant {
            (state.layers[layer], state.layers[layer + 1]) = (B::EMPTY, B::EMPTY);
            if passed.any()
                && fast
                    .takers(state.mover(), passed)
                    .meets(state.owned_by(state.mover()) & fast.taker_squares(state))
            {
                engine.settle_en_passant(state, passed, ep_victim);
            }
        }
        if engine.rules.layers.unmoved.is_some() && (template.follow_up.is_some() || lost_castler) {
            engine.settle_unmoved(state);
        }
        true
    }

    #[inline(always)]
    pub fn actor(&self, step: Step<B>) -> Option<(KindId, KindId, bool)> {
        let template = &self.templates[usize::from(step.template)];
        (template.does != ActionKind::Idle).then_some((
            template.kind,
            template.becomes,
            template.does == ActionKind::Travel,
        ))
    }

    pub fn compels_capture(&self) -> bool {
        self.compulsion != Compulsion::None
    }

    /// Moves or places the piece, and returns what later steps may ask about, and whether a piece that
    /// could castle has moved or been captured.
    #[inline(always)]
    pub fn first_part(
        &self,
        engine: &Engine<B>,
        state: &mut State<B>,
        step: Step<B>,
    ) -> (Vars<B>, bool) {
        let mut lost_castler = false;
        let (template, mut vars) = (&self.templates[usize::from(step.template)], Vars::default());
        if template.does == ActionKind::Idle {
            return (vars, false);
        }
        let origin = if template.does == ActionKind::Travel {
            engine.body(template.kind, 0, step.from.into())
        } else {
            B::EMPTY
        };
        let body = engine.body(template.kind, template.form, step.to.into());
        let hit = (step.victims | body & !origin) & state.occupied();
        if let Some(layer) = engine.rules.layers.unmoved {
            lost_castler = (origin | hit).meets(state.layers[layer] & engine.castlers(state));
            state.layers[layer] &= !origin;
        }
        if hit.any() {
            vars.sets[CAPTURED] = engine.whole(state, hit);
            vars.captures = engine.capture(state, vars.sets[CAPTURED], state.mover());
        }
        if let Some(slot) = template.hand {
            state.counters[slot] -= 1;
        }
        if !template.big {
            shift(state, template, origin, body);
        } else if let (Some(anchors), 0) = (engine.rules.layers.anchors, template.form) {
            shift(state, template, origin, body);
            state.layers[anchors] = state.layers[anchors] & !origin | B::single(step.to.into());
        } else {
            engine.add(
                state,
                &Piece {
                    anchor: step.to.into(),
                    kind: template.kind,
                    owner: template.owner,
                    form: template.form,
                    unmoved: false,
                },
            );
        }
        (vars.sets[SELF], vars.sets[ORIGIN]) = (body, origin);
        (vars, lost_castler)
    }
}

impl<B: Width> Template<B> {
    #[inline(always)]
    pub fn play_bare(&self, engine: &Engine<B>, state: &mut State<B>, step: Step<B>) {
        let squares =
            |anchor| if self.big { engine.body(self.kind, 0, anchor) } else { B::single(anchor) };
        let (origin, body) = (
            if self.does == ActionKind::Travel { squares(step.from.into()) } else { B::EMPTY },
            squares(step.to.into()),
        );
        if self.captures {
            let victims = step.victims | body & !origin;
            if victims.meets(state.occupied()) {
                engine.remove(state, engine.whole(state, victims));
            }
        }
        shift(state, self, origin, body);
        if self.big
            && let Some(anchors) = engine.rules.layers.anchors
        {
            state.layers[anchors] = state.layers[anchors] & !origin | B::single(step.to.into());
        }
        engine.alternate(state);
    }
}

#[inline(always)]
fn shift<B: Width>(state: &mut State<B>, template: &Template<B>, origin: B, body: B) {
    let [owner, kind, becomes] = template.layers;
    state.layers[Layers::OCCUPIED] ^= origin ^ body;
    state.layers[owner] ^= origin ^ body;
    state.layers[kind] ^= origin;
    state.layers[becomes] |= body;
}
