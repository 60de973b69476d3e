//! `gambol new`

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use serde_json::json;

use super::output::{Done, Output};
use crate::author::starter;
use crate::game::files;
use crate::text::printable;
use crate::{Error, Game};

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
    let base = arguments.from.as_deref().map(load_base).transpose()?;
    let name = arguments.from.as_deref().map(Path::to_string_lossy);
    files::DISK.write_atomically(
        &path,
        &starter(&path, &shown, base.as_ref().zip(name.as_deref())),
        false,
    )?;
    out.result(
        &json!({ "path": path.to_string_lossy() }),
        &format!("Wrote {shown}. Play it with: gambol play {shown}"),
    )
}

fn load_base(base: &Path) -> Result<Game, Error> {
    if files::is_zillions(base) {
        return Err(files::failure(
            base,
            "a rule file cannot build on a Zillions file; add a `variant` to that file instead",
        ));
    }
    Game::load(base)
}
