//! `gambol solve`

use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::arguments::{Start, Written, seconds};
use super::output::{Done, Failure, Output};
use super::progress::{Progress, interrupt};
use crate::solve::Verdict;
use crate::text::wrapped;
use crate::{Error, Move, Solver};

#[derive(Args)]
#[command(
    after_help = "The exit status is 1 if the result could not be proved.\n\nExample:\n  gambol solve fox-and-hounds --moves F@e1"
)]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    #[command(flatten)]
    written: Written,

    /// The most memory to use, such as 500M or 8G; a number alone is MiB
    #[arg(long, value_name = "SIZE", default_value = "4G", value_parser = bytes)]
    memory: usize,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
}

fn bytes(written: &str) -> Result<usize, &'static str> {
    let written = written.trim().to_lowercase();
    let (number, unit) =
        written.split_at(written.find(char::is_alphabetic).unwrap_or(written.len()));
    let shift = match unit.trim_end_matches('b').trim_end_matches('i') {
        "k" => Some(10),
        "" | "m" => Some(20).filter(|_| unit != "b"),
        "g" => Some(30),
        _ => None,
    };
    let size = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(shift)
        .map(|(number, shift)| number * f64::from(1u32 << shift));
    size.filter(|size| (1e5..1e14).contains(size))
        .map(|size| size as usize)
        .ok_or("write a size of 100K or more, such as 500M or 8G")
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let notation = arguments.written.notation;
    let position = arguments.start.position_as(notation)?;
    let solver = arguments
        .time
        .into_iter()
        .fold(Solver::new().memory(arguments.memory).cancel(&interrupt()), Solver::time);
    let progress = Progress::spinner();
    let solution =
        solver.run_with(&position, &mut |stage, positions| progress.report(stage, positions))?;
    drop(progress);
    let result = match solution.verdict {
        Verdict::Win(_) => "win",
        Verdict::Loss => "loss",
        Verdict::Draw => "draw",
        Verdict::Chance => "chance",
        Verdict::Unknown => "unknown",
    };
    let mut lines = vec![solution.headline(position.game())];
    let lists = [
        ("Best moves: ", position.write_moves(solution.best_moves(), notation)?),
        ("Best line:  ", position.write_line(solution.line(), notation)?),
    ];
    lines.extend(
        lists
            .into_iter()
            .filter(|(_, moves)| !moves.is_empty())
            .map(|(lead, moves)| wrapped(lead, &moves.join(" "))),
    );
    let values = solution.move_values();
    let write = |(after, value): &(Move, f64)| Ok((position.write_move(after, notation)?, *value));
    let written: Vec<(String, f64)> = values.iter().map(write).collect::<Result<_, Error>>()?;
    let width = written.iter().map(|(after, _)| after.chars().count()).max().unwrap_or(0);
    let noun = if position.is_chance() { "throw" } else { "move" };
    lines.extend((!values.is_empty()).then(|| format!("That probability after each {noun}:")));
    lines.extend(written.iter().map(|(after, value)| format!("  {after:width$}  {value:.9}")));
    lines.extend(solution.positions().map(|positions| format!("Positions:  {positions}")));
    lines.extend(solution.notes().iter().map(|note| wrapped("", note)));
    let texts = |moves: &[Move]| moves.iter().map(Move::to_string).collect::<Vec<_>>();
    let valued = |(after, value): &(Move, f64)| json!({ "move": after.text(), "value": value });
    let json = json!({
        "solved": solution.is_solved(),
        "stopped": solution.stopped,
        "result": result,
        "winner": solution.winner(),
        "value": solution.value(),
        "plies": solution.plies(),
        "positions": solution.positions(),
        "best_moves": texts(solution.best_moves()),
        "move_values": values.iter().map(valued).collect::<Vec<_>>(),
        "line": texts(solution.line()),
        "notes": solution.notes(),
    });
    let printed = out.result(&json, &lines.join("\n"));
    if solution.is_solved() { printed } else { Err(Failure::Reported) }
}
