//! Follows a piece's ways with the walker, where tables cannot hold them or a move is to be described.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::batch::flag;
use super::frame::Frame;
use super::generator::Generator;
use super::machine::Machine;
use super::offers::Offers;
use crate::bits::Cell;
use crate::engine::Width;
use crate::engine::chain::Routes;
use crate::engine::compiler::{Movement, Mover, Set};
use crate::engine::walker::{Landing, Manner, Walker};

/// One end of one way of moving.
pub struct Journey<'a, B> {
    pub landing: Landing<B>,
    pub movement: &'a Movement,
    /// For a chain: all its routes, and the place of this one's end among them.
    pub chain: Option<(&'a Routes<B>, usize)>,
}

impl<B: Width> Journey<'_, B> {
    pub fn via(&self) -> Vec<Cell> {
        self.chain.map_or_else(Vec::new, |(routes, end)| routes.via(end))
    }
}

impl<B: Width> Machine<'_, B> {
    /// The squares that `body` may land on by `movement`, and its manner, if it may go that way at all.
    /// Its routine finds it in the register `piece`.
    #[inline(always)]
    pub(super) fn opening(
        &self,
        frame: &mut Frame<B>,
        piece: Set,
        movement: &Movement,
        body: B,
    ) -> Option<(B, Option<Manner<B>>)> {
        let to = body.meets(B::narrow(&movement.from)).then(|| B::narrow(&movement.to))?;
        let Some(conditions) = movement.conditions else { return Some((to, None)) };
        if let Some(routine) = conditions.routine {
            frame.sets[usize::from(piece)] = body;
            self.holds(frame, routine).then_some(())?;
        }
        let set = |register: Set| frame.sets[usize::from(register)];
        let manner = conditions.manner.map(|[through, capturing, jumping, onto]| Manner {
            through: through.map_or(B::EMPTY, set),
            capturing: capturing.map(set),
            jumping: jumping.map_or(!B::EMPTY, set),
            onto: onto.map_or(B::EMPTY, set),
        });
        Some((to & set(conditions.to), manner)).filter(|(opening, _)| opening.any())
    }

    /// Reports each end of each of a piece's ways in order, perhaps more than once.
    pub(super) fn journeys(
        &self,
        frame: &mut Frame<B>,
        mover: &Mover,
        from: Cell,
        found: &mut dyn FnMut(Journey<B>),
    ) {
        let (engine, piece) = (self.engine, self.engine.piece_at(&frame.state, from));
        let body = engine.body_of(&piece);
        for movement in &mover.movements {
            let Some((opening, manner)) = self.opening(frame, mover.piece, movement, body) else {
                continue;
            };
            let frame = &*frame;
            let mut walker = Walker::new(engine, &frame.state, self.fuel, piece, mover.side);
            (walker.opening, walker.manner) = (opening, manner);
            let Some(chain) = movement.rule.chain else {
                walker.pattern(&movement.rule.pattern, walker.start(), &mut |landing| {
                    if landing.body.within(opening) {
                        found(Journey { landing, movement, chain: None });
                    }
                });
                continue;
            };
            let guarded = self.guarded(&frame.state);
            let is_protected = |victims: B| {
                self.with_copy(frame, |it| self.protected(it.root(), victims, mover.side, body))
                    .any()
            };
            let allowed = |to: &Landing<B>| {
                to.body.within(opening) && !(to.victims.meets(guarded) && is_protected(to.victims))
            };
            let routes = Routes::find(&walker, &movement.rule, chain, &allowed);
            // Of all moves, only a chain can use up the work by itself.
            if self.fuel.check(engine.rules.kinds[mover.kind].span).is_err() {
                return;
            }
            for &end in &routes.ends {
                found(Journey {
                    landing: routes.landing(end),
                    movement,
                    chain: Some((&routes, end)),
                });
            }
        }
    }

    /// Offers the moves of one piece.
    #[inline(never)]
    pub(super) fn walk_piece(
        &self,
        frame: &mut Frame<B>,
        (mover, generator): (&Mover, &Generator<B>),
        from: Cell,
        offers: &mut Offers<B>,
    ) {
        let (engine, tag) = (self.engine, generator.usual.starting(from));
        let others = frame.state.occupied() & !engine.whole(&frame.state, B::single(from));
        let mut landings = SmallVec::<[_; 16]>::new();
        self.journeys(frame, mover, from, &mut |Journey { landing, .. }| {
            landings.extend((landing.victims.any() || !generator.only_captures).then_some(landing))
        });
        let (mut ordinary, mut distinct) = (SmallVec::<[B; 4]>::new(), FxHashSet::default());
        for Landing { anchor, form, body, victims, ep_squares, .. } in landings {
            let is_passing = engine.rules.layers.en_passant.is_some()
                && generator.passes.is_empty()
                && ep_squares.any()
                && victims.is_empty();
            let is_usual = victims == engine.whole(&frame.state, body & others);
            if is_usual && !is_passing {
                ordinary.resize(ordinary.len().max(form + 1), B::EMPTY);
                ordinary[form] |= B::single(anchor);
                continue;
            }
            // Moves that read alike are numbered in the order of the rules.
            if let Some(earlier) = ordinary.get_mut(form).filter(|it| is_passing && it.has(anchor))
            {
                earlier.take_out(anchor);
                offers.push(tag.in_form(form), B::single(anchor));
            }
            let (flags, set) =
                if is_passing { (flag::PASSING, ep_squares) } else { (flag::EXACT, victims) };
            if distinct.insert((anchor, form, flags, set)) {
                offers.push_with(tag.in_form(form).with(flags), B::single(anchor), set);
                offers.suspects |=
                    if generator.minds_victims || is_passing { generator.class } else { 0 };
            }
        }
        offers.suspects |= if generator.has_twins { generator.class } else { 0 };
        for (form, targets) in ordinary.into_iter().enumerate() {
            offers.push(tag.in_form(form), targets);
        }
    }
}
