//! `gambol best`

use clap::Args;
use serde_json::{Value, json};

use super::arguments::{Start, Thinking, Written};
use super::output::{Done, Output};
use super::progress::interrupt;
use super::show::add_chances;
use crate::game::odds;
use crate::text::wrapped;
use crate::{Advice, Error, Move, Notation, Position, Score, Search};

#[derive(Args)]
#[command(
    after_help = "Ctrl-C stops, and gives the best move so far.\n\nExample:\n  gambol best elephant-hunt --moves a3b5 --time 2"
)]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    #[command(flatten)]
    written: Written,

    #[command(flatten)]
    thinking: Thinking,

    /// Look no more than this many turns ahead; alone, it lifts the limit of time
    #[arg(long, value_name = "TURNS", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,

    /// Give up to this many moves that start differently, the best first
    #[arg(long, value_name = "COUNT", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let notation = arguments.written.notation;
    let position = arguments.start.position_as(notation)?;
    let search = arguments.thinking.search(arguments.thinking.level(None)).cancel(&interrupt());
    let search =
        arguments.depth.into_iter().fold(search.lines(arguments.lines.into()), Search::depth);
    let Some(advice) = search.run(&position)? else {
        let outcome =
            position.outcome()?.map(|outcome| outcome.summary().to_owned()).unwrap_or_default();
        return Err(
            Error::Request(format!("there is no move, as the game is over. {outcome}")).into()
        );
    };
    let mut whole = json(&advice);
    if arguments.lines > 1 {
        whole["alternatives"] = advice.alternatives().iter().map(json).collect();
    }
    if position.is_chance() {
        add_chances(&mut whole, &position)?;
        let words = format!(
            "{} is to throw, so there is no move to choose. This throw was drawn at random from {}. For the best move after a throw, add it to --moves.",
            position.to_move(),
            odds(&position.chances()?)
        );
        return out.result(&whole, &format!("{}\n{}", advice.best(), wrapped("", &words)));
    }
    let all = [&advice].into_iter().chain(advice.alternatives());
    let texts: Vec<_> =
        all.map(|it| describe(it, &position, notation)).collect::<Result<_, _>>()?;
    out.result(&whole, &texts.join("\n\n"))
}

fn json(advice: &Advice) -> Value {
    let (best, line) =
        (advice.best().text(), advice.line().iter().map(Move::text).collect::<Vec<_>>());
    let score = match advice.score() {
        Score::Win(turns) => json!({ "win_in": turns }),
        Score::Loss(turns) => json!({ "loss_in": turns }),
        Score::Draw => json!({ "draw": true }),
        Score::Advantage(hundredths) => json!({ "advantage": hundredths }),
        Score::Share(share) => json!({ "share": share }),
    };
    json!({ "move": best, "score": score, "line": line, "depth": advice.depth(), "nodes": advice.nodes(), "method": advice.method() })
}

fn describe(advice: &Advice, position: &Position, notation: Notation) -> Result<String, Error> {
    let best = position.write_move(advice.best(), notation)?;
    let (score, shown) = (advice.score(), advice.line().len() as u32);
    if advice.is_random() {
        return Ok(format!("{best}\nThis move was drawn at random, and not searched."));
    }
    let search =
        format!("{}, depth {}, {} positions", advice.method(), advice.depth(), advice.nodes());
    let is_cut = matches!(score, Score::Win(turns) | Score::Loss(turns) if turns > shown);
    let line =
        position.write_line(advice.line(), notation)?.join(" ") + if is_cut { " …" } else { "" };
    Ok(format!("{best}\nScore: {score} ({search})\n{}", wrapped("Line:  ", &line)))
}
