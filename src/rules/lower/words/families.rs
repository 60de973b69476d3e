//! Families, and what is said of all of one.

use super::{Amount, Clause, Narrator, Phrase, Set, Voice, spaced};
use crate::rules::lower::names::Meaning;
use crate::rules::lower::scope::Scope;
use crate::syntax::ast::{Expr, ExprKind, Family, Name, Over, Quantifier};

/// One member of a family, as a rule speaks of it.
pub struct Member {
    /// "a number from 1 to 3"
    pub any: String,
    /// Its name, in quotation marks.
    pub called: String,
    pub is_piece: bool,
}

impl Narrator<'_, '_> {
    /// What a player is to do at a `choose`.
    pub fn choice(&self, name: &Name, family: &Family, scope: &Scope) -> String {
        format!("choose {}", self.member(name, family, &mut self.voice_within(scope)).any)
    }

    /// `voice` gains the name.
    pub(super) fn member(&self, name: &Name, family: &Family, voice: &mut Voice) -> Member {
        let called = format!("“{}”", spaced(&name.text));
        let number = Phrase::Amount(Amount::called(called.clone()));
        let (any, phrase) = match (&family.last, &*family.first.kind) {
            (Some(last), _) => {
                let [first, last] =
                    [&family.first, last].map(|end| self.amount(end, voice).figures());
                (format!("a number from {first} to {last}"), number)
            }
            (None, ExprKind::List(items))
                if matches!(self.phrase(&items[0], voice), Phrase::Amount(_)) =>
            {
                (
                    crate::text::listed(
                        items.iter().map(|it| self.amount(it, voice).figures()),
                        "or",
                    ),
                    number,
                )
            }
            (None, ExprKind::Call { name, arguments, .. })
                if name.key == "groups" && self.meaning(name).is_none() =>
            {
                let of = Set::union(arguments.iter().map(|it| self.set(it, voice)).collect());
                (format!("a group of {}", of.counted()), Phrase::Set(of.renamed(&called)))
            }
            (None, _)
                if self.is_direction(&family.first, voice) || self.is_family(&family.first) =>
            {
                let members = self.set(&family.first, voice);
                let is_kinds = matches!(&*family.first.kind, ExprKind::Name(name) | ExprKind::Call { name, .. } if name.key == "kinds");
                let member = if is_kinds {
                    Set::kind(&called, false, false, false)
                } else {
                    members.renamed(&called)
                };
                (format!("one of {}", members.whole()), Phrase::Set(member))
            }
            (None, _) => match self.set(&family.first, voice) {
                pieces if pieces.is_pieces() => {
                    (pieces.one(), Phrase::Set(Set::piece(&called, false)))
                }
                other => (other.one(), Phrase::Set(Set::squares(vec![called.clone()]))),
            },
        };
        let is_piece =
            matches!(&phrase, Phrase::Set(set) if set.is_pieces() && set.kind_name().is_none());
        voice.ways.extend(self.is_direction(&family.first, voice).then(|| name.key.clone()));
        voice.locals.push((name.key.clone(), phrase));
        Member { any, called, is_piece }
    }

    pub(super) fn is_direction(&self, expr: &Expr, voice: &Voice) -> bool {
        self.lowerer.is_direction(expr, &Scope::fixed())
            || matches!(&*expr.kind, ExprKind::Name(name) if voice.ways.contains(&name.key))
    }

    fn is_family(&self, expr: &Expr) -> bool {
        if let ExprKind::Chain(first, _) = &*expr.kind {
            return self.is_family(first);
        }
        let (ExprKind::Name(name) | ExprKind::Call { name, .. }) = &*expr.kind else {
            return matches!(*expr.kind, ExprKind::Tiles(..));
        };
        match self.meaning(name) {
            Some(meaning) => matches!(meaning, Meaning::Zones(_) | Meaning::Attribute),
            None => ["rows", "columns", "sides", "corners", "layers", "kinds"]
                .contains(&name.key.as_str()),
        }
    }

    pub(super) fn over(&self, over: &Over, voice: &Voice) -> Phrase {
        let inner = &mut voice.clone();
        let Member { any, called, is_piece } = self.member(&over.name, &over.family, inner);
        let (each, test) = (format!("{called} that is {any}"), || self.clause(&over.body, inner));
        let exists = |test: Clause| {
            let (some, test) = (format!("{any} (call it {called})"), test.text());
            Clause::new(format!("for {some}, {test}"), format!("for no {each}, {test}"))
        };
        match over.quantifier {
            Quantifier::Any => Phrase::Clause(exists(test())),
            Quantifier::No => Phrase::Clause(!exists(test())),
            Quantifier::All => Phrase::Clause(Clause::new(
                format!("for every {each}, {}", test().text()),
                exists(!test()).text().into(),
            )),
            Quantifier::Each => {
                let all = self.set(&over.family.first, voice);
                if self.is_family(&over.family.first) || over.family.last.is_some() {
                    return Phrase::Set(
                        all.renamed(&format!("each {each}, such that {}", test().text())),
                    );
                }
                // Where "it" is already the piece that moves, the member keeps its name.
                if voice.actor.0 == "it" {
                    return Phrase::Set(
                        all.that_is(format!("such that, calling that {called}, {}", test().text())),
                    );
                }
                let it = if is_piece {
                    Set::piece("it", false)
                } else {
                    Set::squares(vec!["it".into()])
                };
                let mut inner = voice.clone();
                inner.locals.push((over.name.key.clone(), Phrase::Set(it)));
                Phrase::Set(
                    all.that_is(format!("where {}", self.clause(&over.body, &inner).text())),
                )
            }
            Quantifier::Sum => Phrase::Amount(Amount::called(format!(
                "the sum of {}, for every {each}",
                self.amount(&over.body, inner).text
            ))),
        }
    }
}
