//! Castling: a first move that a piece makes together with a partner.

use std::sync::Arc;

use super::movement::{FollowUp, Group, touches};
use super::scope::{Context, Scope};
use super::value::KindMask;
use super::{Lowered, Lowerer};
use crate::bits::{Bits, Cell, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::equipment::KindId;
use crate::equipment::board::Facing;
use crate::primitives::Coord;
use crate::rules::core::{
    Cells, Effect, Layers, Manner, MoveRule, ORIGIN, Player, Rule, SELF, Test,
};
use crate::rules::direction::{Dir, Ray};
use crate::rules::pattern::{Hop, Leg, MovePattern, Onto, Path, Wording};
use crate::syntax::ast::{Castles, Castling, Expr};
use crate::syntax::betza::UNLIMITED;
use crate::{english, limits, text};

/// What the two forms of castling share.
struct Castler {
    kind: KindId,
    side: Player,
    /// The partner's name.
    partner: String,
    /// The partners that have not moved.
    ready: Cells,
    sideways: [Coord; 2],
    /// The author's own condition, and that in words.
    when: (Test, String),
    span: Span,
}

impl<'a> Lowerer<'a> {
    pub fn castling(
        &mut self,
        Castles { how, partner, when }: &Castles,
        span: Span,
        (kind, side): (KindId, Player),
    ) -> Lowered<Vec<Group<'a>>> {
        let partner = self.kind(partner, &Scope::fixed())?;
        if self.may_be_big(KindMask::of_kind(kind).union(KindMask::of_kind(partner)))
            || self.rules.board.has_lines()
        {
            return Err(Problem::unsupported(
                "castling needs one-square pieces on a board without lines",
            )
            .at(span)
            .hint("a move with `then put … on …` can move two pieces of any size"));
        }
        let Facing((across, up)) = self.facing_of(side, span)?;
        let own_partners =
            Cells::Layer(self.rules.layers.kind(partner)).and(Cells::Layer(Layers::owner(side)));
        let scope = self.piece_scope(Context::Piece, kind, Some(side));
        let words = when.as_ref().map(|when| format!("{}, ", self.condition(when, &scope)));
        let castler = Castler {
            when: (self.test_or_true(when.as_ref(), &scope)?, words.unwrap_or_default()),
            kind,
            side,
            partner: self.rules.kinds[partner].name.clone(),
            ready: own_partners.and(Cells::Layer(self.unmoved_layer())),
            sideways: [(up, -across), (-up, across)],
            span,
        };
        if !self.rules.powers[kind].partners.contains(&partner) {
            self.rules.powers[kind].partners.push(partner);
        }
        match how {
            Castling::By(distance) => self.castling_by(distance, &castler),
            Castling::To(own, partners) => Ok(vec![self.castling_to([own, partners], &castler)?]),
        }
    }

    /// To each side it is a slide, after which the partner is put behind.
    fn castling_by(&mut self, distance: &Expr, castler: &Castler) -> Lowered<Vec<Group<'a>>> {
        let what = "the length of a castling move";
        let distance = self.fixed_number(distance, &Scope::fixed(), what, 1, limits::BOARD_SIDE)?;
        let words = format!(
            "castles: it slides {} sideways towards {}, which lands behind it",
            text::counted(distance as usize, "square"),
            english::indefinite(&castler.partner)
        );
        let to_one_side = |sideways| {
            let (board, directions) = (&self.rules.equipment.board, &mut self.rules.directions);
            let step = directions.vector(board, sideways, (false, false));
            let outward = directions.ray(board, step, UNLIMITED);
            let (passing, behind) = (
                directions.ray(board, step, distance as u16 - 1),
                directions.ray(board, outward.back, 1),
            );
            let partner = from_self(self.empty(), outward).and(castler.ready.clone());
            let crossed = from_self(self.everywhere(), passing);
            let move_rule = self.castling_move(
                castler,
                (vec![slide(step, 1); distance as usize], &words),
                (Test::any(partner.clone()), "nothing is between them"),
                crossed,
            );
            let behind = from_self(self.everywhere(), behind);
            let follow_up = Rule::effect(Effect::Relocate(partner, behind, castler.span));
            Group { move_rules: vec![move_rule], follow_up: FollowUp::Lowered(follow_up) }
        };
        Ok(castler.sideways.map(to_one_side).into())
    }

    /// The piece may have no way to go, or no further than an ordinary move. So the move is onto the
    /// partner, with which it changes places, and then each is put on its square.
    fn castling_to(&mut self, landings: [&Expr; 2], castler: &Castler) -> Lowered<Group<'a>> {
        let scope = Scope::new(Context::Fixed, Some(castler.side));
        let [targets, partners_targets] =
            landings.map(|it| self.fixed_cells(it, &scope, "where castling ends"));
        let (targets, partners_targets) = (targets?, partners_targets?);
        self.mentions.swap = Some(castler.span);
        let (narrator, board) = (self.narrator(), &self.rules.equipment.board);
        let beyond = |squares: CellSet, sideways: Coord| {
            let next = |&cell: &Cell| board.offset(cell, sideways, (false, false));
            CellSet::of(squares.cells().flat_map(|it| std::iter::successors(next(&it), next)))
        };
        let are_paired = |&way: &Coord| {
            targets.any()
                && targets.within(beyond(partners_targets, way))
                && [targets, partners_targets].iter().all(|&it| !it.meets(beyond(it, way)))
        };
        let Some(outward) = castler.sideways.into_iter().find(are_paired) else {
            return Err(Problem::unsupported("these must be two different squares in a rank")
                .at(landings[0].span.to(landings[1].span))
                .hint(
                    "write a line for each side, such as `castles to file g with Rook to file f`",
                ));
        };
        let halves = |ends: CellSet| {
            [(-outward.0, -outward.1), outward].map(|way| Cells::constant(ends | beyond(ends, way)))
        };
        let (to_target, to_partners_target) = (halves(targets), halves(partners_targets));
        let words = format!(
            "castles, by moving onto {} on that side: it ends on {}, and the {} on {}",
            english::indefinite(&castler.partner),
            narrator.fixed_squares(targets).whole(),
            castler.partner,
            narrator.fixed_squares(partners_targets).whole(),
        );
        let directions = &mut self.rules.directions;
        let step = directions.vector(board, outward, (false, false));
        let out = directions.ray(board, step, UNLIMITED);
        let rays = [out, directions.ray(board, out.back, UNLIMITED)];
        // The squares that a piece comes to on its way to the end of two opposite half-ranks.
        let way = |from: &Cells, halves: [Cells; 2]| {
            Cells::union(rays.into_iter().zip(halves).map(|(ray, half)| {
                Cells::Reach(Box::new([from.clone(), self.everywhere()]), vec![ray]).and(half)
            }))
        };
        let (piece, partner) =
            (Cells::Var(SELF), from_self(self.empty(), out).and(castler.ready.clone()));
        let in_ranks = touches(Cells::union(to_target.clone()));
        let crossed = way(&piece, to_target);
        let is_clear = Test::within(
            Cells::union([crossed.clone(), way(&partner, to_partners_target)]),
            Cells::union([self.empty(), piece.clone(), partner.clone()]),
        );
        let is_open = Test::all([in_ranks, Test::any(partner.clone()), is_clear]);
        let rank = Cells::union([piece.clone(), way(&piece, [(); 2].map(|()| self.everywhere()))]);
        let [target, partners_target] =
            [targets, partners_targets].map(|it| rank.clone().and(Cells::constant(it)));
        let mut move_rule = self.castling_move(
            castler,
            (vec![slide(step, UNLIMITED)], &words),
            (is_open, "nothing else is between them or in the way of either"),
            crossed.minus(Cells::constant(targets)),
        );
        let onto = Some(castler.ready.clone());
        move_rule.to = castler.ready.clone();
        move_rule.manner =
            Some(Box::new(Manner { through: None, capturing: None, jumping: None, onto }));
        let stays = Test::any(Cells::Var(ORIGIN).and(target.clone()));
        let [own, partners] = [(piece, target), (Cells::Var(ORIGIN), partners_target)]
            .map(|(from, to)| Rule::effect(Effect::Relocate(from, to, castler.span)));
        let follow_up = Rule::branches([
            (stays, Rule::sequence([partners.clone(), own.clone()])),
            (Test::Const(true), Rule::sequence([own, partners])),
        ]);
        Ok(Group { move_rules: vec![move_rule], follow_up: FollowUp::Lowered(follow_up) })
    }

    /// A first move along `legs` while the way `is_open`. A royal piece may not leave or cross an attack.
    fn castling_move(
        &mut self,
        castler: &Castler,
        (legs, words): (Vec<Leg>, &str),
        (is_open, open_words): (Test, &str),
        crossed: Cells,
    ) -> MoveRule {
        let (is_safe, safety) = match self.rules.powers[castler.kind].royal {
            true => (
                Test::SafeOn(Cells::union([Cells::Var(SELF), crossed])),
                ", and it neither leaves nor crosses an attacked square",
            ),
            false => (Test::Const(true), ""),
        };
        let origin = Arc::new(Wording { written: "castling".into(), words: words.into() });
        let path = Path { legs, first_move_only: true, allows_en_passant: false, origin };
        let Castler { partner, when: (when, when_words), .. } = castler;
        MoveRule {
            pattern: Arc::new(MovePattern::Paths(vec![path])),
            chain: None,
            crowning: None,
            when: Test::all([
                touches(Cells::Layer(self.unmoved_layer())),
                is_open,
                when.clone(),
                is_safe,
            ]),
            to: self.everywhere(),
            manner: None,
            span: castler.span,
            limits: Some(
                format!(
                    "when {when_words}neither it nor the {partner} has moved, {open_words}{safety}"
                )
                .into(),
            ),
            follow_up: None,
        }
    }

    /// Where pieces stack, one that lands on another does not change places with it.
    pub fn check_swaps(&self) -> Lowered<()> {
        match self.mentions.swap.filter(|_| self.rules.has_stacks) {
            None => Ok(()),
            Some(span) => Err(Problem::unsupported("a game with stacks cannot castle like this")
                .at(span)
                .hint("write `castles 2 squares with Rook`")),
        }
    }
}

fn from_self(through: Cells, ray: Ray) -> Cells {
    Cells::Reach(Box::new([Cells::Var(SELF), through]), vec![ray])
}

fn slide(step: Dir, range: u16) -> Leg {
    let onto = Onto { empty: true, ..Onto::default() };
    Leg { step, range, between: Vec::new(), jumps: false, hop: Hop::None, onto }
}
