//! The positions that show how a game has changed since its snapshot.

use rustc_hash::{FxHashMap, FxHashSet};

use super::run::Taken;
use super::stored::{self, Recorded};
use crate::author::compare;
use crate::bits::{Bits, CellSet};
use crate::{Error, Game, Move, Position};

/// The moves that are listed in looking for the shortest play that differs.
const EFFORT: usize = 100_000;
const MOST_FOUND: usize = 4;

pub struct Divergence {
    /// Under the new rules.
    pub position: Position,
    /// What held there under the old rules, and what holds now.
    pub facts: [String; 2],
    pub gained: Vec<Move>,
    /// These are moves of the old rules, and so are known only if those are.
    pub lost: Vec<Move>,
    /// The same position under the old rules.
    pub before: Option<Position>,
    /// Where something else stood under the old rules.
    pub altered: CellSet,
}

impl Taken {
    /// The rules that the stored snapshot was taken of, in their normal form.
    pub fn old_rules(&self) -> Option<&str> {
        stored::rules(self.stored.as_ref()?)
    }

    /// The shortest play that tells `game` from the `old` rules, if those could be loaded; and the
    /// place where each stored random game can no longer go as it did.
    pub fn divergences(&self, old: Option<&Game>, game: &Game) -> Result<Vec<Divergence>, Error> {
        let Some(body) = &self.stored else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        // Two games that cannot be compared, as when a board has changed its kind, differ from the start.
        let compared = old.and_then(|old| compare([old.start(), game.start()], EFFORT, 1).ok());
        if let Some(difference) = compared.and_then(|it| it.difference) {
            let [before, position] = difference.positions;
            found.push(Divergence::new(position, Some(before), difference.facts)?);
        }
        let start = game.start();
        if let Some(stored) = stored::start(body).filter(|it| *it != start.to_string()) {
            let facts = [stored, &start.to_string()].map(|it| format!("the start is {it}"));
            let before = old.map(Game::start).or_else(|| game.position(stored).ok());
            found.push(Divergence::new(start, before, facts)?);
        } else {
            for recorded in stored::games(body) {
                found.extend(replayed(&recorded, old, game)?);
            }
        }
        if found.is_empty() {
            let fresh = stored::body(&self.report);
            let mut pairs = stored::games(body).zip(stored::games(&fresh));
            found
                .extend(pairs.find_map(|(stored, fresh)| fork(&stored, &fresh, game)).transpose()?);
        }
        let mut seen = FxHashSet::default();
        found.retain(|it| seen.insert(it.position.to_string()));
        found.sort_by_key(|it| it.position.history().len());
        found.truncate(MOST_FOUND);
        Ok(found)
    }
}

impl Divergence {
    fn new(
        position: Position,
        before: Option<Position>,
        facts: [String; 2],
    ) -> Result<Self, Error> {
        let (mut gained, mut lost, mut altered) = (Vec::new(), Vec::new(), CellSet::EMPTY);
        if let Some(before) = &before {
            altered = altered_squares(&position, before);
            // On another board, or for another player, all of the moves may differ, which says nothing.
            if !altered.any()
                && before.mover() == position.mover()
                && let (Some(old), Some(new)) = (before.few_moves()?, position.few_moves()?)
            {
                (gained, lost) = (only_in(&new, &old), only_in(&old, &new));
            }
        }
        Ok(Divergence { position, facts, gained, lost, before, altered })
    }
}

fn only_in(these: &[Move], those: &[Move]) -> Vec<Move> {
    let others: FxHashSet<&str> = those.iter().map(Move::text).collect();
    these.iter().filter(|it| !others.contains(it.text())).cloned().collect()
}

/// The two games may have different boards and pieces, so both are compared by their names.
fn altered_squares(position: &Position, before: &Position) -> CellSet {
    let standing = |position: &Position| -> FxHashMap<String, (String, usize)> {
        let (equipment, board) = (position.game().equipment(), position.arrangement());
        let on = |cell| {
            let piece = board.piece_at(equipment, cell)?;
            Some((
                equipment.board.name(cell),
                (equipment.kinds[piece.kind].name.clone(), piece.owner),
            ))
        };
        equipment.board.cells.cells().filter_map(on).collect()
    };
    let (board, now, then) =
        (&position.game().equipment().board, standing(position), standing(before));
    CellSet::of(
        board.cells.cells().filter(|&it| now.get(&board.name(it)) != then.get(&board.name(it))),
    )
}

fn after(game: &Game, moves: &[&str]) -> Result<Position, Error> {
    moves.iter().try_fold(game.start(), |position, text| position.play_recorded(text))
}

/// Where a stored game can no longer be played, or no longer ends as it did.
fn replayed(
    recorded: &Recorded,
    old: Option<&Game>,
    game: &Game,
) -> Result<Option<Divergence>, Error> {
    let before = |length: usize| old.and_then(|old| after(old, &recorded.moves[..length]).ok());
    let mut position = game.start();
    for (length, text) in recorded.moves.iter().enumerate() {
        match position.play_recorded(text) {
            Ok(next) => position = next,
            Err(refusal @ Error::Move { .. }) => {
                let facts = [format!("{text} is legal"), refusal.to_string()];
                return Divergence::new(position, before(length), facts).map(Some);
            }
            Err(error) => return Err(error),
        }
    }
    let (reached, result) = (position.to_string(), super::report::result(&position)?);
    let facts = if reached != recorded.position {
        [recorded.position, &reached].map(|text| format!("the position is {text}"))
    } else if result != recorded.result {
        [recorded.result, &result].map(|text| format!("the result is: {text}"))
    } else {
        return Ok(None);
    };
    let before = before(recorded.moves.len()).or_else(|| game.position(recorded.position).ok());
    Divergence::new(position, before, facts).map(Some)
}

/// Where two random games from one seed part. That shows other moves to choose among, there or before.
fn fork(stored: &Recorded, fresh: &Recorded, game: &Game) -> Option<Result<Divergence, Error>> {
    let place = stored.moves.iter().zip(&fresh.moves).position(|(one, other)| one != other)?;
    let facts = [stored, fresh].map(|it| format!("a random game goes on with {}", it.moves[place]));
    Some(after(game, &fresh.moves[..place]).and_then(|it| Divergence::new(it, None, facts)))
}
