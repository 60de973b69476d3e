//! The draws that come by counting moves: the clock of chess, and the counts of South-East Asia.

use super::Translator;
use crate::import::army::{Kind, turned_over};
use crate::import::keys::{KNIGHT, PAWN, ROOK, SILVER, Slot};
use crate::import::sheet::{Part, block};
use crate::text::listed;

impl Translator<'_> {
    pub(super) fn has_clock(&self) -> bool {
        self.variant.number("nMoveRule") > 0
    }

    /// Whether those of a kind's moves that cannot be taken back restart the clock.
    pub(super) fn clock_counts(&self, kind: &Kind) -> bool {
        let counts = |side| {
            kind.owners[side]
                && self.variant.types_of("nMoveRuleTypes", side).contains(&kind.man.slot)
        };
        self.has_clock() && (0..2).any(counts)
    }

    pub(super) fn restart_clock(&mut self) -> String {
        let text = "define restart_clock { set quiet to -1 }  # It gains 1 as the turn ends.";
        self.sheet.declare(Part::Definitions, "restart_clock", text.into());
        "restart_clock".into()
    }

    /// Declares the clock, and gives the steps before and after a move by which a promotion restarts it.
    pub(super) fn clock(&mut self) -> (Option<String>, Option<String>) {
        if !self.has_clock() {
            return (None, None);
        }
        let always = |kind: &&Kind| self.clock_counts(kind) && self.never_returns(kind.man.slot);
        let moves = self.army.kinds.iter().filter(always).map(|kind| format!("{} move", kind.name));
        let events = listed(["capture".to_owned()].into_iter().chain(moves), "or");
        let pawns = self.pawn_types();
        let promotes = |kind: &&Kind| {
            let face = turned_over(self.variant, kind.man).filter(|_| !self.is("pieceDemotion"));
            pawns.contains(&kind.man.slot)
                || face.is_some_and(|face| self.army.kind(face).is_some())
        };
        let others = self.army.kinds.iter().filter(promotes).filter(|kind| !always(kind));
        let others: Vec<Slot> = others.map(|kind| kind.man.slot).collect();
        self.sheet.declare(Part::Counters, "quiet", format!("clock quiet = turns since {events}"));
        if others.is_empty()
            || self.is_nowhere(self.variant.regions("promotionRegion"), super::BOTH)
        {
            return (None, None);
        }
        let count = format!("count({})", self.army.pieces("own", &others));
        let restart = self.restart_clock();
        (
            Some(format!("let unpromoted = {count}")),
            Some(format!("if {count} < unpromoted {{ {restart} }}")),
        )
    }

    /// How many moves `strong` has to mate `weak`, or 0 while there is no count.
    fn allowance(&self, rule: &str) -> String {
        let count = |slot| format!("count({} in strong)", self.army.pieces("", &[slot]));
        let has_pawns = format!("any {}", self.army.pieces("", &[PAWN]));
        let at_least =
            |slot, least| self.army.has(slot).then(|| format!("{} >= {least}", count(slot)));
        let hunted = |less: usize| {
            [(ROOK, 2, 8), (ROOK, 1, 16), (SILVER, 2, 22), (KNIGHT, 2, 32), (SILVER, 1, 44)]
                .map(|(slot, least, moves)| (at_least(slot, least), moves - less))
        };
        let case = |test: String, moves: usize| (Some(test), moves);
        let (cases, otherwise): (Vec<(Option<String>, usize)>, usize) = match rule {
            "makruk" => {
                let first = [
                    case(format!("{has_pawns} or count(strong) = 1"), 0),
                    case("count(weak) > 1".into(), 64),
                ];
                (first.into_iter().chain(hunted(0)).collect(), 64)
            }
            "cambodian" => {
                let none = case("count(weak) > 3 or count(strong) = 1".into(), 0);
                let first = [none, case("count(weak) > 1".into(), 63), case(has_pawns, 0)];
                (first.into_iter().chain(hunted(1)).collect(), 63)
            }
            _ => {
                let hunters = [(ROOK, 16), (SILVER, 44), (KNIGHT, 64)]
                    .map(|(slot, moves)| (at_least(slot, 1), moves));
                (
                    [case(format!("{has_pawns} or count(weak) > 1"), 0)]
                        .into_iter()
                        .chain(hunters)
                        .collect(),
                    0,
                )
            }
        };
        let cases: Vec<String> = cases
            .into_iter()
            .filter_map(|(test, moves)| Some(format!("if({}, {moves},", test?)))
            .collect();
        format!("\n  {} {otherwise}{}", cases.join("\n  "), ")".repeat(cases.len()))
    }

    /// The steps at the start and the end of a turn that keep the count of makruk and its kin.
    pub(super) fn count(&mut self) -> (Option<String>, Vec<String>) {
        let rule = self.variant.text("countingRule");
        if rule == "none" {
            return (None, Vec::new());
        }
        self.counter("limit", "ignored by repeated");
        self.counter("counted", "ignored by repeated");
        let text = format!("define allowance(weak, strong) ={}", self.allowance(rule));
        self.sheet.declare(Part::Definitions, "allowance", text);
        let pawn = self.army.pieces("", &[PAWN]);
        let begin = |test: &str, sides: &str, from: &str| {
            let steps =
                [format!("set limit to 2 * allowance({sides})"), format!("set counted to {from}")];
            block(&format!("if {test} and allowance({sides}) > 0"), &steps)
        };
        let mut steps = vec!["if limit > 0 { add 1 to counted }".to_owned()];
        if rule != "asean" {
            let test = format!("count(own) = 1 and count({pawn}) < pawns_before");
            steps.push(begin(&test, "own, enemy", "2 * count(pieces) - 1"));
        }
        let test = format!(
            "(limit = 0 or count(enemy) = 1 and (any captured or count({pawn}) < pawns_before))"
        );
        let from = if rule == "asean" { "0" } else { "if(count(enemy) > 1, 0, 2 * count(pieces))" };
        steps.push(begin(&test, "enemy, own", from));
        (Some(format!("let pawns_before = count({pawn})")), steps)
    }
}
