//! Rows that would win, and that no enemy has spoilt, by how few pieces they lack.

use super::feature::{Feature, Scene, for_mover};
use crate::decision::Halt;
use crate::engine::{Runner, State, Width};
use crate::evaluation::aims::{Aims, Row};
use crate::evaluation::material::Material;

/// Random games tell more on a board up to this size, if they are quick.
const SMALL_BOARD: u32 = 100;
const LONGEST: usize = 8;
/// By the pieces that a row lacks: what it adds to one that lacks one more.
const LACKING: [i32; LONGEST] = [0, 200, 90, 24, 6, 2, 1, 1];

pub struct Rows(Vec<Row>);

impl Rows {
    pub fn new<B: Width>(
        engine: &Runner<B>,
        aims: &Aims<B>,
        material: &Material<B>,
    ) -> Option<Self> {
        let rows: Vec<Row> =
            aims.rows.iter().filter(|row| row.length <= LONGEST).cloned().collect();
        let are_placed = engine.rules.adds_pieces && !material.captures.contains(&true);
        let playouts_tell = engine.board.count() <= SMALL_BOARD && engine.is_quick();
        (!rows.is_empty() && are_placed && !playouts_tell).then_some(Rows(rows))
    }

    #[inline(always)]
    fn prospects<B: Width>(engine: &Runner<B>, state: &State<B>, row: &Row) -> i32 {
        let (own, mut prospects) = (state.owned_by(row.player), 0);
        for axis in &row.axes {
            let step = |cells: B| engine.rules.directions[axis.dir].step(cells);
            // By count: the last squares of the unspoilt rows that have at least so many pieces.
            let mut having = [B::EMPTY; LONGEST];
            let (mut held, mut open) = (own, own | engine.board & !state.occupied());
            having[0] = open;
            for length in 1..=row.length {
                having[0] &= open;
                for count in (1..=length.min(row.length - 1)).rev() {
                    having[count] |= having[count - 1] & held;
                }
                (held, open) = (step(held), step(open));
            }
            let worth = |count: usize| {
                LACKING[row.length - count] * (having[count] & having[0]).count() as i32
            };
            prospects += (1..row.length).map(worth).sum::<i32>();
        }
        prospects
    }
}

impl<B: Width> Feature<B> for Rows {
    fn lead(&self, scene: &mut Scene<B>) -> Result<i32, Halt> {
        let (engine, state, mut lead) = (scene.engine, scene.state.position(), 0);
        {
            for row in &self.0 {
                // A row is worth more to the player who can add to it first.
                let initiative = if row.player == state.mover() { 3 } else { 2 };
                lead += for_mover(
                    state,
                    row.player,
                    Self::prospects(engine, state, row) * initiative / 2,
                );
            }
        };
        Ok(lead)
    }

    fn sees_patterns(&self) -> bool {
        true
    }

    fn is_volatile(&self) -> bool {
        true
    }
}
