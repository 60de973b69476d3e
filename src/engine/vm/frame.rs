//! A turn in the making.

use smallvec::SmallVec;

use crate::decision::mix;
use crate::engine::compiler::{Index, Note, Registers};
use crate::engine::mutator::{Mutator, Progress};
use crate::engine::{Engine, State, Width};
use crate::limits::NAMED_NUMBERS;
use crate::rules::core::VARS;

/// A turn's values under `maximise`, in order.
pub type Scores = SmallVec<[i32; 2]>;

/// What a memo gives: a set or a number.
pub type Recalled<B> = (B, i32);

/// Hashes that tell apart two moves between the same squares. Those with the same victims and the same
/// result are one, whatever their landings on the way.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RouteKey {
    pub victims: u64,
    pub via: u32,
}

/// How a frame came about, since the last choice.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    /// A hash of what has been added to the move's text.
    pub signature: u64,
    pub route: RouteKey,
    /// Which it follows, of some choices that are followed together.
    pub choice: u32,
    /// The frame in which the rules first branched, which is as far as a player can be shown.
    pub root: u32,
    /// The author's question for the next choice, and the one that the words so far answer.
    pub prompt: Option<Index>,
    pub word_prompt: Option<Index>,
    pub is_branched: bool,
}

#[derive(Clone)]
pub struct Frame<B: Width> {
    pub state: State<B>,
    pub sets: Box<[B]>,
    pub numbers: Box<[i32]>,
    pub progress: Progress<B>,
    pub trace: Trace,
    /// Kept only where moves are described.
    pub notes: Vec<Note>,
    pub scores: Scores,
    /// Something beside the position may differ from the start of a turn.
    pub is_begun: bool,
}

impl<B: Width> Frame<B> {
    pub fn blank(engine: &Engine<B>, registers: &Registers) -> Self {
        let mut sets = vec![B::EMPTY; registers.sets.max(VARS)];
        let mut numbers = vec![0; registers.numbers.max(NAMED_NUMBERS)];
        for (register, set) in &registers.fixed_sets {
            sets[usize::from(*register)] = B::narrow(set);
        }
        for &(register, number) in &registers.fixed_numbers {
            numbers[usize::from(register)] = number;
        }
        Frame {
            state: State::blank(&engine.rules),
            sets: sets.into(),
            numbers: numbers.into(),
            progress: Progress::default(),
            trace: Trace::default(),
            notes: Vec::new(),
            scores: Scores::new(),
            is_begun: false,
        }
    }

    /// How many of the first sets can hold something. Narrow ones are quicker to copy all together.
    #[inline(always)]
    fn named(registers: &Registers) -> usize {
        if B::WORDS <= 2 { VARS } else { registers.named_sets }
    }

    /// Forgets all but the position.
    #[inline]
    pub fn restart(&mut self, registers: &Registers) {
        self.sets[..Self::named(registers)].fill(B::EMPTY);
        self.numbers[..NAMED_NUMBERS].fill(0);
        (self.progress, self.trace, self.is_begun) = Default::default();
        self.notes.clear();
        self.scores.clear();
    }

    /// Takes the turn as far as `other` has, with a trace that is still to be set.
    #[inline]
    pub fn copy_from(&mut self, other: &Self, registers: &Registers) {
        let named = Self::named(registers);
        self.state.copy_from(&other.state);
        self.sets[..named].copy_from_slice(&other.sets[..named]);
        self.numbers[..NAMED_NUMBERS].copy_from_slice(&other.numbers[..NAMED_NUMBERS]);
        (self.progress, self.is_begun) = (other.progress, true);
        self.notes.clear();
        if !(self.scores.is_empty() && other.scores.is_empty()) {
            self.scores.clone_from(&other.scores);
        }
    }

    #[inline(always)]
    pub fn mutator<'a>(&'a mut self, engine: &'a Engine<B>) -> Mutator<'a, B> {
        Mutator {
            engine,
            state: &mut self.state,
            sets: &mut self.sets,
            progress: &mut self.progress,
        }
    }

    /// Whether some value under `maximise` is not the one that a legal turn has.
    #[inline(always)]
    pub fn falls_short(&self, best: &[i32]) -> bool {
        !self.scores.is_empty() && self.scores.iter().zip(best).any(|(score, best)| score != best)
    }

    /// The same for two turns that have ended alike.
    pub fn outcome(&self, engine: &Engine<B>) -> u64 {
        let text = mix(self.trace.signature, self.trace.route.victims);
        let key = mix(text, engine.key(&self.state));
        self.scores.iter().fold(key, |key, &score| mix(key, score as u64))
    }

    /// The same for two frames that go on alike from one place.
    pub fn key(&self, engine: &Engine<B>, registers: &Registers) -> u64 {
        let Progress { en_passant, moved, captures, next_player, .. } = &self.progress;
        let sets = self.sets[..registers.named_sets].iter().chain([&en_passant.0, &en_passant.1]);
        let mut key = self.outcome(engine);
        for (set, var) in sets.zip(0..).filter(|(set, _)| set.any()) {
            let words = (0..B::WORDS).map(|index| set.word(index)).zip(0..);
            key = words
                .filter(|it| it.0 != 0)
                .fold(mix(key, var), |key, (word, index): (_, u64)| mix(key ^ index, word));
        }
        let numbers = self.numbers[..registers.named_numbers].iter().map(|&it| it as u64);
        let next_player = next_player.map_or(0, |player| u64::from(player) + 1);
        numbers.chain([*captures as u64, *moved, next_player]).fold(key, mix)
    }
}
