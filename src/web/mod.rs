//! Answers the browser board's requests, for `gambol serve` and in the browser's own worker. It keeps
//! no game of its own: each request names the rules and the moves, so the page can be reloaded and
//! the service restarted at any time.

mod arrange;
mod cache;
mod debugging;
mod exhibit;
mod explain;
mod exports;
mod folder;
mod jobs;
mod language;
mod refusal;
mod replies;
mod scenery;
mod scenes;
#[cfg(feature = "serve")]
pub mod server;
mod session;
mod settings;
mod sharing;
mod steps;
mod testing;
mod think;
mod uploads;
mod view;
#[cfg(feature = "wasm")]
mod worker;
mod workshop;

use std::io;
use std::sync::Arc;

use http::StatusCode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Cancel;
use folder::Folder;
use refusal::Refusal;
use sharing::unpacking::{Packs, Shared, Unpacked};
use sharing::vetting;

/// What differs between a machine and a browser, besides files.
trait Host: Send + Sync {
    fn threads(&self) -> usize;

    /// The most that one study may take, in bytes.
    fn memory(&self) -> usize;

    /// Another one each time.
    fn seed(&self) -> u64;

    /// Starts work that goes on after its request has been answered.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()>;

    /// Such work calls this often, so that a host with one thread can answer requests meanwhile.
    fn yield_now(&self) {}
}

/// Each request has a clone.
#[derive(Clone)]
struct Service {
    host: Arc<dyn Host>,
    /// The user's files.
    own: Arc<Folder>,
    /// Those that the request is about: the same, or else those of `shared`.
    folder: Arc<Folder>,
    shared: Option<(Shared, Arc<Unpacked>)>,
    packs: Arc<Packs>,
    cache: Arc<cache::Cache>,
    thinkers: Arc<think::Thinkers>,
    jobs: Arc<jobs::Jobs>,
    /// Nobody is waiting for the answer any more.
    cancel: Cancel,
}

type Reply<T> = Result<T, Refusal>;

impl Service {
    fn new(host: Arc<dyn Host>, folder: Folder) -> Self {
        let (own, (shared, packs, cache, thinkers, jobs, cancel)) =
            (Arc::new(folder), Default::default());
        Service {
            host,
            folder: Arc::clone(&own),
            own,
            shared,
            packs,
            cache,
            thinkers,
            jobs,
            cancel,
        }
    }

    /// The reply is JSON.
    fn answer(&self, route: &str, mut request: Value, cancel: Cancel) -> Reply<String> {
        let mut service = Service { cancel, ..self.clone() };
        if let Some(shared) = request.get_mut("shared").map(Value::take) {
            let shared: Shared = serde_json::from_value(shared).map_err(Refusal::invalid)?;
            let unpacked = self.packs.open(&shared)?;
            (service.folder, service.shared) =
                (Arc::clone(&unpacked.folder), Some((shared, unpacked)));
        }
        let reply = service.route(route, request).map_err(|it| service.folder.refusal(it));
        let is_strangers = matches!(service.shared, Some((Shared::Link(_), _)));
        let is_shown = !["watch", "export", "gather", "share"].contains(&route);
        let words = reply.as_ref().unwrap_or_else(|refusal| &refusal.message);
        if is_strangers && is_shown && !vetting::is_quick_to_show(words) {
            return Err(Refusal::invalid(
                "This link's game has so much text or so many pictures that showing them could freeze the page. Ask for the game as a page.",
            ));
        }
        reply
    }

    fn route(&self, route: &str, request: Value) -> Reply<String> {
        match route {
            "gallery" => self.run(workshop::gallery, request),
            "files" => self.run(workshop::files, request),
            "watch" => self.run(workshop::watch, request),
            "check" => self.run(workshop::check, request),
            "save" => self.run(workshop::save, request),
            "create" => self.run(workshop::create, request),
            "highlight" => self.run(language::highlight, request),
            "complete" => self.run(language::complete, request),
            "hover" => self.run(language::hover, request),
            "format" => self.run(language::format, request),
            "evaluate" => self.run(debugging::evaluate, request),
            "why" => self.run(debugging::why, request),
            "test" => self.run(testing::test, request),
            "accept" => self.run(testing::accept, request),
            "add-scenario" => self.run(testing::add_scenario, request),
            "mend-scenario" => self.run(testing::mend_scenario, request),
            "options" => self.run(explain::options, request),
            "portrait" => self.run(explain::portrait, request),
            "objection" => self.run(explain::objection, request),
            "threats" => self.run(explain::threats, request),
            "view" => self.run(view::view, request),
            "arrange" => self.run(arrange::arrange, request),
            "export" => self.run(exports::export, request),
            "resume" => self.run(uploads::resume, request),
            "share" => self.run(sharing::share, request),
            "open-link" => self.run(sharing::open, request),
            "adopt" => self.run(sharing::adopt, request),
            "gather" => self.run(sharing::gather, request),
            "think" => self.run(think::think, request),
            "assess" => self.run(think::assess, request),
            "start-job" => self.run(jobs::start, request),
            "poll-job" => self.run(jobs::poll, request),
            _ => Err(Refusal::new(StatusCode::NOT_FOUND, "there is no such route")),
        }
    }

    fn run<Request: DeserializeOwned, T: Serialize>(
        &self,
        handler: fn(&Service, Request) -> Reply<T>,
        request: Value,
    ) -> Reply<String> {
        let reply = handler(self, serde_json::from_value(request).map_err(Refusal::invalid)?)?;
        serde_json::to_string(&reply)
            .map_err(|fault| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, fault))
    }
}

/// Whatever the service's locks guard is whole between any two statements, so a panic spoils nothing.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
