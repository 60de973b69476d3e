//! What is said when an end rule decides a game.

use super::quotes::Decided;
use super::scope::{Context, Scope};
use super::words::{Amount, Clause, Quantity, Voice};
use super::{Lowerer, pick};
use crate::primitives::Comparison;
use crate::rules::core::{Player, Test};
use crate::rules::description::{Sentence, Summaries, Summary};
use crate::syntax::ast::{Body, EndRule, Expr, ExprKind, Outcome, StatementKind, Who};

/// Holds the place of a number in some words. No name or text has it.
const GAP: char = '\0';

impl Lowerer<'_> {
    /// By end rule, and by the player whom it names, or else who is to move.
    pub fn summaries(&mut self) -> Vec<Vec<Summaries>> {
        let ends: Vec<&EndRule> =
            self.each(pick!(StatementKind::End(end) => end)).map(|(end, _)| end).collect();
        // The author's come first, so that Gambol's own cannot use up their allowance of work.
        let authored: Vec<Vec<_>> = ends
            .iter()
            .map(|end| self.all_players().map(|player| self.authored(end, player)).collect())
            .collect();
        let mut summaries = |end: &EndRule, player: Player, authored: Option<Summary>| {
            let is_general = |summary: &Summary| !matches!(summary, Summary::Reason(words) | Summary::Whole(words) if words.depends_on_the_position());
            Summaries {
                general: authored
                    .clone()
                    .filter(is_general)
                    .unwrap_or_else(|| self.worded(end, player, false)),
                exact: authored.unwrap_or_else(|| self.worded(end, player, true)),
            }
        };
        let by_player = |(end, authored): (&EndRule, Vec<_>)| {
            authored
                .into_iter()
                .enumerate()
                .map(|(player, authored)| summaries(end, player, authored))
                .collect()
        };
        ends.into_iter().zip(authored).map(by_player).collect()
    }

    fn authored(&mut self, end: &EndRule, player: Player) -> Option<Summary> {
        let (saying, players) = (end.saying.as_ref()?, self.rules.players.len());
        let decided = match end.outcome {
            _ if end.may_tie() => Decided::default(),
            Outcome::Decided { wins: true, .. } => {
                Decided { has_winner: true, has_loser: players == 2 }
            }
            Outcome::Decided { wins: false, .. } => {
                Decided { has_winner: players > 1, has_loser: true }
            }
            Outcome::Best { .. } | Outcome::Draw => Decided::default(),
        };
        let sentence =
            self.sentence(&saying.text, &Scope::new(Context::End, Some(player)), decided);
        // A variant may have changed what its base's words quote.
        let sentence = if end.span.file == 0 { self.report(sentence) } else { sentence.ok() };
        sentence.map(if saying.is_whole { Summary::Whole } else { Summary::Reason })
    }

    fn worded(&mut self, end: &EndRule, player: Player, is_exact: bool) -> Summary {
        let (party, voice) = (self.rules.party(player), self.narrator().player_voice(player));
        let (voice, is_blamed) = match &end.outcome {
            Outcome::Best { .. } => return Summary::Scores,
            Outcome::Decided { subject: Some(Who::Last(_)), wins } => {
                (voice.after_move_by(party.clone()), !wins)
            }
            Outcome::Decided { .. } | Outcome::Draw => (voice, false),
        };
        let reason = match is_exact {
            true => self.reason(&end.when, &Scope::new(Context::End, Some(player)), &voice),
            false => self.stated(&end.when, &voice),
        };
        let is_named = || self.narrator().clause(&end.when, &voice).text().contains(&party.name);
        let blame = (is_blamed && !is_named())
            .then(|| Sentence::Plain(format!(", after {} move", party.possessive())));
        Summary::Reason(Sentence::Joined([reason].into_iter().chain(blame).collect()))
    }

    /// A test in words, with the player to move by name.
    fn stated(&self, test: &Expr, voice: &Voice) -> Sentence {
        let words = |mover: Player| {
            let clause =
                self.narrator().clause(test, &voice.before_move_by(self.rules.party(mover)));
            let words = if clause.value.is_some() { "the rules say so" } else { clause.text() };
            (Test::ToMove(mover), Sentence::Plain(words.into()))
        };
        Sentence::Cases(self.all_players().map(words).collect())
    }

    /// A test that holds, in words: only the part that does, and with the numbers as they are.
    fn reason(&mut self, test: &Expr, scope: &Scope, voice: &Voice) -> Sentence {
        let detailed = match &*test.kind {
            ExprKind::Or(cases) => {
                let case = |case: &Expr| {
                    Some((
                        self.aside(case, scope).ok()?.into_test(case.span).ok()?,
                        self.reason(case, scope, voice),
                    ))
                };
                cases.iter().map(case).collect::<Option<_>>().map(Sentence::Cases)
            }
            ExprKind::Compare(left, comparison, right) => {
                self.compared(left, *comparison, right, scope, voice)
            }
            ExprKind::All(inner) => self.all_or_none(test, inner, scope, voice),
            ExprKind::Name(name) => {
                match self.narrator().definition(name).map(|definition| &definition.body) {
                    Some(Body::Value(body)) => Some(self.reason(body, scope, voice)),
                    _ => None,
                }
            }
            _ => None,
        };
        detailed.unwrap_or_else(|| self.stated(test, voice))
    }

    /// `all X in Y` holds too when there is no X.
    fn all_or_none(
        &mut self,
        test: &Expr,
        inner: &Expr,
        scope: &Scope,
        voice: &Voice,
    ) -> Option<Sentence> {
        let Test::Within(sets) = self.aside(test, scope).ok()?.into_test(test.span).ok()? else {
            return None;
        };
        let (members, outer) = self.narrator().members_and_place(inner, voice)?;
        let words = |clause: Clause| Sentence::Plain(clause.text().into());
        Some(Sentence::Cases(vec![
            (Test::any(sets[0].clone()), words(members.all_within(&outer))),
            (Test::Const(true), words(!members.exists())),
        ]))
    }

    fn compared(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
        scope: &Scope,
        voice: &Voice,
    ) -> Option<Sentence> {
        let [amount, bound] = [left, right].map(|side| self.narrator().amount(side, voice));
        let number = self.number_aside(left, scope)?;
        match (amount.value, bound.value) {
            (Some(_), Some(_)) => None,
            (Some(_), None) => self.compared(right, comparison.reversed(), left, scope, voice),
            (None, None) => {
                let [amount, bound] =
                    [amount, bound].map(|side| Amount::called(format!("{} ({GAP})", side.text)));
                let numbers = [number, self.number_aside(right, scope)?];
                Some(Sentence::around(
                    amount.compare(comparison, &bound).text(),
                    GAP,
                    numbers.iter(),
                    false,
                ))
            }
            (None, Some(_)) => {
                let only = if matches!(comparison, Comparison::Less | Comparison::AtMost) {
                    "only "
                } else {
                    ""
                };
                let filled = |words: &str, in_words| {
                    Sentence::around(words, GAP, std::iter::once(&number), in_words)
                };
                let counted = |words: String, is_one| {
                    amount.numbering(&Quantity { words, is_one }).map(|words| filled(&words, true))
                };
                let Some(several) = counted(format!("{only}{GAP}"), false) else {
                    return Some(filled(&format!("{} is {GAP}", amount.text), false));
                };
                Some(Sentence::Cases(vec![
                    (number.clone().equals(0), counted("no".into(), false)?),
                    (number.clone().equals(1), counted(format!("{only}one"), true)?),
                    (Test::Const(true), several),
                ]))
            }
        }
    }
}
