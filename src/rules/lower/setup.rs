//! The starting position, and the pieces that are placed before play.

use super::scope::{Context, Scope};
use super::shuffle::WrittenLot;
use super::{Lowered, Lowerer, pick};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::equipment::arrangement::{Buried, Piece};
use crate::equipment::geometry::Site;
use crate::equipment::tiling::tile;
use crate::equipment::{KindId, Role};
use crate::limits;
use crate::primitives::Coord;
use crate::rules::core::Player;
use crate::rules::{Placement, shuffle};
use crate::syntax::ast::{Entry, Expr, ExprKind, Name, Setup, StatementKind};

/// Whose set-up is copied, and whether it is rotated.
type Original = (Player, bool);

/// Whose entries are being laid, and how their squares are carried across the board.
struct Copying {
    owner: Player,
    scope: Scope,
    rotated: Option<bool>,
}

impl<'a> Lowerer<'a> {
    pub fn setup(&mut self) {
        self.rules.placements = vec![Vec::new(); self.rules.players.len()];
        let (mut occupied, mut lots) = (CellSet::EMPTY, Vec::new());
        for ((name, setup), _) in
            self.each(pick!(StatementKind::Setup(name, setup) => (name, setup)))
        {
            let (owners, source) = (self.setup_owners(name), self.entries(setup));
            let Some((owners, (entries, copied))) = self.report(owners).zip(self.report(source))
            else {
                continue;
            };
            for owner in owners {
                let side = copied
                    .map(|(side, _)| side)
                    .or(Some(owner).filter(|&owner| owner != self.rules.neutral()));
                let copying = Copying {
                    owner,
                    scope: Scope::new(Context::Fixed, side),
                    rotated: copied.map(|(_, rotated)| rotated),
                };
                for entry in entries {
                    let laid = self.entry(entry, &copying, &mut occupied, &mut lots);
                    self.report(laid.map_err(|fault| {
                        if copied.is_some() {
                            fault.note("while copying it for this player", name.span)
                        } else {
                            fault
                        }
                    }));
                }
            }
        }
        let shuffled = self.shuffle(lots, occupied);
        self.report(shuffled);
        self.rules.start.pieces.sort_unstable();
        self.rules.start.buried.sort_by_key(|piece| piece.cell());
        for player in self.all_players() {
            let kinds: Vec<KindId> =
                self.rules.placements[player].iter().map(|placement| placement.kind).collect();
            let count = kinds.len() as i32;
            self.rules.players[player].waiting = (count > 0)
                .then(|| self.add_counter("placing", Some(player), Role::Waiting(kinds), count));
        }
        let placer =
            self.all_players().find(|&player| self.rules.players[player].waiting.is_some());
        self.rules.start.to_move = placer.unwrap_or(self.rules.first_player());
        self.rules.start.last_mover = self.rules.player_before(self.rules.start.to_move);
    }

    fn setup_owners(&mut self, name: &Name) -> Lowered<Vec<Player>> {
        match (self.player(name), name.key.as_str()) {
            (Err(_), "each") => Ok(self.all_players().collect()),
            (Err(_), "neutral") => {
                self.mentions.neutral = true;
                Ok(vec![self.rules.neutral()])
            }
            (player, _) => Ok(vec![player?]),
        }
    }

    fn entries(&self, setup: &'a Setup) -> Lowered<(&'a [Entry], Option<Original>)> {
        match setup {
            Setup::Entries(entries) => Ok((entries, None)),
            Setup::Copy { of, rotated } => {
                let player = self.player(of)?;
                let mut written = self.each(
                    pick!(StatementKind::Setup(name, Setup::Entries(entries)) => (name, entries)),
                );
                let ((_, entries), _) =
                    written.find(|((name, _), _)| name.key == of.key).ok_or_else(|| {
                        Problem::unsupported(format!(
                            "{} has no set-up of their own to copy",
                            of.text
                        ))
                        .at(of.span)
                    })?;
                Ok((entries, Some((player, *rotated))))
            }
        }
    }

    fn entry(
        &mut self,
        entry: &Entry,
        copying: &Copying,
        occupied: &mut CellSet,
        lots: &mut Vec<WrittenLot>,
    ) -> Lowered<()> {
        let (owner, scope) = (copying.owner, &copying.scope);
        let (count, name, on) = match entry {
            // `men Man on e1` reads like two kinds.
            Entry::Standing { kinds, on }
                if kinds.len() == 2
                    && self.is_declared(&kinds[0], scope)
                    && !self.is_kind(&kinds[0]) =>
            {
                let count =
                    Expr { kind: Box::new(ExprKind::Name(kinds[0].clone())), span: kinds[0].span };
                return self.stacked_entry(Some(&count), &kinds[1], (on, false), copying, occupied);
            }
            Entry::Standing { kinds, on } => {
                return self.standing_entry(kinds, on, copying, occupied);
            }
            Entry::Stacked { count, kind, on, on_top } => {
                return self.stacked_entry(count.as_ref(), kind, (on, *on_top), copying, occupied);
            }
            Entry::Somewhere { count: None, kinds, word, on: Some(on) } if self.is_kind(word) => {
                let kinds = kinds.iter().chain([word]).cloned().collect();
                return self.entry(
                    &Entry::Standing { kinds, on: on.clone() },
                    copying,
                    occupied,
                    lots,
                );
            }
            Entry::Somewhere { count, kinds, word, on } => {
                let squares = on.as_ref().map(|on| self.setup_squares(on, scope)).transpose()?;
                lots.push(WrittenLot {
                    kinds: self.lot_kinds(count.as_ref(), kinds, scope)?,
                    owner,
                    copied: scope.side.zip(copying.rotated),
                    squares: squares.unwrap_or(self.rules.board.squares()),
                    span: kinds[0].span.to(on.as_ref().map_or(word.span, |on| on.span)),
                });
                return Ok(());
            }
            Entry::Anywhere { count, kind, on } => (count, kind, on),
            Entry::InHand { count, kind } => (count, kind, &None),
        };
        let kind = self.kind_in_play(name, scope)?;
        if owner == self.rules.neutral() {
            return Err(Problem::unsupported("only a player can place a piece or hold one")
                .at(name.span)
                .hint("give a neutral piece its squares with `on`"));
        }
        let placed = matches!(entry, Entry::Anywhere { .. });
        let most = if placed { self.rules.board.cells.count() as i32 } else { limits::HAND };
        let count = count.as_ref().map_or(Ok(1), |count| {
            self.fixed_number(count, scope, "the number of pieces", 0, most)
        })?;
        if !placed {
            let slot = self.hand_slot(owner, kind, name.span)?;
            self.rules.start.counters[slot] =
                (self.rules.start.counters[slot] + count).min(limits::HAND);
            return Ok(());
        }
        let squares = match on {
            Some(on) => self
                .setup_squares(on, scope)
                .map(|squares| self.carried(squares, copying.rotated))?,
            None => self.rules.board.cells,
        };
        let (board, piece) = (&self.rules.board, &self.rules.kinds[kind]);
        let fits = |anchor| {
            (0..piece.forms.len()).any(|form| {
                piece.body(board, form, anchor).is_some_and(|body| body.within(squares))
            })
        };
        if !squares.cells().any(fits) {
            return Err(Problem::unsupported(format!(
                "{} does not fit on these squares",
                piece.name
            ))
            .at(on.as_ref().map_or(name.span, |on| on.span))
            .hint("the whole piece must lie within them"));
        }
        self.spend(10 * count as usize, name.span)?;
        self.rules.kinds[kind].home[owner] |= squares;
        let span = on.as_ref().map_or(name.span, |on| name.span.to(on.span));
        let placements = vec![Placement { kind, squares, span }; count as usize];
        self.rules.placements[owner].extend(placements);
        Ok(())
    }

    pub fn hand_slot(&self, player: Player, kind: KindId, span: Span) -> Lowered<usize> {
        self.require_hands(span)?;
        self.rules.hand(player, kind).ok_or_else(|| {
            let kinds = &self.rules.kinds;
            Problem::unsupported(format!(
                "{} is never held, since it returns as {}",
                kinds[kind].name, kinds[kinds[kind].returns_as].name
            ))
            .at(span)
        })
    }

    fn setup_squares(&mut self, on: &Expr, scope: &Scope) -> Lowered<CellSet> {
        let squares = self.fixed_cells(on, scope, "a set-up")?;
        if squares.is_empty() {
            Err(Problem::NoSquares("this part of the set-up").at(on.span))
        } else {
            Ok(squares)
        }
    }

    pub fn carried(&self, squares: CellSet, rotated: Option<bool>) -> CellSet {
        let carry =
            |cell| rotated.map_or(Some(cell), |it| shuffle::carried(&self.rules.board, cell, it));
        CellSet::of(squares.cells().filter_map(carry))
    }

    /// One kind fills the squares; several take one square each, from a1 along the ranks.
    fn standing_entry(
        &mut self,
        names: &[Name],
        on: &Expr,
        copying: &Copying,
        occupied: &mut CellSet,
    ) -> Lowered<()> {
        let kinds = names
            .iter()
            .map(|name| self.kind_in_play(name, &copying.scope))
            .collect::<Lowered<Vec<_>>>()?;
        let squares = self.setup_squares(on, &copying.scope)?;
        let shares = if kinds.len() == 1 {
            vec![squares]
        } else {
            squares.cells().map(CellSet::single).collect()
        };
        if shares.len() != kinds.len() {
            let problem = Problem::RowLength { kinds: kinds.len(), squares: shares.len() };
            return Err(problem
                .at(on.span)
                .hint("list one piece for each square, or a single kind for all of them"));
        }
        if kinds.len() > 1 && !written_in_order(on) {
            return Err(Problem::Ambiguous(
                "in the order written, or from a1 along the ranks".into(),
            )
            .at(on.span)
            .hint("list the squares from a1 along the ranks"));
        }
        for (kind, share) in kinds.into_iter().zip(shares) {
            let carried = self.carried(share, copying.rotated);
            if carried.count() != share.count() {
                return Err(Problem::OffBoard("the copy of these squares".into())
                    .at(on.span)
                    .hint("try `rotates` for `mirrors`, or write the set-up out"));
            }
            self.lay(kind, copying.owner, carried, occupied, on.span)?;
        }
        Ok(())
    }

    fn stacked_entry(
        &mut self,
        count: Option<&Expr>,
        name: &Name,
        (on, on_top): (&Expr, bool),
        copying: &Copying,
        occupied: &mut CellSet,
    ) -> Lowered<()> {
        let kind = self.kind_in_play(name, &copying.scope)?;
        let most = limits::BURIED as i32;
        let count = count.map_or(Ok(1), |count| {
            self.fixed_number(count, &copying.scope, "the number of pieces", 0, most)
        })?;
        let squares =
            self.setup_squares(on, &copying.scope).map(|it| self.carried(it, copying.rotated))?;
        for level in 0..count {
            if on_top || level > 0 {
                self.allow_stacks(on.span)?;
                let start = &mut self.rules.start;
                let covered = start.pieces.extract_if(.., |piece| squares.has(piece.anchor));
                start.buried.extend(
                    covered.map(|piece| Buried::new(piece.anchor, piece.kind, piece.owner)),
                );
                if start.buried.len() > limits::BURIED {
                    return Err(Problem::Limit {
                        what: "the number of pieces beneath others",
                        limit: limits::BURIED,
                    }
                    .at(on.span));
                }
                *occupied &= !squares;
            }
            self.lay(kind, copying.owner, squares, occupied, on.span)?;
        }
        Ok(())
    }

    fn lay(
        &mut self,
        kind: KindId,
        owner: Player,
        squares: CellSet,
        occupied: &mut CellSet,
        span: Span,
    ) -> Lowered<()> {
        let rules = &mut self.rules;
        // Only its edges are named, and not the vertices between them.
        let (board, declared) = (&rules.board, &rules.kinds[kind]);
        let (mut squares, mut unclaimed) =
            (squares, if declared.is_on_edges { squares } else { CellSet::EMPTY });
        while let Some(body) =
            unclaimed.cells().next().and_then(|anchor| declared.body(board, 0, anchor))
        {
            squares |= body & board.sites(|site| site == Site::Vertex);
            unclaimed &= !body;
        }
        if let Some(cell) =
            squares.cells().find(|&cell| (board.site(cell) != Site::Square) != declared.is_on_edges)
        {
            return Err(Problem::unsupported(format!(
                "{} cannot go on {}",
                declared.name,
                board.name(cell)
            ))
            .at(span)
            .hint("a piece goes on edges only if it says `lies on edges`"));
        }
        if let Some(cell) = (squares & *occupied).cells().next() {
            return Err(Problem::Overlap(rules.board.name(cell))
                .at(span)
                .hint("leave it out of one entry, with `except` if need be"));
        }
        let pieces = tile(&rules.board, &rules.kinds[kind], squares).ok_or_else(|| {
            let size = rules.kinds[kind].forms[0].len();
            Problem::Untileable(rules.kinds[kind].name.clone()).at(span).hint(format!(
                "name all {size} squares of each piece; a block is written like `g7-h8`"
            ))
        })?;
        *occupied |= squares;
        rules.kinds[kind].home[owner] |= squares;
        rules.start.pieces.extend(pieces.into_iter().map(|(anchor, form)| Piece {
            anchor,
            kind,
            owner,
            form,
            unmoved: true,
        }));
        Ok(())
    }
}

/// Whether the squares that an expression lists by name run from a1 along the ranks.
fn written_in_order(on: &Expr) -> bool {
    fn corners(expr: &Expr) -> Vec<Coord> {
        match &*expr.kind {
            ExprKind::List(parts) => parts.iter().flat_map(corners).collect(),
            ExprKind::Square(square) => vec![*square],
            ExprKind::Rectangle(first, last) => vec![*first, *last],
            _ => Vec::new(),
        }
    }
    corners(on).is_sorted_by_key(|&(file, rank)| (rank, file))
}
