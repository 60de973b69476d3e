//! Tests one rule file against its snapshot and its scenarios.

use anstyle::{AnsiColor, Style};

use super::discovery::strays;
use super::report;
use super::run::{Run, Snapshot, Taken};
use super::stored::SNAPSHOT_BYTES;
use super::subject::{SCENARIOS, SNAPSHOT, Subject};
use crate::game::document::{Document, Setting};
use crate::game::files;
use crate::text::printable;
use crate::{Diagnostic, Error, Loader, limits};

/// A longer diff is cut, since one changed rule alters every random game after it.
const DIFF_LINES: usize = 60;

#[derive(Default)]
pub struct Tested {
    pub snapshot: Snapshot,
    /// What changed, if a snapshot was replaced.
    pub accepted: Option<String>,
    pub scenarios: usize,
    /// The snapshot's random games were played decision by decision.
    pub by_decisions: bool,
    /// Each is a whole report.
    pub failures: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    pub unexercised: Vec<String>,
}

pub fn test(subject: &Subject, accept: bool, colour: bool) -> Tested {
    let mut tested = Tested::default();
    if let Err(error) = tested.run(subject, accept, colour) {
        tested.failures.push(error.render(colour));
    }
    tested
}

impl Tested {
    fn run(&mut self, subject: &Subject, accept: bool, colour: bool) -> Result<(), Error> {
        let game = subject.load()?;
        self.warnings = [game.warnings(), strays(subject)].concat();
        let (path, scenarios) = (subject.beside(SNAPSHOT), subject.beside(SCENARIOS));
        let stored =
            path.exists().then(|| files::DISK.read_up_to(&path, SNAPSHOT_BYTES)).transpose()?;
        let mut run = Run::new(&game);
        let taken = run.snapshot(stored.as_deref())?;
        self.by_decisions = report::is_by_decisions(&taken.report);
        self.compare(subject, &taken, accept, colour)?;
        if scenarios.exists() {
            let document = Document::read(&scenarios, limits::FILE_BYTES)?;
            let verdicts = run.scenarios(&document, &|options| {
                Setting::apply(options, Loader::new()).load(&subject.rules)
            })?;
            self.scenarios = verdicts.len();
            self.failures.extend(verdicts.iter().filter_map(|verdict| verdict.report(colour)));
        }
        self.unexercised = run.unexercised();
        self.warnings.append(&mut run.warnings);
        Ok(())
    }

    fn compare(
        &mut self,
        subject: &Subject,
        taken: &Taken,
        accept: bool,
        colour: bool,
    ) -> Result<(), Error> {
        let (path, state) = (subject.beside(SNAPSHOT), taken.state());
        if state == Snapshot::Same {
            self.snapshot = state;
            return Ok(());
        }
        let changes = taken.changes().map(|changes| painted(&changes, colour));
        let name = printable(&path.to_string_lossy());
        if accept {
            files::DISK.write_atomically(&path, &taken.file(&subject.rules), true)?;
            (self.snapshot, self.accepted) = (Snapshot::Recorded, changes);
            return Ok(());
        }
        self.snapshot = state;
        self.failures.push(match changes {
            Some(changes) => format!("The game no longer plays as {name} says:\n{changes}If that is meant, record it with `gambol test --accept`."),
            None => format!("There is no snapshot {name} yet. Record it with `gambol test --accept`, and read it."),
        });
        Ok(())
    }
}

fn painted(text: &str, colour: bool) -> String {
    let paint = |line: &str| {
        let ink = match line.chars().next().filter(|_| colour) {
            Some('-') => Some(AnsiColor::Red.into()),
            Some('+') => Some(AnsiColor::Green.into()),
            _ => None,
        };
        let style = Style::new().fg_color(ink);
        format!("{style}{}{style:#}\n", printable(line).trim_end())
    };
    let rest = text.lines().count().saturating_sub(DIFF_LINES);
    text.lines()
        .take(DIFF_LINES)
        .map(paint)
        .chain((rest > 0).then(|| format!("… and {rest} more lines\n")))
        .collect()
}
