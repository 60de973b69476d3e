//! A turn that is made one step at a time. A step is a part of its text, or one hop of a chain.

use std::collections::BTreeMap;

use super::hops;
use super::story::{self, looks_alike};
use crate::bits::{Bits, Cell};
use crate::decision::turns::{self, Follow, Guide};
use crate::decision::{Action, Description, GameState, Halt, Jump, Part};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, KindId, Player};
use crate::notation::move_text;
use crate::render::text::{Labels, Tally, tallies};
use crate::ruleset::Beat;
use crate::{Error, Move, Position};

/// How many moves are followed to find what they have in common.
const MOST_COMPARED: usize = 8;

pub struct Turn<'a> {
    pub position: &'a Position,
    /// The moves that it can still become, but only one for each way to go on past the next decision.
    moves: Vec<Move>,
    /// How many of its parts have been chosen.
    pub taken: usize,
    /// Those that have been made of the next part.
    pub hops: Vec<Jump>,
    /// The board by now.
    pub board: Arrangement,
    /// The same, before the hops.
    settled: Arrangement,
    /// How many of the parts it has all the effects of. The rest are shown as they are written.
    certain: usize,
    /// The whole actions that have been chosen, and how many parts they have.
    decided: (Vec<Action>, usize),
}

/// Follows the turns that start with some steps, and their twins.
struct Taken<'a>(&'a Equipment, &'a [&'a String]);

impl Taken<'_> {
    fn fits(&self, place: usize, part: &Part) -> bool {
        let text = || move_text::text(self.0, std::slice::from_ref(part));
        self.1.get(place).is_none_or(|key| key.starts_with(&text()))
    }
}

impl Guide for Taken<'_> {
    fn follow(&self, begun: &Description, _: usize) -> Follow {
        match begun.parts.iter().enumerate().all(|(place, part)| self.fits(place, part)) {
            false => Follow::None,
            true if begun.parts.len() > self.1.len() => Follow::One,
            true => Follow::All,
        }
    }

    fn may_want(&self, begun: &Description, part: &Part) -> bool {
        self.fits(begun.parts.len(), part)
    }
}

impl<'a> Turn<'a> {
    /// Follows `keys` if they fit some move, and else starts the turn afresh.
    pub fn new(position: &'a Position, keys: &[String]) -> Result<Self, Error> {
        let equipment = position.game().equipment();
        // Once a chain is finished, its own key says all that its hops did.
        let parts: Vec<&String> = keys.iter().filter(|key| !hops::is_key(key)).collect();
        let pending = keys.iter().rposition(|key| !hops::is_key(key)).map_or(0, |last| last + 1);
        let mut moves = position.moves_by(&Taken(equipment, &parts))?;
        moves.retain(|legal| {
            let own = legal.parts.iter().take(parts.len()).map(|part| key(equipment, part));
            own.eq(parts.iter().map(|&key| key.clone()))
        });
        if moves.is_empty() && !keys.is_empty() {
            return Turn::new(position, &[]);
        }
        let mut turn = Turn::of(position, moves, parts.len())?;
        for wanted in &keys[pending..] {
            match turn.next_hops().into_iter().find(|hop| turn.hop_key(hop) == *wanted) {
                Some(hop) => turn.hop(hop),
                None => return Turn::new(position, &[]),
            }
        }
        Ok(turn)
    }

    fn of(position: &'a Position, moves: Vec<Move>, taken: usize) -> Result<Self, Error> {
        let (equipment, shared) = (position.game().equipment(), Move::shared_actions(&moves));
        let (mut board, (actions, parts)) = position.asking(|state| {
            let decided = turns::play_begun(state, shared, &|parts| parts.len() <= taken)?;
            Ok((state.view(), decided))
        })?;
        // A state shows a turn only as far as its rules first branch, though all branches may agree for longer.
        let mut shown = parts.len();
        if taken > 0
            && let Some(beat) = last_common_beat(position, &moves, taken)?
            && beat.parts >= shown
        {
            (board, shown) = (beat.board, beat.parts);
        }
        // A piece whose promotion is still to be chosen has moved, though its decision is not made.
        for part in moves.first().map_or(&[][..], |any| &any.parts[shown..taken]) {
            story::show(equipment, &mut board, part);
        }
        let decided = (shared[..actions].to_vec(), parts.len());
        Ok(Turn {
            position,
            moves,
            taken,
            hops: Vec::new(),
            settled: board.clone(),
            certain: shown,
            board,
            decided,
        })
    }

    fn hop(&mut self, hop: Jump) {
        story::show_hop(self.position.game().equipment(), &mut self.board, &hop);
        self.hops.push(hop);
        let (taken, made) = (self.taken, &self.hops);
        self.moves
            .retain(|it| it.parts.get(taken).is_some_and(|part| hops::rest(part, made).is_some()));
    }

    pub fn equipment(&self) -> &'a Equipment {
        self.position.game().equipment()
    }

    pub fn is_begun(&self) -> bool {
        self.taken > 0 || !self.hops.is_empty()
    }

    /// Whether the board is only a guess, since what the last part does depends on the next.
    pub fn is_provisional(&self) -> bool {
        self.certain < self.taken
    }

    pub fn chosen(&self) -> &[Part] {
        self.moves.first().map_or(&[], |any| &any.parts[..self.taken])
    }

    /// The actions of the decisions that have been made.
    pub fn actions(&self) -> &[Action] {
        &self.decided.0
    }

    /// The parts that have been chosen of the present decision.
    pub fn pending(&self) -> &[Part] {
        &self.chosen()[self.decided.1..]
    }

    /// Puts a question to the present decision.
    pub fn asking<T>(
        &self,
        question: impl FnOnce(&mut dyn GameState) -> Result<T, Halt>,
    ) -> Result<T, Error> {
        self.position
            .asking(|state| turns::play(state, self.actions()).and_then(|()| question(state)))
    }

    /// Hands, counters and scores by now.
    pub fn tallies(&self) -> Result<Vec<Tally>, Error> {
        let scores = self.asking(|state| Ok(state.scores()))?;
        Ok(tallies(self.equipment(), &self.board, &scores, Labels::Clearest))
    }

    /// What the rules' author asks now.
    pub fn prompt(&self) -> Option<String> {
        Move::prompt(&self.moves, self.taken)
    }

    /// The player who has lost, if all that can be done is to take them out of the game.
    pub fn leaver(&self) -> Option<Player> {
        let [only] = &self.moves[..] else { return None };
        story::leaver(self.position, only)
    }

    /// The piece last moved or placed.
    pub fn actor(&self) -> Option<Piece> {
        self.chosen().iter().rev().find_map(|part| match *part {
            Part::Travel { to: piece, .. } | Part::Place(piece) => Some(piece),
            _ => None,
        })
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The moves that go on, by the key of their next part.
    pub fn ways_on(&self) -> BTreeMap<String, Vec<&Move>> {
        let mut ways = BTreeMap::<_, Vec<_>>::new();
        for legal in &self.moves {
            if let Some(part) = legal.parts.get(self.taken) {
                ways.entry(key(self.equipment(), part)).or_default().push(legal);
            }
        }
        ways
    }

    /// The moves that end here.
    pub fn endings(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter().filter(|legal| legal.parts.len() == self.taken)
    }

    pub fn next_parts(&self) -> impl Iterator<Item = &Part> + Clone {
        self.moves.iter().filter_map(|legal| legal.parts.get(self.taken))
    }

    /// The hops after which a chain can go on.
    pub fn next_hops(&self) -> Vec<Jump> {
        hops::next(self.next_parts(), &self.hops)
    }

    pub fn hop_key(&self, hop: &Jump) -> String {
        hops::key(&self.equipment().board, hop)
    }

    /// The hops that are left of a next part, which is a chain that has been begun.
    pub fn rest_of(&self, part: &Part) -> Vec<Jump> {
        hops::rest(part, &self.hops).unwrap_or_default()
    }

    /// Whether a next part ends with `hop`.
    pub fn ends_with(&self, part: &Part, hop: &Jump) -> bool {
        let made = [&self.hops[..], std::slice::from_ref(hop)].concat();
        hops::rest(part, &made).is_some_and(|rest| rest.is_empty())
    }

    /// What has happened so far, from the board at the start of the turn.
    pub fn story(&self) -> Result<Vec<Beat>, Error> {
        let Some(any) = self.moves.first() else { return Ok(Vec::new()) };
        let (mut beats, _) = self.divide(any)?;
        for hop in &self.hops {
            let beat = story::hop_beat(self.equipment(), &beats[beats.len() - 1].board, hop);
            beats.push(Beat { parts: self.taken + 1, ..beat });
        }
        Ok(beats)
    }

    /// What the next part of one of its moves would do, from the present board.
    pub fn sequel(&self, legal: &Move) -> Result<Vec<Beat>, Error> {
        let (_, later) = self.divide(legal)?;
        let next = later.into_iter().take_while(|beat| beat.parts <= self.taken + 1);
        Ok([Beat { board: self.settled.clone(), ..Beat::default() }]
            .into_iter()
            .chain(next)
            .collect())
    }

    /// The story of one of its moves, as far as the board has shown it, and the rest.
    fn divide(&self, legal: &Move) -> Result<(Vec<Beat>, Vec<Beat>), Error> {
        let mut beats = story::story(self.position, legal)?;
        let chosen = beats.partition_point(|beat| beat.parts <= self.taken);
        let shown =
            beats[..chosen].iter().rposition(|beat| looks_alike(&beat.board, &self.settled));
        let later = beats.split_off(shown.map_or(chosen, |last| last + 1));
        if shown.is_none() {
            beats.retain(|beat| beat.parts <= self.certain);
            let (last, board) = (&beats[beats.len() - 1], self.settled.clone());
            beats.push(last.leading_to(self.equipment(), board, &self.chosen()[last.parts..]));
        }
        Ok((beats, later))
    }

    /// Why the board does not take what was `attempted`.
    pub fn objection(&self, typed: &str) -> Result<Option<String>, Error> {
        let equipment = self.equipment();
        if let Some(last) = self.hops.last() {
            let name =
                self.board.piece_at(equipment, last.to).map(|it| &equipment.kinds[it.kind].name);
            return Ok(name.map(|name| {
                format!("the {name} has begun a chain, and can go on only to a marked square")
            }));
        }
        Ok(self.position.objection(&self.position.tokens(typed))?.cause)
    }

    /// The turn so far as it would be typed, and then an attempt: to move the piece on `from`, to
    /// anywhere or to `to`; or to place a piece on `to`, or point at it.
    pub fn attempted(
        &self,
        (from, to): (Option<Cell>, Option<Cell>),
        placed: Option<KindId>,
    ) -> String {
        let equipment = self.equipment();
        let (board, piece) =
            (&equipment.board, from.and_then(|it| self.board.piece_at(equipment, it)));
        // A big piece may be meant to bring any of its squares there.
        let grips = piece.map(|piece| piece.body(equipment)).unwrap_or_default();
        let packed = self.position.game().ruleset().arrange(&self.board);
        let is_meant = |&grip: &Cell| {
            let ends: Vec<_> = [grip].into_iter().chain(to).map(|it| board.coord(it)).collect();
            self.position.obstacle(&packed, &ends).is_some()
        };
        let grip = grips.cells().find(|it| grips.count() > 1 && is_meant(it)).or(from);
        // A chain that has been begun goes on from its last hop.
        let hops =
            self.hops.iter().take(1).map(|it| it.from).chain(self.hops.iter().map(|it| it.to));
        let grip = grip.filter(|_| self.hops.is_empty());
        let squares = hops.chain(grip).chain(to).map(|cell| board.name(cell));
        let words: Vec<String> = [move_text::text(equipment, self.chosen())]
            .into_iter()
            .chain(placed.map(|kind| equipment.kinds[kind].symbol.clone()))
            .chain(squares)
            .collect();
        words.join(" ").trim().into()
    }
}

/// The last thing that happens alike in all of `moves`, within their first parts.
fn last_common_beat(
    position: &Position,
    moves: &[Move],
    parts: usize,
) -> Result<Option<Beat>, Error> {
    let sample = moves.iter().step_by(moves.len().div_ceil(MOST_COMPARED).max(1));
    let ending = moves.iter().find(|it| it.parts.len() == parts);
    let mut stories = sample.chain(ending).map(|it| story::story(position, it));
    let mut common = stories.next().transpose()?.unwrap_or_default();
    common.retain(|beat| beat.parts <= parts);
    for other in stories {
        let alike = common.iter().zip(other?).take_while(|(one, other)| {
            one.parts == other.parts && looks_alike(&one.board, &other.board)
        });
        common.truncate(alike.count());
    }
    Ok(common.pop())
}

/// A part's text, with what else could tell it from another.
pub fn key(equipment: &Equipment, part: &Part) -> String {
    let text = move_text::text(equipment, std::slice::from_ref(part));
    match part {
        Part::Travel { to, victims, .. } => {
            let passed = equipment.board.names(*victims & !to.body(equipment));
            passed.iter().fold(text, |text, name| format!("{text}x{name}"))
        }
        Part::Place(piece) => format!("{text} for {}", equipment.owner_name(piece.owner)),
        _ => text,
    }
}
