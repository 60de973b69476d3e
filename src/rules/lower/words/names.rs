//! What a name is called: a built-in word, a piece, a zone, an option or a counter.

use super::set::Owner;
use super::{Amount, Clause, Narrator, Phrase, Set, Voice, spaced};
use crate::bits::{Bits, CellSet};
use crate::equipment::KindId;
use crate::primitives::{Axis, Coord, file_name, square_name};
use crate::rules::core::{Cells, Number, Player, Test};
use crate::rules::lower::names::Meaning;
use crate::rules::lower::scope::Scope;
use crate::rules::lower::value::Value;
use crate::syntax::ast::{Definition, Expr, Name, Side, StatementKind, Who};
use crate::text::listed;

impl<'a> Narrator<'_, 'a> {
    pub(super) fn meaning(&self, name: &Name) -> Option<&Meaning<'a>> {
        self.lowerer.names.get(name.key.as_str()).map(|declared| &declared.meaning)
    }

    pub fn definition(&self, name: &Name) -> Option<&'a Definition> {
        if let Some(Meaning::Definition(definition)) = self.meaning(name) {
            Some(definition)
        } else {
            None
        }
    }

    pub(super) fn name(&self, name: &Name, voice: &Voice) -> Phrase {
        if let Some((_, local)) = voice.locals.iter().rev().find(|(key, _)| *key == name.key) {
            // A value can be many times as long as the name that stands for it.
            let is_affordable = self.spend(local.text().len() / 8);
            return if is_affordable { local.clone() } else { local.renamed(&spaced(&name.text)) };
        }
        let Some(declared) = self.lowerer.names.get(name.key.as_str()) else {
            return self.word(name, voice);
        };
        match &declared.meaning {
            Meaning::Kind(kind) => Phrase::Set(self.kind(*kind)),
            Meaning::Zone(parts) => self.zone(declared.name, parts, voice),
            Meaning::Zones(_) | Meaning::Track(_) => {
                Phrase::Set(Set::region(&format!("the {}", spaced(&declared.name.text))))
            }
            Meaning::Definition(definition) => self.defined_value(definition, &[], voice),
            Meaning::Counter => Phrase::Amount(self.counter(declared.name, voice)),
            Meaning::CellCounter { on_pieces } => {
                let holder = if *on_pieces { Set::any_piece() } else { Set::any_square() };
                Phrase::Set(holder.that_is(format!("holding {}", spaced(&declared.name.text))))
            }
            Meaning::Dice => Phrase::Amount(Amount::called(match self.is_bag(name) {
                true => format!("the number left in the {}", spaced(&declared.name.text)),
                false => "the throw".into(),
            })),
            Meaning::Attribute => Phrase::Set(
                Set::any_piece().renamed(&format!("the groups by {}", spaced(&name.text))),
            ),
            Meaning::Trait => Phrase::Set(Set::any_piece().that_is(spaced(&name.text))),
            Meaning::Option(_) => match self.lowerer.known.get(&(declared.name.key.as_str(), None))
            {
                Some(value) => self.lowered(&name.text, value),
                None => Phrase::Set(Set::region(&spaced(&name.text))),
            },
        }
    }

    pub(super) fn is_bag(&self, name: &Name) -> bool {
        let mut dice = self.lowerer.rules.dice.iter();
        dice.any(|dice| dice.stock.is_some() && crate::text::fold(&dice.name) == name.key)
    }

    /// A counter, an attribute or a bag, of what is in brackets.
    pub(super) fn authors_call(
        &self,
        name: &Name,
        arguments: &[Expr],
        voice: &Voice,
    ) -> Option<Phrase> {
        let of = || listed(arguments.iter().map(|it| self.phrase(it, voice).text()), "and");
        let called = spaced(&name.text);
        Some(Phrase::Amount(Amount::called(match self.meaning(name)? {
            Meaning::CellCounter { .. } if crate::english::looks_plural(&called) => {
                format!("the number of {called} on {}", of())
            }
            Meaning::CellCounter { .. } | Meaning::Attribute => {
                format!("the {called} of {}", of())
            }
            Meaning::Dice => format!("the number of {} in the {called}", of()),
            Meaning::Kind(_)
            | Meaning::Zone(_)
            | Meaning::Zones(_)
            | Meaning::Track(_)
            | Meaning::Option(_)
            | Meaning::Definition(_)
            | Meaning::Counter
            | Meaning::Trait => return None,
        })))
    }

    /// For a test within a turn, which is worded apart from the steps that named its values.
    pub fn voice_within(&self, scope: &Scope) -> Voice {
        let locals =
            scope.locals.iter().map(|it| (it.key.clone(), self.lowered(&it.key, &it.value)));
        let ways = scope.locals.iter().filter(|local| matches!(local.value, Value::Directions(_)));
        Voice {
            locals: locals.collect(),
            ways: ways.map(|local| local.key.clone()).collect(),
            ..Voice::mover()
        }
    }

    /// The value itself if it is fixed, and otherwise its name.
    fn lowered(&self, name: &str, value: &Value) -> Phrase {
        let called = format!("“{}”", spaced(name));
        match value {
            Value::Number(Number::Const(value)) => Phrase::Amount(Amount::fixed(*value)),
            Value::Halves(Number::Const(halves)) => {
                Phrase::Amount(Amount::called(crate::text::points(*halves, true)))
            }
            Value::Number(_) | Value::Halves(_) => Phrase::Amount(Amount::called(called)),
            Value::Test(Test::Const(value)) => Phrase::Clause(Clause::fixed(*value)),
            Value::Test(_) => Phrase::Clause(Clause::called(&called)),
            Value::Squares(Cells::Const(squares)) => Phrase::Set(self.fixed_squares(**squares)),
            Value::Squares(_) | Value::Directions(_) | Value::Family(_) => {
                Phrase::Set(Set::region(&called))
            }
            Value::Pieces(..) => Phrase::Set(Set::any_piece().renamed(&called)),
        }
    }

    fn word(&self, name: &Name, voice: &Voice) -> Phrase {
        Phrase::Set(match name.key.as_str() {
            "own" => Set::any_piece().owned_by(self.side(Side::Own, voice)),
            "enemy" => Set::any_piece().owned_by(self.side(Side::Enemy, voice)),
            "neutral" => Set::any_piece().owned_by(Owner::Neutral),
            "pieces" | "piece" => Set::any_piece(),
            "unmoved" => Set::any_piece().that_is("unmoved".into()),
            "board" => Set::any_square(),
            "empty" | "dark" | "light" => Set::any_square().that_is(name.key.clone()),
            "self" => {
                Set::piece(voice.actor.0, voice.actor.1).owned_by(self.side(Side::Own, voice))
            }
            "origin" => Set::squares(vec![format!("the square left by {}", voice.actor.0)]),
            "captured" => Set::captured(voice.own.clone()),
            "stuck" => return Phrase::Clause(self.stuck(&Who::Next(name.span), voice)),
            "yes" | "true" => return Phrase::Clause(Clause::fixed(true)),
            "no" | "false" => return Phrase::Clause(Clause::fixed(false)),
            "nothing" => Set::region("nothing"),
            "captor" => Set::piece("the captor", false),
            "victim" => Set::piece("the victim", false),
            "landing" => Set::squares(vec!["the square last come to".into()]),
            "edge" | "edges" | "layers" | "sides" | "corners" | "rows" | "columns" | "kinds" => {
                Set::region(&format!("the {}", name.key))
            }
            // Lowering refuses any other.
            _ => Set::region(&spaced(&name.text)),
        })
    }

    fn kind(&self, kind: KindId) -> Set {
        let rules = &self.lowerer.rules;
        let starting = |owner: Player| {
            let standing = rules
                .start
                .pieces
                .iter()
                .filter(|piece| (piece.kind, piece.owner) == (kind, owner));
            let placed = rules.entering(owner).filter(|placed| placed.kind == kind);
            standing.count() + placed.count()
        };
        let counts: Vec<usize> = (0..=rules.neutral()).map(starting).collect();
        let can_multiply =
            rules.powers[kind].is_made_in_play || !rules.powers[kind].royal && rules.has_hands();
        let (most, total) = (counts.iter().copied().max().unwrap_or(0), counts.iter().sum());
        let limit = |count: usize| count == 1 && !can_multiply;
        Set::kind(
            &rules.kinds[kind].name,
            limit(most) && !self.lowerer.has_flips,
            limit(total),
            rules.kinds[kind].is_big(),
        )
    }

    fn zone(&self, name: &Name, parts: &[(Option<&Who>, &Expr)], voice: &Voice) -> Phrase {
        let zones = || self.lowerer.rules.zones.iter().filter(|zone| zone.name == name.text);
        let Some(first) = zones().next() else {
            // Its squares change with the position, so there are none to list under its name.
            let unfolded = self
                .unfolding(name, || self.phrase(parts[0].1, voice))
                .filter(|_| parts.len() == 1);
            return unfolded.unwrap_or_else(|| {
                Phrase::Set(Set::region(&format!("the {}", spaced(&name.text))))
            });
        };
        let whose = if first.owner.is_some() { voice.own.possessive() } else { "the".into() };
        let called = format!("{whose} {}", spaced(&name.text));
        let is_single = zones().all(|zone| zone.squares.count() == 1);
        Phrase::Set(if is_single { Set::squares(vec![called]) } else { Set::region(&called) })
    }

    /// Whole ranks, whole files, a rectangle, or else each square.
    pub fn fixed_squares(&self, squares: CellSet) -> Set {
        let board = &self.lowerer.rules.board;
        let extent = |axis: Axis| {
            let indices = || squares.cells().map(|cell| axis.of(board.coord(cell)));
            indices().min().unwrap_or(0)..=indices().max().unwrap_or(0)
        };
        let (files, ranks) = (extent(Axis::File), extent(Axis::Rank));
        let is =
            |wanted: &dyn Fn(Coord) -> bool| squares.count() > 3 && board.select(wanted) == squares;
        let lines = |line: &str, first: String, last: String| {
            Set::region(&if first == last {
                format!("{line} {first}")
            } else {
                format!("{line}s {first} to {last}")
            })
        };
        if squares == board.squares() {
            Set::any_square()
        } else if board.has_own_names() {
            Set::squares(board.names(squares))
        } else if is(&|(_, rank)| ranks.contains(&rank)) {
            lines("rank", (ranks.start() + 1).to_string(), (ranks.end() + 1).to_string())
        } else if is(&|(file, _)| files.contains(&file)) {
            lines("file", file_name(*files.start()).into(), file_name(*files.end()).into())
        } else if squares.count() > 4
            && is(&|(file, rank)| files.contains(&file) && ranks.contains(&rank))
        {
            let corners = [(*files.start(), *ranks.start()), (*files.end(), *ranks.end())];
            Set::region(&format!("the block from {}", corners.map(square_name).join(" to ")))
        } else {
            Set::squares(board.names(squares))
        }
    }

    fn counter(&self, name: &Name, voice: &Voice) -> Amount {
        let (mut is_personal, mut statements) = (false, self.lowerer.statements.iter());
        let clock = statements.find_map(|statement| {
            if let StatementKind::Counter { name: counter, per_player, .. } = &statement.kind {
                is_personal |= *per_player && counter.key == name.key;
            }
            let StatementKind::Clock { name: clock, since_capture, since_move_of } =
                &statement.kind
            else {
                return None;
            };
            let moves = since_move_of.iter().map(|kind| format!("{} move", kind.text));
            let events =
                listed(since_capture.then(|| "capture".to_owned()).into_iter().chain(moves), "or");
            (clock.key == name.key).then_some(events)
        });
        match clock {
            Some(events) => Amount::clock(&events),
            None => Amount::counter(&spaced(&name.text), is_personal.then_some(&voice.own)),
        }
    }
}
