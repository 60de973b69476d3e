//! A match between two contestants, each the computer at some setting or another program.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::game_log::GameLog;
use super::self_play::{Watch, in_parallel};
use super::uci_engine::UciEngine;
use crate::decision::mix;
use crate::{Agent, Cancel, Error, Position, Search};

#[derive(Clone, Debug, Default)]
pub struct Contestant {
    /// As it was written.
    pub name: String,
    pub command: Option<String>,
    pub variant: Option<String>,
    pub options: Vec<(String, String)>,
    pub level: Option<usize>,
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    pub threads: Option<usize>,
}

pub struct Terms {
    pub start: Position,
    pub variant: String,
    pub games: u64,
    /// For a contestant that has no limit of its own.
    pub time: Duration,
    pub opening: usize,
    pub max_turns: usize,
    pub seed: u64,
    pub threads: usize,
    /// Each game is added to it as it ends.
    pub log: Option<Mutex<GameLog>>,
}

/// A move is late if it takes twice its time and this much more, which a busy machine may add.
const LAG: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Results {
    /// By the side that the first contestant had: its wins, draws, losses and unfinished games.
    pub games: [[u64; 4]; 2],
    /// By contestant.
    pub overruns: [Option<Overrun>; 2],
    /// What ended the match early, if anything went wrong.
    pub failure: Option<Error>,
}

/// A contestant's late moves.
#[derive(Clone, Copy)]
pub struct Overrun {
    pub moves: u64,
    pub longest: Duration,
    pub allowed: Duration,
}

type Player = Box<dyn FnMut(&Position) -> Result<Position, Error>>;

impl Contestant {
    /// The time for a move, unless it is limited by work alone.
    fn allowance(&self, terms: &Terms) -> Option<Duration> {
        let by_work =
            self.nodes.is_some() || self.level.is_some_and(|level| level < Search::TOP_LEVEL);
        self.time.or((!by_work).then_some(terms.time))
    }

    fn seated(&self, terms: &Terms, seed: u64, cancel: &Cancel) -> Result<Player, Error> {
        let time = self.allowance(terms);
        if let Some(command) = &self.command {
            let mut uci_engine = UciEngine::start(
                command,
                self.variant.as_ref().unwrap_or(&terms.variant),
                &self.options,
                cancel,
            )?;
            let limits = time
                .map(|time| format!("movetime {}", time.as_millis().max(1)))
                .into_iter()
                .chain(self.nodes.map(|nodes| format!("nodes {nodes}")));
            let (limit, patience) =
                (limits.collect::<Vec<_>>().join(" "), time.unwrap_or(Duration::from_secs(60)));
            return Ok(Box::new(move |position| uci_engine.play(position, &limit, patience)));
        }
        let search = Search::new()
            .level(self.level.unwrap_or(Search::TOP_LEVEL))
            .threads(self.threads.unwrap_or(1))
            .seed(seed)
            .cancel(cancel);
        let search =
            self.nodes.into_iter().fold(time.into_iter().fold(search, Search::time), Search::nodes);
        let mut agent = Agent::new();
        Ok(Box::new(move |position| {
            agent
                .advise(&search, position)?
                .map_or(Ok(position.clone()), |advice| position.play(advice.best()))
        }))
    }
}

/// Each random opening is played twice, with the sides swapped and the same run of throws.
pub fn play(contestants: [&Contestant; 2], terms: &Terms, watch: &Watch) -> Results {
    let results = Mutex::new(Results::default());
    let record = || results.lock().unwrap_or_else(PoisonError::into_inner);
    let played = in_parallel(terms.games, terms.threads, watch, |game, going_on| {
        let (side, seed) = (game as usize % 2, mix(terms.seed, game / 2));
        let mut opener = Contestant { level: Some(0), ..Contestant::default() }.seated(
            terms,
            seed,
            watch.cancel,
        )?;
        let mut players = [
            contestants[side].seated(terms, mix(seed, 1), watch.cancel)?,
            contestants[1 - side].seated(terms, mix(seed, 2), watch.cancel)?,
        ];
        let mut position = terms.start.after_throws(seed)?;
        for turn in 0..terms.max_turns {
            if !going_on() || !position.is_choice()? {
                break;
            }
            if turn < terms.opening {
                position = opener(&position)?.after_throws(seed)?;
                continue;
            }
            let (mover, clock) = (position.mover(), Instant::now());
            position = players[mover](&position)?;
            let (contestant, taken) = (side ^ mover, clock.elapsed());
            position = position.after_throws(seed)?;
            let allowance = contestants[contestant].allowance(terms);
            if let Some(allowed) = allowance.filter(|&allowed| taken > 2 * allowed + LAG) {
                let late = &mut record().overruns[contestant];
                let (moves, longest) =
                    late.map_or((1, taken), |late| (late.moves + 1, late.longest.max(taken)));
                *late = Some(Overrun { moves, longest, allowed });
            }
        }
        if !going_on() {
            return Ok(());
        }
        let column = match position.ending()?.map(|ending| ending.winner) {
            Some(Some(winner)) => {
                if winner == side {
                    0
                } else {
                    2
                }
            }
            Some(None) => 1,
            None => 3,
        };
        record().games[side][column] += 1;
        let names = [side, 1 - side].map(|contestant| contestants[contestant].name.as_str());
        terms.log.iter().try_for_each(|log| {
            log.lock().unwrap_or_else(PoisonError::into_inner).add(&position, game + 1, names)
        })
    });
    Results {
        failure: played.err().filter(|_| !watch.cancel.is_cancelled()),
        ..results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
