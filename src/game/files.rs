//! Reading and writing users' files.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Error;
use super::file_system::Metadata;
pub use super::file_system::{DISK, FileSystem, folder_of};
use crate::diagnostic::Problem;
use crate::{limits, text};

/// The endings of a Zillions rules file and of its saved games.
pub const ZILLIONS: &str = "zrf";
pub const ZILLIONS_SAVE: &str = "zsg";

pub fn failure(path: &Path, cause: impl ToString) -> Error {
    Error::File { path: path.into(), cause: text::printable(&cause.to_string()) }
}

pub fn io_failure(path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".into(),
        io::ErrorKind::AlreadyExists => {
            "this file is there already, and has been left alone".into()
        }
        kind @ (io::ErrorKind::PermissionDenied
        | io::ErrorKind::IsADirectory
        | io::ErrorKind::NotADirectory) => kind.to_string(),
        _ => error.to_string(),
    };
    failure(path, cause)
}

impl dyn FileSystem + '_ {
    /// A text file in any of the usual encodings, of at most the size that a rule file may be.
    pub fn read_text(&self, path: &Path) -> Result<String, Error> {
        self.read_up_to(path, limits::FILE_BYTES)
    }

    /// The same, with its line ends and accents as they are.
    pub fn read_verbatim(&self, path: &Path) -> Result<String, Error> {
        verbatim(path, &self.read_bytes(path, limits::FILE_BYTES)?)
    }

    pub fn read_up_to(&self, path: &Path, limit: usize) -> Result<String, Error> {
        decoded(path, &self.read_bytes(path, limit)?)
    }

    /// Unlike the others, this never waits on a pipe or a device.
    pub fn read_ordinary(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
        match self.metadata(path).map_err(|error| io_failure(path, &error))? {
            Metadata::File { .. } => self.read_bytes(path, limit),
            _ => Err(failure(path, "this is not an ordinary file")),
        }
    }

    fn read_bytes(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
        read_from(path, self.open(path).map_err(|error| io_failure(path, &error))?, limit)
    }

    /// Writes the whole of `contents` or nothing. An existing file is an error unless `replace` is set.
    pub fn write_atomically(
        &self,
        path: &Path,
        contents: &str,
        replace: bool,
    ) -> Result<(), Error> {
        self.write(path, contents.as_bytes(), replace).map_err(|error| io_failure(path, &error))
    }

    /// By its name, and by that of any file that it is a link to.
    pub fn is_rule_file(&self, path: &Path) -> bool {
        has_rule_ending(path) && has_rule_ending(&self.real(path))
    }

    /// Fails if `path` leads out of `folder`, by links or otherwise, whether or not anything is there.
    pub fn confine(&self, path: &Path, folder: &Path) -> Result<(), Error> {
        let folder = self.canonical(folder).map_err(|error| io_failure(folder, &error))?;
        let whole = self.absolute(path).map_err(|error| io_failure(path, &error))?;
        let nearest = whole.ancestors().find(|part| self.is_taken(part));
        match nearest.and_then(|part| self.canonical(part).ok()) {
            Some(real) if real.starts_with(&folder) => Ok(()),
            _ => Err(failure(path, "this is outside the folder that may be used")),
        }
    }

    /// The way from `folder` to `path`, so that the two can be moved together.
    pub fn relative(&self, path: &Path, folder: &Path) -> String {
        let folder = self.real(folder);
        let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
        if shared < 2 && folder.parent().is_some() {
            return path.to_string_lossy().into_owned();
        }
        let up = folder.components().skip(shared).map(|_| Component::ParentDir);
        let way: PathBuf = up.chain(path.components().skip(shared)).collect();
        let way = slashed(&way);
        if way.contains(['.', '/']) { way } else { format!("./{way}") }
    }

    /// What is the same for any two paths to one file.
    pub fn identity(&self, path: &Path) -> String {
        self.real(path).to_string_lossy().into_owned()
    }
}

/// All of `reader`, which messages call `path`.
pub fn read_from(path: &Path, reader: impl Read, limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    reader
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| io_failure(path, &error))?;
    if bytes.len() > limit {
        return Err(failure(
            path,
            Problem::Limit { what: "the size of this file in bytes", limit },
        ));
    }
    Ok(bytes)
}

pub fn decoded(path: &Path, bytes: &[u8]) -> Result<String, Error> {
    let is_legacy = is_zillions(path) || has_ending(path, ZILLIONS_SAVE);
    if is_legacy { text::decode_legacy(bytes) } else { text::decode(bytes) }
        .map_err(|problem| not_text(path, &problem))
}

/// The text with its own line ends, for writing back.
pub fn verbatim(path: &Path, bytes: &[u8]) -> Result<String, Error> {
    text::decode_verbatim(bytes).map_err(|problem| not_text(path, &problem))
}

fn not_text(path: &Path, problem: &text::NotText) -> Error {
    failure(path, format!("{problem}; save it as plain text in UTF-8"))
}

/// All that is in a folder of the disk at any depth, in order, but for what is hidden or built.
pub fn under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    walk(folder).collect()
}

/// The same one at a time, going on past what cannot be read.
pub fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf, Error>> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name.starts_with('.')
            || entry.file_type().is_dir() && ["target", "node_modules"].contains(&&*name)
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let path = move |entry: walkdir::Result<DirEntry>| {
        let path = entry.map_err(|error| failure(folder, error))?.into_path();
        Ok(path.strip_prefix(".").unwrap_or(&path).into())
    };
    entries.filter_entry(move |entry| entry.depth() == 0 || !is_skipped(entry)).map(path)
}

/// A relative path, with `/` between its parts on any system.
pub fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub fn has_rule_ending(path: &Path) -> bool {
    has_ending(path, "game") || is_zillions(path)
}

pub fn is_zillions(path: impl AsRef<Path>) -> bool {
    has_ending(path.as_ref(), ZILLIONS)
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// The path and text of each shipped game, and of games that were written to use each part of the language.
#[cfg(test)]
pub fn sample_rule_files() -> impl Iterator<Item = (String, String)> {
    let paths = ["games", "tests/released"].into_iter().flat_map(|it| walk(Path::new(it)));
    let is_sample =
        |it: &PathBuf| ["games", "rules"].iter().any(|name| folder_of(it).ends_with(name));
    (paths.map(Result::unwrap))
        .filter(move |it| has_ending(it, "game") && is_sample(it))
        .map(|it| (it.display().to_string(), DISK.read_verbatim(&it).unwrap()))
}
