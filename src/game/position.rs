//! A position, with the play that led to it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use rpds::HashTrieMapSync;

use super::{Error, Game, Move, moves};
use crate::bits::CellSet;
use crate::decision::{Action, Ending, GameState, Halt, Judging, Marks, Node, Packed, turns};
use crate::diagnostic::Diagnostic;
use crate::equipment::Role;
use crate::equipment::arrangement::Arrangement;
use crate::notation::draughts::is_chequered;
use crate::notation::{Notation, pdn};
use crate::render;
use crate::render::text::Labels;
use crate::ruleset::{CastlingLetters, Detail, Finish};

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
    mover: usize,
    move_number: u32,
    throws_made: u64,
    is_chance: OnceLock<bool>,
    /// How often each key has occurred up to here, if the rules mind. Positions share most of it.
    occurrences: HashTrieMapSync<u64, u32>,
    /// No rule on repetition and no adjudication can end the game here.
    is_timeless: bool,
    /// Some move before it was given in algebraic notation.
    expects_algebraic: bool,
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
        let state = game.ruleset().state(&packed);
        let (key, mover) = (state.key(), state.mover());
        let comes_round = |(before, last): &(Position, Move)| match game.info() {
            // Throws cut one turn into several moves, so the turn has to have been away.
            info if info.has_chance && info.players > 1 => mover == 0 && before.mover() != 0,
            _ => mover == 0 && !last.is_throw(),
        };
        let move_number =
            move_number.saturating_add(previous.as_ref().is_some_and(comes_round).into());
        let throws_made = previous
            .as_ref()
            .map_or(0, |(before, last)| before.throws_made() + u64::from(last.is_throw()));
        let earlier = previous.as_ref().map(|(before, _)| before.0.occurrences.clone());
        let mut occurrences = earlier.unwrap_or_default();
        if game.info().minds_repetition {
            occurrences.insert_mut(key, occurrences.get(&key).map_or(1, |count| count + 1));
        }
        let expects_algebraic = previous
            .as_ref()
            .is_some_and(|(before, last)| before.expects_algebraic() || last.was_algebraic);
        let game = game.clone();
        Position(Arc::new(Moment {
            game,
            packed,
            key,
            mover,
            move_number,
            throws_made,
            is_chance: OnceLock::new(),
            occurrences,
            is_timeless: false,
            expects_algebraic,
            warnings,
            previous,
        }))
    }

    /// The same, as if nobody had claimed a repetition or an adjudication here. It keeps its past and
    /// shares its moves, and the positions after it are judged as usual.
    pub(crate) fn timeless(&self) -> Position {
        Position(Arc::new(Moment {
            game: self.game().clone(),
            packed: Arc::clone(self.packed()),
            is_chance: OnceLock::new(),
            occurrences: self.0.occurrences.clone(),
            is_timeless: true,
            warnings: self.0.warnings.clone(),
            previous: self.0.previous.clone(),
            ..*self.0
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

    /// Whether it waits for a [`throw`](Self::throw) of chance, and not for a player's choice.
    pub fn is_chance(&self) -> bool {
        // A rule that cannot be worked out is reported when the moves are asked for.
        let judge = || self.game_state().node(self.judging()) == Ok(Node::Chance);
        self.game().info().has_chance && *self.0.is_chance.get_or_init(judge)
    }

    /// The name of the player to move, or of the one who throws.
    pub fn to_move(&self) -> &str {
        self.game().equipment().owner_name(self.mover())
    }

    /// The position after one of this position's [`moves`](Self::moves).
    pub fn play(&self, chosen: &Move) -> Result<Position, Error> {
        self.check_is_own(chosen).map(|()| self.followed_by(chosen))
    }

    pub(super) fn check_is_own(&self, chosen: &Move) -> Result<(), Error> {
        if chosen.game != self.game_address() || chosen.before != self.0.packed {
            return Err(Error::Move {
                text: chosen.text.clone(),
                reason: "it is a move of another position".into(),
            });
        }
        Ok(())
    }

    /// `chosen` is one of this position's moves.
    pub(crate) fn followed_by(&self, chosen: &Move) -> Position {
        let previous = Some((self.clone(), chosen.clone()));
        Self::after(
            self.game(),
            Arc::clone(&chosen.after),
            self.0.move_number,
            Vec::new(),
            previous,
        )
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

    /// Its text for other programs: FEN as chess programs read it, with Shredder's letters for
    /// [`Notation::Uci960`]; or in draughts, PDN. [`Game::position`] reads them all.
    ///
    /// ```
    /// use gambol::{Game, Notation};
    ///
    /// let pdn = Game::load("english-draughts")?.position("W:W21,K32:B1")?;
    /// assert_eq!(pdn.write_as(Notation::Numbered), "W:W21,K32:B1");
    /// let fen = Game::load("chess")?.position("4k3/8/8/8/8/8/8/4K2R w K")?;
    /// assert_eq!(fen.write_as(Notation::Uci960), "4k3/8/8/8/8/8/8/4K2R w H - 0 1");
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn write_as(&self, notation: Notation) -> String {
        let fen =
            |letters| self.game().ruleset().write_fen(self.packed(), self.move_number(), letters);
        let pdn = |by_number| {
            pdn::write(self.game().equipment(), &self.arrangement(), self.move_number(), by_number)
        };
        let text = match notation {
            Notation::Gambol => None,
            Notation::Algebraic if is_chequered(&self.game().equipment().board) => pdn(false),
            Notation::Algebraic | Notation::Uci => fen(CastlingLetters::Sides),
            Notation::Uci960 => fen(CastlingLetters::Files),
            Notation::Numbered => pdn(true),
        };
        text.unwrap_or_else(|| self.to_string())
    }

    /// The board as lines of text, with the last move marked, and hands and counters below it.
    pub fn diagram(&self) -> String {
        self.drawn(false)
    }

    pub(crate) fn drawn(&self, colour: bool) -> String {
        self.labelled(Labels::Clearest, colour)
    }

    /// The board in the middle of a turn, after the actions `begun`.
    pub(crate) fn drawn_after(&self, begun: &[Action], colour: bool) -> Result<String, Error> {
        let equipment = self.game().equipment();
        self.asking(|state| {
            let ((_, parts), view) = (turns::play_begun(state, begun, &|_| true)?, state.view());
            let tallies =
                render::text::tallies(equipment, &view, &state.scores(), Labels::Clearest);
            Ok(render::text::position(
                equipment,
                &view,
                (&tallies, Labels::Clearest),
                moves::squares(equipment, &parts),
                colour,
            ))
        })
    }

    /// The board with these squares marked, in place of the last move.
    pub(crate) fn drawn_with(&self, marked: CellSet, colour: bool) -> String {
        let (equipment, tallies) = (self.game().equipment(), self.tallies(Labels::Clearest));
        render::text::selection(equipment, &self.arrangement(), &tallies, marked, colour)
    }

    pub(crate) fn labelled(&self, labels: Labels, colour: bool) -> String {
        let equipment = self.game().equipment();
        let moved = self.last_move().map(|last| last.squares(equipment)).unwrap_or_default();
        let tallies = self.tallies(labels);
        render::text::position(equipment, &self.arrangement(), (&tallies, labels), moved, colour)
    }

    pub(crate) fn tallies(&self, labels: Labels) -> Vec<render::text::Tally> {
        let scores = self.game_state().scores();
        render::text::tallies(self.game().equipment(), &self.arrangement(), &scores, labels)
    }

    pub(crate) fn marks(&self) -> Marks {
        self.game_state().marks()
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

    /// The keys of the positions before it.
    pub(crate) fn earlier_keys(&self) -> Vec<u64> {
        self.lineage().skip(1).map(Position::key).collect()
    }

    pub(crate) fn mover(&self) -> usize {
        self.0.mover
    }

    pub(crate) fn move_number(&self) -> u32 {
        self.0.move_number
    }

    pub(super) fn expects_algebraic(&self) -> bool {
        self.0.expects_algebraic
    }

    pub(super) fn throws_made(&self) -> u64 {
        self.0.throws_made
    }

    pub(crate) fn arrangement(&self) -> Arrangement {
        self.game_state().view()
    }

    pub(crate) fn is_timeless(&self) -> bool {
        self.0.is_timeless
    }

    pub(crate) fn judging(&self) -> Judging {
        if self.0.is_timeless {
            return Judging::TIMELESS;
        }
        let occurrences = self.0.occurrences.get(&self.key()).copied().unwrap_or(1);
        let counters = &self.game().equipment().counters;
        if occurrences == 1 || counters.iter().all(|it| it.role != Role::Streak) {
            return Judging::seen(occurrences);
        }
        Judging::looking_back(self.lineage().map(Position::key))
    }

    pub(crate) fn game_state(&self) -> Box<dyn GameState> {
        self.game().ruleset().state(self.packed())
    }

    /// Puts a question to its node, once that has been judged.
    pub(crate) fn asking<T>(
        &self,
        question: impl FnOnce(&mut dyn GameState) -> Result<T, Halt>,
    ) -> Result<T, Error> {
        let state = &mut *self.game_state();
        state
            .node(self.judging())
            .and_then(|_| question(state))
            .map_err(|halt| self.game().failure(halt))
    }

    pub(crate) fn ending(&self) -> Result<Option<Ending>, Error> {
        self.asking(|state| Ok(state.node(self.judging())?.ending()))
    }

    /// How the game has ended here, as a sentence without its full stop.
    pub(crate) fn summary(&self, ending: Ending, detail: Detail) -> String {
        let finish = Finish { position: self.packed(), judging: self.judging(), ending };
        self.game().ruleset().summary(finish, detail)
    }

    /// The squares that show why the game has ended here, if it has.
    pub(crate) fn decisive(&self) -> Result<CellSet, Error> {
        let finish = |ending| Finish { position: self.packed(), judging: self.judging(), ending };
        Ok(self.ending()?.map(|it| self.game().ruleset().decisive(finish(it))).unwrap_or_default())
    }

    pub(super) fn game_address(&self) -> usize {
        Arc::as_ptr(&self.game().0).addr()
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        let present = |position: &Position| {
            let mut board = Arrangement { earlier: Vec::new(), ..position.arrangement() };
            let counters = position.game().equipment().counters.iter().zip(&mut board.counters);
            counters.filter(|(it, _)| it.role == Role::Streak).for_each(|(_, turns)| *turns = 0);
            board
        };
        // Under superko or a rule on perpetual check, what is packed has the past in it too.
        self.game_address() == other.game_address()
            && (self.packed() == other.packed()
                || self.key() == other.key() && present(self) == present(other))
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
        out.write_str(&self.game().ruleset().write_position(self.packed(), self.0.move_number))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Position").field(&self.to_string()).finish()
    }
}
