//! A variant's starting position, from its FEN.

use super::keys::{ELEPHANT, HORSE, JANGGI_ELEPHANT, Slot};
use super::squares::{Board, Square, Squares};
use super::variant::Variant;
use crate::text::{counted, excerpt};

const LARGEST_HAND: usize = 250;

/// How a piece came to be of its type, which settles what it is in a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Past {
    Plain,
    /// It was promoted from this type, as in shogi.
    Promoted(Slot),
    /// It was a pawn, as in crazyhouse.
    Pawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Man {
    pub slot: Slot,
    pub past: Past,
}

impl Man {
    pub fn plain(slot: Slot) -> Man {
        Man { slot, past: Past::Plain }
    }

    pub fn once_a_pawn(slot: Slot, variant: &Variant) -> Man {
        let is_remembered = variant.is("capturesToHand") && !variant.is("dropLoop");
        Man { slot, past: if is_remembered { Past::Pawn } else { Past::Plain } }
    }

    pub fn promoted_from(slot: Slot, variant: &Variant) -> Option<Man> {
        let to = variant.promoted.get(&slot).filter(|to| variant.pieces.contains_key(to))?;
        Some(Man { slot: *to, past: Past::Promoted(slot) })
    }
}

#[derive(Debug)]
pub struct Start {
    /// Its holes are the FEN's walls.
    pub board: Board,
    /// For each side, from a1 along the ranks.
    pub men: [Vec<(Square, Man)>; 2],
    pub hands: [Vec<Slot>; 2],
    pub first: usize,
    pub castling: String,
    /// How many checks each side must give.
    pub checks: [usize; 2],
    pub has_en_passant: bool,
    pub clock: usize,
}

impl Start {
    /// An error says what is wrong with the FEN.
    pub fn read(variant: &Variant) -> Result<Start, String> {
        let (files, ranks) = (variant.number("maxFile") + 1, variant.number("maxRank") + 1);
        let mut fields = variant.text("startFen").split_whitespace();
        let placement = fields.next().ok_or("it is empty")?;
        let (placement, mut held) = placement.split_once('[').unwrap_or((placement, ""));
        let mut rows: Vec<&str> = placement.split('/').collect();
        if rows.len() == ranks + 1 && held.is_empty() {
            held = rows.pop().unwrap_or_default();
        }
        if rows.len() != ranks {
            return Err(format!(
                "it has {}, and the board has {ranks}",
                counted(rows.len(), "rank")
            ));
        }
        let mut start = Start {
            board: Board { files, ranks, holes: Squares::NONE },
            men: Default::default(),
            hands: Default::default(),
            first: 0,
            castling: String::new(),
            checks: [1, 1],
            has_en_passant: false,
            clock: 0,
        };
        for (rank, row) in rows.iter().rev().enumerate() {
            start.read_rank(variant, rank, row)?;
        }
        start.read_hands(variant, held)?;
        start.first = match fields.next() {
            None | Some("w" | "W") => 0,
            Some("b" | "B") => 1,
            Some(other) => return Err(format!("`{}` is not `w` or `b`", excerpt(other))),
        };
        let mut numbers = Vec::new();
        for (at, field) in fields.enumerate() {
            let counts: Option<Vec<usize>> =
                field.split('+').filter(|it| !it.is_empty()).map(|it| it.parse().ok()).collect();
            match counts.as_deref() {
                _ if field == "-" => {}
                Some(&[white, black]) if field.starts_with('+') => {
                    start.checks = [white, black].map(|given| 3usize.saturating_sub(given));
                }
                Some(&[white, black]) => start.checks = [white, black],
                Some(&[number]) => numbers.push(number),
                _ if at == 0 => start.castling = field.into(),
                _ if at == 1 => start.has_en_passant = true,
                _ => return Err(format!("`{}` is no field of a FEN", excerpt(field))),
            }
        }
        start.clock = numbers.first().copied().unwrap_or(0);
        Ok(start)
    }

    fn read_rank(&mut self, variant: &Variant, rank: usize, row: &str) -> Result<(), String> {
        let mut letters = row.chars().peekable();
        let mut file = 0;
        while let Some(letter) = letters.next() {
            if let Some(digit) = letter.to_digit(10) {
                let second = letters.next_if(char::is_ascii_digit).and_then(|it| it.to_digit(10));
                file += second.map_or(digit, |second| 10 * digit + second) as usize;
                continue;
            }
            let square = (file, rank);
            file += 1;
            if letter == '*' {
                if file <= self.board.files {
                    self.board.holes = self.board.holes | Squares::one(square);
                }
                continue;
            }
            let is_promoted = letter == '+';
            let letter = if is_promoted { letters.next().unwrap_or(letter) } else { letter };
            let slot = slot_of(letter, variant)?;
            let man = match letters.next_if_eq(&'~') {
                _ if is_promoted => Man::promoted_from(slot, variant).ok_or_else(|| {
                    format!("it has `+{letter}`, but that piece has no promotion")
                })?,
                Some(_) => Man::once_a_pawn(slot, variant),
                None => Man::plain(slot),
            };
            self.men[side_of(letter)].push((square, man));
        }
        if file != self.board.files {
            let (squares, files) = (counted(file, "square"), counted(self.board.files, "file"));
            return Err(format!("its rank {} has {squares}, and the board has {files}", rank + 1));
        }
        Ok(())
    }

    /// A number says how many there are of the piece after it.
    fn read_hands(&mut self, variant: &Variant, held: &str) -> Result<(), String> {
        let held = held.trim_end_matches(']').trim_start_matches('-');
        for entry in held.split_inclusive(|letter: char| !letter.is_ascii_digit()) {
            let mut digits = entry.chars();
            let letter = digits.next_back().unwrap_or_default();
            let count = match digits.as_str() {
                "" => 1,
                digits => digits.parse().unwrap_or(usize::MAX),
            };
            let hand = &mut self.hands[side_of(letter)];
            if count > LARGEST_HAND - hand.len() {
                return Err(format!("a hand has more than {LARGEST_HAND} pieces"));
            }
            hand.extend(vec![slot_of(letter, variant)?; count]);
        }
        self.hands.iter_mut().for_each(|hand| hand.sort_by(|a, b| b.cmp(a)));
        Ok(())
    }

    /// Where a side's pieces of a type stand.
    pub fn squares(&self, side: usize, slot: Slot) -> Squares {
        self.men[side]
            .iter()
            .filter(|(_, man)| man.slot == slot)
            .map(|(square, _)| *square)
            .collect()
    }

    /// With those in hand.
    pub fn count(&self, side: usize, slot: Slot) -> usize {
        self.squares(side, slot).iter().count()
            + self.hands[side].iter().filter(|&&held| held == slot).count()
    }
}

fn side_of(letter: char) -> usize {
    usize::from(letter.is_lowercase())
}

fn slot_of(letter: char, variant: &Variant) -> Result<Slot, String> {
    // Xiangqi's pieces have a second letter.
    let others: &[Slot] = match letter.to_ascii_lowercase() {
        'h' => &[HORSE],
        'e' => &[ELEPHANT, JANGGI_ELEPHANT],
        _ => &[],
    };
    let other = || others.iter().copied().find(|slot| variant.pieces.contains_key(slot));
    super::values::piece(letter, &|letter| variant.slot(letter).or_else(other))
}
