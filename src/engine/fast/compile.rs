//! Builds a player's plan from the branches of their turn.

use super::jumps::Jumps;
use super::plan::{Action, Deed, Mover, Placer, Plan, Source, Supply, Trails};
use super::sets::Set;
use super::shape::{self, Branch, Compulsion, Head, Outcome, Reach};
use super::table::{Limited, Shift, Table};
use super::threats::fixed_limits;
use crate::bits::Cell;
use crate::engine::{Engine, Width};
use crate::rules::core::{Layers, Place, Player, Rule, Travel, Way};
use crate::rules::gait::Gait;
use crate::rules::piece::KindId;

impl<B: Width> Plan<B> {
    pub fn new(engine: &Engine<B>, player: Player) -> Option<Self> {
        let (branches, compulsion) = shape::turn(&engine.rules.turns[player])?;
        if compulsion == Compulsion::MostCaptures && !engine.big_kinds.is_empty() {
            return None;
        }
        let mut builder = Builder {
            engine,
            player,
            plan: Plan { sources: Vec::new(), actions: Vec::new(), compulsion },
        };
        for (index, branch) in branches.iter().enumerate() {
            // The plain evaluator merges two moves that are the same, and this one would not.
            if branches[..index].iter().any(|earlier| {
                !branch.excludes(earlier) && may_coincide(engine, earlier.head, branch.head)
            }) {
                return None;
            }
            let supply = builder.supply(branch)?;
            let fallback = index > 0 && branches[index - 1].tier != branch.tier;
            builder.plan.sources.push(Source { fallback, guards: branch.guards.clone(), supply });
        }
        Some(builder.plan)
    }
}

struct Builder<'e, B: Width> {
    engine: &'e Engine<B>,
    player: Player,
    plan: Plan<B>,
}

impl<B: Width> Builder<'_, B> {
    fn supply(&mut self, branch: &Branch) -> Option<Supply<B>> {
        Some(match branch.head {
            Head::Travel(travel) => Supply::Moves(Box::new(self.mover(travel, &branch.tail)?)),
            Head::Place(place) => Supply::Places(Placer {
                on: Set::new(self.engine, &place.on),
                actions: self.placing(place, &branch.tail)?,
            }),
            Head::Idle => Supply::Idle(
                self.add(Action { owner: self.player, ..Action::default() }, &branch.tail)?,
            ),
        })
    }

    fn placing(&mut self, place: &Place, tail: &[&Rule]) -> Option<std::ops::Range<u16>> {
        let first = self.plan.actions.len() as u16;
        for form in 0..self.engine.rules.kinds[place.kind].forms.len() {
            let action = Action {
                deed: Deed::Place,
                kind: place.kind,
                becomes: place.kind,
                owner: place.owner,
                form,
                hand: place.hand,
                ..Action::default()
            };
            self.add(action, tail)?;
        }
        Some(first..self.plan.actions.len() as u16)
    }

    /// Finishes an action with the steps that follow it.
    fn add(&mut self, mut action: Action<B>, tail: &[&Rule]) -> Option<u16> {
        let (engine, rules) = (self.engine, &self.engine.rules);
        let mut reach = Reach::default();
        match tail {
            [] => {}
            [Rule::Place(place)] if action.deed == Deed::Travel => {
                let suits = !rules.has_royals()
                    && !rules.kinds[place.kind].is_big()
                    && place.hand.is_none()
                    && action.trails.is_empty();
                action.second =
                    Some((place.on.clone(), self.placing(place, &[]).filter(|_| suits)?.start));
            }
            _ => {
                let sequel = Rule::Sequence(tail.iter().copied().cloned().collect());
                shape::reach(&sequel, &mut reach)
                    .filter(|()| !reach.captures || self.plan.compulsion == Compulsion::None)?;
                action.sequel = Some(sequel);
            }
        }
        let is_royal = |kind: KindId| action.deed != Deed::Idle && rules.kinds[kind].royal;
        let royal_changes = is_royal(action.becomes)
            && (action.deed == Deed::Place || !action.trails.is_empty())
            || is_royal(action.kind) != is_royal(action.becomes)
            || is_royal(action.kind) && action.kind != action.becomes;
        let unusual = reach.alters_board
            || action.owner != self.player
            || royal_changes
            || action.deed == Deed::Place && rules.kinds[action.kind].is_big();
        let guarded = rules.kinds.iter().any(|kind| !kind.capturable.is_empty());
        action.needs_trial =
            reach.may_fail || reach.captures && guarded || rules.has_royals() && unusual;
        action.layers = [
            Layers::owner(action.owner),
            rules.layers.kind(action.kind),
            rules.layers.kind(action.becomes),
        ];
        action.big = action.deed != Deed::Idle && rules.kinds[action.kind].is_big();
        action.bare = action.deed != Deed::Idle
            && action.form == 0
            && action.sequel.is_none()
            && action.second.is_none()
            && action.hand.is_none()
            && engine.turns_are_bare();
        self.plan.actions.push(action);
        u16::try_from(self.plan.actions.len() - 1).ok()
    }

    fn mover(&mut self, travel: &Travel, tail: &[&Rule]) -> Option<Mover<B>> {
        let (engine, rules) = (self.engine, &self.engine.rules);
        let kind = &rules.kinds[travel.kind];
        if travel.side != self.player || kind.forms.len() > 1 {
            return None;
        }
        let everything = Outcome {
            from: rules.board.cells,
            to: rules.board.cells,
            becomes: None,
            rest: tail.to_vec(),
        };
        let mut written = Vec::new();
        if kind.is_big() {
            written.push(everything)
        } else {
            shape::outcomes(everything, &mut written)?
        }
        let (trails, mut outcomes) = (trails(engine, travel)?, Vec::new());
        for outcome in written {
            let becomes = outcome.becomes.unwrap_or(travel.kind);
            let captures = travel.ways.iter().any(|way| way.gait.captures());
            let action = Action {
                deed: Deed::Travel,
                kind: travel.kind,
                becomes,
                owner: travel.owner,
                captures,
                trails: trails.clone(),
                ..Action::default()
            };
            outcomes.push((
                B::narrow(&outcome.from),
                B::narrow(&outcome.to),
                self.add(action, &outcome.rest)?,
            ));
        }
        let &(_, _, usual) =
            outcomes.iter().max_by_key(|(from, to, _)| from.count() * to.count())?;
        let range = tabled_range(engine, travel);
        let differs = |cell: Cell| {
            outcomes.iter().any(|&(from, to, action)| {
                action != usual && from.has(cell) && to.meets(range[cell])
            })
        };
        let mut mover = Mover {
            kind: travel.kind,
            owner: travel.owner,
            layers: [rules.layers.kind(travel.kind), Layers::owner(travel.owner)],
            among: (travel.among.as_constant() != Some(rules.board.cells)).then(|| Set::new(engine, &travel.among)),
            shifts: Vec::new(),
            tables: Vec::new(),
            tables_capture: travel.ways.iter().any(|way| is_tabled(engine, travel.kind, way) && way.gait.captures()),
            jumps: None,
            jumped: Vec::new(),
            walked: Vec::new(),
            ways: travel.ways.clone(),
            special: B::of(engine.board.cells().filter(|&cell| differs(cell))),
            needs_trial: outcomes.iter().any(|&(.., action)| self.plan.actions[usize::from(action)].is_slow()),
            outcomes,
            usual,
            first_move_only: travel.ways.iter().all(|way| matches!(&*way.gait, Gait::Paths(paths) if paths.iter().all(|path| path.first_move_only))),
        };
        mover.compile_ways(engine, travel);
        Some(mover)
    }
}

impl<B: Width> Mover<B> {
    fn compile_ways(&mut self, engine: &Engine<B>, travel: &Travel) {
        let (kind, mut fixed) = (self.kind, Vec::new());
        let mut add_tables = |paths: Vec<Limited<B>>, condition: Option<&Way>| {
            let (first, always): (Vec<_>, Vec<_>) =
                paths.into_iter().partition(|limited| limited.path.first_move_only);
            let groups = [always, first].into_iter().filter(|paths| !paths.is_empty());
            self.tables
                .extend(groups.map(|paths| Table::new(engine, kind, &paths, condition.cloned())));
        };
        let mut conditional = false;
        for way in &travel.ways {
            let limited =
                |(from, to)| way.gait.paths().iter().map(move |path| Limited { path, from, to });
            if is_tabled(engine, kind, way) {
                match fixed_limits(engine, kind, way, &way.to) {
                    Some(limits) => fixed.extend(limited(limits)),
                    None => {
                        conditional = true;
                        add_tables(limited((engine.board, engine.board)).collect(), Some(way));
                    }
                }
            } else if let Some(jumps) = Jumps::new(engine, way).filter(|_| self.jumps.is_none()) {
                (self.jumps, self.jumped) = (Some(jumps), vec![way.clone()]);
            } else {
                self.walked.push(way.clone());
            }
        }
        // A shift costs about as much as looking one piece up, and twice that across two words.
        let pieces = engine
            .rules
            .start
            .pieces
            .iter()
            .filter(|piece| (piece.kind, piece.owner) == (kind, self.owner))
            .count();
        if !conditional
            && self.walked.is_empty()
            && !engine.rules.kinds[kind].is_big()
            && pieces > 2
        {
            self.shifts =
                Shift::all(engine, kind, &fixed, if B::WORDS == 2 { pieces / 2 } else { pieces })
                    .unwrap_or_default();
        }
        add_tables(fixed, None);
    }
}

fn is_tabled<B: Width>(engine: &Engine<B>, kind: KindId, way: &Way) -> bool {
    way.chain.is_none()
        && *way.gait != Gait::Anywhere
        && way.gait.paths().iter().all(|path| engine.has_routes(kind, path))
}

/// By anchor: the anchors that the ways which go into tables could end on.
fn tabled_range<B: Width>(engine: &Engine<B>, travel: &Travel) -> Vec<B> {
    let mut range = vec![B::EMPTY; engine.rules.board.span()];
    for path in travel
        .ways
        .iter()
        .filter(|way| is_tabled(engine, travel.kind, way))
        .flat_map(|way| way.gait.paths())
    {
        Limited { path, from: engine.board, to: engine.board }.routes(
            engine,
            travel.kind,
            |from, route| range[from] |= B::single(route.anchor),
        );
    }
    range
}

fn may_coincide<B: Width>(engine: &Engine<B>, first: Head, second: Head) -> bool {
    match (first, second) {
        (Head::Travel(first), Head::Travel(second)) => {
            let untabled = |travel: &Travel| {
                !travel.ways.iter().all(|way| is_tabled(engine, travel.kind, way))
            };
            let overlap = || {
                tabled_range(engine, first)
                    .into_iter()
                    .zip(tabled_range(engine, second))
                    .any(|(a, b)| a.meets(b))
            };
            (first.kind, first.owner) == (second.kind, second.owner)
                && (untabled(first) || untabled(second) || overlap())
        }
        (Head::Place(first), Head::Place(second)) => {
            (first.kind, first.owner) == (second.kind, second.owner)
        }
        (first, second) => matches!((first, second), (Head::Idle, Head::Idle)),
    }
}

/// `None` if a move's two ends do not settle what its trail is.
fn trails<B: Width>(engine: &Engine<B>, travel: &Travel) -> Option<Trails<B>> {
    let paths = || travel.ways.iter().flat_map(|way| way.gait.paths());
    if engine.rules.layers.passed.is_none() || !paths().any(|path| path.leaves_trail) {
        return Some(Vec::new());
    }
    if engine.rules.kinds[travel.kind].is_big()
        || !travel.ways.iter().all(|way| is_tabled(engine, travel.kind, way))
    {
        return None;
    }
    let mut trails: Vec<Vec<(Cell, B)>> = vec![Vec::new(); engine.rules.board.span()];
    let mut settled = true;
    for path in paths().filter(|path| path.legs.iter().all(|leg| leg.onto.empty)) {
        Limited { path, from: engine.board, to: engine.board }.routes(
            engine,
            travel.kind,
            |from, route| {
                let trail = if path.leaves_trail { route.between } else { B::EMPTY };
                settled &=
                    trails[from].iter().all(|&(to, other)| to != route.anchor || other == trail);
                trails[from].push((route.anchor, trail));
            },
        );
    }
    settled.then(|| {
        trails
            .into_iter()
            .map(|list| list.into_iter().filter(|(_, trail)| trail.any()).collect())
            .collect()
    })
}
