//! Finds the files that a Zillions file names, as Windows would: with either slash, and in any letter case.

use std::ffi::OsString;
use std::fmt;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::files::{DISK, FileSystem};
use crate::{limits, text};

pub struct Finder<'a> {
    files: &'a dyn FileSystem,
    /// Nothing outside this folder is looked at.
    within: Option<PathBuf>,
    /// By folder, and then by folded name.
    listings: FxHashMap<PathBuf, FxHashMap<String, OsString>>,
}

#[derive(Clone, PartialEq)]
pub enum Miss {
    /// It may be in this folder, which is outside the one that may be used.
    Absent { perhaps_in: Option<PathBuf> },
    /// Its path leads out to this folder.
    Outside(PathBuf),
}

impl<'a> Finder<'a> {
    pub fn new(files: &'a dyn FileSystem, within: Option<&Path>) -> Self {
        Finder {
            files,
            within: within.map(|folder| files.real(folder)),
            listings: FxHashMap::default(),
        }
    }

    /// Looks in `folder`, and then in the one above, where Zillions keeps `Images` beside `Rules`.
    pub fn find(&mut self, folder: &Path, written: &str) -> Result<PathBuf, Miss> {
        // A path on its author's own disk is of use only from some folder on.
        let parts: Vec<&str> = written
            .split(['/', '\\'])
            .map(str::trim)
            .filter(|part| !["", "."].contains(part))
            .collect();
        if parts.len() > limits::zillions::PATH_PARTS {
            return Err(Miss::Absent { perhaps_in: None });
        }
        let is_absolute = written.starts_with(['/', '\\'])
            || parts.first().is_some_and(|first| first.ends_with(':'));
        let tails = (0..if is_absolute { parts.len() } else { 1 }).map(|skipped| &parts[skipped..]);
        let (folder, mut miss) = (self.files.real(folder), Miss::Absent { perhaps_in: None });
        for (tail, is_above) in tails.flat_map(|tail| [(tail, false), (tail, true)]) {
            let start = folder.parent().filter(|_| is_above).unwrap_or(&folder);
            match self.follow(start, tail) {
                Ok(found) => return Ok(found),
                Err(Some(outside)) if !is_above => return Err(Miss::Outside(outside)),
                Err(Some(outside)) if tail.first() != Some(&"..") => {
                    miss = Miss::Absent { perhaps_in: Some(outside) }
                }
                Err(_) => {}
            }
        }
        Err(miss)
    }

    /// The error has the folder that would have to be allowed, if that is what is wrong.
    fn follow(&mut self, start: &Path, parts: &[&str]) -> Result<PathBuf, Option<PathBuf>> {
        // Windows drops `folder\..` unseen.
        let (mut path, mut down) = (start.to_owned(), Vec::new());
        for &part in parts {
            match part {
                ".." => drop(down.pop().is_some() || path.pop()),
                name => down.push(name),
            }
        }
        self.confine(&path)?;
        for name in down {
            path = self.files.real(&path.join(self.entry(&path, name).ok_or(None)?));
            self.confine(&path)?;
        }
        if self.files.is_file(&path) { Ok(path) } else { Err(None) }
    }

    fn confine(&self, path: &Path) -> Result<(), Option<PathBuf>> {
        match &self.within {
            Some(within) if !path.starts_with(within) => {
                let wider = within.ancestors().find(|it| path.starts_with(it));
                Err(wider.filter(|it| self.files.is_folder(it)).map(Path::to_owned))
            }
            _ => Ok(()),
        }
    }

    /// One that has exactly this name comes first.
    fn entry(&mut self, folder: &Path, name: &str) -> Option<OsString> {
        let is_plain =
            matches!(Path::new(name).components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
        if is_plain && self.files.is_taken(&folder.join(name)) {
            return Some(name.into());
        }
        let listing = self.listings.entry(folder.into()).or_insert_with(|| {
            let mut names = self.files.entries(folder);
            names.sort_unstable();
            names
                .into_iter()
                .map(|name| (text::fold(&text::tidy(&name.to_string_lossy())), name))
                .collect()
        });
        listing.get(&text::fold(name)).cloned()
    }
}

/// What follows the last slash of either kind.
pub fn file_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or_default()
}

impl Miss {
    /// What would let the file be reached.
    pub fn remedy(&self) -> Option<String> {
        let (lead, folder) = match self {
            Miss::Absent { perhaps_in } => ("if it is in the folder above, ", perhaps_in.as_ref()?),
            Miss::Outside(folder) => ("", folder),
        };
        let here = DISK.real(Path::new("."));
        let shown = match here.strip_prefix(folder).map(|down| down.iter().count()) {
            Ok(up @ 1..=3) => vec![".."; up].join("/"),
            _ => DISK.relative(folder, &here),
        };
        let quote = if shown.contains(' ') { "\"" } else { "" };
        Some(format!(
            "{lead}`gambol serve --folder {quote}{}{quote}` would reach it",
            text::printable(&shown)
        ))
    }

    pub fn cause(&self) -> &'static str {
        match self {
            Miss::Absent { perhaps_in: None } => "there is no such file",
            Miss::Absent { .. } => "there is no such file in the folder that may be used",
            Miss::Outside(_) => "it is outside the folder that may be used",
        }
    }
}

impl fmt::Display for Miss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}{}",
            self.cause(),
            self.remedy().map(|remedy| format!("; {remedy}")).unwrap_or_default()
        )
    }
}
