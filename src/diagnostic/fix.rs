//! Advice on a fault: in words, and as changes that an editor can make.

use super::Span;
use crate::text;

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// Each span, and what takes its place.
    pub edits: Vec<(Span, String)>,
}

pub struct Hint {
    pub(super) words: String,
    /// What might be written in place of what is at fault.
    pub(super) replacement: Option<String>,
}

impl Hint {
    /// Names the candidate that `word` is most likely a slip for.
    pub fn slip<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        text::closest(word, candidates)
            .map(|meant| Hint::from(text::asking_if(meant)).writing(meant))
    }

    pub fn writing(self, replacement: impl Into<String>) -> Self {
        Hint { replacement: Some(replacement.into()), ..self }
    }
}

impl<T: Into<String>> From<T> for Hint {
    fn from(words: T) -> Self {
        Hint { words: words.into(), replacement: None }
    }
}
