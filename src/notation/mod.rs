//! Positions and moves as text. docs/commands.md gives the formats.

pub mod fields;
pub mod move_text;
pub mod position_reader;
pub mod position_writer;
pub mod typed;
