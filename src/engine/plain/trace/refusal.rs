//! The last steps of a trace, which say why the move is not allowed.

use super::B;
use super::builder::TraceBuilder;
use crate::bits::{Bits, Cell};
use crate::diagnostic::Span;
use crate::engine::plain::choices::Choice;
use crate::engine::plain::eval::{Eval, Vars};
use crate::engine::plain::event::{Cause, Checkpoint};
use crate::engine::plain::frame::Frame;
use crate::engine::plain::machine::{Goal, Machine};
use crate::engine::program::{Chooser, Op, Pc};
use crate::equipment::arrangement::Piece;
use crate::notation::move_text;
use crate::rules::annotations::{Purpose, Site};
use crate::rules::core::{Player, Travel};
use crate::ruleset::trace::{self, MOST_NAMED, Step};

fn refusing(step: Step, reason: String, squares: B) -> Step {
    Step { refusal: Some(reason), squares, ..step }
}

fn unwritten(title: &str) -> Step {
    Step { title: title.into(), ..Step::default() }
}

impl TraceBuilder<'_> {
    pub(super) fn refusal(&mut self, at: &Checkpoint<B>, cause: &Cause<B>) -> Vec<Step> {
        let (debugger, rules) = (self.debugger, &self.debugger.engine.rules);
        let (step, reason, squares) = match cause {
            Cause::Failure(span, reason) => {
                let step = self.take_within(Some(*span)).unwrap_or_else(|| debugger.step_at(*span));
                let squares = step.seen.iter().fold(B::EMPTY, |all, seen| all | seen.squares);
                (step, reason.clone(), squares)
            }
            Cause::Unoffered(pc, squares) => return self.unoffered(at, *pc, squares),
            Cause::Worded(part) => {
                let word = move_text::text(rules, std::slice::from_ref(part));
                (
                    Step { seen: Vec::new(), notes: Vec::new(), ..self.take_last() },
                    format!("it writes `{word}` in the move"),
                    B::EMPTY,
                )
            }
            Cause::Protected(victim, by, side) => {
                return vec![self.protected(at, victim, *by, *side)];
            }
            Cause::Preempted => (
                self.take_last(),
                "an earlier alternative can be made, so this one is not tried".into(),
                B::EMPTY,
            ),
            Cause::Check(player) => return vec![self.check(at, *player)],
            Cause::Outscored(place, [own, best]) => {
                let maximising = self.entries.iter().rposition(|it| it.at.scores == *place);
                let step =
                    maximising.map(|place| self.entries.remove(place).step).unwrap_or_default();
                (
                    step,
                    format!("this turn makes it {own}, but another legal turn makes it {best}"),
                    B::EMPTY,
                )
            }
            Cause::Ended => (
                unwritten("the turn ends"),
                "the rules have no more steps, but the move has more parts".into(),
                B::EMPTY,
            ),
        };
        vec![refusing(step, reason, squares)]
    }

    /// The last step, if it is a written one and holds `span`.
    fn take_within(&mut self, span: Option<Span>) -> Option<Step> {
        let holds = |own: Span| span.is_none_or(|span| own.contains(span));
        self.entries.pop_if(|last| last.step.span.is_some_and(holds)).map(|last| last.step)
    }

    fn take_last(&mut self) -> Step {
        self.take_within(None).unwrap_or_else(|| unwritten("the usual turn"))
    }

    fn names(&self, squares: B) -> String {
        trace::squares(&self.debugger.engine.rules.board, squares, MOST_NAMED)
    }

    /// All that the choice at `pc` offers.
    fn offers(&self, at: &Checkpoint<B>, pc: Pc, chooser: &Chooser) -> Vec<Choice<B>> {
        let (frame, mut offers) = (Frame::new(&at.state, at.vars, pc), Vec::new());
        let machine = Machine::new(&self.debugger.engine, &self.fuel, Goal::Find);
        machine.each_choice(&frame, chooser, &mut |choice| {
            offers.push(choice);
            true
        });
        offers
    }

    fn unoffered(&mut self, at: &Checkpoint<B>, pc: Pc, wanted: &[Cell]) -> Vec<Step> {
        let engine = &self.debugger.engine;
        let Op::Choose(chooser, _) = &engine.program[pc] else {
            return vec![refusing(
                self.take_last(),
                "there is no piece for it to move".into(),
                B::EMPTY,
            )];
        };
        let offers = self.offers(at, pc, chooser);
        let first = wanted.first().copied();
        let piece = engine.pieces(&at.state, B::of(first)).next();
        if let (Chooser::Travel(travel), Some(first)) = (chooser, first) {
            return match piece.filter(|it| (it.kind, it.owner) == (travel.kind, travel.owner)) {
                Some(piece) => self.unreached(at, travel, (piece, wanted), &offers),
                None => {
                    let square = engine.rules.board.name(first);
                    let reason = match piece {
                        Some(Piece { kind, owner, .. }) => format!(
                            "it does not move the {} of {} on {square}",
                            engine.rules.kinds[kind].name,
                            engine.rules.owner_name(owner)
                        ),
                        None => format!("there is no piece on {square}"),
                    };
                    vec![refusing(self.take_last(), reason, B::single(first))]
                }
            };
        }
        let squares = offers.iter().fold(B::EMPTY, |all, offer| {
            all | match offer {
                Choice::Travel(journey) => engine.body_of(&journey.from),
                Choice::Place(piece) => engine.body_of(piece),
                Choice::Pick(_, squares) => *squares,
            }
        });
        let not = first
            .filter(|&cell| !squares.has(cell))
            .map(|cell| format!(", not {}", engine.rules.board.name(cell)))
            .unwrap_or_default();
        let reason = match chooser {
            _ if offers.is_empty() => self.eval(at).why_no_choice(chooser),
            Chooser::Travel(_) => format!("it moves a piece, from {}", self.names(squares)),
            Chooser::Place(place) => format!(
                "it offers the {} on {}{not}",
                engine.rules.kinds[place.kind].name,
                self.names(squares)
            ),
            Chooser::Setup | Chooser::Pick(_) => format!("it offers {}{not}", self.names(squares)),
        };
        vec![refusing(self.take_last(), reason, squares)]
    }

    /// The step that could move `piece`, and each of its lines with where that does take it.
    fn unreached(
        &mut self,
        at: &Checkpoint<B>,
        travel: &Travel,
        (piece, wanted): (Piece, &[Cell]),
        offers: &[Choice<B>],
    ) -> Vec<Step> {
        let (debugger, engine) = (self.debugger, &self.debugger.engine);
        let site = self.last_site();
        let seen = site.map(|site| debugger.seen_at(site, &self.eval(at), Some(piece)));
        let step =
            self.take_within(None).map(|step| Step { seen: seen.unwrap_or_default(), ..step });
        let (body, board) = (engine.body_of(&piece), &engine.rules.board);
        let mover = engine.rules.piece_on(&piece);
        if !self.eval(at).movers(travel).meets(body) {
            return vec![refusing(
                step.unwrap_or_default(),
                format!("{mover} is not one of those that it moves"),
                body,
            )];
        }
        let vars = at.vars.with_self(body);
        let eval = Eval { vars: &vars, ..self.eval(at) };
        let mut lines = Vec::new();
        let numbered: Vec<_> = travel.move_rules.iter().enumerate().collect();
        for rules in numbered.chunk_by(|a, b| a.1.span == b.1.span) {
            let rule = rules[0].1;
            let reach = B::of(offers.iter().filter_map(|offer| match offer {
                Choice::Travel(journey)
                    if journey.from == piece && rules.iter().any(|it| it.0 == journey.path.0) =>
                {
                    Some(journey.to.anchor)
                }
                _ => None,
            }));
            let reason = match &rule.limits {
                Some(limits) if !eval.test(&rule.when) => {
                    let attacked = eval.unsafe_squares(&rule.when);
                    let names = attacked.any().then(|| self.names(attacked));
                    let why = names.map(|it| format!("; it would be attacked on {it}"));
                    format!("this is allowed only {limits}{}", why.unwrap_or_default())
                }
                _ if reach.is_empty() => format!("this takes {mover} nowhere"),
                _ => format!("this takes {mover} only to {}", self.names(reach)),
            };
            let line = match &step {
                Some(step) if step.span.is_some_and(|own| own.contains(rule.span)) => step.clone(),
                _ => Step {
                    seen: debugger.seen_by_moves(rule.span, travel.side, &eval),
                    ..debugger.step_at(rule.span)
                },
            };
            lines.push(refusing(line, reason, reach));
        }
        let failure = match wanted.get(1) {
            Some(&cell) => format!("it cannot take {mover} to {}", board.name(cell)),
            None => format!("the move does not say where {mover} goes"),
        };
        let step = step.filter(|step| lines.iter().all(|line| line.span != step.span));
        step.map(|step| refusing(step, failure, body)).into_iter().chain(lines).collect()
    }

    pub(super) fn protected(
        &self,
        at: &Checkpoint<B>,
        victim: &Piece,
        by: B,
        captor: Player,
    ) -> Step {
        let (debugger, engine) = (self.debugger, &self.debugger.engine);
        let (body, rules) = (engine.body_of(victim), &engine.rules);
        let vars = Vars::capture(by, body);
        let eval = Eval { vars: &vars, ..self.eval(at) };
        let Some((_, test)) = eval.protected(body, captor, by) else { return Step::default() };
        let own = rules.powers[victim.kind].capturable.iter().position(|it| std::ptr::eq(it, test));
        let (kind, side) = own.map_or((None, captor), |side| (Some(victim.kind), side));
        let is_it = |site: &&Site| {
            matches!(site.purpose, Purpose::Capture(of) if of == kind) && site.side == Some(side)
        };
        let site = debugger.annotations.sites.iter().find(is_it);
        let step = site.map(|site| Step {
            seen: debugger.seen_at(site, &eval, None),
            ..debugger.step_at(site.span)
        });
        refusing(
            step.unwrap_or_default(),
            eval.why_protected(victim, test, by),
            eval.witness(test, false) | body,
        )
    }

    fn check(&self, at: &Checkpoint<B>, player: Player) -> Step {
        let (engine, squares) = (&self.debugger.engine, self.eval(at).check(player));
        let royals = engine.royals(&at.state, player);
        let name = |piece: Piece| engine.rules.piece_on(&piece);
        let all =
            |cells: B, word| crate::text::listed(engine.pieces(&at.state, cells).map(name), word);
        let reason = match squares & !royals {
            none if none.is_empty() => {
                format!("an enemy's next turn could take {}", all(royals, "or"))
            }
            attackers => {
                format!("{} would be in check from {}", all(royals, "or"), all(attackers, "and"))
            }
        };
        let is_it = |site: &&Site| matches!(site.purpose, Purpose::Royal(kind) if engine.of_kind(&at.state, kind).meets(royals));
        let site = self.debugger.annotations.sites.iter().find(is_it);
        refusing(
            site.map(|site| self.debugger.step_at(site.span)).unwrap_or_default(),
            reason,
            squares,
        )
    }
}
