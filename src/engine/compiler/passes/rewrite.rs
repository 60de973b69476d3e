//! Rewrites a whole turn as one that allows the same, and is quicker to run.

use super::fusion::fuse;
use super::hoisting::hoist_tests;
use crate::diagnostic::Span;
use crate::engine::compiler::View;
use crate::primitives::Comparison;
use crate::rules::Rules;
use crate::rules::core::{Arithmetic, Effect, Number, Rule};

/// The turn, and whether it compels captures.
pub fn rewrite(rules: &Rules, turn: &Rule, view: View) -> (Rule, bool) {
    let mut turn = turn.clone();
    if view == View::Turns {
        turn = turn.mapped(&|step| match step {
            Rule::Do(Effect::Ask(_), _) => Rule::NOTHING,
            other => other,
        });
    }
    // Fusion needs the tests on a choice first, and leaves new names before others.
    let turn = hoist_tests(rules, &fuse(rules, hoist_tests(rules, &turn), view));
    captures_first(&turn).map_or((turn, false), |turn| (turn, true))
}

/// A turn that ends by maximising its captures tries those that capture, and only then the rest.
fn captures_first(turn: &Rule) -> Option<Rule> {
    let Rule::Sequence(steps) = turn else { return None };
    let (last @ Rule::Do(Effect::Maximise(score, _), _), body) = steps.split_last()? else {
        return None;
    };
    let any_will_do = *score == Number::Captures.apply(Arithmetic::Least, Number::Const(1));
    // These depend on how the turn could be finished, or stop it early.
    let interferes = |step: &Rule| {
        matches!(step, Rule::FirstOf(_) | Rule::Throw(_) | Rule::Do(Effect::Maximise(..), _))
    };
    let body = Rule::sequence(body.iter().cloned());
    if !any_will_do && *score != Number::Captures || body.has_step(&interferes) {
        return None;
    }
    let captures = Number::Captures.compare(Comparison::More, Number::Const(0));
    let demands = [Rule::require(captures, "", Span::default())];
    let demands = demands.into_iter().chain((!any_will_do).then(|| last.clone()));
    Some(Rule::FirstOf(vec![Rule::sequence([body.clone()].into_iter().chain(demands)), body]))
}
