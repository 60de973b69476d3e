//! Drops, from a hand or from an endless supply.

use super::{Translator, zone_name};
use crate::import::army::Kind;
use crate::import::keys::{ANY, BISHOP, KING, PAWN, ROOK, SHOGI_PAWN};
use crate::import::sheet::{Part, block, either};
use crate::import::squares::Squares;
use crate::import::start::Man;

/// The end of a step, ` on X`, as a further condition on some squares.
pub(super) fn within(place: &str) -> String {
    match place.strip_prefix(" on ") {
        None => String::new(),
        Some(squares) if squares.contains(" except ") => format!(" in ({squares})"),
        Some(squares) => format!(" in {squares}"),
    }
}

impl Translator<'_> {
    /// The sides that can come to have something to drop.
    pub(super) fn holders(&self) -> [bool; 2] {
        [0, 1].map(|side| self.army.kinds.iter().any(|kind| kind.holders[side]))
    }

    pub(super) fn has_drops(&self) -> bool {
        self.is("pieceDrops") && self.holders() != [false; 2]
    }

    /// What one kind's drops need, beyond what all do.
    pub(super) fn drops_clause(&mut self, kind: &Kind) -> Option<String> {
        if kind.holders == [false; 2] || !self.is("pieceDrops") && !self.has_gates() {
            return None;
        }
        let (variant, slot) = (self.variant, kind.man.slot);
        let (mobility, dead) = (variant.mobility(slot), self.dead_ends(slot));
        let open = [0, 1].map(|side| {
            let home = if side == 0 { 0 } else { self.board.ranks - 1 };
            let open = mobility[side] - dead[side];
            match slot {
                PAWN => open - self.closed_to_pawns(side),
                ROOK if self.is("sittuyinRookDrop") => open & Squares::ranks(home..=home),
                _ => open,
            }
        });
        let mut place = match self.is_everywhere(open, kind.holders) {
            true => "board".into(),
            false => self.region(&zone_name(&kind.name, "drops"), open, kind.holders),
        };
        if variant.types("dropNoDoubled").last() == Some(&slot) {
            let own = self.army.pieces("own", &[slot]);
            place = match variant.number("dropNoDoubledCount") {
                0 => "nothing".into(),
                1 => format!("{place} except column({own})"),
                most => format!(
                    "{place} except column(each man in {own} where count({own} in column(man)) >= {most})"
                ),
            };
        }
        let mut text = match place.as_str() {
            "nothing" => return Some("drops when no".into()),
            "board" => String::new(),
            _ => format!(" on {place}"),
        };
        if slot == SHOGI_PAWN && self.is("shogiPawnDropMateIllegal") && self.army.has(KING) {
            let mate = self.define("mated", "enemy in check and enemy is stuck");
            text += &format!(
                "\n  then require not {mate} else \"a pawn may not be dropped to give checkmate\""
            );
        }
        if let Some(face) = Man::promoted_from(slot, variant).filter(|_| self.is("dropPromoted")) {
            text += &format!(" then optionally become {}", self.army.choice(&[face]));
            if self.is("immobilityIllegal") {
                self.lacks(
                    "dropPromoted",
                    "a piece is dropped promoted only where it could move unpromoted",
                );
            }
        }
        (!text.is_empty()).then(|| format!("drops{text}"))
    }

    pub(super) fn has_gates(&self) -> bool {
        self.is("gating") && self.is("seirawanGating") && self.holders() != [false; 2]
    }

    /// The squares that any piece may be dropped on, as the end of a step.
    pub(super) fn drop_place(&mut self) -> String {
        let (region, holders) = (self.variant.regions("dropRegion"), self.holders());
        let mut terms = Vec::new();
        if !self.is_everywhere(region, holders) {
            terms.push(self.region("drop_zone", region, holders));
        }
        let rule = match self.variant.text("enclosingDrop") {
            "reversi" => Some("flanking(enemy, own)".into()),
            "ataxx" | "quadwrangle" => Some("beside(own, along K)".into()),
            "snort" => Some("(board except beside(enemy))".into()),
            "top" => Some("(rank 1 + above(pieces))".into()),
            "anyside" => Some(self.slid_in()),
            _ => None,
        };
        let opening = self.variant.region("enclosingDropStart");
        let is_open = !self.is_nowhere([opening; 2], holders)
            && opening
                .iter()
                .any(|square| !self.start.men.iter().flatten().any(|(at, _)| *at == square));
        terms.extend(rule.map(|rule| match is_open {
            true => format!(
                "if(any {0} in empty, {0}, {rule})",
                self.zone("opening", [opening; 2], holders)
            ),
            false => rule,
        }));
        match &terms[..] {
            [] => String::new(),
            [term] if term.starts_with('(') => format!(" on {}", &term[1..term.len() - 1]),
            _ => format!(" on {}", terms.join(" in ")),
        }
    }

    /// Where a piece stops that is slid in from any side.
    fn slid_in(&mut self) -> String {
        self.lacks(
            "enclosingDrop",
            "a piece stops at the first that it meets, where Fairy-Stockfish lets some pass",
        );
        let stop =
            "(entry + reach(entry, along way)) in empty except beside(empty, along opposite(way))";
        self.sheet.declare(Part::Definitions, "stop", format!("define stop(entry, way) = {stop}"));
        let (files, ranks) = (self.board.files, self.board.ranks);
        let last = crate::import::squares::file_letter(files - 1);
        let entries = [
            ("file a".into(), "right"),
            (format!("file {last}"), "left"),
            ("rank 1".into(), "up"),
            (format!("rank {ranks}"), "down"),
        ];
        let terms = entries.map(|(entry, way): (String, &str)| {
            format!("stop({entry} in empty, directions {way})")
        });
        self.define("slid_in", &terms.join(" +\n  "))
    }

    /// The steps of a turn that drops a piece of these types.
    pub(super) fn drop_steps(&mut self, types: &[usize]) -> Vec<String> {
        let place = self.drop_place();
        let held = self.army.of(types).filter(|kind| kind.holders != [false; 2]);
        let verb = if self.is("freeDrops") { "place" } else { "drop" };
        let ways: Vec<String> = match types {
            [ANY] if !self.is("freeDrops") => vec![format!("drop{place}")],
            _ => held.map(|kind| format!("{verb} {}{place}", kind.name)).collect(),
        };
        let mut steps = vec![either(ways)];
        if !self.is("dropChecks") && self.is("checking") && self.army.has(KING) {
            steps.push("require not enemy in check else \"a drop may not give check\"".into());
        }
        if self.is("dropOppositeColoredBishop") && self.army.has(BISHOP) {
            steps.push(self.bishops_apart(&place));
        }
        if self.variant.text("flipEnclosedPieces") == "quadwrangle" {
            steps.push(
                "if any own in beside(self, along K) { flip enemy in beside(self, along K) }"
                    .into(),
            );
        }
        steps.extend(self.has_clock().then(|| self.restart_clock()));
        steps
    }

    /// A step that keeps a side's bishops evenly on the two colours, with room for those to come.
    fn bishops_apart(&mut self, place: &str) -> String {
        let (own, bishop) = (self.army.pieces("own", &[BISHOP]), self.army.pieces("", &[BISHOP]));
        let room = format!("squares({own}) + (empty{})", within(place));
        let [few, enough] = [
            format!("count({own} in SHADE) <= (bishops + 1) / 2"),
            format!("count(({room}) in SHADE) >= bishops / 2"),
        ];
        let on = |test: &str, shade: &str| test.replace("SHADE", shade);
        let placed = ["dark", "light"]
            .map(|shade| format!("require no self in {shade} or {}", on(&few, shade)));
        let other = ["dark", "light"].map(|shade| format!("require {}", on(&enough, shade)));
        let steps = [
            format!("let bishops = count({own}) + hand({own})"),
            format!(
                "{} {}",
                block(&format!("if any self in {bishop}"), &placed),
                block("else", &other)
            ),
        ];
        self.define_steps("keep_bishops_apart", &steps)
    }
}
