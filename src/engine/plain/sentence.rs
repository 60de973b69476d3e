//! Fills in a sentence from a position.

use super::eval::{Eval, Vars};
use crate::decision::{Ending, Judging};
use crate::diagnostic::Span;
use crate::engine::{Engine, Fuel, State, Width};
use crate::english;
use crate::rules::core::Player;
use crate::rules::description::Sentence;

impl<B: Width> Engine<B> {
    /// `ending` is how the game has ended in this position, if it has.
    pub fn say(
        &self,
        sentence: &Sentence,
        state: &State<B>,
        judging: Judging,
        ending: Option<Ending>,
    ) -> String {
        let (fuel, vars) = (Fuel::new(), Vars::default());
        let eval =
            Eval { occurrences: judging.occurrences, ..Eval::new(self, state, &vars, &fuel) };
        eval.say(sentence, ending)
    }
}

impl<B: Width> Eval<'_, B> {
    fn say(&self, sentence: &Sentence, ending: Option<Ending>) -> String {
        let name = |player: Option<Player>| {
            player.map(|player| self.engine.rules.party(player).name).unwrap_or_default()
        };
        let words = match sentence {
            Sentence::Plain(words) => return words.clone(),
            Sentence::Joined(parts) => {
                return parts.iter().map(|part| self.say(part, ending)).collect();
            }
            Sentence::Number { value, in_words: true } => english::number(self.number(value)),
            Sentence::Number { value, in_words: false } => self.number(value).to_string(),
            Sentence::Winner => name(ending.and_then(|ending| ending.winner)),
            Sentence::Loser => name(ending.and_then(|ending| {
                ending.loser.or_else(|| ending.winner.map(|winner| 1 - winner))
            })),
            Sentence::Cases(cases) => {
                let case = cases.iter().find(|(test, _)| self.test(test));
                case.map(|(_, sentence)| self.say(sentence, ending)).unwrap_or_default()
            }
        };
        // A value that took too much work is not known.
        if self.fuel.check(Span::default()).is_ok() { words } else { "?".into() }
    }
}
