//! The pieces of a position: on the board, in stacks and in hand.

use std::collections::BTreeMap;

use super::{Read, Reader, by_initial};
use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::KindId;
use crate::equipment::arrangement::{Buried, Piece};
use crate::equipment::tiling::tile;
use crate::primitives;
use crate::rule_file::fields::{self, owner_code};
use crate::rules::core::Player;
use crate::{limits, text};

impl<'a> Reader<'a> {
    /// Splits off the symbol that `rest` starts with.
    fn symbol(&self, rest: &mut &'a str) -> Read<(KindId, Player)> {
        let length =
            rest.chars().take(1 + usize::from(rest.starts_with('+'))).map(char::len_utf8).sum();
        let written;
        (written, *rest) = rest.split_at(length);
        // Other programs mark a promoted pawn with a tilde, which matters only if it can be held.
        let rules = self.rules;
        let promoted =
            rest.strip_prefix('~').map(|after| *rest = after).map(|()| format!("+{written}"));
        let plain = || {
            // Xiangqi's Horse is `N` to some programs and `H` to others.
            let named = || by_initial(rules.kinds.iter().map(|kind| &kind.name), written);
            let owner = Player::from(written.chars().all(char::is_lowercase));
            let named =
                || named().filter(|_| owner < rules.players.len()).map(|kind| (kind, owner));
            let wall = || fields::wall(rules).filter(|_| written == "*");
            fields::read_symbol(rules, written)
                .or_else(named)
                .or_else(|| wall().map(|kind| (kind, rules.neutral())))
        };
        let found = match &promoted {
            Some(promoted) if rules.has_hands() => fields::read_symbol(rules, promoted),
            Some(promoted) => fields::read_symbol(rules, promoted).or_else(plain),
            None => plain(),
        };
        found.ok_or_else(|| {
            if written == "*" {
                return self
                    .fault("this is a wall, but the board has a square here", written)
                    .hint("`*` is a missing square, or the game's one kind of neutral piece");
            }
            let symbol = promoted.as_deref().unwrap_or(written);
            let known =
                self.rules.kinds.iter().map(|kind| format!("{} ({})", kind.symbol, kind.name));
            self.fault(format!("no piece has the symbol `{}`", text::excerpt(symbol)), written)
                .hint(format!(
                    "the symbols are {}, in lower case for a second player",
                    text::listed(known, "and")
                ))
        })
    }

    /// Splits off how many there are of the piece that follows.
    fn count(&self, rest: &mut &'a str, most: i32) -> Read<i32> {
        let digits;
        (digits, *rest) =
            rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len()));
        if digits.is_empty() { Ok(1) } else { self.number(digits, 1, most) }
    }

    /// Splits off the stack that `rest` starts with, from the bottom up.
    fn stack(&self, rest: &mut &'a str) -> Read<Vec<(KindId, Player)>> {
        let Some(opened) = rest.strip_prefix('(').filter(|_| self.rules.has_stacks) else {
            return Ok(vec![self.symbol(rest)?]);
        };
        let (whole, mut stack) = (*rest, Vec::new());
        let mut inside;
        (inside, *rest) =
            opened.split_once(')').ok_or_else(|| self.fault("this `(` is never closed", whole))?;
        while !inside.is_empty() && stack.len() <= limits::BURIED {
            let count = self.count(&mut inside, limits::BURIED as i32)?;
            let (kind, mut owner) = self.symbol(&mut inside)?;
            if let Some((code, after)) = inside.strip_prefix('{').and_then(|it| it.split_once('}'))
            {
                let is_neutral = code == "neutral" && self.rules.has_neutral_pieces();
                (owner, inside) =
                    (if is_neutral { self.rules.neutral() } else { self.player(code)? }, after);
            }
            stack.extend(std::iter::repeat_n((kind, owner), count as usize));
        }
        if stack.is_empty() || stack.len() + self.position.buried.len() > limits::BURIED {
            let message =
                format!("a stack needs a piece, and all stacks may have {}", limits::BURIED);
            return Err(self.fault(message, &whole[..whole.len() - rest.len()]));
        }
        Ok(stack)
    }

    fn squares(&mut self, ranks: &'a str) -> Read<BTreeMap<Cell, (KindId, Player)>> {
        let (board, rows) = (&self.rules.board, ranks.split('/').collect::<Vec<_>>());
        let ((width, height), at) =
            (fields::listed_size(board), |coord| fields::listed_cell(board, coord));
        if rows.len() != height as usize {
            return Err(self.fault(
                format!(
                    "this has {}, but the board has {}",
                    text::counted(rows.len(), "rank"),
                    height
                ),
                ranks,
            ));
        }
        let mut squares = BTreeMap::new();
        for (rank, row) in (0..height).rev().zip(rows) {
            let (mut rest, mut file) = (row, 0);
            while !rest.is_empty() {
                let digits = rest.len()
                    - rest.trim_start_matches(|digit: char| digit.is_ascii_digit()).len();
                if digits > 0 || rest.starts_with('*') && at((file, rank)).is_none() {
                    file += if digits > 0 {
                        self.number(&rest[..digits], 1, width.max(limits::BOARD_SIDE))?
                    } else {
                        1
                    };
                    rest = &rest[digits.max(1)..];
                    continue;
                }
                let (place, mut stack) = (rest, self.stack(&mut rest)?);
                match at((file, rank)) {
                    Some(cell) => {
                        squares.extend(stack.pop().map(|top| (cell, top)));
                        self.position.buried.extend(
                            stack.into_iter().map(|(kind, owner)| Buried::new(cell, kind, owner)),
                        );
                    }
                    None if file >= width => {}
                    None => {
                        return Err(self.fault(
                            match board.has_own_names() {
                                true => "the board has no square here".into(),
                                false => format!(
                                    "{} is not on the board",
                                    primitives::square_name((file, rank))
                                ),
                            },
                            &place[..place.len() - rest.len()],
                        ));
                    }
                }
                file += 1;
            }
            if file != width {
                let message = format!(
                    "rank {} has {}, but the board has {} files",
                    rank + 1,
                    text::counted(file as usize, "square"),
                    width
                );
                return Err(self.fault(message, row).hint(
                    "count every file, with a number for each run of empty or missing squares",
                ));
            }
        }
        self.position.buried.sort_by_key(|piece| piece.cell());
        Ok(squares)
    }

    pub(super) fn pieces(&mut self, ranks: &'a str) -> Read<()> {
        let (rules, mut squares) = (self.rules, self.squares(ranks)?);
        if let Some((kind, _)) = squares.values().find(|(kind, _)| rules.kinds[*kind].is_on_edges) {
            return Err(self
                .fault(format!("{} lies on edges", rules.kinds[*kind].name), ranks)
                .hint("list such pieces in a field, as in `edges:W@b2n`"));
        }
        for entry in self.list("edges") {
            let (mut symbol, name) = entry.split_once('@').ok_or_else(|| {
                self.fault("this needs a piece and an edge, as in `W@b2n`", entry)
            })?;
            let ((kind, owner), anchor) = (self.symbol(&mut symbol)?, self.cell(name)?);
            let body = rules.kinds[kind].body(&rules.board, 0, anchor).filter(|body| {
                symbol.is_empty() && body.cells().all(|cell| !squares.contains_key(&cell))
            });
            let body = body.ok_or_else(|| self.fault("this piece does not fit here", entry))?;
            squares.extend(body.cells().map(|cell| (cell, (kind, owner))));
        }
        let no_piece = |name: &str| self.fault(format!("there is no piece on {name}"), name);
        for owner in 0..=rules.neutral() {
            for name in self.list(&owner_code(rules, owner)) {
                if owner == rules.neutral() && !rules.has_neutral_pieces() {
                    return Err(self.fault("this game has no neutral pieces", name));
                }
                squares.get_mut(&self.cell(name)?).ok_or_else(|| no_piece(name))?.1 = owner;
            }
        }
        let mut groups: BTreeMap<(KindId, Player), CellSet> = BTreeMap::new();
        squares
            .iter()
            .for_each(|(&cell, &group)| *groups.entry(group).or_default() |= CellSet::single(cell));
        let mut pieces = Vec::new();
        for entry in self.list("forms") {
            let (name, form) = entry.split_once('/').ok_or_else(|| {
                self.fault("this needs a square and a number, as in `b2/3`", entry)
            })?;
            let anchor = self.cell(name)?;
            let &(kind, owner) = squares.get(&anchor).ok_or_else(|| no_piece(name))?;
            let form = self.number(form, 1, rules.kinds[kind].forms.len() as i32)? as usize - 1;
            let left = groups.entry((kind, owner)).or_default();
            let body = rules.kinds[kind]
                .body(&rules.board, form, anchor)
                .filter(|body| body.within(*left));
            *left &= !body.ok_or_else(|| {
                self.fault("the board does not show a piece of this form here", entry)
            })?;
            pieces.push(Piece { anchor, kind, owner, form, unmoved: false });
        }
        for ((kind, owner), cells) in groups {
            let laid = tile(&rules.board, &rules.kinds[kind], cells).ok_or_else(|| {
                let (squares, name) =
                    (text::excerpt(&rules.board.names(cells).join(" ")), &rules.kinds[kind].name);
                self.fault(format!("the squares {squares} do not make whole {name} pieces"), ranks)
                    .hint("a big piece repeats its symbol on every square that it covers")
            })?;
            pieces.extend(laid.into_iter().map(|(anchor, form)| Piece {
                anchor,
                kind,
                owner,
                form,
                unmoved: false,
            }));
        }
        pieces.sort_unstable();
        self.position.pieces = pieces;
        Ok(())
    }

    /// The hands, or in a game without them, the pieces that wait to be placed.
    pub(super) fn held(&mut self, inside: Option<&'a str>) -> Read<()> {
        let rules = self.rules;
        let mut lists: Vec<(Option<Player>, &str)> = inside
            .filter(|inside| *inside != "-")
            .map(|inside| (None, inside))
            .into_iter()
            .collect();
        if let Some(hands) = self.named.get("hands") {
            lists.extend(
                self.by_player(hands)?
                    .into_iter()
                    .enumerate()
                    .map(|(player, hand)| (Some(player), hand)),
            );
        }
        let mut waiting = vec![Vec::new(); rules.players.len()];
        for (holder, list) in lists {
            let mut rest = list;
            while !rest.is_empty() {
                let count = self.count(&mut rest, limits::HAND)?;
                let (kind, owner) = self.symbol(&mut rest)?;
                let player = holder.unwrap_or(owner);
                match rules.hand(player, kind) {
                    Some(slot) if self.position.counters[slot] + count <= limits::HAND => {
                        self.position.counters[slot] += count
                    }
                    None if !rules.has_hands() && !rules.is_neutral(player) => {
                        waiting[player].extend(std::iter::repeat_n(kind, count as usize))
                    }
                    _ => {
                        return Err(self.fault(
                            format!(
                                "a hand cannot hold this many {} pieces",
                                rules.kinds[kind].name
                            ),
                            list,
                        ));
                    }
                }
            }
        }
        let given = self.named.get("placing").map(|counts| self.by_player(counts)).transpose()?;
        for (player, mut kinds) in waiting.into_iter().enumerate() {
            let placements = &rules.placements[player];
            let mut due: Vec<KindId> =
                placements.iter().rev().take(kinds.len()).map(|placement| placement.kind).collect();
            kinds.sort_unstable();
            due.sort_unstable();
            if kinds != due {
                return Err(self.fault(
                    format!("{} cannot have these pieces left to place", rules.owner_name(player)),
                    inside.unwrap_or(self.source),
                ));
            }
            let count = given.as_ref().map_or(Ok(kinds.len() as i32), |given| {
                self.number(given[player], 0, placements.len() as i32)
            })?;
            rules.players[player]
                .waiting
                .into_iter()
                .for_each(|slot| self.position.counters[slot] = count);
        }
        Ok(())
    }
}
