//! A turn in the making.

use std::sync::Arc;

use rpds::ListSync;
use smallvec::SmallVec;

use super::eval::Vars;
use super::event::Checkpoint;
use crate::decision::{Part, mix};
use crate::engine::mutator::Mutator;
use crate::engine::program::{Op, Pc, Program};
use crate::engine::{Engine, State, Width};
use crate::ruleset::Beat;

/// The latest first.
pub type Trail<B> = ListSync<Checkpoint<B>>;

/// A turn's values under `maximise`, in order.
pub type Scores = SmallVec<[i32; 2]>;

/// It is large, and so is boxed wherever it is passed about.
#[derive(Clone)]
pub struct Frame<B: Width> {
    pub state: State<B>,
    pub vars: Vars<B>,
    pub next: Pc,
    /// All that the player has done, when explaining or narrating; the present action's promotions and words,
    /// when deciding.
    pub parts: Vec<Part>,
    /// A hash of the choices that show in the move's text.
    pub signature: u64,
    /// Each with the step that gave it.
    pub scores: SmallVec<[(i32, Pc); 2]>,
    /// How many of the choices at `next` have been tried, when they are tried a few at a time.
    pub tried: usize,
    /// It has stopped before the choice at `next`.
    pub waits: bool,
    /// The position where the rules first branched after the last choice, which is as far as a
    /// player can be shown.
    pub shown: Option<Arc<State<B>>>,
    /// The author's question for the next choice, and the one that the words in `parts` answer.
    pub prompt: Option<Arc<str>>,
    pub word_prompt: Option<Arc<str>>,
    /// Why the turn is illegal, when it is being followed only to say so.
    pub doomed: Option<Arc<str>>,
    /// Kept only when narrating.
    pub log: Log,
    /// Kept only when tracing.
    pub trail: Trail<B>,
}

impl<B: Width> Frame<B> {
    pub fn new(state: &State<B>, vars: Vars<B>, next: Pc) -> Self {
        Frame {
            state: state.clone(),
            vars,
            next,
            parts: Vec::new(),
            signature: 0,
            scores: SmallVec::new(),
            tried: 0,
            waits: false,
            shown: None,
            doomed: None,
            log: Log::default(),
            trail: Trail::default(),
            prompt: None,
            word_prompt: None,
        }
    }

    /// At the start of the turn of the player to move, or where a throw has stopped it.
    pub fn start(engine: &Engine<B>, state: &State<B>) -> Box<Self> {
        let is_setup = engine.placement(state).is_some();
        let first = if is_setup { Program::SETUP } else { engine.turns[state.mover()] };
        let mut frame = Box::new(Frame::new(state, Vars::default(), first));
        if let Some((place, is_made)) = engine.stopped_at(state)
            && let Some(&pc) = engine.throws[state.mover()].get(place)
            && let Op::Throw(throw, next) = &engine.program[pc]
        {
            let mut numbers = frame.vars.numbers;
            frame.mutator(engine).resume(&mut numbers, throw);
            (frame.vars.numbers, frame.next) = (numbers, if is_made { *next } else { pc });
        }
        frame
    }

    pub fn mutator<'a>(&'a mut self, engine: &'a Engine<B>) -> Mutator<'a, B> {
        let Vars { sets, progress, .. } = &mut self.vars;
        Mutator { engine, state: &mut self.state, sets, progress }
    }

    pub fn is_finished(&self) -> bool {
        self.next == Program::DONE
    }

    pub fn values(&self) -> Scores {
        self.scores.iter().map(|&(score, _)| score).collect()
    }

    /// The first of its scores that falls short of the `best` values, if one does.
    pub fn shortfall(&self, best: &[i32]) -> Option<usize> {
        self.scores.iter().zip(best).position(|((score, _), best)| score != best)
    }

    /// The same for two frames that can only go on alike.
    pub fn key(&self, engine: &Engine<B>) -> u64 {
        let key = mix(self.signature, engine.key(&self.state));
        let key = self.scores.iter().fold(key, |key, &(score, _)| mix(key, score as u64));
        if self.is_finished() {
            return key;
        }
        let progress = &self.vars.progress;
        let sets = self.vars.sets.iter().chain([&progress.en_passant.0, &progress.en_passant.1]);
        let members = sets
            .zip(0..)
            .filter(|(set, _)| set.any())
            .flat_map(|(set, var)| (0..B::WORDS).map(|index| set.word(index)).chain([var]));
        let next_player = progress.next_player.map_or(0, |player| u64::from(player) + 1);
        let numbers = self.vars.numbers.iter().zip(0..).filter(|(number, _)| **number != 0);
        members
            .chain(numbers.map(|(&number, var): (_, u64)| var << 32 | u64::from(number as u32)))
            .chain([self.next.into(), progress.captures as u64, progress.moved, next_player])
            .fold(key, mix)
    }
}

/// What a frame has been through.
#[derive(Clone, Default)]
pub struct Log {
    /// The latest first.
    pub beats: ListSync<Beat>,
    /// The words of the last `if` since a choice, if it leads to the next.
    pub ground: Option<Arc<str>>,
}
