//! The files that a game was read from, and places in them.

use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: usize, range: Range<usize>) -> Self {
        Span { file: file as u32, start: range.start as u32, end: range.end as u32 }
    }

    /// The place of `part` in `whole`, of which it is a slice.
    pub fn of_slice(whole: &str, part: &str) -> Self {
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        Span::new(0, start..start + part.len())
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// The place just after it.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// The span of `range`, which is counted from this span's start.
    pub fn part(self, range: Range<usize>) -> Span {
        Span { start: self.start + range.start as u32, end: self.start + range.end as u32, ..self }
    }
}

#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The `extends`, `use` or `include` that brought this file in.
    pub extended_at: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    /// One text that stands alone, as file 0.
    pub fn single(name: &str, text: &str) -> Self {
        Sources(vec![Arc::new(Source { name: name.into(), text: text.into(), extended_at: None })])
    }

    pub fn add(&mut self, source: Source) -> usize {
        self.0.push(Arc::new(source));
        self.0.len() - 1
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.0.iter()
    }

    pub fn file(&self, span: Span) -> &Arc<Source> {
        &self.0[span.file as usize]
    }

    /// The file's name, the line, and the column in characters, both counted from 1.
    pub fn locate(&self, span: Span) -> (&str, usize, usize) {
        let Source { name, text, .. } = &**self.file(span);
        let before = &text[..span.range().start];
        let lead = before.rsplit('\n').next().unwrap_or_default();
        (name, before.matches('\n').count() + 1, lead.chars().count() + 1)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span).text[span.range()]
    }
}
