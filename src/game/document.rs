//! A TOML file, a Zillions save or PGN that names a game, with errors that point into it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{Error, Game, Loader, Position, files};
use crate::diagnostic::{Diagnostic, Fault, Problem, Sources, Span};
use crate::text;
use crate::zillions::Save;

pub struct Document {
    sources: Sources,
}

/// The value of an option.
#[derive(Serialize, Deserialize, Clone)]
#[serde(
    untagged,
    expecting = "an option's value is a whole number, true, false, or text in quotes"
)]
pub enum Setting {
    Number(i64),
    Switch(bool),
    Text(String),
}

impl Setting {
    /// The options of a game that were set from outside.
    pub fn all_of(game: &Game) -> BTreeMap<String, Setting> {
        let setting = |value: &str| {
            value.parse().map_or_else(|_| Setting::Text(value.into()), Setting::Number)
        };
        game.settings().map(|(name, value)| (name.clone(), setting(value))).collect()
    }

    pub fn apply(settings: &BTreeMap<String, Setting>, loader: Loader) -> Loader {
        settings.iter().fold(loader, |loader, (name, value)| match value {
            Setting::Number(number) => loader.set(name, number),
            Setting::Switch(on) => loader.set(name, if *on { "yes" } else { "no" }),
            Setting::Text(text) => loader.set(name, text),
        })
    }
}

impl Document {
    /// `limit` is in bytes.
    pub fn read(path: &Path, limit: usize) -> Result<Self, Error> {
        Ok(Self::new(&path.to_string_lossy(), &files::DISK.read_up_to(path, limit)?))
    }

    /// Pasted text has signs that TOML does not know, which are replaced if they keep it from being read.
    pub fn new(name: &str, written: &str) -> Self {
        let plain = |sign| match sign {
            '“' | '”' | '„' => '"',
            '‘' | '’' => '\'',
            _ if sign != '\n' && char::is_whitespace(sign) => ' ',
            _ => sign,
        };
        if Save::is_one(written) {
            return Self::verbatim(name, written);
        }
        let source = if toml::from_str::<toml::Table>(written).is_ok() {
            written.into()
        } else {
            written.chars().map(plain).collect::<String>()
        };
        Document { sources: Sources::single(name, &lower_case_keys(source)) }
    }

    pub fn verbatim(name: &str, written: &str) -> Self {
        Document { sources: Sources::single(name, written) }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let source = self.whole();
        toml::from_str(source).map_err(|error| {
            let message = error.message().replace("field", "key");
            let span =
                error.span().filter(|span| source.get(span.clone()).is_some()).unwrap_or_default();
            if let Some((message, hint)) = wrong_type(&message) {
                return self.fault(span, message, hint);
            }
            let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
            let slip = names
                .split_first()
                .filter(|_| message.starts_with("unknown"))
                .and_then(|(found, known)| text::did_you_mean(found, known.iter().copied()));
            self.fault(
                span,
                message,
                slip.unwrap_or_else(|| {
                    "the file is TOML; it may be damaged, cut short, or of another kind".into()
                }),
            )
        })
    }

    pub fn name(&self) -> &str {
        &self.sources.file(Span::default()).name
    }

    pub fn whole(&self) -> &str {
        &self.sources.file(Span::default()).text
    }

    pub fn error(&self, fault: Fault) -> Error {
        Error::Data(Box::new(Diagnostic::new(&self.sources, fault)))
    }

    pub fn text(&self, span: Range<usize>) -> &str {
        self.sources.text(Span::new(0, span))
    }

    pub fn diagnostic(
        &self,
        span: Range<usize>,
        message: String,
        hint: Option<String>,
    ) -> Diagnostic {
        Diagnostic::new(
            &self.sources,
            Problem::Data(message).at(Span::new(0, span)).maybe_hint(hint),
        )
    }

    pub fn fault(&self, span: Range<usize>, message: String, hint: impl Into<String>) -> Error {
        Error::Data(Box::new(self.diagnostic(span, message, Some(hint.into()))))
    }

    /// Moves a fault in a position's or a move's text to where that text stands in this file.
    pub fn relocate(&self, span: Range<usize>, error: Error) -> Error {
        let (message, hint) = match &error {
            Error::Position(inner) => (inner.message(), inner.hint().map(str::to_owned)),
            Error::Move { .. } => (error.to_string(), None),
            _ => return error,
        };
        Error::Data(Box::new(self.diagnostic(span, message, hint)))
    }

    pub fn start(&self, game: &Game, start: Option<&Spanned<String>>) -> Result<Position, Error> {
        start.map_or(Ok(game.start()), |start| {
            game.position(start.get_ref()).map_err(|error| self.relocate(start.span(), error))
        })
    }

    /// The warnings about a position's text, moved to where that text stands in this file.
    pub fn warnings(&self, position: &Position, text: &Spanned<String>) -> Vec<Diagnostic> {
        let moved = |warning: &Diagnostic| {
            let notice = self.diagnostic(text.span(), warning.message(), None);
            notice.into_notice(warning.hint().unwrap_or_default())
        };
        position.warnings().iter().map(moved).collect()
    }

    pub fn player(&self, game: &Game, name: &Spanned<String>) -> Result<usize, Error> {
        game.player(name.get_ref()).map_err(|error| {
            Error::Data(Box::new(self.diagnostic(name.span(), error.to_string(), None)))
        })
    }
}

/// A message and a hint in an author's words, for one of serde's that names Rust's types.
fn wrong_type(message: &str) -> Option<(String, &'static str)> {
    let rest = message.strip_prefix("invalid type: ").or(message.strip_prefix("invalid value: "))?;
    let (found, expected) = rest.rsplit_once(", expected ")?;
    let found = match found.split(' ').next()? {
        "string" => "text in quotes",
        "integer" if found.contains("`-") => "a number below zero",
        "integer" if expected.starts_with('u') => "too large a number",
        "integer" => "a number",
        "floating" => "a number with a decimal point",
        "boolean" => "true or false",
        "sequence" => "a list",
        _ => "a table of keys",
    };
    let (expected, hint) = match expected {
        "usize" | "u32" | "u64" => ("a whole number from 0", "write it like `4`, without quotes"),
        "a string" => ("text", "put it in quotes"),
        "a sequence" => {
            ("a list", "write it like `[4, 12]`, or head each scenario with `[[scenario]]`")
        }
        _ => ("a table of keys", "write it like `{ size = 8 }`"),
    };
    Some((format!("this is {found}, but {expected} is needed here"), hint))
}

/// Keys ignore letter case, as the words of a rule file do.
fn lower_case_keys(mut source: String) -> String {
    use toml::de::{DeTable, DeValue};
    fn keys(table: &DeTable, spans: &mut Vec<Range<usize>>) {
        for (key, value) in table {
            spans.push(key.span());
            match value.get_ref() {
                DeValue::Table(inner) => keys(inner, spans),
                DeValue::Array(items) => items
                    .iter()
                    .filter_map(|item| item.get_ref().as_table())
                    .for_each(|inner| keys(inner, spans)),
                _ => {}
            }
        }
    }
    let mut spans = Vec::new();
    if let Ok(table) = DeTable::parse(&source) {
        keys(table.get_ref(), &mut spans);
        // A header that repeats has only its first key in the table.
        let headers = source
            .split_inclusive('\n')
            .scan(0, |start, line| Some((std::mem::replace(start, *start + line.len()), line)));
        spans.extend(
            headers
                .filter(|(_, line)| line.trim_start().starts_with("[["))
                .map(|(start, line)| start..start + line.len()),
        );
    }
    spans
        .into_iter()
        .for_each(|span| source.get_mut(span).into_iter().for_each(str::make_ascii_lowercase));
    source
}
