//! The games that are built into the library.

/// Each game's name and text, in alphabetical order. `build.rs` lists them.
const GAMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/games.rs"));

/// Those that a newcomer is shown first.
pub const FEATURED: [&str; 2] = ["fox-and-hounds", "elephant-hunt"];

pub fn names() -> Vec<&'static str> {
    GAMES.iter().map(|&(name, _)| name).collect()
}

/// The proper name and the text of a game, which may be named in any letter case.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    GAMES.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(name))
}
