//! A big piece that must be cornered to be taken, judged by the room that it has left.

use smallvec::SmallVec;

use super::feature::{Feature, Scene, for_mover};
use crate::bits::Cell;
use crate::decision::{GameState, Halt};
use crate::engine::{Runner, State, Width};
use crate::equipment::KindId;
use crate::evaluation::aims::Aims;
use crate::evaluation::material::Material;
use crate::rules::core::Player;

/// How many moves ahead its room is followed.
const HORIZON: usize = 6;
const WHOLE: i32 = 256;
/// The hundredths of its ease that a way keeps at a step to a place that is all but wholly attacked, or not at all.
const EASE: [i32; 2] = [55, 85];
/// The worth of the first place that it has room in. Each further one is worth less.
const ROOM: f32 = 250.0;

pub struct TrappedMobility<B> {
    hunted: Vec<Hunted<B>>,
    /// The first player's lead at the start, which is taken to be fair.
    handicap: i32,
}

struct Hunted<B> {
    kind: KindId,
    owner: Player,
    /// By anchor: where it can go on an empty board.
    landings: Vec<B>,
    /// By anchor.
    bodies: Vec<B>,
    /// By the number of its squares there that are not attacked: the ease that a step keeps.
    kept: Vec<i32>,
}

impl<B: Width> TrappedMobility<B> {
    pub fn new(engine: &Runner<B>, aims: &Aims<B>, material: &Material<B>) -> Option<Self> {
        let vital = aims.vital.iter().filter(|&&(kind, _)| engine.rules.kinds[kind].is_hunted);
        let hunted: Vec<_> =
            vital.map(|&(kind, owner)| Hunted::new(engine, material, kind, owner)).collect();
        let feature = (!hunted.is_empty()).then_some(TrappedMobility { hunted, handicap: 0 })?;
        Some(TrappedMobility {
            handicap: feature.judge(engine, &engine.state(&engine.rules.start)).0,
            ..feature
        })
    }

    /// The first player's lead, and whether a piece of the player to move is wholly attacked.
    #[inline(always)]
    fn judge(&self, engine: &Runner<B>, state: &State<B>) -> (i32, bool) {
        let (mut lead, mut is_surrounded) = (-self.handicap, false);
        for hunted in &self.hunted {
            let bodies = engine.of_kind(state, hunted.kind) & state.owned_by(hunted.owner);
            let [covered, _] = engine.cover(state, hunted.owner ^ 1);
            for anchor in engine.anchors(state, bodies).cells() {
                let room = hunted.room(anchor, covered) as f32 / WHOLE as f32;
                let liberty = (ROOM * room.sqrt()) as i32;
                lead += if hunted.owner == 0 { liberty } else { -liberty };
                is_surrounded |=
                    hunted.owner == state.mover() && hunted.bodies[anchor].within(covered);
            }
        }
        (lead, is_surrounded)
    }
}

impl<B: Width> Feature<B> for TrappedMobility<B> {
    fn lead(&self, scene: &mut Scene<B>) -> Result<i32, Halt> {
        let state = scene.state.position();
        let (lead, is_surrounded) = self.judge(scene.engine, state);
        scene.is_threatened |= is_surrounded && !scene.state.is_mid_turn();
        Ok(for_mover(state, 0, lead))
    }
}

impl<B: Width> Hunted<B> {
    fn new(engine: &Runner<B>, material: &Material<B>, kind: KindId, owner: Player) -> Self {
        let size = engine.rules.kinds[kind].forms[0].len() as i32;
        Hunted {
            kind,
            owner,
            landings: material.worths[owner][kind].landings.clone(),
            bodies: (0..engine.rules.board.span()).map(|at| engine.body(kind, 0, at)).collect(),
            kept: (0..=size).map(|open| EASE[0] + (EASE[1] - EASE[0]) * open / size).collect(),
        }
    }

    /// The places that it can reach. One counts for less the farther it is, and the more of it and
    /// of the places on the way is attacked. None is reached through a place that is wholly attacked.
    #[inline(always)]
    fn room(&self, start: Cell, covered: B) -> i32 {
        let (mut seen, mut room, mut done) = (B::EMPTY, 0, 0);
        // Each is an ease and an anchor in one number, so that they sort quickly, the easiest first.
        let entry = |ease: i32, anchor: Cell| ((WHOLE - ease) as u32) << 16 | anchor as u32;
        let mut queue: SmallVec<[u32; 128]> = SmallVec::new();
        queue.push(entry(WHOLE, start));
        for _ in 0..HORIZON {
            let front = done..queue.len();
            queue.as_mut_slice()[front.clone()].sort_unstable();
            done = front.end;
            for place in front {
                let next = queue.as_slice()[place];
                let (ease, anchor) = (WHOLE - (next >> 16) as i32, next as u16);
                let landings = self.landings[Cell::from(anchor)];
                for landing in (landings & !seen).cells() {
                    let open = (self.bodies[landing] & !covered).count() as usize;
                    if open > 0 {
                        let ease = ease * self.kept[open] / 100;
                        room += ease;
                        queue.push(entry(ease, landing));
                    }
                }
                seen |= landings;
            }
        }
        room
    }
}
