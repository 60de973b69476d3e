//! Warnings of likely mistakes that only show when the rules are considered together.

use std::cell::LazyCell;

use super::RuleFile;
use super::possible::Possible;
use crate::decision::{Ending, GameState, Halt, Judging, Limit, Node, Rng};
use crate::diagnostic::{Fault, Problem};
use crate::engine::with_engine;
use crate::equipment::dice::Dice;
use crate::limits;
use crate::rules::Rules;
use crate::rules::core::{Arithmetic, Effect, Number, Player, Rule, Slot, Test, Verdict};
use crate::rules::walk::Part;
use crate::ruleset::{Detail, Finish, Ruleset};

/// Random play stops after this many decisions of one game, and this many or this much work in all.
const SAMPLE_LENGTH: usize = 2000;
const SAMPLE_DECISIONS: usize = 30_000;
const SAMPLE_WORK: u64 = 40_000_000;
const SAMPLE_GAMES: usize = 200;
/// Fewer games than this say nothing of what cannot happen.
const FEWEST_GAMES: usize = 8;

pub fn faults(file: &RuleFile) -> Vec<Fault> {
    let (rules, start, judging) = (&*file.rules, file.start(), Judging::seen(1));
    if let Ok(Node::Over(ending)) = file.state(&start).node(judging) {
        let finish = Finish { position: &start, judging, ending };
        let reason = (file as &dyn Ruleset).summary(finish, Detail::Exact);
        let dead_end =
            with_engine!(&file.engine, engine => engine.dead_end_if_stuck(&engine.unpack(&start)));
        let is_for_want_of_moves = |rule: usize| {
            let stuck = |part: Part| matches!(part, Part::Test(Test::Stuck(_)));
            rules.ends[rule].cases.iter().any(|(test, _)| Part::Test(test).mentions(&stuck))
        };
        let (span, hint) = match (dead_end, ending.rule) {
            (Some((span, why)), rule) if rule.is_none_or(is_for_want_of_moves) => {
                (span, format!("the first turn fails here: {why}"))
            }
            (_, Some(rule)) => (rules.ends[rule].span, "check this rule against the set-up".into()),
            (_, None) => (
                rules.players[rules.start.to_move].span,
                "give the first player a piece with `moves`, or a `turn`".into(),
            ),
        };
        return unthrown(rules).chain([Problem::OverAtStart(reason).at(span).hint(hint)]).collect();
    }
    let mut possible = Possible::new(rules);
    let mut faults = immobile(rules, &possible);
    faults.extend(unthrown(rules));
    let sample = LazyCell::new(|| sample(&mut *file.state(&start)));
    let computes = |rule: &Rule| matches!(rule, Rule::Do(Effect::Count(_, number), _) if Part::Number(number).mentions(&grows_fast));
    if rules.turns.iter().any(|turn| turn.has_step(&computes))
        && let Some((slot, value)) = sample.saturated
    {
        let counter = &rules.counters[slot];
        let hint = "random play takes it that far; keep it smaller, with `min` if need be";
        faults.push(Problem::Saturated(counter.name.clone(), value).at(counter.span).hint(hint));
    }
    let holds = |possible: &Possible, wanted: &dyn Fn(&Verdict) -> bool| {
        rules
            .ends
            .iter()
            .flat_map(|end| &end.cases)
            .any(|(test, verdict)| wanted(verdict) && possible.may_hold(test))
    };
    // A variant may well put a rule of its base out of reach.
    for end in rules.ends.iter().filter(|end| {
        end.span.file == 0 && !end.cases.iter().any(|(test, _)| possible.may_hold(test))
    }) {
        faults.push(
            Problem::NeverDecides
                .at(end.span)
                .hint("no move can bring it about: check its squares and numbers against what the pieces and turns can do"),
        );
    }
    let favours = |player: Player, verdict: &Verdict| match *verdict {
        Verdict::Wins(winner) => winner == player,
        Verdict::Loses(loser) => loser != player,
        Verdict::Best { .. } => true,
        Verdict::Draw => false,
    };
    let hopeless: Vec<Player> = (0..rules.players.len())
        .filter(|&player| !holds(&possible, &|verdict| favours(player, verdict)))
        .collect();
    possible.stuck = false;
    let may_end = holds(&possible, &|_| true);
    if may_end && hopeless.is_empty() {
        return faults;
    }
    // Whether a player can be left without a move is beyond the bound, so it is tried.
    let endings = &sample.endings;
    if sample.games < FEWEST_GAMES {
        return faults;
    }
    if !may_end && endings.is_empty() {
        let span = rules.ends.first().map_or(rules.players[0].span, |end| end.span);
        faults.push(Problem::Endless.at(span).hint("no end rule can hold, and random play never left a player without a move; add a rule such as `White wins when …`"));
        return faults;
    }
    for player in hopeless
        .into_iter()
        .filter(|&player| endings.iter().all(|ending| ending.winner != Some(player)))
    {
        let seat = &rules.players[player];
        let hint = format!(
            "no end rule gives {0} a win, and in random play no opponent lost for want of a move; add `{0} wins when …`",
            seat.name
        );
        faults.push(Problem::CannotWin(seat.name.clone()).at(seat.span).hint(hint));
    }
    faults
}

fn immobile(rules: &Rules, possible: &Possible) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (id, kind) in
        rules.kinds.iter().enumerate().filter(|&(id, _)| !rules.powers[id].move_rules[0].is_empty())
    {
        let troops: Vec<_> = possible.troops.iter().filter(|((kind, _), _)| *kind == id).collect();
        let stuck: Vec<&str> = troops
            .iter()
            .filter(|(_, troop)| !troop.can_move)
            .map(|((_, owner), _)| rules.owner_name(*owner))
            .collect();
        let who = match stuck.len() {
            0 => continue,
            all if all == troops.len() => kind.name.clone(),
            _ => format!("the {} of {}", kind.name, crate::text::listed(stuck, "and")),
        };
        faults.push(Problem::Immobile(who).at(kind.span).hint(
            "from where it starts, none of its moves lands on the board, or no turn moves it",
        ));
    }
    faults
}

fn unthrown(rules: &Rules) -> impl Iterator<Item = Fault> {
    let is_idle = |&(index, dice): &(usize, &Dice)| {
        dice.span.file == 0 && !rules.throws.iter().flatten().any(|&thrown| thrown == index)
    };
    rules.dice.iter().enumerate().filter(is_idle).map(|(_, dice)| {
        let step = if dice.stock.is_some() { "draw NAME from" } else { "roll" };
        let problem = Problem::Notice(format!("no turn leaves anything to `{}`", dice.name));
        problem.at(dice.span).hint(format!("add the step `{step} {}`", dice.name))
    })
}

/// Whether a counter that is set from this could reach the end of its range in one game.
fn grows_fast(part: Part) -> bool {
    let is_counter = |part: Part| matches!(part, Part::Number(Number::Counter(_)));
    match part {
        Part::Number(Number::Const(value)) => value.unsigned_abs() > 1 << 20,
        Part::Number(Number::Arithmetic(Arithmetic::Multiply, _)) => true,
        Part::Number(Number::Arithmetic(_, pair)) => {
            pair.iter().all(|side| Part::Number(side).mentions(&is_counter))
        }
        _ => false,
    }
}

/// What some random games showed.
#[derive(Default)]
struct Sample {
    games: usize,
    endings: Vec<Ending>,
    /// A counter that came to an end of the range of numbers, and that end.
    saturated: Option<(Slot, i32)>,
}

fn sample(state: &mut dyn GameState) -> Sample {
    let (mut rng, mut spare, mut decisions, mut sample) =
        (Rng::new(0), Vec::new(), 0, Sample::default());
    let mut play = |state: &mut dyn GameState| {
        for _ in 0..SAMPLE_LENGTH {
            if let Some(ending) = state.node(Judging::seen(1))?.ending() {
                sample.endings.push(ending);
                break;
            }
            let action = state.random_action(&mut rng, &mut spare)?;
            state.apply(action)?;
            if state.depth() > 1 {
                state.join_last();
            }
            let mut counters = state.view().counters.into_iter().enumerate();
            sample.saturated =
                sample.saturated.or(counters.find(|&(_, value)| limits::is_extreme(value)));
            decisions += 1;
        }
        sample.games += 1;
        if decisions < SAMPLE_DECISIONS { Ok(()) } else { Err(Halt::Stopped) }
    };
    state.set_limit(Limit { work: Some(SAMPLE_WORK), ..Limit::default() });
    // What was seen before it stopped still holds.
    let _ = (0..SAMPLE_GAMES).try_for_each(|_| state.trying(&mut play));
    sample
}
