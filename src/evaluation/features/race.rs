//! Pieces that win by reaching a goal, and can be captured on the way.
//!
//! The weights were fitted to the results of self-play on a race of pawns.

use super::feature::{Feature, Scene, for_mover};
use crate::decision::Halt;
use crate::engine::{Runner, State, Width};
use crate::equipment::KindId;
use crate::evaluation::material::Material;
use crate::evaluation::worth::STAGES;
use crate::rules::core::Player;

/// By stage: for a runner there, and further if it has as many backers as attackers.
const RUNNER: [i32; STAGES] = [0, 15, 36, 26, 30];
const SAFE: [i32; STAGES] = [100, 45, 12, 6, 0];
/// By stage: for each square there that the enemy attacks once, and further for twice.
const GUARDED: [i32; STAGES] = [60, 12, 0, 0, 0];
const GUARDED_TWICE: [i32; STAGES] = [68, 20, 4, 0, 0];
/// An enemy on the goal is worth its guard of the squares before it, less this for lying idle.
const IDLE: i32 = 77;

pub struct Race<B> {
    runners: Vec<Runners<B>>,
    /// The first player's lead at the start, which is taken to be fair.
    handicap: i32,
}

struct Runners<B> {
    kind: KindId,
    owner: Player,
    goal: B,
    /// The anchors that are 1, 2… moves from the goal.
    stages: [B; STAGES],
    /// By anchor: where one can go on an empty board.
    landings: Vec<B>,
}

impl<B: Width> Race<B> {
    pub fn new(engine: &Runner<B>, material: &Material<B>) -> Option<Self> {
        let mut runners = Vec::new();
        for owner in (0..2).filter(|owner| material.captures[owner ^ 1]) {
            let kinds = material.worths[owner].iter().enumerate();
            runners.extend(kinds.filter(|(_, worth)| worth.threatening().any()).map(
                |(kind, worth)| Runners {
                    kind,
                    owner,
                    goal: worth.goal,
                    stages: worth.stages,
                    landings: worth.landings.clone(),
                },
            ));
        }
        let race =
            (!runners.is_empty() && engine.has_cover()).then_some(Race { runners, handicap: 0 })?;
        Some(Race { handicap: race.first_lead(engine, &engine.state(&engine.rules.start)), ..race })
    }

    #[inline(always)]
    fn first_lead(&self, engine: &Runner<B>, state: &State<B>) -> i32 {
        let (covers, mut lead) = ([engine.cover(state, 0), engine.cover(state, 1)], -self.handicap);
        for runners in &self.runners {
            let prospects = runners.prospects(engine, state, &covers);
            lead += if runners.owner == 0 { prospects } else { -prospects };
        }
        lead
    }
}

impl<B: Width> Feature<B> for Race<B> {
    fn lead(&self, scene: &mut Scene<B>) -> Result<i32, Halt> {
        let state = scene.state.position();
        Ok(for_mover(state, 0, self.first_lead(scene.engine, state)))
    }

    fn thresholds(&self, player: Player) -> B {
        let own = self.runners.iter().filter(|runners| runners.owner == player);
        own.fold(B::EMPTY, |all, runners| all | runners.stages[0])
    }

    /// A check could hold the runner up from anywhere.
    fn parries(&self, engine: &Runner<B>, state: &State<B>) -> B {
        let mut enemies = self
            .runners
            .iter()
            .filter(|it| it.owner != state.mover() && !engine.rules.has_royals());
        let path = |it: &Runners<B>| {
            let near = engine.of_kind(state, it.kind) & state.owned_by(it.owner) & it.stages[0];
            near.cells().next().map(|runner| it.landings[runner])
        };
        enemies.find_map(path).unwrap_or(!B::EMPTY)
    }
}

impl<B: Width> Runners<B> {
    /// The runners' prospects. `covers` has, by player, the squares attacked once and twice.
    #[inline(always)]
    fn prospects(&self, engine: &Runner<B>, state: &State<B>, covers: &[[B; 2]; 2]) -> i32 {
        let ([backed, backed_twice], [guarded, guarded_twice]) =
            (covers[self.owner], covers[self.owner ^ 1]);
        let runners =
            engine.anchors(state, engine.of_kind(state, self.kind) & state.owned_by(self.owner));
        let outnumbered = guarded & !backed | guarded_twice & !backed_twice;
        let mut prospects = IDLE * (self.goal & state.owned_by(self.owner ^ 1)).count() as i32;
        for (stage, &squares) in self.stages.iter().enumerate() {
            let count = |these: B| (these & squares).count() as i32;
            prospects += RUNNER[stage] * count(runners)
                + SAFE[stage] * count(runners & !outnumbered)
                - GUARDED[stage] * count(guarded)
                - GUARDED_TWICE[stage] * count(guarded_twice);
        }
        prospects
    }
}
