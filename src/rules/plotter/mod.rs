//! Turns Betza into paths, and puts them into words.

mod headings;
mod legs;
mod offsets;
mod words;

pub use words::heading;

use std::sync::Arc;

use super::direction::Directions;
use super::pattern::{Hop, MovePattern, Path, Wording};
use crate::diagnostic::{Fault, Problem, Span};
use crate::equipment::board::{Board, Facing};
use crate::equipment::piece::Kind;
use crate::syntax::betza::{Betza, Term};
use offsets::Offset;

/// Beyond this, a move of many legs is refused.
const PATHS: usize = 5_000;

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

pub fn no_facing(player: &str, span: Span) -> Fault {
    Problem::NoFacing(player.into())
        .at(span)
        .hint(format!("in `players`, write for instance `{player} facing left`"))
}

fn too_many_paths(term: &Term) -> Fault {
    Problem::Limit { what: "the number of routes in this move", limit: PATHS }
        .at(term.span)
        .hint("give the later legs directions, such as `f` for straight on")
}
