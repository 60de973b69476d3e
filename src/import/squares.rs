//! Sets of squares on a board of up to twelve files and ten ranks, and their shortest wording.

use std::ops::{BitAnd, BitOr, RangeInclusive, Sub};

pub const FILES: usize = 12;
pub const RANKS: usize = 10;

/// A file and a rank, from 0.
pub type Square = (usize, usize);

pub fn file_letter(file: usize) -> char {
    char::from(b'a' + file as u8)
}

pub fn square_name((file, rank): Square) -> String {
    format!("{}{}", file_letter(file), rank + 1)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Squares(u128);

impl Squares {
    pub const NONE: Squares = Squares(0);
    pub const ALL: Squares = Squares((1 << (FILES * RANKS)) - 1);

    pub fn one((file, rank): Square) -> Self {
        Squares(1 << (rank * FILES + file))
    }

    pub fn block(files: RangeInclusive<usize>, ranks: RangeInclusive<usize>) -> Self {
        ranks.flat_map(|rank| files.clone().map(move |file| (file, rank))).collect()
    }

    pub fn ranks(ranks: RangeInclusive<usize>) -> Self {
        Squares::block(0..=FILES - 1, ranks)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, square: Square) -> bool {
        self.covers(Squares::one(square))
    }

    pub fn covers(self, other: Squares) -> bool {
        (other - self).is_empty()
    }

    /// From a1, along the ranks.
    pub fn iter(self) -> impl Iterator<Item = Square> {
        (0..FILES * RANKS)
            .filter(move |at| self.0 >> at & 1 == 1)
            .map(|at| (at % FILES, at / FILES))
    }
}

impl FromIterator<Square> for Squares {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().map(Squares::one).fold(Squares::NONE, BitOr::bitor)
    }
}

impl BitOr for Squares {
    type Output = Squares;
    fn bitor(self, other: Squares) -> Squares {
        Squares(self.0 | other.0)
    }
}

impl BitAnd for Squares {
    type Output = Squares;
    fn bitand(self, other: Squares) -> Squares {
        Squares(self.0 & other.0)
    }
}

impl Sub for Squares {
    type Output = Squares;
    fn sub(self, other: Squares) -> Squares {
        Squares(self.0 & !other.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub files: usize,
    pub ranks: usize,
    pub holes: Squares,
}

impl Board {
    /// With its holes.
    pub fn grid(self) -> Squares {
        Squares::block(0..=self.files - 1, 0..=self.ranks - 1)
    }

    pub fn squares(self) -> Squares {
        self.grid() - self.holes
    }

    /// The same square as `side` sees it, which for Black is turned half round.
    pub fn seen_by(self, side: usize, (file, rank): Square) -> Square {
        if side == 0 { (file, rank) } else { (self.files - 1 - file, self.ranks - 1 - rank) }
    }

    pub fn turned(self, squares: Squares) -> Squares {
        (squares & self.grid()).iter().map(|square| self.seen_by(1, square)).collect()
    }

    /// Top to bottom. It keeps the files beyond the board, which a wider variant may inherit.
    pub fn mirrored(self, squares: Squares) -> Squares {
        let flipped = |(file, rank): Square| Some((file, (self.ranks - 1).checked_sub(rank)?));
        squares.iter().filter_map(flipped).collect()
    }

    /// The runs of whole ranks in a set.
    fn bands(self, squares: Squares) -> Vec<RangeInclusive<usize>> {
        let is_whole = |rank: &usize| squares.covers(Squares::ranks(*rank..=*rank) & self.grid());
        let whole: Vec<usize> = (0..self.ranks).filter(is_whole).collect();
        whole
            .chunk_by(|low, high| low + 1 == *high)
            .map(|run| run[0]..=run[run.len() - 1])
            .collect()
    }

    /// A set as a rule file names it, such as `ranks 6-8 + d4-e5 a1`.
    pub fn words(self, squares: Squares) -> String {
        if squares.covers(self.squares()) {
            return "board".into();
        }
        let bands = self.bands(squares);
        let left = bands.iter().fold(squares, |left, band| left - Squares::ranks(band.clone()));
        let mut terms: Vec<String> = bands.iter().map(band_words).collect();
        terms.extend(Some(self.blocks(left & self.squares())).filter(|text| !text.is_empty()));
        if terms.is_empty() { "nothing".into() } else { terms.join(" + ") }
    }

    /// Rectangles and single squares.
    pub fn blocks(self, mut left: Squares) -> String {
        let mut blocks = Vec::new();
        while let Some((file, rank)) = left.iter().next() {
            let fits = |right, top| left.covers(Squares::block(file..=right, rank..=top));
            let right = (file..self.files).take_while(|&right| fits(right, rank)).last();
            let right = right.unwrap_or(file);
            let top = (rank..self.ranks).take_while(|&top| fits(right, top)).last().unwrap_or(rank);
            let (first, last) = (square_name((file, rank)), square_name((right, top)));
            blocks.push(match right - file + top - rank {
                0 => first,
                1 => format!("{first} {last}"),
                _ => format!("{first}-{last}"),
            });
            left = left - Squares::block(file..=right, rank..=top);
        }
        blocks.join(" ")
    }

    /// White's set in words that give Black the same, turned half round.
    pub fn own_words(self, squares: Squares) -> String {
        let squares = squares & self.grid();
        match &self.bands(squares)[..] {
            _ if squares == self.turned(squares) => self.words(squares),
            [band] if Squares::ranks(band.clone()).covers(squares) => {
                let depth = band.clone().count();
                let deep = if depth == 1 { "rank".into() } else { format!("{depth} ranks") };
                match (*band.start(), *band.end()) {
                    (0, _) => format!("near {deep}"),
                    (_, top) if top + 1 == self.ranks => format!("far {deep}"),
                    _ => format!("own {}", band_words(band)),
                }
            }
            _ => match self.words(squares) {
                words if words.contains(' ') => format!("own ({words})"),
                word => format!("own {word}"),
            },
        }
    }
}

fn band_words(band: &RangeInclusive<usize>) -> String {
    match (band.start() + 1, band.end() + 1) {
        (low, high) if low == high => format!("rank {low}"),
        (low, high) => format!("ranks {low}-{high}"),
    }
}
