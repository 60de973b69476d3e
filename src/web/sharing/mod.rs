//! Makes links and pages of a game, opens them, and copies their files.

mod link;
mod pack;
pub mod unpacking;
pub mod vetting;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::cache::Source;
use super::folder::digest;
use super::refusal::Refusal;
use super::replies::{Adopted, Gathered, Linked, Opening, SharedPlay};
use super::session::{Session, play};
use super::workshop::file_stem;
use super::{Reply, Service};
use crate::game::{Origin, files};
use crate::text::{self, printable, tidy};
use crate::{Error, Game, Search};
use pack::Pack;
use unpacking::{PAGE_BYTES, Shared};

/// So much art fits in a link beside most rules, however little it can be compressed.
const SMALL_ART_BYTES: usize = link::MOST_CHARACTERS / 2;

/// The game's rules and art, and if `is_whole` the art of its file's other variants too.
fn packed(service: &Service, source: &Source, game: &Game, is_whole: bool) -> Reply<Pack> {
    let (folder, rules) = (&service.folder, source.rules(&service.folder)?);
    let name = match folder.origin(&source.game)? {
        Origin::BuiltIn(name) if folder.read(name)?.text == tidy(&rules) => {
            return Ok(Pack { game: name.into(), files: BTreeMap::new() });
        }
        Origin::BuiltIn(name) => format!("{name}.game"),
        _ => source.game.clone(),
    };
    let mut paths = game.files_in_use();
    if let Some(path) = game.path().filter(|path| is_whole && files::is_zillions(path)) {
        let variants = folder.loader().each_variant(path).into_iter().flatten();
        paths.extend(variants.flat_map(|(_, variant)| variant).flat_map(|it| it.files_in_use()));
    }
    let mut files = BTreeMap::from([(name.clone(), rules.into_bytes())]);
    for path in paths {
        if let Some(name) = folder.file_named(&path).filter(|name| !files.contains_key(name)) {
            files.insert(name, folder.loader().files().read_ordinary(&path, PAGE_BYTES)?);
        }
    }
    Ok(Pack { game: name, files })
}

/// The files that a game is made from, in Base64.
pub fn gather(service: &Service, source: Source) -> Reply<Gathered> {
    let Pack { files, .. } = packed(service, &source, &source.load(&service.folder)?, true)?;
    let files = files.into_iter().map(|(name, bytes)| (name, BASE64_STANDARD.encode(bytes)));
    Ok(Gathered { files: files.collect() })
}

#[derive(Deserialize)]
pub struct Share {
    table: Session,
    levels: Vec<Option<usize>>,
    flipped: bool,
    /// It is for a downloaded page, which starts at the start.
    #[serde(default)]
    is_page: bool,
}

pub fn share(service: &Service, Share { table, levels, flipped, is_page }: Share) -> Reply<Linked> {
    let replay = table.replay(service)?;
    let position = if is_page { &replay.line[0] } else { replay.position() };
    if position.lineage().any(|it| it.is_timeless()) {
        let cause = "this game went on past a draw that nobody claimed, so only PGN can hold it";
        return Err(Refusal::invalid(cause));
    }
    let (game, play) = (position.game(), SharedPlay { play: play(position), levels, flipped });
    let mut pack = packed(service, &table.source, game, is_page)?;
    let rule_files: Vec<_> = (game.ruleset().sources().files())
        .filter_map(|file| service.folder.file_named(Path::new(&file.name)))
        .chain([pack.game.clone()])
        .collect();
    if let Some(odd) = pack.files.keys().find(|name| !Pack::can_hold(name)) {
        return Err(Refusal::invalid(format!(
            "{} cannot be shared: give it a usual ending, and a path with no `:` and no part that starts with a dot",
            printable(odd)
        )));
    }
    let mut notices = if is_page { Vec::new() } else { vetting::sift(&mut pack) };
    let written = |pack: &Pack| {
        let text = link::write(&play, pack);
        let shared = if is_page { Shared::Page(text.clone()) } else { Shared::Link(text.clone()) };
        shared.unpack().ok().map(|unpacked| (text, unpacked))
    };
    let mut sent = written(&pack);
    for room in [SMALL_ART_BYTES, 0] {
        if sent.is_some() {
            break;
        }
        let left_out = leave_out_art(&mut pack, &rule_files, room);
        if !left_out.is_empty() {
            notices.push(format!("There is no room for {}.", vetting::a_few(left_out)));
            sent = written(&pack);
        }
    }
    let (text, unpacked) = sent.ok_or_else(|| {
        Refusal::invalid(match is_page {
            true => {
                format!("this game is too large for a page, which holds {} MiB", PAGE_BYTES >> 20)
            }
            false => format!(
                "this game is too large for a link, which has at most {} characters",
                link::MOST_CHARACTERS
            ),
        })
    })?;
    notices.extend(
        lacks_art(game).then(|| "Some of its art is missing here too: see the workshop.".into()),
    );
    let edition = edition(&unpacked.files.pack, &play);
    // What the reader will have is tried here, where its author can mend it.
    let options = play.play.options.into_iter().collect();
    let sent = Source { options, ..Source::stored(&unpacked.files.pack.game) };
    if !sent.load(&unpacked.folder).is_ok_and(|sent| sent.fingerprint() == game.fingerprint()) {
        return Err(Refusal::invalid(
            "the files that these rules need do not give this game by themselves: mend any errors in them, and name each by its path from the rules, not through a symbolic link",
        ));
    }
    Ok(Linked {
        text,
        edition,
        files: unpacked.files.pack.files.keys().cloned().collect(),
        notices,
    })
}

/// The page stores it, so it must not change between versions.
fn edition(pack: &Pack, SharedPlay { play, .. }: &SharedPlay) -> String {
    let options: BTreeSet<_> =
        play.options.iter().map(|(name, value)| format!("\n{name}={value}")).collect();
    text::digest([pack.bytes(), String::from_iter(options).into_bytes()].concat())
}

/// Keeps the smallest pictures that fit in `room`, and returns the names of the rest.
fn leave_out_art(pack: &mut Pack, rule_files: &[String], mut room: usize) -> Vec<String> {
    let art = pack.files.iter().filter(|(name, _)| !rule_files.contains(name));
    let by_size: BTreeSet<_> = art.map(|(name, bytes)| (bytes.len(), name.clone())).collect();
    let has_no_room =
        |(size, _): &(usize, _)| room.checked_sub(*size).map(|left| room = left).is_none();
    let left_out: Vec<_> = by_size.into_iter().filter(has_no_room).map(|(_, name)| name).collect();
    pack.files.retain(|name, _| !left_out.contains(name));
    left_out
}

fn lacks_art(game: &Game) -> bool {
    !game.art().1.is_empty() || !game.bitmaps().faults.is_empty()
}

/// What the request's own link holds.
pub fn open(service: &Service, _: IgnoredAny) -> Reply<Opening> {
    let (shared, unpacked) = service.shared.as_ref().ok_or_else(no_link)?;
    let mut play = shared.link()?.play;
    for level in play.levels.iter_mut().flatten() {
        *level = Search::TOP_LEVEL.min(*level);
    }
    let (Pack { game, files }, mut notices) = (&unpacked.files.pack, unpacked.notices.clone());
    let source =
        Source { options: play.play.options.clone().into_iter().collect(), ..Source::stored(game) };
    let is_plainer = || source.load(&service.folder).is_ok_and(|game| lacks_art(&game));
    if notices.is_empty() && !files.is_empty() && is_plainer() {
        notices.push(
            "Some of this game's art did not come with it, and plain pieces stand in.".into(),
        );
    }
    Ok(Opening { game: game.clone(), edition: edition(&unpacked.files.pack, &play), play, notices })
}

fn no_link() -> Error {
    Error::Request("this request has no link".into())
}

#[derive(Deserialize)]
pub struct Adopt {
    name: String,
    /// In place of the game's own.
    text: String,
}

/// Copies a link's game to the reader's folder: as one file, or with all that it needs in a new folder.
pub fn adopt(service: &Service, Adopt { name, text }: Adopt) -> Reply<Adopted> {
    let Pack { game, files } = &service.shared.as_ref().ok_or_else(no_link)?.1.files.pack;
    // Among the reader's files, a base that the link lacks could be one of those.
    Source::stored(game).load(&service.folder)?;
    let stem = file_stem(&name)?;
    let ending = if files::is_zillions(game) { files::ZILLIONS } else { "game" };
    if files.len() <= 1 {
        let copy = format!("{stem}.{ending}");
        return Ok(Adopted { version: service.own.write(&copy, &text, None)?, game: copy });
    }
    let version = digest(&text.as_bytes());
    let mut copies = files.clone();
    copies.insert(game.clone(), text.into_bytes());
    service.own.fill_new(stem, &copies)?;
    Ok(Adopted { game: format!("{stem}/{game}"), version })
}
