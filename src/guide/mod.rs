//! Explains a game in progress to someone who has never played it: what has happened, what is asked,
//! what can be done and how things stand. All of it comes through `Ruleset` and `GameState`.

mod account;
mod chances;
mod explore;
mod gains;
mod gravity;
mod hint;
mod hops;
mod options;
mod pieces;
mod shortcuts;
mod signs;
mod story;
mod task;
mod threats;
mod turn;

pub use crate::ruleset::Change;
pub use account::{Tense, account};
pub use chances::Chances;
pub use gains::counted;
pub use gravity::columns;
pub use hint::hint;
pub use options::{OptionSort, explain_option};
pub use pieces::{Portrait, aims, peril, portrait, title};
pub use shortcuts::{Prospects, Walk};
pub use signs::Signs;
pub use story::{latest, leaver, looks_alike, story};
pub use task::task;
pub use threats::threats;
pub use turn::{Turn, key};
