//! Explains a game in progress to someone who has never played it: what has happened, what is asked,
//! what can be done and how things stand. All of it comes through `Ruleset` and `GameState`.

mod account;
mod change;
mod hops;
mod story;
mod turn;

pub use account::{Tense, account};
pub use change::Change;
pub use story::{latest, looks_alike, story};
pub use turn::{Turn, key};
