//! Where files are kept: on the machine's own disks, or in whatever stands in for those.

use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::panic::RefUnwindSafe;
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

/// The provided methods suit one that has no links and no empty folders, and whose working folder is its root.
pub trait FileSystem: Send + Sync + RefUnwindSafe {
    /// That of the file that a link leads to.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The names in a folder, in any order. There are none if it cannot be read.
    fn entries(&self, folder: &Path) -> Vec<OsString>;

    /// Writes the whole of `contents` or nothing. An existing file is an error unless `replace` is set.
    fn write(&self, path: &Path, contents: &[u8], replace: bool) -> io::Result<()>;

    /// With any above it that are missing.
    fn create_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    /// Whether anything has this name, even a link that leads nowhere.
    fn is_taken(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(normalised(&Path::new("/").join(path)))
    }

    /// The one path to something that is there.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.metadata(path).and_then(|_| self.absolute(path))
    }
}

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Metadata {
    /// `modified` is in any unit, from any moment.
    File {
        length: u64,
        modified: u128,
    },
    Folder,
    /// A pipe or a device.
    Special,
}

impl dyn FileSystem + '_ {
    pub fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.metadata(path), Ok(Metadata::File { .. }))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        matches!(self.metadata(path), Ok(Metadata::Folder))
    }

    /// The canonical path, or the same one if nothing is there.
    pub fn real(&self, path: &Path) -> PathBuf {
        self.canonical(path).unwrap_or_else(|_| path.into())
    }
}

impl fmt::Debug for dyn FileSystem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("FileSystem")
    }
}

/// An absolute path without `.` and `..`, as if there were no links.
pub fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The machine's own.
pub struct Disk;

pub const DISK: &dyn FileSystem = &Disk;

impl FileSystem for Disk {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = path.metadata()?;
        let modified = found.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Ok(if found.is_file() {
            Metadata::File {
                length: found.len(),
                modified: modified.unwrap_or_default().as_nanos(),
            }
        } else if found.is_dir() {
            Metadata::Folder
        } else {
            Metadata::Special
        })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn entries(&self, folder: &Path) -> Vec<OsString> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.file_name()).collect()
    }

    fn write(&self, path: &Path, contents: &[u8], replace: bool) -> io::Result<()> {
        // Through a link, it is the file linked to that is replaced.
        let target = if replace { DISK.real(path) } else { path.into() };
        let mut draft = tempfile::Builder::new()
            .prefix(".gambol")
            .make_in(folder_of(&target), |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            if !old.is_file() {
                return Err(io::Error::other("this is not an ordinary file"));
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(contents)?;
        draft.as_file().sync_all()?;
        if replace { draft.persist(&target) } else { draft.persist_noclobber(&target) }?;
        Ok(())
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn is_taken(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        std::path::absolute(path)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }
}
