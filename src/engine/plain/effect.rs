//! The steps of a turn that leave no choice.

use super::event::Event;
use super::frame::Frame;
use super::machine::Machine;
use crate::bits::Cell;
use crate::decision::Part;
use crate::diagnostic::Span;
use crate::engine::Width;
use crate::engine::mutator::{Destination, Obstacle};
use crate::rules::core::{Effect, Fate, Player, Restack, SELF};
use crate::rules::direction::Dir;

impl<B: Width> Machine<'_, B> {
    /// Whether the turn can go on.
    pub(super) fn apply(&mut self, effect: &Effect, frame: &mut Frame<B>) -> bool {
        let (engine, eval) = (self.engine, self.eval(frame));
        match effect {
            Effect::Capture(cells, captor) => {
                let (mut victims, mut spared) = (B::EMPTY, Vec::new());
                for piece in engine.pieces(&frame.state, eval.cells(cells)) {
                    let body = engine.body_of(&piece);
                    match eval.protected(body, *captor, frame.vars.sets[SELF]) {
                        None => victims |= body,
                        Some(_) => spared.push(piece),
                    }
                }
                for piece in spared {
                    self.record(frame, || Event::Spared(piece, *captor));
                }
                frame.mutator(engine).capture(victims, *captor);
            }
            Effect::Remove(cells) => {
                let cells = eval.cells(cells);
                frame.mutator(engine).remove(cells)
            }
            Effect::Convert(cells, owner) => {
                let cells = eval.cells(cells);
                frame.mutator(engine).convert(cells, *owner)
            }
            Effect::Change(cells, kind) => {
                let cells = eval.cells(cells);
                frame.mutator(engine).change(cells, *kind)
            }
            Effect::Fill(cells, kind, owner) => {
                let cells = eval.cells(cells);
                frame.mutator(engine).fill(cells, *kind, *owner)
            }
            Effect::Relocate(piece, to, span) => {
                let (piece, to) = (eval.cells(piece), eval.cells(to));
                let done = frame.mutator(engine).relocate(piece, to);
                return self.unless_stopped(frame, *span, done).is_some();
            }
            Effect::Bind(var, cells) => frame.vars.sets[*var] = eval.cells(cells),
            Effect::BindNumber(var, number) => frame.vars.numbers[*var] = eval.number(number),
            Effect::Follow(var, follows) => {
                let following = &mut frame.vars.progress.following;
                *following = *following & !(1 << var) | u16::from(*follows) << var
            }
            Effect::SayNumber(number) => {
                let number = eval.number(number);
                self.say_number(frame, number)
            }
            Effect::Ask(prompt) => frame.prompt = Some(prompt.clone()),
            Effect::Mark(site) => self.record(frame, || Event::Mark(*site)),
            Effect::Restack(restack) => return self.restack(restack, frame),
            Effect::Shift(cells, dir, captor, span) => {
                return self.shift(eval.cells(cells), *dir, *captor, *span, frame);
            }
            Effect::CellCount(counter, cells, operation, amount) => {
                let (amount, cells) = (eval.number(amount), eval.cells(cells));
                frame.mutator(engine).count_on((*counter, cells), *operation, amount, self.fuel)
            }
            Effect::Count(slot, value) => frame.state.counters[*slot] = eval.number(value),
            Effect::NextPlayer(player) => frame.vars.progress.next_player = Some(*player as u8),
            Effect::Maximise(score, _) => frame.scores.push((eval.number(score), frame.next)),
            Effect::Say(word) => {
                let hash = word
                    .bytes()
                    .fold(0usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
                self.note(frame, [3000, 0, hash], || Part::Word(word.clone()));
            }
            Effect::Announce(kind) => self.note(frame, [4000, *kind, 0], || Part::Become(*kind)),
        }
        true
    }

    pub(super) fn say_number(&self, frame: &mut Frame<B>, number: i32) {
        self.note(frame, [5000, 0, number as u32 as usize], || {
            Part::Word(number.to_string().into())
        });
    }

    fn unless_stopped<T>(
        &mut self,
        frame: &Frame<B>,
        span: Span,
        done: Result<T, Obstacle<B>>,
    ) -> Option<T> {
        let engine = self.engine;
        done.map_err(|obstacle| self.refuse(frame, span, || engine.why_stopped(&obstacle))).ok()
    }

    fn restack(&mut self, restack: &Restack, frame: &mut Frame<B>) -> bool {
        let eval = self.eval(frame);
        let count =
            restack.count.as_ref().map_or(usize::MAX, |count| eval.number(count).max(0) as usize);
        let mut from = eval.cells(&restack.from) & frame.state.occupied();
        let destination = match &restack.fate {
            Fate::Put { on, under } => Destination::Square { on: eval.cells(on), under: *under },
            Fate::Captured(captor) => {
                let is_open = |&cell: &Cell| {
                    eval.protected(B::single(cell), *captor, frame.vars.sets[SELF]).is_none()
                };
                from = B::of(from.cells().filter(is_open));
                Destination::Captured(*captor)
            }
            Fate::Removed => Destination::Removed,
        };
        let done =
            frame.mutator(self.engine).restack(from, (count, restack.from_bottom), destination);
        self.unless_stopped(frame, restack.span, done).is_some()
    }

    fn shift(
        &mut self,
        cells: B,
        dir: Dir,
        captor: Player,
        span: Span,
        frame: &mut Frame<B>,
    ) -> bool {
        let fallers = self.engine.fallers(&frame.state, cells, dir);
        let Some(fallers) = self.unless_stopped(frame, span, fallers) else { return false };
        let (eval, by) = (self.eval(frame), frame.vars.sets[SELF]);
        if let Some((victim, test)) = eval.protected(fallers, captor, by) {
            let reason = eval.why_protected(&victim, test, by);
            self.refuse(frame, span, || reason.clone());
            return false;
        }
        frame.mutator(self.engine).shift(cells, dir, (fallers, captor));
        true
    }
}
