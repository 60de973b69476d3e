//! What an expression can see from where it stands.

use super::Lowered;

use super::value::{KindMask, Value};
use crate::diagnostic::{Problem, Span};
use crate::limits;
use crate::rules::core::{FIRST_NAMED, Player, VARS, Var};
use crate::syntax::ast::Name;

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// Outside play: boards, zones, options and set-ups.
    Fixed,
    /// A condition on a piece.
    Piece,
    Turn,
    End,
    /// An author's question about a position, which may use what a piece or an end rule can.
    Query,
}

/// A bit for each choice whose block is being lowered, by its depth.
pub type Choices = u128;

/// A parameter, or a name that a step has given.
#[derive(Clone)]
pub struct Local {
    pub key: String,
    pub value: Value,
    /// The choices that it stands for.
    pub choices: Choices,
}

#[derive(Clone)]
pub struct Scope {
    pub context: Context,
    /// Whose pieces `own` means.
    pub side: Option<Player>,
    /// Squares are written as `side` sees the board.
    pub turned: bool,
    /// It is a condition on a capture, which has a `captor` and a `victim`.
    pub is_capture: bool,
    /// What `self` may be, once there is one.
    pub actor: Option<KindMask>,
    pub locals: Vec<Local>,
    /// How many of them a trace has been told of.
    pub marked_locals: usize,
    pub next_var: Var,
    pub next_number: Var,
    /// A bit for each of the turn's numbers that holds a test.
    pub test_numbers: u16,
    pub open_choices: u32,
}

impl Scope {
    pub fn new(context: Context, side: Option<Player>) -> Self {
        Scope {
            context,
            side,
            is_capture: false,
            turned: false,
            actor: None,
            locals: Vec::new(),
            marked_locals: 0,
            next_var: FIRST_NAMED,
            next_number: 0,
            test_numbers: 0,
            open_choices: 0,
        }
    }

    pub fn fixed() -> Self {
        Scope::new(Context::Fixed, None)
    }

    /// The scope inside a definition that is used here.
    pub fn inside(&self, locals: Vec<Local>) -> Self {
        Scope { turned: false, locals, marked_locals: 0, ..*self }
    }

    pub fn local(&self, name: &Name) -> Option<&Local> {
        self.locals.iter().rev().find(|local| local.key == name.key)
    }

    pub fn fresh_var(&mut self, span: Span) -> Lowered<Var> {
        if self.next_var == VARS {
            return Err(Problem::Limit {
                what: "the number of sets named at once",
                limit: limits::NAMED_SETS,
            }
            .at(span));
        }
        self.next_var += 1;
        Ok(self.next_var - 1)
    }

    pub fn fresh_number(&mut self, span: Span) -> Lowered<Var> {
        if self.next_number == limits::NAMED_NUMBERS {
            let what = "the count of numbers named at once";
            return Err(Problem::Limit { what, limit: limits::NAMED_NUMBERS }.at(span));
        }
        self.next_number += 1;
        Ok(self.next_number - 1)
    }

    pub fn name(&mut self, name: &Name, value: Value, choices: Choices) {
        self.locals.push(Local { key: name.key.clone(), value, choices });
    }

    /// Notes that the name just given stands for a choice.
    pub fn mark_last(&mut self, choice: Choices) {
        self.locals.last_mut().into_iter().for_each(|local| local.choices = choice);
    }

    /// The same, with one more name.
    pub fn with(&self, name: &Name, value: Value) -> Self {
        let mut inner = self.clone();
        inner.name(name, value, 0);
        inner
    }

    pub fn side(&self, word: &str, span: Span) -> Lowered<Player> {
        self.side.ok_or_else(|| {
            Problem::OutOfPlace {
                word: word.into(),
                place: "where it is clear which player is meant",
            }
            .at(span)
            .hint("name the player, as in `pieces of White`")
        })
    }

    pub fn require(
        &self,
        allowed: &[Context],
        word: &str,
        place: &'static str,
        span: Span,
    ) -> Lowered<()> {
        let is_like = |&other: &Context| {
            other == self.context
                || self.context == Context::Query && matches!(other, Context::Piece | Context::End)
        };
        match allowed.iter().any(is_like) {
            true => Ok(()),
            false => Err(Problem::OutOfPlace { word: word.into(), place }.at(span)),
        }
    }
}
