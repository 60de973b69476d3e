//! The served folder. Its rule files are the only files that a request can name, and those and their
//! tests are the only ones that it can write.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, Mutex};

use http::StatusCode;

use super::lock;
use super::refusal::Refusal;
use crate::game::file_system::{FileSystem, normalised};
use crate::game::{Origin, builtin, files};
use crate::testing::{SNAPSHOT, SNAPSHOT_BYTES, Subject};
use crate::{Error, Loader, limits, text};

const MOST_LISTED: usize = 200;

pub struct Folder {
    files: Arc<dyn FileSystem>,
    pub root: PathBuf,
    /// Whether [`games`](Self::games) looks into every folder, which on a disk could take any time.
    is_listed_whole: bool,
    /// Held from checking a file's version until it has been replaced.
    saving: Mutex<()>,
}

/// A file's text as it is stored.
pub struct Stored {
    pub text: String,
    /// Changes whenever the file does.
    pub version: String,
    has_windows_lines: bool,
}

impl Stored {
    fn new(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Stored {
            text: files::decoded(path, bytes)?,
            version: digest(&bytes),
            has_windows_lines: bytes.contains(&b'\r'),
        })
    }
}

fn most_bytes(path: &Path) -> usize {
    if files::has_ending(path, &SNAPSHOT[1..]) { SNAPSHOT_BYTES } else { limits::FILE_BYTES }
}

impl Folder {
    pub fn new(files: Arc<dyn FileSystem>, path: &Path) -> Result<Self, Error> {
        let root = files.canonical(path).map_err(|error| files::io_failure(path, &error))?;
        if !files.is_folder(&root) {
            return Err(files::failure(path, "this is not a folder"));
        }
        Ok(Folder { files, root, is_listed_whole: false, saving: Mutex::default() })
    }

    #[cfg(feature = "wasm")]
    pub fn listed_whole(self) -> Self {
        Folder { is_listed_whole: true, ..self }
    }

    pub fn loader(&self) -> Loader {
        Loader::new().confined_to(Arc::clone(&self.files), &self.root)
    }

    /// The rule files directly in it; and then the Zillions files in its folders, as they lie beside their art.
    pub fn games(&self) -> Vec<String> {
        let (mut names, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            let is_searched = folder.is_empty() || self.is_listed_whole;
            let entries = self.files.entries(&self.root.join(&folder)).into_iter();
            for entry in entries.flat_map(|it| it.into_string()).filter(|it| !it.starts_with('.')) {
                let name = format!("{folder}{entry}");
                let path = self.root.join(&name);
                if self.files.is_file(&path) {
                    let is_listed = (is_searched || files::is_zillions(&name))
                        && self.path(&name).is_ok()
                        && !self.loader().is_library(&path);
                    names.extend(is_listed.then_some(name));
                } else if is_searched && !self.files.is_link(&path) {
                    folders.push(name + "/");
                }
            }
        }
        names.sort_unstable_by(|a, b| (a.contains('/'), a).cmp(&(b.contains('/'), b)));
        names.truncate(MOST_LISTED);
        names
    }

    /// A request names a game as a built-in one, or by a path from the folder that ends in `.game` or `.zrf`.
    pub fn origin(&self, name: &str) -> Result<Origin, Error> {
        match builtin::find(name) {
            Some((name, _)) => Ok(Origin::BuiltIn(name)),
            None => self.path(name).map(Origin::File),
        }
    }

    pub fn name_of(&self, origin: &Origin) -> Result<String, Error> {
        if let Origin::BuiltIn(name) = origin {
            return Ok(name.to_string());
        }
        let path = origin.path().unwrap_or(Path::new(""));
        self.files.confine(path, &self.root)?;
        let name = self.shortened(&path.to_string_lossy()).replace(MAIN_SEPARATOR, "/");
        self.path(&name).map(|_| name)
    }

    /// The path from the folder of a file in it, as it is written; none if there is no such file.
    pub fn file_named(&self, path: &Path) -> Option<String> {
        let is_own = self.files.is_file(path) && self.files.confine(path, &self.root).is_ok();
        normalised(path).strip_prefix(&self.root).ok().filter(|_| is_own).map(files::slashed)
    }

    /// Makes a folder in this one, with files whose names have been checked.
    pub fn fill_new(&self, name: &str, files: &BTreeMap<String, Vec<u8>>) -> Result<(), Refusal> {
        let (_saving, folder) = (lock(&self.saving), self.root.join(name));
        if self.files.is_taken(&folder) {
            let message =
                format!("{} is there already, and has been left alone", text::printable(name));
            return Err(Refusal::new(StatusCode::CONFLICT, message));
        }
        for (name, contents) in files {
            let path = folder.join(name);
            let made = self.files.create_folder(files::folder_of(&path));
            made.and_then(|()| self.files.write(&path, contents, false))
                .map_err(|error| self.refusal(files::io_failure(&path, &error)))?;
        }
        Ok(())
    }

    fn path(&self, name: &str) -> Result<PathBuf, Error> {
        let is_inward =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        if !is_inward || !self.files.is_rule_file(Path::new(name)) {
            return Err(Error::Request(format!(
                "`{}` is neither a built-in game nor a .game or .zrf file in the served folder",
                text::excerpt(name)
            )));
        }
        let path = self.root.join(name);
        self.files.confine(&path, &self.root).map(|()| path)
    }

    pub fn read(&self, name: &str) -> Result<Stored, Error> {
        match builtin::find(name) {
            Some((_, rules)) => Stored::new(Path::new(name), rules.as_bytes()),
            None => self.stored(&self.path(name)?),
        }
    }

    fn stored(&self, path: &Path) -> Result<Stored, Error> {
        Stored::new(path, &self.files.read_ordinary(path, most_bytes(path))?)
    }

    /// The file at a path that has been checked; none if nothing is there.
    pub fn find(&self, path: &Path) -> Result<Option<Stored>, Error> {
        self.files.is_taken(path).then(|| self.stored(path)).transpose()
    }

    /// The file with this ending that tests `subject`, whether or not it is there.
    pub fn test_file(&self, subject: &Subject, ending: &str) -> Result<PathBuf, Error> {
        let path = subject.beside(ending);
        self.files.confine(&path, &self.root)?;
        // An error quotes its line, and accepting replaces the file that a link leads to.
        if self
            .files
            .canonical(&path)
            .is_ok_and(|real| !text::fold(&real.to_string_lossy()).ends_with(ending))
        {
            return Err(files::failure(&path, format!("this is a link to no {ending} file")));
        }
        Ok(path)
    }

    /// Writes a rule file if it is still at `version`, or else if it is not there. Returns the new version.
    pub fn write(&self, name: &str, rules: &str, version: Option<&str>) -> Result<String, Refusal> {
        self.replace(&self.path(name)?, rules, version)
    }

    /// The same for a path that has been checked.
    pub fn replace(
        &self,
        path: &Path,
        new: &str,
        version: Option<&str>,
    ) -> Result<String, Refusal> {
        let _saving = lock(&self.saving);
        let (old, name) = (self.find(path)?, self.shortened(&path.to_string_lossy()));
        // The page asks again if an answer is lost.
        if let Some(old) = old.as_ref().filter(|old| old.text == text::tidy(new)) {
            return Ok(old.version.clone());
        }
        if old.as_ref().is_some_and(|old| Some(old.version.as_str()) != version) {
            let cause = if version.is_some() {
                "has changed since it was opened"
            } else {
                "is there already"
            };
            let message = format!("{} {cause}, and has been left alone", text::printable(&name));
            return Err(Refusal::new(StatusCode::CONFLICT, message));
        }
        let line_end =
            if old.as_ref().is_some_and(|old| old.has_windows_lines) { "\r\n" } else { "\n" };
        let contents = text::tidy(new).replace('\n', line_end);
        if contents.len() > most_bytes(path) {
            let (name, most) = (text::printable(&name), most_bytes(path));
            return Err(Refusal::invalid(format!("{name} can be at most {most} bytes")));
        }
        if let Err(problem) = text::decode(contents.as_bytes()) {
            return Err(Refusal::invalid(format!("not saved, as it would not open: {problem}")));
        }
        self.files.write_atomically(path, &contents, old.is_some())?;
        Ok(digest(&contents.into_bytes()))
    }

    /// The same refusal, with files named from the folder.
    pub fn refusal(&self, refusal: impl Into<Refusal>) -> Refusal {
        let refusal = refusal.into();
        Refusal { message: self.shortened(&refusal.message), ..refusal }
    }

    /// A message, with the folder left off the paths in it.
    pub fn shortened(&self, message: &str) -> String {
        let root = self.root.join("").to_string_lossy().into_owned();
        if self.root.parent().is_some() {
            message.replace(&root, "")
        } else {
            message.trim_start_matches(&root).into()
        }
    }
}

pub fn digest(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
