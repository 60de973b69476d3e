//! `gambol best`

use clap::Args;
use serde_json::json;

use super::arguments::{Start, Thinking};
use super::output::{Done, Output};
use crate::Error;

#[derive(Args)]
#[command(after_help = "Example:\n  gambol best elephant-hunt --moves a3b5 --time 2")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    #[command(flatten)]
    thinking: Thinking,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let position = arguments.start.position()?;
    let Some(advice) = arguments.thinking.search().run(&position)? else {
        let outcome = position.outcome()?.map(|outcome| outcome.to_string()).unwrap_or_default();
        return Err(
            Error::Request(format!("there is no move, as the game is over. {outcome}")).into()
        );
    };
    let best = advice.best().text();
    out.result(&json!({ "move": best, "depth": advice.depth(), "nodes": advice.nodes() }), best)
}
