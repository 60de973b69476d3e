//! Where a piece of several squares or forms has room.

use crate::engine::{Engine, Width};
use crate::equipment::KindId;

/// Where one form of a piece fits: the anchors on which it has each shape, with the distances from
/// the anchor to its other squares. A board that wraps gives one form several shapes.
#[derive(Debug)]
pub struct Fit<B>(Vec<(B, Vec<i32>)>);

impl<B: Width> Fit<B> {
    /// By form. Empty for a kind that has one form, and fits on any one cell.
    pub fn of_kind(engine: &Engine<B>, kind: KindId) -> Vec<Self> {
        let forms = engine.rules.kinds[kind].forms.len();
        let forms = if forms == 1 && engine.rules.is_small(kind) { 0 } else { forms };
        (0..forms).map(|form| Fit::new(engine, kind, form)).collect()
    }

    fn new(engine: &Engine<B>, kind: KindId, form: usize) -> Self {
        let mut shapes: Vec<(B, Vec<i32>)> = Vec::new();
        for anchor in engine.board.cells() {
            let body = engine.body(kind, form, anchor);
            let others = body.cells().filter(|&cell| cell != anchor);
            let shape = others.map(|cell| cell as i32 - anchor as i32).collect();
            match shapes.iter_mut().find(|(_, known)| *known == shape) {
                _ if body.is_empty() => {}
                Some((anchors, _)) => *anchors |= B::single(anchor),
                None => shapes.push((B::single(anchor), shape)),
            }
        }
        Fit(shapes)
    }

    pub fn within(&self, room: B) -> B {
        let fitting = |(anchors, shape): &(B, Vec<i32>)| {
            shape.iter().fold(*anchors & room, |anchors, &by| anchors & room.shifted(-by))
        };
        self.0.iter().fold(B::EMPTY, |all, shape| all | fitting(shape))
    }
}
