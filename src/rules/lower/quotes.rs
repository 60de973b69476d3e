//! An author's words, with the values that they quote.

use super::names::{Declared, LATER_WORDS, Meaning, WORDS};
use super::scope::{Context, Scope};
use super::value::Value;
use super::{Lowered, Lowerer, unquotable};
use crate::diagnostic::{Fault, Problem};
use crate::rules::core::{Cells, Number, Test};
use crate::rules::description::Sentence;
use crate::rules::function::Function;
use crate::syntax::ast::{Expr, ExprKind, Passage, Quote, QuoteForm, Text};

/// Which of `{winner}` and `{loser}` a sentence can use.
#[derive(Clone, Copy, Default)]
pub struct Decided {
    pub has_winner: bool,
    pub has_loser: bool,
}

impl Lowerer<'_> {
    /// Braces in rule text that quote nothing of the game's are only braces.
    pub fn rule_text(&mut self, text: &Text) -> Sentence {
        let passage = |passage: &Passage| match passage {
            Passage::Plain(words) => Sentence::Plain(words.clone()),
            Passage::Braced { written, quote } => {
                let is_word = |quote: &&Quote| matches!(&*quote.value.kind, ExprKind::Name(name) if LATER_WORDS.contains(&name.key.as_str()) && !self.is_declared(name, &Scope::fixed()));
                let quote = quote
                    .as_ref()
                    .ok()
                    .filter(|quote| names_something(&quote.value) && !is_word(quote));
                let scope = Scope::new(Context::End, None);
                let lowered = quote.and_then(|quote| {
                    let lowered = self.quote(quote, &scope, Decided::default());
                    lowered.map_err(|fault| self.doubt(quote, fault)).ok()
                });
                lowered.unwrap_or_else(|| Sentence::Plain(written.clone()))
            }
        };
        Sentence::Joined(text.iter().map(passage).collect())
    }

    /// Warns of a quote that failed, if it seems to have been meant as one.
    fn doubt(&mut self, quote: &Quote, fault: Fault) {
        let is_quotable = |(_, declared): &(_, &Declared)| {
            matches!(declared.meaning, Meaning::Option(_) | Meaning::Counter)
        };
        let is_meant = match (&*quote.value.kind, fault.problem()) {
            (ExprKind::Call { name, .. }, _) => Function::named(&name.key).is_some(),
            (_, Problem::Unknown { name, .. }) => self
                .suggest(name, self.names.iter().filter(is_quotable).map(|(key, _)| *key))
                .is_some(),
            _ => false,
        };
        if is_meant && quote.value.span.file == 0 {
            self.faults.push(fault.tolerated("these braces are shown as they are"));
        }
    }

    pub fn sentence(&mut self, text: &Text, scope: &Scope, decided: Decided) -> Lowered<Sentence> {
        let passage = |passage: &Passage| match passage {
            Passage::Plain(words) => Ok(Sentence::Plain(words.clone())),
            Passage::Braced { quote, .. } => self.quote(&quote.clone()?, scope, decided),
        };
        text.iter().map(passage).collect::<Lowered<_>>().map(Sentence::Joined)
    }

    fn quote(
        &mut self,
        Quote { value, form, .. }: &Quote,
        scope: &Scope,
        decided: Decided,
    ) -> Lowered<Sentence> {
        if let (ExprKind::Name(name), QuoteForm::Figures) = (&*value.kind, form)
            && !self.is_declared(name, scope)
        {
            match name.key.as_str() {
                "winner" if decided.has_winner => return Ok(Sentence::Winner),
                "loser" if decided.has_loser => return Ok(Sentence::Loser),
                "winner" | "loser" if scope.side.is_some() => {
                    let problem = Problem::unsupported(format!(
                        "this rule does not always have one {}",
                        name.key
                    ));
                    return Err(problem
                        .at(name.span)
                        .hint("write `because`, and Gambol says who has won"));
                }
                key if scope.side.is_some() && !WORDS.contains(&key) => {
                    if let Some(hint) = self.suggest(key, ["winner", "loser"]) {
                        return Err(Problem::unknown("value", &name.text).at(name.span).hint(hint));
                    }
                }
                _ => {}
            }
        }
        let plain = |words: &str| Sentence::Plain(words.into());
        let refusal = |message: &str, hint: &str| {
            Err(Problem::unsupported(message).at(value.span).hint(hint))
        };
        match (self.aside(value, scope)?, form) {
            (Value::Halves(Number::Const(halves)), QuoteForm::Figures | QuoteForm::Words) => {
                Ok(Sentence::Plain(crate::text::points(halves, true)))
            }
            (Value::Number(value), QuoteForm::Figures) => {
                Ok(Sentence::Number { value, in_words: false })
            }
            (Value::Number(value), QuoteForm::Words) => {
                Ok(Sentence::Number { value, in_words: true })
            }
            (Value::Number(number), QuoteForm::Choice(choices))
                if (2..=3).contains(&choices.len()) =>
            {
                let tests = [number.clone().equals(0), number.clone().equals(1), Test::Const(true)];
                let filled = choices
                    .iter()
                    .map(|choice| Sentence::around(choice, '#', std::iter::repeat(&number), true));
                Ok(Sentence::Cases(tests.into_iter().skip(3 - choices.len()).zip(filled).collect()))
            }
            (Value::Number(_), QuoteForm::Choice(_)) => refusal(
                "a number picks one of two or three wordings",
                "write `{size: one disc | # discs}`, or `{size: no disc | one disc | # discs}`",
            ),
            (Value::Test(test), QuoteForm::Figures | QuoteForm::Words) => {
                Ok(Sentence::Cases(vec![(test, plain("yes")), (Test::Const(true), plain("no"))]))
            }
            (Value::Test(test), QuoteForm::Choice(choices)) if choices.len() <= 2 => {
                Ok(Sentence::Cases(
                    [test, Test::Const(true)]
                        .into_iter()
                        .zip(choices.iter().map(|choice| plain(choice)))
                        .collect(),
                ))
            }
            (Value::Test(_), QuoteForm::Choice(_)) => {
                refusal("a test picks one of two wordings", "write `{swap: may | may not}`")
            }
            (Value::Squares(Cells::Const(squares)), QuoteForm::Figures | QuoteForm::Words) => {
                Ok(Sentence::Plain(self.narrator().fixed_squares(*squares).whole()))
            }
            (other, _) => Err(other
                .mismatch("a number, a test or fixed squares are", value.span)
                .hint("`count(…)` gives how many there are")),
        }
    }

    /// Lowers a value for a sentence, and leaves what the game keeps track of as it was.
    pub fn aside(&mut self, expr: &Expr, scope: &Scope) -> Lowered<Value> {
        let before = self.mentions;
        let value = self.value(expr, scope);
        let after = std::mem::replace(&mut self.mentions, before);
        if after.last_player != before.last_player {
            Err(unquotable("last player", expr.span))
        } else if after.repeated != before.repeated {
            Err(unquotable("repeated", expr.span))
        } else {
            value
        }
    }

    pub fn number_aside(&mut self, expr: &Expr, scope: &Scope) -> Option<Number> {
        self.aside(expr, scope).and_then(|value| value.into_number(expr.span)).ok()
    }
}

/// `{a1, b1}` and `{3}` are an author's own notation.
fn names_something(value: &Expr) -> bool {
    match &*value.kind {
        ExprKind::Number(_)
        | ExprKind::Halves(_)
        | ExprKind::Square(_)
        | ExprKind::Rectangle(..)
        | ExprKind::List(_)
        | ExprKind::Band { .. } => false,
        ExprKind::Name(name) => !WORDS.contains(&name.key.as_str()),
        ExprKind::Chain(first, rest) => {
            names_something(first) || rest.iter().any(|(_, operand)| names_something(operand))
        }
        _ => true,
    }
}
