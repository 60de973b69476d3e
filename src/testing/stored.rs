//! A snapshot as its file holds it, and what can be read back from that.

use super::report::{GAME, RULES, START};

pub const SNAPSHOT_BYTES: usize = 16 << 20;

/// One of a snapshot's random games.
pub struct Recorded<'a> {
    pub moves: Vec<&'a str>,
    pub position: &'a str,
    pub result: &'a str,
}

/// insta reads this header, so that it can check the very same file.
pub fn with_header(source: &str, report: &str) -> String {
    format!("---\nsource: {}\n---\n{report}", yaml_string(source))
}

/// A stored snapshot without its header, or the spaces that an editor may have left.
pub fn body(stored: &str) -> String {
    let trimmed: String =
        stored.trim().lines().map(|line| format!("{}\n", line.trim_end())).collect();
    let headed = trimmed.strip_prefix("---\n").and_then(|rest| rest.split_once("---\n"));
    headed.map_or(trimmed.as_str(), |(_, body)| body).trim_start().into()
}

/// The lines under each heading that starts so.
fn sections<'a>(body: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let headed = body.split("\n\n== ").filter(|section| section.starts_with(&heading[3..]));
    headed.filter_map(|section| Some(section.split_once('\n')?.1.trim_end()))
}

/// The normal form of the rules that it was taken of.
pub fn rules(body: &str) -> Option<&str> {
    sections(body, RULES).next()
}

/// The text of the first position.
pub fn start(body: &str) -> Option<&str> {
    sections(body, START).next()?.lines().last()
}

pub fn games(body: &str) -> impl Iterator<Item = Recorded<'_>> {
    sections(body, GAME).filter_map(|section| {
        let (rest, result) = section.rsplit_once('\n')?;
        let (moves, position) = rest.rsplit_once('\n').unwrap_or(("", rest));
        Some(Recorded { moves: moves.split_whitespace().collect(), position, result })
    })
}

fn yaml_string(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' => letter.into(),
        _ if letter.is_alphanumeric() => letter.into(),
        _ => format!("\\U{:08X}", u32::from(letter)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
