//! `gambol perft`

use clap::Args;
use serde_json::{Map, json};

use super::arguments::{Start, Written, threads};
use super::output::{Done, Output};

#[derive(Args)]
#[command(
    after_help = "Counting stops where a game ends, but ignores repetition and adjudications.\n\nExample:\n  gambol perft elephant-hunt 4"
)]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    #[command(flatten)]
    written: Written,

    /// The number of whole turns
    depth: u32,

    /// Give the count after each first move
    #[arg(long)]
    divide: bool,

    /// The number of threads
    #[arg(long, default_value_t = 1, value_parser = threads)]
    threads: usize,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let notation = arguments.written.notation;
    let (position, depth) = (arguments.start.position_as(notation)?, arguments.depth);
    if !arguments.divide || depth == 0 {
        let nodes = position.perft_on(depth, arguments.threads)?;
        return out.result(&json!({ "depth": depth, "nodes": nodes }), &nodes.to_string());
    }
    let counts = position.perft_divided(depth, arguments.threads)?;
    let nodes: u64 = counts.iter().map(|(_, count)| count).sum();
    let mut lines = String::new();
    for (first, count) in &counts {
        lines += &format!("{}: {count}\n", position.write_move(first, notation)?);
    }
    let divide: Map<_, _> =
        counts.into_iter().map(|(first, count)| (first.to_string(), count.into())).collect();
    out.result(
        &json!({ "depth": depth, "nodes": nodes, "divide": divide }),
        &format!("{lines}\n{nodes}"),
    )
}
