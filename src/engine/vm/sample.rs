//! Draws a turn that is as likely as any other, without listing them where that can be avoided.
//!
//! The compiler bounds the turns that follow each choice. A choice is drawn by its bound, and drawn
//! again if it turns out to have too few; its bound is then lowered.

use smallvec::SmallVec;

use super::batch::{Batch, Step, flag};
use super::frame::{Frame, RouteKey, Scores};
use super::machine::Machine;
use super::node::Node;
use crate::bits::Cell;
use crate::decision::Rng;
use crate::engine::Width;
use crate::engine::compiler::UNBOUNDED;
use crate::limits;

/// Some choices of one batch, each of which leads to at most `each` turns.
struct Lot<B> {
    targets: B,
    batch: usize,
    each: u64,
}

/// The turns so far that have some values under `maximise`, and one of them.
struct Reservoir<B: Width> {
    count: usize,
    node: Box<Node<B>>,
    step: Step<B>,
}

impl<B: Width> Machine<'_, B> {
    /// Makes `next` the frame after a random turn, if there is a turn.
    pub fn draw(&self, node: &Node<B>, rng: &mut Rng, next: &mut Frame<B>) -> bool {
        self.mark_turn(&node.frames[0]);
        self.pool.follows_left.set(limits::FEW_TURNS);
        let drawn = self.draw_by_bounds(node, rng, next);
        let drawn = drawn.unwrap_or_else(|| self.draw_from_all(node, rng, next));
        self.pool.follows_left.set(usize::MAX);
        drawn
    }

    #[inline(always)]
    fn bound(&self, batch: &Batch<B>) -> u64 {
        if batch.tag.is(flag::SURE) {
            1
        } else {
            self.template(batch.tag.template()).flow.turns.into()
        }
    }

    /// `None` if the bounds are of no use.
    #[inline(always)]
    fn draw_by_bounds(&self, node: &Node<B>, rng: &mut Rng, next: &mut Frame<B>) -> Option<bool> {
        let (batches, mut lots, mut sum) = (&node.offers.batches, SmallVec::<[_; 16]>::new(), 0);
        for (place, batch) in batches.iter().enumerate() {
            let (each, flow) = (self.bound(batch), &self.template(batch.tag.template()).flow);
            let is_scored = self.code().maximises
                && (flow.maximises || !node.frames[batch.frame as usize].scores.is_empty());
            let is_alone = node.offers.total() == 1 && !flow.forks;
            if is_scored && !is_alone || each >= UNBOUNDED.into() {
                return None;
            }
            lots.push(Lot { targets: batch.targets, batch: place, each });
            sum += each * u64::from(batch.targets.count());
        }
        for _ in 0..2 * node.offers.total() + 1 {
            if sum == 0 || self.fuel.is_spent() {
                return Some(false);
            }
            let weights = lots.iter().map(|lot| (lot.targets, lot.each));
            let (place, to, rest) = locate(weights, rng.below_wide(sum))?;
            let Lot { batch, each, .. } = lots[place];
            let Err(bound) = self.turn_at(node, (batch, to), rest, next) else {
                return Some(true);
            };
            if bound < each {
                lots[place].targets.take_out(to);
                lots.extend((bound > 0).then(|| Lot {
                    targets: B::single(to),
                    batch,
                    each: bound,
                }));
                sum -= each - bound;
            }
        }
        None
    }

    /// Makes `next` the frame after the turn that has a place among those that a choice may lead to.
    /// If none has that place, returns how many places they can need.
    fn turn_at(
        &self,
        node: &Node<B>,
        (batch, to): (usize, Cell),
        place: u64,
        next: &mut Frame<B>,
    ) -> Result<(), u64> {
        if let Some(found) = node
            .offers
            .overlap
            .then(|| self.turn_among_alike(node, (batch, to), place, next))
            .flatten()
        {
            return found;
        }
        let step = node.offers.batches[batch].step(to);
        let frame = &node.frames[step.frame as usize];
        if step.is(flag::SURE) {
            self.play_into(next, frame, step);
            return Ok(());
        }
        if !self.template(step.template).flow.forks {
            next.copy_from(frame, &self.code().registers);
            return if self.attempt(next, step) { Ok(()) } else { Err(0) };
        }
        self.following(frame, step, |child| self.turn_within(child, place, next)).unwrap_or(Err(0))
    }

    /// The same, for the places of all the choices of a node.
    fn turn_within(&self, node: &Node<B>, place: u64, next: &mut Frame<B>) -> Result<(), u64> {
        let weights = node.offers.batches.iter().map(|batch| (batch.targets, self.bound(batch)));
        let bound = || {
            weights.clone().fold(0, |sum, (targets, each)| sum + each * u64::from(targets.count()))
        };
        let (batch, to, rest) = locate(weights.clone(), place).ok_or_else(bound)?;
        self.turn_at(node, (batch, to), rest, next).map_err(|_| bound())
    }

    /// The same, for a choice that has the text of some others. They pool their places, in order.
    #[inline(never)]
    fn turn_among_alike(
        &self,
        node: &Node<B>,
        (batch, to): (usize, Cell),
        place: u64,
        next: &mut Frame<B>,
    ) -> Option<Result<(), u64>> {
        let (batches, mut steps, mut earlier) =
            (&node.offers.batches, SmallVec::<[_; 4]>::new(), 0);
        let prefix = self.prefix(node, &batches[batch], to);
        for (index, other) in batches.iter().enumerate() {
            if other.targets.has(to) && self.prefix(node, other, to) == prefix {
                steps.push((other.step(to), RouteKey::default()));
                earlier += if index < batch { self.bound(other) } else { 0 };
            }
        }
        let within = |child: &mut Node<B>| {
            self.develop_all(child, node, &steps);
            self.turn_within(child, earlier + place, next)
                .map_err(|bound| bound.saturating_sub(earlier))
        };
        (steps.len() > 1).then(|| self.deeper(within).unwrap_or(Err(0)))
    }

    #[inline(never)]
    fn draw_from_all(&self, node: &Node<B>, rng: &mut Rng, next: &mut Frame<B>) -> bool {
        let (mut best, mut reservoirs) = (Scores::new(), SmallVec::<[Reservoir<B>; 2]>::new());
        self.walk(node, &mut |frame, batch| {
            if frame.scores > best {
                best.clone_from(&frame.scores);
                let outscored = |it: &&mut Reservoir<B>| it.node.frames[0].falls_short(&best);
                reservoirs.iter_mut().filter(outscored).for_each(|it| it.count = 0);
            }
            if frame.falls_short(&best) {
                return true;
            }
            // Turns that pass fewer `maximise` steps are legal too, whatever the later values are.
            while reservoirs.len() <= frame.scores.len() {
                reservoirs.push(Reservoir {
                    count: 0,
                    node: self.take_node(),
                    step: Step::default(),
                });
            }
            let (reservoir, count) = (&mut reservoirs[frame.scores.len()], batch.targets.count());
            reservoir.count += count as usize;
            let drawn = rng.below(reservoir.count);
            if drawn < count as usize {
                reservoir.node.root().copy_from(frame, &self.code().registers);
                reservoir.step = batch.step(batch.targets.nth(drawn as u32));
            }
            true
        });
        let drawn = rng.weighted(reservoirs.iter().map(|it| it.count as u32));
        let found =
            reservoirs.get(drawn).map(|it| self.play_into(next, &it.node.frames[0], it.step));
        reservoirs.into_iter().for_each(|it| self.give_back(it.node));
        found.is_some()
    }
}

/// Among sets whose members each have some places: the set and the member that have `place`, and
/// which of the member's it is.
#[inline(always)]
fn locate<B: Width>(
    sets: impl Iterator<Item = (B, u64)>,
    mut place: u64,
) -> Option<(usize, usize, u64)> {
    for (index, (set, each)) in sets.enumerate() {
        match place.checked_sub(each * u64::from(set.count())) {
            Some(rest) => place = rest,
            None if each == 1 => return Some((index, set.nth(place as u32), 0)),
            None => return Some((index, set.nth((place / each) as u32), place % each)),
        }
    }
    None
}
