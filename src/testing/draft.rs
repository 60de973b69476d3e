//! Writes the scenario that a position would pass.

use toml::Value;

use crate::game::document::Setting;
use crate::text::wrapped;
use crate::{Error, Move, Position};

/// With more legal moves than this, a scenario counts them and lists only a sample.
const MOST_LISTED: usize = 200;
const SAMPLE: usize = 12;
/// A longer list of moves has lines of its own.
const LONGEST_LINE: usize = 68;

/// TOML for a scenario file: the play that led to `position`, the board that it left, and the
/// result or the moves there.
pub fn scenario_text(position: &Position, name: Option<&str>) -> Result<String, Error> {
    let (options, history) = (Setting::all_of(position.game()), position.history());
    let options = Value::try_from(&options).ok().filter(|_| !options.is_empty());
    let mut keys: Vec<(&str, Option<String>)> = vec![
        ("name", Some(quoted(name.unwrap_or("Say what this shows")))),
        ("options", options.map(|options| options.to_string())),
        ("position", position.unusual_start().map(quoted)),
        ("moves", (!history.is_empty()).then(|| move_list(history))),
        ("reaches", Some(quoted(position.to_string()))),
    ];
    let expected = match (position.outcome()?, position.few_moves()?) {
        (Some(outcome), _) => {
            vec![("result", quoted(result(position)?)), ("reason", quoted(outcome.reason()))]
        }
        (None, Some(legal)) if legal.len() <= MOST_LISTED => vec![("only", move_list(&legal))],
        (None, Some(legal)) => {
            let sample = legal.iter().step_by(legal.len().div_ceil(SAMPLE));
            vec![("count", legal.len().to_string()), ("legal", move_list(sample))]
        }
        (None, None) => vec![("result", quoted(result(position)?))],
    };
    keys.extend(expected.into_iter().map(|(key, value)| (key, Some(value))));
    let lines = keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
    Ok(format!("[[scenario]]\n{}", lines.collect::<String>()))
}

/// A scenario file with one more scenario. Nothing that it had is touched.
pub fn appended(file: &str, scenario: &str) -> String {
    let gap = match file {
        _ if file.is_empty() || file.ends_with("\n\n") => "",
        _ if file.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    format!("{file}{gap}{scenario}")
}

/// The value of the key `result`.
pub fn result(position: &Position) -> Result<String, Error> {
    Ok(position.outcome()?.map_or("none".into(), |outcome| {
        outcome.winner().unwrap_or(if outcome.is_draw() { "draw" } else { "loss" }).into()
    }))
}

pub fn quoted(text: impl Into<String>) -> String {
    Value::String(text.into()).to_string()
}

pub fn move_list<'a>(moves: impl IntoIterator<Item = &'a Move>) -> String {
    let line = moves.into_iter().map(Move::text).collect::<Vec<_>>().join(" ");
    quoted(if line.len() > LONGEST_LINE { wrapped("  ", &line) + "\n" } else { line })
}
