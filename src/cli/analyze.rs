//! `gambol analyze`

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::{Batch, Opening, Settings, setting};
use super::output::{Done, Output};
use super::progress::{Progress, interrupt};
use crate::game::files;
use crate::study::row::Row;
use crate::study::self_play::Watch;
use crate::study::{chart, html, self_play, table};
use crate::text::printable;
use crate::{Error, Game, Position};

const FORMAT: u32 = 1;
const MOST_ROWS: usize = 2000;
const STUDY_BYTES: usize = 256 << 20;

#[derive(Args)]
#[command(after_help = "Ctrl-C stops, and reports the games that were finished.

Examples:
  gambol analyze elephant-hunt --sweep survivors=3..6 --html report.html
  gambol analyze mine.game --seed 2 --json > part2.json
  gambol analyze --merge part1.json part2.json")]
pub struct Arguments {
    /// .game or .zrf files or names of built-in games; with --merge, the JSON of earlier runs
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    game: Vec<PathBuf>,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    from: Opening,

    /// Try each of these values of an option, such as 3,5,7 or 3..7
    #[arg(long, value_name = "NAME=VALUES", value_parser = sweep)]
    sweep: Vec<(String, Vec<String>)>,

    /// The strengths to play at, as positions searched for each move; 0 is random play
    #[arg(long, value_name = "COUNTS", value_delimiter = ',', default_value = "0,200,2000")]
    nodes: Vec<u64>,

    #[command(flatten)]
    batch: Batch,

    /// Play nothing, but add up earlier runs that had different seeds
    #[arg(long, conflicts_with_all = ["sweep", "set", "variant", "position", "moves"])]
    merge: bool,

    /// Also write the table here
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Also write a report with charts here
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Also write the chart of results here
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn sweep(written: &str) -> Result<(String, Vec<String>), &'static str> {
    let (name, values) = setting(written)?;
    let range = values
        .split_once("..")
        .and_then(|(low, high)| low.parse::<i32>().ok().zip(high.parse().ok()));
    let values: Vec<String> = match range {
        Some((low, high)) => {
            (low..=high).take(MOST_ROWS + 1).map(|value| value.to_string()).collect()
        }
        None => values.split(',').map(|value| value.trim().to_owned()).collect(),
    };
    if values.is_empty() { Err("put the lower end first") } else { Ok((name, values)) }
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    type Report = fn(&[Row]) -> String;
    let reports: [(_, Report); 3] = [
        (&arguments.csv, table::csv),
        (&arguments.html, html::page),
        (&arguments.svg, |rows| chart::results(rows).into_string()),
    ];
    let mut reports =
        reports.into_iter().filter_map(|(path, report)| Some((path.as_ref()?, report)));
    // A file that cannot be written is better found before the games than after.
    let inputs = LazyCell::new(|| {
        let loaded = arguments.game.iter().filter(|_| !arguments.merge).flat_map(Game::load);
        [arguments.game.clone(), loaded.flat_map(|game| game.files()).collect()].concat()
    });
    reports.clone().try_for_each(|(path, _)| super::export::require_room(path, &inputs))?;
    let (rows, failure) =
        if arguments.merge { (merge(&arguments.game)?, None) } else { play(arguments, out)? };
    let printed = out.result(
        &json!({ "format": FORMAT, "rows": rows.iter().map(row_json).collect::<Vec<_>>() }),
        &table::text(&rows),
    );
    reports
        .try_for_each(|(path, report)| files::DISK.write_atomically(path, &report(&rows), true))?;
    failure.map_or(printed, |error| Err(error.into()))
}

fn row_json(row: &Row) -> Value {
    let mut json = json!(row);
    json["win_shares"] = json!(row.wins.iter().map(|&wins| row.share(wins)).collect::<Vec<_>>());
    json["draw_share"] = json!(row.share(row.draws));
    json["points"] =
        json!((0..row.players.len()).map(|player| row.points(player)).collect::<Vec<_>>());
    (json["mean_turns"], json["mean_choices"]) = (json!(row.mean_length()), json!(row.branching()));
    json
}

fn play(arguments: &Arguments, out: &Output) -> Result<(Vec<Row>, Option<Error>), Error> {
    let count = arguments
        .sweep
        .iter()
        .fold(arguments.game.len() * arguments.nodes.len(), |count, (_, values)| {
            count.saturating_mul(values.len())
        });
    if count > MOST_ROWS {
        return Err(Error::Request(format!(
            "that is more than {MOST_ROWS} combinations of game, option and strength"
        )));
    }
    let (batch, mut rows): (_, Vec<(Row, Position)>) = (&arguments.batch, Vec::new());
    for path in &arguments.game {
        let name = printable(path.to_string_lossy().trim_end_matches(".game"));
        let name = arguments
            .settings
            .all()
            .fold(name, |name, (option, value)| printable(&format!("{name} {option}={value}")));
        let mut variants = vec![(name, arguments.settings.loader())];
        for (option, values) in &arguments.sweep {
            let with_each = |(name, loader): &(String, crate::Loader)| {
                values
                    .iter()
                    .map(|value| {
                        (
                            printable(&format!("{name} {option}={value}")),
                            loader.clone().set(option, value),
                        )
                    })
                    .collect::<Vec<_>>()
            };
            variants = variants.iter().flat_map(with_each).collect();
        }
        for (name, loader) in variants {
            let start = arguments.from.position(&loader.load(path)?)?;
            let row = Row {
                opening: batch.opening,
                max_turns: batch.max_turns,
                ..Row::new(name, &start)
            };
            rows.extend(
                arguments.nodes.iter().map(|&nodes| (Row { nodes, ..row.clone() }, start.clone())),
            );
        }
    }
    let progress = Progress::bar(batch.games.saturating_mul(count as u64));
    let watch = Watch { cancel: &interrupt(), progress: &|done| progress.report("Playing", done) };
    let (rows, failure) = self_play::fill(rows, batch.games, batch.seed, batch.threads(), &watch)?;
    drop(progress);
    if rows.iter().any(|row| row.games < batch.games) {
        out.remark("Stopped early. These are the games that were played.");
    }
    Ok((rows, failure))
}

#[derive(Deserialize)]
struct Stored {
    format: u32,
    rows: Vec<Row>,
}

fn read(path: &Path) -> Result<Vec<Row>, Error> {
    let stored = serde_json::from_str::<Stored>(&files::DISK.read_up_to(path, STUDY_BYTES)?);
    match stored.map_err(|error| {
        files::failure(path, format!("this is not the JSON of `gambol analyze`: {error}"))
    })? {
        Stored { format: FORMAT, rows } if rows.iter().all(Row::is_sound) => Ok(rows),
        Stored { format: FORMAT, .. } => Err(files::failure(path, "its counts do not add up")),
        Stored { format, .. } => Err(files::failure(
            path,
            format!("this is format {format}, and this Gambol reads format {FORMAT}"),
        )),
    }
}

fn merge(paths: &[PathBuf]) -> Result<Vec<Row>, Error> {
    let mut rows: Vec<Row> = Vec::new();
    for path in paths {
        for row in read(path)? {
            match rows.iter_mut().find(|known| known.matches(&row)) {
                Some(known) if known.seeds.iter().any(|seed| row.seeds.contains(seed)) => {
                    return Err(files::failure(
                        path,
                        "it has the same seed as another run, so its games would be counted twice",
                    ));
                }
                Some(known) => known.add(row),
                None => {
                    let after_its_variant = rows
                        .iter()
                        .rposition(|known| known.fingerprint == row.fingerprint)
                        .map_or(rows.len(), |place| place + 1);
                    rows.insert(after_its_variant, row);
                }
            }
        }
    }
    Ok(rows)
}
