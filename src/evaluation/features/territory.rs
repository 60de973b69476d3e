//! On a board that fills up until a player cannot move: the squares that each side reaches first.

use super::feature::{Feature, Scene};
use crate::decision::Halt;
use crate::engine::{Runner, State, Status, Width};
use crate::equipment::KindId;
use crate::evaluation::aims::Aims;
use crate::evaluation::material::Material;
use crate::rules::core::Player;
use crate::rules::direction::Ray;
use crate::rules::pattern::{Hop, Path};

/// The worth of a square that is reached first by whole moves, and by single steps, which tells
/// more while the board is open.
const BY_MOVES: i32 = 30;
const BY_STEPS: i32 = 24;
/// The worth to the player to move of a square that both reach as soon.
const CONTESTED: i32 = 6;

pub struct Territory {
    /// By player: each kind that moves, with its moves and with their first steps.
    movers: [Vec<(KindId, [Vec<Ray>; 2])>; 2],
}

impl Territory {
    pub fn new<B: Width>(
        engine: &Runner<B>,
        aims: &Aims<B>,
        material: &Material<B>,
    ) -> Option<Self> {
        let rules = &engine.rules;
        let ray = |path: &Path| match &path.legs[..] {
            // Nothing here goes back along a ray.
            [leg] if leg.onto.empty && leg.hop == Hop::None && !leg.jumps => {
                Some(Ray { dir: leg.step, back: leg.step, range: leg.range, minds_walls: false })
            }
            _ => None,
        };
        let movers = [0, 1].map(|player| {
            let kinds = rules.kinds.iter().enumerate().filter(|(_, kind)| !kind.is_big());
            let moves = kinds.map(|(id, _)| {
                let paths = rules.powers[id].move_rules[player]
                    .iter()
                    .flat_map(|rule| rule.pattern.paths());
                let rays: Vec<Ray> = paths.filter_map(ray).collect();
                let steps = rays.iter().map(|&ray| Ray { range: 1, ..ray }).collect();
                (id, [rays, steps])
            });
            moves.filter(|(_, rays)| !rays[0].is_empty()).collect::<Vec<_>>()
        });
        let only_room_counts = aims.goals.is_empty()
            && !aims.has_patterns
            && !material.captures.contains(&true)
            && !rules.captures_by_steps;
        let start = engine.state(&rules.start);
        let stuck = engine.status_if_stuck(&start);
        let stuck_loses = matches!(stuck, Ok(Status::Over(ending)) if ending.loser == Some(start.mover()) || ending.winner == Some(start.mover() ^ 1));
        let suits = only_room_counts && rules.adds_pieces && stuck_loses;
        (suits && movers.iter().all(|kinds| !kinds.is_empty())).then_some(Territory { movers })
    }

    /// How many more squares the player to move reaches first than the other, and how many both do.
    #[inline(always)]
    fn divide<B: Width>(&self, engine: &Runner<B>, state: &State<B>, by: usize) -> (i32, i32) {
        let (free, mover) = (engine.board & !state.occupied(), state.mover());
        let spread = |player: Player, front: Option<B>| {
            self.movers[player].iter().fold(B::EMPTY, |all, (kind, rays)| {
                let from =
                    front.unwrap_or_else(|| engine.of_kind(state, *kind) & state.owned_by(player));
                all | engine.rules.directions.reach(from, &rays[by], free, B::EMPTY)
            })
        };
        let (mut fronts, mut unclaimed, mut lead, mut contested) = ([None; 2], free, 0, 0);
        loop {
            let (ours, theirs) =
                (spread(mover, fronts[0]) & unclaimed, spread(mover ^ 1, fronts[1]) & unclaimed);
            if (ours | theirs).is_empty() {
                return (lead, contested);
            }
            lead += ours.count() as i32 - theirs.count() as i32;
            contested += (ours & theirs).count() as i32;
            (fronts, unclaimed) = ([Some(ours), Some(theirs)], unclaimed & !(ours | theirs));
        }
    }
}

impl<B: Width> Feature<B> for Territory {
    fn lead(&self, scene: &mut Scene<B>) -> Result<i32, Halt> {
        let (engine, state) = (scene.engine, scene.state.position());
        Ok({
            let ((by_moves, contested), (by_steps, _)) =
                (self.divide(engine, state, 0), self.divide(engine, state, 1));
            let (free, all) =
                ((engine.board & !state.occupied()).count() as i32, engine.board.count() as i32);
            BY_MOVES * by_moves + CONTESTED * contested + BY_STEPS * by_steps * free / all
        })
    }

    fn is_volatile(&self) -> bool {
        true
    }
}
