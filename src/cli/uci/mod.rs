//! `gambol uci`

mod go;
mod setup;

use std::collections::VecDeque;
use std::io::BufRead;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};

use clap::{Args, ValueHint};

use super::arguments::Settings;
use super::output::{Done, Failure, Output};
use crate::text::{excerpt, printable, tidy};
use crate::{Agent, Cancel, Error};
use go::Go;
use setup::Setup;

const COMMANDS: [&str; 12] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "d",
];

#[derive(Args)]
pub struct Arguments {
    /// The game to start with; the option UCI_Variant chooses another
    #[arg(value_hint = ValueHint::FilePath)]
    game: Option<PathBuf>,

    #[command(flatten)]
    settings: Settings,
}

enum Event {
    Line(String),
    EndOfInput,
    Searched,
}

/// Tells of the end of a search, however that comes about.
struct Farewell(Sender<Event>);

impl Drop for Farewell {
    fn drop(&mut self) {
        let _ = self.0.send(Event::Searched);
    }
}

/// A command, from its first word that is one.
struct Command {
    words: Vec<String>,
    /// Is thrown by any `stop` that comes after it.
    stop: Cancel,
}

impl Command {
    fn is_go(&self) -> bool {
        self.words[0] == "go"
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    /// It gives no move until it is told to.
    fn is_endless(&self) -> bool {
        (self.has("infinite") || self.has("ponder")) && !self.stop.is_cancelled()
    }
}

/// A `go` that has not been answered.
struct Thinking {
    command: Command,
    /// It gives the agent back, with its answer.
    thread: JoinHandle<(Agent, String)>,
    has_ended: bool,
    /// Its command is to be searched again, and only that is answered.
    is_superseded: bool,
}

struct Session {
    setup: Setup,
    agent: Agent,
    thinking: Option<Thinking>,
    /// The commands that wait for the search to end.
    waiting: VecDeque<Command>,
    is_leaving: bool,
    events: Sender<Event>,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    // UCI itself takes an engine to play chess until it is told otherwise.
    let path = arguments.game.clone().unwrap_or_else(|| "chess".into());
    let (events, heard) = channel();
    let mut session = Session {
        setup: Setup::new(&path, &arguments.settings.load(&path)?)?,
        agent: Agent::new(),
        thinking: None,
        waiting: VecDeque::new(),
        is_leaving: false,
        events: events.clone(),
    };
    thread::spawn(move || {
        for bytes in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            for line in tidy(&String::from_utf8_lossy(&bytes)).lines() {
                events.send(Event::Line(line.into())).ok()?;
            }
        }
        events.send(Event::EndOfInput).ok()
    });
    for event in heard {
        match event {
            Event::Line(_) if session.is_leaving => {}
            Event::Line(line) => session.hear(&line, out)?,
            Event::EndOfInput => session.is_leaving = true,
            Event::Searched => session.thinking.iter_mut().for_each(|it| it.has_ended = true),
        }
        session.catch_up(out)?;
        if session.is_leaving && session.thinking.is_none() {
            break;
        }
    }
    Ok(())
}

impl Session {
    /// Acts on whatever cannot wait for a search to end.
    fn hear(&mut self, line: &str, out: &mut Output) -> Done {
        let mut words = line.split_whitespace().peekable();
        if let Some(unknown) = words.peek().filter(|word| !COMMANDS.contains(word)) {
            out.text(&complaint(&refusal(&format!("`{}` is not a command", excerpt(unknown)))))?;
        }
        let words: Vec<String> =
            words.skip_while(|word| !COMMANDS.contains(word)).map(String::from).collect();
        match words.first().map(String::as_str) {
            None | Some("debug" | "register") => {}
            Some("uci") => out.text(&self.setup.identity())?,
            Some("isready") => out.text("readyok")?,
            Some("ponderhit") => self.stop_pondering(),
            Some(word @ ("stop" | "quit")) => {
                let running = self.thinking.iter().map(|thinking| &thinking.command);
                running.chain(&self.waiting).for_each(|command| command.stop.cancel());
                self.is_leaving = word == "quit";
            }
            Some(_) => self.waiting.push_back(Command { words, stop: Cancel::new() }),
        }
        Ok(())
    }

    /// Pondering has no limit of time to share out. So the search starts again within its limits,
    /// with all that the agent has learnt.
    fn stop_pondering(&mut self) {
        if let Some(later) = self.waiting.iter_mut().rfind(|command| command.is_go()) {
            return later.words.retain(|word| word != "ponder");
        }
        let Some(thinking) = &mut self.thinking else { return };
        let command = &mut thinking.command;
        let was_pondering = command.has("ponder") && !command.stop.is_cancelled();
        command.words.retain(|word| word != "ponder");
        if was_pondering && !thinking.has_ended {
            command.stop.cancel();
            thinking.is_superseded = true;
            self.waiting.push_front(Command { words: command.words.clone(), stop: Cancel::new() });
        }
    }

    /// Answers a search that has ended, and obeys the commands that waited for it.
    fn catch_up(&mut self, out: &mut Output) -> Done {
        loop {
            if let Some(Thinking { command, has_ended, .. }) = &self.thinking {
                if command.is_endless()
                    && (self.is_leaving || self.waiting.iter().any(Command::is_go))
                {
                    command.stop.cancel();
                }
                if !has_ended || command.is_endless() {
                    return Ok(());
                }
            }
            if let Some(Thinking { thread, is_superseded, .. }) = self.thinking.take() {
                let failed = |_| (Agent::new(), no_move(&refusal("the search failed")));
                let (agent, answer) = thread.join().unwrap_or_else(failed);
                self.agent = agent;
                if !is_superseded {
                    out.text(&answer)?;
                }
            }
            let Some(command) = self.waiting.pop_front() else { return Ok(()) };
            match self.obey(command, out) {
                Err(Failure::Error(error)) => out.text(&complaint(&error))?,
                other => other?,
            }
        }
    }

    fn obey(&mut self, command: Command, out: &mut Output) -> Done {
        let words: Vec<&str> = command.words.iter().map(String::as_str).collect();
        match &words[..] {
            ["ucinewgame", ..] => self.agent = Agent::new(),
            ["setoption", rest @ ..] => self.setup.set(rest)?,
            ["position", rest @ ..] => {
                for warning in self.setup.arrange(rest)? {
                    out.text(&format!("info string warning: {}", warning.message()))?;
                }
            }
            ["go", "perft", depth] => out.text(&go::perft(&self.setup, depth)?)?,
            ["go", limits @ ..] => match Go::read(&self.setup, limits, &command.stop) {
                Ok(go) => self.begin(go, command).or_else(|error| out.text(&no_move(&error)))?,
                Err(error) => out.text(&no_move(&error))?,
            },
            _ => {
                let position = self.setup.position()?;
                let fen = position.write_as(self.setup.notation());
                out.text(&format!("{}Fen: {fen}", position.diagram()))?
            }
        }
        Ok(())
    }

    fn begin(&mut self, go: Go, command: Command) -> Result<(), Error> {
        let (mut agent, events) = (std::mem::take(&mut self.agent), self.events.clone());
        let think = move || {
            let _farewell = Farewell(events);
            let answer = go.answer(&mut agent).unwrap_or_else(|error| no_move(&error));
            (agent, answer)
        };
        let thread = thread::Builder::new()
            .stack_size(crate::limits::STACK_BYTES)
            .spawn(think)
            .map_err(|error| refusal(&error.to_string()))?;
        self.thinking = Some(Thinking { command, thread, has_ended: false, is_superseded: false });
        Ok(())
    }
}

fn complaint(error: &Error) -> String {
    let message = error.diagnostics().first().map_or(error.to_string(), |first| first.message());
    format!("info string error: {}", printable(&message))
}

/// Every `go` must have an answer.
fn no_move(error: &Error) -> String {
    format!("{}\nbestmove (none)", complaint(error))
}

fn refusal(message: &str) -> Error {
    Error::Request(message.into())
}
