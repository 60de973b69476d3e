//! Short jumps over an adjacent piece, and chains of them, without the general search.

use smallvec::SmallVec;

use super::attack_table::Ground;
use crate::bits::{Bits, Cell};
use crate::engine::compiler::Movement;
use crate::engine::{Engine, Width};
use crate::equipment::KindId;
use crate::primitives::Chain;
use crate::rules::pattern::{Hop, Leg, Onto, Path};

/// A search that takes more jumps than this is left to the general one, which remembers its places.
const PATIENCE: u32 = 2_000;

#[derive(Debug)]
pub struct Jumps<B> {
    chain: Option<Chain>,
    /// Jumped pieces are captured; otherwise any piece can be jumped, and stays.
    captures: bool,
    /// Where a move may start.
    starts: B,
    /// By square: the square jumped, and the landing.
    from: Vec<Box<[(Cell, Cell)]>>,
    /// The same as shifts: the starting squares, and the distances to those two.
    shifts: Vec<(B, i32, i32)>,
}

impl<B: Width> Jumps<B> {
    pub fn new(
        engine: &Engine<B>,
        kind: KindId,
        movement: &Movement,
        paths: &[&Path],
    ) -> Option<Self> {
        let (rules, move_rule) = (&engine.rules, &movement.rule);
        let plain_game = engine.big_kinds.is_empty()
            && !rules.board.has_edges()
            && rules.kinds[kind].forms.len() == 1
            && movement.conditions.is_none()
            && move_rule.crowning.is_none()
            && move_rule.chain.is_none_or(|chain| !chain.presses_on);
        let chain = plain_game.then_some(move_rule.chain)?;
        let captures = paths.iter().any(|path| path.captures());
        let is_step = |leg: &Leg, onto: Onto| {
            leg.range == 1 && leg.between.is_empty() && leg.hop == Hop::None && leg.onto == onto
        };
        let (over, land) = (
            Onto { enemy: captures, piece: !captures, ..Onto::default() },
            Onto { empty: true, ..Onto::default() },
        );
        let (mut from, mut shifts) =
            (vec![Vec::new(); rules.board.span()], Vec::<(B, i32, i32)>::new());
        for path in paths {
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
                if !movement.to.has(landing) {
                    continue;
                }
                from[start].push((jumped, landing));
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
        (leaves_room && (captures || chain.is_none_or(|chain| chain.may_stop)) && !paths.is_empty())
            .then(|| Jumps {
                starts: B::narrow(&movement.from),
                chain,
                captures,
                from: from.into_iter().map(Vec::into_boxed_slice).collect(),
                shifts,
            })
    }

    /// The squares from which there is a first jump.
    #[inline(always)]
    pub fn able(&self, ground: &Ground<B>) -> B {
        let hurdles = if self.captures {
            ground.prey
        } else if ground.free.any() {
            ground.occupied
        } else {
            B::EMPTY
        };
        let mut able = B::EMPTY;
        for &(starts, over, to) in &self.shifts {
            able |= starts & hurdles.shifted(-over) & !ground.occupied.shifted(-to);
        }
        able & self.starts
    }

    /// Reports each end that has victims, perhaps more than once, and returns those that have none,
    /// unless it gives up. `ground` leaves the piece out.
    pub fn ends(
        &self,
        start: Cell,
        ground: &Ground<B>,
        found: &mut impl FnMut(Cell, B),
    ) -> Option<B> {
        if !self.starts.has(start) {
            return Some(B::EMPTY);
        }
        if self.captures {
            let is_done = self.capture_from(start, B::EMPTY, ground, &mut { PATIENCE }, found);
            return is_done.then_some(B::EMPTY);
        }
        let (mut open, mut pending) = (!ground.occupied, SmallVec::<[Cell; 16]>::new());
        let mut next = Some(start).inspect(|&start| open.take_out(start));
        while let Some(at) = next {
            for &(over, to) in &self.from[at] {
                if ground.occupied.has(over) & open.has(to) {
                    open.take_out(to);
                    pending.push(to);
                }
            }
            next = self.chain.and(pending.pop());
        }
        Some(ground.free & !open & !B::single(start))
    }

    fn capture_from(
        &self,
        at: Cell,
        victims: B,
        ground: &Ground<B>,
        patience: &mut u32,
        found: &mut impl FnMut(Cell, B),
    ) -> bool {
        let (is_clearing, may_stop) =
            self.chain.map_or((false, true), |it| (it.clearing, it.may_stop));
        if victims.any() && self.chain.is_none() {
            found(at, victims);
            return true;
        }
        let obstacles = if is_clearing { ground.occupied & !victims } else { ground.occupied };
        let mut went_on = false;
        for &(over, to) in self.from[at]
            .iter()
            .filter(|&&(over, to)| (ground.prey & !victims).has(over) && !obstacles.has(to))
        {
            (went_on, *patience) = (true, patience.saturating_sub(1));
            if *patience == 0
                || !self.capture_from(to, victims | B::single(over), ground, patience, found)
            {
                return false;
            }
        }
        if victims.any() && (may_stop || !went_on) {
            found(at, victims);
        }
        true
    }
}
