//! A compiled program: its operations, what they refer to, and where each of its routines starts.

use std::sync::Arc;

use super::op::{Address, END, Index, Note, Num, Op, Set};
use super::passes::Flow;
use crate::bits::CellSet;
use crate::diagnostic::Span;
use crate::rules::Rules;
use crate::rules::core::{KindId, Layer, MoveRule, Player, Slot, Throw, Unit, Var};
use crate::rules::direction::{Course, Ray};

/// What a program is asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    /// Each decision, with its text and prompts.
    #[default]
    Decisions,
    /// Only where whole turns lead, so a choice can be joined to the next or put off.
    Turns,
}

#[derive(Debug, Default)]
pub struct Code {
    pub view: View,
    pub ops: Vec<Op>,
    /// By operation: the rule that it comes from.
    pub spans: Vec<Span>,
    pub registers: Registers,

    pub constants: Vec<CellSet>,
    pub rays: Vec<Vec<Ray>>,
    pub groups: Vec<Arc<[CellSet]>>,
    pub values: Vec<Arc<[i32]>>,
    pub courses: Vec<Vec<Course>>,
    pub units: Vec<Grouping>,
    pub rows: Vec<Row>,
    pub words: Vec<Arc<str>>,
    pub memos: Vec<Memo>,
    pub probes: Vec<Probe>,
    pub throws: Vec<Toss>,
    pub movers: Vec<Mover>,
    pub templates: Vec<Template>,
    pub provisos: Vec<Proviso>,

    /// By player.
    pub turns: Vec<Entries>,
    /// By end rule, and then by case.
    pub ends: Vec<Vec<Case>>,
    pub guards: Guards,
    pub attackers: Attackers,
    /// Where each of the rules' probes starts.
    pub probe_starts: Vec<Address>,
    /// By preference, and then by player.
    pub preferences: Vec<Vec<Value>>,
    /// The one value that a program was compiled for, if it was.
    pub asked: Option<Value>,
    /// Only some of the turns that can be finished may be legal.
    pub maximises: bool,
    /// Some turn may take more than one decision.
    pub has_long_turns: bool,
}

#[derive(Debug, Default)]
pub struct Registers {
    pub sets: usize,
    pub numbers: usize,
    /// How many of each are variables in use, which a copy of a frame needs.
    pub named_sets: usize,
    pub named_numbers: usize,
    /// Those that never change.
    pub fixed_sets: Vec<(Set, CellSet)>,
    pub fixed_numbers: Vec<(Num, i32)>,
}

/// A [`Unit`], with its rays in the list of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    pub unit: Unit,
    pub rays: Index,
}

/// A search for rows.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub length: u16,
    pub rays: Index,
    /// The first search for the same sort of row.
    pub same_as: Index,
    /// A lasting register for a set that has none. A row must have a square that is not in that.
    pub rowless: Option<Set>,
}

#[derive(Clone, Copy, Debug)]
pub struct Memo {
    /// The register in which its routine leaves its result.
    pub result: u16,
    /// The first memo that works out the same.
    pub same_as: Index,
}

/// A routine that leaves a number in a register, or a set.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub start: Address,
    pub result: Num,
}

/// The ways into one player's turn.
#[derive(Debug, Default)]
pub struct Entries {
    pub turn: Address,
    /// The same, after a look at whether an end rule may hold.
    pub judged: Address,
    /// The same, straight after a turn of `previous` from a position in which none did.
    pub continued: Address,
    pub previous: Player,
    /// Its first alternative is the turns that capture, and its second is all of them.
    pub compels_capture: bool,
    /// By piece to be placed before play.
    pub placements: Vec<Address>,
    /// By throw in the turn, unless an option has turned it off.
    pub throws: Vec<Option<Index>>,
}

#[derive(Debug)]
pub struct Case {
    pub test: Address,
    /// By player, if scores decide.
    pub scores: Vec<Value>,
}

/// The conditions on captures, as routines that read the victim and its captor from registers.
#[derive(Debug, Default)]
pub struct Guards {
    pub victim: Set,
    pub captor: Set,
    /// Each kind that cannot always be captured, with its condition by owner.
    pub kinds: Vec<(KindId, Vec<Address>)>,
    /// By the captor's side, if there is a rule for every capture.
    pub common: Vec<Address>,
    /// The layers of the pieces that have a condition.
    pub layers: Vec<Layer>,
    /// Some condition asks which piece captures.
    pub mind_captor: bool,
}

/// A routine that holds if a quiet move is legal, so long as it keeps off the set that this leaves in
/// `watched`, and off the lines along which `attackers` bear on that.
#[derive(Debug)]
pub struct Proviso {
    pub start: Address,
    pub watched: Set,
    pub attackers: Vec<Player>,
}

/// The ways of moving that capture.
#[derive(Debug, Default)]
pub struct Attackers {
    pub piece: Set,
    /// By player, and then by kind.
    pub movements: Vec<Vec<Vec<Movement>>>,
}

#[derive(Debug)]
pub struct Probe {
    pub index: usize,
    /// The variables that are in other registers where it is asked.
    pub renamed: Vec<(Var, Set)>,
    pub knows_captures: bool,
}

#[derive(Debug)]
pub struct Toss {
    pub throw: Throw,
    /// Where the turn comes to it, and where it goes on afterwards.
    pub before: Address,
    pub after: Address,
    /// The same for a position that must stay as it is.
    pub resumed: Address,
    /// Whether a result can come up, if not all can.
    pub until: Option<Address>,
    /// The steps after it may leave nothing to decide.
    pub may_go_straight: bool,
    /// What a player says who chooses to make it.
    pub word: Index,
}

/// The moves of one kind of piece.
#[derive(Debug)]
pub struct Mover {
    pub kind: KindId,
    pub owner: Player,
    pub side: Player,
    /// The first of the operations that fill its registers.
    pub start: Address,
    /// Where routines find the piece that they are asked about.
    pub piece: Set,
    /// How many pieces it carries, if not all, and whether that is said.
    pub portion: Option<(Value, bool)>,
    pub movements: Vec<Movement>,
    /// The first is the usual one. Two of them share a move only if they differ in its text.
    pub outcomes: Vec<Outcome>,
}

/// A [`MoveRule`], with its conditions worked out as far as they can be.
#[derive(Clone, Debug)]
pub struct Movement {
    pub rule: MoveRule,
    /// The piece touches the first, and lands within the second.
    pub from: CellSet,
    pub to: CellSet,
    pub conditions: Option<Conditions>,
}

#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    /// Says whether one piece may go this way, and fills the registers. With none, they are the same
    /// for all pieces, and are filled already.
    pub routine: Option<Address>,
    pub to: Set,
    /// What it goes through, captures, jumps and may stop on.
    pub manner: Option<[Option<Set>; 4]>,
}

/// What follows the moves that go from and to certain squares.
#[derive(Debug)]
pub struct Outcome {
    pub from: Mask,
    pub to: Mask,
    /// Only those that capture, or only those that do not.
    pub captures: Option<bool>,
    pub template: Index,
}

/// The squares that are in both.
#[derive(Debug)]
pub struct Mask<B = CellSet> {
    pub fixed: B,
    pub varying: Set,
}

/// What making a choice does.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub does: ActionKind,
    pub kind: KindId,
    pub becomes: KindId,
    pub owner: Player,
    /// Who captures.
    pub side: Player,
    /// The layers of the owner, of the kind, and of the kind that it becomes.
    pub layers: [Layer; 3],
    pub hand: Option<Slot>,
    /// The mover of a travel, or the unit of a pick.
    pub source: Index,
    /// What a pick names.
    pub var: Var,
    /// What it always adds to the move's text, and the first promotion among that.
    pub notes: Vec<Note>,
    pub promotion: Option<KindId>,
    pub next: Address,
    pub flow: Flow,
    pub proviso: Option<Index>,
    /// Two templates can give the same action in one frame only if they share a bit of this; and in
    /// two frames, only if they share a bit of that.
    pub class: u64,
    pub family: u64,
    /// Each of its moves is exactly one turn, if that leaves the royal pieces safe.
    pub is_sure: bool,
    /// It moves or adds nothing but one piece of the mover's, so pins and checks say where it is safe.
    pub heeds_pins: bool,
    /// It is legal even if it leaves a royal piece in check.
    pub ignores_check: bool,
    /// The piece has one form, and nothing is beneath it or on it.
    pub is_simple: bool,
    pub is_big: bool,
    /// It ends the turn, with nothing to keep up but the pieces and whose turn it is.
    pub is_bare: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ActionKind {
    Travel,
    Place,
    Pick,
    /// Steps that leave no choice, and have not been carried out yet.
    Idle,
    /// The turn has come to its end, or to a throw.
    #[default]
    Ended,
}

impl Template {
    /// The classes of all moves, and of all that can only end the turn.
    pub const TRAVELS: u64 = 0xFFFF << 16;
    pub const ENDINGS: u64 = u64::MAX << 32;
    pub const PICKS: u64 = 1;

    /// For a move or a placement.
    pub fn does_the_same_as(&self, other: &Template) -> bool {
        let effect = |it: &Template| (it.does, it.layers, it.hand, it.next);
        matches!(self.does, ActionKind::Travel | ActionKind::Place)
            && effect(self) == effect(other)
            && self.notes == other.notes
    }

    pub fn placing(kind: KindId) -> u64 {
        1 << (1 + kind % 15)
    }

    pub fn moving(kind: KindId) -> u64 {
        1 << (16 + kind % 16)
    }

    /// The class of the endings that have the `text`th of the different texts.
    pub fn ending(text: usize) -> u64 {
        1 << (32 + text % 32)
    }
}

impl Code {
    /// The template of a frame whose turn is over.
    pub const ENDED: Index = 0;

    /// Puts a mark wherever work on another rule may start.
    pub fn add_marks(&mut self, rules: &Rules) {
        let mut is_entered = vec![false; self.ops.len()];
        self.each_address(&mut |address| is_entered[*address as usize] = true);
        let (mut ops, mut spans, mut moved) = (Vec::new(), Vec::new(), Vec::new());
        for (place, (&op, &span)) in self.ops.iter().zip(&self.spans).enumerate() {
            // The ways of moving are written with the piece.
            let span = match op {
                Op::Travel { mover, .. } => rules.kinds[self.movers[mover as usize].kind].span,
                _ => span,
            };
            let follows_a_call = matches!(ops.last(), Some(Op::If(..) | Op::Do(_) | Op::Fork(_)));
            let is_new = is_entered[place] || follows_a_call || spans.last() != Some(&span);
            moved.push(ops.len() as Address);
            ops.extend(
                (is_new && place > END as usize).then_some(Op::Mark).into_iter().chain([op]),
            );
            spans.resize(ops.len(), span);
        }
        (self.ops, self.spans) = (ops, spans);
        self.each_address(&mut |address| *address = moved[*address as usize]);
    }

    /// Visits every address that it holds.
    pub(super) fn each_address(&mut self, visit: &mut dyn FnMut(&mut Address)) {
        let Code { ops, throws, movers, templates, turns, ends, guards, attackers, .. } = self;
        ops.iter_mut().filter_map(Op::target_mut).for_each(&mut *visit);
        for Toss { before, after, resumed, until, .. } in throws {
            [before, after, resumed].into_iter().chain(until).for_each(&mut *visit);
        }
        let mut movements: Vec<&mut Movement> =
            attackers.movements.iter_mut().flatten().flatten().collect();
        let mut values: Vec<&mut Value> = self.preferences.iter_mut().flatten().collect();
        values.extend(&mut self.asked);
        for mover in movers {
            visit(&mut mover.start);
            movements.extend(&mut mover.movements);
            values.extend(mover.portion.as_mut().map(|(value, _)| value));
        }
        for Case { test, scores } in ends.iter_mut().flatten() {
            visit(test);
            values.extend(scores);
        }
        for Entries { turn, judged, continued, placements, .. } in turns {
            [turn, judged, continued].into_iter().chain(placements).for_each(&mut *visit);
        }
        let routines = movements
            .into_iter()
            .filter_map(|movement| movement.conditions.as_mut()?.routine.as_mut());
        routines.for_each(&mut *visit);
        values.into_iter().for_each(|value| visit(&mut value.start));
        self.provisos.iter_mut().for_each(|proviso| visit(&mut proviso.start));
        templates.iter_mut().for_each(|template| visit(&mut template.next));
        guards.kinds.iter_mut().flat_map(|(_, by_owner)| by_owner).for_each(&mut *visit);
        guards.common.iter_mut().chain(&mut self.probe_starts).for_each(visit);
    }
}
