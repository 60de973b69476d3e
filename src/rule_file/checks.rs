//! The field of FEN that counts checks: `3+2` are those that each player has still to give, and
//! `+0+1` those that each has given.

use super::RuleFile;
use crate::decision::{Judging, Rng};
use crate::diagnostic::{Fault, Problem, Span};
use crate::equipment::arrangement::Arrangement;
use crate::equipment::{Role, Slot};
use crate::ruleset::Ruleset;
use crate::text;

/// How far from its start a counter is tried, to find the value that wins.
const MOST_CHECKS: i32 = 99;

/// How a game counts the checks that win it.
pub struct Checks {
    /// By the player who gives them.
    pub slots: [Slot; 2],
    /// The value at which a counter wins, and which way it goes there.
    goal: i32,
    step: i32,
}

impl Checks {
    /// An author may count up or down, and for either player, so the rules are asked.
    pub fn of(file: &RuleFile) -> Option<Self> {
        let rules = &*file.rules;
        let counts_checks = |&slot: &Slot| {
            let counter = &rules.counters[slot];
            counter.role == Role::Plain
                && counter.owner.is_some()
                && text::fold(&counter.name).contains("check")
        };
        let slots: Vec<Slot> = (0..rules.counters.len()).filter(counts_checks).collect();
        if slots.len() < 2 || rules.players.len() != 2 {
            return None;
        }
        let mut start = file.state(&file.start());
        // No end rule is tried until a shuffle is over.
        for _ in rules.shuffle.iter().flat_map(|shuffle| &shuffle.throws) {
            start.node(Judging::TIMELESS).ok()?;
            let throw = start.random_action(&mut Rng::new(0), &mut Vec::new()).ok()?;
            start.apply(throw).ok()?;
        }
        let start = start.view();
        let winner = |slot: Slot, value, mover| {
            let mut position = start.clone();
            position.counters[slot] = value;
            position.give_move(rules, mover);
            file.state(&file.arrange(&position)).node(Judging::TIMELESS).ok()?.ending()?.winner
        };
        slots.chunks_exact(2).find_map(|pair| {
            let start = rules.start.counters[pair[0]];
            let mut tries = (1..=MOST_CHECKS).flat_map(|count| [(count, -1), (count, 1)]);
            tries.find_map(|(count, step)| {
                let goal = start.checked_add(count * step)?;
                let giver = winner(pair[0], goal, 1).or_else(|| winner(pair[0], goal, 0))?;
                Some(Checks { slots: [pair[giver], pair[1 - giver]], goal, step })
            })
        })
    }

    pub fn write(&self, position: &Arrangement) -> String {
        let left = |slot: Slot| {
            (i64::from(self.goal) - i64::from(position.counters[slot])) * i64::from(self.step)
        };
        self.slots.map(|slot| left(slot).max(0).to_string()).join("+")
    }
}

/// Whether they are the checks given, and each player's.
pub fn field(word: &str) -> Option<(bool, [u8; 2])> {
    let given = word.strip_prefix('+');
    let (first, second) = given.unwrap_or(word).split_once('+')?;
    Some((given.is_some(), [first.parse().ok()?, second.parse().ok()?]))
}

pub fn read(file: &RuleFile, text: &str, position: &mut Arrangement) -> Result<(), Fault> {
    let mut fields = text.split_whitespace().filter_map(|word| Some((word, field(word)?)));
    let Some((word, (are_given, counts))) = fields.next() else { return Ok(()) };
    let fault = |message: &str, word| Problem::Data(message.into()).at(Span::of_slice(text, word));
    if let Some((again, _)) = fields.next() {
        return Err(fault("this field is given twice", again));
    }
    let checks = Checks::of(file).ok_or_else(|| {
        fault("this counts checks, but no number of checks wins this game", word)
            .hint("it needs a counter for each player, with `check` in its name")
    })?;
    for (slot, count) in checks.slots.into_iter().zip(counts) {
        let (start, change) = (file.rules.start.counters[slot], i32::from(count) * checks.step);
        position.counters[slot] = if are_given {
            start.saturating_add(change)
        } else {
            checks.goal.saturating_sub(change)
        };
    }
    Ok(())
}
