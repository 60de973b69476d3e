//! A rough bound on all that can ever happen in a game. What it rules out is truly impossible.

use std::collections::BTreeMap;

use crate::bits::{Bits, CellSet};
use crate::equipment::{KindId, Role};
use crate::primitives::Comparison;
use crate::rules::Rules;
use crate::rules::core::{
    Arithmetic, Cells, Effect, Layers, Number, Player, Rule, SELF, Test, Travel,
};
use crate::rules::pattern::MovePattern;
use crate::rules::walk::Part;

/// Larger tests are taken to be possible, unexamined.
const LARGEST_TEST: usize = 200;

/// The pieces of one kind and owner.
#[derive(Clone, Default, PartialEq)]
pub struct Troop {
    pub anchors: CellSet,
    /// All the squares that they may cover.
    squares: CellSet,
    pub can_move: bool,
    fewest: i32,
    most: i32,
}

pub struct Possible<'a> {
    rules: &'a Rules,
    pub troops: BTreeMap<(KindId, Player), Troop>,
    changing_counters: Vec<bool>,
    /// Whether a player is taken to be able to run out of moves.
    pub stuck: bool,
}

impl<'a> Possible<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let changing_counters =
            rules.counters.iter().map(|counter| counter.role != Role::Plain).collect();
        let mut possible =
            Possible { rules, troops: BTreeMap::new(), changing_counters, stuck: true };
        let standing = rules
            .start
            .pieces
            .iter()
            .copied()
            .chain(rules.start.buried.iter().map(|piece| piece.piece()))
            .map(|piece| (piece.kind, piece.owner, CellSet::single(piece.anchor)));
        let placed = (0..=rules.neutral()).flat_map(|owner| {
            rules.entering(owner).map(move |placement| (placement.kind, owner, placement.squares))
        });
        for (kind, owner, anchors) in standing.chain(placed) {
            let troop = possible.troops.entry((kind, owner)).or_default();
            (troop.anchors, troop.fewest, troop.most) =
                (troop.anchors | anchors, troop.fewest + 1, troop.most + 1);
        }
        if rules.has_stacks {
            // Any piece may be covered, or carried beneath another.
            possible.thin_out();
            possible.troops.values_mut().for_each(|troop| troop.anchors = rules.board.cells);
        }
        loop {
            let before = possible.troops.clone();
            rules.turns.iter().for_each(|turn| possible.follow(turn, None));
            if possible.troops == before {
                break;
            }
        }
        for (&(kind, _), troop) in &mut possible.troops {
            let kind = &rules.kinds[kind];
            let bodies = troop.anchors.cells().flat_map(|anchor| {
                (0..kind.forms.len()).filter_map(move |form| kind.body(&rules.board, form, anchor))
            });
            troop.squares = bodies.fold(CellSet::EMPTY, |all, body| all | body);
        }
        possible
    }

    /// `actor` is the owner of `self`, if that is known.
    fn follow(&mut self, rule: &Rule, mut actor: Option<Player>) {
        let changes_actor = |step: &Rule| {
            matches!(
                step,
                Rule::Travel(_)
                    | Rule::Place(_)
                    | Rule::Do(Effect::Convert(..) | Effect::Restack(_), _)
            )
        };
        let (board, everyone) =
            (self.rules.board.cells, self.troops.keys().copied().collect::<Vec<_>>());
        match rule {
            Rule::Sequence(rules) => {
                let idle = matches!(rules.first(), Some(Rule::Travel(travel)) if !self.troops.contains_key(&(travel.kind, travel.owner)));
                for rule in rules.iter().filter(|_| !idle) {
                    self.follow(rule, actor);
                    actor = match rule {
                        Rule::Travel(travel) => Some(travel.owner),
                        other => actor.filter(|_| !other.has_step(&changes_actor)),
                    };
                }
            }
            Rule::Either(rules) | Rule::FirstOf(rules) => {
                rules.iter().for_each(|rule| self.follow(rule, actor))
            }
            Rule::If(branches, _) => branches.iter().for_each(|(_, rule)| self.follow(rule, actor)),
            Rule::Repeat(rule) | Rule::While(_, rule, ..) => self.follow(rule, None),
            Rule::Travel(travel) => self.travel(travel),
            Rule::Place(place) => self.create(place.kind, place.owner),
            Rule::Do(Effect::Fill(_, kind, owner), _) => self.create(*kind, *owner),
            Rule::Do(Effect::Count(slot, _), _) => self.changing_counters[*slot] = true,
            Rule::Do(Effect::Shift(..) | Effect::Restack(_), _) => {
                self.thin_out();
                self.troops
                    .values_mut()
                    .for_each(|troop| (troop.anchors, troop.can_move) = (board, true))
            }
            Rule::Do(Effect::Relocate(..), _) => {
                self.troops.values_mut().for_each(|troop| troop.anchors = board)
            }
            Rule::Do(Effect::Capture(..) | Effect::Remove(_), _) => self.thin_out(),
            Rule::Do(Effect::Convert(_, owner), _) => {
                self.thin_out();
                everyone.into_iter().for_each(|(kind, _)| self.create(kind, *owner));
            }
            Rule::Do(Effect::Change(pieces, kind), _) => {
                self.thin_out();
                let only = actor.filter(|_| *pieces == Cells::Var(SELF));
                everyone
                    .into_iter()
                    .for_each(|(_, owner)| self.create(*kind, only.unwrap_or(owner)));
            }
            Rule::Require(..)
            | Rule::Choose(_)
            | Rule::ChooseNumber(..)
            | Rule::Throw(_)
            | Rule::Do(
                Effect::Bind(..)
                | Effect::Ask(_)
                | Effect::Mark(_)
                | Effect::CellCount(..)
                | Effect::BindNumber(..)
                | Effect::Follow(..)
                | Effect::SayNumber(_)
                | Effect::NextPlayer(_)
                | Effect::Maximise(..)
                | Effect::Say(_)
                | Effect::Announce(_),
                _,
            ) => {}
        }
    }

    /// Any piece may be lost.
    fn thin_out(&mut self) {
        self.troops.values_mut().for_each(|troop| troop.fewest = 0);
    }

    fn create(&mut self, kind: KindId, owner: Player) {
        let troop = self.troops.entry((kind, owner)).or_default();
        (troop.anchors, troop.most) =
            (self.rules.board.cells, self.rules.board.cells.count() as i32);
    }

    fn travel(&mut self, travel: &Travel) {
        let (rules, kind) = (self.rules, &self.rules.kinds[travel.kind]);
        let Some(troop) = self.troops.get_mut(&(travel.kind, travel.owner)) else { return };
        let fits = CellSet::of(rules.board.cells.cells().filter(|&anchor| {
            (0..kind.forms.len()).any(|form| kind.body(&rules.board, form, anchor).is_some())
        }));
        let mut front = troop.anchors;
        while front.any() {
            let mut reached = CellSet::EMPTY;
            for move_rule in
                travel.move_rules.iter().filter(|move_rule| move_rule.when != Test::Const(false))
            {
                let landings = move_rule.pattern.paths().iter().map(|path| {
                    path.legs.iter().fold(front, |from, leg| {
                        let steps = std::iter::successors(Some(from), |&at| {
                            Some(rules.directions[leg.step].step(at) & fits)
                                .filter(|next| next.any())
                        });
                        steps
                            .skip(1)
                            .take(usize::from(leg.range).min(crate::limits::BOARD_SIDE as usize))
                            .fold(CellSet::EMPTY, |all, at| all | at)
                    })
                });
                let landings = landings.fold(
                    if let MovePattern::Paths(_) = *move_rule.pattern {
                        CellSet::EMPTY
                    } else {
                        fits
                    },
                    |all, at| all | at,
                );
                reached |= landings & move_rule.to.as_constant().unwrap_or(fits);
            }
            troop.can_move |= reached.any();
            front = reached & !troop.anchors;
            troop.anchors |= front;
        }
        let takes_any = travel.move_rules.iter().any(|move_rule| move_rule.manner.is_some());
        if troop.can_move && travel.move_rules.iter().any(|move_rule| move_rule.pattern.captures())
        {
            for (&(kind, owner), prey) in self.troops.iter_mut().filter(|((_, owner), _)| {
                takes_any || *owner != travel.side && *owner != rules.neutral()
            }) {
                if rules.powers[kind].capturable.get(owner) != Some(&Test::Const(false)) {
                    prey.fewest = 0;
                }
            }
        }
    }

    pub fn may_hold(&self, test: &Test) -> bool {
        Part::Test(test).measure().0 > LARGEST_TEST || self.test(test).0
    }

    /// Whether it may hold, and whether it may fail.
    fn test(&self, test: &Test) -> (bool, bool) {
        match test {
            Test::Const(value) => (*value, !value),
            Test::Not(inner) => {
                let (holds, fails) = self.test(inner);
                (fails, holds)
            }
            Test::And(tests) => tests
                .iter()
                .map(|test| self.test(test))
                .fold((true, false), |all, one| (all.0 && one.0, all.1 || one.1)),
            Test::Or(tests) => tests
                .iter()
                .map(|test| self.test(test))
                .fold((false, true), |all, one| (all.0 || one.0, all.1 && one.1)),
            Test::Any(cells) => {
                let (fewest, most) = self.count(cells, true);
                (most > 0, fewest == 0)
            }
            Test::Within(pair) => self.test(&!Test::any(pair[0].clone().minus(pair[1].clone()))),
            Test::Compare(comparison, pair) => {
                let ((low, high), (other_low, other_high)) =
                    (self.number(&pair[0]), self.number(&pair[1]));
                let meet = low <= other_high && other_low <= high;
                let outcomes =
                    [(low < other_high, (0, 1)), (meet, (0, 0)), (high > other_low, (1, 0))];
                let may = |wanted| {
                    outcomes.iter().any(|&(possible, (left, right))| {
                        possible && Comparison::holds(*comparison, left, right) == wanted
                    })
                };
                (may(true), may(false))
            }
            Test::Stuck(_) => (self.stuck, true),
            Test::ToMove(_)
            | Test::LastMover(_)
            | Test::InCheck(_)
            | Test::SafeOn(_)
            | Test::Can(_)
            | Test::Hypothetical
            | Test::Novel(_)
            | Test::Repeated(..) => (true, true),
        }
    }

    fn number(&self, number: &Number) -> (i32, i32) {
        match number {
            Number::Const(value) => (*value, *value),
            Number::Counter(slot) if !self.changing_counters[*slot] => {
                (self.rules.start.counters[*slot], self.rules.start.counters[*slot])
            }
            Number::Squares(cells) => self.count(cells, false),
            Number::Pieces(cells) => self.count(cells, true),
            Number::Arithmetic(Arithmetic::Add, pair) => {
                let (left, right) = (self.number(&pair[0]), self.number(&pair[1]));
                (left.0.saturating_add(right.0), left.1.saturating_add(right.1))
            }
            Number::Counter(_)
            | Number::Groups(..)
            | Number::Captures
            | Number::CellCount(..)
            | Number::Attribute(..)
            | Number::Stacked(..)
            | Number::Nth(..)
            | Number::Arithmetic(..)
            | Number::Extreme { .. }
            | Number::Var(_)
            | Number::Sum(_)
            | Number::Index(..)
            | Number::Distance(..)
            | Number::When(_) => (i32::MIN, i32::MAX),
        }
    }

    /// Bounds on the number of squares in a set, or on the number of pieces that they belong to.
    fn count(&self, cells: &Cells, pieces: bool) -> (i32, i32) {
        let mut bounds = (0, (self.squares(cells, None).1 & self.rules.board.cells).count() as i32);
        for (&(kind, owner), troop) in &self.troops {
            let (surely, maybe) = self.squares(cells, Some((kind, owner)));
            let size = if pieces { 1 } else { self.rules.kinds[kind].forms[0].len() as i32 };
            bounds.0 += if troop.squares.within(surely) { troop.fewest * size } else { 0 };
            bounds.1 += (troop.most * size).min((troop.squares & maybe).count() as i32);
        }
        bounds
    }

    /// The squares that are surely in a set, and those that may be, if `holder` stands on them.
    fn squares(&self, cells: &Cells, holder: Option<(KindId, Player)>) -> (CellSet, CellSet) {
        let (all, none, layers) = (!CellSet::EMPTY, CellSet::EMPTY, &self.rules.layers);
        let of = |cells: &Cells| self.squares(cells, holder);
        match cells {
            Cells::Const(set) => (**set, **set),
            Cells::Layer(layer) if *layer < layers.kind(self.rules.kinds.len()) => {
                let holds = holder.is_some_and(|(kind, owner)| {
                    [Layers::OCCUPIED, Layers::owner(owner), layers.kind(kind)].contains(layer)
                });
                if holds { (all, all) } else { (none, none) }
            }
            Cells::Union(parts) => parts
                .iter()
                .map(of)
                .fold((none, none), |all, part| (all.0 | part.0, all.1 | part.1)),
            Cells::And(pair) => [of(&pair[0]), of(&pair[1])]
                .into_iter()
                .fold((all, all), |both, part| (both.0 & part.0, both.1 & part.1)),
            Cells::Minus(pair) => {
                let (left, right) = (of(&pair[0]), of(&pair[1]));
                (left.0 & !right.1, left.1 & !right.0)
            }
            Cells::When(pair) => (none, of(&pair.1).1),
            Cells::Rows(_, length, _)
                if i32::from(*length) > self.rules.board.width.max(self.rules.board.height)
                    && !self.rules.board.has_lines()
                    && self.rules.routes.is_empty()
                    && self.rules.board.wraps() == (false, false) =>
            {
                (none, none)
            }
            Cells::Rows(inner, ..) => (none, of(inner).1),
            Cells::Layer(_)
            | Cells::Var(_)
            | Cells::Whole(_)
            | Cells::Reach(..)
            | Cells::Flood(..)
            | Cells::Flanked(..)
            | Cells::Flanking(..)
            | Cells::Gaps(..)
            | Cells::Crowded(..)
            | Cells::Spread(..)
            | Cells::Counted(_)
            | Cells::Ahead(_)
            | Cells::Nth(..)
            | Cells::First(..)
            | Cells::Where(_)
            | Cells::Attacked(_) => (none, all),
        }
    }
}
