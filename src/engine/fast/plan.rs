//! One player's turn, compiled into sources of moves.

use super::attack_table::{AttackTable, Shift};
use super::jumps::Jumps;
use super::sets::Set;
use super::shape::Compulsion;
use crate::bits::Cell;
use crate::engine::plain::FollowUp;
use crate::equipment::KindId;
use crate::rules::core::{Cells, Layer, MoveRule, Player, Slot, Test};

#[derive(Debug)]
pub struct Plan<B> {
    pub sources: Vec<Source<B>>,
    pub templates: Vec<Template<B>>,
    pub compulsion: Compulsion,
    /// Some of its turns take two decisions, or every move must be tried against a test. So it costs
    /// much less to find one move than to list them all.
    pub is_slow: bool,
}

#[derive(Debug)]
pub struct Source<B> {
    /// Used only if the sources before it give no move.
    pub fallback: bool,
    pub guards: Vec<Test>,
    pub supply: Supply<B>,
}

#[derive(Debug)]
pub enum Supply<B> {
    Moves(Box<Mover<B>>),
    Places(Placer<B>),
    /// One move, with this action.
    Idle(u16),
}

#[derive(Debug)]
pub struct Placer<B> {
    pub on: Set<B>,
    /// One for each of the piece's forms.
    pub templates: std::ops::Range<u16>,
}

/// The moves of one kind of piece.
#[derive(Debug)]
pub struct Mover<B> {
    pub kind: KindId,
    pub owner: Player,
    pub layers: [Layer; 2],
    pub among: Option<Set<B>>,
    /// If there are any, they do the work of `tables` for all the pieces that are not `special`.
    pub shifts: Vec<Shift<B>>,
    pub tables: Vec<AttackTable<B>>,
    pub tables_capture: bool,
    pub jumps: Option<Jumps<B>>,
    /// The ways that `jumps` stands for.
    pub jumped: Vec<MoveRule>,
    /// The ways that only the plain evaluator can follow.
    pub walked: Vec<MoveRule>,
    /// Every way, for when a capture en passant is in the air.
    pub move_rules: Vec<MoveRule>,
    /// The squares that a move starts from and ends on, and the action that it then is.
    pub outcomes: Vec<(B, B, u16)>,
    /// The action of every move from the tables that does not start on a `special` square.
    pub usual: u16,
    pub special: B,
    /// Some action needs a trial, which may also find safe what would seem not to be.
    pub needs_trial: bool,
    pub first_move_only: bool,
}

/// By starting square: the landings after which a piece can be taken en passant, and where.
pub type EpLandings<B> = Vec<Box<[(Cell, B)]>>;

/// What playing a move does.
#[derive(Clone, Debug, Default)]
pub struct Template<B> {
    pub does: ActionKind,
    pub kind: KindId,
    pub becomes: KindId,
    /// The promotion that the move's text names, before any that `follow_up` does.
    pub announces: Option<KindId>,
    pub owner: Player,
    pub form: usize,
    /// The layers of the owner, of the kind, and of the kind that it becomes.
    pub layers: [Layer; 3],
    pub hand: Option<Slot>,
    pub captures: bool,
    pub big: bool,
    pub ep_landings: EpLandings<B>,
    pub follow_up: Option<FollowUp>,
    /// A second choice: where a piece is then placed, and the action that places it.
    pub second: Option<(Cells, u16)>,
    /// Only playing it shows whether it is legal.
    pub needs_trial: bool,
    /// A later step may forbid it.
    pub may_fail: bool,
    /// Nothing changes but this piece, what it captures, and whose turn it is.
    pub bare: bool,
}

impl<B> Template<B> {
    /// Whether its moves must be made one by one before they can be listed.
    pub fn is_slow(&self) -> bool {
        self.needs_trial || self.second.is_some()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ActionKind {
    Travel,
    Place,
    #[default]
    Idle,
}
