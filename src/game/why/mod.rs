//! An author's questions: what an expression is worth here, and why a move or a result is as it is.

use super::{Error, Move, Position, Reading, examples};
use crate::bits::{Bits, Cell, CellSet};
use crate::decision::{Judging, Part};
use crate::diagnostic::Span;
use crate::equipment::Player;
use crate::notation::typed::{Fit, Matcher, Token};
use crate::ruleset::trace::{Inquiry, Match, Seen, Step, Trace};
use crate::ruleset::{Debugging, difference};
use crate::{Notation, english, text};

pub struct Explanation {
    /// A sentence that sums it up.
    pub verdict: String,
    /// The move, if one was asked about and is legal.
    pub played: Option<Move>,
    pub trace: Trace,
}

/// The value of an expression.
pub struct Answer {
    pub seen: Seen,
    /// Whom `own` was taken to mean, if nobody was named and it is otherwise for another player.
    pub side: Option<Player>,
}

/// What `own` and `self` mean in an expression.
#[derive(Clone, Copy, Default)]
pub struct Viewpoint {
    /// By default the owner of `piece`, or else the player to move.
    pub side: Option<Player>,
    pub piece: Option<Cell>,
}

impl Position {
    fn debugging(&self) -> Option<&dyn Debugging> {
        self.game().ruleset().debugging()
    }

    /// The value of an expression, which may use all that an end rule can.
    pub(crate) fn evaluate(&self, text: &str, viewpoint: Viewpoint) -> Result<Answer, Error> {
        self.inquire(text::tidy(text).trim(), None, viewpoint)
    }

    /// The value of the expression that is there in the rules, for a player whom that rule is about.
    pub(crate) fn evaluate_at(&self, span: Span, viewpoint: Viewpoint) -> Result<Answer, Error> {
        self.inquire(self.game().ruleset().sources().text(span), Some(span), viewpoint)
    }

    fn inquire(
        &self,
        text: &str,
        origin: Option<Span>,
        Viewpoint { side: given, piece }: Viewpoint,
    ) -> Result<Answer, Error> {
        let debugging = self.debugging().ok_or_else(|| {
            Error::Request("only a .game file has expressions to work out".into())
        })?;
        let (equipment, board) = (self.game().equipment(), self.arrangement());
        let on = |cell| {
            let absence = || {
                Error::Request(format!(
                    "there is no piece on {} to be `self`",
                    equipment.board.name(cell)
                ))
            };
            board.piece_at(equipment, cell).copied().ok_or_else(absence)
        };
        let piece = piece.map(on).transpose()?;
        let owner = piece.map(|it| it.owner).filter(|&owner| !equipment.is_neutral(owner));
        let (usual, meant) =
            (owner.unwrap_or(self.mover()), origin.map(|it| debugging.sides_at(self.packed(), it)));
        let meant =
            meant.filter(|sides| !sides.contains(&usual)).and_then(|it| it.first().copied());
        let side = given.or(meant).unwrap_or(usual);
        // Throws cut one turn into several moves.
        let is_last = |&mover: &Player| !self.game().info().has_chance || mover != self.mover();
        let last_mover =
            self.lineage().skip(1).map(Position::mover).find(is_last).unwrap_or(board.last_mover);
        let judging = Judging::looking_back(self.lineage().map(Position::key));
        let value_for = |side| {
            debugging.evaluate(
                self.packed(),
                judging,
                &Inquiry { text, origin, side, piece, last_mover },
            )
        };
        let seen = value_for(side).map_err(|fault| Error::Rules(vec![*fault]))?;
        let differs = |other| {
            value_for(other).is_ok_and(|it| (&it.value, it.squares) != (&seen.value, seen.squares))
        };
        let matters = given.is_none()
            && (0..equipment.players.len()).filter(|&other| other != side).any(differs);
        Ok(Answer { seen, side: matters.then_some(side) })
    }

    /// What the move that `typed` names does, or what refuses it.
    pub(crate) fn why(&self, typed: &str, notation: Notation) -> Result<Explanation, Error> {
        let refusal = match self.read_as(typed, notation) {
            Ok(Reading::Whole(chosen)) => return self.why_played(&chosen),
            Ok(Reading::Begun(moves)) => {
                let verdict = format!(
                    "{} is only the start of a move, such as {}. This is the first.",
                    text::excerpt(typed),
                    examples(&moves)
                );
                return Ok(Explanation { verdict, played: None, ..self.why_played(&moves[0])? });
            }
            Err(refusal @ Error::Move { .. }) => refusal,
            Err(other) => return Err(other),
        };
        let trace = match self.debugging() {
            Some(debugging) if !self.is_chance() && !self.is_forced()? => {
                let readings =
                    [self.tokens(typed)].into_iter().chain(self.algebraic_readings(typed));
                let traces = readings
                    .map(|tokens| self.trace_refused(debugging, &tokens))
                    .collect::<Result<Vec<_>, _>>()?;
                traces.into_iter().rev().max_by_key(|trace| trace.rank).unwrap_or_default()
            }
            Some(_) if !self.is_chance() => self.why_over()?.trace,
            _ => Trace::default(),
        };
        // The steps may know a cause where the board shows none.
        let causes: Vec<_> = trace.all_steps().filter_map(|step| step.refusal.as_ref()).collect();
        let verdict = match causes[..] {
            [cause]
                if trace.is_of_whole_move()
                    && self.objection(&self.tokens(typed))?.cause.is_none() =>
            {
                format!("{} cannot be played: {cause}", text::excerpt(typed))
            }
            _ => refusal.to_string(),
        };
        Ok(Explanation {
            verdict: format!("{}.", verdict.trim_end_matches('.')),
            played: None,
            trace,
        })
    }

    /// Whether the end rules have left no choice: the game is over, or a player must leave it.
    fn is_forced(&self) -> Result<bool, Error> {
        let leaves = |only: Move| {
            self.followed_by(&only).arrangement().retired != self.arrangement().retired
        };
        Ok(self.ending()?.is_some() || self.move_spelt("out", self.judging())?.is_some_and(leaves))
    }

    fn trace_refused(&self, debugging: &dyn Debugging, tokens: &[Token]) -> Result<Trace, Error> {
        let equipment = self.game().equipment();
        let loose = self.obstacle(self.packed(), &super::input::squares(tokens)).is_none();
        let fit =
            |parts: &[Part], tokens: &[Token]| Matcher { equipment, loose }.fit(parts, tokens);
        let compare = |parts: &[Part]| match fit(parts, tokens) {
            Fit::No => Match::No,
            Fit::Whole => Match::Whole,
            Fit::Begun => Match::Long,
            Fit::Overshot => {
                let used =
                    (0..tokens.len()).find(|&used| fit(parts, &tokens[..used]) == Fit::Whole);
                let rest = super::input::squares(&tokens[used.unwrap_or_default()..]);
                Match::Short(
                    rest.into_iter().map_while(|square| equipment.board.at(square)).collect(),
                )
            }
        };
        let is_on_board =
            super::input::squares(tokens).iter().all(|&it| equipment.board.at(it).is_some());
        if tokens.is_empty() || !is_on_board {
            return Ok(Trace::default());
        }
        debugging.trace_refused(self.packed(), &compare).map_err(|halt| self.game().failure(halt))
    }

    /// `chosen` is one of this position's moves.
    pub(crate) fn why_played(&self, chosen: &Move) -> Result<Explanation, Error> {
        let (after, packed) = (self.followed_by(chosen), self.packed());
        let traced = match self.debugging() {
            Some(it) if chosen.is_throw() => it.trace_thrown(packed, chosen.text(), &chosen.after),
            Some(it) => it
                .trace_played(packed, &chosen.parts, &chosen.after)
                .map_err(|halt| self.game().failure(halt))?,
            None => None,
        };
        // No step makes a shuffle or a forced move, and not every language has steps to tell.
        let mut trace = traced.unwrap_or_else(|| {
            let (notes, squares) =
                difference(self.game().equipment(), &self.arrangement(), &after.arrangement());
            let steps =
                vec![Step { title: "the whole move".into(), notes, squares, ..Step::default() }];
            Trace {
                steps: steps.into_iter().filter(|step| !step.notes.is_empty()).collect(),
                ..Trace::default()
            }
        });
        if after.ending()?.is_some() {
            trace
                .steps
                .extend(after.why_over()?.trace.steps.into_iter().filter(|step| step.is_decisive));
        }
        let verb = if chosen.is_throw() { "can be thrown" } else { "is legal" };
        let verdict = format!("{chosen} {verb}. After it, {}.", after.standing()?);
        Ok(Explanation { verdict, played: Some(chosen.clone()), trace })
    }

    /// Why the game is or is not over.
    pub(crate) fn why_over(&self) -> Result<Explanation, Error> {
        let traced = self.debugging().map(|it| it.trace_ends(self.packed(), self.judging()));
        let trace =
            traced.transpose().map_err(|halt| self.game().failure(halt))?.unwrap_or_default();
        Ok(Explanation { verdict: english::sentence(&self.standing()?), played: None, trace })
    }

    fn standing(&self) -> Result<String, Error> {
        let verb = if self.is_chance() { "throw" } else { "move" };
        Ok(match self.outcome()? {
            Some(outcome) => {
                format!("the game is over. {}", outcome.summary().trim_end_matches('.'))
            }
            None => format!("the game goes on, with {} to {verb}", self.to_move()),
        })
    }
}

impl Explanation {
    /// Those that the refusing steps are about.
    pub fn refused_squares(&self) -> CellSet {
        let refusing = self.trace.all_steps().filter(|step| step.refusal.is_some());
        refusing.fold(CellSet::EMPTY, |all, step| all | step.squares)
    }
}

#[cfg(test)]
mod tests;
