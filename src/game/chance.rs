//! Throws: the moves that chance makes.

use super::{Error, Move, Position};
use crate::decision::Rng;
use crate::limits;

impl Position {
    /// Each throw that can come next, with its probability, in the order of their texts. There are
    /// none unless the position [waits for chance](Self::is_chance).
    pub fn chances(&self) -> Result<Vec<(Move, f64)>, Error> {
        let throws = self.weighted_throws()?;
        let total: f64 = throws.iter().map(|&(_, weight)| f64::from(weight)).sum();
        Ok(throws.into_iter().map(|(throw, weight)| (throw, f64::from(weight) / total)).collect())
    }

    /// A throw drawn by its probability, if the position [waits for one](Self::is_chance).
    ///
    /// One seed serves a whole game. Each throw depends on it and on how many came before, so the
    /// same seed gives the same dice whatever is played, and taking a move back does not change them.
    pub fn throw(&self, seed: u64) -> Result<Option<Move>, Error> {
        let throws = self.weighted_throws()?;
        // Stored snapshots depend on this, so it uses no hash that a release might change.
        let stream = seed.wrapping_mul(0x2545_F491_4F6C_DD1D).wrapping_add(self.throws_made() + 1);
        let drawn = Rng::new(stream).weighted(throws.iter().map(|&(_, weight)| weight));
        Ok(throws.into_iter().nth(drawn).map(|(throw, _)| throw))
    }

    /// The position once chance has had its say. If throws go on without end, it still waits for one.
    pub(crate) fn after_throws(&self, seed: u64) -> Result<Position, Error> {
        let mut position = self.clone();
        for _ in 0..limits::DECISIONS_PER_TURN {
            let Some(throw) = position.throw(seed)? else { break };
            position = position.followed_by(&throw);
        }
        Ok(position)
    }

    /// Whether a player has a move to choose.
    pub(crate) fn is_choice(&self) -> Result<bool, Error> {
        Ok(!self.is_chance() && self.ending()?.is_none())
    }

    /// The moves that led to it, without the throws.
    pub(crate) fn turns_played(&self) -> usize {
        self.lineage().filter_map(Position::last_move).filter(|played| !played.is_throw).count()
    }

    fn weighted_throws(&self) -> Result<Vec<(Move, u32)>, Error> {
        if !self.is_chance() {
            return Ok(Vec::new());
        }
        let throws = self.moves()?;
        self.asking(|state| {
            let weighted = |throw: Move| {
                let weight = state.weight(throw.actions[0]);
                (throw, weight)
            };
            Ok(throws.into_iter().map(weighted).collect())
        })
    }
}

/// A longer run of numbers that are all as likely is given by its ends.
pub(super) const MOST_LISTED: usize = 20;

/// Each throw with its probability, for people.
pub fn odds(chances: &[(Move, f64)]) -> String {
    let mut numbers: Vec<u64> = chances.iter().filter_map(|it| it.0.text().parse().ok()).collect();
    numbers.sort_unstable();
    if let [first, .., last] = numbers[..]
        && numbers.len() == chances.len()
        && numbers.len() > MOST_LISTED
        && numbers.iter().copied().eq(first..=last)
        && chances.iter().all(|it| it.1 == chances[0].1)
    {
        return format!("{first} to {last} ({} each)", percent(chances[0].1));
    }
    let told = |(throw, probability): &(Move, f64)| format!("{throw} ({})", percent(*probability));
    chances.iter().map(told).collect::<Vec<_>>().join(", ")
}

/// To three figures.
pub fn percent(probability: f64) -> String {
    let places = (-probability.log10().floor()).clamp(1.0, 12.0) as usize;
    let figures = format!("{:.places$}", 100.0 * probability);
    format!("{}%", figures.trim_end_matches('0').trim_end_matches('.'))
}
