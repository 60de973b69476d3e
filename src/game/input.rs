//! Finds the move that a person meant, or says why there is none.

use super::{Error, Move, Outcome, Position};
use crate::bits::Bits;
use crate::engine::plain::Part;
use crate::engine::with_engine;
use crate::notation::typed::{Fit, Matcher, Token, tokens};
use crate::primitives::{Coord, square_name};
use crate::text;

/// How many moves a message names.
const EXAMPLES: usize = 8;

pub enum Reading {
    Whole(Move),
    /// The start of any of these.
    Begun(Vec<Move>),
}

impl Position {
    /// The legal move that `text` names. `A3-B5`, `a3xb5` and `a3 b5` all name `a3b5`, and a big
    /// piece may be named by any of its squares. The error says why a move is illegal.
    ///
    /// ```
    /// let start = gambol::Game::load("elephant-hunt")?.start();
    /// assert_eq!(start.parse_move("A3-B5")?.text(), "a3b5");
    /// assert_eq!(
    ///     start.parse_move("a1a3").unwrap_err().to_string(),
    ///     "a1a3 cannot be played: the Pygmy on a3 is in the way, and is no enemy",
    /// );
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        match self.read(text)? {
            Reading::Whole(chosen) => Ok(chosen),
            Reading::Begun(moves) => Err(illegal(
                text,
                format!("it is only the start of a move, such as {}", examples(&moves)),
            )),
        }
    }

    /// Like `parse_move`, but part of a move is no error. A comma at the end asks for more parts.
    pub(crate) fn read(&self, typed: &str) -> Result<Reading, Error> {
        let typed = typed.trim();
        let survey = self.survey(false)?;
        if let Some(ending) = survey.ending {
            return Err(illegal(
                typed,
                format!("the game is over. {}", Outcome::new(self, ending).summary()),
            ));
        }
        let mut moves = self.moves_of(survey);
        if let Some(exact) = moves.iter().position(|known| known.text.eq_ignore_ascii_case(typed)) {
            return Ok(Reading::Whole(moves.swap_remove(exact)));
        }
        let tokens = tokens(typed);
        let wanted =
            if typed.ends_with(',') { [Fit::Begun, Fit::Whole] } else { [Fit::Whole, Fit::Begun] };
        // A move that the piece has, but may not make now, is not taken for a slip.
        let lenient = self.obstacle(&squares(&tokens)).is_none();
        for (fit, loose) in wanted
            .into_iter()
            .flat_map(|fit| [(fit, false), (fit, lenient)])
            .filter(|_| !tokens.is_empty())
        {
            let mut found = self.fitting(&moves, &tokens, fit, loose);
            // A promotion that leaves no choice need not be typed.
            let only_promotes = found.len() == 1
                && matches!(
                    found[0].parts[..],
                    [Part::Travel { jumps: None, .. }, Part::Become(_)]
                );
            match found.len() {
                0 => {}
                _ if fit == Fit::Begun && !only_promotes => return Ok(Reading::Begun(found)),
                1 => return Ok(Reading::Whole(found.remove(0))),
                _ => return Err(illegal(typed, format!("it could be {}", examples(&found)))),
            }
        }
        Err(illegal(typed, self.why_not(&moves, &tokens)?))
    }

    /// Every legal move that `typed` could name, with any promotion.
    pub(crate) fn meanings(&self, typed: &str) -> Result<Vec<Move>, Error> {
        match self.read(typed) {
            Ok(Reading::Whole(only)) => Ok(vec![only]),
            Ok(Reading::Begun(moves)) => {
                let matcher = Matcher { rules: self.game().rules(), loose: true };
                let promotes = |known: &Move| matches!(&known.parts[..], [rest @ .., Part::Become(_)] if matcher.fit(rest, &tokens(typed)) == Fit::Whole);
                Ok(moves.into_iter().filter(promotes).collect())
            }
            Err(Error::Move { .. }) => {
                Ok(self.fitting(&self.moves()?, &tokens(typed), Fit::Whole, false))
            }
            Err(error) => Err(error),
        }
    }

    fn fitting(&self, moves: &[Move], tokens: &[Token], fit: Fit, loose: bool) -> Vec<Move> {
        let matcher = Matcher { rules: self.game().rules(), loose };
        moves.iter().filter(|known| matcher.fit(&known.parts, tokens) == fit).cloned().collect()
    }

    fn why_not(&self, moves: &[Move], tokens: &[Token]) -> Result<String, Error> {
        let rules = self.game().rules();
        let squares = squares(tokens);
        if let Some(&outside) = squares.iter().find(|&&square| rules.board.at(square).is_none()) {
            return Ok(format!("{} is not on the board", square_name(outside)));
        }
        let refused = self.survey(true)?.refused;
        let refusal = |fits: &[Fit], loose| {
            let matcher = Matcher { rules, loose };
            refused.iter().find(|(parts, _)| {
                !parts.is_empty()
                    && !tokens.is_empty()
                    && fits.contains(&matcher.fit(parts, tokens))
            })
        };
        if let Some((_, reason)) = refusal(&[Fit::Whole], false).or_else(|| {
            refusal(&[Fit::Whole, Fit::Begun, Fit::Overshot], self.obstacle(&squares).is_none())
        }) {
            return Ok(reason.clone());
        }
        for length in (1..tokens.len().min(64)).rev() {
            let start = &tokens[..length];
            let (whole, begun) = (
                self.fitting(moves, start, Fit::Whole, false),
                self.fitting(moves, start, Fit::Begun, false),
            );
            match (&whole[..], &begun[..]) {
                (_, [_, ..]) => {
                    return Ok(format!("it starts well, but must go on like {}", examples(&begun)));
                }
                ([only], _) if length > 1 => {
                    return Ok(format!("{only} is a whole move, and nothing can follow it"));
                }
                _ => {}
            }
        }
        Ok(match (&squares[..], tokens.first()) {
            ([from, to, ..], _)
                if moves
                    .iter()
                    .any(|known| matches!(known.parts.first(), Some(Part::Travel { .. }))) =>
            {
                self.why_not_travel(moves, *from, *to)
            }
            ([.., at], _)
                if moves
                    .iter()
                    .any(|known| matches!(known.parts.first(), Some(Part::Place(_)))) =>
            {
                self.why_not_place(moves, *at)
            }
            (_, Some(Token::Word(word))) if word == "pass" => "passing is not allowed here".into(),
            _ => format!("moves here look like {}", examples(&moves[..moves.len().min(3)])),
        })
    }

    fn why_not_travel(&self, moves: &[Move], from: Coord, to: Coord) -> String {
        let (rules, arrangement) = (self.game().rules(), self.arrangement());
        let Some(&piece) = rules.board.at(from).and_then(|cell| arrangement.piece_at(rules, cell))
        else {
            return format!("there is no piece on {}", square_name(from));
        };
        let name = &rules.kinds[piece.kind].name;
        let own: Vec<Move> = moves.iter().filter(|known| matches!(known.parts.first(), Some(Part::Travel { from, .. }) if from.anchor == piece.anchor)).cloned().collect();
        if own.is_empty() && piece.owner != self.mover() {
            let whose = if piece.owner == rules.neutral() {
                "is neutral".into()
            } else {
                format!("belongs to {}", rules.owner_name(piece.owner))
            };
            return format!(
                "the {name} on {} {whose}, and it is the turn of {}",
                square_name(from),
                self.to_move()
            );
        }
        let anchor =
            rules.board.offset(piece.anchor, (to.0 - from.0, to.1 - from.1), rules.board.wraps());
        if anchor
            .and_then(|anchor| rules.kinds[piece.kind].body(&rules.board, piece.form, anchor))
            .is_none()
        {
            return format!("the {name} would not be wholly on the board");
        }
        self.obstacle(&[from, to]).unwrap_or_else(|| match own.len() {
            0 => format!("the {name} on {} has no move now", square_name(from)),
            _ => format!("the {name} does not move like that; it can play {}", examples(&own)),
        })
    }

    /// What stops the piece on the first square from going to the second, if it has such a move.
    fn obstacle(&self, squares: &[Coord]) -> Option<String> {
        let (rules, &[from, to, ..]) = (self.game().rules(), squares) else { return None };
        let piece = *self.arrangement().piece_at(rules, rules.board.at(from)?)?;
        let anchor = rules.board.offset(
            piece.anchor,
            (to.0 - from.0, to.1 - from.1),
            rules.board.wraps(),
        )?;
        with_engine!(self.game().engine(), engine => engine.why_not(&engine.unpack(self.packed()), piece, anchor))
    }

    fn why_not_place(&self, moves: &[Move], at: Coord) -> String {
        let (rules, arrangement) = (self.game().rules(), self.arrangement());
        let here = |known: &&Move| matches!(known.parts.first(), Some(Part::Place(piece)) if rules.board.at(at).is_some_and(|cell| piece.body(rules).has(cell)));
        let others: Vec<Move> = moves.iter().filter(here).cloned().collect();
        match rules.board.at(at).and_then(|cell| arrangement.piece_at(rules, cell)) {
            Some(piece) => format!(
                "{} already has a piece on it, the {}",
                square_name(at),
                rules.kinds[piece.kind].name
            ),
            None if others.is_empty() => format!(
                "nothing can be placed on {} now; you can play {}",
                square_name(at),
                examples(moves)
            ),
            None => format!("on {} you can play only {}", square_name(at), examples(&others)),
        }
    }
}

fn squares(tokens: &[Token]) -> Vec<Coord> {
    tokens
        .iter()
        .filter_map(|token| if let Token::Square(square) = token { Some(*square) } else { None })
        .collect()
}

fn illegal(typed: &str, reason: String) -> Error {
    let shown = if typed.is_empty() { "an empty move".into() } else { text::excerpt(typed) };
    Error::Move { text: shown, reason }
}

pub fn examples(moves: &[Move]) -> String {
    let more = (moves.len() > EXAMPLES).then(|| format!("{} more", moves.len() - EXAMPLES));
    // A comma between the parts of a move must not look like one between moves.
    let shown = |known: &Move| {
        if known.text.contains(',') { format!("`{known}`") } else { known.text.clone() }
    };
    text::listed(moves.iter().take(EXAMPLES).map(shown).chain(more), "or")
}
