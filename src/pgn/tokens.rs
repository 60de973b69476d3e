//! The tokens of a file, each with its place.

use std::ops::Range;

use gambol_grammar::pgn::{Rule, parse};
use pest::iterators::Pair;

/// The signs that stand for numeric annotation glyphs, the usual one for each first.
const GLYPHS: [(&str, u8); 22] = [
    ("!", 1),
    ("?", 2),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("⩲", 14),
    ("+=", 14),
    ("+/=", 14),
    ("⩱", 15),
    ("=+", 15),
    ("=/+", 15),
    ("±", 16),
    ("+/-", 16),
    ("∓", 17),
    ("-/+", 17),
    ("+-", 18),
    ("-+", 19),
    ("N", 146),
];

#[derive(Debug, PartialEq)]
pub enum Token {
    Tag(String, String),
    BrokenTag,
    Comment(String),
    OpenComment,
    /// As the standard spells it, or as draughts does.
    Result(&'static str),
    Number(u32),
    Glyph(u8),
    Open,
    Close,
    Move(String),
    Stray,
}

/// How people write a glyph.
pub fn sign(glyph: u8) -> String {
    GLYPHS.iter().find(|it| it.1 == glyph).map_or(format!("${glyph}"), |it| it.0.into())
}

/// The same as the standard writes it.
pub fn numeric(sign: &str) -> String {
    GLYPHS.iter().find(|it| it.0 == sign).map_or(sign.into(), |it| format!("${}", it.1))
}

/// Those of `text[within]`, with their places in `text`.
pub fn tokens(text: &str, within: Range<usize>) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut start = within.start;
    let stretches = std::iter::from_fn(move || {
        let stretch = parse(Rule::stretch, &text[start..within.end]).ok()?.next()?;
        let offset = start;
        start += stretch.as_span().end();
        Some(stretch.into_inner().filter_map(move |pair| {
            let span = offset + pair.as_span().start()..offset + pair.as_span().end();
            Some((token(pair)?, span))
        }))
    });
    stretches.flatten()
}

fn token(pair: Pair<Rule>) -> Option<Token> {
    let text = pair.as_str();
    let comment = |remark: &str| {
        let lines: Vec<&str> = remark.trim().lines().map(str::trim).collect();
        (!lines.is_empty()).then(|| Token::Comment(lines.join("\n")))
    };
    Some(match pair.as_rule() {
        Rule::tag => {
            let mut parts = pair.into_inner();
            Token::Tag(parts.next()?.as_str().into(), value(&parts.next()?))
        }
        Rule::broken_tag => Token::BrokenTag,
        Rule::comment => comment(&text[1..text.len() - 1])?,
        Rule::line_comment => comment(&text[1..])?,
        Rule::open_comment => Token::OpenComment,
        Rule::result if text == "*" => Token::Result("*"),
        Rule::result if text.contains(['/', '½', '.']) => Token::Result("1/2-1/2"),
        Rule::result => {
            let scores = ["1-0", "0-1", "2-0", "0-2", "1-1"];
            let is_it = |score: &&str| text.starts_with(&score[..1]) && text.ends_with(&score[2..]);
            Token::Result(scores.into_iter().find(is_it)?)
        }
        Rule::number => text.parse().map_or(Token::Stray, Token::Number),
        Rule::nag => text[1..].parse().map_or(Token::Stray, Token::Glyph),
        Rule::glyph => Token::Glyph(GLYPHS.iter().find(|it| it.0 == text)?.1),
        Rule::open => Token::Open,
        Rule::close => Token::Close,
        Rule::string => Token::Move(value(&pair.into_inner().next()?)),
        Rule::word => Token::Move(text.into()),
        Rule::dots | Rule::en_passant => return None,
        _ => Token::Stray,
    })
}

fn value(pair: &Pair<Rule>) -> String {
    if pair.as_rule() == Rule::loose_value {
        return pair.as_str().into();
    }
    let parts = pair.as_str().split("\\\\").map(|part| part.replace("\\\"", "\""));
    parts.collect::<Vec<_>>().join("\\")
}

pub fn quoted(value: &str) -> String {
    format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " "))
}

/// The result that `text` is, if it is nothing else.
pub fn as_result(text: &str) -> Option<&'static str> {
    let mut all = tokens(text, 0..text.len());
    let (Token::Result(result), _) = all.next()? else { return None };
    all.next().is_none().then_some(result)
}

/// A move's text, in quotes if it would otherwise be read as anything else.
pub fn as_move(text: String) -> String {
    let first = tokens(&text, 0..text.len()).next();
    let is_plain = first == Some((Token::Move(text.clone()), 0..text.len()));
    if is_plain { text } else { quoted(&text) }
}
