//! What a choice is called: its number, and its part of the move's text.

use std::sync::Arc;

use super::batch::{Step, flag};
use super::frame::{Frame, Route};
use super::journeys::Journey;
use super::machine::Machine;
use crate::decision::{Part, mix};
use crate::engine::Width;
use crate::engine::compiler::{ActionKind, Index, Note};
use crate::engine::numbering::Numbering;

impl<B: Width> Machine<'_, B> {
    /// The number of a choice, before it is multiplied out by promotions.
    #[inline(always)]
    pub(super) fn base(&self, frame: &Frame<B>, step: Step<B>) -> u32 {
        let numbering = &self.engine.numbering;
        match self.template(step.template).does {
            ActionKind::Travel => {
                numbering.travel(step.from.into(), step.to.into(), step.form.into())
            }
            ActionKind::Place => numbering.place(&self.landed(step), frame.state.mover()),
            ActionKind::Pick => numbering.pick(step.to.into()),
            ActionKind::Idle | ActionKind::Ended => Numbering::END,
        }
    }

    pub(super) fn word(&self, word: Index) -> Arc<str> {
        Arc::clone(&self.code().words[word as usize])
    }

    pub(super) fn said(&self, notes: &[Note]) -> Vec<Part> {
        let part = |note: &Note| match *note {
            Note::Word(word) => Part::Word(self.word(word)),
            Note::Number(number) => Part::Word(number.to_string().into()),
            Note::Become(kind) => Part::Become(kind.into()),
        };
        notes.iter().map(part).collect()
    }

    /// What a move's text says of a choice of squares. Without `in_full`, the way that a piece takes
    /// may be left out.
    pub fn part_of(&self, frame: &Frame<B>, step: Step<B>, in_full: bool) -> Option<Part> {
        let (template, to) = (self.template(step.template), step.to.into());
        match template.does {
            ActionKind::Idle | ActionKind::Ended => None,
            ActionKind::Place => Some(Part::Place(self.landed(step))),
            ActionKind::Pick => Some(Part::Pick(
                to,
                self.part(&frame.state, to, step.victims, template.source).widen(),
            )),
            ActionKind::Travel => {
                let (mut via, mut term, mut jumps) = Default::default();
                if in_full || self.has_chains(step) {
                    self.journey(frame, step, &mut |journey| {
                        let pattern = &journey.movement.rule.pattern;
                        let path = pattern.paths().get(journey.landing.path);
                        term =
                            path.map(|it| Arc::clone(&it.origin)).or_else(|| pattern.terms().pop());
                        jumps = journey.chain.map(|(routes, _)| routes.jumps().collect());
                        via = journey.via();
                    });
                }
                let from = self.engine.piece_at(&frame.state, step.from.into());
                let victims = self.victims(&frame.state, step).widen();
                Some(Part::Travel { from, to: self.landed(step), via, victims, term, jumps })
            }
        }
    }

    fn has_chains(&self, step: Step<B>) -> bool {
        let template = self.template(step.template);
        template.does == ActionKind::Travel
            && self.code().movers[template.source as usize]
                .movements
                .iter()
                .any(|it| it.rule.chain.is_some())
    }

    pub(super) fn route(&self, frame: &Frame<B>, step: Step<B>) -> Route {
        let hash = |cells: &mut dyn Iterator<Item = usize>| {
            cells.fold(0, |hash, cell| mix(hash, cell as u64 + 1))
        };
        let mut via = 0;
        if self.has_chains(step) {
            self.journey(frame, step, &mut |journey| {
                via = hash(&mut journey.via().into_iter()) as u32
            });
        }
        Route { victims: hash(&mut self.victims(&frame.state, step).cells()), via }
    }

    /// Shows `visit` the first of a piece's journeys that a move stands for.
    fn journey(&self, frame: &Frame<B>, step: Step<B>, visit: &mut dyn FnMut(&Journey<B>)) {
        let mover = &self.code().movers[self.template(step.template).source as usize];
        let (wanted, mut is_found) = ((step.to.into(), step.form.into()), false);
        let victims = self.victims(&frame.state, step);
        self.with_copy(frame, |node| {
            self.exec(node.root(), mover.start, None);
            self.journeys(node.root(), mover, step.from.into(), &mut |journey| {
                let landing = &journey.landing;
                let is_meant = (landing.anchor, landing.form) == wanted
                    && landing.victims == victims
                    && (!step.is(flag::PASSING) || landing.ep_squares == step.victims);
                if is_meant && !std::mem::replace(&mut is_found, true) {
                    visit(&journey);
                }
            })
        })
    }
}
