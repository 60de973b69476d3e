//! Pieces that go straight ahead to a promotion, as pawns do, by what stands in their way.

use super::feature::{Feature, Scene, for_mover};
use crate::bits::Cell;
use crate::decision::Halt;
use crate::engine::{Runner, State, Width};
use crate::equipment::KindId;
use crate::evaluation::material::{EARLIEST, Material};
use crate::rules::core::Player;

/// By the moves that it needs: the thousandths of what it will gain, if none of its kind can stop it.
const PASSED: [i32; 7] = [0, 130, 85, 48, 24, 12, 10];
/// For one that has a friend of its kind in its way, and one that has none on a track beside its own.
const DOUBLED: i32 = 14;
const ISOLATED: i32 = 11;

pub struct PassedPieces<B>(Vec<Marchers<B>>);

struct Marchers<B> {
    kind: KindId,
    owner: Player,
    /// By anchor.
    tracks: Vec<Track<B>>,
}

struct Track<B> {
    ahead: B,
    /// Those squares, and the ones beside them.
    contested: B,
    /// The squares beside the whole track, ahead and behind.
    beside: B,
    bonus: i32,
}

impl<B: Width> PassedPieces<B> {
    pub fn new(engine: &Runner<B>, material: &Material<B>) -> Option<Self> {
        let kinds = (0..engine.rules.kinds.len()).flat_map(|kind| [(kind, 0), (kind, 1)]);
        let all: Vec<_> = kinds
            .filter_map(|(kind, owner)| Marchers::new(engine, material, kind, owner))
            .collect();
        // Where pieces come back from a hand, no way stays open.
        (!all.is_empty() && !engine.rules.has_hands()).then_some(PassedPieces(all))
    }
}

impl<B: Width> Marchers<B> {
    fn new(
        engine: &Runner<B>,
        material: &Material<B>,
        kind: KindId,
        owner: Player,
    ) -> Option<Self> {
        let (board, worths) = (&engine.rules.board, &material.worths[owner]);
        let promotions =
            engine.rules.powers[kind].promotions.iter().filter(|promotion| promotion.0 == owner);
        let &(_, zone, best) = promotions.max_by_key(|promotion| worths[promotion.2].base)?;
        let (landings, gain) = (&worths[kind].landings, worths[best].base - worths[kind].base);
        if gain <= 0 || landings.iter().any(|ahead| ahead.count() > 1) {
            return None;
        }
        let ahead = |anchor: Cell| {
            let way = std::iter::successors(Some(anchor), |&at| landings[at].cells().next());
            way.skip(1).take(board.span())
        };
        let sides = |cells: B| {
            let steps = cells.cells().flat_map(|cell| [(cell, -1), (cell, 1)]);
            B::of(steps.filter_map(|(cell, across)| board.offset(cell, (across, 0), board.wraps())))
        };
        let ways: Vec<B> = (0..board.span()).map(|anchor| B::of(ahead(anchor))).collect();
        let track = |anchor: Cell| {
            let behind = B::of((0..ways.len()).filter(|&other| ways[other].has(anchor)));
            let moves = ahead(anchor).position(|cell| B::narrow(&zone).has(cell));
            Track {
                ahead: ways[anchor],
                contested: ways[anchor] | sides(ways[anchor]),
                beside: sides(ways[anchor] | behind | B::single(anchor)),
                bonus: moves
                    .map_or(0, |moves| PASSED[(moves + 1).min(PASSED.len() - 1)] * gain / 1000),
            }
        };
        Some(Marchers { kind, owner, tracks: (0..board.span()).map(track).collect() })
    }

    #[inline(always)]
    fn prospects(&self, engine: &Runner<B>, state: &State<B>, early: i32) -> i32 {
        let (all, mut prospects) = (engine.of_kind(state, self.kind), 0);
        let (own, others) =
            (all & state.owned_by(self.owner), all & state.owned_by(self.owner ^ 1));
        for anchor in engine.anchors(state, own).cells() {
            let track = &self.tracks[anchor];
            if track.ahead.meets(own) {
                prospects -= DOUBLED;
            } else if !track.contested.meets(others) {
                let bonus = if track.ahead.meets(state.occupied()) {
                    track.bonus * 2 / 3
                } else {
                    track.bonus
                };
                prospects += bonus * (3 * EARLIEST - 2 * early) / (3 * EARLIEST);
            }
            prospects -= ISOLATED * i32::from(!track.beside.meets(own));
        }
        prospects
    }
}

impl<B: Width> Feature<B> for PassedPieces<B> {
    fn lead(&self, scene: &mut Scene<B>) -> Result<i32, Halt> {
        let (state, mut lead) = (scene.state.position(), 0);
        {
            for marchers in &self.0 {
                lead += for_mover(
                    state,
                    marchers.owner,
                    marchers.prospects(scene.engine, state, scene.early),
                );
            }
        };
        Ok(lead)
    }
}
