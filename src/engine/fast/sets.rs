//! Simple sets, compiled for one width. Any other is handed to the plain evaluator.

use crate::engine::plain::{Eval, Vars};
use crate::engine::{Engine, Fuel, State, Width};
use crate::rules::core::{Cells, Layer};
use crate::rules::direction::Ray;

#[derive(Clone, Debug)]
pub enum Set<B> {
    /// Fixed squares, and some that a layer gives when it is masked and shifted.
    Shifted(B, Vec<(Layer, B, i32)>),
    /// The layers of the victims and of the far end, and for each ray a mask, a shift and a length.
    Flanking([Layer; 2], Vec<(B, i32, u16)>),
    Other(Cells),
}

impl<B: Width> Set<B> {
    pub fn new(engine: &Engine<B>, cells: &Cells) -> Self {
        if let Cells::Flanking(sets, rays) = cells
            && let [Cells::Layer(victims), Cells::Layer(far)] = **sets
        {
            let longest = engine.rules.board.width.max(engine.rules.board.height) as u16;
            let ray = |ray: &Ray| match &engine.rules.directions[ray.back].shifts[..] {
                [(mask, by)] if !engine.rules.board.has_lines() => {
                    Some((B::narrow(mask), *by, ray.range.min(longest.saturating_sub(2))))
                }
                _ => None,
            };
            if let Some(rays) = rays.iter().map(ray).collect() {
                return Set::Flanking([victims, far], rays);
            }
        }
        let (mut fixed, mut shifts) = (B::EMPTY, Vec::new());
        for part in
            if let Cells::Union(parts) = cells { &parts[..] } else { std::slice::from_ref(cells) }
        {
            match part {
                Cells::Const(set) => fixed |= B::narrow(set),
                Cells::Layer(layer) => shifts.push((*layer, engine.board, 0)),
                Cells::Reach(sets, rays) if rays.iter().all(|ray| ray.range == 1) => {
                    let Cells::Layer(layer) = sets[0] else { return Set::Other(cells.clone()) };
                    let steps =
                        rays.iter().flat_map(|ray| &engine.rules.directions[ray.dir].shifts);
                    shifts.extend(steps.map(|(mask, by)| (layer, B::narrow(mask), *by)));
                }
                _ => return Set::Other(cells.clone()),
            }
        }
        Set::Shifted(fixed, shifts)
    }

    /// At the start of a turn.
    #[inline(always)]
    pub fn of(&self, engine: &Engine<B>, state: &State<B>, fuel: &Fuel) -> B {
        match self {
            Set::Shifted(fixed, shifts) => shifts.iter().fold(*fixed, |all, &(layer, mask, by)| {
                all | (state.layers[layer] & mask).shifted(by)
            }),
            // Every ray goes its full length, which is quicker than guessing wrongly where it stops.
            Set::Flanking([victims, far], rays) => {
                rays.iter().fold(B::EMPTY, |all, &(mask, by, length)| {
                    let (victims, far) = (state.layers[*victims], state.layers[*far]);
                    let (mut front, mut rows) = (far, B::EMPTY);
                    for _ in 0..length {
                        front = (front & mask).shifted(by) & victims;
                        rows |= front;
                    }
                    all | (rows & mask).shifted(by)
                })
            }
            Set::Other(cells) => evaluate(engine, state, fuel, cells, &Vars::default()),
        }
    }
}

#[inline(never)]
pub fn evaluate<B: Width>(
    engine: &Engine<B>,
    state: &State<B>,
    fuel: &Fuel,
    cells: &Cells,
    vars: &Vars<B>,
) -> B {
    Eval::new(engine, state, vars, fuel).cells(cells)
}
