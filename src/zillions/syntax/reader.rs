//! Parses a file, and the files that it includes, into forms.

use gambol_grammar::zrf::{Rule, parse};
use pest::iterators::{Pair, Pairs};

use super::form::{Form, Shape};
use crate::diagnostic::{Fault, Problem, Source, Sources, Span};
use crate::limits::zillions as limits;
use crate::text;

pub struct File {
    pub name: String,
    pub text: String,
}

/// Given a path as it is written and the name of the file that it is in, finds a file or says why not.
pub type Fetch<'a> = &'a mut dyn FnMut(&str, &str) -> Result<File, String>;

struct Reader<'a> {
    fetch: Fetch<'a>,
    sources: &'a mut Sources,
    /// The names of the files that are being read, from the first.
    open: Vec<String>,
    /// In the present file, the first list that its indentation suggests lacks its bracket.
    suspect: Option<Span>,
}

pub fn read(file: File, fetch: Fetch, sources: &mut Sources) -> Result<Vec<Form>, Fault> {
    Reader { fetch, sources, open: Vec::new(), suspect: None }.file(file, None, 0)
}

impl Reader<'_> {
    fn file(
        &mut self,
        file: File,
        included_at: Option<Span>,
        depth: usize,
    ) -> Result<Vec<Form>, Fault> {
        let File { name, text } = file;
        let id = self.sources.add(Source {
            name: name.clone(),
            text: text.clone(),
            extended_at: included_at,
        });
        // The parser recurses, so depth is measured before it runs.
        if let Some(at) = too_deep(&text, depth) {
            let limit = Problem::Limit { what: "the depth of brackets", limit: limits::NESTING };
            return Err(limit.at(Span::new(id, at..at + 1)));
        }
        let parsed = parse(Rule::file, &text).ok().and_then(|mut pairs| pairs.next());
        let parsed = parsed.ok_or_else(|| Problem::Unfinished.at(Span::new(id, 0..0)))?;
        self.open.push(name);
        let outer = self.suspect.take();
        let forms = self.forms(parsed.into_inner(), id, depth, false);
        self.suspect = outer;
        self.open.pop();
        forms
    }

    fn forms(
        &mut self,
        pairs: Pairs<Rule>,
        file: usize,
        depth: usize,
        is_inner: bool,
    ) -> Result<Vec<Form>, Fault> {
        let mut forms = Vec::new();
        for pair in pairs {
            let (span, written) =
                (Span::new(file, pair.as_span().start()..pair.as_span().end()), pair.as_str());
            let shape = match pair.as_rule() {
                Rule::word => Shape::Word(written.into()),
                Rule::text => Shape::Text(unquoted(written, span)?.into()),
                Rule::list => self.list(pair, span, depth)?,
                Rule::include => {
                    let path = pair.into_inner().as_str().trim().trim_matches('"');
                    forms.extend(self.include(path, span, depth)?);
                    continue;
                }
                Rule::close if !is_inner => {
                    return Err(Problem::unsupported("this `)` closes nothing").at(span));
                }
                _ => continue,
            };
            forms.push(Form { shape, span, call: None });
        }
        Ok(forms)
    }

    fn list(&mut self, pair: Pair<Rule>, span: Span, depth: usize) -> Result<Shape, Fault> {
        let (text, inner) = (pair.get_input(), pair.into_inner());
        let is_closed = inner.clone().next_back().is_some_and(|last| last.as_rule() == Rule::close);
        let items = self.forms(inner, span.file as usize, depth + 1, true)?;
        let (start, end) = (span.start as usize, span.end as usize - 1);
        if is_closed
            && let (Some(opening), Some(closing)) =
                (indentation(text, start), indentation(text, end))
            && closing + 1 < opening
        {
            self.suspect.get_or_insert(span.part(0..1));
        }
        // A list that starts a line is seldom inside one whose own line is indented as far.
        let own_line = || {
            text[..start].rsplit('\n').next().map_or(0, |line| line.len() - line.trim_start().len())
        };
        let mut starts =
            items.iter().filter(|item| item.span.file == span.file && !item.items().is_empty());
        if starts.any(|item| {
            indentation(text, item.span.start as usize).is_some_and(|column| column <= own_line())
        }) {
            self.suspect.get_or_insert(span.part(0..1));
        }
        if !is_closed {
            let fault = Problem::Unclosed('(').at(span.part(0..1));
            return Err(self
                .suspect
                .filter(|suspect| suspect.start != span.start)
                .into_iter()
                .fold(fault, |fault, suspect| {
                    fault.note("by its indentation, this may be the one that lacks a `)`", suspect)
                }));
        }
        Ok(Shape::List(items.into()))
    }

    fn include(&mut self, path: &str, span: Span, depth: usize) -> Result<Vec<Form>, Fault> {
        let fault = |cause: String| {
            Problem::Extends { verb: "include", name: text::excerpt(path), cause }.at(span)
        };
        if self.sources.files().count() > limits::INCLUDES {
            return Err(Problem::Limit {
                what: "the number of included files",
                limit: limits::INCLUDES,
            }
            .at(span));
        }
        let file = (self.fetch)(path, &self.sources.file(span).name).map_err(fault)?;
        if self.open.contains(&file.name) {
            return Err(fault("it ends up including itself".into()));
        }
        self.file(file, Some(span), depth)
    }
}

fn unquoted(written: &str, span: Span) -> Result<&str, Fault> {
    written[1..].strip_suffix('"').ok_or_else(|| {
        Problem::Unclosed('"').at(span.part(0..1)).hint(
            "a text may run over several lines, so the missing quote may belong to an earlier one",
        )
    })
}

/// The column of what is at `at`, if it is the first thing on its line.
fn indentation(text: &str, at: usize) -> Option<usize> {
    let before = text[..at].trim_end_matches(' ');
    before.ends_with('\n').then_some(at - before.len())
}

/// Where brackets first nest too deeply, if they start at `depth`.
pub fn too_deep(text: &str, mut depth: usize) -> Option<usize> {
    let mut skipping_to = None;
    text.bytes().position(|byte| {
        match (skipping_to, byte) {
            (Some(end), _) => skipping_to = skipping_to.filter(|_| byte != end),
            (None, b'"') => skipping_to = Some(b'"'),
            (None, b';') => skipping_to = Some(b'\n'),
            (None, b'(') => depth += 1,
            (None, b')') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        depth > limits::NESTING
    })
}
