//! Tells from the position before a quiet move, one that captures nothing, that its turn can be finished.
//!
//! Such a move changes only its two ends. So it leaves most tests as they were, and an attack too,
//! unless it opens or closes that attack's line.

use super::changes::Changes;
use super::flow::Flows;
use crate::engine::program::{Op, Pc, Program};
use crate::rules::Rules;
use crate::rules::core::{Cells, Effect, Number, Player, Test};
use crate::rules::walk::Part;

/// The most steps that are looked through, and the most parts that the test may come to have.
const STEPS: u32 = 40;
const SIZE: usize = 120;

/// If `test` holds, a quiet move is legal, so long as it keeps off `watched` and the lines along which
/// `attackers` bear on that.
#[derive(Clone, PartialEq)]
pub struct Proviso {
    pub test: Test,
    pub watched: Cells,
    pub attackers: Vec<Player>,
}

struct Prover<'p> {
    rules: &'p Rules,
    program: &'p Program,
    flows: &'p Flows,
    steps: u32,
    watched: Vec<Cells>,
    attackers: Vec<Player>,
}

impl Proviso {
    /// For the steps from `pc` on, after a quiet move of a one-square piece that makes these `changes`.
    pub(super) fn find(
        rules: &Rules,
        program: &Program,
        flows: &Flows,
        changes: Changes,
        pc: Pc,
    ) -> Option<Self> {
        let flow = flows[pc];
        // A neutral piece bears on a big one's attack from off its line, by standing where it would land.
        let moves_neutral = changes.owners >> rules.neutral() & 1 == 1;
        if !flow.may_fail || flow.forks || flow.maximises || rules.has_royals() || moves_neutral {
            return None;
        }
        let (watched, attackers) = Default::default();
        let mut prover = Prover { rules, program, flows, steps: 0, watched, attackers };
        let test = prover.precondition(pc, changes);
        let (watched, attackers) = (Cells::union(prover.watched), prover.attackers);
        let is_useful = test != Test::Const(false) && Part::Test(&test).measure().0 <= SIZE;
        is_useful.then_some(Proviso { test, watched, attackers })
    }
}

impl Prover<'_> {
    /// What is enough, before the move, for the steps from `pc` on to finish the turn.
    fn precondition(&mut self, pc: Pc, mut changes: Changes) -> Test {
        let unknown = Test::Const(false);
        self.steps += 1;
        match &self.program[pc] {
            _ if !self.flows[pc].may_fail => Test::Const(true),
            _ if self.steps > STEPS => unknown,
            Op::Require(test, .., next) if self.is_kept(Part::Test(test), &changes) => {
                Test::all([test.clone(), self.precondition(*next, changes)])
            }
            Op::If(cases, otherwise) => {
                let mut rest = self.precondition(*otherwise, changes);
                for (test, case) in cases.iter().rev() {
                    if !self.is_kept(Part::Test(test), &changes) {
                        return unknown;
                    }
                    let taken = Test::all([test.clone(), self.precondition(*case, changes)]);
                    rest = Test::one_of([taken, Test::all([!test.clone(), rest])]);
                }
                rest
            }
            Op::Do(effect, next) => {
                match effect {
                    Effect::Bind(var, _) => changes.vars |= 1 << var,
                    Effect::Count(..) => changes.counters = true,
                    Effect::Follow(..) | Effect::Say(_) | Effect::Announce(_) => {}
                    _ => return unknown,
                }
                self.precondition(*next, changes)
            }
            _ => unknown,
        }
    }

    /// Whether a value is the same before and after, if the attacks that this then watches are.
    fn is_kept(&mut self, part: Part, changes: &Changes) -> bool {
        match part {
            _ if changes.spare(self.rules, part) => true,
            Part::Cells(cells @ Cells::And(_)) => {
                let (attacks, rest): (Vec<_>, Vec<_>) =
                    cells.conjuncts().into_iter().partition(|it| is_attack(it));
                let targets = rest.into_iter().cloned().reduce(Cells::and);
                targets.is_some_and(|targets| self.watch(targets, &attacks, changes))
            }
            Part::Cells(Cells::Minus(pair)) | Part::Test(Test::Within(pair)) => {
                self.watch(pair[0].clone(), &[&pair[1]], changes)
            }
            Part::Test(
                Test::Any(_) | Test::Not(_) | Test::And(_) | Test::Or(_) | Test::Compare(..),
            )
            | Part::Number(Number::Squares(_)) => {
                part.children().into_iter().all(|child| self.is_kept(child, changes))
            }
            Part::Number(Number::Pieces(cells)) if self.rules.are_all_small() => {
                self.is_kept(Part::Cells(cells), changes)
            }
            _ => false,
        }
    }

    /// Whether the move leaves some targets as they are, and the pieces that make `attacks` on them.
    fn watch(&mut self, targets: Cells, attacks: &[&Cells], changes: &Changes) -> bool {
        let mut is_still = changes.spare(self.rules, Part::Cells(&targets));
        for part in attacks.iter().flat_map(|it| alternatives(it)) {
            let &Cells::Attacked(player) = part else { return false };
            is_still &= changes.owners >> player & 1 == 0;
            self.attackers.extend((!self.attackers.contains(&player)).then_some(player));
        }
        if is_still && !self.watched.contains(&targets) {
            self.watched.push(targets);
        }
        is_still
    }
}

/// The sets of which this is the union.
fn alternatives(cells: &Cells) -> &[Cells] {
    if let Cells::Union(parts) = cells { parts } else { std::slice::from_ref(cells) }
}

fn is_attack(cells: &Cells) -> bool {
    alternatives(cells).iter().all(|it| matches!(it, Cells::Attacked(_)))
}
