//! How a game ended.

use std::fmt;

use super::{Error, Position};
use crate::decision::Ending;
use crate::ruleset::Detail;

/// The result of a finished game.
#[derive(Clone, Debug)]
pub struct Outcome {
    winner: Option<String>,
    loser: Option<String>,
    reason: String,
    summary: String,
}

impl Position {
    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Result<Option<Outcome>, Error> {
        Ok(self.ending()?.map(|ending| Outcome::new(self, ending)))
    }
}

impl Outcome {
    pub(crate) fn new(position: &Position, ending: Ending) -> Self {
        let equipment = position.game().equipment();
        let name = |player| equipment.owner_name(player).to_owned();
        let reason = match (ending.rule, ending.loser) {
            (Some(rule), _) => position.game().profile().end_rules[rule].clone(),
            (None, Some(loser)) => format!("no legal move for {}", name(loser)),
            (None, None) => "no legal move for any player".into(),
        };
        Outcome {
            winner: ending.winner.map(name),
            loser: ending.loser.map(name),
            reason,
            summary: position.summary(ending, Detail::Exact),
        }
    }

    /// The winner's name. There is none after a draw, or when the only player of a puzzle loses.
    pub fn winner(&self) -> Option<&str> {
        self.winner.as_deref()
    }

    /// Whether nobody won and nobody lost.
    pub fn is_draw(&self) -> bool {
        self.winner.is_none() && self.loser.is_none()
    }

    /// The rule that decided, as the file has it.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The result in plain words, as a sentence without its full stop. The wording may change.
    ///
    /// ```
    /// let game = gambol::Game::load("elephant-hunt")?;
    /// let position = game.position("6ee2/6ee2/10/10/10/10/10/10/10/S1P1P1P3 w")?;
    /// let outcome = position.outcome()?.expect("the game is over");
    /// assert_eq!(outcome.summary(), "The Elephant wins: only four hunters are left");
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn summary(&self) -> &str {
        &self.summary
    }
}

/// Two games that the same rule decided for the same player are alike, whatever their scores.
impl PartialEq for Outcome {
    fn eq(&self, other: &Outcome) -> bool {
        (&self.winner, &self.loser, &self.reason) == (&other.winner, &other.loser, &other.reason)
    }
}

impl Eq for Outcome {}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.winner, &self.loser) {
            (Some(winner), _) => write!(out, "{winner} won ({})", self.reason),
            (None, Some(loser)) => write!(out, "{loser} lost ({})", self.reason),
            (None, None) => write!(out, "Drawn ({})", self.reason),
        }
    }
}
