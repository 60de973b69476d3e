//! A tree with every token of a file, for an editor. A line that cannot be read has for its
//! children as much as the grammar can make of it, and then its other tokens.

pub use super::prefix::{Place, expected, keyword};
pub use super::tree::{Node, QUOTATION_MARKS, Rule};

use super::ast::Passage;
use super::prefix::furthest;
use super::tree::{Reader, string_length};
use crate::diagnostic::Span;
use crate::primitives;

/// A file with more broken lines is hardly a rule file, and the rest are only split into words.
const MENDED_LINES: usize = 200;

pub fn tree(text: &str, file: usize) -> Node {
    let mut recovery = Recovery { reader: Reader::new(text, file), lines_left: MENDED_LINES };
    let span = Span::new(file, 0..text.len());
    let mut root = recovery.reader.tree(Rule::file).unwrap_or_else(|_| {
        recovery.lines_left = 0;
        let whole = Node { rule: Rule::broken_statement, span, children: Vec::new() };
        Node { rule: Rule::file, span, children: vec![whole] }
    });
    recovery.mend(&mut root);
    root
}

/// The rule that reads one line of this sort alone, if it is a line that could not be read.
pub fn unbroken(rule: Rule) -> Option<Rule> {
    match rule {
        Rule::broken_statement => Some(Rule::lone_statement),
        Rule::broken_clause => Some(Rule::lone_clause),
        Rule::broken_entry => Some(Rule::lone_entry),
        Rule::broken_step => Some(Rule::lone_step),
        _ => None,
    }
}

/// Whether all of `text` is one such token.
pub fn is_token(rule: Rule, text: &str) -> bool {
    gambol_grammar::game::parse(rule, text).is_ok_and(|token| token.as_str() == text)
}

pub fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || pest::unicode::MARK(letter)
}

struct Recovery<'a> {
    reader: Reader<'a>,
    lines_left: usize,
}

impl Recovery<'_> {
    fn mend(&mut self, node: &mut Node) {
        if let Some(rule) = unbroken(node.rule) {
            node.children = self.read_in_part(node.span, rule);
            let read = node.children.last().map_or(node.span.start, |last| last.span.end);
            let has_steps =
                ["piece", "setup"].iter().all(|it| !self.reader.text(node).starts_with(it));
            node.children.extend(self.loose(Span { start: read, ..node.span }, has_steps));
        }
        let has_quotes = matches!(node.rule, Rule::prose | Rule::about | Rule::saying);
        for child in &mut node.children {
            match child.rule {
                Rule::text if has_quotes => {
                    child.children.iter_mut().for_each(|it| self.quotes(it))
                }
                _ => self.mend(child),
            }
        }
    }

    fn read_in_part(&mut self, span: Span, rule: Rule) -> Vec<Node> {
        let Some(left) = self.lines_left.checked_sub(1) else { return Vec::new() };
        self.lines_left = left;
        furthest(self.reader.source, span, rule)
    }

    /// Gives a string the expressions that it quotes.
    fn quotes(&self, string: &mut Node) {
        for passage in self.reader.passages(string) {
            if let Passage::Braced { quote: Ok(quote), .. } = passage {
                string.children.extend(self.reader.part(quote.span.range()).tree(Rule::lone_expr));
            }
        }
    }

    fn loose(&mut self, mut span: Span, has_steps: bool) -> Vec<Node> {
        let mut nodes = Vec::new();
        while let rest = &self.reader.source[span.range()]
            && let Some(first) = rest.chars().next()
        {
            let line = || rest.split('\n').next().unwrap_or_default();
            let (rule, length) = match first {
                '#' => (None, line().len()),
                '{' if has_steps => {
                    let block = self.read_in_part(span, Rule::block).pop();
                    let length = block.as_ref().map_or(1, |block| block.span.range().len());
                    nodes.extend(block);
                    (None, length)
                }
                _ if QUOTATION_MARKS.contains(&first) => {
                    (Some(Rule::string), string_length(line()).unwrap_or(line().len()))
                }
                _ if is_word_part(first) => {
                    let word = rest.split(|it| !is_word_part(it)).next().unwrap_or_default();
                    let rule = match primitives::square(word) {
                        _ if first.is_numeric() => Rule::digits,
                        Some(_) => Rule::square,
                        None => Rule::name,
                    };
                    (Some(rule), word.len())
                }
                _ => (None, first.len_utf8()),
            };
            let token = |rule| Node { rule, span: span.part(0..length), children: Vec::new() };
            nodes.extend(rule.map(token));
            span.start += length as u32;
        }
        nodes
    }
}
