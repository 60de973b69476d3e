//! The operations that work out a set, a number or a test, and are too long to be in the loop.

use super::frame::Frame;
use super::machine::Machine;
use crate::bits::Cell;
use crate::decision::Halt;
use crate::engine::compiler::{Address, Index, NumberOp, Question, Set, SetOp};
use crate::engine::{State, Width};
use crate::limits;
use crate::rules::core::Unit;

/// The item at a place that is counted from one.
#[inline(always)]
fn nth<T: Copy + Default>(items: &[T], place: i32) -> T {
    items.get((place as usize).wrapping_sub(1)).copied().unwrap_or_default()
}

impl<B: Width> Machine<'_, B> {
    #[inline(never)]
    pub(super) fn set(&self, frame: &mut Frame<B>, op: &SetOp) -> B {
        let (engine, exe, state) = (self.engine, self.exe, &frame.state);
        let (directions, occupied) = (&engine.rules.directions, state.occupied());
        let set = |register: Set| frame.sets[usize::from(register)];
        let number = |register| frame.numbers[usize::from(register)];
        let sweep = |rays: Index| &exe.sweeps[rays as usize];
        match *op {
            SetOp::Load { constant } => exe.constants[constant as usize],
            SetOp::Whole(of) => engine.whole(state, set(of)),
            SetOp::Reach { from, through, rays } => {
                sweep(rays).reach(directions, set(from), set(through), occupied)
            }
            SetOp::Flood { from, through, goal, rays, last: Some(last) } => {
                let sets = [set(from), set(through), set(goal)];
                self.flood_on(frame, sets, rays, last)
            }
            SetOp::Flood { from, through, goal, rays, last: None } => {
                sweep(rays).flood(directions, [set(from), set(through), set(goal)], occupied)
            }
            SetOp::Flanked { victims, near, far, rays } => {
                sweep(rays).flanked(directions, set(victims), set(near), set(far))
            }
            SetOp::Flanking { victims, far, rays } => {
                sweep(rays).flanking(directions, set(victims), set(far))
            }
            SetOp::Rows { of, row } => {
                let of = set(of);
                self.rows(frame, of, row)
            }
            SetOp::Gaps { of, length, rays } => sweep(rays).gaps(directions, set(of), length),
            SetOp::Crowded { of, least, rays } => {
                directions.crowded(set(of), least, sweep(rays).rays())
            }
            SetOp::Spread { of, groups } => {
                let met = exe.groups[groups as usize].iter().filter(|group| group.meets(set(of)));
                met.fold(B::EMPTY, |all, &group| all | group)
            }
            SetOp::Ahead { from, through, steps, courses } => {
                let (sets, courses) =
                    ([set(from), set(through)], &exe.code.courses[courses as usize]);
                engine.ahead(state, sets, steps.map(number), courses, self.fuel)
            }
            SetOp::Counted { counter } => engine.counted(state, counter.into()),
            SetOp::Nth { place, groups } => nth(&exe.groups[groups as usize], number(place)),
            SetOp::First { of, .. } if set(of).is_empty() => B::EMPTY,
            SetOp::First { of, unit } => self.part(state, set(of).first(), set(of), unit),
            SetOp::Attacked { player, care, all_or_none } => {
                self.attacked(frame, player.into(), set(care), all_or_none)
            }
        }
    }

    #[inline(never)]
    pub(super) fn number(&self, frame: &Frame<B>, op: &NumberOp) -> i32 {
        let (engine, exe, state) = (self.engine, self.exe, &frame.state);
        let (directions, occupied) = (&engine.rules.directions, state.occupied());
        let set = |register: Set| frame.sets[usize::from(register)];
        match *op {
            NumberOp::Load(number) => number,
            NumberOp::Pieces(of) => engine.anchors(state, set(of)).count() as i32,
            NumberOp::Groups { of, most, rays } => {
                let (sweep, mut rest, mut count) = (&exe.sweeps[rays as usize], set(of), 0);
                while rest.any() {
                    count += 1;
                    if count >= most {
                        break;
                    }
                    let sets = [B::single(rest.first()), rest, B::EMPTY];
                    rest &= !sweep.flood(directions, sets, occupied);
                }
                count.into()
            }
            NumberOp::Captures => frame.progress.captures,
            NumberOp::Extreme { of, highest, axis } => engine.extreme(set(of), axis, highest),
            NumberOp::CellCount { of, counter } => {
                let holders = engine.holders(state, counter.into(), set(of));
                engine.total(state, counter.into(), holders)
            }
            NumberOp::Attribute { of, values } => {
                engine.attribute(state, set(of), &exe.code.values[values as usize])
            }
            NumberOp::Stacked { of, owners, kinds: [low, high] } => {
                self.fuel.spend(state.buried().len() / 4);
                engine.stacked(state, set(of), u64::from(low) | u64::from(high) << 32, owners)
            }
            NumberOp::Nth { place, values } => {
                nth(&exe.code.values[values as usize], frame.numbers[usize::from(place)])
            }
            NumberOp::Index { of, groups } => {
                let place = exe.groups[groups as usize].iter().position(|it| it.meets(set(of)));
                place.map_or(0, |place| place as i32 + 1)
            }
            NumberOp::Distance { from, goal, through, rays } => {
                let rays = exe.sweeps[rays as usize].rays();
                let steps = directions.distance(set(from), set(goal), rays, set(through), occupied);
                steps.unwrap_or(limits::FAR)
            }
        }
    }

    /// The part of `set` that has `cell`.
    #[inline(never)]
    pub(super) fn part(&self, state: &State<B>, cell: Cell, set: B, unit: Index) -> B {
        let (part, single) = (&self.code().units[unit as usize], B::single(cell));
        match part.unit {
            Unit::Square => single,
            Unit::Piece => single | self.engine.whole(state, single),
            Unit::Group(_) => self.exe.sweeps[part.rays as usize].flood(
                &self.engine.rules.directions,
                [single, set, B::EMPTY],
                state.occupied(),
            ),
            Unit::All(_) => set,
        }
    }

    #[inline(never)]
    pub(super) fn answer(&self, frame: &Frame<B>, question: Question, at: Address) -> bool {
        let (state, span) = (&frame.state, || self.code().spans[at as usize]);
        match question {
            Question::ToMove(player) => state.to_move == player,
            Question::LastMover(player) => state.last_mover == player,
            Question::Adjudicates => self.judging.adjudicate,
            Question::Hypothetical => self.fuel.is_looking_ahead(),
            Question::Novel(novelty) => {
                self.fuel.spend(state.earlier().len() / 16);
                self.engine.is_novel(state, novelty)
            }
            Question::Stuck(player) => {
                self.fuel.working_out(span(), || self.is_stuck(state, player.into()))
            }
            Question::InCheck(player) => {
                self.fuel.working_out(span(), || self.in_check(frame, player.into()))
            }
            Question::SafeOn { squares, piece } => {
                let (squares, piece) =
                    (frame.sets[usize::from(squares)], frame.sets[usize::from(piece)]);
                self.is_safe_on(frame, squares, piece)
            }
            Question::Can { probe } => self.fuel.working_out(span(), || self.can(frame, probe)),
        }
    }

    /// The halt of a question about the turn from `state`, if it has come to one.
    #[inline(always)]
    pub fn check(&self, state: &State<B>) -> Result<(), Halt> {
        if !self.fuel.is_spent() {
            return Ok(());
        }
        self.fuel.check(self.engine.rules.players[state.mover()].turn_span)
    }
}
