//! Help for the author of a game: a first text, the rule sheet, and comparing two games.

mod compare;
mod correspondence;
mod sheet;
mod starter;

pub use compare::{Comparison, compare};
pub use sheet::{Entry, Section, piece_items, sections, sheet};
pub use starter::starter;
