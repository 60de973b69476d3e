//! The plain evaluator of the core. It is the specification that tests hold the compiled program to,
//! and it explains: why a move is refused, what a turn does, and what has decided a game.

mod attack;
#[cfg(test)]
mod chance;
mod choices;
mod conditions;
#[cfg(test)]
mod decision;
mod diagnose;
// What the core gains must be given its meaning here, and cannot fall to a default.
#[deny(clippy::wildcard_enum_match_arm)]
mod effect;
#[deny(clippy::wildcard_enum_match_arm)]
mod eval;
mod event;
mod frame;
#[deny(clippy::wildcard_enum_match_arm)]
mod machine;
mod questions;
#[cfg(test)]
mod specification;
mod story;
mod trace;
mod tracer;
#[deny(clippy::wildcard_enum_match_arm)]
mod witness;

#[cfg(test)]
pub use chance::Chance;
#[cfg(test)]
pub use decision::{Decision, Sequel};
pub use trace::Debugger;
