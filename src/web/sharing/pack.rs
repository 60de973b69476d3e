//! A game's files as one text, which a link or a downloaded page holds.
//!
//! The text is [`squeezed`] from a line of JSON, with the game's name and each file's name and length,
//! and then the files themselves.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use crate::game::file_system::{FileSystem, Metadata, normalised};
use crate::game::{builtin, files};
use crate::text;

const MOST_FILES: usize = 2000;
const NAME_BYTES: usize = 400;
const ENDINGS: [&str; 11] =
    ["game", "zrf", "inc", "txt", "svg", "png", "jpg", "jpeg", "gif", "webp", "bmp"];

pub struct Pack {
    /// A built-in game, or one of the files.
    pub game: String,
    /// By path, with `/` between its parts.
    pub files: BTreeMap<String, Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    game: String,
    files: Vec<(String, usize)>,
}

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    TooLarge,
}

impl Pack {
    /// A pack's files may be copied to the reader's disk, so none may lead out of its folder, be hidden or be a program.
    pub fn can_hold(name: &str) -> bool {
        let is_plain = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && !part.contains(|it: char| it.is_control() || "\\:".contains(it))
        };
        name.len() <= NAME_BYTES
            && name.split('/').all(is_plain)
            && ENDINGS.iter().any(|ending| files::has_ending(Path::new(name), ending))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let files = self.files.iter().map(|(name, bytes)| (name.clone(), bytes.len())).collect();
        let heading = serde_json::to_vec(&Heading { game: self.game.clone(), files });
        let mut bytes = heading.expect("a heading is only strings and numbers");
        bytes.push(b'\n');
        self.files.values().for_each(|file| bytes.extend(file));
        bytes
    }

    pub fn text(&self) -> String {
        squeezed(&self.bytes())
    }

    /// `most` is the bytes that it may unfold to.
    pub fn read(text: &str, most: usize) -> Result<Self, Unreadable> {
        let bytes = unsqueezed(text, most)?;
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or(Unreadable::Damaged)?;
        let Heading { game, files: listed } =
            serde_json::from_slice(&bytes[..end]).map_err(|_| Unreadable::Damaged)?;
        if listed.len() > MOST_FILES {
            return Err(Unreadable::TooLarge);
        }
        let (mut rest, mut files) = (&bytes[end + 1..], BTreeMap::new());
        for (name, length) in listed {
            let (file, after) = rest.split_at_checked(length).ok_or(Unreadable::Damaged)?;
            if !Pack::can_hold(&name) || files.insert(name, file.to_vec()).is_some() {
                return Err(Unreadable::Damaged);
            }
            rest = after;
        }
        let is_built_in = files.is_empty() && builtin::find(&game).is_some();
        let has_game = files.contains_key(&game) && files::has_rule_ending(Path::new(&game));
        if rest.is_empty() && (is_built_in || has_game) {
            Ok(Pack { game, files })
        } else {
            Err(Unreadable::Damaged)
        }
    }
}

/// zlib, whose checksum shows any damage, and then Base64 as addresses have it.
pub fn squeezed(bytes: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    let zlib = encoder.write_all(bytes).and_then(|()| encoder.finish());
    BASE64.encode(zlib.expect("it is written to memory"))
}

pub fn unsqueezed(text: &str, most: usize) -> Result<Vec<u8>, Unreadable> {
    let (zlib, mut bytes) = (BASE64.decode(text).map_err(|_| Unreadable::Damaged)?, Vec::new());
    let mut decoder = ZlibDecoder::new(&zlib[..]).take(most as u64 + 1);
    decoder.read_to_end(&mut bytes).map_err(|_| Unreadable::Damaged)?;
    if bytes.len() > most { Err(Unreadable::TooLarge) } else { Ok(bytes) }
}

/// A pack as a folder that cannot be written, with nothing outside it.
pub struct Mounted {
    pub pack: Pack,
    /// The same for the same files, however they were squeezed. The page keeps the game's play under it.
    pub root: PathBuf,
    /// The names in each folder.
    folders: BTreeMap<PathBuf, BTreeSet<OsString>>,
}

impl Mounted {
    /// Two that differ in `setting` have different roots.
    pub fn new(pack: Pack, setting: &str) -> Self {
        let root =
            Path::new("/shared").join(text::digest([&pack.bytes(), setting.as_bytes()].concat()));
        let mut folders = BTreeMap::from([(PathBuf::new(), BTreeSet::new())]);
        for path in pack.files.keys().flat_map(|name| Path::new(name).ancestors()) {
            if let Some((folder, name)) = path.parent().zip(path.file_name()) {
                folders.entry(folder.into()).or_default().insert(name.to_owned());
            }
        }
        Mounted { pack, root, folders }
    }

    fn inner(&self, path: &Path) -> Option<PathBuf> {
        normalised(path).strip_prefix(&self.root).ok().map(PathBuf::from)
    }

    fn file(&self, path: &Path) -> io::Result<&[u8]> {
        let name = self.inner(path).map(|path| files::slashed(&path));
        Ok(name.and_then(|name| self.pack.files.get(&name)).ok_or(io::ErrorKind::NotFound)?)
    }
}

impl FileSystem for Mounted {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        if self.inner(path).is_some_and(|path| self.folders.contains_key(&path)) {
            return Ok(Metadata::Folder);
        }
        Ok(Metadata::File { length: self.file(path)?.len() as u64, modified: 0 })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.file(path)?))
    }

    fn entries(&self, folder: &Path) -> Vec<OsString> {
        let names = self.inner(folder).and_then(|folder| self.folders.get(&folder));
        names.into_iter().flatten().cloned().collect()
    }

    fn write(&self, _: &Path, _: &[u8], _: bool) -> io::Result<()> {
        Err(io::Error::other("this game was shared with you: save it as a new file first"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pack(name: &str) -> Pack {
        let files =
            [(name.into(), b"board 3x3\n".to_vec()), ("art/a.png".into(), vec![0, 10, 255])];
        Pack { game: name.into(), files: files.into() }
    }

    #[test]
    fn a_pack_comes_back_whole_or_not_at_all() {
        let text = pack("mine.game").text();
        assert_eq!(Pack::read(&text, 1000).unwrap().files, pack("mine.game").files);
        assert_eq!(Pack::read(&text, 50).err(), Some(Unreadable::TooLarge));
        for end in 0..text.len() {
            assert_eq!(Pack::read(&text[..end], 1000).err(), Some(Unreadable::Damaged), "{end}");
            let other = if &text[end..=end] == "A" { "B" } else { "A" };
            let changed = format!("{}{other}{}", &text[..end], &text[end + 1..]);
            let read = Pack::read(&changed, 1000);
            // Deflate leaves a few bits unused.
            assert!(read.is_err() || read.is_ok_and(|it| it.bytes() == pack("mine.game").bytes()));
        }
    }

    #[test]
    fn the_game_is_one_of_its_rule_files_or_is_built_in() {
        for game in ["../out.game", "other.game", "art/a.png", "chess"] {
            let text = Pack { game: game.into(), ..pack("mine.game") }.text();
            assert_eq!(Pack::read(&text, 1000).err(), Some(Unreadable::Damaged), "{game}");
        }
    }

    #[test]
    fn no_file_leads_out_or_is_a_program() {
        for name in
            ["../a.game", "/a.game", "a//b.game", ".git/a.txt", "C:a.game", "..\\a.game", "a.sh"]
        {
            assert_eq!(
                Pack::read(&pack(name).text(), 1000).err(),
                Some(Unreadable::Damaged),
                "{name}"
            );
        }
    }
}
