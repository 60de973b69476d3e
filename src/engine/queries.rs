//! Questions about attacks and moves, answered quickly, for evaluation and for marking a board.

use super::compiler::{Template, View};
use super::judge::Status;
use super::runner::{Runner, Workspace};
use super::state::{State, Width};
use super::vm::{Entry, Frame, Machine, Step};
use crate::decision::{Halt, Judging, Limit, Part};
use crate::diagnostic::Span;
use crate::equipment::KindId;
use crate::rules::core::{Layer, Player, Test};

/// The work that may go into showing that a capture en passant cannot be made.
const EN_PASSANT_WORK: u64 = 300_000;

impl<B: Width> Runner<B> {
    /// For a question or two.
    fn asking<T>(
        &self,
        state: &State<B>,
        question: impl FnOnce(&Machine<B>, &mut Frame<B>) -> T,
    ) -> T {
        let workspace = Workspace::default();
        let machine = self.machine(View::Decisions, &workspace);
        machine.with_position(state, |node| question(&machine, node.root()))
    }

    pub fn in_check(&self, state: &State<B>, player: Player) -> bool {
        !self.royal_layers.is_empty()
            && self.asking(state, |it, frame| it.in_check(frame, player) && !it.fuel.is_spent())
    }

    /// How a position would stand if the player to move had no move.
    pub fn status_if_stuck(&self, state: &State<B>) -> Result<Status, Halt> {
        self.asking(state, |machine, _| machine.judge(state, true))
    }

    /// By player, under one case of one end rule.
    pub fn scores(&self, state: &State<B>, (rule, case): (usize, usize)) -> Vec<i32> {
        self.asking(state, |machine, frame| {
            machine.code().ends[rule][case]
                .scores
                .iter()
                .map(|&it| machine.value(frame, it))
                .collect()
        })
    }

    /// The moves that a rule forbids, each with the reason, as far as `guide` lets them be followed.
    pub fn refusals_in_play(
        &self,
        state: &State<B>,
        judging: Judging,
        guide: &dyn Fn(&[Part]) -> bool,
    ) -> Vec<(Vec<Part>, String)> {
        let workspace = Workspace::default();
        let machine = Machine { judging, ..self.machine(View::Decisions, &workspace) };
        let status = machine.with_position(state, |node| {
            machine.open(node, Entry::Judged);
            machine.status(node)
        });
        let plain = (status == Ok(Status::Playing)).then(|| self.plainly(state));
        plain.map_or_else(Vec::new, |(engine, state)| engine.refusals(&state, guide))
    }

    /// The step at which the player to move gets furthest and fails, and why, if there is no move.
    pub fn dead_end_if_stuck(&self, state: &State<B>) -> Option<(Span, String)> {
        let is_stuck = self.asking(state, |machine, _| machine.is_stuck(state, state.mover()));
        let (engine, state) = is_stuck.then(|| self.plainly(state))?;
        engine.dead_end(&state)
    }

    /// The same for any two positions that are one for `repeated`.
    #[inline(always)]
    pub(super) fn repetition_key(&self, state: &State<B>) -> u64 {
        match self.rules.layers.en_passant {
            Some(layer) if state.layers[layer].any() => self.key_with_en_passant(state, layer),
            _ => self.key(state),
        }
    }

    /// A capture en passant that cannot be made, as by a pinned piece, is no difference.
    #[cold]
    fn key_with_en_passant(&self, state: &State<B>, layer: Layer) -> u64 {
        let (mut without, mut workspace) = (state.clone(), Workspace::default());
        (without.layers[layer], without.layers[layer + 1]) = (B::EMPTY, B::EMPTY);
        workspace.fuel.set_limit(Limit { work: Some(EN_PASSANT_WORK), ..Limit::default() });
        let machine = self.machine(View::Decisions, &workspace);
        let successors = |state: &State<B>| {
            machine.with_position(state, |node| {
                let mut sum = 0u64;
                machine.open(node, Entry::Judged);
                machine.successors(node, machine.status(node).ok()?, &mut |next| {
                    sum = sum.wrapping_add(self.key(&next.root().state));
                    true
                });
                (!machine.fuel.is_spent()).then_some(sum)
            })
        };
        let is_idle = successors(state).is_some_and(|all| Some(all) == successors(&without));
        self.key(if is_idle { &without } else { state })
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
        let is_prey = |&&kind: &&KindId| {
            self.rules.powers[kind].capturable.first() != Some(&Test::Const(false))
        };
        let big = self
            .big_kinds
            .iter()
            .filter(is_prey)
            .fold(B::EMPTY, |all, &kind| all | self.of_kind(state, kind));
        let hunters = self.active(state).map(|player| (player, big & self.enemies(state, player)));
        let attacked = |(player, prey)| {
            self.asking(state, |it, frame| it.attacked(frame, player, prey, false))
        };
        hunters.filter(|(_, prey)| prey.any()).map(attacked).fold(B::EMPTY, |all, it| all | it)
    }

    /// Whether attacks are quick to find.
    pub fn has_cover(&self) -> bool {
        self.attacks.complete(self).is_some()
    }

    /// The squares that `player` attacks at least once, and at least twice, if nothing blocks.
    /// There are none if they would be slow to find.
    #[inline(always)]
    pub fn cover(&self, state: &State<B>, player: Player) -> [B; 2] {
        let (anchors, mut once, mut twice) =
            (self.anchors(state, state.owned_by(player)), B::EMPTY, B::EMPTY);
        let Some(threats) = self.attacks.complete(self) else { return [once, twice] };
        for (kind, range) in threats[player].ranges() {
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
        self.attacks
            .complete(self)
            .and_then(|threats| threats.get(state.mover() ^ 1))
            .is_some_and(|threats| threats.attacks(self, state, step.to.into(), None, vacated))
    }

    /// What the step of an action does.
    #[inline(always)]
    pub fn template(&self, step: Step<B>) -> &Template {
        &self.executable(View::Decisions).code.templates[step.template as usize]
    }

    /// Whether every turn is one decision that needs no search.
    pub fn is_quick(&self) -> bool {
        let code = &self.executable(View::Decisions).code;
        !code.has_long_turns && code.templates.iter().all(|template| template.is_sure)
    }

    /// Whether captures are compulsory in this game.
    #[inline(always)]
    pub fn must_capture_ever(&self) -> bool {
        self.executable(View::Decisions).code.turns[0].compels_capture
    }
}
