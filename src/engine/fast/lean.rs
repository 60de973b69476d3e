//! The leanest loop of all, for two players whose every move just shifts or places one piece.
//!
//! It has none of the general generator's tests for royal pieces, promotion or later steps, which
//! would cost more than such a move does.

use super::alarm::Alarms;
use super::plan::{Action, Mover, Plan, Source, Supply};
use super::sets::Set;
use super::shape::Compulsion;
use super::table::{Ground, Shift, Table};
use super::{Batch, Step};
use crate::engine::plain::Meter;
use crate::engine::random::Dice;
use crate::engine::{Ending, Engine, Judging, Moves, State, Width};
use crate::rules::core::{Layer, Layers};
use crate::rules::piece::KindId;

/// One player's turn.
#[derive(Debug)]
pub struct Lean<B> {
    /// Each with the layer of its kind, and its action.
    shifts: Vec<(Layer, Shift<B>, u16)>,
    leapers: Vec<(Layer, Vec<[B; 2]>, u16)>,
    others: Vec<(Layer, Table<B>, u16)>,
    places: Vec<(Set<B>, u16)>,
    /// The whole turn is to place one piece.
    pub only_places: bool,
    actions: Vec<Action<B>>,
    own: Layer,
    enemy: Layer,
    /// The layers of the kinds that can be captured only when all their squares are attacked.
    guarded: Vec<Layer>,
    alarms: Alarms<B>,
}

impl<B: Width> Lean<B> {
    pub fn new(
        engine: &Engine<B>,
        plan: &Plan<B>,
        player: usize,
        guarded: &[(KindId, bool)],
    ) -> Option<Self> {
        let rules = &engine.rules;
        let simple = |action: &Action<B>| {
            action.bare && action.owner == player && action.kind == action.becomes
        };
        if plan.compulsion != Compulsion::None
            || rules.has_royals()
            || !plan.actions.iter().all(simple)
        {
            return None;
        }
        let mut lean = Lean {
            shifts: Vec::new(),
            leapers: Vec::new(),
            others: Vec::new(),
            places: Vec::new(),
            only_places: matches!(plan.sources[..], [Source { supply: Supply::Places(_), .. }]),
            actions: plan.actions.clone(),
            own: Layers::owner(player),
            enemy: Layers::owner(player ^ 1),
            guarded: guarded
                .iter()
                .map(|&(kind, by_surrounding)| {
                    (by_surrounding && makes_every_attack(engine, plan, player))
                        .then(|| rules.layers.kind(kind))
                })
                .collect::<Option<_>>()?,
            alarms: Alarms::new(engine, player, player ^ 1),
        };
        for source in &plan.sources {
            match &source.supply {
                _ if source.fallback || !source.guards.is_empty() => return None,
                Supply::Moves(mover) => lean.add(mover)?,
                Supply::Places(placer) if engine.big_kinds.is_empty() => {
                    lean.places.push((placer.on.clone(), placer.actions.start))
                }
                _ => return None,
            }
        }
        Some(lean)
    }

    fn add(&mut self, mover: &Mover<B>) -> Option<()> {
        let (kind, action) = (mover.layers[0], mover.usual);
        match &mover.tables[..] {
            _ if mover.among.is_some()
                || mover.jumps.is_some()
                || !mover.walked.is_empty()
                || mover.special.any() =>
            {
                return None;
            }
            [table] if table.condition.is_some() => return None,
            [_] if !mover.shifts.is_empty() => {
                self.shifts.extend(mover.shifts.iter().map(|shift| (kind, shift.clone(), action)))
            }
            [table] => match table.as_leaps() {
                Some(leaps) => self.leapers.push((kind, leaps.into(), action)),
                None => self.others.push((kind, table.clone(), action)),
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
    ) -> bool {
        let meter = Meter::with_shortcuts();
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
        for (kind, shift, action) in &self.shifts {
            filling.push(Batch::shifted(
                shift.by,
                *action,
                unguarded(shift.landings(state.layers[*kind] & own, &ground)),
            ));
        }
        for (kind, leaps, action) in &self.leapers {
            for from in (state.layers[*kind] & own).cells() {
                filling.push(Batch::from(
                    from,
                    *action,
                    unguarded(leaps[from][0] & ground.free | leaps[from][1] & prey),
                ));
            }
        }
        for (kind, table, action) in &self.others {
            let (pieces, played) = (state.layers[*kind] & own, &self.actions[usize::from(*action)]);
            if pieces.is_empty() {
                continue;
            }
            if played.big && guarded.any() {
                return false;
            }
            for from in if played.big { engine.anchors(state, pieces) } else { pieces }.cells() {
                let ground =
                    Ground { occupied: occupied & !engine.body(played.kind, 0, from), ..ground };
                filling.push(Batch::from(from, *action, unguarded(table.landings(from, &ground))));
            }
        }
        for (on, action) in &self.places {
            filling.push(Batch::from(0, *action, on.of(engine, state, &meter) & ground.free));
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
        filling.finish() && !self.alarms.ring(engine, state, judging, &meter) && !meter.is_spent()
    }

    /// A uniformly random move, unless the general code is needed.
    #[inline(always)]
    pub fn random_step<const ONLY_PLACES: bool>(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        judging: Judging,
        moves: &mut Moves<B>,
        dice: &mut Dice,
    ) -> Option<Step<B>> {
        // One set of places needs no buffer to be chosen from.
        if ONLY_PLACES && let [(on, action)] = &self.places[..] {
            let meter = Meter::with_shortcuts();
            let places = on.of(engine, state, &meter) & engine.board & !state.occupied();
            let playing = places.any()
                && !self.alarms.ring(engine, state, judging, &meter)
                && !meter.is_spent();
            if !playing {
                return None;
            }
            return Some(
                Batch::from(0, *action, places)
                    .step(places.nth(dice.below(places.count() as usize) as u32)),
            );
        }
        if self.expand(engine, state, judging, moves) {
            moves.step(dice.below(moves.len()))
        } else {
            None
        }
    }

    /// How the game has ended, if that is plain without the general code.
    pub fn evident_ending(&self, state: &State<B>) -> Option<Ending> {
        self.alarms.evident_ending(state)
    }

    #[inline(always)]
    pub fn play(&self, engine: &Engine<B>, state: &mut State<B>, step: Step<B>) {
        self.actions[usize::from(step.action)].play_bare(engine, state, step);
    }
}

/// Whether the turn lets every piece make all of its own moves, so that they show what it attacks.
fn makes_every_attack<B: Width>(engine: &Engine<B>, plan: &Plan<B>, player: usize) -> bool {
    let movers = || {
        plan.sources.iter().filter_map(|source| {
            if let Supply::Moves(mover) = &source.supply { Some(mover) } else { None }
        })
    };
    engine.rules.kinds.iter().enumerate().all(|(id, kind)| {
        let made = movers().filter(|mover| mover.kind == id).flat_map(|mover| &mover.ways);
        made.map(|way| (&way.gait, &way.to))
            .eq(kind.ways[player].iter().map(|way| (&way.gait, &way.to)))
    })
}
