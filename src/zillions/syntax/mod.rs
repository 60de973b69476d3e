//! From the text of a Zillions file to the sections of each of its variants.

mod form;
mod macros;
mod reader;
mod tokens;
mod variant;

pub use form::{Form, arguments, headed};
pub use reader::{Fetch, File};
pub use tokens::{Token, tokens};
pub use variant::{GOALS, Variant, option};

use crate::diagnostic::{Fault, Sources};

/// The file's top-level forms, with includes read and macros expanded; and the names of its macros.
pub fn read(
    file: File,
    fetch: Fetch,
    sources: &mut Sources,
) -> Result<(Vec<Form>, Vec<String>), Fault> {
    macros::expand(&reader::read(file, fetch, sources)?)
}
