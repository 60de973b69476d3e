//! The small core that every rule is lowered to. `engine::plain` says exactly what it means.

use std::sync::Arc;

use super::direction::{Course, Dir, Ray};
use super::pattern::MovePattern;
use crate::bits::{Cell, CellSet};
use crate::diagnostic::Span;
pub use crate::equipment::{KindId, Player, Slot};
use crate::primitives::{Axis, Chain, Comparison, Novelty};

/// An index into a position's sets of cells.
pub type Layer = usize;
/// An index into the sets, or the numbers, that a turn keeps while it is being made.
pub type Var = usize;
/// A place in `Annotations::sites`.
pub type SiteId = usize;

/// The squares of the piece last moved or placed.
pub const SELF: Var = 0;
/// The squares that it left.
pub const ORIGIN: Var = 1;
/// The squares of all that this turn has captured.
pub const CAPTURED: Var = 2;
/// The piece that would capture, in a condition on a capture. Its victim is then `SELF`.
pub const CAPTOR: Var = 3;
pub const FIRST_NAMED: Var = 4;
pub const VARS: usize = FIRST_NAMED + crate::limits::NAMED_SETS;

/// Where each set of cells is kept in a position. Sets that a game has no use for are left out.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    /// How many say something of pieces. They come first.
    pub count: usize,
    /// With those that hold numbers on squares.
    pub total: usize,
    /// By cell counter: the bits of its number, the lowest first.
    pub digits: Vec<std::ops::Range<Layer>>,
    pub first_kind: Layer,
    /// The cell that names each big piece.
    pub anchors: Option<Layer>,
    /// At each anchor, the bits of the number of the piece's form.
    pub forms: std::ops::Range<Layer>,
    pub unmoved: Option<Layer>,
    /// The squares of en passant. The layer after it holds the piece that may be taken.
    pub en_passant: Option<Layer>,
}

impl Layers {
    pub const OCCUPIED: Layer = 0;

    #[inline(always)]
    pub fn owner(owner: Player) -> Layer {
        1 + owner
    }

    #[inline(always)]
    pub fn kind(&self, kind: KindId) -> Layer {
        self.first_kind + kind
    }

    pub fn add(&mut self, count: usize) -> Layer {
        self.count += count;
        self.count - count
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    Const(Box<CellSet>),
    Layer(Layer),
    Var(Var),
    Union(Vec<Cells>),
    And(Box<[Cells; 2]>),
    Minus(Box<[Cells; 2]>),
    /// All the squares of every piece that has one among these.
    Whole(Box<Cells>),
    /// From the first set, through the second.
    Reach(Box<[Cells; 2]>, Vec<Ray>),
    /// From the first set, within the second.
    Flood(Box<[Cells; 2]>, Vec<Ray>),
    /// Victims, and the two ends.
    Flanked(Box<[Cells; 3]>, Vec<Ray>),
    /// Victims, and the far end.
    Flanking(Box<[Cells; 2]>, Vec<Ray>),
    Rows(Box<Cells>, u16, Vec<Ray>),
    /// The squares that would be in such a row if they were in the set. The rays are straight. Only
    /// the compiler makes this and the next, as masks.
    Gaps(Box<Cells>, u16, Vec<Ray>),
    /// The squares that a step from the set comes to along at least so many of the rays.
    Crowded(Box<Cells>, u16, Vec<Ray>),
    /// Every one of the groups, such as the files, that meets the set.
    Spread(Box<Cells>, Arc<[CellSet]>),
    Attacked(Player),
    /// Empty unless the test holds.
    When(Box<(Test, Cells)>),
    Ahead(Box<Ahead>),
    /// Where a cell counter is above zero.
    Counted(usize),
    /// One of some groups, counted from 1. Empty if there is no such group.
    Nth(Box<Number>, Arc<[CellSet]>),
    /// The first of the parts that a set falls into.
    First(Box<Cells>, Unit),
    /// The parts for which the test holds.
    Where(Box<Each<Test>>),
}

/// The squares that some courses lead to.
#[derive(Clone, Debug, PartialEq)]
pub struct Ahead {
    pub from: Cells,
    /// All the squares on the way are among these.
    pub through: Cells,
    /// With none, any number of steps within the course's range.
    pub steps: Option<Number>,
    pub courses: Vec<Course>,
}

/// What a set is taken apart into.
#[derive(Clone, Debug, PartialEq)]
pub enum Unit {
    Square,
    Piece,
    /// Patches that are joined along these.
    Group(Vec<Ray>),
    /// All of it as one, which moves call by this square.
    All(Cell),
}

/// A value that is worked out with `var` as each part of a set in turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Each<T> {
    pub var: Var,
    pub of: Cells,
    pub unit: Unit,
    pub body: T,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Const(i32),
    Counter(Slot),
    Squares(Cells),
    /// How many pieces the set, which holds only whole ones, has.
    Pieces(Cells),
    /// How many separate patches the set makes.
    Groups(Cells, Vec<Ray>),
    /// How many pieces this turn has captured.
    Captures,
    Arithmetic(Arithmetic, Box<[Number; 2]>),
    /// The lowest or highest file or rank in a set, from 1; 0 if it is empty.
    Extreme {
        highest: bool,
        axis: Axis,
        of: Cells,
    },
    /// Zero unless the test holds.
    When(Box<(Test, Number)>),
    Var(Var),
    Sum(Box<Each<Number>>),
    /// The total of a cell counter over some squares.
    CellCount(usize, Cells),
    /// The total over some pieces of a number that each kind has.
    Attribute(Cells, Arc<[i32]>),
    /// How many pieces of some kinds and owners, a bit for each, are at any level on some squares.
    Stacked(Cells, u64, u16),
    /// One of some numbers, counted from 1; 0 if there is no such.
    Nth(Box<Number>, Arc<[i32]>),
    /// The first of some groups that the set meets, from 1; 0 if it meets none.
    Index(Cells, Arc<[CellSet]>),
    /// The fewest steps from the first set to the second through the third; or else `limits::FAR`.
    Distance(Box<[Cells; 3]>, Vec<Ray>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Least,
    Greatest,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Const(bool),
    Any(Cells),
    /// Every cell of the first set is in the second.
    Within(Box<[Cells; 2]>),
    Compare(Comparison, Box<[Number; 2]>),
    Not(Box<Test>),
    And(Vec<Test>),
    Or(Vec<Test>),
    ToMove(Player),
    LastMover(Player),
    /// The player would have no legal move if it were their turn.
    Stuck(Player),
    InCheck(Player),
    /// The royal piece `SELF` would not be in check on any of these squares, were it standing there in
    /// place of any friend.
    SafeOn(Cells),
    /// One of `Rules::probes` can be carried out.
    Can(usize),
    /// With a streak, that is as long as the time since the first of those occurrences.
    Repeated(u32, Option<Slot>),
    Novel(Novelty),
    /// The turn is only being tried out, to answer a test such as `in check`.
    Hypothetical,
}

/// A way to make a turn, or part of one. It has any number of results, and none if it is illegal.
#[derive(Clone, Debug)]
pub enum Rule {
    Sequence(Vec<Rule>),
    Either(Vec<Rule>),
    /// The first alternative with which the turn can be finished.
    FirstOf(Vec<Rule>),
    /// The first branch whose test holds, if any does.
    If(Vec<(Test, Rule)>, Span),
    /// Any number of times.
    Repeat(Box<Rule>),
    /// For as long as the test holds.
    While(Test, Box<Rule>, Rounds, Span),
    /// With what to tell a player whose move fails the test.
    Require(Test, Arc<str>, Span),
    Travel(Box<Travel>),
    Place(Box<Place>),
    Choose(Box<Choose>),
    /// Any one number from the first to the second, which the move's text does not show.
    ChooseNumber(Var, Box<[Number; 2]>, Span),
    Throw(Box<Throw>),
    Do(Effect, Span),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounds {
    /// The loop counts down, and so is sure to end.
    Counted,
    Open,
}

/// Leaves a choice to chance. The turn stops before it and after it, so that it is recorded alone.
#[derive(Clone, Debug)]
pub struct Throw {
    /// Its place among those of its turn.
    pub id: usize,
    pub dice: usize,
    /// Only results that meet this can come up.
    pub until: Test,
    /// How many of the turn's sets and numbers are in use, and which sets follow their pieces.
    pub named: (usize, usize),
    pub following: u16,
    pub span: Span,
}

/// One part of a set.
#[derive(Clone, Debug)]
pub struct Choose {
    pub var: Var,
    pub from: Cells,
    pub unit: Unit,
    /// It is no decision of its own, since a later step shows what was chosen.
    pub is_implied: bool,
    /// What the player does, such as "capture an enemy piece".
    pub words: Arc<str>,
    pub span: Span,
}

/// Moves one piece, and captures as its way of moving says.
#[derive(Clone, Debug)]
pub struct Travel {
    pub kind: KindId,
    pub owner: Player,
    /// Whose enemies it captures: its owner, or the mover if it is neutral.
    pub side: Player,
    pub among: Cells,
    /// How many pieces it takes from the top of its stack, if not all.
    pub portion: Option<Number>,
    pub move_rules: Vec<MoveRule>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct MoveRule {
    pub pattern: Arc<MovePattern>,
    pub chain: Option<Chain>,
    pub crowning: Option<Arc<Crowning>>,
    /// Holds before the move, with `SELF` as the piece.
    pub when: Test,
    /// The landing lies wholly in this set, which is also found before the move.
    pub to: Cells,
    pub manner: Option<Box<Manner>>,
    /// `when` and `to` in words, to follow "only".
    pub limits: Option<Arc<str>>,
    /// The steps that follow it, in words.
    pub follow_up: Option<Arc<str>>,
    pub span: Span,
}

/// From the first landing on some squares, a chain goes on as that of another kind.
#[derive(Debug)]
pub struct Crowning {
    pub on: CellSet,
    pub pattern: Arc<MovePattern>,
    pub chain: Chain,
    /// The rule has only the routes that land there, or else only those that do not. A step after the
    /// first sort changes the piece.
    pub is_wanted: bool,
    /// To follow "it becomes".
    pub words: String,
}

/// What a move makes of the pieces that it meets, where that is not the usual.
#[derive(Clone, Debug)]
pub struct Manner {
    /// It passes these as if they were not there, but cannot stop on them.
    pub through: Option<Cells>,
    /// It captures these, in place of enemies.
    pub capturing: Option<Cells>,
    /// It jumps only these.
    pub jumping: Option<Cells>,
    /// It may stop on top of these. In a game without stacks, it changes places with them.
    pub onto: Option<Cells>,
}

/// Puts a new piece on free squares.
#[derive(Clone, Debug)]
pub struct Place {
    pub kind: KindId,
    pub owner: Player,
    pub on: Cells,
    /// The pieces that it may also be put on top of.
    pub onto: Option<Cells>,
    /// The counter that it is taken from.
    pub hand: Option<Slot>,
    /// `on` in words, unless that is any free square.
    pub limits: Option<Arc<str>>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Takes those of the pieces that are capturable, for this captor.
    Capture(Cells, Player),
    Remove(Cells),
    Convert(Cells, Player),
    Change(Cells, KindId),
    /// Puts a piece on each of these squares that is free.
    Fill(Cells, KindId, Player),
    /// Lifts one piece onto one square; the turn is illegal if it does not fit there.
    Relocate(Cells, Cells, Span),
    Restack(Box<Restack>),
    /// Takes pieces one step, all at once. Those that have no square to go to are captured by this
    /// player; the turn is illegal if any meets a piece that stays.
    Shift(Cells, Dir, Player, Span),
    /// On each of some squares a cell counter becomes a number, or with an operation is changed by it.
    CellCount(usize, Cells, Option<Arithmetic>, Number),
    Bind(Var, Cells),
    BindNumber(Var, Number),
    /// Whether a variable goes with its pieces when they move.
    Follow(Var, bool),
    Count(Slot, Number),
    NextPlayer(Player),
    /// Of all the ways to finish the turn, only those with the greatest value here are legal.
    Maximise(Number, Arc<str>),
    /// Adds to the move's text.
    Say(Arc<str>),
    SayNumber(Number),
    /// Puts a question to the player, for the next choice.
    Ask(Arc<str>),
    /// Adds the kind that the piece has become to the move's text.
    Announce(KindId),
    /// Does nothing, but shows a trace where it is. Only annotated rules have these.
    Mark(SiteId),
}

/// Takes part of each of some stacks, or as much of that as there is.
#[derive(Clone, Debug, PartialEq)]
pub struct Restack {
    pub from: Cells,
    /// With none, all of it.
    pub count: Option<Number>,
    pub from_bottom: bool,
    pub fate: Fate,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    /// On top of what is on one square, or under it.
    Put {
        on: Cells,
        under: bool,
    },
    Captured(Player),
    Removed,
}

#[derive(Debug)]
pub struct End {
    /// The first case whose test holds decides.
    pub cases: Vec<(Test, Verdict)>,
    pub adjudication: bool,
    pub span: Span,
}

impl End {
    pub fn only_draws(&self) -> bool {
        self.cases.iter().all(|(_, verdict)| *verdict == Verdict::Draw)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Wins(Player),
    Loses(Player),
    Draw,
    /// The player with the highest score, or the lowest, wins; a tie for it is a draw.
    Best {
        most: bool,
        scores: Vec<Number>,
        in_halves: bool,
    },
}

impl Verdict {
    /// Whether it can still be given, when these players, a bit for each, are out of the game.
    #[inline]
    pub fn is_open(&self, retired: u8) -> bool {
        !matches!(*self, Verdict::Wins(player) | Verdict::Loses(player) if retired >> player & 1 == 1)
    }
}

impl Arithmetic {
    /// Whether the true result is beyond the range of a number.
    pub fn overflows(self, left: i32, right: i32) -> bool {
        match self {
            Arithmetic::Add => left.checked_add(right).is_none(),
            Arithmetic::Subtract => left.checked_sub(right).is_none(),
            Arithmetic::Multiply => left.checked_mul(right).is_none(),
            Arithmetic::Divide => left.checked_div_euclid(right).is_none(),
            Arithmetic::Remainder | Arithmetic::Least | Arithmetic::Greatest => false,
        }
    }

    /// Results stop at the ends of the range. A divisor is never zero, as lowering sees to.
    #[inline]
    pub fn of(self, left: i32, right: i32) -> i32 {
        match self {
            Arithmetic::Add => left.saturating_add(right),
            Arithmetic::Subtract => left.saturating_sub(right),
            Arithmetic::Multiply => left.saturating_mul(right),
            Arithmetic::Divide => left.checked_div_euclid(right).unwrap_or(i32::MAX),
            Arithmetic::Remainder => left.checked_rem_euclid(right).unwrap_or(0),
            Arithmetic::Least => left.min(right),
            Arithmetic::Greatest => left.max(right),
        }
    }
}
