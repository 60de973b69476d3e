//! `gambol fmt`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use serde_json::json;

use super::output::{Done, Failure, Output, diagnostic_json};
use crate::game::files;
use crate::testing::unified_diff;
use crate::text::{counted, printable};
use crate::{Error, Loader, limits};

const STDIN: &str = "-";

#[derive(Args)]
#[command(
    after_help = "Examples:\n  gambol fmt race.game\n  gambol fmt --check .\n  gambol fmt < race.game"
)]
pub struct Arguments {
    /// .game files, or folders to search for them. With none, or `-`, standard input is printed
    #[arg(value_hint = ValueHint::AnyPath)]
    path: Vec<PathBuf>,

    /// Change nothing, but show what would change, and fail if anything would
    #[arg(long)]
    check: bool,

    /// The file that standard input stands for: messages name it, and `extends` looks beside it
    #[arg(long, value_name = "PATH", default_value = "stdin", value_hint = ValueHint::FilePath)]
    stdin_path: PathBuf,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let paths = match &arguments.path[..] {
        [] => vec![STDIN.into()],
        paths => rule_files(paths)?,
    };
    let (mut reports, mut untidy, mut failed, mut printed) = (Vec::new(), 0, 0, Ok(()));
    for path in &paths {
        let is_piped = path == Path::new(STDIN);
        let name =
            printable(&if is_piped { &arguments.stdin_path } else { path }.to_string_lossy());
        let done = arguments.format(path);
        let errors = done.as_ref().err().into_iter().flat_map(Error::diagnostics);
        let mut report = json!({
            "game": name,
            "ok": done.as_ref().is_ok_and(|(old, new)| old == new || !arguments.check),
            "changed": done.as_ref().is_ok_and(|(old, new)| old != new),
            "diagnostics": errors.map(diagnostic_json).collect::<Vec<_>>(),
        });
        match done {
            Err(error) => {
                failed += 1;
                out.error(&error);
            }
            Ok((_, new)) if is_piped && !arguments.check => match out.json {
                true => report["text"] = new.into(),
                false => printed = printed.and_then(|()| out.verbatim(&new)),
            },
            Ok((old, new)) if old != new => {
                untidy += 1;
                let text = match arguments.check {
                    true => format!("{name} is not formatted\n{}", difference(&old, &new)),
                    false => format!("{name}: formatted"),
                };
                printed = printed.and_then(|()| if out.json { Ok(()) } else { out.text(&text) });
            }
            Ok(_) => {}
        }
        reports.push(report);
    }
    if out.json {
        printed = printed.and_then(|()| out.result(&reports.into(), ""));
    }
    if failed > 0 {
        out.remark(&format!("\n{} left alone, for errors", counted(failed, "file")));
    }
    if failed > 0 || arguments.check && untidy > 0 { Err(Failure::Reported) } else { printed }
}

impl Arguments {
    /// The text as it was, and as it should be.
    fn format(&self, path: &Path) -> Result<(String, String), Error> {
        let is_piped = path == Path::new(STDIN);
        let (name, bytes) = match is_piped {
            true => (&*self.stdin_path, self.piped()?),
            false => (path, files::DISK.read_ordinary(path, limits::FILE_BYTES)?),
        };
        let old = files::verbatim(name, &bytes)?;
        let new = Loader::new().format(&name.to_string_lossy(), &old)?;
        if old != new && !is_piped && !self.check {
            files::DISK.write_atomically(path, &new, true)?;
        }
        Ok((old, new))
    }

    /// A command that was meant to name its files must not wait, or pass for want of any.
    fn piped(&self) -> Result<Vec<u8>, Error> {
        let is_implied = self.path.is_empty();
        let bytes = match is_implied && io::stdin().is_terminal() {
            true => Vec::new(),
            false => files::read_from(&self.stdin_path, io::stdin(), limits::FILE_BYTES)?,
        };
        if is_implied && bytes.is_empty() {
            let message = "there is nothing to format: name files or folders, as in `gambol fmt .`";
            return Err(Error::Request(message.into()));
        }
        Ok(bytes)
    }
}

fn rule_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let is_rules = |path: &Path| files::has_ending(path, "game");
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        if path.is_dir() {
            found.extend(files::under(path)?.into_iter().filter(|it| is_rules(it) && it.is_file()));
        } else if is_rules(path) || path == Path::new(STDIN) {
            found.push(path.clone());
        }
        if found.len() == before {
            path.metadata().map_err(|error| files::io_failure(path, &error))?;
            let cause = if path.is_dir() {
                "no .game file is here"
            } else {
                "only a .game file can be formatted"
            };
            return Err(files::failure(path, cause));
        }
    }
    Ok(found)
}

fn difference(old: &str, new: &str) -> String {
    match unified_diff(old, new) {
        none if none.is_empty() => "Only its line ends would change.\n".into(),
        diff => diff.lines().map(|line| printable(line) + "\n").collect(),
    }
}
