//! `gambol new`

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use serde_json::json;

use super::output::{Done, Output};
use crate::english::capitalised;
use crate::game::files;
use crate::text::printable;
use crate::{Error, Game};

const STARTER: &str = include_str!("../author/starter.game");

#[derive(Args)]
#[command(
    after_help = "Examples:\n  gambol new river-race\n  gambol new mammoth-hunt --from elephant-hunt"
)]
pub struct Arguments {
    /// The name of the file, with or without .game
    name: PathBuf,

    /// Make it a variant of this game
    #[arg(long, value_name = "GAME", value_hint = ValueHint::FilePath, id = "game")]
    from: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let named = arguments
        .name
        .file_name()
        .ok_or_else(|| Error::Request("give the game a name, such as `river-race`".into()))?
        .to_string_lossy();
    let stem = named.strip_suffix(".game").unwrap_or(&named);
    let path = arguments.name.with_file_name(format!("{stem}.game"));
    let shown = printable(&path.to_string_lossy());
    let shown = if shown.contains(' ') { format!("\"{shown}\"") } else { shown };
    let (preface, starter) = STARTER.split_once("game \"TITLE\"").unwrap_or_default();
    let body =
        arguments.from.as_deref().map_or(Ok(starter.to_owned()), |base| variant(base, &path))?;
    files::write_atomically(
        &path,
        &format!("{}game {}{body}", preface.replace("FILE", &shown), quoted(&title(stem))),
        false,
    )?;
    out.result(
        &json!({ "path": path.to_string_lossy() }),
        &format!("Wrote {shown}. Play it with: gambol play {shown}"),
    )
}

/// Extends the base, and lists its rules as comments, ready to be changed.
fn variant(base: &Path, path: &Path) -> Result<String, Error> {
    if files::is_zillions(base) {
        return Err(files::failure(
            base,
            "a rule file cannot build on a Zillions file; add a `variant` to that file instead",
        ));
    }
    let game = Game::load(base)?;
    let name = game.path().map_or(base.to_string_lossy().to_lowercase(), |base| {
        files::relative(base, files::folder_of(path))
    });
    let rules: String = game.normal_form().lines().map(|line| format!("# {line}\n")).collect();
    Ok(format!(
        "\nextends {}\n\n\
         # The rules that it starts from are below. To change one, remove its # and edit it: whatever is\n\
         # declared again replaces the old one whole. An end rule is replaced if it has the same name,\n\
         # and is otherwise added; `drop NAME` removes one.\n\n{rules}",
        quoted(&name)
    ))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// `river-race` is River Race.
fn title(stem: &str) -> String {
    stem.split(['-', '_', ' ']).map(capitalised).collect::<Vec<_>>().join(" ")
}
