//! What there is to see of a position.

use super::Game;
use crate::bits::{Bits, CellSet};
use crate::decision::GameState;
use crate::equipment::{Role, arrangement};

/// What stands where, and what is beside the board. Squares, kinds and players are numbered as in
/// [`Game::squares`], [`Game::kinds`] and [`Game::players`].
///
/// ```
/// let game = gambol::Game::load("shogi")?;
/// let view = game.position("4k4/4G4/9/9/9/9/9/9/4K4[PP] b")?.state()?.view();
/// let king = view.piece_on(view.checked()[0]).unwrap();
/// assert_eq!((game.kinds()[king.kind()], king.owner()), ("King", Some(1)));
/// let pawn = game.kinds().iter().position(|&kind| kind == "Pawn").unwrap();
/// assert_eq!(view.hand(0, pawn), 2);
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pieces: Vec<Piece>,
    /// By player, then by kind.
    hands: Vec<Vec<u32>>,
    counters: Vec<Counter>,
    scores: Vec<i32>,
    checked: Vec<usize>,
}

/// A piece on the board.
///
/// ```
/// let game = gambol::Game::load("elephant-hunt")?;
/// let view = game.start().state()?.view();
/// let elephant = view.pieces().iter().find(|piece| piece.squares().len() == 4).unwrap();
/// assert_eq!(game.kinds()[elephant.kind()], "Elephant");
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    kind: usize,
    owner: Option<usize>,
    squares: Vec<usize>,
}

/// One of the rule file's counters or clocks, or its phase, which is counted from 0.
///
/// ```
/// let rules = "board 2x2; players A, B; piece Stone; counter laid; turn { place Stone; add 3 to laid }";
/// let view = gambol::Game::parse(rules)?.start().play_text("a1")?.state()?.view();
/// assert_eq!((view.counters()[0].name(), view.counters()[0].value()), ("laid", 3));
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counter {
    name: String,
    owner: Option<usize>,
    value: i32,
}

/// The places of `cells` among a game's squares.
pub fn squares(game: &Game, cells: CellSet) -> Vec<usize> {
    cells.cells().map(|cell| game.info().index(cell)).collect()
}

impl View {
    pub(super) fn new(game: &Game, state: &dyn GameState) -> Self {
        let (equipment, seen) = (game.equipment(), state.view());
        let mut hands = vec![vec![0; equipment.kinds.len()]; equipment.players.len()];
        let mut counters = Vec::new();
        for (counter, &value) in equipment.counters.iter().zip(&seen.counters) {
            let holder = counter.owner.unwrap_or_default();
            match &counter.role {
                Role::Hand(kind) => hands[holder][*kind] += value.unsigned_abs(),
                Role::Waiting(kinds) => kinds
                    .iter()
                    .rev()
                    .take(value as usize)
                    .for_each(|&kind| hands[holder][kind] += 1),
                Role::Plain | Role::Clock | Role::Phase(_) => counters.push(Counter {
                    name: counter.name.clone(),
                    owner: counter.owner,
                    value,
                }),
                Role::Order(_) | Role::Streak | Role::Die | Role::Stock | Role::Kept => {}
            }
        }
        View {
            pieces: seen.pieces.iter().map(|piece| Piece::new(game, piece)).collect(),
            hands,
            counters,
            scores: state.scores(),
            checked: squares(game, state.marks().checked),
        }
    }

    /// Every piece on the board, in the order of their first squares.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The piece that covers a square.
    pub fn piece_on(&self, square: usize) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.squares.contains(&square))
    }

    /// How many pieces of a kind a player holds, or has yet to place before play.
    pub fn hand(&self, player: usize, kind: usize) -> u32 {
        self.hands.get(player).and_then(|hand| hand.get(kind)).copied().unwrap_or(0)
    }

    /// The counters, in the same order in every position.
    pub fn counters(&self) -> &[Counter] {
        &self.counters
    }

    /// Each player's score, if a rule compares scores; else none.
    pub fn scores(&self) -> &[i32] {
        &self.scores
    }

    /// The squares of the royal pieces of the player to move, if that player is in check.
    pub fn checked(&self) -> &[usize] {
        &self.checked
    }
}

impl Piece {
    pub(super) fn new(game: &Game, piece: &arrangement::Piece) -> Self {
        let (equipment, anchor) = (game.equipment(), game.info().index(piece.anchor));
        let mut squares = squares(game, piece.body(equipment));
        squares.sort_by_key(|&square| square != anchor);
        Piece {
            kind: piece.kind,
            owner: (!equipment.is_neutral(piece.owner)).then_some(piece.owner),
            squares,
        }
    }

    /// Its place in [`Game::kinds`].
    pub fn kind(&self) -> usize {
        self.kind
    }

    /// Its player, unless it is neutral.
    pub fn owner(&self) -> Option<usize> {
        self.owner
    }

    /// The squares that it covers. The first is the one that moves name it by.
    pub fn squares(&self) -> &[usize] {
        &self.squares
    }
}

impl Counter {
    /// The name that the rule file gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its player, if each has one.
    pub fn owner(&self) -> Option<usize> {
        self.owner
    }

    /// What it stands at.
    pub fn value(&self) -> i32 {
        self.value
    }
}
