//! What is said of a game, where that depends on the position.

use std::sync::Arc;

use super::core::{Number, Player, Test};

#[derive(Debug, Default)]
pub struct Description {
    pub about: Option<Sentence>,
    pub prose: Vec<Sentence>,
    /// By end rule, and by the player whom it names, or else who is to move.
    pub summaries: Vec<Vec<Summaries>>,
    /// The tests of an `if` that lead to a choice, each with the side that its words address.
    pub grounds: Vec<(Option<Player>, Test, Arc<str>)>,
}

/// Text with parts that are filled in from a position.
#[derive(Clone, Debug)]
pub enum Sentence {
    Plain(String),
    Number {
        value: Number,
        in_words: bool,
    },
    Winner,
    Loser,
    Joined(Vec<Sentence>),
    /// The first whose test holds, if any does.
    Cases(Vec<(Test, Sentence)>),
}

impl Sentence {
    pub fn depends_on_the_position(&self) -> bool {
        match self {
            Sentence::Plain(_) | Sentence::Winner | Sentence::Loser => false,
            Sentence::Number { value, .. } => !matches!(value, Number::Const(_)),
            Sentence::Joined(parts) => parts.iter().any(Sentence::depends_on_the_position),
            Sentence::Cases(cases) => cases.iter().any(|(test, words)| {
                !matches!(test, Test::Const(_)) || words.depends_on_the_position()
            }),
        }
    }

    /// `words`, with the next of `numbers` for each `gap`.
    pub fn around<'a>(
        words: &str,
        gap: char,
        mut numbers: impl Iterator<Item = &'a Number>,
        in_words: bool,
    ) -> Self {
        let mut parts = Vec::new();
        for (index, plain) in words.split(gap).enumerate() {
            let number = (index > 0).then(|| numbers.next()).flatten();
            parts.extend(number.map(|value| Sentence::Number { value: value.clone(), in_words }));
            parts.push(Sentence::Plain(plain.into()));
        }
        Sentence::Joined(parts)
    }
}

#[derive(Debug)]
pub struct Summaries {
    /// Of one game, with its numbers.
    pub exact: Summary,
    /// Of every game that ends so.
    pub general: Summary,
}

/// What is said when an end rule decides.
#[derive(Clone, Debug)]
pub enum Summary {
    /// Why, to follow who has won.
    Reason(Sentence),
    /// All of it, in the author's words.
    Whole(Sentence),
    /// The scores say it all.
    Scores,
}
