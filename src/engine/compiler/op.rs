//! The operations of a compiled program.

use crate::primitives::{Axis, Comparison, Novelty};
use crate::rules::core::Arithmetic;

/// A register that holds a set. A turn's variables are the first.
pub type Set = u16;
/// A register that holds a number. A turn's variables are the first.
pub type Num = u16;
/// A place among the operations.
pub type Address = u32;
/// A place in one of the lists of [`Code`](super::Code), which the field is named after.
pub type Index = u32;

pub const STOP: Address = 0;
pub const HOLD: Address = 1;
pub const END: Address = 2;

/// Where to go if a test comes out as `when`.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub when: bool,
    pub to: Address,
}

/// The commonest operations are here, and the rest in groups that are run out of line.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// Ends a branch of a turn, or a routine whose test fails.
    Stop,
    /// Ends a routine whose test holds.
    Hold,
    /// Ends the turn, if it leaves no royal piece in check.
    End,
    Jump(Address),
    /// Counts work. Every loop has one.
    Spend(u32),
    /// An end rule may hold.
    MayEnd,
    /// Shows its span on the gauge, in a program that is being profiled.
    Mark,

    Copy {
        to: Set,
        from: Set,
    },
    Layers {
        to: Set,
        layers: [u16; 2],
        mask: Set,
    },
    And {
        to: Set,
        left: Set,
        right: Set,
    },
    Or {
        to: Set,
        left: Set,
        right: Set,
    },
    Minus {
        to: Set,
        left: Set,
        right: Set,
    },
    /// One step along each of some rays.
    Step {
        to: Set,
        from: Set,
        rays: Index,
    },
    /// A set that follows from one other, and is seldom worked out twice.
    Recall {
        to: Set,
        from: Set,
        memo: Index,
        next: Address,
    },
    Set(Set, SetOp),

    CopyNumber {
        to: Num,
        from: Num,
    },
    Counter {
        to: Num,
        slot: u32,
    },
    Count {
        to: Num,
        of: Set,
    },
    Arithmetic {
        to: Num,
        operation: Arithmetic,
        left: Num,
        right: Num,
    },
    RecallNumber {
        to: Num,
        from: Set,
        memo: Index,
        next: Address,
    },
    Number(Num, NumberOp),

    /// Whether the number of squares in two layers and a mask is `least`, or up to `spread` more.
    IfLayers {
        layers: [u16; 2],
        mask: Set,
        least: u16,
        spread: u16,
        branch: Branch,
    },
    IfMeets {
        left: Set,
        right: Set,
        branch: Branch,
    },
    IfWithin {
        left: Set,
        right: Set,
        branch: Branch,
    },
    IfCompares {
        comparison: Comparison,
        left: Num,
        right: Num,
        branch: Branch,
    },
    IfRow {
        of: Set,
        row: Index,
        branch: Branch,
    },
    IfRepeated {
        times: u16,
        streak: Option<u16>,
        branch: Branch,
    },
    If(Question, Branch),
    /// Takes the next part of `of` out of `rest`.
    NextPart {
        part: Set,
        rest: Set,
        of: Set,
        unit: Index,
        done: Address,
    },

    SetCounter {
        slot: u32,
        from: Num,
    },
    /// Adds one to the numbers that some layers hold on some squares, and goes on at `next`. Near
    /// their limit it leaves that to the operation after it.
    Increment {
        on: Set,
        digits: [u16; 2],
        next: Address,
    },
    Do(Change),

    /// Offers the moves of one kind of piece.
    Travel {
        layers: [u16; 2],
        among: Set,
        mover: Index,
    },
    Place {
        on: Set,
        onto: Set,
        template: Index,
    },
    Pick {
        from: Set,
        template: Index,
    },
    /// Offers steps that leave no choice, to be carried out only if they are wanted.
    Idle {
        template: Index,
    },

    Fork(Fork),
}

#[derive(Clone, Copy, Debug)]
pub enum SetOp {
    Load {
        constant: Index,
    },
    Whole(Set),
    Reach {
        from: Set,
        through: Set,
        rays: Index,
    },
    /// It may stop as soon as it meets `goal`.
    Flood {
        from: Set,
        through: Set,
        goal: Set,
        rays: Index,
        /// Three lasting registers, for its last start, way and result.
        last: Option<Set>,
    },
    Flanked {
        victims: Set,
        near: Set,
        far: Set,
        rays: Index,
    },
    Flanking {
        victims: Set,
        far: Set,
        rays: Index,
    },
    Rows {
        of: Set,
        row: Index,
    },
    Gaps {
        of: Set,
        length: u16,
        rays: Index,
    },
    Crowded {
        of: Set,
        least: u16,
        rays: Index,
    },
    Spread {
        of: Set,
        groups: Index,
    },
    Ahead {
        from: Set,
        through: Set,
        steps: Option<Num>,
        courses: Index,
    },
    Counted {
        counter: u8,
    },
    Nth {
        place: Num,
        groups: Index,
    },
    First {
        of: Set,
        unit: Index,
    },
    /// With `all_or_none`, it may stop at the first square of `care` that is not attacked.
    Attacked {
        player: u8,
        care: Set,
        all_or_none: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum NumberOp {
    Load(i32),
    Pieces(Set),
    /// It stops counting at `most`.
    Groups {
        of: Set,
        most: u16,
        rays: Index,
    },
    Captures,
    Extreme {
        of: Set,
        highest: bool,
        axis: Axis,
    },
    CellCount {
        of: Set,
        counter: u8,
    },
    Attribute {
        of: Set,
        values: Index,
    },
    Stacked {
        of: Set,
        owners: u16,
        kinds: [u32; 2],
    },
    Nth {
        place: Num,
        values: Index,
    },
    Index {
        of: Set,
        groups: Index,
    },
    Distance {
        from: Set,
        goal: Set,
        through: Set,
        rays: Index,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Question {
    ToMove(u8),
    LastMover(u8),
    Adjudicates,
    Stuck(u8),
    InCheck(u8),
    SafeOn { squares: Set, piece: Set },
    Can { probe: Index },
    Novel(Novelty),
    Hypothetical,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Capture { of: Set, captor: u8 },
    Remove(Set),
    Convert { of: Set, owner: u8 },
    Kind { of: Set, kind: u8 },
    Fill { on: Set, kind: u8, owner: u8 },
    Relocate { piece: Set, on: Set },
    Restack { from: Set, count: Num, from_bottom: bool, fate: Fate },
    Shift { of: Set, captor: u8, dir: u32 },
    CellCount { on: Set, counter: u8, operation: Option<Arithmetic>, amount: Num },
    Follow { var: u8, follows: bool },
    NextPlayer(u8),
    Maximise(Num),
    Note(Note),
    SayNumber(Num),
    Ask { word: Index },
}

#[derive(Clone, Copy, Debug)]
pub enum Fate {
    Put { on: Set, under: bool },
    Captured(u8),
    Removed,
}

/// What a step adds to the move's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    Word(Index),
    Number(i32),
    Become(u8),
}

/// What takes more than one frame. A frame that a branch has started from is never changed again.
#[derive(Clone, Copy, Debug)]
pub enum Fork {
    /// When all that follows has stopped, goes on there.
    Or(Address),
    /// The same, but only if nothing that follows can finish the turn.
    Otherwise(Address),
    /// Goes on in a copy. With `is_root`, the rules have not branched yet.
    Copy {
        is_root: bool,
    },
    /// Goes on in a copy for each part of a set.
    EachPart {
        var: Set,
        of: Set,
        unit: Index,
    },
    EachNumber {
        var: Num,
        low: Num,
        high: Num,
    },
    /// Stops the turn at a throw.
    Throw {
        throw: Index,
    },
    /// Ends a turn in which a piece was placed before play.
    EndPlacing,
}

impl Op {
    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Op::Jump(to)
            | Op::Recall { next: to, .. }
            | Op::Increment { next: to, .. }
            | Op::RecallNumber { next: to, .. }
            | Op::NextPart { done: to, .. }
            | Op::Fork(Fork::Or(to) | Fork::Otherwise(to)) => Some(to),
            Op::IfLayers { branch, .. }
            | Op::IfMeets { branch, .. }
            | Op::IfWithin { branch, .. }
            | Op::IfCompares { branch, .. }
            | Op::IfRow { branch, .. }
            | Op::IfRepeated { branch, .. }
            | Op::If(_, branch) => Some(&mut branch.to),
            _ => None,
        }
    }

    /// About how many elementary steps it takes, on a board of one word.
    pub fn work(&self) -> u32 {
        match self {
            Op::Set(..) | Op::Travel { .. } | Op::IfRow { .. } => 8,
            Op::Number(..) | Op::Do(_) | Op::Step { .. } => 3,
            _ => 1,
        }
    }
}
