//! One search: the words of `go`, and the `info` and `bestmove` that answer them.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use super::refusal;
use super::setup::{Setup, read_move};
use crate::cli::output::Output;
use crate::decision::{Ending, Judging, Rng, turns};
use crate::equipment::Role;
use crate::text::{excerpt, printable};
use crate::{Advice, Agent, Cancel, Error, Move, Notation, Outcome, Position, Score, Search};

/// Kept back from a clock, for the messages to pass.
const LAG: Duration = Duration::from_millis(20);
const FOR_EVER: Duration = Duration::from_secs(1 << 28);
const DEEPEST: u64 = 1000;
/// `mate 0` means a loss, and the protocol has no word for a game that the player to move has won.
const WON: &str = "cp 32000";

/// The words that end the list of `searchmoves`.
const KEYWORDS: [&str; 11] = [
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
];

pub struct Go {
    position: Position,
    search: Search,
    listed: Vec<String>,
    notation: Notation,
    names_reply: bool,
    seeks_mate: bool,
}

impl Go {
    /// `words` follow `go`.
    pub fn read(setup: &Setup, words: &[&str], stop: &Cancel) -> Result<Go, Error> {
        let position = setup.position()?.clone();
        let limit = |name: &str| {
            words.windows(2).find(|pair| pair[0] == name).map(|pair| number(pair[1])).transpose()
        };
        let time = |name: &str| {
            limit(name).map(|limit| limit.map(|millis| Duration::from_millis(millis).min(FOR_EVER)))
        };
        let [clock, increment] =
            if position.mover() == 0 { ["wtime", "winc"] } else { ["btime", "binc"] }.map(time);
        let increment = increment?.unwrap_or_default();
        let turns = limit("movestogo")?.filter(|&left| left > 0).unwrap_or(25).min(100) as u32;
        let by_clock = clock?
            .map(|left| (left / turns + increment * 3 / 4).min(left * 3 / 4).saturating_sub(LAG));
        let is_endless = words.contains(&"infinite") || words.contains(&"ponder");
        let allowed = time("movetime")?.into_iter().chain(by_clock).min();
        let allowed = if is_endless { Some(FOR_EVER) } else { allowed };
        let mut search = allowed.into_iter().fold(setup.search.clone(), Search::time).cancel(stop);
        search = limit("nodes")?.into_iter().fold(search, Search::nodes);
        let mate =
            limit("mate")?.filter(|&moves| moves > 0).map(|moves| 2 * moves.min(DEEPEST) - 1);
        let depth = limit("depth")?.into_iter().chain(mate).min();
        search = depth.map(|it| it.min(DEEPEST) as u32).into_iter().fold(search, Search::depth);
        if mate.is_some() {
            search = search.full_width();
        }
        if position.is_chance() {
            // With the usual fixed seed, every game would have the same dice.
            search = search.seed(RandomState::new().hash_one(0));
        }
        let listed = words.iter().skip_while(|&&word| word != "searchmoves").skip(1);
        let listed = listed.take_while(|word| !KEYWORDS.contains(word));
        Ok(Go {
            position,
            search,
            listed: listed.map(|&text| text.into()).collect(),
            notation: setup.notation(),
            names_reply: setup.may_ponder,
            seeks_mate: mate.is_some(),
        })
    }

    /// Prints its progress, and returns its last lines.
    pub fn answer(&self, agent: &mut Agent) -> Result<String, Error> {
        if let Some(ending) = self.position.ending()? {
            return self.after_the_end(agent, ending);
        }
        if self.seeks_mate {
            // What a selective search has left in the table could hide a mate.
            *agent = Agent::new();
        }
        let (position, notation, clock) = (self.position.clone(), self.notation, Instant::now());
        let report = move |advice: &Advice| {
            info(&position, advice, notation, clock.elapsed()).iter().for_each(|text| tell(text));
        };
        let search = self.search.clone().among(&self.listed_in(&self.position)?).progress(report);
        let advice = agent.advise(&search, &self.position)?.ok_or_else(|| refusal("no move"))?;
        let info = match advice.best().is_throw() {
            true => "info string chance is to move, and this throw was drawn at random".into(),
            false => info(&self.position, &advice, notation, clock.elapsed())?,
        };
        let named = &advice.line()[..advice.line().len().min(1 + usize::from(self.names_reply))];
        let moves = self.position.write_line(named, notation)?;
        Ok(format!("{info}\nbestmove {}", moves.join(" ponder ")))
    }

    /// The legal moves of `searchmoves`. It complains of the others, and fails if there are only those.
    fn listed_in(&self, position: &Position) -> Result<Vec<Move>, Error> {
        let mut legal = Vec::new();
        for text in &self.listed {
            match read_move(position, text, self.notation) {
                Ok(listed) => legal.push(listed),
                Err(error) => tell(&super::complaint(&error)),
            }
        }
        if legal.is_empty() && !self.listed.is_empty() {
            return Err(refusal("none of the `searchmoves` is legal"));
        }
        Ok(legal)
    }

    /// The score is the result. A game that repetition or a clock has ended still gets a move, for
    /// whoever plays on.
    fn after_the_end(&self, agent: &mut Agent, ending: Ending) -> Result<String, Error> {
        let outcome = Outcome::new(&self.position, ending);
        let score = match ending.winner {
            _ if outcome.is_draw() => "cp 0",
            Some(winner) if winner == self.position.mover() => WON,
            _ => "mate 0",
        };
        let fresh = afresh(&self.position);
        let chosen = match fresh.ending()? {
            None => {
                let search = self.search.clone().among(&self.listed_in(&fresh)?);
                agent.advise(&search, &fresh)?.map(|advice| advice.best().clone())
            }
            Some(_) => self.any_move(&fresh)?,
        };
        let text = chosen.map(|chosen| fresh.write_move(&chosen, self.notation)).transpose()?;
        Ok(format!(
            "info string {}\ninfo depth 0 score {score}\nbestmove {}",
            printable(outcome.summary()),
            text.as_deref().unwrap_or("(none)")
        ))
    }

    /// For a position that is adjudicated however it came about, and so cannot be searched.
    fn any_move(&self, position: &Position) -> Result<Option<Move>, Error> {
        if !self.listed.is_empty() {
            return Ok(self.listed_in(position).ok().and_then(|legal| legal.into_iter().next()));
        }
        position.asking(|state| match state.node(Judging::TIMELESS)?.ending() {
            Some(_) => Ok(None),
            None => {
                let actions = turns::finish_at_random(state, &mut Rng::new(0))?;
                turns::named(state, &actions).map(|turn| Some(position.owning(turn)))
            }
        })
    }
}

/// The same pieces, with no past and no clock to end the game.
fn afresh(position: &Position) -> Position {
    let mut fresh = position.arrangement();
    for (counter, value) in position.game().equipment().counters.iter().zip(&mut fresh.counters) {
        if counter.role == Role::Clock {
            *value = 0;
        }
    }
    position.game().arranged(&fresh)
}

/// The answer to `go perft`, which is no part of the protocol but which Stockfish has made usual.
pub fn perft(setup: &Setup, depth: &str) -> Result<String, Error> {
    let position = setup.position()?;
    let counts = position.perft_divided(number(depth)?.min(DEEPEST) as u32, 1)?;
    let mut lines = String::new();
    for (first, count) in &counts {
        lines += &format!("{}: {count}\n", position.write_move(first, setup.notation())?);
    }
    Ok(format!("{lines}\nNodes searched: {}", counts.iter().map(|(_, count)| count).sum::<u64>()))
}

/// If nobody is listening, the next command finds that out.
fn tell(text: &str) {
    let _ = Output::new(false).text(text);
}

/// A line for the best move, and one for each of its alternatives.
fn info(
    position: &Position,
    advice: &Advice,
    notation: Notation,
    time: Duration,
) -> Result<String, Error> {
    let speed = advice.nodes() as f64 / time.as_secs_f64().max(1e-6);
    let line = |(found, rank): (&Advice, usize)| {
        Ok(format!(
            "info depth {} multipv {rank} score {} nodes {} nps {speed:.0} time {} pv {}",
            found.depth(),
            score(found.score()),
            advice.nodes(),
            time.as_millis(),
            position.write_line(found.line(), notation)?.join(" ")
        ))
    };
    let lines = [advice].into_iter().chain(advice.alternatives()).zip(1..).map(line);
    Ok(lines.collect::<Result<Vec<_>, Error>>()?.join("\n"))
}

fn score(score: Score) -> String {
    match score {
        Score::Win(turns) => format!("mate {}", turns.div_ceil(2)),
        Score::Loss(turns) => format!("mate -{}", turns.div_ceil(2)),
        Score::Draw => "cp 0".into(),
        Score::Advantage(hundredths) => format!("cp {hundredths}"),
        Score::Share(share) => {
            let share = share.clamp(0.001, 0.999);
            format!("cp {}", (400.0 * (share / (1.0 - share)).log10()) as i32)
        }
    }
}

/// A clock that has run out may be given as less than zero.
fn number(word: &str) -> Result<u64, Error> {
    word.parse::<i64>()
        .map(|number| number.max(0) as u64)
        .map_err(|_| refusal(&format!("`{}` is not a number", excerpt(word))))
}
