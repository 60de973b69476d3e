//! A way of moving, as paths on one board for one player.

mod legs;
mod offsets;
mod words;

pub use words::heading;

use std::sync::Arc;

use super::board::{Board, Facing};
use super::direction::{Dir, Directions};
use super::piece::Kind;
use crate::bits::Bits;
use crate::diagnostic::{Fault, Problem};
use crate::syntax::betza::{Betza, Term};
use offsets::Offset;

/// Beyond this, a move of many legs is refused.
const PATHS: usize = 5_000;

#[derive(Debug, PartialEq)]
pub enum MovePattern {
    Paths(Vec<Path>),
    /// To any free place, in any of the piece's forms.
    Anywhere,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub legs: Vec<Leg>,
    pub first_move_only: bool,
    /// The piece can be taken en passant on the squares that it passes.
    pub allows_en_passant: bool,
    /// Shared by all the paths of one term.
    pub origin: Arc<Wording>,
}

/// One term of a move, for people.
#[derive(Debug, PartialEq)]
pub struct Wording {
    pub written: String,
    pub words: String,
}

/// One or more equal steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    pub step: Dir,
    pub range: u16,
    /// From the start of a step to the squares that it passes over, if they matter.
    pub between: Vec<Dir>,
    /// Those squares must be occupied, instead of free.
    pub jumps: bool,
    pub hop: Hop,
    pub onto: Onto,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hop {
    None,
    /// Lands anywhere beyond exactly one piece.
    Beyond,
    /// Lands directly behind the first piece.
    Behind,
}

/// What a leg may end on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Onto {
    pub empty: bool,
    pub enemy: bool,
    /// Any piece, which is left alone. Never on the last leg.
    pub piece: bool,
    pub en_passant: bool,
}

impl Leg {
    /// The squares that a piece passes over in one step, but for those of its start and landing.
    #[inline]
    pub fn passed_over<B: Bits>(&self, directions: &Directions, start: B, landing: B) -> B {
        self.between.iter().fold(B::EMPTY, |over, &dir| over | directions[dir].step(start))
            & !start
            & !landing
    }
}

impl Path {
    pub fn takes_en_passant(&self) -> bool {
        self.legs.iter().any(|leg| leg.onto.en_passant)
    }

    pub fn captures(&self) -> bool {
        self.legs.iter().any(|leg| leg.onto.enemy || leg.onto.en_passant)
    }

    /// Whether it cannot be taken on an empty board.
    pub fn needs_a_piece(&self) -> bool {
        self.legs.iter().any(|leg| !leg.onto.empty || leg.jumps || leg.hop != Hop::None)
    }

    pub fn always_captures(&self) -> bool {
        self.legs.iter().any(|leg| !leg.onto.empty && !leg.onto.piece)
    }
}

impl MovePattern {
    pub fn paths(&self) -> &[Path] {
        if let MovePattern::Paths(paths) = self { paths } else { &[] }
    }

    pub fn captures(&self) -> bool {
        self.paths().iter().any(Path::captures)
    }
}

/// Turns Betza into paths.
pub struct Plotter<'a> {
    pub board: &'a Board,
    pub directions: &'a mut Directions,
    /// `None` if the player has been given no facing.
    pub facing: Option<Facing>,
    pub player: &'a str,
    /// What moves so, if that is known.
    pub piece: Option<&'a Kind>,
    /// The piece can capture en passant, so its lame leaps expose it to the same.
    pub takes_en_passant: bool,
}

impl Plotter<'_> {
    pub fn pattern(&mut self, betza: &Betza) -> Result<MovePattern, Fault> {
        let mut paths = Vec::new();
        for term in &betza.terms {
            paths.extend(self.term(term)?);
            if paths.len() > PATHS {
                return Err(too_many_paths(term));
            }
        }
        Ok(MovePattern::Paths(paths))
    }

    fn term(&mut self, term: &Term) -> Result<Vec<Path>, Fault> {
        let manners = legs::manners(term)?;
        let mut routes: Vec<Vec<Offset>> =
            self.first_offsets(&term.legs[0])?.into_iter().map(|offset| vec![offset]).collect();
        for leg in &term.legs[1..] {
            let mut longer = Vec::new();
            for route in &routes {
                for offset in self.next_offsets(&route[route.len() - 1], leg, term.bent)? {
                    longer.push([&route[..], &[offset]].concat());
                }
            }
            if longer.len() > PATHS {
                return Err(too_many_paths(term));
            }
            routes = longer;
        }
        let has = |letter| term.legs.iter().any(|leg| leg.has(letter));
        let allows_en_passant = term.legs.len() == 1
            && manners[0].onto.empty
            && !has('j')
            && manners[0].hop == Hop::None
            && (has('i') && (has('n') || manners[0].range > 1)
                || has('n') && self.takes_en_passant);
        let origin = Arc::new(Wording {
            written: term.written.clone(),
            words: self.words(term, &manners, &routes),
        });
        let mut paths = Vec::new();
        for route in routes {
            let mut legs = Vec::new();
            for ((offset, manner), written) in route.iter().zip(&manners).zip(&term.legs) {
                legs.extend(self.legs(offset, manner, written, has('o'))?);
            }
            paths.push(Path {
                legs,
                first_move_only: has('i'),
                allows_en_passant,
                origin: Arc::clone(&origin),
            });
        }
        Ok(paths)
    }
}

fn too_many_paths(term: &Term) -> Fault {
    Problem::Limit { what: "the number of routes in this move", limit: PATHS }
        .at(term.span)
        .hint("give the later legs directions, such as `f` for straight on")
}
