//! The moves that a piece's blocks emit, but that the rest of the rules forbid.

use rustc_hash::FxHashSet;

use super::describe::{Twins, describe};
use super::moves::MoveList;
use super::state::State;
use crate::decision::{Halt, Part};

impl State {
    /// Each first move of a turn that is refused, with the reason.
    pub fn refusals(&mut self) -> Result<Vec<(Vec<Part>, String)>, Halt> {
        let (program, progress) = (&*self.program.clone(), self.now.progress);
        let (rules, entry) = (&program.rules, progress.entry(program));
        let legal: FxHashSet<u32> = self.moves()?.moves.iter().map(|it| it.number).collect();
        let (generator, mut first, mut all) =
            (&mut self.generator, MoveList::default(), MoveList::default());
        generator.emitted(program, &progress, &mut first)?;
        let is_wanted = |it| entry.move_type.is_none_or(|only| it == Some(only));
        generator.run_blocks(program, &progress, &mut all, &is_wanted)?;
        let first: FxHashSet<u32> = first.moves.iter().map(|it| it.number).collect();
        let mut refusals = Vec::new();
        for &tried in all.moves.iter().filter(|it| !legal.contains(&it.number)) {
            let reason = if !first.contains(&tried.number) {
                "a move of higher priority, such as a capture, must be made when there is one"
            } else if generator
                .value(program, &progress, all.edits(&tried), tried.sequel)?
                .is_none()
            {
                "that would leave you in check"
            } else if rules.options.maximal_captures {
                "you must capture as many pieces as you can"
            } else {
                continue;
            };
            let position = &mut generator.machine.position;
            let described =
                describe(program, position, entry.side, (&all, tried), &mut Twins::default());
            refusals.push((described.parts, reason.into()));
        }
        Ok(refusals)
    }
}
