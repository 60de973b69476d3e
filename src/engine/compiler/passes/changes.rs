//! Which values a move, or a whole turn, leaves as they were.

use crate::rules::core::{
    CAPTURED, Cells, Effect, KindId, Layer, Layers, Number, Player, Rule, Test, Travel,
};
use crate::rules::walk::Part;
use crate::rules::{Captives, Rules};

/// The most that some steps can change.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    /// A bit for each owner, and each kind, of which some piece may be moved, added, taken or altered.
    pub owners: u16,
    pub kinds: u64,
    pub counters: bool,
    pub cell_counters: bool,
    /// A bit for each of the turn's sets.
    pub vars: u16,
}

impl Changes {
    pub fn add_piece(&mut self, rules: &Rules, owner: Player, kind: KindId) {
        if rules.has_stacks {
            self.add_all_pieces();
        }
        self.owners |= 1 << owner;
        self.kinds |= 1 << kind;
    }

    fn add_all_pieces(&mut self) {
        (self.owners, self.kinds) = (u16::MAX, u64::MAX);
    }

    pub fn add_captures(&mut self, rules: &Rules) {
        self.add_all_pieces();
        self.counters |= rules.captives != Captives::LeavePlay;
        self.vars |= 1 << CAPTURED;
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn of_turn(rules: &Rules, turn: &Rule) -> Self {
        let mut changes = Changes { counters: true, ..Changes::default() };
        turn.each_step(&mut |step| match step {
            Rule::Travel(travel) if may_capture(travel) => changes.add_captures(rules),
            Rule::Travel(travel) => changes.add_piece(rules, travel.owner, travel.kind),
            Rule::Place(place) => changes.add_piece(rules, place.owner, place.kind),
            Rule::Do(Effect::Fill(_, kind, owner), _) => changes.add_piece(rules, *owner, *kind),
            Rule::Do(Effect::CellCount(..), _) => changes.cell_counters = true,
            Rule::Do(
                Effect::Capture(..)
                | Effect::Remove(_)
                | Effect::Convert(..)
                | Effect::Change(..)
                | Effect::Relocate(..)
                | Effect::Restack(_)
                | Effect::Shift(..),
                _,
            ) => changes.add_all_pieces(),
            Rule::Do(
                Effect::Bind(..)
                | Effect::BindNumber(..)
                | Effect::Follow(..)
                | Effect::Count(..)
                | Effect::NextPlayer(_)
                | Effect::Maximise(..)
                | Effect::Say(_)
                | Effect::SayNumber(_)
                | Effect::Ask(_)
                | Effect::Mark(_)
                | Effect::Announce(_),
                _,
            )
            | Rule::Sequence(_)
            | Rule::Either(_)
            | Rule::FirstOf(_)
            | Rule::If(..)
            | Rule::Repeat(_)
            | Rule::While(..)
            | Rule::Require(..)
            | Rule::Choose(_)
            | Rule::ChooseNumber(..)
            | Rule::Throw(_) => {}
        });
        changes
    }

    /// Whether a value is the same before and after.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn spare(&self, rules: &Rules, part: Part) -> bool {
        let is_still = self.owners == 0;
        let spares_counts = |counter: &usize| {
            !self.cell_counters && (is_still || !rules.cell_counters[*counter].is_on_pieces)
        };
        // Walls are pieces.
        let spares_rays = is_still || !rules.board.has_edges();
        let is_spared = match part {
            Part::Cells(cells) => match cells {
                Cells::And(pair)
                    if self.is_untouched(rules, cells) && pair.iter().all(is_local) =>
                {
                    return true;
                }
                Cells::Layer(layer) => is_still || self.spares_pieces(rules, *layer),
                Cells::Var(var) => self.vars >> var & 1 == 0,
                Cells::Counted(counter) => spares_counts(counter),
                Cells::Reach(..) | Cells::Flood(..) | Cells::Ahead(_) => spares_rays,
                Cells::Whole(_) | Cells::First(..) | Cells::Where(_) => is_still,
                Cells::Attacked(_) => false,
                Cells::Const(_)
                | Cells::Union(_)
                | Cells::And(_)
                | Cells::Minus(_)
                | Cells::Flanked(..)
                | Cells::Flanking(..)
                | Cells::Rows(..)
                | Cells::Gaps(..)
                | Cells::Crowded(..)
                | Cells::Spread(..)
                | Cells::When(_)
                | Cells::Nth(..) => true,
            },
            Part::Number(number) => match number {
                Number::Counter(_) => !self.counters,
                Number::Captures => self.vars >> CAPTURED & 1 == 0,
                Number::CellCount(counter, _) => spares_counts(counter),
                Number::Groups(..) | Number::Distance(..) => spares_rays,
                Number::Pieces(_) => is_still || rules.layers.anchors.is_none(),
                Number::Sum(_) | Number::Attribute(..) | Number::Stacked(..) => is_still,
                Number::Const(_)
                | Number::Squares(_)
                | Number::Arithmetic(..)
                | Number::Extreme { .. }
                | Number::When(_)
                | Number::Var(_)
                | Number::Nth(..)
                | Number::Index(..) => true,
            },
            Part::Test(test) => match test {
                Test::Const(_)
                | Test::Any(_)
                | Test::Within(_)
                | Test::Compare(..)
                | Test::Not(_)
                | Test::And(_)
                | Test::Or(_) => true,
                Test::ToMove(_)
                | Test::LastMover(_)
                | Test::Stuck(_)
                | Test::InCheck(_)
                | Test::SafeOn(_)
                | Test::Can(_)
                | Test::Repeated(..)
                | Test::Hypothetical
                | Test::Novel(_) => false,
            },
        };
        is_spared && part.children().into_iter().all(|child| self.spare(rules, child))
    }

    /// Whether a layer is that of an owner or a kind whose pieces all stay as they are.
    fn spares_pieces(&self, rules: &Rules, layer: Layer) -> bool {
        match (owner_of(rules, layer), kind_of(rules, layer)) {
            (Some(owner), _) => self.owners >> owner & 1 == 0,
            (_, Some(kind)) => self.kinds >> kind & 1 == 0,
            _ => false,
        }
    }

    fn is_untouched(&self, rules: &Rules, cells: &Cells) -> bool {
        let spared = |it: &&Cells| matches!(it, Cells::Layer(it) if self.spares_pieces(rules, *it));
        cells.conjuncts().iter().any(spared)
    }
}

pub fn owner_of(rules: &Rules, layer: Layer) -> Option<Player> {
    layer.checked_sub(Layers::owner(0)).filter(|&owner| owner <= rules.neutral())
}

pub fn kind_of(rules: &Rules, layer: Layer) -> Option<KindId> {
    layer.checked_sub(rules.layers.first_kind).filter(|&kind| kind < rules.kinds.len())
}

/// Whether a square's being in a set depends only on what stands on that square.
pub fn is_local(cells: &Cells) -> bool {
    match cells {
        Cells::Const(_) | Cells::Layer(_) => true,
        Cells::Union(parts) => parts.iter().all(is_local),
        Cells::And(pair) | Cells::Minus(pair) => pair.iter().all(is_local),
        _ => false,
    }
}

pub fn may_capture(travel: &Travel) -> bool {
    travel.move_rules.iter().any(|move_rule| move_rule.pattern.captures())
}
