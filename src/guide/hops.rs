//! A chain of jumps is one decision, which a player may still make hop by hop.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::bits::{Bits, Cell, CellSet};
use crate::decision::{Jump, Part};
use crate::equipment::board::Board;

/// No part's text has a space in it.
const KEY: &str = "hop ";
/// A chain with more ways than this through it is made by its end.
const MOST_LANDINGS: usize = 2_000;

pub fn key(board: &Board, hop: &Jump) -> String {
    let squares =
        [board.name(hop.from), board.name(hop.to)].into_iter().chain(board.names(hop.victims));
    format!("{KEY}{}", squares.collect::<Vec<_>>().join(" "))
}

pub fn is_key(key: &str) -> bool {
    key.starts_with(KEY)
}

/// The hops that can follow `made` in some of `parts`, and that leave more to do.
pub fn next<'p>(parts: impl Iterator<Item = &'p Part>, made: &[Jump]) -> Vec<Jump> {
    let mut found: Vec<Jump> = Vec::new();
    for part in parts {
        let Part::Travel { from, jumps: Some(jumps), .. } = part else { continue };
        let at = made.last().map_or(from.anchor, |last| last.to);
        for hop in jumps.iter().filter(|hop| hop.from == at) {
            let longer = || [made, std::slice::from_ref(hop)].concat();
            if !found.contains(hop) && rest(part, &longer()).is_some_and(|rest| !rest.is_empty()) {
                found.push(hop.clone());
            }
        }
    }
    found
}

/// The fewest hops that finish a part after `made`, if it can start so. A hop that captures nothing
/// never goes back to where the piece has been.
pub fn rest(part: &Part, made: &[Jump]) -> Option<Vec<Jump>> {
    let Part::Travel { from, to, victims, jumps, .. } = part else { return None };
    let (mut at, mut taken, mut left) = (from.anchor, CellSet::EMPTY, CellSet::EMPTY);
    let fits = |hop: &Jump, (at, taken): (Cell, CellSet), left: CellSet| {
        hop.from == at
            && hop.victims.within(*victims & !taken)
            && (hop.victims.any() || !left.has(hop.to))
    };
    for hop in made {
        if !fits(hop, (at, taken), left) {
            return None;
        }
        (at, taken, left) = (hop.to, taken | hop.victims, left | CellSet::single(hop.from));
    }
    let mut open = VecDeque::from([((at, taken), Vec::new())]);
    let mut seen = FxHashSet::from_iter([(at, taken)]);
    while let Some((landing, route)) = open.pop_front().filter(|_| seen.len() < MOST_LANDINGS) {
        if landing == (to.anchor, *victims) {
            return Some(route);
        }
        for hop in jumps.iter().flat_map(|all| all.iter()).filter(|hop| fits(hop, landing, left)) {
            let next = (hop.to, landing.1 | hop.victims);
            if seen.insert(next) {
                open.push_back((next, [&route[..], std::slice::from_ref(hop)].concat()));
            }
        }
    }
    None
}

/// The hops of the route that names a part, if it has several.
pub fn of(part: &Part) -> Option<Vec<Jump>> {
    let Part::Travel { from, to, via, victims, jumps, .. } = part else { return None };
    let (jumps, mut at, mut left) =
        (jumps.as_ref().filter(|_| !via.is_empty())?, from.anchor, *victims);
    let hop = |&next: &Cell| {
        let hop =
            jumps.iter().find(|it| (it.from, it.to) == (at, next) && it.victims.within(left))?;
        (at, left) = (next, left & !hop.victims);
        Some(hop.clone())
    };
    via.iter().chain([&to.anchor]).map(hop).collect()
}
