//! Finds the rule files to test.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::Error;
use crate::game::files;
use crate::text::{listed, printable};

pub const SCENARIOS: &str = ".test.toml";
pub const SNAPSHOT: &str = ".snap";
const RULES: &str = ".game";

/// The rule files that `paths` name or hold. A scenario file stands for the rule file beside it,
/// even if there is none, so that it is never passed over in silence.
pub fn discover(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut found = BTreeSet::new();
    for path in paths {
        let named = with_ending(path, "", RULES).filter(|named| !path.exists() && named.is_file());
        let path = named.as_ref().unwrap_or(path);
        if path.is_dir() {
            for entry in WalkDir::new(path)
                .into_iter()
                .filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry))
            {
                let entry = entry.map_err(|error| files::failure(path, error))?;
                let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
                found.extend(rule_file(path).filter(|_| !path.is_dir()));
            }
            continue;
        }
        path.metadata().map_err(|error| files::io_failure(path, &error))?;
        let rules = rule_file(path).or_else(|| with_ending(path, SNAPSHOT, RULES));
        found.insert(rules.ok_or_else(|| {
            files::failure(path, "this is neither a .game nor a .test.toml file")
        })?);
    }
    if found.is_empty() {
        let places = listed(
            paths.iter().map(|path| format!("`{}`", printable(&path.to_string_lossy()))),
            "or",
        );
        return Err(Error::Request(format!(
            "there is nothing to test: no .game file is in {places}"
        )));
    }
    Ok(found.into_iter().collect())
}

fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.')
        || entry.file_type().is_dir() && ["target", "node_modules"].contains(&&*name)
}

fn rule_file(path: &Path) -> Option<PathBuf> {
    with_ending(path, RULES, "")
        .map(|_| path.into())
        .or_else(|| with_ending(path, SCENARIOS, RULES))
}

/// The file beside a rule file that has this ending.
pub fn beside(rules: &Path, ending: &str) -> PathBuf {
    with_ending(rules, RULES, ending).unwrap_or_default()
}

/// `path` with the ending `old`, in any letter case, changed to `new`.
fn with_ending(path: &Path, old: &str, new: &str) -> Option<PathBuf> {
    let name = path.file_name()?.to_string_lossy();
    let (stem, ending) = name.split_at_checked(name.len().checked_sub(old.len())?)?;
    ending.eq_ignore_ascii_case(old).then(|| path.with_file_name(format!("{stem}{new}")))
}
