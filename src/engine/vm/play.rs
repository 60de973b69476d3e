//! Makes a choice that has been offered.

use super::batch::{Step, flag};
use super::frame::Frame;
use super::machine::{Exit, Machine};
use crate::bits::Cell;
use crate::engine::compiler::{ActionKind, Address, END, Fork, Note, Op, Template};
use crate::engine::{State, Width};
use crate::equipment::arrangement::Piece;
use crate::rules::core::{Layers, ORIGIN, SELF};

impl<B: Width> Machine<'_, B> {
    /// All the squares of the pieces that a move captures on its way.
    #[inline(always)]
    pub fn victims(&self, state: &State<B>, step: Step<B>) -> B {
        let (engine, template) = (self.engine, self.template(step.template));
        if step.is(flag::EXACT | flag::PASSING) || template.does != ActionKind::Travel {
            return if step.is(flag::EXACT) { step.victims } else { B::EMPTY };
        }
        if !template.is_big {
            return engine.whole(state, B::single(step.to.into()));
        }
        let body = engine.body(template.kind, step.form.into(), step.to.into());
        let origin =
            engine.body(template.kind, engine.form_at(state, step.from.into()), step.from.into());
        engine.whole(state, body & !origin)
    }

    /// The piece that a choice moves or places, where it lands.
    pub fn landed(&self, step: Step<B>) -> Piece {
        let &Template { kind, owner, .. } = self.template(step.template);
        Piece { anchor: step.to.into(), kind, owner, form: step.form.into(), unmoved: false }
    }

    /// Makes a choice that is sure, and the rest of the turn with it.
    #[inline(always)]
    pub fn play(&self, frame: &mut Frame<B>, step: Step<B>) {
        let template = self.template(step.template);
        if template.is_bare && frame.progress.next_player.is_none() {
            let state = &mut frame.state;
            let (origin, body) = self.bodies(template, step);
            let hit = if step.is(flag::EXACT) { step.victims } else { body & !origin };
            if hit.meets(state.occupied()) {
                self.engine.remove(state, self.engine.whole(state, hit));
            }
            self.slide(state, template, (origin, body), step.to.into());
            self.engine.alternate(state);
        } else {
            Machine { is_reckless: true, ..*self }.attempt(frame, step);
        }
    }

    /// Makes a choice that leaves no other, and returns whether the turn can then be finished.
    #[inline(never)]
    pub(super) fn attempt(&self, frame: &mut Frame<B>, step: Step<B>) -> bool {
        let template = self.template(step.template);
        template.does == ActionKind::Ended || {
            self.make(frame, step);
            if template.next == END { self.end(frame) } else { self.finish(frame, template.next) }
        }
    }

    #[inline(always)]
    fn finish(&self, frame: &mut Frame<B>, next: Address) -> bool {
        match self.exec(frame, next, None) {
            Exit::Ended => true,
            Exit::At(at) if matches!(self.code().ops[at as usize], Op::Fork(Fork::EndPlacing)) => {
                self.engine.finish_placing(&mut frame.state);
                true
            }
            Exit::At(_) | Exit::Stopped | Exit::Held => false,
        }
    }

    /// Makes a choice, and no more.
    #[inline(always)]
    pub(super) fn make(&self, frame: &mut Frame<B>, step: Step<B>) {
        let template = self.template(step.template);
        frame.is_begun = true;
        match template.does {
            ActionKind::Ended | ActionKind::Idle => {}
            ActionKind::Pick => {
                frame.sets[template.var] =
                    self.part(&frame.state, step.to.into(), step.victims, template.source)
            }
            ActionKind::Travel | ActionKind::Place => {
                if template.is_simple {
                    self.make_simply(frame, template, step);
                } else {
                    self.make_with_load(frame, template, step);
                }
                if let Some(slot) = template.hand {
                    frame.state.counters[slot] -= 1;
                }
            }
        }
        for &note in &template.notes {
            self.note(frame, note);
        }
    }

    /// The squares that a piece of one form leaves, and those that it comes to.
    #[inline(always)]
    fn bodies(&self, template: &Template, step: Step<B>) -> (B, B) {
        let squares = |anchor: u16| match template.is_big {
            true => self.engine.body(template.kind, 0, anchor.into()),
            false => B::single(anchor.into()),
        };
        let travels = template.does == ActionKind::Travel;
        (if travels { squares(step.from) } else { B::EMPTY }, squares(step.to))
    }

    #[inline(always)]
    fn slide(
        &self,
        state: &mut State<B>,
        template: &Template,
        (origin, body): (B, B),
        anchor: Cell,
    ) {
        let [owner, kind, becomes] = template.layers;
        state.layers[Layers::OCCUPIED] ^= origin ^ body;
        state.layers[owner] ^= origin ^ body;
        state.layers[kind] ^= origin;
        state.layers[becomes] |= body;
        if let (true, Some(anchors)) = (template.is_big, self.engine.rules.layers.anchors) {
            state.layers[anchors] = state.layers[anchors] & !origin | B::single(anchor);
        }
    }

    #[inline(always)]
    fn make_simply(&self, frame: &mut Frame<B>, template: &Template, step: Step<B>) {
        let (engine, (origin, body)) = (self.engine, self.bodies(template, step));
        if template.does == ActionKind::Travel {
            let hit = if step.is(flag::EXACT) { step.victims } else { body & !origin };
            let victims = engine.whole(&frame.state, hit);
            frame.mutator(engine).capture(victims, template.side);
            if frame.progress.following != 0 {
                frame.mutator(engine).follow(&[(origin, body)]);
            }
            if let Some(unmoved) = engine.rules.layers.unmoved {
                frame.state.layers[unmoved] &= !origin;
            }
            frame.progress.en_passant = (self.passed_by(template, step, victims), body);
        }
        self.slide(&mut frame.state, template, (origin, body), step.to.into());
        (frame.sets[SELF], frame.sets[ORIGIN]) = (body, origin);
        frame.progress.moved |= 1 << template.kind;
    }

    /// Where a piece may be taken en passant after a move.
    #[inline(always)]
    fn passed_by(&self, template: &Template, step: Step<B>, victims: B) -> B {
        if self.engine.rules.layers.en_passant.is_none() || victims.any() {
            return B::EMPTY;
        }
        let passes =
            self.exe.generator(self.engine, template.source).passes.get(usize::from(step.from));
        let passed =
            passes.and_then(|passes| passes.iter().find(|it| it.0 == usize::from(step.to)));
        passed.map_or(if step.is(flag::PASSING) { step.victims } else { B::EMPTY }, |it| it.1)
    }

    /// For a piece that has forms, or others beneath it, or numbers on it.
    #[inline(never)]
    fn make_with_load(&self, frame: &mut Frame<B>, template: &Template, step: Step<B>) {
        let (engine, to) = (self.engine, self.landed(step));
        if template.does == ActionKind::Place {
            frame.mutator(engine).place(&to);
        } else {
            let mover = &self.code().movers[template.source as usize];
            let from = engine.piece_at(&frame.state, step.from.into());
            let (portion, victims) =
                (self.portion(frame, mover, from.anchor), self.victims(&frame.state, step));
            // How many are carried is said where the player may have had a say in that.
            let is_said = mover.portion.is_some_and(|(_, is_said)| is_said)
                && engine.height(&frame.state, from.anchor) > 1;
            let (count, passed) =
                (portion.map(|it| it as usize), self.passed_by(template, step, victims));
            frame.mutator(engine).travel((&from, &to), count, (victims, mover.side), passed);
            if let Some(count) = portion.filter(|_| is_said) {
                self.note(frame, Note::Number(count));
            }
        }
        if template.becomes != template.kind {
            frame.mutator(engine).change(engine.body_of(&to), template.becomes);
        }
    }
}
