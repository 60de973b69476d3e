//! Runs the grammar, and keeps its result as plain nodes whose spans have no trailing space.

use gambol_grammar::game as grammar;
use pest::error::InputLocation;
use pest::iterators::Pair;

use super::Parsed;
use super::ast::Name;
use crate::diagnostic::{Fault, Problem, Span};
use crate::{limits, text};

pub use grammar::Rule;

pub const QUOTATION_MARKS: [char; 6] = ['"', '“', '”', '„', '«', '»'];

pub type Read<T> = Result<T, Fault>;

#[derive(Debug)]
pub struct Node {
    pub rule: Rule,
    pub span: Span,
    pub children: Vec<Node>,
}

impl Node {
    pub fn all(&self, rule: Rule) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.rule == rule)
    }

    pub fn find(&self, rule: Rule) -> Option<&Node> {
        self.all(rule).next()
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.find(rule).is_some()
    }

    /// A child that the grammar always gives this node.
    pub fn get(&self, rule: Rule) -> &Node {
        self.find(rule).unwrap_or_else(|| unreachable!("{:?} always has {rule:?}", self.rule))
    }

    /// For a match on a part of the grammar that has gained a rule, and not yet its reading.
    pub fn unread(&self) -> ! {
        unreachable!("nothing reads {:?} here", self.rule)
    }

    pub fn last(&self) -> &Node {
        self.children.last().unwrap_or(self)
    }
}

pub struct Reader<'a> {
    pub source: &'a str,
    /// Where in `source` reading begins.
    pub start: usize,
    pub file: usize,
    pub parsed: Parsed,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str, file: usize) -> Self {
        Reader { source, start: 0, file, parsed: Parsed::default() }
    }

    /// A reader of part of the same text, whose tokens are kept apart from the file's.
    pub fn part(&self, range: std::ops::Range<usize>) -> Self {
        Reader { start: range.start, ..Reader::new(&self.source[..range.end], self.file) }
    }

    pub fn tree(&mut self, rule: Rule) -> Read<Node> {
        self.check_nesting()?;
        match grammar::parse(rule, &self.source[self.start..]).map(|mut pairs| pairs.next()) {
            Ok(Some(root)) => Ok(self.node(root)),
            _ => Err(self.unexpected(self.failure(rule, self.start))),
        }
    }

    /// Where `rule` gets stuck in the text that begins at `start`.
    pub fn failure(&self, rule: Rule, start: usize) -> usize {
        match grammar::parse(rule, &self.source[start..]).map_err(|error| error.location) {
            Err(InputLocation::Pos(at) | InputLocation::Span((at, _))) => start + at,
            Ok(_) => start,
        }
    }

    fn node(&mut self, pair: Pair<Rule>) -> Node {
        let (rule, whole) = (pair.as_rule(), pair.as_span());
        let children: Vec<Node> = pair.into_inner().map(|child| self.node(child)).collect();
        let mut span = Span::new(self.file, self.start + whole.start()..self.start + whole.end());
        match children.last() {
            Some(last) => span = span.to(last.span),
            None => self.parsed.tokens.push(rule, span),
        }
        Node { rule, span, children }
    }

    /// The parser recurses once for each open bracket, so depth is refused before it starts.
    fn check_nesting(&self) -> Read<()> {
        let (mut braces, mut brackets, mut offset) = (0usize, 0usize, self.start);
        for line in self.source[self.start..].split_inclusive('\n') {
            for (at, letter) in outside_text(line) {
                match letter {
                    '{' => braces += 1,
                    '(' => brackets += 1,
                    '}' => braces = braces.saturating_sub(1),
                    ')' => brackets = brackets.saturating_sub(1),
                    _ => continue,
                }
                if braces + brackets > limits::NESTING {
                    let problem =
                        Problem::Limit { what: "the nesting here", limit: limits::NESTING };
                    return Err(problem.at(Span::new(self.file, offset + at..offset + at + 1)));
                }
            }
            offset += line.len();
        }
        Ok(())
    }

    pub fn text(&self, node: &Node) -> &'a str {
        &self.source[node.span.range()]
    }

    pub fn name(&self, node: &Node) -> Name {
        let written = self.text(node);
        Name { text: written.into(), key: text::fold(written), span: node.span }
    }

    pub fn name_in(&self, node: &Node) -> Name {
        self.name(node.get(Rule::name))
    }

    pub fn names_in(&self, node: &Node) -> Vec<Name> {
        node.all(Rule::name).map(|name| self.name(name)).collect()
    }

    /// The strings of a node, unquoted, joined, and safe to print.
    pub fn string_in(&self, node: &Node) -> String {
        let strings = node.find(Rule::text).unwrap_or(node).all(Rule::string);
        let parts: Vec<String> = strings.map(|string| unquote(self.text(string))).collect();
        parts.join(" ")
    }

    /// Reads the items of a file or a block, and reports those that cannot be read.
    pub fn items<T>(
        &mut self,
        parent: &Node,
        read: impl Fn(&mut Self, &Node) -> Read<T>,
    ) -> Vec<T> {
        let opening = parent.children.iter().position(|child| child.rule == Rule::open);
        let mut items = Vec::new();
        for node in &parent.children[opening.map_or(0, |at| at + 1)..] {
            let item = match node.rule {
                Rule::end | Rule::close | Rule::EOI => continue,
                Rule::stray_brace => Err(Problem::StrayBrace
                    .at(node.span)
                    .hint("remove it, or add the `{` that it closes")
                    .fix("Remove the `}`", [(node.span, String::new())])),
                Rule::missing_brace => Err(Problem::Unclosed('{')
                    .at(parent.get(Rule::open).span)
                    .hint("add `}` after the last line that belongs to it")
                    .fix("Add `}`", [self.closing(parent)])),
                Rule::broken_statement
                | Rule::broken_clause
                | Rule::broken_entry
                | Rule::broken_step => Err(self.explain(node)),
                _ => read(self, node),
            };
            match item {
                Ok(item) => items.push(item),
                Err(fault) => self.lose(fault, self.text(node)),
            }
        }
        items
    }

    /// The `}` that a block lacks: on its line if it has only one, and else on the next.
    fn closing(&self, block: &Node) -> (Span, String) {
        let open = block.get(Rule::open).span;
        let is_written = |it: &&Node| !matches!(it.rule, Rule::end | Rule::missing_brace);
        let last = block.children.iter().rfind(is_written).map_or(open, |it| it.span);
        if !self.source[open.to(last).range()].contains('\n') {
            return (last.after(), " }".into());
        }
        let first_line = self.source[..open.range().start].rsplit('\n').next().unwrap_or_default();
        let indent = &first_line[..first_line.len() - first_line.trim_start().len()];
        let rest = self.source[last.range().end..].split('\n').next().unwrap_or_default();
        let comment = if rest.trim_start().starts_with('#') { rest.len() } else { 0 };
        (last.after().part(comment..comment), format!("\n{indent}}}"))
    }

    /// Records why `lost` could not be read.
    pub fn lose(&mut self, fault: Fault, lost: &str) {
        let words = lost.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        self.parsed.lost_words.extend(words.filter(|word| !word.is_empty()).map(text::fold));
        self.parsed.faults.push(fault);
    }
}

pub fn unquote(quoted: &str) -> String {
    let mut letters = quoted.chars();
    letters.next();
    letters.next_back();
    unescape(letters.as_str())
}

pub fn unescape(written: &str) -> String {
    let parts: Vec<_> = written.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect();
    text::printable(&parts.join("\\").replace(['\u{A0}', '\u{202F}'], " "))
}

/// The length of the quoted string that `text` starts with.
pub fn string_length(text: &str) -> Option<usize> {
    Some(grammar::parse(Rule::string, text).ok()?.as_str().len())
}

/// The characters of a line that are in no comment and no closed string.
pub fn outside_text(line: &str) -> impl Iterator<Item = (usize, char)> {
    outside_strings(line).take_while(|&(_, letter)| letter != '#')
}

pub fn outside_strings(line: &str) -> impl Iterator<Item = (usize, char)> {
    let mut resume = 0;
    let mut strings_remain = true;
    line.char_indices().filter(move |&(at, letter)| {
        if at >= resume && strings_remain && QUOTATION_MARKS.contains(&letter) {
            match string_length(&line[at..]) {
                Some(length) => resume = at + length,
                None => strings_remain = false,
            }
        }
        at >= resume
    })
}
