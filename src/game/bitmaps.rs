//! Finds and reads the bitmaps of a [`Scene`](crate::equipment::scene::Scene).

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::codecs::bmp::BmpDecoder;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageDecoder, ImageEncoder};
use rustc_hash::FxHashMap;

use super::file_system::{FileSystem, Metadata};
use super::windows_path::Finder;
use super::{Error, Game, files};
use crate::diagnostic::{Fault, Problem};
use crate::equipment::scene::Bitmap;
use crate::limits::zillions as limits;
use crate::text;

/// What Zillions leaves undrawn in a piece's bitmap.
const TRANSPARENT: [u8; 3] = [0, 255, 0];
const DAMAGED: &str = "it is not a Windows bitmap, or is damaged";

#[derive(Default)]
pub struct Bitmaps {
    pub backdrop: Option<Arc<Found>>,
    /// By kind, and then by owner.
    pub sprites: Vec<Vec<Option<Arc<Found>>>>,
    /// One warning for each reason why some cannot be had.
    pub faults: Vec<Fault>,
    /// What would let some of them be reached.
    pub remedy: Option<String>,
}

/// A file whose heading is in order. Its pixels are read only when they are to be drawn.
#[derive(Hash)]
pub struct Found {
    pub path: PathBuf,
    pub width: u32,
    pub height: u32,
    /// So that the hash changes with the file.
    version: Option<Metadata>,
}

/// Why a bitmap cannot be had, and what would help.
type Lack = (String, Option<String>);

struct Seeker<'a> {
    files: &'a dyn FileSystem,
    finder: Finder<'a>,
    /// By path, as it is written.
    known: FxHashMap<String, Option<Arc<Found>>>,
    /// The pixels that may still be had.
    room: u64,
    lacks: Vec<(Lack, Bitmap, usize)>,
}

impl Game {
    pub(crate) fn bitmaps(&self) -> Bitmaps {
        let Some(scene) = &self.equipment().looks.scene else { return Bitmaps::default() };
        let folder =
            files::folder_of(Path::new(&self.ruleset().sources().file(Default::default()).name));
        // A file from a stranger must not be able to put any bitmap at all into an export.
        let files = self.file_system();
        let usual =
            if files.confine(folder, Path::new(".")).is_ok() { Path::new(".") } else { folder };
        let finder = Finder::new(files, Some(self.0.scope.within.as_deref().unwrap_or(usual)));
        let mut seeker = Seeker {
            files,
            finder,
            known: FxHashMap::default(),
            room: limits::ALL_PIXELS,
            lacks: Vec::new(),
        };
        let mut seek = |bitmap: &Option<Bitmap>| seeker.seek(folder, bitmap.as_ref()?);
        let backdrop = seek(&scene.backdrop);
        let sprites =
            scene.sprites.iter().map(|by_owner| by_owner.iter().map(&mut seek).collect()).collect();
        let fault = |((cause, remedy), first, count): (Lack, Bitmap, usize)| {
            let more = if count > 1 {
                format!(" and {}", text::counted(count - 1, "other bitmap"))
            } else {
                String::new()
            };
            Problem::NoArt { name: format!("`{}`{more}", text::excerpt(&first.path)), cause }
                .at(first.span)
                .maybe_hint(remedy)
        };
        let remedy = seeker.lacks.iter().find_map(|((_, remedy), ..)| remedy.clone());
        Bitmaps { backdrop, sprites, remedy, faults: seeker.lacks.into_iter().map(fault).collect() }
    }
}

impl Bitmaps {
    pub fn all(&self) -> impl Iterator<Item = &Found> {
        self.sprites.iter().flatten().chain([&self.backdrop]).flatten().map(Arc::as_ref)
    }
}

impl Seeker<'_> {
    fn seek(&mut self, folder: &Path, bitmap: &Bitmap) -> Option<Arc<Found>> {
        if let Some(known) = self.known.get(&bitmap.path) {
            return known.clone();
        }
        let found = self.open(folder, &bitmap.path).map(Arc::new).map_err(|lack| {
            match self.lacks.iter_mut().find(|known| known.0 == lack) {
                Some(known) => known.2 += 1,
                None => self.lacks.push((lack, bitmap.clone(), 1)),
            }
        });
        self.known.entry(bitmap.path.clone()).or_insert(found.ok()).clone()
    }

    fn open(&mut self, folder: &Path, written: &str) -> Result<Found, Lack> {
        let path = self
            .finder
            .find(folder, written)
            .map_err(|miss| (miss.cause().into(), miss.remedy()))?;
        let found = Found::open(self.files, path).map_err(|cause| (cause, None))?;
        let full =
            || (format!("the game's bitmaps are past {} pixels in all", limits::ALL_PIXELS), None);
        self.room =
            self.room.checked_sub(u64::from(found.width * found.height)).ok_or_else(full)?;
        Ok(found)
    }
}

fn decoder(files: &dyn FileSystem, path: &Path) -> Result<BmpDecoder<Cursor<Vec<u8>>>, String> {
    let cause =
        |error| if let Error::File { cause, .. } = error { cause } else { error.to_string() };
    let bytes = files.read_ordinary(path, limits::BITMAP_BYTES).map_err(cause)?;
    // Unless it is compressed, the heading tells how many bytes the pixels take.
    let field = |at: usize| {
        bytes.get(at..at + 4).and_then(|it| it.try_into().ok()).map_or(0, u32::from_le_bytes)
    };
    let (depth, room) = (field(26) >> 16, bytes.len().saturating_sub(field(10) as usize));
    let is_plain = field(14) >= 40 && field(30) == 0;
    let decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(|_| DAMAGED)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > limits::BITMAP_SIDE {
        return Err(Problem::Limit {
            what: "its side in pixels",
            limit: limits::BITMAP_SIDE as usize,
        }
        .to_string());
    }
    let is_cut_short = is_plain && room < ((width * depth).div_ceil(32) * 4 * height) as usize;
    if is_cut_short { Err(DAMAGED.into()) } else { Ok(decoder) }
}

impl Found {
    fn open(files: &dyn FileSystem, path: PathBuf) -> Result<Self, String> {
        let (width, height) = decoder(files, &path)?.dimensions();
        let version = files.metadata(&path).ok();
        Ok(Found { path, width, height, version })
    }

    /// As a PNG, `shrink` times smaller each way. A piece's pure green is left out. There is none if
    /// the pixels are damaged.
    pub fn png(&self, files: &dyn FileSystem, is_piece: bool, shrink: u32) -> Option<Vec<u8>> {
        let decoder = decoder(files, &self.path).ok()?;
        let ((width, height), channels) =
            (decoder.dimensions(), usize::from(decoder.color_type().channel_count()));
        let mut pixels = vec![0; decoder.total_bytes() as usize];
        decoder.read_image(&mut pixels).ok()?;
        // Zillions ignores a bitmap's own alpha, which many programs leave at zero.
        let at = |x: u32, y: u32| {
            let pixel =
                &pixels[(y.min(height - 1) * width + x.min(width - 1)) as usize * channels..];
            Some([pixel[0], pixel[1], pixel[2]])
                .filter(|&colour| !is_piece || colour != TRANSPARENT)
        };
        let (across, down) = (width.div_ceil(shrink), height.div_ceil(shrink));
        let mut shown = Vec::with_capacity(4 * (across * down) as usize);
        for y in 0..down {
            for x in 0..across {
                let (mut sums, mut drawn) = ([0; 3], 0);
                for colour in (0..shrink * shrink)
                    .filter_map(|part| at(x * shrink + part % shrink, y * shrink + part / shrink))
                {
                    (0..3).for_each(|channel| sums[channel] += u32::from(colour[channel]));
                    drawn += 1;
                }
                let mean = |channel: usize| (sums[channel] / drawn.max(1)) as u8;
                shown.extend([mean(0), mean(1), mean(2), (255 * drawn / (shrink * shrink)) as u8]);
            }
        }
        let mut png = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(&shown, across, down, ExtendedColorType::Rgba8)
            .ok()?;
        Some(png)
    }
}
