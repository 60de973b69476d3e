//! A game's rule sheet.

use crate::Game;
use crate::english::{capitalised, sentence};
use crate::equipment::piece::KindId;
use crate::render;
use crate::rules::Rules;
use crate::rules::description::Item;
use crate::rules::pattern::{MovePattern, Wording};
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
    let description = &game.rules().description;
    let entry = |entry: &Entry| match entry {
        Entry::Paragraph(text) => wrapped("  ", text),
        Entry::List(items, in_order) => list(items, *in_order, 2),
        Entry::Start => indented(&game.start().drawn(colour)),
        Entry::Diagrams(kind) => {
            indented(&render::text::moves::diagrams(game.rules(), *kind, colour))
        }
    };
    let section = |section: Section| {
        let lines = section.entries.iter().map(entry).collect::<Vec<_>>().join("\n");
        format!("{}\n{}", section.heading, lines.trim_end())
    };
    let byline =
        description.author.as_ref().map(|author| format!(", by {author}")).unwrap_or_default();
    let mut parts = vec![format!("{}{byline}", description.title)];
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

/// All of the sheet that follows its title.
pub fn sections(game: &Game) -> Vec<Section> {
    let (rules, description) = (game.rules(), &game.rules().description);
    let worded = &description.sheet;
    let bullets = |items: &[Item]| {
        (!items.is_empty()).then(|| Entry::List(punctuated(items.to_vec()), false))
    };
    let section = |heading: &str, entries: Vec<Option<Entry>>| Section {
        heading: heading.into(),
        kind: None,
        entries: entries.into_iter().flatten().collect(),
    };
    let prose: Vec<Item> = game.prose().into_iter().map(Item::new).collect();
    let option =
        |(name, value): &(String, String)| Item::new(format!("“{name}” is set to {value}"));
    let mut sections = vec![
        section("Rules", vec![(!prose.is_empty()).then_some(Entry::List(prose, false))]),
        section(
            "Options",
            vec![bullets(&description.options.iter().map(option).collect::<Vec<_>>())],
        ),
        section("Board", vec![bullets(&worded.board)]),
        section("Set-up", vec![bullets(&worded.setup), Some(Entry::Start)]),
    ];
    for (id, kind) in rules.kinds.iter().enumerate() {
        let moves = move_words(rules, id).into_iter().map(|(_, words)| format!("it {words}"));
        let still =
            rules.powers[id].move_rules[0].is_empty().then(|| "it has no moves of its own".into());
        let items: Vec<Item> =
            moves.chain(still).map(Item::new).chain(worded.pieces[id].clone()).collect();
        let heading = format!("{} ({})", kind.name, kind.symbol);
        sections.push(Section {
            kind: Some(id),
            ..section(&heading, vec![bullets(&items), Some(Entry::Diagrams(id))])
        });
    }
    let ends = worded.ends.iter().cloned().map(Item::new).collect();
    let dropping_out = (rules.players.len() > 2).then(|| {
        let words = "A player who loses is out, and their pieces stay where they are. The others play on, and the last one left wins.";
        Entry::Paragraph(words.into())
    });
    sections.extend([
        section("Turn", vec![bullets(&worded.turn)]),
        section(
            "End: the first of these that holds decides",
            vec![Some(Entry::List(ends, true)), dropping_out],
        ),
        section("Terms", vec![bullets(&worded.terms)]),
        section("Credit", vec![description.credit.clone().map(Entry::Paragraph)]),
    ]);
    sections.retain(|section| !section.entries.is_empty());
    sections
}

/// Each term of a kind's moves as it is written, and in words.
pub fn move_words(rules: &Rules, kind: KindId) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    for move_rule in &rules.powers[kind].move_rules[0] {
        let anywhere =
            Wording { written: "anywhere".into(), words: "moves to any free place".into() };
        let mut terms: Vec<&Wording> =
            move_rule.pattern.paths().iter().map(|path| &*path.origin).collect();
        terms.dedup();
        terms.extend((*move_rule.pattern == MovePattern::Anywhere).then_some(&anywhere));
        let chain = match move_rule.chain {
            None => "",
            Some(chain) if chain.may_stop => "; it may do so again and again",
            Some(_) => "; it must do so again while it can",
        };
        let limits = move_rule.limits.as_ref().map(|limits| format!("; only {limits}"));
        let follow_up = move_rule.follow_up.as_ref().map(|steps| format!("; then {steps}"));
        let proviso = limits.unwrap_or_default() + &follow_up.unwrap_or_default();
        lines.extend(
            terms
                .into_iter()
                .map(|term| (term.written.clone(), format!("{}{chain}{proviso}", term.words))),
        );
    }
    lines.dedup();
    lines
}
