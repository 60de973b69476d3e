//! The games that are built into the library.

use include_dir::{Dir, include_dir};

static GAMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/games");

pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> =
        GAMES.files().filter_map(|file| file.path().to_str()?.strip_suffix(".game")).collect();
    names.sort_unstable();
    names
}

/// The proper name and the text of a game, which may be named in any case and with its ending.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let wanted = name.to_lowercase();
    let name = names()
        .into_iter()
        .find(|known| *known == wanted.strip_suffix(".game").unwrap_or(&wanted))?;
    Some((name, GAMES.get_file(format!("{name}.game"))?.contents_utf8()?))
}
