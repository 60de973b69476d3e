//! The service as WebAssembly. `site/engine.js` is the other side of each import and export.

use std::ffi::OsString;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};

use wasm_bindgen::prelude::wasm_bindgen;

use super::folder::Folder;
use super::{Host, Service, lock};
use crate::Cancel;
use crate::game::file_system::{FileSystem, Metadata, normalised};
use crate::game::files;

/// A phone may not have more.
const STUDY_BYTES: usize = 1 << 28;

// A file is named by its path from the folder, whose own name is empty.
#[wasm_bindgen(js_namespace = gambolHost)]
extern "C" {
    /// Its length and its version; nothing but an empty list for a folder.
    fn stat(name: &str) -> Option<Vec<f64>>;
    fn read(name: &str) -> Option<Vec<u8>>;
    fn list(folder: &str) -> Vec<String>;
    fn write(name: &str, contents: &[u8]);
    fn seed() -> u64;
    fn attend();
    fn panicked(message: &str);
}

/// The page's files, which lie in this folder.
struct Lent(String);

impl Lent {
    fn name(&self, path: &Path) -> io::Result<String> {
        let path = normalised(path);
        let name = path.strip_prefix(&self.0).map_err(|_| io::ErrorKind::NotFound)?;
        Ok(files::slashed(name))
    }
}

impl FileSystem for Lent {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        Ok(match stat(&self.name(path)?).ok_or(io::ErrorKind::NotFound)?[..] {
            [length, version] => {
                Metadata::File { length: length as u64, modified: version as u128 }
            }
            _ => Metadata::Folder,
        })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Cursor::new(read(&self.name(path)?).ok_or(io::ErrorKind::NotFound)?)))
    }

    fn entries(&self, folder: &Path) -> Vec<OsString> {
        self.name(folder).iter().flat_map(|name| list(name)).map(OsString::from).collect()
    }

    fn write(&self, path: &Path, contents: &[u8], replace: bool) -> io::Result<()> {
        if !replace && self.is_taken(path) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        self.name(path).map(|name| write(&name, contents))
    }
}

/// It has one thread, so work that is spawned waits for [`Engine::work`].
#[derive(Default)]
struct Worker(Mutex<Vec<Box<dyn FnOnce() + Send>>>);

impl Host for Worker {
    fn threads(&self) -> usize {
        1
    }

    fn memory(&self) -> usize {
        STUDY_BYTES
    }

    fn seed(&self) -> u64 {
        seed()
    }

    fn spawn(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        lock(&self.0).push(work);
        Ok(())
    }

    fn yield_now(&self) {
        attend();
    }
}

#[wasm_bindgen]
pub struct Engine {
    service: Service,
    worker: Arc<Worker>,
}

#[wasm_bindgen]
impl Engine {
    /// `root` is the path that the page's files are to have.
    #[wasm_bindgen(constructor)]
    pub fn new(root: &str) -> Result<Engine, String> {
        std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
        let folder = Folder::new(Arc::new(Lent(root.into())), Path::new(root));
        let folder = folder.map_err(|error| error.to_string())?.listed_whole();
        let worker = Arc::new(Worker::default());
        Ok(Engine { service: Service::new(worker.clone(), folder), worker })
    }

    /// The request and the reply are JSON. A refusal is thrown, as its message.
    pub fn answer(&self, route: &str, request: &str) -> Result<String, String> {
        let request = serde_json::from_str(request).map_err(|fault| fault.to_string())?;
        self.service.answer(route, request, Cancel::new()).map_err(|refusal| refusal.message)
    }

    /// Does what the requests so far have started.
    pub fn work(&self) {
        let started = std::mem::take(&mut *lock(&self.worker.0));
        started.into_iter().for_each(|work| work());
    }

    /// Each player's wins in so many random games, as `gambol bench` plays them.
    pub fn playouts(&self, game: &str, games: u32, seed: u32) -> Result<Vec<u64>, String> {
        let game = self.service.folder.loader().load_from(&self.service.folder.root, game.as_ref());
        game.and_then(|game| game.start().random_wins(games.into(), seed.into()))
            .map_err(|error| error.to_string())
    }
}
