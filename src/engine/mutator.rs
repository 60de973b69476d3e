//! The changes that the steps of a turn make to a position, once their sets and numbers are known.

use smallvec::SmallVec;

use super::state::{State, Width};
use super::tables::Engine;
use crate::bits::Cell;
use crate::decision::{Fuel, Halt};
use crate::equipment::KindId;
use crate::equipment::arrangement::Piece;
use crate::rules::core::{Arithmetic, CAPTURED, Layers, ORIGIN, Player, SELF};
use crate::rules::direction::Dir;

/// What a turn has done so far, beside its position and its variables.
#[derive(Clone, Copy, Default)]
pub struct Progress<B> {
    /// Where the piece last moved may be taken en passant, and its squares.
    pub en_passant: (B, B),
    /// A bit for each kind that has been moved or placed.
    pub moved: u64,
    pub captures: i32,
    /// A bit for each set that goes with its pieces.
    pub following: u16,
    pub next_player: Option<u8>,
}

/// Why a step cannot be carried out.
pub enum Obstacle<B> {
    /// Pieces are to be stacked on this many squares.
    NotOneSquare(u32),
    CannotLie(KindId, Cell),
    OnAnEdge,
    Walled,
    InTheWay(Piece),
    /// These pieces, of which two stand for any more, cannot be lifted to those squares.
    NoRoom(SmallVec<[Piece; 2]>, B),
}

/// Where part of a stack goes.
#[derive(Clone, Copy)]
pub enum Destination<B> {
    Square { on: B, under: bool },
    Captured(Player),
    Removed,
}

pub struct Mutator<'a, B: Width> {
    pub engine: &'a Engine<B>,
    pub state: &'a mut State<B>,
    /// The turn's sets, by variable.
    pub sets: &'a mut [B],
    pub progress: &'a mut Progress<B>,
}

impl<B: Width> Mutator<'_, B> {
    /// Tells the sets that follow pieces that those on `from` have gone to `to`, or left the board.
    pub fn follow(&mut self, journeys: &[(B, B)]) {
        for var in crate::bits::Bits::cells(u64::from(self.progress.following)) {
            let gone = journeys.iter().filter(|(from, _)| from.meets(self.sets[var]));
            let (left, come) =
                gone.fold((B::EMPTY, B::EMPTY), |all, it| (all.0 | it.0, all.1 | it.1));
            self.sets[var] = self.sets[var] & !left | come;
        }
    }

    /// The same, for pieces that a step takes elsewhere with no choice. `self` goes with its piece.
    fn carry(&mut self, journeys: &[(B, B)]) {
        self.follow(journeys);
        if let Some(&(_, body)) = journeys.iter().find(|(from, _)| *from == self.sets[SELF]) {
            self.sets[SELF] = body;
        }
    }

    /// Moves a piece, with all that is beneath it or only `portion` pieces in all.
    pub fn travel(
        &mut self,
        (from, to): (&Piece, &Piece),
        portion: Option<usize>,
        (victims, captor): (B, Player),
        en_passant: B,
    ) {
        let (origin, body) = (self.engine.body_of(from), self.engine.body_of(to));
        let load = self.engine.lift(self.state, from, portion);
        self.capture(victims, captor);
        if !self.engine.rules.has_stacks && self.state.occupied().has(to.anchor) {
            let met = self.engine.piece_at(self.state, to.anchor);
            let its_load = self.engine.lift(self.state, &met, None);
            let displaced = Piece { anchor: from.anchor, unmoved: false, ..met };
            self.engine.put_down(self.state, &displaced, its_load);
            self.follow(&[(origin, body), (body, origin)]);
        } else {
            self.follow(&[(origin, body)]);
        }
        self.engine.put_down(self.state, to, load);
        (self.sets[SELF], self.sets[ORIGIN]) = (body, origin);
        self.progress.moved |= 1 << from.kind;
        self.progress.en_passant = (en_passant, body);
    }

    pub fn place(&mut self, piece: &Piece) {
        self.engine.stack(self.state, piece.anchor, &[*piece]);
        (self.sets[SELF], self.sets[ORIGIN]) = (self.engine.body_of(piece), B::EMPTY);
        self.progress.moved |= 1 << piece.kind;
    }

    /// `victims` holds only whole pieces.
    #[inline]
    pub fn capture(&mut self, victims: B, captor: Player) {
        if victims.any() {
            self.progress.captures += self.engine.capture(self.state, victims, captor);
            self.sets[CAPTURED] |= victims;
            self.follow(&[(victims, B::EMPTY)]);
        }
    }

    pub fn remove(&mut self, cells: B) {
        let removed = self.engine.whole(self.state, cells);
        self.engine.remove(self.state, removed);
        self.follow(&[(removed, B::EMPTY)]);
    }

    pub fn convert(&mut self, cells: B, owner: Player) {
        let (pieces, rules) = (self.engine.whole(self.state, cells), &self.engine.rules);
        for other in 0..=rules.neutral() {
            self.state.layers[Layers::owner(other)] &= !pieces;
        }
        if let Some(unmoved) = rules.layers.unmoved {
            self.state.layers[unmoved] &= !pieces;
        }
        self.state.layers[Layers::owner(owner)] |= pieces;
    }

    pub fn change(&mut self, cells: B, kind: KindId) {
        let (engine, state) = (self.engine, &mut *self.state);
        for anchor in engine.anchors(state, engine.whole(state, cells)).cells() {
            let old = Piece { unmoved: false, ..engine.piece_at(state, anchor) };
            // A named set may have come to hold other pieces than those that lowering checked.
            let fits = engine.rules.kinds[old.kind].forms == engine.rules.kinds[kind].forms;
            if fits && old.kind != kind {
                engine.clear(state, engine.body_of(&old));
                engine.add(state, &Piece { kind, ..old });
            } else {
                // It keeps the numbers that are on it.
                let load = engine.lift(state, &old, None);
                engine.put_down(state, &old, load);
            }
        }
    }

    pub fn fill(&mut self, cells: B, kind: KindId, owner: Player) {
        for anchor in (cells & !self.state.occupied()).cells() {
            if self.engine.body(kind, 0, anchor).any() {
                let piece = Piece { anchor, kind, owner, form: 0, unmoved: false };
                self.engine.add(self.state, &piece);
            }
        }
    }

    /// On each of `cells` a cell counter becomes `amount`, or with an operation is changed by it.
    pub fn count_on(
        &mut self,
        (counter, cells): (usize, B),
        operation: Option<Arithmetic>,
        amount: i32,
        fuel: &Fuel,
    ) {
        let (engine, declared) = (self.engine, &self.engine.rules.cell_counters[counter]);
        let (holders, most) = (engine.holders(self.state, counter, cells), declared.most);
        match operation {
            None if amount <= most => {
                return engine.set_counts(self.state, counter, holders, amount.max(0));
            }
            Some(Arithmetic::Add)
                if engine.add_counts(self.state, counter, holders, (amount, most)) =>
            {
                return;
            }
            _ => {}
        }
        for cell in holders.cells() {
            let old = engine.cell_count(self.state, counter, cell);
            let new = operation.map_or(amount, |operation| operation.of(old, amount));
            if new > declared.most {
                fuel.stop(Halt::Overflow(declared.span, declared.most));
            }
            engine.set_counts(self.state, counter, B::single(cell), new.clamp(0, declared.most));
        }
    }

    /// Lifts one piece onto one square, or onto the block of squares that it will cover.
    pub fn relocate(&mut self, cells: B, to: B) -> Result<(), Obstacle<B>> {
        let engine = self.engine;
        let pieces: SmallVec<[Piece; 2]> = engine.pieces(self.state, cells).take(2).collect();
        if let ([piece], Some(anchor)) = (&pieces[..], to.cells().next()) {
            let moved = Piece { anchor, unmoved: false, ..*piece };
            let (origin, body) = (engine.body_of(piece), engine.body_of(&moved));
            if to.within(body) && !body.meets(self.state.occupied() & !origin) {
                let load = engine.lift(self.state, piece, None);
                engine.put_down(self.state, &moved, load);
                self.carry(&[(origin, body)]);
                return Ok(());
            }
        }
        Err(Obstacle::NoRoom(pieces, to))
    }

    /// Takes up to `count` pieces from each of the stacks on `from`.
    pub fn restack(
        &mut self,
        from: B,
        (count, from_bottom): (usize, bool),
        destination: Destination<B>,
    ) -> Result<(), Obstacle<B>> {
        let (engine, mut taken) = (self.engine, super::stacks::Column::new());
        for cell in from.cells() {
            let mut column = engine.take_column(self.state, cell);
            let (count, height) = (count.min(column.len()), column.len());
            taken.extend(column.drain(if from_bottom { 0..count } else { height - count..height }));
            engine.stack(self.state, cell, &column);
            if column.is_empty() || count > 0 && !from_bottom {
                match destination {
                    Destination::Square { on, .. } => self.carry(&[(B::single(cell), on)]),
                    _ => self.follow(&[(B::single(cell), B::EMPTY)]),
                }
            }
        }
        match destination {
            _ if taken.is_empty() => {}
            Destination::Square { on, .. } if on.count() != 1 => {
                return Err(Obstacle::NotOneSquare(on.count()));
            }
            Destination::Square { on, under } => {
                let fits = |it: &&Piece| engine.body(it.kind, it.form, on.first()).any();
                if let Some(piece) = taken.iter().find(|piece| !fits(piece)) {
                    return Err(Obstacle::CannotLie(piece.kind, on.first()));
                }
                if under {
                    taken.extend(engine.take_column(self.state, on.first()));
                }
                engine.stack(self.state, on.first(), &taken);
            }
            Destination::Captured(captor) => {
                engine.send_away(self.state, &taken, captor);
                self.progress.captures += taken.len() as i32;
                self.sets[CAPTURED] |= from;
            }
            Destination::Removed => {}
        }
        Ok(())
    }

    /// Takes pieces one step, but for the [`fallers`](Engine::fallers), which are captured.
    pub fn shift(&mut self, cells: B, dir: Dir, (fallers, captor): (B, Player)) {
        let engine = self.engine;
        if engine.has_only_small_pieces() && self.progress.following == 0 {
            self.capture(fallers, captor);
            return self.shift_layers(cells & self.state.occupied(), dir);
        }
        let moves: SmallVec<[(Piece, Piece); 4]> = engine
            .pieces(self.state, cells)
            .filter_map(|piece| Some((piece, engine.pushed(&piece, dir)?)))
            .collect();
        self.capture(fallers, captor);
        let loads: SmallVec<[_; 4]> =
            moves.iter().map(|(from, _)| engine.lift(self.state, from, None)).collect();
        let mut journeys = SmallVec::<[(B, B); 4]>::new();
        for ((from, to), load) in moves.iter().zip(loads) {
            engine.put_down(self.state, to, load);
            self.progress.moved |= 1 << from.kind;
            journeys.push((engine.body_of(from), engine.body_of(to)));
        }
        self.carry(&journeys);
    }

    /// The same, where each piece is a bit in some layers and has a square to go to.
    fn shift_layers(&mut self, moving: B, dir: Dir) {
        let (rules, layers) = (&self.engine.rules, &mut self.state.layers);
        let journeys: SmallVec<[(Cell, Cell); 8]> =
            moving.cells().filter_map(|it| Some((it, rules.directions[dir].of(it)?))).collect();
        let step = |cells: B| {
            journeys.iter().fold(B::EMPTY, |all, &(from, to)| {
                all | if cells.has(from) { B::single(to) } else { B::EMPTY }
            })
        };
        for kind in 0..rules.kinds.len() {
            self.progress.moved |= u64::from(layers[rules.layers.kind(kind)].meets(moving)) << kind;
        }
        if let Some(unmoved) = rules.layers.unmoved {
            layers[unmoved] &= !moving;
        }
        for layer in layers[..rules.layers.count].iter_mut().filter(|layer| layer.meets(moving)) {
            *layer = *layer & !moving | step(*layer);
        }
        if self.sets[SELF].is_single() && self.sets[SELF].within(moving) {
            self.sets[SELF] = step(self.sets[SELF]);
        }
    }

    /// Gives the move to the next player, and forgets what no longer matters.
    pub fn end_turn(&mut self) {
        let (engine, mover, state) = (self.engine, self.state.mover(), &mut *self.state);
        engine.tick_clocks(state, self.progress.captures > 0, self.progress.moved);
        engine.hand_over(state, self.progress.next_player.map(Player::from));
        let (passed, victim) = self.progress.en_passant;
        let victim = if victim.within(state.owned_by(mover)) { victim } else { B::EMPTY };
        engine.settle_en_passant(state, passed, victim);
        engine.settle_unmoved(state);
        engine.remember(state, mover);
    }
}

impl<B: Width> Engine<B> {
    /// Each has one square and one form, and nothing beneath it.
    fn has_only_small_pieces(&self) -> bool {
        let rules = &self.rules;
        !rules.has_stacks && rules.are_all_small() && rules.layers.en_passant.is_none()
    }

    fn pushed(&self, piece: &Piece, dir: Dir) -> Option<Piece> {
        let anchor = self.rules.directions[dir].of(piece.anchor)?;
        Some(Piece { anchor, unmoved: false, ..*piece }).filter(|to| self.body_of(to).any())
    }

    /// Those of the pieces on `cells` that have no square to go to, if they are all taken one step.
    pub fn fallers(&self, state: &State<B>, cells: B, dir: Dir) -> Result<B, Obstacle<B>> {
        let (moving, mut fallers, mut covered) = (self.whole(state, cells), B::EMPTY, B::EMPTY);
        let is_small = self.has_only_small_pieces();
        for cell in moving.cells().filter(|_| is_small) {
            match self.rules.directions[dir].of(cell) {
                Some(to) => covered |= B::single(to),
                None => fallers |= B::single(cell),
            }
        }
        for piece in self.pieces(state, if is_small { B::EMPTY } else { moving }) {
            if self.rules.kinds[piece.kind].is_on_edges {
                return Err(Obstacle::OnAnEdge);
            }
            match self.pushed(&piece, dir) {
                Some(to) => covered |= self.body_of(&to),
                None => fallers |= self.body_of(&piece),
            }
        }
        if self.rules.directions[dir].walled(state.occupied()).meets(moving) {
            return Err(Obstacle::Walled);
        }
        let met = self.pieces(state, covered & state.occupied() & !moving).next();
        met.map_or(Ok(fallers), |other| Err(Obstacle::InTheWay(other)))
    }
}
