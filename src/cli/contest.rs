//! `gambol match`

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use clap::{Args, ValueHint};
use serde_json::json;

use super::arguments::{Batch, Start, level, seconds, threads};
use super::output::{Done, Output};
use super::progress::{Progress, interrupt};
use crate::Error;
use crate::study::contest::{Contestant, Results, Terms, play};
use crate::study::game_log::GameLog;
use crate::study::self_play::Watch;
use crate::study::statistics::Share;
use crate::study::uci_engine;
use crate::text::{counted, printable};

#[derive(Args)]
#[command(after_help = "\
A contestant is a list such as `level=easy`, `nodes=5000` or `time=0.2,threads=2`. Another program is \
`uci=COMMAND`, with `variant=NAME` if it calls the game something else, and any `option.NAME=VALUE`.

Examples:
  gambol match elephant-hunt --b level=random
  gambol match breakthrough --b uci=fairy-stockfish,option.Threads=1")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    /// The contestant whose score is given
    #[arg(long, value_name = "CONTESTANT", default_value = "level=best", value_parser = contestant)]
    a: Contestant,

    /// Its opponent
    #[arg(long, value_name = "CONTESTANT", default_value = "level=best", value_parser = contestant)]
    b: Contestant,

    /// The time for a move, for a contestant with no limit of its own
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = seconds)]
    time: Duration,

    /// Add the games to this file, in PGN
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pgn: Option<PathBuf>,

    #[command(flatten)]
    batch: Batch,
}

fn contestant(written: &str) -> Result<Contestant, String> {
    let mut contestant = Contestant { name: printable(written), ..Contestant::default() };
    let mut parts: Vec<String> = Vec::new();
    for piece in written.split(',') {
        let takes_path =
            |part: &&mut String| part.starts_with("uci=") || part.starts_with("option.");
        match parts.last_mut().filter(takes_path) {
            Some(path) if !piece.contains('=') => *path += &format!(",{piece}"),
            _ => parts.push(piece.into()),
        }
    }
    for part in &parts {
        match part.split_once('=').unwrap_or(("level", part)) {
            ("level", name) => contestant.level = Some(level(name)?),
            ("time", time) => contestant.time = Some(seconds(time)?),
            ("nodes", nodes) => {
                contestant.nodes = Some(nodes.parse().map_err(|_| "`nodes` is a whole number")?)
            }
            ("threads", count) => contestant.threads = Some(threads(count)?),
            ("uci", command) => contestant.command = Some(command.into()),
            ("variant", name) => contestant.variant = Some(name.into()),
            (key, value) => {
                let option = key.strip_prefix("option.").ok_or(
                    "the keys are level, time, nodes, threads, uci, variant and option.NAME",
                )?;
                if option.eq_ignore_ascii_case(uci_engine::VARIANT) {
                    contestant.variant = Some(value.into());
                } else {
                    contestant.options.push((option.into(), value.into()));
                }
            }
        }
    }
    match contestant.command {
        Some(_) if contestant.level.is_some() || contestant.threads.is_some() => {
            Err("another program's level and threads are set by `option.NAME=VALUE`".into())
        }
        None if contestant.variant.is_some() || !contestant.options.is_empty() => {
            Err("`variant` and `option` go with `uci`".into())
        }
        _ => Ok(contestant),
    }
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let (start, batch) = (arguments.start.position()?, &arguments.batch);
    let players: Vec<String> = start.game().players().into_iter().map(str::to_owned).collect();
    if players.len() != 2 {
        return Err(Error::Request(
            "a match needs a game for two players; `analyze` takes any number".into(),
        )
        .into());
    }
    let variant =
        arguments.start.game.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let terms = Terms {
        start,
        variant,
        games: batch.games,
        time: arguments.time,
        opening: batch.opening,
        max_turns: batch.max_turns,
        seed: batch.seed,
        threads: batch.threads(),
        log: arguments.pgn.as_deref().map(GameLog::open).transpose()?.map(Mutex::new),
    };
    let progress = Progress::bar(batch.games);
    let watch = Watch { cancel: &interrupt(), progress: &|done| progress.report("Playing", done) };
    let Results { games, overruns, failure } = play([&arguments.a, &arguments.b], &terms, &watch);
    drop(progress);
    let played: u64 = games.as_flattened().iter().sum();
    let failure = match failure {
        Some(error) if played == 0 => return Err(error.into()),
        later => later,
    };
    let describe = |counts @ [wins, draws, losses, unfinished]: [u64; 4]| {
        let (games, score) = (
            counts.iter().sum::<u64>(),
            Share::new(wins as f64 + (draws + unfinished) as f64 / 2.0, counts.iter().sum()),
        );
        let json = json!({ "games": games, "wins": wins, "draws": draws, "losses": losses, "unfinished": unfinished, "score": score.share, "low": score.low, "high": score.high });
        (
            json,
            format!(
                "{score} in {}: {wins} won, {draws} drawn, {losses} lost, {unfinished} unfinished",
                counted(games as usize, "game")
            ),
        )
    };
    let (mut json, total) =
        describe(std::array::from_fn(|column| games[0][column] + games[1][column]));
    let mut text = format!("A: {}\nB: {}\nA scores {total}\n", arguments.a.name, arguments.b.name);
    for (player, (side, words)) in players.iter().zip(games.map(describe)) {
        text += &format!("  as {player}, {words}\n");
        json["sides"][player] = side;
    }
    let mut late = Vec::new();
    for (name, overrun) in ["A", "B"].into_iter().zip(overruns) {
        let Some(overrun) = overrun else { continue };
        let (longest, allowed) = (overrun.longest.as_secs_f64(), overrun.allowed.as_secs_f64());
        let moves = counted(overrun.moves as usize, "move");
        text += &format!(
            "{name} took over twice its {allowed} s on {moves}, and at most {longest:.2} s.\n"
        );
        late.push(json!({ "contestant": name, "moves": overrun.moves, "longest": longest, "allowed": allowed }));
    }
    json["overruns"] = late.into();
    if played < batch.games {
        out.remark(&format!("Stopped early, after {played} of {} games.", batch.games));
    }
    let printed = out.result(&json, &(text + "Ranges are 95% intervals."));
    failure.map_or(printed, |error| Err(error.into()))
}
