//! Lays a rule file out. Only white space and idle semicolons change, and long lines stay whole.

mod columns;
mod lines;
mod printer;

use super::tree::{Node, Reader, Rule};
use crate::diagnostic::{Fault, Problem, Span};

/// A word or a sign, with what the layout needs to know of its place.
#[derive(Clone, Copy)]
struct Token {
    rule: Rule,
    span: Span,
    parent: Rule,
    /// For an opening brace, this ends with the brace that closes it.
    parent_span: Span,
    grandparent: Rule,
    statement: Rule,
    starts_statement: bool,
}

/// `source` in the standard layout, unless a line of it cannot be read.
pub fn format(source: &str) -> Result<String, Vec<Fault>> {
    let before = tokens(source)?;
    let formatted = printer::print(source, &lines::split(source, &before));
    let after = tokens(&formatted).unwrap_or_default();
    // No word is reserved, so a name may join on to the line above once a `;` has gone.
    let (mut before, mut after) = (reading(&before), reading(&after));
    match before.find(|old| after.next().is_none_or(|new| !old.reads_as(new))) {
        None => Ok(formatted),
        Some(changed) => Err(vec![
            Problem::unsupported("laying this out would change how it is read")
                .at(changed.span)
                .hint("a name here is also a word of the language: rename it"),
        ]),
    }
}

impl Token {
    fn reads_as(&self, other: &Token) -> bool {
        (self.rule, self.parent, self.grandparent) == (other.rule, other.parent, other.grandparent)
    }
}

fn reading(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    tokens.iter().filter(|token| token.rule != Rule::end)
}

fn tokens(source: &str) -> Result<Vec<Token>, Vec<Fault>> {
    let mut reader = Reader::new(source, 0);
    let root = reader.tree(Rule::file).map_err(|fault| vec![fault])?;
    reader.items(&root, Reader::statement);
    if !reader.parsed.faults.is_empty() {
        return Err(reader.parsed.faults);
    }
    let mut tokens = Vec::new();
    for statement in &root.children {
        gather(statement, (&root, Rule::file), statement, &mut tokens);
    }
    Ok(tokens)
}

fn gather(
    node: &Node,
    (parent, grandparent): (&Node, Rule),
    statement: &Node,
    out: &mut Vec<Token>,
) {
    if node.children.is_empty() && !node.span.range().is_empty() {
        out.push(Token {
            rule: node.rule,
            span: node.span,
            parent: parent.rule,
            parent_span: parent.span,
            grandparent,
            statement: statement.rule,
            starts_statement: node.span.start == statement.span.start,
        });
    }
    node.children.iter().for_each(|child| gather(child, (node, parent.rule), statement, out));
}
