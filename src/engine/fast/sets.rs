//! Simple sets, compiled for one width. Any other is handed to the plain evaluator.

use crate::engine::plain::{Eval, Meter, Vars};
use crate::engine::{Engine, State, Width};
use crate::rules::core::{Cells, Layer};

#[derive(Debug)]
pub enum Set<B> {
    /// Fixed squares, and some that a layer gives when it is masked and shifted.
    Shifted(B, Vec<(Layer, B, i32)>),
    Other(Cells),
}

impl<B: Width> Set<B> {
    pub fn new(engine: &Engine<B>, cells: &Cells) -> Self {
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
    pub fn of(&self, engine: &Engine<B>, state: &State<B>, meter: &Meter) -> B {
        match self {
            Set::Shifted(fixed, shifts) => shifts.iter().fold(*fixed, |all, &(layer, mask, by)| {
                all | (state.layers[layer] & mask).shifted(by)
            }),
            Set::Other(cells) => evaluate(engine, state, meter, cells, &Vars::default()),
        }
    }
}

#[inline(never)]
pub fn evaluate<B: Width>(
    engine: &Engine<B>,
    state: &State<B>,
    meter: &Meter,
    cells: &Cells,
    vars: &Vars<B>,
) -> B {
    Eval::new(engine, state, vars, meter).cells(cells)
}
