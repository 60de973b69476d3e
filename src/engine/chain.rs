//! Moves that repeat.

use rustc_hash::FxHashSet;

use super::state::Width;
use super::walker::{Landing, Walker};
use crate::bits::Cell;
use crate::decision::Jump;
use crate::primitives::Chain;
use crate::rules::core::MoveRule;

/// The work counted for each landing of a chain, which has to be kept.
const LANDING_WORK: usize = 30;

/// Every landing that a chain can reach, each by its shortest route.
pub struct Routes<B> {
    /// Each with the place in this list of the one before it. The first is the start.
    landings: Vec<(Landing<B>, usize)>,
    /// The places of those at which the move may end.
    pub ends: Vec<usize>,
    jumps: Vec<(Cell, Cell, B)>,
}

impl<B: Width> Routes<B> {
    /// Two routes with the same end and the same victims are one. `allowed` judges each jump.
    pub fn find(
        walker: &Walker<B>,
        move_rule: &MoveRule,
        chain: Chain,
        allowed: &dyn Fn(&Landing<B>) -> bool,
    ) -> Self {
        let start = walker.start();
        let mut routes = Routes { landings: vec![(start, 0)], ends: Vec::new(), jumps: Vec::new() };
        let mut visited = FxHashSet::from_iter([(start.body, start.victims)]);
        let (mut place, mut next) = (0, Vec::new());
        while place < routes.landings.len() && walker.fuel.spend(LANDING_WORK * B::WORDS) {
            let from = routes.landings[place].0;
            walker.pattern(&move_rule.pattern, from, &mut |to| {
                next.extend(allowed(&to).then_some(to))
            });
            if place > 0 && (chain.may_stop || next.is_empty()) {
                routes.ends.push(place);
            }
            // The route that names a move must not depend on the order of its paths.
            next.sort_by_key(|to| walker.coord(to.anchor));
            for to in next.drain(..) {
                routes.jumps.push((from.anchor, to.anchor, to.victims & !from.victims));
                if visited.insert((to.body, to.victims)) {
                    let fallen = if chain.clearing { B::EMPTY } else { to.victims & !to.body };
                    routes.landings.push((Landing { fallen, ep_squares: B::EMPTY, ..to }, place));
                }
            }
            place += 1;
        }
        routes
    }

    pub fn landing(&self, place: usize) -> Landing<B> {
        self.landings[place].0
    }

    /// The landings between the start and this one.
    pub fn via(&self, place: usize) -> Vec<Cell> {
        let earlier = std::iter::successors(Some(self.landings[place].1), |&place| {
            Some(self.landings[place].1)
        });
        let mut via: Vec<Cell> = earlier
            .take_while(|&place| place > 0)
            .map(|place| self.landing(place).anchor)
            .collect();
        via.reverse();
        via
    }

    /// Each once, however many routes have it.
    pub fn jumps(&self) -> impl Iterator<Item = Jump> {
        let mut seen = FxHashSet::default();
        let distinct = self.jumps.iter().filter(move |&&jump| seen.insert(jump));
        distinct.map(|&(from, to, victims)| Jump { from, to, victims: victims.widen() })
    }
}

impl<B: Width> Walker<'_, B> {
    /// The squares of `care` on which one way of moving could capture an enemy, if one stood there.
    pub fn attacks(&mut self, move_rule: &MoveRule, care: B) -> B {
        let (others, enemies, mut attacked) = (self.others, self.enemies, self.struck(move_rule));
        // An enemy could only matter on a square that the walk came to.
        let open = self.seen.get() & care & !attacked & !enemies & !self.start().body;
        for square in open.cells().map(B::single) {
            (self.others, self.enemies) = (others | square, enemies | square);
            attacked |= self.struck(move_rule) & square;
        }
        attacked & care
    }

    /// The squares on which one way of moving captures. Of a big piece, only those that are landed on.
    fn struck(&self, move_rule: &MoveRule) -> B {
        let (mut struck, allowed) = (B::EMPTY, |to: &Landing<B>| to.body.within(self.opening));
        let Some(chain) = move_rule.chain else {
            self.pattern(&move_rule.pattern, self.start(), &mut |landing| {
                struck |= if allowed(&landing) { landing.struck } else { B::EMPTY }
            });
            return struck;
        };
        let routes = Routes::find(self, move_rule, chain, &allowed);
        routes.ends.iter().fold(struck, |struck, &end| struck | routes.landing(end).struck)
    }
}
