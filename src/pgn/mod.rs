//! Games in Portable Game Notation, read and written.

mod collection;
mod notes;
mod reader;
mod rules;
mod tags;
mod tokens;
pub mod variants;
mod writer;

use std::path::Path;

use crate::game::files;
pub use collection::{Collection, is_pgn};
pub use notes::Notes;
pub use reader::Reading;
pub use rules::Whereabouts;
pub use writer::{movetext, write};

/// Portable Draughts Notation is PGN with numbered squares and a tag of its own.
pub fn has_ending(path: &Path) -> bool {
    files::has_ending(path, "pgn") || is_pdn(path)
}

pub fn is_pdn(path: &Path) -> bool {
    files::has_ending(path, "pdn")
}
