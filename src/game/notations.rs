//! Reads and writes moves in the notations of other programs.

use std::str::FromStr;

use super::input::{examples, illegal, squares};
use super::{Error, Move, Position, Reading};
use crate::Notation;
use crate::bits::{Bits, Cell};
use crate::decision::turns::{Follow, Guide};
use crate::decision::{Description, Part};
use crate::equipment::Equipment;
use crate::equipment::arrangement::Piece;
use crate::notation::conventional::{self, is_comment, may_fit, spare_initial};
use crate::notation::draughts::{self, Numbering, is_chequered};
use crate::notation::outline::{Lead, Outline};
use crate::notation::typed::Token;
use crate::ruleset::Beat;
use crate::text;

impl FromStr for Notation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let name = text::fold(name.trim());
        let name = if name == "san" { "algebraic" } else { &name };
        Notation::ALL.into_iter().find(|it| it.to_string() == name).ok_or_else(|| {
            let names = Notation::ALL.map(|it| it.to_string());
            Error::Request(format!("the notations are {}", text::listed(names, "and")))
        })
    }
}

/// Follows the turns that conventional text could name.
struct Conventional<'a> {
    equipment: &'a Equipment,
    text: &'a str,
}

impl Guide for Conventional<'_> {
    fn follow(&self, begun: &Description, _: usize) -> Follow {
        if may_fit(self.equipment, &begun.parts, self.text) { Follow::All } else { Follow::None }
    }

    fn may_want(&self, begun: &Description, part: &Part) -> bool {
        may_fit(self.equipment, &[&begun.parts, std::slice::from_ref(part)].concat(), self.text)
    }
}

impl Position {
    /// One of this position's moves, as text that [`parse_move_as`](Self::parse_move_as) reads back.
    ///
    /// ```
    /// use gambol::Notation;
    ///
    /// let position = gambol::Game::load("chess")?.position("5k2/8/8/8/8/8/8/4K2R w K")?;
    /// let castling = position.parse_move("0-0")?;
    /// assert_eq!(position.write_move(&castling, Notation::Algebraic)?, "O-O+");
    /// assert_eq!(position.write_move(&castling, Notation::Uci960)?, "e1h1");
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn write_move(&self, chosen: &Move, notation: Notation) -> Result<String, Error> {
        self.check_is_own(chosen)?;
        if notation != Notation::Gambol && !chosen.is_throw() {
            let position = self.timeless();
            for text in position.texts_of(chosen, notation)? {
                if position.recorded(&text)?.as_slice() == std::slice::from_ref(chosen) {
                    return Ok(text);
                }
            }
        }
        Ok(chosen.text.clone())
    }

    /// Moves that are played one after another from here.
    pub(crate) fn write_line<'a>(
        &self,
        line: impl IntoIterator<Item = &'a Move>,
        notation: Notation,
    ) -> Result<Vec<String>, Error> {
        let mut position = self.clone();
        let write = |next: &Move| {
            let text = position.write_move(next, notation)?;
            position = position.followed_by(next);
            Ok(text)
        };
        line.into_iter().map(write).collect()
    }

    /// Moves that could each be played here.
    pub(crate) fn write_moves(
        &self,
        moves: &[Move],
        notation: Notation,
    ) -> Result<Vec<String>, Error> {
        moves.iter().map(|chosen| self.write_move(chosen, notation)).collect()
    }

    /// The move that a file or an engine gives. Nothing is guessed, and it may be played past a
    /// repetition or an adjudication, which the players need not have claimed.
    pub(crate) fn parse_recorded(&self, text: &str, notation: Notation) -> Result<Move, Error> {
        let (position, text) = (self.timeless(), text.trim());
        let mut found = position.recorded(text)?;
        match found.len() {
            1 => Ok(found.remove(0)),
            0 => {
                let nearest = position.parse_move_as(text, notation)?;
                let nearest = position.write_move(&nearest, notation)?;
                Err(illegal(text, format!("the nearest legal move is {nearest}")))
            }
            _ => Err(position.ambiguity(text, &found)),
        }
    }

    /// The moves that `text` could name, with no guessing.
    fn recorded(&self, text: &str) -> Result<Vec<Move>, Error> {
        if let Some(own) = self.move_spelt(text, self.judging())?.filter(|it| it.text == text) {
            return Ok(vec![own]);
        }
        let found = self.conventional(text)?;
        if !found.is_empty() {
            return Ok(found);
        }
        match self.read_draughts(text) {
            Some(Ok(Reading::Whole(only))) => Ok(vec![only]),
            None | Some(Ok(Reading::Begun(_)) | Err(Error::Move { .. })) => Ok(Vec::new()),
            Some(Err(error)) => Err(error),
        }
    }

    /// What a notation might call a move, the best first. Some may fit other moves too.
    fn texts_of(&self, chosen: &Move, notation: Notation) -> Result<Vec<String>, Error> {
        let equipment = self.game().equipment();
        let outline = || self.outline(&self.beat(), chosen);
        Ok(match (notation, Numbering::of(equipment)) {
            (Notation::Gambol, _) | (Notation::Numbered, None) => Vec::new(),
            (Notation::Numbered, Some(numbering)) => {
                draughts::texts(&chosen.parts, |cell| Some(numbering.number(cell)?.to_string()))
            }
            (Notation::Algebraic, _) if is_chequered(&equipment.board) => {
                draughts::texts(&chosen.parts, |cell| Some(equipment.board.name(cell)))
            }
            (Notation::Algebraic, _) => {
                let after = self.followed_by(chosen).timeless();
                let check = match after.ending()?.and_then(|ending| ending.winner) {
                    Some(_) => "#",
                    None if after.marks().checked.any() => "+",
                    None => "",
                };
                outline().map(|it| it.algebraic(check)).unwrap_or_default()
            }
            (Notation::Uci | Notation::Uci960, _) => {
                outline().map(|it| it.uci(notation == Notation::Uci960)).unwrap_or_default()
            }
        })
    }

    fn beat(&self) -> Beat {
        Beat { board: self.arrangement(), ..Beat::default() }
    }

    fn outline(&self, before: &Beat, chosen: &Move) -> Option<Outline<'_>> {
        let after = self.game().ruleset().state(&chosen.after).view();
        Outline::new(self.game().equipment(), before, &chosen.parts, after)
    }

    /// The moves that fit `text` best, as algebraic notation or an engine's.
    pub(super) fn conventional(&self, text: &str) -> Result<Vec<Move>, Error> {
        if self.is_chance() {
            return Ok(Vec::new());
        }
        let moves = self.moves_by(&Conventional { equipment: self.game().equipment(), text })?;
        let before = self.beat();
        let fit = |known: Move| Some((self.outline(&before, &known)?.fit(text)?, known));
        let fitting: Vec<_> = moves.into_iter().filter_map(fit).collect();
        let least = fitting.iter().map(|it| it.0).min();
        Ok(fitting.into_iter().filter(|it| Some(it.0) == least).map(|it| it.1).collect())
    }

    /// Reads a route of squares or of their numbers, if the board and the text are those of draughts.
    pub(super) fn read_draughts(&self, text: &str) -> Option<Result<Reading, Error>> {
        let equipment = self.game().equipment();
        let numbering = Numbering::of(equipment).filter(|_| !self.is_chance())?;
        let name = |square: &str| match draughts::is_number(square) {
            true => Some(numbering.cell(square).map(|cell| equipment.board.name(cell))),
            false if !is_chequered(&equipment.board) => None,
            false => equipment.board.named(square).map(|_| Ok(square.to_owned())),
        };
        // A set-up may be of one colour by accident, and a lone number is then a slip.
        let route = Some(draughts::squares(text))
            .filter(|route| route.len() > 1 || is_chequered(&equipment.board))?;
        let names: Option<Result<Vec<String>, String>> = route.into_iter().map(name).collect();
        let reading = match names? {
            Ok(names) => self.read_typed(&names.join("-")).or_else(|error| {
                // Each jump may be a part of its own, which starts where the last has ended.
                let jumps: Vec<String> = names.windows(2).map(|jump| jump.join("-")).collect();
                self.read_typed(&jumps.join(",")).or(Err(error))
            }),
            Err(reason) => Err(illegal(text, reason)),
        };
        Some(reading.map_err(|error| match error {
            Error::Move { reason, .. } => illegal(text, reason),
            other => other,
        }))
    }

    /// A warning if `typed` was read as the drop `chosen`, but would move a piece in algebraic notation.
    #[cfg(feature = "tools")]
    pub(crate) fn doubt(&self, typed: &str, chosen: &Move) -> Result<Option<String>, Error> {
        if typed.contains('@') || !matches!(chosen.parts.first(), Some(Part::Place(_))) {
            return Ok(None);
        }
        let other = self.conventional(typed.trim())?.into_iter().find(|other| other != chosen);
        Ok(other.map(|other| {
            let typed = text::excerpt(typed);
            format!("`{typed}` is read as {chosen}. For {other}, write that, or give `--notation algebraic`")
        }))
    }

    pub(super) fn ambiguity(&self, text: &str, moves: &[Move]) -> Error {
        illegal(text, format!("it could be {}", examples(moves)))
    }

    /// Why no move fits `text`, if it is in short algebraic notation. `may_be_drop` if a letter and
    /// a square could rather be a piece to place.
    pub(super) fn algebraic_objection(
        &self,
        text: &str,
        may_be_drop: bool,
    ) -> Result<Option<String>, Error> {
        let (equipment, board) = (self.game().equipment(), self.arrangement());
        if self.is_chance() {
            return Ok(None);
        }
        if let Some((sign, _)) = conventional::castling(text) {
            let side = if sign == "O-O" { "higher" } else { "lower" };
            return Ok(Some(format!("{} cannot castle towards the {side} files", self.to_move())));
        }
        let Some((to, meant)) = self.pieces_meant(text) else { return Ok(None) };
        let Some((first, _)) = meant.first() else {
            let is_known = |capital: char| {
                (0..equipment.kinds.len()).any(|kind| {
                    equipment.kinds[kind].symbol.ends_with(capital)
                        || spare_initial(equipment, kind) == Some(capital)
                })
            };
            let capital = text.chars().next().filter(|&it| it.is_uppercase() && !is_known(it));
            let is_short = text.chars().nth(1).is_some_and(char::is_lowercase)
                && !(may_be_drop && self.can_place()?);
            return Ok(capital
                .filter(|_| is_short)
                .map(|it| format!("no piece has the letter {it}")));
        };
        // Our own text names a piece in this way.
        let names_a_piece = meant.iter().any(|(piece, _)| piece.anchor == to)
            || equipment.board.named(text).is_some()
                && board.pieces.iter().any(|it| (it.owner, it.anchor) == (self.mover(), to));
        if names_a_piece || may_be_drop && self.can_place()? {
            return Ok(None);
        }
        for (piece, rest) in &meant {
            let tokens = self.spelt_out([piece.anchor, to], "");
            let has_the_move = self.obstacle(self.packed(), &squares(&tokens)).is_some()
                || self.refusal(&tokens).is_some()
                || !self.moves_like(&tokens, Follow::None)?.is_empty();
            if has_the_move || meant.len() == 1 {
                return Ok(Some(
                    self.objection(&self.spelt_out([piece.anchor, to], rest))?.message,
                ));
            }
        }
        let (kind, square) = (&equipment.kinds[first.kind].name, equipment.board.name(to));
        Ok(Some(format!("no {kind} can go to {square}")))
    }

    /// The one square that short algebraic text names, and the pieces that it could send there, each
    /// with the text that is then left.
    fn pieces_meant<'t>(&self, text: &'t str) -> Option<(Cell, Vec<(Piece, &'t str)>)> {
        let (equipment, captures) = (self.game().equipment(), text.contains('x'));
        let named = squares(&self.tokens(text)).into_iter().filter_map(|it| equipment.board.at(it));
        let [to] = named.collect::<Vec<Cell>>()[..] else { return None };
        let rest = |piece: Piece| {
            let lead = Lead::Travel { piece, to, captures };
            let outline = Outline { equipment, lead, promotion: None, addition: None };
            Some((piece, outline.after_lead(text).first()?.0))
        };
        let own = self.arrangement().pieces.into_iter().filter(|piece| piece.owner == self.mover());
        Some((to, own.filter_map(rest).collect()))
    }

    fn spelt_out(&self, route: [Cell; 2], rest: &str) -> Vec<Token> {
        let squares = route.map(|cell| Token::Square(self.game().equipment().board.coord(cell)));
        squares.into_iter().chain(self.tokens(if is_comment(rest) { "" } else { rest })).collect()
    }

    /// Each move that `text` could be in short algebraic notation, legal or not, as our own text has
    /// it. Castling is a move of its piece to nowhere.
    pub(super) fn algebraic_readings(&self, text: &str) -> Vec<Vec<Token>> {
        if conventional::castling(text).is_some() {
            let castles = |piece: &Piece| {
                piece.owner == self.mover()
                    && self.game().ruleset().moves(piece.kind).iter().any(|term| term.is_castling())
            };
            let castlers = self.arrangement().pieces.into_iter().filter(castles);
            return castlers.map(|piece| self.spelt_out([piece.anchor; 2], "")).collect();
        }
        let (to, meant) = self.pieces_meant(text).unwrap_or_default();
        meant.iter().map(|(piece, rest)| self.spelt_out([piece.anchor, to], rest)).collect()
    }

    fn can_place(&self) -> Result<bool, Error> {
        let moves = self.moves_like(&[Token::Word(String::new())], Follow::One)?;
        Ok(moves.iter().any(|it| matches!(it.parts.first(), Some(Part::Place(_)))))
    }
}
