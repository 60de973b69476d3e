//! Runs a rule file's tests on the text in the editor, and keeps the files that hold them.

use std::path::PathBuf;

use http::StatusCode;
use serde::Deserialize;

use super::cache::Source;
use super::exhibit::ExhibitBuilder;
use super::folder::{Stored, digest};
use super::refusal::Refusal;
use super::replies::{
    Added, FailedScenario, Saved, ScenarioTests, SnapshotState, SnapshotTest, TestFile, Tested,
};
use super::session::Session;
use super::workshop::{problem, problems};
use super::{Reply, Service};
use crate::game::document::{Document, Setting};
use crate::game::{Origin, files};
use crate::ruleset::VARIANT;
use crate::testing::{
    Options, Run, SCENARIOS, SNAPSHOT, Snapshot, Subject, Taken, Verdict, appended, scenario_text,
};
use crate::text::printable;
use crate::{Error, Game};

/// Later failures have no picture.
const MOST_DRAWN: usize = 12;

/// A game as `gambol test` loads it: with its own options, but for a Zillions file's variant.
struct Tests<'a> {
    service: &'a Service,
    source: Source,
    game: Game,
    /// None for a built-in game, or one that was shared.
    subject: Option<Subject>,
}

/// One of the files that test a game.
struct File {
    path: PathBuf,
    stored: Option<Stored>,
}

impl<'a> Tests<'a> {
    fn new(service: &'a Service, mut source: Source) -> Result<Self, Error> {
        let (folder, is_zillions) = (&service.folder, files::is_zillions(&source.game));
        source.options.retain(|name, _| is_zillions && name == VARIANT);
        let game = source.load(folder)?;
        let subject = match folder.origin(&source.game)? {
            _ if service.shared.is_some() => None,
            Origin::File(rules) if is_zillions => {
                let collection =
                    folder.loader().parse_collection(&rules, &source.rules(folder)?)?;
                let wanted = source.options.get(VARIANT).map(String::as_str);
                Some(Subject::among(&rules, &collection, wanted)?)
            }
            Origin::File(rules) => Some(Subject { rules, variant: None }),
            Origin::BuiltIn(_) | Origin::Text => None,
        };
        Ok(Tests { service, source, game, subject })
    }

    fn subject(&self) -> Result<&Subject, Refusal> {
        let refusal = "this game has no tests of yours: save it as a new file first";
        self.subject.as_ref().ok_or_else(|| Refusal::invalid(refusal))
    }

    fn file(&self, subject: &Subject, ending: &str) -> Result<File, Error> {
        let path = self.service.folder.test_file(subject, ending)?;
        Ok(File { stored: self.service.folder.find(&path)?, path })
    }

    fn named(&self, file: &File) -> TestFile {
        let name = self.service.folder.shortened(&file.path.to_string_lossy());
        TestFile { name, version: file.version().map(String::from) }
    }

    /// The same game from other text, or with none as it is stored.
    fn with_text(&self, text: Option<&str>) -> Result<Game, Error> {
        Source { text: text.map(String::from), ..self.source.clone() }.load(&self.service.folder)
    }

    fn verdicts(&self, run: &mut Run, document: &Document) -> Result<Vec<Verdict>, Error> {
        let folder = &self.service.folder;
        let load = |options: &Options| {
            self.source.load_by(folder, &Setting::apply(options, folder.loader()))
        };
        run.scenarios(document, &load)
    }

    fn snapshot(&self, run: &mut Run, flipped: bool) -> Result<SnapshotTest, Error> {
        let file = self.subject.as_ref().map(|it| self.file(it, SNAPSHOT)).transpose()?;
        let taken = match &file {
            Some(file) => run.snapshot(file.text())?,
            None => run.snapshot(Some(&Run::new(&self.with_text(None)?).snapshot(None)?.report))?,
        };
        let (state, text, found) = match taken.state() {
            Snapshot::Missing => (SnapshotState::Missing, taken.report.clone(), Vec::new()),
            Snapshot::Changed => (
                SnapshotState::Changed,
                taken.changes().unwrap_or_default(),
                taken.divergences(self.old_game(&taken).as_ref(), &self.game)?,
            ),
            _ => (SnapshotState::Same, String::new(), Vec::new()),
        };
        Ok(SnapshotTest {
            file: file.map(|file| self.named(&file)),
            state,
            text,
            digest: digest(&taken.report),
            changes: found.iter().map(|found| ExhibitBuilder::divergence(found, flipped)).collect(),
        })
    }

    /// A rule file's normal form is itself a rule file. A Zillions file's is not, but the stored file may still have it.
    fn old_game(&self, taken: &Taken) -> Option<Game> {
        let rules = taken.old_rules()?;
        let saved = self.with_text(None).ok().filter(|game| game.normal_form() == rules);
        saved.or_else(|| self.with_text(Some(rules)).ok())
    }

    fn scenarios(&self, run: &mut Run, flipped: bool) -> Result<Option<ScenarioTests>, Error> {
        let Some(subject) = &self.subject else { return Ok(None) };
        let file = self.file(subject, SCENARIOS)?;
        let Some(text) = file.text() else { return Ok(None) };
        let document = file.document(text);
        let (verdicts, faults) = match self.verdicts(run, &document) {
            Ok(verdicts) => (verdicts, Vec::new()),
            Err(error) => (Vec::new(), problems(self.service, &error)),
        };
        let failed = |(earlier, (place, verdict)): (usize, (usize, &Verdict))| FailedScenario {
            place,
            title: verdict.title.clone(),
            problems: match &verdict.error {
                Some(error) => problems(self.service, error),
                None => verdict.misses.iter().map(|miss| problem(self.service, miss)).collect(),
            },
            exhibit: (verdict.error.is_none() && earlier < MOST_DRAWN)
                .then(|| ExhibitBuilder::verdict(verdict, flipped)),
            is_mendable: verdict.mended(&document, text).is_some(),
        };
        let failures = verdicts.iter().enumerate().filter(|(_, verdict)| !verdict.passes());
        Ok(Some(ScenarioTests {
            file: self.named(&file),
            problems: faults,
            count: verdicts.len(),
            failures: failures.enumerate().map(failed).collect(),
        }))
    }
}

impl File {
    fn text(&self) -> Option<&str> {
        self.stored.as_ref().map(|stored| stored.text.as_str())
    }

    fn version(&self) -> Option<&str> {
        self.stored.as_ref().map(|stored| stored.version.as_str())
    }

    fn document(&self, text: &str) -> Document {
        Document::new(&self.path.to_string_lossy(), text)
    }
}

#[derive(Deserialize)]
pub struct Test {
    source: Source,
    #[serde(default)]
    flipped: bool,
}

pub fn test(service: &Service, Test { source, flipped }: Test) -> Reply<Tested> {
    let options = source.options.len();
    let tests = Tests::new(service, source)?;
    let mut run = Run::new(&tests.game);
    let (snapshot, scenarios) =
        (tests.snapshot(&mut run, flipped)?, tests.scenarios(&mut run, flipped)?);
    let unset = (tests.source.options.len() < options).then(|| {
        "The snapshot is of the file's own options, and not of those that are set.".into()
    });
    let warnings = run.warnings.iter().map(|warning| {
        let file = service.folder.shortened(warning.file());
        format!("{file}, line {}: {}.", warning.line(), warning.message())
    });
    let gaps = run.unexercised().into_iter();
    let gaps = gaps.map(|gap| format!("No random game or scenario uses {gap}."));
    Ok(Tested {
        snapshot,
        scenarios,
        notes: unset.into_iter().chain(warnings).chain(gaps).collect(),
    })
}

#[derive(Deserialize)]
pub struct Accept {
    source: Source,
    /// Those of the stored snapshot and of the new one, as they were shown.
    version: Option<String>,
    digest: String,
}

/// Records the snapshot of the stored rules, as `gambol test` will find those, if it is the one that was shown.
pub fn accept(service: &Service, request: Accept) -> Reply<Saved> {
    let tests = Tests::new(service, Source { text: None, ..request.source })?;
    let subject = tests.subject()?;
    let file = tests.file(subject, SNAPSHOT)?;
    let taken = Run::new(&tests.game).snapshot(file.text())?;
    if digest(&taken.report) != request.digest {
        let refusal = "the saved rules are not those that were tested; save them, and test again";
        return Err(Refusal::new(StatusCode::CONFLICT, refusal));
    }
    let contents = taken.file(&subject.rules);
    Ok(Saved {
        version: service.folder.replace(&file.path, &contents, request.version.as_deref())?,
    })
}

#[derive(Deserialize)]
pub struct Add {
    table: Session,
    name: String,
}

pub fn add_scenario(service: &Service, Add { table, name }: Add) -> Reply<Added> {
    let replay = table.replay(service)?;
    let tests = Tests::new(service, table.source)?;
    let file = tests.file(tests.subject()?, SCENARIOS)?;
    let (old, shown) = (file.text().unwrap_or_default(), tests.named(&file).name);
    let text = crate::text::tidy(&scenario_text(replay.position(), Some(name.trim()))?);
    // The page asks again if an answer is lost.
    if !old.contains(&text) {
        let new = appended(old, &text);
        let left_alone = |cause: Refusal| {
            Refusal::invalid(format!("{} is left alone: {}", printable(&shown), cause.message))
        };
        file.document(&new).parse::<toml::Table>().map_err(|error| left_alone(error.into()))?;
        let alone = tests.verdicts(&mut Run::new(&tests.game), &file.document(&text))?;
        if let Some(failed) = alone.into_iter().find(|verdict| !verdict.passes()) {
            let miss = failed.misses.first().map(|miss| miss.message());
            let cause = failed.error.map(|error| error.to_string()).or(miss).unwrap_or_default();
            return Err(left_alone(Refusal::invalid(format!("this scenario would fail: {cause}"))));
        }
        service.folder.replace(&file.path, &new, file.version())?;
    }
    Ok(Added { file: shown, text })
}

#[derive(Deserialize)]
pub struct Mend {
    source: Source,
    /// That of the file, when the scenario was seen to fail.
    version: String,
    place: usize,
}

/// Makes a scenario expect what now happens.
pub fn mend_scenario(service: &Service, Mend { source, version, place }: Mend) -> Reply<Saved> {
    let tests = Tests::new(service, source)?;
    let file = tests.file(tests.subject()?, SCENARIOS)?;
    let Some(text) = file.text().filter(|_| file.version() == Some(&version)) else {
        let name = printable(&tests.named(&file).name);
        let refusal = format!("{name} has changed since the test, and has been left alone");
        return Err(Refusal::new(StatusCode::CONFLICT, refusal));
    };
    let document = file.document(text);
    let verdicts = tests.verdicts(&mut Run::new(&tests.game), &document)?;
    let mended = verdicts.get(place).and_then(|verdict| verdict.mended(&document, text));
    let mended =
        mended.ok_or_else(|| Refusal::invalid("that scenario no longer fails so; test again"))?;
    Ok(Saved { version: service.folder.replace(&file.path, &mended, Some(&version))? })
}
