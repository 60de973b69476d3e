//! Runs a plan on a position, giving moves in batches.

use super::attack_table::Ground;
use super::batch::Tag;
use super::moves::Moves;
use super::plan::{Mover, Placer, Plan, Supply};
use super::safety::Safety;
use super::sets::evaluate;
use super::shape::Compulsion;
use super::{Batch, Fast};
use crate::bits::Cell;
use crate::engine::plain::{Eval, Vars};
use crate::engine::{Engine, Fuel, State, Walker, Width};
use crate::rules::core::{MoveRule, Test};

pub struct Generator<'a, B: Width> {
    pub engine: &'a Engine<B>,
    pub fast: &'a Fast<B>,
    pub plan: &'a Plan<B>,
    pub state: &'a State<B>,
    pub fuel: &'a Fuel,
}

impl<B: Width> Generator<'_, B> {
    #[inline(always)]
    pub fn run(&self, moves: &mut Moves<B>) {
        let (engine, state) = (self.engine, self.state);
        let mut safety = Safety::unconcerned();
        if !engine.royal_layers.is_empty() {
            safety.assess(engine, self.fast, state);
        }
        let mut ground = Ground {
            occupied: state.occupied(),
            free: B::EMPTY,
            prey: self.fast.prey(engine, state, self.fuel),
        };
        let mut only_captures = self.plan.compulsion != Compulsion::None;
        loop {
            ground.free = if only_captures { B::EMPTY } else { engine.board & !ground.occupied };
            for source in &self.plan.sources {
                if source.fallback && moves.len() > 0 {
                    break;
                }
                if !source.guards.is_empty() && !self.allows(&source.guards) {
                    continue;
                }
                match &source.supply {
                    Supply::Moves(mover) => self.travel(mover, &ground, &safety, moves),
                    _ if only_captures => {}
                    Supply::Places(placer) => self.place(placer, &ground, &safety, moves),
                    Supply::Idle(template) => {
                        self.emit(Batch::from(0, *template, B::single(0)), true, moves)
                    }
                }
            }
            if !only_captures || moves.len() > 0 {
                break;
            }
            only_captures = false;
        }
        if only_captures && self.plan.compulsion == Compulsion::MostCaptures {
            moves.keep_longest_captures();
        }
    }

    #[inline(never)]
    fn allows(&self, guards: &[Test]) -> bool {
        let vars = Vars::default();
        guards.iter().all(|guard| Eval::new(self.engine, self.state, &vars, self.fuel).test(guard))
    }

    /// With `trial`, each move is played to see whether it is legal.
    #[inline(always)]
    fn emit(&self, batch: Batch<B>, trial: bool, moves: &mut Moves<B>) {
        if !trial {
            moves.push(batch);
        } else if batch.targets.any() {
            // Passed whole, the batch would be built in memory on the fast path too.
            self.emit_slowly(batch.targets, batch.victims, batch.tag, moves);
        }
    }

    #[inline(never)]
    fn emit_slowly(&self, targets: B, victims: B, tag: Tag, moves: &mut Moves<B>) {
        let (engine, mut batch) = (self.engine, Batch { targets, victims, total: 0, tag });
        for to in targets.cells() {
            let (mut next, step) = (self.state.clone(), batch.step(to));
            if let Some((on, _)) = &self.plan.templates[usize::from(step.template)].second {
                let (vars, _) = self.plan.first_part(engine, &mut next, step);
                let targets = evaluate(engine, &next, self.fuel, on, &vars) & !next.occupied();
                moves.push(Batch { targets, victims, total: 0, tag: Tag::second_part(step) });
                batch.targets &= !B::single(to);
            } else if !self.plan.play(engine, self.fast, &mut next, step, self.fuel)
                || self.fast.in_check(engine, &next, self.state.mover(), self.fuel)
            {
                batch.targets &= !B::single(to);
            }
        }
        moves.push(batch);
    }

    #[inline(always)]
    fn place(
        &self,
        placer: &Placer<B>,
        ground: &Ground<B>,
        safety: &Safety<B>,
        moves: &mut Moves<B>,
    ) {
        let (engine, first) =
            (self.engine, &self.plan.templates[usize::from(placer.templates.start)]);
        if first.hand.is_some_and(|slot| self.state.counters[slot] <= 0) {
            return;
        }
        let room = placer.on.of(engine, self.state, self.fuel) & ground.free;
        let trial = safety.by_trial || safety.suspects == !B::EMPTY || first.needs_trial;
        if engine.bodies[first.kind].is_empty() {
            return self.emit(
                Batch::from(
                    0,
                    placer.templates.start,
                    if trial { room } else { room & safety.landings },
                ),
                trial,
                moves,
            );
        }
        for (form, template) in placer.templates.clone().enumerate() {
            let fitting = room.cells().filter(|&anchor| {
                let body = engine.body(first.kind, form, anchor);
                body.any() && body.within(room)
            });
            self.emit(Batch::from(0, template, B::of(fitting)), trial, moves);
        }
    }

    #[inline(always)]
    fn travel(
        &self,
        mover: &Mover<B>,
        ground: &Ground<B>,
        safety: &Safety<B>,
        moves: &mut Moves<B>,
    ) {
        let (engine, state) = (self.engine, self.state);
        let mut pieces = state.layers[mover.layers[0]] & state.layers[mover.layers[1]];
        if pieces.is_empty() {
            return;
        }
        let unmoved = engine.rules.layers.unmoved.map_or(B::EMPTY, |layer| state.layers[layer]);
        if mover.first_move_only {
            pieces &= unmoved;
        }
        if let Some(among) = &mover.among {
            pieces &= engine.whole(state, among.of(engine, state, self.fuel));
        }
        let big = !engine.bodies[mover.kind].is_empty();
        if big {
            pieces = engine.anchors(state, pieces);
        }
        if let Some(layer) =
            engine.rules.layers.en_passant.filter(|&layer| state.layers[layer].any())
        {
            let takers = pieces & self.fast.takers(state.mover(), state.layers[layer]);
            takers.cells().for_each(|from| {
                self.walk(mover, from, &mover.move_rules, B::EMPTY, ground, true, moves)
            });
            pieces &= !takers;
        }
        let trial = safety.by_trial || mover.needs_trial;
        let jumpers = mover.jumps.as_ref().map_or(B::EMPTY, |jumps| jumps.able(pieces, ground));
        if ground.free.is_empty() && !mover.tables_capture && mover.walked.is_empty() {
            pieces = jumpers;
        } else if !mover.shifts.is_empty() {
            let alike = pieces & !(mover.special | safety.suspects | jumpers);
            for shift in &mover.shifts {
                let targets = shift
                    .landings(if shift.first_move_only { alike & unmoved } else { alike }, ground)
                    & if trial { !B::EMPTY } else { safety.landings };
                self.emit(Batch::shifted(shift.by, mover.usual, targets), trial, moves);
            }
            pieces &= !alike;
        }
        for from in pieces.cells() {
            let origin = if big { engine.body(mover.kind, 0, from) } else { B::single(from) };
            let ground = &Ground { occupied: ground.occupied & !origin, ..*ground };
            let mut targets = B::EMPTY;
            for attack_table in &mover.tables {
                if !attack_table.first_move_only || unmoved.has(from) {
                    let landings = attack_table.landings(from, ground);
                    targets |= match &attack_table.condition {
                        Some(move_rule) if landings.any() => {
                            self.permitted(mover, move_rule, origin, landings)
                        }
                        _ => landings,
                    };
                }
            }
            if jumpers.has(from) | !mover.walked.is_empty() {
                self.jump(mover, from, jumpers.has(from), targets, ground, safety, moves);
                continue;
            }
            // What a big victim leaves behind it is not in the tables of threats.
            let trial = trial || origin == safety.royal && !engine.big_kinds.is_empty();
            if origin.meets(safety.suspects) && !trial {
                targets =
                    safety.landings_for(engine, self.fast, state, mover.kind, origin, targets);
            } else if !trial {
                targets &= safety.landings;
            }
            let batch = Batch::from(from, mover.usual, targets);
            if mover.special.has(from) {
                self.deliver(mover, from, batch, trial, moves)
            } else {
                self.emit(batch, trial, moves)
            }
        }
    }

    /// Emits a piece's moves, divided by what follows them.
    #[inline(always)]
    fn deliver(
        &self,
        mover: &Mover<B>,
        from: Cell,
        batch: Batch<B>,
        trial: bool,
        moves: &mut Moves<B>,
    ) {
        for &(starts, ends, template) in &mover.outcomes {
            if starts.has(from) && ends.meets(batch.targets) {
                self.emit(
                    Batch {
                        victims: batch.victims,
                        ..Batch::from(from, template, batch.targets & ends)
                    },
                    trial,
                    moves,
                );
            }
        }
    }

    /// Those of `landings` that a way's conditions allow now.
    #[inline(never)]
    fn permitted(&self, mover: &Mover<B>, move_rule: &MoveRule, origin: B, landings: B) -> B {
        let opening = Eval::new(self.engine, self.state, &Vars::default(), self.fuel)
            .opening(move_rule, origin)
            .unwrap_or_default();
        B::of(landings.cells().filter(|&to| self.engine.body(mover.kind, 0, to).within(opening)))
    }

    /// The moves of a piece that has more than its tables give it, which are `targets`.
    #[inline(never)]
    #[expect(
        clippy::too_many_arguments,
        reason = "a struct for them would be built on the hot path"
    )]
    fn jump(
        &self,
        mover: &Mover<B>,
        from: Cell,
        can_jump: bool,
        mut targets: B,
        ground: &Ground<B>,
        safety: &Safety<B>,
        moves: &mut Moves<B>,
    ) {
        let trial = safety.by_trial || safety.royal.any() || mover.needs_trial;
        match mover.jumps.as_ref().filter(|_| can_jump) {
            Some(jumps) if mover.walked.is_empty() => {
                let first = moves.mark();
                let finished = jumps.ends(from, ground, &mut |to, victims| {
                    if victims.is_empty() {
                        targets |= B::single(to);
                    } else if !moves.has_since(first, to, victims) {
                        self.deliver(
                            mover,
                            from,
                            Batch { victims, ..Batch::from(from, mover.usual, B::single(to)) },
                            trial,
                            moves,
                        );
                    }
                });
                if finished {
                    return self.deliver(
                        mover,
                        from,
                        Batch::from(from, mover.usual, targets),
                        trial,
                        moves,
                    );
                }
                moves.rewind(first);
                self.walk(mover, from, &mover.jumped, targets, ground, trial, moves);
            }
            Some(_) => self.walk(mover, from, &mover.move_rules, B::EMPTY, ground, trial, moves),
            None => self.walk(mover, from, &mover.walked, targets, ground, trial, moves),
        }
    }

    /// Follows `move_rules` with the plain evaluator, and adds `targets` to what they give.
    #[inline(never)]
    #[expect(
        clippy::too_many_arguments,
        reason = "a struct for them would be built on the hot path"
    )]
    fn walk(
        &self,
        mover: &Mover<B>,
        from: Cell,
        move_rules: &[MoveRule],
        mut targets: B,
        ground: &Ground<B>,
        trial: bool,
        moves: &mut Moves<B>,
    ) {
        let (engine, state, vars) = (self.engine, self.state, Vars::default());
        let (eval, side) = (Eval::new(engine, state, &vars, self.fuel), state.mover());
        let walker = Walker::new(engine, state, self.fuel, engine.piece_at(state, from), side);
        let mut distinct = rustc_hash::FxHashSet::default();
        for move_rule in move_rules {
            eval.landings(&walker, move_rule, side, &mut |landing| {
                if landing.victims.is_empty() && ground.free.is_empty() {
                    return;
                }
                if landing.anchor != from
                    && landing.victims == engine.whole(state, landing.body & walker.others)
                {
                    targets |= B::single(landing.anchor);
                } else if distinct.insert((landing.anchor, landing.victims)) {
                    self.deliver(
                        mover,
                        from,
                        Batch {
                            victims: landing.victims,
                            ..Batch::from(from, mover.usual, B::single(landing.anchor))
                        },
                        trial,
                        moves,
                    );
                }
            });
        }
        self.deliver(mover, from, Batch::from(from, mover.usual, targets), trial, moves);
    }
}
