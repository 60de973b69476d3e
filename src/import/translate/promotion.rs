//! Promotion, in the way of a pawn and in the way of shogi.

use super::{Translator, zone_name};
use crate::import::army::{Kind, pawn_promotions, turned_over};
use crate::import::keys::{KING, PAWN, SIDES, Slot};
use crate::import::squares::Squares;
use crate::import::start::{Man, Past};

impl Translator<'_> {
    /// What a side's piece may become on landing in the zone, if it promotes as a pawn does.
    fn pawn_choices(&self, kind: &Kind, side: usize) -> Option<Vec<Man>> {
        let slot = kind.man.slot;
        let is_pawn =
            slot == PAWN || self.variant.types_of("promotionPawnTypes", side).contains(&slot);
        let mut choices = pawn_promotions(self.variant, side, slot);
        choices.extend(turned_over(self.variant, kind.man));
        (is_pawn && slot != KING && kind.owners[side]).then_some(choices)
    }

    pub(super) fn promotions(&mut self, kind: &Kind) -> Vec<String> {
        let zone = self.variant.regions("promotionRegion");
        if self.is_nowhere(zone, kind.owners) {
            return Vec::new();
        }
        let choices = [0, 1].map(|side| self.pawn_choices(kind, side));
        let is_forced = self.is("mandatoryPawnPromotion") && !self.is("sittuyinPromotion");
        let mut lines = Vec::new();
        let by_side = kind.owners == [true; 2] && choices[0] != choices[1];
        for (side, men) in choices.iter().enumerate() {
            let Some(men) = men.as_ref().filter(|men| !men.is_empty()) else { continue };
            let when =
                if by_side { format!(" when own is {}", SIDES[side]) } else { String::new() };
            for line in self.becoming(kind, men, is_forced, "on", &when) {
                if !lines.contains(&line) {
                    lines.push(line);
                }
            }
        }
        if kind.man.slot == PAWN && self.is("sittuyinPromotion") {
            self.lacks(
                "sittuyinPromotion",
                "a pawn promotes as it lands in the zone, and not by a move of its own",
            );
        }
        let other_face =
            turned_over(self.variant, kind.man).filter(|_| ![PAWN, KING].contains(&kind.man.slot));
        if let Some(face) = other_face {
            let mut tests = Vec::new();
            tests.extend(self.is("piecePromotionOnCapture").then(|| "any captured".to_owned()));
            if let Some(most) =
                self.variant.limits.get(&face.slot).filter(|_| face.past != Past::Plain)
            {
                tests.push(format!("count({}) < {most}", self.army.pieces("own", &[face.slot])));
            }
            let when = if tests.is_empty() {
                String::new()
            } else {
                format!(" when {}", tests.join(" and "))
            };
            lines.extend(self.becoming(
                kind,
                &[face],
                self.is("mandatoryPiecePromotion"),
                "on or from",
                &when,
            ));
        }
        let promotes_as_pawn = (0..2).any(|side| {
            kind.owners[side] && !pawn_promotions(self.variant, side, kind.man.slot).is_empty()
        });
        if promotes_as_pawn && self.is("pieceDemotion") {
            self.lacks(
                "pieceDemotion",
                "a piece that was chosen at a pawn's promotion cannot be demoted",
            );
        }
        let has_both_ways = matches!(kind.man.past, Past::Promoted(_))
            && self.is("pieceDemotion")
            && self.variant.promoted.contains_key(&kind.man.slot);
        if has_both_ways {
            self.lacks("pieceDemotion", "a promoted piece can be demoted, but not promoted again");
        }
        if kind.man.slot == PAWN
            && self.is("piecePromotionOnCapture")
            && self.variant.promoted.contains_key(&PAWN)
        {
            self.lacks("piecePromotionOnCapture", "a pawn needs no capture to promote");
        }
        lines
    }

    /// A promotion by choice is forced where the piece could never move again.
    fn becoming(
        &mut self,
        kind: &Kind,
        men: &[Man],
        is_forced: bool,
        place: &str,
        when: &str,
    ) -> Vec<String> {
        let (zone, choice) = (self.variant.regions("promotionRegion"), self.army.choice(men));
        let dead = self.dead_ends(kind.man.slot);
        let dead = [0, 1].map(|side| dead[side] & zone[side]);
        let mut lines = Vec::new();
        if !is_forced && !self.is_nowhere(dead, kind.owners) {
            let dead = self.region(&zone_name(&kind.name, "end"), dead, kind.owners);
            lines.push(format!("becomes {choice} on {dead}{when}"));
        }
        let verb = if is_forced { "becomes" } else { "may become" };
        let zone = self.region("promotion_zone", zone, kind.owners);
        lines.push(format!("{verb} {choice} {place} {zone}{when}"));
        lines
    }

    /// A step that keeps a kind off the squares where it could neither stay nor promote.
    pub(super) fn barred_landings(&mut self, kind: &Kind) -> Option<String> {
        let (zone, dead) = (self.variant.regions("promotionRegion"), self.dead_ends(kind.man.slot));
        let barred = [0, 1].map(|side| match self.pawn_choices(kind, side) {
            Some(men) if men.is_empty() && self.is("mandatoryPawnPromotion") => {
                dead[side] | zone[side]
            }
            Some(men) if !men.is_empty() => dead[side] - zone[side],
            _ if turned_over(self.variant, kind.man).is_some() => dead[side] - zone[side],
            _ => dead[side],
        });
        (!self.is_nowhere(barred, kind.owners)).then(|| {
            let barred = self.region(&zone_name(&kind.name, "barred"), barred, kind.owners);
            format!("require no self in {barred}")
        })
    }

    /// The kinds that can turn into a type, other than its own.
    pub(super) fn sources(&self, slot: Slot) -> impl Iterator<Item = &Kind> {
        self.army.kinds.iter().filter(move |kind| {
            let as_pawn = (0..2).filter_map(|side| self.pawn_choices(kind, side)).flatten();
            let mut faces = as_pawn.chain(turned_over(self.variant, kind.man));
            kind.man.slot != slot
                && faces.any(|man| man.slot == slot && self.army.kind(man).is_some())
        })
    }

    /// The types that promote as pawns.
    pub(super) fn pawn_types(&self) -> Vec<Slot> {
        let promotes = |kind: &&Kind| {
            (0..2).any(|side| self.pawn_choices(kind, side).is_some_and(|men| !men.is_empty()))
        };
        self.army.kinds.iter().filter(promotes).map(|kind| kind.man.slot).collect()
    }

    /// The steps before a move and after it that keep pawns from promoting past a limit.
    pub(super) fn promotion_limits(&mut self) -> (Option<String>, Vec<String>) {
        let (variant, pawns) = (self.variant, self.pawn_types());
        let is_offered = |slot: Slot| {
            (0..2).any(|side| variant.types_of("promotionPieceTypes", side).contains(&slot))
        };
        let limits: Vec<(Slot, usize)> = (variant.limits.iter().rev())
            .map(|(&slot, &most)| (slot, most))
            .filter(|&(slot, _)| !pawns.is_empty() && is_offered(slot) && self.army.has(slot))
            .collect();
        let is_only_by_promotion = |&(slot, most): &(Slot, usize)| {
            !self.is("capturesToHand") && (0..2).all(|side| self.start.count(side, slot) <= most)
        };
        let test = |&(slot, most): &(Slot, usize)| {
            format!("count({}) <= {most}", self.army.pieces("own", &[slot]))
        };
        if limits.iter().all(is_only_by_promotion) {
            return (None, limits.iter().map(|limit| format!("require {}", test(limit))).collect());
        }
        let checks: Vec<String> = (limits.iter())
            .map(|limit| {
                format!(
                    "require no self in {} or {}",
                    self.army.pieces("", &[limit.0]),
                    test(limit)
                )
            })
            .collect();
        let (pawns, step) =
            (self.army.pieces("own", &pawns), self.define_steps("keep_limits", &checks));
        (
            Some(format!("let pawns = count({pawns})")),
            vec![format!("if count({pawns}) < pawns {{ {step} }}")],
        )
    }

    /// Where a pawn may not be dropped.
    pub(super) fn closed_to_pawns(&self, side: usize) -> Squares {
        let home = if side == 0 { 0 } else { self.board.ranks - 1 };
        let unless =
            |key: &str, squares: Squares| if self.is(key) { Squares::NONE } else { squares };
        unless("promotionZonePawnDrops", self.variant.regions("promotionRegion")[side])
            | unless("firstRankPawnDrops", Squares::ranks(home..=home))
    }
}
