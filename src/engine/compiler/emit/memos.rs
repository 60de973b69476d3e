//! The operations that recall a value, where it follows from one set and nothing else.

use super::assembler::{Assembler, Label};
use crate::engine::compiler::passes::source_of;
use crate::engine::compiler::{HOLD, Index, Memo};
use crate::rules::core::{Cells, Number};
use crate::rules::walk::Part;

/// The most that a program has.
const MEMOS: usize = 256;

impl Assembler<'_> {
    /// The one set that a value follows from, if it takes some working out and is likely to be
    /// asked about the same set again.
    pub fn memo_source<'c>(&self, part: Part<'c>) -> Option<&'c Cells> {
        let (source, size) =
            (self.code.memos.len() < MEMOS).then(|| source_of(self.rules, part))??;
        let mut searches = 0;
        count(part, &is_search, &mut searches);
        let is_worth_it = match source {
            _ if self.source.as_ref() == Some(source) => false,
            Cells::Var(_) => size > 8 || searches > 0 || part.mentions(&is_geometry),
            // All the pieces of a side change with each of its moves, but those in a zone seldom do.
            _ if source.conjuncts().iter().any(|it| it.as_constant().is_some()) => searches > 0,
            _ => searches > 3,
        };
        is_worth_it.then_some(source)
    }

    /// Two sets that are written alike share what has been found for either.
    pub fn memo_of(&mut self, cells: &Cells, source: &Cells) -> Index {
        let known = self.remembered.iter().find(|(it, _)| it[0] == *cells && it[1] == *source);
        let memo = self.memo(known.map(|it| it.1));
        self.remembered.push(([cells.clone(), source.clone()], memo));
        memo
    }

    pub fn memo(&mut self, same_as: Option<Index>) -> Index {
        let memo = self.code.memos.len() as Index;
        self.code.memos.push(Memo { result: 0, same_as: same_as.unwrap_or(memo) });
        memo
    }

    /// Emits the routine of the memo that has just been recalled, which goes on at `next`.
    pub fn remember(
        &mut self,
        memo: Index,
        next: Label,
        source: &Cells,
        emit: impl FnOnce(&mut Self) -> u16,
    ) {
        let outer = self.source.replace(source.clone());
        self.code.memos[memo as usize].result = self.apart(|this| this.step(emit));
        self.jump(HOLD);
        self.source = outer;
        self.bind(next);
    }
}

fn count(part: Part, wanted: &dyn Fn(Part) -> bool, found: &mut usize) {
    *found += usize::from(wanted(part));
    part.children().into_iter().for_each(|child| count(child, wanted, found));
}

fn is_search(part: Part) -> bool {
    matches!(
        part,
        Part::Cells(Cells::Rows(..) | Cells::Flood(..)) | Part::Number(Number::Groups(..))
    )
}

fn is_geometry(part: Part) -> bool {
    matches!(
        part,
        Part::Cells(Cells::Reach(..) | Cells::Ahead(_) | Cells::Spread(..))
            | Part::Number(Number::Extreme { .. } | Number::Index(..))
    )
}
