//! A result in plain words.

use super::Position;
use crate::decision::Ending;
use crate::engine::with_engine;
use crate::english::capitalised;
use crate::rules::Rules;
use crate::rules::core::{Player, Verdict};
use crate::rules::description::Summary;
use crate::text::listed;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// With the numbers of this game.
    Exact,
    /// As it holds of every game that ends so.
    General,
}

/// A sentence without its full stop.
pub fn of(position: &Position, ending: Ending, detail: Detail) -> String {
    let rules = position.game().rules();
    let headline = match (ending.winner, ending.loser) {
        (Some(winner), _) => rules.party(winner).does("win"),
        (None, Some(loser)) => rules.party(loser).does("lose"),
        (None, None) => "the game is drawn".into(),
    };
    let sentence = match (ending.rule, ending.loser) {
        (Some(rule), _) => by_rule(position, ending, rule, headline, detail),
        (None, Some(loser)) if ending.winner.is_some() => {
            format!("{headline}: {} no legal move", rules.party(loser).does("have"))
        }
        (None, Some(_)) => format!("{headline}: there is no legal move"),
        (None, None) => format!("{headline}: no player has a legal move"),
    };
    capitalised(sentence.trim().trim_end_matches('.'))
}

fn by_rule(
    position: &Position,
    ending: Ending,
    rule: usize,
    mut headline: String,
    detail: Detail,
) -> String {
    let rules = position.game().rules();
    let named = match &rules.ends[rule].cases[0].1 {
        Verdict::Wins(_) => ending.winner,
        Verdict::Loses(_) => ending.loser,
        Verdict::Draw => None,
        Verdict::Best { most, scores } => {
            let mut standings: Vec<_> = with_engine!(position.game().engine(), engine => {
                let state = engine.unpack(position.packed());
                let scores = engine.scores(&state, scores);
                engine.active(&state).map(|player| (player, scores[player])).collect()
            });
            standings.sort_by_key(|&(_, score)| i64::from(score) * if *most { -1 } else { 1 });
            headline += &match detail {
                Detail::Exact => margin(rules, &standings, *most, ending.winner.is_some()),
                Detail::General => " on points".into(),
            };
            ending.winner
        }
    };
    let summaries = &rules.description.summaries[rule][named.unwrap_or(position.mover())];
    let say = |words| {
        Some(position.say(words, Some(ending))).filter(|said| said.contains(char::is_alphanumeric))
    };
    let said = match if detail == Detail::Exact { &summaries.exact } else { &summaries.general } {
        Summary::Reason(reason) => {
            say(reason).map(|reason| format!("{headline}: {}", reason.trim()))
        }
        Summary::Whole(sentence) => say(sentence),
        Summary::Scores => None,
    };
    said.unwrap_or(headline)
}

/// What follows "Black wins". The best score comes first.
fn margin(rules: &Rules, standings: &[(Player, i32)], most: bool, is_won: bool) -> String {
    let each = |standings: &[(Player, i32)]| {
        listed(
            standings
                .iter()
                .map(|&(player, score)| format!("{score} for {}", rules.party(player).name)),
            "and",
        )
    };
    match standings {
        [(_, only)] => format!(" with a score of {only}"),
        [(_, first), (_, second)] if !is_won => format!(", {first} to {second}"),
        [(_, first), (_, second)] if most => format!(" {first} to {second}"),
        [(_, first), (_, second)] => format!(" with the lower score, {first} to {second}"),
        [(_, first), rest @ ..] if is_won => format!(" with {first}, against {}", each(rest)),
        _ => format!(", with {}", each(standings)),
    }
}
