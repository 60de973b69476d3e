//! Follows one turn, and notes what each of its steps does.

use std::sync::Arc;

use super::frame::Frame;
use super::machine::{Goal, Machine};
use crate::bits::Cell;
use crate::decision::{Fuel, Part};
use crate::engine::program::{Chooser, Op};
use crate::engine::{Engine, State, Width};
use crate::rules::core::{CAPTURED, Effect, Fate, Test};
use crate::ruleset::{Beat, Question};

/// Any more of a turn is told as one last change.
const MOST_BEATS: usize = 400;

impl<B: Width> Engine<B> {
    /// The turn of these parts that leads to `after`, unless it is too much work to follow.
    pub fn story(&self, state: &State<B>, parts: &[Part], after: &State<B>) -> Option<Vec<Beat>> {
        let is_it = |frame: &Frame<B>| {
            frame.is_finished()
                && frame.parts.len() == parts.len()
                && Part::agree(&frame.parts, parts)
                && self.key(&frame.state) == self.key(after)
        };
        let frame = self.narrate(state, parts).into_iter().find(|frame| is_it(frame))?;
        Some(frame.log.beats.reverse().iter().cloned().collect())
    }

    pub fn question(&self, state: &State<B>, begun: &[Part]) -> Question {
        let mut frames = self.narrate(state, begun);
        frames.retain(|frame| frame.waits && frame.parts.len() == begun.len());
        let mut picks = Vec::new();
        for frame in &frames {
            if let Op::Choose(Chooser::Pick(choose), _) = &self.program[frame.next]
                && !picks.contains(&choose.words)
            {
                picks.push(Arc::clone(&choose.words));
            }
        }
        let ground = frames.first().and_then(|frame| frame.log.ground.clone());
        Question {
            picks,
            ground: ground
                .filter(|it| frames.iter().all(|frame| frame.log.ground.as_ref() == Some(it))),
        }
    }

    /// The frames that finish, or that have a choice to make, on the way through `parts`.
    #[allow(clippy::vec_box, reason = "frames are boxed wherever they are passed about")]
    fn narrate(&self, state: &State<B>, parts: &[Part]) -> Vec<Box<Frame<B>>> {
        let fuel = Fuel::new();
        let guide = |chosen: &[Part]| chosen.len() <= parts.len() && Part::agree(chosen, parts);
        let mut machine = Machine::new(self, &fuel, Goal::Narrate);
        machine.guide = &guide;
        // If the work runs out, what was found before that still holds.
        let _ = machine.run(Frame::start(self, state));
        machine.found.retain(|frame| guide(&frame.parts));
        machine.found
    }
}

impl<B: Width> Machine<'_, B> {
    pub(super) fn log_case(&self, frame: &mut Frame<B>, test: &Test) {
        let mut grounds = self.engine.rules.description.grounds.iter();
        let mover = Some(frame.state.mover());
        if let Some((.., words)) = grounds.find(|(side, known, _)| *side == mover && known == test)
        {
            frame.log.ground = Some(Arc::clone(words));
        }
    }

    /// `made` is `before` with one more choice.
    pub(super) fn log_choice(&self, before: &Frame<B>, made: &mut Frame<B>) {
        let chosen = made.parts[before.parts.len()].clone();
        made.log.ground = None;
        self.log(
            made,
            Beat { parts: before.parts.len() + 1, chosen: Some(chosen), ..Beat::default() },
        );
    }

    /// Applies an effect, and logs it if it changes the board. Returns whether the turn can go on.
    pub(super) fn apply_and_log(&mut self, effect: &Effect, frame: &mut Frame<B>) -> bool {
        let (before, journeys) = (frame.state.clone(), self.journeys_by(effect, frame));
        let captured = frame.vars.sets[CAPTURED];
        let goes_on = self.apply(effect, frame);
        if before.layers != frame.state.layers || before.buried() != frame.state.buried() {
            let victims = (frame.vars.sets[CAPTURED] & !captured).widen();
            let parts = frame.parts.len();
            self.log(frame, Beat { parts, journeys, victims, ..Beat::default() });
        }
        goes_on
    }

    fn log(&self, frame: &mut Frame<B>, beat: Beat) {
        if frame.log.beats.len() < MOST_BEATS && self.fuel.spend(self.engine.rules.board.span()) {
            let board = self.engine.arrangement(&frame.state);
            frame.log.beats.push_front_mut(Beat { board, ..beat });
        }
    }

    /// The anchors that an effect is about to take pieces from and to.
    fn journeys_by(&self, effect: &Effect, frame: &Frame<B>) -> Vec<(Cell, Cell)> {
        let eval = self.eval(frame);
        let journeys = |from, to: &dyn Fn(Cell) -> Option<Cell>| {
            let pieces = self.engine.pieces(&frame.state, eval.cells(from));
            pieces.filter_map(|piece| Some((piece.anchor, to(piece.anchor)?))).collect()
        };
        match effect {
            Effect::Relocate(piece, to, _) => journeys(piece, &|_| eval.cells(to).cells().next()),
            Effect::Shift(pieces, dir, ..) => {
                journeys(pieces, &|anchor| self.engine.rules.directions[*dir].of(anchor))
            }
            Effect::Restack(restack) => match &restack.fate {
                Fate::Put { on, .. } => journeys(&restack.from, &|_| eval.cells(on).cells().next()),
                Fate::Captured(_) | Fate::Removed => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}
