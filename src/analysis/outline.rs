//! The main statements of a file, as a table of contents.

use std::ops::Range;

use super::{Analysis, Class};
use crate::syntax::concrete::{Node, Rule};
use crate::text;

#[derive(Debug, PartialEq)]
pub struct OutlineSymbol {
    pub name: String,
    /// The word that its statement starts with, if it has a name of its own.
    pub detail: Option<String>,
    pub class: Class,
    pub range: Range<usize>,
    /// The part of `range` that names it.
    pub name_range: Range<usize>,
}

impl Analysis {
    pub fn outline(&self) -> Vec<OutlineSymbol> {
        // A broken line has what could be read of it as its first child.
        let statements = self.index.trees[0].children.iter().map(|line| match line.rule {
            Rule::broken_statement => line.children.first().unwrap_or(line),
            _ => line,
        });
        statements.flat_map(|statement| self.symbols(statement)).collect()
    }

    fn symbols(&self, statement: &Node) -> Vec<OutlineSymbol> {
        let names = statement.children.iter().filter_map(|child| match child.rule {
            Rule::seat => child.children.first(),
            _ => Some(child),
        });
        let named = names.filter_map(|name| {
            let token = self.index.token_at(name.span.range().start)?;
            let mut declarations = self.index.declarations_of(token.symbol.as_ref()?);
            let sort = declarations.find(|it| it.name == name.span)?.sort;
            let first = statement.children.iter().find(|it| it.rule != Rule::quantity)?;
            let is_one_of_a_list = matches!(statement.rule, Rule::players | Rule::phases);
            Some(OutlineSymbol {
                name: self.text(name.span).into(),
                detail: (first.span != name.span).then(|| self.text(first.span).into()),
                class: Class::of(sort),
                range: self.range(if is_one_of_a_list { name.span } else { statement.span }),
                name_range: self.range(name.span),
            })
        });
        let mut symbols: Vec<OutlineSymbol> = named.collect();
        let is_listed = match statement.rule {
            Rule::board | Rule::setup | Rule::turn | Rule::after_turn | Rule::capture_rule => true,
            Rule::end_rule => statement.has(Rule::k_when),
            _ => false,
        };
        if is_listed && symbols.is_empty() {
            let head = self.text(statement.span).split(['{', '#', '\n']).next().unwrap_or_default();
            let span = statement.span.part(0..head.trim_end().len());
            symbols.push(OutlineSymbol {
                name: text::excerpt(&text::single_spaced(head)),
                detail: None,
                class: Class::Keyword,
                range: self.range(statement.span),
                name_range: self.range(span),
            });
        }
        symbols
    }
}
