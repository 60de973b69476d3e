//! A file, divided into its games.

use std::ops::Range;
use std::path::Path;

use super::tags;
use super::tokens::{Token, tokens};
use crate::Error;
use crate::diagnostic::Problem;
use crate::game::document::Document;
use crate::game::files;
use crate::text::{counted, letter_start};

/// Enough to hold the first tag or move of a file, after any comments.
const OPENING_BYTES: usize = 1 << 14;
const MOST_TAGS: usize = 1000;

pub struct Collection {
    pub(super) document: Document,
    /// There is at least one.
    pub entries: Vec<Entry>,
}

/// A game whose moves have not been read.
#[derive(Default)]
pub struct Entry {
    pub(super) span: Range<usize>,
    pub(super) tags: Vec<Tag>,
    /// Of its main line.
    pub(super) moves: usize,
    /// In any of its moves.
    pub(super) has_capitals: bool,
    pub(super) has_small_letters: bool,
}

pub(super) struct Tag {
    pub name: String,
    pub value: String,
    pub span: Range<usize>,
}

/// By its name, or by how it starts.
pub fn is_pgn(path: &Path, text: &str) -> bool {
    let mut opening = tokens(text, 0..letter_start(text, OPENING_BYTES)).map(|(token, _)| token);
    let first = opening.find(|token| !matches!(token, Token::Comment(_)));
    super::has_ending(path) || matches!(first, Some(Token::Tag(..) | Token::Number(_)))
}

impl Collection {
    pub fn read(path: &Path, text: &str) -> Result<Self, Error> {
        let (mut entries, mut entry) = (Vec::new(), Entry::default());
        let (mut has_movetext, mut has_ended, mut depth) = (false, false, 0usize);
        for (token, span) in tokens(text, 0..text.len()) {
            let starts_another = match &token {
                Token::Tag(name, _) => {
                    has_movetext || name.eq_ignore_ascii_case("Event") && entry.tag(name).is_some()
                }
                Token::BrokenTag => has_movetext,
                Token::Number(1) => has_ended,
                _ => false,
            };
            if starts_another {
                entries.push(entry);
                entry = Entry { span: span.clone(), ..Entry::default() };
                (has_movetext, has_ended, depth) = (false, false, 0);
            }
            entry.span.end = span.end;
            // Bare words before the tags, or after the result, are prose.
            has_movetext |= matches!(token, Token::Number(_) | Token::Result(_))
                || matches!(token, Token::Move(_)) && !entry.tags.is_empty();
            if matches!(token, Token::Tag(..)) && entry.tags.is_empty() {
                (entry, depth) = (Entry { span: entry.span, ..Entry::default() }, 0);
            }
            match token {
                Token::Tag(..) if entry.tags.len() == MOST_TAGS => {
                    let limit =
                        Problem::Limit { what: "the number of a game's tags", limit: MOST_TAGS };
                    return Err(files::failure(path, limit));
                }
                Token::Tag(name, value) => entry.tags.push(Tag { name, value, span }),
                Token::Open => depth += 1,
                Token::Close => depth = depth.saturating_sub(1),
                Token::Move(text) if !has_ended => {
                    entry.moves += usize::from(depth == 0);
                    entry.has_capitals |= text.contains(char::is_uppercase);
                    entry.has_small_letters |= text.contains(char::is_lowercase);
                }
                Token::Result(_) if depth == 0 => has_ended = true,
                _ => {}
            }
        }
        if !has_movetext && entry.moves == 0 && entry.tags.is_empty() && entries.is_empty() {
            return Err(files::failure(path, "there is no game in this file"));
        }
        entries.push(entry);
        Ok(Collection { document: Document::verbatim(&path.to_string_lossy(), text), entries })
    }

    /// `number` is counted from 1.
    pub fn entry(&self, number: usize) -> Result<&Entry, Error> {
        number.checked_sub(1).and_then(|place| self.entries.get(place)).ok_or_else(|| {
            let games = counted(self.entries.len(), "game");
            let cause = format!("there is no game {number}, as this file has {games}");
            files::failure(Path::new(self.document.name()), cause)
        })
    }
}

impl Entry {
    pub(super) fn tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    /// The same, unless its value only says that it is unknown.
    pub(super) fn known(&self, name: &str) -> Option<&Tag> {
        self.tag(name).filter(|tag| tags::is_known(&tag.value))
    }

    /// One line that tells it from the others.
    pub fn summary(&self) -> String {
        let moves = counted(self.moves, "turn");
        let heading = tags::heading(|name| self.tag(name).map(|tag| tag.value.as_str()));
        heading.map_or(moves.clone(), |heading| format!("{heading} · {moves}"))
    }
}
