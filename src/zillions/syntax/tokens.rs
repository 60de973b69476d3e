//! What an editor colours in a file, which need not be whole.

use std::ops::Range;

use gambol_grammar::zrf::{Rule, parse};

use super::reader::too_deep;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Comment,
    Text,
    Number,
    /// The first word of a list.
    Head,
}

/// In order. A file that is too deep to be read has none.
pub fn tokens(text: &str) -> Vec<(Range<usize>, Token)> {
    let pairs = too_deep(text, 0).is_none().then(|| parse(Rule::file, text).ok()).flatten();
    let leaves = pairs.into_iter().flat_map(|pairs| pairs.flatten());
    let (mut tokens, mut done) = (Vec::new(), 0);
    for pair in leaves.filter(|it| matches!(it.as_rule(), Rule::text | Rule::word | Rule::EOI)) {
        let range = pair.as_span().start()..pair.as_span().end();
        // The grammar passes over comments, so they are whatever follows a semicolon between two words.
        for line in text[done..range.start].split_inclusive('\n') {
            let end = done + line.trim_end().len();
            tokens.extend(line.find(';').map(|at| (done + at..end, Token::Comment)));
            done += line.len();
        }
        done = range.end;
        let token = match pair.as_rule() {
            Rule::text => Token::Text,
            Rule::word if pair.as_str().parse::<i64>().is_ok() => Token::Number,
            Rule::word if text[..range.start].ends_with('(') => Token::Head,
            _ => continue,
        };
        tokens.push((range, token));
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::Token::*;

    #[test]
    fn an_unfinished_file_has_tokens() {
        let text = "(game ; a \"note\"\n (title \"a;b\") (grid -1 x ;end";
        let found: Vec<_> =
            super::tokens(text).into_iter().map(|(at, it)| (&text[at], it)).collect();
        let expected = [
            ("game", Head),
            ("; a \"note\"", Comment),
            ("title", Head),
            ("\"a;b\"", Text),
            ("grid", Head),
            ("-1", Number),
            (";end", Comment),
        ];
        assert_eq!(found, expected);
    }
}
