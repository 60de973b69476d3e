//! The operations that change a frame.

use super::frame::Frame;
use super::machine::Machine;
use crate::decision::{Halt, mix};
use crate::engine::Width;
use crate::engine::compiler::{Change, Fate, Note, Set, View};
use crate::engine::mutator::Destination;
use crate::limits;
use crate::rules::core::SELF;

impl<B: Width> Machine<'_, B> {
    /// Whether the turn can go on.
    #[inline(never)]
    pub(super) fn change(&self, frame: &mut Frame<B>, change: &Change) -> bool {
        let engine = self.engine;
        frame.is_begun = true;
        let set = |register: Set| frame.sets[usize::from(register)];
        let number = |register| frame.numbers[usize::from(register)];
        match *change {
            Change::Capture { of, captor } => {
                let (victims, by) = (engine.whole(&frame.state, set(of)), frame.sets[SELF]);
                let victims = victims & !self.protected(frame, victims, captor.into(), by);
                frame.mutator(engine).capture(victims, captor.into());
            }
            Change::Remove(of) => {
                let of = set(of);
                frame.mutator(engine).remove(of)
            }
            Change::Convert { of, owner } => {
                let of = set(of);
                frame.mutator(engine).convert(of, owner.into())
            }
            Change::Kind { of, kind } => {
                let of = set(of);
                frame.mutator(engine).change(of, kind.into())
            }
            Change::Fill { on, kind, owner } => {
                let on = set(on);
                frame.mutator(engine).fill(on, kind.into(), owner.into())
            }
            Change::Relocate { piece, on } => {
                let (piece, on) = (set(piece), set(on));
                return frame.mutator(engine).relocate(piece, on).is_ok();
            }
            Change::Restack { from, count, from_bottom, fate } => {
                let (mut from, count) = (set(from) & frame.state.occupied(), number(count).max(0));
                let destination = match fate {
                    Fate::Put { on, under } => Destination::Square { on: set(on), under },
                    Fate::Captured(captor) => {
                        from &= !self.protected(frame, from, captor.into(), frame.sets[SELF]);
                        Destination::Captured(captor.into())
                    }
                    Fate::Removed => Destination::Removed,
                };
                let part = (count as usize, from_bottom);
                return frame.mutator(engine).restack(from, part, destination).is_ok();
            }
            Change::Shift { of, captor, dir } => {
                let (of, captor, by) = (set(of), captor.into(), frame.sets[SELF]);
                let Ok(fallers) = engine.fallers(&frame.state, of, dir as _) else { return false };
                if self.protected(frame, fallers, captor, by).any() {
                    return false;
                }
                frame.mutator(engine).shift(of, dir as _, (fallers, captor));
            }
            Change::CellCount { on, counter, operation, amount } => {
                let (on, amount) = ((counter.into(), set(on)), number(amount));
                frame.mutator(engine).count_on(on, operation, amount, self.fuel)
            }
            Change::Follow { var, follows } => {
                let following = &mut frame.progress.following;
                *following = *following & !(1 << var) | u16::from(follows) << var
            }
            Change::NextPlayer(player) => frame.progress.next_player = Some(player),
            Change::Maximise(score) => {
                let score = number(score);
                frame.scores.push(score)
            }
            Change::Note(note) => self.note(frame, note),
            Change::SayNumber(said) => self.note(frame, Note::Number(number(said))),
            Change::Ask { word } => frame.trace.prompt = Some(word),
        }
        true
    }

    /// Adds to the move's text.
    pub(super) fn note(&self, frame: &mut Frame<B>, note: Note) {
        let identity = match note {
            Note::Word(word) => 1 << 32 | u64::from(word),
            Note::Number(number) => 2 << 32 | u64::from(number as u32),
            Note::Become(kind) => 3 << 32 | u64::from(kind),
        };
        let trace = &mut frame.trace;
        trace.signature = mix(trace.signature, identity);
        if self.code().view == View::Decisions {
            frame.notes.push(note);
            trace.word_prompt = trace.word_prompt.or(trace.prompt.take());
        }
    }

    /// Ends the turn, and returns whether that is legal.
    #[inline(never)]
    pub(super) fn end(&self, frame: &mut Frame<B>) -> bool {
        let mover = frame.state.mover();
        self.mark_end(frame);
        self.bound_stacks(frame);
        frame.mutator(self.engine).end_turn();
        frame.is_begun = true;
        self.is_reckless || !self.in_check(frame, mover)
    }

    #[inline(always)]
    pub(super) fn bound_stacks(&self, frame: &Frame<B>) {
        if frame.state.buried().len() > limits::BURIED {
            let span = self.engine.rules.players[frame.state.mover()].turn_span;
            self.fuel.stop(Halt::Overflow(span, limits::BURIED as i32));
        }
    }
}
