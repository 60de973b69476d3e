//! `gambol test`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use serde_json::json;

use super::output::{Done, Failure, Output, diagnostic_json, warn};
use super::watch::{INTERVAL, Watch};
use crate::Error;
use crate::game::TOO_MANY;
use crate::testing::{self, Snapshot, Subject, Tested};
use crate::text::{counted, listed, printable};

#[derive(Args)]
#[command(
    after_help = "Beside NAME.game, the snapshot is NAME.snap and the scenarios are NAME.test.toml. Beside NAME.zrf, they are NAME.zrf.snap and NAME.zrf.test.toml. A scenario looks like this:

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

    /// Keep running, and test a game again whenever one of its files changes
    #[arg(long, conflicts_with = "accept")]
    watch: bool,

    /// Test this game of a Zillions file, by its title or its number
    #[arg(long, value_name = "TITLE")]
    variant: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let (subjects, passed_over) = arguments.subjects()?;
    if let Some(first) = passed_over.first() {
        let (files, first) =
            (counted(passed_over.len(), "Zillions file"), printable(&first.to_string_lossy()));
        out.remark(&format!("note: not tested, for want of a snapshot: {files}. Start one with `gambol test {first} --accept`"));
    }
    if arguments.watch {
        return watch(arguments, out);
    }
    let (failed, printed) = test(&subjects, arguments.accept, out);
    if failed.is_empty() { printed } else { Err(Failure::Reported) }
}

impl Arguments {
    /// What there is to test, and the Zillions files that are passed over.
    fn subjects(&self) -> Result<(Vec<Subject>, Vec<PathBuf>), Error> {
        let Some(variant) = &self.variant else { return testing::discover(&self.path) };
        let subjects = self.path.iter().map(|rules| Subject::variant(rules, variant));
        Ok((subjects.collect::<Result<_, _>>()?, Vec::new()))
    }
}

/// Runs until it is interrupted, or nobody is reading.
fn watch(arguments: &Arguments, out: &mut Output) -> Done {
    let (mut watch, mut failing, mut trouble) = (Watch::default(), Vec::<Subject>::new(), None);
    loop {
        // A file may be gone for a moment while an editor saves it.
        let found = arguments.subjects().map_err(|error| error.render(true));
        if let Some(error) = found.as_ref().err().filter(|&error| trouble.as_ref() != Some(error)) {
            out.remark(error);
        }
        trouble = found.as_ref().err().cloned();
        let subjects = found.map(|(subjects, _)| subjects).unwrap_or_default();
        let due = watch.due(&subjects);
        if !due.is_empty() {
            failing.retain(|subject| subjects.contains(subject) && !due.contains(subject));
            let (failed, printed) = test(&due, false, out);
            printed?;
            if !failing.is_empty() {
                out.remark(&format!("Still failing: {}", listed(failing.iter().map(title), "and")));
            }
            let games = counted(subjects.len(), "game");
            out.remark(&format!("Watching {games} for changes. Ctrl-C stops.\n"));
            failing.extend(failed);
        }
        std::thread::sleep(INTERVAL);
    }
}

fn title(subject: &Subject) -> String {
    let variant = subject.variant.as_ref().map(|slug| format!(", {slug}")).unwrap_or_default();
    printable(&format!("{}{variant}", subject.rules.to_string_lossy()))
}

/// Those that fail, and whether the reports could be printed.
fn test(subjects: &[Subject], accept: bool, out: &mut Output) -> (Vec<Subject>, Done) {
    let (mut reports, mut failed, mut printed) = (Vec::new(), Vec::new(), Ok(()));
    for subject in subjects {
        let name = printable(&subject.rules.to_string_lossy());
        let tested = testing::test(subject, accept, out.colour && !out.json);
        let variant = subject.variant.as_deref().map(printable);
        failed.extend((!tested.failures.is_empty()).then(|| subject.clone()));
        // The tests go on if nobody is reading, so that the exit status stays true.
        if !out.json {
            warn(&tested.warnings);
            printed = printed.and_then(|()| out.text(&summary(&title(subject), &tested)));
        }
        let mut report = json!({
            "game": name,
            "ok": tested.failures.is_empty(),
            "snapshot": state(tested.snapshot),
            "scenarios": tested.scenarios,
            "by_decisions": tested.by_decisions,
            "failures": tested.failures,
            "warnings": tested.warnings.iter().map(diagnostic_json).collect::<Vec<_>>(),
            "unexercised": tested.unexercised,
        });
        variant.into_iter().for_each(|variant| report["variant"] = variant.into());
        reports.push(report);
    }
    let total = format!("\n{} passed, {} failed", reports.len() - failed.len(), failed.len());
    (failed, printed.and_then(|()| out.result(&reports.into(), &total)))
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
