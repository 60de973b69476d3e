//! Check. A piece that is always royal is declared so; for others, each turn must leave them safe.

use super::{BOTH, Translator};
use crate::import::army::Kind;
use crate::import::betza;
use crate::import::keys::{ANY, KING, Slot};
use crate::import::start::Past;

impl Translator<'_> {
    /// The types that are royal while a side has few enough of them.
    fn pseudo_royals(&self) -> Vec<Slot> {
        let mut types = self.variant.types("extinctionPieceTypes").to_vec();
        types.retain(|&slot| self.is("extinctionPseudoRoyal") && self.army.has(slot));
        types
    }

    fn few(&self) -> usize {
        self.variant.number("extinctionPieceCount") + 1
    }

    /// Whether no side can come to have so many of a type that they stop being royal.
    fn is_always_few(&self, slot: Slot) -> bool {
        let royals = self.pseudo_royals();
        let mut types: Vec<Slot> =
            self.sources(slot).map(|kind| kind.man.slot).chain([slot]).collect();
        types.sort_unstable();
        types.dedup();
        let can_be_won = |other: Slot| self.is("capturesToHand") && !royals.contains(&other);
        let most = |side: usize, other: Slot| {
            self.start.count(side, other)
                + if can_be_won(other) { self.start.count(1 - side, other) } else { 0 }
        };
        slot != ANY
            && (0..2)
                .all(|side| types.iter().map(|&it| most(side, it)).sum::<usize>() <= self.few())
    }

    /// Whether `royal` says all that there is to say of the pseudo-royal pieces.
    fn are_simply_royal(&self) -> bool {
        // These rules look to the true king alone.
        let tells_checks_apart = self.army.has(KING)
            && (self.is("checkCounting")
                || self.is("perpetualCheckIllegal")
                || !self.is("checking")
                || !self.is("dropChecks"));
        !self.is("blastOnCapture")
            && !tells_checks_apart
            && !self.is("dupleCheck")
            && self.pseudo_royals().iter().all(|&slot| self.is_always_few(slot))
    }

    pub(super) fn is_guarded_by_hand(&self, slot: Slot) -> bool {
        self.pseudo_royals().contains(&slot) && !self.are_simply_royal()
    }

    /// A royal piece that would be destroyed by capturing gives no check either, unless by a blast.
    pub(super) fn is_too_precious_to_capture(&self, slot: Slot) -> bool {
        let is_destroyed = self.is("blastOnCapture")
            && !self.variant.types("blastImmuneTypes").contains(&slot)
            || self.variant.types("petrifyOnCaptureTypes").contains(&slot);
        is_destroyed && self.pseudo_royals().contains(&slot) && self.is_always_few(slot)
    }

    pub(super) fn royal_clauses(&self, kind: &Kind) -> Vec<String> {
        let slot = kind.man.slot;
        let mut clauses = Vec::new();
        if slot == KING || self.pseudo_royals().contains(&slot) && self.are_simply_royal() {
            clauses.push("royal".into());
        }
        if slot == KING && self.is("bikjangRule") {
            // Facing generals may be answered by a pass, even in check.
            clauses.push("capturable when facing < 2".into());
        } else if self.variant.types("mutuallyImmuneTypes").contains(&slot) {
            clauses.push(format!("capturable when no captor in {}", self.army.pieces("", &[slot])));
        }
        clauses
    }

    pub(super) fn has_royal_kinds(&self) -> bool {
        self.army.has(KING) || !self.pseudo_royals().is_empty() && self.are_simply_royal()
    }

    /// Those of some squares where a pseudo-royal piece could be taken.
    pub(super) fn in_danger(&self, squares: &str) -> String {
        let attacked = format!("{squares} in attacked by enemy");
        if !self.is("blastOnCapture") {
            return attacked;
        }
        format!(
            "{attacked} except beside({}, along K)",
            self.army.pieces("enemy", &self.pseudo_royals())
        )
    }

    /// The pieces that must be kept safe now.
    fn royals(&self) -> String {
        let (always, sometimes): (Vec<Slot>, Vec<Slot>) =
            self.pseudo_royals().iter().partition(|&&slot| self.is_always_few(slot));
        let mut terms: Vec<String> =
            (sometimes.iter().map(|&slot| self.army.pieces("own", &[slot])))
                .map(|own| format!("if(count({own}) <= {}, {own}, nothing)", self.few()))
                .collect();
        terms.extend((!always.is_empty()).then(|| self.army.pieces("own", &always)));
        if terms.len() == 1 { terms.concat() } else { format!("({})", terms.join(" + ")) }
    }

    /// The test for check on pseudo-royal pieces, where `royal` cannot stand for them.
    pub(super) fn exposed(&mut self) -> Option<String> {
        let types = self.pseudo_royals();
        if types.is_empty() || self.are_simply_royal() {
            return None;
        }
        let own = self.army.pieces("own", &types);
        let all = format!("any {own} and {own} = {}", self.in_danger(&own));
        let some = format!("any {}", self.in_danger(&self.royals()));
        let test = match self.is("dupleCheck") {
            true if types.len() == 1 && self.few() == 1 => all,
            true => format!("{some} or {all}"),
            false => some,
        };
        Some(self.define("exposed", &test))
    }

    /// The steps at the start and the end of a turn that keep pseudo-royal pieces safe.
    pub(super) fn guard(&mut self) -> (Option<String>, Vec<String>) {
        let Some(exposed) = self.exposed() else { return (None, Vec::new()) };
        let (types, why) = (self.pseudo_royals(), "else \"that leaves you in check\"");
        if self.is("blastOnCapture") {
            if !types.iter().all(|&slot| self.is_always_few(slot)) {
                self.lacks(
                    "extinctionPseudoRoyal",
                    "with blasts, royal pieces are counted after the move",
                );
            }
            let [own, enemy] = ["own", "enemy"].map(|side| self.army.pieces(side, &types));
            let (alive, dead) = match self.few() {
                1 => (format!("any {own}"), format!("no {enemy}")),
                few => (format!("count({own}) >= {few}"), format!("count({enemy}) < {few}")),
            };
            if types.len() > 1 {
                self.lacks(
                    "extinctionPieceTypes",
                    "with blasts, its royal pieces are counted together",
                );
            }
            let alive = format!("require {alive} else \"that would blow up your own king\"");
            return (None, vec![alive, format!("require {dead} or not {exposed} {why}")]);
        }
        // A piece that turns over into a royal one counts only from the next turn.
        let turns_royal =
            self.army.of(&types).any(|kind| matches!(kind.man.past, Past::Promoted(_)));
        if turns_royal && !self.is("dupleCheck") {
            let before = format!("let royals follow {}", self.royals());
            return (Some(before), vec![format!("require no {} {why}", self.in_danger("royals"))]);
        }
        (None, vec![format!("require not {exposed} {why}")])
    }

    /// The enemy pieces that attack the king, for a rule that asks which they are.
    pub(super) fn checkers(&mut self, key: &str) -> Option<String> {
        let king = self.army.pieces("own", &[KING]);
        let mut terms = Vec::new();
        for (&slot, steps) in self.steps.iter().rev().filter(|(slot, _)| **slot != KING) {
            let is_free = self.is_everywhere(self.variant.mobility(slot), BOTH);
            let ways = betza::ways(steps.iter().filter(|step| step.captures).copied());
            let Some(ways) = ways.filter(|_| is_free) else {
                self.lacks(
                    key,
                    "it is left out of a game with hoppers, lame leapers or confined pieces",
                );
                return None;
            };
            let enemy = self.army.pieces("enemy", &[slot]);
            terms.extend(
                (!ways.is_empty()).then(|| format!("({enemy} in reach({king}, along {ways}))")),
            );
        }
        (self.army.has(KING) && !terms.is_empty())
            .then(|| self.define("checkers", &terms.join(" +\n  ")))
    }
}
