//! The kinds of piece that can come into play, and what to call them.
//!
//! Fairy-Stockfish remembers what a piece was promoted from. Here that makes it another kind.

use std::collections::{BTreeMap, BTreeSet};

use super::keys::{ANY, COMMONER, KING, PAWN, PIECES, Slot};
use super::start::{Man, Past, Start};
use super::variant::Variant;
use crate::text::listed;

/// Moves that have a usual name.
const KNOWN: [(&str, &str); 9] = [
    ("NN", "Nightrider"),
    ("gQ", "Grasshopper"),
    ("C", "Camel"),
    ("Z", "Zebra"),
    ("D", "Dabbaba"),
    ("NC", "Gnu"),
    ("AD", "Alibaba"),
    ("pQ", "Lion"),
    ("mBcpB", "Vao"),
];

#[derive(Debug)]
pub struct Kind {
    pub man: Man,
    pub name: String,
    pub symbol: String,
    /// Which sides can come to have one.
    pub owners: [bool; 2],
    /// Which sides can come to hold one in hand.
    pub holders: [bool; 2],
}

#[derive(Debug)]
pub struct Army {
    /// The king first, the pawn last, and then the promoted kinds.
    pub kinds: Vec<Kind>,
}

/// What a side's piece can become in the way of a pawn, the strongest first.
pub fn pawn_promotions(variant: &Variant, side: usize, slot: Slot) -> Vec<Man> {
    if slot != PAWN && !variant.types_of("promotionPawnTypes", side).contains(&slot) {
        return Vec::new();
    }
    let offered = variant.types_of("promotionPieceTypes", side);
    let slots = variant.pieces.keys().rev().filter(|slot| offered.contains(slot));
    slots.map(|&slot| Man::once_a_pawn(slot, variant)).collect()
}

/// What a piece becomes in the way of shogi: its other face.
pub fn turned_over(variant: &Variant, man: Man) -> Option<Man> {
    match man.past {
        Past::Promoted(plain) if variant.is("pieceDemotion") => Some(Man::plain(plain)),
        _ => Man::promoted_from(man.slot, variant),
    }
}

/// What a side's piece is in its captor's hand.
pub fn returned(variant: &Variant, side: usize, man: Man) -> Man {
    let pawn = variant.types_of("promotionPawnTypes", side).first().copied().unwrap_or(PAWN);
    Man::plain(match man.past {
        Past::Promoted(plain) if !variant.is("dropLoop") => plain,
        Past::Pawn if variant.pieces.contains_key(&pawn) => pawn,
        _ => man.slot,
    })
}

impl Army {
    pub fn muster(variant: &Variant, start: &Start) -> Army {
        let mut held: BTreeSet<(Man, usize)> = BTreeSet::new();
        let mut waiting: Vec<(Man, usize)> = Vec::new();
        for side in 0..2 {
            held.extend(start.hands[side].iter().map(|&slot| (Man::plain(slot), side)));
            if variant.is("freeDrops") && variant.is("pieceDrops") {
                held.extend(variant.pieces.keys().map(|&slot| (Man::plain(slot), side)));
            }
            waiting.extend(start.men[side].iter().map(|&(_, man)| (man, side)));
        }
        waiting.extend(held.iter().copied());
        let mut found = BTreeSet::new();
        while let Some((man, side)) = waiting.pop() {
            if !found.insert((man, side)) {
                continue;
            }
            let zone = variant.regions("promotionRegion")[side] & start.board.squares();
            if !zone.is_empty() || variant.is("dropPromoted") {
                let promotions = pawn_promotions(variant, side, man.slot);
                waiting.extend(
                    promotions.into_iter().chain(turned_over(variant, man)).map(|it| (it, side)),
                );
            }
            if variant.is("capturesToHand") && man.slot != KING {
                held.insert((returned(variant, side, man), 1 - side));
                waiting.push((returned(variant, side, man), 1 - side));
            }
            if variant.text("flipEnclosedPieces") != "none" {
                waiting.push((man, 1 - side));
            }
        }
        let mut men: Vec<Man> = found.iter().map(|&(man, _)| man).collect();
        men.dedup();
        men.sort_by_key(|man| match man.past {
            Past::Plain => (0, ANY - man.slot),
            Past::Promoted(plain) => (1, ANY - plain),
            Past::Pawn => (2, ANY - man.slot),
        });
        let names = names(variant, &men);
        let mut army = Army { kinds: Vec::new() };
        for man in men {
            let letter = |slot: Slot| variant.pieces[&slot].letter;
            let (name, symbol) = match man.past {
                Past::Plain => (names[&man.slot].clone(), letter(man.slot).to_string()),
                Past::Promoted(plain) => {
                    (format!("Promoted{}", names[&plain]), format!("+{}", letter(plain)))
                }
                Past::Pawn => {
                    (format!("New{}", names[&man.slot]), format!("+{}", letter(man.slot)))
                }
            };
            let is_taken = army.kinds.iter().any(|kind| kind.symbol == symbol);
            army.kinds.push(Kind {
                man,
                name,
                symbol: if is_taken { army.free_symbol(variant) } else { symbol },
                owners: [0, 1].map(|side| found.contains(&(man, side))),
                holders: [0, 1].map(|side| held.contains(&(man, side))),
            });
        }
        army
    }

    pub fn free_symbol(&self, variant: &Variant) -> String {
        let is_free = |letter: &char| {
            variant.slot(*letter).is_none()
                && !self.kinds.iter().any(|kind| kind.symbol == letter.to_string())
        };
        ('A'..='X').rev().chain('Y'..='Z').chain('Γ'..='Ω').find(is_free).unwrap_or('Ж').into()
    }

    pub fn kind(&self, man: Man) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.man == man)
    }

    pub fn of(&self, slots: &[Slot]) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().filter(|kind| slots.contains(&ANY) || slots.contains(&kind.man.slot))
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.of(&[slot]).next().is_some()
    }

    /// The pieces of these types as one term, such as `own (Rook, Pawn)`. `owner` may be empty.
    pub fn pieces(&self, owner: &str, slots: &[Slot]) -> String {
        let names: Vec<&str> = self.of(slots).map(|kind| kind.name.as_str()).collect();
        let kinds = match names[..] {
            [] => return "nothing".into(),
            _ if names.len() == self.kinds.len() && !owner.is_empty() => return owner.into(),
            _ if slots.contains(&ANY) => "pieces".into(),
            [name] => name.into(),
            _ => format!("({})", names.join(", ")),
        };
        format!("{owner} {kinds}").trim().into()
    }

    /// `Queen, Rook or Knight`.
    pub fn choice(&self, men: &[Man]) -> String {
        listed(men.iter().filter_map(|&man| Some(&self.kind(man)?.name)), "or")
    }
}

/// A different name for each type. Those in play have the first pick.
fn names(variant: &Variant, men: &[Man]) -> BTreeMap<Slot, String> {
    let mut slots: Vec<Slot> = variant.pieces.keys().copied().collect();
    slots.sort_by_key(|&slot| !men.contains(&Man::plain(slot)));
    let mut names: BTreeMap<Slot, String> = BTreeMap::new();
    for slot in slots {
        let piece = &variant.pieces[&slot];
        let is_pawn =
            (0..2).any(|side| variant.types_of("promotionPawnTypes", side).contains(&slot));
        let known = KNOWN.iter().find(|(betza, _)| *betza == piece.betza).map(|(_, name)| *name);
        let of_chess = match piece.letter {
            'K' => Some("King"),
            letter => "PNBRQ".find(letter).map(|slot| PIECES[slot].1),
        };
        let usual = match slot {
            KING => Some("King"),
            COMMONER if piece.letter == 'K' => Some("King"),
            _ if slot < PIECES.len() => Some(PIECES[slot].1),
            _ if is_pawn => Some("Pawn"),
            _ => known.or(of_chess),
        };
        let is_free = |name: &&str| !names.values().any(|taken| taken == name);
        let name = piece.name.into_iter().chain(usual).find(is_free).map(String::from);
        let stem = usual.unwrap_or("Custom");
        names.insert(slot, name.unwrap_or_else(|| format!("{stem}{}", piece.letter)));
    }
    names
}
