//! `gambol rules`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use serde_json::{Map, Value, json};

use super::arguments::Settings;
use super::export;
use super::output::{Done, Output};
use crate::rules::Rules;
use crate::{author, render};

#[derive(Args)]
pub struct Arguments {
    /// A .game file, or the name of a built-in game
    #[arg(value_hint = ValueHint::FilePath)]
    game: PathBuf,

    #[command(flatten)]
    settings: Settings,

    /// Add the rules as the rule file states them
    #[arg(long)]
    source: bool,

    /// Write the sheet to this file as a web page instead; `-` is standard output
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let game = arguments.settings.load(&arguments.game)?;
    if let Some(path) = &arguments.html {
        return export::write(path, &render::svg::sheet::page(&game), &game, out);
    }
    let (rules, description) = (game.rules(), &game.rules().description);
    let piece = |(id, kind): (usize, &crate::equipment::piece::Kind)| json!({ "name": kind.name, "symbol": kind.symbol, "moves": moves_json(rules, id) });
    let json = json!({
        "title": description.title,
        "author": description.author,
        "about": game.about(),
        "credit": description.credit,
        "rules": game.prose(),
        "options": description.options.iter().map(|(name, value)| (name.clone(), json!(value))).collect::<Map<_, _>>(),
        "players": game.players(),
        "pieces": rules.kinds.iter().enumerate().map(piece).collect::<Vec<_>>(),
        "end_rules": rules.ends.iter().map(|end| &end.text).collect::<Vec<_>>(),
        "sheet": game.rule_sheet(),
    });
    out.result(&json, &author::sheet(&game, arguments.source, out.colour))
}

pub fn moves_json(rules: &Rules, kind: usize) -> Value {
    author::move_words(rules, kind)
        .into_iter()
        .map(|(betza, words)| json!({ "betza": betza, "words": words }))
        .collect()
}
