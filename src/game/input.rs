//! Finds the move that a person meant in what was typed.

use super::{Error, Move, Outcome, Position};
use crate::decision::turns::{self, Follow, Guide};
use crate::decision::{Action, Description, GameState, Halt, Part};
use crate::notation::move_text::quoted;
use crate::notation::typed::{Fit, Matcher, Token, tokens};
use crate::primitives::Coord;
use crate::{Notation, text};

/// How many moves a message names.
const EXAMPLES: usize = 8;
/// Of the moves that start in one way, only about this many are listed.
pub(super) const MOST_BEGUN: usize = 1000;

pub enum Reading {
    Whole(Move),
    /// The start of any of these; and, if they are more than `MOST_BEGUN`, of others too.
    Begun(Vec<Move>),
}

/// Follows the turns that typed text could be, or be the start of, or go on from.
struct Typed<'a> {
    matcher: Matcher<'a>,
    tokens: &'a [Token],
    /// For any other start.
    otherwise: Follow,
}

impl Guide for Typed<'_> {
    fn follow(&self, begun: &Description, found: usize) -> Follow {
        match self.matcher.fit(&begun.parts, self.tokens) {
            Fit::No => self.otherwise,
            Fit::Begun if found > 2 * MOST_BEGUN => self.otherwise,
            Fit::Begun if found > MOST_BEGUN => Follow::One,
            Fit::Begun | Fit::Whole | Fit::Overshot => Follow::All,
        }
    }

    fn may_want(&self, begun: &Description, part: &Part) -> bool {
        let parts = [&begun.parts, std::slice::from_ref(part)].concat();
        self.otherwise != Follow::None || self.matcher.fit(&parts, self.tokens) != Fit::No
    }
}

impl Position {
    /// The legal move that `text` names. `A3-B5`, `a3xb5` and `a3 b5` all name `a3b5`, and a big
    /// piece may be named by any of its squares. Every [`Notation`] is read too. The error says why
    /// a move is illegal.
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
        self.parse_move_as(text, Notation::Gambol)
    }

    /// The same, for text that is expected in one notation. That decides what could be two moves:
    /// with a knight in hand, `Ne4` drops it in Gambol's own text, and in any other moves one.
    pub fn parse_move_as(&self, text: &str, notation: Notation) -> Result<Move, Error> {
        match self.read_as(text, notation)? {
            Reading::Whole(chosen) => Ok(chosen),
            Reading::Begun(moves) => Err(illegal(
                text,
                format!("it is only the start of a move, such as {}", examples(&moves)),
            )),
        }
    }

    /// The position after the move that `text` names, which is read as [`parse_move`](Self::parse_move) does.
    pub fn play_text(&self, text: &str) -> Result<Position, Error> {
        self.play(&self.parse_move(text)?)
    }

    /// The position after a move that was recorded under other rules. Read as forgivingly as a typed
    /// one, it could be taken for another.
    pub(crate) fn play_recorded(&self, text: &str) -> Result<Position, Error> {
        let chosen = self.parse_move(text)?;
        if !chosen.text.eq_ignore_ascii_case(text) {
            return Err(illegal(text, format!("the nearest legal move is {chosen}")));
        }
        self.play(&chosen)
    }

    /// Like `parse_move`, but part of a move is no error. A comma at the end asks for more parts.
    pub(crate) fn read(&self, typed: &str) -> Result<Reading, Error> {
        self.read_as(typed, Notation::Gambol)
    }

    pub(crate) fn read_as(&self, typed: &str, notation: Notation) -> Result<Reading, Error> {
        let typed = typed.trim();
        let own_comes_first = notation == Notation::Gambol && !self.expects_algebraic();
        // `B1d3` is a bishop's move, and `b1d3` that of the piece on b1.
        let spelt = self.move_spelt(typed, self.judging())?;
        if let Some(exact) = spelt.filter(|it| own_comes_first || it.text == typed) {
            return Ok(Reading::Whole(exact));
        }
        if let Some(ending) = self.ending()? {
            return Err(illegal(
                typed,
                format!("the game is over. {}", Outcome::new(self, ending).summary()),
            ));
        }
        let own = self.read_typed(typed);
        let is_refused = matches!(own, Err(Error::Move { .. }));
        if own_comes_first && !is_refused {
            return own;
        }
        let mut found = self.conventional(typed)?;
        match (found.len(), own) {
            (1, _) => Ok(Reading::Whole(Move { was_algebraic: true, ..found.remove(0) })),
            (_, begun @ Ok(Reading::Begun(_))) => begun,
            (2.., _) => Err(self.ambiguity(typed, &found)),
            (_, Err(error)) if is_refused => self.read_draughts(typed).unwrap_or_else(|| {
                let reason = self.algebraic_objection(typed, own_comes_first)?;
                Err(reason.map_or(error, |reason| illegal(typed, reason)))
            }),
            (_, own) => own,
        }
    }

    /// Reads our own text, forgivingly.
    pub(super) fn read_typed(&self, typed: &str) -> Result<Reading, Error> {
        if let Some(exact) = self.move_spelt(typed, self.judging())? {
            return Ok(Reading::Whole(exact));
        }
        let tokens = self.tokens(typed);
        let moves = self.moves_like(&tokens, Follow::None)?;
        let wanted =
            if typed.ends_with(',') { [Fit::Begun, Fit::Whole] } else { [Fit::Whole, Fit::Begun] };
        // A move that the piece has, but may not make now, is not taken for a slip.
        let lenient = self.obstacle(self.packed(), &squares(&tokens)).is_none();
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
                _ => return Err(self.ambiguity(typed, &found)),
            }
        }
        Err(illegal(typed, self.objection(&tokens)?.message))
    }

    /// The whole decisions that `typed` makes, which is the start of each of `moves`.
    pub(crate) fn actions_typed(&self, typed: &str, moves: &[Move]) -> Result<Vec<Action>, Error> {
        let (played, _) =
            self.asking(|state| self.play_typed(state, &self.tokens(typed), moves))?;
        Ok(Move::shared_actions(moves)[..played].to_vec())
    }

    pub(super) fn play_typed(
        &self,
        state: &mut dyn GameState,
        tokens: &[Token],
        moves: &[Move],
    ) -> Result<(usize, Vec<Part>), Halt> {
        let matcher = Matcher { equipment: self.game().equipment(), loose: true };
        let is_typed = |parts: &[Part]| matcher.fit(parts, tokens) != Fit::Begun;
        turns::play_begun(state, Move::shared_actions(moves), &is_typed)
    }

    /// Every legal move that `typed` could name, with any promotion.
    pub(crate) fn meanings(&self, typed: &str) -> Result<Vec<Move>, Error> {
        // To an engine `e1h1` castles and `a1a1` passes, but in our own text they are other moves.
        let tokens = self.tokens(typed);
        let is_route = tokens.len() > 1 && squares(&tokens).len() == tokens.len();
        match if is_route { self.read_typed(typed.trim()) } else { self.read(typed) } {
            Ok(Reading::Whole(_) | Reading::Begun(_)) if self.ending()?.is_some() => Ok(Vec::new()),
            Ok(Reading::Whole(only)) => Ok(vec![only]),
            Ok(Reading::Begun(moves)) => {
                let matcher = Matcher { equipment: self.game().equipment(), loose: true };
                let promotes = |known: &Move| matches!(&known.parts[..], [rest @ .., Part::Become(_)] if matcher.fit(rest, &self.tokens(typed)) == Fit::Whole);
                Ok(moves.into_iter().filter(promotes).collect())
            }
            Err(Error::Move { .. }) => Ok(self.fitting(
                &self.moves_like(&self.tokens(typed), Follow::None)?,
                &self.tokens(typed),
                Fit::Whole,
                false,
            )),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn tokens(&self, typed: &str) -> Vec<Token> {
        tokens(&self.game().equipment().board, typed)
    }

    pub(super) fn moves_like(
        &self,
        tokens: &[Token],
        otherwise: Follow,
    ) -> Result<Vec<Move>, Error> {
        self.moves_by(&Typed {
            matcher: Matcher { equipment: self.game().equipment(), loose: true },
            tokens,
            otherwise,
        })
    }

    pub(super) fn fitting(
        &self,
        moves: &[Move],
        tokens: &[Token],
        fit: Fit,
        loose: bool,
    ) -> Vec<Move> {
        let matcher = Matcher { equipment: self.game().equipment(), loose };
        moves.iter().filter(|known| matcher.fit(&known.parts, tokens) == fit).cloned().collect()
    }
}

pub(super) fn squares(tokens: &[Token]) -> Vec<Coord> {
    tokens
        .iter()
        .filter_map(|token| if let Token::Square(square) = token { Some(*square) } else { None })
        .collect()
}

pub(super) fn illegal(typed: &str, reason: String) -> Error {
    let shown = if typed.is_empty() { "an empty move".into() } else { text::excerpt(typed) };
    Error::Move { text: shown, reason }
}

pub fn examples(moves: &[Move]) -> String {
    match moves.len() {
        ..=EXAMPLES => some_of(moves, None),
        count @ ..=MOST_BEGUN => some_of(moves, Some(format!("{} more", count - EXAMPLES))),
        _ => first_examples(moves),
    }
}

/// For moves that are only some of many.
pub(super) fn first_examples(moves: &[Move]) -> String {
    some_of(moves, Some("others".into()))
}

fn some_of(moves: &[Move], more: Option<String>) -> String {
    text::listed(moves.iter().take(EXAMPLES).map(|known| quoted(&known.text)).chain(more), "or")
}
