//! Where lines break: where the author broke them, except around braces.

use super::Token;
use crate::syntax::tree::Rule;

#[derive(Default)]
pub struct Line<'a> {
    pub follows_blank: bool,
    /// It starts a statement, or an item of a block, and so continues nothing.
    pub starts_item: bool,
    pub tokens: Vec<Token>,
    pub comment: Option<&'a str>,
}

impl Line<'_> {
    fn is_empty(&self) -> bool {
        self.tokens.is_empty() && self.comment.is_none()
    }

    pub fn first(&self) -> Option<Rule> {
        self.tokens.first().map(|token| token.rule)
    }

    pub fn last(&self) -> Option<Rule> {
        self.tokens.last().map(|token| token.rule)
    }
}

pub fn split<'a>(source: &'a str, tokens: &[Token]) -> Vec<Line<'a>> {
    let mut splitter = Splitter { is_between_items: true, ..Splitter::default() };
    let (mut done, mut tall_braces) = (0, Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        splitter.gap(&source[done..token.span.range().start]);
        done = token.span.range().end;
        match token.rule {
            Rule::end if &source[token.span.range()] == ";" => splitter.semicolon(*token),
            Rule::end => splitter.break_line(),
            Rule::open => {
                let next = tokens[index + 1..].iter().find(|it| it.rule != Rule::end);
                let inside = &source[done..token.parent_span.range().end];
                let is_idle =
                    next.is_some_and(|it| it.rule == Rule::close) && !inside.contains('#');
                tall_braces.push(inside.contains('\n') && !is_idle);
                splitter.push(*token, !splitter.is_between_items && !splitter.follows_joiner());
                splitter.must_break = tall_braces.last() == Some(&true);
            }
            Rule::close => {
                splitter.must_break = tall_braces.pop() == Some(true);
                splitter.push(*token, !splitter.must_break);
            }
            Rule::k_else => splitter.push(*token, splitter.follows_tall_block()),
            _ => splitter.push(*token, false),
        }
        splitter.is_between_items = matches!(token.rule, Rule::end | Rule::open);
    }
    splitter.gap(&source[done..]);
    splitter.break_line();
    splitter.lines
}

#[derive(Default)]
struct Splitter<'a> {
    lines: Vec<Line<'a>>,
    line: Line<'a>,
    is_between_items: bool,
    /// A `;`, which is kept only if an item follows on its line.
    semicolon: Option<Token>,
    /// The next token starts a line.
    must_break: bool,
}

impl<'a> Splitter<'a> {
    /// Takes the comments and line ends from between two tokens.
    fn gap(&mut self, text: &'a str) {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                self.break_line();
            }
            if let Some(at) = part.find('#') {
                self.line.comment = Some(part[at..].trim_end());
            }
        }
    }

    fn break_line(&mut self) {
        self.semicolon = None;
        if self.line.is_empty() {
            let previous = self.lines.last();
            self.line.follows_blank = previous.is_some_and(|it| it.last() != Some(Rule::open));
        } else {
            self.lines.push(std::mem::take(&mut self.line));
        }
    }

    fn semicolon(&mut self, token: Token) {
        if self.line.last().is_some_and(|last| last != Rule::open) {
            self.semicolon = Some(token);
        }
    }

    /// With `joins`, the token goes back to the line above, unless a comment is in the way.
    fn push(&mut self, token: Token, joins: bool) {
        if std::mem::take(&mut self.must_break) && !self.line.is_empty() {
            self.break_line();
        }
        if joins && self.line.is_empty() {
            self.line = self.lines.pop_if(|above| above.comment.is_none()).unwrap_or_default();
        }
        if self.line.is_empty() {
            self.line.starts_item = self.is_between_items;
            self.line.follows_blank &= token.rule != Rule::close;
        }
        self.line.tokens.extend(self.semicolon.take().filter(|_| token.rule != Rule::close));
        self.line.tokens.push(token);
    }

    fn follows_tall_block(&self) -> bool {
        self.lines
            .last()
            .is_some_and(|above| above.tokens.len() == 1 && above.first() == Some(Rule::close))
    }

    /// The author has put the alternatives of a step one under another.
    fn follows_joiner(&self) -> bool {
        let above = self.lines.last().and_then(Line::last);
        matches!(above, Some(Rule::k_either | Rule::k_or | Rule::k_otherwise | Rule::k_then))
    }
}
