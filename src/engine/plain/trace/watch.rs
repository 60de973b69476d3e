//! Works out the expressions that the rules watch.

use super::{B, Debugger};
use crate::bits::Bits;
use crate::decision::{Fuel, Judging};
use crate::diagnostic::Span;
use crate::engine::State;
use crate::engine::plain::eval::{Eval, Vars};
use crate::equipment::arrangement::Piece;
use crate::rules::annotations::{Purpose, Site, Watch, Watched};
use crate::rules::core::{Player, Test};
use crate::ruleset::trace::{self, MOST_NAMED, Seen, Value};
use crate::text;

impl Debugger {
    /// The value of a query, with `piece` as `self`, unless it is too much work.
    pub fn evaluate(
        &self,
        watch: &Watch,
        state: &State<B>,
        piece: Option<Piece>,
        judging: Judging,
    ) -> Option<Seen> {
        let vars = Vars::default().with_self(piece.map_or(B::EMPTY, |it| self.engine.body_of(&it)));
        let fuel = Fuel::new();
        let eval = Eval { judging, ..Eval::new(&self.engine, state, &vars, &fuel) };
        self.seen(watch, &eval)
    }

    /// The players for whom the rule that holds `span` is now worked out.
    pub fn sides_at(&self, span: Span, state: &State<B>) -> Vec<Player> {
        let (vars, fuel) = (Vars::default(), Fuel::new());
        let eval = Eval::new(&self.engine, state, &vars, &fuel);
        let is_at_work = |site: &&Site| {
            site.span.contains(span)
                && !matches!(&site.purpose, Purpose::End(_, is_asked) if !eval.test(is_asked))
        };
        self.annotations.sites.iter().filter(is_at_work).filter_map(|site| site.side).collect()
    }

    /// None if it is too much work.
    pub(super) fn seen(&self, watch: &Watch, eval: &Eval<B>) -> Option<Seen> {
        let (value, squares) = self.value(&watch.value, eval);
        if eval.fuel.is_spent() {
            return None;
        }
        let text = watch.label.clone().unwrap_or_else(|| self.excerpt(watch.span));
        let mut parts = self.all_seen(&watch.parts, eval);
        if let (Watched::Test(Test::Repeated(..)), []) = (&watch.value, &parts[..]) {
            let (text, value) = (
                "occurrences of the position".into(),
                Value::Number(eval.judging.occurrences.into()),
            );
            parts.push(Seen {
                span: watch.span,
                text,
                value,
                squares: B::EMPTY,
                parts: Vec::new(),
            });
        }
        Some(Seen { span: watch.span, text, value, squares, parts })
    }

    /// Leaves out those that say no more than their text, or than an earlier one.
    pub(super) fn all_seen<'w>(
        &self,
        watches: impl IntoIterator<Item = &'w Watch>,
        eval: &Eval<B>,
    ) -> Vec<Seen> {
        let mut all: Vec<Seen> = Vec::new();
        for seen in watches.into_iter().filter_map(|watch| self.seen(watch, eval)) {
            let is_plain = seen.words(&self.engine.rules.board, usize::MAX) == seen.text;
            all.extend(
                (!is_plain && all.iter().all(|known| known.span != seen.span)).then_some(seen),
            );
        }
        all
    }

    /// What a site sees. `mover` is the piece that a step moves, once that is known.
    pub(super) fn seen_at(&self, site: &Site, eval: &Eval<B>, mover: Option<Piece>) -> Vec<Seen> {
        let Purpose::Move { pieces } = site.purpose else {
            let mut seen = self.all_seen(&site.watches, eval);
            let taken = seen.iter().position(|it| it.value == Value::Test(true));
            if let (Purpose::Branch, Some(taken)) = (&site.purpose, taken) {
                seen.truncate(taken + 1);
            }
            return seen;
        };
        let (choice, manner): (Vec<_>, Vec<_>) =
            site.watches.iter().partition(|watch| Some(watch.span) == pieces);
        let vars = mover.map(|piece| eval.vars.with_self(self.engine.body_of(&piece)));
        let manner = vars.map(|vars| self.all_seen(manner, &Eval { vars: &vars, ..*eval }));
        [self.all_seen(choice, eval), manner.unwrap_or_default()].concat()
    }

    /// What the line of a piece at `span` sees, with the `self` of `eval`.
    pub(super) fn seen_by_moves(&self, span: Span, side: Player, eval: &Eval<B>) -> Vec<Seen> {
        let is_it = |site: &&Site| {
            matches!(site.purpose, Purpose::Moves) && (site.span, site.side) == (span, Some(side))
        };
        let site = self.annotations.sites.iter().find(is_it);
        site.map(|site| self.all_seen(&site.watches, eval)).unwrap_or_default()
    }

    fn value(&self, watched: &Watched, eval: &Eval<B>) -> (Value, B) {
        let rules = &self.engine.rules;
        match watched {
            Watched::Number { value, in_halves } => {
                let number = f64::from(eval.number(value)) / if *in_halves { 2.0 } else { 1.0 };
                (Value::Number(number), eval.counted(value))
            }
            Watched::Test(test) => {
                let holds = eval.test(test);
                (Value::Test(holds), eval.witness(test, holds))
            }
            Watched::Squares(cells) => (Value::Squares, eval.cells(cells)),
            Watched::Pieces(cells) => {
                let cells = eval.cells(cells);
                (Value::Pieces(self.engine.pieces(eval.state, cells).count()), cells)
            }
            Watched::Kind(kind) => (
                Value::Named(rules.kinds[*kind].name.clone()),
                self.engine.of_kind(eval.state, *kind),
            ),
            Watched::Directions(ways) => {
                let limit = |range: u16| match range {
                    _ if u32::from(range) >= rules.board.squares().count() => String::new(),
                    1 => " (one step)".into(),
                    _ => format!(" (up to {range} steps)"),
                };
                let runs = ways.chunk_by(|a, b| a.1 == b.1).map(|run| {
                    run.iter().map(|way| &*way.0).collect::<Vec<_>>().join(" ") + &limit(run[0].1)
                });
                let words =
                    runs.reduce(|all, run| format!("{all}, {run}")).unwrap_or("nothing".into());
                (Value::Named(words), ways.iter().fold(B::EMPTY, |all, way| all | way.2))
            }
            Watched::Family(members) => {
                let belonging = members.iter().filter(|(belongs, _)| eval.test(belongs));
                let (mut words, mut all) = (Vec::new(), B::EMPTY);
                for (value, squares) in belonging.map(|(_, member)| self.value(member, eval)) {
                    all |= squares;
                    words.push(trace::words(&rules.board, &value, squares, MOST_NAMED));
                }
                (Value::Family(words), all)
            }
        }
    }

    /// What is written at `span`, on one line and without its comments.
    pub(super) fn excerpt(&self, span: Span) -> String {
        let lines =
            self.engine.rules.sources.text(span).lines().map(crate::syntax::without_comment);
        text::printable(&text::single_spaced(&lines.collect::<Vec<_>>().join(" ")))
    }
}
