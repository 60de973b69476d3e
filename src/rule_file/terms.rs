//! The terms of a piece's moves, as they are written and in words.

use crate::decision::Wording;
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::equipment::KindId;
use crate::equipment::board::{Board, Facing};
use crate::rules::Rules;
use crate::rules::core::MoveRule;
use crate::rules::direction::Directions;

use crate::rules::plotter::Plotter;
use crate::syntax::betza;

pub fn of_kind(rules: &Rules, kind: KindId) -> Vec<Wording> {
    let mut lines = Vec::new();
    // A chain in which the piece may change is two rules that read alike.
    let is_told = |it: &&MoveRule| it.crowning.as_ref().is_none_or(|it| !it.is_wanted);
    for move_rule in rules.powers[kind].move_rules[0].iter().filter(is_told) {
        let mut terms = move_rule.pattern.terms();
        terms.dedup();
        let chain = match move_rule.chain {
            None => "",
            Some(chain) if chain.may_stop => "; it may do so again and again",
            Some(chain) if chain.presses_on => {
                "; it must do so again while it can, and land where it can if there is a choice"
            }
            Some(_) => "; it must do so again while it can",
        };
        let limits = move_rule.limits.as_ref().map(|limits| format!("; only {limits}"));
        let follow_up = move_rule.follow_up.as_ref().map(|steps| format!("; then {steps}"));
        let crowning = move_rule.crowning.as_ref().map(|it| format!("; it becomes {}", it.words));
        let proviso: String = [crowning, limits, follow_up].into_iter().flatten().collect();
        lines.extend(terms.into_iter().map(|term| Wording {
            written: term.written.clone(),
            words: format!("{}{chain}{proviso}", term.words),
        }));
    }
    lines.dedup();
    lines
}

/// Reads a move alone, so that a fault is shown in the user's own text. Returns the warnings.
pub fn check_betza(written: &str, hex: bool) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let (sources, mut warnings, mut board) =
        (Sources::single("move", written), Vec::new(), Board::full(3, 3));
    board.hex = hex;
    let mut plotter = Plotter {
        board: &board,
        directions: &mut Directions::default(),
        facing: Some(Facing::UP),
        player: "",
        piece: None,
        takes_en_passant: false,
    };
    let read = betza::parse(written, Span::new(0, 0..written.len()), &mut warnings)
        .and_then(|betza| plotter.pattern(&betza));
    read.map_err(|fault| vec![Diagnostic::new(&sources, fault)])?;
    Ok(warnings.into_iter().map(|fault| Diagnostic::new(&sources, fault)).collect())
}
