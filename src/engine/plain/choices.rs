//! The steps of a turn in which a player picks a piece or a square.

use std::sync::Arc;

use super::eval::Eval;
use super::event::{Cause, Event};
use super::frame::Frame;
use super::machine::{Goal, Machine};
use crate::bits::{Bits, Cell, CellSet};
use crate::decision::{Jump, Part};
use crate::engine::Width;
use crate::engine::chain::Routes;
use crate::engine::program::{Chooser, Op, Program};
use crate::engine::walker::{Landing, Walker};
use crate::equipment::KindId;
use crate::equipment::arrangement::Piece;
use crate::rules::core::{Number, Player, Slot, Travel, Unit};

/// The work counted for a square that is not offered, which may have to be kept.
const UNOFFERED_WORK: usize = 50;

/// One way to make a choice, before it is made.
pub enum Choice<B> {
    Travel(Journey<B>),
    Place(Piece),
    /// A square, or a piece by its anchor, with all of its squares.
    Pick(Cell, B),
}

pub struct Journey<B> {
    pub from: Piece,
    pub to: Piece,
    pub victims: B,
    /// Where it may then be taken en passant.
    en_passant: B,
    /// Which of the step's move rules it follows, and which path of that it took last.
    pub path: (usize, usize),
    /// For a chain: the landings on the way, and every jump that the piece could make.
    pub via: Vec<Cell>,
    jumps: Option<Arc<[Jump]>>,
    /// A victim that may not be taken, and why, if it is offered only to say so.
    pub doomed: Option<(Piece, Arc<str>)>,
}

/// Is given each choice in turn, and returns whether it wants more.
type Offer<'a, B> = &'a mut dyn FnMut(Choice<B>) -> bool;

impl<B: Width> Machine<'_, B> {
    /// It may go on offering for a little while after it is told to stop.
    pub(super) fn each_choice(&self, frame: &Frame<B>, chooser: &Chooser, offer: Offer<B>) {
        let (engine, state) = (self.engine, &frame.state);
        match chooser {
            Chooser::Travel(travel) => {
                self.fuel.working_out(travel.span, || self.journeys(frame, travel, offer))
            }
            Chooser::Place(place) => {
                let eval = self.eval(frame);
                let onto = place.onto.as_ref().map_or(B::EMPTY, |onto| eval.cells(onto));
                let room = eval.cells(&place.on) & (!state.occupied() | onto);
                self.places(frame, (place.kind, place.owner), room, place.hand, offer)
            }
            Chooser::Setup => {
                let (Some(placement), mover) = (engine.placement(state), state.mover()) else {
                    return;
                };
                let waiting = engine.rules.players[mover].waiting;
                self.places(
                    frame,
                    (placement.kind, mover),
                    B::narrow(&placement.squares) & !state.occupied(),
                    waiting,
                    offer,
                )
            }
            Chooser::Pick(choose) => {
                let eval = self.eval(frame);
                let mut parts = eval.units(eval.cells(&choose.from), !B::EMPTY, &choose.unit);
                parts.all(|(cell, squares)| offer(Choice::Pick(cell, squares)));
            }
        }
    }

    /// How many pieces a move of `piece` carries, if that is not simply all.
    fn portion(&self, frame: &Frame<B>, travel: &Travel, piece: &Piece) -> Option<i32> {
        let count = travel.portion.as_ref()?;
        let vars = frame.vars.with_self(self.engine.body_of(piece));
        Some(Eval { vars: &vars, ..self.eval(frame) }.number(count))
    }

    fn journeys(&self, frame: &Frame<B>, travel: &Travel, offer: Offer<B>) {
        let (engine, state, eval) = (self.engine, &frame.state, self.eval(frame));
        for from in engine.pieces(state, eval.movers(travel)) {
            let can_carry = |count| (1..=engine.height(state, from.anchor) as i32).contains(&count);
            if !self.portion(frame, travel, &from).is_none_or(can_carry) {
                continue;
            }
            let by = engine.body_of(&from);
            let mut walker = Walker::new(engine, state, self.fuel, from, travel.side);
            for (index, move_rule) in travel.move_rules.iter().enumerate() {
                let Some(opening) = eval.prepare(&mut walker, move_rule) else {
                    continue;
                };
                let journey = |landing: Landing<B>| Journey {
                    from,
                    to: Piece {
                        anchor: landing.anchor,
                        form: landing.form,
                        unmoved: false,
                        ..from
                    },
                    victims: landing.victims,
                    en_passant: landing.ep_squares,
                    path: (index, landing.path),
                    via: Vec::new(),
                    jumps: None,
                    doomed: None,
                };
                let Some(chain) = move_rule.chain else {
                    walker.pattern(&move_rule.pattern, walker.start(), &mut |landing| {
                        if walker.has_enough.get() || !landing.body.within(opening) {
                            return;
                        }
                        let doomed = match eval.protected(landing.victims, travel.side, by) {
                            None => None,
                            Some(_) if self.goal != Goal::Explain => return,
                            Some((victim, test)) => {
                                Some((victim, eval.why_protected(&victim, test, by).into()))
                            }
                        };
                        walker
                            .has_enough
                            .set(!offer(Choice::Travel(Journey { doomed, ..journey(landing) })));
                    });
                    continue;
                };
                let allowed = |to: &Landing<B>| {
                    to.body.within(opening) && eval.protected(to.victims, travel.side, by).is_none()
                };
                let routes = Routes::find(&walker, move_rule, chain, &allowed);
                let describes = self.goal.describes();
                let jumps: Option<Arc<[_]>> = describes.then(|| routes.jumps().collect());
                let wants_more = !walker.has_enough.get()
                    && routes.ends.iter().all(|&end| {
                        let via = if describes { routes.via(end) } else { Vec::new() };
                        offer(Choice::Travel(Journey {
                            via,
                            jumps: jumps.clone(),
                            ..journey(routes.landing(end))
                        }))
                    });
                walker.has_enough.set(!wants_more);
            }
            // Of all moves, only a chain can use up the work by itself.
            let chains = travel.move_rules.iter().any(|move_rule| move_rule.chain.is_some());
            if chains && self.fuel.check(engine.rules.kinds[travel.kind].span).is_err()
                || walker.has_enough.get()
            {
                return;
            }
        }
    }

    fn places(
        &self,
        frame: &Frame<B>,
        (kind, owner): (KindId, Player),
        room: B,
        hand: Option<Slot>,
        offer: Offer<B>,
    ) {
        let has_one = hand.is_none_or(|slot| frame.state.counters[slot] > 0);
        let free = if has_one { room } else { B::EMPTY };
        let declared = &self.engine.rules.kinds[kind];
        let pieces = (0..declared.forms.len()).flat_map(|form| {
            free.cells().map(move |anchor| Piece { anchor, kind, owner, form, unmoved: false })
        });
        let fits = |piece: &Piece| {
            !declared.is_big() && !self.engine.rules.board.has_edges()
                || Some(self.engine.body_of(piece))
                    .is_some_and(|body| body.any() && body.within(free))
        };
        pieces.filter(fits).all(|piece| offer(Choice::Place(piece)));
    }

    /// The frame after one of the choices that `frame` is waiting at.
    pub(super) fn make(&self, frame: &Frame<B>, choice: &Choice<B>) -> Option<Box<Frame<B>>> {
        let (engine, Op::Choose(chooser, then)) = (self.engine, &self.program[frame.next]) else {
            return None;
        };
        let mut next = self.fork(frame, *then)?;
        // How many pieces are carried, where the player may have had a say in that.
        let mut carried = None;
        let identity = match *choice {
            Choice::Travel(Journey { from, to, victims, en_passant, path, ref doomed, .. }) => {
                let Chooser::Travel(travel) = chooser else { return None };
                let line = travel.move_rules[path.0].span;
                self.record(&mut next, || {
                    Event::Travel(self.part(frame, choice), line, travel.side)
                });
                if let Some((victim, reason)) = doomed {
                    let cause = Cause::Protected(*victim, engine.body_of(&from), travel.side);
                    self.record(&mut next, || Event::Refusal(cause));
                    (next.doomed, next.next) = (Some(Arc::clone(reason)), Program::END);
                }
                let count = self.portion(frame, travel, &from);
                let is_fixed = matches!(travel.portion, Some(Number::Const(_)));
                carried =
                    count.filter(|_| !is_fixed && engine.height(&frame.state, from.anchor) > 1);
                let portion = count.map(|count| count as usize);
                next.mutator(engine).travel(
                    (&from, &to),
                    portion,
                    (victims, travel.side),
                    en_passant,
                );
                [1 + from.anchor, to.anchor, to.form]
            }
            Choice::Place(piece) => {
                next.mutator(engine).place(&piece);
                match chooser {
                    Chooser::Place(place) => {
                        place.hand.into_iter().for_each(|slot| next.state.counters[slot] -= 1)
                    }
                    _ => engine.finish_placing(&mut next.state),
                }
                [1000 + piece.kind, piece.anchor, piece.form]
            }
            Choice::Pick(cell, squares) => {
                if let Chooser::Pick(choose) = chooser {
                    next.vars.sets[choose.var] = squares;
                }
                [2000, cell, 0]
            }
        };
        match self.goal {
            Goal::Decide => (next.shown, next.prompt) = (None, None),
            Goal::Explain | Goal::Narrate => next.parts.push(self.part(frame, choice)),
            _ => Self::sign(&mut next, identity),
        }
        if let Some(count) = carried {
            self.say_number(&mut next, count);
        }
        Some(next)
    }

    /// What a move's text says of one of the choices that `frame` is waiting at.
    pub(super) fn part(&self, frame: &Frame<B>, choice: &Choice<B>) -> Part {
        match choice {
            Choice::Place(piece) => Part::Place(*piece),
            Choice::Pick(cell, squares) => Part::Pick(*cell, squares.widen()),
            Choice::Travel(journey) => {
                let term = match &self.program[frame.next] {
                    Op::Choose(Chooser::Travel(travel), _) => {
                        let pattern = &travel.move_rules[journey.path.0].pattern;
                        let path = pattern.paths().get(journey.path.1);
                        path.map(|path| Arc::clone(&path.origin)).or_else(|| pattern.terms().pop())
                    }
                    _ => None,
                };
                Part::Travel {
                    from: journey.from,
                    to: journey.to,
                    via: journey.via.clone(),
                    victims: journey.victims.widen(),
                    term,
                    jumps: journey.jumps.clone(),
                }
            }
        }
    }

    /// Says why a step does not offer the squares that the guide asks about.
    pub(super) fn note_unoffered(&mut self, frame: &Frame<B>, chooser: &Chooser) {
        let (engine, eval) = (self.engine, self.eval(frame));
        let mut parts = Vec::new();
        let reason = match chooser {
            Chooser::Place(place) => {
                let Some(limits) = &place.limits else { return };
                let (kind, on) = (place.kind, eval.cells(&place.on));
                let free = engine.board & !frame.state.occupied();
                self.places(frame, (kind, place.owner), free, place.hand, &mut |choice| {
                    let is_on = |piece| engine.body_of(piece).within(on);
                    if matches!(&choice, Choice::Place(piece) if !is_on(piece)) {
                        parts.push(self.part(frame, &choice));
                    }
                    true
                });
                format!("the {} can go only on {limits}", engine.rules.kinds[kind].name)
            }
            // Each of a family of zones is a step of its own.
            Chooser::Pick(choose) if !matches!(choose.unit, Unit::All(_)) => {
                let others = engine.board & !eval.cells(&choose.from);
                parts.extend(others.cells().map(|it| Part::Pick(it, CellSet::single(it))));
                format!("you cannot {} there", choose.words)
            }
            Chooser::Pick(_) | Chooser::Travel(_) | Chooser::Setup => return,
        };
        for part in parts.into_iter().take_while(|_| self.fuel.spend(UNOFFERED_WORK)) {
            let turn = [&frame.parts[..], &[part]].concat();
            if frame.doomed.is_none() && (self.guide)(&turn) {
                self.refusals.unoffered.push((turn, reason.clone()));
            }
        }
    }
}

impl<B: Width> Eval<'_, B> {
    pub(super) fn movers(&self, travel: &Travel) -> B {
        let kind = self.engine.of_kind(self.state, travel.kind);
        self.among(&travel.among, kind & self.state.owned_by(travel.owner))
    }

    /// Why a step offers nothing.
    pub(super) fn why_no_choice(&self, chooser: &Chooser) -> String {
        match chooser {
            Chooser::Travel(travel) => self.why_immobile(travel, self.movers(travel)),
            Chooser::Place(place) => {
                let name = &self.engine.rules.kinds[place.kind].name;
                match place.hand {
                    Some(slot) if self.state.counters[slot] <= 0 => format!("no {name} is in hand"),
                    _ => format!("none of the squares where the {name} may go has room for it"),
                }
            }
            Chooser::Pick(_) | Chooser::Setup => "there is nothing to choose from".into(),
        }
    }
}
