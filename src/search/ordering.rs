//! The order in which moves are tried: the likelier to be best, the sooner.

use super::evaluation::Evaluator;
use crate::engine::{Engine, Moves, State, Step, Width, mix};

const SLOTS: usize = 1 << 14;
const MOST_HISTORY: i32 = 1 << 14;
/// A move that gains this much at once is treated like a capture.
const TACTICAL: i32 = 150;
/// The gain of coming to within one move of a goal, where no enemy can capture.
const BREAK_IN: i32 = 1000;

#[derive(Clone, Copy)]
pub struct Candidate<B> {
    pub index: usize,
    /// Set for a move of the fast generator.
    pub step: Option<Step<B>>,
    /// What it wins at once.
    pub gain: i32,
    /// It captures, promotes, or comes near a goal.
    pub tactical: bool,
    /// It gives up more than it takes, if the piece is taken back.
    pub losing_capture: bool,
    /// The same for the same move in another position.
    name: usize,
    rank: i32,
}

pub struct Ordering {
    /// By name: how often the move has been best lately.
    history_scores: Vec<i32>,
    /// By ply: the names of the last two quiet moves that refuted something.
    killers: Vec<[usize; 2]>,
}

impl Ordering {
    pub fn new(plies: usize) -> Self {
        Ordering { history_scores: vec![0; SLOTS], killers: vec![[SLOTS; 2]; plies] }
    }

    /// Lists the moves of `state`, or only the sharp ones.
    pub fn list<B: Width>(
        &self,
        (engine, evaluator): (&Engine<B>, &Evaluator<B>),
        state: &State<B>,
        moves: &Moves<B>,
        only_tactical: bool,
        list: &mut Vec<Candidate<B>>,
    ) {
        let mover = state.mover();
        let wanted = if only_tactical {
            engine.enemies(state, mover) | evaluator.hot_squares(mover)
        } else {
            !B::EMPTY
        };
        list.clear();
        moves.each_step_onto(wanted, |index, step| {
            let (gain, taken, risked) = evaluator.exchange(engine, state, step);
            let breaks_in = evaluator.nears_goal(mover, step) && !engine.is_defended(state, step);
            let gain = if breaks_in { gain + BREAK_IN } else { gain };
            let tactical = taken > 0 || gain > TACTICAL;
            if tactical || !only_tactical {
                let losing_capture =
                    tactical && risked > gain + 60 && engine.is_defended(state, step);
                let name = (usize::from(step.template) * 7919
                    + usize::from(step.from) * 251
                    + usize::from(step.to)
                    + usize::from(step.second) * 4099
                    + mover * 8191)
                    % SLOTS;
                let rank = if tactical { 16 * gain - risked } else { gain };
                list.push(Candidate {
                    index,
                    step: Some(step),
                    gain,
                    tactical,
                    losing_capture,
                    name,
                    rank,
                });
            }
        });
        let before = if moves.successors().is_empty() {
            0
        } else {
            evaluator.material_lead(engine, state, mover)
        };
        for (index, next) in moves.successors().iter().enumerate() {
            let gain = evaluator.material_lead(engine, next, mover) - before;
            let (change, tactical) = (
                state.occupied() ^ next.occupied(),
                engine.enemies(next, mover).count() < engine.enemies(state, mover).count(),
            );
            let name =
                (0..B::WORDS).fold(0, |hash, word| mix(hash, change.word(word))) as usize % SLOTS;
            list.extend((tactical || !only_tactical).then_some(Candidate {
                index,
                step: None,
                gain,
                tactical,
                losing_capture: false,
                name,
                rank: gain,
            }));
        }
    }

    pub fn rank<B>(&self, list: &mut [Candidate<B>], remembered: Option<usize>, ply: usize) {
        for candidate in list {
            candidate.rank += match candidate {
                _ if Some(candidate.index) == remembered => 1 << 28,
                Candidate { tactical: true, losing_capture: false, .. } => 1 << 24,
                Candidate { tactical: true, .. } => -(1 << 20),
                _ if self.killers[ply].contains(&candidate.name) => 1 << 22,
                _ => self.history_scores[candidate.name],
            };
        }
    }

    /// The last of `tried` has refuted the move before it.
    pub fn reward<B>(&mut self, tried: &[Candidate<B>], depth: i32, ply: usize) {
        let Some((best, rest)) = tried.split_last().filter(|(best, _)| !best.tactical) else {
            return;
        };
        if self.killers[ply][0] != best.name {
            self.killers[ply] = [best.name, self.killers[ply][0]];
        }
        let bonus = (24 * depth * depth).min(2000);
        for (name, change) in rest
            .iter()
            .filter(|other| !other.tactical)
            .map(|other| (other.name, -bonus))
            .chain([(best.name, bonus)])
        {
            self.history_scores[name] += change - self.history_scores[name] * bonus / MOST_HISTORY;
        }
    }
}

/// Brings the best of the moves from `place` on to that place.
pub fn pick<B: Copy>(list: &mut [Candidate<B>], place: usize) -> Candidate<B> {
    // A long list is sorted once, when its first few moves have failed to end the search.
    if place == 3 {
        list[place..].sort_unstable_by_key(|candidate| (-candidate.rank, candidate.index));
    } else if place < 3 {
        let best = (place..list.len()).rev().max_by_key(|&other| list[other].rank).unwrap_or(place);
        list.swap(place, best);
    }
    list[place]
}
