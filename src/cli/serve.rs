//! `gambol serve`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use serde_json::json;

use super::arguments::{Opening, Settings};
use super::output::{Done, Output};
use crate::game::files;
use crate::text::printable;
use crate::web::server::Listening;
use crate::{Error, Game};

#[derive(Args)]
#[command(
    after_help = "It answers only this machine, and reads and writes only rule files and their art in one folder.

Examples:
  gambol serve
  gambol serve elephant-hunt
  gambol serve mine.game --port 8080"
)]
pub struct Arguments {
    /// A .game or .zrf file, or the name of a built-in game [default: a gallery of them all]
    #[arg(value_hint = ValueHint::FilePath)]
    game: Option<PathBuf>,

    /// The port to listen on; 0 is any that is free
    #[arg(long, default_value_t = 7420)]
    port: u16,

    /// The folder of rule files [default: the current one, or else GAME's]
    #[arg(long, value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,

    /// Do not open a browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    opening: Opening,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let has_play = arguments.settings.all().next().is_some()
        || arguments.opening.position.is_some()
        || arguments.opening.moves.is_some();
    let play = match &arguments.game {
        Some(game) if has_play => {
            Some(arguments.opening.position(&arguments.settings.load(game)?)?)
        }
        None if has_play => {
            return Err(Error::Request(
                "--set, --variant, --position and --moves need a GAME".into(),
            )
            .into());
        }
        _ => None,
    };
    // A file with errors is opened all the same, to be mended in the workshop.
    let origin = arguments.game.as_deref().map(Game::locate).transpose()?;
    let outside = origin
        .as_ref()
        .and_then(|origin| origin.path())
        .filter(|path| files::DISK.confine(path, Path::new(".")).is_err());
    let folder =
        arguments.folder.as_deref().or(outside.map(files::folder_of)).unwrap_or(Path::new("."));
    let server = Listening::new(folder, arguments.port)?;
    let url = server.url(origin.as_ref(), play.as_ref())?;
    let folder = server.folder().to_string_lossy();
    out.result(&json!({ "url": url, "folder": folder }), &url)?;
    out.remark(&format!("Serving the rule files in {}. Ctrl-C stops.", printable(&folder)));
    if !arguments.no_open && std::io::stdout().is_terminal() && open::that_detached(&url).is_err() {
        out.remark("Open that address in a browser.");
    }
    Ok(server.run()?)
}
