//! Fills in a sentence from a position.

use super::formula::Formula;
use crate::decision::{Ending, Judging};
use crate::engine::{Engine, State, Width};
use crate::english;
use crate::rules::core::Player;
use crate::rules::description::Sentence;
use crate::rules::walk::Part;

impl<B: Width> Engine<B> {
    /// `ending` is how the game has ended in this position, if it has.
    pub fn say(
        &self,
        sentence: &Sentence,
        state: &State<B>,
        judging: Judging,
        ending: Option<Ending>,
    ) -> String {
        let say = |sentence| self.say(sentence, state, judging, ending);
        let value = |part| Formula::new(self, part).number(state, judging);
        let name = |player: Option<Player>| {
            Some(player.map(|it| self.rules.party(it).name).unwrap_or_default())
        };
        let words = match sentence {
            Sentence::Plain(words) => Some(words.clone()),
            Sentence::Joined(parts) => Some(parts.iter().map(say).collect()),
            Sentence::Number { value: number, in_words: true } => {
                value(Part::Number(number)).map(english::number)
            }
            Sentence::Number { value: number, in_words: false } => {
                value(Part::Number(number)).map(|it| it.to_string())
            }
            Sentence::Winner => name(ending.and_then(|ending| ending.winner)),
            Sentence::Loser => {
                name(ending.and_then(|it| it.loser.or_else(|| it.winner.map(|winner| 1 - winner))))
            }
            Sentence::Cases(cases) => {
                let mut tried = cases.iter().map(|(test, case)| (value(Part::Test(test)), case));
                let found = tried.find(|(holds, _)| *holds != Some(0));
                found.map_or(Some(String::new()), |(holds, case)| holds.map(|_| say(case)))
            }
        };
        // A value that took too much work is not known.
        words.unwrap_or_else(|| "?".into())
    }
}
