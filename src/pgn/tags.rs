//! The names of the tags that Gambol heeds, and the values of some.

use web_time::{SystemTime, UNIX_EPOCH};

use crate::text::excerpt;
use crate::{Error, Position};

pub const VARIANT: &str = "Variant";
/// PDN has it in place of `Variant`.
pub const GAME_TYPE: &str = "GameType";
pub const FEN: &str = "FEN";
pub const SET_UP: &str = "SetUp";
pub const RESULT: &str = "Result";
pub const UNFINISHED: &str = "*";

// These are Gambol's own.
pub const RULE_FILE: &str = "RuleFile";
pub const FINGERPRINT: &str = "RuleFingerprint";
/// Numbered from 1. Each is `NAME=VALUE`.
pub const OPTION: &str = "RuleOption";
/// Numbered by player, from 1. Each is a level's number, or `best`.
pub const COMPUTER: &str = "ComputerLevel";

/// The number at the end of a tag's name, if it starts with `stem`.
pub fn numbered(name: &str, stem: &str) -> Option<usize> {
    let (start, number) = name.split_at_checked(stem.len())?;
    number.parse().ok().filter(|_| start.eq_ignore_ascii_case(stem))
}

/// Whether it is written afresh from the game, and so is not kept among its notes.
pub fn is_derived(name: &str) -> bool {
    [FEN, SET_UP, RULE_FILE, FINGERPRINT].iter().any(|own| own.eq_ignore_ascii_case(name))
        || [OPTION, COMPUTER].iter().any(|stem| numbered(name, stem).is_some())
}

pub fn is_known(value: &str) -> bool {
    value.contains(|sign| !"?.*- ".contains(sign))
}

/// Who played, how it ended, where and when, if the tags tell any of that.
pub fn heading<'a>(tag: impl Fn(&str) -> Option<&'a str>) -> Option<String> {
    let value = |name| tag(name).filter(|value| is_known(value)).map(excerpt);
    let players = [value("White"), value("Black")];
    let is_named = players.iter().any(Option::is_some);
    let parts = [
        is_named.then(|| players.map(|name| name.unwrap_or("?".into())).join(" – ")),
        value(RESULT),
        value(VARIANT),
        value("Event"),
        value("Round").map(|round| format!("round {round}")),
        value("Date").map(|date| date.trim_end_matches(['?', '.']).into()),
    ];
    parts.into_iter().flatten().reduce(|all, part| format!("{all} · {part}"))
}

/// A result with one point for a win, where draughts gives two.
pub fn in_single_points(result: &str) -> &str {
    match result {
        "2-0" => "1-0",
        "0-2" => "0-1",
        "1-1" => "1/2-1/2",
        other => other,
    }
}

/// PGN has no way to say who won among more or fewer players than two.
pub fn result(position: &Position) -> Result<&'static str, Error> {
    let is_duel = position.game().players().len() == 2;
    Ok(match position.ending()?.map(|ending| (ending.winner, ending.loser)) {
        Some((None, None)) => "1/2-1/2",
        Some((Some(0), _)) if is_duel => "1-0",
        Some((Some(_), _)) if is_duel => "0-1",
        _ => UNFINISHED,
    })
}

/// In UTC.
pub fn today() -> String {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    date(seconds / 86_400)
}

/// `days` are since the start of 1970.
fn date(mut days: u64) -> String {
    let (mut year, mut month) = (1970, 0);
    loop {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let length = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if days < length {
            return format!("{year}.{:02}.{:02}", month + 1, days + 1);
        }
        (days, year, month) = (days - length, year + (month + 1) / 12, (month + 1) % 12);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn days_become_dates() {
        assert_eq!(
            [0, 11_016, 20_818].map(super::date),
            ["1970.01.01", "2000.02.29", "2026.12.31"]
        );
    }
}
