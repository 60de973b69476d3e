//! Finds the rule files to test.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::subject::{RULES, SCENARIOS, SNAPSHOT, Subject, with_ending};
use crate::diagnostic::{Problem, Sources, Span};
use crate::game::files;
use crate::text::{self, listed, printable};
use crate::{Diagnostic, Error, Loader, limits};

/// The rule files that `paths` name or hold. A scenario file stands for the rule file beside it,
/// even if there is none, so that it is never passed over in silence. In a folder, a Zillions file
/// counts only once it has a snapshot or scenarios, and the others are returned apart.
pub fn discover(paths: &[PathBuf]) -> Result<(Vec<Subject>, Vec<PathBuf>), Error> {
    let (mut found, mut passed_over) = (BTreeSet::new(), Vec::new());
    for path in paths {
        let named = with_ending(path, "", RULES).filter(|named| !path.exists() && named.is_file());
        let path = named.as_ref().unwrap_or(path);
        if path.is_dir() {
            for path in files::under(path)?.iter().map(PathBuf::as_path) {
                let is_untested = |subject: &Subject| {
                    subject.is_zillions()
                        || !subject.beside(SNAPSHOT).exists() && Loader::new().is_library(path)
                };
                passed_over.extend(files::is_zillions(path).then(|| path.to_owned()));
                let subject = Subject::of(path)
                    .filter(|subject| !(subject.rules == path && is_untested(subject)));
                let by_snapshot = || {
                    Subject::tested_by(path, SNAPSHOT)
                        .filter(|it| it.is_zillions() && it.rules.is_file())
                };
                found.extend(subject.or_else(by_snapshot).filter(|_| !path.is_dir()));
            }
            continue;
        }
        path.metadata().map_err(|error| files::io_failure(path, &error))?;
        let subject = Subject::of(path).or_else(|| Subject::tested_by(path, SNAPSHOT));
        let subject = subject
            .ok_or_else(|| files::failure(path, "this is not a .game, .zrf or .test.toml file"))?;
        let tested = if subject.is_zillions() && subject.rules == *path {
            tested_variants(path)
        } else {
            Vec::new()
        };
        found.extend(if tested.is_empty() { vec![subject] } else { tested });
    }
    if found.is_empty() {
        let places = listed(
            paths.iter().map(|path| format!("`{}`", printable(&path.to_string_lossy()))),
            "or",
        );
        return Err(Error::Request(format!(
            "there is nothing to test: no .game file is in {places}, and no .zrf file that has a snapshot"
        )));
    }
    passed_over.retain(|path| found.iter().all(|subject| subject.rules != *path));
    passed_over.sort_unstable();
    Ok((found.into_iter().collect(), passed_over))
}

fn names_beside(rules: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(files::folder_of(rules)).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort_unstable();
    names
}

/// The games of a Zillions file that have a snapshot or scenarios.
fn tested_variants(rules: &Path) -> Vec<Subject> {
    let subjects = |name: String| {
        [SNAPSHOT, SCENARIOS].map(|ending| Subject::tested_by(&rules.with_file_name(&name), ending))
    };
    names_beside(rules)
        .into_iter()
        .flat_map(subjects)
        .flatten()
        .filter(|subject| subject.rules == rules)
        .collect()
}

/// A warning for each file beside the rules that is named after it and holds scenarios, but is not run.
pub fn strays(subject: &Subject) -> Vec<Diagnostic> {
    let (rules, names) = (&subject.rules, names_beside(&subject.rules));
    let expected =
        subject.beside(SCENARIOS).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let stem = &text::fold(&rules.file_stem().unwrap_or_default().to_string_lossy());
    let is_named_after = |name: &str, stem: &str| {
        text::fold(name)
            .strip_prefix(stem)
            .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    let longer_stems: Vec<String> = names
        .iter()
        .filter_map(|name| Some(text::fold(name).strip_suffix(RULES)?.to_owned()))
        .filter(|other| other.len() > stem.len())
        .collect();
    let is_run = |name: &str| {
        let real = |name: &str| rules.with_file_name(name).canonicalize().ok();
        let is_other = |other: Subject| {
            other != *subject
                && (other.is_zillions() || subject.is_zillions())
                && other.rules.is_file()
        };
        real(name) == real(&expected)
            || Subject::of(&rules.with_file_name(name)).is_some_and(is_other)
    };
    // An editor leaves such copies beside the file that it has saved.
    let is_backup = |name: &str| {
        let ending = name.strip_prefix(&expected).filter(|_| names.contains(&expected));
        ending.is_some_and(|ending| ["~", ".bak", ".orig"].contains(&ending))
    };
    let candidates = names.iter().filter(|name| {
        is_named_after(name, stem)
            && !longer_stems.iter().any(|other| is_named_after(name, other))
            && !is_run(name)
            && !is_backup(name)
    });
    let warning = |name: &String| {
        let path = rules.with_file_name(name);
        let contents =
            text::decode(&files::DISK.read_ordinary(&path, limits::FILE_BYTES).ok()?).ok()?;
        let start = scenario_header(&contents)?;
        let problem = Problem::Notice(format!("the scenarios in {name} are not run"));
        let fault =
            problem.at(Span::new(0, start..start + 2)).hint(format!("they belong in {expected}"));
        Some(Diagnostic::new(&Sources::single(&path.to_string_lossy(), &contents), fault))
    };
    candidates.filter_map(warning).collect()
}

/// Whether a file is a snapshot or holds scenarios, by its name or by `contents`.
pub fn is_test_file(path: &Path, contents: &str) -> bool {
    [SCENARIOS, SNAPSHOT].iter().any(|ending| with_ending(path, ending, "").is_some())
        || scenario_header(contents).is_some()
        || contents.lines().take(5).any(|line| line.starts_with(super::report::HEADING))
}

/// Where the first scenario starts, if `text` has any.
fn scenario_header(text: &str) -> Option<usize> {
    let starts_one = |&(at, _): &(usize, &str)| {
        let (lead, rest) =
            (text[..at].rsplit('\n').next().unwrap_or_default(), text[at + 2..].trim_start());
        lead.trim().is_empty()
            && rest.get(..8).is_some_and(|word| word.eq_ignore_ascii_case("scenario"))
    };
    text.match_indices("[[").find(starts_one).map(|(at, _)| at)
}
