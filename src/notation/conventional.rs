//! Matches a move against text in algebraic notation, short or long. An engine's text is the long
//! kind, so one reader serves both.

use super::outline::{
    Addition, Lead, Outline, file_and_rank, is_outlined, is_pawn, letter, marked,
};
use crate::bits::Cell;
use crate::decision::Part;
use crate::equipment::{Equipment, KindId};
use crate::limits;
use crate::primitives::file_name;

const PASSES: [&str; 4] = ["0000", "--", "@@@@", "Z0"];
const FIGURINES: [(&str, [char; 2]); 6] = [
    ("K", ['♔', '♚']),
    ("Q", ['♕', '♛']),
    ("R", ['♖', '♜']),
    ("B", ['♗', '♝']),
    ("N", ['♘', '♞']),
    ("P", ['♙', '♟']),
];

/// How far text is from saying just what a move does. It names the move that it is least far from.
pub type Looseness = u8;

const EXACT: Looseness = 0;
/// It fits, but is more usual for another move.
const UNUSUAL: Looseness = 1;
/// It leaves out a promotion or an addition.
const INCOMPLETE: Looseness = 2;

/// What is still to be read, and how loose the reading has been so far.
type Rest<'t> = (&'t str, Looseness);

/// A quick test that spares working out the outlines of most moves.
pub fn may_fit(equipment: &Equipment, parts: &[Part], text: &str) -> bool {
    let small = text.to_lowercase();
    let names = |cell| small.contains(&equipment.board.name(cell).to_lowercase());
    let leads = match parts.first() {
        Some(Part::Travel { from, to, .. }) => {
            names(to.anchor) || names(from.anchor) || castling(text).is_some()
        }
        Some(Part::Place(piece)) => text.contains('@') && names(piece.anchor),
        _ => true,
    };
    let mut walls = parts.iter().skip(1).filter_map(|part| marked(equipment, part));
    leads && is_outlined(equipment, parts) && (!text.contains(',') || walls.all(names))
}

/// The sign of castling that `text` starts with, in its usual spelling, and what follows it.
pub fn castling(text: &str) -> Option<(&'static str, &str)> {
    fn next_circle(text: &str) -> Option<&str> {
        text.strip_prefix(['-', '–', '‑', '—'])?.strip_prefix(['O', 'o', '0'])
    }
    let rest = next_circle(text.strip_prefix(['O', 'o', '0'])?)?;
    Some(next_circle(rest).map_or(("O-O", rest), |rest| ("O-O-O", rest)))
}

/// Whether it holds nothing but signs of check and of opinion.
pub fn is_comment(text: &str) -> bool {
    let signs = |sign: char| sign.is_whitespace() || "+#!?†‡‼⁇⁉⁈".contains(sign);
    matches!(text.trim_matches(signs), "" | "e.p." | "ep")
}

fn after_in_any_case<'t>(text: &'t str, start: &str) -> Option<&'t str> {
    let (head, rest) = text.split_at_checked(start.len())?;
    (head.to_lowercase() == start.to_lowercase()).then_some(rest)
}

/// The capital that a kind's name starts with, unless that is some kind's symbol.
pub fn spare_initial(equipment: &Equipment, kind: KindId) -> Option<char> {
    let initial = equipment.kinds[kind].name.chars().next().filter(|it| it.is_uppercase())?;
    equipment.kinds.iter().all(|other| !other.symbol.starts_with(initial)).then_some(initial)
}

impl Outline<'_> {
    pub fn fit(&self, text: &str) -> Option<Looseness> {
        let then = |step: for<'t> fn(&Self, &'t str) -> Vec<Rest<'t>>, rests| {
            let mut next = Vec::new();
            for (rest, so_far) in rests {
                next.extend(step(self, rest).into_iter().map(|(rest, more)| (rest, so_far + more)));
            }
            next
        };
        let rests = then(Self::after_addition, then(Self::after_promotion, self.after_lead(text)));
        rests.into_iter().filter(|(rest, _)| is_comment(rest)).map(|it| it.1).min()
    }

    /// What is left of `text` in each way that its start names the piece and where it goes.
    pub fn after_lead<'t>(&self, text: &'t str) -> Vec<Rest<'t>> {
        let by_squares = |from, to, looseness| {
            let rest = text.strip_prefix(&self.name(from))?;
            let rest = rest.strip_prefix(['-', 'x']).unwrap_or(rest);
            Some((self.after_square(rest, to)?, looseness))
        };
        match self.lead {
            Lead::Pass { on } => {
                let sign = PASSES.contains(&text).then_some(("", EXACT));
                sign.into_iter().chain(by_squares(on, on, UNUSUAL)).collect()
            }
            Lead::Drop(piece) => {
                let Some((named, rest)) = text.split_once('@') else { return Vec::new() };
                let fits = named.to_uppercase() == letter(self.equipment, piece.kind)
                    || named.is_empty() && is_pawn(self.equipment, piece.kind);
                let rest = self.after_square(rest, piece.anchor).filter(|_| fits);
                rest.map(|rest| (rest, EXACT)).into_iter().collect()
            }
            Lead::Castling { from, to, partner } => {
                let sign = castling(text).filter(|it| it.0 == self.castling_sign(from, partner));
                let gates_there =
                    matches!(self.addition, Some(Addition::Gate(_, on)) if on == partner);
                let readings = [
                    sign.map(|(_, rest)| (rest, EXACT)),
                    by_squares(from, partner, UNUSUAL),
                    by_squares(from, to, UNUSUAL).filter(|_| from != to),
                    by_squares(partner, from, EXACT).filter(|_| gates_there),
                ];
                readings.into_iter().flatten().collect()
            }
            Lead::Travel { piece, to, captures } => {
                let from = self.name(piece.anchor);
                let (file, rank) = file_and_rank(&from).unzip();
                let is_pawn = is_pawn(self.equipment, piece.kind);
                let lettered = self.after_letter(text, piece.kind);
                let starts = [Some(""), file, rank, Some(&*from)].map(|origin| (lettered, origin));
                let unlettered =
                    [Some(&*from), file.filter(|_| is_pawn)].map(|it| (Some(text), it));
                // A pawn that is named by nothing but its target must be said to capture.
                let bare = Some("").filter(|_| is_pawn && captures == text.starts_with(['x', ':']));
                let read = |(text, origin): (Option<&'t str>, Option<&str>)| {
                    let rest = text?.strip_prefix(origin?)?;
                    let taking = rest.strip_prefix(['x', 'X', ':', '×']);
                    let signed = taking.or(rest.strip_prefix(['-', '–']));
                    let is_false = taking.is_some() && !captures;
                    let signed = signed.and_then(|rest| self.after_square(rest, to));
                    let signed = signed.map(|rest| (rest, if is_false { UNUSUAL } else { EXACT }));
                    signed.or_else(|| Some((self.after_square(rest, to)?, EXACT)))
                };
                let all = starts.into_iter().chain(unlettered).chain([(Some(text), bare)]);
                all.filter_map(read).collect()
            }
        }
    }

    fn after_square<'t>(&self, text: &'t str, cell: Cell) -> Option<&'t str> {
        let rest = after_in_any_case(text, &self.name(cell))?;
        (!rest.starts_with(|digit: char| digit.is_ascii_digit())).then_some(rest)
    }

    /// A piece's letter may be small, unless it could then be a file's.
    fn after_letter<'t>(&self, text: &'t str, kind: KindId) -> Option<&'t str> {
        let letter = letter(self.equipment, kind);
        let mut files = (0..self.equipment.board.width.min(limits::BOARD_SIDE)).map(file_name);
        let figurines = FIGURINES.iter().find(|it| it.0 == letter);
        let small =
            || after_in_any_case(text, letter).filter(|_| !files.any(|it| text.starts_with(it)));
        let initial = || text.strip_prefix(spare_initial(self.equipment, kind)?);
        text.strip_prefix(letter)
            .or_else(|| text.strip_prefix(figurines?.1))
            .or_else(small)
            .or_else(initial)
    }

    fn after_promotion<'t>(&self, text: &'t str) -> Vec<Rest<'t>> {
        let Some((_, kind)) = self.promotion else {
            // In shogi, `+` is first of all a promotion.
            let looseness = if text.starts_with('+') { UNUSUAL } else { EXACT };
            return vec![text.strip_prefix('=').map_or((text, looseness), |rest| (rest, EXACT))];
        };
        let letter = letter(self.equipment, kind);
        let named = [
            after_in_any_case(text.strip_prefix(['=', '/']).unwrap_or(text), letter),
            after_in_any_case(text, &format!("({letter})")),
            text.strip_prefix('=').and_then(|rest| self.after_letter(rest, kind)),
            self.promotion_sign().and_then(|sign| text.strip_prefix(sign)),
        ];
        // Programs call a piece that has turned over by the letter of whatever it moves like.
        let turned = (text.strip_prefix('=').filter(|_| letter.starts_with('+')))
            .and_then(|rest| rest.strip_prefix(|letter: char| letter.is_ascii_uppercase()));
        let loose = turned.map(|rest| (rest, UNUSUAL)).into_iter().chain([(text, INCOMPLETE)]);
        named.into_iter().flatten().map(|rest| (rest, EXACT)).chain(loose).collect()
    }

    fn after_addition<'t>(&self, text: &'t str) -> Vec<Rest<'t>> {
        let readings = match self.addition {
            None => return vec![(text, EXACT)],
            Some(Addition::Gate(kind, cell)) => {
                let rest = text.strip_prefix('/').unwrap_or(text);
                let rest = after_in_any_case(rest, letter(self.equipment, kind));
                let is_partners =
                    matches!(self.lead, Lead::Castling { partner, .. } if partner == cell);
                [
                    rest.and_then(|rest| Some((self.after_square(rest, cell)?, EXACT))),
                    rest.map(|rest| (rest, if is_partners { UNUSUAL } else { EXACT })),
                ]
            }
            Some(Addition::Wall(cell)) => {
                // Engines say again where the piece has gone.
                let again = |rest| match self.lead {
                    Lead::Pass { on: to } | Lead::Travel { to, .. } => self.after_square(rest, to),
                    Lead::Drop(piece) => self.after_square(rest, piece.anchor),
                    Lead::Castling { to, partner, .. } => {
                        self.after_square(rest, to).or(self.after_square(rest, partner))
                    }
                };
                let rest = text.strip_prefix(',');
                [rest, rest.and_then(again)]
                    .map(|rest| Some((self.after_square(rest?, cell)?, EXACT)))
            }
        };
        readings.into_iter().flatten().chain([(text, INCOMPLETE)]).collect()
    }
}
