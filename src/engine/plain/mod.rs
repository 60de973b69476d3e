//! The plain evaluator of the core. It is the specification that any faster code is held to, and
//! the only part of the engine that knows how a move was made.

mod attack;
mod chain;
mod choices;
mod diagnose;
// What the core gains must be given its meaning here, and cannot fall to a default.
#[deny(clippy::wildcard_enum_match_arm)]
mod effect;
#[deny(clippy::wildcard_enum_match_arm)]
mod eval;
#[deny(clippy::wildcard_enum_match_arm)]
mod machine;
mod part;
mod walker;

pub use eval::{Eval, Vars};
pub use machine::Machine;
pub use part::{Jump, Part};
pub use walker::Walker;

use std::cell::Cell;

use super::judge::Status;
use super::{Ending, Engine, Judging, Overrun, Packed, State, Width};
use crate::diagnostic::Span;
use crate::limits;

/// Counts the work done for one position. Once it is spent every loop stops, and the result is void.
pub struct Fuel {
    left: Cell<i64>,
    depth: Cell<u32>,
    /// With the depth at which it was blamed.
    culprit: Cell<Option<(Span, u32)>>,
    /// Attacks may be looked up in the fast generator's tables.
    shortcuts: bool,
}

impl Fuel {
    #[inline(always)]
    pub fn new() -> Self {
        Fuel {
            left: Cell::new(limits::WORK_PER_MOVE),
            depth: Cell::new(0),
            culprit: Cell::new(None),
            shortcuts: false,
        }
    }

    #[inline(always)]
    pub fn with_shortcuts() -> Self {
        Fuel { shortcuts: true, ..Fuel::new() }
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.left.get() <= 0
    }

    /// Whether there is still work to spare.
    #[inline]
    fn spend(&self, work: usize) -> bool {
        self.left.set(self.left.get() - work as i64);
        self.left.get() > 0
    }

    /// Fails if the work is spent, and blames the first span that it was given after that.
    #[inline]
    pub fn check(&self, suspect: Span) -> Result<(), Overrun> {
        if !self.is_spent() {
            return Ok(());
        }
        let culprit = self.culprit.get().unwrap_or((suspect, self.depth.get()));
        self.culprit.set(Some(culprit));
        Err(Overrun(culprit.0))
    }

    /// Works out the rule at `span`. If that takes much of the work and spends it, this rule is
    /// blamed, and not whichever it was trying out at the time.
    #[inline]
    fn working_out<T>(&self, span: Span, work: impl FnOnce() -> T) -> T {
        let (before, result) = (self.left.get(), work());
        if self.is_spent()
            && before > limits::WORK_PER_MOVE / 100
            && self.culprit.get().is_none_or(|(_, depth)| depth > self.depth.get())
        {
            self.culprit.set(Some((span, self.depth.get())));
        }
        result
    }

    /// Asks a question whose answer may ask another.
    fn look_ahead(&self, question: impl FnOnce() -> bool) -> bool {
        if self.depth.get() >= limits::LOOKAHEAD {
            self.left.set(0);
        }
        self.depth.set(self.depth.get() + 1);
        let answer = self.spend(1) && question();
        self.depth.set(self.depth.get() - 1);
        answer
    }
}

/// All that can be said of one position.
#[derive(Default)]
pub struct Survey {
    pub ending: Option<Ending>,
    pub legal: Vec<(Vec<Part>, Packed)>,
    /// Moves that a rule forbids, each with the reason.
    pub refused: Vec<(Vec<Part>, String)>,
}

impl<B: Width> Engine<B> {
    /// How the game has ended, if it has. One legal move is all that this needs to find.
    pub fn ending(&self, state: &State<B>, judging: Judging) -> Result<Option<Ending>, Overrun> {
        let fuel = Fuel::new();
        let stuck = !Machine::can(self, state, &fuel, None);
        fuel.check(self.rules.players[state.mover()].turn_span)?;
        Ok(if let Status::Over(ending) = self.judge(state, stuck, judging, &fuel)? {
            Some(ending)
        } else {
            None
        })
    }

    /// The step at which the player to move gets furthest and fails, and why, if there is no move.
    pub fn dead_end(&self, state: &State<B>) -> Option<(Span, String)> {
        let fuel = Fuel::new();
        let turns = Machine::explained_turns(self, state, &fuel).ok()?;
        turns.dead_end.filter(|_| turns.legal.is_empty()).map(|(_, span, reason)| (span, reason))
    }

    /// With `explain`, it also finds why moves were refused.
    pub fn survey(
        &self,
        state: &State<B>,
        judging: Judging,
        explain: bool,
    ) -> Result<Survey, Overrun> {
        let fuel = Fuel::new();
        let turns = if explain {
            Machine::explained_turns(self, state, &fuel)?
        } else {
            Machine::turns(self, state, &fuel, true)?
        };
        let status = self.judge(state, turns.legal.is_empty(), judging, &fuel)?;
        let word = match status {
            Status::Over(ending) => {
                return Ok(Survey { ending: Some(ending), ..Survey::default() });
            }
            Status::Playing => {
                let legal = turns
                    .legal
                    .into_iter()
                    .map(|turn| (turn.parts, self.pack(&turn.state)))
                    .collect();
                return Ok(Survey { ending: None, legal, refused: turns.refused });
            }
            Status::MustPass => "pass",
            Status::MustRetire(_) => "out",
        };
        let legal = self
            .forced(state, status)
            .map(|next| (vec![Part::Word(word.into())], self.pack(&next)));
        Ok(Survey { legal: legal.into_iter().collect(), ..Survey::default() })
    }
}
