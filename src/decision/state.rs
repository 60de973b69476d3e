//! The interface that a game implements.

use std::any::Any;
use std::sync::Arc;

use super::{Action, Description, Ending, Halt, History, Info, Judging, Limit, Node, Part, Rng};
use crate::bits::CellSet;
use crate::equipment::arrangement::Arrangement;

/// A position between turns, in a form that only its own game can read.
pub type Packed = Arc<[u64]>;

/// A game in progress, which is played in place and can be taken back.
///
/// It is waiting for a player, waiting for chance, or over, and may be in the middle of a turn. A
/// throw of chance is a turn of its own. It keeps no history: the caller counts repetitions by
/// [`key`](Self::key), and says so to [`node`](Self::node). That must be called before any question
/// about a node's actions.
///
/// After an error it is still at the node where the call found it.
pub trait GameState: Any + Send {
    fn info(&self) -> &Arc<Info>;

    /// What the position is waiting for. Unless the game is over, there is at least one action.
    fn node(&mut self, judging: Judging) -> Result<Node, Halt>;

    /// Whose turn it is, also while chance decides.
    fn mover(&self) -> usize;

    fn is_mid_turn(&self) -> bool;

    /// Whether a player has lost, while others play on.
    fn is_out(&self, _player: usize) -> bool {
        false
    }

    /// Replaces the contents of `actions` with those after which the turn can be finished.
    fn actions(&mut self, actions: &mut Vec<Action>) -> Result<(), Halt>;

    /// The same, but it may save work by leaving out those whose first part is not `wanted`.
    fn actions_where(
        &mut self,
        _wanted: &dyn Fn(&Part) -> bool,
        actions: &mut Vec<Action>,
    ) -> Result<(), Halt> {
        self.actions(actions)
    }

    /// About how many actions there are, as quickly as that can be told. `spare` is a buffer.
    fn breadth(&mut self, spare: &mut Vec<Action>) -> Result<usize, Halt> {
        self.actions(spare).map(|()| spare.len())
    }

    /// How likely chance is to take an action, against the node's others.
    fn weight(&self, _action: Action) -> u32 {
        1
    }

    /// An action drawn by weight. `spare` is a buffer.
    fn random_action(&mut self, rng: &mut Rng, spare: &mut Vec<Action>) -> Result<Action, Halt> {
        self.actions(spare)?;
        let drawn = rng.weighted(spare.iter().map(|&action| self.weight(action)));
        spare.get(drawn).copied().ok_or(Halt::Illegal)
    }

    fn describe(&mut self, action: Action) -> Result<Description, Halt>;

    /// How the text of an action that starts with `part` starts.
    fn spell(&self, part: &Part) -> String;

    fn apply(&mut self, action: Action) -> Result<(), Halt>;

    /// Gives the move to the next of two players, as if passing were allowed, unless that has no
    /// meaning here. It is taken back like an action.
    fn pass(&mut self) -> bool {
        false
    }

    /// How many actions can be taken back.
    fn depth(&self) -> usize;

    /// Takes back actions until only `depth` are left.
    fn rewind(&mut self, depth: usize);

    /// Joins the last two actions into one to take back, so that long play takes no memory.
    fn join_last(&mut self);

    /// A hash that is the same for positions that count as one for repetition.
    fn key(&self) -> u64;

    /// That key, with whatever else can change how play goes on.
    fn timed_key(&self, key: u64) -> u64 {
        key
    }

    /// What stands where, with hands and counters.
    fn view(&self) -> Arrangement;

    /// What a board should point out.
    fn marks(&self) -> Marks {
        Marks::default()
    }

    /// By player, if scores decide the game.
    fn scores(&self) -> Vec<i32> {
        Vec::new()
    }

    /// The position, between turns.
    fn pack(&self) -> Packed;

    /// Starts afresh from a packed position.
    fn load(&mut self, packed: &[u64]);

    /// Writes the position exactly, between turns, in as few bits as it can from the low end of
    /// `key`, which is zeroed. Returns how many it takes, even if they do not fit.
    fn write_exactly(&self, _with_clocks: bool, key: &mut [u64]) -> usize {
        let packed = self.pack();
        key.iter_mut().zip(packed.iter()).for_each(|(word, packed)| *word = *packed);
        64 * packed.len()
    }

    /// Roughly the most positions that play can reach from here.
    fn most_positions(&self) -> f64 {
        f64::INFINITY
    }

    /// Another state of the same game, at the same position between turns, with the same limit.
    fn fork(&self) -> Box<dyn GameState>;

    /// From now on, calls fail with [`Halt::Stopped`] soon after `limit` is reached.
    fn set_limit(&mut self, limit: Limit);

    /// The elementary steps that it has taken so far. They are the same on every machine.
    fn work(&self) -> u64;

    /// A quicker way to the count of [`turns::perft`](super::turns::perft), if there is one.
    fn quick_perft(&mut self, _depth: u32, _most: u64) -> Option<Result<u64, Halt>> {
        None
    }

    /// A quicker way to [`turns::play_out`](super::turns::play_out), if there is one.
    fn quick_playout(&mut self, _playout: &mut Playout) -> Option<Result<Option<Ending>, Halt>> {
        None
    }
}

#[derive(Default)]
pub struct Marks {
    /// The royal pieces of the player to move, if that player is in check.
    pub checked: CellSet,
    /// The squares of big pieces that their enemies attack, unless they can never be captured.
    pub attacked: CellSet,
}

impl dyn GameState {
    pub fn undo(&mut self) {
        self.rewind(self.depth() - 1);
    }

    /// Adds the position to `history`, if it is one that can repeat, and says what it waits for.
    pub fn enter(&mut self, history: &mut History) -> Result<Node, Halt> {
        let counts = self.info().minds_repetition && !self.is_mid_turn();
        let occurrences = if counts { history.push(self.key()) } else { 1 };
        self.node(history.judging(occurrences))
    }

    /// Does `work`, and then takes back whatever it has played.
    pub fn trying<T>(&mut self, work: impl FnOnce(&mut dyn GameState) -> T) -> T {
        let depth = self.depth();
        let result = work(self);
        self.rewind(depth);
        result
    }
}

/// Random games, with what one thread needs so that they allocate nothing.
pub struct Playout {
    pub rng: Rng,
    /// The positions before the one that a game starts from.
    pub history: History,
    /// A game is left unfinished after this many turns.
    pub longest: u32,
    /// Each whole turn is as likely as any other, or [`Halt::TooMany`] is the answer. Otherwise that
    /// may hold only of each decision's actions.
    pub by_turns: bool,
    /// How many have been played, in all games.
    pub turns: u64,
    /// If they are wanted: who has placed a piece, with the number of that action, in order. Only a
    /// [quick playout](GameState::quick_playout) adds to it, and it may leave some out.
    pub placings: Option<Vec<(usize, u32)>>,
    pub spare: Vec<Action>,
}

impl Playout {
    pub fn new(rng: Rng, history: History, longest: u32) -> Self {
        Playout {
            rng,
            history,
            longest,
            by_turns: false,
            turns: 0,
            placings: None,
            spare: Vec::new(),
        }
    }
}
