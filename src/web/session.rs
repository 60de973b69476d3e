//! A game in play, as a request describes it.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::cache::{Opened, Source};
use super::refusal::Refusal;
use super::replies::Play;
use super::{Service, lock};
use crate::bits::{Bits, Cell};
use crate::decision::Clock;
use crate::equipment::Equipment;
use crate::{Move, Position};

pub const MOST_MOVES: usize = 10_000;
const LONGEST_REPLAY: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
pub struct Session {
    pub source: Source,
    /// The first position, if it is not the usual one.
    start: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    /// How many of the moves have been played. The rest were taken back.
    cursor: Option<usize>,
    /// The steps that have been taken of the present turn.
    #[serde(default)]
    pub begun: Vec<String>,
    /// The game came from PGN, and may go on past a draw that nobody claimed.
    #[serde(default)]
    plays_on: bool,
}

pub struct Replay {
    pub opened: Arc<Opened>,
    /// The first position, and the one after each move.
    pub line: Vec<Position>,
    pub cursor: usize,
    /// Why some of the play was left out, as it must be when the rules have changed under it.
    pub fault: Option<String>,
}

impl Session {
    pub fn replay(&self, service: &Service) -> Result<Replay, Refusal> {
        if self.moves.len() > MOST_MOVES {
            return Err(Refusal::invalid(format!("a game here has at most {MOST_MOVES} moves")));
        }
        let (opened, clock) =
            (service.cache.open(&service.folder, &self.source)?, Clock::default());
        let (start, moves, mut fault) =
            match self.start.as_deref().map(|text| opened.game.position(text)).transpose() {
                Ok(start) => (start, &self.moves[..], None),
                Err(error) => (
                    None,
                    &[][..],
                    Some(format!(
                        "The position that was set up does not fit these rules, {}.",
                        Refusal::from(error).message
                    )),
                ),
            };
        let start = start.unwrap_or_else(|| opened.game.start());
        let mut line: Vec<Position> = lock(&opened.latest).lineage().cloned().collect();
        line.reverse();
        if line[0].is_timeless() || line[0].to_string() != start.to_string() {
            line = vec![start];
        }
        // A draw that the last play waived may stand in this one.
        let judged = line[1..].iter().take_while(|it| !it.is_timeless());
        let played = judged.filter_map(Position::last_move);
        let known = played.zip(moves).take_while(|(known, asked)| known.text() == *asked).count();
        line.truncate(known + 1);
        for (index, text) in moves.iter().enumerate().skip(known) {
            if clock.now() > LONGEST_REPLAY {
                return Err(Refusal::invalid(
                    "these moves take too long to play here; a saved game also opens with `gambol play --resume FILE`",
                ));
            }
            if self.plays_on && line[index].outcome()?.is_some_and(|outcome| outcome.is_draw()) {
                line[index] = line[index].timeless();
            }
            match line[index].play_recorded(text) {
                Ok(next) => line.push(next),
                Err(error) => {
                    fault = Some(format!(
                        "Play stops at move {}: {}.",
                        index + 1,
                        Refusal::from(error).message
                    ));
                    break;
                }
            }
        }
        let last = line.len() - 1;
        *lock(&opened.latest) = line[last].clone();
        Ok(Replay {
            opened,
            line,
            cursor: self.cursor.map_or(last, |cursor| cursor.min(last)),
            fault,
        })
    }

    pub fn position(&self, service: &Service) -> Result<Position, Refusal> {
        Ok(self.replay(service)?.position().clone())
    }
}

impl Replay {
    pub fn position(&self) -> &Position {
        &self.line[self.cursor]
    }

    /// The position after every move, even those that were taken back.
    pub fn end(&self) -> &Position {
        &self.line[self.line.len() - 1]
    }
}

pub fn square(equipment: &Equipment, name: &str) -> Result<Cell, Refusal> {
    let found = equipment.board.cells.cells().find(|&cell| equipment.board.name(cell) == name);
    found.ok_or_else(|| Refusal::invalid("there is no such square"))
}

/// The options, start and moves that lead to `position`, as the page keeps them.
pub fn play(position: &Position) -> Play {
    Play {
        options: position.game().settings().cloned().collect(),
        start: position.unusual_start(),
        moves: position.history().into_iter().map(Move::to_string).collect(),
    }
}

/// A request about a position, and nothing more.
#[derive(Deserialize)]
pub struct Moment {
    pub table: Session,
}
