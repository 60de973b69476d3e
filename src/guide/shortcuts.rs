//! What each of the next steps would do, and other ways in which a player may mean one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::explore::{Explorer, explore};
use super::story;
use super::turn::{Turn, key};
use crate::Error;
use crate::bits::{Bits, Cell, CellSet};
use crate::decision::{Action, GameState, Halt, Node, Part};
use crate::equipment::arrangement::Piece;
use crate::equipment::{Equipment, Player};
use crate::ruleset::{Beat, Change};

const MOST_TRIED: usize = 1_500;
const LONGEST_WALK: usize = 12;

#[derive(Default)]
pub struct Prospects {
    /// By the key of a next part.
    pub steps: FxHashMap<String, Prospect>,
    pub walks: Vec<Walk>,
}

#[derive(Clone, Copy, Default)]
pub struct Prospect {
    /// The squares of what other players are sure to lose by it.
    pub victims: CellSet,
    /// Those of the one other piece that it takes along, such as the rook in castling.
    pub companion: CellSet,
}

/// Several steps of one piece, which its player can take without waiting for anyone.
#[derive(Clone)]
pub struct Walk {
    pub keys: Vec<String>,
    pub from: Piece,
    pub to: Piece,
    pub via: Vec<Cell>,
    pub victims: CellSet,
}

struct Prospector<'a> {
    equipment: &'a Equipment,
    player: Player,
    found: Prospects,
    /// The ends of the walks and single steps that have been found, with their victims.
    ends: FxHashSet<(Cell, Piece, CellSet)>,
}

impl Prospects {
    pub fn new(turn: &Turn) -> Result<Self, Error> {
        if !turn.pending().is_empty() || !turn.hops.is_empty() {
            return Ok(Prospects::default());
        }
        let (equipment, player) = (turn.equipment(), turn.position.mover());
        let mut prospector = Prospector {
            equipment,
            player,
            found: Prospects::default(),
            ends: FxHashSet::default(),
        };
        let root = (Beat { board: turn.board.clone(), ..Beat::default() }, None);
        let cut = turn.asking(|state| Ok(explore(state, &mut prospector, root, MOST_TRIED)))?;
        // Of walks of one length, all are offered or none.
        prospector.found.walks.retain(|walk| cut.is_none_or(|depth| walk.keys.len() <= depth));
        Ok(prospector.found)
    }
}

impl Explorer for Prospector<'_> {
    /// The board, and the walk that has led to it.
    type Mark = (Beat, Option<Walk>);

    fn wants(&self, (_, walk): &Self::Mark, part: &Part) -> bool {
        walk.as_ref().is_none_or(
            |walk| matches!(part, Part::Travel { from, .. } if from.anchor == walk.to.anchor),
        )
    }

    fn visit(
        &mut self,
        state: &mut dyn GameState,
        (node, mark @ (before, walk)): (Node, &Self::Mark),
        action: Action,
    ) -> Result<Option<Self::Mark>, Halt> {
        let equipment = self.equipment;
        let (beat, parts) = story::play(equipment, state, before, action)?;
        let Some(part) =
            parts.first().filter(|it| node == Node::Player(self.player) && self.wants(mark, it))
        else {
            return Ok(None);
        };
        let (change, key) = (Change::new(equipment, &before.board, &beat), key(equipment, part));
        let squares = |piece: Piece| piece.body(equipment);
        let losses = change.losses(equipment, self.player).into_iter().map(squares);
        let victims = losses.fold(CellSet::EMPTY, |all, body| all | body);
        if walk.is_none() {
            let companion = change.companion().map(|it| squares(it.0)).unwrap_or_default();
            let known =
                self.found.steps.entry(key.clone()).or_insert(Prospect { victims, companion });
            *known = Prospect {
                victims: known.victims & victims,
                companion: known.companion & companion,
            };
        }
        let [Part::Travel { from, to, jumps: None, .. }] = parts[..] else { return Ok(None) };
        let next = match walk.clone() {
            None => Walk { keys: vec![key], from, to, via: Vec::new(), victims },
            Some(Walk { keys, from, to: last, via, victims: earlier }) => {
                let (keys, via) = ([keys, vec![key]].concat(), [via, vec![last.anchor]].concat());
                Walk { keys, from, to, via, victims: earlier | victims }
            }
        };
        let is_idle = next.to.anchor == next.from.anchor && next.victims.is_empty();
        if is_idle || !self.ends.insert((next.from.anchor, next.to, next.victims)) {
            return Ok(None);
        }
        self.found.walks.extend(walk.is_some().then(|| next.clone()));
        let may_go_on = state.mover() == self.player && next.keys.len() < LONGEST_WALK;
        Ok(may_go_on.then_some((beat, Some(next))))
    }
}
