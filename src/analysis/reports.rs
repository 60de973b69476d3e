//! Errors and warnings, as ranges of the file and edits to it.

use std::ops::Range;

use super::{Analysis, Edit, Location};
use crate::diagnostic::{self, Diagnostic, Problem, Span};
use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub range: Range<usize>,
    pub is_warning: bool,
    /// It is about a declaration that nothing uses.
    pub is_unused: bool,
    pub message: String,
    pub hint: Option<String>,
    /// Other places that bear on it.
    pub notes: Vec<(String, Location)>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// In order, and apart.
    pub edits: Vec<Edit>,
}

impl Analysis {
    /// What reading the rules finds. `Game::warnings` takes longer and finds more.
    pub fn reports(&self) -> Vec<Report> {
        let (rules, faults) = &*self.lowered;
        if self.is_too_large {
            let (what, limit) = ("the size of this file in bytes", limits::FILE_BYTES);
            let fault = Problem::Limit { what, limit }.at(Span::default());
            return vec![self.report(&Diagnostic::new(&rules.sources, fault))];
        }
        let mut diagnostics = Diagnostic::all(&rules.sources, faults.clone());
        diagnostics.retain(|it| !(self.is_library && it.is_omission()));
        diagnostics.iter().map(|it| self.report(it)).collect()
    }

    /// The errors in this library that show only in a game which uses it.
    pub fn reports_from(&self, user: &Analysis) -> Vec<Report> {
        let (rules, faults) = &*user.lowered;
        let is_here = |it: &&Diagnostic| {
            !it.is_warning() && user.draft(it.span()).document.identity == self.document().identity
        };
        let report = |diagnostic: &Diagnostic| Report {
            range: user.range(diagnostic.span()),
            message: format!("in {}: {}", user.document().file_name(), diagnostic.message()),
            notes: Vec::new(),
            ..user.report(diagnostic)
        };
        Diagnostic::all(&rules.sources, faults.clone()).iter().filter(is_here).map(report).collect()
    }

    /// For a diagnostic of the game that these same texts load as. One in a base is put on the line
    /// that brings that in.
    pub fn report(&self, diagnostic: &Diagnostic) -> Report {
        let is_known = |span: &Span| {
            self.drafts
                .get(span.file as usize)
                .is_some_and(|it| it.text.get(span.range()).is_some())
        };
        let (span, mut message) = (diagnostic.span(), diagnostic.message());
        let mut notes: Vec<_> = diagnostic.notes().filter(|(_, span)| is_known(span)).collect();
        let mut place = Some(span).filter(is_known);
        if span.file != 0 {
            let file = diagnostic.file().rsplit(['/', '\\']).next().unwrap_or_default();
            message = format!("in {file}, line {}: {message}", diagnostic.line());
            // The last note of a fault in a base is always the way in.
            let way_in = notes.pop().map(|(_, span)| span).filter(|span| span.file == 0);
            notes.splice(..0, place.map(|span| ("it is here", span)));
            place = way_in;
        }
        let is_unused = matches!(diagnostic.problem(), Problem::Unused { .. });
        let is_sound = |fix: &&diagnostic::Fix| {
            fix.edits.iter().all(|(span, _)| span.file == 0 && is_known(span))
                && !(is_unused && self.is_mentioned_outside(span, fix))
        };
        Report {
            range: self.range(place.unwrap_or_default()),
            is_warning: diagnostic.is_warning(),
            is_unused: is_unused && span.file == 0,
            message,
            hint: diagnostic.hint().map(String::from),
            notes: notes
                .into_iter()
                .map(|(label, span)| (label.into(), self.location(span)))
                .collect(),
            fixes: diagnostic.fixes().iter().filter(is_sound).map(|fix| self.fix(fix)).collect(),
        }
    }

    /// A piece that never comes into play may still be named, and cannot then simply be removed.
    fn is_mentioned_outside(&self, name: Span, fix: &diagnostic::Fix) -> bool {
        let symbol = self.index.token_at(name.range().start).map(|token| &token.symbol);
        let mut mentions = self.index.tokens.iter().filter(|token| Some(&token.symbol) == symbol);
        mentions.any(|token| !fix.edits.iter().any(|(removed, _)| removed.contains(token.span)))
    }

    fn fix(&self, fix: &diagnostic::Fix) -> Fix {
        let (draft, mut edits, mut done) = (&self.drafts[0], fix.edits.clone(), 0);
        edits.sort();
        edits.dedup_by(|later, first| {
            let gap = draft.text.get(first.0.range().end..later.0.range().start);
            let are_one = later.1.is_empty() && gap.is_some_and(|gap| gap.trim_matches(' ') == ";");
            first.0.end = if are_one { later.0.end } else { first.0.end };
            are_one
        });
        let edit = |(span, text): (Span, String)| {
            let range = if text.is_empty() { removal(&draft.text, span) } else { span.range() };
            let start = range.start.max(std::mem::replace(&mut done, range.end));
            draft.edit(start..range.end.max(start), &text)
        };
        Fix { title: fix.title.clone(), edits: edits.into_iter().map(edit).collect() }
    }
}

/// What goes with a statement: its line if it is alone there, or one `;` beside it, but no comment.
fn removal(text: &str, span: Span) -> Range<usize> {
    const SPACE: [char; 2] = [' ', '\t'];
    let before = text[..span.range().start].trim_end_matches(SPACE);
    let after = text[span.range().end..].trim_start_matches(SPACE);
    let starts_line = before.is_empty() || before.ends_with('\n');
    match (before.strip_suffix(';'), after.strip_prefix(';')) {
        _ if starts_line && after.starts_with('#') => span.range().start..text.len() - after.len(),
        _ if starts_line && (after.is_empty() || after.starts_with('\n')) => {
            before.len()..text.len() - after.split_once('\n').unwrap_or_default().1.len()
        }
        (Some(before), _) => before.len()..span.range().end,
        (_, Some(after)) => span.range().start..text.len() - after.trim_start_matches(SPACE).len(),
        _ if starts_line => span.range(),
        _ => before.len()..span.range().end,
    }
}
