//! Boards and moves as pictures. `text` needs only a ruleset, so that a position can print itself;
//! `svg` needs a whole game, for its art, and so is a later stage.

#[cfg(feature = "tools")]
pub mod svg;
pub mod text;
