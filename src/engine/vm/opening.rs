//! The start of a turn, and the questions that are answered by starting one.

use super::frame::Frame;
use super::machine::{Entry, Exit, Machine};
use super::node::Node;
use crate::decision::Halt;
use crate::engine::compiler::{Address, Index};
use crate::engine::judge::Umpire;
use crate::engine::mutator::Progress;
use crate::engine::{State, Status, Width};
use crate::rules::core::Player;

impl<B: Width> Machine<'_, B> {
    /// Runs the turn from the position in the first frame as far as its first decision. Returns
    /// whether the end rules were looked at and none can hold, unless the player is stuck.
    #[inline(never)]
    pub fn open(&self, node: &mut Node<B>, entry: Entry) -> bool {
        self.open_inlined(node, entry)
    }

    #[inline(always)]
    pub(super) fn open_inlined(&self, node: &mut Node<B>, entry: Entry) -> bool {
        node.offers.clear();
        let (start, is_resumed) = self.start(&mut node.frames[0], entry);
        let exit = self.exec(&mut node.frames[0], start, Some(&mut node.offers));
        self.finish_opening(node, exit);
        !is_resumed && !node.offers.may_end
    }

    /// Readies a frame for its turn. Returns where that starts, and whether that is past the end rules.
    #[inline(always)]
    pub(super) fn start(&self, root: &mut Frame<B>, entry: Entry) -> (Address, bool) {
        if root.is_begun {
            root.restart(&self.code().registers);
        }
        root.trace.is_branched = false;
        if self.exe.has_stages
            && self.is_staged(&root.state)
            && let Some(resumed) = self.stage(root)
        {
            return (resumed, true);
        }
        let entries = &self.code().turns[root.state.mover()];
        let start = match entry {
            Entry::Unjudged => entries.turn,
            Entry::After(previous) if previous == entries.previous => entries.continued,
            Entry::Judged | Entry::After(_) => entries.judged,
        };
        (start, false)
    }

    /// For a node whose first frame has run from its start to `exit`.
    #[inline(always)]
    pub(super) fn finish_opening(&self, node: &mut Node<B>, exit: Exit) {
        (node.kept, node.is_opening, node.throw) = (0, true, None);
        self.accept(node, 0, 0);
        self.run_on(node, 0, exit);
        self.close(node);
    }

    #[inline(always)]
    fn is_staged(&self, state: &State<B>) -> bool {
        let waiting = self.engine.rules.players[state.mover()].waiting;
        waiting.is_some_and(|slot| state.counters[slot] > 0) || self.engine.stage(state) > 0
    }

    /// Where to start, if pieces are still being placed or the turn has stopped for a throw.
    #[inline(never)]
    fn stage(&self, root: &mut Frame<B>) -> Option<Address> {
        let (engine, mover) = (self.engine, root.state.mover());
        let entries = &self.code().turns[mover];
        if let Some(place) = engine.placed(&root.state) {
            return Some(entries.placements[place]);
        }
        let (place, is_made) = engine.stopped_at(&root.state)?;
        let toss = &self.code().throws[(*entries.throws.get(place)?)? as usize];
        let mut numbers = std::mem::take(&mut root.numbers);
        root.mutator(engine).resume(&mut numbers, &toss.throw);
        (root.numbers, root.is_begun) = (numbers, true);
        Some(if is_made { toss.resumed } else { toss.before })
    }

    /// How the position of a node that has just been opened stands.
    #[inline(always)]
    pub fn status(&self, node: &Node<B>) -> Result<Status, Halt> {
        let stuck = !self.any_from(node, 0, &[]);
        self.check(&node.frames[0].state)?;
        if !stuck && !node.offers.may_end {
            return Ok(Status::Playing);
        }
        self.judge(&node.frames[0].state, stuck)
    }

    /// `stuck` is whether the player to move has no legal move.
    #[inline(never)]
    pub fn judge(&self, state: &State<B>, stuck: bool) -> Result<Status, Halt> {
        let machine = Machine { stuck: Some(stuck), ..*self };
        self.with_position(state, |node| {
            let umpire = &mut (machine, node.root());
            self.engine.judge(state, stuck, self.judging, self.fuel, umpire)
        })
    }

    pub fn is_stuck(&self, state: &State<B>, player: Player) -> bool {
        let machine = Machine { seeks_any: true, ..self.aside() };
        let can_move = |node: &mut Node<B>| {
            self.engine.turn_to(&mut node.root().state, player);
            machine.open(node, Entry::Unjudged);
            machine.any_from(node, 0, &[])
        };
        match self.stuck {
            Some(stuck) if player == state.mover() => stuck,
            _ if state.is_retired(player) => true,
            _ => !self.fuel.look_ahead(|| self.with_position(state, can_move)),
        }
    }

    /// Whether one of the rules' probes can be carried out.
    pub(super) fn can(&self, frame: &Frame<B>, probe: Index) -> bool {
        let (code, machine) = (self.code(), Machine { seeks_any: true, ..self.aside() });
        let probe = &code.probes[probe as usize];
        let succeeds = |node: &mut Node<B>| {
            let (root, Progress { captures, following, .. }) = (node.root(), frame.progress);
            for &(var, register) in &probe.renamed {
                root.sets[var] = frame.sets[usize::from(register)];
            }
            let captures = if probe.knows_captures { captures } else { 0 };
            root.progress = Progress { captures, following, ..Progress::default() };
            root.scores.clear();
            self.engine.turn_to(&mut root.state, self.engine.rules.probes[probe.index].0);
            machine.run(node, 0, code.probe_starts[probe.index]);
            machine.any_from(node, 0, &[])
        };
        self.fuel.look_ahead(|| self.with_copy(frame, succeeds))
    }
}

impl<B: Width> Umpire for (Machine<'_, B>, &mut Frame<B>) {
    fn holds(&mut self, rule: usize, case: usize) -> bool {
        self.0.holds(self.1, self.0.code().ends[rule][case].test)
    }

    fn score(&mut self, rule: usize, case: usize, player: Player) -> i32 {
        self.0.value(self.1, self.0.code().ends[rule][case].scores[player])
    }

    fn is_stuck(&mut self, player: Player) -> bool {
        self.0.is_stuck(&self.1.state, player)
    }
}
