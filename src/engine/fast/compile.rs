//! Builds a player's plan from the branches of their turn.

use super::attack_table::{AttackTable, Limited, Shift};
use super::jumps::Jumps;
use super::plan::{ActionKind, EpLandings, Mover, Placer, Plan, Source, Supply, Template};
use super::sets::Set;
use super::shape::{self, Branch, Compulsion, Head, Outcome, Reach};
use super::threats::fixed_limits;
use crate::bits::Cell;
use crate::engine::plain::FollowUp;
use crate::engine::{Engine, Width};
use crate::equipment::KindId;
use crate::rules::core::{Layers, MoveRule, Place, Player, Rule, Travel};
use crate::rules::pattern::MovePattern;

impl<B: Width> Plan<B> {
    pub fn new(engine: &Engine<B>, player: Player) -> Option<Self> {
        let (branches, compulsion) = shape::turn(&engine.rules.turns[player])?;
        if compulsion == Compulsion::MostCaptures && !engine.big_kinds.is_empty() {
            return None;
        }
        let mut builder = Builder {
            engine,
            player,
            plan: Plan { sources: Vec::new(), templates: Vec::new(), compulsion, is_slow: false },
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
        let mut moves = builder.plan.templates.iter().filter(|it| it.does != ActionKind::Idle);
        let is_slow = moves.clone().any(|it| it.second.is_some()) || moves.all(|it| it.may_fail);
        Some(Plan { is_slow, ..builder.plan })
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
                templates: self.placing(place, &branch.tail)?,
            }),
            Head::Idle => Supply::Idle(
                self.add(Template { owner: self.player, ..Template::default() }, &branch.tail)?,
            ),
        })
    }

    fn placing(&mut self, place: &Place, tail: &[&Rule]) -> Option<std::ops::Range<u16>> {
        let first = self.plan.templates.len() as u16;
        for form in 0..self.engine.rules.kinds[place.kind].forms.len() {
            let template = Template {
                does: ActionKind::Place,
                kind: place.kind,
                becomes: place.kind,
                owner: place.owner,
                form,
                hand: place.hand,
                ..Template::default()
            };
            self.add(template, tail)?;
        }
        Some(first..self.plan.templates.len() as u16)
    }

    /// Finishes an action with the steps that follow it.
    fn add(&mut self, mut template: Template<B>, tail: &[&Rule]) -> Option<u16> {
        let (engine, rules) = (self.engine, &self.engine.rules);
        let mut reach = Reach::default();
        match tail {
            [] => {}
            [Rule::Place(place)] if template.does == ActionKind::Travel => {
                let suits = !rules.has_royals()
                    && !rules.kinds[place.kind].is_big()
                    && place.hand.is_none()
                    && template.ep_landings.is_empty();
                template.second =
                    Some((place.on.clone(), self.placing(place, &[]).filter(|_| suits)?.start));
            }
            _ => {
                let follow_up = Rule::Sequence(tail.iter().copied().cloned().collect());
                shape::reach(&follow_up, &mut reach)
                    .filter(|()| !reach.captures || self.plan.compulsion == Compulsion::None)?;
                template.follow_up = Some(FollowUp::new(&follow_up));
            }
        }
        let is_royal = |kind: KindId| template.does != ActionKind::Idle && rules.powers[kind].royal;
        let royal_changes = is_royal(template.becomes)
            && (template.does == ActionKind::Place || !template.ep_landings.is_empty())
            || is_royal(template.kind) != is_royal(template.becomes)
            || is_royal(template.kind) && template.kind != template.becomes;
        let unusual = reach.alters_board
            || template.owner != self.player
            || royal_changes
            || template.does == ActionKind::Place && rules.kinds[template.kind].is_big();
        let guarded = rules.powers.iter().any(|kind| !kind.capturable.is_empty());
        template.needs_trial =
            reach.may_fail || reach.captures && guarded || rules.has_royals() && unusual;
        template.layers = [
            Layers::owner(template.owner),
            rules.layers.kind(template.kind),
            rules.layers.kind(template.becomes),
        ];
        template.big = template.does != ActionKind::Idle && rules.kinds[template.kind].is_big();
        template.bare = template.does != ActionKind::Idle
            && template.form == 0
            && template.follow_up.is_none()
            && template.second.is_none()
            && template.hand.is_none()
            && engine.turns_are_bare();
        template.may_fail = reach.may_fail;
        self.plan.templates.push(template);
        u16::try_from(self.plan.templates.len() - 1).ok()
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
            announces: None,
            rest: tail.to_vec(),
        };
        let mut written = Vec::new();
        if kind.is_big() {
            written.push(everything)
        } else {
            shape::outcomes(everything, &mut written)?
        }
        let (ep_landings, mut outcomes) = (ep_landings(engine, travel)?, Vec::new());
        for outcome in written {
            let becomes = outcome.becomes.unwrap_or(travel.kind);
            let captures = travel.move_rules.iter().any(|move_rule| move_rule.pattern.captures());
            let template = Template {
                does: ActionKind::Travel,
                kind: travel.kind,
                becomes,
                announces: outcome.announces,
                owner: travel.owner,
                captures,
                ep_landings: ep_landings.clone(),
                ..Template::default()
            };
            outcomes.push((
                B::narrow(&outcome.from),
                B::narrow(&outcome.to),
                self.add(template, &outcome.rest)?,
            ));
        }
        let &(_, _, usual) =
            outcomes.iter().max_by_key(|(from, to, _)| from.count() * to.count())?;
        let range = tabled_range(engine, travel);
        let differs = |cell: Cell| {
            outcomes.iter().any(|&(from, to, template)| {
                template != usual && from.has(cell) && to.meets(range[cell])
            })
        };
        let mut mover = Mover {
            kind: travel.kind,
            owner: travel.owner,
            layers: [rules.layers.kind(travel.kind), Layers::owner(travel.owner)],
            among: (travel.among.as_constant() != Some(rules.board.cells)).then(|| Set::new(engine, &travel.among)),
            shifts: Vec::new(),
            tables: Vec::new(),
            tables_capture: travel.move_rules.iter().any(|move_rule| is_tabled(engine, travel.kind, move_rule) && move_rule.pattern.captures()),
            jumps: None,
            jumped: Vec::new(),
            walked: Vec::new(),
            move_rules: travel.move_rules.clone(),
            special: B::of(engine.board.cells().filter(|&cell| differs(cell))),
            needs_trial: outcomes.iter().any(|&(.., template)| self.plan.templates[usize::from(template)].is_slow()),
            outcomes,
            usual,
            first_move_only: travel.move_rules.iter().all(|move_rule| matches!(&*move_rule.pattern, MovePattern::Paths(paths) if paths.iter().all(|path| path.first_move_only))),
        };
        mover.compile_move_rules(engine, travel);
        Some(mover)
    }
}

impl<B: Width> Mover<B> {
    fn compile_move_rules(&mut self, engine: &Engine<B>, travel: &Travel) {
        let (kind, mut fixed) = (self.kind, Vec::new());
        let mut add_tables = |paths: Vec<Limited<B>>, condition: Option<&MoveRule>| {
            let (first, always): (Vec<_>, Vec<_>) =
                paths.into_iter().partition(|limited| limited.path.first_move_only);
            let groups = [always, first].into_iter().filter(|paths| !paths.is_empty());
            self.tables.extend(
                groups.map(|paths| AttackTable::new(engine, kind, &paths, condition.cloned())),
            );
        };
        let mut conditional = false;
        for move_rule in &travel.move_rules {
            let limited = |(from, to)| {
                move_rule.pattern.paths().iter().map(move |path| Limited { path, from, to })
            };
            if is_tabled(engine, kind, move_rule) {
                match fixed_limits(engine, kind, move_rule, &move_rule.to) {
                    Some(limits) => fixed.extend(limited(limits)),
                    None => {
                        conditional = true;
                        add_tables(
                            limited((engine.board, engine.board)).collect(),
                            Some(move_rule),
                        );
                    }
                }
            } else if let Some(jumps) =
                Jumps::new(engine, move_rule).filter(|_| self.jumps.is_none())
            {
                (self.jumps, self.jumped) = (Some(jumps), vec![move_rule.clone()]);
            } else {
                self.walked.push(move_rule.clone());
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

fn is_tabled<B: Width>(engine: &Engine<B>, kind: KindId, move_rule: &MoveRule) -> bool {
    move_rule.chain.is_none()
        && *move_rule.pattern != MovePattern::Anywhere
        && move_rule.pattern.paths().iter().all(|path| engine.has_routes(kind, path))
}

/// By anchor: the anchors that the ways which go into tables could end on.
fn tabled_range<B: Width>(engine: &Engine<B>, travel: &Travel) -> Vec<B> {
    let mut range = vec![B::EMPTY; engine.rules.board.span()];
    for path in travel
        .move_rules
        .iter()
        .filter(|move_rule| is_tabled(engine, travel.kind, move_rule))
        .flat_map(|move_rule| move_rule.pattern.paths())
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
                !travel.move_rules.iter().all(|move_rule| is_tabled(engine, travel.kind, move_rule))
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

/// `None` if a move's two ends do not settle where it can be taken en passant.
fn ep_landings<B: Width>(engine: &Engine<B>, travel: &Travel) -> Option<EpLandings<B>> {
    let paths = || travel.move_rules.iter().flat_map(|move_rule| move_rule.pattern.paths());
    if engine.rules.layers.en_passant.is_none() || !paths().any(|path| path.allows_en_passant) {
        return Some(Vec::new());
    }
    if engine.rules.kinds[travel.kind].is_big()
        || !travel.move_rules.iter().all(|move_rule| is_tabled(engine, travel.kind, move_rule))
    {
        return None;
    }
    let mut ep_landings: Vec<Vec<(Cell, B)>> = vec![Vec::new(); engine.rules.board.span()];
    let mut settled = true;
    for path in paths().filter(|path| path.legs.iter().all(|leg| leg.onto.empty)) {
        Limited { path, from: engine.board, to: engine.board }.routes(
            engine,
            travel.kind,
            |from, route| {
                let ep_squares = if path.allows_en_passant { route.between } else { B::EMPTY };
                settled &= ep_landings[from]
                    .iter()
                    .all(|&(to, other)| to != route.anchor || other == ep_squares);
                ep_landings[from].push((route.anchor, ep_squares));
            },
        );
    }
    settled.then(|| {
        ep_landings
            .into_iter()
            .map(|list| list.into_iter().filter(|(_, ep_squares)| ep_squares.any()).collect())
            .collect()
    })
}
