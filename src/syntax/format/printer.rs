//! Indents the lines, and sets their comments beside them.

use unicode_width::UnicodeWidthStr;

use super::Token;
use super::columns::{spell, tabbed, tabs};
use super::lines::Line;
use crate::syntax::tree::Rule;

const STEP: usize = 2;
const BEFORE_COMMENT: usize = 2;

/// The inside of some braces or brackets.
#[derive(Clone, Copy, Default)]
struct Frame {
    is_bracket: bool,
    inner: usize,
    closing: usize,
}

#[derive(Default)]
struct Indenter {
    frames: Vec<Frame>,
    /// The column in which a text goes on.
    string: usize,
    /// The column after a statement's label, under which it goes on.
    body: Option<usize>,
}

pub fn print(source: &str, lines: &[Line]) -> String {
    let (mut indenter, tabs) = (Indenter::default(), tabs(source, lines));
    let mut code = vec![String::new(); lines.len()];
    let mut comments_above = 0;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.tokens.is_empty()) {
        let indent = indenter.indent(line);
        let is_closing = matches!(line.first(), Some(Rule::close | Rule::right));
        code[comments_above..index].fill(" ".repeat(indent + usize::from(is_closing) * STEP));
        comments_above = index + 1;
        let (text, columns) = spell(source, &line.tokens, indent, tabs[index]);
        indenter.pass(line, &columns);
        code[index] = text;
    }
    with_comments(lines, &code)
}

impl Indenter {
    fn frame(&self) -> Frame {
        self.frames.last().copied().unwrap_or_default()
    }

    fn indent(&self, line: &Line) -> usize {
        let (frame, first) = (self.frame(), line.tokens[0]);
        match first.rule {
            Rule::close | Rule::right => frame.closing,
            _ if line.starts_item || frame.is_bracket || joins_steps(first) => frame.inner,
            Rule::string if first.parent == Rule::text => self.string,
            _ => self.body.filter(|_| self.frames.is_empty()).unwrap_or(frame.inner + STEP),
        }
    }

    fn pass(&mut self, line: &Line, columns: &[usize]) {
        if line.tokens[0].starts_statement {
            let is_labelled = line.first() == Some(Rule::label);
            self.body = tabbed(line).filter(|_| is_labelled).map(|token| columns[token]);
        }
        for (token, &column) in line.tokens.iter().zip(columns) {
            let inside = |is_bracket, closing| Frame { is_bracket, inner: closing + STEP, closing };
            match token.rule {
                Rule::left => self.frames.push(inside(true, columns[0])),
                // The block of a long `if` belongs under the `if`, and not under its last line.
                Rule::open
                    if matches!(
                        token.grandparent,
                        Rule::branch | Rule::repeat_while | Rule::for_each
                    ) && line.first() != Some(Rule::k_then) =>
                {
                    self.frames.push(inside(false, self.frame().inner));
                }
                Rule::open => self.frames.push(inside(false, columns[0])),
                Rule::close | Rule::right => drop(self.frames.pop()),
                // A rule's name does not push its paragraph aside.
                Rule::k_rule => self.string = column + "rule ".len(),
                Rule::string if token.grandparent != Rule::prose => self.string = column,
                _ => {}
            }
        }
    }
}

fn joins_steps(token: Token) -> bool {
    matches!(
        (token.rule, token.parent),
        (Rule::k_else, Rule::branch)
            | (Rule::k_or, Rule::choice)
            | (Rule::k_otherwise, Rule::step)
            | (Rule::k_then, Rule::sequence)
    )
}

/// Comments at the ends of neighbouring lines share a column.
fn with_comments(lines: &[Line], code: &[String]) -> String {
    let has_both = |line: &Line| line.comment.is_some() && !line.tokens.is_empty();
    let rows: Vec<_> = lines.iter().zip(code).collect();
    let mut out = String::new();
    for run in rows.chunk_by(|(a, _), (b, _)| has_both(a) && has_both(b) && !b.follows_blank) {
        let column = run.iter().map(|(_, code)| code.width()).max().unwrap_or_default();
        for (line, code) in run {
            let gap = usize::from(has_both(line)) * (column - code.width() + BEFORE_COMMENT);
            let blank = if line.follows_blank { "\n" } else { "" };
            out.extend([blank, code, &" ".repeat(gap), line.comment.unwrap_or_default(), "\n"]);
        }
    }
    out
}
