//! Runs a rule file, on bitboards as narrow as the board allows. No I/O, clock or thread.
//!
//! `compiler` turns every rule into a program, `vm` runs that, and `RuleState` offers it as a
//! [`GameState`](crate::decision::GameState). `plain` says what the rules mean.

mod cell_counts;
mod chain;
mod compiler;
mod formula;
mod history;
mod judge;
mod key;
mod level;
mod measures;
mod mutator;
mod numbering;
mod pieces;
mod plain;
mod program;
mod queries;
mod routes;
mod rule_state;
mod runner;
mod sentence;
mod settle;
mod shuffle;
mod size;
mod stacks;
mod state;
mod tables;
#[cfg(test)]
mod tests;
mod throws;
mod vm;
mod walker;
mod widths;

pub use compiler::ActionKind;
pub use formula::Formula;
pub use judge::Status;
pub use plain::Debugger;
pub use rule_state::RuleState;
pub use runner::Runner;
pub use state::{State, Width};
pub use tables::Engine;
pub use vm::{Preview, Step};
pub use walker::Walker;
pub use widths::AnyEngine;
pub(crate) use widths::with_engine;
