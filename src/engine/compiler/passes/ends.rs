//! The least that must be tested to know that a game goes on.

use super::Changes;
use crate::rules::Rules;
use crate::rules::core::{Player, Test};
use crate::rules::walk::Part;

/// With more tests than this, they are not compared with one another.
const COMPARED: usize = 200;

/// Tests of which one holds if an end rule does, each with the place of its rule. They are for a
/// `mover` who has a move, and perhaps straight `after` another's turn from a position that went on.
pub fn precheck(rules: &Rules, mover: Player, after: Option<Player>) -> Vec<(Test, usize)> {
    let all = tests(rules, mover, after);
    if all.len() > COMPARED {
        return all;
    }
    let covers = |(other, rule): &(Test, usize), (test, of): &(Test, usize)| {
        let needs = matches!(test, Test::And(parts) if parts.contains(other));
        (needs || other == test) && rules.ends[*rule].adjudication <= rules.ends[*of].adjudication
    };
    let mut failed = Vec::new();
    if let Some(last) = after {
        let changes = Changes::of_turn(rules, &rules.turns[last]);
        failed = tests(rules, last, None);
        failed.retain(|(test, _)| changes.spare(rules, Part::Test(test)));
    }
    let mut kept: Vec<(Test, usize)> = Vec::new();
    for test in all {
        if !failed.iter().chain(&kept).any(|other| covers(other, &test)) {
            kept.retain(|earlier| !covers(&test, earlier));
            kept.push(test);
        }
    }
    kept
}

fn tests(rules: &Rules, mover: Player, last: Option<Player>) -> Vec<(Test, usize)> {
    fn add(test: Test, rule: usize, all: &mut Vec<(Test, usize)>) {
        match test {
            Test::Const(false) => {}
            Test::Or(tests) => tests.into_iter().for_each(|test| add(test, rule, all)),
            test => all.push((test, rule)),
        }
    }
    let mut all = Vec::new();
    for (rule, end) in rules.ends.iter().enumerate() {
        end.cases.iter().for_each(|(test, _)| add(knowing(test, mover, last), rule, &mut all));
    }
    all
}

/// A test with what is known of the players worked into it.
fn knowing(test: &Test, mover: Player, last: Option<Player>) -> Test {
    let known = |test: &Test| knowing(test, mover, last);
    match (test, last) {
        (Test::ToMove(player), _) => Test::Const(*player == mover),
        (Test::LastMover(player), Some(last)) => Test::Const(*player == last),
        (Test::Stuck(player), _) if *player == mover => Test::Const(false),
        (Test::Not(inner), _) => !known(inner),
        (Test::And(tests), _) => Test::all(tests.iter().map(known)),
        (Test::Or(tests), _) => Test::one_of(tests.iter().map(known)),
        (other, _) => other.clone(),
    }
}
