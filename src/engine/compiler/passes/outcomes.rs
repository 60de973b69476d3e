//! Divides the ways to make a choice by what follows them, so that tests on the choice become masks
//! on the squares chosen from.

use super::changes::{Changes, is_local, kind_of, may_capture, owner_of};
use super::flow::Flows;
use super::landing::Arrival;
use super::masks::as_mask;
use super::quiet::Proviso;
use crate::engine::compiler::View;
use crate::engine::program::{Chooser, Op, Pc, Program};
use crate::primitives::Comparison;
use crate::rules::Rules;
use crate::rules::core::{
    Arithmetic, CAPTURED, Cells, Effect, KindId, Number, ORIGIN, Player, SELF, Test, Unit, Var,
};
use crate::rules::walk::Part;

/// A choice is left whole if it would fall into more outcomes than this, or take more steps to divide.
const OUTCOMES: usize = 48;
const STEPS: u32 = 400;
/// The most parts that a test may have, to be copied into masks.
const TEST_SIZE: usize = 60;

/// Some of the ways to make a choice, and what is left to do after them. Its sets are worked out
/// before the choice.
#[derive(Clone)]
pub struct Outcome<'p> {
    pub from: Cells,
    pub to: Cells,
    /// Only the moves that capture, or only those that do not.
    pub captures: Option<bool>,
    pub becomes: Option<KindId>,
    /// The steps that have added to the move's text.
    pub notes: Vec<&'p Effect>,
    pub next: Pc,
    /// What shows that a quiet move among these can finish the turn, where some may not.
    pub proviso: Option<Proviso>,
}

/// The outcomes in which a test is known to hold, known to fail, and not known.
type Split<'p> = Vec<(Outcome<'p>, Option<bool>)>;

pub struct Splitter<'p> {
    pub rules: &'p Rules,
    pub program: &'p Program,
    pub flows: &'p Flows,
    pub view: View,
    /// A bit for each variable that may follow its pieces.
    pub following: u16,
}

/// One choice, as tests on it see it.
struct Choice<'s, 'p> {
    splitter: &'s Splitter<'p>,
    chooser: &'p Chooser,
    piece: Option<(Player, KindId)>,
    /// The variable that is then exactly the square chosen.
    target: Option<Var>,
    /// Nothing has been captured before it.
    is_first_capture: bool,
    steps: std::cell::Cell<u32>,
}

impl<'p> Splitter<'p> {
    /// `pc` is a choice.
    pub fn outcomes(&self, pc: Pc, chooser: &'p Chooser, next: Pc) -> Vec<Outcome<'p>> {
        let rules = self.rules;
        let is_small = |kind: KindId| rules.is_small(kind);
        let (piece, captures) = match chooser {
            Chooser::Travel(it) => (Some((it.owner, it.kind)), may_capture(it)),
            Chooser::Place(it) => (Some((it.owner, it.kind)), false),
            Chooser::Pick(_) | Chooser::Setup => (None, false),
        };
        let target = match chooser {
            Chooser::Pick(choose) => Some(choose.var).filter(|_| {
                choose.unit == Unit::Square
                    || choose.unit == Unit::Piece && rules.layers.anchors.is_none()
            }),
            _ => piece.filter(|&(_, kind)| is_small(kind)).map(|_| SELF),
        };
        let is_first_capture = !self.flows.after_capture[pc as usize];
        let choice =
            Choice { splitter: self, chooser, piece, target, is_first_capture, steps: 0.into() };
        let whole = Outcome::whole(rules, captures, next);
        let all = choice.peel(whole.clone()).filter(|all| all.len() <= OUTCOMES);
        let mut all = all.unwrap_or(vec![whole]);
        if piece.is_some() && target.is_some() {
            for outcome in all.iter_mut().filter(|it| it.captures != Some(true)) {
                let changes = choice.changes(&Outcome { captures: Some(false), ..outcome.clone() });
                outcome.proviso =
                    Proviso::find(rules, self.program, self.flows, changes, outcome.next);
            }
        }
        all
    }
}

impl<'p> Choice<'_, 'p> {
    fn peel(&self, outcome: Outcome<'p>) -> Option<Vec<Outcome<'p>>> {
        self.steps.set(Some(self.steps.get() + 1).filter(|&steps| steps < STEPS)?);
        let (Splitter { rules, program, .. }, mut all) = (self.splitter, Vec::new());
        let then = |outcome: Outcome<'p>, next: Pc| self.peel(Outcome { next, ..outcome });
        match &program[outcome.next] {
            Op::Do(note @ (Effect::Say(_) | Effect::Announce(_)), next) if !self.says_first() => {
                let notes = [&outcome.notes[..], &[note]].concat();
                return then(Outcome { notes, ..outcome }, *next);
            }
            Op::Do(Effect::Change(Cells::Var(SELF), kind), next)
                if matches!(self.chooser, Chooser::Travel(_))
                    && self.target.is_some()
                    && outcome.becomes.is_none()
                    && !rules.kinds[*kind].is_big()
                    && !rules.cell_counters.iter().any(|it| it.is_on_pieces) =>
            {
                return then(Outcome { becomes: Some(*kind), ..outcome }, *next);
            }
            Op::Require(test, .., next) => {
                for (part, holds) in self.split_if_useful(test, outcome) {
                    match holds {
                        Some(true) => all.extend(then(part, *next)?),
                        Some(false) => {}
                        None => all.push(part),
                    }
                }
            }
            Op::If(cases, otherwise) => {
                let mut rest = vec![outcome];
                for (test, case) in cases {
                    let parts = rest.drain(..).flat_map(|it| self.split_if_useful(test, it));
                    for (part, holds) in parts.collect::<Vec<_>>() {
                        match holds {
                            Some(true) => all.extend(then(part, *case)?),
                            Some(false) => rest.push(part),
                            None => all.push(part),
                        }
                    }
                    Some(()).filter(|()| rest.len() + all.len() <= OUTCOMES)?;
                }
                for part in rest {
                    all.extend(then(part, *otherwise)?);
                }
            }
            Op::Either(alternatives) if matches!(self.chooser, Chooser::Travel(_)) => {
                let each = alternatives.iter().map(|&next| then(outcome.clone(), next));
                let each = each.collect::<Option<Vec<_>>>().filter(|each| self.read_apart(each));
                return Some(each.map_or_else(|| vec![outcome], |each| each.concat()));
            }
            _ => all.push(outcome),
        }
        Some(all)
    }

    /// The number of pieces carried may come before any other note.
    fn says_first(&self) -> bool {
        matches!(self.chooser, Chooser::Travel(travel) if travel.portion.is_some())
    }

    /// Whether some alternatives each end the turn with a promotion of their own.
    fn read_apart(&self, alternatives: &[Vec<Outcome>]) -> bool {
        let flows = self.splitter.flows;
        let is_last = |it: &Outcome| !flows[it.next].forks && !flows[it.next].notes;
        let differ = |a: &Outcome, b: &Outcome| match self.splitter.view {
            View::Decisions => a.promotion() != b.promotion(),
            View::Turns => a.notes != b.notes,
        };
        alternatives.iter().enumerate().all(|(place, outcomes)| {
            let earlier = || alternatives[..place].iter().flatten();
            outcomes.iter().all(|it| is_last(it) && earlier().all(|other| differ(it, other)))
        })
    }

    /// Sets that must be worked out in every position are worth it only if they save trying moves.
    fn split_if_useful(&self, test: &Test, outcome: Outcome<'p>) -> Split<'p> {
        let flow = &self.splitter.flows[outcome.next];
        let is_cheap = flow.is_sure() && !(flow.alters_board && self.splitter.rules.has_royals());
        let is_like = |it: &Cells, old: &Cells| it == old || it.as_constant().is_some();
        if Part::Test(test).measure().0 <= TEST_SIZE {
            let parts = self.split(test, outcome.clone());
            let is_fixed = |(it, _): &(Outcome, _)| {
                is_like(&it.from, &outcome.from) && is_like(&it.to, &outcome.to)
            };
            let tells = parts.is_empty() || parts.iter().any(|(_, holds)| holds.is_some());
            if tells && (!is_cheap || parts.iter().all(is_fixed)) {
                return parts;
            }
        }
        vec![(outcome, None)]
    }

    fn split(&self, test: &Test, outcome: Outcome<'p>) -> Split<'p> {
        let mut parts = match (self.by_masks(test, &outcome), test) {
            (Some(parts), _) => parts,
            (None, Test::Not(inner)) => {
                let opposite = |(part, holds): (_, Option<bool>)| (part, holds.map(|it| !it));
                self.split(inner, outcome).into_iter().map(opposite).collect()
            }
            (None, Test::And(tests)) => self.split_all(tests, false, outcome),
            (None, Test::Or(tests)) => self.split_all(tests, true, outcome),
            // More stays as it is if nothing is captured.
            (None, _) if outcome.captures.is_none() => {
                let [quiet, capturing] = [false, true].map(|captures| {
                    self.split(test, Outcome { captures: Some(captures), ..outcome.clone() })
                });
                let parts = [quiet, capturing].concat();
                if parts.iter().all(|(_, holds)| holds.is_none()) {
                    vec![(outcome, None)]
                } else {
                    parts
                }
            }
            (None, _) => (self.by_surroundings(test, &outcome))
                .or_else(|| self.by_counts(test, &outcome))
                .unwrap_or(vec![(outcome, None)]),
        };
        parts.retain(|(it, _)| !it.from.is_nothing() && !it.to.is_nothing());
        parts
    }

    /// Of tests of which any one settles the matter by coming out as `decisive`.
    fn split_all(&self, tests: &[Test], decisive: bool, outcome: Outcome<'p>) -> Split<'p> {
        let mut parts = vec![(outcome.clone(), Some(!decisive))];
        for test in tests {
            for (part, so_far) in std::mem::take(&mut parts) {
                if so_far == Some(decisive) {
                    parts.push((part, so_far));
                    continue;
                }
                let joined =
                    |holds| if holds == Some(decisive) { holds } else { so_far.and(holds) };
                parts.extend(self.split(test, part).into_iter().map(|(it, of)| (it, joined(of))));
            }
            if parts.len() > OUTCOMES {
                return vec![(outcome, None)];
            }
        }
        parts
    }

    fn changes(&self, outcome: &Outcome) -> Changes {
        let (rules, mut changes) = (self.splitter.rules, Changes::default());
        if let Some((owner, kind)) = self.piece {
            changes.add_piece(rules, owner, kind);
            changes.add_piece(rules, owner, outcome.becomes.unwrap_or(kind));
            changes.vars = 1 << SELF | 1 << ORIGIN | self.splitter.following;
        }
        match self.chooser {
            Chooser::Place(place) => changes.counters = place.hand.is_some(),
            Chooser::Pick(choose) => changes.vars = 1 << choose.var,
            Chooser::Travel(_) | Chooser::Setup => {}
        }
        if outcome.captures != Some(false) {
            changes.add_captures(rules);
        }
        changes
    }

    fn by_masks(&self, test: &Test, outcome: &Outcome<'p>) -> Option<Split<'p>> {
        if let Some(holds) = self.by_captures(test, outcome) {
            return Some(vec![(outcome.clone(), Some(holds))]);
        }
        let (rules, changes) = (self.splitter.rules, self.changes(outcome));
        let may_use = |part: Part| changes.spare(rules, part);
        let mask = |var: Var| as_mask(rules, test, var, &may_use);
        if let Some(mask) = self.target.and_then(mask) {
            return Some(outcome.divided(mask, false, Some(false)));
        }
        let has_origin = self.target.is_some() && matches!(self.chooser, Chooser::Travel(_));
        Some(outcome.divided(has_origin.then(|| mask(ORIGIN))??, true, Some(false)))
    }

    /// For a test on what is around the landing.
    fn by_surroundings(&self, test: &Test, outcome: &Outcome<'p>) -> Option<Split<'p>> {
        let (rules, (owner, kind)) = (self.splitter.rules, self.piece?);
        let is_quiet = outcome.captures == Some(false) && outcome.becomes.is_none();
        if !is_quiet || !rules.are_all_small() || rules.has_stacks {
            return None;
        }
        let (changes, travels) =
            (self.changes(outcome), matches!(self.chooser, Chooser::Travel(_)));
        let bounds = Arrival { rules, changes, owner, kind, travels }.landings(test)?;
        if bounds.is_exact() {
            return Some(outcome.divided(bounds.sure, false, Some(false)));
        }
        let part = |to: Cells, holds| (Outcome { to, ..outcome.clone() }, holds);
        let to = || outcome.to.clone();
        Some(vec![
            part(to().and(bounds.sure.clone()), Some(true)),
            part(to().and(bounds.possible.clone()).minus(bounds.sure), None),
            part(to().minus(bounds.possible), Some(false)),
        ])
    }

    /// For a test that asks only whether the turn has captured.
    fn by_captures(&self, test: &Test, outcome: &Outcome) -> Option<bool> {
        let captures = outcome.captures.filter(|_| self.is_first_capture)?;
        match test {
            Test::Any(Cells::Var(CAPTURED)) => Some(captures),
            Test::Compare(comparison, pair) => {
                let [Number::Captures, Number::Const(bound)] = **pair else { return None };
                let counts = if captures { [1, bound.max(1), i32::MAX] } else { [0; 3] };
                let results = counts.map(|count| comparison.holds(count, bound));
                Some(results[0]).filter(|first| results.iter().all(|other| other == first))
            }
            _ => None,
        }
    }

    /// For a test on how many pieces there are, which one move changes by little or not at all.
    fn by_counts(&self, test: &Test, outcome: &Outcome<'p>) -> Option<Split<'p>> {
        let (rules, zero) = (self.splitter.rules, Number::Const(0));
        let (cells, comparison, bound) = match test {
            Test::Any(cells) => (cells, Comparison::More, &zero),
            Test::Compare(comparison, pair) => match &**pair {
                [Number::Squares(of) | Number::Pieces(of), bound] => (of, *comparison, bound),
                _ => return None,
            },
            _ => return None,
        };
        let slack = self.slack(cells, outcome)?;
        Some(()).filter(|()| self.changes(outcome).spare(rules, Part::Number(bound)))?;
        let count = Number::Squares(cells.clone());
        let beyond = |by: i32, comparison| {
            let bound = bound.clone().apply(Arithmetic::Add, Number::Const(by));
            count.clone().compare(comparison, bound)
        };
        let surely = match comparison {
            _ if slack == 0 => beyond(0, comparison),
            Comparison::More | Comparison::AtLeast => beyond(slack, comparison),
            Comparison::Less | Comparison::AtMost => beyond(-slack, comparison),
            Comparison::Equal | Comparison::Unequal => return None,
        };
        let mask = Cells::constant(rules.board.cells).when(surely);
        Some(outcome.divided(mask, false, (slack == 0).then_some(false)))
    }

    /// The most by which the move can change how many squares a set has.
    fn slack(&self, cells: &Cells, outcome: &Outcome) -> Option<i32> {
        let (rules, (owner, kind)) = (self.splitter.rules, self.piece?);
        let is_of_pieces = |part: Part| !matches!(part, Part::Cells(Cells::Layer(layer)) if *layer >= rules.layers.kind(rules.kinds.len()));
        let is_plain = is_local(cells) && !Part::Cells(cells).mentions(&|it| !is_of_pieces(it));
        if !is_plain || rules.has_stacks || rules.layers.anchors.is_some() || self.target.is_none()
        {
            return None;
        }
        let Chooser::Travel(travel) = self.chooser else { return Some(1) };
        let layer = |it: &&Cells| if let Cells::Layer(layer) = it { Some(*layer) } else { None };
        let layers: Option<Vec<_>> = cells.conjuncts().iter().map(layer).collect();
        let is_quiet = outcome.captures == Some(false);
        let takes_enemies = travel.move_rules.iter().all(|it| it.manner.is_none());
        if let Some(layers) = layers {
            let is_promoted = |&layer: &usize| {
                let is_either = |it| it == kind || Some(it) == outcome.becomes;
                outcome.becomes.is_some() && kind_of(rules, layer).is_some_and(is_either)
            };
            let is_own = |&layer: &usize| owner_of(rules, layer) == Some(owner);
            let is_spared = is_quiet || takes_enemies && layers.iter().any(is_own);
            if is_spared && !layers.iter().any(is_promoted) {
                return Some(0);
            }
        }
        // It changes its two ends, and the square of a piece that each leg takes.
        let paths = travel.move_rules.iter().flat_map(|it| it.pattern.paths());
        let legs = paths.map(|path| path.legs.len() as i32).max().unwrap_or(0);
        let chains = travel.move_rules.iter().any(|it| it.chain.is_some());
        if is_quiet { Some(2) } else { (!chains).then_some(2 + legs) }
    }
}

impl<'p> Outcome<'p> {
    /// All the ways to make a choice.
    pub fn whole(rules: &Rules, may_capture: bool, next: Pc) -> Self {
        let (board, captures) =
            (Cells::constant(rules.board.cells), (!may_capture).then_some(false));
        let (becomes, notes, proviso) = Default::default();
        Outcome { from: board.clone(), to: board, captures, becomes, notes, next, proviso }
    }

    pub fn promotion(&self) -> Option<KindId> {
        let kind =
            |note: &&Effect| if let Effect::Announce(kind) = note { Some(*kind) } else { None };
        self.notes.iter().find_map(kind)
    }

    /// The part that ends within `mask`, or starts there, in which a test holds; and the rest.
    fn divided(&self, mask: Cells, starts: bool, rest: Option<bool>) -> Split<'p> {
        let with = |cut: &dyn Fn(Cells) -> Cells| match starts {
            true => Outcome { from: cut(self.from.clone()), ..self.clone() },
            false => Outcome { to: cut(self.to.clone()), ..self.clone() },
        };
        vec![
            (with(&|it| it.and(mask.clone())), Some(true)),
            (with(&|it| it.minus(mask.clone())), rest),
        ]
    }
}
