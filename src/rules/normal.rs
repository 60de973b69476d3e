//! The order of statements in a game's normal form.

use crate::syntax::ast::StatementKind as Kind;

/// Where a statement's group stands, and whether order within the group matters. Statements that
/// do not affect play have no place.
pub fn place(kind: &Kind) -> Option<(u8, bool)> {
    Some(match kind {
        Kind::Title(_)
        | Kind::Author(_)
        | Kind::About(_)
        | Kind::Credit(_)
        | Kind::Prose(..)
        | Kind::Extends(_)
        | Kind::DropRule(_) => return None,
        Kind::Option(..) => (0, false),
        Kind::Board(_) => (1, false),
        Kind::Lines(..) | Kind::Line(_) => (2, false),
        Kind::Players(_) => (3, false),
        Kind::Zone { .. } => (4, false),
        Kind::Counter { .. } | Kind::Clock { .. } | Kind::Phases(_) => (5, false),
        Kind::Define(_) => (6, false),
        Kind::Piece(_) => (7, false),
        Kind::Setup(..) => (8, false),
        Kind::Turn(..) | Kind::TurnOrder(_) => (9, false),
        Kind::AfterTurn(_) | Kind::MustCapture { .. } | Kind::Captives { .. } | Kind::StuckPass => {
            (10, false)
        }
        Kind::End(_) => (11, true),
    })
}
