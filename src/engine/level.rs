//! One node of a game in progress: its position, and its actions as far as they have been worked out.

use super::fast::{Batch, Moves, Plan, Step};
use super::fuel::Fuel;
use super::judge::Status;
use super::numbering::{OUT, PASS};
use super::plain::{Chance, Decision, Sequel};
use super::runner::Runner;
use super::state::{State, Width};
use crate::decision::{Action, Ending, Halt, Judging, Node};

/// Twins are numbered by comparing each move with all the rest. With more moves than this, the plain
/// evaluator, which sorts them, is the quicker.
const MOST_WITH_TWINS: usize = 200;

pub struct Level<B: Width> {
    /// In the middle of a turn, as much of it as can be shown.
    pub state: State<B>,
    pub is_mid_turn: bool,
    pub judged: Option<(Judging, Node)>,
    pub source: Source,
    pub moves: Moves<B>,
    /// Two of `moves` may have the same number.
    pub may_have_twins: bool,
    /// The plain evaluator's, which also describes the fast generator's actions.
    pub decision: Option<Decision<B>>,
    pub chance: Option<Chance<B>>,
    /// For a second part: the position before the turn, its first action, and its moves.
    pub begun: Option<(State<B>, Action, Batch<B>)>,
    /// The first action, in a turn that the fast generator has a plan for, whichever played it.
    pub planned_first: Option<Action>,
}

/// Where a level's actions come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// It has none, or has not been judged.
    Nowhere,
    /// The one position in `moves` is the result of passing or of leaving the game.
    Forced,
    Chance,
    Plain,
    /// The fast generator, which has yet to fill `moves`. Till then, single actions are the plain evaluator's.
    Plan,
    Batches,
    SecondPart,
}

impl<B: Width> Level<B> {
    pub fn new(state: State<B>) -> Self {
        Level {
            state,
            is_mid_turn: false,
            judged: None,
            source: Source::Nowhere,
            moves: Moves::default(),
            may_have_twins: false,
            decision: None,
            chance: None,
            begun: None,
            planned_first: None,
        }
    }

    #[inline(always)]
    pub fn reset(&mut self, source: Source) {
        (self.is_mid_turn, self.judged, self.source) = (source != Source::Nowhere, None, source);
        if self.decision.is_some() {
            self.decision = None;
        }
    }

    #[inline(always)]
    pub fn expand(
        &mut self,
        runner: &Runner<B>,
        judging: Judging,
        fuel: &Fuel,
    ) -> Result<Option<Ending>, Halt> {
        let ending = runner.expand(&self.state, judging, &mut self.moves, fuel)?;
        self.may_have_twins = self.moves.has_victims();
        self.source = match ending {
            Some(_) => Source::Nowhere,
            None if self.may_have_twins && self.moves.len() > MOST_WITH_TWINS => Source::Plain,
            None if self.moves.successors().is_empty() => Source::Batches,
            None => Source::Forced,
        };
        Ok(ending)
    }

    /// Judges it without listing its moves.
    #[inline(never)]
    pub fn judge(
        &mut self,
        runner: &Runner<B>,
        judging: Judging,
        source: Source,
        fuel: &Fuel,
    ) -> Result<Option<Ending>, Halt> {
        fuel.renew();
        let status = runner.status(&self.state, judging, fuel)?;
        self.moves.set_successors(runner.forced(&self.state, status));
        self.chance =
            Chance::awaited(runner, &self.state, fuel).filter(|_| status == Status::Playing);
        fuel.check(runner.rules.players[self.state.mover()].turn_span)?;
        self.source = match status {
            Status::Playing if self.chance.is_some() => Source::Chance,
            Status::Playing => source,
            Status::Over(_) => Source::Nowhere,
            Status::MustPass | Status::MustRetire(_) => Source::Forced,
        };
        Ok(status.ending())
    }

    /// The source, once any moves that were put off have been listed.
    #[inline(always)]
    pub fn listed(&mut self, runner: &Runner<B>, fuel: &Fuel) -> Result<Source, Halt> {
        if let (Source::Plan, Some((judging, _))) = (self.source, self.judged) {
            self.expand(runner, judging, fuel)?;
        }
        Ok(self.source)
    }

    #[inline(never)]
    pub fn decision(&mut self, runner: &Runner<B>, fuel: &Fuel) -> Result<&mut Decision<B>, Halt> {
        fuel.renew();
        let decision = match (self.decision.take(), &self.begun) {
            (Some(known), _) => known,
            (None, Some((start, first, _))) if self.source == Source::SecondPart => {
                match Decision::first(runner, start, fuel)?.after(runner, fuel, *first)? {
                    Sequel::NextDecision(_, second) => second,
                    Sequel::NextTurn(_) => return Err(Halt::Illegal),
                }
            }
            (None, _) => Decision::first(runner, &self.state, fuel)?,
        };
        Ok(self.decision.insert(decision))
    }

    /// The throw that it is waiting for.
    pub fn throw(&self) -> Result<&Chance<B>, Halt> {
        self.chance.as_ref().filter(|_| self.source == Source::Chance).ok_or(Halt::Illegal)
    }

    pub fn forced_word(&self) -> &'static str {
        if self.moves.successors()[0].retired == self.state.retired { PASS } else { OUT }
    }

    pub fn forced_action(&self, runner: &Runner<B>) -> Action {
        Action::new(runner.numbering.number(runner.numbering.word(self.forced_word()), None))
    }

    /// The action that is the move at `index` in `moves`, or its first part.
    #[inline(always)]
    pub fn action(
        &self,
        runner: &Runner<B>,
        plan: &Plan<B>,
        (index, step): (usize, Step<B>),
        fuel: &Fuel,
    ) -> Action {
        let number = plan.number(runner, &self.state, step, fuel);
        let variant = if self.may_have_twins {
            self.twins_before(runner, plan, (number, step), fuel)
        } else {
            0
        };
        Action { number, variant, place: index as u32 }
    }

    #[inline(never)]
    fn twins_before(
        &self,
        runner: &Runner<B>,
        plan: &Plan<B>,
        (number, step): (u32, Step<B>),
        fuel: &Fuel,
    ) -> u32 {
        let (victims, mut count) = (|step| plan.victims(runner, &self.state, step).widen().0, 0);
        self.moves.each_first_onto(B::single(step.to.into()), |_, other| {
            count += u32::from(
                (other.from, other.to) == (step.from, step.to)
                    && other.victims != step.victims
                    && plan.number(runner, &self.state, other, fuel) == number
                    && victims(other) < victims(step),
            );
        });
        count
    }

    /// The place in `moves` of an action whose own is wrong.
    #[inline(never)]
    pub fn find(
        &self,
        runner: &Runner<B>,
        plan: &Plan<B>,
        action: Action,
        fuel: &Fuel,
    ) -> Option<(usize, Step<B>)> {
        let mut found = None;
        self.moves.each_first_onto(!B::EMPTY, |index, step| {
            if self.action(runner, plan, (index, step), fuel) == action {
                found = Some((index, step));
            }
        });
        found
    }

    /// Each action of a second part that ends on `squares`, with the whole move and with that part as a move of its own.
    pub fn second_parts<'a>(
        &'a self,
        runner: &'a Runner<B>,
        squares: B,
    ) -> impl Iterator<Item = (Action, [Step<B>; 2])> + 'a {
        let plan = runner.fast().plans[self.state.mover()].iter();
        plan.zip(&self.begun).flat_map(move |(plan, (_, _, batch))| {
            (batch.targets & squares).cells().filter_map(move |target| {
                let whole = batch.step(target);
                let &(_, template) = plan.template(whole).second.as_ref()?;
                let part = Batch::from(0, template, B::EMPTY).step(target);
                let placed = runner
                    .numbering
                    .place(&plan.template(part).piece_on(target), self.state.mover());
                let number = runner.numbering.number(placed, None);
                Some((Action { number, variant: 0, place: target as u32 }, [whole, part]))
            })
        })
    }
}
