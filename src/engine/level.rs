//! One node of a game in progress: its decision, and how it has been judged.

use super::judge::Status;
use super::numbering::{OUT, PASS};
use super::state::{State, Width};
use super::vm::{Decision, Entry, Machine};
use crate::decision::{Action, Halt, Judging, Node};

pub struct Level<B: Width> {
    pub decision: Decision<B>,
    pub judged: Option<(Judging, Status)>,
    /// How it is to be opened, if it is judged as the level before it was.
    pub entry: Option<(bool, Entry)>,
    /// No end rule can hold, unless the player is stuck.
    pub is_unended: bool,
    /// The results of the throw that it waits for, with their weights.
    pub results: Vec<(Action, u32)>,
}

/// Where a level's actions come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// It has none, or has not been judged.
    Nowhere,
    /// Its one action is to pass or to leave the game.
    Forced(Status),
    Chance,
    Decision,
}

impl<B: Width> Level<B> {
    pub fn new(machine: &Machine<B>) -> Self {
        let decision = Decision::new(machine.take_node());
        Level { decision, judged: None, entry: None, is_unended: false, results: Vec::new() }
    }

    pub fn load(&mut self, machine: &Machine<B>, state: &State<B>) {
        (self.judged, self.entry) = (None, None);
        self.decision.reset();
        machine.load(&mut self.decision.node, state);
    }

    #[inline(always)]
    pub fn source(&self) -> Source {
        match self.judged {
            _ if self.decision.is_mid_turn => Source::Decision,
            None | Some((_, Status::Over(_))) => Source::Nowhere,
            Some((_, Status::Playing)) if self.decision.node.throw.is_some() => Source::Chance,
            Some((_, Status::MustShuffle)) => Source::Chance,
            Some((_, Status::Playing)) => Source::Decision,
            Some((_, forced)) => Source::Forced(forced),
        }
    }

    #[inline(always)]
    pub fn judge(&mut self, machine: &Machine<B>) -> Result<Node, Halt> {
        let judging = machine.judging;
        if !self.decision.is_mid_turn && self.judged.is_none_or(|(known, _)| known != judging) {
            let entry = self.entry.filter(|&(adjudicate, _)| adjudicate == judging.adjudicate);
            self.judged = None;
            self.decision.reset();
            machine.fuel.renew();
            self.is_unended =
                machine.open(&mut self.decision.node, entry.map_or(Entry::Judged, |it| it.1));
            let status = machine.status(&self.decision.node)?;
            if self.decision.node.throw.is_some() || status == Status::MustShuffle {
                self.list_results(machine)?;
            }
            self.judged = Some((judging, status));
        }
        Ok(match (self.source(), self.judged) {
            (Source::Nowhere, Some((_, Status::Over(ending)))) => Node::Over(ending),
            (Source::Chance, _) => Node::Chance,
            _ => Node::Player(self.decision.state().mover()),
        })
    }

    fn list_results(&mut self, machine: &Machine<B>) -> Result<(), Halt> {
        self.results.clear();
        if let Some((frame, toss)) = machine.awaited(&self.decision.node) {
            let first = machine.engine.numbering.first_throw(toss.throw.dice);
            let action = |(result, weight)| (Action::new(first + result as u32), weight);
            self.results.extend(machine.results(frame, toss).map(action));
        }
        let first = machine.engine.numbering.first_shuffle;
        let shuffles = 0..machine.engine.shuffles(self.decision.state()) as u32;
        self.results.extend(shuffles.map(|result| (Action::new(first + result), 1)));
        machine.check(self.decision.state())
    }

    /// How likely a result of its throw is, if `action` is one.
    pub fn weight(&self, action: Action) -> Option<u32> {
        let place = self.results.binary_search_by_key(&action.number, |it| it.0.number).ok()?;
        (self.source() == Source::Chance && action.variant == 0).then(|| self.results[place].1)
    }

    /// Which set-up `action` is, if it is the result of a shuffle.
    pub fn shuffle(&self, machine: &Machine<B>, action: Action) -> Option<usize> {
        self.weight(action)?;
        action.number.checked_sub(machine.engine.numbering.first_shuffle).map(|it| it as usize)
    }

    /// The dice of its throw, and the place among their results of the one that `action` is.
    pub fn result(&self, machine: &Machine<B>, action: Action) -> Result<(usize, usize), Halt> {
        let awaited = self.weight(action).and(machine.awaited(&self.decision.node));
        let dice = awaited.ok_or(Halt::Illegal)?.1.throw.dice;
        Ok((dice, (action.number - machine.engine.numbering.first_throw(dice)) as usize))
    }
}

/// The one action that `status` leaves, and its word.
pub fn forced_action<B: Width>(machine: &Machine<B>, status: Status) -> (Action, &'static str) {
    let (numbering, word) =
        (&machine.engine.numbering, if status == Status::MustPass { PASS } else { OUT });
    (Action::new(numbering.number(numbering.word(word), None)), word)
}
