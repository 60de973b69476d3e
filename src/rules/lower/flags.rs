//! The flags of `Rules`, all of which are set here.
//!
//! They follow from what the rules mention, and not from the core, which has lost whatever an option
//! turns off. Such a rule still counts: it can add a field to a position's text, which saves hold.

use super::{Lowerer, pick};
use crate::diagnostic::Span;
use crate::equipment::Role;
use crate::primitives::Novelty;
use crate::rules::core::Number;
use crate::syntax::ast::StatementKind;

/// What lowering has met, whether or not it can ever run.
#[derive(Clone, Copy, Default)]
pub struct Mentions {
    /// Also in an end rule with no subject, which tries that player first.
    pub last_player: bool,
    pub repeated: bool,
    /// Outside adjudications.
    pub clock: bool,
    /// `capture`, `remove` or `flip`; or a `move` that can capture, `by` a pattern of its own or with
    /// a piece that is not the mover's.
    pub capturing_step: bool,
    /// `place`, `drop` or `fill`.
    pub adding_step: bool,
    /// In the setup, or as the owner of a new piece.
    pub neutral: bool,
    /// If there is a throw: the most sets and numbers that are named at one.
    pub kept: Option<(usize, usize)>,
    pub novelty: Option<Novelty>,
    /// A move by which two pieces change places.
    pub swap: Option<Span>,
}

impl Lowerer<'_> {
    pub fn set_flags(&mut self) {
        let Mentions {
            last_player,
            repeated,
            clock,
            capturing_step,
            adding_step,
            neutral,
            kept: _,
            novelty,
            swap: _,
        } = self.mentions;
        self.rules.stuck_players_pass =
            self.each(pick!(StatementKind::StuckPass => ())).next().is_some();
        self.rules.checks_by_steps = capturing_step
            && self.each(pick!(StatementKind::OnlyAttacksCheck => ())).next().is_none();
        let rules = &mut self.rules;
        rules.uses_last_player = last_player;
        rules.minds_repetition = repeated;
        rules.clocks_matter = clock;
        rules.captures_by_steps = capturing_step;
        rules.remembers = novelty;
        rules.adds_pieces = adding_step;
        rules.neutrals = neutral.then(|| "neutral".into()).into_iter().collect();
        for counter in rules.counters.iter_mut().filter(|counter| counter.role == Role::Clock) {
            counter.is_hidden = !clock;
        }
        rules.has_half_points = rules.scores().1;
        if let Some(&Number::Counter(slot)) = rules.scores().0.first() {
            rules.score_counter = Some(slot);
        }
    }
}
