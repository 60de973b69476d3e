//! The computer's moves, hints and judgements, and throws.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use serde::Deserialize;
use tokio::sync::Semaphore;

use super::refusal::Refusal;
use super::replies::{Advice, Assessment, Hint};
use super::session::{Moment, Session};
use super::{Reply, Server, answer, lock};
use crate::bits::{Bits, CellSet};
use crate::decision::Part;
use crate::game::part_squares;
use crate::guide::{self, Chances, Tense, Turn};
use crate::text::listed;
use crate::{Agent, Cancel, Error, Move, Search};

const MOST_AT_ONCE: usize = 4;
/// A level is a number of positions, which in a slow game could take any time.
const LONGEST: Duration = Duration::from_secs(5);
/// A lower level looks at too little to say how a game stands.
const LEAST_TO_JUDGE: usize = 3;

pub struct Thinkers {
    places: Semaphore,
    /// The last to have searched. What it has learnt serves the next move.
    resting: Mutex<Agent>,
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
    #[serde(default)]
    is_hint: bool,
}

/// Ends a search once nobody is waiting for it.
struct Interest(Cancel);

impl Drop for Interest {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub async fn think(
    State(server): State<Arc<Server>>,
    request: Result<Json<Request>, JsonRejection>,
) -> Reply<Json<Advice>> {
    with_agent(server, request, advise).await
}

/// Each side's chances in one position of a game that is being reviewed.
pub async fn assess(
    State(server): State<Arc<Server>>,
    request: Result<Json<Moment>, JsonRejection>,
) -> Reply<Json<Assessment>> {
    with_agent(server, request, |server, Moment { table }, agent, search| {
        let replay = table.replay(server)?;
        let share = |throws| Chances::search(search.clone(), throws);
        let (chances, advice) =
            replay.opened.chances().assess((agent, &share), replay.position())?;
        Ok(Assessment { chances, best: advice.map(|advice| advice.best().to_string()) })
    })
    .await
}

/// Gives `work` an agent, and a search that ends once nobody is waiting for it.
async fn with_agent<R: Send + 'static, T: Send + 'static>(
    server: Arc<Server>,
    request: Result<Json<R>, JsonRejection>,
    work: fn(&Server, R, &mut Agent, Search) -> Reply<T>,
) -> Reply<Json<T>> {
    let interest = Interest(Cancel::new());
    let search = Search::new().cancel(&interest.0);
    let seated = move |server: &Server, request| {
        let busy = |_| {
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the computer is busy with other games")
        };
        let _place = server.thinkers.places.try_acquire().map_err(busy)?;
        let mut agent = std::mem::take(&mut *lock(&server.thinkers.resting));
        let reply = work(server, request, &mut agent, search)?;
        *lock(&server.thinkers.resting) = agent;
        Ok(reply)
    };
    answer(server, request, seated).await
}

fn advise(server: &Server, request: Request, agent: &mut Agent, search: Search) -> Reply<Advice> {
    let replay = request.table.replay(server)?;
    let (position, over) = (replay.position(), || Refusal::invalid("the game is over"));
    let mut search = search.level(request.level).seed(RandomState::new().hash_one(0));
    if request.level < Search::TOP_LEVEL {
        search = search.time(LONGEST);
    }
    let (best, advice, hint) = if request.is_hint {
        let turn = Turn::new(position, &request.table.begun)?;
        let (best, advice) =
            guide::hint(&turn, (agent, &search), replay.opened.chances())?.ok_or_else(over)?;
        let hint = next_step(&turn, &best)?;
        (best, advice, Some(hint))
    } else {
        let advice = agent.advise(&search, position)?.ok_or_else(over)?;
        (advice.best().clone(), Some(advice), None)
    };
    let judged = advice.as_ref().filter(|_| request.level >= LEAST_TO_JUDGE);
    Ok(Advice {
        best: best.to_string(),
        outlook: judged.and_then(|advice| replay.opened.chances().words(position, advice)),
        line: advice.iter().flat_map(|advice| advice.line()).map(Move::to_string).collect(),
        hint,
    })
}

fn next_step(turn: &Turn, best: &Move) -> Result<Hint, Error> {
    let (equipment, board) = (turn.equipment(), &turn.equipment().board);
    let Some(part) = best.parts.get(turn.taken) else {
        let words = if turn.taken == 0 { "pass" } else { "end the turn" };
        return Ok(Hint { key: best.to_string(), words: words.into(), squares: Vec::new() });
    };
    let key = guide::key(equipment, part);
    let (left, reached) = part_squares(equipment, std::slice::from_ref(part));
    let (words, squares) = match part {
        Part::Travel { .. } if !turn.hops.is_empty() => match turn.rest_of(part).first() {
            Some(hop) => {
                (format!("go on to {}", board.name(hop.to)), CellSet::of([hop.from, hop.to]))
            }
            None => ("stop here".into(), reached),
        },
        Part::Become(kind) => (format!("choose the {}", equipment.kinds[*kind].name), reached),
        Part::Word(word) if &**word == "pass" => ("pass".into(), reached),
        Part::Word(word) => (format!("choose “{word}”"), reached),
        Part::Travel { .. } | Part::Place(_) | Part::Pick(..) => {
            let seen = (turn.position.mover(), board.cells);
            let phrases = guide::account(equipment, seen, &turn.sequel(best)?, Tense::Imperative);
            (listed(phrases, "and"), left | reached)
        }
    };
    Ok(Hint { key, words, squares: board.names(squares) })
}
