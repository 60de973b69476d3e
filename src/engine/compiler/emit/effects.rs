//! The operations of the steps that leave no choice.

use super::assembler::Assembler;
use crate::engine::compiler::{Change, Fate, Note, Op};
use crate::rules::core::{self, Arithmetic, Effect, Number};

impl Assembler<'_> {
    pub fn effect(&mut self, effect: &Effect) {
        let change = match effect {
            Effect::Bind(var, cells) => {
                let to = self.variable(*var);
                return self.set_to(to, cells);
            }
            Effect::BindNumber(var, number) => {
                let to = self.number_variable(*var);
                return self.number_to(to, number);
            }
            Effect::Count(slot, number) => {
                let from = self.number(number);
                return self.emit(Op::SetCounter { slot: *slot as u32, from });
            }
            Effect::Capture(cells, captor) => {
                Change::Capture { of: self.set(cells), captor: *captor as u8 }
            }
            Effect::Remove(cells) => Change::Remove(self.set(cells)),
            Effect::Convert(cells, owner) => {
                Change::Convert { of: self.set(cells), owner: *owner as u8 }
            }
            Effect::Change(cells, kind) => Change::Kind { of: self.set(cells), kind: *kind as u8 },
            Effect::Fill(cells, kind, owner) => {
                Change::Fill { on: self.set(cells), kind: *kind as u8, owner: *owner as u8 }
            }
            Effect::Relocate(piece, on, _) => {
                Change::Relocate { piece: self.set(piece), on: self.set(on) }
            }
            Effect::Restack(restack) => Change::Restack {
                from: self.set(&restack.from),
                count: self.number(restack.count.as_ref().unwrap_or(&Number::Const(i32::MAX))),
                from_bottom: restack.from_bottom,
                fate: match &restack.fate {
                    core::Fate::Put { on, under } => Fate::Put { on: self.set(on), under: *under },
                    core::Fate::Captured(captor) => Fate::Captured(*captor as u8),
                    core::Fate::Removed => Fate::Removed,
                },
            },
            Effect::Shift(cells, dir, captor, _) => {
                Change::Shift { of: self.set(cells), captor: *captor as u8, dir: *dir as u32 }
            }
            Effect::CellCount(counter, cells, operation, amount) => {
                let (on, next) = (self.set(cells), self.label());
                if (*operation, amount) == (Some(Arithmetic::Add), &Number::Const(1))
                    && !self.rules.cell_counters[*counter].is_on_pieces
                {
                    let layers = &self.rules.layers.digits[*counter];
                    let digits = [layers.start as u16, layers.end as u16];
                    self.emit(Op::Increment { on, digits, next });
                }
                let (counter, operation, amount) =
                    (*counter as u8, *operation, self.number(amount));
                self.emit(Op::Do(Change::CellCount { on, counter, operation, amount }));
                return self.bind(next);
            }
            Effect::Follow(var, follows) => {
                Change::Follow { var: self.variable(*var) as u8, follows: *follows }
            }
            Effect::NextPlayer(player) => Change::NextPlayer(*player as u8),
            Effect::Maximise(score, _) => {
                self.code.maximises = true;
                Change::Maximise(self.number(score))
            }
            Effect::SayNumber(number) => Change::SayNumber(self.number(number)),
            Effect::Mark(_) => return,
            Effect::Ask(prompt) => Change::Ask { word: self.word(prompt) },
            Effect::Say(_) | Effect::Announce(_) => {
                let Some(note) = self.note(effect) else { return };
                Change::Note(note)
            }
        };
        self.emit(Op::Do(change))
    }

    /// What a step adds to the move's text, if that is always the same.
    pub fn note(&mut self, effect: &Effect) -> Option<Note> {
        if let Effect::Announce(kind) = effect {
            return Some(Note::Become(*kind as u8));
        }
        if let Effect::Say(word) = effect { Some(Note::Word(self.word(word))) } else { None }
    }

    /// Equal words have one index, since notes are compared by that.
    pub fn word(&mut self, word: &std::sync::Arc<str>) -> u32 {
        let words = &mut self.code.words;
        let known = words.iter().position(|known| known == word);
        words.extend(known.is_none().then(|| word.clone()));
        known.unwrap_or(words.len() - 1) as u32
    }
}
