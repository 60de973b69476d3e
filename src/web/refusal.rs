//! Why a request was not carried out.

use http::StatusCode;

use crate::Error;

pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Refusal { status, message: message.to_string() }
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let Some(first) = error.diagnostics().first() else { return Self::invalid(error) };
        let hint = first.hint().map(|hint| format!("; {hint}")).unwrap_or_default();
        let place = match error {
            Error::Position(_) => format!("at character {}", first.column()),
            _ => format!("{}, line {}", first.file(), first.line()),
        };
        Self::invalid(format!("{place}: {}{hint}", first.message()))
    }
}
