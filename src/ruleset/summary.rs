//! A result in plain words.

use super::Ruleset;
use crate::decision::{Ending, Judging};
use crate::english::capitalised;

/// The last position of a game, and how it was judged.
#[derive(Clone, Copy)]
pub struct Finish<'a> {
    pub position: &'a [u64],
    pub judging: Judging,
    pub ending: Ending,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// With the numbers of this game.
    Exact,
    /// As it holds of every game that ends so.
    General,
}

impl dyn Ruleset {
    /// A sentence without its full stop.
    pub fn summary(&self, finish: Finish, detail: Detail) -> String {
        let (equipment, ending) = (self.equipment(), finish.ending);
        let headline = match (ending.winner, ending.loser) {
            (Some(winner), _) => equipment.party(winner).does("win"),
            (None, Some(loser)) => equipment.party(loser).does("lose"),
            (None, None) => "the game is drawn".into(),
        };
        let sentence = match (ending.rule, ending.loser) {
            (Some(rule), _) => self.explain(finish, rule, headline, detail),
            (None, Some(loser)) if ending.winner.is_some() => {
                format!("{headline}: {} no legal move", equipment.party(loser).does("have"))
            }
            (None, Some(_)) => format!("{headline}: there is no legal move"),
            (None, None) => format!("{headline}: no player has a legal move"),
        };
        capitalised(sentence.trim().trim_end_matches('.'))
    }
}
