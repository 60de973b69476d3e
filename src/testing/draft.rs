//! Writes the scenario that a position would pass.

use crate::game::document::Setting;
use crate::{Error, Move, Position};

/// With more legal moves than this, a scenario counts them and does not list them.
const MOST_LISTED: usize = 12;

/// TOML for a scenario file: the play that led to `position`, and its result or its moves.
pub fn scenario_text(position: &Position) -> Result<String, Error> {
    let spaced =
        |moves: Vec<&Move>| moves.into_iter().map(Move::text).collect::<Vec<_>>().join(" ");
    let (options, history, legal) =
        (Setting::all_of(position.game()), position.history(), position.moves()?);
    let options = toml::Value::try_from(&options).ok().filter(|_| !options.is_empty());
    let mut keys: Vec<(&str, Option<toml::Value>)> = vec![
        ("name", Some("Say what this shows".into())),
        ("options", options),
        ("position", position.unusual_start().map(Into::into)),
        ("moves", (!history.is_empty()).then(|| spaced(history).into())),
    ];
    let expected: [(&str, toml::Value); 2] = match position.outcome()? {
        Some(outcome) => {
            let result =
                outcome.winner().unwrap_or(if outcome.is_draw() { "draw" } else { "loss" });
            [("result", result.into()), ("reason", outcome.reason().into())]
        }
        None if legal.len() <= MOST_LISTED => [
            ("to_move", position.to_move().into()),
            ("only", spaced(legal.iter().collect()).into()),
        ],
        None => [("to_move", position.to_move().into()), ("count", (legal.len() as i64).into())],
    };
    keys.extend(expected.map(|(key, value)| (key, Some(value))));
    let lines = keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
    Ok(format!("[[scenario]]\n{}", lines.collect::<String>()))
}
