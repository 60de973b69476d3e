//! Games played to their end by uniformly random moves, under the full rules.

use super::history::History;
use super::random::Dice;
use super::{Ending, Engine, Judging, Moves, Overrun, State, Width};
use crate::cpu;

/// What one thread needs for playouts, kept so that they allocate nothing.
pub struct Playouts<B: Width> {
    pub dice: Dice,
    /// The positions before the one that a playout starts from.
    pub history: History,
    moves: Moves<B>,
}

impl<B: Width> Playouts<B> {
    pub fn new(dice: Dice, history: History) -> Self {
        Playouts { dice, history, moves: Moves::default() }
    }

    /// Plays on from `state` for at most `longest` turns. Returns how it ended, and the turns played.
    #[inline(never)]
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
        let (fast, moves, mut turns) = (engine.fast(), &mut self.moves, 0);
        let mut judging = |state: &State<B>| {
            Judging::seen(if engine.rules.minds_repetition {
                self.history.push(engine.key(state))
            } else {
                1
            })
        };
        loop {
            let ending;
            if let Some(lean) = fast.lean(engine, state) {
                let mut dice = self.dice.clone();
                ending = loop {
                    let (side, judging) = (&lean[state.mover() & 1], judging(state));
                    if !side.expand(engine, state, judging, moves) || turns == longest {
                        break engine.expand_generally(state, judging, moves)?;
                    }
                    if let Some(step) = moves.step(dice.below(moves.len())) {
                        side.play(engine, state, step);
                    }
                    turns += 1;
                };
                self.dice = dice;
            } else {
                ending = engine.expand_generally(state, judging(state), moves)?;
            }
            if ending.is_some() || turns == longest {
                return Ok((ending, turns));
            }
            let index = self.dice.below(moves.len());
            match moves.step(index) {
                Some(step) => engine.advance(state, step),
                None => state.clone_from(&moves.successors()[index]),
            }
            turns += 1;
        }
    }
}
