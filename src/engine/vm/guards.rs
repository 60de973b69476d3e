//! The conditions on what may be captured.

use super::batch::{Step, flag};
use super::frame::Frame;
use super::machine::Machine;
use super::offers::Offers;
use crate::engine::compiler::ActionKind;
use crate::engine::{State, Width};
use crate::rules::core::Player;

impl<B: Width> Machine<'_, B> {
    /// Takes from the batches from `first` on those moves that a guard or check rules out.
    #[inline(always)]
    pub(super) fn vet(&self, frame: &mut Frame<B>, offers: &mut Offers<B>, first: usize) {
        let guarded = self.at_stake(&frame.state);
        if guarded.any() {
            self.shield(frame, guarded, offers, first);
        }
        if !self.engine.royal_layers.is_empty() && !self.is_reckless {
            self.secure(frame, offers, first);
        }
    }

    /// Whether a guard rules out one choice, as [`shield`](Self::shield) would among all.
    #[inline(never)]
    pub(super) fn is_barred(&self, frame: &mut Frame<B>, step: Step<B>) -> bool {
        let template = self.template(step.template);
        let near =
            if template.is_big { !B::EMPTY } else { B::single(step.to.into()) | step.victims };
        if template.does != ActionKind::Travel || !self.at_stake(&frame.state).meets(near) {
            return false;
        }
        let (victims, by) = (self.victims(&frame.state, step), B::single(step.from.into()));
        victims.any() && {
            let by = self.engine.whole(&frame.state, by);
            self.protected(frame, victims, template.side, by).any()
        }
    }

    /// The guarded pieces that the player to move might capture.
    #[inline(always)]
    fn at_stake(&self, state: &State<B>) -> B {
        // Only a step or a manner can capture a player's own pieces.
        let own = state.owned_by(state.mover());
        self.guarded(state) & if self.engine.rules.captures_by_steps { !B::EMPTY } else { !own }
    }

    /// The pieces whose capture has a condition.
    #[inline(always)]
    pub(super) fn guarded(&self, state: &State<B>) -> B {
        self.code().guards.layers.iter().fold(B::EMPTY, |all, &layer| all | state.layers[layer])
    }

    /// Those of some whole pieces that `captor` may not take now with the piece on `by`.
    #[inline(always)]
    pub(super) fn protected(&self, frame: &mut Frame<B>, victims: B, captor: Player, by: B) -> B {
        let guarded = victims & self.guarded(&frame.state);
        if guarded.any() { self.ask_guards(frame, guarded, captor, by) } else { B::EMPTY }
    }

    fn ask_guards(&self, frame: &mut Frame<B>, victims: B, captor: Player, by: B) -> B {
        let (engine, rules, guards) = (self.engine, &self.engine.rules, &self.code().guards);
        let (machine, mut protected) = (self.aside(), B::EMPTY);
        for anchor in engine.anchors(&frame.state, engine.whole(&frame.state, victims)).cells() {
            let piece = engine.piece_at(&frame.state, anchor);
            // A neutral piece has the captor for its enemy, as a piece of the next player would.
            let is_neutral = piece.owner == rules.neutral();
            let side = if is_neutral { (captor + 1) % rules.players.len() } else { piece.owner };
            let own = guards.kinds.iter().find(|(kind, _)| *kind == piece.kind);
            let own = own.and_then(|(_, by_owner)| by_owner.get(side));
            let (body, span) = (engine.body_of(&piece), rules.kinds[piece.kind].span);
            frame.sets[usize::from(guards.victim)] = body;
            frame.sets[usize::from(guards.captor)] = by;
            let mut conditions = own.into_iter().chain(guards.common.get(captor));
            let holds = || conditions.all(|&condition| machine.holds(frame, condition));
            if !self.fuel.working_out(span, || self.fuel.look_ahead(holds)) {
                protected |= body;
            }
        }
        protected
    }

    #[inline(never)]
    fn shield(&self, frame: &mut Frame<B>, guarded: B, offers: &mut Offers<B>, first: usize) {
        // A turn may move the pieces of several sides.
        let minds_captor = self.code().guards.mind_captor || self.engine.rules.captures_by_steps;
        // What has been found so far, unless it matters which piece captures.
        let (mut asked, mut protected) = (B::EMPTY, B::EMPTY);
        let may_be_big = offers.has_big_moves;
        for place in first..offers.len() {
            let batch = &offers.batches[place];
            if !may_be_big && !(batch.targets | batch.victims).meets(guarded) {
                continue;
            }
            let (batch, template) = (*batch, self.template(batch.tag.template()));
            if template.does != ActionKind::Travel {
                continue;
            }
            let is_landed_on = !template.is_big && !batch.tag.is(flag::EXACT | flag::PASSING);
            let targets = if is_landed_on {
                batch.targets & guarded
            } else {
                self.capturing(&frame.state, &batch)
            };
            for to in targets.cells() {
                let step = batch.step(to);
                let hit = if is_landed_on {
                    B::single(to)
                } else {
                    self.victims(&frame.state, step) & guarded
                };
                if minds_captor || !hit.within(asked) {
                    let victims = self.engine.whole(&frame.state, hit);
                    let by = if minds_captor {
                        self.engine.whole(&frame.state, B::single(step.from.into()))
                    } else {
                        B::EMPTY
                    };
                    protected =
                        protected & !victims | self.ask_guards(frame, victims, template.side, by);
                    asked |= victims;
                }
                if hit.meets(protected) {
                    offers.revise(place)[0].targets.take_out(to);
                }
            }
        }
    }
}
