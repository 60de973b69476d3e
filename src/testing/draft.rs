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
        (Setting::all_of(position.game()), position.history(), position.few_moves()?);
    let options = toml::Value::try_from(&options).ok().filter(|_| !options.is_empty());
    let mut keys: Vec<(&str, Option<toml::Value>)> = vec![
        ("name", Some("Say what this shows".into())),
        ("options", options),
        ("position", position.unusual_start().map(Into::into)),
        ("moves", (!history.is_empty()).then(|| spaced(history).into())),
    ];
    let to_move = ("to_move", position.to_move().into());
    let expected: Vec<(&str, toml::Value)> = match (position.outcome()?, legal) {
        (Some(outcome), _) => {
            let result =
                outcome.winner().unwrap_or(if outcome.is_draw() { "draw" } else { "loss" });
            vec![("result", result.into()), ("reason", outcome.reason().into())]
        }
        (None, Some(legal)) if legal.len() <= MOST_LISTED => {
            vec![to_move, ("only", spaced(legal.iter().collect()).into())]
        }
        (None, Some(legal)) => vec![to_move, ("count", (legal.len() as i64).into())],
        (None, None) => vec![to_move, ("reaches", position.to_string().into())],
    };
    keys.extend(expected.into_iter().map(|(key, value)| (key, Some(value))));
    let lines = keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
    Ok(format!("[[scenario]]\n{}", lines.collect::<String>()))
}
