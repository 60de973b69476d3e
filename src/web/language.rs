//! What the editor asks about its text. The language server answers from the same analysis.

use std::ops::Range;

use serde::Deserialize;

use super::cache::Source;
use super::replies::{Completion, Completions, Edit, Exported, Fix, Hover};
use super::{Reply, Service};
use crate::analysis::{self, Analysis, Class, Encoding, Offsets};
use crate::game::files::is_zillions;
use crate::zillions::{self, Token};
use crate::{Diagnostic, Error, Loader};

/// The text in the editor.
pub struct Buffer {
    name: String,
    text: String,
    loader: Loader,
}

/// Where a problem is in the editor, and its fixes.
pub type Marked = (Option<(usize, usize)>, Vec<Fix>);

impl Buffer {
    pub fn new(service: &Service, source: &Source) -> Result<Self, Error> {
        let folder = &service.folder;
        Ok(Buffer {
            name: source.path(folder)?,
            text: source.rules(folder)?,
            loader: source.loader(folder),
        })
    }

    pub fn offsets(&self) -> Offsets<'_> {
        Offsets::new(&self.text, Encoding::Utf16)
    }

    /// A Zillions file has none.
    pub fn analysis(&self) -> Option<Analysis> {
        (!is_zillions(&self.name)).then(|| Analysis::new(&self.name, &self.text, &self.loader))
    }

    /// For each diagnostic of a game that was loaded from this text.
    pub fn marks(&self, diagnostics: &[Diagnostic]) -> Vec<Marked> {
        if diagnostics.is_empty() {
            return Vec::new();
        }
        let (analysis, offsets) = (self.analysis(), self.offsets());
        let edit =
            |edit: analysis::Edit| Edit { range: for_page(&offsets, edit.range), text: edit.text };
        let fix = |fix: analysis::Fix| Fix {
            title: fix.title,
            edits: fix.edits.into_iter().map(edit).collect(),
        };
        let mark = |diagnostic: &Diagnostic| match &analysis {
            Some(analysis) => {
                let report = analysis.report(diagnostic);
                (
                    Some(for_page(&offsets, report.range)),
                    report.fixes.into_iter().map(fix).collect(),
                )
            }
            None => {
                let mut spans =
                    [diagnostic.span()].into_iter().chain(diagnostic.notes().map(|it| it.1));
                (spans.find(|it| it.file == 0).map(|it| for_page(&offsets, it.range())), Vec::new())
            }
        };
        diagnostics.iter().map(mark).collect()
    }
}

pub fn for_page(offsets: &Offsets, bytes: Range<usize>) -> (usize, usize) {
    (offsets.units(bytes.start), offsets.units(bytes.end))
}

/// Each range with the name of its class.
pub fn highlight(service: &Service, source: Source) -> Reply<Vec<(usize, usize, &'static str)>> {
    let buffer = Buffer::new(service, &source)?;
    let class = |token| match token {
        Token::Comment => Class::Comment,
        Token::Text => Class::String,
        Token::Number => Class::Number,
        Token::Head => Class::Keyword,
    };
    let classed: Vec<_> = match buffer.analysis() {
        Some(analysis) => {
            analysis.highlights().into_iter().map(|it| (it.range, it.class)).collect()
        }
        None => {
            zillions::tokens(&buffer.text).into_iter().map(|(at, it)| (at, class(it))).collect()
        }
    };
    let offsets = buffer.offsets();
    let placed =
        classed.into_iter().map(|(range, class)| (for_page(&offsets, range), class.name()));
    Ok(placed.map(|((from, to), name)| (from, to, name)).collect())
}

#[derive(Deserialize)]
pub struct Place {
    source: Source,
    at: usize,
}

pub fn complete(service: &Service, Place { source, at }: Place) -> Reply<Option<Completions>> {
    let buffer = Buffer::new(service, &source)?;
    let offsets = buffer.offsets();
    let item = |it: analysis::Completion| Completion {
        label: it.label,
        kind: it.class.name(),
        help: it.help,
    };
    Ok(buffer.analysis().map(|analysis| {
        let found = analysis.completions(offsets.byte(at), &buffer.loader);
        Completions {
            range: for_page(&offsets, found.range),
            items: found.items.into_iter().map(item).collect(),
        }
    }))
}

pub fn hover(service: &Service, Place { source, at }: Place) -> Reply<Option<Hover>> {
    let buffer = Buffer::new(service, &source)?;
    let offsets = buffer.offsets();
    let found = buffer.analysis().and_then(|analysis| analysis.hover(offsets.byte(at), &[]));
    Ok(found.map(|found| Hover { range: for_page(&offsets, found.range), help: found.parts }))
}

pub fn format(service: &Service, source: Source) -> Reply<Exported> {
    let Buffer { name, text, loader } = Buffer::new(service, &source)?;
    Ok(Exported { text: loader.format(&name, &text)? })
}
