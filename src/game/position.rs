//! A position, with the play that led to it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rpds::HashTrieMapSync;

use super::{Error, Game, Move, Outcome};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::Diagnostic;
use crate::engine::plain::Survey;
use crate::engine::{Ending, Judging, Packed, with_engine};
use crate::notation::{move_text, position_writer};
use crate::render;
use crate::render::text::Labels;
use crate::rules::arrangement::Arrangement;
use crate::rules::description::Sentence;

/// A position in a game. Playing a move gives a new one, and cloning is cheap.
///
/// It remembers the positions before it, for rules on repetition and for [`undo`](Self::undo).
/// Equality and hashing ignore that history. It displays as text that [`Game::position`] reads.
///
/// ```
/// let start = gambol::Game::load("elephant-hunt")?.start();
/// let position = start.play_text("a3b5")?.play_text("g7g9")?;
/// assert_eq!(position.to_move(), "Pygmies");
/// assert_eq!(position.to_string(), "6ee2/6ee2/P9/P9/10/PP8/10/10/10/S1P1P1PP2 w");
/// assert_eq!(position.outcome()?, None);
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone)]
pub struct Position(Arc<Moment>);

struct Moment {
    game: Game,
    packed: Packed,
    key: u64,
    move_number: u32,
    /// How often each key has occurred up to here, if the rules mind. Positions share most of it.
    occurrences: HashTrieMapSync<u64, u32>,
    warnings: Vec<Diagnostic>,
    /// The position before, and the move that was played in it.
    previous: Option<(Position, Move)>,
}

impl Drop for Moment {
    /// Frees a long game in a loop, where the default would recurse once for each move.
    fn drop(&mut self) {
        let mut previous = self.previous.take();
        while let Some(mut moment) = previous.and_then(|(position, _)| Arc::into_inner(position.0))
        {
            previous = moment.previous.take();
        }
    }
}

impl Position {
    pub(super) fn new(
        game: &Game,
        packed: Packed,
        move_number: u32,
        warnings: Vec<Diagnostic>,
    ) -> Self {
        Self::after(game, packed, move_number, warnings, None)
    }

    fn after(
        game: &Game,
        packed: Packed,
        move_number: u32,
        warnings: Vec<Diagnostic>,
        previous: Option<(Position, Move)>,
    ) -> Self {
        let key =
            with_engine!(game.engine(), engine => engine.repetition_key(&engine.unpack(&packed)));
        let earlier = previous.as_ref().map(|(before, _)| before.0.occurrences.clone());
        let mut occurrences = earlier.unwrap_or_default();
        if game.rules().minds_repetition {
            occurrences.insert_mut(key, occurrences.get(&key).map_or(1, |count| count + 1));
        }
        let game = game.clone();
        Position(Arc::new(Moment {
            game,
            packed,
            key,
            move_number,
            occurrences,
            warnings,
            previous,
        }))
    }

    /// The game that it is a position of.
    pub fn game(&self) -> &Game {
        &self.0.game
    }

    /// What is doubtful in the text that it was read from, such as a right to castle that was dropped.
    ///
    /// ```
    /// let position = gambol::Game::load("chess")?.position("4k3/8/8/8/8/8/8/4RK2 w")?;
    /// assert!(position.warnings()[0].message().starts_with("play cannot reach this position"));
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The name of the player to move.
    pub fn to_move(&self) -> &str {
        self.game().rules().owner_name(self.mover())
    }

    /// The legal moves, in the order of their texts. A finished game has none.
    ///
    /// This fails only if a rule needs more work than one move is allowed.
    pub fn moves(&self) -> Result<Vec<Move>, Error> {
        Ok(self.moves_of(self.survey(false)?))
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Result<Option<Outcome>, Error> {
        Ok(self.ending()?.map(|ending| Outcome::new(self, ending)))
    }

    /// The position after one of this position's [`moves`](Self::moves).
    pub fn play(&self, chosen: &Move) -> Result<Position, Error> {
        if chosen.game != self.game_address() || chosen.before != self.0.packed {
            return Err(Error::Move {
                text: chosen.text.clone(),
                reason: "it is a move of another position".into(),
            });
        }
        let round_ends =
            with_engine!(self.game().engine(), engine => engine.unpack(&chosen.after).mover()) == 0;
        let move_number = self.0.move_number.saturating_add(round_ends.into());
        Ok(Self::after(
            self.game(),
            Arc::clone(&chosen.after),
            move_number,
            Vec::new(),
            Some((self.clone(), chosen.clone())),
        ))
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
            let reason = format!("the nearest legal move is {chosen}");
            return Err(Error::Move { text: crate::text::excerpt(text), reason });
        }
        self.play(&chosen)
    }

    /// The position before the last move, if one has been played.
    pub fn undo(&self) -> Option<Position> {
        self.0.previous.as_ref().map(|(position, _)| position.clone())
    }

    /// The moves that were played to reach it, first to last.
    pub fn history(&self) -> Vec<&Move> {
        let mut moves: Vec<_> = self.lineage().filter_map(Position::last_move).collect();
        moves.reverse();
        moves
    }

    /// The board as lines of text, with the last move marked, and hands and counters below it.
    pub fn diagram(&self) -> String {
        self.drawn(false)
    }

    pub(crate) fn drawn(&self, colour: bool) -> String {
        self.labelled(Labels::Clearest, colour)
    }

    pub(crate) fn labelled(&self, labels: Labels, colour: bool) -> String {
        let rules = self.game().rules();
        let moved = self.last_move().map(|last| last.squares(rules)).unwrap_or_default();
        render::text::position(rules, &self.arrangement(), &self.tallies(labels), moved, colour)
    }

    pub(crate) fn tallies(&self, labels: Labels) -> Vec<render::text::Tally> {
        let scores = with_engine!(self.game().engine(), engine => engine.scores(&engine.unpack(self.packed()), engine.rules.scores()));
        render::text::tallies(self.game().rules(), &self.arrangement(), &scores, labels)
    }

    /// The royal pieces of the player to move, if that player is in check.
    pub(crate) fn checked_squares(&self) -> CellSet {
        with_engine!(self.game().engine(), engine => engine.checked_squares(&engine.unpack(self.packed())).widen())
    }

    pub(crate) fn attacked_big_squares(&self) -> CellSet {
        with_engine!(self.game().engine(), engine => engine.attacked_big_squares(&engine.unpack(self.packed())).widen())
    }

    /// The text of the position that play began from, unless that is the game's start.
    pub(crate) fn unusual_start(&self) -> Option<String> {
        self.lineage()
            .last()
            .map(Position::to_string)
            .filter(|first| *first != self.game().start().to_string())
    }

    pub(crate) fn last_move(&self) -> Option<&Move> {
        self.0.previous.as_ref().map(|(_, last)| last)
    }

    /// This position, and then each before it.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &Position> {
        std::iter::successors(Some(self), |position| {
            position.0.previous.as_ref().map(|(previous, _)| previous)
        })
    }

    pub(crate) fn packed(&self) -> &Packed {
        &self.0.packed
    }

    pub(crate) fn key(&self) -> u64 {
        self.0.key
    }

    pub(crate) fn mover(&self) -> usize {
        with_engine!(self.game().engine(), engine => engine.unpack(self.packed()).mover())
    }

    pub(crate) fn arrangement(&self) -> Arrangement {
        with_engine!(self.game().engine(), engine => engine.arrangement(&engine.unpack(self.packed())))
    }

    fn judging(&self) -> Judging {
        Judging::seen(self.0.occurrences.get(&self.key()).copied().unwrap_or(1))
    }

    pub(crate) fn ending(&self) -> Result<Option<Ending>, Error> {
        with_engine!(self.game().engine(), engine => engine.ending(&engine.unpack(self.packed()), self.judging())).map_err(|overrun| self.game().overrun(overrun))
    }

    pub(crate) fn say(&self, sentence: &Sentence, ending: Option<Ending>) -> String {
        with_engine!(self.game().engine(), engine => engine.say(sentence, &engine.unpack(self.packed()), self.judging(), ending))
    }

    pub(crate) fn survey(&self, explain: bool) -> Result<Survey, Error> {
        with_engine!(self.game().engine(), engine => engine.survey(&engine.unpack(self.packed()), self.judging(), explain))
            .map_err(|overrun| self.game().overrun(overrun))
    }

    /// The moves that there would be with no rule on repetition and no adjudication.
    pub(crate) fn timeless_moves(&self) -> Result<Vec<Move>, Error> {
        let survey = with_engine!(self.game().engine(), engine => engine.survey(&engine.unpack(self.packed()), Judging::TIMELESS, false));
        Ok(self.moves_of(survey.map_err(|overrun| self.game().overrun(overrun))?))
    }

    pub(crate) fn moves_of(&self, survey: Survey) -> Vec<Move> {
        let texts =
            move_text::texts(self.game().rules(), survey.legal.iter().map(|(parts, _)| &parts[..]));
        let named = survey.legal.into_iter().zip(texts);
        let mut moves: Vec<Move> = named
            .map(|((parts, after), text)| Move {
                text,
                parts,
                before: Arc::clone(self.packed()),
                after,
                game: self.game_address(),
            })
            .collect();
        moves.sort_unstable_by(|a, b| a.text.cmp(&b.text));
        moves
    }

    fn game_address(&self) -> usize {
        Arc::as_ptr(&self.game().0).addr()
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.game_address() == other.game_address() && self.packed() == other.packed()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&position_writer::write(
            self.game().rules(),
            &self.arrangement(),
            self.0.move_number,
        ))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Position").field(&self.to_string()).finish()
    }
}
