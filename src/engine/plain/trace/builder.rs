//! Turns a trail into steps: each with its line, what it saw, and what it changed.

use super::{B, Debugger};
use crate::bits::Bits;
use crate::decision::{Fuel, Part};
use crate::diagnostic::Span;
use crate::engine::State;
use crate::engine::plain::eval::Eval;
use crate::engine::plain::event::{Checkpoint, Event};
use crate::engine::plain::frame::Trail;
use crate::equipment::arrangement::Piece;
use crate::rules::annotations::{Purpose, Site};
use crate::rules::core::{Player, SELF, SiteId};
use crate::ruleset::difference;
use crate::ruleset::trace::{MOST_NAMED, Seen, Step};
use crate::text::counted;

/// Of a longer turn, the middle is told as one step.
const MOST_EVENTS: usize = 600;

pub(super) struct Entry<'t> {
    pub step: Step,
    pub site: Option<SiteId>,
    /// As the step began.
    pub at: &'t Checkpoint<B>,
}

pub(super) struct TraceBuilder<'t> {
    pub debugger: &'t Debugger,
    pub fuel: Fuel,
    pub entries: Vec<Entry<'t>>,
    /// The changes up to this have been told.
    closed: Option<&'t Checkpoint<B>>,
}

impl Debugger {
    /// The steps that were passed, and those that refuse. `end` is the position after a legal turn.
    pub(super) fn tell(&self, trail: &Trail<B>, end: Option<&State<B>>) -> (Vec<Step>, Vec<Step>) {
        let mut checkpoints: Vec<_> = trail.iter().collect();
        checkpoints.reverse();
        let first_refusal = checkpoints.iter().position(|it| matches!(it.event, Event::Refusal(_)));
        checkpoints.truncate(first_refusal.map_or(checkpoints.len(), |place| place + 1));
        let middle = MOST_EVENTS / 2..checkpoints.len().saturating_sub(MOST_EVENTS / 2);
        let (mut builder, mut refusing) = (
            TraceBuilder { debugger: self, fuel: Fuel::new(), entries: Vec::new(), closed: None },
            Vec::new(),
        );
        for (place, &at) in checkpoints.iter().enumerate() {
            if middle.contains(&place) && place > middle.start {
                continue;
            }
            // A piece is spared in the middle of a step.
            if !matches!(at.event, Event::Spared(..)) {
                builder.close(&at.state, Some(at));
            }
            match &at.event {
                _ if middle.contains(&place) => {
                    builder.unwritten(at, &counted(middle.len(), "more step"))
                }
                Event::Start(Some(span)) => builder.written(at, *span, None, Vec::new()),
                Event::Start(None) => builder.unwritten(at, "the turn begins"),
                Event::Mark(site) => builder.mark(at, *site),
                Event::Travel(part, span, side) => builder.travel(at, part, *span, *side),
                Event::Spared(piece, captor) => builder.spare(at, piece, *captor),
                Event::Stop => builder.unwritten(at, "the turn ends"),
                Event::Refusal(cause) => {
                    builder.entries.pop_if(|last| matches!(last.at.event, Event::Stop));
                    refusing = builder.refusal(at, cause)
                }
            }
        }
        end.into_iter().for_each(|end| builder.close(end, None));
        (builder.steps(), refusing)
    }

    /// A step that has only its line so far. Its blocks are told by their own steps.
    pub(super) fn step_at(&self, span: Span) -> Step {
        let title = crate::syntax::without_blocks(&self.excerpt(span));
        Step { span: Some(span), title, ..Step::default() }
    }
}

impl<'t> TraceBuilder<'t> {
    pub fn eval<'e>(&'e self, at: &'e Checkpoint<B>) -> Eval<'e, B> {
        Eval::new(&self.debugger.engine, &at.state, &at.vars, &self.fuel)
    }

    pub fn last_site(&self) -> Option<&'t Site> {
        Some(&self.debugger.annotations.sites[self.entries.last()?.site?])
    }

    fn purpose(&self, entry: &Entry) -> Option<&'t Purpose> {
        entry.site.map(|site| &self.debugger.annotations.sites[site].purpose)
    }

    fn written(
        &mut self,
        at: &'t Checkpoint<B>,
        span: Span,
        site: Option<SiteId>,
        seen: Vec<Seen>,
    ) {
        self.entries.push(Entry { step: Step { seen, ..self.debugger.step_at(span) }, site, at });
    }

    fn unwritten(&mut self, at: &'t Checkpoint<B>, title: &str) {
        self.entries.push(Entry {
            step: Step { title: title.into(), ..Step::default() },
            site: None,
            at,
        });
    }

    fn mark(&mut self, at: &'t Checkpoint<B>, id: SiteId) {
        let (debugger, site) = (self.debugger, &self.debugger.annotations.sites[id]);
        let seen = debugger.seen_at(site, &self.eval(at), None);
        let (notes, squares) = match &site.purpose {
            Purpose::Names(giver) => {
                // A loop names its member anew for each round.
                if self.entries.last().is_none_or(|last| last.site != Some(*giver)) {
                    self.written(at, site.span, Some(*giver), Vec::new());
                }
                let board = &debugger.engine.rules.board;
                let eval = self.eval(at);
                let seen: Vec<_> =
                    site.watches.iter().filter_map(|it| debugger.seen(it, &eval)).collect();
                let notes =
                    seen.iter().map(|it| format!("{} = {}", it.text, it.words(board, MOST_NAMED)));
                (notes.collect(), seen.iter().fold(B::EMPTY, |all, it| all | it.squares))
            }
            Purpose::Promotion(applies) if !self.eval(at).test(applies) => {
                self.written(at, site.span, Some(id), seen);
                (vec!["does not apply".into()], B::EMPTY)
            }
            Purpose::Promotion(_)
            | Purpose::Step
            | Purpose::Aside
            | Purpose::Effect
            | Purpose::Assignment
            | Purpose::Move { .. }
            | Purpose::Branch
            | Purpose::Moves
            | Purpose::Capture(_)
            | Purpose::Royal(_)
            | Purpose::End(..) => return self.written(at, site.span, Some(id), seen),
        };
        self.add(notes, squares);
    }

    fn spare(&mut self, at: &Checkpoint<B>, piece: &Piece, captor: Player) {
        let rules = &self.debugger.engine.rules;
        let Step { title, squares, .. } = self.protected(at, piece, at.vars.sets[SELF], captor);
        self.add(vec![format!("{} is spared by `{title}`", rules.piece_on(piece))], squares);
    }

    fn add(&mut self, notes: Vec<String>, squares: B) {
        if let Some(Entry { step, .. }) = self.entries.last_mut() {
            step.notes.extend(notes);
            step.squares |= squares;
        }
    }

    fn travel(&mut self, at: &'t Checkpoint<B>, part: &Part, span: Span, side: Player) {
        let (debugger, Part::Travel { from, to, via, term, .. }) = (self.debugger, part) else {
            return;
        };
        let site = self.last_site();
        let seen = site.map(|site| debugger.seen_at(site, &self.eval(at), Some(*from)));
        self.entries
            .last_mut()
            .zip(seen)
            .into_iter()
            .for_each(|(last, seen)| last.step.seen = seen);
        if site.is_none_or(|site| !site.span.contains(span)) {
            let vars = at.vars.with_self(debugger.engine.body_of(from));
            let seen = debugger.seen_by_moves(span, side, &Eval { vars: &vars, ..self.eval(at) });
            self.written(at, span, None, seen);
        }
        let rules = &debugger.engine.rules;
        let route: Vec<_> = [&from.anchor]
            .into_iter()
            .chain(via)
            .chain([&to.anchor])
            .map(|&cell| rules.board.name(cell))
            .collect();
        // Only a line in Betza has several terms to tell apart.
        let by = term
            .as_ref()
            .filter(|term| term.written.contains(char::is_uppercase) || term.written.contains('('))
            .map(|term| format!(", by {}", term.written))
            .unwrap_or_default();
        self.add(
            vec![format!("the {} goes {}{by}", rules.kinds[from.kind].name, route.join("-"))],
            B::EMPTY,
        );
    }

    /// Gives the last step what has changed by `now`, unless it has that already.
    fn close(&mut self, now: &State<B>, next: Option<&'t Checkpoint<B>>) {
        let (debugger, Some(last)) = (self.debugger, self.entries.last()) else { return };
        let (engine, since) = (&debugger.engine, self.closed.unwrap_or(last.at));
        let (mut notes, squares) =
            difference(&engine.rules, &engine.arrangement(&since.state), &engine.arrangement(now));
        let is_refused = next.is_some_and(|next| matches!(next.event, Event::Refusal(_)));
        match (self.purpose(last), last.site.zip(next)) {
            (Some(Purpose::Assignment), Some((site, next))) => {
                let target = debugger.annotations.sites[site].watches.first();
                let seen = target.and_then(|watch| debugger.seen(watch, &self.eval(next)));
                notes.extend(seen.map(|it| {
                    format!("{} = {}", it.text, it.words(&engine.rules.board, MOST_NAMED))
                }));
            }
            (Some(Purpose::Effect), _) if notes.is_empty() && !is_refused => {
                notes.push("changes nothing".into())
            }
            _ => {}
        }
        self.add(notes, squares);
        self.closed = next;
    }

    fn steps(mut self) -> Vec<Step> {
        let entries = std::mem::take(&mut self.entries);
        let is_idle = |entry: &Entry| {
            let is_aside = entry.step.span.is_none()
                && matches!(entry.at.event, Event::Start(_) | Event::Stop)
                || matches!(self.purpose(entry), Some(Purpose::Aside));
            is_aside && entry.step.notes.is_empty()
        };
        entries.into_iter().filter(|entry| !is_idle(entry)).map(|entry| entry.step).collect()
    }
}
