//! What an option does, told by the sentences of the rule sheet that it changes.

use serde::Serialize;

use super::pieces::authors_sentences;
use crate::Game;
use crate::author::{Entry, sections};
use crate::bits::Bits;
use crate::ruleset::Item;

const MOST_SENTENCES: usize = 2;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum OptionSort {
    Switch,
    Number,
    Squares,
}

/// `with` loads the game with another value for the option, if that is one that it can have.
pub fn explain_option(
    game: &Game,
    value: &str,
    with: &dyn Fn(&str) -> Option<Game>,
) -> (OptionSort, Vec<String>) {
    let board = &game.equipment().board;
    let (sort, others) = match value.parse::<f64>() {
        _ if value == "yes" => (OptionSort::Switch, vec!["no".into()]),
        _ if value == "no" => (OptionSort::Switch, vec!["yes".into()]),
        Ok(number) => {
            (OptionSort::Number, [1.0, -1.0, 2.0].map(|step| (number + step).to_string()).into())
        }
        Err(_) => {
            (OptionSort::Squares, board.cells.cells().take(3).map(|it| board.name(it)).collect())
        }
    };
    let Some(other) = others.iter().filter(|other| *other != value).find_map(|other| with(other))
    else {
        return (sort, Vec::new());
    };
    // A switch is told by what it brings in.
    let (own, other) = (sentences(game), sentences(&other));
    let (on, off) = if value == "no" { (other, own) } else { (own, other) };
    let only_in = |some: &[Said], others: &[Said]| -> Vec<Said> {
        some.iter().filter(|it| !others.contains(it)).cloned().collect()
    };
    let changed = only_in(&on, &off);
    let has_authors = changed.first().is_some_and(|first| first.is_authors);
    let told = changed.into_iter().filter(|it| it.is_authors == has_authors);
    (sort, told.take(MOST_SENTENCES).map(|it| it.text).collect())
}

#[derive(Clone, PartialEq)]
struct Said {
    text: String,
    is_authors: bool,
}

/// The author's own come first.
fn sentences(game: &Game) -> Vec<Said> {
    fn texts(items: &[Item]) -> Vec<String> {
        items
            .iter()
            .flat_map(|item| [item.text.clone()].into_iter().chain(texts(&item.items)))
            .collect()
    }
    let mut all: Vec<Said> =
        authors_sentences(game).into_iter().map(|text| Said { text, is_authors: true }).collect();
    for section in sections(game).into_iter().filter(|it| it.is_derived) {
        let subject = section.kind.map(|kind| format!("{}: ", game.equipment().kinds[kind].name));
        for entry in section.entries {
            let Entry::List(items, _) = entry else { continue };
            let said =
                |text| Said { text: subject.clone().unwrap_or_default() + text, is_authors: false };
            all.extend(texts(&items).iter().map(|text| said(text.as_str())));
        }
    }
    all
}
