//! The conditions on a way of moving, and on what may be captured.

use super::eval::{Eval, Vars};
use crate::engine::Width;
use crate::engine::walker::{Manner, Walker};
use crate::equipment::arrangement::Piece;
use crate::rules::core::{Cells, MoveRule, Player, Test};

impl<'a, B: Width> Eval<'a, B> {
    /// A piece among `victims` that `captor` may not take now with the piece on `by`, with the test that it fails.
    pub fn protected(&self, victims: B, captor: Player, by: B) -> Option<(Piece, &'a Test)> {
        let rules = &self.engine.rules;
        if victims.is_empty() {
            return None;
        }
        let guarded =
            rules.powers.iter().enumerate().filter(|(_, kind)| !kind.capturable.is_empty());
        let guarded =
            guarded.fold(B::EMPTY, |all, (kind, _)| all | self.engine.of_kind(self.state, kind));
        let common = rules.capture_rule.as_ref().map(|(tests, _)| &tests[captor]);
        let guarded = if common.is_some() { victims } else { victims & guarded };
        self.engine.pieces(self.state, guarded).find_map(|piece| {
            // A neutral piece has the captor for its enemy, as a piece of the next player would.
            let side = if piece.owner == rules.neutral() {
                (captor + 1) % rules.players.len()
            } else {
                piece.owner
            };
            let vars = Vars::capture(by, self.engine.body_of(&piece));
            let fails = |test: &&Test| {
                let holds = || Eval::new(self.engine, self.state, &vars, self.fuel).test(test);
                !self.fuel.working_out(rules.kinds[piece.kind].span, || self.fuel.look_ahead(holds))
            };
            let failed =
                rules.powers[piece.kind].capturable.get(side).into_iter().chain(common).find(fails);
            failed.map(|test| (piece, test))
        })
    }

    /// Sets `walker` up for `move_rule`, and returns its [`opening`](Self::opening).
    pub fn prepare(&self, walker: &mut Walker<B>, move_rule: &MoveRule) -> Option<B> {
        let body = walker.start().body;
        walker.opening = self.opening(move_rule, body)?;
        walker.manner = move_rule.manner.as_ref().map(|manner| {
            let vars = self.vars.with_self(body);
            let eval = Eval::new(self.engine, self.state, &vars, self.fuel);
            let set = |cells: &Option<Cells>| cells.as_ref().map(|cells| eval.cells(cells));
            Manner {
                through: set(&manner.through).unwrap_or_default(),
                capturing: set(&manner.capturing),
                jumping: set(&manner.jumping).unwrap_or(!B::EMPTY),
                onto: set(&manner.onto).unwrap_or_default(),
            }
        });
        Some(walker.opening)
    }

    /// The squares that `body` may land on by `move_rule`, if it may use that way at all.
    pub fn opening(&self, move_rule: &MoveRule, body: B) -> Option<B> {
        let vars = self.vars.with_self(body);
        let eval = Eval::new(self.engine, self.state, &vars, self.fuel);
        eval.test(&move_rule.when).then(|| eval.cells(&move_rule.to))
    }
}
