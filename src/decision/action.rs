//! One choice at one node.

use std::hash::{Hash, Hasher};

/// One thing that can be done at a decision: a piece moved or placed, a square picked, a word such
/// as `pass`, the end of a turn that could go on, or a throw of chance.
///
/// ```
/// let game = gambol::Game::load("tic-tac-toe")?;
/// let (mut state, mut actions) = (game.start().state()?, Vec::new());
/// state.actions(&mut actions)?;
/// assert!(actions.iter().all(|action| action.number() < game.action_count()));
/// # Ok::<(), gambol::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Action {
    pub(crate) number: u32,
    pub(crate) variant: u32,
    /// Where it was in its node's list. It only saves a search, and may be wrong.
    pub(crate) place: u32,
}

impl Action {
    pub(crate) fn new(number: u32) -> Self {
        Action { number, ..Action::default() }
    }

    /// A number below [`Game::action_count`](crate::Game::action_count). Under the same rules, the
    /// same squares, piece placed and promotion have the same number in every position.
    pub fn number(self) -> usize {
        self.number as usize
    }

    /// 0, unless several actions of a node share a number, as two chains of jumps with the same ends
    /// and different victims do. Those are counted from 0.
    pub fn variant(self) -> usize {
        self.variant as usize
    }
}

impl PartialEq for Action {
    fn eq(&self, other: &Action) -> bool {
        (self.number, self.variant) == (other.number, other.variant)
    }
}

impl Eq for Action {}

impl Hash for Action {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.number, self.variant).hash(hasher);
    }
}
