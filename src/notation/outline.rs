//! A move as chess players see it, and how they and their engines write it.

use crate::bits::{Bits, Cell, CellSet};
use crate::decision::Part;
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, KindId};
use crate::ruleset::{Beat, Change};

#[derive(Clone, Copy)]
pub struct Outline<'a> {
    pub equipment: &'a Equipment,
    pub lead: Lead,
    /// The kinds before and after, whether or not the player had a choice.
    pub promotion: Option<(KindId, KindId)>,
    pub addition: Option<Addition>,
}

#[derive(Clone, Copy)]
pub enum Lead {
    /// Engines write it as a move of the piece `on` a square to where it stands.
    Pass {
        on: Cell,
    },
    Drop(Piece),
    Travel {
        piece: Piece,
        to: Cell,
        captures: bool,
    },
    Castling {
        from: Cell,
        to: Cell,
        partner: Cell,
    },
}

#[derive(Clone, Copy)]
pub enum Addition {
    /// A piece from the hand, on a square that the move has left.
    Gate(KindId, Cell),
    /// Any other square that it marks, as with an arrow or a duck.
    Wall(Cell),
}

/// Whether a turn that starts with these parts could have an outline.
pub fn is_outlined(equipment: &Equipment, parts: &[Part]) -> bool {
    let (lead, later) = match parts {
        [] => return true,
        [Part::Word(word)] => return &**word == "pass",
        [lead, Part::Become(_), later @ ..] | [lead, later @ ..] => (lead, later),
    };
    let has_one_form = |piece: &Piece| equipment.kinds[piece.kind].forms.len() == 1;
    let leads = match lead {
        Part::Travel { to, via, .. } => has_one_form(to) && via.is_empty(),
        Part::Place(piece) => has_one_form(piece),
        _ => false,
    };
    leads && (later.is_empty() || matches!(later, [part] if marked(equipment, part).is_some()))
}

/// The square that a second part adds to a move.
pub fn marked(equipment: &Equipment, part: &Part) -> Option<Cell> {
    match part {
        Part::Place(piece) => Some(piece.anchor),
        Part::Pick(cell, _) => Some(*cell),
        Part::Travel { to, .. } if equipment.is_neutral(to.owner) => Some(to.anchor),
        _ => None,
    }
}

/// A kind's symbol. A promoted pawn that only returns to a hand otherwise than the piece that it has
/// become, as crazyhouse's `+Q` does, is written as that piece.
pub fn letter(equipment: &Equipment, kind: KindId) -> &str {
    let kind = &equipment.kinds[kind];
    let held = &equipment.kinds[kind.returns_as].symbol;
    let plain = kind.symbol.strip_prefix('+');
    plain.filter(|plain| *held != kind.symbol && held != plain).unwrap_or(&kind.symbol)
}

/// Whether algebraic notation leaves a kind's letter out.
pub fn is_pawn(equipment: &Equipment, kind: KindId) -> bool {
    let is_named = |name: &str| {
        let last_word = name.rsplit('_').next().unwrap_or(name);
        last_word.eq_ignore_ascii_case("pawn") || name.ends_with("Pawn")
    };
    let pawns = equipment.kinds.iter().filter(|other| is_named(&other.name));
    let kind = &equipment.kinds[kind];
    is_named(&kind.name) && (kind.symbol == "P" || pawns.count() == 1)
}

/// The file and the rank in a square's name, if it is made of those.
pub fn file_and_rank(name: &str) -> Option<(&str, &str)> {
    let file = name.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let is_one_letter = file.len() == 1 && file.len() < name.len();
    is_one_letter.then(|| name.split_at(1))
}

impl<'a> Outline<'a> {
    /// Of the turn of these `parts`, which leads from `before` to `after`.
    pub fn new(
        equipment: &'a Equipment,
        before: &Beat,
        parts: &[Part],
        after: Arrangement,
    ) -> Option<Self> {
        if !is_outlined(equipment, parts) {
            return None;
        }
        let beat = before.leading_to(equipment, after, parts);
        let (change, before) = (Change::new(equipment, &before.board, &beat), &before.board);
        let lead = match parts.first() {
            Some(&Part::Travel { to, .. }) if change.is_castling(equipment) => {
                Lead::castling(&change, before, &beat.board, to.anchor)?
            }
            Some(&Part::Travel { from, to, victims, .. }) => {
                Lead::Travel { piece: from, to: to.anchor, captures: victims.any() }
            }
            // A piece that is dropped promoted is named as it lands.
            Some(&Part::Place(piece)) => match parts.get(1) {
                Some(&Part::Become(kind)) => Lead::Drop(Piece { kind, ..piece }),
                _ => Lead::Drop(piece),
            },
            _ => Lead::pass(equipment, before),
        };
        let promotion = match (lead, parts.get(1)) {
            (Lead::Travel { piece, .. }, Some(&Part::Become(kind))) => Some((piece.kind, kind)),
            (Lead::Travel { piece, to, .. }, _) => {
                let landed = beat.board.piece_at(equipment, to);
                let own = landed.filter(|it| it.owner == piece.owner && !equipment.has_stacks);
                own.map(|it| (piece.kind, it.kind))
            }
            _ => None,
        };
        let left = match lead {
            Lead::Travel { piece, .. } => CellSet::single(piece.anchor),
            Lead::Castling { from, partner, .. } => CellSet::of([from, partner]),
            Lead::Pass { .. } | Lead::Drop(_) => CellSet::EMPTY,
        };
        let addition = match parts.iter().skip(1).find(|part| !matches!(part, Part::Become(_))) {
            Some(Part::Place(piece))
                if left.has(piece.anchor) && equipment.hand(piece.owner, piece.kind).is_some() =>
            {
                Some(Addition::Gate(piece.kind, piece.anchor))
            }
            Some(part) => marked(equipment, part).map(Addition::Wall),
            None => {
                let is_trail = |it: &&Piece| left.has(it.anchor) && equipment.is_neutral(it.owner);
                beat.board.pieces.iter().find(is_trail).map(|it| Addition::Wall(it.anchor))
            }
        };
        let promotion = promotion.filter(|(old, new)| old != new);
        Some(Outline { equipment, lead, promotion, addition })
    }

    pub(super) fn name(&self, cell: Cell) -> String {
        self.equipment.board.name(cell)
    }

    /// `O-O` towards the higher files, and `O-O-O` towards the lower.
    pub(super) fn castling_sign(&self, from: Cell, partner: Cell) -> &'static str {
        let board = &self.equipment.board;
        if board.coord(partner) > board.coord(from) { "O-O" } else { "O-O-O" }
    }

    /// `+` or `-`, if it turns a piece over as in shogi.
    pub(super) fn promotion_sign(&self) -> Option<&'static str> {
        let (old, new) = self.promotion?;
        let [old, new] = [old, new].map(|kind| letter(self.equipment, kind));
        let turns = |face: &str, back: &str| back.strip_prefix('+') == Some(face);
        turns(old, new).then_some("+").or(turns(new, old).then_some("-"))
    }

    /// Its algebraic texts, from the shortest to the plainest. `check` is `+`, `#` or nothing.
    pub fn algebraic(&self, check: &str) -> Vec<String> {
        let equipment = self.equipment;
        let shown = |kind| if is_pawn(equipment, kind) { "" } else { letter(equipment, kind) };
        let leads = match self.lead {
            Lead::Pass { .. } => Vec::new(),
            Lead::Drop(piece) => vec![format!("{}@{}", shown(piece.kind), self.name(piece.anchor))],
            Lead::Castling { from, partner, .. } => vec![self.castling_sign(from, partner).into()],
            Lead::Travel { piece, to, captures } => {
                let (letter, from) = (shown(piece.kind), self.name(piece.anchor));
                let (file, rank) = file_and_rank(&from).unzip();
                let origins = match letter {
                    "" => [Some("").filter(|_| !captures), file, None, Some(&*from)],
                    _ => [Some(""), file, rank, Some(&*from)],
                };
                let lead = |origin: &str| {
                    let runs_on = origin == from && equipment.board.needs_dashes();
                    let sign = if captures {
                        "x"
                    } else if runs_on {
                        "-"
                    } else {
                        ""
                    };
                    format!("{letter}{origin}{sign}{}", self.name(to))
                };
                origins.into_iter().flatten().map(lead).collect()
            }
        };
        // `=` alone declines a promotion, where the sign of check would be taken for one.
        let promotions = match self.promotion {
            Some((_, kind)) => vec![format!("={}", letter(equipment, kind))],
            None => vec![String::new(), "=".into()],
        };
        let addition = match (self.addition, self.lead) {
            (Some(Addition::Gate(kind, cell)), Lead::Castling { .. }) => {
                format!("/{}{}", letter(equipment, kind), self.name(cell))
            }
            (Some(Addition::Gate(kind, _)), _) => format!("/{}", letter(equipment, kind)),
            (Some(Addition::Wall(cell)), _) => format!(",{}", self.name(cell)),
            (None, _) => String::new(),
        };
        let whole =
            |lead: &String, promotion: &String| format!("{lead}{promotion}{addition}{check}");
        leads.iter().flat_map(|lead| promotions.iter().map(|it| whole(lead, it))).collect()
    }

    /// Its texts for an engine, the usual one first.
    pub fn uci(&self, castles_onto_partner: bool) -> Vec<String> {
        let equipment = self.equipment;
        let pair = |from, to| (self.name(from) + &self.name(to), to);
        let leads = match (self.lead, self.addition) {
            (Lead::Pass { on }, _) => vec![pair(on, on)],
            (Lead::Drop(Piece { kind, anchor, .. }), _) => {
                vec![(format!("{}@{}", letter(equipment, kind), self.name(anchor)), anchor)]
            }
            (Lead::Travel { piece, to, .. }, _) => vec![pair(piece.anchor, to)],
            (Lead::Castling { from, partner, .. }, Some(Addition::Gate(_, on)))
                if on == partner =>
            {
                vec![pair(partner, from)]
            }
            (Lead::Castling { from, to, partner }, _) if castles_onto_partner || from == to => {
                vec![pair(from, partner)]
            }
            (Lead::Castling { from, to, partner }, _) => vec![pair(from, to), pair(from, partner)],
        };
        let small = |kind| letter(equipment, kind).to_lowercase();
        let promotion = self.promotion_sign().map(String::from);
        let promotion = promotion.or(self.promotion.map(|it| small(it.1))).unwrap_or_default();
        let whole = |(lead, to): (String, Cell)| match self.addition {
            Some(Addition::Gate(kind, _)) => format!("{lead}{promotion}{}", small(kind)),
            Some(Addition::Wall(cell)) => format!("{lead}{promotion},{}", pair(to, cell).0),
            None => lead + &promotion,
        };
        leads.into_iter().map(whole).collect()
    }
}

impl Lead {
    /// The move is to `aim`, which is either where the king ends or where its partner stands.
    fn castling(
        change: &Change,
        before: &Arrangement,
        after: &Arrangement,
        aim: Cell,
    ) -> Option<Lead> {
        let (king, to) = change.travel?;
        let mut others =
            before.pieces.iter().filter(|it| it.owner == king.owner && it.anchor != king.anchor);
        let has_left = |piece: &&Piece| {
            !after.pieces.iter().any(|it| (it.anchor, it.kind) == (piece.anchor, piece.kind))
        };
        let partner =
            others.clone().find(|it| it.anchor == aim).or_else(|| others.find(has_left))?;
        Some(Lead::Castling { from: king.anchor, to, partner: partner.anchor })
    }

    /// Fairy-Stockfish names the king, or else the lowest piece.
    fn pass(equipment: &Equipment, board: &Arrangement) -> Lead {
        let own = board.pieces.iter().filter(|piece| piece.owner == board.to_move);
        let named = own.min_by_key(|it| (equipment.kinds[it.kind].symbol != "K", it.anchor));
        Lead::Pass { on: named.map_or_else(|| equipment.board.cells.first(), |it| it.anchor) }
    }
}
