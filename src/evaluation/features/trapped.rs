//! A big piece that must be cornered to be taken, judged by the room that it has left.

use smallvec::SmallVec;

use super::feature::{Feature, Scene, for_mover};
use crate::bits::Cell;
use crate::cpu;
use crate::decision::Halt;
use crate::engine::{Runner, State, Width};
use crate::equipment::piece::KindId;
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
}

impl<B: Width> TrappedMobility<B> {
    pub fn new(engine: &Runner<B>, aims: &Aims<B>, material: &Material<B>) -> Option<Self> {
        let vital = aims.vital.iter().filter(|&&(kind, _)| engine.rules.kinds[kind].is_hunted);
        let hunted: Vec<_> = vital
            .map(|&(kind, owner)| Hunted {
                kind,
                owner,
                landings: material.worths[owner][kind].landings.clone(),
            })
            .collect();
        let feature = (!hunted.is_empty()).then_some(TrappedMobility { hunted, handicap: 0 })?;
        Some(TrappedMobility {
            handicap: feature.first_lead(engine, &engine.state(&engine.rules.start)),
            ..feature
        })
    }

    #[inline(always)]
    fn first_lead(&self, engine: &Runner<B>, state: &State<B>) -> i32 {
        let mut lead = -self.handicap;
        for hunted in &self.hunted {
            let liberty = hunted.liberty(engine, state, engine.cover(state, hunted.owner ^ 1)[0]);
            lead += if hunted.owner == 0 { liberty } else { -liberty };
        }
        lead
    }
}

impl<B: Width> Feature<B> for TrappedMobility<B> {
    fn lead(&self, scene: &mut Scene<B>) -> Result<i32, Halt> {
        let state = scene.state.position();
        Ok(cpu::tuned(
            #[inline(always)]
            || for_mover(state, 0, self.first_lead(scene.engine, state)),
        ))
    }
}

impl<B: Width> Hunted<B> {
    /// The worth of its freedom from hunters who attack `covered`.
    #[inline(always)]
    fn liberty(&self, engine: &Runner<B>, state: &State<B>, covered: B) -> i32 {
        let bodies = engine.of_kind(state, self.kind) & state.owned_by(self.owner);
        let each = |anchor| {
            (ROOM * (self.room(engine, anchor, covered) as f32 / WHOLE as f32).sqrt()) as i32
        };
        engine.anchors(state, bodies).cells().map(each).sum()
    }

    /// The places that it can reach. One counts for less the farther it is, and the more of it and
    /// of the places on the way is attacked. None is reached through a place that is wholly attacked.
    #[inline(always)]
    fn room(&self, engine: &Runner<B>, start: Cell, covered: B) -> i32 {
        let (mut seen, mut room) = (B::EMPTY, 0);
        let mut front: SmallVec<[(Cell, i32); 32]> = SmallVec::from_slice(&[(start, WHOLE)]);
        for _ in 0..HORIZON {
            let mut next = SmallVec::new();
            front.sort_unstable_by_key(|&(_, ease)| -ease);
            for (anchor, ease) in front {
                for landing in (self.landings[anchor] & !seen).cells() {
                    let body = engine.body(self.kind, 0, landing);
                    let open = (body & !covered).count() as i32;
                    if open > 0 {
                        let ease = ease
                            * (EASE[0] + (EASE[1] - EASE[0]) * open / body.count() as i32)
                            / 100;
                        room += ease;
                        next.push((landing, ease));
                    }
                }
                seen |= self.landings[anchor];
            }
            front = next;
        }
        room
    }
}
