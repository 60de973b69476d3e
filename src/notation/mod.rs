//! Moves as text. docs/commands.md gives the format.

pub mod move_text;
pub mod typed;
