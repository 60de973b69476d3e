//! Finds the pictures of a game's pieces.

use std::path::{Path, PathBuf};

use super::{Error, Game, files, image};
use crate::diagnostic::{Fault, Hint, Problem, Span};
use crate::{limits, text};

/// Each picture's name and SVG. `build.rs` lists them.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/art.rs"));

#[derive(Hash)]
pub enum Art {
    /// SVG shapes in a box of 100, which take their owner's colour. One that `faces` points its owner's way.
    BuiltIn {
        name: &'static str,
        shapes: &'static str,
        faces: bool,
    },
    Image {
        media_type: &'static str,
        bytes: Vec<u8>,
    },
}

impl Art {
    pub fn is_disc(&self) -> bool {
        matches!(self, Art::BuiltIn { name: "disc", .. })
    }
}

impl Game {
    /// By kind: one picture for all players, one for each, or none; and a warning for each that
    /// cannot be had. A piece that names no art or glyph gets the built-in picture of its name.
    pub(crate) fn art(&self) -> (Vec<Vec<Art>>, Vec<Fault>) {
        let (equipment, mut faults, mut room) =
            (self.equipment(), Vec::new(), limits::ALL_ART_BYTES);
        let mut of_kind = |(kind, named): (usize, &Vec<(String, Span)>)| {
            if named.is_empty() && equipment.looks.glyphs[kind].is_empty() {
                return built_in(&equipment.kinds[kind].name).into_iter().collect();
            }
            let found = named.iter().map(|(name, span)| self.picture(name, *span, &mut room));
            found.collect::<Result<_, _>>().map_err(|fault| faults.push(fault)).unwrap_or_default()
        };
        (equipment.looks.art.iter().enumerate().map(&mut of_kind).collect(), faults)
    }

    /// The folder that a picture must be in, and its path.
    fn art_path(&self, name: &str, span: Span) -> (&Path, PathBuf) {
        let folder = files::folder_of(Path::new(&self.ruleset().sources().file(span).name));
        (folder, folder.join(name.replace('\\', "/")))
    }

    /// The files that its rules and its art may have been read from.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.files_with(|_, _| true)
    }

    /// The same without whatever is named as art and is none, which may be any file at all.
    pub(crate) fn files_in_use(&self) -> Vec<PathBuf> {
        let mut room = limits::ALL_ART_BYTES;
        self.files_with(|name, span| {
            matches!(self.picture(name, span, &mut room), Ok(Art::Image { .. }))
        })
    }

    fn files_with(&self, mut is_art: impl FnMut(&str, Span) -> bool) -> Vec<PathBuf> {
        let named = self.equipment().looks.art.iter().flatten();
        let art = named
            .filter(|(name, span)| is_art(name, *span))
            .map(|(name, span)| self.art_path(name, *span).1);
        #[cfg(feature = "tools")]
        let art =
            art.chain(self.bitmaps().all().map(|found| found.path.clone()).collect::<Vec<_>>());
        self.ruleset().sources().files().map(|file| PathBuf::from(&file.name)).chain(art).collect()
    }

    /// `room` is the bytes that the game's pictures may still take.
    fn picture(&self, name: &str, span: Span, room: &mut usize) -> Result<Art, Fault> {
        let fault = |cause: String| {
            Problem::NoArt { name: format!("`{}`", text::excerpt(name)), cause }.at(span)
        };
        if !name.contains(['.', '/', '\\']) {
            return built_in(name).ok_or_else(|| {
                let all = || {
                    format!(
                        "name a file, such as \"piece.svg\", or {}",
                        text::listed(names(), "or")
                    )
                };
                fault("no built-in picture has that name".into())
                    .hint(Hint::slip(name, names()).unwrap_or_else(|| all().into()))
            });
        }
        let (folder, path) = self.art_path(name, span);
        // A rule file from a stranger must not be able to put any file at all into an export.
        let files = self.file_system();
        let read = files
            .confine(&path, folder)
            .and_then(|()| files.read_ordinary(&path, limits::ART_BYTES));
        let bytes = read.map_err(|error| {
            let cause =
                if let Error::File { cause, .. } = error { cause } else { error.to_string() };
            fault(cause).hint("art lies in the rule file's folder, or in one below it")
        })?;
        *room = room.checked_sub(bytes.len()).ok_or_else(|| {
            fault(format!("the game's pictures are past {} bytes in all", limits::ALL_ART_BYTES))
        })?;
        let media_type = image::media_type(&path, &bytes).map_err(fault)?;
        Ok(Art::Image { media_type, bytes })
    }
}

/// Those of the built-in pictures.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN.iter().map(|&(name, _)| name)
}

pub fn built_in(name: &str) -> Option<Art> {
    let (name, svg) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    let (root, shapes) = svg.trim_end().strip_suffix("</svg>")?.split_once('>')?;
    Some(Art::BuiltIn { name, shapes: shapes.trim(), faces: root.contains("data-faces") })
}
