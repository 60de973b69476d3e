//! `gambol best`

use clap::Args;
use serde_json::json;

use super::arguments::{Start, Thinking};
use super::output::{Done, Output};
use super::progress::interrupt;
use super::show::spaced;
use crate::text::wrapped;
use crate::{Advice, Error, Move, Score};

#[derive(Args)]
#[command(
    after_help = "Ctrl-C stops, and gives the best move so far.\n\nExample:\n  gambol best elephant-hunt --moves a3b5 --time 2"
)]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    #[command(flatten)]
    thinking: Thinking,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let position = arguments.start.position()?;
    let search = arguments.thinking.search(arguments.thinking.level(None)).cancel(&interrupt());
    let Some(advice) = search.run(&position)? else {
        let outcome =
            position.outcome()?.map(|outcome| outcome.summary().to_owned()).unwrap_or_default();
        return Err(
            Error::Request(format!("there is no move, as the game is over. {outcome}")).into()
        );
    };
    let (best, line) =
        (advice.best().text(), advice.line().iter().map(Move::text).collect::<Vec<_>>());
    let score = match advice.score() {
        Score::Win(turns) => json!({ "win_in": turns }),
        Score::Loss(turns) => json!({ "loss_in": turns }),
        Score::Draw => json!({ "draw": true }),
        Score::Advantage(hundredths) => json!({ "advantage": hundredths }),
        Score::Share(share) => json!({ "share": share }),
    };
    let json = json!({ "move": best, "score": score, "line": line, "depth": advice.depth(), "nodes": advice.nodes(), "method": advice.method() });
    out.result(&json, &format!("{best}\n{}", describe(&advice)))
}

pub fn describe(advice: &Advice) -> String {
    let search =
        format!("{}, depth {}, {} positions", advice.method(), advice.depth(), advice.nodes());
    format!("Score: {} ({search})\n{}", advice.score(), wrapped("Line:  ", &spaced(advice.line())))
}
