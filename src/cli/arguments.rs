//! The arguments that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueHint};

use crate::ruleset::VARIANT;
use crate::study::self_play;
use crate::{Error, Game, Loader, Notation, Position, Search};

#[derive(Args)]
pub struct Settings {
    /// Give one of the game's options another value
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,

    /// Which game of a Zillions file, by its title or its number
    #[arg(long, value_name = "TITLE")]
    variant: Option<String>,
}

impl Settings {
    pub fn loader(&self) -> Loader {
        self.all().fold(Loader::new(), |loader, (name, value)| loader.set(&name, value))
    }

    /// Each option's name and value.
    pub fn all(&self) -> impl Iterator<Item = (String, String)> {
        self.set.iter().cloned().chain(self.variant.clone().map(|title| (VARIANT.into(), title)))
    }

    pub fn load(&self, game: &Path) -> Result<Game, Error> {
        self.loader().load(game)
    }
}

pub fn setting(written: &str) -> Result<(String, String), &'static str> {
    let (name, value) = written.split_once('=').ok_or("write it like `size=8`")?;
    Ok((name.trim().into(), value.trim().into()))
}

#[derive(Args)]
pub struct Written {
    /// How moves are written: gambol (g1f3), algebraic (Nf3), uci, uci960 or numbered (32-28)
    #[arg(long, value_name = "NAME", default_value_t)]
    pub notation: Notation,
}

#[derive(Args)]
pub struct Opening {
    /// Start from this position, in FEN
    #[arg(long, value_name = "TEXT")]
    pub position: Option<String>,

    /// Play these moves first, with spaces between them
    #[arg(long, value_name = "MOVES")]
    pub moves: Option<String>,
}

/// A move without the `1.` or `1...` before it.
fn without_number(word: &str) -> &str {
    let after = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    if after.len() < word.len() && after.starts_with('.') {
        after.trim_start_matches('.')
    } else {
        word
    }
}

impl Opening {
    pub fn position(&self, game: &Game) -> Result<Position, Error> {
        self.position_as(game, Notation::Gambol)
    }

    /// Its moves are expected in `notation`.
    pub fn position_as(&self, game: &Game, notation: Notation) -> Result<Position, Error> {
        let start =
            self.position.as_deref().map_or(Ok(game.start()), |text| game.position(text))?;
        super::output::warn(start.warnings());
        let words = self.moves.as_deref().unwrap_or_default().split_whitespace();
        words.map(without_number).filter(|typed| !typed.is_empty()).enumerate().try_fold(
            start,
            |position, (index, typed)| {
                position
                    .parse_move_as(typed, notation)
                    .and_then(|chosen| {
                        position
                            .doubt(typed, &chosen)?
                            .iter()
                            .for_each(|it| super::output::caution(it));
                        position.play(&chosen)
                    })
                    .map_err(|error| match error {
                        Error::Move { text, reason } => {
                            Error::Move { text: format!("move {}, {text},", index + 1), reason }
                        }
                        other => other,
                    })
            },
        )
    }
}

/// A game, and a position in it.
#[derive(Args)]
pub struct Start {
    /// A .game or .zrf file, or the name of a built-in game
    #[arg(value_hint = ValueHint::FilePath)]
    pub game: PathBuf,

    #[command(flatten)]
    pub settings: Settings,

    #[command(flatten)]
    pub opening: Opening,
}

impl Start {
    pub fn position(&self) -> Result<Position, Error> {
        self.position_as(Notation::Gambol)
    }

    pub fn position_as(&self, notation: Notation) -> Result<Position, Error> {
        self.opening.position_as(&self.settings.load(&self.game)?, notation)
    }
}

#[derive(Args)]
pub struct Thinking {
    /// How long the computer thinks about a move [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,

    /// Limit it by positions searched instead, so that it plays the same every time
    #[arg(long, value_name = "COUNT")]
    nodes: Option<u64>,

    /// Its strength: random, beginner, easy, medium, hard, strong or best; or 0 to 6 [default: best]
    #[arg(long, value_parser = level)]
    level: Option<usize>,

    /// The threads of a search that is limited by time [default: one for each core]
    #[arg(long, value_parser = threads)]
    threads: Option<usize>,

    /// The seed of its random choices, and of any throws
    #[arg(long)]
    pub seed: Option<u64>,
}

impl Thinking {
    /// `usual` is the level if no flag sets the strength.
    pub fn level(&self, usual: Option<usize>) -> usize {
        let is_limited = self.time.is_some() || self.nodes.is_some();
        self.level.or(usual.filter(|_| !is_limited)).unwrap_or(Search::TOP_LEVEL)
    }

    pub fn search(&self, level: usize) -> Search {
        let search = self
            .threads
            .into_iter()
            .fold(Search::new().level(level).seed(self.seed.unwrap_or(1)), Search::threads);
        let search = self.time.into_iter().fold(search, Search::time);
        self.nodes.into_iter().fold(search, Search::nodes)
    }
}

pub fn seconds(written: &str) -> Result<Duration, &'static str> {
    let seconds =
        written.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|time| time.as_secs() < 1 << 30).ok_or("write a number of seconds, such as 0.5")
}

pub fn threads(written: &str) -> Result<usize, &'static str> {
    written
        .parse()
        .ok()
        .filter(|threads| (1..=1024).contains(threads))
        .ok_or("write a number from 1 to 1024")
}

const LEVELS: [&str; Search::TOP_LEVEL + 1] =
    ["random", "beginner", "easy", "medium", "hard", "strong", "best"];

pub fn level(written: &str) -> Result<usize, String> {
    let level =
        LEVELS.iter().position(|name| written.eq_ignore_ascii_case(name)).or(written.parse().ok());
    level.filter(|&level| level < LEVELS.len()).ok_or_else(|| {
        format!("write {}, or 0 to {}", crate::text::listed(LEVELS, "or"), Search::TOP_LEVEL)
    })
}

/// A number of whole games between computers.
#[derive(Args)]
pub struct Batch {
    /// The number of games; for `analyze`, of each variant at each strength
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    pub games: u64,

    /// The turns played at random at the start of each game
    #[arg(long, value_name = "TURNS", default_value_t = self_play::OPENING)]
    pub opening: usize,

    /// A game is left unfinished after this many turns
    #[arg(long, value_name = "TURNS", default_value_t = self_play::MAX_TURNS)]
    pub max_turns: usize,

    /// The seed of all random choices
    #[arg(long, default_value_t = 1)]
    pub seed: u64,

    /// The number of games played at once [default: one for each core]
    #[arg(long, value_parser = threads)]
    threads: Option<usize>,
}

impl Batch {
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(crate::game::cores)
    }
}
