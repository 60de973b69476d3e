//! Tells which tests have had a file change since they last ran.
//!
//! It polls, which also works on shared folders and in containers, where change events get lost.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::Loader;
use crate::analysis::Analysis;
use crate::game::files;
use crate::testing::Subject;

pub const INTERVAL: Duration = Duration::from_millis(200);

/// When a file was changed, and its size; none if it is not there.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Watch(BTreeMap<Subject, Vec<(PathBuf, Stamp)>>);

impl Watch {
    /// Those of `subjects` that are new or have changed, which are then taken to have been run.
    pub fn due(&mut self, subjects: &[Subject]) -> Vec<Subject> {
        self.0.retain(|known, _| subjects.contains(known));
        let is_due = |subject: &&Subject| {
            let has_changed = |(path, old): &(PathBuf, Stamp)| stamp(path) != *old;
            self.0.get(subject).is_none_or(|inputs| inputs.iter().any(has_changed))
        };
        let due: Vec<Subject> = subjects.iter().filter(is_due).cloned().collect();
        for subject in &due {
            let stamped = |path: &PathBuf| (path.clone(), stamp(path));
            self.0.insert(subject.clone(), inputs(subject).iter().map(stamped).collect());
        }
        due
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn inputs(subject: &Subject) -> Vec<PathBuf> {
    let rules = match subject.load() {
        Ok(game) => game.files(),
        // The mend may be in any base, or be a base that is not yet there.
        Err(error) => {
            let faulty = error.diagnostics().iter().map(|fault| fault.file().into());
            let known: Vec<PathBuf> =
                faulty.chain([subject.rules.clone()]).chain(bases(&subject.rules)).collect();
            let beside = |folder: &Path| {
                let entries = folder.read_dir().into_iter().flatten().flatten();
                let rules = entries.map(|it| it.path()).filter(|it| files::has_rule_ending(it));
                rules.chain([folder.into()]).collect::<Vec<_>>()
            };
            known.iter().flat_map(|it| beside(files::folder_of(it))).chain(known.clone()).collect()
        }
    };
    subject.files().into_iter().chain(rules).collect()
}

/// Those that a rule file brings in, whatever errors it has.
fn bases(rules: &Path) -> Vec<PathBuf> {
    let text = files::DISK.read_verbatim(rules).ok().filter(|_| !files::is_zillions(rules));
    let analysis =
        Analysis::new(&rules.to_string_lossy(), &text.unwrap_or_default(), &Loader::new());
    analysis.documents().filter(|it| !it.is_built_in).map(|it| it.name.clone().into()).collect()
}
