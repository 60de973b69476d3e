//! Everything that a position keeps as a number: counters, clocks, phases and hands.

use super::scope::{Context, Scope};
use super::value::KindMask;
use super::{Lowered, Lowerer, pick};
use crate::diagnostic::{Problem, Span};
use crate::equipment::{Counter, Role};
use crate::rules::Clock;
use crate::rules::core::{Number, Player, Slot};
use crate::syntax::ast::{Entry, Name, Setup, StatementKind as Kind};
use crate::{limits, text};

impl Lowerer<'_> {
    pub fn counters(&mut self) {
        let mut declared = 0;
        for statement in self.statements {
            declared +=
                usize::from(matches!(statement.kind, Kind::Counter { .. } | Kind::Clock { .. }));
            if declared > limits::COUNTERS {
                let problem =
                    Problem::Limit { what: "the number of counters", limit: limits::COUNTERS };
                self.faults.push(problem.at(statement.span));
                break;
            }
            let added = self.declare_counter(&statement.kind);
            self.report(added);
        }
        let setups = self.each(pick!(Kind::Setup(_, Setup::Entries(entries)) => entries));
        let held = setups
            .flat_map(|(entries, _)| entries)
            .any(|entry| matches!(entry, Entry::InHand { .. }));
        if held || self.rules.captives.are_held() {
            for kind in 0..self.rules.kinds.len() {
                let returns_as = self.rules.kinds[kind].returns_as;
                if returns_as == kind
                    || self.rules.kinds.iter().any(|other| other.returns_as == kind)
                {
                    self.rules.kinds[kind].hands = self
                        .all_players()
                        .map(|player| self.add_counter("hand", Some(player), Role::Hand(kind), 0))
                        .collect();
                }
            }
        }
    }

    fn declare_counter(&mut self, statement: &Kind) -> Lowered<()> {
        match statement {
            Kind::Counter { name, per_player, is_ignored_by_repeated, initial } => {
                let owners: Vec<_> =
                    if *per_player { self.all_players().map(Some).collect() } else { vec![None] };
                let slots: Vec<_> = owners
                    .iter()
                    .map(|&owner| self.add_counter(&name.text, owner, Role::Plain, 0))
                    .collect();
                self.rules.tallies.extend(slots.iter().filter(|_| *is_ignored_by_repeated));
                for (owner, slot) in owners.into_iter().zip(slots) {
                    let (scope, what) =
                        (Scope::new(Context::Fixed, owner), "a counter's first value");
                    self.rules.start.counters[slot] =
                        initial.as_ref().map_or(Ok(0), |initial| {
                            self.fixed_number(initial, &scope, what, i32::MIN, i32::MAX)
                        })?;
                }
            }
            Kind::Clock { name, since_capture, since_move_of } => {
                let mut clock = Clock {
                    slot: self.add_counter(&name.text, None, Role::Clock, 0),
                    since_capture: *since_capture,
                    since_move_of: 0,
                };
                for kind in since_move_of {
                    clock.since_move_of |= 1 << self.kind(kind, &Scope::fixed())?;
                }
                self.rules.clocks.push(clock);
            }
            Kind::Phases(names) => {
                self.add_counter(
                    "phase",
                    None,
                    Role::Phase(names.iter().map(|name| name.text.clone()).collect()),
                    0,
                );
            }
            Kind::TurnOrder(names) => {
                let order =
                    names.iter().map(|name| self.player(name)).collect::<Lowered<Vec<_>>>()?;
                if let Some(absent) = self.all_players().find(|player| !order.contains(player)) {
                    return Err(Problem::unsupported(format!(
                        "this order gives {} no turn",
                        self.rules.owner_name(absent)
                    ))
                    .at(names[0].span));
                }
                self.add_counter("order", None, Role::Order(order), 0);
            }

            _ => {}
        }
        Ok(())
    }

    pub fn add_counter(
        &mut self,
        name: &str,
        owner: Option<Player>,
        role: Role,
        initial: i32,
    ) -> Slot {
        let declared = self.names.get(text::fold(name).as_str());
        let span = declared.map(|declared| declared.name.span).unwrap_or_default();
        self.rules.counters.push(Counter {
            name: name.into(),
            owner,
            is_hidden: matches!(role, Role::Kept | Role::Streak),
            role,
            span,
        });
        self.rules.start.counters.push(initial);
        self.rules.counters.len() - 1
    }

    /// The slot of a declared counter: the side's own, if each player has one.
    pub fn counter(&self, name: &Name, scope: &Scope) -> Lowered<Slot> {
        let named = |counter: &Counter| {
            matches!(counter.role, Role::Plain | Role::Clock)
                && text::fold(&counter.name) == name.key
        };
        match self.rules.counters.iter().position(named) {
            Some(slot) if self.rules.counters[slot].owner.is_some() => {
                Ok(slot + scope.side(&name.text, name.span)?)
            }
            Some(slot) => Ok(slot),
            None => {
                Err(Problem::OutOfPlace { word: name.text.clone(), place: "during play" }
                    .at(name.span))
            }
        }
    }

    /// The counter of phases, and this one's number.
    pub fn phase(&self, name: &Name) -> Lowered<(Slot, usize)> {
        let found =
            self.rules.counters.iter().enumerate().find_map(|(slot, counter)| {
                match &counter.role {
                    Role::Phase(names) => Some((slot, &names[..])),
                    _ => None,
                }
            });
        let (slot, names) = found.unwrap_or_default();
        let index =
            names.iter().position(|phase| text::fold(phase) == name.key).ok_or_else(|| {
                let hint = self.suggest(&name.text, names.iter().map(String::as_str));
                Problem::unknown("phase", &name.text)
                    .at(name.span)
                    .hint(hint.unwrap_or_else(|| "list it in `phases`".into()))
            })?;
        Ok((slot, index))
    }

    /// How many pieces of these kinds are in hands.
    pub fn held(&self, mask: Option<KindMask>, span: Span) -> Lowered<Number> {
        let Some(mask) = mask.filter(|mask| mask.complete) else {
            return Err(Problem::unsupported("a hand is counted by kind and owner alone")
                .at(span)
                .hint("write `hand(own)`, `hand(Pawn)` or `hand(Pawn of White)`"));
        };
        self.require_hands(span)?;
        let slots = self.rules.counters.iter().enumerate().filter(|(_, counter)| {
            matches!((&counter.role, counter.owner), (Role::Hand(kind), Some(owner)) if mask.has_kind(*kind) && mask.has_owner(owner))
        });
        Ok(Number::sum(slots.map(|(slot, _)| Number::Counter(slot))))
    }

    pub fn require_hands(&self, span: Span) -> Lowered<()> {
        if self.rules.has_hands() {
            return Ok(());
        }
        Err(Problem::unsupported("players have no hands in this game").at(span).hint(
            "set some up, as in `9 Stone in hand` or `0 Stone in hand`, or write `place` to take from an endless supply",
        ))
    }
}
