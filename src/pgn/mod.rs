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

pub use collection::{Collection, is_pgn};
pub use notes::Notes;
pub use reader::Reading;
pub use rules::Whereabouts;
pub use writer::{movetext, write};

pub fn has_ending(path: &Path) -> bool {
    crate::game::files::has_ending(path, "pgn")
}
