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
        let (moves, mut turns) = (&mut self.moves, 0);
        loop {
            let judging = Judging::seen(if engine.rules.minds_repetition {
                self.history.push(engine.key(state))
            } else {
                1
            });
            // A second copy of the generator is worth its size only where a move is very cheap.
            let ending = if B::WORDS <= 2 {
                engine.expand_here(state, judging, moves)
            } else {
                engine.expand(state, judging, moves)
            }?;
            if ending.is_some() || turns == longest {
                return Ok((ending, turns));
            }
            let index = self.dice.below(moves.len());
            match moves.step(index) {
                Some(step) if B::WORDS <= 2 => engine.advance(state, step),
                _ => *state = engine.play(state, moves, index),
            }
            turns += 1;
        }
    }
}
