//! `gambol bench`

use std::time::{Duration, Instant};

use clap::Args;
use serde_json::{Map, json};

use super::arguments::{Start, seconds, threads};
use super::output::{Done, Output};
use crate::game::{Share, TOO_MANY, Trial};
use crate::text;

/// What the time that belongs to no line is spent on.
const ENGINE: &str = "(drawing moves, making them, and ending turns)";
/// The least share of the time, and the most characters, that a line is shown with.
const LEAST_SHOWN: f64 = 0.005;
const LONGEST_SHOWN: usize = 64;

#[derive(Args)]
#[command(
    after_help = "Each turn is chosen uniformly among the legal ones, under the full rules, and each throw by its probability. Where they are too many to list, each decision is, and the result says so.\n\nExamples:\n  gambol bench fox-and-hounds --seconds 2\n  gambol bench go --profile"
)]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    /// How long to play [default: 1]
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,

    /// Play this many games instead, so that a seed always gives the same result
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    playouts: Option<u64>,

    /// The number of threads
    #[arg(long, default_value_t = 1, value_parser = threads)]
    threads: usize,

    /// The seed of the random moves
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// Choose uniformly at each decision of a turn, and not among whole turns
    #[arg(long)]
    decisions: bool,

    /// Show where the time goes, by line of the rule file
    #[arg(long, conflicts_with = "threads")]
    profile: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let position = arguments.start.position()?;
    let time = arguments.seconds.or(arguments.playouts.is_none().then_some(Duration::from_secs(1)));
    let clock = Instant::now();
    let trial = Trial {
        most: arguments.playouts.unwrap_or(u64::MAX),
        time,
        seed: arguments.seed,
        threads: arguments.threads,
        by_decisions: arguments.decisions,
        gauge: None,
    };
    let (tally, profile) = match arguments.profile {
        true => position.profile(&trial).map(|(tally, profile)| (tally, Some(profile)))?,
        false => (position.playouts(&trial)?, None),
    };
    let (seconds, games) = (clock.elapsed().as_secs_f64(), tally.playouts as f64);
    let wins = || position.game().players().into_iter().zip(tally.wins);
    let shares = wins()
        .chain([("unfinished", tally.unfinished)].into_iter().filter(|&(_, count)| count > 0));
    let shares: Vec<String> = shares
        .map(|(name, count)| format!("{name} {:.1}%", 100.0 * count as f64 / games))
        .collect();
    let pace = 1e9 * seconds / (tally.plies + tally.spare_plies).max(1) as f64;
    let mut text = match tally.playouts {
        0 if tally.spare_plies == 0 => format!("No turn was finished in {seconds:.2} s."),
        0 => format!(
            "No playout was finished in {seconds:.2} s: {} turns, {pace:.0} ns a turn",
            tally.spare_plies
        ),
        playouts => format!(
            "{playouts} playouts in {seconds:.2} s: {:.0} a second, {pace:.0} ns a turn\n{:.1} turns each; wins: {}",
            games / seconds,
            tally.plies as f64 / games,
            shares.join(", "),
        ),
    };
    if tally.by_decisions && !arguments.decisions {
        text += &format!("\nEach decision was drawn in turn, as a position has {}.", TOO_MANY);
    }
    let wins: Map<_, _> = wins().map(|(name, count)| (name.to_owned(), count.into())).collect();
    let mut report = json!({ "playouts": tally.playouts, "plies": tally.plies, "seconds": seconds, "wins": wins, "unfinished": tally.unfinished, "by_decisions": tally.by_decisions });
    if let Some(profile) = profile {
        let samples: u64 = profile.iter().map(|it| it.samples).sum();
        text += &format!("\n\nShares of the time (samples: {samples})\n{}", table(&profile));
        report["samples"] = samples.into();
        report["profile"] = profile.iter().map(|Share { line, share, .. }| match line {
            Some(line) => json!({ "share": share, "file": line.file, "line": line.number, "text": line.text }),
            None => json!({ "share": share, "file": null, "line": null, "text": ENGINE }),
        }).collect();
    }
    out.result(&report, &text)
}

fn table(profile: &[Share]) -> String {
    let shown = || profile.iter().filter(|it| it.share >= LEAST_SHOWN);
    let place = |it: &Share| {
        it.line.as_ref().map_or_else(String::new, |it| format!("{}:{}", it.file, it.number))
    };
    let width = shown().map(|it| place(it).chars().count()).max().unwrap_or(0);
    let row = |it: &Share| {
        let written = it.line.as_ref().map_or(ENGINE, |line| &line.text);
        let mut short: String = written.chars().take(LONGEST_SHOWN).collect();
        short.extend((short.len() < written.len()).then_some('…'));
        text::printable(&format!("{:5.1}%  {:width$}  {short}", 100.0 * it.share, place(it)))
    };
    shown().map(row).collect::<Vec<_>>().join("\n")
}
