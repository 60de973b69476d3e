//! Tells at a glance that no row goes through a square.

use crate::bits::{Bits, Cell};
use crate::rules::direction::{Directions, Ray};

/// With more rows through a square than this for each line, it is quicker to count along the lines.
const FEW_ROWS: usize = 4;

/// For each square, `each` sets of which some must have `least` members.
#[derive(Debug)]
pub struct Crossings<B> {
    sets: Vec<B>,
    each: usize,
    /// `None` if the sets are whole rows.
    least: Option<u32>,
}

impl<B: Bits> Crossings<B> {
    pub fn new(directions: &Directions, rays: &[Ray], length: u16, span: usize) -> Self {
        let (mut rows, mut lines) =
            (vec![Vec::new(); span], vec![vec![B::EMPTY; rays.len()]; span]);
        let mut is_simple = true;
        for (line, ray) in rays.iter().enumerate() {
            let next = |&cell: &Cell| directions[ray.dir].of(cell);
            for start in 0..span {
                let cells: Vec<_> =
                    std::iter::successors(Some(start), next).take(length.into()).collect();
                let row = B::of(cells.iter().copied());
                for &cell in cells.iter().filter(|_| cells.len() == usize::from(length)) {
                    // On a short loop a row comes round to its own squares.
                    is_simple &= row.count() == u32::from(length);
                    rows[cell].push(row);
                    lines[cell][line] |= row;
                }
            }
        }
        let most = rows.iter().map(Vec::len).max().unwrap_or(0);
        if is_simple && most * B::WORDS > FEW_ROWS * rays.len() {
            return Crossings {
                sets: lines.concat(),
                each: rays.len(),
                least: Some(length.into()),
            };
        }
        // The same number for each square leaves no branch to mispredict.
        rows.iter_mut()
            .for_each(|rows| rows.resize(most, rows.first().copied().unwrap_or(!B::EMPTY)));
        Crossings { sets: rows.concat(), each: most, least: None }
    }

    /// Whether it is sure that no row of `of` has `cell`.
    #[inline(always)]
    pub fn rule_out(&self, cell: Cell, of: B) -> bool {
        let sets = &self.sets[cell * self.each..][..self.each];
        match self.least {
            None => sets.iter().fold(true, |none, row| none & !row.within(of)),
            Some(least) => {
                sets.iter().fold(true, |none, &line| none & ((line & of).count() < least))
            }
        }
    }
}
