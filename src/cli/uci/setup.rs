//! What `setoption` and `position` have set.

use std::ops::RangeInclusive;
use std::path::Path;

use super::refusal;
use crate::cli::arguments::{level, threads};
use crate::game::Origin;
use crate::pgn::variants::{VARIANTS, Variant};
use crate::text::{excerpt, printable};
use crate::{Diagnostic, Error, Game, Move, Notation, Position, Search};

/// In MiB.
const HASH: RangeInclusive<usize> = 1..=2047;
const MULTI_PV: RangeInclusive<usize> = 1..=500;

pub struct Setup {
    /// The name as a variant of the game on the command line, and its start.
    own: (String, Position),
    variant: String,
    is_chess960: bool,
    /// What `startpos` stands for. There is none after a variant that could not be loaded.
    start: Option<Position>,
    /// `None` after a position that could not be set up, so that no move is given for another.
    position: Option<Position>,
    pub search: Search,
    /// Whoever is asking wants to know which reply to ponder on.
    pub may_ponder: bool,
}

impl Setup {
    pub fn new(path: &Path, game: &Game) -> Result<Self, Error> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = printable(&stem).replace(' ', "-");
        let known =
            if let Origin::BuiltIn(name) = game.origin() { Variant::of(name) } else { None };
        let start = known.map_or(Ok(game.start()), |variant| variant.start(game))?;
        Ok(Setup {
            variant: name.clone(),
            is_chess960: false,
            start: Some(start.clone()),
            position: Some(start.clone()),
            own: (name, start),
            search: Search::new().threads(1),
            may_ponder: false,
        })
    }

    /// The answer to `uci`.
    pub fn identity(&self) -> String {
        let mut variants = Game::builtin_names();
        for other in VARIANTS.iter().map(|variant| variant.uci).chain([self.own.0.as_str()]) {
            variants.extend((!variants.contains(&other)).then_some(other));
        }
        let spin = |name: &str, default: usize, range: RangeInclusive<usize>| {
            let (min, max) = range.into_inner();
            format!("option name {name} type spin default {default} min {min} max {max}")
        };
        [
            format!("id name Gambol {}", env!("CARGO_PKG_VERSION")),
            "id author The Gambol contributors".into(),
            format!(
                "option name UCI_Variant type combo default {} var {}",
                self.own.0,
                variants.join(" var ")
            ),
            "option name UCI_Chess960 type check default false".into(),
            spin("Threads", 1, 1..=1024),
            spin("Hash", Search::TABLE_BYTES >> 20, HASH),
            spin("MultiPV", 1, MULTI_PV),
            "option name Ponder type check default false".into(),
            spin("Skill Level", Search::TOP_LEVEL, 0..=Search::TOP_LEVEL),
            "uciok".into(),
        ]
        .join("\n")
    }

    pub fn notation(&self) -> Notation {
        if self.is_chess960 { Notation::Uci960 } else { Notation::Uci }
    }

    pub fn position(&self) -> Result<&Position, Error> {
        self.position.as_ref().ok_or_else(|| refusal("there is no position"))
    }

    /// `words` follow `setoption`.
    pub fn set(&mut self, words: &[&str]) -> Result<(), Error> {
        let ["name", words @ ..] = words else {
            return Err(refusal("write `setoption name NAME value VALUE`"));
        };
        let mut halves = words.splitn(2, |&word| word == "value").map(|half| half.join(" "));
        let [name, value] = [(); 2].map(|()| halves.next().unwrap_or_default());
        let misfit = |wanted: &str| refusal(&format!("the option `{name}` takes {wanted}"));
        let check = || value.to_lowercase().parse::<bool>().map_err(|_| misfit("true or false"));
        let spin = |range: RangeInclusive<usize>| {
            let wanted = format!("a number from {} to {}", range.start(), range.end());
            value
                .parse()
                .ok()
                .filter(|number| range.contains(number))
                .ok_or_else(|| misfit(&wanted))
        };
        let search = self.search.clone();
        match name.to_lowercase().as_str() {
            "uci_variant" => {
                self.variant = value.clone();
                self.load()?;
            }
            "uci_chess960" => {
                self.is_chess960 = check()?;
                self.load()?;
            }
            "threads" => self.search = search.threads(threads(&value).map_err(refusal)?),
            "hash" => self.search = search.table_bytes(spin(HASH)? << 20),
            "multipv" => self.search = search.lines(spin(MULTI_PV)?),
            "ponder" => self.may_ponder = check()?,
            "skill level" => self.search = search.level(level(&value).map_err(Error::Request)?),
            _ => return Err(refusal(&format!("there is no option `{}`", excerpt(&name)))),
        }
        Ok(())
    }

    fn load(&mut self) -> Result<(), Error> {
        (self.start, self.position) = (None, None);
        let named = |name: &str| {
            // An author's own file comes before another program's name for a built-in game.
            let is_file = matches!(Game::locate(Path::new(name)), Ok(Origin::File(_)));
            let known = Variant::named(name).filter(|_| !is_file);
            let game = Game::load(known.map_or(name, |variant| variant.game))?;
            known.map_or(Ok(game.start()), |variant| variant.start(&game))
        };
        let is_own = self.variant.eq_ignore_ascii_case(&self.own.0);
        let mut start = if is_own { self.own.1.clone() } else { named(&self.variant)? };
        if self.is_chess960 && *start.game().origin() == Origin::BuiltIn("chess") {
            start = named("chess960")?;
        }
        (self.start, self.position) = (Some(start.clone()), Some(start));
        Ok(())
    }

    /// `words` follow `position`. Returns what is doubtful in them.
    pub fn arrange(&mut self, words: &[&str]) -> Result<Vec<Diagnostic>, Error> {
        self.position = None;
        let usual = self.start.as_ref().ok_or_else(|| {
            refusal(&format!("the variant `{}` could not be loaded", excerpt(&self.variant)))
        })?;
        let mut halves = words.splitn(2, |&word| word == "moves");
        let start = match halves.next().unwrap_or_default() {
            ["startpos"] => usual.clone(),
            ["fen", fields @ ..] => usual.game().position(&fields.join(" "))?,
            _ => return Err(refusal("a position starts with `startpos` or `fen`")),
        };
        let mut moves = halves.next().unwrap_or_default().iter();
        // Whoever is asking may play on past a draw that nobody has claimed.
        let play = |at: Position, text: &&str| at.play(&read_move(&at, text, self.notation())?);
        self.position = Some(moves.try_fold(start.clone(), play)?);
        Ok(start.warnings().to_vec())
    }
}

/// A person may be typing, so whatever `play` would take will do too.
pub fn read_move(position: &Position, text: &str, notation: Notation) -> Result<Move, Error> {
    position.parse_recorded(text, notation).or_else(|_| position.parse_move(text))
}
