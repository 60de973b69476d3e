//! The one text of each legal move.

use rustc_hash::FxHashMap;

use crate::bits::{Bits, CellSet};
use crate::engine::plain::Part;
use crate::rules::Rules;
use crate::rules::arrangement::Piece;

/// A text for each of a position's moves. Those that would read alike also name their victims, and
/// if that is not enough, are numbered.
pub fn texts<'a>(rules: &Rules, moves: impl Iterator<Item = &'a [Part]> + Clone) -> Vec<String> {
    let mut texts: Vec<String> = moves.clone().map(|parts| text(rules, parts)).collect();
    let mut uses: FxHashMap<String, (usize, usize)> = FxHashMap::default();
    texts.iter().for_each(|text| uses.entry(text.clone()).or_default().0 += 1);
    if uses.len() == texts.len() {
        return texts;
    }
    for (text, parts) in texts.iter_mut().zip(moves).filter(|(text, _)| uses[text.as_str()].0 > 1) {
        let victims = parts.iter().fold(CellSet::EMPTY, |all, part| {
            if let Part::Travel { victims, .. } = part { all | *victims } else { all }
        });
        rules.board.names(victims).iter().for_each(|name| *text += &format!("x{name}"));
    }
    for text in &mut texts {
        let count = &mut uses.entry(text.clone()).or_default().1;
        *count += 1;
        if *count > 1 {
            *text += &format!("~{count}");
        }
    }
    texts
}

pub fn text(rules: &Rules, parts: &[Part]) -> String {
    let (board, mut text) = (&rules.board, String::new());
    // A piece that can turn is placed by naming all of its squares.
    let turns = |piece: &Piece| rules.kinds[piece.kind].forms.len() > 1;
    let landing = |piece: &Piece| {
        if turns(piece) {
            board.names(piece.body(rules)).concat()
        } else {
            board.name(piece.anchor)
        }
    };
    for part in parts {
        if !text.is_empty() && !matches!(part, Part::Become(_)) {
            text.push(',');
        }
        text += &match part {
            Part::Travel { from, to, via, .. } => {
                let route: String =
                    [&from.anchor].into_iter().chain(via).map(|&cell| board.name(cell)).collect();
                format!("{route}{}{}", if turns(to) { "@" } else { "" }, landing(to))
            }
            Part::Place(piece) => format!("{}@{}", rules.kinds[piece.kind].symbol, landing(piece)),
            Part::Pick(cell, _) => board.name(*cell),
            Part::Become(kind) => promotion(rules, *kind),
            Part::Word(word) => word.to_string(),
        };
    }
    if text.is_empty() { "pass".into() } else { text }
}

/// The symbol in lower case; or `+` alone, where that is the only promoted form of its piece.
pub fn promotion(rules: &Rules, kind: usize) -> String {
    let kind = &rules.kinds[kind];
    let forms = rules
        .kinds
        .iter()
        .filter(|other| other.symbol.starts_with('+') && other.returns_as == kind.returns_as);
    if kind.symbol.starts_with('+') && forms.count() == 1 {
        "+".into()
    } else {
        kind.symbol.to_lowercase()
    }
}
