//! The leanest loop of all, for two players whose every move just shifts or places one piece.
//!
//! It has none of the general generator's tests for royal pieces, promotion or later steps, which
//! would cost more than such a move does.

use super::attack_table::{AttackTable, Ground, Shift};
use super::batch::{Batch, Step};
use super::moves::Moves;
use super::plan::{Mover, Plan, Source, Supply, Template};
use super::precheck::EndPrecheck;
use super::sets::Set;
use super::shape::Compulsion;
use crate::decision::{Ending, Judging, Rng};
use crate::engine::{Engine, Fuel, State, Width};
use crate::equipment::KindId;
use crate::rules::core::{Layer, Layers};

/// One player's turn.
#[derive(Debug)]
pub struct Lean<B> {
    /// Each with the layer of its kind, and its action.
    shifts: Vec<(Layer, Shift<B>, u16)>,
    leapers: Vec<(Layer, Vec<[B; 2]>, u16)>,
    others: Vec<(Layer, AttackTable<B>, u16)>,
    places: Vec<(Set<B>, u16)>,
    /// The whole turn is to place one piece.
    pub only_places: bool,
    templates: Vec<Template<B>>,
    own: Layer,
    enemy: Layer,
    /// The layers of the kinds that can be captured only when all their squares are attacked.
    guarded: Vec<Layer>,
    precheck: EndPrecheck<B>,
}

impl<B: Width> Lean<B> {
    pub fn new(
        engine: &Engine<B>,
        plan: &Plan<B>,
        player: usize,
        guarded: &[(KindId, bool)],
    ) -> Option<Self> {
        let rules = &engine.rules;
        let simple = |template: &Template<B>| {
            template.bare && template.owner == player && template.kind == template.becomes
        };
        if plan.compulsion != Compulsion::None
            || rules.has_royals()
            || !plan.templates.iter().all(simple)
        {
            return None;
        }
        let mut lean = Lean {
            shifts: Vec::new(),
            leapers: Vec::new(),
            others: Vec::new(),
            places: Vec::new(),
            only_places: matches!(plan.sources[..], [Source { supply: Supply::Places(_), .. }]),
            templates: plan.templates.clone(),
            own: Layers::owner(player),
            enemy: Layers::owner(player ^ 1),
            guarded: guarded
                .iter()
                .map(|&(kind, by_surrounding)| {
                    (by_surrounding && makes_every_attack(engine, plan, player))
                        .then(|| rules.layers.kind(kind))
                })
                .collect::<Option<_>>()?,
            precheck: EndPrecheck::new(engine, player, player ^ 1),
        };
        for source in &plan.sources {
            match &source.supply {
                _ if source.fallback || !source.guards.is_empty() => return None,
                Supply::Moves(mover) => lean.add(mover)?,
                Supply::Places(placer) if engine.big_kinds.is_empty() => {
                    lean.places.push((placer.on.clone(), placer.templates.start))
                }
                _ => return None,
            }
        }
        Some(lean)
    }

    fn add(&mut self, mover: &Mover<B>) -> Option<()> {
        let (kind, template) = (mover.layers[0], mover.usual);
        match &mover.tables[..] {
            _ if mover.among.is_some()
                || mover.jumps.is_some()
                || !mover.walked.is_empty()
                || mover.special.any() =>
            {
                return None;
            }
            [attack_table] if attack_table.condition.is_some() => return None,
            [_] if !mover.shifts.is_empty() => {
                self.shifts.extend(mover.shifts.iter().map(|shift| (kind, shift.clone(), template)))
            }
            [attack_table] => match attack_table.as_leaps() {
                Some(leaps) => self.leapers.push((kind, leaps.into(), template)),
                None => self.others.push((kind, attack_table.clone(), template)),
            },
            _ => return None,
        }
        Some(())
    }

    /// Fills `moves`. Returns false if the game may be over, or anything else needs the general code.
    #[inline(always)]
    pub fn expand(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        judging: Judging,
        moves: &mut Moves<B>,
        fuel: &Fuel,
    ) -> bool {
        let (own, occupied, prey) =
            (state.layers[self.own], state.occupied(), state.layers[self.enemy]);
        let ground = Ground { occupied, free: engine.board & !occupied, prey };
        // Guarded enemies are left out of the moves, but landings on them are noted as attacks.
        let guarded =
            self.guarded.iter().fold(B::EMPTY, |all, &layer| all | state.layers[layer]) & prey;
        let (mut filling, mut attacked) = (moves.fill(), B::EMPTY);
        let mut unguarded = |landings: B| {
            attacked |= landings;
            landings & !guarded
        };
        for (kind, shift, template) in &self.shifts {
            filling.push(Batch::shifted(
                shift.by,
                *template,
                unguarded(shift.landings(state.layers[*kind] & own, &ground)),
            ));
        }
        for (kind, leaps, template) in &self.leapers {
            for from in (state.layers[*kind] & own).cells() {
                filling.push(Batch::from(
                    from,
                    *template,
                    unguarded(leaps[from][0] & ground.free | leaps[from][1] & prey),
                ));
            }
        }
        for (kind, attack_table, template) in &self.others {
            let (pieces, played) =
                (state.layers[*kind] & own, &self.templates[usize::from(*template)]);
            if pieces.is_empty() {
                continue;
            }
            if played.big && guarded.any() {
                return false;
            }
            for from in if played.big { engine.anchors(state, pieces) } else { pieces }.cells() {
                let ground =
                    Ground { occupied: occupied & !engine.body(played.kind, 0, from), ..ground };
                filling.push(Batch::from(
                    from,
                    *template,
                    unguarded(attack_table.landings(from, &ground)),
                ));
            }
        }
        for (on, template) in &self.places {
            filling.push(Batch::from(0, *template, on.of(engine, state, fuel) & ground.free));
        }
        let alone = || engine.anchors(state, guarded).without_first().is_empty();
        if guarded.any()
            && if alone() {
                guarded.within(attacked)
            } else {
                engine.whole(state, guarded & !attacked) != guarded
            }
        {
            return false;
        }
        filling.finish() && !self.precheck.may_end(engine, state, judging, fuel) && !fuel.is_spent()
    }

    /// A uniformly random move, unless the general code is needed.
    #[inline(always)]
    pub fn random_step<const ONLY_PLACES: bool>(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        judging: Judging,
        moves: &mut Moves<B>,
        rng: &mut Rng,
        fuel: &Fuel,
    ) -> Option<Step<B>> {
        // One set of places needs no buffer to be chosen from.
        if ONLY_PLACES && let [(on, template)] = &self.places[..] {
            let places = on.of(engine, state, fuel) & engine.board & !state.occupied();
            let playing = places.any()
                && !self.precheck.may_end(engine, state, judging, fuel)
                && !fuel.is_spent();
            if !playing {
                return None;
            }
            return Some(
                Batch::from(0, *template, places)
                    .step(places.nth(rng.below(places.count() as usize) as u32)),
            );
        }
        if self.expand(engine, state, judging, moves, fuel) {
            moves.step(rng.below(moves.len()))
        } else {
            None
        }
    }

    /// How the game has ended, if that is plain without the general code.
    pub fn evident_ending(&self, state: &State<B>) -> Option<Ending> {
        self.precheck.evident_ending(state)
    }

    #[inline(always)]
    pub fn play(&self, engine: &Engine<B>, state: &mut State<B>, step: Step<B>) {
        self.templates[usize::from(step.template)].play_bare(engine, state, step);
    }
}

/// Whether the turn lets every piece make all of its own moves, so that they show what it attacks.
fn makes_every_attack<B: Width>(engine: &Engine<B>, plan: &Plan<B>, player: usize) -> bool {
    let movers = || {
        plan.sources.iter().filter_map(|source| {
            if let Supply::Moves(mover) = &source.supply { Some(mover) } else { None }
        })
    };
    engine.rules.powers.iter().enumerate().all(|(id, kind)| {
        let made = movers().filter(|mover| mover.kind == id).flat_map(|mover| &mover.move_rules);
        made.map(|move_rule| (&move_rule.pattern, &move_rule.to))
            .eq(kind.move_rules[player].iter().map(|move_rule| (&move_rule.pattern, &move_rule.to)))
    })
}
