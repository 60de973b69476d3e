//! Questions about attacks and moves, answered quickly, for evaluation and for marking a board.

use super::fast::{Moves, Step, Template};
use super::fuel::Fuel;
use super::plain::{Decision, Eval, Vars};
use super::runner::Runner;
use super::state::{State, Width};
use crate::decision::{Halt, Judging};
use crate::equipment::KindId;
use crate::rules::core::{Player, Test};

impl<B: Width> Runner<B> {
    /// Whether the player to move is in check.
    #[inline(always)]
    pub fn is_checked(&self, state: &State<B>, fuel: &Fuel) -> bool {
        !self.royal_layers.is_empty() && self.fast().in_check(self, state, state.mover(), fuel)
    }

    pub fn in_check(&self, state: &State<B>, player: Player) -> bool {
        let fuel = Fuel::new();
        Eval::new(self, state, &Vars::default(), &fuel).in_check(player) && !fuel.is_spent()
    }

    pub fn checked_squares(&self, state: &State<B>) -> B {
        if self.in_check(state, state.mover()) {
            self.royals(state, state.mover())
        } else {
            B::EMPTY
        }
    }

    /// The squares of big pieces that their enemies attack, unless they can never be captured.
    pub fn attacked_big_squares(&self, state: &State<B>) -> B {
        let (vars, fuel) = (Vars::default(), Fuel::new());
        let eval = Eval::new(self, state, &vars, &fuel);
        let is_prey = |&&kind: &&KindId| {
            self.rules.powers[kind].capturable.first() != Some(&Test::Const(false))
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

    /// What one of the fast generator's moves does.
    #[inline(always)]
    pub fn template(&self, state: &State<B>, step: Step<B>) -> Option<&Template<B>> {
        self.fast().plans[state.mover()].as_ref().map(|plan| plan.template(step))
    }

    /// Whether every turn is one decision that is quick to list.
    pub fn is_quick(&self) -> bool {
        self.fast().plans.iter().all(|plan| plan.as_ref().is_some_and(|plan| !plan.is_slow))
    }

    /// About how many actions the first decision of a turn has.
    #[inline(always)]
    pub fn breadth(
        &self,
        state: &State<B>,
        spare: &mut Moves<B>,
        fuel: &Fuel,
    ) -> Result<usize, Halt> {
        if self.plan(state).is_none_or(|plan| plan.is_slow) {
            return Decision::breadth(self, state, fuel);
        }
        self.expand(state, Judging::TIMELESS, spare, fuel).map(|_| spare.len())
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
