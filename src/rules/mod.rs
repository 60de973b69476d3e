//! From syntax to rules: names resolved, types checked, and shorthand lowered to a small core.

pub mod annotations;
pub mod core;
pub mod declarations;
pub mod description;
pub mod direction;
mod folding;
pub mod function;
mod lower;
mod normal;
pub mod pattern;
pub mod plotter;
pub mod powers;
pub mod shuffle;
pub mod walk;

pub use lower::{Annotated, annotate, lower};
#[cfg(test)]
pub use lower::{LATER_WORDS, WORDS};

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use crate::bits::{Bits, Cell, CellSet};
use crate::diagnostic::{Sources, Span};
use crate::equipment::arrangement::Arrangement;
use crate::equipment::{Equipment, KindId};
use crate::primitives::Novelty;
use crate::ruleset::Profile;
use core::{End, Layers, Number, Player, Rule, Slot, Test, Verdict};
use description::Description;
use direction::Directions;
use powers::Powers;
use shuffle::Shuffle;

/// A whole game. Whatever depends on whose move it is has been worked out for each player.
#[derive(Debug, Default)]
pub struct Rules {
    pub sources: Sources,
    pub profile: Profile,
    pub description: Description,
    pub equipment: Equipment,
    pub directions: Directions,
    /// By kind.
    pub powers: Vec<Powers>,
    pub layers: Layers,
    pub clocks: Vec<Clock>,
    /// The counters that `repeated` ignores, as it does clocks.
    pub tallies: Vec<Slot>,
    pub start: Arrangement,
    /// By player: the pieces to be placed before play, in order.
    pub placements: Vec<Vec<Placement>>,
    pub shuffle: Option<Shuffle>,
    /// By player.
    pub turns: Vec<Rule>,
    /// The rules that `can { … }` tries out.
    pub probes: Vec<(Player, Rule)>,
    pub ends: Vec<End>,
    pub captives: Captives,
    /// By the captor's side: what must hold of any capture; and that in words.
    pub capture_rule: Option<(Vec<Test>, Arc<str>)>,
    /// By cell counter, and then by kind: its number on a new piece.
    pub first_counts: Vec<Vec<i32>>,
    /// By player: the dice of each throw in their turn.
    pub throws: Vec<Vec<usize>>,
    pub kept: Option<Kept>,
    pub preferences: Vec<Preference>,
    /// The furthest back that a turn is compared with earlier boards.
    pub remembers: Option<Novelty>,
    pub stuck_players_pass: bool,
    /// Pieces can be taken other than by landing or jumping.
    pub captures_by_steps: bool,
    /// Check is found by trying the enemy's turns, and not from attacks.
    pub checks_by_steps: bool,
    pub uses_last_player: bool,
    /// A rule other than an adjudication reads a clock.
    pub clocks_matter: bool,
    /// Turns can put new pieces on the board.
    pub adds_pieces: bool,
    pub minds_repetition: bool,
}

/// Counts turns, and starts again on a capture or on a move of certain kinds.
#[derive(Debug)]
pub struct Clock {
    pub slot: Slot,
    pub since_capture: bool,
    pub since_move_of: u64,
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub kind: KindId,
    pub squares: CellSet,
    pub span: Span,
}

/// What the author has told the computer to aim for.
#[derive(Debug)]
pub struct Preference {
    /// By player.
    pub amounts: Vec<Number>,
    /// Of each one, in hundredths of a pawn.
    pub worth: i32,
}

/// Where a position holds a turn that has stopped for a throw.
#[derive(Debug)]
pub struct Kept {
    /// 0 at the start of a turn; then, for each throw in order, one number before it and one after.
    pub stage: Slot,
    /// From 1, if a step has said who moves next.
    pub next_player: Slot,
    pub captures: Slot,
    pub numbers: Range<Slot>,
    /// The kinds that have moved, 32 to a counter, if a clock minds that.
    pub moved: Range<Slot>,
    /// Cell counters, one for each of the turn's sets.
    pub sets: Range<usize>,
    /// Two more, if the game has en passant: the squares passed, and the piece that passed them.
    pub en_passant: Range<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Captives {
    #[default]
    LeavePlay,
    ToCaptor,
    ToOwner,
    /// By owner: the square on which they are stacked.
    ToSquare(Vec<Cell>),
}

impl Captives {
    pub fn are_held(&self) -> bool {
        matches!(self, Captives::ToCaptor | Captives::ToOwner)
    }
}

impl Deref for Rules {
    type Target = Equipment;

    #[inline(always)]
    fn deref(&self) -> &Equipment {
        &self.equipment
    }
}

impl DerefMut for Rules {
    fn deref_mut(&mut self) -> &mut Equipment {
        &mut self.equipment
    }
}

impl Rules {
    /// Whether a kind castles, or is castled with.
    pub fn castles(&self, kind: KindId) -> bool {
        !self.powers[kind].partners.is_empty()
            || self.powers.iter().any(|other| other.partners.contains(&kind))
    }

    /// When a kind that cannot always be captured can be, in words.
    pub fn protection(&self, kind: KindId) -> String {
        let name = &self.kinds[kind].name;
        match &self.powers[kind].capturable_when {
            Some(condition) => format!("the {name} can be taken only when {condition}"),
            None => format!("the {name} can never be taken"),
        }
    }

    /// Each player's score under the first rule that compares scores, and whether that is in halves;
    /// none if no rule does.
    pub fn scores(&self) -> (&[Number], bool) {
        match self.scoring_case().map(|(rule, case)| &self.ends[rule].cases[case].1) {
            Some(Verdict::Best { scores, in_halves, .. }) => (scores, *in_halves),
            _ => (&[], false),
        }
    }

    /// The places of the first end rule that goes by scores, and of its case that does.
    pub fn scoring_case(&self) -> Option<(usize, usize)> {
        let is_scored = |(_, verdict): &(_, Verdict)| matches!(verdict, Verdict::Best { .. });
        (self.ends.iter().enumerate())
            .find_map(|(rule, end)| Some((rule, end.cases.iter().position(is_scored)?)))
    }

    /// The pieces of an owner that are placed or shuffled before play.
    pub fn entering(&self, owner: Player) -> impl Iterator<Item = Placement> {
        let shuffled = self.shuffle.iter().flat_map(Shuffle::lots).flat_map(move |lot| {
            let copy = lot.copies.iter().find(|copy| copy.0 == owner).map(|&(_, rotated)| {
                let carry = |cell| shuffle::carried(&self.board, cell, rotated);
                CellSet::of(lot.squares.cells().filter_map(carry))
            });
            let squares = (lot.owner == owner).then_some(lot.squares).or(copy);
            lot.kinds.iter().filter_map(move |&kind| {
                Some(Placement { kind, squares: squares?, span: self.kinds[kind].span })
            })
        });
        self.placements.get(owner).into_iter().flatten().cloned().chain(shuffled)
    }

    /// About how many pieces of one kind a player has on the board at once.
    pub fn most_pieces(&self, kind: KindId, owner: Player) -> usize {
        let at_first =
            self.start.pieces.iter().filter(|it| (it.kind, it.owner) == (kind, owner)).count();
        let to_place = self.entering(owner).filter(|it| it.kind == kind).count();
        at_first
            + to_place
            + self.hand(owner, kind).map_or(0, |slot| self.start.counters[slot] as usize)
    }

    /// Whether a piece of this kind has one cell, and fits on any.
    pub fn is_small(&self, kind: KindId) -> bool {
        !self.kinds[kind].is_big() && !self.board.has_edges()
    }

    pub fn are_all_small(&self) -> bool {
        self.layers.anchors.is_none() && !self.board.has_edges()
    }

    pub fn has_royals(&self) -> bool {
        self.powers.iter().any(|kind| kind.royal)
    }
}
