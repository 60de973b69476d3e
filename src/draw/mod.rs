//! Boards as text, for a terminal or a snapshot.

mod board;
mod canvas;
pub mod moves;

use board::{Mark, Picture};

use crate::bits::{Bits, CellSet};
use crate::notation::fields::symbol;
use crate::rules::arrangement::{Arrangement, Piece};
use crate::rules::{Role, Rules};

/// The board, with the squares that the last move `left` and `reached` marked, and whatever the
/// players hold or have scored.
pub fn position(
    rules: &Rules,
    position: &Arrangement,
    scores: &[i32],
    (left, reached): (CellSet, CellSet),
    colour: bool,
) -> String {
    let mut picture = Picture::new(&rules.board);
    picture.roomy = rules.kinds.iter().any(|kind| kind.is_big());
    picture.widest_label = rules
        .kinds
        .iter()
        .enumerate()
        .map(|(kind, _)| label(rules, kind, 0))
        .map(|label| unicode_width::UnicodeWidthStr::width(&*label))
        .max()
        .unwrap_or(1);
    picture.highlights = (left, reached);
    picture.marks = position.pieces.iter().map(|piece| mark(rules, piece)).collect();
    picture.render(colour) + &tallies(rules, position, scores)
}

fn mark(rules: &Rules, piece: &Piece) -> Mark {
    let player = Some(piece.owner).filter(|&owner| owner != rules.neutral());
    Mark { squares: piece.body(rules), label: label(rules, piece.kind, piece.owner), player }
}

/// Letter case tells two players apart. Where it cannot, the player's number follows.
fn label(rules: &Rules, kind: usize, owner: usize) -> String {
    let upper = &rules.kinds[kind].symbol;
    let numbered =
        rules.players.len() > 2 || rules.players.len() == 2 && *upper == upper.to_lowercase();
    match owner {
        _ if owner == rules.neutral()
            && !numbered
            && rules.kinds[kind].home[..owner].iter().any(|home| home.any()) =>
        {
            format!("{upper}0")
        }
        _ if owner == rules.neutral() => upper.clone(),
        _ if numbered => format!("{upper}{}", owner + 1),
        _ => symbol(rules, kind, owner),
    }
}

fn tallies(rules: &Rules, position: &Arrangement, scores: &[i32]) -> String {
    let entry = |slot: usize| {
        let (counter, value) = (&rules.counters[slot], position.counters[slot]);
        match &counter.role {
            Role::Plain => Some(format!("{} {value}", counter.name)),
            Role::Hand(kind) if value > 0 => {
                Some(format!("{value} {} in hand", rules.kinds[*kind].name))
            }
            Role::Waiting if value > 0 => Some(format!("{value} to place")),
            Role::Phase(names) => Some(format!("phase {}", names[value as usize])),
            _ => None,
        }
    };
    let mut lines = String::new();
    for owner in (0..rules.players.len()).map(Some).chain([None]) {
        let mut entries: Vec<String> = (0..rules.counters.len())
            .filter(|&slot| rules.counters[slot].owner == owner)
            .filter_map(entry)
            .collect();
        entries.sort_unstable();
        entries.extend(
            owner.and_then(|player| scores.get(player)).map(|score| format!("score {score}")),
        );
        entries.dedup();
        entries.extend(
            owner.filter(|player| position.retired >> player & 1 == 1).map(|_| "out".to_owned()),
        );
        if !entries.is_empty() {
            lines += &format!(
                "{}{}\n",
                owner.map(|player| format!("{}: ", rules.owner_name(player))).unwrap_or_default(),
                entries.join(", ")
            );
        }
    }
    lines
}
