//! Writes a picture or a page to publish.

use std::path::Path;

use super::output::{Done, Output};
use crate::game::files;
use crate::{Diagnostic, Game};

/// `game` was loaded from `input`. A `path` of `-` is standard output.
pub fn write(path: &Path, contents: &str, (game, input): (&Game, &Path), out: &mut Output) -> Done {
    for fault in game.art().1 {
        out.remark(&Diagnostic::new(&game.rules().sources, fault).render(true));
    }
    if path == Path::new("-") {
        return out.text(contents.trim_end());
    }
    files::require_room_for_report(path, &[input.into()])?;
    files::write_atomically(path, contents, true)?;
    let shown = path.to_string_lossy();
    out.result(
        &serde_json::json!({ "path": shown }),
        &format!("Wrote {}.", crate::text::printable(&shown)),
    )
}
