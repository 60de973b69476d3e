//! What a rule sheet says of each kind of piece.

use super::{Narrator, Phrase, Voice, spaced};
use crate::english::{self, Party};
use crate::equipment::KindId;
use crate::ruleset::{Item, STILL};
use crate::syntax::ast::{Becomes, Clause, Drops, Expr, Motion, Moves, Step};
use crate::text::listed;

impl Narrator<'_, '_> {
    /// What limits a way of moving, to follow "only", unless it is always open.
    pub fn move_limits(&self, moves: &Moves, kind: KindId) -> Option<String> {
        let voice = Voice { next: Party::you(), ..self.piece_voice(kind, Party::you()) };
        let place = |word: &str, squares| format!("{word} {}", self.set(squares, &voice).one());
        let when = moves.when.as_ref().map(|when| self.clause(when, &voice));
        let when = when
            .filter(|when| when.value != Some(true))
            .map(|when| format!("when {}", when.text()));
        let limits = [
            moves.from.as_ref().map(|from| place("from", from)),
            moves.to.as_ref().map(|to| place("to", to)),
            when,
        ];
        let how = match moves.motion {
            Motion::Along(..) => {
                let is_usual = moves.manner.capturing.is_none() && moves.manner.onto.is_none();
                let capture = if is_usual { ", capturing any enemy that it lands on" } else { "" };
                vec![format!(
                    "in this way: it {}{capture}",
                    self.motion(&moves.motion, &moves.manner, &voice)
                )]
            }
            Motion::Betza(_) | Motion::Anywhere | Motion::Lifted => {
                let manner = self.manner(&moves.manner, &voice).join(", ");
                Vec::from_iter((!manner.is_empty()).then(|| format!("in this way: {manner}")))
            }
        };
        Some(listed(how.into_iter().chain(limits.into_iter().flatten()), "and"))
            .filter(|limits| !limits.is_empty())
    }

    pub fn follow_up(&self, step: &Step, kind: KindId) -> String {
        self.in_a_line(step, &self.piece_voice(kind, Party::you()))
    }

    /// When a kind can be captured, to follow "only when".
    pub fn capturable(&self, condition: &Expr, kind: KindId) -> super::Clause {
        let owner = Party::one("its owner");
        self.clause(condition, &Voice { next: owner.clone(), ..self.piece_voice(kind, owner) })
    }

    /// All that is said of a kind but its moves.
    pub(super) fn piece(&self, kind: KindId) -> Vec<Item> {
        let rules = &self.lowerer.rules;
        let (voice, squares) =
            (self.piece_voice(kind, Party::you()), rules.kinds[kind].forms[0].len() as i32);
        let line = |(clause, _): &(Clause, _)| {
            self.refuelled();
            Some(match clause {
                Clause::Symbol(_)
                | Clause::Moves(_)
                | Clause::MovesLike(_)
                | Clause::Castles(..) => return None,
                Clause::Size(_) | Clause::Shape(_) if squares == 1 => return None,
                Clause::Size(_) | Clause::Shape(_) => {
                    format!("it is one piece that covers {} squares", english::number(squares))
                }
                Clause::Attribute(name, value) => match self.phrase(value, &voice) {
                    Phrase::Amount(amount) => {
                        let varies = rules.cell_counters.iter().any(|it| it.name == name.text);
                        let verb = if varies { "starts at" } else { "is" };
                        format!("its {} {verb} {}", spaced(&name.text), amount.figures())
                    }
                    Phrase::Clause(is_so) => format!(
                        "it is {}{}",
                        if is_so.value == Some(true) { "" } else { "not " },
                        spaced(&name.text)
                    ),
                    Phrase::Set(_) => {
                        format!("its {} is {}", spaced(&name.text), self.written(value))
                    }
                },
                Clause::Lies(_) if squares == 1 => "it lies on an edge".into(),
                Clause::Lies(_) => format!(
                    "it lies along {} edges in a row, and cannot cross another",
                    english::number(squares / 2 + 1)
                ),
                Clause::Turns => "it may be turned when it is put down".into(),
                Clause::Flips => "it may be flipped over when it is put down".into(),
                Clause::Royal => {
                    "no turn of yours may leave it in check, where the enemy could capture it"
                        .into()
                }
                Clause::Capturable(condition) => {
                    match condition.as_ref().map(|condition| self.capturable(condition, kind)) {
                        Some(always) if always.value == Some(true) => return None,
                        Some(when) if when.value.is_none() => {
                            format!("it can be captured only when {}", when.text())
                        }
                        _ => "it can never be captured".into(),
                    }
                }
                Clause::Becomes(becomes) => self.promotion(becomes, &voice),
                Clause::Drops(drops) => self.dropping(drops, &voice),
                Clause::ReturnsAs(other) => format!(
                    "once captured, it is {} in hand",
                    self.kinds(std::slice::from_ref(other), &voice)
                ),
            })
        };
        let is_still =
            rules.powers[kind].move_rules[0].iter().all(|rule| rule.pattern.terms().is_empty());
        let clauses = self.lowerer.pieces[kind].clauses.iter().filter_map(line);
        let still = is_still.then(|| STILL.into());
        still.into_iter().chain(clauses).map(Item::new).collect()
    }

    fn promotion(&self, becomes: &Becomes, voice: &Voice) -> String {
        let [on, from] = [&becomes.on, &becomes.from]
            .map(|squares| squares.as_ref().map(|squares| self.set(squares, voice).one()));
        let after = match (on, from) {
            (Some(on), Some(_)) => format!("after a move to or from {on}"),
            (Some(on), None) => format!("after a move to {on}"),
            (None, Some(from)) => format!("after a move from {from}"),
            (None, None) => "after a move".into(),
        };
        let when =
            becomes.when.as_ref().map(|when| format!(", if {}", self.clause(when, voice).text()));
        let verb = if becomes.optional { "may become" } else { "becomes" };
        format!(
            "{after}{}, it {verb} {}",
            when.unwrap_or_default(),
            self.kinds(&becomes.kinds, voice)
        )
    }

    fn dropping(&self, drops: &Drops, voice: &Voice) -> String {
        let when =
            drops.when.as_ref().map(|when| format!(", when {}", self.clause(when, voice).text()));
        let then = drops.then.as_ref().map(|then| format!("; {}", self.in_a_line(then, voice)));
        format!(
            "from your hand it may be put on {}{}{}",
            self.free(drops.on.as_ref(), voice),
            when.unwrap_or_default(),
            then.unwrap_or_default()
        )
    }
}
