//! The games that are built into the library.

/// Each game's name and text, in alphabetical order. `build.rs` lists them.
const GAMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/games.rs"));

/// Those that a newcomer is shown first.
pub const FEATURED: [&str; 2] = ["fox-and-hounds", "elephant-hunt"];

/// The names that the first release took. An author may have had a file of any later one.
#[rustfmt::skip]
const FIRST: [&str; 29] = [
    "amazons", "bagh-chal", "brandubh", "breakthrough", "capablanca", "chess", "chinese-checkers",
    "connect-four", "cylinder-chess", "domineering", "elephant-hunt-2004", "elephant-hunt-balanced",
    "elephant-hunt", "english-draughts", "fox-and-geese", "fox-and-hounds-10x10",
    "fox-and-hounds-pass", "fox-and-hounds", "giants", "hare-and-hounds", "hex",
    "international-draughts", "klotski", "l-game", "nine-mens-morris", "reversi", "shogi",
    "tic-tac-toe", "xiangqi",
];

/// Whether an author's NAME.game comes before the built-in game of that name.
pub fn gives_way(name: &str) -> bool {
    !FIRST.iter().any(|first| first.eq_ignore_ascii_case(name))
}

pub fn names() -> Vec<&'static str> {
    GAMES.iter().map(|&(name, _)| name).collect()
}

/// The proper name and the text of a game, which may be named in any letter case.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    GAMES.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(name))
}
