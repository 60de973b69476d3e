//! The steps of a turn in which a player picks a piece or a square.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Part;
use super::chain::Routes;
use super::eval::Eval;
use super::machine::{Frame, Goal, Machine};
use super::walker::{Landing, Walker};
use crate::diagnostic::Span;
use crate::engine::Width;
use crate::rules::arrangement::Piece;
use crate::rules::core::{Cells, MoveRule, ORIGIN, Place, Player, SELF, Travel, Var};
use crate::rules::piece::KindId;

impl<'r, B: Width> Machine<'r, B> {
    pub(super) fn travel(&mut self, frame: &Frame<'r, B>, travel: &'r Travel) {
        let (engine, state) = (self.engine, &frame.state);
        let eval = Eval::new(engine, state, &frame.vars, self.fuel);
        let movers = engine.of_kind(state, travel.kind) & state.owned_by(travel.owner);
        let (movers, before) = (eval.among(&travel.among, movers), self.pending.len());
        for piece in engine.pieces(state, movers) {
            let walker = Walker::new(engine, state, self.fuel, piece, travel.side);
            for move_rule in &travel.move_rules {
                let Some(opening) = eval.opening(move_rule, engine.body_of(&piece)) else {
                    continue;
                };
                let Some(chain) = move_rule.chain else {
                    walker.pattern(&move_rule.pattern, walker.start(), &mut |landing| {
                        let protected = landing
                            .body
                            .within(opening)
                            .then(|| eval.protected(landing.victims, travel.side));
                        match protected {
                            Some(None) => {
                                self.land(frame, (travel, move_rule), piece, landing, None)
                            }
                            Some(Some((victim, test))) if self.goal == Goal::Explain => {
                                let doomed = Some(eval.why_protected(&victim, test).into());
                                self.land(
                                    &Frame { doomed, todo: SmallVec::new(), ..frame.clone() },
                                    (travel, move_rule),
                                    piece,
                                    landing,
                                    None,
                                );
                            }
                            _ => {}
                        }
                    });
                    continue;
                };
                let allowed = |to: &Landing<B>| {
                    to.body.within(opening) && eval.protected(to.victims, travel.side).is_none()
                };
                let routes = Routes::find(&walker, move_rule, chain, &allowed);
                let jumps: Option<Arc<[_]>> = matches!(self.goal, Goal::Record | Goal::Explain)
                    .then(|| routes.jumps().collect());
                for &end in &routes.ends {
                    self.land(
                        frame,
                        (travel, move_rule),
                        piece,
                        routes.landing(end),
                        jumps.clone().map(|jumps| (routes.via(end), jumps)),
                    );
                }
            }
            // Of all moves, only a chain can use up the work by itself.
            let chains = travel.move_rules.iter().any(|move_rule| move_rule.chain.is_some());
            if chains && self.fuel.check(engine.rules.kinds[travel.kind].span).is_err() {
                return;
            }
        }
        if self.pending.len() == before {
            self.dead_end(frame, travel.span, || eval.why_immobile(travel, movers));
        }
    }

    fn land(
        &mut self,
        frame: &Frame<'r, B>,
        (travel, move_rule): (&Travel, &MoveRule),
        from: Piece,
        landing: Landing<B>,
        route: Option<(Vec<usize>, Arc<[super::Jump]>)>,
    ) {
        let Some(mut next) = self.fork(frame) else { return };
        let to = Piece { anchor: landing.anchor, form: landing.form, unmoved: false, ..from };
        let origin = self.engine.body_of(&from);
        self.capture(&mut next, landing.victims, travel.side);
        self.engine.remove(&mut next.state, origin);
        self.engine.add(&mut next.state, &to);
        (next.vars.sets[SELF], next.vars.sets[ORIGIN]) = (landing.body, origin);
        next.moved |= 1 << from.kind;
        next.ep_squares = (landing.ep_squares, landing.body);
        self.note(&mut next, [1 + from.anchor, to.anchor, to.form], || {
            let (via, jumps) = route.unzip();
            Part::Travel {
                from,
                to,
                via: via.unwrap_or_default(),
                victims: landing.victims.widen(),
                term: move_rule
                    .pattern
                    .paths()
                    .get(landing.path)
                    .map(|path| Arc::clone(&path.origin)),
                jumps,
            }
        });
        self.pending.push(next);
    }

    pub(super) fn place_step(&mut self, frame: &Frame<'r, B>, place: &Place) {
        let on = self.eval(frame).cells(&place.on);
        let placed = self.place(frame, place.kind, place.owner, on, place.hand);
        if placed.is_empty() {
            let name = &self.engine.rules.kinds[place.kind].name;
            self.dead_end(frame, place.span, || match place.hand {
                Some(slot) if frame.state.counters[slot] <= 0 => format!("no {name} is in hand"),
                _ => format!("none of the squares where the {name} may go has room for it"),
            });
        }
        self.pending.extend(placed);
    }

    fn place(
        &self,
        frame: &Frame<'r, B>,
        kind: KindId,
        owner: Player,
        on: B,
        hand: Option<usize>,
    ) -> Vec<Frame<'r, B>> {
        let free = if hand.is_some_and(|slot| frame.state.counters[slot] <= 0) {
            B::EMPTY
        } else {
            on & !frame.state.occupied()
        };
        let forms = 0..self.engine.rules.kinds[kind].forms.len();
        let pieces = forms.flat_map(|form| {
            free.cells().map(move |anchor| Piece { anchor, kind, owner, form, unmoved: false })
        });
        let fitting = pieces
            .map(|piece| (piece, self.engine.body_of(&piece)))
            .filter(|(_, body)| body.any() && body.within(free));
        fitting
            .map_while(|(piece, body)| {
                let mut next = self.fork(frame)?;
                self.engine.add(&mut next.state, &piece);
                hand.into_iter().for_each(|slot| next.state.counters[slot] -= 1);
                (next.vars.sets[SELF], next.vars.sets[ORIGIN]) = (body, B::EMPTY);
                next.moved |= 1 << kind;
                self.note(&mut next, [1000 + kind, piece.anchor, piece.form], || {
                    Part::Place(piece)
                });
                Some(next)
            })
            .collect()
    }

    pub(super) fn place_before_play(&mut self, frame: &Frame<'r, B>) {
        let (engine, player) = (self.engine, frame.state.mover());
        let Some(placement) = engine.placement(&frame.state) else { return };
        for mut placed in self.place(
            frame,
            placement.kind,
            player,
            B::narrow(&placement.squares),
            engine.rules.players[player].waiting,
        ) {
            engine.hand_over_placing(&mut placed.state);
            // Rights to castle wait for both pieces, so they are worked out from the set-up afresh.
            if let Some(layer) = engine.rules.layers.unmoved {
                placed.state.layers[layer] = placed.state.occupied();
                engine.settle_unmoved(&mut placed.state);
            }
            self.found.legal.push(placed);
        }
    }

    pub(super) fn choose(
        &mut self,
        frame: &Frame<'r, B>,
        var: Var,
        from: &Cells,
        whole: bool,
        span: Span,
    ) {
        let (engine, state, from) = (self.engine, &frame.state, self.eval(frame).cells(from));
        let choices = if whole { engine.anchors(state, engine.whole(state, from)) } else { from };
        if choices.is_empty() {
            self.dead_end(frame, span, || "there is nothing to choose from".into());
        }
        for cell in choices.cells() {
            let Some(mut next) = self.fork(frame) else { return };
            let chosen = if whole { engine.whole(state, B::single(cell)) } else { B::single(cell) };
            next.vars.sets[var] = chosen;
            self.note(&mut next, [2000, cell, 0], || Part::Pick(cell, chosen.widen()));
            self.pending.push(next);
        }
    }
}
