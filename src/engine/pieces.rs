//! Finds, adds and removes whole pieces, whatever their size.

use super::state::{State, Width};
use super::tables::Engine;
use crate::bits::Cell;
use crate::equipment::KindId;
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::limits;
use crate::rules::Captives;
use crate::rules::core::{Layer, Layers, Player};

impl<B: Width> Engine<B> {
    /// The squares of a piece, or none if it does not fit there.
    #[inline(always)]
    pub fn body(&self, kind: KindId, form: usize, anchor: Cell) -> B {
        match &self.bodies[kind][..] {
            [] => B::single(anchor),
            bodies => bodies[form * self.rules.board.span() + anchor],
        }
    }

    #[inline(always)]
    pub fn body_of(&self, piece: &Piece) -> B {
        self.body(piece.kind, piece.form, piece.anchor)
    }

    #[inline(always)]
    pub fn of_kind(&self, state: &State<B>, kind: KindId) -> B {
        state.layers[self.rules.layers.kind(kind)]
    }

    /// One cell for each piece among `cells`, which holds only whole pieces.
    #[inline(always)]
    pub fn anchors(&self, state: &State<B>, cells: B) -> B {
        match self.rules.layers.anchors {
            None => cells,
            Some(anchors) => cells & (state.layers[anchors] | !self.big_squares(state)),
        }
    }

    #[inline(always)]
    fn big_squares(&self, state: &State<B>) -> B {
        self.big_kinds.iter().fold(B::EMPTY, |big, &kind| big | self.of_kind(state, kind))
    }

    #[inline(always)]
    pub fn form_at(&self, state: &State<B>, anchor: Cell) -> usize {
        let mut form = 0;
        for layer in self.rules.layers.forms.clone().rev() {
            form = form << 1 | usize::from(state.layers[layer].has(anchor));
        }
        form
    }

    /// All the squares of every piece that has one among `cells`.
    #[inline(always)]
    pub fn whole(&self, state: &State<B>, cells: B) -> B {
        match self.rules.layers.anchors {
            Some(anchors) if cells.meets(self.big_squares(state)) => {
                self.rounded_out(state, cells, anchors)
            }
            _ => cells & state.occupied(),
        }
    }

    fn rounded_out(&self, state: &State<B>, cells: B, anchors: Layer) -> B {
        let mut whole = cells & state.occupied();
        for &kind in &self.big_kinds {
            let squares = self.of_kind(state, kind);
            if squares.meets(cells) {
                for anchor in (squares & state.layers[anchors]).cells() {
                    let body = self.body(kind, self.form_at(state, anchor), anchor);
                    whole |= if body.meets(cells) { body } else { B::EMPTY };
                }
            }
        }
        whole
    }

    /// The piece whose anchor this is.
    #[inline]
    pub fn piece_at(&self, state: &State<B>, anchor: Cell) -> Piece {
        // One layer of each sort has it, and adding up has no branch to mispredict.
        let find = |first: Layer, count: usize| {
            let mut found = 0;
            for (place, layer) in state.layers[first..first + count].iter().enumerate().skip(1) {
                found += if layer.has(anchor) { place } else { 0 };
            }
            found
        };
        Piece {
            anchor,
            kind: find(self.rules.layers.kind(0), self.rules.kinds.len()),
            owner: find(Layers::owner(0), self.rules.neutral() + 1),
            form: self.form_at(state, anchor),
            unmoved: self.rules.layers.unmoved.is_some_and(|layer| state.layers[layer].has(anchor)),
        }
    }

    /// Every piece that has a square among `cells`.
    pub fn pieces<'a>(&'a self, state: &'a State<B>, cells: B) -> impl Iterator<Item = Piece> + 'a {
        self.anchors(state, self.whole(state, cells))
            .cells()
            .map(move |anchor| self.piece_at(state, anchor))
    }

    /// Puts a piece on squares that are free.
    pub fn add(&self, state: &mut State<B>, piece: &Piece) {
        let (layers, kind, body) =
            (&self.rules.layers, &self.rules.kinds[piece.kind], self.body_of(piece));
        for layer in [Layers::OCCUPIED, Layers::owner(piece.owner), layers.kind(piece.kind)] {
            state.layers[layer] |= body;
        }
        if let Some(unmoved) = layers.unmoved.filter(|_| piece.unmoved) {
            state.layers[unmoved] |= body;
        }
        for counter in self.piece_counters() {
            self.set_counts(
                state,
                counter,
                B::single(piece.anchor),
                self.rules.first_counts[counter][piece.kind],
            );
        }
        if let Some(anchors) = layers.anchors.filter(|_| kind.is_big()) {
            let form_bits =
                layers.forms.clone().enumerate().filter(|(bit, _)| piece.form >> bit & 1 == 1);
            for layer in form_bits.map(|(_, layer)| layer).chain([anchors]) {
                state.layers[layer] |= B::single(piece.anchor);
            }
        }
    }

    /// Takes all that is on `cells`, which holds only whole pieces, off the board.
    #[inline(always)]
    pub fn remove(&self, state: &mut State<B>, cells: B) {
        self.clear(state, cells);
        if let Some(lists) = state.lists.as_mut().filter(|lists| !lists.buried.is_empty()) {
            lists.buried.retain(|piece| !cells.has(piece.cell()));
        }
    }

    /// The same, but whatever is beneath them stays, and must be covered again.
    #[inline(always)]
    pub fn clear(&self, state: &mut State<B>, cells: B) {
        state.layers[..self.rules.layers.count].iter_mut().for_each(|layer| *layer &= !cells);
    }

    /// Takes whole pieces off the board, into a hand if the game says so. Returns how many.
    #[inline(always)]
    pub fn capture(&self, state: &mut State<B>, victims: B, captor: Player) -> i32 {
        let anchors = self.anchors(state, victims);
        if self.rules.has_stacks || self.rules.captives != Captives::LeavePlay {
            return self.take_captives(state, anchors, captor);
        }
        self.remove(state, victims);
        anchors.count() as i32
    }

    #[inline(never)]
    fn take_captives(&self, state: &mut State<B>, anchors: B, captor: Player) -> i32 {
        let captives: super::stacks::Column =
            anchors.cells().flat_map(|anchor| self.take_column(state, anchor)).collect();
        self.send_away(state, &captives, captor);
        captives.len() as i32
    }

    /// Sends pieces that have been captured where the rules say.
    pub fn send_away(&self, state: &mut State<B>, captives: &[Piece], captor: Player) {
        let rules = &self.rules;
        for piece in captives {
            let kind = rules.kinds[piece.kind].returns_as;
            let hand = match &rules.captives {
                Captives::LeavePlay => None,
                Captives::ToCaptor => rules.hand(captor, kind),
                Captives::ToOwner => rules.hand(piece.owner, kind),
                Captives::ToSquare(squares) => {
                    if let Some(&square) = squares.get(piece.owner) {
                        self.stack(state, square, &[Piece { kind, unmoved: false, ..*piece }]);
                    }
                    None
                }
            };
            if let Some(slot) = hand {
                state.counters[slot] = (state.counters[slot] + 1).min(limits::HAND);
            }
        }
    }

    #[inline(always)]
    pub fn royals(&self, state: &State<B>, player: Player) -> B {
        self.royal_layers.iter().fold(B::EMPTY, |royals, &layer| royals | state.layers[layer])
            & state.owned_by(player)
    }

    #[inline(always)]
    pub fn enemies(&self, state: &State<B>, side: Player) -> B {
        state.occupied() & !state.owned_by(side) & !state.owned_by(self.rules.neutral())
    }

    /// The position as it would be if it were `player`'s turn.
    #[inline(always)]
    pub fn as_turn_of(&self, state: &State<B>, player: Player) -> State<B> {
        let mut turned = state.clone();
        self.turn_to(&mut turned, player);
        turned
    }

    #[inline(always)]
    pub fn turn_to(&self, state: &mut State<B>, player: Player) {
        if player != state.mover() {
            self.give_move(state, player);
            self.forget_throws(state);
            if let Some(layer) = self.rules.layers.en_passant {
                (state.layers[layer], state.layers[layer + 1]) = (B::EMPTY, B::EMPTY);
            }
        }
    }

    #[inline(always)]
    pub fn give_move(&self, state: &mut State<B>, next: Player) {
        if self.rules.uses_last_player {
            state.last_mover = state.to_move;
        }
        state.to_move = next as u8;
    }

    pub fn arrangement(&self, state: &State<B>) -> Arrangement {
        let (passed, ep_victim) =
            self.rules.layers.en_passant.map_or((B::EMPTY, B::EMPTY), |layer| {
                (state.layers[layer], state.layers[layer + 1])
            });
        Arrangement {
            pieces: self.pieces(state, self.board).collect(),
            counters: state.counters[..self.rules.counters.len()].to_vec(),
            buried: state.buried().to_vec(),
            cell_counts: (0..self.rules.cell_counters.len())
                .map(|counter| {
                    (0..self.rules.board.span())
                        .map(|cell| self.cell_count(state, counter, cell))
                        .collect()
                })
                .collect(),
            earlier: state.earlier().to_vec(),
            to_move: state.mover(),
            last_mover: if self.rules.uses_last_player {
                state.last_mover.into()
            } else {
                self.rules.player_before(state.mover())
            },
            retired: state.retired,
            en_passant: passed.widen(),
            ep_victim: self.anchors(state, ep_victim).cells().next(),
        }
    }
}
