//! What each side could do, if it were its turn.

use super::explore::{Explorer, explore};
use super::story;
use super::turn::Turn;
use crate::Error;
use crate::bits::{Bits, Cell, CellSet};
use crate::decision::{Action, GameState, Halt, Node, Part};
use crate::equipment::arrangement::Piece;
use crate::equipment::{Equipment, Player};
use crate::ruleset::{Beat, Change};

const MOST_TRIED: usize = 6_000;

#[derive(PartialEq)]
pub struct Threat {
    pub victim: Piece,
    /// The anchor of the piece that would start the turn, unless that is a new one.
    pub attacker: Option<Cell>,
}

/// The pieces that another player could take in one turn, with some throw. The flag says that some
/// turns were too long to follow to their ends.
pub fn threats(turn: &Turn) -> Result<(Vec<Threat>, bool), Error> {
    let (equipment, mut all, mut is_cut) = (turn.equipment(), Vec::new(), false);
    for player in
        (0..equipment.players.len()).filter(|player| turn.board.retired >> player & 1 == 0)
    {
        let mut raider =
            Raider { equipment, player, standing: &turn.board.pieces, found: &mut all };
        let root = (Beat { board: turn.board.clone(), ..Beat::default() }, None);
        is_cut |= as_turn_of(turn, player, |state| explore(state, &mut raider, root, MOST_TRIED))?
            .is_some();
    }
    Ok((all, is_cut))
}

/// The squares that a piece could move to, with some throw.
pub fn reach(turn: &Turn, piece: Piece) -> Result<CellSet, Error> {
    let equipment = turn.equipment();
    let player =
        if equipment.is_neutral(piece.owner) { turn.position.mover() } else { piece.owner };
    let mut scout = Scout { equipment, piece, reached: CellSet::EMPTY };
    as_turn_of(turn, player, |state| explore(state, &mut scout, (), MOST_TRIED))?;
    Ok(scout.reached & !piece.body(equipment))
}

fn as_turn_of<T>(
    turn: &Turn,
    player: Player,
    look: impl FnOnce(&mut dyn GameState) -> T,
) -> Result<T, Error> {
    if player == turn.position.mover() {
        return turn.asking(|state| Ok(look(state)));
    }
    let (ruleset, mut board) = (turn.position.game().ruleset(), turn.board.clone());
    board.pick_up_dice(turn.equipment());
    board.give_move(turn.equipment(), player);
    (board.en_passant, board.ep_victim) = (CellSet::EMPTY, None);
    Ok(look(&mut *ruleset.state(&ruleset.arrange(&board))))
}

struct Raider<'a> {
    equipment: &'a Equipment,
    player: Player,
    standing: &'a [Piece],
    found: &'a mut Vec<Threat>,
}

impl Explorer for Raider<'_> {
    /// The board; and once the player has chosen anything, the attacker.
    type Mark = (Beat, Option<Option<Cell>>);

    fn visit(
        &mut self,
        state: &mut dyn GameState,
        (node, (before, attacker)): (Node, &Self::Mark),
        action: Action,
    ) -> Result<Option<Self::Mark>, Halt> {
        let (beat, _) = story::play(self.equipment, state, before, action)?;
        let change = Change::new(self.equipment, &before.board, &beat);
        let first = change.travel.map(|(piece, _)| piece.anchor);
        let attacker = attacker.or((node != Node::Chance).then_some(first));
        for lost in change.losses(self.equipment, self.player) {
            let is_it = |it: &&Piece| {
                (it.anchor, it.kind, it.owner) == (lost.anchor, lost.kind, lost.owner)
            };
            let victim = self.standing.iter().find(is_it).filter(|it| it.owner != self.player);
            let threat = victim.map(|&victim| Threat { victim, attacker: attacker.flatten() });
            self.found.extend(threat.filter(|threat| !self.found.contains(threat)));
        }
        let goes_on = state.is_mid_turn() || node == Node::Chance && state.mover() == self.player;
        Ok(goes_on.then_some((beat, attacker)))
    }
}

struct Scout<'a> {
    equipment: &'a Equipment,
    piece: Piece,
    reached: CellSet,
}

impl Explorer for Scout<'_> {
    type Mark = ();

    fn wants(&self, (): &(), part: &Part) -> bool {
        matches!(part, Part::Travel { from, .. } if from.anchor == self.piece.anchor)
    }

    fn visit(
        &mut self,
        state: &mut dyn GameState,
        (node, ()): (Node, &()),
        action: Action,
    ) -> Result<Option<()>, Halt> {
        if node == Node::Chance {
            let thrower = state.mover();
            return state.apply(action).map(|()| (state.mover() == thrower).then_some(()));
        }
        if let Some(part @ Part::Travel { to, .. }) = state.describe(action)?.parts.first()
            && self.wants(&(), part)
        {
            self.reached |= to.body(self.equipment);
        }
        Ok(None)
    }
}
