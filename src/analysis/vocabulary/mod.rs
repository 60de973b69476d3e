//! What each word of the language means, which is what the manual says.
//!
//! A row of a table there describes the words that a comment at its end lists:
//!
//! | Tag | Describes |
//! |---|---|
//! | `castles` | Every keyword in that rule of game.pest, and in its children |
//! | `moves.from` | One of them |
//! | `expr.in` | An operator |
//! | `name.empty`, `player.own`, `call.reach`, `betza.W` | A built-in name, player, function or atom |

use std::sync::LazyLock;

use gambol_grammar::shape;
use rustc_hash::{FxHashMap, FxHashSet};

use super::role::Role;
use super::{Inline, Part};
use crate::syntax::concrete::{self, Place, Rule};

const PAGES: [&str; 7] = [
    include_str!("../../../docs/language.md"),
    include_str!("../../../docs/boards.md"),
    include_str!("../../../docs/values.md"),
    include_str!("../../../docs/stacks.md"),
    include_str!("../../../docs/chance.md"),
    include_str!("../../../docs/looks.md"),
    include_str!("../../../docs/betza.md"),
];

#[derive(Clone, Copy)]
pub struct Entry {
    examples: &'static str,
    /// Of the column that the meaning is in.
    heading: &'static str,
    meaning: &'static str,
}

/// Each tag with its row, in the manual's order.
fn rows() -> impl Iterator<Item = (&'static str, Entry)> {
    let cells = |row: &'static str| row.strip_prefix("| ")?.strip_suffix(" |")?.split_once(" | ");
    let mut heading = "";
    let lines = PAGES.iter().flat_map(|page| page.lines().zip(page.lines().skip(1).chain([""])));
    let tagged = lines.filter_map(move |(line, next)| {
        let (examples, rest) = cells(line)?;
        heading = if next.starts_with("|---") { rest } else { heading };
        let (meaning, tags) = rest.strip_suffix("-->")?.split_once("<!--")?;
        let entry = Entry { examples, heading, meaning: meaning.trim() };
        Some(tags.split_whitespace().map(move |tag| (tag, entry)))
    });
    tagged.flatten()
}

fn tagged(tag: &str) -> Option<Entry> {
    static ENTRIES: LazyLock<FxHashMap<&str, Entry>> = LazyLock::new(|| rows().collect());
    ENTRIES.get(tag).copied()
}

/// The words that have a tag such as `call.WORD`.
pub fn words(sort: &str) -> impl Iterator<Item = (&'static str, Entry)> {
    rows().filter_map(move |(tag, entry)| Some((tag.strip_prefix(sort)?.strip_prefix('.')?, entry)))
}

/// The meaning that a keyword has in this place.
pub fn keyword(place: Place) -> Option<Entry> {
    let word = concrete::keyword(place.rule)?;
    let [parent, grandparent] = [place.parent, place.grandparent].map(|rule| match rule {
        Rule::argument | Rule::set | Rule::proviso | Rule::set_of_ways => "expr",
        other => shape::name(other),
    });
    let exact = [format!("{parent}.{word}"), format!("{grandparent}.{word}")];
    [&exact[0], &exact[1], parent, grandparent].into_iter().find_map(tagged)
}

/// The meaning here of a name that the author has not declared.
pub fn built_in(place: Place, key: &str) -> Option<Entry> {
    let sorts: &[&str] = match Role::at(place)? {
        Role::Player if place.parent == Rule::setup => &["owner"],
        Role::Player => &["player"],
        Role::Function => &["call"],
        // A function is no value, but its brackets may be yet to come.
        Role::Value | Role::Unknown => &["name", "call"],
        Role::Drawn | Role::Coloured => &["subject"],
        Role::Look => &["style"],
        Role::Dropped => &["drop"],
        _ => &[],
    };
    sorts.iter().find_map(|sort| tagged(&format!("{sort}.{key}")))
}

pub fn is_keyword(key: &str) -> bool {
    static KEYWORDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| Rule::all_rules().iter().copied().filter_map(concrete::keyword).collect());
    KEYWORDS.contains(key)
}

impl Entry {
    pub fn parts(self) -> Vec<Part> {
        let examples: Vec<&str> = self.examples.split('`').skip(1).step_by(2).collect();
        let heading = match self.heading {
            "Meaning" => String::new(),
            other => format!("{other}: "),
        };
        let prose = without_links(&(heading + self.meaning)).replace("\\|", "|");
        let inlines = prose.split('`').enumerate().filter(|(_, text)| !text.is_empty());
        let inline = |(place, text): (usize, &str)| match place % 2 {
            0 => Inline::Text(text.into()),
            _ => Inline::Code(text.into()),
        };
        let code = Part::Code(examples.join("\n").replace("\\|", "|"));
        vec![code, Part::Prose(inlines.map(inline).collect())]
    }
}

/// `[text](target)` as `text`.
fn without_links(mut markdown: &str) -> String {
    let mut plain = String::new();
    while let Some((before, rest)) = markdown.split_once("](") {
        let (before, text) = before.rsplit_once('[').unwrap_or((before, ""));
        plain.extend([before, text]);
        markdown = rest.split_once(')').unwrap_or_default().1;
    }
    plain + markdown
}

#[cfg(test)]
mod tests;
