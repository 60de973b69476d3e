//! A position as the engine holds it.

use std::fmt::Debug;
use std::ops::{Deref, DerefMut};

use crate::bits::{Bits, Wide};
use crate::equipment::arrangement::Buried;
use crate::rules::Rules;
use crate::rules::core::{Layers, Player};

/// A width of bitboard, with storage that suits the games that use it.
pub trait Width: Bits {
    type Layers: Store<Self>;
    type Counters: Store<i32>;
}

impl Width for u64 {
    type Layers = Fixed<u64, 16>;
    type Counters = Fixed<i32, 14>;
}

impl Width for u128 {
    type Layers = Fixed<u128, 20>;
    type Counters = Fixed<i32, 22>;
}

impl<const N: usize> Width for Wide<N> {
    type Layers = Vec<Self>;
    type Counters = Vec<i32>;
}

/// The parts of a position that have no fixed size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lists {
    /// By square, and then from the bottom up.
    pub buried: Vec<Buried>,
    /// The board after each turn, as a hash with the turn's player in its lowest bits.
    pub earlier: Vec<u64>,
}

impl Lists {
    fn copy_from(&mut self, Lists { buried, earlier }: &Lists) {
        self.buried.clone_from(buried);
        self.earlier.clone_from(earlier);
    }
}

pub trait Store<T>:
    DerefMut<Target = [T]> + Clone + PartialEq + Debug + Send + Sync + 'static
{
    const CAPACITY: usize;
    /// At least `length` items, all zero.
    fn zeroed(length: usize) -> Self;
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Fixed<T, const N: usize>([T; N]);

impl<T, const N: usize> Deref for Fixed<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Fixed<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

pub trait Item: Copy + Default + PartialEq + Debug + Send + Sync + 'static {}

impl<T: Copy + Default + PartialEq + Debug + Send + Sync + 'static> Item for T {}

impl<T: Item, const N: usize> Store<T> for Fixed<T, N> {
    const CAPACITY: usize = N;

    fn zeroed(_: usize) -> Self {
        Fixed([T::default(); N])
    }
}

impl<T: Item> Store<T> for Vec<T> {
    const CAPACITY: usize = usize::MAX;

    fn zeroed(length: usize) -> Self {
        vec![T::default(); length]
    }
}

#[derive(Clone, PartialEq, Debug)]
pub struct State<B: Width> {
    pub layers: B::Layers,
    pub counters: B::Counters,
    /// Only in a game with stacks, or one that remembers its boards.
    pub lists: Option<Box<Lists>>,
    pub to_move: u8,
    /// Zero in a game whose rules never ask.
    pub last_mover: u8,
    pub retired: u8,
}

impl<B: Width> State<B> {
    pub fn holds(rules: &Rules) -> bool {
        rules.board.span() <= 64 * B::WORDS
            && rules.layers.total <= B::Layers::CAPACITY
            && rules.counters.len() <= B::Counters::CAPACITY
    }

    pub fn blank(rules: &Rules) -> Self {
        State {
            layers: B::Layers::zeroed(rules.layers.total),
            lists: (rules.has_stacks || rules.remembers.is_some()).then(Box::default),
            counters: B::Counters::zeroed(rules.counters.len()),
            to_move: 0,
            last_mover: 0,
            retired: 0,
        }
    }

    /// Becomes another position of the same game, in the memory that it has.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        let State { layers, counters, lists, to_move, last_mover, retired } = other;
        self.layers.copy_from_slice(layers);
        self.counters.copy_from_slice(counters);
        (self.to_move, self.last_mover, self.retired) = (*to_move, *last_mover, *retired);
        if let (Some(ours), Some(theirs)) = (&mut self.lists, lists) {
            ours.copy_from(theirs);
        }
    }

    #[inline(always)]
    pub fn mover(&self) -> Player {
        Player::from(self.to_move)
    }

    #[inline(always)]
    pub fn occupied(&self) -> B {
        self.layers[Layers::OCCUPIED]
    }

    #[inline(always)]
    pub fn owned_by(&self, owner: Player) -> B {
        self.layers[Layers::owner(owner)]
    }

    #[inline(always)]
    pub fn buried(&self) -> &[Buried] {
        self.lists.as_ref().map_or(&[], |lists| &lists.buried)
    }

    #[inline(always)]
    pub fn earlier(&self) -> &[u64] {
        self.lists.as_ref().map_or(&[], |lists| &lists.earlier)
    }

    #[inline(always)]
    pub fn is_retired(&self, player: Player) -> bool {
        self.retired >> player & 1 == 1
    }
}
