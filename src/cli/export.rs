//! Writes a picture or a page to publish.

use std::path::{Path, PathBuf};

use super::output::{Done, Output};
use crate::game::files;
use crate::{Diagnostic, Error, Game, limits, testing, text};

/// A `path` of `-` is standard output.
pub fn write(path: &Path, contents: &str, game: &Game, out: &mut Output) -> Done {
    for fault in game.art().1.into_iter().chain(game.bitmaps().faults) {
        out.remark(&Diagnostic::new(game.ruleset().sources(), fault).render(true));
    }
    if path == Path::new("-") {
        return out.text(contents.trim_end());
    }
    require_room(path, &game.files())?;
    files::DISK.write_atomically(path, contents, true)?;
    let shown = path.to_string_lossy();
    out.result(
        &serde_json::json!({ "path": shown }),
        &format!("Wrote {}.", crate::text::printable(&shown)),
    )
}

/// Fails if a report cannot be written here, or would replace one of `inputs` or anything
/// but an earlier report.
pub fn require_room(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let bytes = files::DISK.read_ordinary(path, limits::SAVE_BYTES).unwrap_or_default();
    let contents = text::decode(&bytes).unwrap_or_default();
    let holds_something = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let cause = if path.is_dir() {
        "it is a folder"
    } else if !files::folder_of(path).is_dir() {
        "there is no such folder"
    } else if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        "it is one of the files that the report is made from"
    } else if [path, &target].into_iter().any(files::has_rule_ending) {
        "that is the name of a rule file"
    } else if [path, &target].into_iter().any(|path| testing::is_test_file(path, &contents)) {
        "that would take the place of a game's tests"
    } else if holds_something
        && ![path, &target].into_iter().all(has_report_ending)
        && !is_report(&contents)
    {
        "it is there already, and is not a report"
    } else {
        return Ok(());
    };
    Err(files::failure(path, format!("a report cannot be written here: {cause}")))
}

fn has_report_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["svg", "html", "htm", "csv"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

fn is_report(contents: &str) -> bool {
    ["<svg", "<!DOCTYPE html>", "variant,nodes,"].iter().any(|start| contents.starts_with(start))
}
