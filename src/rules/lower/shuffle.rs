//! Entries of a set-up that say `somewhere`: set out by a number, or else left to chance.

use super::scope::Scope;
use super::{Lowered, Lowerer, pick};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::equipment::{KindId, Role};
use crate::limits;
use crate::rules::core::{Number, Player, Rule};
use crate::rules::shuffle::{Lot, Shuffle, deal, ways};
use crate::syntax::ast::{Expr, ExprKind, Name, StatementKind};

/// One entry, for one owner.
pub struct WrittenLot {
    pub kinds: Vec<KindId>,
    pub owner: Player,
    /// Whose it is a copy of, and whether it is rotated.
    pub copied: Option<(Player, bool)>,
    /// Those of the original.
    pub squares: CellSet,
    pub span: Span,
}

/// Squares of which an earlier lot takes so many. A copy's has the player who gets it.
struct Claim {
    squares: CellSet,
    count: u32,
    copier: Option<Player>,
    span: Span,
}

impl Lowerer<'_> {
    pub fn lot_kinds(
        &mut self,
        count: Option<&Expr>,
        names: &[Name],
        scope: &Scope,
    ) -> Lowered<Vec<KindId>> {
        // `men Man somewhere` reads like two kinds.
        if let [first, kind] = names
            && self.is_declared(first, scope)
            && !self.is_kind(first)
        {
            let count = Expr { kind: Box::new(ExprKind::Name(first.clone())), span: first.span };
            return self.lot_kinds(Some(&count), std::slice::from_ref(kind), scope);
        }
        let most = self.rules.board.cells.count() as i32;
        let count = count.map_or(Ok(1), |count| {
            self.fixed_number(count, scope, "the number of pieces", 0, most)
        })?;
        let small_kind = |name: &Name| {
            let kind = self.kind_in_play(name, scope)?;
            let declared = &self.rules.kinds[kind];
            if declared.is_big() || declared.is_on_edges {
                return Err(Problem::unsupported("only a piece of one square can be shuffled")
                    .at(name.span)
                    .hint("give it its squares, or let its owner place it `anywhere`"));
            }
            Ok(kind)
        };
        Ok(names.iter().map(small_kind).collect::<Lowered<Vec<_>>>()?.repeat(count as usize))
    }

    /// `occupied` has the pieces whose squares are fixed.
    pub fn shuffle(&mut self, written: Vec<WrittenLot>, occupied: CellSet) -> Lowered<()> {
        let lots = self.lots(&written, occupied)?;
        let last = (ways(&unspanned(&lots)) - 1).min(i32::MAX as u64) as i32;
        let number = match self.each(pick!(StatementKind::Shuffle(number) => number)).next() {
            // A variant may have a set-up of its own.
            Some((_, span)) if written.is_empty() && span.file == 0 => {
                return Err(Problem::unsupported("no piece is shuffled")
                    .at(span)
                    .hint("write in the set-up, for instance, `Queen somewhere on rank 1`"));
            }
            Some((number, _)) if !written.is_empty() => {
                self.fixed_number(number, &Scope::fixed(), "the number of the set-up", -1, last)?
            }
            _ => -1,
        };
        if let Ok(number) = u64::try_from(number).or((last == 0).then_some(0).ok_or(())) {
            let pieces = deal(&self.rules.board, &unspanned(&lots), number, occupied);
            self.rules.start.pieces.extend(pieces);
            return Ok(());
        }
        if self.rules.placements.iter().any(|it| !it.is_empty()) {
            let problem =
                Problem::unsupported("chance cannot shuffle a set-up that players also place");
            return Err(problem.at(lots[0].1).hint("place them in the first turns, from a hand"));
        }
        let throws = throws(lots)?;
        let pending = self.add_counter("setup.throws", None, Role::Kept, throws.len() as i32);
        self.rules.shuffle = Some(Shuffle { throws, pending });
        Ok(())
    }

    /// Each lot must have as many free squares however those before it fall, or set-ups would have no numbers.
    fn lots(&mut self, written: &[WrittenLot], occupied: CellSet) -> Lowered<Vec<(Lot, Span)>> {
        let (mut lots, mut claims) = (Vec::new(), Vec::<Claim>::new());
        for entry in written.iter().filter(|it| it.copied.is_none() && !it.kinds.is_empty()) {
            let (span, count) = (entry.span, entry.kinds.len() as u32);
            let squares = entry.squares & self.rules.board.squares() & !occupied;
            let mut free = squares.count();
            for claim in claims.iter().filter(|claim| claim.squares.meets(squares)) {
                if !claim.squares.within(squares) {
                    return Err(Problem::unsupported(
                        "these squares cut across an earlier entry's",
                    )
                    .at(span)
                    .note("the earlier one is here", claim.span)
                    .hint(
                        "they must take in all of those or none, so put narrower entries first",
                    ));
                }
                free -= claim.count;
            }
            if free < count {
                let left = crate::text::counted(free as usize, "free square");
                return Err(
                    Problem::unsupported(format!("these pieces do not fit on {left}")).at(span)
                );
            }
            claims.push(Claim { squares, count, copier: None, span });
            let mut homes = vec![(entry.owner, squares)];
            let is_copy = |it: &&WrittenLot| it.span == span && it.copied.is_some();
            let copies: Vec<_> = (written.iter().filter(is_copy))
                .filter_map(|copy| Some((copy.owner, copy.copied?.1)))
                .collect();
            for &(owner, rotated) in &copies {
                let carried = self.carried(squares, Some(rotated));
                let clashes = |it: &Claim| it.copier != Some(owner) && it.squares.meets(carried);
                if carried.count() != squares.count()
                    || carried.meets(occupied)
                    || claims.iter().any(clashes)
                {
                    let whose = self.rules.owner_name(owner);
                    let message = format!("the copy of these squares for {whose} is not all free");
                    let hint = "keep a set-up that is copied to its own part of the board";
                    return Err(Problem::unsupported(message).at(span).hint(hint));
                }
                claims.push(Claim { squares: carried, count, copier: Some(owner), span });
                homes.push((owner, carried));
            }
            for (owner, squares) in homes {
                entry.kinds.iter().for_each(|&kind| self.rules.kinds[kind].home[owner] |= squares);
            }
            self.spend(10 * count as usize + claims.len(), span)?;
            let kinds = entry.kinds.clone();
            lots.push((Lot { kinds, owner: entry.owner, squares, free, copies }, span));
        }
        Ok(lots)
    }

    /// Nobody has a move until chance has set the pieces out.
    pub fn await_shuffle(&self, span: Span) -> Rule {
        Rule::sequence(self.rules.shuffle.iter().map(|shuffle| {
            let is_done = Number::Counter(shuffle.pending).equals(0);
            Rule::require(is_done, "the pieces have yet to be shuffled", span)
        }))
    }
}

fn unspanned(lots: &[(Lot, Span)]) -> Vec<Lot> {
    lots.iter().map(|(lot, _)| lot.clone()).collect()
}

/// As few throws as the limit on one allows, with each owner's apart.
fn throws(lots: Vec<(Lot, Span)>) -> Lowered<Vec<Vec<Lot>>> {
    let (mut throws, most) = (Vec::<Vec<Lot>>::new(), limits::THROWS as u64);
    for (lot, span) in lots {
        let parts = if lot.ways() <= most {
            vec![lot]
        } else if lot.kinds.iter().all(|&kind| kind == lot.kinds[0]) {
            let one =
                |before| Lot { kinds: vec![lot.kinds[0]], free: lot.free - before, ..lot.clone() };
            (0..lot.kinds.len() as u32).map(one).collect()
        } else {
            let what = "the number of ways for chance to set out these pieces in their order";
            return Err(Problem::Limit { what, limit: limits::THROWS }
                .at(span)
                .hint("if their order does not matter, give each kind an entry of its own"));
        };
        for part in parts {
            let has_room = |throw: &&mut Vec<Lot>| {
                throw[0].owner == part.owner && ways(throw) * part.ways() <= most
            };
            match throws.last_mut().filter(has_room) {
                Some(throw) => throw.push(part),
                None => throws.push(vec![part]),
            }
        }
    }
    Ok(throws)
}
