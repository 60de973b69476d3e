//! Games played to their end by uniformly random moves, under the full rules.

use super::fast::Lean;
use super::history::History;
use super::random::Rng;
use super::{Ending, Engine, Judging, Moves, Overrun, State, Width};
use crate::cpu;

/// What one thread needs for playouts, kept so that they allocate nothing.
pub struct Playouts<B: Width> {
    pub rng: Rng,
    /// The positions before the one that a playout starts from.
    pub history: History,
    moves: Moves<B>,
}

impl<B: Width> Playouts<B> {
    pub fn new(rng: Rng, history: History) -> Self {
        Playouts { rng, history, moves: Moves::default() }
    }

    /// Plays on from `state` for at most `longest` turns. Returns how it ended, and the turns played.
    pub fn run(
        &mut self,
        engine: &Engine<B>,
        state: &mut State<B>,
        longest: u32,
    ) -> Result<(Option<Ending>, u32), Overrun> {
        let before = self.history.len();
        let result = cpu::tuned(
            #[inline(always)]
            || self.play(engine, state, longest),
        );
        self.history.truncate(before);
        result
    }

    #[inline(always)]
    fn play(
        &mut self,
        engine: &Engine<B>,
        state: &mut State<B>,
        longest: u32,
    ) -> Result<(Option<Ending>, u32), Overrun> {
        let mut turns = 0;
        loop {
            let judging = match engine.fast().lean(engine, state) {
                None => self.history.enter(engine, state),
                Some(lean) => {
                    let run = if lean.iter().all(|side| side.only_places) {
                        Self::run_lean::<true>
                    } else {
                        Self::run_lean::<false>
                    };
                    let (judging, played) = run(self, engine, lean, state, longest - turns);
                    turns += played;
                    if let Some(ending) = lean[state.mover() & 1].evident_ending(state) {
                        return Ok((Some(ending), turns));
                    }
                    judging
                }
            };
            let ending = engine.expand_generally(state, judging, &mut self.moves)?;
            if ending.is_some() || turns == longest {
                return Ok((ending, turns));
            }
            let index = self.rng.below(self.moves.len());
            match self.moves.step(index) {
                Some(step) => engine.advance(state, step),
                None => state.clone_from(&self.moves.successors()[index]),
            }
            turns += 1;
        }
    }

    /// Plays until the general code is needed. Returns how to judge that position, and the turns played.
    fn run_lean<const ONLY_PLACES: bool>(
        &mut self,
        engine: &Engine<B>,
        lean: &[Lean<B>; 2],
        state: &mut State<B>,
        longest: u32,
    ) -> (Judging, u32) {
        cpu::tuned(
            #[inline(always)]
            || {
                let (mut rng, mut turns) = (self.rng.clone(), 0);
                loop {
                    let (side, judging) =
                        (&lean[state.mover() & 1], self.history.enter(engine, state));
                    let step = side.random_step::<ONLY_PLACES>(
                        engine,
                        state,
                        judging,
                        &mut self.moves,
                        &mut rng,
                    );
                    let Some(step) = step.filter(|_| turns < longest) else {
                        self.rng = rng;
                        return (judging, turns);
                    };
                    side.play(engine, state, step);
                    turns += 1;
                }
            },
        )
    }
}
