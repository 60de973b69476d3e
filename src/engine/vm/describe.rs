//! What a choice is called: its number, and its part of the move's text.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::batch::{Step, flag};
use super::frame::{Frame, RouteKey};
use super::machine::Machine;
use crate::bits::Cell;
use crate::decision::{Jump, Part, Wording, mix};
use crate::engine::Width;
use crate::engine::compiler::{ActionKind, Index, Mover, Note};
use crate::engine::numbering::Numbering;
use crate::engine::walker::Landing;

/// How one piece gets to each of its ends, which is kept since a chain may have thousands.
#[derive(Default)]
pub struct Itineraries<B> {
    /// Its frame, its mover and its anchor.
    pub piece: Option<(u32, Index, u16)>,
    /// By anchor, form and victims, and by where it may then be taken en passant unless that is `None`.
    by_end: FxHashMap<(Cell, usize, B, Option<B>), Itinerary>,
}

/// The first of a piece's journeys that a move stands for.
#[derive(Clone, Default)]
struct Itinerary {
    via: Vec<Cell>,
    term: Option<Arc<Wording>>,
    jumps: Option<Arc<[Jump]>>,
}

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

    /// What a move's text says of a choice of squares.
    pub fn part_of(
        &self,
        frame: &Frame<B>,
        step: Step<B>,
        known: &mut Itineraries<B>,
    ) -> Option<Part> {
        let (template, to) = (self.template(step.template), step.to.into());
        match template.does {
            ActionKind::Idle | ActionKind::Ended => None,
            ActionKind::Place => Some(Part::Place(self.landed(step))),
            ActionKind::Pick => Some(Part::Pick(
                to,
                self.part(&frame.state, to, step.victims, template.source).widen(),
            )),
            ActionKind::Travel => {
                let Itinerary { via, term, jumps } = self.itinerary(frame, step, known);
                let from = self.engine.piece_at(&frame.state, step.from.into());
                let victims = self.victims(&frame.state, step).widen();
                Some(Part::Travel { from, to: self.landed(step), via, victims, term, jumps })
            }
        }
    }

    /// For the choices of a decision that share their squares.
    pub(super) fn routes(
        &self,
        frames: &[Frame<B>],
        steps: &mut [(Step<B>, RouteKey)],
        known: &mut Itineraries<B>,
    ) {
        let hash = |cells: &mut dyn Iterator<Item = Cell>| {
            cells.fold(0, |hash, cell| mix(hash, cell as u64 + 1))
        };
        // Of one piece's moves that leave the same behind, the first names them all.
        let mover = |step: Step<B>| self.template(step.template).source;
        let minds_via =
            steps.iter().any(|it| mover(it.0) != mover(steps[0].0) || it.0.is(flag::PASSING));
        for (step, route) in steps {
            let frame = &frames[step.frame as usize];
            route.victims = hash(&mut self.victims(&frame.state, *step).cells());
            if minds_via && self.has_chains(*step) {
                route.via = hash(&mut self.itinerary(frame, *step, known).via.into_iter()) as u32;
            }
        }
    }

    fn has_chains(&self, step: Step<B>) -> bool {
        let template = self.template(step.template);
        let movements = || self.code().movers[template.source as usize].movements.iter();
        template.does == ActionKind::Travel && movements().any(|it| it.rule.chain.is_some())
    }

    fn itinerary(&self, frame: &Frame<B>, step: Step<B>, known: &mut Itineraries<B>) -> Itinerary {
        let source = self.template(step.template).source;
        if known.piece.replace((step.frame, source, step.from))
            != Some((step.frame, source, step.from))
        {
            self.list_itineraries(
                frame,
                &self.code().movers[source as usize],
                step.from.into(),
                known,
            );
        }
        let passed = if step.is(flag::PASSING) { step.victims } else { B::EMPTY };
        let victims = self.victims(&frame.state, step);
        let find = |passed| known.by_end.get(&(step.to.into(), step.form.into(), victims, passed));
        find(Some(passed)).or_else(|| find(None)).cloned().unwrap_or_default()
    }

    fn list_itineraries(
        &self,
        frame: &Frame<B>,
        mover: &Mover,
        from: Cell,
        known: &mut Itineraries<B>,
    ) {
        let mut jumps = None;
        known.by_end.clear();
        self.with_copy(frame, |node| {
            self.exec(node.root(), mover.start, None);
            self.journeys(node.root(), mover, from, &mut |journey| {
                let (Landing { anchor, form, victims, ep_squares, path, .. }, pattern) =
                    (journey.landing, &journey.movement.rule.pattern);
                let term = pattern
                    .paths()
                    .get(path)
                    .map(|it| Arc::clone(&it.origin))
                    .or_else(|| pattern.terms().pop());
                if let Some((routes, _)) =
                    journey.chain.filter(|(routes, end)| routes.ends[0] == *end)
                {
                    jumps = Some(routes.jumps().collect());
                }
                let itinerary =
                    Itinerary { via: journey.via(), term, jumps: journey.chain.and(jumps.clone()) };
                let passed = self.engine.rules.layers.en_passant.map_or(B::EMPTY, |_| ep_squares);
                for passed in [Some(passed), None] {
                    known
                        .by_end
                        .entry((anchor, form, victims, passed))
                        .or_insert_with(|| itinerary.clone());
                }
            })
        });
        known.piece.take_if(|_| self.fuel.is_spent());
    }
}
