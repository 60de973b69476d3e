//! The values of settings.

use super::keys::{ANY, Form, Slot};
use super::squares::{FILES, RANKS, Squares};
use crate::text::{excerpt, listed};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Switch(bool),
    /// A count, or a file or rank from 0.
    Number(usize),
    Region(Squares),
    Types(Vec<Slot>),
    Text(String),
}

/// Finds the piece that has a letter, in either case.
pub type Letters<'a> = &'a dyn Fn(char) -> Option<Slot>;

const LARGEST_COUNT: usize = 100_000;

/// An error says what is wrong with the text.
pub fn read(form: Form, text: &str, letters: Letters) -> Result<Value, String> {
    let lower = text.to_lowercase();
    let not = |wanted: &str| match text {
        "" => format!("it has no value, and needs {wanted}"),
        _ => format!("`{}` is not {wanted}", excerpt(text)),
    };
    match form {
        Form::Switch => lower.parse().map(Value::Switch).map_err(|_| not("`true` or `false`")),
        Form::Count => count(text).map(Value::Number),
        Form::File => (file(&lower).or_else(|| ordinal(&lower, FILES)).map(Value::Number))
            .ok_or_else(|| not("a file from a to l, or from 1 to 12")),
        Form::Rank => {
            ordinal(&lower, RANKS).map(Value::Number).ok_or_else(|| not("a rank from 1 to 10"))
        }
        Form::Region => region(&lower).map(Value::Region),
        Form::Types | Form::TypesOrAll => {
            let slot = |letter| match letter {
                '*' if form == Form::TypesOrAll => Ok(ANY),
                _ => piece(letter, letters),
            };
            let given = text.chars().filter(|&letter| !letter.is_whitespace() && letter != '-');
            given.map(slot).collect::<Result<_, _>>().map(Value::Types)
        }
        Form::OneOf(words) if words.contains(&lower.as_str()) => Ok(Value::Text(lower)),
        Form::OneOf(words) => Err(not(&listed(words.iter().map(|word| format!("`{word}`")), "or"))),
        Form::Text => Ok(Value::Text(text.into())),
    }
}

pub fn count(text: &str) -> Result<usize, String> {
    (text.parse().ok().filter(|&count| count <= LARGEST_COUNT))
        .ok_or_else(|| format!("`{}` is not a number from 0 to {LARGEST_COUNT}", excerpt(text)))
}

pub fn piece(letter: char, letters: Letters) -> Result<Slot, String> {
    letters(letter)
        .ok_or_else(|| format!("no piece has the letter `{}`", excerpt(&letter.to_string())))
}

/// A list such as `q:1 r:2`, as each piece and the text after its colon.
pub fn pairs(text: &str, letters: Letters) -> Result<Vec<(Slot, String)>, String> {
    let joined = text.split(':').map(str::trim).collect::<Vec<_>>().join(":");
    let pair = |word: &str| {
        let mut rest = word.chars();
        match (rest.next(), rest.next(), rest.as_str()) {
            (Some(letter), Some(':'), value) if !value.is_empty() => {
                Ok((piece(letter, letters)?, value.to_owned()))
            }
            _ => Err(format!("`{}` is not a letter, a colon and a value", excerpt(word))),
        }
    };
    joined.split_whitespace().filter(|&word| word != "-").map(pair).collect()
}

fn ordinal(text: &str, most: usize) -> Option<usize> {
    text.parse::<usize>().ok().filter(|number| (1..=most).contains(number)).map(|number| number - 1)
}

fn file(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [letter @ b'a'..=b'l'] => Some(usize::from(letter - b'a')),
        _ => None,
    }
}

pub fn region(text: &str) -> Result<Squares, String> {
    let squares = |word: &str| {
        let (left, right) = word.split_at_checked(1)?;
        match (left, right) {
            ("-", "") => Some(Squares::NONE),
            ("*", _) => ordinal(right, RANKS).map(|rank| Squares::ranks(rank..=rank)),
            (_, "*") => file(left).map(|file| Squares::block(file..=file, 0..=RANKS - 1)),
            _ => Some(Squares::one((file(left)?, ordinal(right, RANKS)?))),
        }
    };
    text.split_whitespace().try_fold(Squares::NONE, |all, word| {
        squares(word).map(|squares| all | squares).ok_or_else(|| {
            format!(
                "`{}` is not a square, a rank such as `*8`, or a file such as `a*`",
                excerpt(word)
            )
        })
    })
}
