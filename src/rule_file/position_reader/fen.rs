//! The fields that chess gave to FEN.

use super::{Read, Reader};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::Problem;
use crate::equipment::arrangement::Piece;
use crate::notation::draughts::is_number;
use crate::rule_file::fields;
use crate::rules::Clock;
use crate::text;

impl<'a> Reader<'a> {
    /// Castling, en passant, the first clock and the move number, which is returned. `counts` are
    /// the last two, if they are given elsewhere.
    pub(super) fn fen_fields(
        &mut self,
        fen: &[&'a str],
        counts: [Option<&'a str>; 2],
    ) -> Read<u32> {
        let rules = self.rules;
        if let Some(extra) = fen.get(4) {
            return Err(self
                .fault("a position ends with its move number", extra)
                .hint("further fields are written `name:value` or `counter=value`"));
        }
        // Programs leave the first two fields out for games that have no use for them.
        let skipped = if fen.len() <= 2
            && fen.first().is_some_and(|field| field.bytes().all(|digit| digit.is_ascii_digit()))
        {
            4 - fen.len()
        } else {
            0
        };
        let field = |index: usize| fen.get(index.checked_sub(skipped)?).copied();
        self.first_moves(field(0))?;
        let mut clock = field(2).or(counts[0]);
        match field(1) {
            None | Some("-") => {}
            // Fairy-Stockfish has makruk's limit here, and the count towards it in place of the clock.
            Some(limit)
                if fen.len() == 4 && is_number(limit) && rules.board.named(limit).is_none() =>
            {
                let message =
                    "the count towards a draw is left out, as rules keep their own counts";
                let hint = "give the game's counters by name, as in `counter=value`";
                self.warnings.push(Problem::Notice(message.into()).at(self.span(limit)).hint(hint));
                clock = None;
            }
            Some(passed) => self.en_passant(passed)?,
        }
        if let Some(written) = clock {
            let value = self.number(written, i32::MIN, i32::MAX)?;
            // The others are written with their names, so the order of the clocks' lines cannot matter.
            let is_named = |clock: &&Clock| {
                self.named.contains_key(&(text::fold(&rules.counters[clock.slot].name) + "="))
            };
            let unnamed = rules.clocks.iter().find(|clock| !is_named(clock));
            if let Some(clock) = unnamed.or(rules.clocks.first()) {
                self.position.counters[clock.slot] = value;
            }
        }
        Ok(field(3).or(counts[1]).map_or(Ok(1), |number| self.number(number, 0, 1_000_000_000))?
            as u32)
    }

    /// Which pieces have not moved.
    pub(super) fn first_moves(&mut self, castling: Option<&'a str>) -> Read<()> {
        let rules = self.rules;
        let mut unmoved = fields::unmoved_by_default(rules, &self.position.pieces, castling);
        for (field, value) in [("moved", false), ("unmoved", true)] {
            for name in self.list(field) {
                let anchor = self.anchor(name)?;
                let pieces = self.position.pieces.iter().zip(&mut unmoved);
                pieces
                    .filter(|(piece, _)| piece.anchor == anchor)
                    .for_each(|(_, unmoved)| *unmoved = value);
            }
        }
        self.position
            .pieces
            .iter_mut()
            .zip(unmoved)
            .for_each(|(piece, unmoved)| piece.unmoved = unmoved);
        let (pieces, letters) =
            (&self.position.pieces, castling.filter(|field| *field != "-").unwrap_or_default());
        for (at, letter) in letters.char_indices() {
            let written = &letters[at..at + letter.len_utf8()];
            if fields::first_mover(rules, pieces, letter).is_some() {
                continue;
            }
            let pair = fields::castling_pair(rules, pieces, letter).ok_or_else(|| {
                self.fault("no pieces stand ready to castle like this", written).hint(
                    "the field has letters from `KQkq` or the files of the partners, or is `-`",
                )
            })?;
            if let Some(moved) = fields::strayed(rules, pieces, pair).filter(|piece| !piece.unmoved)
            {
                let (name, square) =
                    (&rules.kinds[moved.kind].name, rules.board.name(moved.anchor));
                let [king, partner] = pair.map(|place| rules.board.name(pieces[place].anchor));
                let message = format!(
                    "there is no castling, as the {name} on {square} is not where it starts"
                );
                let hint = format!(
                    "leave this letter out; or, if it is meant, add `unmoved:{king},{partner}`"
                );
                self.warnings.push(Problem::Notice(message).at(self.span(written)).hint(hint));
            }
        }
        Ok(())
    }

    fn en_passant(&mut self, written: &'a str) -> Read<()> {
        let mut rest = written;
        while !rest.is_empty() {
            let end = rest
                .char_indices()
                .skip(1)
                .find(|(_, letter)| !letter.is_ascii_digit())
                .map_or(rest.len(), |(at, _)| at);
            self.position.en_passant |= CellSet::single(self.cell(&rest[..end])?);
            rest = &rest[end..];
        }
        // Fairy-Stockfish lists the square of the piece too, where that is not straight ahead.
        let listed = self.position.en_passant & self.position.occupied(self.rules);
        self.position.ep_victim = match self.named.get("passer") {
            Some(name) => Some(self.anchor(name)?),
            None if listed.is_single() && listed != self.position.en_passant => {
                self.position.en_passant &= !listed;
                Some(listed.first())
            }
            None => {
                fields::ep_victim_by_default(self.rules, &self.position, self.position.en_passant)
            }
        };
        let ep_victim =
            self.position.ep_victim.and_then(|anchor| self.position.piece_at(self.rules, anchor));
        let allows_en_passant_capture = |piece: &&Piece| {
            piece.owner != self.position.to_move
                && piece.body(self.rules).meets(self.rules.powers[piece.kind].exposed_on)
        };
        let free = self
            .position
            .en_passant
            .cells()
            .all(|cell| self.position.piece_at(self.rules, cell).is_none());
        match ep_victim.filter(allows_en_passant_capture) {
            Some(_) if free => Ok(()),
            _ => Err(self
                .fault("no piece can just have passed over this square", written)
                .hint("write `-` if there is no capture en passant")),
        }
    }
}
