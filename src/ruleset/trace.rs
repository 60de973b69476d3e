//! What the rules did with a move or a position, line by line, for their author.

use crate::bits::{Bits, Cell, CellSet};
use crate::diagnostic::Span;
use crate::equipment::Player;
use crate::equipment::arrangement::Piece;
use crate::equipment::board::Board;
use crate::text::counted;

/// An expression to work out.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub text: &'a str,
    /// Where the rules have that text, if it was taken from them.
    pub origin: Option<Span>,
    /// Whose pieces `own` means.
    pub side: Player,
    /// What `self` means.
    pub piece: Option<Piece>,
    /// For a game whose positions do not hold it.
    pub last_mover: Player,
}

/// How the start of a turn compares with the move that is being traced.
#[derive(Clone, PartialEq)]
pub enum Match {
    No,
    /// The move goes on, to these squares if it has any more.
    Short(Vec<Cell>),
    Whole,
    /// It is all of the move, and more.
    Long,
}

/// Greater for a refusal that says more of a move. It is by whether the turn is short of the move,
/// longer or just that; by its parts; by how well the refusing step suits the rest of the move; and
/// by whether no earlier step had failed.
pub type Rank = (u8, usize, u8, bool);

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// Where the rules go on in several ways from those steps, and refuse in each.
    pub ways: Vec<Vec<Step>>,
    /// How many more such ways there are, at least.
    pub more_ways: usize,
    pub rank: Rank,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    /// None for what no line says.
    pub span: Option<Span>,
    /// Its text without its blocks, or else what it is.
    pub title: String,
    pub seen: Vec<Seen>,
    /// What it chose, named, changed or found.
    pub notes: Vec<String>,
    /// Why it does not allow the move.
    pub refusal: Option<String>,
    /// It is what ends the game.
    pub is_decisive: bool,
    /// Those that its notes or its refusal are about.
    pub squares: CellSet,
}

/// An expression and its value, with those within it.
#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    pub span: Span,
    pub text: String,
    pub value: Value,
    /// A set's own; or those that show why a test is as it is.
    pub squares: CellSet,
    pub parts: Vec<Seen>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Squares,
    /// So many.
    Pieces(usize),
    Number(f64),
    Test(bool),
    /// A kind or some directions, in words.
    Named(String),
    /// Each member in words.
    Family(Vec<String>),
}

impl Trace {
    pub fn all_steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().chain(self.ways.iter().flatten())
    }

    /// Whether the turns that are refused have just the parts of the move.
    pub fn is_of_whole_move(&self) -> bool {
        self.rank.0 == 2
    }

    /// The expression that is written just there, as it was last seen.
    pub fn find(&self, span: Span) -> Option<&Seen> {
        self.all_steps().rev().flat_map(|step| &step.seen).find_map(|seen| seen.find(span))
    }
}

impl Seen {
    /// Its value, naming at most so many squares or members.
    pub fn words(&self, board: &Board, most: usize) -> String {
        words(board, &self.value, self.squares, most)
    }

    /// With its value, such as `count(own) = 3`.
    pub fn equation(&self, board: &Board) -> String {
        match self.value {
            Value::Test(holds) => format!("{} is {holds}", self.text),
            // Big pieces are counted differently from their squares.
            Value::Pieces(count) if count != self.squares.count() as usize => {
                let (pieces, squares) = (counted(count, "piece"), self.words(board, MOST_NAMED));
                format!("{} = {pieces}, on {squares}", self.text)
            }
            _ => format!("{} = {}", self.text, self.words(board, MOST_NAMED)),
        }
    }

    fn find(&self, span: Span) -> Option<&Seen> {
        if self.span == span { Some(self) } else { self.parts.iter().find_map(|it| it.find(span)) }
    }
}

/// The same, but of the expressions within them each is there only the first time.
pub fn without_repeats(all: &[Seen]) -> Vec<Seen> {
    fn pruned<'a>(seen: &'a Seen, known: &mut Vec<&'a Seen>) -> Seen {
        known.push(seen);
        let mut parts = Vec::new();
        for part in &seen.parts {
            let repeats = |old: &&Seen| {
                (&old.text, &old.value, old.squares) == (&part.text, &part.value, part.squares)
            };
            if !known.iter().any(repeats) {
                parts.push(pruned(part, known));
            }
        }
        Seen {
            span: seen.span,
            text: seen.text.clone(),
            value: seen.value.clone(),
            squares: seen.squares,
            parts,
        }
    }
    let mut known = Vec::new();
    all.iter().map(|seen| pruned(seen, &mut known)).collect()
}

pub fn words(board: &Board, value: &Value, cells: CellSet, most: usize) -> String {
    match value {
        Value::Squares | Value::Pieces(_) => squares(board, cells, most),
        Value::Number(number) => number.to_string(),
        Value::Test(holds) => if *holds { "yes" } else { "no" }.into(),
        Value::Named(words) => words.clone(),
        Value::Family(members) => some_of(members, "; ", most, "member"),
    }
}

/// Of a set in a sentence, only so many squares are named.
pub const MOST_NAMED: usize = 16;

pub fn squares(board: &Board, cells: CellSet, most: usize) -> String {
    match cells.count() as usize {
        count if count > most && cells == board.squares() => "every square".into(),
        _ => some_of(&board.names(cells), " ", most, "square"),
    }
}

fn some_of(items: &[String], between: &str, most: usize, noun: &str) -> String {
    match items.len() {
        0 => "nothing".into(),
        count if count <= most => items.join(between),
        count => format!("{} … ({})", items[..most * 3 / 4].join(between), counted(count, noun)),
    }
}
