//! Another program, spoken to in UCI.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use super::uci_options::{UciOption, find, setting};
use crate::pgn::variants::{self, Variant};
use crate::text::{excerpt, printable};
use crate::{Cancel, Error, Notation, Position};

/// How long past its time an engine may take before it is given up on.
const GRACE: Duration = Duration::from_secs(20);
/// How often a wait looks whether it has been cancelled.
const GLANCE: Duration = Duration::from_millis(10);
const LONGEST_LINE: u64 = 1 << 16;
pub const VARIANT: &str = "UCI_Variant";
const CHESS960: &str = "UCI_Chess960";

pub struct UciEngine {
    name: String,
    child: Child,
    lines: Receiver<String>,
    cancel: Cancel,
    notation: Notation,
    /// The moves of its game so far.
    written: Vec<String>,
}

/// A program and its arguments, of which any may be in quotes. The program needs none for the
/// spaces in its path.
fn command_line(command: &str) -> (&str, Vec<&str>) {
    let command = command.trim();
    let ends = command.match_indices(' ').map(|(place, _)| place).chain([command.len()]);
    let program = ends.map(|end| &command[..end]).rfind(|path| Path::new(path).is_file());
    let mut rest = command[program.map_or(0, str::len)..].trim_start();
    let mut words = Vec::from_iter(program);
    while !rest.is_empty() {
        let quoted = |quote| rest.strip_prefix(quote)?.split_once(quote);
        let plain = || rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let (word, after) = quoted('"').or_else(|| quoted('\'')).unwrap_or_else(plain);
        words.push(word);
        rest = after.trim_start();
    }
    words.split_first().map_or(("", Vec::new()), |(program, arguments)| (program, arguments.into()))
}

impl UciEngine {
    /// `command` is a program and its arguments, with spaces between.
    pub fn start(
        command: &str,
        variant: &str,
        options: &[(String, String)],
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let (name, (program, arguments)) = (printable(command), command_line(command));
        let spawned = Command::new(program)
            .args(arguments)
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
        let mut uci_engine = UciEngine {
            name,
            child,
            lines,
            cancel: cancel.clone(),
            notation: Notation::Uci,
            written: Vec::new(),
        };
        uci_engine.configure(variant, options)?;
        Ok(uci_engine)
    }

    fn offered_options(&mut self) -> Result<Vec<UciOption>, Error> {
        let mut offered = Vec::new();
        self.ask("uci", "uciok", GRACE, |line| offered.extend(UciOption::read(line)))?;
        Ok(offered)
    }

    /// The variant is chosen last, since an option such as `VariantPath` may be what brings it.
    fn configure(&mut self, variant: &str, options: &[(String, String)]) -> Result<(), Error> {
        let mut offered = self.offered_options()?;
        let mut settings = String::new();
        for (name, value) in options {
            settings += &setting(&offered, name, value).map_err(|fault| self.failure(&fault))?;
            if name.eq_ignore_ascii_case(CHESS960) && value.eq_ignore_ascii_case("true") {
                self.notation = Notation::Uci960;
            }
        }
        self.ask(&format!("{settings}isready"), "readyok", GRACE, |_| {})?;
        let mut choice = self.choice_of(variant, &offered);
        if choice.is_none() && !options.is_empty() {
            offered = self.offered_options()?;
            choice = self.choice_of(variant, &offered);
        }
        // An engine that does not know the variant would play chess without a word.
        let choice = choice.ok_or_else(|| {
            self.failure(&format!(
                "does not offer the variant `{variant}`; name one with `variant=`"
            ))
        })?;
        self.ask(&format!("{choice}ucinewgame\nisready"), "readyok", GRACE, |_| {}).map(drop)
    }

    /// The commands that make it play a variant, if it can.
    fn choice_of(&mut self, variant: &str, offered: &[UciOption]) -> Option<String> {
        let known = Variant::of(variant);
        if variant == "chess960" && find(offered, CHESS960).is_some() {
            self.notation = Notation::Uci960;
            return Some(
                self.choice_of("chess", offered)? + &setting(offered, CHESS960, "true").ok()?,
            );
        }
        if find(offered, VARIANT).is_none() {
            return (variant == "chess").then(String::new);
        }
        let mut names = [variant].into_iter().chain(known.map(|known| known.uci));
        names.find_map(|name| setting(offered, VARIANT, name).ok())
    }

    fn failure(&self, what: &str) -> Error {
        Error::Request(format!("the engine `{}` {}", self.name, printable(what)))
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

    /// The position after the engine's move. `position` goes on from the last that it was given,
    /// and `limit` is the end of a `go` command.
    pub fn play(
        &mut self,
        position: &Position,
        limit: &str,
        time: Duration,
    ) -> Result<Position, Error> {
        let line = variants::told(position);
        let start = match variants::is_usual_start(line[0]) {
            true => "startpos".into(),
            false => format!("fen {}", line[0].write_as(self.notation)),
        };
        // Each move is written once, however often it is sent.
        for pair in line.windows(2).skip(self.written.len()) {
            let played = pair[1].last_move().map(|it| pair[0].write_move(it, self.notation));
            self.written.extend(played.transpose()?);
        }
        let moves: String = self.written.iter().map(|played| format!(" {played}")).collect();
        let reply = self.ask(
            &format!("position {start} moves{moves}\ngo {limit}"),
            "bestmove",
            2 * time + GRACE,
            |_| {},
        )?;
        let chosen = reply.split_whitespace().nth(1).unwrap_or_default();
        let chosen = position.parse_move_as(chosen, self.notation);
        chosen.and_then(|chosen| position.play(&chosen)).map_err(|error| {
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
