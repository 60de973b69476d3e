//! From syntax to rules: names resolved, types checked, and shorthand lowered to a small core.

pub mod arrangement;
pub mod board;
pub mod core;
pub mod declarations;
pub mod description;
pub mod direction;
mod function;
pub mod looks;
mod lower;
mod normal;
pub mod pattern;
pub mod piece;
pub mod plotter;
pub mod powers;
pub mod tiling;
pub mod walk;

pub use lower::lower;

use crate::bits::{Bits, Cell, CellSet};
use crate::diagnostic::{Sources, Span};
use crate::english::Party;
use arrangement::{Arrangement, Piece};
use board::{Board, Facing};
use core::{End, Layers, Number, Player, Rule, Slot, Verdict};
use description::Description;
use direction::Directions;
use piece::{Kind, KindId};
use powers::Powers;

/// A whole game. Whatever depends on whose move it is has been worked out for each player.
#[derive(Debug, Default)]
pub struct Rules {
    pub sources: Sources,
    pub description: Description,
    pub looks: looks::Looks,
    pub board: Board,
    pub directions: Directions,
    pub players: Vec<Seat>,
    pub kinds: Vec<Kind>,
    /// By kind.
    pub powers: Vec<Powers>,
    pub zones: Vec<Zone>,
    pub layers: Layers,
    pub counters: Vec<Counter>,
    pub clocks: Vec<Clock>,
    pub start: Arrangement,
    /// By player: the pieces to be placed before play, in order.
    pub placements: Vec<Vec<Placement>>,
    /// By player.
    pub turns: Vec<Rule>,
    /// The rules that `can { … }` tries out.
    pub probes: Vec<(Player, Rule)>,
    pub ends: Vec<End>,
    pub captives: Captives,
    pub stuck_players_pass: bool,
    /// Pieces can be taken other than by landing or jumping, so check is found by trying turns.
    pub captures_by_steps: bool,
    pub uses_last_player: bool,
    pub asks_about_attacks: bool,
    /// A rule other than an adjudication reads a clock.
    pub clocks_matter: bool,
    /// Turns can put new pieces on the board.
    pub adds_pieces: bool,
    pub minds_repetition: bool,
    pub has_neutral_pieces: bool,
}

#[derive(Debug)]
pub struct Seat {
    pub name: String,
    pub facing: Option<Facing>,
    pub span: Span,
    /// Where the player's turn is written, or else the nearest thing to it.
    pub turn_span: Span,
    /// The counter of pieces still to be placed before play.
    pub waiting: Option<Slot>,
}

/// A zone whose squares are fixed. It has an owner if they differ from player to player.
#[derive(Debug)]
pub struct Zone {
    pub name: String,
    pub owner: Option<Player>,
    pub squares: CellSet,
}

#[derive(Debug)]
pub struct Counter {
    pub name: String,
    pub owner: Option<Player>,
    pub role: Role,
    /// Where it is declared, if the author declares it.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Plain,
    Hand(KindId),
    Waiting,
    Clock,
    Phase(Vec<String>),
    /// The place in `turn order`.
    Order(Vec<Player>),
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Captives {
    #[default]
    LeavePlay,
    ToCaptor,
    ToOwner,
}

impl Rules {
    /// The owner of pieces that belong to no player.
    pub fn neutral(&self) -> Player {
        self.players.len()
    }

    pub fn owner_name(&self, owner: Player) -> &str {
        self.players.get(owner).map_or("neutral", |seat| &seat.name)
    }

    pub fn party(&self, player: Player) -> Party {
        Party::named(self.owner_name(player), self.kinds.iter().map(|kind| kind.name.as_str()))
    }

    pub fn zone_name(&self, zone: &Zone) -> String {
        let of = zone.owner.map(|owner| format!(" of {}", self.owner_name(owner)));
        format!("{}{}", zone.name, of.unwrap_or_default())
    }

    /// The counter that holds the place in `turn order`, and that order.
    pub fn turn_order(&self) -> Option<(Slot, &[Player])> {
        self.counters.iter().enumerate().find_map(|(slot, counter)| match &counter.role {
            Role::Order(order) => Some((slot, &order[..])),
            _ => None,
        })
    }

    pub fn first_player(&self) -> Player {
        self.turn_order().map_or(0, |(_, order)| order[0])
    }

    pub fn player_before(&self, player: Player) -> Player {
        (player + self.players.len() - 1) % self.players.len()
    }

    pub fn hand(&self, player: Player, kind: KindId) -> Option<Slot> {
        self.kinds[kind].hands.get(player).copied()
    }

    pub fn has_hands(&self) -> bool {
        self.kinds.iter().any(|kind| !kind.hands.is_empty())
    }

    /// Whether a kind castles, or is castled with.
    pub fn castles(&self, kind: KindId) -> bool {
        !self.powers[kind].partners.is_empty()
            || self.powers.iter().any(|other| other.partners.contains(&kind))
    }

    /// Each player's score under the first rule that compares scores; none if no rule does.
    pub fn scores(&self) -> &[Number] {
        let mut verdicts = self.ends.iter().flat_map(|end| &end.cases).map(|(_, verdict)| verdict);
        let scores = verdicts.find_map(|verdict| {
            if let Verdict::Best { scores, .. } = verdict { Some(&scores[..]) } else { None }
        });
        scores.unwrap_or_default()
    }

    pub fn has_royals(&self) -> bool {
        self.powers.iter().any(|kind| kind.royal)
    }
}

impl Piece {
    pub fn body(&self, rules: &Rules) -> CellSet {
        rules.kinds[self.kind].body(&rules.board, self.form, self.anchor).unwrap_or_default()
    }
}

impl Arrangement {
    pub fn piece_at(&self, rules: &Rules, cell: Cell) -> Option<&Piece> {
        let covers = |piece: &&Piece| {
            piece.anchor == cell || rules.kinds[piece.kind].is_big() && piece.body(rules).has(cell)
        };
        self.pieces.iter().find(covers)
    }
}
