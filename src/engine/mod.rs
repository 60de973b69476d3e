//! Runs a rule file, on bitboards as narrow as the board allows. No I/O, clock or thread.
//!
//! `plain` says what the rules mean, and `fast` is a quicker way for some. `Runner` chooses between
//! them, and `RuleState` offers that as a [`GameState`](crate::decision::GameState).

mod cell_counts;
mod chain;
mod fast;
mod fuel;
mod history;
mod judge;
mod key;
mod level;
mod mutator;
mod numbering;
mod pieces;
pub mod plain;
mod playout;
mod program;
mod queries;
mod rule_state;
mod runner;
mod settle;
mod size;
mod stacks;
mod state;
mod tables;
#[cfg(test)]
mod tests;
mod throws;
mod walker;
mod widths;

pub use fast::{ActionKind, Step};
pub use fuel::Fuel;
pub use judge::Status;
pub use rule_state::{Generator, Preview, RuleState};
pub use runner::Runner;
pub use state::{State, Width};
pub use tables::Engine;
pub use walker::Walker;
pub use widths::AnyEngine;
pub(crate) use widths::with_engine;
