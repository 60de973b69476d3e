//! Lays out the steps of turns, and the ways in which they branch.
//!
//! A step is emitted for a frame that it may change, or for one that other branches share. Those that
//! only test and offer run one after another in the shared frame, and the rest in copies.

use rustc_hash::FxHashMap;

use super::assembler::{Assembler, Label};
use crate::diagnostic::Span;
use crate::engine::compiler::passes::{Proviso, Splitter};
use crate::engine::compiler::{
    ActionKind, Branch, END, Fork, Index, Note, Op, STOP, Template, Toss, View,
};
use crate::engine::numbering::throw_word;
use crate::engine::program::{Op as Step, Pc};
use crate::rules::core::{Cells, Player, Test, Throw, Unit};

/// Branches within branches are written out in place only so deep.
const NESTING: u32 = 40;
/// The most steps that are looked through, to put them off.
const PUT_OFF: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Frame {
    Owned,
    Shared,
}

pub struct Steps<'r, 'p> {
    pub assembler: Assembler<'r>,
    pub splitter: Splitter<'p>,
    /// Whose turn is being laid out, if it is a turn.
    pub mover: Option<Player>,
    pub span: Span,
    labels: FxHashMap<(Pc, Frame), Label>,
    waiting: Vec<(Pc, Frame)>,
    pub throws: FxHashMap<Pc, Index>,
    /// The different notes that steps which are put off have.
    idle_notes: Vec<Vec<Note>>,
    /// Those that templates refer to, each with its turn.
    pub provisos: Vec<(Proviso, Span)>,
}

impl<'r, 'p> Steps<'r, 'p> {
    pub fn new(assembler: Assembler<'r>, splitter: Splitter<'p>) -> Self {
        let (mover, span, labels, waiting, throws, idle_notes, provisos) = Default::default();
        Steps { assembler, splitter, mover, span, labels, waiting, throws, idle_notes, provisos }
    }

    /// Emits the start of a turn, in a frame that must stay as it is.
    pub fn enter(&mut self, pc: Pc) {
        self.assembler.span = self.span;
        if self.splitter.flows[pc].changes_first {
            self.assembler.emit(Op::Fork(Fork::Copy { is_root: true }));
            self.lay(pc, Frame::Owned)
        } else {
            self.lay(pc, Frame::Shared)
        }
    }

    /// Where the steps from `pc` on start, for a frame that they may change.
    pub fn owned(&mut self, pc: Pc) -> Label {
        self.label(pc, Frame::Owned)
    }

    /// Emits all that has been referred to.
    pub fn finish(&mut self) {
        while let Some((pc, frame)) = self.waiting.pop() {
            if !self.assembler.is_bound(self.labels[&(pc, frame)]) {
                self.assembler.begin();
                self.lay(pc, frame);
            }
        }
    }

    fn label(&mut self, pc: Pc, frame: Frame) -> Label {
        let frame = if self.forks(pc) { Frame::Shared } else { frame };
        if frame == Frame::Owned && matches!(self.splitter.program[pc], Step::End) {
            return END;
        }
        *self.labels.entry((pc, frame)).or_insert_with(|| {
            self.waiting.push((pc, frame));
            self.assembler.label()
        })
    }

    /// Whether a step leaves its frame as it is for good.
    fn forks(&self, pc: Pc) -> bool {
        self.splitter.flows[pc].forks
            && !matches!(
                self.splitter.program[pc],
                Step::If(..) | Step::Require(..) | Step::Do(..) | Step::Throw(..)
            )
    }

    /// Emits the steps from `pc` on, up to one that is there already.
    fn lay(&mut self, mut pc: Pc, frame: Frame) {
        let program = self.splitter.program;
        loop {
            let label = self.label(pc, frame);
            if self.assembler.is_bound(label) {
                return self.assembler.jump(label);
            }
            self.assembler.bind(label);
            self.assembler.span = self.span_of(pc);
            if frame == Frame::Shared || self.forks(pc) {
                self.in_shared(pc, STOP, 0);
                return self.assembler.jump(STOP);
            }
            pc = match &program[pc] {
                Step::Require(test, .., next) => {
                    self.unless(test, STOP);
                    *next
                }
                Step::If(cases, otherwise) => {
                    self.count_if_loop(pc);
                    let Some(((last, then), earlier)) = cases.split_last() else {
                        pc = *otherwise;
                        continue;
                    };
                    for (test, case) in earlier {
                        let to = self.owned(*case);
                        self.assembler.step(|it| it.test(test, Branch { when: true, to }));
                    }
                    let otherwise = self.owned(*otherwise);
                    self.unless(last, otherwise);
                    *then
                }
                Step::Do(effect, next) => {
                    self.assembler.step(|it| it.effect(effect));
                    *next
                }
                Step::Throw(throw, next) => return self.throw(pc, throw, *next),
                Step::Done => return self.assembler.emit(Op::Fork(Fork::EndPlacing)),
                Step::End
                | Step::Either(_)
                | Step::FirstOf(_)
                | Step::Repeat { .. }
                | Step::Choose(..)
                | Step::Imply(..)
                | Step::ImplyNumber(..) => unreachable!("these have a label, or fork"),
            };
        }
    }

    fn span_of(&self, pc: Pc) -> Span {
        self.splitter.program.span(pc).unwrap_or(self.span)
    }

    fn unless(&mut self, test: &Test, to: Label) {
        self.assembler.step(|it| it.test(test, Branch { when: false, to }));
    }

    /// Steps lead to earlier places in the program, but for the first of a loop.
    fn count_if_loop(&mut self, pc: Pc) {
        if self.splitter.program[pc].followers().iter().any(|&next| next >= pc) {
            self.assembler.emit(Op::Spend(self.splitter.program.loop_length(pc)));
        }
    }

    /// Emits a branch that leaves its frame as it is, and then goes on with the next operation,
    /// which is at `then`.
    fn branch(&mut self, pc: Pc, then: Label, depth: u32) {
        let is_shared = self.splitter.flows.ways_in[pc as usize] > 1 || depth > NESTING;
        let changes =
            matches!(self.splitter.program[pc], Step::Do(..) | Step::End | Step::Throw(..));
        if is_shared && !changes && !self.may_put_off(pc) {
            let label = self.label(pc, Frame::Shared);
            self.come_back_to(then);
            return self.assembler.jump(label);
        }
        self.in_shared(pc, then, depth + 1)
    }

    fn come_back_to(&mut self, then: Label) {
        if then != STOP {
            self.assembler.emit(Op::Fork(Fork::Or(then)));
        }
    }

    fn in_shared(&mut self, pc: Pc, then: Label, depth: u32) {
        let program = self.splitter.program;
        self.assembler.span = self.span_of(pc);
        match &program[pc] {
            _ if self.put_off(pc) => {}
            Step::Require(test, .., next) => {
                self.unless(test, then);
                self.branch(*next, then, depth)
            }
            Step::If(cases, otherwise) => {
                self.count_if_loop(pc);
                for (test, case) in cases {
                    let next = self.assembler.label();
                    self.assembler.span = self.span_of(pc);
                    self.unless(test, next);
                    self.branch(*case, then, depth);
                    self.assembler.jump(then);
                    self.assembler.bind(next);
                    if *test == Test::Const(true) {
                        return;
                    }
                }
                self.branch(*otherwise, then, depth)
            }
            Step::Either(_) | Step::Repeat { .. } => {
                self.count_if_loop(pc);
                let mut alternatives = program[pc].followers();
                // Turns that read alike are numbered in this order, so it must be the specification's.
                if matches!(program[pc], Step::Repeat { exit, .. } if self.decides_first(exit)) {
                    alternatives.reverse();
                }
                for (place, &alternative) in alternatives.iter().enumerate() {
                    let is_last = place + 1 == alternatives.len();
                    let next = if is_last { then } else { self.assembler.label() };
                    self.branch(alternative, next, depth);
                    if !is_last {
                        self.assembler.bind(next);
                    }
                }
            }
            Step::FirstOf(alternatives) => {
                self.come_back_to(then);
                for (place, &alternative) in alternatives.iter().enumerate() {
                    let next = self.assembler.label();
                    if place + 1 < alternatives.len() {
                        self.assembler.emit(Op::Fork(Fork::Otherwise(next)));
                    }
                    self.branch(alternative, STOP, depth);
                    self.assembler.jump(STOP);
                    self.assembler.bind(next);
                }
            }
            Step::Choose(chooser, next) => self.choice(pc, chooser, *next),
            Step::Imply(choose, next) => {
                self.come_back_to(then);
                self.assembler.step(|it| {
                    let of = it.set(&parts_of(&choose.from, &choose.unit));
                    let (var, unit) = (it.variable(choose.var), it.unit(&choose.unit));
                    it.emit(Op::Fork(Fork::EachPart { var, of, unit }));
                });
                self.go_on_owned(*next)
            }
            Step::ImplyNumber(var, bounds, _, next) => {
                self.come_back_to(then);
                self.assembler.step(|it| {
                    let (low, high) = (it.number(&bounds[0]), it.number(&bounds[1]));
                    let var = it.number_variable(*var);
                    it.emit(Op::Fork(Fork::EachNumber { var, low, high }));
                });
                self.go_on_owned(*next)
            }
            Step::Do(..) | Step::Throw(..) | Step::End | Step::Done => {
                self.come_back_to(then);
                self.assembler.emit(Op::Fork(Fork::Copy { is_root: false }));
                self.go_on_owned(pc)
            }
        }
    }

    /// Whether some steps come to a choice or an alternative before the end of the turn, unless they
    /// go round a `repeat`.
    fn decides_first(&self, mut pc: Pc) -> bool {
        loop {
            pc = match self.splitter.program[pc] {
                Step::Repeat { exit: next, .. } | Step::Do(_, next) | Step::Require(.., next) => {
                    next
                }
                _ => return !self.splitter.flows[pc].may_go_straight,
            }
        }
    }

    fn go_on_owned(&mut self, pc: Pc) {
        let label = self.owned(pc);
        self.assembler.jump(label)
    }

    fn may_put_off(&mut self, pc: Pc) -> bool {
        self.fixed_notes(pc).is_some()
    }

    /// Offers steps that leave no choice without carrying them out, if that can be done.
    fn put_off(&mut self, pc: Pc) -> bool {
        let Some(notes) = self.fixed_notes(pc) else { return false };
        let place = self.idle_notes.iter().take(1000).position(|known| *known == notes);
        let class = Template::ending(place.unwrap_or(self.idle_notes.len()));
        self.idle_notes.extend(place.is_none().then_some(notes));
        let template = Template { does: ActionKind::Idle, class, ..Template::default() };
        let template = self.add_template(template, pc);
        self.assembler.emit(Op::Idle { template });
        true
    }

    /// All that some steps add to the move's text, if they leave no choice and always add the same.
    fn fixed_notes(&mut self, mut pc: Pc) -> Option<Vec<Note>> {
        let Splitter { program, flows, view, .. } = self.splitter;
        if view != View::Turns || flows[pc].forks {
            return None;
        }
        let mut notes = Vec::new();
        for _ in 0..PUT_OFF {
            match &program[pc] {
                _ if !flows[pc].notes => return Some(notes),
                Step::Do(crate::rules::core::Effect::SayNumber(_), _) => break,
                Step::Do(effect, next) => {
                    notes.extend(self.assembler.note(effect));
                    pc = *next;
                }
                Step::Require(.., next) => pc = *next,
                _ => break,
            }
        }
        None
    }

    fn throw(&mut self, pc: Pc, throw: &Throw, next: Pc) {
        let (before, after) = (self.owned(pc), self.owned(next));
        let index = self.assembler.code.throws.len() as Index;
        self.assembler.emit(Op::Fork(Fork::Throw { throw: index }));
        let until =
            (throw.until != Test::Const(true)).then(|| self.assembler.condition(&throw.until));
        let resumed = self.assembler.here();
        if self.splitter.flows[next].changes_first {
            self.assembler.emit(Op::Fork(Fork::Copy { is_root: true }));
            self.assembler.jump(after);
        } else {
            let label = self.label(next, Frame::Shared);
            self.assembler.jump(label);
        }
        let copied = self.assembler.here();
        self.assembler.emit(Op::Fork(Fork::Copy { is_root: true }));
        self.assembler.jump(before);
        let registers = &mut self.assembler.code.registers;
        registers.named_sets = registers.named_sets.max(throw.named.0);
        registers.named_numbers = registers.named_numbers.max(throw.named.1);
        let may_go_straight = self.splitter.flows[next].may_go_straight;
        let word = throw_word(&self.assembler.rules.dice[throw.dice]).into();
        let (word, throw) = (self.assembler.word(&word), throw.clone());
        let toss = Toss { throw, before: copied, after, resumed, until, may_go_straight, word };
        self.assembler.code.throws.push(toss);
        self.throws.insert(pc, index);
    }
}

/// The set whose parts are chosen from.
pub fn parts_of(from: &Cells, unit: &Unit) -> Cells {
    if *unit == Unit::Piece { Cells::Whole(Box::new(from.clone())) } else { from.clone() }
}
