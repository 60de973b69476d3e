//! game.pest as data. A parser says only whether a text fits; this also says what could come next.

use crate::game::Rule;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// It leaves no node of its own.
    Silent,
    /// It has no space or nodes inside.
    Token,
    Node,
}

pub enum Shape {
    Text(&'static str),
    AnyCase(&'static str),
    Letter(fn(char) -> bool),
    End,
    Call(Rule),
    Ahead(&'static Shape),
    NotAhead(&'static Shape),
    Then(&'static Shape, &'static Shape),
    Or(&'static Shape, &'static Shape),
    Optional(&'static Shape),
    Repeated(&'static Shape),
    /// `PUSH("")` and `DROP`.
    Mark,
    Unmark,
}

/// How a rule is defined, for a text whose lines end in `\n`.
pub fn of(rule: Rule) -> (Sort, &'static Shape) {
    let (_, sort, shape) = definition(rule);
    (sort, shape)
}

pub fn name(rule: Rule) -> &'static str {
    definition(rule).0
}

fn definition(rule: Rule) -> (&'static str, Sort, &'static Shape) {
    use Shape::*;
    include!(concat!(env!("OUT_DIR"), "/shapes.rs"))
}
