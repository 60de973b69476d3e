//! What is said of a word, as Markdown or plain text. An author's words stay words in either.

use lsp_types::{MarkupContent, MarkupKind};

use crate::analysis::{Inline, Part};

pub fn content(parts: &[Part], is_markdown: bool) -> MarkupContent {
    let (kind, write): (_, fn(&Part) -> String) =
        if is_markdown { (MarkupKind::Markdown, markdown) } else { (MarkupKind::PlainText, plain) };
    MarkupContent { kind, value: parts.iter().map(write).collect::<Vec<_>>().join("\n\n") }
}

fn plain(part: &Part) -> String {
    let inline = |inline: &Inline| match inline {
        Inline::Text(text) => text.clone(),
        Inline::Code(code) => format!("`{code}`"),
    };
    match part {
        Part::Code(text) | Part::Picture(text) => text.clone(),
        Part::Prose(inlines) => inlines.iter().map(inline).collect(),
    }
}

fn markdown(part: &Part) -> String {
    let block = |language: &str, text: &str| {
        let fence = backticks(text, 3);
        format!("{fence}{language}\n{text}\n{fence}")
    };
    let inline = |inline: &Inline| match inline {
        Inline::Text(text) => escaped(text),
        Inline::Code(code) if code.contains('`') => format!("{0} {code} {0}", backticks(code, 1)),
        Inline::Code(code) => format!("`{code}`"),
    };
    match part {
        Part::Code(code) => block("gambol", code),
        Part::Picture(picture) => block("text", picture),
        Part::Prose(inlines) => inlines.iter().map(inline).collect(),
    }
}

/// More in a row than `text` has.
fn backticks(text: &str, fewest: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(fewest.max(longest + 1))
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| "\\`*_[]<>#&~|".contains(letter).then_some('\\');
    text.chars().flat_map(|letter| escape(letter).into_iter().chain([letter])).collect()
}
