//! A text as an editor has it, beside the tidy form that is parsed.

use std::ops::Range;
use std::sync::Arc;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, is_nfc_quick};

use super::{Document, Edit};
use crate::text;

#[derive(Clone)]
pub struct Draft {
    pub document: Document,
    /// As `text::tidy` leaves it.
    pub text: Arc<str>,
    /// Each stretch that tidying changes: where it is in the written text, and in the tidy one.
    changes: Vec<[Range<usize>; 2]>,
}

const WRITTEN: usize = 0;
const TIDY: usize = 1;

impl Draft {
    pub fn new(document: Document) -> Self {
        let written = &*document.text;
        let body = text::unmarked(written);
        let mut start = written.len() - written.trim_start_matches('\u{FEFF}').len();
        let (mut changes, mut length) = (vec![[0..start, 0..0]], 0);
        for piece in pieces(body) {
            let is_plain = piece.len() == 1 && piece != "\r";
            let tidy = (!is_plain).then(|| text::normalised(piece)).filter(|tidy| tidy != piece);
            let ends = (start + piece.len(), length + tidy.as_deref().unwrap_or(piece).len());
            changes.extend(tidy.map(|_| [start..ends.0, length..ends.1]));
            (start, length) = ends;
        }
        changes.push([start..written.len(), length..length]);
        Draft { text: text::tidy(written).into(), document, changes }
    }

    /// An offset within a changed stretch is carried to its start.
    fn carry(&self, offset: usize, from: usize, to: usize) -> usize {
        let inner = &self.changes[..self.changes.len() - 1];
        let change = &inner[inner.partition_point(|it| it[from].start <= offset) - 1];
        let carried = match offset.checked_sub(change[from].end) {
            Some(beyond) => change[to].end + beyond,
            None => change[to].start,
        };
        carried.min(self.changes[inner.len()][to].start)
    }

    /// The place in the tidy text for any offset at all.
    pub fn tidy_offset(&self, written: usize) -> usize {
        let at = self.carry(written.min(self.document.text.len()), WRITTEN, TIDY);
        text::letter_start(&self.text, at)
    }

    pub fn written_range(&self, tidy: Range<usize>) -> Range<usize> {
        self.carry(tidy.start, TIDY, WRITTEN)..self.carry(tidy.end, TIDY, WRITTEN)
    }

    /// An edit of the tidy text, with the line ends that the file has.
    pub fn edit(&self, tidy: Range<usize>, text: &str) -> Edit {
        let has = |end: &&str| self.document.text.contains(end);
        let end = ["\r\n", "\n", "\r"].into_iter().find(has).unwrap_or("\n");
        Edit { range: self.written_range(tidy), text: text.replace('\n', end) }
    }
}

/// The shortest stretches that can each be tidied alone: a line end, or a letter with its accents.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    let joins = |before: char, letter: char| match letter {
        '\r' | '\n' => before == '\r',
        _ if letter.is_ascii() => false,
        _ => {
            canonical_combining_class(letter) != 0
                || is_nfc_quick([letter].into_iter()) != IsNormalized::Yes
        }
    };
    std::iter::from_fn(move || {
        let mut pairs = text.chars().zip(text.char_indices().skip(1));
        let cut = pairs.find(|&(before, (_, letter))| !joins(before, letter));
        let piece;
        (piece, text) = text.split_at(cut.map_or(text.len(), |(_, (at, _))| at));
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_plain_letter_keeps_its_place(
            written in "[xe \r\n\u{301}\u{323}\u{FEFF}\u{1A}\u{2028}\u{212B}\u{1100}\u{1161}😀]{0,24}"
        ) {
            let (name, text) = (String::new(), written.as_str().into());
            let draft = Draft::new(Document { identity: name.clone(), name, is_built_in: false, text });
            let places = |text: &str| text.match_indices('😀').map(|(at, _)| at).collect::<Vec<_>>();
            for (before, after) in places(&written).into_iter().zip(places(&draft.text)) {
                prop_assert_eq!(draft.tidy_offset(before), after);
                prop_assert_eq!(draft.written_range(after..after).start, before);
            }
            for at in 0..written.len() + 2 {
                let tidy = draft.tidy_offset(at);
                prop_assert!(written.get(draft.written_range(tidy..draft.text.len())).is_some());
            }
        }
    }
}
