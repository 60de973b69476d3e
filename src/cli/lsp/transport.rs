//! Messages on standard input and output. lsp-server's own connection ends at the first bad one.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::json;

const LENGTH: &str = "content-length:";

/// The next message, or why it is none. It is `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, String>> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // What is left of a message whose length was wrong comes before the next one's header.
        match (line.rsplit_once(LENGTH), length) {
            (Some((_, digits)), _) => length = digits.trim().parse::<u64>().ok(),
            (None, Some(length)) if line.trim().is_empty() => break length,
            (None, _) => {}
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|error| error.to_string()))
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// Answers a message that could not be read. That takes a null id, which a `Response` cannot have.
pub fn refuse(cause: &str) -> io::Result<()> {
    let message = format!("this is no JSON-RPC message: {cause}");
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": message });
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut out = io::stdout().lock();
    write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    out.flush()
}
