//! `gambol test`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use serde_json::json;

use super::output::{Done, Failure, Output, diagnostic_json, warn};
use crate::game::TOO_MANY;
use crate::testing::{self, Snapshot, Tested};
use crate::text::{counted, printable};

#[derive(Args)]
#[command(
    after_help = "Beside NAME.game, the snapshot is NAME.snap and the scenarios are NAME.test.toml:

  [[scenario]]
  name = \"a knight can open\"
  moves = \"b1c3\"
  legal = \"b6c4\"
  illegal = \"b6b4\"
  result = \"none\""
)]
pub struct Arguments {
    /// Rule files, or folders to search for them
    #[arg(default_value = ".", value_hint = ValueHint::AnyPath)]
    path: Vec<PathBuf>,

    /// Record snapshots that are missing or have changed
    #[arg(long)]
    accept: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let (mut reports, mut failed, mut printed) = (Vec::new(), 0, Ok(()));
    for rules in testing::discover(&arguments.path)? {
        let (name, tested) = (
            printable(&rules.to_string_lossy()),
            testing::test(&rules, arguments.accept, out.colour && !out.json),
        );
        failed += usize::from(!tested.failures.is_empty());
        // The tests go on if nobody is reading, so that the exit status stays true.
        if !out.json {
            warn(&tested.warnings);
            printed = printed.and_then(|()| out.text(&summary(&name, &tested)));
        }
        reports.push(json!({
            "game": name,
            "ok": tested.failures.is_empty(),
            "snapshot": state(tested.snapshot),
            "scenarios": tested.scenarios,
            "by_decisions": tested.by_decisions,
            "failures": tested.failures,
            "warnings": tested.warnings.iter().map(diagnostic_json).collect::<Vec<_>>(),
            "unexercised": tested.unexercised,
        }));
    }
    let total = format!("\n{} passed, {failed} failed", reports.len() - failed);
    printed = printed.and_then(|()| out.result(&reports.into(), &total));
    if failed > 0 { Err(Failure::Reported) } else { printed }
}

fn state(snapshot: Snapshot) -> &'static str {
    match snapshot {
        Snapshot::NotTaken => "not taken",
        Snapshot::Same => "unchanged",
        Snapshot::Missing => "missing",
        Snapshot::Changed => "changed",
        Snapshot::Recorded => "recorded",
    }
}

fn summary(name: &str, tested: &Tested) -> String {
    let verdict = if tested.failures.is_empty() { "ok" } else { "FAILED" };
    let mut lines = vec![format!(
        "{name}: {verdict} (snapshot {}, {})",
        state(tested.snapshot),
        counted(tested.scenarios, "scenario")
    )];
    lines.extend(tested.by_decisions.then(|| {
        format!("  note: random games went decision by decision, as a position has {}", TOO_MANY)
    }));
    lines.extend(
        tested
            .unexercised
            .iter()
            .map(|gap| format!("  note: no random game or scenario uses {gap}")),
    );
    lines.extend(
        tested
            .accepted
            .iter()
            .chain(&tested.failures)
            .map(|report| format!("\n{}", report.trim_end())),
    );
    lines.join("\n")
}
