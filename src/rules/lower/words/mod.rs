//! Puts rules into plain words. It reads them as they are written, since the core has lost their
//! names, and so may meet one that lowering will refuse: it never fails, and its work is bounded.
#![deny(clippy::wildcard_enum_match_arm)]

mod amount;
mod clause;
mod definitions;
mod families;
mod functions;
mod names;
mod pieces;
mod predicate;
mod set;
mod setup;
mod sheet;
mod steps;

pub use amount::Amount;
pub use clause::Clause;
pub use set::Set;

use std::cell::{Cell, RefCell};

use super::Lowerer;
use super::expression::player_in_check;
use crate::english::Party;
use crate::equipment::KindId;
use crate::primitives::{Axis, Novelty, file_name, square_name};
use crate::rules::core::Player;
use crate::ruleset::Item;
use crate::syntax::ast::{Along, Expr, ExprKind, Operator, Side, Who};
use crate::syntax::betza::UNLIMITED;
use crate::text;
use set::Owner;

/// A definition that takes more letters than this is called by its name, and explained apart.
const LONGEST_INLINE: usize = 200;
/// After this many parts of one rule, the rest is given as it is written.
const FUEL: usize = 5_000;

#[derive(Clone)]
pub enum Phrase {
    Amount(Amount),
    Clause(Clause),
    Set(Set),
}

/// How many there are of something, as a sentence says it before a noun.
pub struct Quantity {
    pub words: String,
    pub is_one: bool,
}

/// Who and what the words of a rule stand for.
#[derive(Clone)]
pub struct Voice {
    own: Party,
    /// Which player that is, if a particular one.
    side: Option<Player>,
    /// Who `enemy` is, if `own` is itself called the enemy.
    rival: Option<Party>,
    /// The player to move.
    next: Party,
    last: Party,
    /// What `self` is called, and whether it has several squares.
    actor: (&'static str, bool),
    /// Squares are as `own` sees the board.
    turned: bool,
    locals: Vec<(String, Phrase)>,
    /// The keys of those that are directions.
    ways: Vec<String>,
}

impl Voice {
    pub fn of(own: Party) -> Self {
        Voice {
            own,
            side: None,
            rival: None,
            next: Party::to_move(),
            last: Party::last_mover(),
            actor: ("that piece", false),
            turned: false,
            locals: Vec::new(),
            ways: Vec::new(),
        }
    }

    /// For the steps of a turn.
    pub fn mover() -> Self {
        Voice::of(Party::you()).before_move_by(Party::you())
    }

    pub fn before_move_by(&self, next: Party) -> Self {
        Voice { next, ..self.clone() }
    }

    pub fn after_move_by(&self, last: Party) -> Self {
        Voice { last, ..self.clone() }
    }
}

pub struct Narrator<'l, 'a> {
    lowerer: &'l Lowerer<'a>,
    fuel: Cell<usize>,
    /// It has spoken of squares as a player sees them.
    has_turned: Cell<bool>,
    /// The definitions being written out.
    open: RefCell<Vec<&'a str>>,
    /// The definitions that have been called by name, each with its key.
    terms: RefCell<Vec<(&'a str, Item)>>,
}

impl<'a> Lowerer<'a> {
    pub fn narrator(&self) -> Narrator<'_, 'a> {
        Narrator {
            lowerer: self,
            fuel: FUEL.into(),
            has_turned: false.into(),
            open: RefCell::default(),
            terms: RefCell::default(),
        }
    }
}

/// `far_shore` is "far shore".
fn spaced(name: &str) -> String {
    name.replace('_', " ").trim().into()
}

impl<'a> Narrator<'_, 'a> {
    pub fn party(&self, player: Player) -> Party {
        self.lowerer.rules.party(player)
    }

    /// For a rule about one player.
    pub fn player_voice(&self, player: Player) -> Voice {
        Voice { side: Some(player), ..Voice::of(self.party(player)) }
    }

    /// For a line of a piece.
    pub fn piece_voice(&self, kind: KindId, own: Party) -> Voice {
        Voice { actor: ("it", self.lowerer.rules.kinds[kind].is_big()), ..Voice::of(own) }
    }

    pub fn set(&self, expr: &Expr, voice: &Voice) -> Set {
        if let Phrase::Set(set) = self.phrase(expr, voice) {
            set
        } else {
            Set::region(&self.written(expr))
        }
    }

    pub fn amount(&self, expr: &Expr, voice: &Voice) -> Amount {
        if let Phrase::Amount(amount) = self.phrase(expr, voice) {
            amount
        } else {
            Amount::called(self.written(expr))
        }
    }

    pub fn clause(&self, expr: &Expr, voice: &Voice) -> Clause {
        if let Phrase::Clause(clause) = self.phrase(expr, voice) {
            clause
        } else {
            Clause::called(&self.written(expr))
        }
    }

    /// For what cannot be worded, such as a value that a definition has yet to be given.
    fn written(&self, expr: &Expr) -> String {
        spaced(&text::excerpt(self.lowerer.rules.sources.text(expr.span)))
    }

    /// Returns whether there was that much fuel.
    fn spend(&self, fuel: usize) -> bool {
        let left = self.fuel.get().checked_sub(fuel);
        self.fuel.set(left.unwrap_or(0));
        left.is_some()
    }

    fn phrase(&self, expr: &Expr, voice: &Voice) -> Phrase {
        let parts = if let ExprKind::Chain(_, rest) = &*expr.kind { rest.len() } else { 1 };
        if !self.spend(parts) {
            return Phrase::Set(Set::region(&self.written(expr)));
        }
        let (set, clause) = (|inner| self.set(inner, voice), |inner| self.clause(inner, voice));
        let all =
            |items: &[Expr]| items.iter().map(|item| self.phrase(item, voice)).collect::<Vec<_>>();
        match &*expr.kind {
            ExprKind::Number(value) => Phrase::Amount(Amount::fixed(*value)),
            ExprKind::Halves(halves) => Phrase::Amount(Amount::called(text::points(*halves, true))),
            ExprKind::Square(square) => {
                Phrase::Set(Set::squares(vec![self.as_seen(square_name(*square), voice)]))
            }
            ExprKind::Rectangle(first, last) => {
                let block = format!("block from {} to {}", square_name(*first), square_name(*last));
                Phrase::Set(Set::region(&if voice.turned {
                    self.as_seen(block, voice)
                } else {
                    format!("the {block}")
                }))
            }
            ExprKind::Band { axis, first, last } => {
                Phrase::Set(self.band(*axis, first, last.as_ref(), voice))
            }
            ExprKind::Edge { far, depth } => {
                self.has_turned.set(true);
                let whose = voice.own.possessive();
                let depth = depth
                    .as_ref()
                    .map(|depth| self.amount(depth, voice))
                    .filter(|depth| depth.value != Some(1));
                let ranks = depth.map_or("rank".into(), |depth| format!("{} ranks", depth.text));
                Phrase::Set(Set::region(&format!(
                    "{whose} {} {ranks}",
                    if *far { "far" } else { "near" }
                )))
            }
            ExprKind::Name(name) => self.name(name, voice),
            ExprKind::Call { name, arguments, along } => match self.definition(name) {
                Some(definition) => self.defined_value(definition, arguments, voice),
                None => self
                    .authors_call(name, arguments, voice)
                    .unwrap_or_else(|| self.call(name, arguments, along.as_ref(), voice)),
            },
            ExprKind::Player(who) => Phrase::Set(Set::region(&self.subject(who, voice).name)),
            ExprKind::List(items) => Phrase::Set(Set::union(items.iter().map(set).collect())),
            ExprKind::Chain(first, rest) => self.chain(first, rest, voice),
            ExprKind::Or(items) => {
                let (mut sets, mut clauses) = (Vec::new(), Vec::new());
                for (item, phrase) in items.iter().zip(all(items)) {
                    match phrase {
                        Phrase::Set(set) => sets.push(set),
                        Phrase::Clause(clause) => clauses.push(clause),
                        Phrase::Amount(_) => clauses.push(Clause::called(&self.written(item))),
                    }
                }
                if clauses.is_empty() {
                    Phrase::Set(Set::union(sets))
                } else {
                    Phrase::Clause(Clause::one_of(clauses, voice))
                }
            }
            ExprKind::And(items) => {
                Phrase::Clause(Clause::all(items.iter().map(clause).collect(), voice))
            }
            ExprKind::Not(inner) => Phrase::Clause(!clause(inner)),
            ExprKind::Any(inner) => Phrase::Clause(set(inner).exists()),
            ExprKind::No(inner) => Phrase::Clause(!set(inner).exists()),
            ExprKind::All(inner) => Phrase::Clause(self.all_within(inner, voice)),
            ExprKind::Compare(left, comparison, right) => {
                let side = |side| match self.phrase(side, voice) {
                    Phrase::Amount(amount) => amount,
                    other @ (Phrase::Set(_) | Phrase::Clause(_)) => Amount::called(other.text()),
                };
                Phrase::Clause(side(left).compare(*comparison, &side(right)))
            }
            ExprKind::Of(inner, who) => self.belonging(inner, self.owner(who, voice), voice),
            ExprKind::Sided(side, inner) => self.belonging(inner, self.side(*side, voice), voice),
            ExprKind::AttackedBy(who) => Phrase::Set(
                Set::any_square().that_is(format!("attacked by {}", self.subject(who, voice).name)),
            ),
            ExprKind::Repeated(times, proviso) => {
                let times = self.amount(times, voice);
                let times = if times.value == Some(2) {
                    "twice".into()
                } else {
                    format!("{} times", times.text)
                };
                let proviso = proviso.as_ref().map_or_else(String::new, |proviso| {
                    let (whose, test) = (voice.own.possessive(), self.clause(proviso, voice));
                    format!(" while, after each of {whose} turns, {}", test.text())
                });
                let occurred =
                    |not| format!("the same position has {not}occurred {times}{proviso}");
                Phrase::Clause(Clause::new(occurred(""), occurred("not ")))
            }
            ExprKind::Novel(novelty) => {
                let before = match novelty {
                    Novelty::Changed => "at the start of the turn".into(),
                    Novelty::Situation => {
                        format!("after any of {} earlier turns", voice.own.possessive())
                    }
                    Novelty::Position => "at any earlier time".into(),
                };
                Phrase::Clause(Clause::new(
                    format!("the board is not as it was {before}"),
                    format!("the board is as it was {before}"),
                ))
            }
            ExprKind::Stuck(who) => Phrase::Clause(self.stuck(who, voice)),
            ExprKind::InCheck(who) => {
                let party = who.as_ref().map_or(voice.next.clone(), |who| self.subject(who, voice));
                Phrase::Clause(Clause::is(&party, "in check"))
            }
            ExprKind::ToMove(who) => {
                Phrase::Clause(Clause::is(&self.subject(who, voice), "to move"))
            }
            ExprKind::Extreme { highest, axis, of } => {
                let (which, line) = match (highest, axis) {
                    (true, Axis::Rank) => ("highest", "rank"),
                    (false, Axis::Rank) => ("lowest", "rank"),
                    (true, Axis::File) => ("rightmost", "file"),
                    (false, Axis::File) => ("leftmost", "file"),
                };
                let of = set(of);
                let none = if self.may_be_empty(&of) { " (0 if there is none)" } else { "" };
                Phrase::Amount(Amount::called(format!(
                    "the {which} {line} with {}{none}",
                    of.one()
                )))
            }
            ExprKind::During(phase) => Phrase::Clause(Clause::is(
                &Party::one("the game"),
                &format!("in its {} phase", spaced(&phase.text)),
            )),
            ExprKind::Is(who, other) => Phrase::Clause(Clause::is(
                &self.subject(who, voice),
                &self.subject(other, voice).name,
            )),
            ExprKind::Directions { along, axes } => {
                let which = if *axes { "the axes" } else { "the directions" };
                let (names, range) = self.directions(along, true, voice);
                let far = match range {
                    _ if !matches!(along, Along::Betza(_)) => String::new(),
                    1 => " of one step".into(),
                    UNLIMITED => String::new(),
                    _ => format!(" of up to {range} steps"),
                };
                Phrase::Set(Set::region(&format!("{which}{far}{names}")))
            }
            ExprKind::Tiles(width, height) => {
                let [width, height] =
                    [width, height].map(|side| self.amount(side, voice).figures());
                Phrase::Set(Set::region(&format!("the {width}x{height} blocks")))
            }
            ExprKind::Over(over) => self.over(over, voice),
            ExprKind::Can(step) => {
                let steps = self.in_a_line(step, voice);
                let can = |not| format!("{} can{not} {steps}", voice.own.name);
                Phrase::Clause(Clause::new(can(""), can("not")))
            }
        }
    }

    fn as_seen(&self, squares: String, voice: &Voice) -> String {
        self.has_turned.set(self.has_turned.get() || voice.turned);
        if voice.turned { format!("{} {squares}", voice.own.possessive()) } else { squares }
    }

    fn band(&self, axis: Axis, first: &Expr, last: Option<&Expr>, voice: &Voice) -> Set {
        let index = |index: &Expr| match self.amount(index, voice) {
            Amount { value: Some(file @ 1..=26), .. } if axis == Axis::File => {
                file_name(file - 1).into()
            }
            Amount { value: Some(rank), .. } => rank.to_string(),
            other => other.text,
        };
        let line = if axis == Axis::File { "file" } else { "rank" };
        let lines = match last {
            Some(last) => format!("{line}s {} to {}", index(first), index(last)),
            None => format!("{line} {}", index(first)),
        };
        Set::region(&self.as_seen(lines, voice))
    }

    fn chain(&self, first: &Expr, rest: &[(Operator, Expr)], voice: &Voice) -> Phrase {
        if let Some(who) = player_in_check(first, rest, |name| self.meaning(name).is_some()) {
            return Phrase::Clause(Clause::is(&self.subject(&who, voice), "in check"));
        }
        rest.iter().fold(self.phrase(first, voice), |left, (operator, right)| match left {
            Phrase::Amount(left) => {
                Phrase::Amount(left.apply(*operator, self.amount(right, voice)))
            }
            Phrase::Set(left) if *operator == Operator::Plus => {
                Phrase::Set(Set::union(vec![left, self.set(right, voice)]))
            }
            Phrase::Set(left) => {
                Phrase::Set(left.within(&self.set(right, voice), *operator == Operator::In))
            }
            Phrase::Clause(_) => left,
        })
    }

    /// The two parts of `all X in Y`, where Y is all that follows the last `in`.
    pub fn members_and_place(&self, inner: &Expr, voice: &Voice) -> Option<(Set, Set)> {
        if let ExprKind::Chain(first, rest) = &*inner.kind
            && self.spend(rest.len())
            && let Some(split) = rest.iter().rposition(|(operator, _)| *operator == Operator::In)
            && let Phrase::Set(members) = self.chain(first, &rest[..split], voice)
            && let Phrase::Set(outer) = self.chain(&rest[split].1, &rest[split + 1..], voice)
        {
            return Some((members, outer));
        }
        None
    }

    fn all_within(&self, inner: &Expr, voice: &Voice) -> Clause {
        match self.members_and_place(inner, voice) {
            // "Each of them is there" leaves room for none, as "it is there" does not.
            Some((one, outer)) if one.is_single() && self.may_be_empty(&one) => {
                Clause::one_of(vec![one.all_within(&outer), !one.exists()], voice)
            }
            Some((members, outer)) => members.all_within(&outer),
            None => Clause::called(&self.written(inner)),
        }
    }

    fn may_be_empty(&self, set: &Set) -> bool {
        let rules = &self.lowerer.rules;
        let mut move_rules = rules.powers.iter().flat_map(|kind| kind.move_rules.iter().flatten());
        let changes = self.lowerer.mentions.capturing_step
            || rules.powers.iter().any(|kind| kind.is_made_in_play);
        set.is_narrowed()
            || set.names_kinds()
                && (changes
                    || move_rules.any(|move_rule| {
                        move_rule.pattern.captures() && !rules.players[1..].is_empty()
                    }))
    }

    fn is_everyone(&self, who: &Who) -> bool {
        matches!(who, Who::Named(name) if name.key == "everyone" && self.lowerer.find_player(name).is_none())
    }

    fn stuck(&self, who: &Who, voice: &Voice) -> Clause {
        if self.is_everyone(who) {
            return Clause::new(
                "no player has a legal move".into(),
                "some player has a legal move".into(),
            );
        }
        let has = self.subject(who, voice).does("have");
        Clause::new(format!("{has} no legal move"), format!("{has} a legal move"))
    }

    fn side(&self, side: Side, voice: &Voice) -> Owner {
        let opponent =
            voice.side.filter(|_| self.lowerer.rules.players.len() == 2).map(|side| 1 - side);
        match (side, opponent) {
            (Side::Own, _) => Owner::Party(voice.own.clone(), voice.side),
            (Side::Enemy, Some(other)) => Owner::Party(self.party(other), opponent),
            (Side::Enemy, None) => {
                voice.rival.clone().map_or(Owner::Enemy, |it| Owner::Party(it, None))
            }
            (Side::Neutral, _) => Owner::Neutral,
        }
    }

    fn owner(&self, who: &Who, voice: &Voice) -> Owner {
        let name = match who {
            Who::Next(_) => return Owner::Party(voice.next.clone(), None),
            Who::Last(_) => return Owner::Party(voice.last.clone(), None),
            Who::Named(name) => name,
        };
        match (self.lowerer.find_player(name), name.key.as_str()) {
            (Some(player), _) => Owner::Party(self.party(player), Some(player)),
            (None, "own") => self.side(Side::Own, voice),
            (None, "enemy") => self.side(Side::Enemy, voice),
            (None, _) => Owner::Party(Party::one("any player"), None),
        }
    }

    fn subject(&self, who: &Who, voice: &Voice) -> Party {
        self.owner(who, voice).party()
    }

    /// `own X`, `enemy X` and `X of PLAYER`: their pieces, their counter, or squares as they see them.
    fn belonging(&self, inner: &Expr, owner: Owner, voice: &Voice) -> Phrase {
        match self.phrase(inner, voice) {
            Phrase::Set(pieces) if pieces.is_pieces() => Phrase::Set(pieces.owned_by(owner)),
            Phrase::Set(_) | Phrase::Amount(_) | Phrase::Clause(_) => {
                let side = if let Owner::Party(_, side) = owner { side } else { None };
                let is_rival =
                    matches!(owner, Owner::Enemy) && self.lowerer.rules.players.len() == 2;
                let rival = is_rival.then(|| voice.own.clone());
                self.phrase(
                    inner,
                    &Voice { own: owner.party(), side, rival, turned: true, ..voice.clone() },
                )
            }
        }
    }
}

impl Phrase {
    fn text(&self) -> String {
        match self {
            Phrase::Amount(amount) => amount.text.clone(),
            Phrase::Clause(clause) => clause.text().into(),
            Phrase::Set(set) => set.whole(),
        }
    }

    /// One of the same type that is known only by this name.
    fn renamed(&self, name: &str) -> Phrase {
        match self {
            Phrase::Amount(_) => Phrase::Amount(Amount::called(name.into())),
            Phrase::Clause(_) => Phrase::Clause(Clause::called(name)),
            Phrase::Set(set) => Phrase::Set(set.renamed(name)),
        }
    }
}
