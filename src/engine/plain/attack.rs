//! Attacks and check, derived from the moves that capture.

use super::eval::Eval;
use crate::engine::Width;
use crate::engine::walker::Walker;
use crate::equipment::arrangement::Piece;
use crate::rules::core::{Player, SELF, Test};

impl<B: Width> Eval<'_, B> {
    /// The squares of `care` on which `player` could capture an enemy, if one stood there.
    pub fn attacked(&self, player: Player, care: B) -> B {
        let mut attacked = B::EMPTY;
        for piece in self.engine.pieces(self.state, self.state.owned_by(player)) {
            for move_rule in self.engine.rules.powers[piece.kind].move_rules[player]
                .iter()
                .filter(|move_rule| move_rule.pattern.captures())
            {
                let mut walker = Walker::new(self.engine, self.state, self.fuel, piece, player);
                if self.prepare(&mut walker, move_rule).is_some() {
                    attacked |= walker.attacks(move_rule, care & !attacked);
                }
            }
        }
        attacked
    }

    /// Whether an enemy, were it their turn, could capture a royal piece of `player`.
    pub fn in_check(&self, player: Player) -> bool {
        self.could_lose(player, self.engine.royals(self.state, player))
    }

    /// An attack may depend on what it meets, and on where the piece has come from, so the piece is
    /// stood on each square in turn.
    pub fn is_safe_on(&self, squares: B) -> bool {
        let (engine, origin) = (self.engine, self.vars.sets[SELF]);
        let piece = engine.piece_at(self.state, origin.first());
        (squares & (self.state.owned_by(piece.owner) | !self.state.occupied())).cells().all(
            |anchor| {
                let mut state = self.state.clone();
                engine.remove(&mut state, origin | B::single(anchor));
                engine.add(&mut state, &Piece { anchor, unmoved: false, ..piece });
                !Eval { state: &state, ..*self }.could_lose(piece.owner, B::single(anchor))
            },
        )
    }

    /// Where a test needs `self` to be safe, and it would not be.
    pub fn unsafe_squares(&self, test: &Test) -> B {
        if let Test::And(tests) = test {
            return tests.iter().fold(B::EMPTY, |all, test| all | self.unsafe_squares(test));
        }
        let Test::SafeOn(squares) = test else { return B::EMPTY };
        B::of(self.cells(squares).cells().filter(|&cell| !self.is_safe_on(B::single(cell))))
    }

    fn could_lose(&self, player: Player, royals: B) -> bool {
        royals.any()
            && self.engine.active(self.state).filter(|&enemy| enemy != player).any(|enemy| {
                if self.engine.rules.checks_by_steps {
                    let turned = self.engine.as_turn_of(self.state, enemy);
                    return self
                        .fuel
                        .look_ahead(|| self.engine.can_take_royal(&turned, player, self.fuel));
                }
                let mut threatened = self.engine.pieces(self.state, self.attacked(enemy, royals));
                threatened.any(|royal| {
                    self.protected(self.engine.body_of(&royal), enemy, B::EMPTY).is_none()
                })
            })
    }
}
