//! Loads the games that requests name, and keeps the last few.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::folder::{Folder, digest};
use super::lock;
use crate::game::Origin;
use crate::guide::{Chances, Signs};
use crate::{Error, Game, Loader, Move, Notation, Position};

const KEPT: usize = 16;
const MOVES_KEPT: usize = 50_000;

/// Names a game's rules.
#[derive(Clone, Deserialize)]
pub struct Source {
    pub game: String,
    /// The text in the editor, in place of the stored one.
    pub text: Option<String>,
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    /// Names a game that was loaded before, and stays playable though a file that it needs has broken.
    pub stamp: Option<String>,
}

pub struct Opened {
    pub game: Game,
    /// Changes with anything that the game is made from.
    pub stamp: String,
    /// The end of the last play that was asked about, from which the next is likely to go on.
    pub latest: Mutex<Position>,
    signs: ByMove<Signs>,
    algebraic: ByMove<String>,
    chances: OnceLock<Chances>,
}

impl Opened {
    pub fn new(game: Game, stamp: String) -> Self {
        let (signs, algebraic, chances) = Default::default();
        Opened { latest: game.start().into(), game, stamp, signs, algebraic, chances }
    }

    pub fn chances(&self) -> &Chances {
        self.chances.get_or_init(|| Chances::new(&self.game))
    }

    pub fn signs(&self, before: &Position, text: &str, after: &Position) -> Result<Signs, Error> {
        remembered(&self.signs, (before.key(), after.key(), text.into()), || Signs::of(after))
    }

    pub fn algebraic(
        &self,
        before: &Position,
        played: &Move,
        after: &Position,
    ) -> Result<String, Error> {
        let key = (before.key(), after.key(), played.to_string());
        remembered(&self.algebraic, key, || before.write_move(played, Notation::Algebraic))
    }
}

/// By the keys of two positions, and the move between them. Every view lists the whole game.
type ByMove<T> = Mutex<FxHashMap<(u64, u64, String), T>>;

fn remembered<T: Clone>(
    memory: &ByMove<T>,
    key: (u64, u64, String),
    work_out: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    if let Some(known) = lock(memory).get(&key) {
        return Ok(known.clone());
    }
    let found = work_out()?;
    let mut kept = lock(memory);
    if kept.len() >= MOVES_KEPT {
        kept.clear();
    }
    kept.insert(key, found.clone());
    Ok(found)
}

#[derive(Default)]
pub struct Cache(Mutex<VecDeque<Arc<Opened>>>);

impl Source {
    pub fn stored(game: &str) -> Self {
        Source { game: game.into(), text: None, options: BTreeMap::new(), stamp: None }
    }

    pub fn load(&self, folder: &Folder) -> Result<Game, Error> {
        self.load_by(folder, &self.loader(folder))
    }

    /// With the options of `loader` in place of its own.
    pub fn load_by(&self, folder: &Folder, loader: &Loader) -> Result<Game, Error> {
        loader.parse_as(&self.path(folder)?, &self.rules(folder)?, folder.origin(&self.game)?)
    }

    pub fn loader(&self, folder: &Folder) -> Loader {
        self.options.iter().fold(folder.loader(), |loader, (name, value)| loader.set(name, value))
    }

    pub fn rules(&self, folder: &Folder) -> Result<String, Error> {
        self.text.clone().map_or_else(|| folder.read(&self.game).map(|stored| stored.text), Ok)
    }

    /// A built-in game is read as if it lay in the folder.
    pub fn path(&self, folder: &Folder) -> Result<String, Error> {
        let path = match folder.origin(&self.game)? {
            Origin::File(path) => path,
            _ => folder.root.join(format!("{}.game", self.game)),
        };
        Ok(path.to_string_lossy().into())
    }
}

pub fn stamp(game: &Game) -> String {
    let files: Vec<_> =
        game.ruleset().sources().files().map(|file| (&file.name, &file.text)).collect();
    digest(&(
        game.path(),
        files,
        &game.profile().options,
        game.art().0,
        game.bitmaps().all().collect::<Vec<_>>(),
    ))
}

impl Cache {
    pub fn open(&self, folder: &Folder, source: &Source) -> Result<Arc<Opened>, Error> {
        if let Some(known) = source.stamp.as_deref().and_then(|stamp| self.find(stamp)) {
            return Ok(known);
        }
        let game = source.load(folder)?;
        let stamp = stamp(&game);
        Ok(self.find(&stamp).unwrap_or_else(|| {
            let opened = Arc::new(Opened::new(game, stamp));
            let mut kept = lock(&self.0);
            kept.push_front(Arc::clone(&opened));
            kept.truncate(KEPT);
            opened
        }))
    }

    /// Moves it to the front, to be kept the longest.
    fn find(&self, stamp: &str) -> Option<Arc<Opened>> {
        let mut kept = lock(&self.0);
        let place = kept.iter().position(|opened| opened.stamp == stamp)?;
        kept.make_contiguous()[..=place].rotate_right(1);
        kept.front().cloned()
    }
}
