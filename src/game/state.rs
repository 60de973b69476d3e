//! A game that is played in place, one decision at a time.

use std::fmt;

use super::description::Description;
use super::view::View;
use super::{Error, Game, Position};
use crate::decision::{self, Action, GameState, Halt, History};

/// A game in progress, which is played in place and may be in the middle of a turn.
///
/// A turn is one or more decisions, as its text is one or more parts with commas between. An action
/// is offered only if its turn can be finished. A state keeps its buffers when play is taken back,
/// so that in most games later play allocates nothing.
///
/// ```
/// use gambol::Node;
///
/// let (mut state, mut actions) = (gambol::Game::load("amazons")?.start().state()?, Vec::new());
/// state.actions(&mut actions)?;
/// assert_eq!((state.node(), actions.len()), (Node::Player(0), 80));
///
/// state.apply(actions[0])?;
/// assert!(state.is_mid_turn(), "the arrow is still to be shot");
/// state.actions(&mut actions)?;
/// state.apply(actions[0])?;
/// assert_eq!(state.node(), Node::Player(1));
/// assert_eq!(state.position()?.history().len(), 1);
/// # Ok::<(), gambol::Error>(())
/// ```
pub struct State {
    start: Position,
    inner: Box<dyn GameState>,
    history: History,
    node: Node,
    played: Vec<Played>,
}

/// An action, and how things stood before it.
struct Played {
    action: Action,
    node: Node,
    history: usize,
    ends_turn: bool,
}

/// What a [`State`] is waiting for. Players are numbered as in [`Game::players`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Node {
    /// A decision of this player's.
    Player(usize),
    /// Chance, which takes each action with its [`probability`](State::probability).
    Chance,
    /// Nothing: the game is over, with this winner if it has one.
    Over(Option<usize>),
}

impl From<decision::Node> for Node {
    fn from(node: decision::Node) -> Self {
        match node {
            decision::Node::Player(player) => Node::Player(player),
            decision::Node::Chance => Node::Chance,
            decision::Node::Over(ending) => Node::Over(ending.winner),
        }
    }
}

impl Position {
    /// A state that starts here, and knows the play before it.
    pub fn state(&self) -> Result<State, Error> {
        let (mut inner, mut history) = (self.game_state(), History::new(self.earlier_keys()));
        let node = inner.enter(&mut history).map_err(|halt| self.game().failure(halt))?.into();
        Ok(State { start: self.clone(), inner, history, node, played: Vec::new() })
    }
}

impl State {
    /// The game that is being played.
    pub fn game(&self) -> &Game {
        self.start.game()
    }

    /// What it is waiting for.
    pub fn node(&self) -> Node {
        self.node
    }

    /// Whether some of the present turn's decisions have been made.
    pub fn is_mid_turn(&self) -> bool {
        self.inner.is_mid_turn()
    }

    /// Replaces the contents of `actions` with the legal ones. There are none only if the game is over.
    pub fn actions(&mut self, actions: &mut Vec<Action>) -> Result<(), Error> {
        self.inner.actions(actions).map_err(|halt| self.game().failure(halt))
    }

    /// The legal action that has this [`number`](Action::number), or the first if several have.
    ///
    /// ```
    /// let start = gambol::Game::load("chess")?.start();
    /// let number = start.parse_move("g1f3")?.actions()[0].number();
    /// let mut later = start.play_text("a2a3")?.play_text("a7a6")?.state()?;
    /// let action = later.action(number)?.expect("the knight can still go there");
    /// assert_eq!(later.describe(action)?.text(), "g1f3");
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn action(&mut self, number: usize) -> Result<Option<Action>, Error> {
        let Ok(action) = u32::try_from(number).map(Action::new) else { return Ok(None) };
        match self.inner.trying(|state| state.apply(action)) {
            Ok(()) => Ok(Some(action)),
            Err(Halt::Illegal) => Ok(None),
            Err(halt) => Err(self.game().failure(halt)),
        }
    }

    /// How likely chance is to take one of its actions. At a player's decision, each counts alike.
    pub fn probability(&mut self, action: Action) -> Result<f64, Error> {
        let mut actions = Vec::new();
        self.actions(&mut actions)?;
        let weight = |action: &Action| f64::from(self.inner.weight(*action));
        let own = actions.iter().find(|&&legal| legal == action).map(weight);
        Ok(own.map_or(0.0, |own| own / actions.iter().map(weight).sum::<f64>()))
    }

    /// What a legal action does. This is for people, and is much slower than playing it.
    pub fn describe(&mut self, action: Action) -> Result<Description, Error> {
        let described = self.inner.describe(action).map_err(|halt| self.game().failure(halt))?;
        Ok(Description::new(self.game(), &described, self.is_mid_turn()))
    }

    /// Plays a legal action. After an error, nothing has changed.
    pub fn apply(&mut self, action: Action) -> Result<(), Error> {
        let (depth, history) = (self.inner.depth(), self.history.len());
        match self.inner.apply(action).and_then(|()| self.inner.enter(&mut self.history)) {
            Ok(node) => {
                let node = std::mem::replace(&mut self.node, node.into());
                self.played.push(Played {
                    action,
                    node,
                    history,
                    ends_turn: !self.inner.is_mid_turn(),
                });
                Ok(())
            }
            Err(halt) => {
                self.inner.rewind(depth);
                self.history.truncate(history);
                Err(self.game().failure(halt))
            }
        }
    }

    /// Takes back the last action, and returns it. It goes no further back than the state's start.
    ///
    /// ```
    /// let (mut state, mut actions) = (gambol::Game::load("chess")?.start().state()?, Vec::new());
    /// let before = state.key();
    /// state.actions(&mut actions)?;
    /// state.apply(actions[0])?;
    /// assert_eq!((state.undo(), state.undo(), state.key()), (Some(actions[0]), None, before));
    /// # Ok::<(), gambol::Error>(())
    /// ```
    pub fn undo(&mut self) -> Option<Action> {
        let last = self.played.pop()?;
        self.inner.undo();
        self.history.truncate(last.history);
        self.node = last.node;
        Some(last.action)
    }

    /// A hash for transposition tables. It leaves out the play before, and clocks that only
    /// adjudications read. It is not for storing: another release may hash otherwise.
    pub fn key(&self) -> u64 {
        self.inner.timed_key(self.inner.key())
    }

    /// What there is to see. In the middle of a turn, that is as far as the turn is certain.
    pub fn view(&self) -> View {
        View::new(self.game(), &*self.inner)
    }

    /// The position after the last whole turn, with the moves that led to it: for its text and its
    /// [`outcome`](Position::outcome), to search it, or to save it.
    pub fn position(&self) -> Result<Position, Error> {
        let turns = self.played.split_inclusive(|played| played.ends_turn);
        turns.filter(|turn| turn[turn.len() - 1].ends_turn).try_fold(
            self.start.clone(),
            |position, turn| {
                let actions: Vec<Action> = turn.iter().map(|played| played.action).collect();
                position.play(&position.move_of(&actions)?)
            },
        )
    }
}

/// It plays every action again, so a search does better to [`undo`](State::undo).
impl Clone for State {
    fn clone(&self) -> Self {
        let replay = || {
            let mut clone = self.start.state()?;
            self.played.iter().try_for_each(|played| clone.apply(played.action)).map(|()| clone)
        };
        replay().expect("what has been played once can be played again")
    }
}

impl fmt::Debug for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let actions: Vec<usize> = self.played.iter().map(|played| played.action.number()).collect();
        out.debug_struct("State").field("start", &self.start).field("actions", &actions).finish()
    }
}
