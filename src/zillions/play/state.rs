//! A game in progress, as decisions. Each partial move is one.

use std::sync::Arc;

use super::describe::{self, Twins};
use super::judge::Judge;
use super::legal::Generator;
use super::machine::Machine;
use super::moves::{Move, MoveList};
use super::piece::Edit;
use super::position::Position;
use super::program::Program;
use super::situation::{self, Progress, Situation};
use crate::bits::{Bits, CellSet};
use crate::decision::{
    Action, Description, Ending, GameState, Gauge, Halt, Info, Judging, Limit, Marks, Node, Packed,
    Part, mix,
};
use crate::equipment::arrangement::Arrangement;
use crate::notation::move_text;
use crate::zillions::rules::code::{Kind, Sequel};
use crate::zillions::rules::goals::{Condition, Goal};
use crate::zillions::rules::players::Owner;

/// A position is repeated when it occurs this often.
const REPETITIONS: u32 = 3;

pub struct State {
    pub(super) program: Arc<Program>,
    /// The key of the set-up, on which goals are tried only if there is no move.
    start_key: u64,
    pub(super) generator: Generator,
    pub(super) now: Frame,
    earlier: Vec<Frame>,
}

/// One node.
pub(super) struct Frame {
    pub progress: Progress,
    /// The position's journal, as it was when a move was last made from here.
    mark: usize,
    /// The legal moves, once they are known.
    pub list: Option<MoveList>,
    is_over: bool,
    /// The keys of the positions that this turn's partial moves have come to.
    visited: Vec<u64>,
    twins: Twins,
}

impl Frame {
    #[inline(always)]
    fn new(progress: Progress) -> Self {
        Frame {
            progress,
            mark: 0,
            list: None,
            is_over: false,
            visited: Vec::new(),
            twins: Twins::default(),
        }
    }
}

impl State {
    pub fn new(
        program: &Arc<Program>,
        start_key: u64,
        Situation { position, progress }: Situation,
    ) -> Self {
        let now = Frame::new(progress);
        let generator = Generator::new(Machine::new(program, position));
        State { program: Arc::clone(program), start_key, generator, now, earlier: Vec::new() }
    }

    pub fn show_on(&mut self, gauge: &Gauge) {
        self.generator.machine.gauge = Some(gauge.clone());
    }

    pub fn position(&self) -> &Position {
        &self.generator.machine.position
    }

    /// The kind of a piece whose partial moves have been found to go round in a circle, if any have.
    pub fn circling(&self) -> Option<Kind> {
        self.generator.circling
    }

    pub fn progress(&self) -> &Progress {
        &self.now.progress
    }

    /// An action of this node, with what it does.
    pub fn find(&mut self, action: Action) -> Result<(Move, &[Edit]), Halt> {
        let list = self.moves()?;
        list.find(action).map(|found| (found, list.edits(&found))).ok_or(Halt::Illegal)
    }

    /// The legal moves, of which a finished game has none.
    pub(super) fn moves(&mut self) -> Result<&MoveList, Halt> {
        static NONE: MoveList = MoveList { moves: Vec::new(), edits: Vec::new() };
        if self.now.is_over {
            return Ok(&NONE);
        } else if self.now.list.is_none() {
            let mut list = self.generator.spare.pop().unwrap_or_default();
            let listed = self.generator.legal(
                &self.program,
                &self.now.progress,
                &self.now.visited,
                &mut list,
            );
            self.generator.machine.gauge.iter().for_each(|gauge| gauge.show(Default::default()));
            self.now.list = Some(listed.map(|()| list)?);
        }
        Ok(self.now.list.as_ref().unwrap_or(&NONE))
    }

    /// Whether a player chooses the move here, and not chance.
    fn is_chosen(&self) -> bool {
        self.program.rules.players.is_seat(self.now.progress.entry(&self.program).chooser)
    }

    pub(super) fn is_in_check(&mut self) -> Result<bool, Halt> {
        let (program, progress) = (&self.program, &self.now.progress);
        self.generator.machine.is_in_check(program, progress, progress.entry(program).chooser)
    }

    pub(super) fn judge(&self) -> Judge<'_> {
        let (program, machine, progress) =
            (&*self.program, &self.generator.machine, &self.now.progress);
        Judge {
            program,
            machine,
            progress,
            is_repeated: false,
            is_stalemate: false,
            is_checkmate: false,
        }
    }

    /// One who knows whether there are moves.
    fn informed_judge(&mut self, judging: Judging) -> Result<Judge<'_>, Halt> {
        let (pass, has_passed) =
            (self.program.pass_number(), self.now.progress.has_passed_round(&self.program));
        let (is_stuck, is_stalemate) = match &self.moves()?.moves[..] {
            [] => (true, true),
            [only] => (false, only.number == pass && has_passed),
            _ => (false, false),
        };
        let (is_repeated, is_checkmate) =
            (judging.occurrences >= REPETITIONS, is_stuck && self.is_in_check()?);
        Ok(Judge { is_repeated, is_stalemate, is_checkmate, ..self.judge() })
    }

    /// For whom a goal holds here, and which part of it does.
    pub fn reason<'g>(
        &mut self,
        goal: &'g Goal,
        judging: Judging,
    ) -> Option<(Owner, &'g Condition)> {
        self.informed_judge(judging).ok()?.reason(goal)
    }

    /// The squares that show a goal to be met here.
    pub fn decisive(&mut self, goal: &Goal, judging: Judging) -> CellSet {
        let sites = self.informed_judge(judging).map(|judge| judge.decisive(goal));
        CellSet::of(sites.into_iter().flatten().map(|site| self.program.kit.cell(site)))
    }

    fn ending(&mut self, judging: Judging) -> Result<Option<Ending>, Halt> {
        let (is_repeated, span) =
            (judging.occurrences >= REPETITIONS, self.program.rules.players.span);
        self.now.is_over = false;
        self.generator.machine.fuel.renew();
        let has_moved = self.now.progress.partial.is_none()
            && (judging.occurrences > 1 || self.key() != self.start_key);
        if has_moved {
            let ending = Judge { is_repeated, ..self.judge() }.ending(false);
            self.generator.machine.fuel.check(span)?;
            if ending.is_some() {
                return Ok(ending);
            }
        }
        let judge = self.informed_judge(judging)?;
        let (ending, is_stalemate) = (
            (has_moved || judge.is_stalemate).then(|| judge.ending(true)).flatten(),
            judge.is_stalemate,
        );
        self.generator.machine.fuel.check(span)?;
        // The two draws that every game has follow its own goals.
        let goals = self.program.rules.goals.len();
        let draw = is_stalemate.then_some(goals).or(is_repeated.then_some(goals + 1));
        Ok(ending.or(draw.map(|rule| Ending { rule: Some(rule), ..Ending::default() })))
    }

    /// Completes the node that a move has just come to.
    fn settle(&mut self) -> Result<(), Halt> {
        if self.now.progress.partial.is_some() {
            let (key, end) =
                (self.now.progress.mixed(self.position().key()), self.program.pass_number() + 1);
            self.now.visited.extend(
                self.earlier.last().into_iter().flat_map(|before| &before.visited).chain([&key]),
            );
            if self.moves()?.moves.iter().any(|next| next.number != end) {
                return Ok(());
            }
        }
        self.turn_to(self.now.progress.next_turn(&self.program));
        while self.program.rules.players.seats - self.now.progress.out.count_ones() as usize > 2 {
            let Some(Ending { winner: None, loser: Some(loser), .. }) =
                self.ending(Judging::TIMELESS)?
            else {
                break;
            };
            let progress =
                Progress { out: self.now.progress.out | 1 << loser, ..self.now.progress };
            self.turn_to(if self.mover() == loser {
                progress.next_turn(&self.program)
            } else {
                progress
            });
        }
        Ok(())
    }

    #[inline(always)]
    fn turn_to(&mut self, progress: Progress) {
        self.generator.spare.extend(self.now.list.take());
        self.now.visited.clear();
        self.now.progress = progress;
    }
}

impl GameState for State {
    fn info(&self) -> &Arc<Info> {
        &self.program.info
    }

    fn node(&mut self, judging: Judging) -> Result<Node, Halt> {
        if self.is_mid_turn() {
            return Ok(Node::Player(self.mover()));
        }
        let ending = self.ending(judging)?;
        self.now.is_over = ending.is_some();
        Ok(ending.map_or(
            if self.is_chosen() { Node::Player(self.mover()) } else { Node::Chance },
            Node::Over,
        ))
    }

    fn mover(&self) -> usize {
        self.now.progress.entry(&self.program).seat.into()
    }

    /// Each partial move of a random player's is a throw, and so a turn of its own.
    fn is_mid_turn(&self) -> bool {
        self.now.progress.partial.is_some() && self.is_chosen()
    }

    fn is_out(&self, player: usize) -> bool {
        self.now.progress.is_out(player as u8)
    }

    fn actions(&mut self, actions: &mut Vec<Action>) -> Result<(), Halt> {
        actions.clear();
        actions.extend(self.moves()?.actions());
        Ok(())
    }

    fn breadth(&mut self, _: &mut Vec<Action>) -> Result<usize, Halt> {
        Ok(self.moves()?.moves.len())
    }

    fn weight(&self, action: Action) -> u32 {
        self.now
            .list
            .as_ref()
            .filter(|_| !self.is_chosen())
            .and_then(|list| list.find(action))
            .map_or(1, |found| found.weight)
    }

    fn describe(&mut self, action: Action) -> Result<Description, Halt> {
        let (chosen, _) = self.find(action)?;
        let Frame { list: Some(list), progress, twins, .. } = &mut self.now else {
            return Err(Halt::Illegal);
        };
        let (program, position) = (&*self.program, &mut self.generator.machine.position);
        Ok(describe::describe(
            program,
            position,
            progress.entry(program).side,
            (list, chosen),
            twins,
        ))
    }

    fn spell(&self, part: &Part) -> String {
        move_text::text(&self.program.kit.equipment, std::slice::from_ref(part))
    }

    fn apply(&mut self, action: Action) -> Result<(), Halt> {
        let (chosen, _) = self.find(action)?;
        let (program, before, mark) = (&*self.program, &self.now.progress, self.position().mark());
        let progress = match self.now.list.as_ref().map_or(&[][..], |list| list.edits(&chosen)) {
            [] if chosen.number == program.pass_number() => before.passed(program),
            [] => Progress { partial: None, ..*before },
            edits => self.generator.make(program, before, edits, chosen.sequel).1,
        };
        self.now.mark = mark;
        self.earlier.push(std::mem::replace(&mut self.now, Frame::new(progress)));
        self.settle().inspect_err(|_| self.rewind(self.earlier.len() - 1))
    }

    fn depth(&self) -> usize {
        self.earlier.len()
    }

    fn rewind(&mut self, depth: usize) {
        while self.earlier.len() > depth {
            let Some(before) = self.earlier.pop() else { break };
            self.generator.spare.extend(std::mem::replace(&mut self.now, before).list);
            self.generator.machine.position.undo(&self.program, self.now.mark);
        }
    }

    fn join_last(&mut self) {
        self.generator.spare.extend(self.earlier.pop().and_then(|middle| middle.list));
        if let Some(first) = self.earlier.last() {
            self.generator.machine.position.compact(first.mark);
        }
    }

    fn key(&self) -> u64 {
        mix(self.position().key(), self.now.progress.repeatable())
    }

    fn timed_key(&self, key: u64) -> u64 {
        self.now.progress.mixed(key)
    }

    fn view(&self) -> Arrangement {
        situation::view(&self.program, self.position(), &self.now.progress)
    }

    fn marks(&self) -> Marks {
        let (program, progress) = (&*self.program, &self.now.progress);
        let (mut machine, chooser) =
            (Machine::new(program, self.position().clone()), progress.entry(program).chooser);
        let is_checked = machine.is_in_check(program, progress, chooser) == Ok(true);
        let royals = (0..program.words)
            .flat_map(|word| self.position().royals(chooser, word))
            .filter(|_| is_checked);
        Marks {
            checked: CellSet::of(royals.map(|site| program.kit.cell(site))),
            ..Marks::default()
        }
    }

    fn scores(&self) -> Vec<i32> {
        let seats = 0..if self.program.rules.counts_pieces() {
            self.program.rules.players.seats
        } else {
            0
        };
        seats.map(|seat| self.judge().count(seat as u8, &[]).min(i32::MAX as u32) as i32).collect()
    }

    fn pack(&self) -> Packed {
        situation::pack(&self.program, self.position(), &self.now.progress)
    }

    fn load(&mut self, packed: &[u64]) {
        let Situation { position, progress } = Situation::unpack(&self.program, packed);
        self.rewind(0);
        self.turn_to(progress);
        self.now = Frame::new(progress);
        self.generator.machine.position = position;
    }

    fn write_exactly(&self, _: bool, key: &mut [u64]) -> usize {
        situation::write_exactly(&self.program, self.position(), &self.now.progress, key)
    }

    fn most_positions(&self) -> f64 {
        let sites = self.program.rules.sites();
        let slots = (0..self.program.roles.len())
            .filter(|&slot| self.position().count(slot) + self.position().store(slot) > 0);
        let (sorts, pieces) = (slots.count() as f64, self.position().pieces().count());
        let placed = if self.program.info.adds_pieces {
            f64::INFINITY
        } else {
            (sites as f64 + 1.0).powi(pieces as i32)
        };
        placed.min((sorts + 1.0).powi(sites as i32)) * self.program.rules.players.turns.len() as f64
    }

    fn fork(&self) -> Box<dyn GameState> {
        let mut fork = State::new(
            &self.program,
            self.start_key,
            Situation::unpack(&self.program, &self.pack()),
        );
        fork.set_limit(self.generator.machine.fuel.limit());
        Box::new(fork)
    }

    fn set_limit(&mut self, limit: Limit) {
        self.generator.machine.fuel.set_limit(limit);
    }

    fn work(&self) -> u64 {
        self.generator.machine.fuel.used()
    }

    /// The last turn is counted without being played, unless it can have several moves.
    fn quick_perft(&mut self, depth: u32, _: u64) -> Option<Result<u64, Halt>> {
        let mut count = || {
            self.node(Judging::TIMELESS)?;
            let moves = &self.moves()?.moves;
            Ok(moves.iter().all(|it| it.sequel == Sequel::None).then_some(moves.len() as u64))
        };
        if depth == 1 { count().transpose() } else { None }
    }
}
