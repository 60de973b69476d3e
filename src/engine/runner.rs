//! Lists and plays whole turns without their text: by the fast generator where it has a plan, and
//! else by the plain evaluator.

use std::sync::{Arc, OnceLock};

use super::fast::{Fast, Generator, Moves, Plan, Step};
use super::fuel::Fuel;
use super::judge::Status;
use super::state::{State, Width};
use super::tables::Engine;
use crate::decision::{Ending, Halt, Info, Judging, Limit};
use crate::limits;
use crate::rules::Rules;
use crate::rules::core::Layer;

/// The work that may go into showing that a capture en passant cannot be made.
const EN_PASSANT_WORK: u64 = 300_000;

#[derive(Debug)]
pub struct Runner<B: Width> {
    engine: Engine<B>,
    pub info: Arc<Info>,
    /// Built when it is first needed, which listing one position's moves never makes it.
    fast: OnceLock<Fast<B>>,
}

impl<B: Width> std::ops::Deref for Runner<B> {
    type Target = Engine<B>;

    #[inline(always)]
    fn deref(&self) -> &Engine<B> {
        &self.engine
    }
}

impl<B: Width> Runner<B> {
    pub fn new(rules: Arc<Rules>) -> Self {
        let engine = Engine::new(rules);
        let info = Arc::new(info(&engine.rules, engine.numbering.count));
        Runner { engine, info, fast: OnceLock::new() }
    }

    #[inline(always)]
    pub(super) fn fast(&self) -> &Fast<B> {
        self.fast.get_or_init(|| Fast::new(self))
    }

    #[inline(always)]
    pub(super) fn plan(&self, state: &State<B>) -> Option<&Plan<B>> {
        self.fast().plans[state.mover()].as_ref().filter(|_| self.placement(state).is_none())
    }

    /// Fills `moves`, or leaves it empty and says how the game has ended.
    #[inline(never)]
    pub(super) fn expand(
        &self,
        state: &State<B>,
        judging: Judging,
        moves: &mut Moves<B>,
        fuel: &Fuel,
    ) -> Result<Option<Ending>, Halt> {
        if let Some(lean) = self.fast().lean(self, state)
            && lean[state.mover() & 1].expand(self, state, judging, moves, fuel)
        {
            return Ok(None);
        }
        self.expand_generally(state, judging, moves, fuel)
    }

    #[inline(never)]
    pub(super) fn expand_generally(
        &self,
        state: &State<B>,
        judging: Judging,
        moves: &mut Moves<B>,
        fuel: &Fuel,
    ) -> Result<Option<Ending>, Halt> {
        moves.clear();
        fuel.renew();
        let fast = self.fast();
        match self.plan(state) {
            Some(plan) => Generator { engine: self, fast, plan, state, fuel }.run(moves),
            None => return self.expand_plainly(state, judging, fuel, moves),
        }
        if moves.len() > 0
            && !fast.precheck(state).may_end(self, state, judging, fuel)
            && !fuel.is_spent()
        {
            return Ok(None);
        }
        self.conclude(state, judging, fuel, moves)
    }

    #[inline(never)]
    fn expand_plainly(
        &self,
        state: &State<B>,
        judging: Judging,
        fuel: &Fuel,
        moves: &mut Moves<B>,
    ) -> Result<Option<Ending>, Halt> {
        // The turns of a finished game need not be listed.
        if self.fast().precheck(state).may_end(self, state, judging, fuel) {
            let status = self.status(state, judging, fuel)?;
            if status != Status::Playing {
                moves.set_successors(self.forced(state, status));
                return Ok(status.ending());
            }
        }
        // What is too much work for whole turns may be none for their decisions.
        let turns = self.whole_turns(state, limits::FEW_TURNS, fuel).map_err(|halt| match halt {
            Halt::Overrun(_) => Halt::TooMany,
            other => other,
        });
        moves.set_successors(turns?);
        if moves.len() > 0 { Ok(None) } else { self.conclude(state, judging, fuel, moves) }
    }

    #[inline(never)]
    fn conclude(
        &self,
        state: &State<B>,
        judging: Judging,
        fuel: &Fuel,
        moves: &mut Moves<B>,
    ) -> Result<Option<Ending>, Halt> {
        fuel.check(self.rules.players[state.mover()].turn_span)?;
        let status = self.judge(state, moves.len() == 0, judging, fuel)?;
        if status != Status::Playing {
            moves.set_successors(self.forced(state, status));
        }
        Ok(status.ending())
    }

    /// The position after the move at `index` of those that `expand` found for `state`.
    pub(super) fn play(
        &self,
        state: &State<B>,
        moves: &Moves<B>,
        index: usize,
        fuel: &Fuel,
    ) -> State<B> {
        let Some(step) = moves.step(index) else { return moves.successors()[index].clone() };
        let mut next = state.clone();
        self.advance(&mut next, step, fuel);
        next
    }

    /// Plays one of the fast generator's moves. If that spends the fuel, the position is void.
    #[inline(never)]
    pub(super) fn advance(&self, state: &mut State<B>, step: Step<B>, fuel: &Fuel) {
        let fast = self.fast();
        if let Some(plan) = &fast.plans[state.mover()] {
            plan.play(self, fast, state, step, fuel);
        }
    }

    /// Perft, with one buffer for each turn still to play. It stops once the count is above `most`.
    pub(super) fn count(
        &self,
        state: &State<B>,
        buffers: &mut [Moves<B>],
        most: u64,
        fuel: &Fuel,
    ) -> Result<u64, Halt> {
        let Some((moves, deeper)) = buffers.split_first_mut() else { return Ok(1) };
        self.expand(state, Judging::TIMELESS, moves, fuel)?;
        if deeper.is_empty() {
            return Ok(moves.len() as u64);
        }
        let mut nodes = 0;
        for step in moves.steps() {
            let mut next = state.clone();
            self.advance(&mut next, step, fuel);
            nodes += self.count(&next, deeper, most - nodes, fuel)?;
            if nodes > most {
                return Ok(nodes);
            }
        }
        for next in moves.successors() {
            nodes += self.count(next, deeper, most - nodes, fuel)?;
            if nodes > most {
                break;
            }
        }
        Ok(nodes)
    }

    /// The same for any two positions that are one for `repeated`.
    #[inline(always)]
    pub(super) fn repetition_key(&self, state: &State<B>) -> u64 {
        match self.rules.layers.en_passant {
            Some(layer) if state.layers[layer].any() => self.key_with_en_passant(state, layer),
            _ => self.key(state),
        }
    }

    /// A capture en passant that cannot be made, as by a pinned piece, is no difference.
    #[cold]
    fn key_with_en_passant(&self, state: &State<B>, layer: Layer) -> u64 {
        let mut without = state.clone();
        (without.layers[layer], without.layers[layer + 1]) = (B::EMPTY, B::EMPTY);
        let (mut moves, mut fuel) = (Moves::default(), Fuel::with_shortcuts());
        fuel.set_limit(Limit { work: Some(EN_PASSANT_WORK), ..Limit::default() });
        let mut successors = |state: &State<B>| {
            self.expand(state, Judging::TIMELESS, &mut moves, &fuel).ok()?;
            let keys =
                (0..moves.len()).map(|index| self.key(&self.play(state, &moves, index, &fuel)));
            Some(keys.fold(0, u64::wrapping_add))
        };
        let is_idle = successors(state).is_some_and(|all| Some(all) == successors(&without));
        self.key(if is_idle { &without } else { state })
    }
}

fn info(rules: &Rules, action_count: u32) -> Info {
    let adjudications = || rules.ends.iter().filter(|end| end.adjudication);
    Info {
        adds_pieces: rules.adds_pieces,
        bits_per_piece: rules.layers.count - 3 + if rules.has_stacks { 2 } else { 0 },
        has_chance: rules.kept.is_some(),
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
