//! Lists, watches, checks and saves rule files.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::cache::{Source, stamp};
use super::folder::digest;
use super::refusal::Refusal;
use super::{Reply, Server};
use crate::picture::{diagram, sheet};
use crate::{Diagnostic, Game};

pub fn gallery(server: &Server, _: IgnoredAny) -> Reply {
    let card = |name: &str| match Source::stored(name).load(&server.folder) {
        Ok(game) => {
            json!({ "game": name, "title": game.title(), "about": game.about(), "picture": diagram(&game.start(), false) })
        }
        Err(error) => {
            json!({ "game": name, "title": name, "about": Refusal::from(error).within(&server.folder).message })
        }
    };
    Ok(json!({
        "folder": server.folder.root.to_string_lossy(),
        "files": server.folder.games().iter().map(|name| card(name)).collect::<Vec<_>>(),
        "built_in": Game::builtin_names().into_iter().map(card).collect::<Vec<_>>(),
    }))
}

/// The stored text, and a signature that changes with any file that the rules in the editor need.
pub fn watch(server: &Server, source: Source) -> Reply {
    let stored = match server.folder.read(&source.game) {
        Ok(stored) => json!({ "text": stored.text, "version": stored.version }),
        Err(error) => json!({ "error": Refusal::from(error).within(&server.folder).message }),
    };
    let signature = source
        .load(&server.folder)
        .map_or_else(|error| digest(&error.to_string()), |game| stamp(&game));
    Ok(
        json!({ "folder": server.folder.root.to_string_lossy(), "stored": stored, "signature": signature }),
    )
}

pub fn check(server: &Server, source: Source) -> Reply {
    let opened = server.cache.open(&server.folder, &Source { stamp: None, ..source });
    let signature = opened
        .as_ref()
        .map_or_else(|error| digest(&error.to_string()), |opened| opened.stamp.clone());
    // Listing the first moves finds a rule that can never be worked out.
    let (problems, rules) = match opened
        .and_then(|opened| opened.game.start().moves().map(|_| opened))
    {
        Ok(opened) => {
            let (game, description) = (&opened.game, &opened.game.rules().description);
            let rules = json!({
                "stamp": opened.stamp,
                "title": description.title,
                "options": description.options,
                "sheet": sheet::article(game).into_string(),
            });
            (game.warnings().iter().map(|warning| problem(server, warning)).collect(), Some(rules))
        }
        Err(error) if error.diagnostics().is_empty() => (
            vec![
                json!({ "severity": "error", "message": server.folder.shortened(&error.to_string()) }),
            ],
            None,
        ),
        Err(error) => {
            (error.diagnostics().iter().map(|fault| problem(server, fault)).collect(), None)
        }
    };
    Ok(json!({ "signature": signature, "problems": problems, "rules": rules }))
}

fn problem(server: &Server, diagnostic: &Diagnostic) -> Value {
    json!({
        "severity": if diagnostic.is_warning() { "warning" } else { "error" },
        "message": server.folder.shortened(&diagnostic.message()),
        "hint": diagnostic.hint().map(|hint| server.folder.shortened(hint)),
        "file": server.folder.shortened(diagnostic.file()),
        "line": diagnostic.line(),
        "column": diagnostic.column(),
    })
}

#[derive(Deserialize)]
pub struct Save {
    game: String,
    text: String,
    /// The version that the text was edited from; none for a new file.
    version: Option<String>,
}

pub fn save(server: &Server, request: Save) -> Reply {
    Ok(
        json!({ "version": server.folder.write(&request.game, &request.text, request.version.as_deref())? }),
    )
}
