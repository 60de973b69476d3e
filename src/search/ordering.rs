//! The order in which actions are tried: the likelier to be best, the sooner.

use super::transposition::{NO_ACTION, tag};
use crate::decision::Candidate;

const SLOT_BITS: u32 = 16;
const MOST_HISTORY: i32 = 1 << 14;

pub struct Ordering {
    /// How often an action has been best lately: for its player, and in reply to another action,
    /// which is its continuation history.
    history_scores: Vec<i16>,
    /// By ply: the last two quiet actions that refuted something.
    killers: Vec<[u32; 2]>,
}

/// Where an action is tried.
#[derive(Clone, Copy)]
pub struct Context {
    pub mover: usize,
    /// The [`tag`] of the action before.
    pub previous: u32,
    pub ply: usize,
}

impl Context {
    #[inline(always)]
    fn slots(self, candidate: &Candidate) -> [usize; 2] {
        let own = tag(candidate.action) << 1 | self.mover as u32;
        let slot = |name: u32| (name.wrapping_mul(0x9E37_79B9) >> (32 - SLOT_BITS)) as usize;
        [slot(own), slot(own ^ self.previous.wrapping_mul(0x85EB_CA6B))]
    }
}

impl Ordering {
    pub fn new(plies: usize) -> Self {
        Ordering { history_scores: vec![0; 1 << SLOT_BITS], killers: vec![[NO_ACTION; 2]; plies] }
    }

    #[inline(always)]
    pub fn history_score(&self, candidate: &Candidate, context: Context) -> i32 {
        let [own, reply] = context.slots(candidate);
        i32::from(self.history_scores[own]) + i32::from(self.history_scores[reply])
    }

    pub fn rank(&self, list: &mut [Candidate], remembered: u32, context: Context) {
        let killers = self.killers[context.ply];
        for candidate in list {
            let own = tag(candidate.action);
            candidate.rank += match candidate {
                _ if own == remembered => 1 << 28,
                Candidate { is_tactical: true, is_losing_capture: false, .. } => 1 << 24,
                Candidate { is_tactical: true, .. } => -(1 << 20),
                _ if own == killers[0] || own == killers[1] => 1 << 22,
                _ => self.history_score(candidate, context),
            };
        }
    }

    /// The last of `tried` has refuted the action before it.
    pub fn reward(&mut self, tried: &[Candidate], depth: i32, context: Context) {
        let Some((best, rest)) = tried.split_last().filter(|(best, _)| !best.is_tactical) else {
            return;
        };
        let killers = &mut self.killers[context.ply];
        if killers[0] != tag(best.action) {
            *killers = [tag(best.action), killers[0]];
        }
        let bonus = (24 * depth * depth).min(2000);
        let failed = rest.iter().filter(|other| !other.is_tactical).map(|other| (other, -bonus));
        for (candidate, change) in failed.chain([(best, bonus)]) {
            for slot in context.slots(candidate) {
                let score = &mut self.history_scores[slot];
                *score += (change - i32::from(*score) * bonus / MOST_HISTORY) as i16;
            }
        }
    }
}

/// Brings the best of the actions from `place` on to that place.
#[inline(always)]
pub fn pick(list: &mut [Candidate], place: usize) -> Candidate {
    // A long list is sorted once, when its first few have failed to end the search.
    const PICKED: usize = 6;
    if place == PICKED {
        list[place..].sort_unstable_by_key(|candidate| -candidate.rank);
    } else if place < PICKED {
        let mut best = place;
        for other in place + 1..list.len() {
            best = if list[other].rank > list[best].rank { other } else { best };
        }
        list.swap(place, best);
    }
    list[place]
}
