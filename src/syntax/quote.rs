//! Finds the values that an author's words quote, as in "only {count(own)} are left".

use std::ops::Range;

use super::ast::{Passage, Quote, QuoteForm, Text};
use super::tree::{Node, Read, Reader, Rule, unescape};
use crate::diagnostic::{Problem, Span};

impl Reader<'_> {
    /// The strings of a node, joined.
    pub fn text_in(&self, node: &Node) -> Text {
        let strings = node.get(Rule::text).all(Rule::string).map(|string| self.passages(string));
        strings.collect::<Vec<_>>().join(&Passage::Plain(" ".into()))
    }

    pub fn passages(&self, string: &Node) -> Text {
        let mark = |letter: Option<char>| letter.map_or(0, char::len_utf8);
        let (quoted, whole) = (self.text(string), string.span.range());
        let (mut start, end) = (
            whole.start + mark(quoted.chars().next()),
            whole.end - mark(quoted.chars().next_back()),
        );
        let (plain, mut passages) =
            (|range: Range<usize>| unescape(&self.source[range]), Vec::new());
        while let Some(open) = self.source[start..end].find('{').map(|at| start + at) {
            passages.push(Passage::Plain(plain(start..open)));
            let next = self.source[open + 1..end].find(['{', '}']).map(|at| open + 1 + at);
            let close = next.filter(|&at| self.source[at..].starts_with('}'));
            let unclosed = || {
                let fault = Problem::Unclosed('{').at(Span::new(self.file, open..open + 1));
                Err(fault
                    .hint("a quote ends with `}` in the same string, and has no quote inside it"))
            };
            start = close.unwrap_or(open) + 1;
            let quote = close.map_or_else(unclosed, |close| self.quote(open + 1..close));
            passages.push(Passage::Braced { written: plain(open..start), quote });
        }
        passages.push(Passage::Plain(plain(start..end)));
        passages
    }

    fn quote(&self, inside: Range<usize>) -> Read<Quote> {
        const IN_WORDS: &str = " in words";
        let written = self.source[inside.clone()].trim_end();
        let (length, form) = match written.split_once(':') {
            Some((value, choices)) => (
                value.len(),
                QuoteForm::Choice(
                    choices.split('|').map(|choice| unescape(choice.trim())).collect(),
                ),
            ),
            None if written.to_ascii_lowercase().ends_with(IN_WORDS) => {
                (written.len() - IN_WORDS.len(), QuoteForm::Words)
            }
            None => (written.len(), QuoteForm::Figures),
        };
        let span = Span::new(self.file, inside.start..inside.start + length);
        let mut reader = self.part(span.range());
        let root = reader.tree(Rule::lone_expr).map_err(|fault| {
            fault
                .hint("a quote is like `{size}`, `{size in words}` or `{size: one disc | # discs}`")
        })?;
        Ok(Quote { value: reader.expression(&root)?, form, span })
    }
}
