//! Attacks and check, which follow from the moves that capture.

use super::frame::Frame;
use super::machine::{Entry, Machine};
use super::node::Node;
use crate::engine::compiler::ActionKind;
use crate::engine::walker::Walker;
use crate::engine::{State, Width};
use crate::equipment::arrangement::Piece;
use crate::rules::core::Player;

impl<B: Width> Machine<'_, B> {
    /// The squares of `care` on which `player` could capture an enemy, if one stood there. With
    /// `all_or_none`, it may stop at the first that is not one.
    pub fn attacked(&self, frame: &Frame<B>, player: Player, care: B, all_or_none: bool) -> B {
        let (engine, state) = (self.engine, &frame.state);
        if care.is_empty() {
            return care;
        }
        let (attacked, walkers) = match self.attacks.threats(engine).get(player) {
            Some(threats) if !care.meets(self.ep_victim(state)) => {
                let strays = threats.strays.bearing_on(engine, state, care);
                (threats.attacked(engine, state, care, all_or_none && strays.is_empty()), strays)
            }
            _ => (B::EMPTY, engine.anchors(state, state.owned_by(player))),
        };
        if walkers.is_empty() || attacked == care {
            return attacked;
        }
        let walk = |it: &mut Node<B>| {
            self.aside().walk_attacks(it.root(), player, walkers, care & !attacked)
        };
        attacked | self.with_copy(frame, walk)
    }

    #[inline(always)]
    pub(super) fn ep_victim(&self, state: &State<B>) -> B {
        self.engine.rules.layers.en_passant.map_or(B::EMPTY, |layer| state.layers[layer + 1])
    }

    fn walk_attacks(&self, frame: &mut Frame<B>, player: Player, anchors: B, care: B) -> B {
        let (engine, attackers, mut attacked) = (self.engine, &self.code().attackers, B::EMPTY);
        for anchor in anchors.cells() {
            let piece = engine.piece_at(&frame.state, anchor);
            for movement in &attackers.movements[player][piece.kind] {
                let opening =
                    self.opening(frame, attackers.piece, movement, engine.body_of(&piece));
                let Some((opening, manner)) = opening else { continue };
                let mut walker = Walker::new(engine, &frame.state, self.fuel, piece, player);
                (walker.opening, walker.manner) = (opening, manner);
                attacked |= walker.attacks(&movement.rule, care & !attacked);
            }
        }
        attacked
    }

    /// Whether an enemy, were it their turn, could capture a royal piece of `player`.
    #[inline(always)]
    pub fn in_check(&self, frame: &Frame<B>, player: Player) -> bool {
        let royals = self.engine.royals(&frame.state, player);
        royals.any() && self.could_lose(frame, player, royals)
    }

    /// Whether the player to move is in check.
    pub fn is_checked(&self, state: &State<B>) -> bool {
        let (engine, mover) = (self.engine, state.mover());
        let passed = engine.rules.layers.en_passant.map_or(B::EMPTY, |layer| state.layers[layer]);
        let (royals, mut enemies) = (engine.royals(state, mover), engine.active(state));
        let Some(threats) =
            self.attacks.checks(engine, state, mover, royals).filter(|_| passed.is_empty())
        else {
            return self.with_position(state, |node| self.in_check(node.root(), mover));
        };
        enemies.any(|it| it != mover && threats[it].attacked(engine, state, royals, false).any())
    }

    /// An attack may depend on what it meets, and on where the piece has come from, so the piece is
    /// stood on each square in turn.
    pub(super) fn is_safe_on(&self, frame: &Frame<B>, squares: B, origin: B) -> bool {
        let (engine, state) = (self.engine, &frame.state);
        let piece = engine.piece_at(state, origin.first());
        let squares = squares & (state.owned_by(piece.owner) | !state.occupied());
        if let Some(threats) =
            self.attacks.checks(engine, state, piece.owner, squares).filter(|_| origin.is_single())
            && engine.rules.powers[piece.kind].capturable.is_empty()
        {
            let occupied = state.occupied() & !origin;
            let mut enemies = engine.active(state).filter(|&enemy| enemy != piece.owner);
            return !enemies.any(|enemy| {
                let attacks =
                    |it| threats[enemy].attacks(engine, state, it, Some(piece.kind), occupied);
                squares.cells().any(attacks)
            });
        }
        squares.cells().all(|anchor| {
            self.with_copy(frame, |node| {
                engine.remove(&mut node.root().state, origin | B::single(anchor));
                engine.add(&mut node.root().state, &Piece { anchor, unmoved: false, ..piece });
                !self.could_lose(node.root(), piece.owner, B::single(anchor))
            })
        })
    }

    /// The work of check goes to the line of the first royal piece.
    #[inline(always)]
    pub(super) fn mark_royals(&self) {
        let rules = &self.engine.rules;
        self.mark(|| {
            rules
                .powers
                .iter()
                .position(|it| it.royal)
                .map(|it| rules.kinds[it].span)
                .unwrap_or_default()
        });
    }

    fn could_lose(&self, frame: &Frame<B>, player: Player, royals: B) -> bool {
        self.mark_royals();
        self.engine.active(&frame.state).filter(|&enemy| enemy != player).any(|enemy| {
            if self.engine.rules.checks_by_steps {
                return self.fuel.look_ahead(|| self.can_take_royal(frame, enemy, player));
            }
            let threatened =
                self.engine.whole(&frame.state, self.attacked(frame, enemy, royals, false));
            // This may be asked by a condition on a capture, whose registers must stay as they are.
            let protected =
                |it: &mut Node<B>| self.protected(it.root(), threatened, enemy, B::EMPTY);
            threatened.any()
                && (!threatened.within(self.guarded(&frame.state))
                    || self.with_copy(frame, protected) != threatened)
        })
    }

    /// Whether some turn of `enemy`, safe or not, would leave `player` with fewer royal pieces.
    fn can_take_royal(&self, frame: &Frame<B>, enemy: Player, player: Player) -> bool {
        let machine = Machine { is_reckless: true, keeps_mark: true, ..self.aside() };
        let royals = self.engine.royals(&frame.state, player).count();
        machine.with_position(&frame.state, |node| {
            self.engine.turn_to(&mut node.root().state, enemy);
            machine.open(node, Entry::Unjudged);
            machine.has_regicide(node, player, royals)
        })
    }

    fn has_regicide(&self, node: &Node<B>, player: Player, royals: u32) -> bool {
        node.offers.batches.iter().any(|batch| {
            let (frame, template) =
                (&node.frames[batch.frame as usize], self.template(batch.tag.template()));
            let left = self.engine.royals(&frame.state, player);
            let goes_on =
                left.count() < royals || template.flow.alters_board || template.flow.decides;
            let targets = match template.does {
                ActionKind::Ended => return left.count() < royals,
                _ if goes_on || !template.is_simple || template.owner == player => batch.targets,
                ActionKind::Travel => self.capturing(&frame.state, batch),
                ActionKind::Place | ActionKind::Pick | ActionKind::Idle => B::EMPTY,
            };
            targets.cells().any(|to| {
                let is_found = |next: &mut Node<B>| self.has_regicide(next, player, royals);
                self.following(frame, batch.step(to), is_found).unwrap_or(false)
            })
        })
    }
}
