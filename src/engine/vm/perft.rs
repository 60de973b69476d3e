//! Visits and counts the positions that whole turns lead to.

use super::batch::Batch;
use super::frame::Frame;
use super::machine::{Entry, Machine};
use super::node::Node;
use crate::decision::Halt;
use crate::engine::{State, Status, Width};

impl<B: Width> Machine<'_, B> {
    /// The ways to play `depth` turns, which is not zero. It stops once they are more than `most`.
    pub fn perft(&self, state: &State<B>, depth: u32, most: u64) -> Result<u64, Halt> {
        self.with_position(state, |node| self.count(node, Entry::Judged, depth, most))
    }

    fn count(&self, node: &mut Node<B>, entry: Entry, depth: u32, most: u64) -> Result<u64, Halt> {
        self.fuel.renew();
        let is_unended = self.open_inlined(node, entry);
        let is_regular = is_unended && self.is_regular(node) && node.throw.is_none();
        if !is_regular || node.offers.total() == 0 || !self.fuel.spend(1) {
            return self.count_slowly(node, is_unended, depth, most);
        }
        if depth == 1 {
            return Ok(node.offers.total().into());
        }
        let entry = Entry::After(node.frames[0].state.mover());
        self.with_node(|next| {
            let mut nodes = 0;
            for batch in &node.offers.batches {
                for step in batch.steps() {
                    self.play_into(next.root(), &node.frames[batch.frame as usize], step);
                    self.check(&node.frames[0].state)?;
                    nodes += self.count(next, entry, depth - 1, most - nodes)?;
                    if nodes > most {
                        return Ok(nodes);
                    }
                }
            }
            Ok(nodes)
        })
    }

    #[inline(never)]
    fn count_slowly(
        &self,
        node: &Node<B>,
        is_unended: bool,
        depth: u32,
        most: u64,
    ) -> Result<u64, Halt> {
        let state = &node.frames[0].state;
        let (mut nodes, mut halt) = (0, Ok(()));
        // To count a turn is to show that there is one.
        let is_counted = depth == 1 && node.throw.is_none();
        let judged = (!is_counted || node.offers.may_end).then(|| self.status(node)).transpose()?;
        if is_counted && judged.is_none_or(|it| it == Status::Playing) {
            self.each_turn(node, &mut |_, batch| {
                nodes += u64::from(batch.targets.count());
                nodes <= most && self.fuel.carry_on()
            });
            self.check(state)?;
            if nodes > 0 {
                return Ok(nodes);
            }
        }
        let status = judged.map_or_else(|| self.status(node), Ok)?;
        let is_after = is_unended && status == Status::Playing;
        let entry = if is_after { Entry::After(state.mover()) } else { Entry::Judged };
        self.successors(node, status, &mut |next| {
            let count =
                if depth == 1 { Ok(1) } else { self.count(next, entry, depth - 1, most - nodes) };
            halt = count.map(|count| nodes += count);
            halt.is_ok() && nodes <= most
        });
        halt.and(self.check(state)).map(|()| nodes)
    }

    /// Lends `visit` a node with the position after each legal turn, for as long as it wants more.
    pub fn successors(
        &self,
        node: &Node<B>,
        status: Status,
        visit: &mut dyn FnMut(&mut Node<B>) -> bool,
    ) {
        self.with_node(|next| {
            if status != Status::Playing {
                self.engine.unchosen(&node.frames[0].state, status).all(|state| {
                    self.load(next, &state);
                    visit(next)
                });
            } else if let Some(awaited) = self.awaited(node) {
                self.results(awaited.0, awaited.1).all(|(result, _)| {
                    self.throw(awaited, result, next.root());
                    !self.fuel.is_spent() && visit(next)
                });
            } else {
                self.each_turn(node, &mut |frame: &Frame<B>, batch: &Batch<B>| {
                    batch.steps().all(|step| {
                        self.play_into(next.root(), frame, step);
                        !self.fuel.is_spent() && visit(next)
                    })
                });
            }
        })
    }
}
