//! Offers the moves of one kind of piece, by the quickest method that has them all.

use super::attack_table::{AttackTable, Ground};
use super::batch::{Batch, flag};
use super::frame::Frame;
use super::generator::{Extra, Generator, Method};
use super::machine::Machine;
use super::offers::Offers;
use crate::bits::Cell;
use crate::engine::compiler::{Conditions, Index, Mask, Movement, Mover};
use crate::engine::{State, Width};
use crate::rules::pattern::MovePattern;

impl<B: Width> Machine<'_, B> {
    #[inline(always)]
    pub(super) fn travels(
        &self,
        frame: &mut Frame<B>,
        index: Index,
        pieces: B,
        offers: &mut Offers<B>,
    ) {
        let generator = self.exe.generator(self.engine, index);
        match generator.method {
            Method::Shifts => generator.offer_all_shifts(&frame.state, pieces, offers),
            Method::Tables => generator.offer_all_tables(&frame.state, pieces, offers),
            Method::BigTables => self.big_travels(&frame.state, index, pieces, offers),
            Method::General => self.general_travels(frame, index, pieces, offers),
        }
    }

    #[inline(never)]
    fn big_travels(&self, state: &State<B>, index: Index, pieces: B, offers: &mut Offers<B>) {
        let (mover, generator) =
            (&self.code().movers[index as usize], self.exe.generator(self.engine, index));
        let ground = generator.ground(state);
        for from in (self.anchors(state, mover, pieces) & generator.starts).cells() {
            let ground = generator.without(&ground, self.engine.body(mover.kind, 0, from));
            offers.push(generator.usual.starting(from), generator.landings(from, &ground));
        }
        offers.has_big_moves = true;
        offers.classify(generator.class, generator.family);
    }

    /// Of the mover's pieces that have a square among `pieces`.
    #[inline(always)]
    fn anchors(&self, state: &State<B>, mover: &Mover, pieces: B) -> B {
        let engine = self.engine;
        let every = engine.of_kind(state, mover.kind) & state.owned_by(mover.owner);
        engine.anchors(state, if pieces == every { pieces } else { engine.whole(state, pieces) })
    }

    #[inline(never)]
    fn general_travels(
        &self,
        frame: &mut Frame<B>,
        index: Index,
        mut pieces: B,
        offers: &mut Offers<B>,
    ) {
        let generator = self.exe.generator(self.engine, index);
        let (ground, first, total) = (generator.ground(&frame.state), offers.len(), offers.total());
        let occupied = ground.occupied;
        if generator.is_plain && !pieces.meets(self.singled_out(frame, index, pieces, &ground)) {
            pieces &= generator.starts;
            generator.offer_tabled(pieces, &ground, offers);
        } else {
            pieces = self.unusual_travels(frame, index, pieces, ground, offers);
        }
        if offers.total() == total {
            return offers.truncate(first);
        }
        if let Some([from, to, on_capture]) = generator.unusual {
            let to = to | on_capture & occupied;
            let is_unusual =
                |batch: &Batch<B>| batch.targets.meets(to) || batch.tag.is(flag::EXACT);
            if pieces.meets(from) || offers.batches[first..].iter().any(is_unusual) {
                self.divide(frame, generator, first, offers);
            }
        }
        offers.classify(generator.class, generator.family);
    }

    /// Where a piece might have more moves than `tables` give it.
    #[inline(always)]
    fn singled_out(&self, frame: &Frame<B>, index: Index, pieces: B, ground: &Ground<B>) -> B {
        let (mover, generator) =
            (&self.code().movers[index as usize], self.exe.generator(self.engine, index));
        let mut squares = self.takers(&frame.state, generator);
        for (movement, extra) in &generator.extras {
            squares |= match (extra, &mover.movements[*movement]) {
                (Extra::Jumps(jumps), _) => jumps.able(ground),
                (_, Movement { conditions: Some(Conditions { routine: None, to, .. }), .. })
                    if frame.sets[usize::from(*to)].is_empty() =>
                {
                    B::EMPTY
                }
                (Extra::Tables(tables), movement)
                    if movement.rule.manner.is_none() && pieces.is_single() =>
                {
                    let ground = Ground { occupied: ground.occupied & !pieces, ..*ground };
                    let can_move =
                        tables.iter().any(|it| it.landings(pieces.first(), &ground).any());
                    if can_move { pieces } else { B::EMPTY }
                }
                (_, movement) => B::narrow(&movement.from),
            };
        }
        squares
    }

    /// From where a piece might capture en passant.
    #[inline(always)]
    fn takers(&self, state: &State<B>, generator: &Generator<B>) -> B {
        let mut takers = B::EMPTY;
        if let (false, Some(layer)) =
            (generator.takers.is_empty(), self.engine.rules.layers.en_passant)
        {
            for square in state.layers[layer].cells() {
                takers |= generator.takers[square];
            }
        }
        takers
    }

    /// Returns the anchors of the pieces.
    #[inline(never)]
    fn unusual_travels(
        &self,
        frame: &mut Frame<B>,
        index: Index,
        pieces: B,
        ground: Ground<B>,
        offers: &mut Offers<B>,
    ) -> B {
        let (engine, ground) = (self.engine, &ground);
        let (mover, generator) =
            (&self.code().movers[index as usize], self.exe.generator(self.engine, index));
        let mut all = self.anchors(&frame.state, mover, pieces) & generator.starts;
        offers.has_big_moves |= engine.rules.kinds[mover.kind].is_big();
        if mover.portion.is_some() {
            for from in all.cells() {
                let height = engine.height(&frame.state, from) as i32;
                if self.portion(frame, mover, from).is_some_and(|it| !(1..=height).contains(&it)) {
                    all.take_out(from);
                }
            }
        }
        let takers = all & self.takers(&frame.state, generator);
        for from in takers.cells() {
            self.walk_piece(frame, (mover, generator), from, offers);
        }
        let mut singled_out = all & !takers;
        if engine.rules.is_small(mover.kind) {
            singled_out &= self.singled_out(frame, index, pieces, ground);
            generator.offer_tabled(all & !takers & !singled_out, ground, offers);
        }
        for from in singled_out.cells() {
            let first = offers.len();
            if self.look_up(frame, (mover, generator), from, ground, offers).is_none() {
                offers.truncate(first);
                self.walk_piece(frame, (mover, generator), from, offers);
            }
        }
        all
    }

    /// Offers the moves of one piece, unless only the walker can tell them apart.
    #[inline(always)]
    fn look_up(
        &self,
        frame: &mut Frame<B>,
        (mover, generator): (&Mover, &Generator<B>),
        from: Cell,
        ground: &Ground<B>,
        offers: &mut Offers<B>,
    ) -> Option<()> {
        if self.engine.rules.kinds[mover.kind].forms.len() > 1 {
            return None;
        }
        let (engine, tag, first) = (self.engine, generator.usual.starting(from), offers.len());
        let body = engine.body(mover.kind, 0, from);
        let ground = &generator.without(ground, body);
        let (mut targets, mut stacked) = (generator.landings(from, ground), B::EMPTY);
        let is_blocked = |tables: &[AttackTable<B>]| {
            tables.iter().all(|it| it.landings(from, ground).is_empty())
        };
        for (movement, extra) in &generator.extras {
            let movement = &mover.movements[*movement];
            let tables = match extra {
                Extra::Walk(Some(first_captures)) if is_blocked(first_captures) => continue,
                Extra::Walk(_) => return None,
                Extra::Jumps(jumps) => {
                    let mut found = |to: Cell, victims: B| {
                        let is_same = |it: &Batch<B>| it.victims == victims && it.targets.has(to);
                        if !offers.batches[first..].iter().any(is_same) {
                            offers.push_with(tag.with(flag::EXACT), B::single(to), victims);
                        }
                    };
                    targets |= jumps.ends(from, ground, &mut found)?;
                    continue;
                }
                // Its conditions may cost much more than its tables.
                Extra::Tables(tables) if movement.rule.manner.is_none() && is_blocked(tables) => {
                    continue;
                }
                Extra::Tables(tables) => Some(tables),
                Extra::Lift => None,
            };
            let Some((opening, manner)) = self.opening(frame, mover.piece, movement, body) else {
                continue;
            };
            let landings = |ground: &Ground<B>| match tables {
                Some(tables) => {
                    tables.iter().fold(B::EMPTY, |all, it| all | it.landings(from, ground))
                }
                None if *movement.rule.pattern == MovePattern::Anywhere => ground.free & !body,
                None => (ground.free | ground.prey) & !body,
            };
            let Some(manner) = manner else {
                targets |= self.fitting(mover, landings(ground), opening);
                continue;
            };
            let (others, occupied) = (ground.occupied, ground.occupied & !manner.through);
            let prey = manner.capturing.map(|it| engine.whole(&frame.state, it) & others);
            let ground = Ground { occupied, prey: prey.unwrap_or(ground.prey), ..*ground };
            targets |= landings(&ground) & opening;
            if manner.onto.any()
                && !generator.only_captures
                && *movement.rule.pattern != MovePattern::Anywhere
            {
                let free = manner.onto & others;
                stacked |= landings(&Ground { free, prey: B::EMPTY, ..ground }) & opening;
            }
        }
        let exact = offers.len() - first + usize::from(stacked.any());
        offers.push(tag.with(flag::EXACT), stacked);
        offers.push(tag, targets);
        if generator.has_twins || generator.minds_victims && exact > 0 && offers.len() > first + 1 {
            offers.suspects |= generator.class;
        }
        Some(())
    }

    /// Those of `anchors` on which the piece lies wholly within `opening`.
    #[inline(always)]
    fn fitting(&self, mover: &Mover, anchors: B, opening: B) -> B {
        if self.engine.rules.is_small(mover.kind) {
            return anchors & opening;
        }
        B::of(anchors.cells().filter(|&to| self.engine.body(mover.kind, 0, to).within(opening)))
    }

    /// How many pieces a move from `from` carries, if that is not simply all.
    pub(super) fn portion(&self, frame: &mut Frame<B>, mover: &Mover, from: Cell) -> Option<i32> {
        let (value, _) = mover.portion?;
        frame.sets[usize::from(mover.piece)] = self.engine.whole(&frame.state, B::single(from));
        Some(self.value(frame, value))
    }

    /// Gives each of the moves from the batch `first` on the outcomes that it has.
    #[inline(never)]
    fn divide(
        &self,
        frame: &Frame<B>,
        generator: &Generator<B>,
        first: usize,
        offers: &mut Offers<B>,
    ) {
        let squares = |mask: &Mask<B>| mask.fixed & frame.sets[usize::from(mask.varying)];
        for place in first..offers.len() {
            let batch = offers.batches[place];
            let captures = self.capturing(&frame.state, &batch);
            for (index, split) in generator.splits.iter().enumerate() {
                let mut targets = batch.starting_in(squares(&split.from)) & squares(&split.to);
                targets &=
                    split.captures.map_or(targets, |it| if it { captures } else { !captures });
                if index > 0 {
                    offers.push_with(batch.tag.under(split.tag), targets, batch.victims);
                } else if targets != batch.targets {
                    offers.revise(place)[0].targets = targets;
                }
            }
        }
    }

    /// The targets of those of a batch's moves that capture.
    #[inline(always)]
    pub fn capturing(&self, state: &State<B>, batch: &Batch<B>) -> B {
        if batch.tag.is(flag::EXACT | flag::PASSING) {
            let captures = batch.tag.is(flag::EXACT) && batch.victims.any();
            if captures { batch.targets } else { B::EMPTY }
        } else if self.template(batch.tag.template()).is_big {
            let captures = |&to: &Cell| self.victims(state, batch.step(to)).any();
            B::of(batch.targets.cells().filter(captures))
        } else {
            batch.targets & state.occupied()
        }
    }
}
