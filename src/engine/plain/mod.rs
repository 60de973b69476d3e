//! The plain evaluator of the core. It is the specification that any faster code is held to, and
//! the only part of the engine that knows how a move was made.

mod attack;
mod chance;
mod choices;
mod conditions;
mod decision;
mod diagnose;
// What the core gains must be given its meaning here, and cannot fall to a default.
#[deny(clippy::wildcard_enum_match_arm)]
mod effect;
#[deny(clippy::wildcard_enum_match_arm)]
mod eval;
mod frame;
#[deny(clippy::wildcard_enum_match_arm)]
mod machine;
mod questions;
mod sentence;

pub use chance::Chance;
pub use decision::{Decision, Sequel};
pub use eval::{Eval, Vars};
pub use questions::FollowUp;
