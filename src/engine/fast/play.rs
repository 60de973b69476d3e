//! Plays a move that a plan gave.

use super::plan::{ActionKind, Plan, Template};
use super::shape::Compulsion;
use super::{Fast, Step};
use crate::bits::Cell;
use crate::decision::Part;
use crate::engine::numbering::{Numbering, promotion};
use crate::engine::plain::{FollowUp, Vars};
use crate::engine::{Engine, Fuel, State, Width};
use crate::equipment::arrangement::Piece;
use crate::rules::Captives;
use crate::rules::core::{CAPTURED, Layers, ORIGIN, SELF};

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
            template.ep_landings.get(Cell::from(step.from)).filter(|_| vars.progress.captures == 0)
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
            let Some(chosen) = follow_up.run(engine, state, &mut vars, fuel) else {
                return false;
            };
            next_player = chosen;
            passed = if ep_victim.within(state.owned_by(mover)) { passed } else { B::EMPTY };
        }
        engine.tick_clocks(state, vars.progress.captures > 0, moved);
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
    pub fn template(&self, step: Step<B>) -> &Template<B> {
        &self.templates[usize::from(step.template)]
    }

    /// The number of the action that is a move, or its first part.
    #[inline(always)]
    pub fn number(&self, engine: &Engine<B>, state: &State<B>, step: Step<B>, fuel: &Fuel) -> u32 {
        let (template, numbering) = (self.template(step), &engine.numbering);
        let base = match template.does {
            ActionKind::Travel => numbering.travel(step.from.into(), step.to.into(), 0),
            ActionKind::Place => numbering.place(&template.piece_on(step.to.into()), state.mover()),
            ActionKind::Idle => Numbering::END,
        };
        match &template.follow_up {
            Some(follow_up) if follow_up.has_notes => {
                let notes = self.notes(engine, state, step, follow_up, fuel);
                let base = if base == Numbering::END { numbering.of_notes(&notes) } else { base };
                numbering.number(base, template.announces.or(promotion(&notes)))
            }
            _ => numbering.number(base, template.announces),
        }
    }

    #[inline(never)]
    fn notes(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        step: Step<B>,
        follow_up: &FollowUp,
        fuel: &Fuel,
    ) -> Vec<Part> {
        let mut next = state.clone();
        let (vars, _) = self.first_part(engine, &mut next, step);
        follow_up.notes(engine, &next, vars, fuel)
    }

    /// All the squares of the pieces that a move captures on its way.
    pub fn victims(&self, engine: &Engine<B>, state: &State<B>, step: Step<B>) -> B {
        let body = |anchor: u16| engine.body(self.template(step).kind, 0, anchor.into());
        engine.whole(state, step.victims | body(step.to) & !body(step.from))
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
            vars.progress.captures = engine.capture(state, vars.sets[CAPTURED], state.mover());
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
            engine.add(state, &template.piece_on(step.to.into()));
        }
        (vars.sets[SELF], vars.sets[ORIGIN]) = (body, origin);
        (vars, lost_castler)
    }
}

impl<B: Width> Template<B> {
    #[inline(always)]
    pub fn piece_on(&self, anchor: Cell) -> Piece {
        Piece { anchor, kind: self.kind, owner: self.owner, form: self.form, unmoved: false }
    }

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
