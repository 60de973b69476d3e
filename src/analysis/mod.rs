//! What an editor wants to know of a rule file that is being written, and of its bases.
//!
//! Offsets are in bytes, in a text as it was given. Every question has an answer, whatever errors
//! the file has.

mod completion;
mod draft;
mod files;
mod highlight;
mod hover;
mod index;
mod navigation;
mod offsets;
mod outline;
mod rename;
mod reports;
mod role;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use completion::Completion;
pub use files::Files;
pub use highlight::{Class, Highlight};
pub use hover::Hover;
pub use offsets::{Encoding, Offsets};
pub use outline::OutlineSymbol;
pub use reports::{Fix, Report};

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::Serialize;

use crate::diagnostic::{Fault, Span};
use crate::limits;
use crate::rules::declarations::{self, Declarations, File};
use crate::rules::{self, Rules};
use draft::Draft;
use index::Index;

/// The rules, which are whole only if there is no error, and their faults.
type Lowered = (Rules, Vec<Fault>);

pub struct Analysis {
    /// In the order of their numbers in spans, so the file itself is first.
    drafts: Vec<Draft>,
    /// By file: the `extends` or `use` that brought it in.
    brought_by: Vec<Option<Span>>,
    /// Each base that was asked for, in order.
    requests: Vec<Request>,
    index: Index,
    /// The statements that no variant has replaced or dropped.
    in_force: Vec<Span>,
    is_library: bool,
    /// It is past the limit on a file's size, and so is taken to be empty.
    is_too_large: bool,
    lowered: LazyLock<Lowered, Box<dyn FnOnce() -> Lowered + Send>>,
}

/// A rule file, with its text as it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// Its path, from which its bases are found.
    pub name: String,
    /// The same for any two ways of reaching one file.
    pub identity: String,
    pub is_built_in: bool,
    pub text: Arc<str>,
}

struct Request {
    name: String,
    from: Document,
    answer: Result<Document, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub document: Document,
    pub range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// Some of what is said about a word.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Help"))]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// Lines of a rule file.
    Code(String),
    Prose(Vec<Inline>),
    /// Text whose columns must line up.
    Picture(String),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Inline {
    Text(String),
    Code(String),
}

impl Document {
    /// Without its folder.
    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

impl Edit {
    /// `text` after some edits, which are in order and apart.
    pub fn apply(edits: &[Edit], text: &str) -> String {
        let (mut edited, mut done) = (String::new(), 0);
        for edit in edits {
            edited.extend([&text[done..edit.range.start], &edit.text]);
            done = edit.range.end;
        }
        edited + &text[done..]
    }
}

impl Part {
    fn plain(text: impl Into<String>) -> Self {
        Part::Prose(vec![Inline::Text(text.into())])
    }
}

impl Analysis {
    /// Of `text`, which stands in for the file at the path `name`.
    pub fn new(name: &str, text: &str, files: &dyn Files) -> Self {
        let is_too_large = text.len() > limits::FILE_BYTES;
        let root = files.document(name, if is_too_large { "" } else { text });
        Analysis { is_too_large, ..Analysis::of(root, &mut |name, from| files.base(name, from)) }
    }

    fn of(
        root: Document,
        fetch: &mut dyn FnMut(&str, &Document) -> Result<Document, String>,
    ) -> Self {
        let title = Path::new(&root.name).file_stem().unwrap_or_default();
        let title = title.to_string_lossy().into_owned();
        let (mut known, mut requests) = (vec![Draft::new(root)], Vec::new());
        let file = |draft: &Draft| File {
            name: draft.document.name.clone(),
            identity: draft.document.identity.clone(),
            text: draft.text.to_string(),
        };
        let declarations = Declarations::gather(file(&known[0]), &mut |name, from| {
            let from = known.iter().find(|it| it.document.identity == from.identity);
            let from = from.unwrap_or(&known[0]).document.clone();
            let answer = fetch(name, &from);
            requests.push(Request { name: name.into(), from, answer: answer.clone() });
            known.push(Draft::new(answer?));
            Ok(file(&known[known.len() - 1]))
        });
        let draft = |name: &str, text: &str| {
            known.iter().find(|it| it.document.name == name && *it.text == *text).cloned()
        };
        let drafts: Vec<Draft> =
            declarations.sources.files().filter_map(|it| draft(&it.name, &it.text)).collect();
        Analysis {
            index: Index::new(drafts.iter().map(|draft| &*draft.text)),
            drafts,
            brought_by: declarations.sources.files().map(|it| it.extended_at).collect(),
            requests,
            is_too_large: false,
            in_force: declarations.statements.iter().map(|statement| statement.span).collect(),
            is_library: declarations::is_library(&declarations.statements),
            lowered: LazyLock::new(Box::new(move || rules::lower(declarations, &[], &title))),
        }
    }

    pub fn document(&self) -> &Document {
        &self.drafts[0].document
    }

    /// The file, and then its bases.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.drafts.iter().map(|draft| &draft.document)
    }

    /// Whether it is a game, and not only there for others to `use`.
    pub fn is_game(&self) -> bool {
        !self.is_library
    }

    /// Whether its bases are still as they were, and those that were missing still are.
    pub fn is_current(&self, files: &dyn Files) -> bool {
        self.requests.iter().all(|it| files.base(&it.name, &it.from) == it.answer)
    }

    fn rules(&self) -> &Rules {
        &self.lowered.0
    }

    fn draft(&self, span: Span) -> &Draft {
        &self.drafts[span.file as usize]
    }

    fn text(&self, span: Span) -> &str {
        &self.draft(span).text[span.range()]
    }

    /// Where an offset of the file itself is in the text that was parsed, which spans count in.
    pub fn tidy_offset(&self, at: usize) -> usize {
        self.drafts[0].tidy_offset(at)
    }

    pub fn range(&self, span: Span) -> Range<usize> {
        self.draft(span).written_range(span.range())
    }

    fn location(&self, span: Span) -> Location {
        Location { document: self.draft(span).document.clone(), range: self.range(span) }
    }
}
