//! A game's rule sheet.

use crate::Game;
use crate::english::{capitalised, sentence};
use crate::equipment::KindId;
use crate::render;
use crate::ruleset::Item;
use crate::text::wrapped;

impl Game {
    /// The rules for a reader: the author's text, the start, each piece in words and in a diagram,
    /// the turn, and how the game ends.
    pub fn rule_sheet(&self) -> String {
        sheet(self, false, false)
    }
}

pub struct Section {
    pub heading: String,
    /// The piece that it is about.
    pub kind: Option<KindId>,
    pub entries: Vec<Entry>,
    /// It puts the rules themselves into words.
    pub is_derived: bool,
}

pub enum Entry {
    Paragraph(String),
    /// With whether they are numbered.
    List(Vec<Item>, bool),
    Start,
    Diagrams(KindId),
}

/// With `source`, the rule file's own statements follow.
pub fn sheet(game: &Game, source: bool, colour: bool) -> String {
    let profile = game.profile();
    let entry = |entry: &Entry| match entry {
        Entry::Paragraph(text) => wrapped("  ", text),
        Entry::List(items, in_order) => list(items, *in_order, 2),
        Entry::Start => indented(&game.start().drawn(colour)),
        Entry::Diagrams(kind) => {
            indented(&render::text::moves::diagrams(game.ruleset(), *kind, colour))
        }
    };
    let section = |section: Section| {
        let lines = section.entries.iter().map(entry).collect::<Vec<_>>().join("\n");
        format!("{}\n{}", section.heading, lines.trim_end())
    };
    let byline = profile.author.as_ref().map(|author| format!(", by {author}")).unwrap_or_default();
    let mut parts = vec![format!("{}{byline}", profile.title)];
    parts.extend(game.about().map(|about| wrapped("", about)));
    parts.extend(sections(game).into_iter().map(section));
    parts.extend(source.then(|| format!("Source{}", indented(&game.normal_form()))));
    parts.join("\n\n") + "\n"
}

fn indented(lines: &str) -> String {
    format!("\n{}", textwrap::indent(lines, "  "))
}

fn list(items: &[Item], in_order: bool, indent: usize) -> String {
    let lines = (1..).zip(items).map(|(number, item)| {
        let lead = " ".repeat(indent) + &if in_order { format!("{number}. ") } else { "- ".into() };
        let line = wrapped(&lead, &item.text);
        if item.items.is_empty() {
            line
        } else {
            format!("{line}\n{}", list(&item.items, item.in_order, lead.len()))
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Gambol's own words, with their capitals and their stops.
fn punctuated(items: impl IntoIterator<Item = Item>) -> Vec<Item> {
    let item = |item: Item| {
        let text = if item.items.is_empty() {
            sentence(&item.text)
        } else {
            capitalised(&item.text) + ":"
        };
        Item::list(&text, punctuated(item.items), item.in_order)
    };
    items.into_iter().map(item).collect()
}

/// How a kind moves, and its other rules.
pub fn piece_items(game: &Game, kind: KindId) -> Vec<Item> {
    let moves = game.ruleset().moves(kind).into_iter().map(|term| format!("it {}", term.words));
    let more = game.profile().sheet.pieces.get(kind).cloned().unwrap_or_default();
    punctuated(moves.map(Item::new).chain(more))
}

/// All of the sheet that follows its title.
pub fn sections(game: &Game) -> Vec<Section> {
    let (equipment, profile) = (game.equipment(), game.profile());
    let worded = &profile.sheet;
    let bullets = |items: &[Item]| {
        (!items.is_empty()).then(|| Entry::List(punctuated(items.to_vec()), false))
    };
    let section = |heading: &str, entries: Vec<Option<Entry>>| Section {
        heading: heading.into(),
        kind: None,
        entries: entries.into_iter().flatten().collect(),
        is_derived: false,
    };
    let derived =
        |heading: &str, entries| Section { is_derived: true, ..section(heading, entries) };
    let paragraphs = |all: &[String]| all.iter().cloned().map(Entry::Paragraph).map(Some).collect();
    let prose: Vec<Item> = game.ruleset().prose().into_iter().map(Item::new).collect();
    let option =
        |(name, value): &(String, String)| Item::new(format!("“{name}” is set to {value}"));
    let mut sections = vec![
        section("Rules", vec![(!prose.is_empty()).then_some(Entry::List(prose, false))]),
        section("Options", vec![bullets(&profile.options.iter().map(option).collect::<Vec<_>>())]),
        derived("Board", vec![bullets(&worded.board)]),
        derived("Set-up", vec![bullets(&worded.setup), Some(Entry::Start)]),
    ];
    for (id, kind) in equipment.kinds.iter().enumerate() {
        let items = piece_items(game, id);
        let heading = format!("{} ({})", kind.name, kind.symbol);
        sections.push(Section {
            kind: Some(id),
            ..derived(
                &heading,
                vec![
                    (!items.is_empty()).then_some(Entry::List(items, false)),
                    Some(Entry::Diagrams(id)),
                ],
            )
        });
    }
    let ends: Vec<Item> = worded.ends.iter().cloned().map(Item::new).collect();
    let dropping_out = (equipment.players.len() > 2).then(|| {
        let words = "A player who loses is out, and their pieces stay where they are. The others play on, and the last one left wins.";
        Entry::Paragraph(words.into())
    });
    sections.extend([
        derived("Turn", vec![bullets(&worded.turn)]),
        derived(
            "End: the first of these that holds decides",
            vec![(!ends.is_empty()).then_some(Entry::List(ends, true)), dropping_out],
        ),
        derived("Terms", vec![bullets(&worded.terms)]),
        section("History", paragraphs(&profile.history)),
        section("Strategy", paragraphs(&profile.strategy)),
        section("Credit", vec![profile.credit.clone().map(Entry::Paragraph)]),
    ]);
    sections.retain(|section| !section.entries.is_empty());
    sections
}
