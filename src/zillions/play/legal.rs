//! The legal moves: what the blocks emit, under priorities, check, maximal captures and passing.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::machine::Machine;
use super::moves::{Move, MoveList};
use super::piece::{Actor, Edit, Piece};
use super::program::Program;
use super::situation::Progress;
use crate::decision::{Halt, mix};
use crate::limits;
use crate::zillions::rules::Passing;
use crate::zillions::rules::board::{NOWHERE, Site};
use crate::zillions::rules::code::{Kind, Sequel};
use crate::zillions::rules::players::MoveType;

/// The steps that trying a move counts as, for each of its edits.
const TRIAL_WORK: usize = 6;

pub struct Generator {
    pub machine: Machine,
    /// Lists to use again, so that play allocates nothing.
    pub spare: Vec<MoveList>,
    /// The kind of the last piece whose partial moves were found to go round in a circle.
    pub circling: Option<Kind>,
    /// The keys of the positions that the partial moves of this turn have come to.
    path: Vec<u64>,
    /// By number, the place of the first move that has it and how many do; and by outcome, a move's place.
    numbers: FxHashMap<u32, (usize, u32)>,
    outcomes: FxHashMap<u64, usize>,
    values: Vec<Option<u32>>,
}

impl Generator {
    pub fn new(machine: Machine) -> Self {
        let (numbers, outcomes) = Default::default();
        Generator {
            machine,
            spare: Vec::new(),
            circling: None,
            path: Vec::new(),
            numbers,
            outcomes,
            values: Vec::new(),
        }
    }

    /// Makes a move, and says what it has captured and how things then stand, with the turn not yet ended.
    #[inline(always)]
    pub fn make(
        &mut self,
        program: &Program,
        progress: &Progress,
        edits: &[Edit],
        sequel: Sequel,
    ) -> (u32, Progress) {
        self.machine.fuel.spend(TRIAL_WORK * edits.len());
        let haul = self.machine.position.play(program, progress.entry(program).side, edits);
        let (from, to) = (edits[0].origin().unwrap_or(NOWHERE), edits[0].site());
        let after = Progress {
            last: if program.reads_last_move { [from, to] } else { [NOWHERE; 2] },
            partial: if let Sequel::Partial(move_type) = sequel {
                Some((to, move_type))
            } else {
                None
            },
            prizes: haul.prizes | if progress.partial.is_some() { progress.prizes } else { 0 },
            passes: 0,
            ..*progress
        };
        (haul.count, after)
    }

    /// Replaces `list` with the legal moves. `visited` has the keys of this turn's earlier positions.
    pub fn legal(
        &mut self,
        program: &Program,
        progress: &Progress,
        visited: &[u64],
        list: &mut MoveList,
    ) -> Result<(), Halt> {
        let mark = self.machine.position.mark();
        self.machine.fuel.renew();
        self.path.clear();
        self.path.extend(visited);
        let listed = self.list(program, progress, list);
        self.machine.position.undo(program, mark);
        listed
    }

    fn list(
        &mut self,
        program: &Program,
        progress: &Progress,
        list: &mut MoveList,
    ) -> Result<(), Halt> {
        let (options, chooser) = (&program.rules.options, progress.entry(program).chooser);
        let (is_chosen, is_partial) =
            (program.rules.players.is_seat(chooser), progress.partial.is_some());
        self.emitted(program, progress, list)?;
        self.merge_repeats(program, progress, list);
        let may_stop = is_partial && is_chosen && options.may_stop;
        if may_stop {
            list.moves.push(Move::idle(program.pass_number() + 1));
        }
        let may_fail = program.side(chooser).has_royals || options.maximal_captures || may_stop;
        if is_chosen && (may_fail || list.moves.iter().any(|it| it.sequel != Sequel::None)) {
            self.keep_best(program, progress, list)?;
        }
        let may_pass = match options.passing {
            Passing::Never => false,
            Passing::Always if is_chosen => true,
            Passing::Always | Passing::Forced => list.moves.is_empty(),
        };
        if may_pass && !is_partial && self.is_safe(program, &progress.passed(program))? {
            list.moves.push(Move::idle(program.pass_number()));
        }
        self.machine.fuel.check(program.rules.players.span)
    }

    /// Replaces `list` with what the blocks emit, of the type that the turn has or else of the first
    /// priority that has any.
    pub fn emitted(
        &mut self,
        program: &Program,
        progress: &Progress,
        list: &mut MoveList,
    ) -> Result<(), Halt> {
        list.clear();
        let priorities = &program.rules.priorities;
        if let Some(only) =
            progress.partial.and_then(|partial| partial.1).or(progress.entry(program).move_type)
        {
            return self.run_blocks(program, progress, list, &|it| it == Some(only));
        }
        for &priority in priorities {
            self.run_blocks(program, progress, list, &|it| it == Some(priority))?;
            if !list.moves.is_empty() {
                return Ok(());
            }
        }
        self.run_blocks(program, progress, list, &|it| {
            it.is_none_or(|it| !priorities.contains(&it))
        })
    }

    pub fn run_blocks(
        &mut self,
        program: &Program,
        progress: &Progress,
        list: &mut MoveList,
        is_wanted: &dyn Fn(Option<MoveType>) -> bool,
    ) -> Result<(), Halt> {
        let (rules, owner, machine) =
            (&program.rules, progress.entry(program).side, &mut self.machine);
        let mut run = |machine: &mut Machine, actor: Actor| {
            machine.fuel.spend(actor.blocks(rules).len() / 4);
            for block in actor.blocks(rules) {
                if is_wanted(block.move_type) && block.starts_at(&rules.board, owner, actor.start) {
                    machine.run(program, progress, block, actor, list)?;
                }
            }
            Ok(())
        };
        let standing = |machine: &Machine, start| Actor {
            piece: machine.position.at(start),
            start,
            is_drop: false,
        };
        if let Some((site, _)) = progress.partial {
            let actor = standing(machine, site);
            return if actor.piece.is_none() { Ok(()) } else { run(machine, actor) };
        }
        for word in 0..program.words {
            for start in machine.position.owned(owner, word) {
                run(machine, standing(machine, start))?;
            }
        }
        for &(_, kind) in program.kit.stores.iter().filter(|store| store.0 == owner) {
            let actor = Actor { piece: Piece::new(rules, owner, kind), start: 0, is_drop: true };
            if machine.position.store(rules.slot(owner, kind)) > 0
                && actor.blocks(rules).iter().any(|it| is_wanted(it.move_type))
            {
                (0..rules.sites() as Site)
                    .try_for_each(|start| run(machine, Actor { start, ..actor }))?;
            }
        }
        Ok(())
    }

    /// Moves with the same ends are one if they do the same, and else are numbered as variants.
    fn merge_repeats(&mut self, program: &Program, progress: &Progress, list: &mut MoveList) {
        self.numbers.clear();
        self.outcomes.clear();
        let mut kept = 0;
        for place in 0..list.moves.len() {
            let mut next = list.moves[place];
            let (first, count) = *self.numbers.entry(next.number).or_insert((kept, 0));
            if count > 0 {
                if count == 1 {
                    let outcome = self.outcome(program, progress, list, list.moves[first]);
                    self.outcomes.insert(outcome, first);
                }
                let outcome = self.outcome(program, progress, list, next);
                match self.outcomes.entry(outcome) {
                    Entry::Occupied(same) => {
                        list.moves[*same.get()].weight += 1;
                        continue;
                    }
                    Entry::Vacant(new) => new.insert(kept),
                };
                (list.moves[first].has_twin, next.has_twin, next.variant) = (true, true, count);
            }
            self.numbers.insert(next.number, (first, count + 1));
            list.moves[kept] = next;
            kept += 1;
        }
        list.moves.truncate(kept);
    }

    fn outcome(
        &mut self,
        program: &Program,
        progress: &Progress,
        list: &MoveList,
        tried: Move,
    ) -> u64 {
        let mark = self.machine.position.mark();
        let (_, after) = self.make(program, progress, list.edits(&tried), tried.sequel);
        let key = mix(after.mixed(self.machine.position.key()), tried.number.into());
        self.machine.position.undo(program, mark);
        key
    }

    /// Keeps the moves whose turn can be finished; under maximal captures, with the most captures.
    fn keep_best(
        &mut self,
        program: &Program,
        progress: &Progress,
        list: &mut MoveList,
    ) -> Result<(), Halt> {
        self.values.clear();
        for tried in &list.moves {
            let value = match list.edits(tried) {
                [] => self.is_safe(program, progress)?.then_some(0),
                edits => self.value(program, progress, edits, tried.sequel)?,
            };
            self.values.push(
                value.map(|value| if program.rules.options.maximal_captures { value } else { 0 }),
            );
        }
        let (best, mut values) = (self.values.iter().max().copied().flatten(), self.values.iter());
        list.moves.retain(|_| best.is_some() && values.next() == Some(&best));
        Ok(())
    }

    /// What the rest of a turn that goes on with this move can capture, if it can be finished at all.
    /// That is the most only under maximal captures.
    #[inline(always)]
    pub fn value(
        &mut self,
        program: &Program,
        progress: &Progress,
        edits: &[Edit],
        sequel: Sequel,
    ) -> Result<Option<u32>, Halt> {
        let mark = self.machine.position.mark();
        let (captures, after) = self.make(program, progress, edits, sequel);
        let later = match after.partial {
            None => self.is_safe(program, &after)?.then_some(0),
            Some(_) => self.rest_of_turn(program, &after)?,
        };
        self.machine.position.undo(program, mark);
        Ok(later.map(|later| captures + later))
    }

    #[inline(never)]
    fn rest_of_turn(
        &mut self,
        program: &Program,
        progress: &Progress,
    ) -> Result<Option<u32>, Halt> {
        let (options, key) = (&program.rules.options, progress.mixed(self.machine.position.key()));
        self.machine.fuel.spend(self.path.len() / 8);
        // A turn that comes back to where it has been gains nothing by it.
        if self.path.contains(&key) {
            self.circling = progress.partial.map(|(site, _)| self.machine.position.at(site).kind);
            return Ok(None);
        } else if self.path.len() >= limits::DECISIONS_PER_TURN {
            return Err(Halt::TooLong);
        }
        let mut best = (options.may_stop && self.is_safe(program, progress)?).then_some(0);
        let is_enough = |best: Option<u32>| best.is_some() && !options.maximal_captures;
        if is_enough(best) {
            return Ok(best);
        }
        let mut list = self.spare.pop().unwrap_or_default();
        self.emitted(program, progress, &mut list)?;
        if list.moves.is_empty() {
            best = self.is_safe(program, progress)?.then_some(0);
        }
        self.path.push(key);
        for tried in &list.moves {
            best = best.max(self.value(program, progress, list.edits(tried), tried.sequel)?);
            if is_enough(best) {
                break;
            }
        }
        self.path.pop();
        self.spare.push(list);
        Ok(best)
    }

    /// Whether the turn may end here.
    #[inline(always)]
    fn is_safe(&mut self, program: &Program, progress: &Progress) -> Result<bool, Halt> {
        let chooser = progress.entry(program).chooser;
        Ok(!program.side(chooser).has_royals
            || !self.machine.is_in_check(program, progress, chooser)?)
    }
}
