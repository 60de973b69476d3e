//! Why an end rule has decided, in plain words.

use super::RuleFile;
use crate::engine::with_engine;
use crate::rules::Rules;
use crate::rules::core::{Player, Verdict};
use crate::rules::description::Summary;
use crate::ruleset::{Detail, Finish};
use crate::text::{listed, points};

pub fn by_rule(
    file: &RuleFile,
    Finish { position, judging, ending }: Finish,
    rule: usize,
    mut headline: String,
    detail: Detail,
) -> String {
    let rules = &*file.rules;
    let named = match &rules.ends[rule].cases[0].1 {
        Verdict::Wins(_) | Verdict::Loses(_) if ending.winner.or(ending.loser).is_none() => {
            let feat = if matches!(rules.ends[rule].cases[0].1, Verdict::Wins(_)) {
                "win"
            } else {
                "lose"
            };
            return format!("{headline}: more than one player would {feat}");
        }
        Verdict::Wins(_) => ending.winner,
        Verdict::Loses(_) => ending.loser,
        Verdict::Draw => None,
        Verdict::Best { most, in_halves, .. } => {
            let mut standings: Vec<_> = with_engine!(&file.engine, engine => {
                let state = engine.unpack(position);
                let scores = engine.scores(&state, (rule, 0));
                engine.active(&state).map(|player| (player, scores[player])).collect()
            });
            standings.sort_by_key(|&(_, score)| i64::from(score) * if *most { -1 } else { 1 });
            let standings: Vec<_> = standings
                .into_iter()
                .map(|(player, score)| (player, points(score, *in_halves)))
                .collect();
            headline += &match detail {
                Detail::Exact => margin(rules, &standings, *most, ending.winner.is_some()),
                Detail::General => " on points".into(),
            };
            ending.winner
        }
    };
    let mover = || with_engine!(&file.engine, engine => engine.unpack(position).mover());
    let summaries = &rules.description.summaries[rule][named.unwrap_or_else(mover)];
    let say = |words| {
        Some(file.say(words, position, judging, Some(ending)))
            .filter(|said| said.contains(char::is_alphanumeric))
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
fn margin(rules: &Rules, standings: &[(Player, String)], most: bool, is_won: bool) -> String {
    let each = |standings: &[(Player, String)]| {
        listed(
            standings
                .iter()
                .map(|(player, score)| format!("{score} for {}", rules.party(*player).name)),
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
