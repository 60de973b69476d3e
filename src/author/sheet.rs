//! A game's rule sheet.

use crate::Game;
use crate::bits::Bits;
use crate::draw;
use crate::rules::Rules;
use crate::rules::gait::{Gait, Wording};
use crate::rules::normal::Group;
use crate::rules::piece::KindId;
use crate::text::wrapped;

impl Game {
    /// The rules for a reader: the author's text, the start, each piece in words and in a diagram,
    /// the turn, and how the game ends.
    pub fn rule_sheet(&self) -> String {
        sheet(self, false)
    }
}

pub struct Section {
    pub heading: String,
    /// The piece that it is about.
    pub kind: Option<KindId>,
    pub entries: Vec<Entry>,
}

pub enum Entry {
    Prose {
        bullet: bool,
        text: String,
    },
    /// Lines of the rule file, in normal form.
    Statement(String),
    Move {
        written: String,
        words: String,
    },
    Ending {
        number: usize,
        text: String,
    },
    Start,
    Diagrams(KindId),
}

pub fn sheet(game: &Game, colour: bool) -> String {
    let description = &game.rules().description;
    let entry = |entry: &Entry| match entry {
        Entry::Prose { bullet, text } => wrapped(if *bullet { "- " } else { "" }, text),
        Entry::Statement(lines) => lines.clone(),
        Entry::Move { written, words } => wrapped(&format!("{written}: "), words),
        Entry::Ending { number, text } => wrapped(&format!("{number}. "), text),
        Entry::Start => format!("\n{}", game.start().drawn(colour)),
        Entry::Diagrams(kind) => {
            format!("\n{}", draw::moves::diagrams(game.rules(), *kind, colour))
        }
    };
    let section = |section: Section| {
        let lines = section.entries.iter().map(entry).collect::<Vec<_>>().join("\n");
        format!("{}\n{}", section.heading, textwrap::indent(lines.trim_end(), "  "))
    };
    let byline =
        description.author.as_ref().map(|author| format!(", by {author}")).unwrap_or_default();
    let mut parts = vec![format!("{}{byline}", description.title)];
    parts.extend(description.about.iter().map(|about| wrapped("", about)));
    parts.extend(sections(game).into_iter().map(section));
    parts.join("\n\n") + "\n"
}

/// All of the sheet that follows its title.
pub fn sections(game: &Game) -> Vec<Section> {
    let (rules, description) = (game.rules(), &game.rules().description);
    let lines = |groups: &'static [Group]| {
        description
            .normal_form
            .iter()
            .filter(move |(group, _)| groups.contains(group))
            .map(|(_, line)| line.clone())
    };
    let statements = |groups| lines(groups).map(Entry::Statement);
    let prose = |bullet: bool, text: &str| Entry::Prose { bullet, text: text.into() };
    let section = |heading: &str, entries: Vec<Entry>| Section {
        heading: heading.into(),
        kind: None,
        entries,
    };
    let zones = zones(rules).into_iter().map(Entry::Statement);
    let mut sections = vec![
        section("Rules", description.prose.iter().map(|text| prose(true, text)).collect()),
        section("Options", statements(&[Group::Option]).collect()),
        section(
            "Board",
            statements(&[Group::Board, Group::Players])
                .chain(zones)
                .chain([Entry::Start])
                .collect(),
        ),
        section("Set-up", statements(&[Group::Setup]).collect()),
    ];
    for (id, kind) in rules.kinds.iter().enumerate() {
        let moves = move_words(rules, id)
            .into_iter()
            .map(|(written, words)| Entry::Move { written, words });
        let still = kind.ways[0].is_empty().then(|| prose(false, "has no moves of its own"));
        let traits = kind.traits.iter().cloned().map(Entry::Statement);
        let entries = moves.chain(still).chain(traits).chain([Entry::Diagrams(id)]).collect();
        sections.push(Section {
            heading: format!("{} ({})", kind.name, kind.symbol),
            kind: Some(id),
            entries,
        });
    }
    let usual =
        if rules.has_hands() { "A turn is one move or one drop." } else { "A turn is one move." };
    let unstated = lines(&[Group::Turn]).all(|turn| !turn.starts_with("turn {"))
        && lines(&[Group::Turn]).count() < rules.players.len();
    let turn = statements(&[Group::Counter, Group::Definition, Group::Turn, Group::TurnRule]);
    let last = if rules.stuck_players_pass {
        "if no player has a move, it is a draw"
    } else {
        "a player who has no move loses"
    };
    let ends = (1..).zip(lines(&[Group::End]).chain([last.to_owned()]));
    sections.extend([
        section("Turn", unstated.then(|| prose(false, usual)).into_iter().chain(turn).collect()),
        section(
            "End: the first of these that holds decides",
            ends.map(|(number, text)| Entry::Ending { number, text }).collect(),
        ),
        section("Credit", description.credit.iter().map(|credit| prose(false, credit)).collect()),
    ]);
    sections.retain(|section| !section.entries.is_empty());
    sections
}

/// Each zone by its squares, or as it is written if they are many or vary.
fn zones(rules: &Rules) -> Vec<String> {
    let statements =
        rules.description.normal_form.iter().filter(|(group, _)| *group == Group::Zone);
    statements
        .map(|(_, line)| {
            let shared = rules.zones.iter().find(|zone| {
                zone.owner.is_none() && line.starts_with(&format!("zone {} =", zone.name))
            });
            let squares = shared
                .filter(|zone| zone.squares.count() <= 12)
                .map(|zone| rules.board.names(zone.squares).join(" "));
            match squares.filter(|squares| !line.ends_with(squares) && !squares.is_empty()) {
                Some(squares) => format!("{line}   ({squares})"),
                None => line.clone(),
            }
        })
        .collect()
}

/// Each term of a kind's moves as it is written, and in words.
pub fn move_words(rules: &Rules, kind: KindId) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    for way in &rules.kinds[kind].ways[0] {
        let anywhere =
            Wording { written: "anywhere".into(), words: "moves to any free place".into() };
        let mut terms: Vec<&Wording> = way.gait.paths().iter().map(|path| &*path.origin).collect();
        terms.dedup();
        terms.extend((*way.gait == Gait::Anywhere).then_some(&anywhere));
        let chain = match way.chain {
            None => "",
            Some(chain) if chain.may_stop => "; it may do so again and again",
            Some(_) => "; it must do so again while it can",
        };
        let qualified = [" from ", " to ", " when ", " then ", " clearing"]
            .iter()
            .filter_map(|word| way.text.find(word))
            .min();
        let proviso = qualified
            .map(|at| {
                format!(
                    " ({})",
                    way.text[at + 1..].split_whitespace().collect::<Vec<_>>().join(" ")
                )
            })
            .unwrap_or_default();
        lines.extend(
            terms
                .into_iter()
                .map(|term| (term.written.clone(), format!("{}{chain}{proviso}", term.words))),
        );
    }
    lines.dedup();
    lines
}
