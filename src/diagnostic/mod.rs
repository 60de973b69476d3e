//! Errors and warnings: a typed problem, its place, and a hint.

mod fix;
mod problem;
mod render;
mod source;

pub use fix::{Fix, Hint};
pub use problem::Problem;
pub use render::Diagnostic;
pub use source::{Source, Sources, Span};

/// A problem at a span, before the span is turned into a file and line.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    problem: Problem,
    span: Span,
    hint: Option<String>,
    notes: Vec<(String, Span)>,
    fixes: Vec<Fix>,
}

impl Problem {
    pub fn at(self, span: Span) -> Fault {
        let (notes, fixes) = (Vec::new(), Vec::new());
        Fault(Box::new(Details { problem: self, span, hint: None, notes, fixes }))
    }
}

impl Fault {
    pub fn hint(mut self, hint: impl Into<Hint>) -> Self {
        let (Hint { words, replacement }, span) = (hint.into(), self.span());
        self.0.hint = Some(words);
        match replacement {
            Some(text) => self.fix(format!("Write `{text}`"), [(span, text)]),
            None => self,
        }
    }

    pub fn maybe_hint(self, hint: Option<impl Into<Hint>>) -> Self {
        hint.into_iter().fold(self, Fault::hint)
    }

    /// Offers to put it right by writing each text in place of its span.
    pub fn fix(
        mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = (Span, String)>,
    ) -> Self {
        let edits: Vec<_> = edits.into_iter().collect();
        self.0.fixes.extend((!edits.is_empty()).then(|| Fix { title: title.into(), edits }));
        self
    }

    /// Points at a second place that bears on the problem.
    pub fn note(mut self, label: impl Into<String>, span: Span) -> Self {
        self.0.notes.push((label.into(), span));
        self
    }

    /// The same fault as a warning, which says what is done in spite of it.
    pub fn tolerated(mut self, consequence: &str) -> Self {
        self.0.problem = Problem::Notice(format!("{}, so {consequence}", self.0.problem));
        self
    }

    pub fn problem(&self) -> &Problem {
        &self.0.problem
    }

    pub fn span(&self) -> Span {
        self.0.span
    }
}
