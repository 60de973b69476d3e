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

pub fn sheet(game: &Game, colour: bool) -> String {
    let (rules, description) = (game.rules(), &game.rules().description);
    let statements = |groups: &[Group]| -> Vec<String> {
        description
            .normal_form
            .iter()
            .filter(|(group, _)| groups.contains(group))
            .map(|(_, line)| line.clone())
            .collect()
    };
    let byline =
        description.author.as_ref().map(|author| format!(", by {author}")).unwrap_or_default();
    let mut sections = vec![format!("{}{byline}", description.title)];
    sections.extend(description.about.iter().map(|about| wrapped("", about)));
    let mut section = |heading: &str, lines: Vec<String>| {
        sections.extend((!lines.is_empty()).then(|| {
            format!("{heading}\n{}", textwrap::indent(lines.join("\n").trim_end(), "  "))
        }));
    };
    section("Rules", description.prose.iter().map(|prose| wrapped("- ", prose)).collect());
    section("Options", statements(&[Group::Option]));
    section(
        "Board",
        [
            statements(&[Group::Board, Group::Players]),
            zones(rules),
            vec![String::new(), game.start().drawn(colour)],
        ]
        .concat(),
    );
    section("Set-up", statements(&[Group::Setup]));
    for (id, kind) in rules.kinds.iter().enumerate() {
        let words = move_words(rules, id)
            .into_iter()
            .map(|(written, words)| wrapped(&format!("{written}: "), &words));
        let still = kind.ways[0].is_empty().then(|| "has no moves of its own".to_owned());
        let lines = words.chain(still).chain(kind.traits.iter().cloned());
        section(
            &format!("{} ({})", kind.name, kind.symbol),
            lines.chain([String::new(), draw::moves::diagrams(rules, id, colour)]).collect(),
        );
    }
    let usual =
        if rules.has_hands() { "A turn is one move or one drop." } else { "A turn is one move." };
    let unstated = statements(&[Group::Turn]).iter().all(|turn| !turn.starts_with("turn {"))
        && statements(&[Group::Turn]).len() < rules.players.len();
    let turn = statements(&[Group::Counter, Group::Definition, Group::Turn, Group::TurnRule]);
    section("Turn", unstated.then(|| usual.to_owned()).into_iter().chain(turn).collect());
    let last = if rules.stuck_players_pass {
        "if no player has a move, it is a draw"
    } else {
        "a player who has no move loses"
    };
    let ends = statements(&[Group::End]).into_iter().chain([last.to_owned()]);
    section(
        "End: the first of these that holds decides",
        ends.enumerate().map(|(index, end)| wrapped(&format!("{}. ", index + 1), &end)).collect(),
    );
    section("Credit", description.credit.iter().map(|credit| wrapped("", credit)).collect());
    sections.join("\n\n") + "\n"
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
