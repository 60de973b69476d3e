//! Moves as text, in our own notation and in those of other programs. docs/notation.md gives the formats.

pub mod conventional;
pub mod draughts;
pub mod move_text;
pub mod outline;
pub mod pdn;
pub mod typed;

use std::fmt;

/// A way to write moves and positions. What a notation cannot say is written as Gambol's own text.
///
/// ```
/// use gambol::Notation;
///
/// let start = gambol::Game::load("chess")?.start();
/// let knight = start.parse_move("Nf3")?;
/// assert_eq!(knight.text(), "g1f3");
/// assert_eq!(start.write_move(&knight, Notation::Algebraic)?, "Nf3");
/// assert_eq!("uci".parse::<Notation>()?, Notation::Uci);
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// The text of JSON, saves and snapshots: `g1f3`, `d1d7,X@g7`.
    #[default]
    Gambol,
    /// That of books and PGN: `Nf3`, `exd8=Q+`, `O-O`.
    Algebraic,
    /// That of chess engines, with Fairy-Stockfish's additions: `g8g9+`, `d1d7,d7g7`.
    Uci,
    /// The same under `UCI_Chess960`, where a king castles onto its rook: `e1h1`.
    Uci960,
    /// That of draughts and PDN: `32-28`, `28x19`.
    Numbered,
}

impl Notation {
    pub(crate) const ALL: [Notation; 5] =
        [Self::Gambol, Self::Algebraic, Self::Uci, Self::Uci960, Self::Numbered];
}

impl fmt::Display for Notation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Gambol => "gambol",
            Self::Algebraic => "algebraic",
            Self::Uci => "uci",
            Self::Uci960 => "uci960",
            Self::Numbered => "numbered",
        })
    }
}
