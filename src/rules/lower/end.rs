//! End rules.

use super::scope::{Context, Scope};
use super::value::Value;
use super::{Lowered, Lowerer, pick};
use crate::diagnostic::Problem;
use crate::rules::annotations::Purpose;
use crate::rules::core::{End, Number, Player, Test, Verdict};
use crate::syntax::ast::{Delay, EndRule, Expr, Outcome, StatementKind, Who};

impl Lowerer<'_> {
    pub fn ends(&mut self) {
        for (written, span) in self.each(pick!(StatementKind::End(end) => end)) {
            let clocks_mattered = self.mentions.clock;
            let cases = match written.delay {
                None => self.cases(written),
                Some(delay) => self.delayed_cases(written, delay),
            };
            self.mentions.clock &= clocks_mattered || !written.adjudication;
            if let Some(cases) = self.report(cases) {
                let name =
                    written.name.as_ref().map(|name| format!("{}: ", name.key)).unwrap_or_default();
                let text = name + &self.reprint(written.span);
                self.rules.profile.end_rules.push(text);
                self.rules.ends.push(End { cases, adjudication: written.adjudication, span });
            }
        }
    }

    fn delayed_cases(&mut self, written: &EndRule, delay: Delay) -> Lowered<Vec<(Test, Verdict)>> {
        self.mentions.last_player = true;
        let moment = |this: &Self, player: Option<Player>| {
            let has_waited = match player.filter(|_| delay == Delay::Reply) {
                Some(player) => Test::all([Test::ToMove(player), !Test::LastMover(player)]),
                None => this.has_come_round(),
            };
            Test::one_of([has_waited, this.cannot_go_on()])
        };
        match (&written.outcome, delay) {
            (&Outcome::Decided { subject: None, wins }, _) => {
                let tests = self
                    .all_players()
                    .map(|player| self.end_test(written, player, &Test::Const(true)));
                let tests = tests.collect::<Lowered<Vec<_>>>()?;
                let verdict = if wins { Verdict::Wins } else { Verdict::Loses };
                let (mut alone, mut due) = (Vec::new(), Vec::new());
                for (player, test) in tests.iter().enumerate() {
                    let others = tests.iter().enumerate().filter(|&(other, _)| other != player);
                    let is_matched = Test::one_of(others.map(|(_, test)| test.clone()));
                    let is_due = Test::all([test.clone(), moment(self, Some(player))]);
                    alone.push((Test::all([is_due.clone(), !is_matched]), verdict(player)));
                    due.push(is_due);
                }
                Ok(alone.into_iter().chain([(Test::one_of(due), Verdict::Draw)]).collect())
            }
            (Outcome::Decided { subject: Some(Who::Named(_)), .. }, _) | (_, Delay::Round) => {
                let delayed = |(test, verdict)| {
                    let subject = match verdict {
                        Verdict::Wins(player) | Verdict::Loses(player) => Some(player),
                        Verdict::Draw | Verdict::Best { .. } => None,
                    };
                    (test, subject, verdict)
                };
                let cases = self.cases(written)?.into_iter().map(delayed);
                let wait = |(test, who, verdict)| (Test::all([test, moment(self, who)]), verdict);
                Ok(cases.map(wait).collect())
            }
            (_, Delay::Reply) => Err(Problem::unsupported("it is not clear who is replied to")
                .at(written.span)
                .hint("start the rule with `each player` or a name, or write `after the round`")),
        }
    }

    /// Whether the last turn has ended a round.
    fn has_come_round(&self) -> Test {
        let players = || self.all_players();
        if let Some((slot, _)) = self.rules.turn_order() {
            return Number::Counter(slot).equals(0);
        }
        let is_back = |player: Player| {
            let later = players().skip(player + 1).map(Test::LastMover);
            Test::all([Test::ToMove(player), Test::one_of(later)])
        };
        Test::one_of(players().map(is_back).chain([Test::Const(players().len() == 1)]))
    }

    /// Whether the turn that a rule waits for cannot be made.
    fn cannot_go_on(&self) -> Test {
        match self.each(pick!(StatementKind::StuckPass => ())).next() {
            Some(_) => Test::all(self.all_players().map(Test::Stuck)),
            None => Test::one_of(
                self.all_players().map(|it| Test::all([Test::ToMove(it), Test::Stuck(it)])),
            ),
        }
    }

    /// A value in the end rule being lowered, which is `asked` of `player` in some positions.
    fn end_value(&mut self, expr: &Expr, player: Player, asked: &Test) -> Lowered<Value> {
        let purpose = Purpose::End(self.rules.ends.len(), asked.clone());
        let scope = Scope::new(Context::End, Some(player));
        self.site((expr.span, Some(player)), purpose, |this| this.value(expr, &scope)).0
    }

    fn end_test(&mut self, written: &EndRule, player: Player, asked: &Test) -> Lowered<Test> {
        self.end_value(&written.when, player, asked)?.into_test(written.when.span)
    }

    /// `own` is the rule's subject, or the player to move if it has none.
    fn cases(&mut self, written: &EndRule) -> Lowered<Vec<(Test, Verdict)>> {
        let verdict = match &written.outcome {
            Outcome::Draw => Verdict::Draw,
            Outcome::Best { most, score } => {
                let values = self
                    .all_players()
                    .map(|player| self.end_value(score, player, &Test::Const(true)));
                let values = values.collect::<Lowered<Vec<_>>>()?;
                let in_halves = values.iter().any(|value| matches!(value, Value::Halves(_)));
                let scores = values.into_iter().map(|value| value.in_unit(in_halves, score.span));
                let scores = scores.collect::<Lowered<Vec<_>>>()?;
                if scores.len() > 1 && scores.iter().all(|other| *other == scores[0]) {
                    let problem = Problem::unsupported(
                        "this is the same for every player, so it would always be a tie",
                    );
                    return Err(problem.at(score.span).hint(
                        "count something with `own`, or declare the counter `for each player`",
                    ));
                }
                Verdict::Best { most: *most, scores, in_halves }
            }
            Outcome::Decided { subject, wins } => {
                let subjects = match subject {
                    Some(subject) => self.who(subject, &Scope::new(Context::End, None))?,
                    // If it holds for several, it is the one who has just moved that it decides for.
                    None => {
                        self.mentions.last_player = true;
                        let last =
                            self.all_players().map(|player| (Test::LastMover(player), player));
                        last.chain(
                            self.all_players().map(|player| (!Test::LastMover(player), player)),
                        )
                        .collect()
                    }
                };
                let verdict = if *wins { Verdict::Wins } else { Verdict::Loses };
                let case = |(when, player)| {
                    let holds = self.end_test(written, player, &when)?;
                    Ok((Test::all([when, holds]), verdict(player)))
                };
                return subjects.into_iter().map(case).collect();
            }
        };
        let mut tests = self
            .all_players()
            .map(|player| self.end_test(written, player, &Test::ToMove(player)))
            .collect::<Lowered<Vec<_>>>()?;
        if tests.iter().all(|test| *test == tests[0]) {
            return Ok(vec![(tests.remove(0), verdict)]);
        }
        Ok(tests
            .into_iter()
            .enumerate()
            .map(|(player, test)| (Test::all([Test::ToMove(player), test]), verdict.clone()))
            .collect())
    }
}
