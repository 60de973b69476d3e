//! The library's one error type.

use std::path::PathBuf;

use crate::diagnostic::Diagnostic;
use crate::text::printable;

/// Why something could not be done. Its text is ready to show to the person at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rules have errors. Warnings found along with them are in the list too.
    #[error("{}", render(.0, false))]
    Rules(Vec<Diagnostic>),

    /// A position's text is not one of this game's.
    #[error(transparent)]
    Position(Box<Diagnostic>),

    /// A saved game or a scenario is damaged, or does not fit its rules.
    #[error(transparent)]
    Data(Box<Diagnostic>),

    /// A move is not legal, or could be any of several.
    #[error("{text} cannot be played: {reason}")]
    #[non_exhaustive]
    Move {
        /// The move as it was given.
        text: String,
        /// The rule that it breaks, in words.
        reason: String,
    },

    /// A name is neither a file nor a built-in game.
    #[error("there is no file or built-in game called `{name}`; {hint}")]
    #[non_exhaustive]
    UnknownGame {
        /// The name as it was given.
        name: String,
        /// What may have been meant.
        hint: String,
    },

    /// A file could not be read or written, or is not text.
    #[error("{}: {cause}", printable(&.path.to_string_lossy()))]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },

    /// A request makes no sense for this game or position.
    #[error("{0}")]
    Request(String),
}

impl Error {
    /// The errors and warnings that have a place in a text; none for any other error.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Error::Rules(diagnostics) => diagnostics,
            Error::Position(diagnostic) | Error::Data(diagnostic) => {
                std::slice::from_ref(diagnostic)
            }
            _ => &[],
        }
    }

    /// The whole report, starting with `error:`, in a terminal's colours if `colour` is set.
    pub fn render(&self, colour: bool) -> String {
        match self.diagnostics() {
            [] if colour => format!("\x1b[1;91merror\x1b[0m: {self}"),
            [] => format!("error: {self}"),
            diagnostics => render(diagnostics, colour),
        }
    }
}

fn render(diagnostics: &[Diagnostic], colour: bool) -> String {
    diagnostics.iter().map(|diagnostic| diagnostic.render(colour)).collect::<Vec<_>>().join("\n\n")
}
