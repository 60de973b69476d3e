//! Results go to standard output, and the rest to standard error.

use std::io::{self, Write};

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
        writeln!(out, "{text}").and_then(|()| out.flush()).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::PipeClosed,
            _ => Failure::Unwritable(error),
        })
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
