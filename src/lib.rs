//! Gambol runs board games that are written as short text files.
//!
//! Load a [`Game`], take a [`Position`], list its [`Move`]s, play one, and read the [`Outcome`]:
//!
//! ```
//! let game = gambol::Game::load("fox-and-hounds")?;
//! let mut position = game.start();
//! while let Some(first) = position.moves()?.first() {
//!     position = position.play(first)?;
//! }
//! let outcome = position.outcome()?.expect("a game with no moves is over");
//! println!("{}{outcome}", position.diagram());
//! assert_eq!(game.position(&position.to_string())?, position);
//! # Ok::<(), gambol::Error>(())
//! ```
//!
//! To write a GUI or an agent, take a position's [`State`]. It is played in place, one [`Action`] at
//! a time, and works even where whole turns are too many to list. `examples/` has two such programs.
//!
//! The command line and the browser board are behind the default features `cli` and `serve`; turn
//! default features off to do without them.

// Some of what the command line uses has no place in the public API.
#![cfg_attr(not(feature = "serve"), allow(dead_code, unused_imports))]

#[cfg(feature = "tools")]
mod analysis;
mod author;
mod bits;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cpu;
mod decision;
mod diagnostic;
mod engine;
mod english;
mod equipment;
mod evaluation;
mod game;
#[cfg(feature = "page")]
mod guide;
#[cfg(feature = "cli")]
mod import;
mod limits;
mod notation;
#[cfg(feature = "tools")]
mod pgn;
mod primitives;
mod render;
mod rule_file;
mod rules;
mod ruleset;
mod search;
mod solve;
#[cfg(feature = "tools")]
mod study;
mod syntax;
pub mod testing;
mod text;
#[cfg(feature = "page")]
mod web;
mod zillions;

pub use decision::{Action, Cancel, Square};
pub use diagnostic::Diagnostic;
pub use game::{
    Counter, Description, Error, Game, Gesture, Loader, Move, Node, Outcome, Piece, Position,
    Record, State, View,
};
pub use notation::Notation;
pub use search::{Advice, Agent, Score, Search};
pub use solve::{Solution, Solver};
