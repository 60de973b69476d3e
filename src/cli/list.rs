//! `gambol list`

use serde_json::json;

use super::output::{Done, Output};
use crate::Game;

pub fn run(out: &mut Output) -> Done {
    let names = Game::builtin_names();
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
    let (mut entries, mut lines) = (Vec::new(), String::new());
    for name in names {
        let game = crate::Loader::new().load_builtin(name)?;
        entries.push(json!({ "name": name, "title": game.title(), "about": game.about(), "players": game.players() }));
        lines += &format!("{name:width$}  {}\n", game.about().unwrap_or(game.title()));
    }
    out.result(&entries.into(), &lines)
}
