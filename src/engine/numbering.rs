//! The number of each action. Users train on these, so they depend on the rules alone.
//!
//! In order: the end of a turn, each word, each square picked, each piece placed on each square, and
//! each move from square to square. A sort that no turn has takes no numbers. Each is multiplied out
//! by the promotions that a move's text can name. Last come the results of each throw, and of a shuffle.

use std::sync::Arc;

use crate::bits::{Bits, Cell};
use crate::decision::Part;
use crate::equipment::KindId;
use crate::equipment::arrangement::Piece;
use crate::equipment::dice::Dice;
use crate::rules::Rules;
use crate::rules::core::{Effect, Player, Rule};
use crate::rules::shuffle::ways;

/// The words of the moves that a player is left with who has no other, or has lost.
pub const PASS: &str = "pass";
pub const OUT: &str = "out";
/// A chosen number below this is a word of its own. Others share a neighbour's, as variants.
const NUMBERS: u32 = 100;

#[derive(Debug)]
pub struct Numbering {
    /// By cell: its place among the squares.
    squares: Vec<u32>,
    square_count: u32,
    words: Vec<Arc<str>>,
    /// Each kind that can be placed, with its owner unless that is the mover, and its first number.
    placed: Vec<((KindId, Option<Player>), u32)>,
    promotions: Vec<KindId>,
    first_pick: u32,
    first_travel: u32,
    /// By dice: the number of their first result.
    first_throws: Vec<u32>,
    /// The number of the first result of a shuffle.
    pub first_shuffle: u32,
    pub count: u32,
}

impl Numbering {
    pub const END: u32 = 0;

    pub fn new(rules: &Rules) -> Self {
        let (mut words, mut promotions) = (vec![Arc::from(PASS), Arc::from(OUT)], Vec::new());
        let (mut placed, mut picks, mut forms) = (Vec::new(), 0, 0);
        let mut says_numbers = false;
        for (mover, turn) in rules.turns.iter().enumerate() {
            placed.extend(rules.placements[mover].iter().map(|placement| (placement.kind, None)));
            turn.each_step(&mut |step| match step {
                Rule::Travel(travel) => forms = forms.max(rules.kinds[travel.kind].forms.len()),
                Rule::Place(place) => placed.push(whose(place.kind, place.owner, mover)),
                Rule::Choose(choose) if !choose.is_implied => picks = 1,
                Rule::Do(Effect::SayNumber(_), _) => says_numbers = true,
                Rule::Throw(throw) => words.push(throw_word(&rules.dice[throw.dice]).into()),
                Rule::Do(Effect::Say(word), _) => words.push(Arc::clone(word)),
                Rule::Do(Effect::Announce(kind), _) => promotions.push(*kind),
                _ => {}
            });
        }
        let numbers = (0..NUMBERS).filter(|_| says_numbers);
        words.extend(numbers.map(|number| Arc::from(number.to_string())));
        let (words, promotions) = (distinct(words), distinct(promotions));
        let (cells, square_count) = (rules.board.cells, rules.board.cells.count());
        let mut squares = vec![0; rules.board.span()];
        cells.cells().zip(0..).for_each(|(cell, index)| squares[cell] = index);
        let first_pick = 1 + words.len() as u32;
        let mut next = first_pick + picks * square_count;
        let mut numbered = |piece: (KindId, Option<Player>)| {
            let first = next;
            next += rules.kinds[piece.0].forms.len() as u32 * square_count;
            (piece, first)
        };
        let placed = distinct(placed).into_iter().map(&mut numbered).collect();
        let mut count = (next + forms as u32 * square_count.pow(2)) * (1 + promotions.len() as u32);
        let mut first_throws = Vec::new();
        for dice in &rules.dice {
            first_throws.push(count);
            count += dice.throws.len() as u32;
        }
        let throws = rules.shuffle.iter().flat_map(|shuffle| &shuffle.throws);
        let shuffles = throws.map(|lots| ways(lots) as u32).max().unwrap_or(0);
        Numbering {
            first_shuffle: count,
            first_throws,
            squares,
            square_count,
            words,
            placed,
            promotions,
            first_pick,
            first_travel: next,
            count: count + shuffles,
        }
    }

    pub fn word(&self, word: &str) -> u32 {
        1 + self.words.partition_point(|known| **known < *word).min(self.words.len() - 1) as u32
    }

    pub fn pick(&self, cell: Cell) -> u32 {
        self.first_pick + self.squares[cell]
    }

    #[inline(always)]
    pub fn place(&self, piece: &Piece, mover: Player) -> u32 {
        let wanted = whose(piece.kind, piece.owner, mover);
        let first =
            self.placed.iter().find(|(known, _)| *known == wanted).map_or(0, |found| found.1);
        first + piece.form as u32 * self.square_count + self.squares[piece.anchor]
    }

    #[inline(always)]
    pub fn travel(&self, from: Cell, to: Cell, form: usize) -> u32 {
        let start = form as u32 * self.square_count + self.squares[from];
        self.first_travel + start * self.square_count + self.squares[to]
    }

    /// The number of an action, from one of those above.
    #[inline(always)]
    pub fn number(&self, base: u32, promotion: Option<KindId>) -> u32 {
        let slot =
            promotion.map_or(0, |kind| 1 + self.promotions.partition_point(|&other| other < kind));
        base * (1 + self.promotions.len() as u32) + slot as u32
    }

    /// The number of the first result of some dice.
    pub fn first_throw(&self, dice: usize) -> u32 {
        self.first_throws[dice]
    }

    pub fn has_squares(&self, base: u32) -> bool {
        base >= self.first_pick
    }

    pub fn base(&self, number: u32) -> u32 {
        number / (1 + self.promotions.len() as u32)
    }

    /// The base of an action that has only these promotions and words.
    pub fn of_notes(&self, notes: &[Part]) -> u32 {
        let word =
            |part: &Part| if let Part::Word(word) = part { Some(self.word(word)) } else { None };
        notes.iter().find_map(word).unwrap_or(Self::END)
    }
}

/// What a player says who chooses to throw.
pub fn throw_word(dice: &Dice) -> &'static str {
    if dice.stock.is_some() { "draw" } else { "roll" }
}

/// The promotion that counts towards an action's number.
pub fn promotion(notes: &[Part]) -> Option<KindId> {
    notes.iter().find_map(|part| if let Part::Become(kind) = part { Some(*kind) } else { None })
}

#[inline(always)]
fn whose(kind: KindId, owner: Player, mover: Player) -> (KindId, Option<Player>) {
    (kind, (owner != mover).then_some(owner))
}

fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
