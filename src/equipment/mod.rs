//! What a game is played with: its board, pieces, players and counters, and how they look. It says
//! nothing of how it is played, so any language of rules can fill it in.

pub mod arrangement;
pub mod board;
pub mod dice;
pub mod geometry;
pub mod looks;
pub mod piece;
mod places;
pub mod scene;
pub mod tiling;

use crate::bits::{Bits, Cell, CellSet};
use crate::diagnostic::Span;
use crate::english::Party;
use arrangement::{Arrangement, Buried, Piece};
use board::{Board, Facing};
use dice::Dice;
use looks::Looks;
use piece::Kind;

/// A player's place in `players`. As an owner, any past the last is neutral.
pub type Player = usize;
/// A kind's place in `kinds`.
pub type KindId = usize;
/// An index into a position's counters.
pub type Slot = usize;

#[derive(Debug, Default)]
pub struct Equipment {
    pub board: Board,
    pub players: Vec<Seat>,
    pub kinds: Vec<Kind>,
    pub zones: Vec<Zone>,
    pub routes: Vec<Route>,
    pub counters: Vec<Counter>,
    pub cell_counters: Vec<CellCounter>,
    pub dice: Vec<Dice>,
    /// Pieces can stand on one another.
    pub has_stacks: bool,
    /// Scores are counted in halves.
    pub has_half_points: bool,
    /// The counter that is the first player's score, if one is.
    pub score_counter: Option<Slot>,
    /// The owners of pieces who are no players.
    pub neutrals: Vec<String>,
    pub looks: Looks,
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

/// A track: squares in order, of which some may come twice.
#[derive(Debug)]
pub struct Route {
    pub name: String,
    pub owner: Option<Player>,
    pub stations: Vec<Cell>,
    pub is_loop: bool,
}

#[derive(Debug)]
pub struct Counter {
    pub name: String,
    pub owner: Option<Player>,
    pub role: Role,
    /// Players have no need to see it.
    pub is_hidden: bool,
    /// Where it is declared, if the author declares it.
    pub span: Span,
}

/// A number on each square, or on each piece.
#[derive(Debug)]
pub struct CellCounter {
    pub name: String,
    /// It goes with the piece, and is kept at its anchor.
    pub is_on_pieces: bool,
    pub most: i32,
    pub is_hidden: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Plain,
    Hand(KindId),
    /// How many of these, counted from the last, are still to be placed before play.
    Waiting(Vec<KindId>),
    Clock,
    /// The turns since its owner last made one that failed a test. Like the positions that have
    /// occurred, it is of the past, and no part of a position's text.
    Streak,
    Phase(Vec<String>),
    /// The place in `turn order`.
    Order(Vec<Player>),
    /// One of some [`Dice`].
    Die,
    /// How many of one face a bag has left.
    Stock,
    /// What a turn remembers while it waits for a throw, or has just had one. It is 0 between turns.
    Kept,
}

impl Equipment {
    /// The first owner of pieces that belong to no player. A rule file has no other.
    #[inline]
    pub fn neutral(&self) -> Player {
        self.players.len()
    }

    #[inline]
    pub fn has_neutral_pieces(&self) -> bool {
        !self.neutrals.is_empty()
    }

    pub fn is_neutral(&self, owner: Player) -> bool {
        owner >= self.neutral()
    }

    /// Such as "the Rook on a1".
    pub fn piece_on(&self, piece: &Piece) -> String {
        format!("the {} on {}", self.kinds[piece.kind].name, self.board.name(piece.anchor))
    }

    pub fn owner_name(&self, owner: Player) -> &str {
        let neutral =
            || self.neutrals.get(owner - self.neutral()).map_or("neutral", String::as_str);
        self.players.get(owner).map_or_else(neutral, |seat| &seat.name)
    }

    pub fn party(&self, player: Player) -> Party {
        Party::named(self.owner_name(player), self.kinds.iter().map(|kind| kind.name.as_str()))
    }

    pub fn zone_name(&self, zone: &Zone) -> String {
        let of = zone.owner.map(|owner| format!(" of {}", self.owner_name(owner)));
        format!("{}{}", zone.name, of.unwrap_or_default())
    }

    /// The counter that holds the place in `turn order`, and that order.
    #[inline]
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

    /// Lower case for the second player, and upper case for anyone else.
    pub fn symbol(&self, kind: KindId, owner: Player) -> String {
        let symbol = &self.kinds[kind].symbol;
        if owner == 1 && !self.is_neutral(owner) { symbol.to_lowercase() } else { symbol.clone() }
    }
}

impl Piece {
    pub fn body(&self, equipment: &Equipment) -> CellSet {
        equipment.kinds[self.kind]
            .body(&equipment.board, self.form, self.anchor)
            .unwrap_or_default()
    }

    pub fn is_at_home(&self, equipment: &Equipment) -> bool {
        self.body(equipment).within(equipment.kinds[self.kind].home[self.owner])
    }
}

impl Arrangement {
    /// Gives a player the move, as it would most likely have come to them.
    pub fn give_move(&mut self, equipment: &Equipment, player: Player) {
        (self.to_move, self.last_mover) = (player, equipment.player_before(player));
        if let Some((slot, order)) = equipment.turn_order() {
            self.counters[slot] = first_place(order, player);
        }
    }

    /// A throw, and the turn that was waiting on it, cannot be handed to another player.
    pub fn pick_up_dice(&mut self, equipment: &Equipment) {
        for (counter, value) in equipment.counters.iter().zip(&mut self.counters) {
            if matches!(counter.role, Role::Die | Role::Kept) {
                *value = 0;
            }
        }
    }

    /// The squares of all its pieces.
    pub fn occupied(&self, equipment: &Equipment) -> CellSet {
        self.pieces.iter().fold(CellSet::EMPTY, |all, piece| all | piece.body(equipment))
    }

    /// Takes off every piece that has one of these squares.
    pub fn clear(&mut self, equipment: &Equipment, squares: CellSet) {
        self.pieces.retain(|piece| !piece.body(equipment).meets(squares));
        self.buried.retain(|piece| !squares.has(piece.cell()));
    }

    /// Makes the piece on `from` into `to`, which has room, with all that is under it and on it.
    /// It is then the last of the pieces.
    pub fn carry(&mut self, equipment: &Equipment, from: Cell, to: Piece) {
        let stack: Vec<Buried> = self.buried.drain(Buried::on(&self.buried, from)).collect();
        let stack = stack.iter().map(|it| Buried::new(to.anchor, it.kind(), it.owner()));
        self.buried.splice(Buried::on(&self.buried, to.anchor), stack);
        self.pieces.retain(|piece| piece.anchor != from);
        self.pieces.push(to);
        for (counter, counts) in equipment.cell_counters.iter().zip(&mut self.cell_counts) {
            if counter.is_on_pieces {
                counts[to.anchor] = std::mem::take(&mut counts[from]);
            }
        }
    }

    pub fn piece_at(&self, equipment: &Equipment, cell: Cell) -> Option<&Piece> {
        let covers = |piece: &&Piece| {
            piece.anchor == cell
                || equipment.kinds[piece.kind].is_big() && piece.body(equipment).has(cell)
        };
        self.pieces.iter().find(covers)
    }
}

/// The first place in `turn order` that is a player's.
pub fn first_place(order: &[Player], player: Player) -> i32 {
    order.iter().position(|&other| other == player).unwrap_or(0) as i32
}
