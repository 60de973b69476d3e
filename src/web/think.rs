//! The computer's moves and hints.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use serde::Deserialize;
use tokio::sync::Semaphore;

use super::refusal::Refusal;
use super::replies::Advice;
use super::session::Session;
use super::{Reply, Server, answer, lock};
use crate::search::Agent;
use crate::{Move, Search};

const MOST_AT_ONCE: usize = 4;
/// A level is a number of positions, which in a slow game could take any time.
const LONGEST: std::time::Duration = std::time::Duration::from_secs(5);

pub struct Thinkers {
    places: Semaphore,
    /// The last to have searched, with the stamp of its game. What it has learnt serves the next move.
    resting: Mutex<Option<(String, Agent)>>,
}

impl Default for Thinkers {
    fn default() -> Self {
        Thinkers { places: Semaphore::new(MOST_AT_ONCE), resting: Mutex::default() }
    }
}

#[derive(Deserialize)]
pub struct Request {
    table: Session,
    level: usize,
}

/// Ends a search once nobody is waiting for it.
struct Interest(Arc<AtomicBool>);

impl Drop for Interest {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub async fn think(
    State(server): State<Arc<Server>>,
    request: Result<Json<Request>, JsonRejection>,
) -> Reply<Json<Advice>> {
    let interest = Interest(Arc::default());
    let stop = Arc::clone(&interest.0);
    answer(server, request, move |server, request| search(server, &request, stop)).await
}

fn search(server: &Server, request: &Request, stop: Arc<AtomicBool>) -> Reply<Advice> {
    let busy =
        |_| Refusal::new(StatusCode::TOO_MANY_REQUESTS, "the computer is busy with other games");
    let _place = server.thinkers.places.try_acquire().map_err(busy)?;
    let replay = request.table.replay(server)?;
    let mut search = Search::new().level(request.level).seed(RandomState::new().hash_one(0));
    if request.level < Search::TOP_LEVEL {
        search = search.time(LONGEST);
    }
    search.stop = Some(stop);
    let resting =
        lock(&server.thinkers.resting).take_if(|(stamp, _)| *stamp == replay.opened.stamp);
    let (stamp, mut agent) =
        resting.unwrap_or_else(|| (replay.opened.stamp.clone(), Agent::new(&replay.opened.game)));
    let advice = agent
        .advise(&search, replay.position())?
        .ok_or_else(|| Refusal::invalid("the game is over"))?;
    *lock(&server.thinkers.resting) = Some((stamp, agent));
    let rules = replay.opened.game.rules();
    let (left, reached) = advice.best().squares(rules);
    Ok(Advice {
        best: advice.best().to_string(),
        score: advice.score().to_string(),
        line: advice.line().iter().map(Move::to_string).collect(),
        squares: rules.board.names(left | reached),
    })
}
