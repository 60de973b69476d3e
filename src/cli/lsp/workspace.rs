//! The files that are open in the editor, and those round them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use lsp_types::Uri;

use super::uri;
use crate::analysis::{Analysis, Document, Report};
use crate::game::files;
use crate::{Loader, text};

/// No more of a folder is searched for variants, so that opening a whole disk does not stall a rename.
const SEARCHED_ENTRIES: usize = 100_000;

#[derive(Default)]
pub struct Workspace {
    pub roots: Vec<PathBuf>,
    /// By URI.
    pub open: BTreeMap<String, Open>,
}

pub struct Open {
    pub uri: Uri,
    /// Its path, or for a file that has none yet, one at the top of the workspace.
    pub name: String,
    pub version: i32,
    pub text: Arc<str>,
    /// None when the text has changed since.
    pub analysis: Option<Arc<Analysis>>,
    /// What the client has been told of that analysis, if anything.
    pub reports: Option<Vec<Report>>,
}

impl Open {
    fn identity(&self) -> String {
        files::DISK.identity(Path::new(&self.name))
    }
}

impl Workspace {
    pub fn open(&mut self, uri: Uri, version: i32, text: &str) {
        let path = uri::path(&uri).unwrap_or_else(|| {
            let name = format!("{}.game", text::slug(uri.as_str(), 200));
            self.roots.first().cloned().unwrap_or_default().join(name)
        });
        if !files::is_zillions(&path) {
            let (name, text) = (path.to_string_lossy().into(), text.into());
            let open = Open { uri, name, version, text, analysis: None, reports: None };
            self.open.insert(open.uri.to_string(), open);
        }
    }

    pub fn loader(&self) -> Loader {
        Loader::new()
            .with_unsaved(self.open.values().map(|it| (it.identity(), it.text.clone())).collect())
    }

    /// Of an open file, with its bases as they are now.
    pub fn analysis(&mut self, uri: &str) -> Option<Arc<Analysis>> {
        let loader = self.loader();
        let open = self.open.get_mut(uri)?;
        if !open.analysis.as_ref().is_some_and(|analysis| analysis.is_current(&loader)) {
            open.analysis = Some(Arc::new(Analysis::new(&open.name, &open.text, &loader)));
            open.reports = None;
        }
        open.analysis.clone()
    }

    pub fn opened(&self, document: &Document) -> Option<&Open> {
        let by_name =
            self.open.values().find(|it| it.name == document.name && !document.is_built_in);
        by_name.or_else(|| self.open.values().find(|it| it.identity() == document.identity))
    }

    pub fn uri(&self, document: &Document) -> Option<Uri> {
        match self.opened(document) {
            Some(open) => Some(open.uri.clone()),
            None if document.is_built_in => uri::of_path(&copy_of_built_in(document)?),
            None => uri::of_path(Path::new(&document.identity)),
        }
    }

    /// The games that use a library; none for a file that is a game itself.
    pub fn users(&self, library: &Analysis) -> Vec<Analysis> {
        let mut games = if library.is_game() { Vec::new() } else { self.relatives(library) };
        let is_it = |it: &Document| it.identity == library.document().identity;
        games.retain(|game| game.is_game() && game.documents().any(is_it));
        games
    }

    /// The games that may build on the same files as this one, going by the names that they mention.
    pub fn relatives(&self, analysis: &Analysis) -> Vec<Analysis> {
        let stems = |analysis: &Analysis| {
            let own = analysis.documents().filter(|document| !document.is_built_in);
            let stem =
                |it: &Document| Some(Path::new(&it.name).file_stem()?.to_str()?.to_lowercase());
            own.filter_map(stem).collect::<Vec<_>>()
        };
        let (loader, mut rest, mut found) = (self.loader(), self.rule_files(analysis), Vec::new());
        let mut wanted = stems(analysis);
        rest.remove(&analysis.document().identity);
        while let Some(stem) = wanted.pop() {
            rest.retain(|_, (name, text)| {
                let is_quoted = |line: &str| {
                    let line = line.to_lowercase();
                    line.contains(&stem) && (line.contains("extends") || line.contains("use"))
                };
                let relative =
                    text.lines().any(is_quoted).then(|| Analysis::new(name, text, &loader));
                let is_left = relative.is_none();
                wanted.extend(relative.iter().flat_map(stems));
                found.extend(relative);
                is_left
            });
        }
        found
    }

    /// By identity, the name and text of each that is open, in the workspace, or beside one of a game's files.
    fn rule_files(&self, analysis: &Analysis) -> BTreeMap<String, (String, Arc<str>)> {
        let own = analysis.documents().filter(|document| !document.is_built_in);
        let folders: BTreeSet<&Path> =
            own.map(|it| files::folder_of(Path::new(&it.name))).collect();
        let beside =
            folders.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|it| it.path());
        let within =
            self.roots.iter().flat_map(|it| files::walk(it).take(SEARCHED_ENTRIES).flatten());
        let paths: BTreeSet<PathBuf> = beside
            .chain(within)
            .filter(|it| files::has_ending(it, "game") && it.is_file())
            .collect();
        let read = |path: PathBuf| {
            let text = files::DISK.read_verbatim(&path).ok()?.into();
            Some((files::DISK.identity(&path), (path.to_string_lossy().into(), text)))
        };
        let open = self.open.values().map(|it| (it.identity(), (it.name.clone(), it.text.clone())));
        paths.into_iter().filter_map(read).chain(open).collect()
    }
}

/// Where the copies of built-in games are kept.
pub fn built_in_folder() -> Option<PathBuf> {
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
    let cache = (named("XDG_CACHE_HOME").or_else(|| named("LOCALAPPDATA")))
        .or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(cache.join("gambol").join("built-in"))
}

/// A read-only file with a built-in game's text, for an editor to show.
fn copy_of_built_in(document: &Document) -> Option<PathBuf> {
    let folder = built_in_folder()?.join(text::digest(&*document.text));
    let path = folder.join(&document.name);
    if !fs::read_to_string(&path).is_ok_and(|text| *text == *document.text) {
        fs::create_dir_all(&folder).ok()?;
        files::DISK.write_atomically(&path, &document.text, true).ok()?;
        let mut permissions = path.metadata().ok()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).ok()?;
    }
    Some(path)
}
