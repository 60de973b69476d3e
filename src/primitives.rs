//! The few types that the syntax tree and the core share, so that neither needs the other.

/// A file and rank, counted from 0, or the step from one square to another.
pub type Coord = (i32, i32);

/// Reads a square's name, such as `e4` or `E4`.
pub fn square(text: &str) -> Option<Coord> {
    let (file, rank) = text.split_at_checked(1)?;
    let file = file.chars().next().filter(char::is_ascii_alphabetic)?.to_ascii_lowercase();
    let shaped = !rank.is_empty() && rank.bytes().all(|digit| digit.is_ascii_digit());
    shaped.then(|| {
        (file as i32 - 'a' as i32, rank.parse::<u16>().map_or(i32::from(u16::MAX), i32::from) - 1)
    })
}

pub fn file_name(file: i32) -> char {
    char::from(b'a' + file as u8)
}

pub fn square_name((file, rank): Coord) -> String {
    format!("{}{}", file_name(file), rank + 1)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    File,
    Rank,
}

impl Axis {
    pub fn of(self, (file, rank): Coord) -> i32 {
        if self == Axis::File { file } else { rank }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    More,
}

impl Comparison {
    #[inline(always)]
    pub fn holds(self, left: i32, right: i32) -> bool {
        match self {
            Comparison::Less => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Equal => left == right,
            Comparison::Unequal => left != right,
            Comparison::AtLeast => left >= right,
            Comparison::More => left > right,
        }
    }

    /// With its two sides exchanged.
    pub fn reversed(self) -> Self {
        match self {
            Comparison::Less => Comparison::More,
            Comparison::AtMost => Comparison::AtLeast,
            Comparison::Equal | Comparison::Unequal => self,
            Comparison::AtLeast => Comparison::AtMost,
            Comparison::More => Comparison::Less,
        }
    }

    /// The one that holds when this does not.
    pub fn opposite(self) -> Self {
        match self {
            Comparison::Less => Comparison::AtLeast,
            Comparison::AtMost => Comparison::More,
            Comparison::Equal => Comparison::Unequal,
            Comparison::Unequal => Comparison::Equal,
            Comparison::AtLeast => Comparison::Less,
            Comparison::More => Comparison::AtMost,
        }
    }
}

/// How a move that repeats goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chain {
    pub may_stop: bool,
    /// Victims leave at once, instead of standing in the way until the chain ends.
    pub clearing: bool,
    /// Of the landings beyond one victim, it must take one from which it can go on, if any is.
    pub presses_on: bool,
}

/// Which earlier boards a turn's result must differ from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Novelty {
    /// The one that the turn started from.
    Changed,
    /// All that this player has left.
    Situation,
    Position,
}
