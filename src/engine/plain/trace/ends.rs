//! Tells how each end rule finds a position.

use super::{B, Debugger};
use crate::bits::Bits;
use crate::decision::{Fuel, Halt, Judging};
use crate::engine::State;
use crate::engine::plain::eval::{Eval, Vars};
use crate::rules::annotations::Purpose;
use crate::rules::core::{End, Test, Verdict};
use crate::rules::walk::Part;
use crate::ruleset::trace::{Match, Seen, Step, Trace, Value};

impl Debugger {
    /// The end rules; and then, if the player to move has no move, what stops them.
    pub fn judged(&self, state: &State<B>, judging: Judging) -> Result<Trace, Halt> {
        let (engine, fuel) = (&self.engine, Fuel::new());
        let stuck = engine.lots(state).is_none() && !engine.can_move(state, &fuel);
        fuel.check(engine.rules.players[state.mover()].turn_span)?;
        let mut steps = self.end_rules(state, judging, stuck)?;
        let is_decided = steps.last().is_some_and(|step| step.is_decisive);
        let asks_if_stuck = |end: &End| {
            end.cases.iter().any(|(test, _)| {
                Part::Test(test).mentions(&|it| matches!(it, Part::Test(Test::Stuck(_))))
            })
        };
        if !stuck || is_decided && !asks_if_stuck(&engine.rules.ends[steps.len() - 1]) {
            return Ok(Trace { steps, ..Trace::default() });
        }
        let usual = match engine.rules.stuck_players_pass {
            true => "a player with no move passes, and if none has a move it is a draw",
            false => "where no end rule holds, a player with no move loses",
        };
        let title = format!("{} no move", engine.rules.party(state.mover()).does("have"));
        let notes = (!is_decided).then(|| usual.into()).into_iter().collect();
        steps.push(Step { title, notes, is_decisive: !is_decided, ..Step::default() });
        let stopped = self.refused(state, &|_| Match::Long)?;
        Ok(Trace { steps: [steps, stopped.steps].concat(), ..stopped })
    }

    /// A step for each end rule that is tried.
    fn end_rules(
        &self,
        state: &State<B>,
        judging: Judging,
        stuck: bool,
    ) -> Result<Vec<Step>, Halt> {
        let (engine, fuel, vars) = (&self.engine, Fuel::new(), Vars::default());
        if engine.lots(state).is_some() || !engine.is_settled(state, stuck) {
            let wait = if engine.stage(state) == 0 {
                "the pieces are set out"
            } else {
                "the turn is over"
            };
            let notes = vec![format!("they are not tried until {wait}")];
            return Ok(vec![Step { title: "the end rules".into(), notes, ..Step::default() }]);
        }
        let eval = Eval { judging, stuck: Some(stuck), ..Eval::new(engine, state, &vars, &fuel) };
        let mut steps = Vec::new();
        for (index, end) in engine.rules.ends.iter().enumerate() {
            fuel.renew();
            let case = end
                .cases
                .iter()
                .find(|(test, verdict)| verdict.is_open(state.retired) && eval.test(test));
            let squares = case.map_or(B::EMPTY, |(test, _)| eval.witness(test, true));
            fuel.check(end.span)?;
            let seen = self.seen_by_end(index, &eval);
            let does = |player, verb| engine.rules.party(player).does(verb);
            let note = match case.map(|(_, verdict)| verdict) {
                Some(Verdict::Wins(player)) => format!("holds: {}", does(*player, "win")),
                Some(Verdict::Loses(player)) => format!("holds: {}", does(*player, "lose")),
                Some(Verdict::Draw) => "holds: it is a draw".into(),
                Some(Verdict::Best { .. }) => "holds: the scores decide".into(),
                None if seen.iter().any(|it| it.value == Value::Test(true)) => {
                    "holds, but decides nothing now".into()
                }
                None => "does not hold".into(),
            };
            let (notes, is_decisive) = (vec![note], case.is_some());
            steps.push(Step { seen, notes, squares, is_decisive, ..self.step_at(end.span) });
            if is_decisive {
                break;
            }
        }
        Ok(steps)
    }

    /// What differs from player to player is told for each.
    fn seen_by_end(&self, index: usize, eval: &Eval<B>) -> Vec<Seen> {
        let mut all: Vec<(Option<usize>, Seen)> = Vec::new();
        for site in &self.annotations.sites {
            if matches!(&site.purpose, Purpose::End(of, is_asked) if *of == index && eval.test(is_asked))
            {
                all.extend(
                    self.all_seen(&site.watches, eval).into_iter().map(|seen| (site.side, seen)),
                );
            }
        }
        all.sort_by_key(|(side, seen)| (seen.span, *side));
        all.dedup_by(|a, b| a.1 == b.1);
        let told = |run: &[(Option<usize>, Seen)]| {
            let named = |(side, seen): &(Option<usize>, Seen)| match side.filter(|_| run.len() > 1)
            {
                Some(side) => Seen {
                    text: format!("for {}, {}", self.engine.rules.owner_name(side), seen.text),
                    ..seen.clone()
                },
                None => seen.clone(),
            };
            run.iter().map(named).collect::<Vec<_>>()
        };
        all.chunk_by(|a, b| a.1.span == b.1.span).flat_map(told).collect()
    }
}
