//! Collects operations, and hands out labels and registers.

use crate::bits::{Bits, CellSet};
use crate::diagnostic::Span;
use crate::engine::compiler::{
    Address, Branch, Code, END, Grouping, HOLD, Index, Num, NumberOp, Op, STOP, Set, SetOp, View,
};
use crate::limits::NAMED_NUMBERS;
use crate::rules::Rules;
use crate::rules::core::{Cells, FIRST_NAMED, Unit, VARS, Var};
use crate::rules::direction::Ray;
use crate::rules::walk::Part;

/// Every frame has a register for each fixed set and number, up to so many. The rest are loaded.
const FIXED_SETS: usize = 40;
const FIXED_NUMBERS: usize = 100;
const LASTING_SETS: u16 = 48;
/// Straight code counts its work after about so many steps.
const SPENT_TOGETHER: u32 = 100;

/// An [`Address`] that is not known yet. [`STOP`], [`HOLD`] and [`END`] are their own labels.
pub type Label = Address;

pub struct Assembler<'r> {
    pub rules: &'r Rules,
    pub code: Code,
    /// The rule that operations now come from.
    pub span: Span,
    /// The fixed sets of all the board, and of none of it.
    pub board: Set,
    pub nothing: Set,
    pub scope: Scope,
    /// The sets that the present step has worked out on every way to here.
    pub known: Vec<(Cells, Set)>,
    /// What the value that is now being emitted follows from, if it has a memo.
    pub source: Option<Cells>,
    pub sets: Bank,
    pub numbers: Bank,
    /// The registers of `known`, which stay in use to the end of the step.
    pub kept: Vec<Set>,
    labels: Vec<Address>,
    unspent: u32,
    lasting_sets: u16,
    /// The sets that have a memo, each with the part that it follows from.
    pub remembered: Vec<([Cells; 2], Index)>,
}

/// Where variables are found.
#[derive(Clone)]
pub struct Scope {
    pub sets: [Set; VARS],
    /// Within a turn, and so not in a condition on captures.
    pub knows_captures: bool,
    /// In an end rule, which alone knows how often the position has occurred.
    pub is_judging: bool,
}

/// The registers of one type.
pub struct Bank {
    count: u16,
    free: Vec<u16>,
    taken: Vec<u16>,
}

/// The registers that were in use at some point.
#[derive(Clone, Copy)]
pub struct Mark(usize, usize);

impl Bank {
    fn new(variables: usize) -> Self {
        Bank { count: variables as u16, free: Vec::new(), taken: Vec::new() }
    }

    /// One that nothing else has used, or will.
    pub fn reserve(&mut self) -> u16 {
        self.count += 1;
        self.count - 1
    }

    /// One that is in use until it is given back.
    pub fn borrow(&mut self) -> u16 {
        self.free.pop().unwrap_or_else(|| self.reserve())
    }

    /// One that is in use until an earlier mark is released.
    pub fn take(&mut self) -> u16 {
        let register = self.borrow();
        self.taken.push(register);
        register
    }

    fn release(&mut self, mark: usize) {
        self.free.extend(self.taken.drain(mark..).rev());
    }
}

/// The place of `item` in `list`, to which it is added if it is new.
pub fn intern<T: PartialEq>(list: &mut Vec<T>, item: T) -> Index {
    // Repeats lie close together, and a long search would take long.
    let recent = list.iter().rev().take(200).position(|other| *other == item);
    let back = recent.unwrap_or_else(|| {
        list.push(item);
        0
    });
    (list.len() - 1 - back) as Index
}

impl<'r> Assembler<'r> {
    pub fn new(rules: &'r Rules, view: View) -> Self {
        let mut assembler = Assembler {
            rules,
            code: Code { view, ..Code::default() },
            span: Span::default(),
            board: 0,
            nothing: 0,
            scope: Scope {
                sets: std::array::from_fn(|var| var as Set),
                knows_captures: true,
                is_judging: false,
            },
            known: Vec::new(),
            source: None,
            sets: Bank::new(VARS),
            numbers: Bank::new(NAMED_NUMBERS),
            kept: Vec::new(),
            labels: vec![STOP, HOLD, END],
            unspent: 0,
            lasting_sets: 0,
            remembered: Vec::new(),
        };
        [Op::Stop, Op::Hold, Op::End].into_iter().for_each(|op| assembler.emit(op));
        assembler.board = assembler.fixed_set(rules.board.cells);
        assembler.nothing = assembler.fixed_set(CellSet::EMPTY);
        assembler.code.registers.named_sets = FIRST_NAMED;
        assembler
    }

    pub fn emit(&mut self, op: Op) {
        if self.unspent >= SPENT_TOGETHER && !matches!(op, Op::Spend(_)) {
            self.spend();
        }
        self.code.ops.push(op);
        self.code.spans.push(self.span);
        if !matches!(op, Op::Spend(_)) {
            self.unspent += op.work() * self.rules.board.span().div_ceil(64) as u32;
        }
    }

    /// Counts the work of the operations since the last time.
    pub fn spend(&mut self) {
        let work = std::mem::take(&mut self.unspent) + 1;
        self.emit(Op::Spend(work));
    }

    /// Emits operations that seldom run, and so count their own work.
    pub fn apart<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let (unspent, result) = (std::mem::take(&mut self.unspent), emit(self));
        self.unspent = unspent;
        result
    }

    /// What follows does not run after what came before.
    pub fn begin(&mut self) {
        self.unspent = 0;
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(Address::MAX);
        self.labels.len() as Label - 1
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label as usize] = self.code.ops.len() as Address;
    }

    pub fn is_bound(&self, label: Label) -> bool {
        self.labels[label as usize] != Address::MAX
    }

    /// A label for the next operation.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(match label {
            STOP => Op::Stop,
            HOLD => Op::Hold,
            END => Op::End,
            _ => Op::Jump(label),
        })
    }

    pub fn skip_if_empty(&mut self, set: Set, to: Label) {
        self.emit(Op::IfMeets { left: set, right: set, branch: Branch { when: false, to } })
    }

    pub fn mark(&self) -> Mark {
        Mark(self.sets.taken.len(), self.numbers.taken.len())
    }

    pub fn release(&mut self, mark: Mark) {
        self.sets.release(mark.0);
        self.numbers.release(mark.1);
    }

    /// Emits one step or routine, which leaves nothing in registers for the next.
    pub fn step<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, known, kept) = (self.mark(), std::mem::take(&mut self.known), self.kept.len());
        let result = emit(self);
        self.release(mark);
        self.sets.free.extend(self.kept.drain(kept..));
        self.known = known;
        result
    }

    /// Emits operations that may be skipped.
    pub fn perhaps<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.known.len();
        let result = emit(self);
        self.known.truncate(known);
        result
    }

    /// Emits operations that find `var` in another register.
    pub fn naming<T>(&mut self, var: Var, set: Set, emit: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, known) =
            (std::mem::replace(&mut self.scope.sets[var], set), self.known.clone());
        let mentions = |cells| crate::engine::compiler::passes::mentions(Part::Cells(cells), var);
        self.known = known.iter().filter(|(cells, _)| !mentions(cells)).cloned().collect();
        let result = emit(self);
        (self.scope.sets[var], self.known) = (outer, known);
        result
    }

    /// No later operation uses the registers that have been used so far.
    pub fn set_registers_aside(&mut self) {
        self.sets.free.clear();
        self.numbers.free.clear();
    }

    pub fn fixed_set(&mut self, set: CellSet) -> Set {
        let (set, fixed) = (set & self.rules.board.cells, &mut self.code.registers.fixed_sets);
        if let Some(&(register, _)) = fixed.iter().find(|(_, other)| *other == set) {
            return register;
        }
        if fixed.len() < FIXED_SETS {
            fixed.push((self.sets.reserve(), set));
            return fixed[fixed.len() - 1].0;
        }
        let (to, constant) = (self.sets.take(), intern(&mut self.code.constants, set));
        self.emit(Op::Set(to, SetOp::Load { constant }));
        to
    }

    /// The first of some registers in a row that keep their sets from one position to the next, if
    /// there are any to spare. They start empty, and nothing depends on which position they are from.
    pub fn lasting(&mut self, count: u16) -> Option<Set> {
        self.lasting_sets += count;
        let first = (self.lasting_sets <= LASTING_SETS).then_some(self.sets.count);
        self.lasting_sets = self.lasting_sets.min(LASTING_SETS);
        first.inspect(|_| self.sets.count += count)
    }

    pub fn fixed_number(&mut self, value: i32) -> Num {
        let fixed = &mut self.code.registers.fixed_numbers;
        if let Some(&(register, _)) = fixed.iter().find(|(_, other)| *other == value) {
            return register;
        }
        if fixed.len() < FIXED_NUMBERS {
            fixed.push((self.numbers.reserve(), value));
            return fixed[fixed.len() - 1].0;
        }
        let to = self.numbers.take();
        self.emit(Op::Number(to, NumberOp::Load(value)));
        to
    }

    pub fn rays(&mut self, rays: &[Ray]) -> Index {
        intern(&mut self.code.rays, rays.to_vec())
    }

    pub fn unit(&mut self, unit: &Unit) -> Index {
        let rays = self.rays(if let Unit::Group(rays) = unit { rays } else { &[] });
        intern(&mut self.code.units, Grouping { unit: unit.clone(), rays })
    }

    /// The program, with an address in place of each label.
    pub fn finish(self) -> Code {
        let Assembler { mut code, labels, sets, numbers, .. } = self;
        (code.registers.sets, code.registers.numbers) = (sets.count.into(), numbers.count.into());
        // What would only jump on goes straight there.
        let resolve = |label: Label| {
            let onward = |&address: &Address| match code.ops[address as usize] {
                Op::Jump(label) => Some(labels[label as usize]),
                Op::End if address != END => Some(END),
                _ => None,
            };
            std::iter::successors(Some(labels[label as usize]), onward)
                .take(8)
                .last()
                .unwrap_or(STOP)
        };
        let bound =
            |label| if labels[label as usize] == Address::MAX { STOP } else { resolve(label) };
        let addresses: Vec<Address> = (0..labels.len() as Label).map(bound).collect();
        code.each_address(&mut |label| *label = addresses[*label as usize]);
        code
    }
}
