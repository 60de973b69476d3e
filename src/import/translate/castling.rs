//! Castling, as far as the starting position gives the right to it.

use super::Translator;
use crate::import::army::Kind;
use crate::import::keys::{KING, SIDES, Slot};
use crate::import::squares::{Square, file_letter, square_name};
use crate::import::start::Man;

/// One side's right to castle one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Right {
    side: usize,
    king: (Slot, Square),
    rook: (Slot, usize),
    /// The file that the king goes to.
    to: usize,
}

impl Right {
    fn is_kingside(self) -> bool {
        self.rook.1 > self.king.1.0
    }

    fn reach(self) -> usize {
        self.to.abs_diff(self.king.1.0)
    }
}

impl Translator<'_> {
    fn rights(&self) -> Vec<Right> {
        let mut rights: Vec<Right> = Vec::new();
        let letters = self.start.castling.chars().filter(|_| self.is("castling"));
        for right in letters.filter_map(|letter| self.right(letter)) {
            if !rights.contains(&right) {
                rights.push(right);
            }
        }
        rights
    }

    /// What a letter of the FEN allows.
    fn right(&self, letter: char) -> Option<Right> {
        let (variant, side) = (self.variant, usize::from(letter.is_lowercase()));
        let rank = variant.number("castlingRank");
        let rank = if side == 0 { rank } else { (self.board.ranks - 1).checked_sub(rank)? };
        let standing = |key: &str| -> Vec<(Slot, usize)> {
            let types = variant.types_of(key, side);
            let men = self.start.men[side]
                .iter()
                .filter(|(at, man)| at.1 == rank && types.contains(&man.slot));
            men.map(|(at, man)| (man.slot, at.0)).collect()
        };
        let (kings, rooks) = (standing("castlingKingPiece"), standing("castlingRookPieces"));
        let king = match kings[..] {
            [king] => king,
            _ => kings.into_iter().find(|king| king.1 == variant.number("castlingKingFile"))?,
        };
        let mut rooks = rooks.into_iter();
        let rook = match letter.to_ascii_lowercase() {
            'k' => rooks.rfind(|rook| rook.1 <= variant.number("castlingRookKingsideFile")),
            'q' => rooks.find(|rook| rook.1 >= variant.number("castlingRookQueensideFile")),
            file => rooks.find(|rook| file_letter(rook.1) == file),
        }?;
        let to = variant.number(if rook.1 > king.1 {
            "castlingKingsideFile"
        } else {
            "castlingQueensideFile"
        });
        let fits = to < self.board.files
            && if rook.1 > king.1 { to > 0 } else { to + 1 < self.board.files };
        fits.then_some(Right { side, king: (king.0, (king.1, rank)), rook, to })
    }

    /// Whether a side could castle by another's line, though the FEN gives it no such right.
    fn could_borrow(&self, side: usize, right: Right, either_way: bool) -> bool {
        let (rights, kings) = (self.rights(), self.start.squares(side, right.king.0));
        kings.iter().any(|king| {
            self.start.squares(side, right.rook.0).iter().any(|rook| {
                rook.1 == king.1
                    && (either_way || (rook.0 > king.0) == right.is_kingside())
                    && !rights
                        .iter()
                        .any(|it| (it.side, it.king.1, it.rook.1) == (side, king, rook.0))
            })
        })
    }

    pub(super) fn castles(&mut self, kind: &Kind) -> Vec<String> {
        if self.is("castling") && self.is("castlingDroppedPiece") {
            self.lacks("castlingDroppedPiece", "a piece that has been dropped cannot castle");
        }
        let mut rights = self.rights();
        rights.retain(|right| Man::plain(right.king.0) == kind.man);
        let is_plain = |right: &Right| {
            right.reach() == rights[0].reach()
                && right.reach() >= 2
                && (right.to > right.king.1.0) == right.is_kingside()
                && right.rook.1.abs_diff(right.king.1.0) > right.reach()
                && !self.could_borrow(right.side, *right, true)
        };
        let by_distance = !self.is("chess960") && rights.iter().all(is_plain);
        let mut lines = Vec::new();
        for &right in &rights {
            let rook = self.army.choice(&[Man::plain(right.rook.0)]);
            let beside = if right.is_kingside() { right.to - 1 } else { right.to + 1 };
            let (to, beside) = (file_letter(right.to), file_letter(beside));
            let mut line = match by_distance {
                true => format!("castles {} squares with {rook}", right.reach()),
                false => format!("castles to file {to} with {rook} to file {beside}"),
            };
            if self.could_borrow(1 - right.side, right, by_distance) {
                line += &format!(" when own is {}", SIDES[right.side]);
            }
            if !by_distance && self.could_borrow(right.side, right, false) {
                self.lacks("startFen", "a king may castle with any unmoved partner on that wing");
            }
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines
    }

    /// The steps after a move that castling needs in this game.
    pub(super) fn after_castling(&mut self) -> Vec<String> {
        let rights = self.rights();
        let kings: Vec<Slot> = rights.iter().map(|right| right.king.0).collect();
        let mut steps = Vec::new();
        if kings.iter().any(|&king| king != KING && self.is_guarded_by_hand(king)) {
            steps.push(format!(
                "require no {}",
                self.in_danger("(origin + between(origin, landing))")
            ));
        }
        if self.is("oppositeCastling") && !kings.is_empty() {
            self.counter("castled_file", "");
            steps.push("require highest file(self) != castled_file".into());
            steps.push("set castled_file to highest file(self)".into());
        }
        if steps.is_empty() {
            return steps;
        }
        if rights.iter().any(|right| right.reach() < 2) {
            self.lacks(
                "castling",
                "where the king goes less than two squares, its conditions are those of a step",
            );
        }
        let king = self.army.pieces("", &kings);
        let test = format!("any self in {king} in row(origin) and distance(origin, landing) > 1");
        vec![crate::import::sheet::block(&format!("if {}", self.define("castled", &test)), &steps)]
    }

    /// The ends of a game in which castling wins, and the loss of the right to it loses.
    pub(super) fn castling_ends(&mut self) {
        let (wanted, rights) = (self.variant.text("castlingWins"), self.rights());
        if wanted.chars().any(|letter| !"KQkq- ".contains(letter)) {
            self.lacks("castlingWins", "its letters can only be `K`, `Q`, `k` and `q`");
        }
        let mut losses = Vec::new();
        for (side, letters) in [['Q', 'K'], ['q', 'k']].into_iter().enumerate() {
            let is_wanted = |right: &&Right| {
                right.side == side && wanted.contains(letters[usize::from(right.is_kingside())])
            };
            let rights: Vec<&Right> = rights.iter().filter(is_wanted).collect();
            if rights.iter().any(|right| right.reach() < 2)
                || rights.is_empty() && wanted.contains(letters)
            {
                self.lacks(
                    "castlingWins",
                    "it counts only where the king can castle by two squares or more",
                );
                continue;
            }
            let Some(first) = rights.first() else { continue };
            let (king, rank) = (self.army.pieces("own", &[first.king.0]), first.king.1.1);
            let squares = |file: fn(&Right) -> usize| {
                rights
                    .iter()
                    .map(|right| square_name((file(right), rank)))
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            let (player, label) = (SIDES[side], SIDES[side].to_lowercase());
            let won = format!(
                "{player} wins when any {king} on {} because \"{player} has castled\"",
                squares(|it| it.to)
            );
            self.end(&format!("{label}-castles"), won);
            let rooks = squares(|it| it.rook.1);
            let lost = format!("no {king} in unmoved or no unmoved on {rooks}");
            losses.push((
                format!("{label}-cannot-castle"),
                format!("{player} loses when {lost} because \"{player} can no longer castle\""),
            ));
        }
        for (label, rule) in losses {
            self.end(&label, rule);
        }
    }
}
