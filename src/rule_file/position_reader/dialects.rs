//! What shogi's SFEN and EPD put in other places than FEN does.

use super::{Read, Reader};
use crate::diagnostic::Problem;
use crate::notation::draughts::is_number;
use crate::rule_file::fields::{listed_size, owner_code};

/// Splits the fields of EPD from its operations, such as `bm Nf3; id "one";`.
pub fn split_operations(text: &str) -> (&str, &str) {
    let Some((fields, _)) = text.split_once(';') else { return (text, "") };
    let is_opcode = |word: &&str| word.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let mut plain = fields.split_whitespace().filter(|word| !word.contains([':', '='])).skip(4);
    let opcode = plain.find(is_opcode).map(|word| word.as_ptr().addr() - text.as_ptr().addr());
    text.split_at(opcode.unwrap_or(fields.len()))
}

/// The clock and the move number, where EPD's operations give them.
pub fn counts(operations: &str) -> [Option<&str>; 2] {
    ["hmvc ", "fmvn "].map(|opcode| {
        operations.split(';').find_map(|it| it.trim().strip_prefix(opcode)).map(str::trim)
    })
}

impl<'a> Reader<'a> {
    /// The hands, if the fields after the player to move are those of SFEN. It names the first
    /// player `b`, so text that FEN could read too is left to FEN, with a warning.
    pub(super) fn sfen_hands(
        &mut self,
        board: &str,
        mover: &str,
        later: &[&'a str],
    ) -> Option<&'a str> {
        let rules = self.rules;
        let is_like_shogi = rules.players.len() == 2
            && (rules.has_hands() || rules.kinds.iter().any(|kind| kind.symbol.starts_with('+')))
            && rules.powers.iter().all(|kind| kind.partners.is_empty());
        match *later {
            _ if !is_like_shogi || board.contains('[') || !["b", "w"].contains(&mover) => None,
            ["-"] if self.named.is_empty() => {
                let player = usize::from(mover == "b");
                let (read, other) = (rules.owner_name(player), rules.owner_name(1 - player));
                let message = format!("this gives the move to {read}, but in SFEN to {other}");
                let hint = format!(
                    "end it with a move number if it is SFEN, or else write `[] {}`",
                    owner_code(rules, player)
                );
                self.warnings.push(Problem::Notice(message).at(self.span(mover)).hint(hint));
                None
            }
            [hands] if hands.contains(char::is_alphabetic) => Some(hands),
            [hands, turn]
                if is_number(turn) && (hands == "-" || hands.contains(char::is_alphabetic)) =>
            {
                Some(hands)
            }
            _ => None,
        }
    }

    /// SFEN numbers the moves of both players in one row.
    pub(super) fn sfen_move_number(&self, turn: Option<&str>) -> Read<u32> {
        Ok((turn.map_or(Ok(1), |turn| self.number(turn, 0, 1_000_000_000))? as u32).div_ceil(2))
    }

    /// The ranks, and the hands that follow them in brackets or as one more rank.
    pub(super) fn split_hands(&self, board: &'a str) -> Read<(&'a str, Option<&'a str>)> {
        if let Some((ranks, held)) = board.split_once('[') {
            let inside = held.strip_suffix(']');
            return Ok((
                ranks,
                Some(inside.ok_or_else(|| self.fault("this `[` is never closed", held))?),
            ));
        }
        let height = listed_size(&self.rules.board).1 as usize;
        let is_hand = |last: &str| {
            board.split('/').count() == height + 1
                && (self.rules.has_hands() || last.is_empty())
                && !last.contains(|digit: char| digit.is_ascii_digit())
        };
        let split = board.rsplit_once('/').filter(|(_, last)| is_hand(last));
        Ok(split.map_or((board, None), |(ranks, held)| (ranks, Some(held))))
    }
}
