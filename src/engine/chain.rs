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
    /// The first is the start.
    stops: Vec<Stop<B>>,
    /// The places of those at which the move may end.
    pub ends: Vec<usize>,
    jumps: Vec<(Cell, Cell, B)>,
}

#[derive(Clone, Copy)]
struct Stop<B> {
    landing: Landing<B>,
    /// The place of the stop before it.
    previous: usize,
    /// The piece has changed, here or on the way.
    is_crowned: bool,
}

impl<B: Width> Routes<B> {
    /// Two routes with the same end and the same victims are one. `allowed` judges each jump.
    pub fn find(
        walker: &Walker<B>,
        move_rule: &MoveRule,
        chain: Chain,
        allowed: &dyn Fn(&Landing<B>) -> bool,
    ) -> Self {
        let (start, crowning) = (walker.start(), move_rule.crowning.as_deref());
        let crowns = crowning.map_or(B::EMPTY, |it| B::narrow(&it.on));
        let way = |at: &Stop<B>| match crowning.filter(|_| at.is_crowned) {
            Some(crowning) => (&crowning.pattern, crowning.chain),
            None => (&move_rule.pattern, chain),
        };
        let after = |from: &Stop<B>, place: usize, to: Landing<B>| {
            let fallen = if way(from).1.clearing { B::EMPTY } else { to.victims & !to.body };
            Stop {
                landing: Landing { fallen, ep_squares: B::EMPTY, ..to },
                previous: place,
                is_crowned: from.is_crowned || to.body.meets(crowns),
            }
        };
        let can_go_on = |at: &Stop<B>| {
            let mut is_able = false;
            walker.pattern(way(at).0, at.landing, &mut |to| is_able = is_able || allowed(&to));
            is_able
        };
        let first = Stop { landing: start, previous: 0, is_crowned: false };
        let mut routes = Routes { stops: vec![first], ends: Vec::new(), jumps: Vec::new() };
        let mut visited = FxHashSet::from_iter([(start.body, start.victims, false)]);
        let (mut place, mut next) = (0, Vec::new());
        while place < routes.stops.len() && walker.fuel.spend(LANDING_WORK * B::WORDS) {
            let from = routes.stops[place];
            let (pattern, chain) = way(&from);
            walker.pattern(pattern, from.landing, &mut |to| {
                // A move is named by a path of its own pattern.
                let path = if from.is_crowned { from.landing.path } else { to.path };
                next.extend(allowed(&to).then(|| after(&from, place, Landing { path, ..to })))
            });
            let is_wanted = crowning.is_none_or(|it| it.is_wanted == from.is_crowned);
            if place > 0 && (chain.may_stop || next.is_empty()) && is_wanted {
                routes.ends.push(place);
            }
            if chain.presses_on {
                let onward: Vec<Landing<B>> =
                    next.iter().filter(|it| can_go_on(it)).map(|it| it.landing).collect();
                next.retain(|Stop { landing, .. }| {
                    let mut rivals = onward.iter().filter(|it| it.victims == landing.victims);
                    rivals.clone().next().is_none() || rivals.any(|it| it.body == landing.body)
                });
            }
            // The route that names a move must not depend on the order of its paths.
            next.sort_by_key(|to| walker.coord(to.landing.anchor));
            for stop in next.drain(..) {
                let (from, to) = (from.landing, stop.landing);
                routes.jumps.push((from.anchor, to.anchor, to.victims & !from.victims));
                if visited.insert((to.body, to.victims, stop.is_crowned)) {
                    routes.stops.push(stop);
                }
            }
            place += 1;
        }
        routes
    }

    pub fn landing(&self, place: usize) -> Landing<B> {
        self.stops[place].landing
    }

    /// The landings between the start and this one.
    pub fn via(&self, place: usize) -> Vec<Cell> {
        let earlier = std::iter::successors(Some(self.stops[place].previous), |&place| {
            Some(self.stops[place].previous)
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
