//! `gambol lsp`

mod answers;
mod checker;
mod client;
mod lines;
mod markup;
mod server;
mod transport;
mod uri;
mod workspace;

use std::ops::ControlFlow;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;
use std::{io, thread};

use clap::Args;
use lsp_server::Message;

use super::output::{Done, Failure};
use crate::{Error, limits};
use server::Server;

/// How often an idle server looks whether a base has changed on disk.
const POLL: Duration = Duration::from_millis(500);

#[derive(Args)]
pub struct Arguments {
    /// Talk on standard input and output, which it always does
    #[arg(long)]
    stdio: bool,

    /// Some editors add this
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<String>,
}

enum Event {
    /// From the client, or why its bytes are none.
    Message(Result<Message, String>),
    Checked(checker::Checked),
    EndOfInput,
}

pub fn run() -> Done {
    let (events, inbox) = channel();
    let (checked, (jobs, queue)) = (events.clone(), channel());
    spawn(move || listen(&events))?;
    spawn(move || checker::run(&queue, |it| drop(checked.send(Event::Checked(it)))))?;
    let (mut server, mut is_behind) = (Server::new(jobs), false);
    loop {
        // Diagnostics wait for a lull, so that a burst of typing costs one analysis.
        match inbox.recv_timeout(if is_behind { Duration::ZERO } else { POLL }) {
            Ok(Event::Message(Ok(message))) => {
                if let ControlFlow::Break(()) = server.receive(message)? {
                    break;
                }
                is_behind = true;
            }
            Ok(Event::Message(Err(cause))) => transport::refuse(&cause)?,
            Ok(Event::Checked(checked)) => server.take_checked(checked)?,
            Err(RecvTimeoutError::Timeout) => is_behind = server.catch_up()?,
            Ok(Event::EndOfInput) | Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    // The protocol asks for this status.
    if server.is_shut_down { Ok(()) } else { Err(Failure::Reported) }
}

fn listen(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    while let Some(message) = transport::read(&mut input) {
        let _ = events.send(Event::Message(message));
    }
    let _ = events.send(Event::EndOfInput);
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Error> {
    let started = thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(work);
    started.map(drop).map_err(|error| Error::Request(format!("cannot start a thread: {error}")))
}
