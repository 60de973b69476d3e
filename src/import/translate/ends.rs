//! The end rules, in the order in which Fairy-Stockfish tries them.

use super::{BOTH, Translator};
use crate::import::keys::{
    ANY, BISHOP, HORSE, JANGGI_CANNON, JANGGI_ELEPHANT, KING, KNIGHT, ROOK, SIDES, SOLDIER, Slot,
    WAZIR,
};
use crate::import::sheet::Part;
use crate::import::squares::Squares;
use crate::import::start::Man;

const JANGGI_POINTS: [(Slot, usize); 6] =
    [(ROOK, 13), (JANGGI_CANNON, 7), (HORSE, 5), (JANGGI_ELEPHANT, 3), (WAZIR, 3), (SOLDIER, 2)];

fn verdict(subject: &str, value: &str) -> String {
    match value {
        "win" => format!("{subject} wins"),
        "loss" => format!("{subject} loses"),
        _ => "draw".into(),
    }
}

impl Translator<'_> {
    pub(super) fn end(&mut self, label: &str, rule: String) {
        self.sheet.declare(Part::Ends, label, rule);
    }

    pub(super) fn ends(&mut self) {
        for key in ["checkmateValue", "stalemateValue", "nFoldValue", "connectValue"] {
            if self.variant.text(key) == "none" {
                self.lacks(key, "`none` is no result, and a draw stands for it");
            }
        }
        self.extinction();
        self.flag();
        self.castling_ends();
        if self.is("checkCounting") && self.army.has(KING) {
            self.end(
                "last-check",
                "last player wins when checks = 0 because \"that was the last check needed\""
                    .into(),
            );
        }
        self.connections();
        let standstills = [
            (
                "bikjang",
                self.is("bikjangRule") && self.army.has(KING),
                "facing = 2 because \"the generals still face each other\"",
            ),
            (
                "both-pass",
                self.has_passes() && !self.is("wallOrMove"),
                "passes = 2 because \"both have passed\"",
            ),
            ("full-board", self.is("adjudicateFullBoard"), "no empty"),
        ];
        for (label, _, test) in standstills.into_iter().filter(|(_, applies, _)| *applies) {
            let undecided = self.undecided();
            self.end(label, format!("{undecided} when {test}"));
        }
        self.mates();
        self.repetitions();
        self.want_of_pieces();
    }

    /// What a draw comes to.
    fn undecided(&mut self) -> String {
        match self.variant.text("materialCounting") {
            "unweighted" => "most count(own) wins".into(),
            "whitedrawodds" => "White wins".into(),
            "blackdrawodds" => "Black wins".into(),
            "janggi" => {
                let counted = JANGGI_POINTS.iter().filter(|(slot, _)| self.army.has(*slot));
                let mut terms: Vec<String> = counted
                    .map(|(slot, worth)| {
                        format!("{worth} * count({})", self.army.pieces("own", &[*slot]))
                    })
                    .collect();
                terms.push("if(own is Black, 1.5, 0)".into());
                let rows: Vec<String> = terms.chunks(3).map(|row| row.join(" + ")).collect();
                format!("most {} wins", self.define("points", &rows.join(" +\n  ")))
            }
            _ => "draw".into(),
        }
    }

    /// With those in hand.
    fn total(&self, side: &str, slot: Slot) -> String {
        let on_board = format!("count({})", self.army.pieces(side, &[slot]));
        let is_held =
            self.army.of(&[slot]).any(|kind| kind.holders != [false; 2]) && !self.is("freeDrops");
        match slot {
            _ if !is_held => on_board,
            ANY => format!("{on_board} + hand({side})"),
            _ => format!("{on_board} + hand({side} {})", self.army.choice(&[Man::plain(slot)])),
        }
    }

    fn extinction(&mut self) {
        let variant = self.variant;
        let (value, types) =
            (variant.text("extinctionValue"), variant.types("extinctionPieceTypes"));
        if value == "none"
            || types.is_empty()
            || self.is("extinctionPseudoRoyal") && !self.is("blastOnCapture")
        {
            return;
        }
        let (few, rivals) = (
            variant.number("extinctionPieceCount"),
            variant.number("extinctionOpponentPieceCount"),
        );
        let is_extinct = |slot: Slot, own: &str, enemy: &str| {
            let total = self.total(own, slot);
            let gone = match few {
                0 if !total.contains("hand(") => format!("no {}", self.army.pieces(own, &[slot])),
                _ => format!("{total} <= {few}"),
            };
            match self.total(enemy, slot) {
                // The player to move has one move in which to do the same to the other.
                other if self.is("extinctionClaim") => {
                    format!("{gone} and {other} >= if({own} is to move, {}, {rivals})", rivals + 1)
                }
                other if rivals > 0 => format!("{gone} and {other} >= {rivals}"),
                _ => gone,
            }
        };
        let mut tests: Vec<String> =
            types.iter().map(|&slot| is_extinct(slot, "own", "enemy")).collect();
        if value == "draw" {
            tests.extend(types.iter().map(|&slot| is_extinct(slot, "enemy", "own")));
        }
        self.end(
            "extinction",
            format!("{} when {}", verdict("each player", value), tests.join(" or ")),
        );
    }

    /// A zone as `own` or `enemy` has it.
    fn zone_of(&mut self, side: &str, name: &str, squares: [Squares; 2]) -> String {
        let zone = self.zone(name, squares, BOTH);
        let is_shared = squares[0] & self.board.grid() == squares[1] & self.board.grid();
        if side == "own" || is_shared { zone } else { format!("enemy {zone}") }
    }

    /// Whether enough of a side's pieces are in its goal. `side` is `own` or `enemy`.
    fn arrived(&mut self, side: &str, must_be_safe: bool) -> String {
        let (variant, regions) = (self.variant, self.variant.regions("flagRegion"));
        let goal = self.zone_of(side, "goal", regions);
        let types =
            [0, 1].map(|side| variant.types_of("flagPiece", side).last().copied().unwrap_or(ANY));
        let has_goal = [0, 1].map(|side| !(regions[side] & self.board.squares()).is_empty());
        let [white, black] = types.map(|slot| self.army.pieces(side, &[slot]));
        let runners = match has_goal {
            [true, true] if white != black => format!("if({side} is White, {white}, {black})"),
            [true, _] => white,
            _ => black,
        };
        let (there, needed) = (format!("{runners} in {goal}"), variant.number("flagPieceCount"));
        let mut test = match needed {
            0 | 1 => format!("any {there}"),
            _ if self.is("flagPieceBlockedWin") => {
                format!("(count({there}) >= {needed} or any {there} and no empty in {goal})")
            }
            _ => format!("count({there}) >= {needed}"),
        };
        if must_be_safe {
            let other = if side == "own" { "enemy" } else { "own" };
            test +=
                &format!(" and (count({there}) != {needed} or no {there} in attacked by {other})");
        }
        test
    }

    fn flag(&mut self) {
        if self.is_nowhere(self.variant.regions("flagRegion"), BOTH) {
            return;
        }
        let (has_reply, must_be_safe) = (self.is("flagMove"), self.is("flagPieceSafe"));
        let are_kings =
            [0, 1].map(|side| self.variant.types_of("flagPiece", side).last() == Some(&KING));
        let arrived = self.arrived("own", must_be_safe);
        if has_reply || must_be_safe {
            let stayed = self.arrived("own", must_be_safe && !has_reply);
            let other = self.arrived("enemy", must_be_safe);
            if !has_reply {
                self.end("dead-heat", format!("draw when {stayed}\n  and {other}"));
            } else if are_kings[1] {
                self.end(
                    "dead-heat",
                    format!("draw when White is to move and {stayed} and {other}"),
                );
            }
            self.end("goal-held", format!("next player wins when {stayed}"));
        }
        if has_reply && are_kings != [false; 2] {
            let (king, other) =
                (self.army.choice(&[Man::plain(KING)]), self.arrived("enemy", must_be_safe));
            let mut test =
                format!("{other} and not (own is Black and can {{ move {king} to goal }})");
            if are_kings != BOTH && !must_be_safe {
                test += &format!(" and own is {}", SIDES[usize::from(are_kings[1])]);
            }
            self.end("goal-reached", format!("next player loses when {test}"));
        } else if !has_reply || must_be_safe {
            self.end("goal-reached", format!("last player wins when {arrived}"));
        }
    }

    fn connections(&mut self) {
        let variant = self.variant;
        let result = verdict("last player", variant.text("connectValue"));
        // In a draw, `own` is the player to move.
        let side = if result == "draw" { "enemy" } else { "own" };
        let men = self.army.pieces(side, variant.types("connectPieceTypes"));
        let ways = |straight: &str, diagonal: &str| {
            let prefix = match (self.is("connectVertical"), self.is("connectHorizontal")) {
                (true, true) => Some(""),
                (true, false) => Some("v"),
                (false, true) => Some("s"),
                (false, false) => None,
            };
            let straight = prefix.map(|prefix| format!("{prefix}{straight}"));
            straight
                .into_iter()
                .chain(self.is("connectDiagonal").then(|| diagonal.into()))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let (steps, lines) = (ways("W", "F"), ways("R", "B"));
        let [row, square, aligned] =
            ["connectN", "connectNxN", "collinearN"].map(|key| variant.number(key));
        if row > 0 && !steps.is_empty() {
            let along = if steps == "W F" { String::new() } else { format!(", along {steps}") };
            self.end("in-a-row", format!("{result} when line({men}, {row}{along})"));
        }
        let [from, to] = ["connectRegion1", "connectRegion2"].map(|key| variant.regions(key));
        if !self.is_nowhere(from, BOTH) && !self.is_nowhere(to, BOTH) && !steps.is_empty() {
            let [from, to] = [("one_shore", from), ("other_shore", to)]
                .map(|(name, it)| self.zone_of(side, name, it));
            self.end(
                "connection",
                format!("{result} when connects({men}, {from}, {to}, along {steps})"),
            );
            self.lacks(
                "connectRegion1",
                "any chain joins the regions, where Fairy-Stockfish misses one that turns back",
            );
        }
        if square > 0 {
            let tops = (1..square.min(self.board.ranks + 1))
                .fold(men.clone(), |below, _| format!("{men} in above({below})"));
            self.end("in-a-square", format!("{result} when line({tops}, {square}, along sW)"));
        }
        if aligned > 0 && !lines.is_empty() {
            let test = format!("count({men} in (man + aligned(man, along way))) >= {aligned}");
            self.end(
                "in-line",
                format!(
                    "{result} when for any way in axes {lines}: for any man in {men}:\n  {test}"
                ),
            );
        }
    }

    fn mates(&mut self) {
        if let Some(shak) = self.shak() {
            let others = format!("no checkers except {}", self.army.pieces("", &[KNIGHT]));
            self.end("knight-mate", format!("next player wins when stuck and in check and {others} because \"a knight may not mate\""));
            self.end("niol", format!("draw when stuck and in check and shak = 0 and no {shak} because \"the mate came without a shak\""));
        }
        let checks: Vec<String> = self
            .has_royal_kinds()
            .then(|| "in check".into())
            .into_iter()
            .chain(self.exposed())
            .collect();
        if !checks.is_empty()
            && (self.is("checking") || checks != ["in check"] || !self.army.has(KING))
        {
            let check = if checks.len() == 1 {
                checks.concat()
            } else {
                format!("({})", checks.join(" or "))
            };
            let result = verdict("next player", self.variant.text("checkmateValue"));
            self.end("checkmate", format!("{result} when stuck and {check} because \"checkmate\""));
        }
        let rule = match (self.variant.text("stalemateValue"), self.is("stalematePieceCount")) {
            (value @ ("win" | "loss"), true) => {
                let undecided = self.undecided();
                if undecided != "draw" && undecided != "most count(own) wins" {
                    self.end(
                        "even-stalemate",
                        format!("{undecided} when stuck and count(own) = count(enemy)"),
                    );
                }
                format!(
                    "{} count(own) wins when stuck",
                    if value == "win" { "fewest" } else { "most" }
                )
            }
            (value @ ("win" | "loss"), false) => {
                format!("{} when stuck", verdict("next player", value))
            }
            _ => format!("{} when stuck because \"stalemate\"", self.undecided()),
        };
        self.end("stalemate", rule);
    }

    fn repetitions(&mut self) {
        let variant = self.variant;
        let times = variant.number("nFoldRule");
        if times > 0 {
            let repeated = format!("repeated {} times", times.max(2));
            if self.is("perpetualCheckIllegal") && self.army.has(KING) {
                if times <= 5 {
                    let rule = format!(
                        "each player loses when {repeated} while enemy in check because \"perpetual check\""
                    );
                    self.end("perpetual-check", rule);
                } else {
                    self.lacks(
                        "perpetualCheckIllegal",
                        "it is left out where `nFoldRule` is over 5",
                    );
                }
            }
            let subject = if self.is("nFoldValueAbsolute") { "White" } else { "next player" };
            let result = match verdict(subject, variant.text("nFoldValue")) {
                result if result == "draw" => self.undecided(),
                result => result,
            };
            self.end("repetition", format!("{result} when {repeated}"));
        }
        if self.has_clock() {
            let (result, turns) = (self.undecided(), 2 * variant.number("nMoveRule"));
            let reason = "each side has made {quiet / 2} moves with no capture or pawn move";
            self.end(
                "fifty-moves",
                format!("adjudicate {result} when quiet >= {turns} because \"{reason}\""),
            );
        }
        if variant.text("countingRule") != "none" {
            self.end("counted-out", "adjudicate draw when limit > 0 and counted > limit because \"the count has run out\"".into());
        }
    }

    /// Chess's draw, which Fairy-Stockfish leaves to the program round it. It is kept only where
    /// nothing but mate wins, and those pieces cannot give it.
    fn want_of_pieces(&mut self) {
        let variant = self.variant;
        let is_as_in_chess = |(slot, name, betza): (Slot, &str, &str)| {
            self.army.kind(Man::plain(slot)).is_some_and(|kind| kind.name == name)
                && variant.pieces[&slot].betza == betza
                && self.is_everywhere(variant.mobility(slot), BOTH)
                && !variant.promoted.contains_key(&slot)
                && !self.pawn_types().contains(&slot)
        };
        let usual_ends = ["checkmate", "stalemate", "repetition", "fifty-moves", "counted-out"];
        let only_mate_wins = self.sheet.ends().all(|end| usual_ends.contains(&end.name.as_str()))
            && ["stalemateValue", "nFoldValue"].iter().all(|key| variant.text(key) == "draw")
            && variant.text("materialCounting") == "none";
        let is_sound = self.is_of_chess
            && only_mate_wins
            && ["flyingGeneral", "makpongRule", "extinctionPseudoRoyal"]
                .iter()
                .all(|key| !self.is(key))
            && self.holders() == [false; 2]
            && self.wall().is_none()
            && self.holes().is_empty()
            && [(KING, "King", "K"), (KNIGHT, "Knight", "N"), (BISHOP, "Bishop", "B")]
                .into_iter()
                .all(is_as_in_chess);
        if is_sound {
            let knight =
                self.define("lone_knight", "no pieces except King, Knight and count(Knight) = 1");
            let test =
                "no pieces except King, Bishop and (all Bishop in dark or all Bishop in light)";
            let bishops = self.define("like_bishops", test);
            let reason = "too few pieces are left for any mate";
            self.end(
                "material",
                format!("adjudicate draw when {knight} or {bishops} because \"{reason}\""),
            );
        }
    }
}
