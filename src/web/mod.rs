//! The server behind the browser board. It keeps no game of its own: each request names the rules
//! and the moves, so the page can be reloaded and the server restarted at any time.

mod arrange;
mod cache;
mod debugging;
mod exhibit;
mod explain;
mod exports;
mod folder;
mod guard;
mod jobs;
mod language;
mod refusal;
mod replies;
mod scenery;
mod scenes;
mod session;
mod settings;
mod steps;
mod testing;
mod think;
mod uploads;
mod view;
mod workshop;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::game::Origin;
use crate::{Error, Position, limits};
use folder::Folder;
use refusal::Refusal;

/// A rule file may double in size as JSON.
const REQUEST_BYTES: usize = 3 * limits::FILE_BYTES;
const WORKERS: usize = 32;

/// The name and text of each of the page's files. `build.rs` lists them.
const PAGE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
const MEDIA_TYPES: [(&str, &str); 4] = [
    (".html", "text/html"),
    (".css", "text/css"),
    (".js", "text/javascript"),
    (".svg", "image/svg+xml"),
];

struct Server {
    folder: Folder,
    cache: cache::Cache,
    thinkers: think::Thinkers,
    jobs: jobs::Jobs,
}

type Reply<T> = Result<T, Refusal>;

/// A server that has its port, and is not yet answering.
pub struct Listening {
    listener: TcpListener,
    port: u16,
    server: Server,
}

impl Listening {
    /// Port 0 is any that is free.
    pub fn new(folder: &Path, port: u16) -> Result<Self, Error> {
        let folder = Folder::new(Arc::new(crate::game::file_system::Disk), folder)?;
        let failure = |error: io::Error| {
            let cause = match error.kind() {
                io::ErrorKind::AddrInUse => {
                    "another program is using it, perhaps another `gambol serve`".into()
                }
                _ => error.to_string(),
            };
            Error::Request(format!(
                "cannot listen on port {port}: {cause}. Choose another with `--port`, or any free one with `--port 0`"
            ))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failure)?;
        listener.set_nonblocking(true).map_err(failure)?;
        let port = listener.local_addr().map_err(failure)?.port();
        let server = Server {
            folder,
            cache: Default::default(),
            thinkers: Default::default(),
            jobs: Default::default(),
        };
        Ok(Listening { listener, port, server })
    }

    pub fn folder(&self) -> &Path {
        &self.server.folder.root
    }

    /// The address of the gallery, or of a game; with `play`, in place of any that the page has kept.
    pub fn url(&self, game: Option<&Origin>, play: Option<&Position>) -> Result<String, Error> {
        let home = format!("http://127.0.0.1:{}/", self.port);
        let Some(game) = game else { return Ok(home) };
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("game", &self.server.folder.name_of(game)?);
        let play = play.map(|position| serde_json::to_string(&session::play(position)));
        query.extend_pairs(play.map(|json| ("play", json.expect("a play is only strings"))));
        Ok(format!("{home}#{}", query.finish()))
    }

    /// Answers requests until the program is ended.
    pub fn run(self) -> Result<(), Error> {
        let app = routes()
            .layer(DefaultBodyLimit::max(REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(self.port, guard::guard))
            .with_state(Arc::new(self.server));
        let serve =
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, app).await };
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(WORKERS)
            .thread_stack_size(crate::limits::STACK_BYTES)
            .build()
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(|error| Error::Request(format!("the server has stopped: {error}")))
    }
}

fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/gallery", answered_by(workshop::gallery))
        .route("/api/watch", answered_by(workshop::watch))
        .route("/api/check", answered_by(workshop::check))
        .route("/api/save", answered_by(workshop::save))
        .route("/api/create", answered_by(workshop::create))
        .route("/api/highlight", answered_by(language::highlight))
        .route("/api/complete", answered_by(language::complete))
        .route("/api/hover", answered_by(language::hover))
        .route("/api/format", answered_by(language::format))
        .route("/api/evaluate", answered_by(debugging::evaluate))
        .route("/api/why", answered_by(debugging::why))
        .route("/api/test", answered_by(testing::test))
        .route("/api/accept", answered_by(testing::accept))
        .route("/api/add-scenario", answered_by(testing::add_scenario))
        .route("/api/mend-scenario", answered_by(testing::mend_scenario))
        .route("/api/options", answered_by(explain::options))
        .route("/api/portrait", answered_by(explain::portrait))
        .route("/api/objection", answered_by(explain::objection))
        .route("/api/threats", answered_by(explain::threats))
        .route("/api/view", answered_by(view::view))
        .route("/api/arrange", answered_by(arrange::arrange))
        .route("/api/export", answered_by(exports::export))
        .route("/api/resume", answered_by(uploads::resume))
        .route("/api/think", post(think::think))
        .route("/api/assess", post(think::assess))
        .route("/api/start-job", answered_by(jobs::start))
        .route("/api/poll-job", answered_by(jobs::poll))
        .fallback(get(asset))
}

fn answered_by<Request: DeserializeOwned + Send + 'static, T: Serialize + Send + 'static>(
    handler: fn(&Server, Request) -> Reply<T>,
) -> MethodRouter<Arc<Server>> {
    post(move |State(server), request| answer(server, request, handler))
}

/// Runs `handler` on a thread of its own, so that no request waits for another.
async fn answer<Request: Send + 'static, T: Send + 'static>(
    server: Arc<Server>,
    request: Result<Json<Request>, JsonRejection>,
    handler: impl FnOnce(&Server, Request) -> Reply<T> + Send + 'static,
) -> Reply<Json<T>> {
    let Json(request) = request.map_err(|fault| Refusal::new(fault.status(), fault.body_text()))?;
    let work = move || handler(&server, request).map_err(|refusal| server.folder.refusal(refusal));
    let reply = tokio::task::spawn_blocking(work).await;
    reply.map_err(|fault| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, fault))?.map(Json)
}

async fn asset(uri: Uri) -> Response {
    let name = match uri.path() {
        "/" => "index.html",
        path => path.trim_start_matches('/'),
    };
    let sheet = ("sheet.css", crate::render::svg::sheet::STYLE);
    let file = PAGE.iter().copied().chain([sheet]).find(|&(known, _)| known == name);
    let media = MEDIA_TYPES.into_iter().find(|(ending, _)| name.ends_with(ending));
    match file.zip(media) {
        Some(((_, text), (_, media))) => ([(header::CONTENT_TYPE, media)], text).into_response(),
        None => Refusal::new(StatusCode::NOT_FOUND, "there is no such page").into_response(),
    }
}

/// Whatever the server's locks guard is whole between any two statements, so a panic spoils nothing.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
