//! Questions that a search asks of a position or a move, answered quickly.

use super::fast::Step;
use super::plain::{Eval, Fuel, Vars};
use super::{Engine, Moves, State, Width, mix};
use crate::rules::core::{Player, Test};
use crate::rules::piece::KindId;

impl<B: Width> Engine<B> {
    /// The position as it would be if it were `player`'s turn.
    #[inline(always)]
    pub fn as_turn_of(&self, state: &State<B>, player: Player) -> State<B> {
        let mut turned = state.clone();
        if player != state.mover() {
            self.give_move(&mut turned, player);
            if let Some(layer) = self.rules.layers.en_passant {
                (turned.layers[layer], turned.layers[layer + 1]) = (B::EMPTY, B::EMPTY);
            }
        }
        turned
    }

    /// A position's key, with its clocks if they can decide the game, as they do not for `repeated`.
    #[inline(always)]
    pub fn timed_key(&self, state: &State<B>, key: u64) -> u64 {
        let clocks = self.rules.clocks.iter().filter(|_| self.rules.clocks_matter);
        clocks.fold(key, |key, clock| mix(key, state.counters[clock.slot] as u64))
    }

    /// Whether the player to move is in check.
    #[inline(always)]
    pub fn is_checked(&self, state: &State<B>) -> bool {
        !self.royal_layers.is_empty()
            && self.fast().in_check(self, state, state.mover(), &Fuel::with_shortcuts())
    }

    pub fn in_check(&self, state: &State<B>, player: Player) -> bool {
        let fuel = Fuel::new();
        Eval::new(self, state, &Vars::default(), &fuel).in_check(player) && !fuel.is_spent()
    }

    pub fn checked_squares(&self, state: &State<B>) -> B {
        if self.is_checked(state) { self.royals(state, state.mover()) } else { B::EMPTY }
    }

    /// The squares of big pieces that their enemies attack, unless they can never be captured.
    pub fn attacked_big_squares(&self, state: &State<B>) -> B {
        let (vars, fuel) = (Vars::default(), Fuel::new());
        let eval = Eval::new(self, state, &vars, &fuel);
        let is_prey = |&&kind: &&KindId| {
            self.rules.kinds[kind].capturable.first() != Some(&Test::Const(false))
        };
        let big = self
            .big_kinds
            .iter()
            .filter(is_prey)
            .fold(B::EMPTY, |all, &kind| all | self.of_kind(state, kind));
        let hunters = self.active(state).map(|player| (player, big & self.enemies(state, player)));
        hunters
            .filter(|(_, prey)| prey.any())
            .fold(B::EMPTY, |all, (player, prey)| all | eval.attacked(player, prey))
    }

    /// Whether attacks are quick to find.
    pub fn has_cover(&self) -> bool {
        self.fast().threats_of(self, 0).is_some()
    }

    /// The squares that `player` attacks at least once, and at least twice, if nothing blocks.
    /// There are none if they would be slow to find.
    #[inline(always)]
    pub fn cover(&self, state: &State<B>, player: Player) -> [B; 2] {
        let (anchors, mut once, mut twice) =
            (self.anchors(state, state.owned_by(player)), B::EMPTY, B::EMPTY);
        let Some(threats) = self.fast().threats_of(self, player) else { return [once, twice] };
        for (kind, range) in threats.ranges() {
            for anchor in (self.of_kind(state, kind) & anchors).cells() {
                twice |= once & range[anchor];
                once |= range[anchor];
            }
        }
        [once, twice]
    }

    /// Whether the other of two players attacks the square that a move ends on. If that would be
    /// slow to find out, it is taken not to.
    pub fn is_defended(&self, state: &State<B>, step: Step<B>) -> bool {
        let vacated = state.occupied() & !B::single(step.from.into());
        self.fast()
            .threats_of(self, state.mover() ^ 1)
            .is_some_and(|threats| threats.attacks(self, state, step.to.into(), None, vacated))
    }

    /// The kind that a move plays, the kind that it becomes, and whether it comes from a square.
    #[inline(always)]
    pub fn actor(&self, state: &State<B>, step: Step<B>) -> Option<(KindId, KindId, bool)> {
        self.fast().plans[state.mover()].as_ref()?.actor(step)
    }

    /// Whether captures are compulsory in this game.
    #[inline(always)]
    pub fn must_capture_ever(&self) -> bool {
        self.fast().plans[0].as_ref().is_some_and(|plan| plan.compels_capture())
    }

    /// Whether all of `moves` are captures that the player cannot decline.
    #[inline(always)]
    pub fn must_capture(&self, state: &State<B>, moves: &Moves<B>) -> bool {
        self.must_capture_ever()
            && moves.steps().next().is_some_and(|step| {
                step.victims.any() || self.enemies(state, state.mover()).has(step.to.into())
            })
    }
}
