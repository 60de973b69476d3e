//! `repeated`, and the streaks by which it knows what the turns between the occurrences did.

use super::scope::{Context, Scope};
use super::value::KindMask;
use super::{Lowered, Lowerer, unquotable};
use crate::diagnostic::{Problem, Span};
use crate::equipment::Role;
use crate::limits;
use crate::rules::core::{Arithmetic, Effect, FIRST_NAMED, Number, Player, Rule, Slot, Test};
use crate::syntax::ast::Expr;

/// Counts the turns since `player` last made one after which `test` did not hold.
pub struct Streak {
    slot: Slot,
    player: Player,
    test: Test,
    span: Span,
}

impl Lowerer<'_> {
    pub fn repeated(
        &mut self,
        times: &Expr,
        proviso: Option<&Expr>,
        span: Span,
        scope: &Scope,
    ) -> Lowered<Test> {
        scope.require(&[Context::End], "repeated", "in an end rule", span)?;
        self.mentions.repeated = true;
        let most = if proviso.is_some() { limits::RECALLED as i32 + 1 } else { 1000 };
        let times = self.fixed_number(times, scope, "the number of times", 2, most)?;
        let streak = proviso.map(|proviso| self.streak(proviso, scope)).transpose()?;
        Ok(Test::Repeated(times as u32, streak))
    }

    fn streak(&mut self, proviso: &Expr, scope: &Scope) -> Lowered<Slot> {
        let (span, player) = (proviso.span, scope.side("while", proviso.span)?);
        let hint = "count such turns in a counter that is `ignored by repeated`";
        if self.mentions.kept.is_some() {
            let problem = Problem::unsupported("a game with throws cannot use `while` here");
            return Err(problem.at(span).hint(hint));
        }
        if (scope.next_var, scope.next_number) != (FIRST_NAMED, 0) {
            let problem =
                Problem::unsupported("`while` cannot stand within `for`, `each` or `sum`");
            return Err(problem.at(span).hint("put the loop inside it"));
        }
        let after_a_turn =
            Scope { context: Context::Turn, actor: Some(KindMask::ALL.some()), ..scope.clone() };
        let test = self.test(proviso, &after_a_turn)?;
        match self.streaks.iter().find(|it| it.player == player && it.test == test) {
            Some(known) => Ok(known.slot),
            None if self.is_quoting => Err(unquotable("repeated", span)),
            None => {
                let slot = self.add_counter("turn.streak", Some(player), Role::Streak, 0);
                self.streaks.push(Streak { slot, player, test, span });
                Ok(slot)
            }
        }
    }

    /// Has every turn end by bringing the streaks up to date.
    pub fn keep_streaks(&mut self) {
        for Streak { slot, player, test, span } in &self.streaks {
            for (mover, turn) in self.rules.turns.iter_mut().enumerate() {
                let longer = Number::Counter(*slot).apply(Arithmetic::Add, Number::Const(1));
                // To find check may be to try the enemy's turns, which must not ask about check in turn.
                let is_met = Test::all([!Test::Hypothetical, test.clone()]);
                let length = if mover == *player { longer.when(is_met) } else { longer };
                let steps = std::mem::replace(turn, Rule::NOTHING);
                *turn = Rule::sequence([steps, Rule::Do(Effect::Count(*slot, length), *span)]);
            }
        }
    }
}
