//! A game's engine with its compiled programs, and what one thread needs to run them.

use std::sync::{Arc, OnceLock};

use super::compiler::{View, compile};
use super::state::{State, Width};
use super::tables::Engine;
use super::vm::{Attacks, Executable, Machine, Pool};
use crate::bits::CellSet;
use crate::decision::{Fuel, Gauge, Info};
use crate::rules::Rules;

#[derive(Debug)]
pub struct Runner<B: Width> {
    engine: Engine<B>,
    pub info: Arc<Info>,
    pub(super) attacks: Attacks<B>,
    /// By view. Each is compiled when it is first needed.
    executables: [OnceLock<Executable<B>>; 2],
    /// Its programs show their work on this.
    gauge: Option<Gauge>,
    plain: OnceLock<Engine<CellSet>>,
}

#[derive(Default)]
pub struct Workspace<B: Width> {
    pub fuel: Fuel,
    /// By view.
    pools: [Pool<B>; 2],
}

impl<B: Width> std::ops::Deref for Runner<B> {
    type Target = Engine<B>;

    #[inline(always)]
    fn deref(&self) -> &Engine<B> {
        &self.engine
    }
}

impl<B: Width> Runner<B> {
    pub fn new(rules: Arc<Rules>, gauge: Option<Gauge>) -> Self {
        let engine = Engine::new(rules);
        let info = Arc::new(info(&engine.rules, engine.numbering.count));
        Runner {
            attacks: Attacks::new(&engine),
            engine,
            info,
            executables: Default::default(),
            gauge,
            plain: OnceLock::new(),
        }
    }

    #[inline(always)]
    pub(super) fn executable(&self, view: View) -> &Executable<B> {
        self.executables[view as usize]
            .get_or_init(|| Executable::new(self, compile(&self.rules, view), self.gauge.clone()))
    }

    #[inline(always)]
    pub(super) fn machine<'a>(&'a self, view: View, workspace: &'a Workspace<B>) -> Machine<'a, B> {
        let pool = &workspace.pools[view as usize];
        Machine::new(self, &self.attacks, self.executable(view), pool, &workspace.fuel)
    }

    /// A position as the plain evaluator takes it, which is compiled for only the widest sets.
    pub fn plainly(&self, state: &State<B>) -> (&Engine<CellSet>, State<CellSet>) {
        let mut wide = State::<CellSet>::blank(&self.rules);
        wide.layers
            .iter_mut()
            .zip(state.layers.iter())
            .for_each(|(wide, layer)| *wide = layer.widen());
        wide.counters
            .iter_mut()
            .zip(state.counters.iter())
            .for_each(|(wide, counter)| *wide = *counter);
        let State { to_move, last_mover, retired, .. } = *state;
        (
            self.plain.get_or_init(|| Engine::new(Arc::clone(&self.rules))),
            State { lists: state.lists.clone(), to_move, last_mover, retired, ..wide },
        )
    }
}

fn info(rules: &Rules, action_count: u32) -> Info {
    let adjudications = || rules.ends.iter().filter(|end| end.adjudication);
    Info {
        adds_pieces: rules.adds_pieces,
        bits_per_piece: rules.layers.count - 3 + if rules.has_stacks { 2 } else { 0 },
        has_chance: rules.kept.is_some() || rules.shuffle.is_some(),
        minds_repetition: rules.minds_repetition,
        repetition_decides: rules
            .ends
            .iter()
            .any(|end| end.minds_repetition() && !end.only_draws()),
        adjudicates: adjudications().next().is_some(),
        adjudications_decide: adjudications().any(|end| !end.only_draws()),
        has_clocks: !rules.clocks.is_empty(),
        clocks_matter: rules.clocks_matter,
        ..Info::new(rules, action_count as usize)
    }
}
