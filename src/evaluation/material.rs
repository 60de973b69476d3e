//! The worth of the pieces where they stand, which every game has.

use super::aims::Aims;
use super::worth::{self, Worth};
use crate::engine::{ActionKind, Runner, State, Step, Width};
use crate::equipment::Role;
use crate::rules::core::{Player, Slot};

/// The share of the starting material, in 256ths, is how early in the game it is.
pub const EARLIEST: i32 = 256;

/// The gain of a capture that wins the game, so that the search never takes it for too small.
const DECISIVE: i32 = 1500;

/// The worth of taking a counter all the way to its goal.
const GOAL: i32 = 800;

pub struct Material<B> {
    /// By player, then by kind.
    pub worths: Vec<Vec<Worth<B>>>,
    /// By player: whether the pieces' own moves can capture.
    pub captures: Vec<bool>,
    /// By player: the counters of the hand and those that race to a goal, each with the worth of one
    /// and how many are counted.
    hands: Vec<Vec<(Slot, i32, i32)>>,
    at_start: i32,
    /// The first player's lead at the start, which the game's author thought fair.
    handicap: i32,
}

/// What a move does to the material.
#[derive(Default)]
pub struct Exchange {
    pub gain: i32,
    /// How much of that is captured.
    pub taken: i32,
    /// The worth of the piece that moves.
    pub risked: i32,
}

impl<B: Width> Material<B> {
    pub fn new(engine: &Runner<B>, aims: &Aims<B>) -> Self {
        let (rules, players) = (&engine.rules, 0..engine.rules.players.len());
        let (worths, captures): (Vec<_>, Vec<_>) =
            players.clone().map(|owner| worth::worths(engine, aims, owner)).unzip();
        let hand = |player: Player| {
            let held =
                rules.counters.iter().enumerate().filter_map(|(slot, counter)| {
                    match counter.role {
                        Role::Hand(kind) if counter.owner == Some(player) => {
                            Some((slot, worths[player][kind].base * 11 / 10, 100))
                        }
                        Role::Plain if counter.owner == Some(player) => {
                            let &(_, goal) = aims.targets.iter().find(|it| it.0 == slot)?;
                            Some((slot, (GOAL / goal).max(1), goal.min(GOAL)))
                        }
                        _ => None,
                    }
                });
            held.collect()
        };
        let at_start = |player: Player| -> i32 {
            let standing = rules.start.pieces.iter().filter(|piece| piece.owner == player);
            let waiting = rules.entering(player);
            let held = (0..rules.kinds.len())
                .filter_map(|kind| Some((kind, rules.start.counters[rules.hand(player, kind)?])));
            let kinds =
                standing.map(|piece| piece.kind).chain(waiting.map(|placement| placement.kind));
            kinds
                .map(|kind| (kind, 1))
                .chain(held)
                .filter_map(|(kind, count)| Some(worths.get(player)?[kind].base * count.min(100)))
                .sum()
        };
        let [first, second] = [0, 1].map(at_start);
        let hands = players.map(hand).collect();
        Material {
            worths,
            captures,
            hands,
            at_start: (first + second).max(1),
            handicap: first - second,
        }
    }

    /// A player's pieces: their worth early and late, and their bare material.
    #[inline(always)]
    fn forces(&self, engine: &Runner<B>, state: &State<B>, player: Player) -> [i32; 3] {
        let (anchors, mut totals) = (engine.anchors(state, state.owned_by(player)), [0; 3]);
        for (kind, worth) in self.worths[player].iter().enumerate() {
            for anchor in (engine.of_kind(state, kind) & anchors).cells() {
                let [early, late] = worth.squares[anchor];
                totals = [totals[0] + early, totals[1] + late, totals[2] + worth.base];
            }
        }
        let held: i32 = self.hands[player]
            .iter()
            .map(|&(slot, worth, most)| state.counters[slot].clamp(-most, most) * worth)
            .sum();
        [totals[0] + held, totals[1] + held, totals[2] + held]
    }

    #[inline(never)]
    pub fn standing(&self, engine: &Runner<B>, state: &State<B>, player: Player) -> i32 {
        self.forces(engine, state, player)[0]
    }

    /// The lead of the player to move, and how early in the game it is.
    #[inline(always)]
    pub fn lead(&self, engine: &Runner<B>, state: &State<B>) -> (i32, i32) {
        let mover = state.mover();
        let (ours, theirs) =
            (self.forces(engine, state, mover), self.forces(engine, state, mover ^ 1));
        let left = i64::from(4 * (ours[2] + theirs[2]) - self.at_start);
        let early = (i64::from(EARLIEST) * left / i64::from(3 * self.at_start))
            .clamp(0, EARLIEST.into()) as i32;
        let lead =
            ((ours[0] - theirs[0]) * early + (ours[1] - theirs[1]) * (EARLIEST - early)) / EARLIEST;
        // The side that is ahead gains by exchanges.
        let handicap = if mover == 0 { self.handicap } else { -self.handicap };
        (
            lead + (ours[2] - theirs[2] - handicap) * (EARLIEST - early) / (6 * EARLIEST)
                - handicap,
            early,
        )
    }

    #[inline(always)]
    pub fn exchange(&self, engine: &Runner<B>, state: &State<B>, step: Step<B>) -> Exchange {
        let (mover, worths) = (state.mover(), &self.worths[state.mover()]);
        let template = engine.template(step);
        if !matches!(template.does, ActionKind::Travel | ActionKind::Place)
            || template.owner != mover
        {
            return Exchange::default();
        }
        let (worth, travels) = (&worths[template.kind], template.does == ActionKind::Travel);
        let left = if travels { worth.squares[usize::from(step.from)][0] } else { worth.base };
        let victims = (step.victims | engine.body(template.kind, step.form.into(), step.to.into()))
            & engine.enemies(state, mover);
        let mut taken = 0;
        if victims.any() && travels {
            for (prey, worth) in self.worths[mover ^ 1].iter().enumerate() {
                let all = engine.of_kind(state, prey) & state.owned_by(mover ^ 1);
                let hit = engine.whole(state, victims & engine.of_kind(state, prey));
                if worth.is_indispensable && hit.any() && all.within(hit) {
                    taken += DECISIVE;
                }
                let hit = engine.anchors(state, hit);
                taken += hit.cells().map(|anchor| worth.squares[anchor][0].max(1)).sum::<i32>();
            }
        }
        let gain = worths[template.becomes].squares[usize::from(step.to)][0] - left + taken;
        Exchange { gain, taken, risked: worth.base }
    }
}
