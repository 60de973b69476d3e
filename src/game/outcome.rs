//! How a game ended.

use std::fmt;

use crate::engine::Ending;
use crate::rules::Rules;

/// The result of a finished game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    winner: Option<String>,
    loser: Option<String>,
    reason: String,
}

impl Outcome {
    pub(crate) fn new(rules: &Rules, ending: Ending) -> Self {
        let name = |player| rules.owner_name(player).to_owned();
        let reason = match (ending.rule, ending.loser) {
            (Some(rule), _) => rules.ends[rule].text.clone(),
            (None, Some(loser)) => format!("no legal move for {}", name(loser)),
            (None, None) => "no legal move for any player".into(),
        };
        Outcome { winner: ending.winner.map(name), loser: ending.loser.map(name), reason }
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
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.winner, &self.loser) {
            (Some(winner), _) => write!(out, "{winner} won ({})", self.reason),
            (None, Some(loser)) => write!(out, "{loser} lost ({})", self.reason),
            (None, None) => write!(out, "Drawn ({})", self.reason),
        }
    }
}
