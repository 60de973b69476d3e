//! Games played to their end by uniformly random whole turns, under the full rules.

use super::fast::{Lean, Moves};
use super::fuel::Fuel;
use super::runner::Runner;
use super::state::{State, Width};
use crate::decision::{Ending, Halt, History, Judging, Playout};
use crate::limits;

/// The work counted for a turn, beside the plain evaluator's: in the lean loop, and outside it.
const LEAN_WORK: usize = 4;
const TURN_WORK: usize = 60;

pub struct RandomGame<'a, B: Width> {
    pub runner: &'a Runner<B>,
    pub playout: &'a mut Playout,
    pub moves: &'a mut Moves<B>,
    pub fuel: &'a Fuel,
}

impl<B: Width> RandomGame<'_, B> {
    /// Plays on from `start`, and returns how it ended. `openings` keeps the positions after its
    /// turns if they are few, since a first turn can cost more than all the rest.
    #[inline(always)]
    pub fn run(
        mut self,
        start: &State<B>,
        openings: Option<&mut Vec<State<B>>>,
    ) -> Result<Option<Ending>, Halt> {
        let (state, mut turns) = (&mut start.clone(), 0);
        if let Some(openings) = openings.filter(|_| self.playout.longest > 0) {
            let judging = enter(self.runner, &mut self.playout.history, start);
            if openings.is_empty() {
                let ending = self.runner.expand(start, judging, self.moves, self.fuel)?;
                if ending.is_some() {
                    return Ok(ending);
                }
                if self.moves.len() <= limits::FEW_TURNS {
                    openings.extend((0..self.moves.len()).map(|index| self.after(start, index)));
                }
                self.fuel
                    .check(self.runner.rules.players[start.mover()].turn_span)
                    .inspect_err(|_| openings.clear())?;
            }
            if openings.is_empty() {
                let index = self.playout.rng.below(self.moves.len());
                *state = self.after(start, index);
            } else {
                state.clone_from(&openings[self.playout.rng.below(openings.len())]);
            }
            turns = 1;
        }
        let ending = self.play(state, &mut turns);
        self.playout.turns += u64::from(turns);
        self.fuel.renew();
        self.fuel.spend(LEAN_WORK * (1 + turns as usize));
        self.fuel.check(self.runner.rules.players[state.mover()].turn_span).and(ending)
    }

    fn after(&self, state: &State<B>, index: usize) -> State<B> {
        self.runner.play(state, self.moves, index, self.fuel)
    }

    #[inline(always)]
    fn play(&mut self, state: &mut State<B>, turns: &mut u32) -> Result<Option<Ending>, Halt> {
        let (runner, longest) = (self.runner, self.playout.longest);
        loop {
            let judging = match runner.fast().lean(runner, state) {
                None => enter(runner, &mut self.playout.history, state),
                Some(lean) => {
                    let run = if lean.iter().all(|side| side.only_places) {
                        Self::run_lean::<true>
                    } else {
                        Self::run_lean::<false>
                    };
                    let (judging, played) = run(self, lean, state, longest - *turns);
                    *turns += played;
                    let evident = lean[state.mover() & 1].evident_ending(state);
                    if evident.is_some() {
                        return Ok(evident);
                    }
                    judging
                }
            };
            let ending = runner.expand_generally(state, judging, self.moves, self.fuel)?;
            if ending.is_some() || *turns == longest {
                return Ok(ending);
            }
            let index = self.playout.rng.below(self.moves.len());
            match self.moves.step(index) {
                Some(step) => runner.advance(state, step, self.fuel),
                None => state.clone_from(&self.moves.successors()[index]),
            }
            self.fuel.spend(TURN_WORK);
            *turns += 1;
        }
    }

    /// Plays until the general code is needed. Returns how to judge that position, and the turns played.
    fn run_lean<const ONLY_PLACES: bool>(
        &mut self,
        lean: &[Lean<B>; 2],
        state: &mut State<B>,
        longest: u32,
    ) -> (Judging, u32) {
        let RandomGame { runner, ref mut playout, ref mut moves, fuel } = *self;
        let (mut rng, mut turns) = (playout.rng.clone(), 0);
        loop {
            let (side, judging) =
                (&lean[state.mover() & 1], enter(runner, &mut playout.history, state));
            let step =
                side.random_step::<ONLY_PLACES>(runner, state, judging, moves, &mut rng, fuel);
            let Some(step) = step.filter(|_| turns < longest) else {
                playout.rng = rng;
                return (judging, turns);
            };
            side.play(runner, state, step);
            turns += 1;
        }
    }
}

/// Adds a position to `history`, if the rules mind repetition, and says how it is to be judged.
#[inline(always)]
fn enter<B: Width>(runner: &Runner<B>, history: &mut History, state: &State<B>) -> Judging {
    let counts = runner.rules.minds_repetition;
    Judging::seen(if counts { history.push(runner.repetition_key(state)) } else { 1 })
}
