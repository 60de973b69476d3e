//! A computer player, which chooses its method and keeps what it learns from move to move.

use std::sync::Arc;

use super::alpha_beta::AlphaBeta;
use super::budget::Budget;
use super::evaluation::Evaluator;
use super::transposition::TranspositionTable;
use super::{Advice, Finding, Score, Search, monte_carlo, puzzle};
use crate::engine::history::History;
use crate::engine::random::Rng;
use crate::engine::{Engine, Overrun, State, Width, mix, with_engine};
use crate::solve::{Tablebase, most_positions, winning_move};
use crate::{Error, Game, Move, Position};

const PROOF_BYTES: usize = 64 << 20;
const LISTING_BYTES: usize = 256 << 20;
/// Listing is tried if there can be at most this many times as many positions as the budget allows.
const OPTIMISM: f64 = 2.0;
const MOST_LISTED: f64 = 2e7;
const LONGEST_LINE: usize = 24;
/// After a listing is given up, one that may be as large is tried again only once in so many turns.
const RETRY_TURNS: usize = 8;
const ALPHA_BETA: &str = "alpha-beta";

/// Is given the best line so far, whenever a search that has run for a while gets deeper.
pub type Interim<'a> = Option<&'a (dyn Fn(&Advice) + Sync)>;

pub struct Agent(Box<dyn Think>);

trait Think: Send {
    fn advise(
        &mut self,
        search: &Search,
        position: &Position,
        interim: Interim,
    ) -> Result<Option<Advice>, Error>;
}

struct Mind<B: Width> {
    engine: Arc<Engine<B>>,
    evaluator: Evaluator<B>,
    table: TranspositionTable,
    /// Every position that play can still reach, with its exact value.
    tablebase: Option<Tablebase>,
    /// The size of the last listing that was given up.
    too_many: f64,
}

impl Agent {
    pub fn new(game: &Game) -> Self {
        with_engine!(game.engine(), engine => {
            Agent(Box::new(Mind { evaluator: Evaluator::new(engine), engine: engine.clone(), table: TranspositionTable::default(), tablebase: None, too_many: f64::MAX }))
        })
    }

    /// `position` is of the game that the agent was made for.
    pub fn advise(
        &mut self,
        search: &Search,
        position: &Position,
    ) -> Result<Option<Advice>, Error> {
        self.advise_with(search, position, None)
    }

    pub fn advise_with(
        &mut self,
        search: &Search,
        position: &Position,
        interim: Interim,
    ) -> Result<Option<Advice>, Error> {
        self.0.advise(search, position, interim)
    }
}

impl<B: Width> Think for Mind<B> {
    fn advise(
        &mut self,
        search: &Search,
        position: &Position,
        interim: Interim,
    ) -> Result<Option<Advice>, Error> {
        let seed = mix(mix(search.seed, position.key()), position.lineage().count() as u64);
        let (budget, moves, mut rng) =
            (Budget::new(search, seed), position.moves()?, Rng::new(seed));
        let Some(random) = rng.choose(&moves).cloned() else { return Ok(None) };
        let choices = moves.len();
        if rng.below(100) < search.slips {
            return Ok(Some(Advice {
                line: vec![random],
                score: Score::Advantage(0),
                depth: 0,
                nodes: 0,
                method: "chance",
                choices,
            }));
        }
        if let Some(advice) = self.exactly(&budget, position, &moves)? {
            return Ok(Some(advice));
        }
        let engine = Arc::clone(&self.engine);
        let advice = |method, finding: &Finding<State<B>>| {
            let mut states = finding
                .line
                .iter()
                .map(|state| engine.pack(state))
                .take(if budget.size() < 1e4 { 1 } else { LONGEST_LINE });
            let line = follow(position, moves.clone(), |_, moves| {
                states.next().and_then(|next| moves.into_iter().find(|legal| legal.after == next))
            })?;
            let line = if line.is_empty() { vec![random.clone()] } else { line };
            Ok(Advice {
                line,
                score: finding.score,
                depth: finding.depth,
                nodes: finding.nodes,
                method,
                choices,
            })
        };
        let report = |finding: &Finding<State<B>>| {
            if let Some(interim) = interim {
                advice(ALPHA_BETA, finding).iter().for_each(interim);
            }
        };
        let (method, finding) = self
            .estimate(&budget, position, &moves, &report)
            .map_err(|overrun| position.game().overrun(overrun))?;
        advice(method, &finding).map(Some)
    }
}

impl<B: Width> Mind<B> {
    fn estimate(
        &mut self,
        budget: &Budget,
        position: &Position,
        moves: &[Move],
        report: &(dyn Fn(&Finding<State<B>>) + Sync),
    ) -> Result<(&'static str, Finding<State<B>>), Overrun> {
        let (engine, evaluator) = (&*self.engine, &self.evaluator);
        let (root, players) = (engine.unpack(position.packed()), engine.rules.players.len());
        let successors: Vec<_> = moves.iter().map(|legal| engine.unpack(&legal.after)).collect();
        let history = History::new(position.lineage().map(Position::key));
        if players == 1 {
            return Ok((
                "puzzle search",
                puzzle::search(engine, evaluator, &successors, history, budget)?,
            ));
        }
        if players > 2 || !evaluator.is_informed {
            return Ok((
                "Monte Carlo tree search",
                monte_carlo::search(engine, evaluator, &root, &successors, &history, budget)?,
            ));
        }
        self.table.prepare(budget.size());
        let search = |thread| {
            AlphaBeta::new(engine, evaluator, &self.table, history.clone(), budget).deepen(
                &root,
                &successors,
                thread,
                report,
            )
        };
        let findings = budget.on_every_thread(search).into_iter().collect::<Result<Vec<_>, _>>()?;
        let nodes = findings.iter().map(|finding| finding.nodes).sum();
        let deepest = findings.into_iter().rev().max_by_key(|finding| finding.depth);
        Ok((ALPHA_BETA, Finding { nodes, ..deepest.expect("the first thread always runs") }))
    }

    /// Perfect play, if the game is small enough to list within most of the budget.
    fn exactly(
        &mut self,
        budget: &Budget,
        position: &Position,
        moves: &[Move],
    ) -> Result<Option<Advice>, Error> {
        let (engine, root) = (&*self.engine, self.engine.unpack(position.packed()));
        let known = self
            .tablebase
            .as_ref()
            .and_then(|tablebase| Some((tablebase, tablebase.apparent_value(engine, position)?)));
        let mut proved = None;
        if let Some((tablebase, apparent)) = known {
            let going_on = &mut |_: &str, checked| !budget.has_used(0.75, checked);
            match tablebase.proved_value(engine, position, LISTING_BYTES, going_on) {
                // If play since then has spoilt the win, a new listing may find another.
                Ok(value) if value.is_some() || apparent.winner().is_some() => proved = value,
                _ => return Ok(None),
            }
        }
        if proved.is_none() {
            let most = most_positions(engine, &root);
            let is_hopeless = most > (OPTIMISM * budget.size()).min(MOST_LISTED);
            let may_have_shrunk = most < self.too_many
                || engine.rules.adds_pieces
                || position.lineage().count() % RETRY_TURNS < 2;
            if engine.rules.players.len() > 2 || is_hopeless || !may_have_shrunk {
                return Ok(None);
            }
            // A proof is quicker than a list, but finds no shortest way, and so is kept in reserve.
            let reserve = if budget.time.is_some() && !engine.rules.minds_repetition {
                winning_move(engine, position, moves, PROOF_BYTES, &mut |_, nodes| {
                    !budget.has_used(0.35, nodes)
                })
            } else {
                None
            };
            let share = if reserve.is_some() { 0.95 } else { 0.75 };
            self.tablebase = None;
            let going_on = &mut |_: &str, listed| !budget.has_used(share, listed);
            if let Ok((tablebase, value)) =
                Tablebase::new(engine, position, LISTING_BYTES, going_on)
            {
                (self.tablebase, proved) = (Some(tablebase), value);
            }
            self.too_many =
                if self.tablebase.is_some() || reserve.is_some() { f64::MAX } else { most };
            if let Some(winning) = reserve.filter(|_| self.tablebase.is_none()) {
                return Ok(Some(Advice {
                    line: vec![winning],
                    score: Score::Share(1.0),
                    depth: 0,
                    nodes: 0,
                    method: "proof",
                    choices: moves.len(),
                }));
            }
        }
        let Some((tablebase, value)) = self.tablebase.as_ref().zip(proved) else { return Ok(None) };
        let score = match value.winner() {
            Some(winner) if winner == root.mover() => Score::Win(value.plies()),
            Some(_) => Score::Loss(value.plies()),
            None => Score::Draw,
        };
        let (mut rng, mut left) = (Rng::new(budget.seed), LONGEST_LINE);
        let line = follow(position, moves.to_vec(), |position, moves| {
            left = left.checked_sub(1)?;
            if left + 1 < LONGEST_LINE && value.winner().is_some() {
                return tablebase.next_move(engine, position, moves);
            }
            rng.choose(&tablebase.best_moves(engine, position, moves)).cloned()
        })?;
        // The result is certain, but a player who can turn repetition to account may be quicker.
        let is_quickest = value.plies() <= 1 || !engine.rules.repetition_decides();
        Ok(Some(Advice {
            depth: value.plies(),
            line,
            score,
            nodes: tablebase.positions(),
            method: if is_quickest { "perfect play" } else { "proof" },
            choices: moves.len(),
        }))
    }
}

/// The moves that `choose` makes from `start`, whose own are `moves`, until it makes none.
fn follow(
    start: &Position,
    mut moves: Vec<Move>,
    mut choose: impl FnMut(&Position, Vec<Move>) -> Option<Move>,
) -> Result<Vec<Move>, Error> {
    let (mut position, mut line, mut listed) = (start.clone(), Vec::new(), moves.len());
    while let Some(chosen) = choose(&position, moves) {
        position = position.play(&chosen)?;
        line.push(chosen);
        // Naming moves is slow, and a line is not worth a noticeable wait.
        moves = if listed < 1000 { position.moves()? } else { Vec::new() };
        listed += moves.len();
    }
    Ok(line)
}
