//! The loop that runs operations, with the commonest of them.

use super::batch::Tag;
use super::frame::Frame;
use super::machine::{Exit, Machine};
use super::offers::Offers;
use crate::engine::compiler::{Address, Fork, Index, Op, Question};
use crate::engine::{Engine, Width};

impl<B: Width> Machine<'_, B> {
    /// Runs `frame` from `next` until it stops or comes to a fork. Without `offers`, it stops at a
    /// choice too.
    #[inline(never)]
    pub fn exec(
        &self,
        frame: &mut Frame<B>,
        next: Address,
        offers: Option<&mut Offers<B>>,
    ) -> Exit {
        self.exec_in_place(frame, next, offers)
    }

    /// The same, for the playouts of narrow boards, which are worth a copy of it.
    #[inline(always)]
    pub(super) fn exec_in_place(
        &self,
        frame: &mut Frame<B>,
        mut next: Address,
        mut offers: Option<&mut Offers<B>>,
    ) -> Exit {
        let (exe, ops) = (self.exe, &self.exe.code.ops[..]);
        macro_rules! set {
            ($register:expr) => {
                frame.sets[usize::from($register)]
            };
        }
        macro_rules! number {
            ($register:expr) => {
                frame.numbers[usize::from($register)]
            };
        }
        macro_rules! layers {
            ($layers:expr, $mask:expr) => {
                frame.state.layers[usize::from($layers[0])]
                    & frame.state.layers[usize::from($layers[1])]
                    & set!($mask)
            };
        }
        macro_rules! branch {
            ($branch:expr, $holds:expr) => {
                if $holds == $branch.when {
                    next = $branch.to;
                }
            };
        }
        macro_rules! offers {
            () => {
                match &mut offers {
                    Some(offers) => &mut **offers,
                    None => return Exit::Stopped,
                }
            };
        }
        loop {
            let here = next;
            next += 1;
            match ops[here as usize] {
                Op::Stop => match offers.as_mut().and_then(|offers| offers.fall_back()) {
                    Some(fallback) => next = fallback,
                    None => return Exit::Stopped,
                },
                Op::Hold => return Exit::Held,
                Op::End => return if self.end(frame) { Exit::Ended } else { Exit::Stopped },
                Op::Fork(Fork::Otherwise(fallback))
                    if offers.as_mut().is_some_and(|it| it.or_else(fallback)) =>
                {
                    frame.trace.is_branched = true
                }
                Op::Fork(_) => return Exit::At(here),
                Op::Jump(to) => next = to,
                Op::Spend(work) => {
                    if !self.fuel.spend(work as usize) {
                        return self.blame(here);
                    }
                }
                Op::Mark => self.mark(|| exe.code.spans[here as usize]),
                Op::MayEnd => offers!().may_end = true,

                Op::Copy { to, from } => set!(to) = set!(from),
                Op::Layers { to, layers, mask } => set!(to) = layers!(layers, mask),
                Op::And { to, left, right } => set!(to) = set!(left) & set!(right),
                Op::Or { to, left, right } => set!(to) = set!(left) | set!(right),
                Op::Minus { to, left, right } => set!(to) = set!(left) & !set!(right),
                Op::Step { to, from, rays } => {
                    let (directions, occupied) =
                        (&self.engine.rules.directions, frame.state.occupied());
                    set!(to) = exe.sweeps[rays as usize].step(directions, set!(from), occupied);
                }
                Op::Recall { to, from, memo, next: after } => {
                    set!(to) = self.recall(frame, here, memo, set!(from)).0;
                    next = after;
                }
                Op::Set(to, ref op) => set!(to) = self.set(frame, op),

                Op::CopyNumber { to, from } => number!(to) = number!(from),
                Op::Counter { to, slot } => number!(to) = frame.state.counters[slot as usize],
                Op::Count { to, of } => number!(to) = set!(of).count() as i32,
                Op::Arithmetic { to, operation, left, right } => {
                    number!(to) = operation.of(number!(left), number!(right))
                }
                Op::RecallNumber { to, from, memo, next: after } => {
                    number!(to) = self.recall(frame, here, memo, set!(from)).1;
                    next = after;
                }
                Op::Number(to, ref op) => number!(to) = self.number(frame, op),

                Op::IfLayers { layers, mask, least, spread, branch } => {
                    let count = layers!(layers, mask).count();
                    branch!(branch, (count.wrapping_sub(least.into()) <= spread.into()))
                }
                Op::IfMeets { left, right, branch } => {
                    branch!(branch, set!(left).meets(set!(right)))
                }
                Op::IfWithin { left, right, branch } => {
                    branch!(branch, set!(left).within(set!(right)))
                }
                Op::IfCompares { comparison, left, right, branch } => {
                    branch!(branch, comparison.holds(number!(left), number!(right)))
                }
                Op::IfRow { of, row, branch } => {
                    branch!(branch, self.has_row(frame, set!(of), row))
                }
                Op::IfRepeated { times, streak, branch } => {
                    let streak = streak.map(|slot| frame.state.counters[usize::from(slot)]);
                    branch!(branch, self.judging.has_repeated(times.into(), streak))
                }
                Op::If(Question::Adjudicates, branch) => branch!(branch, self.judging.adjudicate),
                Op::If(question, branch) => {
                    branch!(branch, self.answer(frame, question, here));
                    if self.fuel.is_spent() {
                        return Exit::Stopped;
                    }
                }
                Op::NextPart { part, rest, of, unit, done } => {
                    if set!(rest).is_empty() {
                        next = done;
                    } else {
                        let found = self.part(&frame.state, set!(rest).first(), set!(of), unit);
                        set!(rest) &= !found;
                        set!(part) = found;
                    }
                }

                Op::SetCounter { slot, from } => {
                    frame.state.counters[slot as usize] = number!(from)
                }
                Op::Increment { on, digits: [first, end], next: after } => {
                    frame.is_begun = true;
                    let digits = &mut frame.state.layers[first.into()..end.into()];
                    if Engine::increment(digits, set!(on)) {
                        next = after;
                    }
                }
                Op::Do(ref change) => {
                    if !self.change(frame, change) {
                        return Exit::Stopped;
                    }
                }

                Op::Travel { layers, among, mover } => {
                    let (pieces, offers) = (layers!(layers, among), offers!());
                    if pieces.any() {
                        self.travels(frame, mover, pieces, offers);
                    }
                }
                Op::Place { on, onto, template } => {
                    let room = set!(on) & (!frame.state.occupied() | set!(onto));
                    self.placements(frame, template, room, offers!());
                }
                Op::Pick { from, template } => self.picks(frame, template, set!(from), offers!()),
                Op::Idle { template } => self.offer(template, B::single(0), B::EMPTY, offers!()),
            }
        }
    }

    #[inline(always)]
    pub(super) fn offer(&self, index: Index, targets: B, victims: B, offers: &mut Offers<B>) {
        if targets.any() {
            let template = self.template(index);
            offers.push_with(Tag::new(index, template), targets, victims);
            offers.classify(template.class, template.family);
        }
    }

    /// Notes which rule used up the work, unless one has been blamed already.
    #[cold]
    pub(super) fn blame(&self, at: Address) -> Exit {
        let _ = self.fuel.check(self.code().spans[at as usize]);
        Exit::Stopped
    }
}
