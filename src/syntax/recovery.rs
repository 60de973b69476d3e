//! Says why a line could not be read, by showing how such a line is written.

use super::tree::{Node, Reader, Rule, outside_text};
use crate::diagnostic::{Fault, Hint, Problem, Span};
use crate::{limits, text};

/// The word that starts each kind of line, and an example of it.
type Forms = &'static [(&'static str, &'static str)];

const END_RULE: &str = "`White wins when no King of Black` or `draw when repeated 3 times`";

const STATEMENTS: Forms = &[
    ("game", "`game \"My Game\"`"),
    ("author", "`author \"A. Name\"`"),
    ("about", "`about \"One line on the game.\"`"),
    ("credit", "`credit \"Traditional.\"`"),
    ("rule", "`rule \"A rule in plain words.\"`"),
    ("art", "`art Fox fox` or `art Fox \"fox.svg\"`, on a line of its own"),
    ("glyph", "`glyph King \"K\"`, on a line of its own"),
    ("colour", "`colour Fox orange` or `colour Fox \"#e2803a\"`"),
    ("color", "`color Fox orange` or `color Fox \"#e2803a\"`"),
    ("extends", "`extends \"base.game\"`"),
    ("use", "`use \"shared.game\"`"),
    ("family", "`family \"Races\"`"),
    ("hide", "`hide passes`"),
    (
        "prefer",
        "`prefer more count(own in centre)` or `prefer less distance(own King, far rank) worth 20`",
    ),
    ("drop", "`drop RULE-NAME`"),
    ("option", "`option size = 8`"),
    ("board", "`board 8x8`, `board 8x8 dark` or `board size x size`"),
    ("lines", "`lines W` or `lines F on dark`"),
    ("line", "`line a1 d1 g1, a1 a4 a7`"),
    ("point", "`point north at 0, 2.5`"),
    ("players", "`players White, Black`"),
    ("zone", "`zone centre = d4-e5`"),
    ("zones", "`zones boxes = tiles 3x3` or `zones wings = file a, file h`"),
    ("track", "`track way = a1-f1 f2-a2 a1` or `track way of White = a1-h1`"),
    ("define", "`define goal = far rank` or `define slide { move Rook }`"),
    (
        "counter",
        "`counter passes = 0`, `counter score for each player` or `counter seeds for each square = 4`",
    ),
    ("die", "`die pips = 1 to 6` or `die spinner = 3 of 1, 2 of 2, 3`"),
    ("dice", "`2 dice pips = 1 to 6`"),
    ("bag", "`bag tiles = 10 of Red, 5 of Blue`"),
    ("capture", "`capture only when strength(captor) >= strength(victim)`"),
    ("clock", "`clock quiet = turns since capture or Pawn move`"),
    ("phases", "`phases opening, battle`"),
    ("piece", "`piece Knight { symbol N; moves N }`"),
    ("setup", "`setup White { Pawn on rank 2 }` or `setup Black mirrors White`"),
    (
        "turn",
        "`turn { place Stone }`, `turn of White { move }` or `turn order White, Black, Black`",
    ),
    ("shuffle", "`shuffle number start`"),
    ("after", "`after each turn { add 1 to score }`"),
    ("must", "`must capture` or `must capture most`"),
    ("captured", "`captured pieces go to captor` or `captured pieces go to owner`"),
    ("stuck", "`stuck players pass`"),
    ("only", "`only attacks give check`"),
    ("draw", END_RULE),
    ("next", "`next player loses when stuck`"),
    ("last", "`last player wins when line(own, 4)`"),
    ("each", "`each player wins when any own in far rank`"),
    ("most", "`most count(own) wins when everyone is stuck`"),
    ("fewest", "`fewest count(own) wins when everyone is stuck`"),
    ("adjudicate", "`adjudicate draw when quiet >= 100`"),
];

const CLAUSES: Forms = &[
    ("symbol", "`symbol N`"),
    ("size", "`size 2x2`"),
    ("shape", "`shape a1 b1 a2 a3`"),
    ("turns", "`turns`"),
    ("flips", "`flips`"),
    ("royal", "`royal`"),
    ("moves", "`moves fmW fcF` or `moves W to palace`"),
    ("chains", "`chains cafmF`"),
    ("may", "`may become Queen on far rank` or `may chain pafmW`"),
    ("castles", "`castles 2 squares with Rook` or `castles to file g with Rook to file f`"),
    ("capturable", "`capturable when all self in attacked by enemy`"),
    ("never", "`never capturable`"),
    ("becomes", "`becomes Queen or Rook on far rank`"),
    ("drops", "`drops on board except far rank`"),
    ("lies", "`lies on edges` or `lies on 2 edges`"),
    ("returns", "`returns as Pawn`"),
];

const STEPS: Forms = &[
    ("move", "`move`, `move Rook` or `move Rook by W to centre`"),
    ("place", "`place Stone` or `place Stone on rank 1`"),
    ("drop", "`drop Pawn on rank 2`"),
    ("capture", "`capture enemy in beside(self)` or `capture one of enemy`"),
    ("remove", "`remove own on far rank` or `remove one of own`"),
    ("flip", "`flip enemy in beside(self)`"),
    ("change", "`change own Pawn to Queen`"),
    ("become", "`become Queen or Rook`"),
    ("fill", "`fill origin with neutral Wall`"),
    ("put", "`put (own King) on origin`"),
    ("choose", "`choose target in empty`"),
    ("pick", "`pick man in own`"),
    ("push", "`push own along fW`"),
    ("rotate", "`rotate a1-c3 clockwise`"),
    ("roll", "`roll pips`"),
    ("draw", "`draw tile from tiles`"),
    ("lift", "`lift own King to empty`"),
    ("for", "`for each pit in rank 1 { add 1 to score }`"),
    ("let", "`let group = flood(self, own)`"),
    ("require", "`require any captured`"),
    ("maximise", "`maximise count(captured)`"),
    ("add", "`add 1 to score`"),
    ("subtract", "`subtract 1 from score`"),
    ("set", "`set score to 0`"),
    ("say", "`say swap`"),
    ("ask", "`ask \"Which pit do you sow from?\"`"),
    ("begin", "`begin battle`"),
    ("go", "`go again`"),
    ("next", "`next player is White`"),
    ("pass", "`pass`"),
    ("if", "`if any captured { go again } else { pass }`"),
    ("either", "`either move or pass`"),
    ("optionally", "`optionally move Coin`"),
    ("repeat", "`repeat 2 times { move }` or `repeat up to 4 times { move }`"),
    ("while", "`while any own on far rank { remove one of own }`"),
];

/// What people write from habit, in lower case, and how the language says it.
const HABITS: Forms = &[
    ("art", "art is named outside the piece, as in `art Fox \"fox.svg\"`"),
    ("image", "art is named outside the piece, as in `art Fox \"fox.svg\"`"),
    ("glyph", "a glyph is named outside the piece, as in `glyph King \"K\"`"),
    ("captures", "a move that only captures has `c` before it, as in `moves cF`"),
    ("if", "a condition follows `when`"),
    ("is", "numbers are compared with `=`, `<` and `>`"),
    ("after", "count turns with `clock elapsed = turns`, and then write `when elapsed >= 50`"),
    ("rank", "a rank is written `rank 8`, `far rank` or `near rank`"),
];

const COMMENTS: [&str; 2] = ["//", "/*"];

const ENTRY: &str = "`Pawn on a2-h2`, `King anywhere on rank 1` or `9 Stone in hand`";

pub fn step_words() -> impl Iterator<Item = &'static str> {
    STEPS.iter().map(|&(word, _)| word)
}

pub fn step_example(word: &str) -> Option<String> {
    STEPS
        .iter()
        .find(|(known, _)| *known == word)
        .map(|(_, example)| format!("write it like {example}"))
}

impl Reader<'_> {
    pub fn explain(&self, broken: &Node) -> Fault {
        if self.parsed.faults.len() > limits::MESSAGES {
            return Problem::Unfinished.at(broken.span);
        }
        let (rule, forms, place) = match broken.rule {
            Rule::broken_statement => (Rule::lone_statement, STATEMENTS, "a statement"),
            Rule::broken_clause => (Rule::lone_clause, CLAUSES, "a line of a piece"),
            Rule::broken_step => (Rule::lone_step, STEPS, "a step of a turn"),
            _ => (Rule::lone_entry, &[][..], ""),
        };
        let written = self.text(broken);
        let stuck_at = self.failure(rule, broken.span.range().start);
        // After an expression, the first `/` of a comment reads as a division.
        let comment = outside_text(written.lines().next().unwrap_or_default())
            .find(|&(at, _)| COMMENTS.iter().any(|opening| written[at..].starts_with(opening)));
        if let Some((at, _)) = comment {
            let problem = Problem::Unexpected(written[at..at + 2].into());
            return problem.at(broken.span.part(at..at + 2)).hint(comment_hint(&written[at..]));
        }
        if let Some(fault) =
            unclosed(self.source, broken.span, stuck_at - broken.span.range().start)
        {
            return fault;
        }
        let first = leading_word(written);
        let words: Vec<String> = written.split_whitespace().map(text::fold).collect();
        let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let known = forms.iter().find(|(word, _)| first.eq_ignore_ascii_case(word));
        let example = match (broken.rule, known) {
            (Rule::broken_entry, _) => ENTRY,
            (_, Some(&(_, example))) => example,
            (Rule::broken_statement, _) if has_any(&["win", "wins", "lose", "loses", "when"]) => {
                END_RULE
            }
            (Rule::broken_step, _) if written[first.len()..].starts_with('(') => {
                "`raid(Rook, 2)`, with a value between each two commas"
            }
            _ => {
                let words = || forms.iter().map(|&(word, _)| word);
                // `move` for `moves` is a slip, although both are words of the language.
                let is_cut_short = words().any(|word| word.starts_with(&text::fold(first)));
                let hint = habit(written)
                    .or_else(|| belongs_elsewhere(first).filter(|_| !is_cut_short).map(Hint::from))
                    .or_else(|| Hint::slip(first, words()));
                return Problem::UnknownStart { word: text::excerpt(first), place }
                    .at(broken.span.part(0..first.len()))
                    .hint(hint.unwrap_or_else(|| {
                        format!("start with {}", text::listed(words(), "or")).into()
                    }));
            }
        };
        let found = leading_word(&self.source[stuck_at..]);
        let is_sentence = |word: &String| ["because", "saying"].contains(&word.as_str());
        let mut after_test = words.iter().skip_while(|word| *word != "when").skip(2);
        if example == END_RULE
            && (after_test.any(is_sentence)
                || text::closest(found, ["because", "saying"]).is_some())
        {
            let hint = "a rule's own words follow it in double quotes, as in `because \"the towers fell\"`";
            return self.unexpected(stuck_at).hint(hint);
        }
        let usual = ["when", "wins", "loses", "anywhere", "times", "player", "dark", "except"];
        // `then` is a letter away from `when`, but is meant as it is.
        let is_usual = usual.iter().chain(&["then"]).any(|word| found.eq_ignore_ascii_case(word));
        // A word that starts a line of its own is no slip, unless that line has only just begun.
        let follows = stuck_at > broken.span.range().start + first.len();
        let fault = self.unexpected(stuck_at);
        if follows && habit(found).is_none() && starts_a_line(found, forms) {
            let start = broken.span.range().start;
            return missing_semicolon(fault, found, &self.source[start..stuck_at]);
        }
        let hint = (Hint::slip(found, usual).filter(|_| !is_usual))
            .or_else(|| habit(&self.source[stuck_at..]))
            .unwrap_or_else(|| format!("write it like {example}").into());
        let is_condition = found.eq_ignore_ascii_case("if") && broken.rule != Rule::broken_step;
        fault.hint(if is_condition { hint.writing("when") } else { hint })
    }

    pub fn unexpected(&self, at: usize) -> Fault {
        let rest = &self.source[at..];
        if rest.is_empty() || rest.starts_with(['\n', ';', '}', '#']) {
            let end = self.source[..at].trim_end().len();
            return Problem::Unfinished.at(Span::new(self.file, end..end));
        }
        let found = leading_word(rest);
        Problem::Unexpected(text::excerpt(found)).at(Span::new(self.file, at..at + found.len()))
    }
}

fn habit(text: &str) -> Option<Hint> {
    let word = leading_word(text);
    let known = HABITS.iter().find(|(habit, _)| word.eq_ignore_ascii_case(habit));
    known.map(|&(_, hint)| Hint::from(hint))
}

fn starts_a_line(word: &str, forms: Forms) -> bool {
    forms.iter().any(|(known, _)| word.eq_ignore_ascii_case(known))
}

/// For a fault at `word`, which comes after the text `before`.
fn missing_semicolon(fault: Fault, word: &str, before: &str) -> Fault {
    let (at, space) = (fault.span(), before.len() - before.trim_end_matches([' ', '\t']).len());
    let gap = Span { start: at.start - space as u32, end: at.start, ..at };
    let hint = format!("a `;` or a new line is missing before `{word}`");
    fault.hint(hint).fix("Add `;`", [(gap, "; ".into())])
}

/// For a text that starts with another language's comment. What follows a `*/` is no comment.
fn comment_hint(comment: &str) -> Hint {
    let hint = Hint::from("a comment starts with `#`");
    let line = comment.lines().next().unwrap_or_default().trim_end();
    let is_whole_line = line.starts_with("//") || line.find("*/") == Some(line.len() - 2);
    if is_whole_line { hint.writing("#") } else { hint }
}

/// A move runs to the end of its line, and so takes in whatever should have stood apart from it.
pub fn swallowed(source: &str, span: Span) -> Option<Fault> {
    let written = &source[span.range()];
    let starts =
        written.match_indices([' ', '\t', '/']).map(|(at, sign)| at + usize::from(sign != "/"));
    starts.into_iter().find_map(|at| {
        let rest = &written[at..];
        let fault =
            |found: &str| Problem::Unexpected(found.into()).at(span.part(at..at + found.len()));
        if let Some(opening) = COMMENTS.into_iter().find(|opening| rest.starts_with(opening)) {
            return Some(fault(opening).hint(comment_hint(rest)));
        }
        let word = leading_word(rest);
        let line = source[span.range().start + at..].lines().next().unwrap_or_default();
        // With no block after it, an `if` is meant as a condition.
        if word.eq_ignore_ascii_case("if") && !outside_text(line).any(|(_, sign)| sign == '{') {
            return Some(fault(word).hint(habit(word)?.writing("when")));
        }
        (starts_a_line(word, CLAUSES) || starts_a_line(word, STEPS))
            .then(|| missing_semicolon(fault(word), word, &written[..at]))
    })
}

fn belongs_elsewhere(word: &str) -> Option<String> {
    let homes = [
        (CLAUSES, "inside `piece NAME { … }`"),
        (STATEMENTS, "outside all braces"),
        (STEPS, "inside `turn { … }`"),
    ];
    let (_, home) = homes.iter().find(|(forms, _)| starts_a_line(word, forms))?;
    Some(format!("`{word}` belongs {home}"))
}

/// The word that `text` starts with, or else its first character.
fn leading_word(text: &str) -> &str {
    let length = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let first = text.chars().next().map_or(0, char::len_utf8);
    &text[..length.unwrap_or(text.len()).max(first)]
}

/// A quotation mark or bracket on the first line that nothing closes. Reading got as far as `stuck_at`.
fn unclosed(source: &str, span: Span, stuck_at: usize) -> Option<Fault> {
    let line = source[span.range()].lines().next()?;
    let is_whole_line = source[span.range().start..].lines().next() == Some(line);
    let after = |length: usize| {
        let end = line.get(..length).unwrap_or(line).trim_end().len();
        span.part(end..end)
    };
    let mut open = Vec::new();
    for (at, letter) in outside_text(line) {
        match letter {
            '(' => open.push(at),
            ')' => drop(open.pop()),
            '"' | '“' | '”' => {
                let fault = Problem::Unclosed('"').at(span.part(at..at + letter.len_utf8()));
                let hint = "close it on the same line; further quoted lines may follow";
                // A `#` or a `;` in the text has cut the line short, so its end is not known.
                let edit = is_whole_line.then(|| (after(line.len()), "\"".into()));
                return Some(fault.hint(hint).fix("Add `\"`", edit));
            }
            _ => {}
        }
    }
    let at = open.pop().filter(|_| !line.trim_end().ends_with([',', '(']))?;
    let fault = Problem::Unclosed('(').at(span.part(at..at + 1));
    let edit = (stuck_at > at + 1).then(|| (after(stuck_at), ")".into()));
    Some(fault.hint("add `)` where it should end").fix("Add `)`", edit))
}
