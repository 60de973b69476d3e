//! Offers the squares on which a piece can be placed, and the parts of a set that can be picked.

use super::batch::Tag;
use super::fit::Fit;
use super::frame::Frame;
use super::machine::Machine;
use super::offers::Offers;
use crate::engine::Width;
use crate::engine::compiler::Index;
use crate::rules::core::Unit;

impl<B: Width> Machine<'_, B> {
    #[inline(always)]
    pub(super) fn placements(
        &self,
        frame: &Frame<B>,
        index: Index,
        room: B,
        offers: &mut Offers<B>,
    ) {
        let template = self.template(index);
        if template.hand.is_some_and(|slot| frame.state.counters[slot] <= 0) {
            return;
        }
        match &self.exe.fits[template.kind][..] {
            [] => self.offer(index, room, B::EMPTY, offers),
            fits => self.fit(index, fits, room, offers),
        }
    }

    #[inline(never)]
    fn fit(&self, index: Index, fits: &[Fit<B>], room: B, offers: &mut Offers<B>) {
        let template = self.template(index);
        for (form, fit) in fits.iter().enumerate() {
            offers.push(Tag::new(index, template).in_form(form), fit.within(room));
        }
        offers.classify(template.class, template.family);
    }

    /// Each part is offered as the square that moves call it by.
    #[inline(never)]
    pub(super) fn picks(&self, frame: &Frame<B>, index: Index, set: B, offers: &mut Offers<B>) {
        let unit = self.template(index).source;
        let names = match self.code().units[unit as usize].unit {
            Unit::Square => set,
            Unit::Piece => self.engine.anchors(&frame.state, set),
            Unit::All(name) if set.any() => B::single(name),
            Unit::All(_) => B::EMPTY,
            Unit::Group(_) => {
                let (mut names, mut rest) = (B::EMPTY, set);
                while rest.any() {
                    names |= B::single(rest.first());
                    rest &= !self.part(&frame.state, rest.first(), set, unit);
                }
                names
            }
        };
        self.offer(index, names, set, offers);
    }
}
