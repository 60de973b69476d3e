//! What chess programs call a game, and where they take it to start.

use crate::game::builtin;
use crate::{Error, Game, Position};

/// A built-in game that goes by other names elsewhere.
pub struct Variant {
    pub game: &'static str,
    /// As the option `UCI_Variant` has it.
    pub uci: &'static str,
    /// As the tag `Variant` may have it, the usual spelling first.
    pub tags: &'static [&'static str],
    /// Its first position where none is given, unless that is the game's own.
    start: Option<&'static str>,
}

/// The names are those of lichess, python-chess, Fairy-Stockfish and Cute Chess.
pub const VARIANTS: [Variant; 8] = [
    Variant {
        game: "chess",
        uci: "chess",
        tags: &["Standard", "From Position", "Normal", "Classical"],
        start: None,
    },
    Variant {
        game: "chess960",
        uci: "fischerandom",
        tags: &["Chess960", "Fischer Random", "FRC"],
        start: Some("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"),
    },
    Variant {
        game: "crazyhouse",
        uci: "crazyhouse",
        tags: &["Crazyhouse", "House", "ZH"],
        start: None,
    },
    Variant { game: "atomic", uci: "atomic", tags: &["Atomic", "Atom"], start: None },
    Variant { game: "horde", uci: "horde", tags: &["Horde"], start: None },
    Variant { game: "three-check", uci: "3check", tags: &["Three-check"], start: None },
    Variant { game: "giveaway", uci: "giveaway", tags: &["Giveaway"], start: None },
    // It is giveaway without castling.
    Variant {
        game: "giveaway",
        uci: "antichess",
        tags: &["Antichess", "Anti"],
        start: Some("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1"),
    },
];

/// The games of draughts, by their numbers in PDN.
pub const GAME_TYPES: [(&str, &str); 3] =
    [("20", "international-draughts"), ("21", "english-draughts"), ("25", "russian-draughts")];

impl Variant {
    pub fn named(name: &str) -> Option<&'static Variant> {
        let is_it = |known: &&str| are_alike(known, name);
        VARIANTS.iter().find(|it| [it.game, it.uci].iter().chain(it.tags).any(is_it))
    }

    pub fn of(builtin: &str) -> Option<&'static Variant> {
        VARIANTS.iter().find(|variant| variant.game == builtin)
    }

    /// Where `game` starts under this name. An option that is set may choose the start itself.
    pub fn start(&self, game: &Game) -> Result<Position, Error> {
        let fixed = self.start.filter(|_| game.settings().next().is_none());
        fixed.map_or(Ok(game.start()), |text| game.position(text))
    }
}

/// The built-in game that another program's name stands for.
pub fn builtin_named(name: &str) -> Option<&'static str> {
    let own = || builtin::names().into_iter().find(|known| are_alike(known, name));
    Variant::named(name).map(|variant| variant.game).or_else(own)
}

/// Letter case, spaces, signs and a last word "chess" make no difference to a name.
pub fn are_alike(one: &str, other: &str) -> bool {
    let bare = |name: &str| {
        let letters: String =
            name.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect();
        letters.strip_suffix("chess").filter(|rest| !rest.is_empty()).unwrap_or(&letters).to_owned()
    };
    bare(one) == bare(other)
}

/// The positions of a game from first to last, as another program is told of them. It knows of no
/// throw that sets out the pieces, and so they start after any.
pub fn told(last: &Position) -> Vec<&Position> {
    let mut line: Vec<&Position> = last.lineage().collect();
    line.reverse();
    let sets_out = |pair: &&[&Position]| {
        pair[0].is_chance() && pair[0].arrangement().pieces != pair[1].arrangement().pieces
    };
    line.split_off(line.windows(2).take_while(sets_out).count())
}

/// Whether another program would take a game of this name to start there. An option may have moved
/// the game's own start.
pub fn is_usual_start(first: &Position) -> bool {
    let game = first.game();
    game.settings().next().is_none() && first.to_string() == game.start().to_string()
}
