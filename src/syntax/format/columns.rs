//! The spaces within a line, and the columns that neighbouring statements share.

use unicode_width::UnicodeWidthStr;

use super::Token;
use super::lines::Line;
use crate::syntax::tree::Rule;
use crate::text;

/// The token of a line that stands in a column, and that column.
pub type Tab = (usize, usize);

/// A line's text after `indent` spaces, and the column of each token.
pub fn spell(
    source: &str,
    tokens: &[Token],
    indent: usize,
    tab: Option<Tab>,
) -> (String, Vec<usize>) {
    let (mut text, mut width, mut columns) = (" ".repeat(indent), indent, Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let column = match tab {
            Some((tabbed, column)) if tabbed == index => column,
            _ => width + usize::from(index > 0 && is_spaced(tokens, index)),
        };
        let written = &source[token.span.range()];
        let written = match token.rule {
            Rule::betza | Rule::atoms => &text::single_spaced(written),
            _ => written,
        };
        text.extend([&" ".repeat(column - width), written]);
        width = column + written.width();
        columns.push(column);
    }
    (text, columns)
}

fn is_spaced(tokens: &[Token], index: usize) -> bool {
    let rule = |index: usize| tokens.get(index).map(|token| token.rule);
    let joins = |sign: usize| match tokens[sign].rule {
        Rule::minus => matches!(tokens[sign].parent, Rule::rectangle | Rule::range),
        Rule::by_sign => [sign.wrapping_sub(1), sign + 1].map(rule) == [Some(Rule::digits); 2],
        _ => false,
    };
    let (prior, here) = (tokens[index - 1], tokens[index]);
    let is_call = matches!(here.parent, Rule::call | Rule::invoke | Rule::parameters)
        || here.grandparent == Rule::extreme;
    let is_tight = matches!(here.rule, Rule::comma | Rule::colon | Rule::right | Rule::end)
        || prior.rule == Rule::left
        || (prior.rule, here.rule) == (Rule::open, Rule::close)
        || (prior.rule, prior.parent) == (Rule::minus, Rule::negative)
        || here.rule == Rule::left && is_call;
    !(is_tight || joins(index) || joins(index - 1))
}

/// By line. Statements of one sort with no blank line among them share a column.
pub fn tabs(source: &str, lines: &[Line]) -> Vec<Option<Tab>> {
    let mut tabs = vec![None; lines.len()];
    let mut run: Vec<(usize, Tab)> = Vec::new();
    let mut close = |run: &mut Vec<(usize, Tab)>| {
        let widest = run.iter().map(|&(_, (_, column))| column).max().unwrap_or_default();
        run.drain(..).for_each(|(line, (token, _))| tabs[line] = Some((token, widest)));
    };
    for (index, line) in lines.iter().enumerate() {
        if line.follows_blank {
            close(&mut run);
        }
        if !line.tokens.first().is_some_and(|first| first.starts_statement) {
            continue;
        }
        let (tabbed, sort) = (tabbed(line), |line: &Line| line.tokens[0].statement);
        if tabbed.is_none() || run.last().is_some_and(|&(last, _)| sort(&lines[last]) != sort(line))
        {
            close(&mut run);
        }
        let column = |token: usize| (index, (token, spell(source, &line.tokens, 0, None).1[token]));
        run.extend(tabbed.map(column));
    }
    close(&mut run);
    tabs
}

/// The token at which the body of a line's one statement begins, if that sort is aligned.
pub fn tabbed(line: &Line) -> Option<usize> {
    let own = &line.tokens;
    let find = |rule: Rule| own.iter().position(|token| token.rule == rule);
    let token = match own.first()?.statement {
        _ if line.last() == Some(Rule::open) => return None,
        _ if own[1..].iter().any(|token| token.starts_statement) => return None,
        Rule::piece | Rule::turn => find(Rule::open)?,
        Rule::setup => find(Rule::name)? + 1,
        Rule::zone | Rule::zones | Rule::track | Rule::option => find(Rule::equals)?,
        Rule::end_rule if find(Rule::colon) == Some(1) => 2,
        _ => return None,
    };
    (token < own.len()).then_some(token)
}
