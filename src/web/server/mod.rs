//! Serves the browser board from this machine, with the rule files of one folder.

mod guard;

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::extract::rejection::JsonRejection;
use axum::extract::{self, DefaultBodyLimit, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::Value;

use super::folder::Folder;
use super::refusal::Refusal;
use super::replies::Failure;
use super::{Host, Reply, Service, session};
use crate::game::file_system::Disk;
use crate::game::{Origin, cores};
use crate::{Cancel, Error, Position, limits};

/// A rule file may double in size as JSON.
const REQUEST_BYTES: usize = 3 * limits::FILE_BYTES;
const WORKERS: usize = 32;
const STUDY_BYTES: usize = 1 << 30;

/// The name and text of each of the page's files. `build.rs` lists them.
const PAGE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
const MEDIA_TYPES: [(&str, &str); 4] = [
    (".html", "text/html"),
    (".css", "text/css"),
    (".js", "text/javascript"),
    (".svg", "image/svg+xml"),
];

struct Machine;

impl Host for Machine {
    fn threads(&self) -> usize {
        cores()
    }

    fn memory(&self) -> usize {
        STUDY_BYTES
    }

    fn seed(&self) -> u64 {
        RandomState::new().hash_one(0)
    }

    fn spawn(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(work).map(drop)
    }
}

/// A server that has its port, and is not yet answering.
pub struct Listening {
    listener: TcpListener,
    port: u16,
    service: Service,
}

impl Listening {
    /// Port 0 is any that is free.
    pub fn new(folder: &Path, port: u16) -> Result<Self, Error> {
        let folder = Folder::new(Arc::new(Disk), folder)?;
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
        Ok(Listening { listener, port, service: Service::new(Arc::new(Machine), folder) })
    }

    pub fn folder(&self) -> &Path {
        &self.service.folder.root
    }

    /// The address of the gallery, or of a game; with `play`, in place of any that the page has kept.
    pub fn url(&self, game: Option<&Origin>, play: Option<&Position>) -> Result<String, Error> {
        let home = format!("http://127.0.0.1:{}/", self.port);
        let Some(game) = game else { return Ok(home) };
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("game", &self.service.folder.name_of(game)?);
        let play = play.map(|position| serde_json::to_string(&session::play(position)));
        query.extend_pairs(play.map(|json| ("play", json.expect("a play is only strings"))));
        Ok(format!("{home}#{}", query.finish()))
    }

    /// Answers requests until the program is ended.
    pub fn run(self) -> Result<(), Error> {
        let app = Router::new()
            .route("/api/{route}", post(answer))
            .fallback(get(asset))
            .layer(DefaultBodyLimit::max(REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(self.port, guard::guard))
            .with_state(self.service);
        let serve =
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, app).await };
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(WORKERS)
            .thread_stack_size(limits::STACK_BYTES)
            .build()
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(|error| Error::Request(format!("the server has stopped: {error}")))
    }
}

/// Ends a search once nobody is waiting for it.
struct Interest(Cancel);

impl Drop for Interest {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Each request has a thread of its own, so that none waits for another.
async fn answer(
    State(service): State<Service>,
    extract::Path(route): extract::Path<String>,
    request: Result<Json<Value>, JsonRejection>,
) -> Reply<Response> {
    let Json(request) = request.map_err(|fault| Refusal::new(fault.status(), fault.body_text()))?;
    let interest = Interest(Cancel::new());
    let cancel = interest.0.clone();
    let reply = tokio::task::spawn_blocking(move || service.answer(&route, request, cancel)).await;
    let json = reply.map_err(|fault| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, fault))??;
    Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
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

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(Failure { error: self.message })).into_response()
    }
}
