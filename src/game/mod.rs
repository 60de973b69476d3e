//! The library's face: games, positions and moves, whatever language the rules are in.

pub mod art;
#[cfg(feature = "tools")]
pub mod bitmaps;
pub mod builtin;
mod chance;
mod description;
pub mod document;
mod error;
pub mod family;
pub mod file_system;
pub mod files;

mod image;
mod input;
mod loader;
mod moves;
mod notations;
mod objection;
mod outcome;
mod perft;
mod playouts;
mod position;
mod profile;
mod prompts;
mod record;
mod state;
mod turns;
mod view;
mod why;
mod windows_path;
mod zillions_save;

pub use chance::{odds, percent};
pub use description::{Description, Gesture};
pub use error::Error;
pub use input::{Reading, examples};
pub use loader::{Loader, Origin};
pub use moves::{Move, squares as part_squares};
pub use outcome::Outcome;
pub(crate) use playouts::Trial;
pub use position::Position;
pub(crate) use profile::Share;
pub use record::Record;
pub use state::{Node, State};
pub use turns::TOO_MANY;
pub use view::{Counter, Piece, View};
pub(crate) use why::{Answer, Explanation, Viewpoint};

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::decision::{Halt, Info, Square};
use crate::diagnostic::{Diagnostic, Fault, Problem, Sources};
use crate::equipment::Equipment;
use crate::equipment::arrangement::Arrangement;
use crate::notation::pdn;
use crate::ruleset::{Language, Profile, ReadPosition, Ruleset};
use crate::{limits, text};

/// A game's rules, checked and ready to play. Cloning it is cheap, and threads can share it.
///
/// ```
/// let game = gambol::Game::load("fox-and-hounds")?;
/// assert_eq!(game.players(), ["Fox", "Hounds"]);
/// assert_eq!(game.start().moves()?.len(), 4);
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone)]
pub struct Game(Arc<Loaded>);

struct Loaded {
    ruleset: Box<dyn Ruleset>,
    origin: Origin,
    settings: Vec<(String, String)>,
    warnings: Vec<Diagnostic>,
    scope: loader::Scope,
    about: OnceLock<Option<String>>,
}

impl Game {
    /// `warnings` are those that reading the rules gave.
    pub(crate) fn new(
        ruleset: impl Ruleset,
        origin: Origin,
        (settings, scope): (Vec<(String, String)>, loader::Scope),
        warnings: Vec<Diagnostic>,
    ) -> Self {
        let (ruleset, about) = (Box::new(ruleset), OnceLock::new());
        Game(Arc::new(Loaded { ruleset, origin, settings, warnings, scope, about }))
    }

    /// Loads a rule file, a Zillions file, or the built-in game of that name. [`Loader`] can set options too.
    pub fn load(game: impl AsRef<Path>) -> Result<Game, Error> {
        Loader::new().load(game)
    }

    /// Loads rules from text.
    ///
    /// ```
    /// let game = gambol::Game::parse(
    ///     "board 3x3; players Solo; piece Knight { moves N }; setup Solo { Knight on a1 }",
    /// )?;
    /// assert_eq!(game.start().to_string(), "3/3/K2 w");
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn parse(rules: &str) -> Result<Game, Error> {
        Loader::new().parse("rules.game", rules)
    }

    /// The names of the built-in games, in alphabetical order.
    pub fn builtin_names() -> Vec<&'static str> {
        builtin::names()
    }

    /// The name that the `game` statement gives, or else the file's.
    pub fn title(&self) -> &str {
        &self.profile().title
    }

    /// The `about` text.
    pub fn about(&self) -> Option<&str> {
        self.0.about.get_or_init(|| self.ruleset().about()).as_deref()
    }

    /// The players' names, in the order of play.
    pub fn players(&self) -> Vec<&str> {
        self.equipment().players.iter().map(|seat| seat.name.as_str()).collect()
    }

    /// The squares, by rank and then by file. Other types name a square by its place here.
    pub fn squares(&self) -> &[Square] {
        &self.info().squares
    }

    /// The names of the kinds of piece. Other types name a kind by its place here.
    ///
    /// ```
    /// assert_eq!(gambol::Game::load("fox-and-hounds")?.kinds(), ["Fox", "Hound"]);
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn kinds(&self) -> Vec<&str> {
        self.equipment().kinds.iter().map(|kind| kind.name.as_str()).collect()
    }

    /// One more than the highest [`Action::number`](crate::Action::number) that there could be. Many
    /// numbers below it are never used.
    pub fn action_count(&self) -> usize {
        self.info().action_count
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        Position::new(self, self.ruleset().start(), 1, Vec::new())
    }

    /// Reads a position's text: our own, any usual kind of FEN, SFEN, EPD or PDN.
    ///
    /// ```
    /// let game = gambol::Game::load("fox-and-hounds")?;
    /// let position = game.position("1h1h1h1h/8/8/8/8/8/8/4F3 w")?;
    /// assert_eq!(position.perft(3)?, 56);
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn position(&self, text: &str) -> Result<Position, Error> {
        let text = text::tidy(text).replace('\n', " ");
        // In a link, the fields have underscores between them.
        let text =
            if text.trim().contains(char::is_whitespace) { text } else { text.replace('_', " ") };
        let locate = |fault| Diagnostic::new(&Sources::single("position", &text), fault);
        let read = match pdn::is_position(&text) {
            true => self.read_pdn(&text),
            false => self.ruleset().read_position(&text),
        };
        let read = read.map_err(|fault| Error::Position(Box::new(locate(fault))))?;
        let warnings = read.warnings.into_iter().map(locate).collect();
        Ok(Position::new(self, read.packed, read.move_number, warnings))
    }

    fn read_pdn(&self, text: &str) -> Result<ReadPosition, Fault> {
        let (board, move_number) = pdn::read(self.equipment(), self.start().arrangement(), text)?;
        Ok(ReadPosition {
            packed: self.ruleset().arrange(&board),
            move_number,
            warnings: Vec::new(),
        })
    }

    /// A hash of the rules in force. Comments, layout, letter case and rule text do not change it.
    pub fn fingerprint(&self) -> String {
        text::digest(self.normal_form())
    }

    /// Its warnings; or an error, if a rule of the first turn can never be worked out.
    pub(crate) fn checked(&self) -> Result<Vec<Diagnostic>, Error> {
        self.start().few_moves().map(|_| self.warnings())
    }

    /// Likely mistakes in the rules. Finding them takes some random play, so this is not instant.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let faults = self.ruleset().lint().into_iter().chain(self.art().1);
        #[cfg(feature = "tools")]
        let faults = faults.chain(self.bitmaps().faults);
        let found = faults.map(|fault| Diagnostic::new(self.ruleset().sources(), fault));
        self.0.warnings.iter().cloned().chain(found).take(limits::MESSAGES).collect()
    }

    pub(crate) fn normal_form(&self) -> String {
        self.profile().normal_form.join("\n")
    }

    pub(crate) fn arranged(&self, arrangement: &Arrangement) -> Position {
        Position::new(self, self.ruleset().arrange(arrangement), 1, Vec::new())
    }

    /// The place in the order of play of the player with this name, in any letter case.
    pub(crate) fn player(&self, name: &str) -> Result<usize, Error> {
        let (players, key) = (self.players(), text::fold(&text::tidy(name.trim())));
        players.iter().position(|player| text::fold(player) == key).ok_or_else(|| {
            Error::Request(format!(
                "there is no player called `{}`; the players are {}",
                text::excerpt(name),
                text::listed(&players, "and")
            ))
        })
    }

    pub(crate) fn ruleset(&self) -> &dyn Ruleset {
        &*self.0.ruleset
    }

    pub(crate) fn equipment(&self) -> &Equipment {
        self.ruleset().equipment()
    }

    pub(crate) fn profile(&self) -> &Profile {
        self.ruleset().profile()
    }

    /// The rule file, unless the game is built in or was given as text.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.0.origin.path()
    }

    /// The one that it was loaded from.
    pub(crate) fn file_system(&self) -> &dyn files::FileSystem {
        &*self.0.scope.files
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.0.origin
    }

    /// The name and value of each option that was set from outside.
    pub(crate) fn settings(&self) -> impl Iterator<Item = &(String, String)> {
        let is_set = |option: &str| {
            self.0.settings.iter().any(|(name, _)| text::fold(name.trim()) == text::fold(option))
        };
        self.profile().options.iter().filter(move |(option, _)| is_set(option))
    }

    pub(crate) fn info(&self) -> &Info {
        self.ruleset().info()
    }

    /// Whether the two were loaded as one, and so share their positions.
    pub(crate) fn is(&self, other: &Game) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn failure(&self, halt: Halt) -> Error {
        let turn = self.equipment().players[self.equipment().first_player()].turn_span;
        let fault = match halt {
            Halt::Overrun(span) => Problem::TooMuchWork.at(span).hint(format!(
                "look for a rule that repeats without end, asks about itself, or rules out nearly every way to finish a turn, or a chain with countless routes; a move may take {} steps",
                limits::WORK_PER_MOVE
            )),
            Halt::Overflow(span, most) => Problem::Limit { what: "a number or a stack that this makes", limit: most as usize }
    .at(span)
    .hint("keep it smaller; a counter on squares or pieces can be given more room with `up to`"),
Halt::TooMany => Problem::TooManyTurns.at(turn).hint(format!(
                "at most {} whole turns can be listed, of at most {} decisions each; `play`, `best` and `test` go decision by decision",
                limits::MOST_TURNS,
                limits::DECISIONS_PER_TURN
            )),
            Halt::TooLong => {
                let limit = Problem::Limit { what: "the number of decisions in a turn", limit: limits::DECISIONS_PER_TURN };
                limit.at(turn).hint(match self.profile().language {
                    Language::Gambol => "a turn that can go on for ever cannot be counted or solved; give its `repeat` a bound",
                    Language::Zillions => "look for an `add-partial` after which a piece can always move again",
                })
            }
            Halt::Stopped => return Error::Request("it was stopped".into()),
            Halt::Illegal => {
                return Error::Move { text: "that action".into(), reason: "it is not one of this decision's".into() };
            }
        };
        Error::Rules(vec![Diagnostic::new(self.ruleset().sources(), fault)])
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Game").field(&self.title()).finish()
    }
}

/// The result of `work` for each number below `count`, in order. One thread is the caller's own.
pub fn on_threads<R: Send>(
    threads: usize,
    count: usize,
    work: impl Fn(usize) -> R + Sync,
) -> Result<Vec<R>, Error> {
    if threads == 1 {
        return Ok((0..count).map(work).collect());
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(crate::limits::STACK_BYTES)
        .build();
    Ok(pool
        .map_err(|error| Error::Request(format!("cannot start {threads} threads: {error}")))?
        .install(|| (0..count).into_par_iter().with_max_len(1).map(&work).collect()))
}

/// The number of threads to use when none is given.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
