//! Writes a game in the standard's export format.

use std::path::Path;

use super::notes::{NotedMove, Notes};
use super::tags::{self, COMPUTER, FEN, FINGERPRINT, OPTION, RESULT, RULE_FILE, SET_UP};
use super::tags::{GAME_TYPE, UNFINISHED, VARIANT};
use super::tokens::{as_move, as_result, numeric, quoted};
use super::variants::{self, GAME_TYPES, Variant};
use crate::decision::Judging;
use crate::game::Origin;
use crate::{Error, Game, Move, Notation, Position, Record};

/// The tags that every game starts with, before its result.
const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];
const LINE_WIDTH: usize = 79;

/// The text of a game whose file is to be in `folder`. Its main line is that of `notes`, which start
/// where `record` does. Its moves are in `notation`, which should be algebraic or numbered.
pub fn write(
    record: &Record,
    notes: &Notes,
    notation: Notation,
    folder: &Path,
) -> Result<String, Error> {
    let first = variants::told(&record.position)[0];
    let (mut words, last) = words(first, notes, notation, numeric)?;
    let given = notes.tag(RESULT).and_then(as_result).filter(|&given| given != UNFINISHED);
    let result = given.unwrap_or(tags::result(&last)?);
    words.push(result.into());

    let computers = record.computer.clone().unwrap_or_default();
    let players = first.game().players();
    let is_computer =
        |player: usize| computers.iter().any(|it| players.get(player) == Some(&&**it));
    let usual = |name: &str| match name {
        "Date" => "????.??.??".into(),
        "White" | "Black" if is_computer(usize::from(name == "Black")) => "Gambol".into(),
        _ => "?".into(),
    };
    let roster =
        ROSTER.map(|name| (name.into(), notes.tag(name).map_or(usual(name), String::from)));
    let mut all: Vec<(String, String)> = roster.into();
    all.push((RESULT.into(), result.into()));
    all.extend(rule_tags(first.game(), notes, folder)?);
    if !variants::is_usual_start(first) {
        all.extend([(SET_UP.into(), "1".into()), (FEN.into(), fen(first, notation))]);
    }
    for (player, name) in players.iter().enumerate().filter(|&(player, _)| is_computer(player)) {
        let level = record.levels.get(*name).map_or("best".into(), usize::to_string);
        all.push((format!("{COMPUTER}{}", player + 1), level));
    }
    for (name, value) in &notes.tags {
        if !all.iter().any(|tag| tag.0.eq_ignore_ascii_case(name)) {
            all.push((name.clone(), value.clone()));
        }
    }
    let tags: String =
        all.iter().map(|(name, value)| format!("[{name} {}]\n", quoted(value))).collect();
    Ok(format!("{tags}\n{}\n\n", filled(&words)))
}

/// The moves that led to `position` with all their notes, for people.
pub fn movetext(position: &Position, notes: &Notes, notation: Notation) -> Result<String, Error> {
    let notes = notes.leading_to(position);
    let (mut words, _) = words(variants::told(position)[0], &notes, notation, str::to_owned)?;
    words.extend(notes.tag(RESULT).filter(|&result| result != UNFINISHED).map(String::from));
    Ok(filled(&words))
}

impl Notes {
    /// The same, with the play that led to `position` as their main line.
    pub fn leading_to(&self, position: &Position) -> Notes {
        let line = variants::told(position).into_iter().skip(1).filter_map(Position::last_move);
        let mut notes = self.clone();
        notes.follow(&line.map(Move::text).collect::<Vec<_>>());
        notes
    }
}

fn rule_tags(game: &Game, notes: &Notes, folder: &Path) -> Result<Vec<(String, String)>, Error> {
    let mut tags: Vec<(String, String)> = match game.origin() {
        Origin::BuiltIn(name) => {
            let kept = notes.tag(VARIANT).filter(|it| variants::builtin_named(it) == Some(name));
            let usual = Variant::of(name).map_or(*name, |variant| variant.tags[0]);
            let is_needed = *name != "chess" || notes.tag(VARIANT).is_some();
            is_needed.then(|| (VARIANT.into(), kept.unwrap_or(usual).into())).into_iter().collect()
        }
        Origin::File(path) => vec![
            (VARIANT.into(), path.file_stem().unwrap_or_default().to_string_lossy().into()),
            (RULE_FILE.into(), game.file_system().relative(path, folder)),
            (FINGERPRINT.into(), game.fingerprint()),
        ],
        Origin::Text => return Err(Record::unstored_rules()),
    };
    let game_type = GAME_TYPES.iter().find(|it| *game.origin() == Origin::BuiltIn(it.1));
    tags.extend(
        game_type.map(|it| (GAME_TYPE.into(), notes.tag(GAME_TYPE).unwrap_or(it.0).into())),
    );
    for ((name, value), number) in game.settings().zip(1..) {
        tags.push((format!("{OPTION}{number}"), format!("{name}={value}")));
    }
    Ok(tags)
}

/// As other programs read it, unless that would leave something out.
fn fen(position: &Position, notation: Notation) -> String {
    let standard = position.write_as(notation);
    let is_whole = position.game().position(&standard).is_ok_and(|read| read == *position);
    if is_whole { standard } else { position.to_string() }
}

/// What is still to be written.
enum Task {
    /// The moves after a node, at its position.
    Sequel(usize, Position),
    /// A move that takes the place of another, at the position before it, and those after it.
    Variation(usize, Position),
    Close,
}

/// The words of the movetext, and the position at the end of its main line.
fn words(
    first: &Position,
    notes: &Notes,
    notation: Notation,
    glyph: fn(&str) -> String,
) -> Result<(Vec<String>, Position), Error> {
    let comments = |comments: &[String]| comments.iter().map(|it| comment(it)).collect::<Vec<_>>();
    let (mut words, mut last) = (comments(&notes.nodes[0].after), first.clone());
    // The number that was last written, if nothing but moves has come since.
    let (mut tasks, mut numbered, mut depth) = (vec![Task::Sequel(0, first.clone())], None, 0);
    while let Some(task) = tasks.pop() {
        let (place, others, position) = match task {
            Task::Sequel(node, position) => match notes.nodes[node].children.split_first() {
                Some((&next, others)) => (next, others, position),
                None => continue,
            },
            Task::Variation(node, position) => {
                words.push("(".into());
                tasks.push(Task::Close);
                (numbered, depth) = (None, depth + 1);
                (node, &[][..], position)
            }
            Task::Close => {
                words.push(")".into());
                (numbered, depth) = (None, depth - 1);
                continue;
            }
        };
        let NotedMove { text, before, glyphs, after, .. } = &notes.nodes[place];
        let Some(chosen) = position.move_spelt(text, Judging::TIMELESS)? else {
            words.push(comment(&format!("no longer legal: {}", unplayable(notes, place))));
            continue;
        };
        words.extend(comments(before));
        let (number, mut written) =
            (position.move_number(), position.write_move(&chosen, notation)?);
        written = as_move(written);
        if numbered != Some(number) || !before.is_empty() {
            written =
                format!("{number}{} {written}", if position.mover() == 0 { "." } else { "..." });
        }
        words.push(written);
        words.extend(glyphs.iter().map(|it| glyph(it)).chain(comments(after)));
        numbered = after.is_empty().then_some(number);
        let next = position.play(&chosen)?;
        if depth == 0 {
            last = next.clone();
        }
        tasks.push(Task::Sequel(place, next));
        tasks.extend(others.iter().rev().map(|&other| Task::Variation(other, position.clone())));
    }
    Ok((words, last))
}

/// The moves and comments from a node on, when the rules have changed under them.
fn unplayable(notes: &Notes, place: usize) -> String {
    let (mut waiting, mut words) = (vec![place], Vec::new());
    while let Some(node) = waiting.pop().map(|place| &notes.nodes[place]) {
        words.extend(node.before.iter().chain([&node.text]).chain(&node.after).cloned());
        waiting.extend(node.children.iter().rev());
    }
    words.join(" ")
}

fn comment(text: &str) -> String {
    match text.contains('}') {
        true => format!("; {}\n", text.replace('\n', " ")),
        false => format!("{{ {text} }}"),
    }
}

/// A comment is never broken, since it may hold a command such as `[%clk 0:05:00]`.
fn filled(words: &[String]) -> String {
    let (mut text, mut width) = (String::new(), 0);
    for word in words {
        let length = |line: Option<&str>| line.map_or(0, |line| line.chars().count());
        if width > 0 {
            let fits = width + 1 + length(word.lines().next()) <= LINE_WIDTH;
            text.push(if fits { ' ' } else { '\n' });
            width = if fits { width + 1 } else { 0 };
        }
        text += word;
        width = length(word.rsplit('\n').next()) + if word.contains('\n') { 0 } else { width };
    }
    text
}
