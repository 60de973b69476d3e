//! Results go to standard output, and the rest to standard error.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use serde_json::{Value, json};

use crate::{Diagnostic, Error};

pub type Done = Result<(), Failure>;

pub enum Failure {
    Error(Error),
    /// The command has already said what is wrong.
    Reported,
    /// Whoever was reading has all they want, which is no error.
    PipeClosed,
    /// Nothing more can be shown, so no command goes on.
    Unwritable(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Error(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::PipeClosed,
            _ => Failure::Unwritable(error),
        }
    }
}

pub struct Output {
    pub json: bool,
    /// Whether standard output shows colour.
    pub colour: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Output { json, colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never }
    }

    /// Prints `text` and ends its line.
    pub fn text(&mut self, text: &str) -> Done {
        let mut out = anstream::stdout().lock();
        Ok(writeln!(out, "{text}").and_then(|()| out.flush())?)
    }

    /// Prints a file's text. Only for a terminal are its control characters spelt out.
    pub fn verbatim(&mut self, text: &str) -> Done {
        let mut out = io::stdout().lock();
        if out.is_terminal() {
            return text.lines().try_for_each(|line| self.text(&crate::text::printable(line)));
        }
        Ok(out.write_all(text.as_bytes()).and_then(|()| out.flush())?)
    }

    /// Prints whichever form was asked for.
    pub fn result(&mut self, json: &Value, text: &str) -> Done {
        if self.json { self.text(&json.to_string()) } else { self.text(text.trim_end()) }
    }

    /// Prints on standard error, where a failure has nowhere to be reported.
    pub fn remark(&self, text: &str) {
        let _ = writeln!(anstream::stderr(), "{text}");
    }

    pub fn error(&self, error: &Error) {
        self.remark(&error.render(true));
    }
}

/// Prints on standard error, as [`Output::remark`] does.
pub fn warn(warnings: &[Diagnostic]) {
    for warning in warnings {
        let _ = writeln!(anstream::stderr(), "{}\n", warning.render(true));
    }
}

/// A warning that has no place in a file.
pub fn caution(message: &str) {
    let _ = writeln!(anstream::stderr(), "warning: {message}\n");
}

pub fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    json!({
        "severity": if diagnostic.is_warning() { "warning" } else { "error" },
        "message": diagnostic.message(),
        "file": diagnostic.file(),
        "line": diagnostic.line(),
        "column": diagnostic.column(),
        "hint": diagnostic.hint(),
    })
}
