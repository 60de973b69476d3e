//! Proves a win without listing every position, by finding one good reply to each defence.

use super::confirm::{Claim, confirm};
use super::hash_table::HashTable;
use super::key::Keys;
use super::referee::Referee;
use super::{Halt, Progress, Solution, Value, Verdict};
use crate::engine::{Engine, Judging, Moves, State, Width};
use crate::rules::core::Player;
use crate::{Error, Move, Position};

/// The horizon of a search that is meant to reach the end of every line.
const FAR: u32 = 400;
/// Once a search to one depth takes this many positions, one to the end of the game is tried.
const BEFORE_LEAPING: u64 = 300_000;
const MOST_SLOTS: usize = 1 << 26;

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    /// Not within the horizon.
    NotYet,
    Never,
}

/// Moves by index, each after its rank.
type Order = Vec<(i64, usize)>;

struct Prover<'a, B: Width> {
    engine: &'a Engine<B>,
    keys: Keys,
    referee: Referee,
    /// By player. A payload is a depth and an answer.
    caches: Vec<HashTable>,
    spare: Vec<(Moves<B>, Vec<u64>, Order)>,
    lookahead: Moves<B>,
    nodes: u64,
    /// Some line has been followed this far without ending, so a search to the end is hopeless.
    runaway: bool,
    progress: Progress<'a>,
}

pub fn prove<B: Width>(
    engine: &Engine<B>,
    position: &Position,
    memory: usize,
    progress: Progress,
) -> Result<Solution, Error> {
    let mut prover = Prover::new(engine, position, memory, progress);
    let (mut solution, mut safe_for) = (Solution::default(), 0);
    match prover.solve(position, &mut solution, &mut safe_for) {
        Err(Halt::Overrun(overrun)) => return Err(position.game().overrun(overrun)),
        Err(_) if !solution.is_solved() => {
            let unless =
                if engine.rules.repetition_decides() { ", unless by repetition" } else { "" };
            solution.notes.push(format!(
                "Proved only this: no player can force a win within {safe_for} turns{unless}."
            ));
        }
        _ if solution.is_solved()
            && solution.verdict != Verdict::Draw
            && solution.plies.is_none() =>
        {
            solution.notes.push("The result is proved, but not its length.".into())
        }
        _ => {}
    }
    Ok(solution)
}

/// One of `moves` that is proved to win, in a game whose every line comes to an end.
pub fn winning_move<B: Width>(
    engine: &Engine<B>,
    root: &Position,
    moves: &[Move],
    memory: usize,
    progress: Progress,
) -> Option<Move> {
    let mut prover = Prover::new(engine, root, memory, progress);
    let mut answers = moves.iter().map_while(|candidate| {
        Some((
            candidate,
            prover.wins(&engine.unpack(&candidate.after), root.mover(), FAR, true).ok()?,
        ))
    });
    answers.find(|&(_, answer)| answer == Answer::Yes).map(|(candidate, _)| candidate.clone())
}

impl<'a, B: Width> Prover<'a, B> {
    fn new(engine: &'a Engine<B>, root: &Position, memory: usize, progress: Progress<'a>) -> Self {
        let (referee, root) = (Referee::new(root, true), &engine.unpack(root.packed()));
        // Room for a full board, since a key that does not fit would lose the whole search.
        let mut crowded = root.clone();
        crowded.layers.iter_mut().for_each(|layer| *layer = engine.board);
        let keys =
            Keys::fitting(engine, if engine.rules.adds_pieces { &crowded } else { root }, &referee)
                .lengthened();
        let players = engine.rules.players.len();
        let caches = (0..players)
            .map(|_| {
                HashTable::new(
                    keys.words,
                    (memory * 3 / 4 / players / (8 * keys.words)).min(MOST_SLOTS),
                )
            })
            .collect();
        Prover {
            engine,
            keys,
            referee,
            caches,
            spare: Vec::new(),
            lookahead: Moves::default(),
            nodes: 0,
            runaway: false,
            progress,
        }
    }

    fn solve(
        &mut self,
        position: &Position,
        solution: &mut Solution,
        safe_for: &mut u32,
    ) -> Result<(), Halt> {
        let root = self.engine.unpack(position.packed());
        let mut hopefuls: Vec<Player> = (0..self.engine.rules.players.len())
            .map(|ahead| (root.mover() + ahead) % self.caches.len())
            .collect();
        let rules = &self.engine.rules;
        // A line that never meets the same key twice may still repeat the board, at another time.
        let (can_repeat, mut leap) =
            (rules.minds_repetition && self.referee.minds_clocks(rules), false);
        while !hopefuls.is_empty() && *safe_for < FAR {
            let (depth, before) = (if leap { FAR } else { *safe_for + 1 }, self.nodes);
            for player in hopefuls.clone() {
                match self.wins(&root, player, depth, leap) {
                    Ok(Answer::Yes) if can_repeat && !self.confirm(position, player, depth)? => {
                        solution.notes.push(super::unconfirmed(rules, Value::win(player, depth)));
                        return Ok(());
                    }
                    Ok(Answer::Yes) => {
                        (solution.verdict, solution.plies) =
                            (Verdict::Win(player), (!leap).then_some(depth));
                        return self.show_how(position, player, depth, solution);
                    }
                    Ok(Answer::Never) => hopefuls.retain(|&other| other != player),
                    Ok(Answer::NotYet) => {}
                    Err(Halt::Cycle) => break,
                    Err(halt) => return Err(halt),
                }
            }
            *safe_for += u32::from(!leap);
            leap = !leap && !can_repeat && !self.runaway && self.nodes - before > BEFORE_LEAPING;
        }
        if !hopefuls.is_empty() {
            return Err(Halt::Stopped);
        }
        if can_repeat && rules.repetition_decides() {
            solution.notes.push(super::unconfirmed(rules, Value::DRAW));
        } else if self.caches.len() == 2 {
            solution.verdict = Verdict::Draw;
        } else {
            solution.notes.push("Proved: the puzzle cannot be won.".into());
        }
        Ok(())
    }

    fn confirm(&mut self, root: &Position, winner: Player, depth: u32) -> Result<bool, Halt> {
        let (engine, memory) = (self.engine, self.caches[0].bytes() / 3);
        let turns_left = &mut |state: &State<B>, most: u32| {
            for turns in 0..=most {
                if self.wins(state, winner, turns, false)? == Answer::Yes {
                    return Ok(Some(turns));
                }
            }
            Ok(None)
        };
        // `wins` hears the caller.
        confirm(
            engine,
            root,
            Claim { value: Value::win(winner, depth), turns_left },
            memory,
            &mut |_, _| true,
        )
    }

    /// Finds the best moves and a line, for a win that is proved within `depth`.
    fn show_how(
        &mut self,
        start: &Position,
        winner: Player,
        depth: u32,
        solution: &mut Solution,
    ) -> Result<(), Halt> {
        let (exact, mut position) = (solution.plies.is_some(), start.clone());
        for left in (0..depth).rev() {
            let mut best = Vec::new();
            let mut moves = position.moves().map_err(|_| Halt::Stopped)?;
            // What the proof has just used is still in the cache, and costs nothing to ask again.
            moves.sort_by_cached_key(|candidate| {
                self.recall(
                    &self.engine.unpack(&candidate.after),
                    winner,
                    left,
                    &mut vec![0; self.keys.words],
                ) != Ok(Some(Answer::Yes))
            });
            for candidate in moves {
                let next = self.engine.unpack(&candidate.after);
                let keeps =
                    match (position.mover() == winner, left.checked_sub(1).filter(|_| exact)) {
                        (true, _) => self.wins(&next, winner, left, false)? == Answer::Yes,
                        (false, Some(sooner)) => {
                            self.wins(&next, winner, sooner, false)? != Answer::Yes
                        }
                        (false, None) => true,
                    };
                best.extend(keeps.then_some(candidate));
                let wants_all = exact && solution.line.is_empty();
                if !wants_all && !best.is_empty() {
                    break;
                }
            }
            let Some(first) = best.first().cloned() else { break };
            if solution.line.is_empty() {
                best.sort_by(|a, b| a.text().cmp(b.text()));
                solution.best_moves = best;
            }
            position = position.play(&first).map_err(|_| Halt::Stopped)?;
            solution.line.push(first);
        }
        Ok(())
    }

    fn recall(
        &self,
        state: &State<B>,
        player: Player,
        depth: u32,
        key: &mut [u64],
    ) -> Result<Option<Answer>, Halt> {
        self.keys.write(self.engine, state, key)?;
        let payload = self.caches[player].recall(key);
        Ok(match (payload & 3, payload >> 2) {
            // A search to the end asks only whether there is a win, and not how soon.
            (1, within) if within <= depth || depth > FAR / 2 => Some(Answer::Yes),
            (2, searched) if searched >= depth => Some(Answer::NotYet),
            (3, _) => Some(Answer::Never),
            _ => None,
        })
    }

    /// Whether `player` can force a win within `depth` turns.
    fn wins(
        &mut self,
        state: &State<B>,
        player: Player,
        depth: u32,
        to_the_end: bool,
    ) -> Result<Answer, Halt> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(1024) && !(self.progress)("Looking for a proof", self.nodes) {
            return Err(Halt::Stopped);
        }
        if to_the_end && depth <= FAR / 2 + 1 {
            self.runaway = true;
            return Err(Halt::Cycle);
        }
        let (mut moves, mut key, mut order) = self
            .spare
            .pop()
            .unwrap_or_else(|| (Moves::default(), vec![0; self.keys.words], Vec::new()));
        let answer = match self.recall(state, player, depth, &mut key)? {
            Some(known) => known,
            None => {
                let answer = match self.engine.expand(
                    state,
                    self.referee.judging(self.engine, state),
                    &mut moves,
                )? {
                    Some(ending) => {
                        if ending.winner == Some(player) {
                            Answer::Yes
                        } else {
                            Answer::Never
                        }
                    }
                    None if depth == 0 => Answer::NotYet,
                    None => {
                        self.try_moves(state, &moves, &mut order, (player, depth, to_the_end))?
                    }
                };
                self.caches[player].remember(&key, depth << 2 | (answer as u32 + 1));
                answer
            }
        };
        self.spare.push((moves, key, order));
        Ok(answer)
    }

    fn try_moves(
        &mut self,
        state: &State<B>,
        moves: &Moves<B>,
        order: &mut Order,
        (player, depth, to_the_end): (Player, u32, bool),
    ) -> Result<Answer, Halt> {
        order.clear();
        for index in 0..moves.len() {
            order.push((
                if depth > 2 {
                    -self.promise(&self.engine.play(state, moves, index), state.mover())?
                } else {
                    0
                },
                index,
            ));
        }
        order.sort_unstable();
        let (attacking, mut unclear) = (state.mover() == player, false);
        for &(_, index) in order.iter() {
            match (
                self.wins(&self.engine.play(state, moves, index), player, depth - 1, to_the_end)?,
                attacking,
            ) {
                (Answer::Yes, true) => return Ok(Answer::Yes),
                (answer @ (Answer::Never | Answer::NotYet), false) => return Ok(answer),
                (answer, _) => unclear |= answer == Answer::NotYet,
            }
        }
        Ok(if !attacking {
            Answer::Yes
        } else if unclear {
            Answer::NotYet
        } else {
            Answer::Never
        })
    }

    /// How good a position looks for `mover`: a move that leaves few replies has a small proof.
    fn promise(&mut self, next: &State<B>, mover: Player) -> Result<i64, Halt> {
        if let Some(ending) = self.engine.expand(next, Judging::TIMELESS, &mut self.lookahead)? {
            return Ok(if ending.winner == Some(mover) { i64::MAX } else { -i64::MAX });
        }
        let replies = self.lookahead.len() as i64;
        self.engine.expand(
            &self.engine.as_turn_of(next, mover),
            Judging::TIMELESS,
            &mut self.lookahead,
        )?;
        Ok(self.lookahead.len() as i64 - 2 * replies)
    }
}
