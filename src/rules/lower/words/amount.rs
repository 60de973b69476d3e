//! A number, in words.

use super::{Clause, Quantity, Set};
use crate::english::{self, Party};
use crate::primitives::Comparison;
use crate::rules::lower::value::arithmetic;
use crate::syntax::ast::Operator;

#[derive(Clone)]
pub struct Amount {
    pub text: String,
    /// Known if it depends on nothing but options.
    pub value: Option<i32>,
    form: Form,
}

#[derive(Clone, PartialEq)]
enum Form {
    Plain,
    /// A sum or a difference, which needs brackets within a product.
    Sum,
    Count(Box<Set>),
    /// With how its turns are told, after their verb.
    Clock(String),
}

impl Amount {
    pub fn called(text: String) -> Self {
        Amount { text, value: None, form: Form::Plain }
    }

    pub fn fixed(value: i32) -> Self {
        Amount { value: Some(value), ..Amount::called(english::number(value)) }
    }

    pub fn count(set: Set) -> Self {
        Amount {
            text: format!("the number of {}", set.counted()),
            value: None,
            form: Form::Count(set.into()),
        }
    }

    /// `events` are those that start it again, if any do.
    pub fn clock(events: &str) -> Self {
        let since = if events.is_empty() {
            "played".into()
        } else {
            format!("played since the last {events}")
        };
        Amount {
            text: format!("the number of turns {since}"),
            value: None,
            form: Form::Clock(since),
        }
    }

    pub fn counter(name: &str, owner: Option<&Party>) -> Self {
        let whose = owner.map_or("the".into(), Party::possessive);
        let is_plural = name.split(' ').any(english::looks_plural);
        Amount::called(match name {
            _ if is_plural => format!("{whose} number of {name}"),
            "score" | "count" | "total" | "tally" => format!("{whose} {name}"),
            _ => format!("{whose} “{name}” count"),
        })
    }

    /// In figures if it is fixed, as suits a sum.
    pub fn figures(&self) -> String {
        self.value.map_or(self.text.clone(), |value| value.to_string())
    }

    pub fn apply(self, operator: Operator, other: Amount) -> Self {
        let Some(operation) = arithmetic(operator) else { return self };
        if let Some((left, right)) = self.value.zip(other.value) {
            return Amount::fixed(operation.of(left, right));
        }
        if let (Operator::Plus, Form::Count(standing), Form::Count(held)) =
            (operator, &self.form, &other.form)
            && standing.clone().in_hand() == **held
        {
            return Amount::count(standing.clone().that_is("on the board or in hand".into()));
        }
        let tight = |amount: &Amount| {
            if amount.form == Form::Sum { format!("({})", amount.text) } else { amount.figures() }
        };
        let (text, form) = match operator {
            Operator::Plus => (format!("{} plus {}", self.figures(), other.figures()), Form::Sum),
            Operator::Minus => (format!("{} minus {}", self.figures(), tight(&other)), Form::Sum),
            Operator::Times => (format!("{} times {}", tight(&self), tight(&other)), Form::Plain),
            Operator::Divide | Operator::In | Operator::Except => (
                format!("{} divided by {} and rounded down", tight(&self), tight(&other)),
                Form::Sum,
            ),
        };
        Amount { text, value: None, form }
    }

    /// That it is so many, if it counts things that a sentence can name.
    pub fn numbering(&self, quantity: &Quantity) -> Option<String> {
        match &self.form {
            Form::Count(set) => set.numbering(quantity),
            Form::Clock(since) => Some(format!(
                "{} {} been {since}",
                quantity.words,
                if quantity.is_one { "turn has" } else { "turns have" }
            )),
            Form::Plain | Form::Sum => None,
        }
    }

    pub fn compare(&self, comparison: Comparison, other: &Amount) -> Clause {
        match (self.value, other.value) {
            (Some(left), Some(right)) => Clause::fixed(comparison.holds(left, right)),
            (Some(_), None) => other.compare(comparison.reversed(), self),
            (None, _) => Clause::new(
                self.stating(comparison, other),
                self.stating(comparison.opposite(), other),
            ),
        }
    }

    fn stating(&self, comparison: Comparison, other: &Amount) -> String {
        let (of_things, of_numbers) = match comparison {
            Comparison::Less => ("fewer than", "less than "),
            Comparison::AtMost => ("at most", "at most "),
            Comparison::Equal => ("exactly", ""),
            Comparison::Unequal => ("other than", "not "),
            Comparison::AtLeast => ("at least", "at least "),
            Comparison::More => ("more than", "more than "),
        };
        let quantity = other.value.and_then(|bound| {
            // A count is never below zero.
            let holds = |count: i32| comparison.holds(count, bound);
            let is_only_zero = bound <= 1 && holds(0) && !holds(1) && !holds(2);
            let is_all_but_zero = bound <= 1 && !holds(0) && holds(1) && holds(2);
            match comparison {
                _ if is_only_zero => Some(Quantity { words: "no".into(), is_one: false }),
                _ if is_all_but_zero => {
                    Some(Quantity { words: "at least one".into(), is_one: true })
                }
                Comparison::Unequal => None,
                Comparison::Less
                | Comparison::AtMost
                | Comparison::Equal
                | Comparison::AtLeast
                | Comparison::More => Some(Quantity {
                    words: format!("{of_things} {}", other.text),
                    is_one: bound == 1,
                }),
            }
        });
        let counted = quantity.and_then(|quantity| self.numbering(&quantity));
        counted.unwrap_or_else(|| format!("{} is {of_numbers}{}", self.text, other.figures()))
    }
}
