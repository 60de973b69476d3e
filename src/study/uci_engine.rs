//! Another program, spoken to in UCI.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use crate::text::{excerpt, printable};
use crate::{Cancel, Error, Position};

/// How long past its time an engine may take before it is given up on.
const GRACE: Duration = Duration::from_secs(20);
/// How often a wait looks whether it has been cancelled.
const GLANCE: Duration = Duration::from_millis(10);
const LONGEST_LINE: u64 = 1 << 16;

pub struct UciEngine {
    name: String,
    child: Child,
    lines: Receiver<String>,
    cancel: Cancel,
}

impl UciEngine {
    /// `command` is a program and its arguments, with spaces between.
    pub fn start(
        command: &str,
        variant: &str,
        options: &[(String, String)],
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let (name, mut words) = (printable(command), command.split_whitespace());
        let spawned = Command::new(words.next().unwrap_or_default())
            .args(words)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut child = spawned.map_err(|error| {
            Error::Request(format!("cannot start the engine `{name}`: {error}"))
        })?;
        let ((sender, lines), output) = (sync_channel(1024), child.stdout.take());
        std::thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output?), Vec::new());
            while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok()? > 0 {
                sender
                    .send(String::from_utf8_lossy(&std::mem::take(&mut line)).trim().to_owned())
                    .ok()?;
            }
            Some(())
        });
        let mut uci_engine = UciEngine { name, child, lines, cancel: cancel.clone() };
        let mut variants = None;
        uci_engine.ask("uci", "uciok", GRACE, |line| {
            if line.starts_with("option name UCI_Variant") {
                variants = Some(
                    line.split(" var ")
                        .skip(1)
                        .map(|name| name.trim().to_owned())
                        .collect::<Vec<_>>(),
                );
            }
        })?;
        // An engine that does not know the variant would play chess without a word.
        if !variants
            .as_ref()
            .map_or(variant == "chess", |known| known.iter().any(|name| name == variant))
        {
            return Err(uci_engine.failure(&format!(
                "does not offer the variant `{}`; name one with `variant=`",
                printable(variant)
            )));
        }
        let settings = variants
            .map(|_| ("UCI_Variant".to_owned(), variant.to_owned()))
            .into_iter()
            .chain(options.iter().cloned());
        let settings: String = settings
            .map(|(option, value)| format!("setoption name {option} value {value}\n"))
            .collect();
        uci_engine.ask(&format!("{settings}ucinewgame\nisready"), "readyok", GRACE, |_| {})?;
        Ok(uci_engine)
    }

    fn failure(&self, what: &str) -> Error {
        Error::Request(format!("the engine `{}` {what}", self.name))
    }

    /// Sends `request`, and returns the first line that starts with `answer`.
    fn ask(
        &mut self,
        request: &str,
        answer: &str,
        patience: Duration,
        mut heed: impl FnMut(&str),
    ) -> Result<String, Error> {
        let sent =
            self.child.stdin.as_mut().is_some_and(|input| writeln!(input, "{request}").is_ok());
        let deadline = Instant::now() + patience;
        while sent && Instant::now() < deadline && !self.cancel.is_cancelled() {
            match self.lines.recv_timeout(GLANCE) {
                Ok(line) if line.starts_with(answer) => return Ok(line),
                Ok(line) => heed(&line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Err(self.failure(&format!("stopped, or never said `{answer}`")))
    }

    /// The position after the engine's move. `limit` is the end of a `go` command.
    pub fn play(
        &mut self,
        position: &Position,
        limit: &str,
        time: Duration,
    ) -> Result<Position, Error> {
        let first = position.lineage().last().filter(|first| **first != position.game().start());
        let start = first.map_or("startpos".into(), |first| format!("fen {first}"));
        let moves: String = position.history().iter().map(|played| format!(" {played}")).collect();
        let reply = self.ask(
            &format!("position {start} moves{moves}\ngo {limit}"),
            "bestmove",
            2 * time + GRACE,
            |_| {},
        )?;
        let chosen = reply.split_whitespace().nth(1).unwrap_or_default();
        position.play_text(chosen).map_err(|error| {
            self.failure(&format!(
                "answered `{}` at {position}, so its rules differ. {error}",
                excerpt(&reply)
            ))
        })
    }
}

impl Drop for UciEngine {
    fn drop(&mut self) {
        // Closing its input ends an engine, and any program that it has started in turn.
        if let Some(mut input) = self.child.stdin.take() {
            let _ = writeln!(input, "quit");
        }
        let deadline = Instant::now()
            + if self.cancel.is_cancelled() { GLANCE } else { Duration::from_millis(300) };
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
