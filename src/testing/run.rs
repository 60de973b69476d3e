//! The tests of one game, on texts that the caller has read. The command and the workshop both run this.

use super::coverage::Coverage;
use super::scenario::{self, Options, Verdict};
use super::{diff, report, stored};
use crate::game::document::Document;
use crate::{Diagnostic, Error, Game};

pub struct Run<'a> {
    game: &'a Game,
    coverage: Coverage,
    /// About the scenarios.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Snapshot {
    /// The rules could not be loaded or played.
    #[default]
    NotTaken,
    Same,
    Missing,
    Changed,
    Recorded,
}

/// A new snapshot, beside the stored one.
pub struct Taken {
    pub report: String,
    pub stored: Option<String>,
}

impl<'a> Run<'a> {
    pub fn new(game: &'a Game) -> Self {
        Run { game, coverage: Coverage::default(), warnings: Vec::new() }
    }

    /// `stored` is the text of the snapshot's file, if there is one.
    pub fn snapshot(&mut self, stored: Option<&str>) -> Result<Taken, Error> {
        let stored = stored.map(stored::body);
        let report = report::report_like(self.game, stored.as_deref(), &mut self.coverage)?;
        Ok(Taken { report, stored })
    }

    /// `load` gives the same rules with some options set.
    pub fn scenarios(
        &mut self,
        document: &Document,
        load: &dyn Fn(&Options) -> Result<Game, Error>,
    ) -> Result<Vec<Verdict>, Error> {
        scenario::run(document, self.game, load, &mut self.coverage, &mut self.warnings)
    }

    /// The moves and end rules that nothing has used so far.
    pub fn unexercised(&self) -> Vec<String> {
        self.coverage.gaps(self.game)
    }
}

impl Taken {
    pub fn state(&self) -> Snapshot {
        match &self.stored {
            None => Snapshot::Missing,
            Some(stored) if *stored == stored::body(&self.report) => Snapshot::Same,
            Some(_) => Snapshot::Changed,
        }
    }

    /// From the stored one, as a unified diff.
    pub fn changes(&self) -> Option<String> {
        self.stored.as_ref().map(|stored| diff::unified(stored, &stored::body(&self.report)))
    }

    /// What to store beside the rule file of this name.
    pub fn file(&self, rules: &std::path::Path) -> String {
        stored::with_header(&rules.file_name().unwrap_or_default().to_string_lossy(), &self.report)
    }
}
