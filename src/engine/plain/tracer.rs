//! Keeps the frames' trails while a move is traced, and the ways in which that move has ended.

use super::event::{Cause, Checkpoint, Event};
use super::frame::{Frame, Trail};
use super::machine::{Machine, Tracer};
use crate::bits::Cell;
use crate::decision::Part;
use crate::engine::Width;
use crate::engine::program::{Chooser, Op, Pc};
use crate::equipment::arrangement::Piece;
use crate::limits;
use crate::rules::core::Unit;
use crate::ruleset::trace::Match;

/// Of the attempts that get furthest, only so many are kept.
const MOST_KEPT: usize = 64;

impl<B: Width> Machine<'_, B> {
    /// Adds to the frame's trail, if a move is being traced.
    pub(super) fn record(&self, frame: &mut Frame<B>, event: impl FnOnce() -> Event<B>) {
        if self.tracer.is_some() {
            frame.trail = self.trail_after(frame, event());
        }
    }

    fn trail_after(&self, frame: &Frame<B>, event: Event<B>) -> Trail<B> {
        let size = size_of::<Checkpoint<B>>()
            + size_of_val(&frame.state.layers[..])
            + size_of_val(frame.state.buried());
        self.fuel.spend(size / limits::BYTES_PER_STEP);
        let (state, vars, scores) = (frame.state.clone(), frame.vars, frame.scores.len());
        frame.trail.push_front(Checkpoint { event, state, vars, scores })
    }

    /// Notes that the frame goes no further. `cause` is given the squares that the move has left.
    pub(super) fn report(&self, frame: &Frame<B>, cause: impl FnOnce(Vec<Cell>) -> Cause<B>) {
        let Some(tracer) = self.tracer else { return };
        // The move itself is a better answer than any longer one that starts with it.
        let (stage, rest) = match (tracer.compare)(&frame.parts) {
            Match::No => return,
            Match::Short(squares) => (0, squares),
            Match::Long => (1, Vec::new()),
            Match::Whole => (2, Vec::new()),
        };
        let wants_a_word = rest.is_empty();
        let cause = cause(rest);
        let aptness = match &cause {
            Cause::Unoffered(pc, squares) => self.aptness(frame, *pc, squares),
            Cause::Worded(_) if wants_a_word => 3,
            Cause::Worded(_) | Cause::Ended => 0,
            Cause::Failure(..)
            | Cause::Protected(..)
            | Cause::Preempted
            | Cause::Check(_)
            | Cause::Outscored(..) => 2,
        };
        let rank = (stage, frame.parts.len(), aptness, frame.doomed.is_none());
        let (best, trails) = &mut *tracer.refused.borrow_mut();
        if rank > *best {
            (*best, *trails) = (rank, Vec::new());
        }
        if rank == *best && trails.len() < MOST_KEPT {
            trails.push(self.trail_after(frame, Event::Refusal(cause)));
        }
    }

    /// How like the choice at `pc` some squares look.
    fn aptness(&self, frame: &Frame<B>, pc: Pc, squares: &[Cell]) -> u8 {
        let (Op::Choose(chooser, _), Some(&first)) = (&self.program[pc], squares.first()) else {
            return 0;
        };
        let piece = self.engine.pieces(&frame.state, B::single(first)).next();
        let is_one = squares.len() == 1;
        match chooser {
            Chooser::Travel(travel) => match piece {
                Some(it) if (it.kind, it.owner) == (travel.kind, travel.owner) => {
                    let may_move = self.eval(frame).movers(travel).has(first);
                    if is_one { 1 } else { 3 + u8::from(may_move) }
                }
                _ => u8::from(!is_one),
            },
            Chooser::Place(place) => {
                let placed = Piece {
                    anchor: first,
                    kind: place.kind,
                    owner: place.owner,
                    form: 0,
                    unmoved: false,
                };
                match self.would_stray(frame, &Part::Place(placed))
                    && self.engine.rules.kinds[place.kind].forms.len() == 1
                {
                    true => 0,
                    false if is_one => 2,
                    false => u8::from(piece.is_none()),
                }
            }
            Chooser::Pick(choose) if matches!(choose.unit, Unit::All(_)) => 1,
            Chooser::Setup | Chooser::Pick(_) => 2,
        }
    }

    fn would_stray(&self, frame: &Frame<B>, part: &Part) -> bool {
        let with_it = || [&frame.parts[..], std::slice::from_ref(part)].concat();
        self.tracer.is_some_and(|tracer| (tracer.compare)(&with_it()) == Match::No)
    }

    /// Notes a choice of which no way has been followed, unless that is only for want of work.
    pub(super) fn report_choice(&self, frame: &Frame<B>, offers: usize) {
        let is_short =
            |tracer: &Tracer<B>| matches!((tracer.compare)(&frame.parts), Match::Short(_));
        if self.tracer.is_some_and(|it| offers == 0 || is_short(it)) && !self.fuel.is_spent() {
            self.report(frame, |squares| Cause::Unoffered(frame.next, squares));
        }
    }

    /// Notes a word that the move has not, which is about to be added to the frame.
    pub(super) fn report_word(&self, frame: &Frame<B>, word: &Part) {
        if self.would_stray(frame, word) {
            self.report(frame, |_| Cause::Worded(word.clone()));
        }
    }

    pub(super) fn report_legal(&self, frame: &Frame<B>) {
        let Some(tracer) = self.tracer else { return };
        match (tracer.compare)(&frame.parts) {
            Match::Whole if tracer.finished.borrow().len() < MOST_KEPT => {
                tracer.finished.borrow_mut().push(frame.clone())
            }
            Match::Short(_) => self.report(frame, |_| Cause::Ended),
            Match::No | Match::Whole | Match::Long => {}
        }
    }
}
