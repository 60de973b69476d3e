//! The computer's advice in the middle of a turn.

use std::cmp::Reverse;

use super::chances::Chances;
use super::turn::Turn;
use crate::bits::Bits;
use crate::{Advice, Agent, Error, Move, Search};

/// Of the ways to finish a decision that has been begun, only so many are compared.
const MOST_COMPARED: usize = 24;
/// The positions that are searched for all of those together.
const NODES: u64 = 100_000;

/// The best move that the turn can still become, with the search's findings if they are of that move.
pub fn hint(
    turn: &Turn,
    (agent, search): (&mut Agent, &Search),
    chances: &Chances,
) -> Result<Option<(Move, Option<Advice>)>, Error> {
    let position = turn.position;
    if turn.pending().is_empty() && turn.hops.is_empty() {
        let advice = agent.advise_after(search, position, turn.actions())?;
        return Ok(advice.map(|advice| (advice.best().clone(), Some(advice))));
    }
    // A search takes a decision whole, so each way to finish this one is judged by what follows it.
    let mut ways: Vec<&Move> = turn.moves().iter().collect();
    ways.sort_by_key(|way| {
        Reverse(way.parts[turn.taken.min(way.parts.len() - 1)].victims().count())
    });
    ways.truncate(MOST_COMPARED);
    let share = |throws: usize| search.clone().nodes(NODES / (ways.len() * throws) as u64);
    let mut best: Option<(f64, &Move)> = None;
    for &way in &ways {
        let (after, _) = chances.assess((agent, &share), &position.followed_by(way))?;
        let against = after.iter().flatten().map(|chance| 1.0 - chance).next();
        let chance = after[position.mover()].or(against).unwrap_or(0.5);
        best = best.filter(|(known, _)| *known >= chance).or(Some((chance, way)));
    }
    Ok(best.map(|(_, way)| (way.clone(), None)))
}
