//! Finds a game's files, and turns them into a [`Game`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file_system::{Disk, FileSystem};
use super::windows_path::Finder;
use super::{Error, Game, builtin, files};
use crate::diagnostic::Problem;
use crate::rule_file::{self, File, RuleFile};
use crate::ruleset::VARIANT;
use crate::zillions::{self, Collection, Listed};
use crate::{limits, text};

/// The endings of the files that a served Zillions file may include.
const INCLUDED: [&str; 3] = [files::ZILLIONS, "inc", "txt"];

type Titled = (Option<String>, Result<Game, Error>);

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    BuiltIn(&'static str),
    File(PathBuf),
    Text,
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = self { Some(path) } else { None }
    }
}

impl Game {
    /// Where [`load`](Self::load) would find a game, whether or not its rules have errors.
    pub(crate) fn locate(game: &Path) -> Result<Origin, Error> {
        Scope::default().find(Path::new(""), game).map(|(_, origin)| origin)
    }
}

/// The files that a game may be made from.
#[derive(Clone, Debug)]
pub struct Scope {
    pub files: Arc<dyn FileSystem>,
    /// If there is one, only rule files and their art in this folder are read.
    pub within: Option<PathBuf>,
}

impl Default for Scope {
    fn default() -> Self {
        Scope { files: Arc::new(Disk), within: None }
    }
}

/// Loads a game with some of its options changed.
///
/// ```
/// let game = gambol::Loader::new().set("survivors", 6).load("elephant-hunt")?;
/// assert_ne!(game.fingerprint(), gambol::Game::load("elephant-hunt")?.fingerprint());
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    settings: Vec<(String, String)>,
    scope: Scope,
    unsaved: BTreeMap<String, Arc<str>>,
}

impl Loader {
    /// A loader that leaves every option as the file has it.
    pub fn new() -> Self {
        Loader::default()
    }

    /// Gives an option a value, written as it would be in the file.
    #[must_use]
    pub fn set(mut self, option: &str, value: impl ToString) -> Self {
        self.settings.retain(|(earlier, _)| text::fold(earlier) != text::fold(option));
        self.settings.push((option.into(), value.to_string()));
        self
    }

    /// Picks one of the games in a Zillions file, by its title or its number.
    ///
    /// ```
    /// let game = gambol::Loader::new().variant("losing").load("examples/zillions/draughts.zrf")?;
    /// assert_eq!(game.title(), "Losing Draughts");
    /// # Ok::<(), gambol::Error>(())
    /// ```
    #[must_use]
    pub fn variant(self, title_or_number: impl ToString) -> Self {
        self.set(VARIANT, title_or_number)
    }

    /// Loads the file at this path; or else the built-in game of this name; or else the file with
    /// `.game` added.
    pub fn load(&self, game: impl AsRef<Path>) -> Result<Game, Error> {
        self.load_from(Path::new(""), game.as_ref())
    }

    /// Loads rules from text. `name` is the file that messages name, and `extends` looks beside it.
    /// If it ends in `.zrf`, the text is a Zillions file.
    pub fn parse(&self, name: &str, rules: &str) -> Result<Game, Error> {
        self.parse_as(name, rules, Origin::Text)
    }

    pub(crate) fn confined_to(self, files: Arc<dyn FileSystem>, folder: &Path) -> Self {
        Loader { scope: Scope { files, within: Some(folder.into()) }, ..self }
    }

    pub(crate) fn files(&self) -> &dyn FileSystem {
        &*self.scope.files
    }

    /// Whether a rule file is no game, but is there for others to `use`.
    pub(crate) fn is_library(&self, path: &Path) -> bool {
        self.files().is_file(path)
            && !files::is_zillions(path)
            && self.files().read_text(path).is_ok_and(|text| rule_file::is_library(&text))
    }

    /// Loads text that stands in for the rules at `origin`.
    pub(crate) fn parse_as(&self, name: &str, rules: &str, origin: Origin) -> Result<Game, Error> {
        if rules.len() > limits::FILE_BYTES {
            return Err(files::failure(
                Path::new(name),
                Problem::Limit {
                    what: "the size of this file in bytes",
                    limit: limits::FILE_BYTES,
                },
            ));
        }
        self.build(
            File {
                name: name.into(),
                identity: self.files().identity(Path::new(name)),
                text: text::tidy(rules),
            },
            origin,
        )
    }

    /// A rule file's text in the standard layout, unless it has errors.
    pub(crate) fn format(&self, name: &str, rules: &str) -> Result<String, Error> {
        if files::is_zillions(name) {
            return Err(files::failure(Path::new(name), "only a .game file can be formatted"));
        }
        let formatted = rule_file::format(name, rules).map_err(Error::Rules)?;
        match self.parse(name, rules) {
            Err(Error::Rules(mut faults)) if rule_file::is_library(&text::tidy(rules)) => {
                faults.retain(|it| !it.is_omission() && !it.is_warning());
                if faults.is_empty() { Ok(formatted) } else { Err(Error::Rules(faults)) }
            }
            loaded => loaded.map(|_| formatted),
        }
    }

    pub(crate) fn load_from(&self, folder: &Path, game: &Path) -> Result<Game, Error> {
        let (file, origin) = self.scope.find(folder, game)?;
        self.build(file, origin)
    }

    pub(crate) fn load_builtin(&self, name: &str) -> Result<Game, Error> {
        let (file, origin) =
            find_builtin(name).ok_or_else(|| self.scope.unknown(Path::new(""), Path::new(name)))?;
        self.build(file, origin)
    }

    /// A Zillions file, which has been read and has yet to have a variant picked.
    pub(crate) fn collection(&self, path: &Path) -> Result<Collection, Error> {
        self.read_collection(self.scope.find(Path::new(""), path)?.0)
    }

    /// The same, from text that stands in for the file.
    pub(crate) fn parse_collection(&self, path: &Path, rules: &str) -> Result<Collection, Error> {
        let name = path.to_string_lossy().into();
        self.read_collection(File {
            name,
            identity: self.files().identity(path),
            text: text::tidy(rules),
        })
    }

    /// Each variant of a Zillions file after its title, or only the one that is picked. Any other game has no title.
    pub(crate) fn each_variant(&self, game: &Path) -> Result<Vec<Titled>, Error> {
        let (file, origin) = self.scope.find(Path::new(""), game)?;
        if !files::is_zillions(&file.name) || !self.settings.is_empty() {
            return Ok(vec![(None, self.build(file, origin))]);
        }
        let collection = self.read_collection(file)?;
        let list = collection.list();
        let load = |(place, listed): (usize, &Listed)| {
            let game =
                self.clone().variant(&listed.choice).variant_of(&collection, place, origin.clone());
            ((list.len() > 1).then(|| listed.title.clone()), game)
        };
        Ok(list.iter().enumerate().map(load).collect())
    }

    pub(super) fn finder(&self) -> Finder<'_> {
        Finder::new(self.files(), self.scope.within.as_deref())
    }

    fn read_collection(&self, File { name, text, .. }: File) -> Result<Collection, Error> {
        let mut finder = self.finder();
        let mut fetch = |written: &str, from: &str| {
            let path = finder
                .find(files::folder_of(Path::new(from)), written)
                .map_err(|miss| miss.to_string())?;
            // An error quotes its line, so a served file must not be able to include just any other.
            let is_rules =
                |path: &Path| INCLUDED.iter().any(|ending| files::has_ending(path, ending));
            if self.scope.within.is_some() && !is_rules(&self.files().real(&path)) {
                return Err(format!(
                    "the board reads only files that end in {}",
                    text::listed(INCLUDED.map(|it| format!(".{it}")), "or")
                ));
            }
            let bytes = self
                .files()
                .read_ordinary(&path, limits::FILE_BYTES)
                .map_err(|error| error.to_string())?;
            let text = text::decode_legacy(&bytes).map_err(|problem| problem.to_string())?;
            Ok(zillions::File { name: path.to_string_lossy().into_owned(), text })
        };
        Collection::read(zillions::File { name, text }, &mut fetch).map_err(Error::Rules)
    }

    fn variant_of(
        &self,
        collection: &Collection,
        place: usize,
        origin: Origin,
    ) -> Result<Game, Error> {
        let (ruleset, warnings) = collection.load(place).map_err(Error::Rules)?;
        Ok(Game::new(ruleset, origin, (self.settings.clone(), self.scope.clone()), warnings))
    }

    fn build_zillions(&self, file: File, origin: Origin) -> Result<Game, Error> {
        if let Some((name, _)) =
            self.settings.iter().find(|(name, _)| text::fold(name.trim()) != VARIANT)
        {
            let name = text::excerpt(name);
            return Err(Error::Request(format!(
                "there is no option called `{name}`; a Zillions file has only `{VARIANT}`"
            )));
        }
        let collection = self.read_collection(file)?;
        let place = collection
            .find(self.settings.first().map(|(_, value)| &**value))
            .map_err(Error::Request)?;
        self.variant_of(&collection, place, origin)
    }

    fn build(&self, file: File, origin: Origin) -> Result<Game, Error> {
        if files::is_zillions(&file.name) {
            return self.build_zillions(file, origin);
        }
        let stem =
            Path::new(&file.name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut fetch = |name: &str, from: &File| {
            let base = self.verbatim_base(name, from)?;
            Ok(File { text: text::tidy(&base.text), ..base })
        };
        let (ruleset, warnings) =
            RuleFile::load(file, &mut fetch, &self.settings, &stem).map_err(Error::Rules)?;
        Ok(Game::new(ruleset, origin, (self.settings.clone(), self.scope.clone()), warnings))
    }

    /// The file that `extends` or `use` means by `name`, with its text untidied.
    pub(crate) fn verbatim_base(&self, name: &str, from: &File) -> Result<File, String> {
        if files::is_zillions(name) {
            return Err("a rule file cannot build on a Zillions file".into());
        }
        let folder = Path::new(&from.name).parent().unwrap_or(Path::new(""));
        let is_hidden = || {
            let own = folder.join(format!("{name}.game"));
            builtin::gives_way(name)
                && !Loader::is_built_in(&from.identity)
                && self.files().is_file(&own)
                && self.files().identity(&own) != from.identity
        };
        let read = |path: &Path| match self.unsaved.get(&self.files().identity(path)) {
            Some(text) => Ok(text.to_string()),
            None => self.files().read_verbatim(path),
        };
        let path = name.replace('\\', "/");
        let found = match find_builtin(name).filter(|_| !is_hidden()) {
            Some(found) => Ok(found),
            None => self.scope.find_with(folder, Path::new(&path), true, &read),
        };
        found.map(|(file, _)| file).map_err(|error| error.to_string())
    }

    /// Takes each text, by its file's identity, in place of what a base has on disk.
    pub(crate) fn with_unsaved(self, unsaved: BTreeMap<String, Arc<str>>) -> Self {
        Loader { unsaved, ..self }
    }

    /// The rule files in a folder, and then its folders, each of those with `/` after its name.
    pub(crate) fn bases_in(&self, folder: &Path) -> Vec<String> {
        let folder = Path::new(".").join(folder);
        let is_allowed = |path: &Path| self.scope.confine(path).is_ok();
        let name = |name: std::ffi::OsString| {
            let (path, name) = (folder.join(&name), name.into_string().ok()?);
            let is_folder = self.files().is_folder(&path);
            let is_wanted = is_folder || files::has_ending(&path, "game");
            (is_wanted && !name.starts_with('.') && is_allowed(&path))
                .then(|| if is_folder { name + "/" } else { name })
        };
        let entries = self.files().entries(&folder).into_iter();
        let mut names: Vec<String> =
            entries.filter(|_| is_allowed(&folder)).filter_map(name).collect();
        names.sort_by_key(|name| (name.ends_with('/'), name.clone()));
        names
    }

    pub(crate) fn is_built_in(identity: &str) -> bool {
        identity.starts_with(BUILT_IN)
    }
}

/// Starts the identity of a built-in game.
const BUILT_IN: &str = "built-in ";

fn find_builtin(name: &str) -> Option<(File, Origin)> {
    let (name, rules) = builtin::find(name)?;
    Some((
        File {
            name: format!("{name}.game"),
            identity: format!("{BUILT_IN}{name}"),
            text: text::tidy(rules),
        },
        Origin::BuiltIn(name),
    ))
}

impl Scope {
    fn confine(&self, path: &Path) -> Result<(), Error> {
        self.within.iter().try_for_each(|within| self.files.confine(path, within))
    }

    fn find(&self, folder: &Path, game: &Path) -> Result<(File, Origin), Error> {
        self.find_with(folder, game, false, &|path| self.files.read_text(path))
    }

    fn find_with(
        &self,
        folder: &Path,
        game: &Path,
        is_base: bool,
        read: &dyn Fn(&Path) -> Result<String, Error>,
    ) -> Result<(File, Origin), Error> {
        let (disk, within, path) = (&*self.files, &self.within, folder.join(game));
        let mut with_ending = path.clone().into_os_string();
        with_ending.push(".game");
        [&path, Path::new(&with_ending)].iter().try_for_each(|path| self.confine(path))?;
        // A rule file must not be able to make the reader wait on a pipe or a device.
        let readable = |path: &Path| {
            if within.is_some() {
                disk.is_file(path) && disk.is_rule_file(path)
            } else if is_base {
                disk.is_file(path)
            } else {
                disk.exists(path) && !disk.is_folder(path)
            }
        };
        // The page asks for a file with its ending, and for a built-in game without.
        let may_be_file = is_base || within.is_none();
        let is_hidden = |name: &&str| {
            may_be_file && builtin::gives_way(name) && readable(Path::new(&with_ending))
        };
        let builtin = game.to_str().filter(|name| !is_hidden(name)).and_then(find_builtin);
        let path = match builtin {
            _ if readable(&path) => path,
            Some(found) => return Ok(found),
            None if readable(Path::new(&with_ending)) => with_ending.into(),
            None if disk.exists(&path) => {
                return Err(files::failure(
                    &path,
                    if disk.is_file(&path) {
                        "this is not a .game or .zrf file"
                    } else {
                        "this is not a rule file but a folder or a device"
                    },
                ));
            }
            None => return Err(self.unknown(folder, game)),
        };
        let file = File {
            name: path.to_string_lossy().into_owned(),
            identity: disk.identity(&path),
            text: read(&path)?,
        };
        Ok((file, Origin::File(disk.real(&path))))
    }

    fn unknown(&self, folder: &Path, game: &Path) -> Error {
        let name = game.to_string_lossy();
        let beside = self.files.entries(files::folder_of(&folder.join(game))).into_iter();
        let beside: Vec<String> = beside
            .map(|entry| game.with_file_name(entry).to_string_lossy().into_owned())
            .filter(|path| files::has_rule_ending(Path::new(path)))
            .collect();
        let builtins = builtin::names();
        let hint = text::did_you_mean(&name, beside.iter().map(String::as_str))
            .or_else(|| {
                text::did_you_mean(name.trim_end_matches(".game"), builtins.iter().copied())
            })
            .or_else(|| {
                builtins
                    .iter()
                    .find(|known| name.len() > 2 && known.contains(&*name))
                    .map(|known| format!("did you mean `{known}`?"))
            });
        Error::UnknownGame {
            name: text::printable(&name),
            hint: text::printable(
                hint.as_deref().unwrap_or("`gambol list` shows the built-in games"),
            ),
        }
    }
}
