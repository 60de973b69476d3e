//! Each kind of piece, and how it moves.

use super::{BOTH, Translator, zone_name};
use crate::import::army::{Kind, returned};
use crate::import::betza::{self, Manner, Step};
use crate::import::keys::{FERS, JANGGI_CANNON, KING, PAWN, ROOK, SOLDIER, Slot, WAZIR};
use crate::import::sheet::{Part, block};
use crate::import::squares::{Square, Squares};
use crate::import::start::Past;

/// A `moves` line.
#[derive(Clone, Default)]
struct Line {
    betza: String,
    from: Option<[Squares; 2]>,
    to: Option<[Squares; 2]>,
    manner: String,
    restarts_clock: bool,
}

impl Line {
    fn of(betza: &str) -> Line {
        Line { betza: betza.into(), ..Line::default() }
    }
}

impl Translator<'_> {
    pub(super) fn pieces(&mut self) {
        for kind in &self.army.kinds {
            let mut clauses = Vec::new();
            if kind.symbol != kind.name[..1] {
                clauses.push(format!("symbol {}", kind.symbol));
            }
            let in_hand = returned(self.variant, usize::from(!kind.owners[0]), kind.man);
            if self.is("capturesToHand") && in_hand != kind.man {
                clauses.push(format!("returns as {}", self.army.choice(&[in_hand])));
            }
            clauses.extend(self.moves(kind));
            clauses.extend(self.royal_clauses(kind));
            clauses.extend(self.castles(kind));
            clauses.extend(self.promotions(kind));
            clauses.extend(self.drops_clause(kind));
            self.piece(&kind.name, &clauses);
        }
        if let Some(wall) = self.wall() {
            self.piece(wall, &[format!("symbol {}", self.army.free_symbol(self.variant))]);
        }
    }

    fn piece(&mut self, name: &str, clauses: &[String]) {
        let head = format!("piece {name}");
        let text = if clauses.is_empty() { head } else { block(&head, clauses) };
        self.sheet.declare(Part::Pieces, name, text);
    }

    fn moves(&mut self, kind: &Kind) -> Vec<String> {
        let slot = kind.man.slot;
        let mut lines = self.ordinary_lines(kind);
        lines.extend(self.first_steps(kind));
        lines.extend(self.diagonal_line(slot));
        if self.is("cambodianMoves") && self.is("gating") {
            let when = "when aimed = 0 and not in check";
            lines.extend((slot == KING).then(|| Line { manner: when.into(), ..Line::of("ifsmN") }));
            lines.extend((slot == FERS).then(|| Line::of("ifmD")));
        }
        let mut texts: Vec<(String, String)> = Vec::new();
        for line in lines.into_iter().filter(|line| !line.betza.is_empty()) {
            let Some(conditions) = self.conditions(kind, &line) else { continue };
            match texts.iter_mut().find(|(_, known)| *known == conditions) {
                Some((betza, _)) => *betza += &format!(" {}", line.betza),
                None => texts.push((line.betza, conditions)),
            }
        }
        let mut clauses: Vec<String> = texts
            .into_iter()
            .map(|(betza, conditions)| format!("moves {betza}{conditions}"))
            .collect();
        if slot == KING && self.is("flyingGeneral") {
            clauses.push(format!("moves cR to enemy {}", kind.name));
        }
        clauses
    }

    /// What follows a line's Betza. There is nothing if the move can never be made.
    fn conditions(&mut self, kind: &Kind, line: &Line) -> Option<String> {
        let (slot, mut text) = (kind.man.slot, String::new());
        let mobility = self.variant.mobility(slot);
        let to = [0, 1].map(|side| line.to.map_or(Squares::ALL, |to| to[side]) & mobility[side]);
        // `to` comes first, since `from rank 2 to …` would be read as a range of ranks.
        for (word, purpose, squares) in [("to", "ground", Some(to)), ("from", "start", line.from)] {
            match squares {
                Some(squares) if self.is_nowhere(squares, kind.owners) => return None,
                Some(squares) if !self.is_everywhere(squares, kind.owners) => {
                    let is_line = squares[0] == self.variant.region("diagonalLines");
                    let name =
                        if is_line { "diagonals".into() } else { zone_name(&kind.name, purpose) };
                    text += &format!(" {word} {}", self.region(&name, squares, kind.owners));
                }
                _ => {}
            }
            if slot == JANGGI_CANNON && word == "to" {
                let anywhere = if text.is_empty() { " to board" } else { "" };
                text += &format!("{anywhere} except {}", self.army.pieces("", &[slot]));
            }
        }
        if !line.manner.is_empty() {
            text += &format!(" {}", line.manner);
        }
        if slot == JANGGI_CANNON {
            text += &format!(" jumping pieces except {}", self.army.pieces("", &[slot]));
        }
        let mut steps: Vec<String> = self.barred_landings(kind).into_iter().collect();
        steps.extend(line.restarts_clock.then(|| self.restart_clock()));
        Some(steps.iter().fold(text, |text, step| format!("{text} then {step}")))
    }

    fn ordinary_lines(&mut self, kind: &Kind) -> Vec<Line> {
        let slot = kind.man.slot;
        let cannot_capture = self.is_too_precious_to_capture(slot);
        let is_made = |step: &&Step| !(step.initial || step.captures && cannot_capture);
        let steps: Vec<Step> = self.steps[&slot].iter().filter(is_made).copied().collect();
        let river = self.variant.number("soldierPromotionRank");
        let is_held_back = |step: &Step| slot == SOLDIER && river > 0 && step.leap.0 != 0;
        let counts_itself = self.clock_counts(kind) && !self.never_returns(slot);
        let restarts = |step: &Step| counts_itself && !self.can_be_undone(slot, step);
        let landings = self.en_passant_landings(kind);
        let mut lines = Vec::new();
        for (held_back, restarts_clock) in
            [(false, true), (false, false), (true, true), (true, false)]
        {
            let belongs =
                |step: &&Step| (is_held_back(step), restarts(step)) == (held_back, restarts_clock);
            let steps: Vec<Step> = steps.iter().filter(belongs).copied().collect();
            let beyond = Squares::ranks(river..=self.board.ranks - 1);
            let from = held_back.then(|| [beyond, self.board.mirrored(beyond)]);
            let anywhere = self.is_everywhere(landings, kind.owners);
            lines.push(Line { from, restarts_clock, ..Line::of(&betza::write(&steps, anywhere)) });
            if !anywhere {
                let moves_too = |step: &Step| steps.contains(&Step { captures: false, ..*step });
                let takes: Vec<Step> =
                    steps.iter().filter(|step| !moves_too(step)).copied().collect();
                lines.push(Line {
                    from,
                    to: Some(landings),
                    ..Line::of(&betza::write(&takes, true))
                });
            }
        }
        lines
    }

    /// The moves that a type has from the squares for a double or a triple step.
    fn initial_steps(&self, slot: Slot) -> Vec<(Vec<Step>, [Squares; 2])> {
        let push = |far| {
            vec![Step { leap: (0, far), manner: Manner::Lame, captures: false, initial: true }]
        };
        let [double, triple] =
            ["doubleStepRegion", "tripleStepRegion"].map(|key| self.variant.regions(key));
        let all = match slot {
            PAWN => vec![(push(2), double), (push(3), triple)],
            _ => vec![(
                self.steps[&slot].iter().filter(|step| step.initial).copied().collect(),
                double,
            )],
        };
        all.into_iter()
            .filter(|(steps, from)| !steps.is_empty() && !self.is_nowhere(*from, BOTH))
            .collect()
    }

    fn first_steps(&mut self, kind: &Kind) -> Vec<Line> {
        let slot = kind.man.slot;
        let mut lines = Vec::new();
        for (steps, from) in self.initial_steps(slot) {
            let betza = betza::write(&steps, false);
            let marked =
                betza.split(' ').map(|word| format!("i{word}")).collect::<Vec<_>>().join(" ");
            if self.promotes_in_passing(kind, &steps, from) && self.anyone_takes_en_passant() {
                self.piece_lacks(
                    slot,
                    "it can be taken en passant after a long step that promotes it",
                );
            }
            let restarts_clock = self.clock_counts(kind) && !self.never_returns(slot);
            let line = Line { restarts_clock, ..Line::of(&betza) };
            if self.is_only_unmoved_in(kind, from) {
                lines.push(Line { betza: marked, ..line });
                continue;
            }
            // Without `i`, only a lame leap by a piece that itself has `e` can be answered en passant.
            let is_answered = steps.iter().all(|step| step.manner == Manner::Lame)
                && self.ordinary_lines(kind).iter().any(|line| {
                    line.betza.contains('e')
                        && line.to.is_none_or(|to| !self.is_nowhere(to, kind.owners))
                });
            if !is_answered && self.anyone_takes_en_passant() {
                lines.push(Line { betza: marked, from: Some(from), ..line.clone() });
                self.piece_lacks(slot, "it can be taken en passant only after its first move");
            }
            lines.push(Line { from: Some(from), ..line });
        }
        let takes = !self.is_nowhere(self.en_passant_landings(kind), kind.owners);
        if takes && self.steps[&slot].iter().any(|it| it.manner == Manner::Lame && !it.initial) {
            self.piece_lacks(slot, "it can be taken en passant after any of its lame leaps");
        }
        lines
    }

    /// Whether a long step can promote a piece short of the last rank, where a pawn could answer it.
    fn promotes_in_passing(&self, kind: &Kind, steps: &[Step], from: [Squares; 2]) -> bool {
        let zone = self.variant.regions("promotionRegion");
        let promotes = |side: usize, square: Square, step: &Step| {
            self.landing(side, square, step).is_some_and(|to| {
                zone[side].has(to) && self.board.seen_by(side, to).1 + 1 < self.board.ranks
            })
        };
        self.pawn_types().contains(&kind.man.slot)
            && (0..2).filter(|&side| kind.owners[side]).any(|side| {
                from[side]
                    .iter()
                    .any(|square| steps.iter().any(|step| promotes(side, square, step)))
            })
    }

    /// Where one leap of a side's step leads, if that is on the board.
    fn landing(&self, side: usize, (file, rank): Square, step: &Step) -> Option<Square> {
        let sign = if side == 0 { 1 } else { -1 };
        let file = file.checked_add_signed((sign * step.leap.0) as isize)?;
        let rank = rank.checked_add_signed((sign * step.leap.1) as isize)?;
        let is_inside = file < self.board.files && rank < self.board.ranks;
        (is_inside && self.board.squares().has((file, rank))).then_some((file, rank))
    }

    /// Whether a piece of this kind is on these squares just when it has not moved.
    fn is_only_unmoved_in(&self, kind: &Kind, squares: [Squares; 2]) -> bool {
        let slot = kind.man.slot;
        let is_made_in_play = kind.holders != [false; 2] || self.sources(slot).next().is_some();
        kind.man.past == Past::Plain
            && !is_made_in_play
            && self.steps[&slot].iter().all(|step| step.leap.1 > 0)
            && (0..2).filter(|&side| kind.owners[side]).all(|side| {
                let mut ranks = (squares[side] & self.board.grid()).iter().map(|(_, rank)| rank);
                let first = ranks.next();
                ranks.all(|rank| Some(rank) == first)
                    && squares[side].covers(self.start.squares(side, slot))
            })
    }

    /// Where a kind may land by capturing en passant.
    fn en_passant_landings(&self, kind: &Kind) -> [Squares; 2] {
        let slot = kind.man.slot;
        let quiet = |step: &Step| self.steps[&slot].contains(&Step { captures: false, ..*step });
        let can_take = !self.steps[&slot].iter().all(quiet);
        let passes = |kind: &Kind| !self.initial_steps(kind.man.slot).is_empty();
        let is_possible = can_take && self.army.kinds.iter().any(passes);
        [0, 1].map(|side| {
            let takes =
                slot == PAWN || self.variant.types_of("enPassantTypes", side).contains(&slot);
            if is_possible && takes {
                self.variant.regions("enPassantRegion")[side]
            } else {
                Squares::NONE
            }
        })
    }

    fn anyone_takes_en_passant(&self) -> bool {
        self.army
            .kinds
            .iter()
            .any(|kind| !self.is_nowhere(self.en_passant_landings(kind), kind.owners))
    }

    /// A move along the lines of janggi's palace.
    fn diagonal_line(&self, slot: Slot) -> Option<Line> {
        let piece = &self.variant.pieces[&slot];
        let betza = match slot {
            // A section that gives its king the move `W` does not make him a wazir.
            KING if piece.betza == "W" && piece.place.is_none() => "F",
            WAZIR => "F",
            SOLDIER => "fF",
            ROOK => "B",
            JANGGI_CANNON => "pB",
            _ => return None,
        };
        let lines = Some([self.variant.region("diagonalLines"); 2]);
        Some(Line { from: lines, to: lines, ..Line::of(betza) })
    }

    /// The squares from which a type could never move again.
    pub(super) fn dead_ends(&self, slot: Slot) -> [Squares; 2] {
        let board = self.board;
        let leads_on = |side: usize, square: Square, step: &Step| {
            !step.captures && !step.initial && self.landing(side, square, step).is_some()
        };
        [0, 1].map(|side| {
            let is_dead = |&square: &Square| {
                self.is("immobilityIllegal")
                    && !self.steps[&slot].iter().any(|step| leads_on(side, square, step))
            };
            board.grid().iter().filter(is_dead).collect()
        })
    }

    fn can_be_undone(&self, slot: Slot, step: &Step) -> bool {
        let back = (-step.leap.0, -step.leap.1);
        self.steps[&slot]
            .iter()
            .any(|other| other.leap == back && !other.captures && !other.initial)
    }

    /// Whether every move of a type is for good.
    pub(super) fn never_returns(&self, slot: Slot) -> bool {
        self.steps[&slot].iter().all(|step| step.captures || !self.can_be_undone(slot, step))
    }
}
