//! A compiled program, with its sets and tables in one width.

use std::fmt::{self, Debug, Formatter};
use std::sync::OnceLock;

use super::crossings::Crossings;
use super::fit::Fit;
use super::frame::{Frame, Recalled};
use super::generator::Generator;
use super::sweep::Sweep;
use crate::decision::Gauge;
use crate::engine::compiler::{Code, Index};
use crate::engine::{Engine, Width};
use crate::limits;

pub struct Executable<B: Width> {
    pub code: Code,
    pub(super) constants: Vec<B>,
    pub(super) groups: Vec<Vec<B>>,
    pub(super) sweeps: Vec<Sweep<B>>,
    /// By memo, and then by square: the set or the number that follows from it.
    pub(super) memos: Vec<Box<[OnceLock<Recalled<B>>]>>,
    /// By row.
    crossings: Vec<OnceLock<Crossings<B>>>,
    /// By mover. Many are never needed.
    generators: Vec<OnceLock<Generator<B>>>,
    /// By kind.
    pub(super) fits: Vec<Vec<Fit<B>>>,
    pub(super) blank: Frame<B>,
    /// A move may be barred by a condition on its victim, or by check.
    pub(super) has_hazards: bool,
    /// A position may wait for a piece to be placed before play, or for the rest of a turn.
    pub(super) has_stages: bool,
    /// The work counted for a copy of a frame.
    pub(super) frame_work: usize,
    pub(super) gauge: Option<Gauge>,
}

impl<B: Width> Executable<B> {
    pub fn new(engine: &Engine<B>, mut code: Code, gauge: Option<Gauge>) -> Self {
        let rules = &engine.rules;
        if gauge.is_some() {
            code.add_marks(rules);
        }
        let (span, blank) = (rules.board.span(), Frame::blank(engine, &code.registers));
        let size = size_of_val(&blank)
            + size_of_val(&blank.sets[..])
            + size_of_val(&blank.state.layers[..]);
        Executable {
            constants: code.constants.iter().map(B::narrow).collect(),
            groups: code.groups.iter().map(|it| it.iter().map(B::narrow).collect()).collect(),
            sweeps: code
                .rays
                .iter()
                .map(|rays| Sweep::new(&rules.directions, rays, span))
                .collect(),
            memos: code.memos.iter().map(|_| vec![OnceLock::new(); span].into()).collect(),
            crossings: code.rows.iter().map(|_| OnceLock::new()).collect(),
            generators: code.movers.iter().map(|_| OnceLock::new()).collect(),
            fits: (0..rules.kinds.len()).map(|kind| Fit::of_kind(engine, kind)).collect(),
            blank,
            has_hazards: !code.guards.layers.is_empty() || !engine.royal_layers.is_empty(),
            has_stages: rules.kept.is_some() || rules.placements.iter().any(|it| !it.is_empty()),
            frame_work: size.div_ceil(limits::BYTES_PER_STEP),
            gauge,
            code,
        }
    }

    #[inline(always)]
    pub(super) fn generator(&self, engine: &Engine<B>, mover: Index) -> &Generator<B> {
        let new = || Generator::new(engine, &self.code, &self.code.movers[mover as usize]);
        self.generators[mover as usize].get_or_init(new)
    }

    #[inline(always)]
    pub(super) fn crossings(&self, engine: &Engine<B>, index: Index) -> &Crossings<B> {
        let (row, rules) = (&self.code.rows[index as usize], &engine.rules);
        self.crossings[row.same_as as usize].get_or_init(|| {
            Crossings::new(
                &rules.directions,
                &self.code.rays[row.rays as usize],
                row.length,
                rules.board.span(),
            )
        })
    }
}

impl<B: Width> Debug for Executable<B> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.debug_struct("Executable").finish_non_exhaustive()
    }
}
