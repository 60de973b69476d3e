//! Reads a player's lines: with editing and completion on a terminal, and plainly from a pipe.

use std::io::{self, BufRead, IsTerminal, Read};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};

/// The rest of a longer line is dropped, so that endless input takes no memory.
const LONGEST_LINE: u64 = 1 << 16;

pub struct Prompt(Option<Editor<Words, DefaultHistory>>);

/// The moves and commands that Tab completes.
struct Words(Vec<String>);

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line[..cursor].trim_start();
        Ok((0, self.0.iter().filter(|word| starts_like(word, typed)).cloned().collect()))
    }
}

/// A placing may be typed without its piece.
pub fn starts_like(text: &str, typed: &str) -> bool {
    let (text, typed) = (text.to_lowercase(), typed.to_lowercase());
    let placed = text.split_once('@').filter(|(piece, _)| !piece.contains(','));
    text.starts_with(&typed) || placed.is_some_and(|(_, rest)| rest.starts_with(&typed))
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::Helper for Words {}

impl Prompt {
    pub fn new() -> Self {
        let config =
            Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        Prompt(on_terminal.then(|| Editor::with_config(config).ok()).flatten())
    }

    pub fn is_interactive(&self) -> bool {
        self.0.is_some()
    }

    /// The next line, or `None` at the end of the input. Ctrl-C reads as `quit`.
    pub fn line(&mut self, prompt: &str, words: Vec<String>) -> Option<String> {
        let Some(editor) = &mut self.0 else {
            let (mut input, mut line) = (io::stdin().lock(), Vec::new());
            let length = input
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)
                .ok()
                .filter(|&length| length > 0)?;
            if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
                input.skip_until(b'\n').ok()?;
            }
            return Some(crate::text::tidy(&String::from_utf8_lossy(&line)));
        };
        editor.set_helper(Some(Words(words)));
        match editor.readline(prompt) {
            Ok(line) => Some(line),
            Err(ReadlineError::Interrupted) => Some("quit".into()),
            Err(_) => None,
        }
    }
}
