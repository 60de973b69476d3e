//! What can happen between each step of a turn and its end.

use super::changes::may_capture;
use crate::bits::{Bits, CellSet};
use crate::engine::program::{Chooser, Op, Pc, Program};
use crate::rules::Rules;
use crate::rules::core::{Cells, Effect, Number, ORIGIN, SELF, Unit};

/// Stands for a number of turns or actions that has no useful bound.
pub const UNBOUNDED: u32 = u32::MAX;

/// Of the steps from one on. Royal safety is left aside.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    pub may_fail: bool,
    /// There may be a choice, an alternative or a throw.
    pub forks: bool,
    /// There may be another decision.
    pub decides: bool,
    /// Something may be added to the move's text before the next decision.
    pub notes: bool,
    pub alters_board: bool,
    /// A step may take pieces off the board.
    pub removes: bool,
    pub maximises: bool,
    /// The end or a throw may come before any choice or alternative.
    pub may_go_straight: bool,
    /// The position or a variable may change before any choice or alternative.
    pub changes_first: bool,
    /// The most ways to finish the turn, and to come to the next decision.
    pub turns: u32,
    pub actions: u32,
}

impl Flow {
    /// There is exactly one way to finish the turn.
    pub fn is_sure(&self) -> bool {
        !self.may_fail && !self.forks && !self.maximises
    }

    /// Of going one way or the other.
    fn or(self, other: Flow, join: fn(u32, u32) -> u32) -> Flow {
        Flow {
            may_fail: self.may_fail | other.may_fail,
            forks: self.forks | other.forks,
            decides: self.decides | other.decides,
            notes: self.notes | other.notes,
            alters_board: self.alters_board | other.alters_board,
            removes: self.removes | other.removes,
            maximises: self.maximises | other.maximises,
            may_go_straight: self.may_go_straight | other.may_go_straight,
            changes_first: self.changes_first | other.changes_first,
            turns: join(self.turns, other.turns),
            actions: join(self.actions, other.actions),
        }
    }

    /// What one effect may do, by itself.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn of_effect(effect: &Effect) -> Flow {
        let (quiet, alters) = (Flow::default(), Flow { alters_board: true, ..Flow::default() });
        match effect {
            Effect::Capture(..) | Effect::Remove(_) => Flow { removes: true, ..alters },
            Effect::Restack(_) | Effect::Shift(..) => {
                Flow { removes: true, may_fail: true, ..alters }
            }
            Effect::Relocate(..) => Flow { may_fail: true, ..alters },
            Effect::Convert(..) | Effect::Change(..) | Effect::Fill(..) => alters,
            Effect::Say(_) | Effect::SayNumber(_) | Effect::Announce(_) => {
                Flow { notes: true, ..quiet }
            }
            Effect::Maximise(..) => Flow { maximises: true, ..quiet },
            Effect::CellCount(..)
            | Effect::Bind(..)
            | Effect::BindNumber(..)
            | Effect::Follow(..)
            | Effect::Count(..)
            | Effect::NextPlayer(_)
            | Effect::Ask(_)
            | Effect::Mark(_) => quiet,
        }
    }

    /// After a fork into at most `ways`.
    fn forked(self, ways: u32) -> Flow {
        Flow {
            forks: true,
            may_go_straight: false,
            changes_first: false,
            turns: self.turns.saturating_mul(ways),
            actions: self.actions.saturating_mul(ways),
            ..self
        }
    }
}

pub struct Flows {
    flows: Vec<Flow>,
    /// How many steps lead to each.
    pub ways_in: Vec<u32>,
    /// Something may have been captured before each.
    pub after_capture: Vec<bool>,
}

impl std::ops::Index<Pc> for Flows {
    type Output = Flow;

    fn index(&self, pc: Pc) -> &Flow {
        &self.flows[pc as usize]
    }
}

impl Flows {
    /// `starts` are where turns start, and `midway` where probes do.
    pub fn new(rules: &Rules, program: &Program, starts: &[Pc], midway: &[Pc]) -> Self {
        let (length, pcs) = (program.len() as usize, || 0..program.len());
        let mut all = Flows {
            flows: vec![Flow::default(); length],
            ways_in: vec![0; length],
            after_capture: vec![false; length],
        };
        let widths: Vec<u32> = pcs().map(|pc| most_ways(rules, &program[pc])).collect();
        // Steps come after those that follow them, so only a loop needs another round. A count that
        // still grows then does so without end.
        for round in 0.. {
            let mut has_changed = false;
            for pc in pcs() {
                let (mut flow, old) = (all.of(&program[pc], widths[pc as usize]), all[pc]);
                flow.may_fail |= program.may_never_end(pc);
                for (count, old) in [(&mut flow.turns, old.turns), (&mut flow.actions, old.actions)]
                {
                    *count = if round > 3 && *count > old { UNBOUNDED } else { old.max(*count) };
                }
                has_changed |= flow != old;
                all.flows[pc as usize] = flow;
            }
            if !has_changed {
                break;
            }
        }
        let followers = pcs().flat_map(|pc| program[pc].followers());
        for pc in followers.chain(starts.iter().chain(midway).copied()) {
            all.ways_in[pc as usize] += 1;
        }
        let takers = pcs().filter(|&pc| captures(&program[pc]));
        let mut open: Vec<Pc> = takers.flat_map(|pc| program[pc].followers()).collect();
        open.extend(midway);
        while let Some(pc) = open.pop() {
            if !std::mem::replace(&mut all.after_capture[pc as usize], true) {
                open.extend(program[pc].followers());
            }
        }
        all
    }

    fn of(&self, op: &Op, ways: u32) -> Flow {
        let followers = op.followers();
        let joined = |join| {
            followers.iter().map(|&pc| self[pc]).fold(Flow::default(), |all, it| all.or(it, join))
        };
        let (next, all_fail) = (joined(u32::max), followers.iter().all(|&pc| self[pc].may_fail));
        let last = Flow {
            may_go_straight: true,
            changes_first: true,
            turns: 1,
            actions: 1,
            ..Flow::default()
        };
        match op {
            Op::End | Op::Done => last,
            Op::Throw(..) => Flow { may_fail: true, forks: true, notes: true, ..last },
            Op::If(..) => next,
            Op::Require(..) => Flow { may_fail: true, ..next },
            Op::Either(_) => Flow { may_fail: all_fail, ..joined(u32::saturating_add).forked(1) },
            Op::FirstOf(_) => Flow { may_fail: all_fail, ..next.forked(1) },
            Op::Repeat { exit, .. } => {
                Flow { may_fail: self[*exit].may_fail, ..joined(u32::saturating_add).forked(1) }
            }
            Op::Imply(..) | Op::ImplyNumber(..) => Flow { may_fail: true, ..next.forked(ways) },
            Op::Choose(chooser, _) => Flow {
                may_fail: true,
                decides: true,
                notes: false,
                alters_board: next.alters_board || !matches!(chooser, Chooser::Pick(_)),
                actions: 1,
                ..next.forked(ways)
            },
            Op::Do(effect, _) => {
                let own = Flow::of_effect(effect);
                Flow { changes_first: true, ..next.or(own, u32::max) }
            }
        }
    }
}

fn captures(op: &Op) -> bool {
    match op {
        Op::Choose(Chooser::Travel(travel), _) => may_capture(travel),
        Op::Do(effect, _) => Flow::of_effect(effect).alters_board,
        // A position's text can say what a turn that has stopped has captured.
        other => matches!(other, Op::Throw(..)),
    }
}

/// The most ways in which a choice can be made.
fn most_ways(rules: &Rules, op: &Op) -> u32 {
    match op {
        Op::Choose(Chooser::Pick(choose), _) | Op::Imply(choose, _) => match choose.unit {
            Unit::All(_) => 1,
            _ => most_squares(rules, &choose.from),
        },
        Op::Choose(Chooser::Place(place), _) => {
            most_squares(rules, &place.on) * rules.kinds[place.kind].forms.len() as u32
        }
        Op::ImplyNumber(_, bounds, ..) => match **bounds {
            [Number::Const(low), Number::Const(high)] => high.abs_diff(low).saturating_add(1),
            _ => UNBOUNDED,
        },
        _ => UNBOUNDED,
    }
}

fn most_squares(rules: &Rules, cells: &Cells) -> u32 {
    let (board, most) = (rules.board.cells, |cells| most_squares(rules, cells));
    let bound = match cells {
        Cells::Const(set) => set.count(),
        Cells::Var(SELF | ORIGIN) if rules.are_all_small() => 1,
        Cells::Union(parts) => parts.iter().map(most).sum(),
        Cells::And(pair) => most(&pair[0]).min(most(&pair[1])),
        Cells::Minus(pair) => most(&pair[0]),
        Cells::Reach(sets, rays) if most(&sets[0]) == 1 => {
            let reach = |cell| {
                let steps = rays.iter().flat_map(|ray| {
                    let next = |&cell: &usize| rules.directions[ray.dir].of(cell);
                    std::iter::successors(next(&cell), next).take(ray.range.into())
                });
                CellSet::of(steps).count()
            };
            board.cells().map(reach).max().unwrap_or(0)
        }
        _ => UNBOUNDED,
    };
    bound.min(board.count())
}
