//! What a method of search gives back.

use std::fmt;

use crate::decision::Action;

#[derive(Clone)]
pub struct Finding {
    /// At least one action, and the play expected after it.
    pub line: Vec<Action>,
    pub score: Score,
    /// In turns.
    pub depth: u32,
}

/// The best lines, the best first. There are none if the limits left no time to find one.
#[derive(Clone, Default)]
pub struct Findings {
    pub lines: Vec<Finding>,
    pub nodes: u64,
    pub method: &'static str,
}

/// Is given the best lines so far, now and then.
pub type Report<'a> = &'a (dyn Fn(&Findings) + Sync);

/// The method of a move that was not searched.
pub const AT_RANDOM: &str = "chance";

/// The turns of a line that are worth showing.
pub const LONGEST_LINE: usize = 24;

/// Before this many positions, naming the moves of a line would take a noticeable share of the time.
pub const WORTH_REPORTING: u64 = 10_000;

/// How a position stands for the player to move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Score {
    /// A win within this many turns.
    Win(u32),
    /// A loss within this many turns.
    Loss(u32),
    /// A draw with best play.
    Draw,
    /// An estimate, in hundredths of a piece like the chess pawn.
    Advantage(i32),
    /// An estimate of the share of the points, from 0 to 1. It is 1 only for a proved win.
    Share(f64),
}

impl Score {
    /// Higher is better, among the scores of one method.
    pub(super) fn worth(self) -> f64 {
        match self {
            Score::Win(turns) => 1e9 - f64::from(turns),
            Score::Loss(turns) => f64::from(turns) - 1e9,
            Score::Draw => 0.0,
            Score::Advantage(hundredths) => hundredths.into(),
            Score::Share(share) => share - 0.5,
        }
    }

    /// An estimate of the same sort as this one, for play of which `later` has been found. That one
    /// line is lost or drawn proves nothing of the others.
    pub(super) fn revised(self, later: Score) -> Score {
        match (self, later) {
            (Score::Loss(_) | Score::Draw, _) => self,
            (Score::Share(_), Score::Loss(_)) => Score::Share(0.01),
            (Score::Share(_), Score::Draw) => Score::Share(0.5),
            (_, Score::Loss(_)) => Score::Advantage(-5000),
            (_, Score::Draw) => Score::Advantage(0),
            _ => later,
        }
    }

    pub(super) fn is_proved(self) -> bool {
        matches!(self, Score::Win(_) | Score::Loss(_) | Score::Draw)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Score::Win(turns) => write!(out, "wins in {turns}"),
            Score::Loss(turns) => write!(out, "loses in {turns}"),
            Score::Draw => write!(out, "a draw"),
            Score::Advantage(hundredths) => write!(out, "{:+.2}", f64::from(*hundredths) / 100.0),
            // An estimate is not rounded to a certainty.
            Score::Share(share) if *share > 0.0 && *share < 1.0 => {
                write!(out, "{:.0}%", (100.0 * share).clamp(1.0, 99.0))
            }
            Score::Share(share) => write!(out, "{:.0}%", 100.0 * share),
        }
    }
}
