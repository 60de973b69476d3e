//! Says why what a person tried is no move.

use super::chance::{MOST_LISTED, odds};
use super::input::{MOST_BEGUN, examples, first_examples, squares};
use super::{Error, Move, Position};
use crate::bits::Bits;
use crate::decision::Part;
use crate::decision::turns::Follow;
use crate::equipment::arrangement::Piece;
use crate::notation::typed::{Fit, Matcher, Token};
use crate::primitives::Coord;

pub struct Objection {
    /// What the rules or the board have against it, if that is known. It has no text of a move.
    pub cause: Option<String>,
    /// The same for one who types, with examples of what can be played.
    pub message: String,
}

/// Names some moves in a sentence.
type Examples = fn(&[Move]) -> String;

impl Objection {
    fn because(cause: String) -> Self {
        Objection { message: cause.clone(), cause: Some(cause) }
    }

    fn advising(cause: String, advice: String) -> Self {
        Objection { message: format!("{cause}; {advice}"), cause: Some(cause) }
    }

    fn only_advice(message: String) -> Self {
        Objection { cause: None, message }
    }
}

impl Position {
    pub(crate) fn objection(&self, tokens: &[Token]) -> Result<Objection, Error> {
        if self.is_chance() {
            let throws = match self.chances()? {
                many if many.len() > MOST_LISTED && many.iter().all(|it| it.1 == many[0].1) => {
                    odds(&many)
                }
                _ => examples(&self.moves()?),
            };
            let advice = format!("{} is to throw, and the throw can be {throws}", self.to_move());
            return Ok(Objection::only_advice(advice));
        }
        let equipment = self.game().equipment();
        let squares = squares(tokens);
        if let Some(&outside) = squares.iter().find(|&&square| equipment.board.at(square).is_none())
        {
            let name = equipment.board.name_at(outside);
            return Ok(Objection::because(format!("{name} is not on the board")));
        }
        if let Some(reason) = self.refusal(tokens) {
            return Ok(Objection::because(reason));
        }
        let few = self.few_moves()?;
        let examples: Examples = if few.is_some() { examples } else { first_examples };
        let moves = &few.map_or_else(|| self.moves_like(tokens, Follow::One), Ok)?;
        for length in (1..tokens.len().min(64)).rev() {
            let start = &tokens[..length];
            let (whole, begun) = (
                self.fitting(moves, start, Fit::Whole, false),
                self.fitting(moves, start, Fit::Begun, false),
            );
            match (&whole[..], &begun[..]) {
                (_, [_, ..]) => {
                    let cause = self.why_not_next(&begun, tokens.split_at(length))?;
                    let message = format!(
                        "it starts well, but {}{} like {}",
                        cause.as_ref().map(|cause| format!("{cause}; it ")).unwrap_or_default(),
                        if whole.is_empty() { "must go on" } else { "can go on only" },
                        examples(&begun)
                    );
                    let travel = || self.why_not_travel(moves, &squares, examples)?.cause;
                    return Ok(Objection {
                        cause: cause.or_else(|| travel().filter(|_| length == 1)),
                        message,
                    });
                }
                ([only], _) if length > 1 => {
                    let advice = format!("{only} is a whole move, and nothing can follow it");
                    return Ok(Objection::only_advice(advice));
                }
                _ => {}
            }
        }
        let starts =
            |fits: fn(&Part) -> bool| moves.iter().any(|it| it.parts.first().is_some_and(fits));
        let (travels, places) = (
            starts(|part| matches!(part, Part::Travel { .. })),
            starts(|part| matches!(part, Part::Place(_))),
        );
        let is_travel = travels && (squares.len() > 1 || !places || self.is_pointed_at(tokens));
        let travel = is_travel.then(|| self.why_not_travel(moves, &squares, examples)).flatten();
        Ok(match (travel, &squares[..], tokens.first()) {
            (Some(objection), ..) => objection,
            (_, [.., at], _) if places => self.why_not_place(moves, *at, examples),
            (.., Some(Token::Word(word))) if word == "pass" => {
                Objection::because("passing is not allowed here".into())
            }
            _ => Objection::only_advice(format!(
                "moves here look like {}",
                examples(&moves[..moves.len().min(3)])
            )),
        })
    }

    /// Whether the tokens are just the square of a piece.
    fn is_pointed_at(&self, tokens: &[Token]) -> bool {
        let (equipment, [Token::Square(square)]) = (self.game().equipment(), tokens) else {
            return false;
        };
        let cell = equipment.board.at(*square);
        cell.is_some_and(|cell| self.arrangement().piece_at(equipment, cell).is_some())
    }

    /// The reason of a rule that forbids the move.
    pub(super) fn refusal(&self, tokens: &[Token]) -> Option<String> {
        let equipment = self.game().equipment();
        // A move that starts as typed is followed only a little further, as it may go on in countless ways.
        let followed = std::cell::Cell::new(0);
        let guide = |parts: &[Part]| match (Matcher { equipment, loose: true }).fit(parts, tokens) {
            Fit::Begun => followed.replace(followed.get() + 1) < 10 * MOST_BEGUN,
            fit => fit != Fit::No,
        };
        let refused = self.game().ruleset().refusals(self.packed(), self.judging(), &guide);
        let is_travel = matches!(tokens, [Token::Square(_), Token::Square(_), ..]);
        let fitting = |fits: &[Fit], loose| {
            let matcher = Matcher { equipment, loose };
            refused.iter().find(|(parts, _)| {
                let fit = matcher.fit(parts, tokens);
                let is_misread = is_travel
                    && fit == Fit::Overshot
                    && matches!(parts[..], [Part::Place(_) | Part::Pick(..)]);
                !parts.is_empty() && !tokens.is_empty() && fits.contains(&fit) && !is_misread
            })
        };
        let loose = || self.obstacle(self.packed(), &squares(tokens)).is_none();
        let found = fitting(&[Fit::Whole], false)
            .or_else(|| fitting(&[Fit::Whole, Fit::Begun, Fit::Overshot], loose()));
        found.map(|(_, reason)| reason.clone())
    }

    /// The reason of a rule that forbids some move whose first part is `wanted`.
    pub(crate) fn refusal_among(&self, wanted: impl Fn(&Part) -> bool) -> Option<String> {
        let followed = std::cell::Cell::new(0);
        let guide = |parts: &[Part]| {
            parts.first().is_none_or(&wanted)
                && followed.replace(followed.get() + 1) < 10 * MOST_BEGUN
        };
        let refused = self.game().ruleset().refusals(self.packed(), self.judging(), &guide);
        refused.into_iter().find(|(parts, _)| parts.first().is_some_and(&wanted)).map(|it| it.1)
    }

    /// What the board shows against the part that comes next, after a `start` that all of `begun` have.
    fn why_not_next(
        &self,
        begun: &[Move],
        (start, rest): (&[Token], &[Token]),
    ) -> Result<Option<String>, Error> {
        let equipment = self.game().equipment();
        let (view, parts) = self.asking(|state| {
            let (_, parts) = self.play_typed(state, start, begun)?;
            Ok((state.view(), parts.len()))
        })?;
        let Some(&square) = squares(rest).first().filter(|_| parts > 0) else { return Ok(None) };
        let (name, piece) = (
            equipment.board.name_at(square),
            equipment.board.at(square).and_then(|cell| view.piece_at(equipment, cell)),
        );
        let next = || begun.iter().filter_map(|known| known.parts.get(parts));
        let moves_it = |piece: &Piece| {
            next().any(
                |part| matches!(part, Part::Travel { from, .. } if from.anchor == piece.anchor),
            )
        };
        let all_travel = next().all(|part| matches!(part, Part::Travel { .. }));
        Ok(match piece {
            Some(_) if next().all(|part| matches!(part, Part::Place(_))) => {
                Some(format!("{name} is then occupied"))
            }
            None if all_travel => Some(format!("there is then no piece on {name}")),
            Some(piece) if all_travel && !moves_it(piece) && begun.len() <= MOST_BEGUN => {
                Some(format!("the {} on {name} then has no move", equipment.kinds[piece.kind].name))
            }
            Some(_) => self.obstacle(&self.game().ruleset().arrange(&view), &squares(rest)),
            None => None,
        })
    }

    /// Why the piece on the first square cannot go to the second; or, with no second, anywhere.
    fn why_not_travel(
        &self,
        moves: &[Move],
        squares: &[Coord],
        examples: Examples,
    ) -> Option<Objection> {
        let (equipment, arrangement) = (self.game().equipment(), self.arrangement());
        let (board, from) = (&equipment.board, *squares.first()?);
        let square = board.name_at(from);
        let Some(&piece) = board.at(from).and_then(|cell| arrangement.piece_at(equipment, cell))
        else {
            let cause = format!("there is no piece on {square}");
            return (squares.len() > 1).then(|| Objection::because(cause));
        };
        let name = &equipment.kinds[piece.kind].name;
        let moves_it =
            |part: &Part| matches!(part, Part::Travel { from, .. } if from.anchor == piece.anchor);
        let is_own = |known: &&Move| known.parts.first().is_some_and(moves_it);
        let own: Vec<Move> = moves.iter().filter(is_own).cloned().collect();
        if own.is_empty() && piece.owner != self.mover() {
            let whose = match equipment.is_neutral(piece.owner) {
                true => "is neutral".into(),
                false => format!("belongs to {}", equipment.owner_name(piece.owner)),
            };
            let turn = format!("it is the turn of {}", self.to_move());
            return Some(Objection::because(format!("the {name} on {square} {whose}, and {turn}")));
        }
        if let Some(to) = squares.get(1) {
            let anchor = board.carried(piece.anchor, from, *to);
            if anchor
                .and_then(|it| equipment.kinds[piece.kind].body(board, piece.form, it))
                .is_none()
            {
                return Some(Objection::because(format!(
                    "the {name} would not be wholly on the board"
                )));
            }
        }
        Some(match self.obstacle(self.packed(), squares) {
            Some(obstacle) => Objection::because(obstacle),
            None if own.is_empty() => {
                let rule = self.refusal_among(moves_it).map(|reason| format!(": {reason}"));
                let rule = rule.unwrap_or_default();
                Objection::because(format!("the {name} on {square} has no move now{rule}"))
            }
            None => Objection::advising(
                format!("the {name} does not move like that"),
                format!("it can play {}", examples(&own)),
            ),
        })
    }

    /// What stops the piece on the first square from going to the second, if it has such a move.
    pub(crate) fn obstacle(&self, position: &[u64], squares: &[Coord]) -> Option<String> {
        let (equipment, &[from, to, ..]) = (self.game().equipment(), squares) else { return None };
        let ruleset = self.game().ruleset();
        let piece =
            *ruleset.state(position).view().piece_at(equipment, equipment.board.at(from)?)?;
        ruleset.obstacle(position, piece, equipment.board.carried(piece.anchor, from, to)?)
    }

    fn why_not_place(&self, moves: &[Move], at: Coord, examples: Examples) -> Objection {
        let (equipment, arrangement) = (self.game().equipment(), self.arrangement());
        let here = |known: &&Move| matches!(known.parts.first(), Some(Part::Place(piece)) if equipment.board.at(at).is_some_and(|cell| piece.body(equipment).has(cell)));
        let others: Vec<Move> = moves.iter().filter(here).cloned().collect();
        let square = equipment.board.name_at(at);
        match equipment.board.at(at).and_then(|cell| arrangement.piece_at(equipment, cell)) {
            Some(piece) => Objection::because(format!(
                "{square} already has a piece on it, the {}",
                equipment.kinds[piece.kind].name
            )),
            None if others.is_empty() => Objection::advising(
                format!("nothing can be placed on {square} now"),
                format!("you can play {}", examples(moves)),
            ),
            None => Objection::only_advice(format!(
                "on {square} you can play only {}",
                examples(&others)
            )),
        }
    }
}
