//! Lifts pieces and puts them down, with all that goes with them. Only the top of a stack is in a
//! position's layers, so every rule that knows nothing of stacks sees that piece.

use smallvec::SmallVec;

use super::state::{State, Width};
use super::tables::Engine;
use crate::bits::{Bits, Cell};
use crate::equipment::arrangement::{Buried, Piece};

/// Pieces that are off the board for a moment, from the bottom up.
pub type Column = SmallVec<[Piece; 2]>;

/// What one move carries.
pub struct Load {
    beneath: Column,
    /// The numbers on the top piece.
    counts: SmallVec<[i32; 2]>,
}

impl<B: Width> Engine<B> {
    /// `anchor` has a piece.
    pub fn height(&self, state: &State<B>, anchor: Cell) -> usize {
        1 + Buried::on(state.buried(), anchor).len()
    }

    /// How many pieces on `cells`, at any level, have a bit in both `kinds` and `owners`.
    pub fn stacked(&self, state: &State<B>, cells: B, kinds: u64, owners: u16) -> i32 {
        let (mut of_kinds, mut owned) = (B::EMPTY, B::EMPTY);
        for kind in (kinds & u64::MAX >> (64 - self.rules.kinds.len())).cells() {
            of_kinds |= self.of_kind(state, kind);
        }
        for owner in (u64::from(owners) & !(u64::MAX << (self.rules.neutral() + 1))).cells() {
            owned |= state.owned_by(owner);
        }
        let mut count = self.anchors(state, self.whole(state, cells) & of_kinds & owned).count();
        let all = state.buried();
        for piece in if cells.is_single() { &all[Buried::on(all, cells.first())] } else { all } {
            let is_meant = kinds >> piece.kind() & u64::from(owners >> piece.owner()) & 1 == 1;
            count += u32::from(is_meant & cells.has(piece.cell()));
        }
        count as i32
    }

    /// Takes all that is on a square off the board.
    pub fn take_column(&self, state: &mut State<B>, anchor: Cell) -> Column {
        let buried = &state.buried()[Buried::on(state.buried(), anchor)];
        let mut column: Column = buried.iter().map(|it| it.piece()).collect();
        if state.occupied().has(anchor) {
            let top = self.piece_at(state, anchor);
            self.remove(state, self.body_of(&top));
            column.push(top);
        }
        column
    }

    /// Puts pieces on top of whatever is on a square.
    pub fn stack(&self, state: &mut State<B>, anchor: Cell, column: &[Piece]) {
        let Some((top, beneath)) = column.split_last() else { return };
        let covered = state.occupied().has(anchor).then(|| self.piece_at(state, anchor));
        if covered.is_some() {
            self.clear(state, B::single(anchor));
        }
        if let Some(lists) = &mut state.lists {
            let end = Buried::on(&lists.buried, anchor).end;
            for piece in beneath.iter().rev().chain(&covered) {
                lists.buried.insert(end, Buried::new(anchor, piece.kind, piece.owner));
            }
        }
        self.add(state, &Piece { anchor, unmoved: top.unmoved && top.anchor == anchor, ..*top });
    }

    /// Takes a piece off the board, with those beneath it, or only so many pieces in all.
    pub fn lift(&self, state: &mut State<B>, piece: &Piece, count: Option<usize>) -> Load {
        let counts =
            self.piece_counters().map(|it| self.cell_count(state, it, piece.anchor)).collect();
        if !self.rules.has_stacks {
            self.clear(state, self.body_of(piece));
            return Load { beneath: Column::new(), counts };
        }
        let beneath = Buried::on(state.buried(), piece.anchor);
        if let (true, Some(lists)) = (count == Some(1) || beneath.is_empty(), &mut state.lists) {
            let uncovered = beneath.last().map(|place| lists.buried.remove(place));
            self.clear(state, self.body_of(piece));
            uncovered.into_iter().for_each(|it| self.add(state, &it.piece()));
            return Load { beneath: Column::new(), counts };
        }
        let mut column = self.take_column(state, piece.anchor);
        let staying = count.map_or(0, |count| column.len() - count);
        self.stack(state, piece.anchor, &column[..staying]);
        column.pop();
        column.drain(..staying);
        Load { beneath: column, counts }
    }

    /// `piece` is the one that was lifted, as it now is.
    pub fn put_down(&self, state: &mut State<B>, piece: &Piece, mut load: Load) {
        if self.rules.has_stacks {
            load.beneath.push(*piece);
            self.stack(state, piece.anchor, &load.beneath);
        } else {
            self.add(state, piece);
        }
        for (counter, count) in self.piece_counters().zip(load.counts) {
            self.set_counts(state, counter, B::single(piece.anchor), count);
        }
    }
}
