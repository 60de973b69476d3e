//! The computer's moves, hints and judgements, and throws.

use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use http::StatusCode;
use serde::Deserialize;

use super::refusal::Refusal;
use super::replies::{Advice, Assessment, Hint};
use super::session::{Moment, Session};
use super::{Reply, Service};
use crate::bits::{Bits, CellSet};
use crate::decision::Part;
use crate::game::part_squares;
use crate::guide::{self, Chances, Tense, Turn};
use crate::text::listed;
use crate::{Agent, Error, Move, Search};

const MOST_AT_ONCE: usize = 4;
/// A level is a number of positions, which in a slow game could take any time.
const LONGEST: Duration = Duration::from_secs(5);
/// A lower level looks at too little to say how a game stands.
const LEAST_TO_JUDGE: usize = 3;

/// What an agent has learnt serves its next move.
#[derive(Default)]
pub struct Thinkers([Mutex<Agent>; MOST_AT_ONCE]);

impl Thinkers {
    fn first_free(&self) -> Reply<MutexGuard<'_, Agent>> {
        let free = self.0.iter().find_map(|agent| match agent.try_lock() {
            Ok(agent) => Some(agent),
            Err(TryLockError::Poisoned(spoilt)) => {
                let mut fresh = spoilt.into_inner();
                *fresh = Agent::new();
                agent.clear_poison();
                Some(fresh)
            }
            Err(TryLockError::WouldBlock) => None,
        });
        free.ok_or_else(|| {
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the computer is busy with other games")
        })
    }
}

#[derive(Deserialize)]
pub struct Request {
    table: Session,
    level: usize,
    #[serde(default)]
    is_hint: bool,
}

/// One that ends once nobody is waiting for it.
fn search(service: &Service) -> Search {
    Search::new().cancel(&service.cancel).threads(service.host.threads())
}

/// Each side's chances in one position of a game that is being reviewed.
pub fn assess(service: &Service, Moment { table }: Moment) -> Reply<Assessment> {
    let (agent, replay) = (&mut *service.thinkers.first_free()?, table.replay(service)?);
    let share = |throws| Chances::search(search(service), throws);
    let (chances, advice) = replay.opened.chances().assess((agent, &share), replay.position())?;
    Ok(Assessment { chances, best: advice.map(|advice| advice.best().to_string()) })
}

pub fn think(service: &Service, request: Request) -> Reply<Advice> {
    let (agent, replay) = (&mut *service.thinkers.first_free()?, request.table.replay(service)?);
    let (position, over) = (replay.position(), || Refusal::invalid("the game is over"));
    let mut search = search(service).level(request.level).seed(service.host.seed());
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
