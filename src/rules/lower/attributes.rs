//! What a kind is like, such as `strength = 3` or `colour = red`, and conditions on captures.

use std::sync::Arc;

use super::names::{Declared, Meaning};
use super::scope::{Context, Scope};
use super::value::{KindMask, Member, Value};
use super::{Lowered, Lowerer, pick};
use crate::diagnostic::Problem;
use crate::equipment::KindId;
use crate::rules::annotations::Purpose;
use crate::rules::core::{CAPTOR, Cells, Number, Test};
use crate::rules::walk::Part;
use crate::syntax::ast::{Clause, Expr, ExprKind, Name, StatementKind};

impl<'a> Lowerer<'a> {
    fn attributes(&self, kind: KindId) -> impl Iterator<Item = (&'a Name, &'a Expr)> + use<'a> {
        self.pieces[kind].clauses.iter().filter_map(|(clause, _)| {
            if let Clause::Attribute(name, value) = clause { Some((name, value)) } else { None }
        })
    }

    pub fn attribute_of(&self, kind: KindId, name: &Name) -> Option<&'a Expr> {
        self.attributes(kind).find(|(known, _)| known.key == name.key).map(|(_, value)| value)
    }

    /// Comes after all other names, since a value is a word of its own only if it is none of those.
    pub fn declare_attributes(&mut self) {
        for kind in 0..self.pieces.len() {
            for (name, value) in self.attributes(kind) {
                if self.attribute_of(kind, name).is_some_and(|first| first.span != value.span) {
                    let problem = Problem::Duplicate(format!("this piece's `{}`", name.text));
                    self.faults.push(problem.at(name.span).hint("keep one of the two"));
                }
                let meaning = self.names.get(name.key.as_str()).map(|declared| &declared.meaning);
                if !matches!(
                    meaning,
                    Some(Meaning::Attribute | Meaning::CellCounter { on_pieces: true })
                ) {
                    self.check_name(name, &[]);
                    self.declare(name, Meaning::Attribute);
                }
                if let ExprKind::Name(word) = &*value.kind
                    && !self.names.contains_key(word.key.as_str())
                    && !["yes", "no", "true", "false"].contains(&word.key.as_str())
                {
                    self.names.insert(&word.key, Declared { name: word, meaning: Meaning::Trait });
                    self.used.insert(word.key.clone());
                }
            }
        }
    }

    /// The word that a value is, if it is no number or switch.
    fn as_trait(&self, value: &'a Expr) -> Option<&'a Name> {
        let ExprKind::Name(word) = &*value.kind else { return None };
        matches!(self.names.get(word.key.as_str())?.meaning, Meaning::Trait).then_some(word)
    }

    /// By kind: a number, 1 for `yes`, or a word's place among this attribute's; 0 if it has none.
    pub fn attribute_values(&mut self, name: &Name) -> Lowered<Arc<[i32]>> {
        let (kinds, mut words) = (0..self.pieces.len(), Vec::new());
        let written = || kinds.clone().filter_map(|kind| self.attribute_of(kind, name));
        if let Some(word) = written().find_map(|value| self.as_trait(value))
            && let Some(other) = written().find(|value| self.as_trait(value).is_none())
        {
            let hint =
                self.suggest(&word.text, self.names.keys().copied().filter(|it| *it != word.key));
            return Err(Problem::unsupported(format!("`{}` mixes words and numbers", name.text))
                .at(word.span)
                .note("this is no new word", other.span)
                .hint(hint.unwrap_or_else(|| {
                    "give every piece a word, or every piece a number".into()
                })));
        }
        let of_kind = |kind| {
            let Some(value) = self.attribute_of(kind, name) else { return Ok(0) };
            if let Some(word) = self.as_trait(value) {
                words.extend((!words.contains(&&word.key)).then_some(&word.key));
                return Ok(
                    words.iter().position(|known| **known == word.key).unwrap_or(0) as i32 + 1
                );
            }
            match self.expand(&name.text, name.span, |this| this.value(value, &Scope::fixed()))? {
                Value::Number(Number::Const(number)) => Ok(number),
                Value::Test(Test::Const(holds)) => Ok(holds.into()),
                other => {
                    Err(other.mismatch("a fixed number, `yes`, `no` or a new word is", value.span))
                }
            }
        };
        kinds.map(of_kind).collect()
    }

    /// An attribute alone is a family: the pieces that have each of its values but 0.
    pub fn attribute_family(&mut self, name: &Name) -> Lowered<Value> {
        let values = self.attribute_values(name)?;
        let mut distinct: Vec<i32> = values.iter().copied().filter(|&value| value != 0).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let pieces = distinct.into_iter().map(|value| self.of_kinds(|kind| values[kind] == value));
        Ok(Value::Family(
            pieces.map(|set| Member { is_item: false, ..Member::item(set) }).collect(),
        ))
    }

    /// The pieces that have this word as a value.
    pub fn trait_value(&mut self, word: &Name) -> Value {
        let names = |kind| {
            self.attributes(kind)
                .filter(|(_, value)| self.as_trait(value).is_some_and(|it| it.key == word.key))
        };
        let attributes: Vec<String> =
            (0..self.pieces.len()).flat_map(names).map(|(name, _)| name.key.clone()).collect();
        let pieces = self.of_kinds(|kind| names(kind).next().is_some());
        self.used.extend(attributes);
        pieces
    }

    fn of_kinds(&self, is_meant: impl Fn(KindId) -> bool) -> Value {
        let kinds = || (0..self.pieces.len()).filter(|&kind| is_meant(kind));
        let cells = Cells::union(kinds().map(|kind| Cells::Layer(self.rules.layers.kind(kind))));
        Value::Pieces(
            cells,
            KindMask { kinds: kinds().map(|kind| 1 << kind).sum(), ..KindMask::ALL },
        )
    }

    /// A condition on a capture, in which `captor` and `victim` are the two pieces.
    pub fn capture_test(&mut self, condition: &Expr, scope: Scope) -> Lowered<Test> {
        let test = self.test(condition, &Scope { is_capture: true, ..scope })?;
        if Part::Test(&test).mentions(&|part| matches!(part, Part::Cells(Cells::Var(CAPTOR)))) {
            self.mentions.capturing_step = true;
        }
        Ok(test)
    }

    pub fn capture_rule(&mut self) -> Lowered<()> {
        let Some((condition, span)) = self.each(pick!(StatementKind::CaptureRule(it) => it)).next()
        else {
            return Ok(());
        };
        let tests = self.all_players().map(|side| {
            let scope = Scope::new(Context::Piece, Some(side));
            self.site((span, Some(side)), Purpose::Capture(None), |this| {
                this.capture_test(condition, scope)
            })
            .0
        });
        let tests = tests.collect::<Lowered<_>>()?;
        self.mentions.capturing_step = true;
        self.rules.capture_rule = Some((tests, self.condition(condition, &Scope::fixed()).into()));
        Ok(())
    }
}
