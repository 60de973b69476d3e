//! A variant in words: its author's, and ours for its turns and goals.

use super::rules::Rules;
use super::rules::code::Kind;
use super::rules::goals::{Area, Condition, Goal, Occupant, Verdict, Whose};
use super::rules::players::Turn;
use super::syntax::Form;
use crate::diagnostic::Fault;
use crate::english::{self, indefinite, plural, sentence};
use crate::ruleset::{Item, Sheet};
use crate::text::{self, counted, listed};

/// A longer list is cut short.
const MOST_LISTED: usize = 12;

/// The paragraphs of a section's text. A backslash breaks a line, which authors also do in the
/// middle of a sentence, and a backquote stands for a quote.
pub fn paragraphs(section: Option<&Form>) -> Result<Vec<String>, Fault> {
    let texts = section
        .map_or(&[][..], Form::rest)
        .iter()
        .map(Form::text)
        .collect::<Result<Vec<_>, _>>()?;
    let mut paragraphs: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in texts.join(" ").replace('`', "\"").split('\\') {
        let line = text::printable(&text::single_spaced(line));
        match paragraphs.last_mut() {
            _ if line.is_empty() => {}
            Some(last) if is_open && line.starts_with(char::is_lowercase) => {
                *last += &format!(" {line}")
            }
            _ => paragraphs.push(line.strip_prefix("- ").unwrap_or(&line).into()),
        }
        is_open = !line.is_empty();
    }
    Ok(paragraphs)
}

/// The first sentence of a description, if it is short enough for a list of games.
pub fn gist(paragraphs: &[String]) -> Option<String> {
    let first = paragraphs.first()?;
    let end = first.find(". ").map_or(first.len(), |stop| stop + 1);
    (end < 240 && first[..end].ends_with(['.', '!'])).then(|| first[..end].into())
}

pub fn sheet(rules: &Rules, pieces: &[&Form]) -> Result<Sheet, Fault> {
    let piece = |(form, name): (&&Form, &str)| {
        let mut said = paragraphs(form.part("description"))?;
        said.retain(|paragraph| paragraph != name);
        let said = if said.is_empty() { paragraphs(form.part("help"))? } else { said };
        Ok(said.into_iter().filter(|paragraph| paragraph != name).map(Item::new).collect())
    };
    let players = &rules.players;
    let order =
        |turns: &[Turn]| some(turns.iter().map(|turn| turn_words(rules, turn)).collect(), "then");
    let (opening, round) = players.turns.split_at(players.repeat);
    let mut turn: Vec<String> = (!opening.is_empty())
        .then(|| format!("at first, {}", order(opening)))
        .into_iter()
        .collect();
    turn.push(format!("each round, {}", order(round)));
    let priorities =
        rules.priorities.iter().map(|&it| rules.move_types.name(it).to_owned()).collect::<Vec<_>>();
    turn.extend((!priorities.is_empty()).then(|| {
        format!(
            "a move must be of the first of these types that has one: {}",
            some(priorities, "then")
        )
    }));
    turn.extend(rules.options.in_force().into_iter().map(|(_, words)| words.into()));
    let draws = [
        "if the player to move has no move, the game is drawn",
        "if a position occurs three times, the game is drawn",
    ];
    let draws = draws.into_iter().take(rules.usual_draws()).map(String::from);
    Ok(Sheet {
        board: vec![Item::new(format!("it has {}", counted(rules.sites(), "position")))],
        pieces: pieces.iter().zip(rules.kinds.iter()).map(piece).collect::<Result<_, Fault>>()?,
        turn: turn.iter().map(|words| Item::new(text::printable(words))).collect(),
        ends: rules
            .goals
            .iter()
            .map(|goal| goal_words(rules, goal))
            .chain(draws)
            .map(|words| sentence(&text::printable(&words)))
            .collect(),
        ..Sheet::default()
    })
}

fn some(items: Vec<String>, word: &str) -> String {
    let items = crate::text::abridged(items, MOST_LISTED);
    if word == "then" { items.join(", then ") } else { listed(items, word) }
}

fn turn_words(rules: &Rules, turn: &Turn) -> String {
    let players = &rules.players;
    let at_random = if players.is_seat(turn.chooser) { "" } else { " at random" };
    let whose = if turn.side == turn.chooser {
        String::new()
    } else {
        format!(" for {}", players.name(turn.side))
    };
    let how =
        turn.move_type.map(|it| format!(" ({})", rules.move_types.name(it))).unwrap_or_default();
    format!("{} moves{at_random}{whose}{how}", players.name(turn.chooser))
}

fn goal_words(rules: &Rules, goal: &Goal) -> String {
    let who =
        some(goal.players.iter().map(|&player| rules.players.name(player).into()).collect(), "or");
    let result = match goal.verdict {
        // Among several seats, nobody gains by what befalls a random or neutral player.
        Verdict::Win | Verdict::Loss
            if rules.players.seats > 1
                && !goal.players.iter().any(|&it| rules.players.is_seat(it)) =>
        {
            "the game is drawn"
        }
        Verdict::Win => "that player wins",
        Verdict::Loss => "that player loses",
        Verdict::Draw => "the game is drawn",
        Verdict::Count => "the player with most pieces wins",
    };
    format!("if {who} {}, {result}", predicate(rules, &goal.condition))
}

/// What is so of a player for whom the condition holds, to follow a name.
pub fn predicate(rules: &Rules, condition: &Condition) -> String {
    let name = |kind: &Kind| rules.kinds.name(*kind).to_owned();
    let parts = |parts: &[Condition], word| {
        some(parts.iter().map(|part| predicate(rules, part)).collect(), word)
    };
    match condition {
        Condition::All(all) => parts(all, "and"),
        Condition::Any(any) => parts(any, "or"),
        Condition::Not(inner) => format!("is not one who {}", predicate(rules, inner)),
        Condition::Stalemated => "has no move".into(),
        Condition::Repetition => "makes a position occur for the third time".into(),
        Condition::Captured(kinds) => {
            format!("loses {}", indefinite(&some(kinds.iter().map(name).collect(), "or")))
        }
        Condition::Checkmated(_) => "is checkmated".into(),
        Condition::Count { count, whose, kinds } => {
            let noun = |name: String| if *count == 1 { name } else { plural(&name) };
            let what = if kinds.is_empty() {
                noun("piece".into())
            } else {
                some(kinds.iter().map(name).map(noun).collect(), "and")
            };
            let number = if *count == 0 {
                "no".into()
            } else {
                format!("exactly {}", english::number(*count as i32))
            };
            if *whose == Whose::Own {
                format!("has {number} {what}")
            } else {
                format!("sees {number} {what} in the whole game")
            }
        }
        Condition::Absolute { occupants, areas } => {
            let area = |area: &Area| match *area {
                Area::Site(site) => format!("on {}", rules.board.sites.name(site)),
                Area::Zone(zone) => format!("in the zone {}", rules.board.zones.name(zone)),
            };
            let occupants = some(occupants.iter().map(|it| occupant(rules, it)).collect(), "or");
            format!("has {occupants} {}", some(areas.iter().map(area).collect(), "and"))
        }
        Condition::Relative(chain) => {
            let directions = &rules.board.directions;
            let step = |&direction: &u16| match direction.checked_sub(directions.len() as u16) {
                Some(opposite) => format!(" against {}", directions.name(opposite)),
                None => format!(" {}", directions.name(direction)),
            };
            let link =
                |(way, it): &(Vec<u16>, Occupant)| match way.iter().map(step).collect::<String>() {
                    way if way.is_empty() => occupant(rules, it),
                    way => format!("{}{way} of that", occupant(rules, it)),
                };
            format!("has {}", some(chain.iter().map(link).collect(), "and"))
        }
    }
}

fn occupant(rules: &Rules, occupant: &Occupant) -> String {
    let name = rules.kinds.name(occupant.kind);
    let piece = match occupant.whose {
        Whose::Own => indefinite(name),
        Whose::Opponent => format!("an enemy {name}"),
        Whose::Anyone => format!("anyone's {name}"),
    };
    if occupant.is_negated { format!("anything but {piece}") } else { piece }
}
