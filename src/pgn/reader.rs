//! Plays through one game of a file, with its variations.

use std::ops::Range;

use super::collection::{Collection, Entry};
use super::notes::Notes;
use super::rules::Whereabouts;
use super::tags::{self, COMPUTER, FEN, FINGERPRINT, RESULT, UNFINISHED};
use super::tokens::{Token, as_result, sign, tokens};
use crate::english::capitalised;
use crate::game::document::Document;
use crate::text::{counted, excerpt};
use crate::{Diagnostic, Error, Notation, Position, Record, limits};

pub struct Reading {
    /// Of the main line, as far as it is legal.
    pub record: Record,
    pub notes: Notes,
    /// One for each thing that is doubtful or left out.
    pub notices: Vec<Diagnostic>,
}

/// The main line or a variation, as far as it has been read.
struct Line {
    position: Position,
    /// The places in the notes of its last move, and of the one before.
    node: usize,
    parent: usize,
    has_moves: bool,
    /// One of its moves was illegal, so the rest mean nothing.
    is_cut: bool,
    /// Comments that wait for the move that they lead up to.
    leading: Vec<String>,
    /// A variation has come since its last move.
    is_interrupted: bool,
    opening: Range<usize>,
}

struct Reader<'a> {
    document: &'a Document,
    notes: Notes,
    notices: Vec<Diagnostic>,
    line: Line,
    /// The lines that the present one is a variation of.
    outer: Vec<Line>,
    /// How far the main line's written move numbers are ahead of its position's.
    numbering: Option<i64>,
    result: Option<(&'static str, Range<usize>)>,
    /// Letter case tells nothing in this game, so `bb5` may be a bishop's move and `BXC6` a pawn's.
    is_one_case: bool,
}

impl Collection {
    /// `number` is counted from 1.
    pub fn open(&self, number: usize, place: &Whereabouts) -> Result<Reading, Error> {
        let entry = self.entry(number)?;
        let mut reader = Reader {
            document: &self.document,
            notes: Notes::default(),
            notices: Vec::new(),
            line: Line::new(self.start(entry, place)?, 0, 0..0),
            outer: Vec::new(),
            numbering: None,
            result: None,
            is_one_case: !(entry.has_capitals && entry.has_small_letters),
        };
        reader.read_tags(entry);
        let (first, mut in_prose) = (entry.tags.first().map_or(0, |tag| tag.span.start), false);
        for (token, span) in tokens(self.document.whole(), entry.span.clone()) {
            let is_outside = span.start < first || reader.result.is_some();
            let is_prose = is_outside && !matches!(token, Token::Comment(_) | Token::BrokenTag);
            if !is_prose {
                reader.read(token, span)?;
            } else if !in_prose {
                reader.notice(span, "this text is no part of a game", "it is left out");
            }
            in_prose = is_prose;
        }
        reader.finish(entry)?;
        let Reader { line, notes, notices, .. } = reader;
        Ok(Reading { record: seated(line.position, entry), notes, notices })
    }
}

/// People have every side that the tags do not give to the computer.
fn seated(position: Position, entry: &Entry) -> Record {
    let mut record = Record::new(position.clone());
    let mut computer = Vec::new();
    for (name, seat) in position.game().players().into_iter().zip(1..) {
        let Some(tag) = entry.tag(&format!("{COMPUTER}{seat}")) else { continue };
        let level = tag.value.parse().ok();
        record.levels.extend(level.map(|level| (name.into(), level)));
        computer.push(name.into());
    }
    record.computer = Some(computer);
    record
}

impl Line {
    fn new(position: Position, node: usize, opening: Range<usize>) -> Self {
        let (has_moves, is_cut, is_interrupted, leading) = Default::default();
        Line { position, node, parent: node, has_moves, is_cut, leading, is_interrupted, opening }
    }
}

impl Reader<'_> {
    fn notice(&mut self, span: Range<usize>, message: &str, remedy: &str) {
        let (message, remedy) = match self.notices.len() {
            ..limits::MESSAGES => (message, remedy),
            limits::MESSAGES => ("there are more faults from here on", "they are not listed"),
            _ => return,
        };
        self.notices.push(self.document.diagnostic(span, message.into(), None).into_notice(remedy));
    }

    fn read_tags(&mut self, entry: &Entry) {
        let start = self.line.position.clone();
        for tag in &entry.tags {
            let is = |name: &str| tag.name.eq_ignore_ascii_case(name);
            if entry.tag(&tag.name).is_some_and(|first| first.value != tag.value) {
                let message = format!("the game has the tag `{}` already", excerpt(&tag.name));
                self.notice(tag.span.clone(), &message, "the first is kept");
            } else if is(FEN) {
                for warning in start.warnings() {
                    self.notice(
                        tag.span.clone(),
                        &warning.message(),
                        warning.hint().unwrap_or_default(),
                    );
                }
            } else if is(FINGERPRINT)
                && !tag.value.eq_ignore_ascii_case(&start.game().fingerprint())
            {
                let title = start.game().title();
                let message =
                    format!("the rules of {title} have changed since this game was saved");
                let remedy = "it is played under the new rules, as far as its moves are legal";
                self.notice(tag.span.clone(), &message, remedy);
            } else if !tags::is_derived(&tag.name) {
                self.notes.set_tag(&tag.name, &tag.value);
            }
        }
    }

    fn read(&mut self, token: Token, span: Range<usize>) -> Result<(), Error> {
        match token {
            Token::Tag(..) => {}
            Token::BrokenTag => {
                let remedy = "it is left out; a tag is written like `[White \"Ann\"]`";
                self.notice(span, "this tag cannot be read", remedy)
            }
            Token::OpenComment => {
                let remedy = "all that follows it in this game is left out; close it with `}`";
                self.notice(span, "this comment is never closed", remedy)
            }
            Token::Open => self.open(span),
            Token::Close if self.outer.is_empty() => {
                self.notice(span, "this closes no variation", "it is passed over")
            }
            Token::Close => self.close(),
            Token::Result(result) if self.outer.is_empty() => self.result = Some((result, span)),
            _ if self.line.is_cut => {}
            Token::Result(result) => self.comment(result.into()),
            Token::Comment(comment) => self.comment(comment),
            Token::Glyph(glyph) if self.line.has_moves => {
                self.notes.nodes[self.line.node].glyphs.push(sign(glyph))
            }
            Token::Glyph(glyph) => self.comment(sign(glyph)),
            Token::Number(number) => self.check_number(number, span),
            Token::Move(text) => self.play(&text, span)?,
            Token::Stray => {
                let message =
                    format!("`{}` is no part of PGN", excerpt(self.document.text(span.clone())));
                self.notice(span, &message, "it is passed over")
            }
        }
        Ok(())
    }

    fn comment(&mut self, comment: String) {
        let line = &mut self.line;
        if line.is_interrupted || !line.has_moves && !self.outer.is_empty() {
            line.leading.push(comment);
        } else {
            self.notes.nodes[line.node].after.push(comment);
        }
    }

    fn open(&mut self, span: Range<usize>) {
        let line = &self.line;
        let earlier = line.position.undo().filter(|_| line.has_moves);
        let is_cut = line.is_cut || earlier.is_none();
        let start = earlier.unwrap_or_else(|| line.position.clone());
        let variation = Line { is_cut, ..Line::new(start, line.parent, span.clone()) };
        if is_cut && !line.is_cut {
            self.notice(span, "this variation has no move to take the place of", "it is left out");
        }
        self.outer.push(std::mem::replace(&mut self.line, variation));
    }

    fn close(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        let Line { leading, has_moves, node, .. } = std::mem::replace(&mut self.line, outer);
        self.notes.nodes[if has_moves { node } else { self.line.node }].after.extend(leading);
        self.line.is_interrupted |= has_moves;
    }

    /// A move that is missing could hand all the rest to the wrong side.
    fn check_number(&mut self, written: u32, span: Range<usize>) {
        if !self.outer.is_empty() || self.line.position.game().players().len() != 2 {
            return;
        }
        let ahead = i64::from(written) - i64::from(self.line.position.move_number());
        if let Some(before) = self.numbering.replace(ahead).filter(|&before| before != ahead) {
            let due = i64::from(written) - ahead + before;
            let message = format!("by the moves before it, this is move {due}");
            self.notice(span, &message, "a move may be missing; the number is passed over");
        }
    }

    fn play(&mut self, text: &str, span: Range<usize>) -> Result<(), Error> {
        let line = &mut self.line;
        // People play on past a draw that nobody claims, but past no other end.
        let outcome = line.position.outcome()?;
        let is_won = outcome.as_ref().is_some_and(|outcome| !outcome.is_draw());
        let before = if outcome.is_some() && !is_won {
            line.position.timeless()
        } else {
            line.position.clone()
        };
        let read = if is_won { Position::parse_move_as } else { Position::parse_recorded };
        let read = |text: &str| read(&before, text, Notation::Algebraic);
        let recased = |error| {
            let lower = text.to_lowercase();
            let others = [capitalised(&lower), lower].into_iter().filter(|_| self.is_one_case);
            others.map(|other| read(&other)).find(Result::is_ok).unwrap_or(Err(error))
        };
        match read(text).or_else(recased) {
            Ok(chosen) => {
                (line.parent, line.node) = (line.node, self.notes.add(line.node, chosen.text()));
                self.notes.nodes[line.node].before = std::mem::take(&mut line.leading);
                line.position = before.play(&chosen)?;
                (line.has_moves, line.is_interrupted) = (true, false);
            }
            Err(illegal @ Error::Move { .. }) => {
                line.is_cut = true;
                let remedy = match self.outer.is_empty() {
                    true => {
                        let played = counted(line.position.history().len(), "move");
                        format!("the rest is left out, and the game stands after {played}")
                    }
                    false => "the rest of this variation is left out".into(),
                };
                self.notice(span, &illegal.to_string(), &remedy);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn finish(&mut self, entry: &Entry) -> Result<(), Error> {
        if let Some(first) = self.outer.get(1).or(self.outer.first().map(|_| &self.line)) {
            let remedy = "all that follows it is taken to be part of it";
            self.notice(first.opening.clone(), "this variation is never closed", remedy);
        }
        while !self.outer.is_empty() {
            self.close();
        }
        self.notes.nodes[self.line.node].after.append(&mut self.line.leading);
        if self.line.is_cut {
            self.notes.set_tag(RESULT, UNFINISHED);
            return Ok(());
        }
        self.check_result(entry)
    }

    fn check_result(&mut self, entry: &Entry) -> Result<(), Error> {
        let tag = entry.known(RESULT);
        let tagged = tag.and_then(|tag| Some((as_result(&tag.value)?, tag.span.clone())));
        if let Some(tag) = tag.filter(|_| tagged.is_none()) {
            let message = format!("`{}` is not a result", excerpt(&tag.value));
            self.notice(tag.span.clone(), &message, "it is left out; write 1-0, 0-1, 1/2-1/2 or *");
        }
        let differ = |one, other| tags::in_single_points(one) != tags::in_single_points(other);
        let by_rules = tags::result(&self.line.position)?;
        match (self.result.clone(), &tagged) {
            (None, Some((result, span))) if by_rules == UNFINISHED => {
                let message = format!("the moves do not end with this result, {result}");
                self.notice(span.clone(), &message, "the file may have been cut short");
            }
            (Some((last, span)), Some((result, _)))
                if differ(last, result) && last != UNFINISHED =>
            {
                let message = format!("the game's tag gives another result, {result}");
                self.notice(span, &message, "the tag's is kept");
            }
            _ => {}
        }
        let Some((result, span)) = tagged.or(self.result.clone()) else { return Ok(()) };
        if ![result, by_rules].contains(&UNFINISHED) && differ(result, by_rules) {
            let message = format!("by the rules, the game has ended {by_rules}");
            self.notice(span, &message, "the file's result is kept among its tags");
        }
        self.notes.set_tag(RESULT, result);
        Ok(())
    }
}
