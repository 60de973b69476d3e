//! From text to a tree with spans. Nothing here knows what a name means.

pub mod ast;
pub mod betza;
pub mod concrete;
mod expression;
mod format;
mod piece;
mod prefix;
mod quote;
mod recovery;
mod statement;
mod step;
mod tokens;
mod tree;

pub use format::format;
pub use piece::added_clause;
pub use recovery::{step_example, step_words};
pub use tokens::Tokens;

use crate::diagnostic::Fault;
use tree::{Reader, Rule};

/// A file's statements. Those that could not be read are left out, and have a fault each.
#[derive(Debug, Default)]
pub struct Parsed {
    pub statements: Vec<ast::Statement>,
    pub tokens: Tokens,
    pub faults: Vec<Fault>,
    /// The folded words of whatever was left out: they may be names that it would have declared.
    pub lost_words: Vec<String>,
}

/// Reads `text`, which is file number `file`.
pub fn parse(text: &str, file: usize) -> Parsed {
    let mut reader = Reader::new(text, file);
    let mut statements = Vec::new();
    match reader.tree(Rule::file) {
        Ok(root) => statements = reader.items(&root, Reader::statement),
        Err(fault) => reader.lose(fault, text),
    }
    Parsed { statements, ..reader.parsed }
}

/// Reads the value of an option that is set from outside the file.
pub fn parse_value(text: &str, file: usize) -> Result<(ast::Expr, Tokens), Fault> {
    let mut reader = Reader::new(text, file);
    let root = reader.tree(Rule::lone_expr)?;
    Ok((reader.expression(&root)?, reader.parsed.tokens))
}

pub fn without_comment(line: &str) -> &str {
    let comment = tree::outside_strings(line).find(|&(_, letter)| letter == '#');
    comment.map_or(line, |(at, _)| &line[..at])
}

/// A step that is on one line, cut short at its first block. That of a `can` is part of a test.
pub fn without_blocks(step: &str) -> String {
    let is_block = |&(at, sign): &(usize, char)| {
        let word = step[..at].trim_end().rsplit(|it| !concrete::is_word_part(it)).next();
        sign == '{' && !word.is_some_and(|word| word.eq_ignore_ascii_case("can"))
    };
    let block = tree::outside_strings(step).find(is_block);
    block.map_or(step.into(), |(at, _)| format!("{}{{ … }}", &step[..at]))
}
