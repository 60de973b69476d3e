//! A located problem, and how it is shown.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::{Fault, Fix, Problem, Sources, Span};
use crate::text::printable;

/// An error or a warning about one place in a file.
///
/// It displays as `rustc`'s do, with `file:line:column`, the source line and a hint.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    problem: Problem,
    place: Place,
    hint: Option<String>,
    notes: Vec<(String, Place)>,
    fixes: Vec<Fix>,
}

/// One line of source, made safe to print, with a part marked.
#[derive(Clone, Debug)]
struct Place {
    span: Span,
    file: String,
    line: usize,
    column: usize,
    shown: String,
    marked: std::ops::Range<usize>,
}

impl Place {
    fn new(sources: &Sources, span: Span) -> Self {
        let source = sources.file(span);
        let (before, rest) = source.text.split_at(span.range().start);
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.split('\n').next().unwrap_or_default();
        let (marked, after) = rest.split_at(span.range().len().min(rest.len()));
        let [shown_lead, marked, after] = [lead, marked, after].map(printable);
        let (file, line, column) = sources.locate(span);
        Place {
            span,
            file: printable(file),
            line,
            column,
            marked: shown_lead.len()..shown_lead.len() + marked.len(),
            shown: shown_lead + &marked + &after,
        }
    }

    fn snippet(&self) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        // The renderer needs something on the line in order to show where it is.
        let line = if self.shown.is_empty() { " " } else { &self.shown };
        let mark = AnnotationKind::Primary.span(self.marked.clone());
        Snippet::source(line).line_start(self.line).path(&self.file).annotation(mark)
    }
}

impl Diagnostic {
    /// The errors and then the warnings, as many as are shown.
    pub(crate) fn all(sources: &Sources, mut faults: Vec<Fault>) -> Vec<Self> {
        faults.sort_by_key(|fault| fault.problem().is_warning());
        let shown = faults.into_iter().take(crate::limits::MESSAGES);
        shown.map(|fault| Diagnostic::new(sources, fault)).collect()
    }

    /// Whether it only says that a game lacks something, which a library may.
    pub(crate) fn is_omission(&self) -> bool {
        matches!(self.problem, Problem::Missing(_))
    }

    pub(crate) fn new(sources: &Sources, fault: Fault) -> Self {
        let mut details = *fault.0;
        let mut inner = details.span;
        while let Some(outer) = sources.file(inner).extended_at {
            let name = printable(&sources.file(inner).name);
            let verb = match sources.text(outer).chars().next() {
                Some('u' | 'U') => "used",
                Some('(') => "included",
                _ => "extended",
            };
            details.notes.push((format!("{name} is {verb} here"), outer));
            inner = outer;
        }
        let notes =
            details.notes.into_iter().map(|(label, span)| (label, Place::new(sources, span)));
        Diagnostic {
            problem: details.problem,
            place: Place::new(sources, details.span),
            hint: details.hint.as_deref().map(printable),
            notes: notes.collect(),
            fixes: details.fixes,
        }
    }

    /// The same place and message, as a warning with this hint.
    pub(crate) fn into_notice(self, hint: impl AsRef<str>) -> Self {
        let (problem, hint) = (Problem::Notice(self.message()), Some(printable(hint.as_ref())));
        Diagnostic { problem, hint, ..self }
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.problem
    }

    pub(crate) fn span(&self) -> Span {
        self.place.span
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = (&str, Span)> {
        self.notes.iter().map(|(label, place)| (label.as_str(), place.span))
    }

    pub(crate) fn fixes(&self) -> &[Fix] {
        &self.fixes
    }

    /// Whether the game can be played in spite of this.
    pub fn is_warning(&self) -> bool {
        self.problem.is_warning()
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> String {
        printable(&self.problem.to_string())
    }

    /// How it might be put right.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.place.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// The column, in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.place.column
    }

    /// The full report, in a terminal's colours if `colour` is set.
    pub fn render(&self, colour: bool) -> String {
        let level = if self.is_warning() { Level::WARNING } else { Level::ERROR };
        let main = level.primary_title(self.message()).element(self.place.snippet());
        let mut report = vec![main.elements(self.hint().map(|hint| Level::HELP.message(hint)))];
        for (label, place) in &self.notes {
            report.push(Level::NOTE.secondary_title(label).element(place.snippet()));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&report)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}
