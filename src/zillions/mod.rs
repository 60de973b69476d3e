//! A Zillions of Games rules file as a [`Ruleset`](crate::ruleset::Ruleset). docs/zillions.md says how it is read.

mod chart;
mod collection;
mod kit;
mod lint;
mod normal_form;
mod play;
mod position_text;
mod rules;
mod ruleset;
mod save;
mod syntax;
mod words;

pub use collection::{Collection, Listed};
pub use ruleset::Zillions;
pub use save::{Heading, Replay, Save};
pub use syntax::{File, Token, tokens};
