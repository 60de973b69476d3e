//! The first text of a new rule file.

use std::path::Path;

use crate::Game;
use crate::english::capitalised;
use crate::game::files;
use crate::text::printable;

const STARTER: &str = include_str!("starter.game");

/// A small game to change, or else a variant of `base`, which is the game and the name that it was
/// loaded by. `path` is where the text will lie, and `shown` what its comments call that.
pub fn starter(path: &Path, shown: &str, base: Option<(&Game, &str)>) -> String {
    let (preface, starter) = STARTER.split_once("game \"TITLE\"").unwrap_or_default();
    let body = base.map_or(starter.to_owned(), |base| variant(base, path));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    format!("{}game {}{body}", preface.replace("FILE", shown), quoted(&title(&stem)))
}

/// Extends the base, and lists its rules as comments, ready to be changed.
fn variant((game, name): (&Game, &str), path: &Path) -> String {
    let name = game.path().map_or(name.to_lowercase(), |base| {
        game.file_system().relative(base, files::folder_of(path))
    });
    let rules: String = game.normal_form().lines().map(|line| format!("# {line}\n")).collect();
    format!(
        "\nextends {}\n\n\
         # The rules that it starts from are below. To change one, remove its # and edit it: whatever is\n\
         # declared again replaces the old one whole. An end rule is replaced if it has the same name,\n\
         # and is otherwise added; `drop NAME` removes one.\n\n{rules}",
        quoted(&name)
    )
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// `river-race` is River Race.
fn title(stem: &str) -> String {
    stem.split(['-', '_', ' ']).map(capitalised).collect::<Vec<_>>().join(" ")
}
