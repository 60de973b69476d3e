//! Chains of short jumps over an adjacent piece, without the general search.

use super::attack_table::Ground;
use crate::bits::{Bits, Cell};
use crate::engine::compiler::Way;
use crate::engine::{Engine, Width};
use crate::equipment::KindId;
use crate::primitives::Chain;
use crate::rules::pattern::{Hop, Leg, Onto};

/// A search that takes more jumps than this is left to the general one, which remembers its places.
const PATIENCE: u32 = 2_000;

#[derive(Debug)]
pub struct Jumps<B> {
    chain: Chain,
    /// Jumped pieces are captured; otherwise any piece can be jumped, and stays.
    captures: bool,
    /// By square: the square jumped, and the landing.
    from: Vec<Box<[(B, Cell)]>>,
    /// The same as shifts: the starting squares, and the distances to those two.
    shifts: Vec<(B, i32, i32)>,
}

impl<B: Width> Jumps<B> {
    pub fn new(engine: &Engine<B>, kind: KindId, way: &Way) -> Option<Self> {
        let (rules, move_rule) = (&engine.rules, &way.rule);
        let plain_game = engine.big_kinds.is_empty()
            && !rules.board.has_edges()
            && rules.kinds[kind].forms.len() == 1
            && way.conditions.is_none()
            && rules.board.cells.within(way.from & way.to);
        let chain = move_rule.chain.filter(|_| plain_game)?;
        let captures = move_rule.pattern.captures();
        let is_step = |leg: &Leg, onto: Onto| {
            leg.range == 1 && leg.between.is_empty() && leg.hop == Hop::None && leg.onto == onto
        };
        let (over, land) = (
            Onto { enemy: captures, piece: !captures, ..Onto::default() },
            Onto { empty: true, ..Onto::default() },
        );
        let (mut from, mut shifts) =
            (vec![Vec::new(); rules.board.span()], Vec::<(B, i32, i32)>::new());
        for path in move_rule.pattern.paths() {
            let [first, second] = &path.legs[..] else { return None };
            if path.first_move_only || !is_step(first, over) || !is_step(second, land) {
                return None;
            }
            for start in engine.board.cells() {
                let jumped = rules.directions[first.step].of(start);
                let Some((jumped, landing)) =
                    jumped.zip(jumped.and_then(|cell| rules.directions[second.step].of(cell)))
                else {
                    continue;
                };
                if jumped == start || landing == jumped {
                    return None;
                }
                from[start].push((B::single(jumped), landing));
                let distances = (jumped as i32 - start as i32, landing as i32 - start as i32);
                match shifts.iter_mut().find(|(_, over, to)| (*over, *to) == distances) {
                    Some((starts, ..)) => *starts |= B::single(start),
                    None => shifts.push((B::single(start), distances.0, distances.1)),
                }
            }
        }
        let leaves_room = from
            .iter()
            .enumerate()
            .all(|(start, jumps)| jumps.iter().all(|&(_, landing)| landing != start));
        (leaves_room && (captures || chain.may_stop) && !move_rule.pattern.paths().is_empty()).then(
            || Jumps {
                chain,
                captures,
                from: from.into_iter().map(Vec::into_boxed_slice).collect(),
                shifts,
            },
        )
    }

    /// Those of `pieces` that have a first jump.
    #[inline(always)]
    pub fn able(&self, pieces: B, ground: &Ground<B>) -> B {
        let hurdles = if self.captures {
            ground.prey
        } else if ground.free.any() {
            ground.occupied
        } else {
            B::EMPTY
        };
        self.shifts.iter().fold(B::EMPTY, |able, &(starts, over, to)| {
            able | starts & hurdles.shifted(-over) & !ground.occupied.shifted(-to)
        }) & pieces
    }

    /// Reports each end that has victims, perhaps more than once, and returns those that have none,
    /// unless it gives up. `ground` leaves the piece out.
    pub fn ends(
        &self,
        start: Cell,
        ground: &Ground<B>,
        found: &mut impl FnMut(Cell, B),
    ) -> Option<B> {
        if self.captures {
            let is_done = self.capture_from(start, B::EMPTY, ground, &mut { PATIENCE }, found);
            return is_done.then_some(B::EMPTY);
        }
        let (mut reached, mut front) = (B::single(start), B::single(start));
        while front.any() {
            let jumps = self.from[front.first()].iter().filter(|&&(over, to)| {
                over.meets(ground.occupied) && !(ground.occupied | reached).has(to)
            });
            let new = B::of(jumps.map(|&(_, to)| to));
            (reached, front) = (reached | new, front.without_first() | new);
        }
        Some(if ground.free.any() { reached & !B::single(start) } else { B::EMPTY })
    }

    fn capture_from(
        &self,
        at: Cell,
        victims: B,
        ground: &Ground<B>,
        patience: &mut u32,
        found: &mut impl FnMut(Cell, B),
    ) -> bool {
        let obstacles =
            if self.chain.clearing { ground.occupied & !victims } else { ground.occupied };
        let mut went_on = false;
        for &(over, to) in self.from[at]
            .iter()
            .filter(|&&(over, to)| over.meets(ground.prey & !victims) && !obstacles.has(to))
        {
            (went_on, *patience) = (true, patience.saturating_sub(1));
            if *patience == 0 || !self.capture_from(to, victims | over, ground, patience, found) {
                return false;
            }
        }
        if victims.any() && (self.chain.may_stop || !went_on) {
            found(at, victims);
        }
        true
    }
}
