//! `gambol import`

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use serde_json::json;

use super::output::{Done, Failure, Output, diagnostic_json, warn};
use crate::game::files;
use crate::import::{Importer, Written, built_in_variants};
use crate::text::{counted, listed, printable};

#[derive(Args)]
#[command(after_help = "\
Each variant is written as NAME.game, with any base that it extends. No file is ever replaced.

Examples:
  gambol import variants.ini
  gambol import variants.ini orda shogun
  gambol import seirawan")]
pub struct Arguments {
    /// A variants.ini, or the name of a variant that Fairy-Stockfish has built in
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath, required_unless_present = "list")]
    source: Option<PathBuf>,

    /// The variants to write [default: all of the file's]
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Write them in this folder, and not in the present one
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    into: Option<PathBuf>,

    /// List the built-in variants
    #[arg(long, conflicts_with_all = ["source", "into"])]
    list: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let Some(source) = &arguments.source else { return list(out) };
    // No built-in variant has a dot or a folder in its name.
    let is_file =
        source.is_file() || source.extension().is_some() || source.components().count() > 1;
    let mut names = arguments.names.clone();
    if !is_file {
        names.insert(0, source.to_string_lossy().into());
    }
    let folder = arguments.into.as_deref().unwrap_or(Path::new(""));
    let importer = Importer::new(is_file.then_some(source), folder)?;
    std::fs::create_dir_all(folder).map_err(|error| files::io_failure(folder, &error))?;
    let report = importer.import(&names)?;

    warn(&report.diagnostics);
    report.errors.iter().for_each(|error| out.error(error));
    let json = json!({
        "files": report.written.iter().map(|file| json!({
            "name": file.name,
            "path": file.path.to_string_lossy(),
            "new": file.is_new,
            "base_of": file.base_of,
            "lacks": file.lacks,
            "left_out": file.idle,
        })).collect::<Vec<_>>(),
        "diagnostics": report.diagnostics.iter().map(diagnostic_json).collect::<Vec<_>>(),
        "errors": report.errors.iter().map(ToString::to_string).collect::<Vec<_>>(),
    });
    if out.json || !report.written.is_empty() {
        out.result(&json, &report.written.iter().map(told).collect::<String>())?;
    }
    let is_whole = report.errors.is_empty() && report.diagnostics.iter().all(|it| it.is_warning());
    if is_whole { Ok(()) } else { Err(Failure::Reported) }
}

fn told(file: &Written) -> String {
    let path = printable(&file.path.to_string_lossy());
    let mut text =
        if file.is_new { format!("Wrote {path}") } else { format!("{path} is there already") };
    text.extend(file.base_of.iter().map(|variant| format!(", a base of {variant}")));
    if file.is_section && !file.lacks.is_empty() {
        text += &format!(", with {}", counted(file.lacks.len(), "warning"));
    }
    if !file.idle.is_empty() {
        text += &format!("; play does not need {}", listed(&file.idle, "or"));
    }
    text.extend(file.lacks.iter().filter(|_| !file.is_section).map(|lack| format!("\n  {lack}")));
    text + "\n"
}

fn list(out: &mut Output) -> Done {
    let mut variants = built_in_variants();
    variants.sort_unstable();
    let json =
        variants.iter().map(|(name, about)| json!({ "name": name, "about": about })).collect();
    let lines: String =
        variants.iter().map(|(name, about)| format!("{name:18} {about}\n")).collect();
    out.result(&json, &lines)
}
