//! Answers an author's questions in the workshop, as `gambol eval` and `gambol why` do.

use std::ops::Range;

use serde::Deserialize;

use super::explain::Attempt;
use super::language::{Buffer, for_page};
use super::refusal::Refusal;
use super::replies::{Evaluated, Explained, Traced, Watch};
use super::session::{Replay, Session, square};
use super::{Reply, Service};
use crate::diagnostic::{Problem, Span};
use crate::english::sentence;
use crate::equipment::board::Board;
use crate::game::{Answer, Explanation, Viewpoint};
use crate::guide::Turn;
use crate::ruleset::trace::{Seen, Step, without_repeats};
use crate::{Error, Game, Notation};

#[derive(Deserialize)]
pub struct Selection {
    table: Session,
    range: (usize, usize),
    /// The square of the piece that is being looked at.
    piece: Option<String>,
    /// The move that gives a turn's names their values.
    question: Option<Question>,
}

/// None if what is selected is no expression.
pub fn evaluate(service: &Service, selection: Selection) -> Reply<Option<Evaluated>> {
    let Selection { table, range, piece, question } = selection;
    let (replay, buffer) = (table.replay(service)?, Buffer::new(service, &table.source)?);
    let position = replay.position();
    let Some(analysis) = buffer.analysis() else { return Ok(None) };
    let (game, offsets) = (position.game(), buffer.offsets());
    let (equipment, file) =
        (game.equipment(), &game.ruleset().sources().file(Span::default()).text);
    let piece = piece.map(|name| square(equipment, &name)).transpose()?;
    let span_of = |written: Range<usize>| {
        let text =
            file.get(analysis.tidy_offset(written.start)..analysis.tidy_offset(written.end))?;
        Some(Span::of_slice(file, text.trim()))
    };
    let selected = offsets.byte(range.0)..offsets.byte(range.1);
    let span = span_of(selected.clone())
        .ok_or_else(|| Refusal::invalid("that is no part of the rules"))?;
    let value = |seen: Seen, context| {
        Some(Evaluated::Value {
            watch: watch(&equipment.board, &without_repeats(&[seen])[0]),
            context,
        })
    };
    let error = match position.evaluate_at(span, Viewpoint { side: None, piece }) {
        Ok(Answer { seen, side }) => {
            return Ok(value(seen, side.map(|side| format!("for {}", game.players()[side]))));
        }
        Err(error) => error,
    };
    if let Some(question) = question {
        let subject = if let Question::Attempt(_) = question { "click" } else { "move" };
        let trace = explanation(&table, &replay, question)?.trace;
        // Where a name is given it is no expression, so a use stands in for it.
        let mentions = analysis.references(selected.start, &[], true);
        let mentions: Vec<_> = mentions.into_iter().filter_map(|it| span_of(it.range)).collect();
        let uses = mentions.iter().filter(|_| mentions.contains(&span));
        if let Some(seen) = [&span].into_iter().chain(uses).find_map(|&span| trace.find(span)) {
            return Ok(value(seen.clone(), Some(format!("as the last {subject} saw it"))));
        }
    }
    Ok(absence(error)?.map(Evaluated::Absence))
}

/// Why an expression has no value, unless it cannot even be read.
fn absence(error: Error) -> Result<Option<String>, Refusal> {
    let Some(first) = error.diagnostics().first() else { return Err(error.into()) };
    let is_unread = matches!(
        first.problem(),
        Problem::Unexpected(_) | Problem::Unfinished | Problem::Unclosed(_)
    );
    Ok((!is_unread).then(|| sentence(&first.message())))
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// About the steps that have been taken of this turn, and then a click if there was one.
    Attempt(Attempt),
    /// About one of the game's moves, counted from 0.
    Played(usize),
    Ending,
}

#[derive(Deserialize)]
pub struct Why {
    table: Session,
    question: Question,
}

pub fn why(service: &Service, Why { table, question }: Why) -> Reply<Explained> {
    let (replay, buffer) = (table.replay(service)?, Buffer::new(service, &table.source)?);
    let explanation = explanation(&table, &replay, question)?;
    Ok(explained(service, replay.position().game(), &buffer, explanation))
}

fn explanation(table: &Session, replay: &Replay, question: Question) -> Reply<Explanation> {
    let position = replay.position();
    Ok(match question {
        Question::Attempt(attempt) => {
            let turn = Turn::new(position, &table.begun)?;
            position.why(&attempt.text(&turn)?, Notation::default())?
        }
        Question::Played(place) => {
            let played = replay.line.iter().skip(1).nth(place).and_then(|it| it.last_move());
            let played = played.ok_or_else(|| Refusal::invalid("there is no such move"))?;
            replay.line[place].why_played(played)?
        }
        Question::Ending => position.why_over()?,
    })
}

fn explained(
    service: &Service,
    game: &Game,
    buffer: &Buffer,
    explanation: Explanation,
) -> Explained {
    let (board, analysis, offsets) = (&game.equipment().board, buffer.analysis(), buffer.offsets());
    let traced = |step: &Step| {
        let place = step.span.map(|span| game.ruleset().sources().locate(span));
        let own = step.span.filter(|span| span.file == 0).zip(analysis.as_ref());
        Traced {
            file: place.filter(|_| own.is_none()).map(|it| service.folder.shortened(it.0)),
            line: place.map(|it| it.1),
            range: own.map(|(span, analysis)| for_page(&offsets, analysis.range(span))),
            text: step.title.clone(),
            watches: without_repeats(&step.seen).iter().map(|seen| watch(board, seen)).collect(),
            notes: step.notes.clone(),
            refusal: step.refusal.clone(),
            squares: board.names(step.squares),
        }
    };
    let Explanation { verdict, trace, .. } = explanation;
    Explained {
        verdict,
        steps: trace.steps.iter().map(traced).collect(),
        ways: trace.ways.iter().map(|way| way.iter().map(traced).collect()).collect(),
        more_ways: trace.more_ways,
    }
}

fn watch(board: &Board, seen: &Seen) -> Watch {
    Watch {
        words: seen.equation(board),
        squares: board.names(seen.squares),
        parts: seen.parts.iter().map(|part| watch(board, part)).collect(),
    }
}
