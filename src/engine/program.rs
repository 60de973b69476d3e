//! Turns laid out flat, so that a turn in the making is a position and one number, and can wait
//! between decisions.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::rules::core::{Choose, Effect, Number, Place, Rounds, Rule, Test, Throw, Travel, Var};

/// A place in a program.
pub type Pc = u32;

/// A [`Rule`] that names what comes after it.
#[derive(Clone, Debug)]
pub enum Op {
    Either(Vec<Pc>),
    FirstOf(Vec<Pc>),
    If(Vec<(Test, Pc)>, Pc),
    Repeat {
        body: Pc,
        exit: Pc,
    },
    Require(Test, Arc<str>, Span, Pc),
    Choose(Chooser, Pc),
    /// A choice that is no decision of its own.
    Imply(Box<Choose>, Pc),
    ImplyNumber(Var, Box<[Number; 2]>, Span, Pc),
    Do(Effect, Pc),
    Throw(Box<Throw>, Pc),
    /// The turn is over, if it leaves no royal piece in check.
    End,
    /// The turn is over, and the next player has been given the move.
    Done,
}

impl Op {
    /// The steps that can come straight after it.
    pub fn followers(&self) -> Vec<Pc> {
        match self {
            Op::Either(all) | Op::FirstOf(all) => all.clone(),
            Op::If(cases, otherwise) => cases.iter().map(|it| it.1).chain([*otherwise]).collect(),
            Op::Repeat { body, exit } => vec![*exit, *body],
            Op::Require(.., next)
            | Op::Choose(_, next)
            | Op::Imply(_, next)
            | Op::ImplyNumber(.., next)
            | Op::Do(_, next)
            | Op::Throw(_, next) => vec![*next],
            Op::End | Op::Done => Vec::new(),
        }
    }
}

/// A step that starts a decision.
#[derive(Clone, Debug)]
pub enum Chooser {
    Travel(Box<Travel>),
    Place(Box<Place>),
    Pick(Box<Choose>),
    /// The next of the pieces that are placed before play.
    Setup,
}

#[derive(Clone, Debug)]
pub struct Program {
    ops: Vec<Op>,
    /// By step: the rule that it comes from, if that is known.
    spans: Vec<Option<Span>>,
    /// The starts of the loops that may never end, in order.
    open_loops: Vec<Pc>,
}

impl Program {
    pub const END: Pc = 0;
    pub const DONE: Pc = 1;
    pub const SETUP: Pc = 2;

    pub fn new() -> Self {
        let ops = vec![Op::End, Op::Done, Op::Choose(Chooser::Setup, Self::DONE)];
        Program { spans: vec![None; ops.len()], ops, open_loops: Vec::new() }
    }

    /// Adds a whole turn, and returns where it starts.
    pub fn add(&mut self, rule: &Rule) -> Pc {
        self.before(rule, Self::END)
    }

    fn before(&mut self, rule: &Rule, next: Pc) -> Pc {
        let mut each = |rules: &[Rule]| rules.iter().map(|rule| self.before(rule, next)).collect();
        let op = match rule {
            Rule::Sequence(rules) => {
                return rules.iter().rev().fold(next, |next, rule| self.before(rule, next));
            }
            Rule::Either(rules) => Op::Either(each(rules)),
            Rule::FirstOf(rules) => Op::FirstOf(each(rules)),
            Rule::If(cases, _) => {
                let case = |(test, rule): &(Test, Rule)| (test.clone(), self.before(rule, next));
                Op::If(cases.iter().map(case).collect(), next)
            }
            Rule::Repeat(body) => {
                let again = self.push(Op::End, rule);
                self.ops[again as usize] =
                    Op::Repeat { body: self.before(body, again), exit: next };
                return again;
            }
            Rule::While(test, body, rounds, _) => {
                let again = self.push(Op::End, rule);
                self.open_loops.extend((*rounds == Rounds::Open).then_some(again));
                self.ops[again as usize] =
                    Op::If(vec![(test.clone(), self.before(body, again))], next);
                return again;
            }
            Rule::Require(test, complaint, span) => {
                Op::Require(test.clone(), Arc::clone(complaint), *span, next)
            }
            Rule::Travel(travel) => Op::Choose(Chooser::Travel(travel.clone()), next),
            Rule::Place(place) => Op::Choose(Chooser::Place(place.clone()), next),
            Rule::Choose(choose) if choose.is_implied => Op::Imply(choose.clone(), next),
            Rule::Choose(choose) => Op::Choose(Chooser::Pick(choose.clone()), next),
            Rule::ChooseNumber(var, bounds, span) => {
                Op::ImplyNumber(*var, bounds.clone(), *span, next)
            }
            Rule::Throw(throw) => Op::Throw(throw.clone(), next),
            Rule::Do(effect, _) => Op::Do(effect.clone(), next),
        };
        self.push(op, rule)
    }

    fn push(&mut self, op: Op, rule: &Rule) -> Pc {
        self.spans.push(rule.span().filter(|span| *span != Span::default()));
        self.ops.push(op);
        self.ops.len() as Pc - 1
    }

    pub fn span(&self, pc: Pc) -> Option<Span> {
        self.spans[pc as usize]
    }

    pub fn may_never_end(&self, pc: Pc) -> bool {
        self.open_loops.binary_search(&pc).is_ok()
    }

    /// How many steps the loop that starts at `pc` has.
    pub fn loop_length(&self, pc: Pc) -> u32 {
        1 + self[pc].followers().into_iter().max().map_or(0, |body| body.saturating_sub(pc))
    }

    pub fn len(&self) -> Pc {
        self.ops.len() as Pc
    }

    /// The throws that have been added since it had this length. One that an option has turned off is `END`.
    pub fn throws_from(&self, first: Pc) -> Vec<Pc> {
        let mut throws = Vec::new();
        for pc in first..self.len() {
            if let Op::Throw(throw, _) = &self[pc] {
                throws.resize(throws.len().max(throw.id + 1), Self::END);
                throws[throw.id] = pc;
            }
        }
        throws
    }

    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.ops
            .iter()
            .filter_map(|op| if let Op::Do(effect, _) = op { Some(effect) } else { None })
    }
}

impl std::ops::Index<Pc> for Program {
    type Output = Op;

    #[inline(always)]
    fn index(&self, pc: Pc) -> &Op {
        &self.ops[pc as usize]
    }
}
