//! The quiet moves that a proviso shows to be legal, so that they need not be tried.

use super::batch::{Batch, flag};
use super::frame::Frame;
use super::machine::Machine;
use crate::engine::Width;
use crate::engine::compiler::{ActionKind, Index};

/// The last proviso that was worked out in one node.
#[derive(Clone, Copy)]
pub struct LastProviso<B> {
    frame: u32,
    proviso: Index,
    free: B,
}

impl<B: Width> Machine<'_, B> {
    /// Those of a batch's targets that are sure to be legal, though the batch as a whole is not.
    #[inline(always)]
    pub fn assured(
        &self,
        frame: &Frame<B>,
        batch: &Batch<B>,
        last: &mut Option<LastProviso<B>>,
    ) -> B {
        let template = self.template(batch.tag.template());
        let Some(proviso) = template.proviso.filter(|_| !batch.tag.is(flag::SURE)) else {
            return B::EMPTY;
        };
        let known = last.filter(|it| (it.frame, it.proviso) == (batch.frame, proviso));
        let free = known.map_or_else(|| self.free_squares(frame, proviso), |it| it.free);
        *last = Some(LastProviso { frame: batch.frame, proviso, free });
        match template.does {
            ActionKind::Travel => {
                batch.starting_in(free) & free & !self.capturing(&frame.state, batch)
            }
            _ => batch.targets & free,
        }
    }

    /// The squares between which a quiet move leaves a proviso holding.
    #[inline(never)]
    fn free_squares(&self, frame: &Frame<B>, proviso: Index) -> B {
        let (engine, state) = (self.engine, &frame.state);
        let proviso = &self.code().provisos[proviso as usize];
        let watched = self.with_copy(frame, |node| {
            let holds = self.aside().holds(node.root(), proviso.start);
            holds.then(|| node.root().sets[usize::from(proviso.watched)])
        });
        // An attack en passant is not in the tables, so they do not know what would block it.
        let Some(watched) = watched.filter(|it| !it.meets(self.ep_victim(state))) else {
            return B::EMPTY;
        };
        proviso.attackers.iter().fold(!watched, |free, &player| {
            let threats = self.attacks.threats(engine).get(player);
            let threats =
                threats.filter(|it| it.strays.bearing_on(engine, state, watched).is_empty());
            threats.map_or(B::EMPTY, |it| free & !it.lines_to(engine, state, watched))
        })
    }
}
